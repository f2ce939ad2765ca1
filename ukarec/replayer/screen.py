"""Quick tests that let the usual, faultless hand or game skip the full examination.

Each can only vouch that nothing would be found. Failing one says nothing either way.
"""

from collections.abc import Sequence
from functools import lru_cache
from operator import add
from typing import NamedTuple, NotRequired, TypedDict

from ukarec.cards import BIT, MASK, NOBODY, UNKNOWN
from ukarec.engine.auction import MAYBE, YES, Auction
from ukarec.engine.legal import call_needs
from ukarec.engine.play import InOrder, follow_in_order
from ukarec.engine.table import HAND_SIZE, TRICKS, Points, Table, hand_points, table_for
from ukarec.moves import Move, parse_moves
from ukarec.record import Game
from ukarec.replayer.opening import SEAT_NUMBER, SUIT_OF, Opening, first_lead, plain_opening
from ukarec.replayer.walk import Walk

_NO_PLAY: InOrder = ([0, 0, 0, 0], [0, 0, 0, 0], [])

#: Who took the turn-up, and the cards of which the maker had to hold one.
_Demands = tuple[int, int]


@lru_cache(maxsize=8192)
def _demands(auction: Auction) -> _Demands | None:
    """None if the hand always needs a closer look."""
    rules = auction.table.rules
    doubtful_pick_up = auction.picked_up == MAYBE or (auction.picked_up == YES and auction.dealer == NOBODY)
    exchanged = auction.swapper != NOBODY or auction.giver != NOBODY
    if doubtful_pick_up or exchanged or auction.outcome == "redeal" or rules.no_face_redeal == "automatic":
        return None
    return auction.dealer if auction.picked_up == YES else NOBODY, call_needs(auction)


def is_plainly_sound(walk: Walk) -> bool:
    hand, demands = walk.hand, _demands(walk.auction)
    if not (walk.moves or hand.deal or hand.kitty):
        return bool(MASK[hand.turn_up or UNKNOWN] & walk.auction.table.deck)
    if demands is None or walk.slips or (walk.play and not walk.in_order):
        return False
    discard = walk.moves[walk.exchanges[0][0] - 1] if walk.exchanges else None
    in_order, count = walk.in_order or _NO_PLAY, len(walk.play.cards) if walk.play else 0
    return _cards_fit(walk.auction, demands, discard, in_order, count, hand.turn_up, hand.deal, hand.kitty)


def _cards_fit(
    auction: Auction,
    demands: _Demands,
    discarded: Move | None,
    in_order: InOrder,
    count: int,
    written_up: str | None,
    deal: dict[str, list[str]],
    kitty: Sequence[str],
) -> bool:
    """Whether every card is in one place, and none that was held breaks a rule. `count` is the cards played."""
    (taker, needed), (played, failed, _) = demands, in_order
    turn_up = BIT[written_up] if written_up else 0
    # Adding bits carries when a card is repeated, so a count of the bits finds repeats and partly known cards alike.
    everything, owned = sum(played), played
    if taker != NOBODY:
        discard = discarded.bit if discarded else 0
        if not turn_up or discard == turn_up:
            return False
        owned = played.copy()
        owned[taker] = played[taker] & ~turn_up | discard
        everything, count = everything + discard, count + bool(discarded)
        if turn_up & played[taker]:
            everything, count = everything - turn_up, count - 1
        elif turn_up & failed[taker] or played[taker].bit_count() == HAND_SIZE:
            return False
    if needed and needed & owned[auction.maker]:
        needed = 0
    for name, cards in deal.items():
        seat, dealt = SEAT_NUMBER[name], 0
        for card in cards:
            dealt += BIT[card]
        if dealt.bit_count() != len(cards):
            return False
        if dealt != owned[seat]:
            unshown = dealt & ~owned[seat]
            if unshown & failed[seat] and played[seat].bit_count() < HAND_SIZE:
                return False
            if (dealt | owned[seat]).bit_count() > HAND_SIZE:
                return False
            everything, count = everything + unshown, count + unshown.bit_count()
            if seat == auction.maker and needed & dealt:
                needed = 0
    for card in kitty:
        everything += BIT[card]
    everything, table = everything + turn_up, auction.table
    if needed or len(kitty) > table.kitty_size:
        return False
    return everything.bit_count() == count + len(kitty) + bool(written_up) and everything | table.deck == table.deck


