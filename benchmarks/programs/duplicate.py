"""Duplicate matches: each deal is played twice, with the two kinds of player changing sides."""

import os
from collections.abc import Collection, Iterator
from random import Random
from statistics import fmean, stdev

from ukarec.analysis.review.decisions import SAMPLES, SEED
from ukarec.analysis.review.model import net_points
from ukarec.analysis.review.values import equivalents, mean_of, results_of
from ukarec.analysis.review.views import view_of
from ukarec.engine.table import table_for
from ukarec.model.cards import MASK, SEATS
from ukarec.model.moves import Move
from ukarec.model.record import Game, Hand
from ukarec.model.rules import Rules
from ukarec.simulator.dealing import Chooser, Dealt
from ukarec.simulator.players import sensible_player

KINDS = {"bidding": "bid", "exchange": "discard", "play": "play"}


def advised(
    samples: int = SAMPLES, open_share: float | None = None, kinds: Collection[str] = KINDS.values()
) -> Chooser:
    """A player who makes the review's best move at these kinds of decision, and is sensible at the others."""

    def choose(hand: Dealt, legal: list[Move]) -> Move:
        seat, kind = hand.state.turn, KINDS[hand.state.phase]
        if kind not in kinds:
            return sensible_player(hand, legal)
        discard = sum(move.bit for move in hand.moves if move.verb == "discard" and move.seat == seat)
        view = view_of(hand.state, hand.moves, kind, seat, hand.held[seat], discard, MASK[hand.turn_up])
        choices = list(dict.fromkeys(equivalents(view).values()))
        if len(choices) == 1:
            return choices[0]
        results = results_of(view, None, samples, SEED, open_share)
        return max(choices, key=lambda move: mean_of(results[move].points))

    return choose


def by_side(first: Chooser, second: Chooser) -> Chooser:
    return lambda hand, legal: (first, second)[hand.table.side_of[hand.state.turn]](hand, legal)


def gains(rules: Rules, ours: Chooser, theirs: Chooser, deals: range) -> list[float]:
    """For each deal, our net points a hand."""
    table, found = table_for(rules), []
    for number in deals:
        total = 0
        for side, choose in enumerate((by_side(ours, theirs), by_side(theirs, ours))):
            hand = Dealt(table, table.seats[number % len(table.seats)], Random(number))
            hand.play_out(choose)
            total += net_points(hand.points, side)
        found.append(total / 2)
    return found


def interval(values: list[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval."""
    return fmean(values), 1.96 * stdev(values) / len(values) ** 0.5


def shown(values: list[float], unit: str = "deals") -> str:
    mean, half = interval(values)
    return f"{mean:+.3f} +/- {half:.3f}, {len(values):,} {unit}"


def scaled(count: int) -> int:
    """UKAREC_BENCH_SCALE makes a benchmark so many times longer, for narrower intervals."""
    return round(count * float(os.environ.get("UKAREC_BENCH_SCALE", 1)))


def played_hands(rules: Rules, choose: Chooser, deals: int, onlooker: bool = False) -> Iterator[Game]:
    """Each seeded deal, played once, as a record of one hand. An `onlooker` sees no deal and no discard."""
    table = table_for(rules)
    for number in range(deals):
        hand = Dealt(table, table.seats[number % len(table.seats)], Random(number))
        hand.play_out(choose)
        moves = [move.text for move in hand.moves if not (onlooker and move.verb == "discard")]
        deal = {} if onlooker else {SEATS[seat]: cards for seat, cards in hand.deal.items()}
        record = Hand(dealer=SEATS[hand.dealer], turn_up=hand.turn_up, deal=deal, moves=moves)
        yield Game(rules=rules, players=dict.fromkeys(rules.seats), hands=[record])
