"""Type a night's results straight in."""

import secrets
from collections.abc import Iterable
from datetime import date
from typing import Annotated

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.games.cautions import date_cautions, game_cautions, repeated_games
from ukarec.app.games.editing import store_game
from ukarec.app.games.typed_games import GameChanges, blank_game, new_game
from ukarec.app.importing.uploads import likely_copies
from ukarec.app.inputs import InputModel, LongText, between
from ukarec.app.standings.scope import day_text
from ukarec.archive.keys import Role
from ukarec.model.errors import counted, listed
from ukarec.model.names import name_key
from ukarec.model.record import Game
from ukarec.model.rules import Rules
from ukarec.web.forms import Form, is_accepted, mark_of, once
from ukarec.web.guard import allow
from ukarec.web.recent import Recent
from ukarec.web.secretary.common import club, editing, roster
from ukarec.web.secretary.game_form import ending_choices, game_form, game_parsers
from ukarec.web.secretary.typed_names import TypedNames, check_names
from ukarec.web.site import done, site
from ukarec.web.who_is_meant import enrol_as_new

blueprint = Blueprint("typed", __name__)

_FIRST_ROWS, _MOST_ROWS = 6, 200
#: The key of the cautions that are about no one line.
_HEADING = 0
_MOST_NAMES_TOLD = 12
#: Going Back to a saved form, adding a line and saving again must not save the other lines twice.
_saved: Recent[int] = Recent(5_000)


class _Heading(InputModel):
    date: str | None = None
    event: LongText | None = None


class _Length(InputModel):
    rows: Annotated[int, between(1, _MOST_ROWS)] = _FIRST_ROWS
    more: Annotated[int, between(0, 99)] = 0


def _teams() -> list[str]:
    return [name for name, _ in club().league.teams]


def _typed_games(form: Form, rules: Rules, rows: int) -> dict[int, Game]:
    games, parsers = {}, game_parsers(club().date_order)
    heading = form.read_valid(_Heading, **parsers).model_dump()
    of_a_result = [
        name for name in game_form(blank_game(rules)).values if name.startswith(("player", "score", "ended"))
    ]
    for row in range(1, rows + 1):
        prefix = f"game-{row}-"
        if any(form.text(prefix + name) for name in of_a_result):
            with form.checking(prefix):
                result = form.read_valid(GameChanges, prefix, **parsers).model_copy(update=heading)
                game = new_game(rules, result, _teams())
                if not any(name.startswith(prefix) for name in form.problems):
                    games[row] = game
    if not (games or form.problems):
        form.refuse(f"game-1-player-{rules.seats[0]}", "Type at least one game.")
    return games


def _members(games: Iterable[Game]) -> list[str]:
    """A typed player is a bare name, unless a guest."""
    return list(dict.fromkeys(name for game in games for name in game.players.values() if isinstance(name, str)))


def _line(form: Form, row: int, game: Game) -> tuple[str, int, str]:
    return form.text("once"), row, game.model_dump_json()


def _cautions(games: dict[int, Game], known: list[str], repeats: dict[int, int]) -> dict[int, list[str]]:
    if not games:
        return {}
    copies = likely_copies(site().path, list(games.values()))
    found = {_HEADING: date_cautions(next(iter(games.values())).date)}
    for index, (row, game) in enumerate(games.items()):
        found[row] = game_cautions(game, [*known, *_members(one for other, one in games.items() if other < row)])
        if index in copies:
            found[row].append(f"This may be game {copies[index]}, which is saved already. If it is, empty this line.")
        if row in repeats:
            found[row].append(
                f"Game {repeats[row]} above has the same players and result. If they are one game, empty this line."
            )
    return {row: sentences for row, sentences in found.items() if sentences}


def _save(form: Form, games: dict[int, Game], fresh: dict[int, Game], names: TypedNames) -> ResponseReturnValue:
    with editing() as archive:
        enrol_as_new(archive, names.new)
        numbers = {row: store_game(archive, game, filling=form.text("once")) for row, game in fresh.items()}
    for row, number in numbers.items():
        _saved.put(_line(form, row, fresh[row]), number)
    said = [f"Saved {counted(len(fresh), 'result')}."]
    if len(fresh) < len(games):
        said.append(f"Saved from this form before, and so not again: {len(games) - len(fresh)}.")
    keys = set(map(name_key, names.known)) - {name_key(question.name) for question in names.new}
    if new := [name for name in _members(fresh.values()) if name_key(name) not in keys]:
        said.append(f"New players: {listed(new) if len(new) <= _MOST_NAMES_TOLD else len(new)}.")
    day = next(iter(games.values())).date
    return done(" ".join(said), "games.index", night=day and day[:10])


@blueprint.route("/type", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def index() -> ResponseReturnValue:
    if request.method != "POST" and "form" not in request.args:
        # Going Back may fetch the page afresh, so what names this filling of the form is kept in its address.
        return redirect(url_for(".index", form=secrets.token_hex(8)), 303)
    form = Form.sent_or({"date": day_text(date.today().isoformat()), "once": request.args.get("form")})
    form.values["once"] = form.text("once") or secrets.token_hex(8)
    rules, known = club().rules or Rules.of(), roster()
    length = form.read_valid(_Length)
    rows = min(length.rows + length.more, _MOST_ROWS)
    warnings: dict[int, list[str]] = {}
    names = TypedNames([], [], known)
    if request.method == "POST" and not form.text("more"):
        games = _typed_games(form, rules, rows)
        fresh = {row: game for row, game in games.items() if not _saved.get(_line(form, row, game))}
        names = check_names(form, {f"game-{row}-": game for row, game in fresh.items()})
        warnings = _cautions(fresh, names.known, repeated_games(games))
        if not form.problems and is_accepted(form, warnings):
            with form.checking():
                return _save(form, games, fresh, names)
    sides = {side: f"Side {number}" for number, side in enumerate(rules.sides, 1)}
    page = render_template(
        "secretary/type.html",
        form=form,
        rules=rules,
        rows=rows,
        most_rows=_MOST_ROWS,
        sides=sides,
        endings=ending_choices(blank_game(rules), sides),
        roster=[*_teams(), *known],
        has_teams=bool(_teams()),
        name_questions=names.questions,
        cautions=warnings,
        heading_cautions=warnings.get(_HEADING, ()),
        seen=mark_of(warnings),
    )
    return page, form.status
