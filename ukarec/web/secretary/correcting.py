"""Correct, withdraw and restore a game, and settle doubts. Nothing is erased."""

from collections.abc import Callable

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.games import typed_games
from ukarec.app.games.cautions import date_cautions, game_cautions
from ukarec.app.games.changes import withdraw_games
from ukarec.app.games.differences import differences
from ukarec.app.games.editing import correct_game, current_game, restore_game
from ukarec.app.games.lines import line_of
from ukarec.app.games.record_text import editable_text, game_from_text
from ukarec.app.importing.doubts import list_doubts, merge_games, separate_games
from ukarec.app.inputs import InvalidValueError
from ukarec.archive.keys import Role
from ukarec.model.cards import SEAT_NAMES
from ukarec.model.errors import UkarecError
from ukarec.model.record import Game
from ukarec.web.forms import Form, is_accepted, mark_of, once
from ukarec.web.guard import allow
from ukarec.web.secretary.common import club, editing, roster
from ukarec.web.secretary.game_form import ending_choices, game_form, game_parsers
from ukarec.web.secretary.games import game_or_404
from ukarec.web.site import PATIENCE, done, site

blueprint = Blueprint("correcting", __name__)

_SOURCE = "corrected in the web app"
_MOST_DOUBTS = 30


def _correct(number: int, form: Form, before: Game, after: Game) -> ResponseReturnValue | None:
    with editing() as archive:
        now = current_game(archive, number)
        if now == after:
            return done("Nothing was changed.", "games.show", number=number)
        if form.text("based_on") != mark_of(now.to_dict()):
            form.refuse("", "This game was changed elsewhere after you opened it. Nothing was saved: open it afresh.")
            return None
        correct_game(archive, number, after, source=_SOURCE)
    return done("The correction is saved. The game as it was is in its history.", "games.show", number=number)


def _correcting(
    number: int, template: str, fields: Callable[[Game], dict[str, str]], read: Callable[[Game, Form], Game]
) -> ResponseReturnValue:
    stored = game_or_404(number)
    if stored.withdrawn:
        abort(409, f"Game {number} is withdrawn. Restore it first, from its own page.")
    game, known, cautions = stored.revision.read(), roster(), []
    form = Form.sent_or(fields(game) | {"based_on": mark_of(game.to_dict())})
    if request.method == "POST":
        with form.checking():
            after = read(game, form)
            cautions = game_cautions(after, known, game)
            if after.date != game.date:
                cautions += date_cautions(after.date)
            if is_accepted(form, cautions) and (answer := _correct(number, form, game, after)):
                return answer
    names = {side: game.side_label(side) for side in game.rules.sides}
    page = render_template(
        template,
        number=number,
        game=game,
        form=form,
        roster=known,
        names=names,
        seat_names=SEAT_NAMES,
        endings=ending_choices(game, names),
        has_editable_summary=typed_games.has_editable_summary,
        cautions=cautions,
        seen=mark_of(cautions),
    )
    return page, form.status


@blueprint.route("/<int:number>/correct", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def correct(number: int) -> ResponseReturnValue:
    def read(game: Game, form: Form) -> Game:
        changes = form.read_changes(typed_games.GameChanges, game_form(game), **game_parsers(club().date_order))
        return typed_games.amended(game, changes)

    return _correcting(number, "secretary/correct.html", lambda game: game_form(game).values, read)


@blueprint.route("/<int:number>/text", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def correct_text(number: int) -> ResponseReturnValue:
    def read(game: Game, form: Form) -> Game:
        try:
            return game_from_text(form.text("record"), game)
        except UkarecError as error:
            raise InvalidValueError({"record": str(error)}) from None

    return _correcting(number, "secretary/correct_text.html", lambda game: {"record": editable_text(game)}, read)


@blueprint.post("/<int:number>/withdraw")
@allow(Role.SECRETARY)
@once
def withdraw(number: int) -> ResponseReturnValue:
    if not game_or_404(number).withdrawn:
        withdraw_games(site().path, [number], patience=PATIENCE)
    return done(f"Game {number} is withdrawn, and no longer counts.", "games.show", number=number)


@blueprint.post("/<int:number>/restore")
@allow(Role.SECRETARY)
@once
def restore(number: int) -> ResponseReturnValue:
    revision = request.form.get("revision", type=int)
    if game_or_404(number).withdrawn or revision:
        with editing() as archive:
            restore_game(archive, number, revision)
    return done(f"Game {number} is restored.", "games.show", number=number)


@blueprint.get("/doubts")
@allow(Role.SECRETARY)
def doubts() -> str:
    found, shown = list_doubts(site().path), []
    for doubt in found[:_MOST_DOUBTS]:
        two = [game_or_404(number) for number in doubt.games]
        lines = [line_of(one.checked, one.revision.game) for one in two]
        sources = [one.revision.source for one in two]
        shown.append((doubt, lines, sources, differences(*(one.revision.read() for one in two))))
    return render_template("secretary/doubts.html", doubts=shown, more=len(found) - len(shown))


@blueprint.post("/doubts")
@allow(Role.SECRETARY)
@once
def settle() -> ResponseReturnValue:
    keep, other = (game_or_404(request.form.get(name, 0, type=int)).revision.game for name in ("keep", "other"))
    if request.form.get("verdict") == "one":
        merge_games(site().path, keep, other)
        return done(f"They count as one game, number {keep}. The other record stays in the history.", ".doubts")
    separate_games(site().path, keep, other)
    return done(f"Games {keep} and {other} both count, and you will not be asked again.", ".doubts")
