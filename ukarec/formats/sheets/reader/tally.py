"""A row per player: settle each hand and the totals from rows that may disagree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from ukarec.engine.table import TRICKS, Table

_MOST_COMBINATIONS = 4_096
#: Points for NS and for EW. A seat's side is its number modulo 2.
Pair = tuple[int, ...]


class TalliedCall(NamedTuple):
    seat: int
    alone: bool | None


@dataclass
class HandClaims:
    """What the rows say of one hand, and then what that settles."""

    #: The different points written for each side.
    written: tuple[list[int], list[int]]
    calls: list[TalliedCall]
    #: The results still possible. Empty when a side's points are not known.
    options: Sequence[Pair] = ()

    @property
    def points(self) -> Pair | None:
        return self.options[0] if len(self.options) == 1 else None

    @property
    def is_padding(self) -> bool:
        return not self.calls and not any(self.written[0] + self.written[1])


@lru_cache(maxsize=256)
def possible_points(table: Table, maker: int, alone: bool | None) -> frozenset[Pair]:
    """Everything that a hand with this maker can give."""
    values = [table.hand_value(n, lone) for n in range(TRICKS + 1) for lone in (False, True) if alone in (None, lone)]
    if table.rules.defend_alone != "off":
        values.append(-table.rules.score_lone_defender)
    return frozenset(table.award(maker, value) for value in values)


def _narrow(table: Table, hand: HandClaims) -> None:
    """Keep the written results that fit best: with a marked caller, with any caller, or with just one side scoring."""
    ours, theirs = hand.written
    # Many players leave the cell blank when the other side scores.
    options: list[Pair] = list(product(ours or [0] * any(theirs), theirs or [0] * any(ours)))
    called = {points for call in hand.calls for points in possible_points(table, *call)}
    anyhow = possible_points(table, 0, None) | possible_points(table, 1, None)
    hand.options = (
        [points for points in options if points in called]
        or [points for points in options if points in anyhow]
        or [points for points in options if sum(map(bool, points)) == 1]
        or options
    )


def settle(table: Table, hands: Sequence[HandClaims], totals: tuple[list[int], list[int]]) -> list[int | None]:
    """Narrow each hand's options as far as the rows prove. Returns each side's total, where it can be told."""
    for hand in hands:
        _narrow(table, hand)
    if not hands or not 0 < prod(len(hand.options) for hand in hands) <= _MOST_COMBINATIONS:
        return [_only(written) for written in totals]
    ways = [(way, [sum(side) for side in zip(*way, strict=True)]) for way in product(*(hand.options for hand in hands))]
    for side, written in enumerate(totals):
        ways = [(way, sums) for way, sums in ways if sums[side] in written] or ways
    for index, hand in enumerate(hands):
        hand.options = list(dict.fromkeys(way[index] for way, _ in ways))
    told = []
    for side, written in enumerate(totals):
        summed = _only([sums[side] for _, sums in ways])
        # A total that no row contradicts stands as written, for replay to check against the hands.
        told.append(summed if _only(written) is None else written[0])
    return told


def _only(values: Sequence[int]) -> int | None:
    return values[0] if len(set(values)) == 1 else None


def caller_of(table: Table, hand: HandClaims) -> TalliedCall | None:
    """The marked caller or, of several, the only one who could have had that result."""
    calls = hand.calls
    if len(calls) > 1:
        calls = [call for call in calls if hand.points in possible_points(table, *call)]
    return calls[0] if len(calls) == 1 else None
