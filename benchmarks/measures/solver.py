"""The open-hand solver against the first release's, taken from git's history, on the same deals."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.harness import DATA, PYTHON, ROOT, UKAREC, Figure, medians, ratio, release, run

RELEASE = "5d967f1"
#: About 1,000 deals.
GAMES = "100"
_COMMAND = "import sys; sys.path.insert(0, sys.argv.pop(1)); from ukarec.cli import run; run()"


def solved(folder: Path, module: str, games: Path) -> tuple[float, list[int]]:
    program = [PYTHON, "-m", "benchmarks.programs.solver_times", folder, module, games]
    return json.loads(subprocess.run(program, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)


def figures() -> Iterator[Figure]:
    old = release(RELEASE)
    for preset in ("uka", "euchre"):
        games = DATA / f"solver-{preset}.jsonl"
        run([UKAREC, "simulate", "--rules", preset, "--games", GAMES, "-o", games])
        rounds = [(solved(old, "ukarec.solver", games), solved(ROOT, "ukarec.engine.solver", games)) for _ in range(3)]
        if any(before[1] != now[1] for before, now in rounds):
            raise SystemExit(f"The two solvers disagree on {games}.")
        before, now = (median(seconds for seconds, _ in column) for column in zip(*rounds, strict=True))
        yield ratio(f"solver: times as fast as the release's, {preset}", before, now, 15, higher_is_better=True)
        commands = [[PYTHON, "-c", _COMMAND, folder, "solve", games] for folder in (old, ROOT)]
        before, now, start = medians(5, *commands, [PYTHON, "-c", "import click; from pydantic import BaseModel"])
        detail = f"{before:.3g} / {now:.3g}; importing click and pydantic alone would give {before / start:.3g}"
        yield Figure(f"solve: the whole process, times as fast, {preset}", before / now, 3, detail, True)
