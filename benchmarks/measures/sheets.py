"""Large and odd score sheets, each checked in a process that may have 1 GB of memory."""

import os
import random
import resource
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import DATA, PYTHON, ROOT, UKAREC, Figure

_CAP = 1_000_000_000
_HEADINGS = ["Date", "Pair 1", "Pair 2", "Score 1", "Score 2"]
_NAMES = [first + last for first in "ABCDEFGH" for last in ("nna", "ruce", "olly", "emi", "ick")]


def _games(count: int) -> Iterator[list[str]]:
    chance = random.Random(1)
    for number in range(count):
        one, two, three, four = chance.sample(_NAMES, 4)
        day = f"{2000 + number // 3360}-{number // 280 % 12 + 1:02}-{number // 10 % 28 + 1:02}"
        yield [day, f"{one} & {two}", f"{three} & {four}", "10", str(chance.randrange(10))]


def _hand_rows(games: int) -> Iterator[str]:
    yield "Date,Game,North,East,South,West,Hand,Dealer,Caller,Trump,Alone,Tricks,NS points,EW points\n"
    chance = random.Random(1)
    for game, (day, *_) in enumerate(_games(games), 1):
        names, score, hand = chance.sample(_NAMES, 4), [0, 0], 0
        while max(score) < 10:
            caller, tricks, points = chance.randrange(4), chance.choice([2, 3, 3, 4, 4, 5]), [0, 0]
            points[(caller + (tricks < 3)) % 2] = 1 if tricks in (3, 4) else 2
            call = [names[hand % 4], names[caller], chance.choice("CDHS"), "", tricks, *points]
            hand, score = hand + 1, [score[0] + points[0], score[1] + points[1]]
            yield ",".join(map(str, [day, game, *names, hand, *call])) + "\n"


def _workbook(path: Path, games: int, more: bytes) -> None:
    from openpyxl import Workbook

    book = Workbook()
    for row in (_HEADINGS, *_games(games)):
        book.worksheets[0].append(row)
    book.save(path)
    with zipfile.ZipFile(path) as plain:
        parts = {name: plain.read(name) for name in plain.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in parts.items():
            packed.writestr(name, content.replace(b"</sheetData>", more + b"</sheetData>"))


def _write(folder: Path) -> None:
    short = (f"A & B,C & D,10,{number % 10}\n".replace("&", "and") for number in range(499_000))
    (folder / "many.csv").write_text(",".join(_HEADINGS[1:]) + "\n" + "".join(short))
    for name, count, rest in (("most.csv", 100_000, ""), ("empty-rows.csv", 1_000, ",,,,\n" * 1_000_000)):
        (folder / name).write_text("".join(",".join(row) + "\n" for row in (_HEADINGS, *_games(count))) + rest)
    _workbook(folder / "wide.xlsx", 1, b"<row>" + b"<c/>" * 15_000_000 + b"</row>")
    formatted = (b'<row r="%d"><c r="A%d" s="0"/></row>' % (row, row) for row in range(1_002, 1_001_002))
    _workbook(folder / "empty-rows.xlsx", 1_000, b"".join(formatted))
    (folder / "hands.csv").write_text("".join(_hand_rows(10_000)))


def _validate(path: Path, games: int | None) -> tuple[float, float]:
    """CPU seconds and peak megabytes. It must read that many games or, for None, be refused by a limit."""
    command = [UKAREC, "validate", str(path), "--rules", "euchre"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (_CAP, _CAP)),
    ) as process:
        expected = b"past the limit" if games is None else f"{games:,} games: {games:,} valid".encode()
        found = sum(expected in line for line in process.stdout or ())
        usage = os.wait4(process.pid, 0)[2]
    if not found:
        raise SystemExit(f"Failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def figures() -> Iterator[Figure]:
    folder = DATA / "sheets"
    if not (folder / "hands.csv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run([PYTHON, "-m", "benchmarks.measures.sheets", folder], cwd=ROOT, check=True)
    for name, file, games in (
        ("A sheet of 100,000 games, the limit", "most.csv", 100_000),
        ("1,000 games and a million empty rows, CSV", "empty-rows.csv", 1_000),
        ("1,000 games and a million empty rows, xlsx", "empty-rows.xlsx", 1_000),
    ):
        seconds, megabytes = _validate(folder / file, games)
        yield Figure(f"{name}: MB", megabytes, _CAP / 1e6, f"read in {seconds:.1f} s")
    usual, megabytes = _validate(folder / "hands.csv", 10_000)
    yield Figure("10,000 games, a row per hand: MB", megabytes, 250, f"read in {usual:.1f} s")
    for name, file in (("499,000 games", "many.csv"), ("15 million empty cells in a row", "wide.xlsx")):
        seconds, megabytes = _validate(folder / file, None)
        detail = f"{seconds:.1f} s / {usual:.1f} s, {megabytes:.0f} MB"
        yield Figure(f"Refusing {name} / reading those 10,000", seconds / usual, 0.25, detail)


if __name__ == "__main__":
    _write(Path(sys.argv[1]))
