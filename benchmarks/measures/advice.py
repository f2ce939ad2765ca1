"""Whether a side that follows the review's advice beats the sensible players, on duplicate deals."""

from collections.abc import Iterator

from benchmarks.harness import Figure
from benchmarks.programs.duplicate import advised, gains, interval, scaled, shown
from ukarec import Rules
from ukarec.simulator.players import sensible_player


def figures() -> Iterator[Figure]:
    for preset in ("uka", "euchre"):
        points = gains(Rules.of(preset), advised(), sensible_player, range(scaled(300)))
        mean, half = interval(points)
        yield Figure(f"advice: least points a hand over sensible, {preset}", mean - half, 0, shown(points), True)
