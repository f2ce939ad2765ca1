"""Look up, and export, the games that an archive holds."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from ukarec.analysis.validation import Validation, check
from ukarec.app.games.editing import counting, history_of, revision_of
from ukarec.app.notices import Meter, Notice, Notify, ignore, unmetered
from ukarec.app.reading.choosing import taken_as_an_id
from ukarec.archive import database, files, revisions
from ukarec.archive.backup import backup_lines
from ukarec.archive.connection import Archive, Damaged, explained
from ukarec.archive.revisions import Revision
from ukarec.archive.selection import Filters, Selection, numbers_of, opened, was_a_number
from ukarec.formats.picking import ID, is_number
from ukarec.formats.writing import pieces
from ukarec.model.errors import Suggestion, UkarecError, counted, listed, quoted
from ukarec.stats.totals import notes_on


class StoredGame(NamedTuple):
    """One revision of a game, checked, and all of the game's revisions."""

    revision: Revision
    checked: Validation
    history: list[Revision]

    @property
    def withdrawn(self) -> bool:
        """Also true of a game that was merged into another."""
        return revisions.withdrawal_of(self.history) is not None

    @property
    def merged_into(self) -> int | None:
        return revisions.original_of(self.history)


def picked_numbers(archive: Archive, pick: str, notify: Notify = ignore) -> list[int]:
    """The game with this number, even if withdrawn; or else those with this id, with a notice if it looks a number."""
    if was_a_number(archive, pick):
        if revisions.has_game(archive, int(pick)):
            return [int(pick)]
        if with_that_id := numbers_of(archive, ID + pick):
            raise UkarecError(
                f"There is no game {pick} in {archive.name} any more. Game {with_that_id[0]} has the id "
                f"{quoted(pick)}; if you mean that one, give its number."
            )
    elif numbers := numbers_of(archive, pick):
        if is_number(pick):
            notify(taken_as_an_id(pick, archive.name, numbers[0]))
        return numbers
    raise UkarecError(f"There is no game {pick} in {archive.name}.", suggestion=Suggestion("archive_list"))


def game_number(archive: Archive, pick: str, notify: Notify = ignore) -> int:
    """The number of the one game with this number or id."""
    numbers = picked_numbers(archive, pick, notify)
    if len(numbers) > 1:
        raise UkarecError(f"Games {listed(numbers[:10])} have the id {quoted(pick)}. Give the number of one.")
    return numbers[0]


def stored_game(path: str, pick: str, revision: int | None = None, notify: Notify = ignore) -> StoredGame:
    """The game with this number or id, at its current revision unless another is given."""
    with opened(path, briefly=True) as archive:
        history = history_of(archive, game_number(archive, pick, notify))
        wanted = revision_of(history, revision)
        return StoredGame(wanted, check(revisions.entry_in(archive, wanted)), history)


def withdrawn_games(path: str) -> list[StoredGame]:
    """The games that were withdrawn or merged, each at its last record."""
    with database.snapshot(path) as archive:
        last = [(revisions.current_of(history), history) for history in revisions.withdrawn_histories(archive)]
        return [StoredGame(one, check(revisions.entry_in(archive, one)), history) for one, history in last]


@contextmanager
def stored_games(path: str, filters: Filters, pick: str | None = None, notify: Notify = ignore) -> Iterator[Selection]:
    """The archive's games that pass the filters. What the filters could not do is notified at the end."""
    with opened(path) as archive:
        if pick is not None:
            counting(archive, picked_numbers(archive, pick, notify)[0])
        selection = Selection(archive, filters, pick)
        yield selection
        for note in notes_on(selection, pools=False):
            notify(Notice(note))


def export_lines(selection: Selection, full: bool = False, meter: Meter = unmetered) -> Iterator[str]:
    """The current records as JSON Lines, or with `full` a backup that has every revision, source and alias."""
    games = (revision.read() for revision in selection.records())
    with meter("Exporting", selection.count) as reach:
        for done, line in enumerate(backup_lines(selection) if full else pieces(games, "jsonl", ignore)):
            reach(done)
            yield line


def salvaged_lines(path: str, notify: Notify = ignore) -> Iterator[str]:
    """Each current record of a damaged archive that is still as it was stored, as JSON Lines."""
    count = 0
    with files.locked_for_reading(path, even_cut_short=True) as archive:
        for game in range(1, archive.number("last_game") + 1):
            with suppress(Damaged), explained(path):
                for revision in revisions.intact(archive, f"game = ? AND {revisions.CURRENT}", game):
                    count += 1
                    yield from pieces([revision.read()], "jsonl", ignore)
    if not count:
        raise Damaged(path, "none of its records can be read")
    notify(Notice(f"Salvaged {counted(count, 'record')}. Others may be lost, so check them against a backup."))
