"""Whether the winning chances come true in games between the simulator's sensible players."""

from collections import defaultdict
from collections.abc import Iterator
from math import fsum, sqrt

from benchmarks.harness import Figure
from benchmarks.programs.duplicate import scaled
from ukarec import replay, simulate
from ukarec.analysis.review.chances import game_chances


def surprises(preset: str, games: int) -> dict[int, dict[int, list[float]]]:
    """By tenth of the range and then by game: the dealing side's result, less its chance, at each deal."""
    found: dict[int, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for number, game in enumerate(map(replay, simulate(preset, games))):
        for hand, chances in zip(game.hands, game_chances(game).before_hands, strict=False):
            side = game.game.rules.side_of(hand.dealer)
            found[int(10 * chances[side])][number].append((game.winner == side) - chances[side])
    return found


def gap(by_game: dict[int, list[float]]) -> tuple[float, float, int]:
    """The mean, half its 95% interval, and the count. A game's deals share one result, so games are the sample."""
    count = sum(map(len, by_game.values()))
    mean = fsum(map(fsum, by_game.values())) / count
    return mean, 1.96 * sqrt(fsum((fsum(own) - mean * len(own)) ** 2 for own in by_game.values())) / count, count


def figures() -> Iterator[Figure]:
    for preset in ("uka", "euchre"):
        gaps = list(map(gap, surprises(preset, games := scaled(3_000)).values()))
        usual = sum(abs(mean) * count for mean, _, count in gaps) / sum(count for _, _, count in gaps)
        mean, half, _ = max(gaps, key=lambda found: abs(found[0]))
        detail = f"in the worst tenth {mean:+.3f} +/- {half:.3f}, {games:,} games"
        yield Figure(f"chances: mean gap between chance and result, {preset}", usual, 0.02, detail)
