"""Type a night's results straight in."""

import secrets
from collections.abc import Iterable
from datetime import date

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.games.editing import store_game
from ukarec.app.games.typed_games import FieldsError, blank_game, cautions, endings, fields_of, new_game
from ukarec.app.importing.uploads import likely_copies
from ukarec.app.standings.scope import day_text
from ukarec.archive.keys import Role
from ukarec.formats.dates import parse_date
from ukarec.model.errors import counted, listed
from ukarec.model.names import name_key
from ukarec.model.record import Game
from ukarec.model.rules import Rules
from ukarec.web.forms import Form, is_accepted, mark_of, once
from ukarec.web.guard import allow
from ukarec.web.recent import Recent
from ukarec.web.secretary.common import club, editing, roster
from ukarec.web.site import done, site

blueprint = Blueprint("typed", __name__)

_FIRST_ROWS, _MOST_ROWS = 6, 200
_OF_THE_NIGHT = ("date", "event")
_MOST_NAMES_TOLD = 12
#: Going Back to a saved form, adding a line and saving again must not save the other lines twice.
_saved: Recent[int] = Recent(5_000)


def _teams() -> list[str]:
    return [name for name, _ in club().league.teams]


def _typed_games(form: Form, rules: Rules, rows: int) -> dict[int, Game]:
    with form.checking("date"):
        if form.text("date"):
            parse_date(form.text("date"), club().date_order)
    games, names = {}, fields_of(blank_game(rules))
    night = {name: form.text(name) for name in _OF_THE_NIGHT}
    for row in range(1, rows + 1):
        typed = {name: form.text(f"game-{row}-{name}") for name in names}
        if not any(text for name, text in typed.items() if name not in ("round", "table")):
            continue
        try:
            games[row] = new_game(rules, typed | night, club().date_order, _teams())
        except FieldsError as error:
            for name, problem in error.problems.items():
                form.refuse(name if name in _OF_THE_NIGHT else f"game-{row}-{name}", problem)
    if not (games or form.problems):
        form.refuse(f"game-1-player-{rules.seats[0]}", "Type at least one game.")
    return games


def _members(games: Iterable[Game]) -> list[str]:
    """A typed player is a bare name, unless a guest."""
    return list(dict.fromkeys(name for game in games for name in game.players.values() if isinstance(name, str)))


def _line(form: Form, row: int, game: Game) -> tuple[str, int, str]:
    return form.text("once"), row, game.model_dump_json()


def _cautions(games: dict[int, Game], known: list[str]) -> dict[int, list[str]]:
    copies, found = likely_copies(site().path, list(games.values())) if games else {}, {}
    for index, (row, game) in enumerate(games.items()):
        found[row] = cautions(game, [*known, *_members(one for other, one in games.items() if other < row)])
        if index in copies:
            found[row].append(f"This may be game {copies[index]}, which is saved already. If it is, empty this line.")
    return {row: sentences for row, sentences in found.items() if sentences}


def _save(form: Form, games: dict[int, Game], fresh: dict[int, Game], known: list[str]) -> ResponseReturnValue:
    with editing() as archive:
        numbers = {row: store_game(archive, game) for row, game in fresh.items()}
    for row, number in numbers.items():
        _saved.put(_line(form, row, fresh[row]), number)
    said = [f"Saved {counted(len(fresh), 'result')}."]
    if len(fresh) < len(games):
        said.append(f"Saved from this form before, and so not again: {len(games) - len(fresh)}.")
    keys = set(map(name_key, known))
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
    rows = min((form.number("rows", 1, _MOST_ROWS) or _FIRST_ROWS) + (form.number("more", 0, 99) or 0), _MOST_ROWS)
    warnings: dict[int, list[str]] = {}
    if request.method == "POST" and not form.text("more"):
        games = _typed_games(form, rules, rows)
        fresh = {row: game for row, game in games.items() if not _saved.get(_line(form, row, game))}
        warnings = _cautions(fresh, known)
        if not form.problems and is_accepted(form, warnings):
            with form.checking():
                return _save(form, games, fresh, known)
    sides = {side: f"Side {number}" for number, side in enumerate(rules.sides, 1)}
    page = render_template(
        "secretary/type.html",
        form=form,
        rules=rules,
        rows=rows,
        most_rows=_MOST_ROWS,
        sides=sides,
        endings=endings(blank_game(rules), sides),
        roster=[*_teams(), *known],
        has_teams=bool(_teams()),
        cautions=warnings,
        seen=mark_of(warnings),
    )
    return page, form.status
