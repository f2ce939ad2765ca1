"""Open an archive safely, and change it all at once or not at all."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ukarec.errors import UkarecError

VERSION = 1
#: The setting that holds the statistics of the whole archive. Any change drops it.
TOTALS = "totals"
_APPLICATION_ID = int.from_bytes(b"UkaR")
_SQLITE_HEADER = b"SQLite format 3\0"
_CACHE_KILOBYTES = 16_000
_SEAL_MODULUS = 1 << 256

_SCHEMA = (
    "CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    """CREATE TABLE revision (
        game INTEGER NOT NULL, number INTEGER NOT NULL, kind TEXT NOT NULL, added TEXT NOT NULL,
        source TEXT NOT NULL, source_game INTEGER NOT NULL, format TEXT NOT NULL, origin TEXT NOT NULL,
        findings TEXT NOT NULL, record TEXT NOT NULL, source_text TEXT NOT NULL, digest TEXT NOT NULL,
        PRIMARY KEY (game, number))""",
    "CREATE TABLE alias (spelling TEXT PRIMARY KEY, name TEXT NOT NULL)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)


class Damaged(UkarecError):
    def __init__(self, name: str, why: object) -> None:
        super().__init__(
            f"{name} is damaged: {why}. `ukarec archive verify` says more; restore it from a backup if need be."
        )
        self.why = why


class Archive:
    """An open archive. A temporary one holds games read from files, which keep their own names and numbers."""

    def __init__(self, connection: sqlite3.Connection, name: str, temporary: bool = False) -> None:
        self.connection, self.name, self.temporary = connection, name, temporary
        self.execute = connection.execute

    def value(self, query: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(query, parameters).fetchone()
        return row[0] if row else None

    def setting(self, name: str, default: Any = None) -> Any:
        text = self.value("SELECT value FROM setting WHERE name = ?", name)
        try:
            return default if text is None else json.loads(text)
        except ValueError:
            raise Damaged(self.name, f"its {name} cannot be read") from None

    def set(self, name: str, value: Any) -> None:
        """None removes the setting."""
        if value is None:
            self.execute("DELETE FROM setting WHERE name = ?", (name,))
        else:
            self.execute("INSERT OR REPLACE INTO setting VALUES (?, ?)", (name, json.dumps(value)))

    def reseal(self, change: int) -> None:
        """The seal is the sum of the digests of all revisions and aliases, so a lost row shows."""
        self.set("seal", (self.setting("seal", 0) + change) % _SEAL_MODULUS)

    def seal_is(self, total: int) -> bool:
        return bool(self.setting("seal", 0) == total % _SEAL_MODULUS)


def _check_identity(path: str, application_id: int, version: int) -> None:
    if application_id != _APPLICATION_ID:
        raise UkarecError(f"{path} is a database, but not a ukarec archive. It was not changed. Check the name.")
    if version > VERSION:
        raise UkarecError(
            f"{path} is a version {version} archive, but this ukarec reads up to version {VERSION}. "
            "It was not changed. Upgrade ukarec."
        )


def _check_file(path: str, may_create: bool) -> None:
    """Judge the file by its header, since even opening a database can write to it."""
    if not os.path.exists(path):
        if not may_create:
            raise UkarecError(f"There is no archive {path}. Check the name; `ukarec archive add` makes a new one.")
        return
    header = b"folder or device"
    if os.path.isfile(path):
        with open(path, "rb") as file:
            header = file.read(100)
    if header.startswith(_SQLITE_HEADER):
        _check_identity(path, int.from_bytes(header[68:72]), int.from_bytes(header[60:64]))
    elif header or not may_create:
        raise UkarecError(f"{path} is not a ukarec archive. It was not changed. Name the archive first, then the rest.")


def _can_write(path: str) -> bool:
    folder = os.path.dirname(os.path.realpath(path))
    return os.access(folder, os.W_OK) and (not os.path.exists(path) or os.access(path, os.W_OK))


def _connect(target: str, timeout: float = 30) -> sqlite3.Connection:
    connection = sqlite3.connect(target, timeout, uri=True, isolation_level=None)
    connection.create_function("casefold", 1, lambda text: " ".join((text or "").casefold().split()))
    return connection


def _uri(path: str, query: str) -> str:
    # SQLite takes a network path only with an empty authority.
    uri = Path(path).resolve().as_uri()
    return f"{uri if uri.startswith('file:///') else 'file:////' + uri.removeprefix('file://')}?{query}"


def _code(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if _code(error).startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise UkarecError(
                f"Cannot use {name}: {error}. Nothing that was there is lost. Make room on the disk and try again."
            ) from error
        if _code(error).startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY", "SQLITE_PERM")):
            raise UkarecError(
                f"Cannot use {name}: {error}. Check its permissions, and that no other program has it open."
            ) from error
        raise Damaged(name, error) from error


def _checked(connection: sqlite3.Connection, path: str) -> Archive:
    archive = Archive(connection, path)
    _check_identity(path, archive.value("PRAGMA application_id"), archive.value("PRAGMA user_version"))
    connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    return archive


@contextmanager
def reading(path: str) -> Iterator[Archive]:
    """The archive as it stands now, whatever a writer does meanwhile."""
    _check_file(path, may_create=False)
    # Read-write lets SQLite tidy its side files away. Where it cannot make them, it must be told not to try.
    has_log = os.path.exists(os.path.realpath(path) + "-wal")
    mode = "mode=rw" if _can_write(path) else "mode=ro" if has_log else "immutable=1"
    with _explained(path), closing(_connect(_uri(path, mode))) as connection:
        connection.execute("BEGIN")
        yield _checked(connection, path)


def _when_free(connection: sqlite3.Connection, statement: str, on_wait: Callable[[], None]) -> None:
    """Wait for another writer for as long as it takes, in short spells so that Ctrl-C is heard."""
    waited = False
    while True:
        try:
            connection.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if not _code(error).startswith("SQLITE_BUSY"):
                raise
        if not waited:
            on_wait()
        waited = True
        time.sleep(0.05)


def _create_tables(connection: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        connection.execute(statement)


@contextmanager
def writing(path: str, may_create: bool = False, on_wait: Callable[[], None] = lambda: None) -> Iterator[Archive]:
    """The archive, locked against other writers. Changes last only if the block ends without an exception."""
    _check_file(path, may_create)
    if not _can_write(path):
        raise UkarecError(f"Cannot write {path}. Check that its folder exists and that neither is read-only.")
    with _explained(path), closing(_connect(_uri(path, "mode=rwc"), timeout=1)) as connection:
        # The tables are made before the write-ahead log is turned on, so that the header says what the file is.
        _when_free(connection, "BEGIN IMMEDIATE", on_wait)
        if connection.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,):
            _create_tables(connection)
        archive = _checked(connection, path)
        for statement in ("COMMIT", "PRAGMA journal_mode = WAL", "PRAGMA synchronous = FULL", "BEGIN IMMEDIATE"):
            _when_free(connection, statement, on_wait)
        yield archive
        _when_free(connection, "COMMIT", on_wait)


@contextmanager
def temporary(copy_of: Archive | None = None) -> Iterator[Archive]:
    """An archive in a nameless file, which SQLite deletes even if the process is killed."""
    with _explained("the folder for temporary files"), closing(_connect("")) as connection:
        if copy_of:
            copy_of.connection.backup(connection)
        else:
            _create_tables(connection)
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        connection.execute("BEGIN")
        yield Archive(connection, copy_of.name if copy_of else "", temporary=copy_of is None)
