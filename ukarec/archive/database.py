"""Read an archive, and change it all at once or not at all.

An archive is one file: a change is in it before anyone is told that it is saved. So a writer must wait for whoever is
reading the file, and a reader for a writer's commit. Both waits are kept short by doing long work on a private copy.
"""

import math
import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from ukarec.archive import backup_folder, derived, files, wholeness
from ukarec.archive.connection import Archive, Busy, Stamp, connected, enlarge_cache, error_code, explained, file_uri
from ukarec.archive.header import in_use, is_automatic_backup
from ukarec.archive.layout import VERSION
from ukarec.archive.migration import migrate
from ukarec.archive.upgrading import finish_upgrade
from ukarec.model.errors import UkarecError

#: While a commit waits for a reader, new readers wait too. Only another program reads for this long.
_SECONDS_TO_WAIT_FOR_READERS = 5
_SECONDS_A_TRY = 0.25
#: Threads queue here, since SQLite makes those who wait for it sleep and try again.
_writers: dict[str, threading.Lock] = {}


class _OpenInThisThread(threading.local):
    def __init__(self) -> None:
        self.by_path: dict[str, Archive] = {}


_being_read = _OpenInThisThread()


@contextmanager
def snapshot(path: str, data: bytes | None = None, even_damaged: bool = False) -> Iterator[Archive]:
    """A private copy of the archive as it stands now, or of an uploaded one, to read at leisure or try changes on."""
    state = None
    if data is None:
        files.check_header(path)
        state = wholeness.state_of(path)
    with files.copied(path, data) as copy:
        copy.execute("BEGIN")
        migrate(copy)
        if not even_damaged:
            wholeness.check_once(copy, state)
        yield copy


@contextmanager
def reading(path: str) -> Iterator[Archive]:
    """The archive, for a moment's look: no writer can finish meanwhile. For anything longer, take a `snapshot`."""
    if path in _being_read.by_path:
        # A second lock would wait for any writer that is waiting for the first.
        yield _being_read.by_path[path]
        return
    with ExitStack() as stack:
        archive = stack.enter_context(files.locked_for_reading(path))
        if archive.version < VERSION or wholeness.needs_checking(archive, wholeness.state_of(path)):
            stack.close()
            archive = stack.enter_context(snapshot(path))
        _being_read.by_path[path] = archive
        stack.callback(_being_read.by_path.pop, path)
        yield archive


class _Tried(Exception):
    """Ends a transaction without keeping it."""


@contextmanager
def trying(path: str, is_large: bool) -> Iterator[Archive]:
    """The archive, to try changes on. None is kept."""
    with reading(path) as archive:
        is_ready = derived.is_current(archive)
    if is_ready and not is_large and files.can_write(path) and not is_automatic_backup(path):
        with suppress(_Tried), writing(path) as archive:
            yield archive
            raise _Tried
    else:
        with snapshot(path) as archive:
            derived.bring_up_to_date(archive)
            finish_upgrade(archive)
            yield archive


def stamp(path: str) -> Stamp:
    with reading(path) as archive:
        return archive.stamp


@contextmanager
def temporary() -> Iterator[Archive]:
    """An empty archive in a nameless file."""
    with explained("the folder for temporary files"), connected("") as connection:
        enlarge_cache(connection)
        connection.execute("BEGIN")
        archive = Archive(connection, "", temporary=True)
        archive.is_writable = True
        migrate(archive)
        yield archive


def _when_free(archive: Archive, statement: str, give_up: float, on_wait: Callable[[], None] = lambda: None) -> None:
    """Wait for other programs, in short spells so that Ctrl-C is heard."""
    waited = False
    while True:
        try:
            archive.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if not error_code(error).startswith("SQLITE_BUSY"):
                raise
        if time.monotonic() > give_up:
            raise Busy(archive.name)
        if not waited:
            on_wait()
        waited = True
        time.sleep(0.05)


@contextmanager
def _turn(path: str, patience: float) -> Iterator[None]:
    lock = _writers.setdefault(os.path.realpath(path), threading.Lock())
    if not lock.acquire(timeout=-1 if patience == math.inf else patience):
        raise Busy(path)
    try:
        yield
    finally:
        lock.release()


