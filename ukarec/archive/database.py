"""Open an archive safely, and change it all at once or not at all."""

import json
import math
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ukarec.archive.header import SQLITE_HEADER, header_of, in_use
from ukarec.archive.layout import APPLICATION_ID, VERSION, tables_after
from ukarec.model.errors import UkarecError

#: The setting that holds the statistics of the whole archive. Any change drops it.
TOTALS = "totals"
_TOTALS_CHECK = "totals checksum"
#: The setting that says that some games are of version 1, and have yet to be searched for doubts.
UNDOUBTED = "undoubted"
_CACHE_KILOBYTES = 16_000
_SEAL_MODULUS = 1 << 256
#: Threads queue here, since SQLite makes those who wait for it sleep and try again.
_writers: dict[str, threading.Lock] = {}


class Stamp(NamedTuple):
    """What a cache was made from. Each part is equal only while nothing of its kind has changed."""

    #: Games, aliases, doubts and the club's settings: all that standings depend on.
    games: int
    #: Those and every other table.
    anything: int


class Damaged(UkarecError):
    def __init__(self, name: str, why: object) -> None:
        super().__init__(
            f"{name} is damaged: {why}. `ukarec archive verify` says more; restore it from a backup if need be."
        )
        self.why = why


class DamagedTotals(UkarecError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} is damaged: the totals kept for its standings are not as they were stored. "
            "`ukarec archive verify --rebuild` mends this."
        )


def _checksum(text: object) -> int:
    return zlib.crc32(ascii(text).encode())


class Busy(UkarecError):
    def __init__(self, name: str) -> None:
        super().__init__(f"Something else is writing to {name}. Nothing was changed. Try again in a moment.")


