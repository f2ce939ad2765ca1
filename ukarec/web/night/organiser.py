"""The organiser's screen: call each round, change the latest, and settle what the draw cannot."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.drawing import calling, corrections, papers
from ukarec.app.drawing.organising import night_of
from ukarec.app.drawing.position import unavoidable
from ukarec.app.drawing.prize_list import is_all_drawn
from ukarec.app.drawing.progress import Progress
from ukarec.app.importing.doubts import held_games
from ukarec.app.inputs import ConflictError
from ukarec.app.night.running import tables_now
from ukarec.archive.competitions import Competition
from ukarec.archive.connection import Archive
from ukarec.archive.keys import Role
from ukarec.archive.selection import Selection
from ukarec.draws.rounds import entrants_in
from ukarec.draws.sections import TieAtTheCutError
from ukarec.stats.contests import drawn_contest
from ukarec.stats.standings import standings
from ukarec.web.forms import Form, mark_of, once
from ukarec.web.guard import allow
from ukarec.web.night.drawn import changing, looking_at
from ukarec.web.secretary.common import club
from ukarec.web.secretary.tables import shown
from ukarec.web.site import done, unless_seen

blueprint = Blueprint("draws", __name__)


@blueprint.app_template_global()
def draw_mark(competition: Competition) -> str:
    """What a form that changes the latest round must have seen."""
    return mark_of((competition.called, competition.seed, competition.rounds[: competition.called][-1:]))


def _of_a_league(progress: Progress) -> dict[str, Any]:
    competition = progress.competition
    contest = drawn_contest(Selection(progress.archive), club().league, competition)
    table = standings(contest.selection, contest.league, contest.entrants)
    sheets = [papers.round_sheet(competition, n, progress.match) for n in range(1, len(competition.rounds) + 1)]
    return {"table": table, "grid": shown(table), "sheets": sheets}


def _of_a_night(progress: Progress) -> dict[str, Any]:
    archive, competition, called = progress.archive, progress.competition, progress.competition.called
    night = night_of(archive, competition)
    drawn = competition.rounds[called - 1] if called else ()
    in_the_round = entrants_in(drawn)
    return {
        "night": night,
        "tables": {table.number: table for table in tables_now(archive, night)} if night else {},
        "sheet": papers.round_sheet(competition, called, progress.match) if called else None,
        "missing": sorted({match.round for match in progress.up_to(called - 1) if not match.is_over}),
        "remarks": unavoidable(progress),
        "latecomers": [one for one in competition.present if one not in in_the_round and called and not drawn[0].stage],
        "consequences": corrections.consequences(progress),
        "is_all_drawn": is_all_drawn(progress),
        "bye": club().league.bye,
    }


def _desk(token: str, form: Form, tie: TieAtTheCutError | None = None) -> ResponseReturnValue:
    with looking_at(token) as progress:
        competition, stamp = progress.competition, str(progress.archive.stamp.anything)

        def page() -> ResponseReturnValue:
            held = bool(held_games(progress.archive))
            values = {"competition": competition, "form": form, "held": held}
            if competition.is_league:
                return render_template("draws/league.html", **values, **_of_a_league(progress)), form.status
            return render_template(
                "draws/desk.html", stamp=stamp, tie=tie, **values, **_of_a_night(progress)
            ), form.status

        return unless_seen(stamp, page)


_ACTIONS: dict[str, tuple[Callable[[Archive, Competition, Form], object], str]] = {
    "call": (lambda archive, it, _: calling.call_next_round(archive, it), ""),
    "undo": (lambda archive, it, _: calling.undo_round(archive, it), "The draw is taken back."),
    "redraw": (lambda archive, it, _: calling.redraw(archive, it), "The tables that had not begun are drawn again."),
    "keep": (lambda archive, it, _: corrections.keep_the_draw(archive, it), "The draw stands."),
    "swap": (
        lambda archive, it, form: calling.swap(archive, it, form.values.get("one", ""), form.values.get("other", "")),
        "They have changed places.",
    ),
    "clock": (lambda archive, it, form: calling.set_clock(archive, it, bool(form.text("running"))), ""),
}


def _act(token: str, form: Form) -> str:
    """Those who are put through stay so, even if another section then needs the same question."""
    act, said = _ACTIONS.get(form.text("action")) or abort(400)
    with changing(token) as progress:
        if form.text("seen") != draw_mark(progress.competition):
            raise ConflictError("Nothing was done: the draw has changed since that page was shown. Check it again.")
        if not form.text("places"):
            act(progress.archive, progress.competition, form)
            return said
        if form.text("places") == str(len(chosen := request.form.getlist("through"))):
            calling.put_through(progress.archive, progress.competition, chosen)
        else:
            form.refuse("", f"Tick {form.text('places')} to go through.")
    with changing(token) as progress:
        act(progress.archive, progress.competition, form)
    return said


@blueprint.route("/draws/<token>", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def desk(token: str) -> ResponseReturnValue:
    form, tie = Form.sent_or(), None
    if request.method == "POST":
        with form.checking():
            try:
                return done(_act(token, form), ".desk", token=token)
            except TieAtTheCutError as error:
                tie = error
    return _desk(token, form, tie)
