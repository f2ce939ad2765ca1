"""How long the review of a whole game takes."""

from collections.abc import Iterator

from benchmarks.harness import ROOT, UKAREC, Figure, data, medians, ratio


def figures() -> Iterator[Figure]:
    for name, game in (("uka", ROOT / "samples" / "uka-game.json"), ("euchre", data("one"))):
        review, validate = medians(5, [UKAREC, "review", game], [UKAREC, "validate", game])
        yield ratio(f"review: a game of {name} against a cold validate", review, validate, 40)
