"""What every benchmark uses: its inputs, timed runs of a command, and figures with bars. Needs a Unix for wait4."""

import os
import subprocess
import sys
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple
from zipfile import ZipFile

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


def release(commit: str) -> Path:
    """A folder that holds the package as it was at this commit."""
    packed = subprocess.run(
        ["git", "archive", "--format=zip", commit, "ukarec"], cwd=ROOT, check=True, stdout=subprocess.PIPE
    )
    ZipFile(BytesIO(packed.stdout)).extractall(DATA / commit)
    run([PYTHON, "-m", "compileall", "-q", DATA / commit])
    return DATA / commit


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
