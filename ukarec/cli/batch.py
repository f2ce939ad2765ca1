"""Read the games that a command was given, telling the user what they should know on the way."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import NoReturn, TypeVar

from ukarec.checked import Checked, check
from ukarec.cli.console import ALL_WELL, SOME_ERROR, tell
from ukarec.cli.progress import Progress
from ukarec.errors import UkarecError, counted, listed
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.source import Source
from ukarec.render.findings_text import place_of
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay
from ukarec.sources import STDIN, Input, find_inputs, read_input

_T = TypeVar("_T")


class Batch:
    """`streams_output` is for a command that prints as it goes, which a progress bar would break into."""

    def __init__(self, sources: Sequence[str], options: ReadOptions, streams_output: bool = False) -> None:
        self.sources, self.options = sources, options
        self.inputs = find_inputs(sources)
        self.games = self.invalid = self.unreadable = 0
        self._wants_progress = not (streams_output and sys.stdout.isatty())
        self._told: set[str] = set()
        self._open: Source | None = None

    @property
    def paths(self) -> list[str]:
        """The files being read, which no output may replace."""
        return [given.path for given in self.inputs]

    def watch(self, source: Source) -> None:
        self._open = source

    def over_inputs(self, read: Callable[[Input], Iterator[_T]]) -> Iterator[_T]:
        """What `read` gives for each input, with a progress bar. It should pass each Source it opens to `watch`."""
        sizes = [0 if given.path == STDIN else os.path.getsize(given.path) for given in self.inputs]
        done, found = 0, False
        with Progress("Reading", sum(sizes), self._wants_progress) as progress:
            for given, size in zip(self.inputs, sizes, strict=True):
                self._open = None
                for item in read(given):
                    found = True
                    progress.reach(done + (self._open.bytes_read if self._open else 0))
                    yield item
                done += size
        if not found:
            wanted = f"game {self.options.pick}" if self.options.pick else "game"
            advice = "`ukarec validate` lists the games there." if self.options.pick else "Check the name."
            raise UkarecError(f"There is no {wanted} in {listed(self.sources)}. {advice}")

    def entries_of(self, given: Input) -> Iterator[Entry]:
        pick = self.options.pick
        for entry in read_input(given, self.options, lambda path, why: tell(f"{path}: skipped: {why}."), self.watch):
            if entry.is_picked(pick):
                self.tell_about_rules(entry)
                yield entry
                if pick == str(entry.number):
                    return

    def tell_about_rules(self, entry: Entry) -> None:
        options = self.options
        if entry.game is None or entry.source in self._told:
            return
        if not entry.states_rules and options.rules is None:
            tell(f"{entry.source} states no rules, so uka is assumed. Use --rules to choose others.")
        elif entry.states_rules and options.rules and not options.force_rules and entry.game.rules != options.rules:
            tell(f"{entry.source} states its own rules, so they are used. Add --force-rules to replace them.")
        else:
            return
        self._told.add(entry.source)

    def count(self, checked: Checked) -> Checked:
        self.games += 1
        self.invalid += not checked.valid
        self.unreadable += checked.replay is None
        return checked

    def __iter__(self) -> Iterator[Checked]:
        """Every game, readable or not."""
        return (self.count(check(entry)) for entry in self.over_inputs(self.entries_of))

    def readable(self) -> Iterator[tuple[Checked, Replay]]:
        """The games that could be read. What the reader refused or could not take in is reported as it is met."""
        for checked in self:
            for finding in checked.findings:
                if finding.code in ("malformed", "not_a_game") or checked.replay is None:
                    tell(f"{place_of(checked.entry.source, finding)}: {finding.message}")
            if checked.replay:
                yield checked, checked.replay

    def first_game(self) -> tuple[Checked, Replay]:
        """The game for a command that shows one. If the source has more, the user is told how to pick."""
        entries = self.over_inputs(self.entries_of)
        checked = self.count(check(next(entries)))
        if next(entries, None):
            tell(f"There are more games. This is game {checked.entry.number}; pick another with --game.")
        if checked.replay is None:
            for finding in checked.findings:
                tell(f"{place_of(checked.entry.source, finding)}: {finding.message}")
            self.exit()
        return checked, checked.replay

    def tell_of_errors(self) -> None:
        """For a command whose output does not show the findings."""
        if self.unreadable:
            tell(f"Left out {counted(self.unreadable, 'game')} that could not be read.")
        if faulty := self.invalid - self.unreadable:
            tell(f"Found errors in {counted(faulty, 'game')}, taken as written. `ukarec validate` lists them.")

    def exit(self) -> NoReturn:
        sys.exit(SOME_ERROR if self.invalid else ALL_WELL)


def chosen_hands(replay: Replay, number: int | None) -> list[HandReplay]:
    """The hand that `--hand` asks for, or all of them."""
    if number is None:
        return replay.hands
    if number > len(replay.hands):
        raise UkarecError(f"There is no hand {number}: the game has {counted(len(replay.hands), 'hand')}.")
    return [replay.hands[number - 1]]
