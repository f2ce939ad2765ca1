"""The time to check games as a text log, against the same games as JSON Lines, with start-up taken off both."""

from collections.abc import Iterator
from itertools import islice

from benchmarks.harness import UKAREC, Figure, data, medians, ratio, run

GAMES = 3_000


def figures() -> Iterator[Figure]:
    for name, title in (("dealt", "every card dealt"), ("undealt", "as an onlooker notes it")):
        records = data(name).with_name(f"{name}-{GAMES}.jsonl")
        with data(name).open("rb") as games:
            records.write_bytes(b"".join(islice(games, GAMES)))
        log = records.with_suffix(".log")
        run([UKAREC, "convert", records, "-o", log])
        check = [UKAREC, "validate", "--jobs", "1"]
        as_log, as_json, start = medians(3, [*check, log], [*check, records], [*check, data("one")])
        yield ratio(f"text log against JSON Lines: {title}", as_log - start, as_json - start, 8)
