"""A drawn event's papers, and any event's prize list."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.drawing import papers
from ukarec.app.drawing.prize_list import PrizeList, brackets_of, prize_list
from ukarec.app.drawing.progress import Progress
from ukarec.archive.competitions import Competition
from ukarec.archive.keys import Role
from ukarec.archive.selection import Filters, Selection
from ukarec.stats.contests import drawn_contest
from ukarec.web.guard import allow
from ukarec.web.night.drawn import looking_at
from ukarec.web.secretary.common import club
from ukarec.web.secretary.tables import shown
from ukarec.web.site import site

blueprint = Blueprint("printing", __name__)
_PAPERS = {"draw": "The draw", "tally-cards": "Tally cards", "match-cards": "Match cards", "bracket": "The bracket"}


def _rounds_asked_for(progress: Progress) -> range:
    """One, or else the latest and any that are drawn ahead; all of a league's."""
    competition, asked = progress.competition, request.args.get("round", 0, type=int)
    if 0 < asked <= len(competition.rounds):
        return range(asked, asked + 1)
    return range(1 if competition.is_league else max(competition.called, 1), len(competition.rounds) + 1)


@blueprint.get("/draws/<token>/print/<name>")
@allow(Role.SECRETARY)
def paper(token: str, name: str) -> ResponseReturnValue:
    with looking_at(token) as progress:
        competition = progress.competition
        return render_template(
            "draws/paper.html",
            name=name,
            title=_PAPERS.get(name) or abort(404),
            papers=_PAPERS,
            competition=competition,
            sheets=[papers.round_sheet(competition, n, progress.match) for n in _rounds_asked_for(progress)],
            cards=papers.tally_cards(competition) if name == "tally-cards" else {},
            brackets=brackets_of(progress),
        )


def _prize_page(found: PrizeList, competition: Competition | None) -> str:
    grid = shown(found.table)
    if competition:
        grid = grid._replace(name_heading=competition.ranks.removesuffix("s").capitalize())
    return render_template("draws/prizes.html", list=found, grid=grid, competition=competition)


@blueprint.get("/draws/<token>/prizes")
@allow(Role.SECRETARY)
def prizes(token: str) -> ResponseReturnValue:
    with looking_at(token) as progress:
        competition = progress.competition
        found = prize_list(drawn_contest(Selection(progress.archive), club().league, competition))
    return _prize_page(found, competition)


@blueprint.get("/events/<int:number>/prizes")
@allow(Role.SECRETARY)
def prizes_of_an_event(number: int) -> ResponseReturnValue:
    with site().tables.of(Filters(), club().league) as tables:
        if str(number) not in tables.selection.events:
            abort(404, f"There is no event {number}.")
        contest = tables.contest(str(number))
        found = prize_list(contest)
    return _prize_page(found, contest.competition)