class Archive:
    """An open archive. A temporary one holds games read from files, which keep their own names and numbers."""

    def __init__(self, connection: sqlite3.Connection, name: str, temporary: bool = False) -> None:
        self.connection, self.name, self.temporary = connection, name, temporary
        self.execute = connection.execute
        self.is_writable = False

    def needs(self, tables: Mapping[str, str]) -> None:
        """Make sure of some tables, each given as its name and what follows the name in CREATE TABLE.

        A writer makes those that are missing; to a reader they are empty. Only those of `layout` are sealed and
        backed up.
        """
        for name, definition in tables.items():
            if not self.value("SELECT 1 FROM sqlite_master WHERE name = ?", name):
                self.execute(f"CREATE {'' if self.is_writable else 'TEMP'} TABLE IF NOT EXISTS {name} {definition}")

    @property
    def version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.number("seal"), self.number("commits"))

    def value(self, query: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.execute(query, parameters).fetchone()
        return row[0] if row else None

    def setting(self, name: str, default: Any = None) -> Any:
        text = self.value("SELECT value FROM setting WHERE name = ?", name)
        if name == TOTALS and text is not None and self.setting(_TOTALS_CHECK) != _checksum(text):
            raise DamagedTotals(self.name)
        try:
            return default if text is None else json.loads(text)
        except ValueError:
            raise Damaged(self.name, f"its {name} cannot be read") from None

    def number(self, name: str) -> int:
        """A setting that is a whole number, 0 at first."""
        if not isinstance(number := self.setting(name, 0), int):
            raise Damaged(self.name, f"its {name} is not a number")
        return number

    def set(self, name: str, value: Any) -> None:
        """None removes the setting."""
        if value is None:
            self.execute("DELETE FROM setting WHERE name = ?", (name,))
        else:
            self.execute("INSERT OR REPLACE INTO setting VALUES (?, ?)", (name, text := json.dumps(value)))
            if name == TOTALS:
                self.set(_TOTALS_CHECK, _checksum(text))

    def reseal(self, change: int) -> None:
        """The seal is the sum of the digests of all that a backup holds, so a lost row shows."""
        self.set("seal", (self.number("seal") + change) % _SEAL_MODULUS)

    def seal_is(self, total: int) -> bool:
        return bool(self.setting("seal", 0) == total % _SEAL_MODULUS)


def _check_identity(path: str, application_id: int, version: int) -> None:
    if application_id != APPLICATION_ID:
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
    header = header_of(path) if os.path.isfile(path) else b"folder or device"
    if header is None:
        return
    if header.startswith(SQLITE_HEADER):
        _check_identity(path, int.from_bytes(header[68:72]), int.from_bytes(header[60:64]))
    elif header or not may_create:
        raise UkarecError(f"{path} is not a ukarec archive. It was not changed. Name the archive first, then the rest.")


def _can_write(path: str) -> bool:
    folder = os.path.dirname(os.path.realpath(path))
    return os.access(folder, os.W_OK) and (not os.path.exists(path) or os.access(path, os.W_OK))


def _connect(target: str, timeout: float = 30) -> sqlite3.Connection:
    connection = sqlite3.connect(target, timeout=timeout, uri=True, isolation_level=None)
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


def _identified(connection: sqlite3.Connection, path: str) -> Archive:
    archive = Archive(connection, path)
    _check_identity(path, archive.value("PRAGMA application_id"), archive.version)
    connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    return archive


def _migrate(archive: Archive) -> None:
    """Bring an archive, or an empty database, to this version. A reader only sees it so; its file is not changed."""
    version = archive.version
    archive.needs(tables_after(version))
    if archive.is_writable and version < VERSION:
        archive.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        archive.execute(f"PRAGMA user_version = {VERSION}")
        archive.set(UNDOUBTED, version == 1 or None)


def _writable(archive: Archive) -> Archive:
    archive.is_writable = True
    _migrate(archive)
    return archive


@contextmanager
def reading(path: str) -> Iterator[Archive]:
    """The archive as it stands now, whatever a writer does meanwhile."""
    _check_file(path, may_create=False)
    # Read-write lets SQLite tidy its side files away. Where it cannot make them, it must be told not to try.
    has_log = os.path.exists(os.path.realpath(path) + "-wal")
    mode = "mode=rw" if _can_write(path) else "mode=ro" if has_log else "immutable=1"
    with in_use(path), _explained(path), closing(_connect(_uri(path, mode))) as connection:
        connection.execute("BEGIN")
        archive = _identified(connection, path)
        _migrate(archive)
        yield archive


def stamp(path: str) -> Stamp:
    with reading(path) as archive:
        return archive.stamp


@contextmanager
def kept_open(path: str) -> Iterator[None]:
    """For a server. While any connection is open, SQLite need not set up and tidy away its log for each of the rest."""
    with reading(path) as archive:
        archive.execute("COMMIT")
        yield


def _when_free(
    connection: sqlite3.Connection, statement: str, on_wait: Callable[[], None], give_up: float, name: str
) -> None:
    """Wait for another writer, in short spells so that Ctrl-C is heard."""
    waited = False
    while True:
        try:
            connection.execute(statement)
            return
        except sqlite3.OperationalError as error:
            if not _code(error).startswith("SQLITE_BUSY"):
                raise
        if time.monotonic() > give_up:
            raise Busy(name)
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


@contextmanager
def writing(
    path: str, may_create: bool = False, on_wait: Callable[[], None] = lambda: None, patience: float = math.inf
) -> Iterator[Archive]:
    """The archive, locked against other writers, be they threads or processes.

    Changes last only if the block ends without an exception, and are then on the disk. Raises Busy if the lock is
    not had within `patience` seconds.
    """
    _check_file(path, may_create)
    if not _can_write(path):
        raise UkarecError(f"Cannot write {path}. Check that its folder exists and that neither is read-only.")
    when_free = partial(_when_free, on_wait=on_wait, give_up=time.monotonic() + patience, name=path)
    uri = _uri(path, "mode=rwc")
    with _turn(path, patience), in_use(path), _explained(path), closing(_connect(uri, timeout=1)) as connection:
        # The tables are made before the write-ahead log is turned on, so that the header says what the file is.
        when_free(connection, "BEGIN IMMEDIATE")
        if connection.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,):
            _writable(Archive(connection, path))
        archive = _identified(connection, path)
        for statement in ("COMMIT", "PRAGMA journal_mode = WAL", "PRAGMA synchronous = FULL", "BEGIN IMMEDIATE"):
            when_free(connection, statement)
        yield _writable(archive)
        if connection.total_changes:
            archive.set("commits", archive.number("commits") + 1)
        when_free(connection, "COMMIT")


@contextmanager
def temporary(copy_of: Archive | None = None) -> Iterator[Archive]:
    """An archive in a nameless file, which SQLite deletes even if the process is killed."""
    with _explained("the folder for temporary files"), closing(_connect("")) as connection:
        if copy_of:
            copy_of.connection.backup(connection)
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        connection.execute("BEGIN")
        yield _writable(Archive(connection, copy_of.name if copy_of else "", temporary=copy_of is None))
