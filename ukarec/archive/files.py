"""Open an archive's file as it is, whatever its version, and copy it without keeping a writer waiting."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ukarec.archive.connection import Archive, Busy, Damaged, connected, enlarge_cache, explained, file_uri
from ukarec.archive.disk import cause_and_remedy
from ukarec.archive.header import SQLITE_HEADER, backups_folder_of, header_of, in_use
from ukarec.archive.layout import APPLICATION_ID, VERSION, starts_a_backup
from ukarec.archive.windows import refuse_unfit_name
from ukarec.model.errors import Suggestion, UkarecError

#: 32 MB. A copy keeps that much in memory, where it is made at about a megabyte a millisecond.
_PAGES_A_STEP = 8_000
_PAGE_BYTES = 4096
_GZIP_HEADER = b"\x1f\x8b"


def _check_identity(path: str, application_id: int, version: int) -> None:
    if application_id != APPLICATION_ID:
        raise UkarecError(f"{path} is a database, but not a ukarec archive. It was not changed. Check the name.")
    if version > VERSION:
        raise UkarecError(
            f"{path} is a version {version} archive, but this ukarec reads up to version {VERSION}. "
            "It was not changed. Upgrade ukarec."
        )


def check_identity(archive: Archive) -> None:
    _check_identity(archive.name, archive.value("PRAGMA application_id"), archive.version)


def check_header(path: str, may_create: bool = False) -> None:
    """Judge the file by its header, since even opening a database can write to it."""
    if may_create:
        refuse_unfit_name(path)
    if not os.path.exists(path):
        if not may_create:
            raise UkarecError(
                f"There is no archive {path}. Check the name, and that it has not been moved or its drive taken out.",
                suggestion=Suggestion("new_archive"),
            )
        return
    try:
        header = header_of(path) if os.path.isfile(path) else b"folder or device"
    except OSError as error:
        raise UkarecError(f"Cannot use {path}: {cause_and_remedy(error, path)}") from error
    if header is None:
        return
    if header.startswith(SQLITE_HEADER):
        _check_identity(path, int.from_bytes(header[68:72]), int.from_bytes(header[60:64]))
    elif starts_a_backup(header) or header.startswith(_GZIP_HEADER):
        raise UkarecError(
            f"{path} is not an archive, but may be a backup. It was not changed. "
            "To restore a backup, add it to an archive."
        )
    elif os.path.isfile(path) and backups_folder_of(path).is_dir():
        raise Damaged(path, "it is empty, or does not start as an archive does")
    elif header or not may_create:
        raise UkarecError(f"{path} is not a ukarec archive. It was not changed. Name the archive first, then the rest.")


def can_write(path: str) -> bool:
    folder = os.path.dirname(os.path.realpath(path))
    return os.access(folder, os.W_OK) and (not os.path.exists(path) or os.access(path, os.W_OK))


def _reading_mode(path: str) -> str:
    # Read-write lets SQLite undo a write that was killed, and take in the log that versions 1 and 2 kept.
    if can_write(path):
        return "mode=rw"
    # With no log beside it, SQLite could read such a version only by making one, unless told that nothing can change.
    needs_a_log = (header_of(path) or b"")[18:19] == b"\2"
    return "immutable=1" if needs_a_log and not os.path.exists(os.path.realpath(path) + "-wal") else "mode=ro"


@contextmanager
def locked_for_reading(path: str, even_cut_short: bool = False) -> Iterator[Archive]:
    """No writer can finish until the block ends."""
    check_header(path)
    uri = file_uri(path, _reading_mode(path))
    with in_use(path), explained(path), connected(uri) as connection:
        if even_cut_short:
            # SQLite then reads a file that is shorter than its header says.
            connection.execute("PRAGMA writable_schema = ON")
        connection.execute("BEGIN")
        check_identity(archive := Archive(connection, path))
        enlarge_cache(connection)
        yield archive


class _Restarted(Exception):
    """A writer finished between two steps of a copy, so SQLite began it again."""


def _copy_in_steps(source: Archive, target: sqlite3.Connection, pages: int) -> None:
    copied = 0

    def watch(status: int, remaining: int, total: int) -> None:
        nonlocal copied
        if status == sqlite3.SQLITE_BUSY:
            raise Busy(source.name)
        if status == sqlite3.SQLITE_OK and total - remaining <= copied:
            raise _Restarted
        copied = total - remaining

    source.connection.backup(target, pages=pages, progress=watch)


def _reserve_memory(connection: sqlite3.Connection, pages: int) -> None:
    """Most of a copy's time would go on getting memory from the system, which is better done with nothing locked."""
    connection.execute(f"PRAGMA cache_size = {_PAGES_A_STEP + 100}")
    connection.execute("PRAGMA journal_mode = OFF")
    connection.execute(f"CREATE TABLE room AS SELECT zeroblob({pages * _PAGE_BYTES})")


@contextmanager
def copy_of(source: Archive) -> Iterator[Archive]:
    """A private copy of an archive that is in no transaction.

    Writers get in between the steps of copying. If they keep doing so the steps grow, so that the copy is sure to end.
    """
    pages, size = _PAGES_A_STEP, source.value("PRAGMA page_count")
    source.execute("PRAGMA cache_size = 10")  # Each page is read just once.
    while True:
        with connected("") as connection:
            _reserve_memory(connection, min(_PAGES_A_STEP, size))
            try:
                _copy_in_steps(source, connection, pages)
            except _Restarted:
                pages *= 4
                continue
            copy = Archive(connection, source.name)
            copy.is_writable = True
            yield copy
            return


@contextmanager
def copied(path: str, data: bytes | None = None) -> Iterator[Archive]:
    """A private copy of the file, or of `data` under its name. The file itself is let go at once."""
    with explained(path), ExitStack() as stack:
        with _uploaded(path, data) if data is not None else locked_for_reading(path) as source:
            source.connection.commit()
            copy = stack.enter_context(copy_of(source))
        yield copy


@contextmanager
def _uploaded(name: str, data: bytes) -> Iterator[Archive]:
    with connected(":memory:") as connection:
        # A database in memory cannot have the log that the header of versions 1 and 2 asks for.
        connection.deserialize(data[:18] + b"\1\1" + data[20:])
        check_identity(archive := Archive(connection, name))
        yield archive
