"""Correct, withdraw and restore a game. Nothing is erased."""

from collections.abc import Callable

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.club.members import forget_who_played
from ukarec.app.club.naming import NameQuestion, names_typed_in
from ukarec.app.games import typed_games
from ukarec.app.games.cautions import date_cautions, game_cautions
from ukarec.app.games.changes import withdraw_games
from ukarec.app.games.editing import correct_game, current_game, restore_game
from ukarec.app.games.record_text import editable_text, game_from_text
from ukarec.app.inputs import InvalidValueError
from ukarec.archive.keys import Role
from ukarec.model.cards import SEAT_NAMES
from ukarec.model.errors import UkarecError, counted
from ukarec.model.record import Game
from ukarec.web.forms import Form, is_accepted, mark_of, once
from ukarec.web.guard import allow
from ukarec.web.secretary.common import club, editing, roster
from ukarec.web.secretary.game_form import ending_choices, game_form, game_parsers
from ukarec.web.secretary.games import game_or_404
from ukarec.web.secretary.held import held_now, with_newly_held
from ukarec.web.secretary.typed_names import check_names
from ukarec.web.site import PATIENCE, done, site
from ukarec.web.who_is_meant import enrol_as_new

blueprint = Blueprint("correcting", __name__)

_SOURCE = "corrected in the web app"


def _correct(number: int, form: Form, after: Game, new: list[NameQuestion]) -> ResponseReturnValue | None:
    with editing() as archive:
        now = current_game(archive, number)
        if now == after:
            return done("Nothing was changed.", "games.show", number=number)
        if form.text("based_on") != mark_of(now.to_dict()):
            form.refuse("", "This game was changed elsewhere after you opened it. Nothing was saved: open it afresh.")
            return None
        enrol_as_new(archive, new)
        forget_who_played(archive, number, names_typed_in(after, now).values())
        correct_game(archive, number, after, source=_SOURCE)
    return done("The correction is saved. The game as it was is in its history.", "games.show", number=number)


def _correcting(
    number: int, template: str, fields: Callable[[Game], dict[str, str]], read: Callable[[Game, Form], Game]
) -> ResponseReturnValue:
    stored = game_or_404(number)
    if stored.withdrawn:
        abort(409, f"Game {number} is withdrawn. Restore it first, from its own page.")
    game, known, cautions = stored.revision.read(), roster(), []
    questions: list[NameQuestion] = []
    form = Form.sent_or(fields(game) | {"based_on": mark_of(game.to_dict())})
    if request.method == "POST":
        with form.checking():
            after = read(game, form)
            questions, new, spellings = check_names(form, {"": after}, number, game)
            cautions = game_cautions(after, spellings, game)
            if after.date != game.date:
                cautions += date_cautions(after.date)
            if not form.problems and is_accepted(form, cautions) and (answer := _correct(number, form, after, new)):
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
        name_questions=questions,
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
    held_before = held_now()
    if not game_or_404(number).withdrawn:
        withdraw_games(site().path, [number], patience=PATIENCE)
    said = f"Game {number} is withdrawn, and no longer counts."
    if released := held_before - held_now() - {number}:
        said += f" No longer held, and now counted: {counted(len(released), 'result')} that looked like it."
    return done(said, "games.show", number=number)


@blueprint.post("/<int:number>/restore")
@allow(Role.SECRETARY)
@once
def restore(number: int) -> ResponseReturnValue:
    revision, held_before = request.form.get("revision", type=int), held_now()
    if game_or_404(number).withdrawn or revision:
        with editing() as archive:
            restore_game(archive, number, revision)
    return done(with_newly_held(f"Game {number} is restored.", held_before), "games.show", number=number)
