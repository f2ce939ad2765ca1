"""Type paper cards against the draw: a round's at once, or one match with its players and deductions."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.drawing import deductions, paper, papers
from ukarec.app.drawing.paper import PaperGame
from ukarec.app.drawing.progress import MatchNow, Progress
from ukarec.app.drawing.records import line_up
from ukarec.app.games.editing import current_game
from ukarec.app.inputs import ConflictError, InvalidValueError
from ukarec.archive.keys import Role
from ukarec.archive.people import People
from ukarec.formats.dates import parse_date
from ukarec.model.errors import counted
from ukarec.web.forms import Form, mark_of, once
from ukarec.web.guard import allow
from ukarec.web.night.drawn import changing, looking_at
from ukarec.web.secretary.common import club
from ukarec.web.site import done

blueprint = Blueprint("paper", __name__)
_CHANGED = "Nothing was saved: this has changed since the page was shown. Check it as it is now, and save again."


def _round(progress: Progress, number: int) -> list[MatchNow]:
    competition = progress.competition
    if not 0 < number <= competition.rounds_in_play:
        abort(404, "That round has not been drawn.")
    return progress.of_round(number)


def _match(progress: Progress, number: int, table: int) -> MatchNow:
    return next((one for one in _round(progress, number) if one.pairing.table == table), None) or abort(404)


@blueprint.app_template_global()
def place_mark(match: MatchNow) -> str:
    return mark_of(match.pairing.sides)


def _save_round(progress: Progress, number: int, form: Form) -> int:
    """Returns how many results were new. If any is refused, none is kept."""
    saved = 0
    for match in _round(progress, number):
        prefix = f"t{match.pairing.table}-"
        with form.checking(prefix):
            typed = form.read(PaperGame, prefix)
            if typed.is_blank and not typed.loners:
                continue
            if form.text(f"{prefix}seen") != place_mark(match):
                raise InvalidValueError(
                    {"first": "Others are now drawn at this table. Check the names, and save again."}
                )
            if match.next_game is not None:
                paper.enter_game(progress, match, match.next_game, typed)
                saved += 1
            elif match.scores != [typed.first, typed.second] or typed.loners:
                raise InvalidValueError({"first": f"This table now has a result, {match.result}. Empty these boxes."})
    if form.problems:
        raise InvalidValueError({})
    return saved


@blueprint.route("/draws/<token>/round/<int:number>", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def whole_round(token: str, number: int) -> ResponseReturnValue:
    form = Form.sent_or()
    if request.method == "POST":
        with form.checking(), changing(token) as progress:
            saved = _save_round(progress, number, form)
        if not form.problems:
            return done(f"Saved {counted(saved, 'result')}.", "night.draws.desk", token=token)
    with looking_at(token) as progress:
        competition, matches = progress.competition, _round(progress, number)
        sheet = papers.round_sheet(competition, number, progress.match)
    seats = {match.pairing.table: line_up(competition, match.pairing) for match in matches}
    return render_template(
        "draws/round.html", form=form, competition=competition, sheet=sheet, seats=seats
    ), form.status


def _game_numbers(match: MatchNow) -> list[int]:
    return sorted({*range(1, match.games_a_match + 1), *match.games, match.next_game or 1})


def _state_mark(progress: Progress, match: MatchNow) -> str:
    records = [current_game(progress.archive, game.stored.game).to_dict() for game in match.games.values()]
    return mark_of((match.pairing.sides, records))


def _day(form: Form, field: str) -> str:
    with form.checking(field):
        return form.text(field) and parse_date(form.text(field), club().date_order)[:10]
    raise InvalidValueError({})


def _save_match(progress: Progress, match: MatchNow, form: Form) -> str:
    if not (day := _day(form, "day")) and progress.competition.is_league:
        raise InvalidValueError({"day": "Give the day on which the match was played."})
    for number in _game_numbers(match):
        with form.checking(f"g{number}-"):
            typed = form.read(PaperGame, f"g{number}-")
            if form.text("has_players"):
                typed = typed.model_copy(update={"player": typed.player or {}})
            stored = match.games.get(number)
            if typed.is_blank and stored and any(score is not None for score in stored.scores):
                raise InvalidValueError({"first": "Type the score. To take the game out, open it and withdraw it."})
            if stored or not typed.is_blank:
                paper.enter_game(progress, match, number, typed, day)
    if form.problems:
        raise InvalidValueError({})
    return "The card is saved."


def _act(progress: Progress, match: MatchNow, form: Form) -> str:
    archive, competition = progress.archive, progress.competition
    if form.text("seen") != _state_mark(progress, match):
        form.values.clear()
        raise ConflictError(_CHANGED)
    match form.text("action"):
        case "walkover":
            ending = form.read(PaperGame).ending
            if ending not in paper.WALKOVERS:
                raise InvalidValueError({"ending": "Choose who gets the walkover."})
            paper.give_walkover(progress, match, ending)
            return "The walkover is saved."
        case "postpone":
            paper.postpone(archive, competition, match, _day(form, "until"))
            return "The match is postponed."
        case "unpostpone":
            paper.postpone(archive, competition, match, None)
            return "The match is back on its first day."
        case "deduct":
            deductions.deduct(archive, match, form.read(deductions.Deduction))
            return "The deduction is saved, and is shown under the table."
        case "undeduct":
            deductions.take_deduction_back(archive, match, request.form.get("place", -1, type=int))
            return "The deduction is taken back."
    return _save_match(progress, match, form)


def _as_stored(progress: Progress, match: MatchNow, day: str) -> dict[str, str]:
    people = People(progress.archive).members
    drawn = {
        seat: people.label(member) if (member := people.with_key(player.member)) else paper.GUEST
        for seat, player in line_up(progress.competition, match.pairing).items()
    }
    games = {
        f"g{number}": paper.as_on_paper(progress.archive, match.games[number]).model_dump()
        if number in match.games
        else {"player": drawn}
        for number in _game_numbers(match)
    }
    return Form(games | {"day": day}).values


@blueprint.route("/draws/<token>/round/<int:number>/table/<int:table>", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def one_match(token: str, number: int, table: int) -> ResponseReturnValue:
    form = Form.sent_or()
    if request.method == "POST":
        with form.checking(), changing(token) as progress:
            said = _act(progress, _match(progress, number, table), form)
        if not form.problems:
            return done(said, "night.draws.desk", token=token)
    with looking_at(token) as progress:
        competition, match = progress.competition, _match(progress, number, table)
        line = papers.match_line(competition, match)
        if form.text("action") != "save":
            form.values = _as_stored(progress, match, line.day) | form.values
        people = People(progress.archive)
        squads = [
            [
                people.members.label(member)
                for one in competition.entered[side[0]].players
                if (member := people.members.with_key(one.member))
            ]
            for side in match.pairing.sides
        ]
        page = render_template(
            "draws/match.html",
            form=form,
            competition=competition,
            line=line,
            numbers=_game_numbers(match),
            seen=_state_mark(progress, match),
            seats=line_up(competition, match.pairing),
            squads=squads,
            roster=people.labels,
            guest=paper.GUEST,
            deductions=deductions.deductions_in(progress.archive, match),
        )
    return page, form.status
