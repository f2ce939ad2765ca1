"""Add games to an archive, from files, uploads, backups and other archives."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from ukarec.analysis.validation import Validation
from ukarec.app.batch import Batch
from ukarec.app.changes import changing, notify_of_doubts
from ukarec.app.files import refuse_overwriting
from ukarec.app.notices import Notice, ignore
from ukarec.app.sources import Input, open_source
from ukarec.archive import database, doubts, holdings, people, revisions
from ukarec.archive.adding import Adder, Outcome
from ukarec.archive.backup import BackupReader, Head
from ukarec.archive.club_text import club_text
from ukarec.archive.database import Archive
from ukarec.archive.header import main_file_of
from ukarec.archive.newcomers import file_digest, is_a_file
from ukarec.archive.restoring import restore
from ukarec.archive.selection import opened
from ukarec.model.errors import Suggestion, UkarecError, counted, listed

_MOST_LISTED = 10


class Imported(NamedTuple):
    #: How many games met each action of `archive.adding`, such as ADDED.
    tally: Counter[str]
    unreadable: int
    #: Pairs of an odd spelling and the name it may stand for, of which at least one is new.
    likely_aliases: list[tuple[str, str]]


def import_games(
    path: str,
    batch: Batch,
    on_outcome: Callable[[Outcome], None] = ignore,
    replace: bool = False,
    dry_run: bool = False,
) -> Imported:
    """Add all of a batch's games to an archive, or none if anything is raised. The archive is made if need be.

    With `replace`, the games from each source become what it now says. A `dry_run` tells all and changes nothing.
    """
    refuse_overwriting(path, [given.path for given in batch.inputs if given.data is None and not given.in_folder])
    batch.inputs = [given for given in batch.inputs if not _is_part_of(path, given)]
    if replace:
        _check_replaceable(batch)
    with _scratch_copy(path) if dry_run else changing(path, batch.notify, may_create=True) as archive:
        adder = Adder(archive, batch.options, on_outcome, replace)
        known = set(people.People(archive).labels)
        load(adder, batch)
        likely = [two for two in people.People(archive).likely_aliases() if not known.issuperset(two)]
    for notice in _remarks(adder):
        batch.notify(notice)
    notify_of_doubts(adder.later_doubts, batch.notify)
    return Imported(adder.tally, batch.unreadable, likely)


@contextmanager
def _scratch_copy(path: str) -> Iterator[Archive]:
    """A copy, so that a dry run keeps no writer waiting."""
    if not os.path.exists(path):
        with database.temporary() as empty:
            yield empty
        return
    with database.reading(path) as archive, database.temporary(copy_of=archive) as copy:
        yield copy


def _check_replaceable(batch: Batch) -> None:
    if batch.options.pick is not None:
        raise UkarecError("Replacing follows the whole of a file, so it cannot be of one game. Pick none.")
    for given in batch.inputs:
        if not is_a_file(given.path, given.data):
            raise UkarecError("Nothing shows which games came from a pipe, so none can be replaced. Name the file.")
        if not given.in_folder and given.is_archive_or_backup:
            raise UkarecError(f"{given.path} is an archive or backup, which replaces nothing. Add it to a new archive.")


def _remarks(adder: Adder) -> Iterator[Notice]:
    if adder.unplayed:
        kinds = listed(counted(count, kind) for kind, count in adder.unplayed.items())
        yield Notice(f"Kept, but not counted as games: {kinds}.")
    for source, games in adder.left_behind.items():
        which = listed([*games[:_MOST_LISTED], *["more"] * (len(games) > _MOST_LISTED)])
        said = f"No longer in {source}, but still counted: game{'s' * (len(games) > 1)} {which}."
        kept = Notice(f"{said} Only what came from this file is withdrawn, not what another file gave.")
        yield kept if adder.replace else Notice(said, Suggestion("follow"))


def knows_source(path: str, given: Input) -> bool:
    """Whether the archive has games from this file, which replacing would act on."""
    with opened(path) as archive:
        return bool(holdings.games_from(archive, file_digest(given.path, given.data)))


def _is_part_of(archive: str, given: Input) -> bool:
    """Closing any handle on a database drops this process's locks on it, so a folder's scan must not open it."""
    return given.data is None and main_file_of(given.path) == os.path.realpath(archive)


def load(adder: Adder, batch: Batch) -> None:
    """Add a batch's games. Backups and archives among them are restored first, unless only some of one is wanted."""
    is_as_stored = batch.options.pick is None and not batch.options.force_rules
    stored = [given for given in batch.inputs if given.is_archive_or_backup]
    for given in stored:
        if given.in_folder:
            what = "an archive" if given.is_archive else "a backup"
            batch.notice_skip(given.path, f"{what} is read only when it is named")
        elif is_as_stored:
            _restore(adder, given)
        else:
            if given.is_archive:
                with database.reading(given.path) as other:
                    people.adopt(adder.archive, people.aliases_of(other))
            continue
        batch.inputs.remove(given)
    if batch.inputs or all(given.in_folder for given in stored):
        _add_each_source(adder, batch)
    adder.finish()


def _restore(adder: Adder, given: Input) -> None:
    if not given.is_archive:
        with open_source(given.path, given.data) as source:
            reader = BackupReader(source)
            return restore(adder, reader.head, reader.histories())
    with database.reading(given.path) as other:
        head = Head(other.number("last_game"), people.aliases_of(other), club_text(other), tuple(doubts.rows(other)))
        head = head._replace(is_version_1=other.version == 1)
        restore(adder, head, (list(history) for _, history in groupby(revisions.intact(other), lambda one: one.game)))


def _add_each_source(adder: Adder, batch: Batch) -> None:
    # By identity, since a file that is named twice running is two sources.
    partly_read: set[int] = set()

    def readable() -> Iterator[tuple[int, bytes | None, Validation]]:
        for checked in batch:
            batch.notice_unread(checked)
            assert batch.current
            if checked.replay:
                yield id(batch.current), batch.current.data, checked
            elif id(batch.current) not in partly_read:
                partly_read.add(id(batch.current))
                if adder.replace:
                    batch.notify(Notice(f"Some of {checked.entry.source} cannot be read, so it withdraws nothing."))

    for (source, data), group in groupby(readable(), lambda one: one[:2]):
        adder.add_source((one[2] for one in group), data, lambda: source not in partly_read)  # noqa: B023 - used at once
