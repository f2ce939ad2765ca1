"""A table's pages. Each takes entries at its own address, so that a plain form comes back with its problem."""

from typing import Any

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from ukarec.app.drawing.at_table import table_in_the_draw
from ukarec.app.night import card_play, offline, outcomes, seating, states
from ukarec.app.night.entries import ALL, next_game, part_of
from ukarec.app.night.scorecard import Scorecard, State
from ukarec.app.standings.scope import day_text
from ukarec.archive import doubts, nights
from ukarec.archive.keys import Role
from ukarec.archive.nights import ClubNight
from ukarec.engine.table import table_for
from ukarec.model.cards import SUIT_SIGNS
from ukarec.model.moves import NO_SIX_HANDED_PLAY, describe_move
from ukarec.replayer.wording import award_text, score_text
from ukarec.web.forms import Form
from ukarec.web.guard import allow
from ukarec.web.night.access import card_at, night_at, own_place
from ukarec.web.night.sending import filled, table_entry
from ukarec.web.site import current_key, site, unless_seen

blueprint = Blueprint("table", __name__)
TABLE = "/night/<int:night>/table/<int:table>"
GAME = f"{TABLE}/game/<int:number>"
_SENT_TOO = ["GET", "POST"]
_AT_A_TABLE = (Role.TABLE, Role.REFEREE, Role.SECRETARY)
_ENDINGS = {"played": "It was played out", "time": "Time was called", "abandoned": "It was abandoned"}

for helper in (part_of, table_for, describe_move, award_text, score_text, day_text):
    blueprint.add_app_template_global(helper)
blueprint.record_once(lambda state: state.app.jinja_env.globals.update(outcomes=outcomes, suit_signs=SUIT_SIGNS))


def place_of(card: Scorecard) -> dict[str, Any]:
    return {"night": card.night, "table": card.table, "number": card.number}


def card_page(template: str, card: Scorecard, form: Form, **values: Any) -> ResponseReturnValue:
    def may(action: states.Action, hand: int | None = None) -> bool:
        return not states.refusal(card, current_key().role, action, hand)

    values |= {"card": card, "game": card.game, "form": form, "at": place_of(card), "may": may}
    values |= {"is_locked": not may("correct"), "place": (card.night, card.table, card.game.date)}
    return render_template(f"night/{template}.html", **values), form.status


def _card(night: int, table: int, number: int) -> Scorecard:
    with site().reading() as archive:
        return card_at(archive, night, table, number)


@blueprint.get("/table")
@allow(Role.TABLE, home=True)
def home() -> ResponseReturnValue:
    if len(place := own_place()) != 2:
        abort(404)
    return redirect(url_for(".now", night=place[0], table=place[1]), 303)


@blueprint.route(TABLE, methods=_SENT_TOO)
@allow(*_AT_A_TABLE)
def now(night: int, table: int) -> ResponseReturnValue:
    """The table's latest game, whichever that is by now."""
    form = table_entry(night, table, url_for(".now", night=night, table=table))
    return _scoreboard(night, table, None, form)


@blueprint.route(GAME, methods=_SENT_TOO)
@allow(*_AT_A_TABLE)
def game(night: int, table: int, number: int) -> ResponseReturnValue:
    form = table_entry(night, table, url_for(".game", night=night, table=table, number=number))
    return _scoreboard(night, table, number, form)


def _scoreboard(night: int, table: int, number: int | None, form: Form) -> ResponseReturnValue:
    with site().reading() as archive:
        found, games = night_at(archive, night, table), nights.games_at(archive, night, table)
        if number is None and not games:
            return redirect(url_for(".start", night=night, table=table), 303)
        card = card_at(archive, night, table, games if number is None else number)
        calling = table in nights.calls(archive, night)
        is_held = card.stored_as is not None and doubts.is_held(archive, card.stored_as)
        drawn = table_in_the_draw(archive, found, table)
    has_moved_on = drawn and not drawn.is_of_this_round(card.game) and card.state is not State.PLAYING
    if has_moved_on and number is None and not form.problems and not found.ended:
        return redirect(url_for(".start", night=night, table=table), 303)
    stamp = f"{games} {card.stamp(ALL)} {calling} {is_held}" + (f" {drawn.news}" if drawn else "")

    def page() -> ResponseReturnValue:
        values = {"night": found, "games": games, "calling": calling, "is_held": is_held, "stamp": stamp}
        values["drawn"] = drawn
        return card_page("table", card, form, scoring=offline.scoring_data(card, current_key().role), **values)

    return unless_seen(stamp, page)