class UsualHand(TypedDict):
    """A hand as a program logs it, in canonical spelling."""

    dealer: str
    turn_up: str
    deal: NotRequired[dict[str, list[str]]]
    kitty: NotRequired[list[str]]
    moves: list[str]
    points: NotRequired[dict[str, int]]


class Tally(NamedTuple):
    """All that a Replay would say of a game with no findings. `game` has no hands."""

    game: Game
    score: dict[str, int]
    finished: bool
    winner: str | None
    points: list[dict[str, int] | None]
    score_known: bool = True


class _Plan(NamedTuple):
    """What follows from one faultless opening."""

    opening: Opening
    demands: _Demands
    discard: Move | None
    next_dealer: int
    #: By the makers' tricks: the hand's points, and the same by side.
    results: tuple[tuple[Points, dict[str, int]], ...]


@lru_cache(maxsize=16384)
def _plan(table: Table, dealer: str, turn_up: str | None, *moves: Move) -> _Plan | None:
    opening = plain_opening(table, dealer, turn_up, *moves)
    auction, demands = opening.auction, _demands(opening.auction)
    if demands is None or opening.slips or not (opening.seating or auction.outcome == "thrown_in"):
        return None
    discard = moves[opening.exchanges[0][0] - 1] if opening.exchanges else None
    again = auction.outcome and table.rules.all_pass == "redeal_same"
    results = _results(table, auction.maker, auction.alone, auction.lone_defender)
    return _Plan(opening, demands, discard, auction.dealer if again else table.left[auction.dealer], results)


@lru_cache(maxsize=1024)
def _results(table: Table, maker: int, alone: bool, defender: int) -> tuple[tuple[Points, dict[str, int]], ...]:
    by_tricks = (hand_points(table, maker, tricks, alone, defender) for tricks in range(TRICKS + 1))
    return tuple((points, table.by_side(points)) for points in ([table.no_points] if maker == NOBODY else by_tricks))


def tally_if_plainly_sound(game: Game, hands: list[UsualHand]) -> Tally | None:
    """Score a four-handed game that is played out in full, without building its replay."""
    table = table_for(game.rules)
    if game.start_score or game.result or not hands or not table.partnerships:
        return None
    total, scored, dealer, points = table.no_points, 0, SEAT_NUMBER[hands[0]["dealer"]], []
    for hand in hands:
        moves, turn_up = parse_moves(hand["moves"]), hand["turn_up"]
        lead = first_lead(moves)
        plan = _plan(table, hand["dealer"], SUIT_OF[turn_up], *moves[:lead])
        if plan is None or dealer != SEAT_NUMBER[hand["dealer"]] or table.is_over(total, scored):
            return None
        opening, demands, discard, dealer, results = plan
        count, tricks = len(moves) - lead, 0
        if seating := opening.seating:
            in_order = follow_in_order(seating, moves[lead:])
            if in_order is None or len(in_order[2]) < TRICKS:
                return None
            makers = seating.makers
            for winner in in_order[2]:
                if winner & makers:
                    tricks += 1
            scored += 1
        elif count:
            return None
        else:
            in_order = _NO_PLAY
        earned, by_side = results[tricks]
        deal, kitty = hand.get("deal", {}), hand.get("kitty", ())
        if hand.get("points", by_side) != by_side or not _cards_fit(
            opening.auction, demands, discard, in_order, count, turn_up, deal, kitty
        ):
            return None
        total = tuple(map(add, total, earned))
        points.append(by_side)
    score, finished = table.by_side(total), table.is_over(total, scored)
    if game.final_score not in (None, score):
        return None
    return Tally(game, score, finished, table.leader(total) if finished else None, [*points])
