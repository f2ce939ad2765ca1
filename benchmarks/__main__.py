"""Run the benchmarks: `python -m benchmarks [validate] [start] [solver] [archive] [scale]`. Needs a Unix for wait4."""

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean, median
from time import perf_counter
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("UKAREC_BENCH_DATA") or ROOT / "benchmarks" / "inputs")
PYTHON, UKAREC = sys.executable, str(Path(sys.executable).with_name("ukarec"))

Command = Sequence[str | Path]


class Run(NamedTuple):
    seconds: float
    megabytes: float


class Figure(NamedTuple):
    name: str
    value: float
    bar: float
    detail: str
    higher_is_better: bool = False

    @property
    def holds(self) -> bool:
        return self.value >= self.bar if self.higher_is_better else self.value <= self.bar


def data(name: str) -> Path:
    """Inputs are made in another process, as a child's peak memory starts from its parent's."""
    path = DATA / f"{name}.jsonl"
    if not path.exists():
        DATA.mkdir(exist_ok=True)
        subprocess.run([PYTHON, "-m", "benchmarks.data", DATA, name], cwd=ROOT, check=True)
    return path


def run(command: Command) -> Run:
    start = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=ROOT) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(map(str, command))}")
    return Run(perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def medians(rounds: int, *commands: Command) -> list[float]:
    """The commands take turns, so that a change in the machine's speed falls on all alike."""
    times = [[run(command).seconds for command in commands] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def ratio(name: str, top: float, bottom: float, bar: float, higher_is_better: bool = False) -> Figure:
    return Figure(name, top / bottom, bar, f"{top:.3g} / {bottom:.3g}", higher_is_better)


def validate() -> Iterator[Figure]:
    openspiel, one, two, undealt = medians(
        5,
        [PYTHON, "benchmarks/openspiel_replay.py", data("actions")],
        [UKAREC, "validate", "--jobs", "1", data("dealt")],
        [UKAREC, "validate", "--jobs", "2", data("dealt")],
        [UKAREC, "validate", "--jobs", "1", data("undealt")],
    )
    yield ratio("validate: speed against OpenSpiel", openspiel, one, 0.6, higher_is_better=True)
    yield ratio("validate: two jobs against one", one, two, 1.6, higher_is_better=True)
    yield ratio("validate: time with no dealt cards", undealt, one, 1.5)


def start() -> Iterator[Figure]:
    imports = [PYTHON, "-c", "import click; from pydantic import BaseModel"]
    ours, bare = medians(31, [UKAREC, "validate", data("one")], imports)
    yield ratio("validate: cold start against bare imports", ours, bare, 2)


def solver() -> Iterator[Figure]:
    printed = subprocess.run([PYTHON, "-m", "benchmarks.solver_times"], cwd=ROOT, check=True, capture_output=True)
    yield Figure("solve: median milliseconds for a full deal", float(printed.stdout), 5, "the slower deck")


def archive() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        commands = [[UKAREC, "archive", "add", Path(folder) / f"{n}.db", data("dealt")] for n in range(3)]
        runs = [(run(command).seconds, run([UKAREC, "validate", data("dealt")]).seconds) for command in commands]
    yield ratio("archive add: time against validate", *map(median, zip(*runs, strict=True)), 4)


def small_and_large(command: Callable[[Path, str], Command]) -> tuple[Run, Run]:
    """The small input is run again and again beside the large one, so both meet the same changes in speed."""
    small_input, large_input, small = data("dealt"), data("million"), list[Run]()
    with ThreadPoolExecutor(1) as pool:
        large = pool.submit(run, [UKAREC, *command(large_input, "million")])
        while not large.done():
            small.append(run([UKAREC, *command(small_input, str(len(small)))]))
    return Run(*map(mean, zip(*small, strict=True))), large.result()


def scale() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(dir=DATA if DATA.exists() else None) as name:
        folder = Path(name)
        works: dict[str, Callable[[Path, str], Command]] = {
            "validate": lambda source, _: ["validate", source],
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


BENCHMARKS = {benchmark.__name__: benchmark for benchmark in (validate, start, solver, archive, scale)}


def main(names: list[str]) -> int:
    if unknown := set(names) - set(BENCHMARKS):
        raise SystemExit(f"No benchmark is called {unknown.pop()}. Choose from: {', '.join(BENCHMARKS)}.")
    # An installed package has its bytecode; a checkout may not.
    compileall.compile_dir(ROOT / "ukarec", quiet=1)
    missed = 0
    for name in names or BENCHMARKS:
        for figure in BENCHMARKS[name]():
            bar = f"{'>=' if figure.higher_is_better else '<='} {figure.bar:g}"
            verdict = "holds" if figure.holds else "MISSED"
            print(f"{figure.name:56} {figure.value:7.3g}  {bar:8} {verdict:7} ({figure.detail})", flush=True)
            missed += not figure.holds
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
