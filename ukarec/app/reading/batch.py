"""Read the games of several sources in turn, counting them and giving notice of what the user should know."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

from ukarec.analysis.validation import Validation, check
from ukarec.app.notices import Meter, Notice, Notify, ignore, unmetered
from ukarec.app.reading.choosing import chosen_games
from ukarec.app.reading.sources import Input, find_inputs, read_input
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.source import Source
from ukarec.model.errors import Suggestion, UkarecError, listed
from ukarec.model.rules import Rules
from ukarec.replayer.game import Replay

if TYPE_CHECKING:
    from ukarec.formats.sheets.mapping import SheetMapping

_T = TypeVar("_T")
_TOLD = ("malformed", "not_a_game", "not_read", "assumed", "possible_duplicate", "double_booked", "short_score")


class Batch:
    """The games in some files, folders, archives and uploads. Read it once; it keeps count as it goes."""

    def __init__(
        self,
        sources: Sequence[str | Input],
        options: ReadOptions,
        notify: Notify = ignore,
        meter: Meter = unmetered,
    ) -> None:
        self.names = [source.path if isinstance(source, Input) else os.fspath(source) for source in sources]
        self.options, self.notify, self.meter = options, notify, meter
        self.inputs = find_inputs(sources)
        #: The files being read, which no output may replace.
        self.paths = [given.path for given in self.inputs if given.data is None]
        self.games = self.invalid = self.unreadable = 0
        #: Called with every game as it is read, including those that cannot be.
        self.on_game: Callable[[Validation], None] = ignore
        #: By the file's name, how each sheet that gave any record was read.
        self.mappings: dict[str, SheetMapping] = {}
        #: The input being read.
        self.current: Input | None = None
        self._noticed: set[str] = set()
        self._refusals: list[UkarecError] = []
        self._open: Source | None = None

    def watch(self, source: Source) -> None:
        self._open = source

    def over_inputs(self, read: Callable[[Input], Iterator[_T]]) -> Iterator[_T]:
        """What `read` gives for each input. For progress to show, it should pass each Source it opens to `watch`.

        If an input is refused, as a database that is no archive is, that is raised once the others have been read.
        """
        sizes = [given.size for given in self.inputs]
        done, found = 0, False
        with self.meter("Reading", sum(sizes)) as reach:
            for given, size in zip(self.inputs, sizes, strict=True):
                self.current, self._open = given, None
                try:
                    for item in read(given):
                        found = True
                        reach(done + (self._open.bytes_read if self._open else 0))
                        yield item
                except UkarecError as error:
                    self._refusals.append(error)
                done += size
        self._raise_refusals()
        if not found and self.options.pick:
            raise UkarecError(
                f"There is no game {self.options.pick} in {listed(self.names)}.", suggestion=Suggestion("validate")
            )
        if not found:
            raise UkarecError(f"There is no game in {listed(self.names)}. Check the name.")

    def _raise_refusals(self) -> None:
        if refusals := self._refusals:
            raise UkarecError(" ".join(map(str, refusals)), suggestion=refusals[-1].suggestion)

    def notice_skip(self, path: str, why: str) -> None:
        self.notify(Notice(f"{path}: skipped: {why}."))

    def entries_of(self, given: Input) -> Iterator[Entry]:
        entries = read_input(given, self.options, self.notice_skip, self.watch)
        for entry in chosen_games(entries, self.options.pick, self.notify):
            if entry.mapping and entry.game:
                self.mappings[os.path.basename(entry.source)] = entry.mapping
            self.notice_rules(entry.source, entry.game.rules if entry.game else None, entry.states_rules)
            yield entry

    def notice_rules(self, source: str, rules: Rules | None, states_rules: bool) -> None:
        """Once for each source, give notice if its rules were assumed, or are not the ones asked for."""
        options = self.options
        if rules is None or source in self._noticed:
            return
        if not states_rules and options.rules is None:
            self.notify(Notice(f"{source} states no rules, so uka is assumed.", Suggestion("rules")))
        elif states_rules and options.rules and not options.force_rules and rules != options.rules:
            self.notify(Notice(f"{source} states its own rules, so they are used.", Suggestion("force_rules")))
        else:
            return
        self._noticed.add(source)

    def count(self, checked: Validation) -> Validation:
        self.games += 1
        self.invalid += not checked.valid
        self.unreadable += checked.replay is None
        self.on_game(checked)
        return checked

    def __iter__(self) -> Iterator[Validation]:
        """Every game, readable or not."""
        return (self.count(check(entry)) for entry in self.over_inputs(self.entries_of))

    def notice_unread(self, checked: Validation) -> None:
        """Give notice of whatever the reader refused or left out."""
        for finding in checked.findings:
            if finding.code in _TOLD or checked.replay is None:
                self.notify(Notice(finding.message, finding.suggestion, (checked.entry.source, finding)))

    def readable(self) -> Iterator[tuple[Validation, Replay]]:
        """The games that could be read."""
        for checked in self:
            self.notice_unread(checked)
            if checked.replay:
                yield checked, checked.replay

    def first(self) -> Validation:
        """The first game, for a job that takes one. There is a notice if more follow."""
        entries = self.over_inputs(self.entries_of)
        checked = self.count(check(next(entries)))
        if next(entries, None):
            self._raise_refusals()
            self.notify(Notice(f"There are more games. This is game {checked.entry.number}.", Suggestion("game")))
        return checked
