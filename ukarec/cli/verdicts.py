"""Check games and word their verdicts, in this process or in several with the results in the same order."""

import signal
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ukarec.checked import check
from ukarec.cli.console import to_json
from ukarec.formats import native
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.json_text import Document
from ukarec.formats.reading import labelled, unreadable_entry
from ukarec.formats.source import Source, Unreadable
from ukarec.render.findings_text import verdict_lines
from ukarec.render.terminal import Style

_CHUNK_CHARACTERS = 400_000


class Verdicts(NamedTuple):
    """The output for some games."""

    lines: list[str]
    games: int
    invalid: int
    #: One of the games, if the user may need telling about its rules.
    sample: Entry | None = None


class Judge(NamedTuple):
    options: ReadOptions
    as_json: bool
    quiet: bool
    style: Style

    def verdicts(self, entries: Iterable[Entry]) -> Verdicts:
        lines: list[str] = []
        games = invalid = 0
        for entry in entries:
            checked, changes = check(entry), []
            games += 1
            if checked.findings and not checked.valid:
                invalid += 1
                if checked.replay and all(finding.severity != "error" for finding in entry.findings):
                    from ukarec.replayer.other_rules import rules_that_fit

                    changes = [other.change for other in rules_that_fit(checked.replay)]
            if checked.findings or not self.quiet:
                if self.as_json:
                    lines.append(to_json(checked.to_dict() | {"valid_under": changes}))
                else:
                    lines += verdict_lines(checked, changes, self.style)
        return Verdicts(lines, games, invalid)

    def of_documents(self, name: str, first: int, documents: list[Document]) -> Verdicts:
        sample = None

        def entries() -> Iterator[Entry]:
            nonlocal sample
            read = (entry for document in documents for entry in native.read_document(document, self.options))
            for number, entry in enumerate(read, first):
                if self.options.rules and entry.game and entry.game.rules != self.options.rules and not sample:
                    sample = Entry(entry.game, source=name)
                yield labelled(entry, name, number, "json", self.options)

        return self.verdicts(entries())._replace(sample=sample)


def _chunks(source: Source, failures: list[Unreadable]) -> Iterator[list[Document]]:
    chunk: list[Document] = []
    size = 0
    try:
        for document in native.readable_documents(source):
            chunk.append(document)
            size += len(document.text)
            if size > _CHUNK_CHARACTERS:
                yield chunk
                chunk, size = [], 0
    except Unreadable as error:
        failures.append(error)
    if chunk:
        yield chunk


def in_parallel(judge: Judge, source: Source, jobs: int) -> Iterator[Verdicts]:
    """The verdicts on a JSON Lines source, with only a few chunks in memory at a time."""
    from concurrent.futures import Future, ProcessPoolExecutor

    pending: deque[tuple[int, list[Document], Future[Verdicts]]] = deque()
    failures: list[Unreadable] = []
    sent = done = 0

    def oldest() -> Verdicts:
        nonlocal done, sent
        first, chunk, future = pending.popleft()
        # A match file on one line holds several games, which throws out the numbers guessed for later chunks.
        verdicts = future.result() if first == done + 1 else judge.of_documents(source.name, done + 1, chunk)
        done += verdicts.games
        sent += verdicts.games - len(chunk)
        return verdicts

    pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        for chunk in _chunks(source, failures):
            pending.append((sent + 1, chunk, pool.submit(judge.of_documents, source.name, sent + 1, chunk)))
            sent += len(chunk)
            if len(pending) > 3 * jobs:
                yield oldest()
        while pending:
            yield oldest()
    finally:
        pool.shutdown(cancel_futures=True)
    for failure in failures:
        yield judge.verdicts([unreadable_entry(source.name, done + 1, failure)])
