"""A batch whose notices and progress go to the terminal, and whose games decide the exit code."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NoReturn

from ukarec.analysis.validation import Validation
from ukarec.app.reading import batch
from ukarec.app.reading.sources import Input
from ukarec.cli.console import ALL_WELL, SOME_ERROR, notify, progress, tell
from ukarec.cli.suggestions import worded
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.model.errors import counted
from ukarec.replayer.game import Replay


class TerminalBatch(batch.Batch):
    """`streams_output` is for a command that prints as it goes, which a progress bar would break into."""

    def __init__(self, sources: Sequence[str], options: ReadOptions, streams_output: bool = False) -> None:
        super().__init__(sources, options, notify, partial(progress, streams_output=streams_output))

    @classmethod
    def for_showing(cls, source: str, options: ReadOptions) -> "TerminalBatch":
        """For a command that shows games and their faults, and counts none: it need not ask for the rules."""
        return cls([source], replace(options, ask_for_rules=False), streams_output=True)

    def entries_of(self, given: Input) -> Iterator[Entry]:
        for entry in super().entries_of(given):
            entry.findings = worded(entry.findings)
            yield entry

    def first_game(self) -> tuple[Validation, Replay]:
        """The game for a command that shows one. If it cannot be read, the command ends."""
        checked = self.first()
        if checked.replay is None:
            self.notice_unread(checked)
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
