"""Choose a game, and its hands and seats, by what a user typed."""

from collections.abc import Iterable, Iterator
from numbers import Integral

from ukarec.app.notices import Notice, Notify, ignore
from ukarec.formats.entry import Entry
from ukarec.formats.picking import ids_in, is_number
from ukarec.model.cards import SEAT_NAMES
from ukarec.model.errors import UkarecError, counted, did_you_mean, listed, quoted
from ukarec.model.names import name_key
from ukarec.model.record import Game
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay


def taken_as_an_id(pick: str, source: str, number: int) -> Notice:
    return Notice(f"{source} has no game number {pick}, so this is game {number}, whose id is {quoted(pick)}.")


def chosen_games(entries: Iterable[Entry], pick: str | None, notify: Notify = ignore) -> Iterator[Entry]:
    """Of one source: all for None; else the game with this number, or failing that the games with this id."""
    by_id = []
    for entry in entries:
        if pick is None or pick == str(entry.number):
            yield entry
            if pick:
                return
        elif entry.game and entry.game.id in ids_in(pick):
            by_id.append(entry)
    if by_id and pick and is_number(pick):
        notify(taken_as_an_id(pick, by_id[0].source, by_id[0].number))
    yield from by_id


def chosen_hands(replay: Replay, number: int | None) -> list[HandReplay]:
    """The hand with this number, or all of them for None."""
    if number is None:
        return replay.hands
    if not isinstance(number, Integral):
        raise UkarecError(f"The hand cannot be {quoted(number)}. Give its number, counted from 1.")
    if not 0 < number <= len(replay.hands):
        raise UkarecError(f"There is no hand {number}: the game has {counted(len(replay.hands), 'hand')}.")
    return [replay.hands[number - 1]]


def chosen_seat(game: Game, typed: str | None) -> str | None:
    """The seat named by its letter, its compass point or its player."""
    if typed is None:
        return None
    if not isinstance(typed, str):
        raise UkarecError(f"The seat cannot be {quoted(typed)}. Give its letter, or its player's name.")
    key, seats = name_key(typed), game.rules.seats
    by_seat = [seat for seat in seats if key in (seat.lower(), SEAT_NAMES[seat].lower())]
    matches = by_seat or [seat for seat in seats if key == name_key(game.player_name(seat) or "")]
    if len(matches) != 1:
        labels = [game.seat_label(seat) for seat in seats]
        raise UkarecError(
            f"{quoted(typed)} does not name one player in this game.{did_you_mean(typed, labels)} "
            f"Choose {listed((f'{seat} ({label})' for seat, label in zip(seats, labels, strict=True)), 'or')}."
        )
    return matches[0]
