"""Whether the review's error rate ranks random, sensible and advised players in that order, on the same deals."""

from collections.abc import Iterator
from itertools import pairwise
from math import hypot

from benchmarks.harness import Figure
from benchmarks.programs.duplicate import advised, interval, played_hands, scaled
from ukarec import Rules
from ukarec.analysis.review.decisions import SEED
from ukarec.app.judging.reviewing import review
from ukarec.simulator.dealing import Chooser
from ukarec.simulator.players import random_player, sensible_player

PLAYERS = {"random": random_player, "sensible": sensible_player, "advised": advised()}
PARTS = {"bidding": ("bid",), "play": ("discard", "play")}


def error_rates(rules: Rules, choose: Chooser) -> dict[str, tuple[float, float]]:
    """The review has another seed than the advice had, or the advised players could lose nothing."""
    reviews = [review(game, seed=SEED + 1) for game in played_hands(rules, choose, scaled(50))]
    return {
        part: interval([loss for one in reviews for seat in rules.seats for loss in one.losses(seat, *kinds)])
        for part, kinds in PARTS.items()
    }


def figures() -> Iterator[Figure]:
    for preset in ("uka", "euchre"):
        rates = {name: error_rates(Rules.of(preset), choose) for name, choose in PLAYERS.items()}
        for part in PARTS:
            ranked = [rate[part] for rate in rates.values()]
            gap = min(worse[0] - better[0] - hypot(worse[1], better[1]) for worse, better in pairwise(ranked))
            detail = ", ".join(f"{name} {rate[part][0]:.3f} +/- {rate[part][1]:.3f}" for name, rate in rates.items())
            yield Figure(f"error rate: least gap between ranks, {preset} {part}", gap, 0, detail, True)
