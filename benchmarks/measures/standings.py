"""A club's ways of counting 10,000 games, against adding them to an archive."""

import json
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from random import Random

from benchmarks.harness import UKAREC, Figure, medians, ratio, run

NIGHTS, ROUNDS, TABLES, MEMBERS = 84, 12, 10, 120
COUNTINGS = {
    "standings": ("--by", "standings"),
    "best nights by average": ("--by", "nights", "--best", "50", "--rank-by", "average", "--bye", "average"),
}


def results() -> Iterator[str]:
    """Progressive nights of 42 players, two of whom have a bye in each round."""
    random, members = Random(1), [f"Bot {number}" for number in range(MEMBERS)]
    for night in range(NIGHTS):
        present = random.sample(members, 4 * TABLES + 2)
        for number in range(1, ROUNDS + 1):
            random.shuffle(present)
            day = str(date(2024, 1, 5) + timedelta(weeks=night))
            about = {"format": "ukarec", "version": 1, "rules": "euchre", "date": day, "round": number}
            for table in range(TABLES):
                players = dict(zip("NESW", present[4 * table :], strict=False))
                yield json.dumps(about | {"players": players, "final_score": {"NS": 10, "EW": random.randrange(10)}})
            resting = {"N": present[-1], "E": None, "S": present[-2], "W": None}
            yield json.dumps(about | {"kind": "bye", "players": resting})


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        source, archive = Path(folder) / "results.jsonl", Path(folder) / "club.db"
        source.write_text("\n".join(results()), "utf-8")
        adding = run([UKAREC, "archive", "add", archive, source]).seconds
        commands = [[UKAREC, "stats", archive, *options, "--format", "json"] for options in COUNTINGS.values()]
        for name, seconds in zip(COUNTINGS, medians(3, *commands), strict=True):
            yield ratio(f"{name} of 10,000 games: time against adding them", seconds, adding, 0.5)
