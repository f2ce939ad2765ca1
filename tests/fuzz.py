"""Fuzz the readers with atheris, starting from our own samples: `make fuzz`, or `python -m tests.fuzz [READER...]`.

A crash is saved in tests/fixtures/bad-input/, where test_bad_input.py keeps it as a regression case.
"""

import io
import os
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

TESTS = Path(__file__).resolve().parent
CRASHES = TESTS / "fixtures" / "bad-input"
READERS = ("json", "jsonl", "gzip", "egn", "emn", "log", "piles", "csv", "ptn", "xlsx", "rules")
SECONDS = os.environ.get("FUZZ_SECONDS", "60")
_WORKSHEET = "xl/worksheets/sheet1.xml"


def _workbook():
    import csv

    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in csv.reader((TESTS.parent / "samples" / "score-sheet.csv").read_text("utf-8-sig").splitlines()[:8]):
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(file)
    with zipfile.ZipFile(file) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def seeds(reader):
    """Small sound inputs. For xlsx they are a worksheet's XML, as mutating the zip would only break its checksums."""
    import gzip
    import warnings

    import ukarec
    from ukarec.formats.rules_file import rules_file_text

    samples, fixtures = TESTS.parent / "samples", TESTS / "fixtures"
    rules = ukarec.Rules.of("euchre", deals=2, farmer="mixed", partners_best=True, defend_alone="vs_loner")
    games = [*ukarec.simulate(rules, 2, players="random"), *ukarec.read(fixtures / "version-1" / "every-key.json")]
    with warnings.catch_warnings(action="ignore"):
        texts = {
            "json": lambda: [ukarec.dumps(game) for game in games],
            "jsonl": lambda: [ukarec.dumps(games, "jsonl")],
            "gzip": lambda: [gzip.compress(ukarec.dumps(games[:2], "jsonl").encode(), mtime=0)],
            "egn": lambda: [ukarec.dumps(game, "egn") for game in games[:3]],
            "emn": lambda: [ukarec.dumps(games[:2], "egn")],
            "log": lambda: [*(ukarec.dumps(game, "log") for game in games), (samples / "club-night.log").read_bytes()],
            "piles": lambda: [(samples / "four-piles.log").read_bytes()],
            "csv": lambda: [
                ukarec.dumps(games, "csv"),
                (samples / "score-sheet.csv").read_bytes(),
                *(path.read_bytes() for path in sorted(fixtures.glob("seeds/*.csv"))),
            ],
            "ptn": lambda: [path.read_bytes() for path in sorted(fixtures.glob("seeds/*.ptn"))],
            "xlsx": lambda: [_workbook()[_WORKSHEET]],
            "rules": lambda: [rules_file_text(rules), '{"preset": "uka", "target": 11}'],
        }[reader]()
    return [text.encode() if isinstance(text, str) else text for text in texts]


def exerciser(reader):
    """A function that puts bytes through reading, replay and the round trips. It raises only for a fault of ours."""
    import ukarec
    from ukarec.analysis.validation import check
    from ukarec.formats.entry import ReadOptions
    from ukarec.formats.reading import read_source
    from ukarec.formats.rules_file import read_rules
    from ukarec.formats.source import Source, Unreadable
    from ukarec.render.findings_text import verdict_lines
    from ukarec.render.terminal import Style

    parts = _workbook() if reader == "xlsx" else None

    def exercise(data):
        file = io.BytesIO(b"" if parts else data)
        if parts:
            with zipfile.ZipFile(file, "w") as packed:
                for name, content in (parts | {_WORKSHEET: data}).items():
                    packed.writestr(name, content)
            file.seek(0)
        try:
            source = Source("input", file)
        except Unreadable:
            return
        if reader == "rules":
            with suppress(ukarec.UkarecError):
                read_rules(source)
            return
        for entry in read_source(source, ReadOptions()):
            assert entry.game or entry.findings, "a game was dropped in silence"
            assert all(line.isprintable() or "\x1b" not in line for line in verdict_lines(check(entry), [], Style()))
            for kind in ("jsonl", "log") if entry.game else ():
                [again] = ukarec.loads(ukarec.dumps(entry.game, kind), unplayed=True)
                assert again.to_dict() == entry.game.to_dict(), f"changed by a trip through {kind}"

    return exercise


def _fuzz(reader):
    import atheris

    with atheris.instrument_imports(include=["ukarec"]):
        inputs, exercise = seeds(reader), exerciser(reader)
        for data in inputs:
            exercise(data)
    with tempfile.TemporaryDirectory() as corpus:
        for number, data in enumerate(inputs):
            Path(corpus, str(number)).write_bytes(data)
        flags = [
            f"-max_total_time={SECONDS}",
            "-timeout=10",
            "-rss_limit_mb=1000",
            f"-artifact_prefix={CRASHES / reader}-",
        ]
        atheris.Setup([sys.argv[0], corpus, "-verbosity=0", "-print_final_stats=1", *flags], exercise)
        atheris.Fuzz()


if __name__ == "__main__":
    chosen = sys.argv[1:] or READERS
    if len(chosen) == 1:
        _fuzz(chosen[0])
    # atheris ends the process it runs in, so each reader gets its own.
    sys.exit(max(subprocess.run([sys.executable, "-m", "tests.fuzz", reader]).returncode for reader in chosen))
