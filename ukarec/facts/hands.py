"""The facts of one hand."""

from typing import NamedTuple

from ukarec.cards import NOBODY, SEATS
from ukarec.engine.table import Points
from ukarec.facts.held import trumps_held
from ukarec.replayer.hand import HandReplay


class HandFacts(NamedTuple):
    """Flags are 1 or 0. Results are as the hand counts, so a ruling can change them."""

    dealer: str | None
    maker: str | None
    #: Seats from the dealer: 1 is on the dealer's left, and the dealer is last.
    maker_position: int | None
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


def _own_and_other(points: Points, side: int) -> tuple[int, int]:
    return points[side], max(points[:side] + points[side + 1 :])


def _result(hand: HandReplay, points: Points) -> tuple[int | None, str | None, int | None, int | None]:
    """`made`, `outcome`, `maker_points` and `defender_points` of a scored hand."""
    auction, played = hand.walk.auction, None if hand.unplayed else hand.outcome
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
    auction, points = hand.walk.auction, hand.counted
    table, dealer, maker = auction.table, auction.dealer, auction.maker
    scored = points is not None and bool(
        any(points) or (auction.trump and not hand.unplayed and not hand.record.ruling)
    )
    result = _result(hand, points) if scored and points else (None, hand.unplayed or None, None, None)
    position = margin = dealer_scored = None
    if NOBODY not in (dealer, maker) and hand.game.seats_known:
        position = (table.seats.index(maker) - table.seats.index(dealer) - 1) % len(table.seats) + 1
    if scored and points and dealer != NOBODY:
        own, other = _own_and_other(points, table.side_of[dealer])
        margin, dealer_scored = own - other, int(own > 0)
    alone = hand.alone if auction.trump else None
    return HandFacts(
        hand.dealer,
        hand.maker,
        position,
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
    walk, record = hand.walk, hand.record
    auction = walk.auction
    passes = "".join([SEATS[move.seat] for move in walk.moves[: auction.passes + 1] if move.verb == "pass"])
    if record.summary or record.ruling or hand.findings:
        return _worked_out(hand, passes)
    key = (auction, passes, hand.readings, hand.written, hand.counted, hand.game.seats_known)
    if (facts := _KNOWN.get(key)) is None:
        if len(_KNOWN) > _MOST_KNOWN:
            _KNOWN.clear()
        facts = _KNOWN[key] = _worked_out(hand, passes)
    return facts


def card_facts(hand: HandReplay) -> CardFacts:
    maker = hand.walk.auction.maker
    return CardFacts(hand.record.turn_up, hand.trump, None if maker == NOBODY else trumps_held(hand, maker))
