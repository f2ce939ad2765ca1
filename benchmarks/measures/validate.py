"""The speed of checking games in one process against OpenSpiel's, by the slowest way in, and the gain from two."""

from collections.abc import Iterator

from benchmarks.harness import PYTHON, UKAREC, Command, Figure, data, medians, ratio


def figures() -> Iterator[Figure]:
    alone = [UKAREC, "validate", "--jobs", "1"]
    ways: dict[str, Command] = {
        "file": [*alone, data("dealt")],
        "pipe": ["sh", "-c", 'cat "$0" | "$@" -', data("dealt"), *alone],
        "Python API": [PYTHON, "-m", "benchmarks.programs.api_replay", data("dealt")],
        "annotated": [*alone, data("annotated")],
    }
    openspiel, two, side_by_side, undealt, *times = medians(
        5,
        [PYTHON, "-m", "benchmarks.programs.openspiel_replay", data("actions")],
        [UKAREC, "validate", "--jobs", "2", data("dealt")],
        ["sh", "-c", '"$@" & "$@"; wait', "sh", *ways["file"]],
        [*alone, data("undealt")],
        *ways.values(),
    )
    each = ", ".join(f"{way} {openspiel / seconds:.2f}" for way, seconds in zip(ways, times, strict=True))
    yield Figure("validate: slowest speed against OpenSpiel", openspiel / max(times), 0.6, each, higher_is_better=True)
    cap = f"{times[0]:.3g} / {two:.3g}; two separate processes give {2 * times[0] / side_by_side:.3g}"
    yield Figure("validate: two jobs against one", times[0] / two, 1.6, cap, higher_is_better=True)
    yield ratio("validate: time with no dealt cards", undealt, times[0], 1.5)
