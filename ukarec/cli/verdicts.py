"""Check games and word their verdicts, in this process or in several with the results in the same order."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ukarec.checked import check, verdict_dict
from ukarec.cli.console import to_json
from ukarec.formats import native
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.json_text import Document
from ukarec.formats.reading import labelled, unreadable_entry
from ukarec.formats.source import Source, Unreadable
from ukarec.formats.usual import read_usual
from ukarec.render.findings_text import verdict_line, verdict_lines
from ukarec.render.terminal import Style
from ukarec.replayer.screen import Tally, tally_if_plainly_sound

_CHUNK_CHARACTERS = 400_000


@dataclass
class Verdicts:
    """The output for some games."""

    lines: list[str] = field(default_factory=list)
    games: int = 0
    invalid: int = 0
    #: One of the games, if the user may need telling about its rules.
    sample: Entry | None = None


class Judge(NamedTuple):
    options: ReadOptions
    as_json: bool
    quiet: bool
    style: Style

    def add(self, verdicts: Verdicts, entry: Entry) -> Verdicts:
        checked, changes = check(entry), []
        verdicts.games += 1
        if not checked.valid:
            verdicts.invalid += 1
            if checked.replay and all(finding.severity != "error" for finding in entry.findings):
                from ukarec.replayer.other_rules import rules_that_fit

                changes = [other.change for other in rules_that_fit(checked.replay)]
        if checked.findings or not self.quiet:
            if self.as_json:
                verdicts.lines.append(to_json(checked.to_dict() | {"valid_under": changes}))
            else:
                verdicts.lines += verdict_lines(checked, changes, self.style)
        return verdicts

    def _add_sound(self, verdicts: Verdicts, name: str, number: int, tally: Tally) -> None:
        verdicts.games += 1
        if self.as_json and not self.quiet:
            verdicts.lines.append(to_json(verdict_dict(name, number, tally, []) | {"valid_under": []}))
        elif not self.quiet:
            verdicts.lines.append(verdict_line(name, number, tally, 0, self.style))

    def of_documents(self, name: str, first: int, documents: list[Document]) -> Verdicts:
        options, verdicts = self.options, Verdicts()
        for document in documents:
            usual = None if options.strict or options.force_rules else read_usual(document.text)
            if usual and options.rules in (None, usual[0].rules) and (tally := tally_if_plainly_sound(*usual)):
                self._add_sound(verdicts, name, first + verdicts.games, tally)
                continue
            for entry in native.read_document(document, options):
                self.add(verdicts, labelled(entry, name, first + verdicts.games, "json", options))
                if options.rules and entry.game and entry.states_rules and entry.game.rules != options.rules:
                    verdicts.sample = Entry(entry.game, source=name)
        return verdicts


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


def of_json_lines(judge: Judge, source: Source, jobs: int) -> Iterator[Verdicts]:
    """The verdicts on a JSON Lines source, with only a few chunks in memory at a time."""
    failures: list[Unreadable] = []
    chunks, done = _chunks(source, failures), 0
    # Lazy, so each chunk is numbered from the games done before it.
    in_turn = (judge.of_documents(source.name, done + 1, chunk) for chunk in chunks)
    for verdicts in _in_parallel(judge, source.name, chunks, jobs) if jobs > 1 else in_turn:
        done += verdicts.games
        yield verdicts
    for failure in failures:
        yield judge.add(Verdicts(), unreadable_entry(source.name, done + 1, failure))


def _in_parallel(judge: Judge, name: str, chunks: Iterator[list[Document]], jobs: int) -> Iterator[Verdicts]:
    import signal
    from concurrent.futures import Future, ProcessPoolExecutor

    pending: deque[tuple[int, list[Document], Future[Verdicts]]] = deque()
    sent = done = 0

    def oldest() -> Verdicts:
        nonlocal done, sent
        first, chunk, future = pending.popleft()
        # A match file on one line holds several games, which throws out the numbers guessed for later chunks.
        verdicts = future.result() if first == done + 1 else judge.of_documents(name, done + 1, chunk)
        done += verdicts.games
        sent += verdicts.games - len(chunk)
        return verdicts

    pool = ProcessPoolExecutor(jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        for chunk in chunks:
            pending.append((sent + 1, chunk, pool.submit(judge.of_documents, name, sent + 1, chunk)))
            sent += len(chunk)
            if len(pending) > 3 * jobs:
                yield oldest()
        while pending:
            yield oldest()
    finally:
        pool.shutdown(cancel_futures=True)
