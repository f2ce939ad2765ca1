"""Whether taking out the luck of the deal leaves a side's mean result alone, and how much it narrows the interval."""

from collections.abc import Iterator

from benchmarks.harness import Figure
from benchmarks.programs.duplicate import advised, by_side, interval, played_hands, scaled, shown
from ukarec import Rules, replay
from ukarec.analysis.review.decisions import SEED
from ukarec.analysis.review.luck import luck_of
from ukarec.analysis.review.model import net_points
from ukarec.simulator.players import sensible_player


def figures() -> Iterator[Figure]:
    # Quick advice makes one side the better, so that there is a mean to keep.
    players = by_side(advised(samples=30, open_share=0.0), sensible_player)
    for preset in ("uka", "euchre"):
        for records, onlooker in (("whole deals", False), ("no dealt cards", True)):
            hands = [replay(game).hands[0] for game in played_hands(Rules.of(preset), players, scaled(2_000), onlooker)]
            points, luck = (
                [net_points(hand.counted, 0) for hand in hands],
                [luck_of(hand, SEED)["NS"] for hand in hands],
            )
            adjusted = [got - dealt for got, dealt in zip(points, luck, strict=True)]
            shift, half = interval(luck)
            name = f"luck: {preset}, {records}"
            detail = f"{shown(points)}; adjusted {shown(adjusted)}; luck {shown(luck)}"
            yield Figure(f"{name}, shift in standard errors", 1.96 * abs(shift) / half, 3, detail)
            yield Figure(f"{name}, interval left", interval(adjusted)[1] / interval(points)[1], 1, "adjusted / plain")