def _lock_for_writing(archive: Archive, on_wait: Callable[[], None], give_up: float) -> None:
    """Begin a transaction. A new file is first given its tables, and one of an earlier version is backed up."""
    # EXTRA also flushes the journal's deletion, which is the commit. macOS flushes the drive only with fullfsync.
    # With no spill, nothing reaches the file, or keeps a reader out, before the commit.
    for pragma in ("synchronous = EXTRA", "fullfsync = ON", "cache_spill = OFF"):
        _when_free(archive, f"PRAGMA {pragma}", give_up, on_wait)
    _when_free(archive, "BEGIN IMMEDIATE", give_up, on_wait)
    if not archive.value("SELECT count(*) FROM sqlite_master"):
        migrate(archive)
        derived.rebuild(archive)
        for statement in ("COMMIT", "BEGIN IMMEDIATE"):
            _when_free(archive, statement, give_up, on_wait)
    files.check_identity(archive)
    if archive.version < VERSION:
        backup_folder.back_up(archive.name, backup_folder.Occasion.UPGRADE)
    if archive.value("PRAGMA journal_mode") != "delete":
        # This moves all that is in the log of an earlier version into the file.
        for statement in ("COMMIT", "PRAGMA journal_mode = DELETE", "BEGIN IMMEDIATE"):
            _when_free(archive, statement, give_up, on_wait)
    enlarge_cache(archive.connection)


@contextmanager
def _working_copy(archive: Archive) -> Iterator[Archive]:
    """A private copy of an archive that is locked for writing, and stays so."""
    # In this mode SQLite keeps the lock that it has when the transaction ends. That lock lets readers in.
    archive.execute("PRAGMA locking_mode = EXCLUSIVE")
    archive.execute("ROLLBACK")
    archive.execute("PRAGMA cache_spill = ON")
    with files.copy_of(archive) as copy:
        copy.execute("BEGIN")
        yield copy


def _commit(changed: Archive, archive: Archive) -> None:
    """`changed` is the archive itself, or its working copy."""
    give_up = time.monotonic() + _SECONDS_TO_WAIT_FOR_READERS
    _when_free(changed, "COMMIT", give_up)
    if changed is not archive:
        for statement in ("BEGIN EXCLUSIVE", "COMMIT"):
            _when_free(archive, statement, give_up)
        changed.connection.backup(archive.connection)


@contextmanager
def writing(
    path: str,
    may_create: bool = False,
    on_wait: Callable[[], None] = lambda: None,
    patience: float = math.inf,
    is_large: bool = False,
    rebuilding: Callable[[int], None] | None = None,
) -> Iterator[Archive]:
    """The archive, up to date and locked against other writers, be they threads or processes.

    Changes last only if the block ends without an exception, and are then in the file and on the disk. Until then they
    are in memory or, if `is_large`, in a working copy. Raises Busy if the lock is not had within `patience` seconds.
    With `rebuilding`, which is told each game's number, the facts are first derived again from the records.
    """
    files.check_header(path, may_create)
    backup_folder.refuse_to_change(path)
    if not files.can_write(path):
        raise UkarecError(f"Cannot write {path}. Check that its folder exists and that neither is read-only.")
    give_up, uri = time.monotonic() + patience, file_uri(path, "mode=rwc")
    with _turn(path, patience), in_use(path), explained(path), ExitStack() as stack:
        archive = changed = Archive(stack.enter_context(connected(uri, _SECONDS_A_TRY)), path)
        archive.is_writable = True
        _lock_for_writing(archive, on_wait, give_up)
        is_outdated = bool(rebuilding) or archive.version < VERSION or not derived.is_current(archive)
        if is_large or is_outdated:
            changed = stack.enter_context(_working_copy(archive))
        changes_before = changed.connection.total_changes
        migrate(changed)
        if rebuilding:
            derived.discard(changed)
        wholeness.check_once(changed, wholeness.state_of(path))
        if is_outdated:
            derived.rebuild(changed, rebuilding)
            finish_upgrade(changed)
        yield changed
        if changed.connection.total_changes > changes_before:
            changed.set("commits", changed.number("commits") + 1)
            wholeness.note_place(changed, path)
            with wholeness.staying_whole(path):
                _commit(changed, archive)
