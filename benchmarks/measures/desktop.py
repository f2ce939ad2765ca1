"""From starting the built program to its first page, against `ukarec serve`. It builds the program afresh."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter
from urllib.request import ProxyHandler, build_opener

from benchmarks.harness import ROOT, UKAREC, Command, Figure, ratio, run

PROGRAM = ROOT / "dist" / "ukarec" / "ukarec"
TURNS = 7
_fetch = build_opener(ProxyHandler({})).open


def _to_first_page(command: Command, home: Path, then_post: tuple[str, bytes] | None = None) -> float:
    """`echo` stands for the browser, so the link is the first line printed either way."""
    environment = {"HOME": str(home), "PATH": os.environ["PATH"], "BROWSER": "echo"}
    start = perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout
            link = process.stdout.readline().decode().strip()
            _fetch(link).close()
            seconds = perf_counter() - start
            if then_post:
                _fetch(link + then_post[0], then_post[1]).close()
        finally:
            process.kill()
    return seconds


def figures() -> Iterator[Figure]:
    subprocess.run(["make", "--silent", "desktop"], cwd=ROOT, check=True, stdout=subprocess.DEVNULL)
    turns = []
    for _ in range(TURNS):
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder)
            club, serve = home / "club.db", [UKAREC, "serve", "--port", "0", "--no-browser"]
            run([UKAREC, "archive", "club", club, ROOT / "samples" / "club.toml"])
            run([UKAREC, "archive", "add", club, ROOT / "samples" / "uka-game.json"])
            first = _to_first_page([PROGRAM], home, ("open", f"path={club}".encode()))
            first_served = _to_first_page([*serve, home / "new.db"], home)
            turns.append((first, first_served, _to_first_page([PROGRAM], home), _to_first_page([*serve, club], home)))
    first, first_served, later, later_served = map(median, zip(*turns, strict=True))
    yield ratio("desktop: first page of a first run against serve", first, first_served, 3)
    yield ratio("desktop: first page of a remembered club against serve", later, later_served, 3)
