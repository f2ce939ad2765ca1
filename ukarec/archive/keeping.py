"""Store a game, a revision or a withdrawal, keeping the seal and the derived rows in step."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from ukarec.analysis.validation import Validation, check
from ukarec.archive import derived, doubts, revisions
from ukarec.archive.database import Archive
from ukarec.archive.lookup_keys import file_key, lookup_keys_of
from ukarec.archive.revisions import COPY, MERGED, REVISION, WITHDRAWN, Revision


class Keeper:
    """Does as it is told, and never asks whether a game is there already. Call `finish` after the last change."""

    def __init__(self, archive: Archive) -> None:
        derived.bring_up_to_date(archive)
        self.archive = archive
        self.now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self.last_game = archive.number("last_game")
        self._deriver = derived.Deriver(archive)
        self._seal, self._changed = 0, False

    def store(self, revision: Revision, checked: Validation | None = None, keys: list[int] | None = None) -> None:
        """Store a revision under the numbers that it has. `checked` and `keys` save working them out again."""
        self._seal += revisions.store(self.archive, revision)
        self.last_game, self._changed = max(self.last_game, revision.game), True
        if revision.number > 1 and revision.kind != COPY:
            self._deriver.drop(revision.game)
        if revision.kind in (REVISION, COPY):
            checked = checked or check(revision.entry())
            assert checked.replay
            keys = [*(keys or lookup_keys_of(checked.replay).stored), file_key(revision.file)]
            if revision.kind == COPY:
                self._deriver.store_lookup_keys(revision.game, keys)
            else:
                self._deriver.store(revision.game, checked, keys)

    def add(self, revision: Revision, checked: Validation, keys: list[int] | None = None) -> int:
        self.store(Revision(self.last_game + 1, 1, *revision[2:]), checked, keys)
        return self.last_game

    def follow(self, history: list[Revision], revision: Revision, checked: Validation | None = None) -> int:
        """Put a revision at the end of a game's history. Returns its number."""
        self.store(revision._replace(game=history[0].game, number=history[-1].number + 1), checked)
        return history[-1].number + 1

    def withdraw(self, history: list[Revision], by: str, into: int = 0) -> None:
        """Take a game out of the standings, perhaps as a copy of the game `into`."""
        changes = {"kind": MERGED if into else WITHDRAWN, "source": revisions.storable(by), "source_game": into}
        self.follow(history, revisions.current_of(history)._replace(added=self.now, **changes))  # type: ignore[arg-type]

    def remove(self, games: Iterable[int]) -> None:
        """Delete games with all their revisions. Their numbers are not used again."""
        for game in games:
            for revision, digest in revisions.stored(self.archive, "game = ?", game):
                # Removing a damaged game must work, whether its record or its digest was hit.
                self._seal -= int(digest if re.fullmatch("[0-9a-f]{64}", str(digest)) else revision.digest, 16)
            self.archive.execute("DELETE FROM revision WHERE game = ?", (game,))
            self._deriver.drop(game)
            doubts.forget(self.archive, game)
        self.archive.execute("DELETE FROM clue WHERE game NOT IN (SELECT game FROM revision)")
        self._changed = True

    def skip_to(self, number: int) -> None:
        """Never give out the numbers up to this one: they were of games since removed."""
        self.last_game, self._changed = max(self.last_game, number), True

    def finish(self) -> None:
        if self._changed:
            self._deriver.finish()
            self.archive.set("last_game", self.last_game)
            self.archive.reseal(self._seal)
        self._seal, self._changed = 0, False
