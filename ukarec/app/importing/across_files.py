"""Warn of games that may be copies of games in other files, exactly where an archive of them all would hold them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from ukarec.app.reading.batch import Batch
from ukarec.app.reading.checking import GameVerdict
from ukarec.app.reading.sources import Input
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import UkarecError
from ukarec.model.findings import Finding


class AcrossFiles:
    """Pass each input's verdicts through `warned`, in order. The files are read again unless all their cards differ."""

    def __init__(self, inputs: list[Input], options: ReadOptions) -> None:
        self._inputs = [given for given in inputs if given.data is not None or os.path.isfile(given.path)]
        self._options = options
        self._earlier: set[int] = set()
        self._overlap = False

    @property
    def is_needed(self) -> bool:
        """A pipe cannot be read again, so it takes no part."""
        return len(self._inputs) > 1

    def warned(self, given: Input, verdicts: Iterable[GameVerdict]) -> Iterator[GameVerdict]:
        own: list[int] = []
        for verdict in verdicts:
            if verdict.keys is not None and not self._overlap:
                self._overlap = not verdict.keys or not self._earlier.isdisjoint(verdict.keys)
                own += verdict.keys if given is not self._inputs[-1] else ()
            if self._overlap and (warning := self._warnings.get((verdict.source, verdict.number))):
                verdict.outcome.findings.append(warning)
            yield verdict
        self._earlier.update(own)

    @cached_property
    def _warnings(self) -> dict[tuple[str, int], Finding]:
        from ukarec.app.importing.adding import load
        from ukarec.app.importing.doubts import place_of
        from ukarec.archive import database, doubts, revisions
        from ukarec.archive.adding import Adder

        found = {}
        with database.temporary() as archive:
            adder = Adder(archive)
            stored = [one for one in self._inputs if one.is_archive_or_backup]
            for inputs in [*([one] for one in stored), [one for one in self._inputs if one not in stored]]:
                # An input that is refused here is reported where it is checked.
                with suppress(UkarecError):
                    load(adder, Batch(inputs, self._options))
            for row in doubts.unsettled(archive):
                earlier, later = (revisions.history(archive, game)[0] for game in row[:2])
                if earlier.file != later.file:
                    found[later.source, later.source_game] = doubts.finding_of(row, place_of(earlier))
        return found
