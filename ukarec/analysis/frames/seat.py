"""A game cut down to what one player saw at the table."""

from collections.abc import Sequence

from ukarec.analysis.validation import Validation, check
from ukarec.engine.table import table_for
from ukarec.formats.entry import Entry
from ukarec.model.record import Game
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.seat_view import hand_seen_from


def seen_from(game: Game, chosen: Sequence[HandReplay], seat: str) -> tuple[Validation, list[HandReplay]]:
    """The game and its chosen hands checked afresh without the hidden cards, so that nothing can rest on one."""
    hands = [hand_seen_from(table_for(game.rules), hand, seat) for hand in game.hands]
    checked = check(Entry(game.model_copy(update={"hands": hands, "notes": None, "extra": None})))
    assert checked.replay
    return checked, [checked.replay.hands[hand.number - 1] for hand in chosen]
