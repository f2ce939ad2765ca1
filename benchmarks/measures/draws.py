"""How long the draws of a national event take: by themselves, and as whole commands."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from benchmarks.harness import DATA, UKAREC, Figure, medians, ratio
from ukarec.draws.rounds import DrawnRound, tables_of
from ukarec.draws.schedule import DrawFormat, EventState, next_rounds

PAIRS = [f"Player {2 * number - 1} & Player {2 * number}" for number in range(1, 161)]
SWISS_ROUNDS_PLAYED, TURNS = 5, 7


def _position(past: list[DrawnRound]) -> EventState:
    points = Counter(name for table in tables_of(*past) for name in table.winners)
    return EventState(PAIRS, past, {name: -points[name] for name in PAIRS}, points)


def _swiss_so_far() -> list[DrawnRound]:
    chance, past = Random(1), list[DrawnRound]()
    for _ in range(SWISS_ROUNDS_PLAYED):
        (drawn,) = next_rounds(DrawFormat("swiss"), _position(past), 1)
        past.append(tuple(table._replace(winner=chance.randrange(2)) for table in drawn))
    return past


def _written(past: list[DrawnRound]) -> tuple[Path, Path]:
    DATA.mkdir(exist_ok=True)
    chance, lines = Random(2), []
    for number, drawn in enumerate(past, 1):
        for table in drawn:
            players = dict(zip("NSEW", " & ".join(table.entrants).split(" & "), strict=True))
            score = {side: 10 if table.winner == at else chance.randrange(10) for at, side in enumerate(("NS", "EW"))}
            record = {"round": number, "table": table.table, "players": players, "final_score": score}
            lines.append(json.dumps({"format": "ukarec", "version": 1, "rules": "uka"} | record))
    (DATA / "swiss.jsonl").write_text("\n".join(lines))
    (DATA / "pairs.txt").write_text("\n".join(PAIRS))
    return DATA / "pairs.txt", DATA / "swiss.jsonl"


def _seconds_to_pair(past: list[DrawnRound]) -> float:
    started = perf_counter()
    next_rounds(DrawFormat("swiss"), _position(past), 1)
    return perf_counter() - started


def figures() -> Iterator[Figure]:
    pairs, games = _written(past := _swiss_so_far())
    version, rotation, swiss = medians(
        TURNS,
        [UKAREC, "--version"],
        [UKAREC, "draw", "320", "--kind", "rotation", "--rounds", "12"],
        [UKAREC, "draw", pairs, "--kind", "swiss", "--after", games],
    )
    pairing = median(_seconds_to_pair(past) for _ in range(TURNS))
    yield ratio("draw: the command for 320 players against --version", rotation, version, 10)
    yield ratio("draw: a Swiss round for 160 pairs against --version", pairing, version, 10)
    yield ratio("draw: that as a command, reading 400 games, likewise", swiss, version, 10)
