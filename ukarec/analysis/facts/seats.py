"""What each player did in a game, as counts that can be added up over games."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ukarec.analysis.facts.hands import HandFacts
from ukarec.engine.table import Points, Table
from ukarec.model.findings import Finding
from ukarec.replayer.game import Replay


class Counts(NamedTuple):
    """Each `..._known` is the number of hands or calls for which the record tells the counts that follow it."""

    # The same for both partners.
    hands: int
    hand_points: int
    hand_points_squared: int
    defended: int
    euchres: int
    maker_known: int
    bidding_known: int
    # The player's own.
    chances: int
    free_calls: int
    calls: int = 0
    forced_calls: int = 0
    result_known: int = 0
    euchred: int = 0
    forced_result_known: int = 0
    forced_euchred: int = 0
    march_known: int = 0
    marches: int = 0
    alone_known: int = 0
    loners: int = 0
    lone_march_known: int = 0
    lone_marches: int = 0


SHARED_COUNTS = Counts._fields.index("chances")
_WIDTH = len(Counts._fields)


def _counts(table: Table, hand: HandFacts, points: Points | None, seat: str) -> Counts:
    side = table.rules.side_of(seat)
    won = points[table.sides.index(side)] if points and hand.scored else 0
    # A call in a hand that was dealt again came to nothing.
    has_maker = hand.maker is not None and (hand.scored or hand.outcome is None)
    defended = hand.maker is not None and hand.maker not in side and hand.made is not None
    free_call = hand.maker == seat and hand.forced == 0
    return Counts(
        hands=hand.scored,
        hand_points=won,
        hand_points_squared=won * won,
        defended=defended,
        euchres=defended and not hand.made,
        maker_known=has_maker,
        bidding_known=hand.passes is not None,
        chances=(hand.passes or "").count(seat) + free_call,
        free_calls=free_call,
        **(_makers_counts(hand) if has_maker and hand.maker == seat else {}),
    )


def _makers_counts(hand: HandFacts) -> dict[str, int]:
    forced, alone, judged, told = hand.forced == 1, hand.alone == 1, hand.made is not None, hand.outcome is not None
    return {
        "calls": 1,
        "forced_calls": forced,
        "result_known": judged,
        "euchred": hand.made == 0,
        "forced_result_known": forced and judged,
        "forced_euchred": forced and hand.made == 0,
        "march_known": told and not alone,
        "marches": hand.outcome == "march" and not alone,
        "alone_known": hand.alone is not None,
        "loners": alone,
        "lone_march_known": told and alone,
        "lone_marches": hand.outcome == "march" and alone,
    }


@lru_cache(maxsize=8192)
def _every_seat(table: Table, hand: HandFacts, points: Points | None) -> tuple[int, ...]:
    return tuple([int(count) for seat in table.rules.seats for count in _counts(table, hand, points, seat)])


def seat_counts(table: Table, replay: Replay, facts: Sequence[HandFacts]) -> list[list[int]]:
    """The values of Counts for each seat, in seat order."""
    rows = [_every_seat(table, fact, hand.counted) for fact, hand in zip(facts, replay.hands, strict=True)]
    totals = list(map(sum, zip(*rows, strict=True))) or [0] * _WIDTH * len(table.seats)
    return [totals[start : start + _WIDTH] for start in range(0, len(totals), _WIDTH)]


def count_findings(findings: Sequence[Finding]) -> int:
    """How many findings are about the game. A note on how its source was read is not one."""
    return sum([one.severity != "note" or one.code not in ("assumed", "not_read") for one in findings])
