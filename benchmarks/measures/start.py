"""How long `validate` takes to start."""

from collections.abc import Iterator

from benchmarks.harness import PYTHON, UKAREC, Figure, data, medians, ratio


def figures() -> Iterator[Figure]:
    imports = [PYTHON, "-c", "import click; from pydantic import BaseModel"]
    ours, bare = medians(31, [UKAREC, "validate", data("one")], imports)
    yield ratio("validate: cold start against bare imports", ours, bare, 2)
