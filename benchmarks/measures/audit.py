"""That no single hand makes an audit slow."""

import subprocess
from collections.abc import Iterator

from benchmarks.harness import PYTHON, ROOT, UKAREC, Figure, medians, ratio


def figures() -> Iterator[Figure]:
    [ordinary] = medians(5, [UKAREC, "audit", ROOT / "samples" / "uka-game.json", "--hand", "1"])
    printed = subprocess.run(
        [PYTHON, "-m", "benchmarks.programs.audit_times"], cwd=ROOT, check=True, capture_output=True, text=True
    )
    for line in printed.stdout.splitlines():
        kind, seconds = line.split("\t")
        yield ratio(f"audit: slowest hand {kind} / the command on one", float(seconds), ordinary, 4)
