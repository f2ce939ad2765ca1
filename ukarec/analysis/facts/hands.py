"""The facts of one hand."""

from typing import NamedTuple

from ukarec.analysis.facts.held import trumps_held
from ukarec.engine.table import Points
from ukarec.model.cards import NOBODY, SEATS
from ukarec.replayer.hand import HandReplay

MAKER_SEATS = LEFT, PARTNER, RIGHT, DEALER = "left of dealer", "dealer's partner", "right of dealer", "dealer"


class HandFacts(NamedTuple):
    """Flags are 1 or 0. Results are as the hand counts, so a ruling can change them."""

    dealer: str | None
    maker: str | None
    #: One of MAKER_SEATS.
    maker_seat: str | None
    round: int | None
    forced: int | None
    alone: int | None
    #: The seats that passed, in order. None when the bidding was not recorded.
    passes: str | None
    scored: int
    #: Whether the makers scored. It can be known where `outcome` cannot tell a march from a plain win.
    made: int | None
    outcome: str | None
    maker_points: int | None
    defender_points: int | None
    #: The dealer's side's points less the best of the other sides'.
    dealer_margin: int | None
    dealer_scored: int | None


class CardFacts(NamedTuple):
    turn_up: str | None
    trump: str | None
    trumps_held: int | None


def position_of(hand: HandReplay, seat: str | None) -> int | None:
    """Seats from the dealer, starting with 1 on the dealer's left."""
    if seat is None or hand.dealer is None or not hand.game.seats_known:
        return None
    return hand.table.clockwise(hand.auction.dealer).index(SEATS.index(seat)) + 1


def _maker_seat(hand: HandReplay) -> str | None:
    if position_of(hand, hand.maker) is None:
        return None
    table, dealer, maker = hand.table, hand.auction.dealer, hand.auction.maker
    if table.team(dealer) >> maker & 1:
        return DEALER if maker == dealer else PARTNER
    return LEFT if maker == table.left[dealer] else RIGHT


def _own_and_other(points: Points, side: int) -> tuple[int, int]:
    return points[side], max(points[:side] + points[side + 1 :])


def _result(hand: HandReplay, points: Points) -> tuple[int | None, str | None, int | None, int | None]:
    """`made`, `outcome`, `maker_points` and `defender_points` of a scored hand."""
    auction, played = hand.auction, None if hand.unplayed else hand.outcome
    if auction.maker != NOBODY:
        own, other = _own_and_other(points, auction.table.side_of[auction.maker])
    elif played and not hand.record.ruling:
        own, other = (0, max(points)) if played == "euchred" else (max(points), 0)
    else:
        return None, None, None, None
    if own == other:
        return (None if played is None else int(played != "euchred")), played, own, other
    if own < other:
        return 0, "euchred", own, other
    return 1, "made" if played == "euchred" else played, own, other


def _worked_out(hand: HandReplay, passes: str) -> HandFacts:
    auction, points = hand.auction, hand.counted
    scored = points is not None and bool(
        any(points) or (auction.trump and not hand.unplayed and not hand.record.ruling)
    )
    result = _result(hand, points) if scored and points else (None, hand.unplayed or None, None, None)
    margin = dealer_scored = None
    if scored and points and auction.dealer != NOBODY:
        own, other = _own_and_other(points, hand.table.side_of[auction.dealer])
        margin, dealer_scored = own - other, int(own > 0)
    alone = hand.alone if auction.trump else None
    return HandFacts(
        hand.dealer,
        hand.maker,
        _maker_seat(hand),
        auction.round or None,
        int(auction.forced) if auction.round else None,
        None if alone is None else int(alone),
        passes if passes or auction.round else None,
        int(scored),
        *result,
        margin,
        dealer_scored,
    )


# Few hands differ in anything but their cards, and working one out costs more than looking it up.
_KNOWN: dict[object, HandFacts] = {}
_MOST_KNOWN = 20_000


def hand_facts(hand: HandReplay) -> HandFacts:
    auction, record = hand.auction, hand.record
    passes = "".join([SEATS[move.seat] for move in hand.moves[: auction.passes + 1] if move.verb == "pass"])
    if record.summary or record.ruling or hand.findings:
        return _worked_out(hand, passes)
    key = (auction, passes, hand.readings, hand.written, hand.counted, hand.game.seats_known)
    if (facts := _KNOWN.get(key)) is None:
        if len(_KNOWN) > _MOST_KNOWN:
            _KNOWN.clear()
        facts = _KNOWN[key] = _worked_out(hand, passes)
    return facts


def card_facts(hand: HandReplay) -> CardFacts:
    maker = hand.auction.maker
    return CardFacts(hand.record.turn_up, hand.trump, None if maker == NOBODY else trumps_held(hand, maker))
