"""Which way of valuing a sampled deal gives the better advice: open-hand solving, playing by habit, or their mean."""

from collections.abc import Iterator

from benchmarks.harness import Figure
from benchmarks.programs.duplicate import advised, gains, interval, scaled, shown
from ukarec import Rules

SAMPLES = 100
PARTS = {"bids": ("bid",), "cards": ("discard", "play")}
RIVALS = {"open-hand": 1.0, "habit": 0.0}


def figures() -> Iterator[Figure]:
    """The mean is the review's own way. It holds its place while neither rival clearly beats it."""
    for part, kinds in PARTS.items():
        for name, share in RIVALS.items():
            players = advised(SAMPLES, kinds=kinds), advised(SAMPLES, share, kinds)
            deals = range(scaled(200))
            points = [gain for preset in ("uka", "euchre") for gain in gains(Rules.of(preset), *players, deals)]
            yield Figure(f"judges: most gained on {name} advice, {part}", sum(interval(points)), 0, shown(points), True)
