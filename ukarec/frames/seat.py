"""A game cut down to what one player saw at the table."""

from ukarec.cards import SEATS, UNKNOWN
from ukarec.checked import Checked, check
from ukarec.engine.table import partner
from ukarec.formats.entry import Entry
from ukarec.knowledge.gather import SWAP_SIZE
from ukarec.moves import parse_move
from ukarec.record import Game, Hand

_FACE_DOWN = ("discard", "swap", "give")


def seen_from(game: Game, seat: str) -> Checked:
    """The game checked afresh without the hidden cards, so that no finding or deduction can rest on one.

    Free text goes too, as it may name any card.
    """
    hands = [_hand_seen_from(hand, seat) for hand in game.hands]
    return check(Entry(game.model_copy(update={"hands": hands, "notes": None, "extra": None})))


def _hand_seen_from(hand: Hand, seat: str) -> Hand:
    swapper = next((move[0] for move in hand.moves if parse_move(move).verb == "swap"), None)
    return hand.model_copy(
        update={
            "deal": {seat: hand.deal[seat]} if seat in hand.deal else {},
            "kitty": hand.kitty if swapper == seat and len(hand.kitty) <= SWAP_SIZE else [],
            "moves": [_move_seen_from(move, seat) for move in hand.moves],
            "ruling": hand.ruling and hand.ruling.model_copy(update={"reason": None}),
            "notes": [],
            "lines": [],
            "extra": None,
        }
    )


def _move_seen_from(text: str, seat: str) -> str:
    move = parse_move(text)
    received = move.verb == "give" and SEATS[partner(move.seat)] == seat
    if move.verb not in _FACE_DOWN or text[0] == seat or received:
        return text
    return " ".join([text[0], move.verb, *[UNKNOWN] * len(move.cards)])
