"""A hand cut down to what one player has seen at the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ukarec.engine.ranking import sorted_cards
from ukarec.engine.state import HandState
from ukarec.engine.table import Table, table_for
from ukarec.model.cards import SEAT_NUMBER, SEATS, UNKNOWN, cards_in, indexes, seat_name
from ukarec.model.moves import parse_move
from ukarec.model.record import Game, Hand
from ukarec.model.rules import Rules
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.knowledge.gather import SWAP_SIZE
from ukarec.replayer.knowledge.holding import InHand
from ukarec.replayer.options import hands_after, legal_moves_after, moves_offered
from ukarec.replayer.steps import PlayedCard, tally, tricks_of
from ukarec.replayer.walk import as_written

_FACE_DOWN = ("discard", "swap", "give")


@dataclass(frozen=True)
class SeatView:
    """What one player knows. It is worked out from the record with the hidden cards taken out, and holds no other."""

    seat: str
    rules: Rules
    #: The player's own, trumps first and then by suit, high to low. One that the record does not give is `??`.
    cards: tuple[str, ...]
    #: This hand's moves, with `??` for each card that went face down.
    moves: tuple[str, ...]
    dealer: str | None
    turn_up: str | None
    trump: str | None
    maker: str | None
    sitting_out: tuple[str, ...]
    #: `bidding`, `exchange`, `play` or `over`.
    phase: str
    #: The cards of the trick in progress, which has none at a lead; and of each finished trick.
    table: tuple[PlayedCard, ...]
    tricks: tuple[tuple[PlayedCard, ...], ...]
    tricks_won: Mapping[str, int]
    #: By side, as the hand was dealt.
    score: Mapping[str, int]
    _legal: tuple[str, ...] = field(repr=False)
    #: For our own bot.
    _state: HandState = field(repr=False, compare=False)

    def legal_moves(self) -> list[str]:
        """The moves that the rules offer this player now. There are none while it is for others to act."""
        return list(self._legal)


def view_of(game: Game, hand: Hand, seat: str, held: int | None, score: dict[str, int]) -> SeatView:
    """The game's last hand as this seat has seen it. `held` is its cards, if they are known without deduction."""
    table, number = table_for(game.rules), SEAT_NUMBER[seat]
    record = hand_seen_from(table, hand, seat)
    state: HandState
    if held is None:
        seen = HandReplay(table, game, record, len(game.hands))
        state, own = seen.state_after(), hands_after(seen, seen.followed).get(number, InHand(0, 0, 0))
        legal = legal_moves_after(seen, seen.followed, number) if seen.is_complete else []
    else:
        state, own = as_written(table, record), InHand(held, held, held.bit_count())
        legal = [move.text for move in moves_offered(state, {number: own}, record.turn_up, number)]
    certain, size = own.certain, own.size
    auction, tricks = state.auction, tricks_of(state)
    winners = tuple(state.play.winners) if state.play else ()
    return SeatView(
        seat=seat,
        rules=game.rules,
        cards=(*sorted_cards(cards_in(certain), state.trump), *[UNKNOWN] * (size - certain.bit_count())),
        moves=tuple(record.moves),
        dealer=seat_name(auction.dealer),
        turn_up=record.turn_up,
        trump=state.trump,
        maker=seat_name(auction.maker),
        sitting_out=tuple(SEATS[other] for other in indexes(auction.sitting_out)),
        phase=state.phase,
        table=tricks[len(winners)] if len(tricks) > len(winners) else (),
        tricks=tuple(tricks[: len(winners)]),
        tricks_won=dict(tally(table.sides, winners, winners)[1]),
        score=score,
        _state=state,
        _legal=tuple(legal),
    )


def hand_seen_from(table: Table, hand: Hand, seat: str) -> Hand:
    """The hand without the cards that this seat did not see, nor any free text, which may name them."""
    found, partner = hand.inspection, SEATS[table.partner(SEAT_NUMBER[seat])]
    swapper = next((move[0] for move in hand.moves if parse_move(move).verb == "swap"), None)
    return hand.model_copy(
        update={
            "deal": _own_cards(hand.deal, seat),
            "kitty": hand.kitty if swapper == seat and len(hand.kitty) <= SWAP_SIZE else [],
            "moves": [_move_seen_from(move, seat, partner) for move in hand.moves],
            "inspection": found and found.model_copy(update={"held": _own_cards(found.held, seat)}),
            "ruling": hand.ruling and hand.ruling.model_copy(update={"reason": None}),
            "notes": [],
            "lines": [],
            "extra": None,
        }
    )


def _own_cards(cards: dict[str, list[str]], seat: str) -> dict[str, list[str]]:
    return {seat: cards[seat]} if seat in cards else {}


def _move_seen_from(text: str, seat: str, partner: str) -> str:
    move = parse_move(text)
    if move.verb not in _FACE_DOWN or text[0] == seat or (move.verb == "give" and text[0] == partner):
        return text
    return " ".join([text[0], move.verb, *[UNKNOWN] * len(move.cards)])
