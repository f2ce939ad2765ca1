"""Add games to an archive, from files, uploads, backups and other archives."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import groupby
from typing import NamedTuple

from ukarec.analysis.validation import Validation
from ukarec.app.files import refuse_overwriting
from ukarec.app.games.changes import changing, notify_of_doubts
from ukarec.app.night.running import follow_restored_nights, running_night
from ukarec.app.notices import Notice, ignore
from ukarec.app.reading.batch import Batch
from ukarec.app.reading.sources import Input, open_source
from ukarec.archive import database, holdings, people
from ukarec.archive.adding import Adder, Outcome
from ukarec.archive.backup import unpacked
from ukarec.archive.backup_folder import Occasion
from ukarec.archive.connection import Archive
from ukarec.archive.header import main_file_of
from ukarec.archive.newcomers import file_digest, is_a_file
from ukarec.archive.restoring import UNDO_NOTHING, Restored, Restorer, Undo, Undoing
from ukarec.archive.restoring_names import adopt_aliases
from ukarec.archive.selection import opened
from ukarec.model.errors import Suggestion, UkarecError, counted, listed

_MOST_LISTED = 10
#: More input than this, which may be gzipped, is added to a working copy of the archive and not held in memory.
_LARGE_BYTES = 200_000
_CHANGED_SINCE = {
    Undo.WITHDRAWALS: "games withdrawn",
    Undo.CORRECTIONS: "games changed",
    Undo.NAMES: "joined names",
    Undo.SETTINGS: "the club's settings",
}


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

    With `replace`, the games from each source become what it now says, and a backup undoes what was changed since.
    A `dry_run` tells all and changes nothing.
    """
    refuse_overwriting(path, [given.path for given in batch.inputs if given.data is None and not given.in_folder])
    batch.inputs = [given for given in batch.inputs if not _is_part_of(path, given)]
    if replace:
        _check_replaceable(batch)
    with receiving(path, batch, replace, dry_run) as archive:
        adder = Adder(archive, batch.options, on_outcome, replace)
        known = set(people.People(archive).labels)
        restored = load(adder, batch, Undoing(list(Undo) if replace else ()))
        likely = [two for two in people.People(archive).likely_aliases() if not known.issuperset(two)]
    for notice in [*remarks_on(adder), *_remarks_on_backups(restored, replace)]:
        batch.notify(notice)
    notify_of_doubts(adder.later_doubts, batch.notify)
    return Imported(adder.tally, batch.unreadable, likely)


def receiving(path: str, batch: Batch, replace: bool, dry_run: bool) -> AbstractContextManager[Archive]:
    """The archive to which a batch is to be added, or for a dry run a copy of it."""
    if dry_run:
        return database.snapshot(path) if os.path.exists(path) else database.temporary()
    backup = Occasion.REPLACEMENT if replace else None
    if any(given.is_archive_or_backup and not given.in_folder for given in batch.inputs):
        backup = Occasion.RESTORE
    has_a_pipe = not all(is_a_file(given.path, given.data) for given in batch.inputs)
    is_large = has_a_pipe or sum(given.size for given in batch.inputs) > _LARGE_BYTES
    return changing(path, batch.notify, may_create=True, is_large=is_large, backup=backup)


def _check_replaceable(batch: Batch) -> None:
    if batch.options.pick is not None:
        raise UkarecError("Replacing follows the whole of a file, so it cannot be of one game. Pick none.")
    for given in batch.inputs:
        if not is_a_file(given.path, given.data) and not given.is_backup:
            raise UkarecError("Nothing shows which games came from a pipe, so none can be replaced. Name the file.")


def _some_of(games: list[int]) -> str:
    return listed(games if len(games) <= _MOST_LISTED else [*games[:_MOST_LISTED], "more"])


def remarks_on(adder: Adder) -> Iterator[Notice]:
    if adder.unplayed:
        kinds = listed(counted(count, kind) for kind, count in adder.unplayed.items())
        yield Notice(f"Kept, but not counted as games: {kinds}.")
    for source, games in adder.left_behind.items():
        said = f"No longer in {source}, but still counted: game{'s' * (len(games) > 1)} {_some_of(games)}."
        kept = Notice(f"{said} Only what came from this file is withdrawn, not what another file gave.")
        yield kept if adder.replace else Notice(said, Suggestion("follow"))


def _remarks_on_backups(restored: dict[str, Restored], were_undone: bool) -> Iterator[Notice]:
    for name, one in restored.items():
        yield from (Notice(f"{name}: {remark}") for remark in one.remarks)
        if one.taken:
            yield Notice(f"Changed by what {name} has: {listed(_CHANGED_SINCE[kind] for kind in one.taken)}.")
        parts = []
        for kind in one.overruled:
            games = [changed.game for changed in one.games.get(kind, ())]
            parts.append(f"{_CHANGED_SINCE[kind]} ({_some_of(games)})" if games else _CHANGED_SINCE[kind])
        if parts and were_undone:
            yield Notice(f"Put back as in {name}: {listed(parts)}.")
        elif parts:
            yield Notice(f"Not as in {name}, and left so: {listed(parts)}.", Suggestion("go_back"))


def knows_source(path: str, given: Input) -> bool:
    """Whether the archive has games from this file, which replacing would act on."""
    with opened(path, briefly=True) as archive:
        return bool(holdings.games_from(archive, file_digest(given.path, given.data)))


def _is_part_of(archive: str, given: Input) -> bool:
    """Closing any handle on a database drops this process's locks on it, so a folder's scan must not open it."""
    return given.data is None and main_file_of(given.path) == os.path.realpath(archive)


def load(adder: Adder, batch: Batch, undo: Undoing = UNDO_NOTHING) -> dict[str, Restored]:
    """Add a batch's games. Backups and archives among them are restored first, unless only some of one is wanted.

    Returns, by the name of each that was restored, what came of that.
    """
    is_as_stored = batch.options.pick is None and not batch.options.force_rules
    stored = [given for given in batch.inputs if given.is_archive_or_backup]
    restored = {}
    for given in stored:
        if given.in_folder:
            what = "an archive" if given.is_archive else "a backup"
            batch.notice_skip(given.path, f"{what} is read only when it is named")
        elif is_as_stored:
            restored[given.path] = _restore(adder, given, undo)
        else:
            if given.is_archive:
                with database.snapshot(given.path, given.data) as other:
                    adopt_aliases(adder.archive, other)
            continue
        batch.inputs.remove(given)
    if batch.inputs or all(given.in_folder for given in stored):
        _add_each_source(adder, batch)
    adder.finish()
    return restored


@contextmanager
def _as_archive(given: Input) -> Iterator[Archive]:
    if given.is_archive:
        with database.snapshot(given.path, given.data) as archive:
            yield archive
    else:
        with open_source(given.path, given.data) as source, unpacked(source) as archive:
            yield archive


def _restore(adder: Adder, given: Input, undo: Undoing) -> Restored:
    was_running = running_night(adder.archive)
    with _as_archive(given) as backup:
        restored = Restorer(adder, backup, undo).restore()
    follow_restored_nights(adder.archive, was_running)
    return restored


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
