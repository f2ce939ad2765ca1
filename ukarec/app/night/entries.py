"""Take an entry from a phone exactly once, inside the caller's transaction.

An entry has an `id`, so that sending it twice is safe, and says which stamp of the scorecard it has `seen`, so that a
stale one is refused. The entry's id then becomes the stamp, which lets a phone with no signal build on its own entries.
"""

import re
import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, NamedTuple

from ukarec.app.drawing.at_table import TableInTheDraw, table_in_the_draw
from ukarec.app.drawing.storing import new_card
from ukarec.app.games.editing import store_game
from ukarec.app.inputs import ConflictError, InputModel, InvalidValueError, between, with_remedy
from ukarec.app.night import card_play, disputes, scoring, states
from ukarec.app.night.outcomes import AtHand, HandResult
from ukarec.app.night.scorecard import Scorecard, State, load_card, save_card
from ukarec.app.night.seating import SeatChoices, members_picked, reseated, roster_of, seated
from ukarec.app.night.states import Action
from ukarec.archive import nights
from ukarec.archive.connection import Archive
from ukarec.archive.keys import Role
from ukarec.archive.nights import ClubNight
from ukarec.model import limits
from ukarec.model.record import Game
from ukarec.model.rules import Rules

_ID = re.compile("[0-9A-Za-z-]{8,64}")
#: The parts of a scorecard that an entry can depend on: what the seats and the hands' numbers mean, one hand, that
#: hand's ruling, or all of it.
NUMBERING, HAND, RULING, ALL = "", "hand", "ruling", "all"


class TableEntry(AtHand):
    """What every entry says. The rest is in its details, whose type depends on the action."""

    id: str
    action: Annotated[Action, with_remedy("That is nothing that a table can do.")]
    game: Annotated[int, between(1, limits.GAMES_IN_A_MATCH)] | None = None
    seen: str = ""


class _Change(NamedTuple):
    part: str
    details: type[InputModel]
    apply: Callable[[Scorecard, Any], Scorecard]


_CHANGES: dict[Action, _Change] = {
    "add": _Change(NUMBERING, HandResult, scoring.add_hand),
    "dealer": _Change(NUMBERING, scoring.NamedDealer, scoring.name_dealer),
    "correct": _Change(HAND, HandResult, scoring.correct_hand),
    "remove": _Change(HAND, AtHand, scoring.remove_hand),
    "restore": _Change(ALL, InputModel, lambda card, _: scoring.restore_hand(card)),
    "turn_up": _Change(HAND, card_play.TappedCard, card_play.turn_up),
    "move": _Change(HAND, card_play.TappedMove, card_play.add_move),
    "take_back": _Change(HAND, AtHand, card_play.take_back),
    "change_card": _Change(HAND, card_play.ChangedCard, card_play.change_card),
    "rule": _Change(RULING, disputes.HandRuling, disputes.rule_on),
    "unrule": _Change(RULING, AtHand, disputes.take_ruling_back),
    "end": _Change(ALL, scoring.FinalScore, scoring.end_with_score),
    "reopen": _Change(ALL, InputModel, lambda card, _: scoring.reopen(card)),
    "confirm": _Change(ALL, scoring.Confirmation, scoring.confirm),
    "cancel": _Change(ALL, InputModel, lambda card, _: replace(card, cancelled=True)),
    "resume": _Change(ALL, InputModel, lambda card, _: replace(card, cancelled=False)),
}
_OF_THE_TABLE = ("start", "call", "cancel_call")


def details_type(action: Action) -> type[InputModel]:
    if action in _CHANGES:
        return _CHANGES[action].details
    return SeatChoices if action in ("start", "seats") else InputModel


def part_of(action: Action, hand: int | None = None) -> str:
    """The part of a scorecard whose stamp an entry must have seen."""
    part = _CHANGES[action].part if action in _CHANGES else ALL if action == "seats" else action
    return f"{part} {hand}" if part in (HAND, RULING) else part


def claim_id(archive: Archive, entry_id: str, content: str) -> bool:
    """Note an entry before it is taken. False if it has been taken before, with this same content."""
    if not _ID.fullmatch(entry_id):
        raise InvalidValueError({"": "That entry has no id. Load the page again."})
    if (before := nights.entry_content(archive, entry_id)) is None:
        nights.keep_entry(archive, entry_id, content)
    elif before != content:
        raise ConflictError("That page had been sent already, with something else. Check the score, and try again.")
    return before is None


