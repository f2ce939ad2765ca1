"""A game cut down to what one player saw at the table."""

from collections.abc import Sequence

from ukarec.analysis.validation import Validation, check
from ukarec.engine.table import table_for
from ukarec.formats.entry import Entry
from ukarec.model.cards import SEATS, UNKNOWN
from ukarec.model.moves import parse_move
from ukarec.model.record import Game, Hand
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.knowledge.gather import SWAP_SIZE

_FACE_DOWN = ("discard", "swap", "give")


def seen_from(game: Game, chosen: Sequence[HandReplay], seat: str) -> tuple[Validation, list[HandReplay]]:
    """The game and its chosen hands checked afresh without the hidden cards, so that nothing can rest on one.

    Free text goes too, as it may name any card.
    """
    partner = SEATS[table_for(game.rules).partner(SEATS.index(seat))]
    hands = [_hand_seen_from(hand, seat, partner) for hand in game.hands]
    checked = check(Entry(game.model_copy(update={"hands": hands, "notes": None, "extra": None})))
    assert checked.replay
    return checked, [checked.replay.hands[hand.number - 1] for hand in chosen]


def _own(cards: dict[str, list[str]], seat: str) -> dict[str, list[str]]:
    return {seat: cards[seat]} if seat in cards else {}


def _hand_seen_from(hand: Hand, seat: str, partner: str) -> Hand:
    found = hand.inspection
    swapper = next((move[0] for move in hand.moves if parse_move(move).verb == "swap"), None)
    return hand.model_copy(
        update={
            "deal": _own(hand.deal, seat),
            "kitty": hand.kitty if swapper == seat and len(hand.kitty) <= SWAP_SIZE else [],
            "moves": [_move_seen_from(move, seat, partner) for move in hand.moves],
            "inspection": found and found.model_copy(update={"held": _own(found.held, seat)}),
            "ruling": hand.ruling and hand.ruling.model_copy(update={"reason": None}),
            "notes": [],
            "lines": [],
            "extra": None,
        }
    )


def _move_seen_from(text: str, seat: str, partner: str) -> str:
    move = parse_move(text)
    if move.verb not in _FACE_DOWN or text[0] == seat or (move.verb == "give" and text[0] == partner):
        return text
    return " ".join([text[0], move.verb, *[UNKNOWN] * len(move.cards)])
