"""Take an entry from a phone exactly once, inside the caller's transaction.

An entry has an `id`, so that sending it twice is safe, and says which stamp of the scorecard it has `seen`, so that a
stale one is refused. The entry's id then becomes the stamp, which lets a phone with no signal build on its own entries.
"""

import json
import re
import secrets
from collections.abc import Callable
from dataclasses import replace

from ukarec.app.games.editing import store_game
from ukarec.app.night import card_play, disputes, scoring
from ukarec.app.night.scorecard import Scorecard, load_card, save_card
from ukarec.app.night.seating import reseated, roster_of, seated
from ukarec.app.night.typed import ConflictError, FieldError, Typed
from ukarec.archive import nights
from ukarec.archive.connection import Archive
from ukarec.archive.keys import Role
from ukarec.archive.nights import ClubNight
from ukarec.model import limits
from ukarec.model.record import Game
from ukarec.model.rules import Rules

_ID = re.compile("[0-9A-Za-z-]{8,64}")
#: The parts of a scorecard that an entry can depend on: what comes next, one hand, or all of it.
NEXT, HAND, ALL = "next", "hand", "all"
_CHANGES: dict[str, tuple[str, Callable[[Scorecard, Typed], Scorecard]]] = {
    "add": (NEXT, scoring.add_hand),
    "dealer": (NEXT, scoring.name_dealer),
    "correct": (HAND, scoring.correct_hand),
    "redeal": (HAND, scoring.name_dealer),
    "remove": (HAND, scoring.remove_hand),
    "turn_up": (HAND, card_play.turn_up),
    "move": (HAND, card_play.add_move),
    "take_back": (HAND, card_play.take_back),
    "change_card": (HAND, card_play.change_card),
    "rule": (HAND, disputes.rule_on),
    "end": (ALL, scoring.end_with_score),
    "reopen": (ALL, scoring.reopen),
    "confirm": (ALL, scoring.confirm),
}
_OF_THE_TABLE = ("start", "call", "cancel_call")
#: These alter what other phones mean by a seat or a hand's number.
_RENUMBERING = ("seats", "remove")


def part_of(action: str, hand: int | str = "") -> str:
    """The part of a scorecard whose stamp an entry must have seen."""
    part = _CHANGES[action][0] if action in _CHANGES else ALL if action == "seats" else action
    return f"{HAND} {hand}" if part == HAND else part


def _is_new(archive: Archive, typed: Typed, *place: int) -> bool:
    """Note the entry, unless it has been taken before."""
    if not _ID.fullmatch(typed["id"]):
        raise FieldError("", "That entry has no id. Load the page again.")
    content = json.dumps([*place, typed], sort_keys=True)
    if (before := nights.entry_content(archive, typed["id"])) is None:
        nights.keep_entry(archive, typed["id"], content)
    elif before != content:
        raise ConflictError("That page had been sent already, with something else. Check the score, and try again.")
    return before is None


def enter(archive: Archive, night: ClubNight, table: int, typed: Typed, role: Role) -> None:
    """Raises FieldError or ConflictError, after which the transaction must not be kept."""
    if not _is_new(archive, typed, night.number, table):
        return
    action = typed.choice("action", (*_CHANGES, *_OF_THE_TABLE, "seats"), "That is nothing that a table can do.")
    if night.ended and (role is not Role.SECRETARY or action in _OF_THE_TABLE):
        raise ConflictError("This night has ended. Ask the secretary to make the change.")
    games = nights.games_at(archive, night.number, table)
    if action == "start":
        _start(archive, night, table, games, typed)
    elif action in _OF_THE_TABLE:
        nights.set_call(archive, night.number, table, action == "call")
    else:
        card = load_card(archive, night.number, table, typed.whole("game", 1, games))
        _check(card, typed, role)
        save_card(archive, _changed(archive, night, card, typed), even_unfinished=night.ended)
        if action == "rule":
            nights.set_call(archive, night.number, table, False)


def _start(archive: Archive, night: ClubNight, table: int, games: int, typed: Typed) -> None:
    if typed.whole("game", 1, limits.GAMES_IN_A_MATCH) != games + 1:
        raise ConflictError("Another phone has started this game already. Check its players.")
    if games and load_card(archive, night.number, table, games).state == "playing":
        raise ConflictError(f"Game {games} is still being played here. End it first.")
    game = Game(
        id=f"{night.date}-{table}-{games + 1}-{secrets.token_hex(4)}",
        event=night.event or None,
        date=night.date,
        table=table,
        game_number=games + 1,
        rules=night.rules,
        players=seated(night.rules, typed, roster_of(archive, night)),
    )
    save_card(archive, Scorecard(night.number, table, games + 1, game, stamps={"": typed["id"]}))


def _check(card: Scorecard, typed: Typed, role: Role) -> None:
    action = typed["action"]
    if card.withdrawn:
        raise ConflictError("The secretary has withdrawn this game.")
    if card.confirmed_by and role is not Role.SECRETARY:
        raise ConflictError(f"{card.confirmed_by} has confirmed this result, so only the secretary can change it.")
    if typed["hand"]:
        typed["hand"] = str(typed.whole("hand", 1, limits.HANDS))
    part = part_of(action, typed["hand"])
    if typed["seen"] != card.stamp(part):
        what = part.capitalize() if part.startswith(HAND) else "The game"
        raise ConflictError(f"{what} was changed on another phone first. Check it, and enter yours again if need be.")
    if role is not Role.TABLE:
        return
    if action == "rule":
        raise ConflictError("Only the referee records a ruling.")
    if any(hand.ruling and part == f"{HAND} {number}" for number, hand in enumerate(card.game.hands, 1)):
        raise ConflictError("The referee has ruled on this hand, so the table cannot change it.")


def _changed(archive: Archive, night: ClubNight, card: Scorecard, typed: Typed) -> Scorecard:
    action, stamp = typed["action"], typed["id"]
    if action == "seats":
        players = seated(card.game.rules, typed, roster_of(archive, night))
        after = reseated(card, players, follow_players=typed["follow"] != "seats")
    else:
        after = _CHANGES[action][1](card, typed)
    if after.game is not card.game:
        after = scoring.with_leader_winning(after)
    part = part_of(action, typed["hand"])
    parts = {ALL, part}
    if part == NEXT:
        parts.add(f"{HAND} {card.hand_in_play}")
    elif part in (ALL, f"{HAND} {card.hand_in_play}") or after.hand_in_play != card.hand_in_play:
        parts.add(NEXT)
    stamps = {"": stamp} if action in _RENUMBERING else card.stamps | dict.fromkeys(parts, stamp)
    return replace(after, stamps=stamps, confirmed_by=after.confirmed_by if after.replay.finished else None)


def enter_loose_ruling(archive: Archive, rules: Rules, date: str, typed: Typed) -> None:
    """Keep a ruling on a hand that is no table's, as a game of that one hand."""
    if _is_new(archive, typed):
        card = disputes.rule_on(disputes.loose_card(rules), Typed(typed, hand="1"))
        store_game(archive, card.with_game(id=f"ruling-{typed['id']}", date=date).game, "the referee")