def enter(archive: Archive, night: ClubNight, table: int, entry: TableEntry, details: InputModel, role: Role) -> None:
    """Take an entry whose id has been claimed. If it is refused, the transaction must not be kept."""
    if night.ended and (role is not Role.SECRETARY or entry.action in _OF_THE_TABLE):
        raise ConflictError("This night has ended. Ask the secretary to make the change.")
    games = nights.games_at(archive, night.number, table)
    if entry.action == "start":
        assert isinstance(details, SeatChoices)
        _start(archive, night, table, games, entry, details)
    elif entry.action in _OF_THE_TABLE:
        nights.set_call(archive, night.number, table, entry.action == "call")
    elif entry.game is None or entry.game > games:
        raise InvalidValueError({"game": "This table has no such game. Load the page again."})
    else:
        card = load_card(archive, night.number, table, entry.game)
        if entry.action == "resume" and (drawn := table_in_the_draw(archive, night, table)):
            _check_it_is_still_due(archive, drawn, card)
        _check(card, entry, role, table in nights.calls(archive, night.number))
        after = states.moved(card, _changed(archive, night, card, entry, details), role)
        save_card(archive, _stamped(card, after, entry), even_unfinished=night.ended and not after.cancelled)
        if entry.action == "rule":
            nights.set_call(archive, night.number, table, False)


def next_game(last: Scorecard | None) -> int:
    """The number of the game to start at a table. It takes the place of one that was cancelled."""
    return last.number + (not last.cancelled) if last else 1


def _start(archive: Archive, night: ClubNight, table: int, games: int, entry: TableEntry, seats: SeatChoices) -> None:
    last = load_card(archive, night.number, table, games) if games else None
    if entry.game != (number := next_game(last)):
        raise ConflictError("Another phone has started this game already. Check its players.")
    if last and last.state is State.PLAYING:
        raise ConflictError(f"Game {games} is still being played here. End it first.")
    if drawn := table_in_the_draw(archive, night, table):
        if not (drawn.match and drawn.due) or entry.seen != drawn.stamp:
            raise ConflictError("The draw has changed, or that result has been typed in. Check who plays here now.")
        card = new_card(archive, drawn.competition, drawn.match, drawn.due)
        save_card(archive, replace(card, night=night.number, number=number, stamps={NUMBERING: entry.id}))
        return
    game = Game(
        id=f"{night.date}-{table}-{number}-{secrets.token_hex(4)}",
        event=night.event or None,
        date=night.date,
        table=table,
        game_number=number,
        rules=night.rules,
        players=seated(archive, night.rules, seats, roster_of(archive, night)),
    )
    members = members_picked(archive, seats, game.players)
    save_card(archive, Scorecard(night.number, table, number, game, stamps={NUMBERING: entry.id}, members=members))


def _check_it_is_still_due(archive: Archive, drawn: TableInTheDraw, card: Scorecard) -> None:
    """Since a game was cancelled, its place may have been redrawn, or its result typed in."""
    due = new_card(archive, drawn.competition, drawn.match, drawn.due).game if drawn.match and drawn.due else None
    game = card.game
    if (
        not due
        or (due.round, due.game_number, due.teams) != (game.round, game.game_number, game.teams)
        or (not set(map(str, filter(None, due.players.values()))) <= set(map(str, game.players.values())))
    ):
        raise ConflictError("That game is no longer the one that the draw has for this table.")


def _check(card: Scorecard, entry: TableEntry, role: Role, calling: bool) -> None:
    if why := states.refusal(card, role, entry.action, entry.hand, calling):
        raise ConflictError(why)
    part = part_of(entry.action, entry.hand)
    if entry.seen != card.stamp(part):
        what = f"Hand {entry.hand}" if part.startswith((HAND, RULING)) else "The game"
        raise ConflictError(f"{what} was changed on another phone first. Check it, and enter yours again if need be.")


def _changed(archive: Archive, night: ClubNight, card: Scorecard, entry: TableEntry, details: InputModel) -> Scorecard:
    before, card = card, scoring.reopen(card) if card.replay.ended_at else card
    if isinstance(details, SeatChoices):
        players = seated(archive, card.game.rules, details, roster_of(archive, night, card))
        after = reseated(card, players, follow_players=details.follow == "players")
        after = replace(after, members=members_picked(archive, details, players))
    else:
        after = _CHANGES[entry.action].apply(card, details)
    # A removal can be undone until the game next changes.
    if after.game != before.game:
        after = scoring.with_its_ending(after if entry.action == "remove" else replace(after, removed=None))
    return after


def _stamped(before: Scorecard, after: Scorecard, entry: TableEntry) -> Scorecard:
    """With the entry's id on each part that it changed."""
    old, new = before.game.hands, after.game.hands
    number = before.removed["number"] if entry.action == "restore" and before.removed else entry.hand
    moves_others = entry.action in ("remove", "restore") and number != max(len(old), len(new))
    if entry.action == "seats" or moves_others:
        return replace(after, stamps={NUMBERING: entry.id})
    parts = [ALL]
    if number and entry.action != "dealer":
        parts.append(f"{HAND} {number}")
    if entry.action in ("rule", "unrule"):
        parts.append(f"{RULING} {number}")
    return replace(after, stamps=before.stamps | dict.fromkeys(parts, entry.id))


def enter_loose_ruling(archive: Archive, rules: Rules, date: str, entry_id: str, ruled: disputes.HandRuling) -> None:
    """Keep a ruling on a hand that is no table's, as a game of that one hand. Its id must have been claimed."""
    card = disputes.rule_on(disputes.loose_card(rules), ruled.model_copy(update={"hand": 1}))
    store_game(archive, card.with_game(id=f"ruling-{entry_id}", date=date).game, "the referee")
