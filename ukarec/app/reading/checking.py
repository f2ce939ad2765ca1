"""Check the games in an input, on several cores when it is large, and give a verdict on each in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

from ukarec.analysis.validation import CheckResult, check
from ukarec.app.reading.sources import Input, read_input
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.json.text import Document
from ukarec.formats.reading import Part, entries_in, parts_of
from ukarec.formats.source import Source
from ukarec.model.rules import Rules

_CHUNK_CHARACTERS = 150_000
# Starting the workers costs about as much as checking this many chunks.
_CHUNKS_WORTH_A_POOL = 16
#: Windows allows no more.
MOST_JOBS = 60


@dataclass(slots=True)
class GameVerdict:
    """One game's outcome, its place in its source, and the changes of rules under which its errors would vanish."""

    source: str
    number: int
    outcome: CheckResult
    valid_under: list[str]
    #: The rules it was read by, or None if it could not be read.
    rules: Rules | None
    states_rules: bool
    #: For finding copies in other files: the lookup keys of its cards and id. Empty if it has no cards.
    keys: list[int] | None = None

    def to_dict(self) -> dict[str, Any]:
        return {"source": self.source, "game": self.number, **self.outcome.to_dict(), "valid_under": self.valid_under}


_ChunkChecker = Callable[[list[Part]], list[GameVerdict]]


def verdict_on(entry: Entry, with_keys: bool = False) -> GameVerdict:
    checked, changes = check(entry), []
    if checked.replay and not checked.valid and all(finding.severity != "error" for finding in entry.findings):
        from ukarec.replayer.other_rules import rules_that_fit

        changes = [other.change for other in rules_that_fit(checked.replay)]
    rules = entry.game.rules if entry.game else None
    verdict = GameVerdict(entry.source, entry.number, checked.outcome, changes, rules, entry.states_rules)
    if with_keys and checked.replay:
        from ukarec.archive.lookup_keys import card_keys, id_keys

        cards = card_keys(checked.replay.game)
        verdict.keys = cards and cards + id_keys(checked.replay.game)
    return verdict


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_JOBS)


def check_input(
    given: Input,
    options: ReadOptions,
    jobs: int | None = None,
    on_skip: Callable[[str, str], None] = lambda path, why: None,
    on_open: Callable[[Source], None] = lambda source: None,
    with_keys: bool = False,
) -> Iterator[GameVerdict]:
    """A verdict on every game in one file, pipe or archive. `jobs` is how many processes to use, or None for all."""

    def read(source: Source, options: ReadOptions) -> Iterator[GameVerdict]:
        check_chunk = partial(_check_chunk, source.name, options, with_keys)
        verdicts = _verdicts(check_chunk, parts_of(source, options), jobs or usable_cores())
        for number, verdict in enumerate(verdicts, 1):
            verdict.number = number
            yield verdict

    for found in read_input(given, options, on_skip, on_open, read):
        yield verdict_on(found, with_keys) if isinstance(found, Entry) else found


def _verdicts(check_chunk: _ChunkChecker, parts: Iterator[Part], jobs: int) -> Iterator[GameVerdict]:
    chunks = _chunks(parts)
    first = list(islice(chunks, _CHUNKS_WORTH_A_POOL if jobs > 1 else 0))
    if len(first) == _CHUNKS_WORTH_A_POOL and isinstance(first[0][0], Document):
        return _in_parallel(check_chunk, chain(first, chunks), jobs)
    return chain.from_iterable(map(check_chunk, chain(first, chunks)))


def _chunks(parts: Iterable[Part]) -> Iterator[list[Part]]:
    """Documents in lists worth sending to a worker. An entry that is already read goes in a list of its own."""
    chunk: list[Part] = []
    size = 0
    for part in parts:
        if chunk and (size > _CHUNK_CHARACTERS or isinstance(part, Entry)):
            yield chunk
            chunk, size = [], 0
        chunk.append(part)
        size += len(part.text)
    if chunk:
        yield chunk


def _check_chunk(name: str, options: ReadOptions, with_keys: bool, chunk: list[Part]) -> list[GameVerdict]:
    # Reading them all and then replaying them all is kinder to the processor's caches than taking turns.
    entries = list(entries_in(name, chunk, options))
    return [verdict_on(entry, with_keys) for entry in entries]


def _in_parallel(check_chunk: _ChunkChecker, chunks: Iterator[list[Part]], jobs: int) -> Iterator[GameVerdict]:
    """Only a few chunks are in memory at a time."""
    import signal
    from concurrent.futures import Future, ProcessPoolExecutor

    pending: deque[Future[list[GameVerdict]]] = deque()
    pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        for chunk in chunks:
            pending.append(pool.submit(check_chunk, chunk))
            if len(pending) > 3 * jobs:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()
    finally:
        pool.shutdown(cancel_futures=True)
