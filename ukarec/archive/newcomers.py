"""A game on its way into an archive, and a queue of them that does not grow in memory."""

import json
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import IO, NamedTuple

from ukarec.analysis.validation import Validation, check
from ukarec.archive.outlines import Outline
from ukarec.archive.revisions import Revision

_MOST_IN_MEMORY = 500


class Newcomer(NamedTuple):
    checked: Validation
    outline: Outline

    @property
    def revision(self) -> Revision:
        return self.outline.revision

    @property
    def row(self) -> int:
        """Its number in its source."""
        return self.revision.source_game


def take_over_doubt(checked: Validation) -> tuple[Validation, int | None]:
    """The game without its reader's warning that it may be a copy of an earlier row, and that row's number.

    The archive holds it instead, unless the two rows have nothing to place them but their score, and so are two games.
    """
    entry, game = checked.entry, checked.entry.game
    raised = [one for one in entry.findings if one.code == "possible_duplicate"]
    if not (raised and game):
        return checked, None
    has_a_place = any(label is not None for label in (game.round, game.game_number, game.id))
    if not (has_a_place or raised[0].suggestion or "T" in (game.date or "")):
        return checked, None
    row = min((int(one.about) for one in raised if one.about and one.about.isdigit()), default=None)
    entry = replace(entry, findings=[one for one in entry.findings if one not in raised])
    findings = [one for one in checked.findings if one.code != "possible_duplicate"]
    return Validation(entry, checked.replay, findings), row


class Waiting:
    """Newcomers in order. Past the first few hundred they wait in a temporary file, and are replayed again."""

    def __init__(self, newcomer_of: Callable[[Validation, Revision], Newcomer]) -> None:
        self._newcomer_of = newcomer_of
        self._first: list[Newcomer] = []
        self._rest: IO[str] | None = None

    def __bool__(self) -> bool:
        return bool(self._first)

    def append(self, new: Newcomer) -> None:
        if len(self._first) < _MOST_IN_MEMORY:
            return self._first.append(new)
        self._rest = self._rest or tempfile.TemporaryFile("w+", encoding="ascii")  # noqa: SIM115 - closed by `drain`
        self._rest.write(json.dumps(new.revision) + "\n")

    def drain(self) -> Iterator[Newcomer]:
        yield from self._first
        if self._rest:
            with self._rest as file:
                file.seek(0)
                for revision in map(Revision._make, map(json.loads, file)):
                    yield self._newcomer_of(check(revision.entry()), revision)