@blueprint.route(f"{TABLE}/start", methods=_SENT_TOO)
@allow(*_AT_A_TABLE)
def start(night: int, table: int) -> ResponseReturnValue:
    then = url_for(".now", night=night, table=table)
    form = table_entry(night, table, then)
    with site().reading() as archive:
        found, games = night_at(archive, night, table), nights.games_at(archive, night, table)
        last = card_at(archive, night, table, games) if games else None
        drawn = table_in_the_draw(archive, found, table)
    if last and last.state is State.PLAYING:
        return redirect(then, 303)

    stamp = f"{games} {last and last.state}" + (f" {drawn.news}" if drawn else "")

    def page() -> ResponseReturnValue:
        values: dict[str, Any] = {"card": None, "number": next_game(last), "rules": found.rules, "form": form}
        values |= {"stamp": stamp, "place": (night, table, found.date)}
        if drawn:
            values |= {"night": found, "table": table, "drawn": drawn, "last": last}
            return render_template("night/due.html", **values), form.status
        return render_template(
            "night/seats.html", **values, **_choice_of_players(found, table, last, form)
        ), form.status

    return unless_seen(stamp, page)


def _choice_of_players(night: ClubNight, table: int, card: Scorecard | None, form: Form) -> dict[str, Any]:
    """The page's values. A form that was not sent is filled with the players of `card`."""
    with site().reading() as archive:
        roster, elsewhere = seating.roster_of(archive, night), seating.playing_elsewhere(archive, night, table)
        if card:
            filled(form, seating.as_seated(archive, card, roster).model_dump())
    return {"night": night, "table": table, "roster": roster, "elsewhere": elsewhere, "seating": seating}


def _entry_on_the_way_back(night: int, table: int, number: int) -> Form:
    return table_entry(night, table, url_for(".game", night=night, table=table, number=number))


@blueprint.route(f"{GAME}/seats", methods=_SENT_TOO)
@allow(*_AT_A_TABLE)
def seats(night: int, table: int, number: int) -> ResponseReturnValue:
    form = _entry_on_the_way_back(night, table, number)
    with site().reading() as archive:
        found, card = night_at(archive, night, table), card_at(archive, night, table, number)
    values = _choice_of_players(found, table, card, form)
    return card_page("seats", card, form, number=number, rules=card.game.rules, **values)


@blueprint.route(f"{GAME}/hand/<int:hand>", methods=_SENT_TOO)
@allow(*_AT_A_TABLE)
def correct(night: int, table: int, number: int, hand: int) -> ResponseReturnValue:
    form, card = _entry_on_the_way_back(night, table, number), _card(night, table, number)
    if not 0 < hand <= len(card.game.hands):
        return redirect(url_for(".game", **place_of(card)), 303)
    played = card.replay.hands[hand - 1]
    return card_page("hand", card, filled(form, outcomes.as_chosen(played).model_dump()), hand=played)


@blueprint.route(f"{GAME}/score", methods=_SENT_TOO)
@allow(*_AT_A_TABLE)
def score(night: int, table: int, number: int) -> ResponseReturnValue:
    form, card = _entry_on_the_way_back(night, table, number), _card(night, table, number)
    known = card.replay.score if card.game.hands or card.game.final_score else {}
    defaults = {"score": known, "ending": card.game.result.reason if card.game.result else "played"}
    return card_page("score", card, filled(form, defaults), endings=_ENDINGS.items())


@blueprint.route(f"{GAME}/hand/<int:hand>/cards", methods=_SENT_TOO)
@allow(*_AT_A_TABLE)
def cards(night: int, table: int, number: int, hand: int) -> ResponseReturnValue:
    form = table_entry(night, table, url_for(".cards", night=night, table=table, number=number, hand=hand))
    card = _card(night, table, number)
    if not card.game.rules.has_card_play:
        abort(404, NO_SIX_HANDED_PLAY)
    if not 0 < hand <= card.hand_in_play:
        return redirect(url_for(".game", **place_of(card)), 303)
    played = card.replay.hands[hand - 1] if hand <= len(card.game.hands) else None
    is_begun = played and (played.record.turn_up or played.record.moves)
    values = {
        "number": hand,
        "hand": played,
        "prompt": card_play.prompt_for(card, played.number) if played and is_begun else None,
        "pack": card_play.pack_of(card.game.rules),
        "irregular": card_play.irregular_moves(),
        "stamp": card.stamp(ALL),
    }
    return unless_seen(card.stamp(ALL), lambda: card_page("cards", card, form, **values))
