"""How time and memory grow from 100,000 hands to a million."""

import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean

from benchmarks.harness import DATA, UKAREC, Command, Figure, Run, data, medians, ratio, run


def small_and_large(command: Callable[[Path, str], Command]) -> tuple[Run, Run]:
    """The small input is run again and again beside the large one, so both meet the same changes in speed."""
    small_input, large_input, small = data("dealt"), data("million"), list[Run]()
    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(run, [UKAREC, *command(large_input, "million")])
        while not large.done():
            small.append(run([UKAREC, *command(small_input, str(len(small)))]))
    return Run(*map(mean, zip(*small, strict=True))), large.result()


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(dir=DATA if DATA.exists() else None) as name:
        folder = Path(name)
        works: dict[str, Callable[[Path, str], Command]] = {
            "validate": lambda source, _: ["validate", "--jobs", "1", source],
            "convert": lambda source, _: ["convert", source, "--to", "jsonl"],
            "stats": lambda source, _: ["stats", source, "--by", "player"],
            "archive add": lambda source, name: ["archive", "add", folder / f"{name}.db", source],
        }
        for work, arguments in works.items():
            small, large = small_and_large(arguments)
            yield ratio(f"{work}: time for ten times the hands", large.seconds, small.seconds, 12)
            yield ratio(f"{work}: memory for ten times the hands", large.megabytes, small.megabytes, 1.5)
            yield Figure(f"{work}: megabytes for a million hands", large.megabytes, 250, "peak resident")
        for view in ("player", "standings"):
            [seconds] = medians(3, [UKAREC, "stats", folder / "million.db", "--by", view])
            yield ratio(f"stats --by {view}: time against adding the million", seconds, large.seconds, 0.02)
