"""The open-hand solver against the first release's, taken from git's history, on the same deals."""

import json
import subprocess
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from statistics import median
from zipfile import ZipFile

from benchmarks.harness import DATA, PYTHON, ROOT, UKAREC, Figure, medians, ratio, run

RELEASE = "5d967f1"
GAMES = "200"
_COMMAND = "import sys; sys.path.insert(0, sys.argv.pop(1)); from ukarec.cli import run; run()"


def release() -> Path:
    packed = subprocess.run(
        ["git", "archive", "--format=zip", RELEASE, "ukarec"], cwd=ROOT, check=True, stdout=subprocess.PIPE
    )
    ZipFile(BytesIO(packed.stdout)).extractall(DATA / RELEASE)
    run([PYTHON, "-m", "compileall", "-q", DATA / RELEASE])
    return DATA / RELEASE


def solved(folder: Path, module: str, games: Path) -> tuple[float, list[int]]:
    program = [PYTHON, "-m", "benchmarks.programs.solver_times", folder, module, games]
    return json.loads(subprocess.run(program, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)


def figures() -> Iterator[Figure]:
    old = release()
    for preset in ("uka", "euchre"):
        games = DATA / f"solver-{preset}.jsonl"
        run([UKAREC, "simulate", "--rules", preset, "--games", GAMES, "-o", games])
        rounds = [(solved(old, "ukarec.solver", games), solved(ROOT, "ukarec.engine.solver", games)) for _ in range(3)]
        if any(before[1] != now[1] for before, now in rounds):
            raise SystemExit(f"The two solvers disagree on {games}.")
        before, now = (median(seconds for seconds, _ in column) for column in zip(*rounds, strict=True))
        yield ratio(f"solver: times as fast as the release's, {preset}", before, now, 15, higher_is_better=True)
        before, now = medians(3, *([PYTHON, "-c", _COMMAND, folder, "solve", games] for folder in (old, ROOT)))
        yield ratio(f"solve: the whole process, times as fast, {preset}", before, now, 3, higher_is_better=True)
