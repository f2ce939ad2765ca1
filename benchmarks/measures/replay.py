"""Stepping through hands against the last release, pushing moves against checking them, and the sample report."""

import subprocess
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.harness import DATA, PYTHON, ROOT, UKAREC, Figure, medians, ratio, release, run

RELEASE = "1145244"
GAMES, ROUNDS = "20", 11


def seconds(folder: Path, work: str, games: Path) -> float:
    program = [PYTHON, "-m", "benchmarks.programs.replay_times", folder, work, games]
    return float(subprocess.run(program, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout)


def figures() -> Iterator[Figure]:
    works = [(release(RELEASE), "step"), (ROOT, "step"), (ROOT, "push"), (ROOT, "check")]
    for cards, flags in (("dealt", []), ("no deal", ["--onlooker"])):
        games = DATA / "replay.jsonl"
        run([UKAREC, "simulate", "--games", GAMES, *flags, "-o", games])
        rounds = [[seconds(folder, work, games) for folder, work in works] for _ in range(ROUNDS)]
        before, now, pushing, checking = map(median, zip(*rounds, strict=True))
        yield ratio(f"steps: times as fast as the release's, {cards}", before, now, 5, higher_is_better=True)
        yield ratio(f"push: time against checking, {cards}", pushing, checking, 40)
    # Exit code 1 is for the season's disputed hands.
    report = ["sh", "-c", '"$@"; test $? -le 1', "sh", UKAREC, "report", "samples/season.jsonl.gz"]
    chart = [UKAREC, "chart", "samples/uka-game.json", "-o", DATA / "chart.png"]
    yield ratio("report: time against one chart", *medians(5, [*report, "-o", DATA / "report.html"], chart), 3)
