"""The cost of adding games to an archive, against checking them, and of restoring aliases."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.harness import UKAREC, Figure, data, ratio, run


def _restoring(folder: Path, aliases: int) -> float:
    """Seconds to restore a backup that holds only aliases."""
    names = {f"Spelling {n}": f"Player {n}" for n in range(aliases)}
    lines = [{"ukarec_backup": 1, "last_game": 0, "aliases": names}, {"revisions": 0}]
    backup = folder / f"{aliases}.jsonl"
    backup.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    return median(run([UKAREC, "archive", "add", folder / f"{aliases}-{n}.db", backup]).seconds for n in range(3))


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        commands = [[UKAREC, "archive", "add", Path(folder) / f"{n}.db", data("dealt")] for n in range(3)]
        runs = [
            (run(command).seconds, run([UKAREC, "validate", "--jobs", "1", data("dealt")]).seconds)
            for command in commands
        ]
    yield ratio("archive add: time against validate", *map(median, zip(*runs, strict=True)), 4)
    with tempfile.TemporaryDirectory() as folder:
        many, few = (_restoring(Path(folder), aliases) for aliases in (30_000, 3_000))
    yield ratio("archive add: restoring 30,000 aliases against 3,000", many, few, 10)
