"""An open archive, and SQLite's errors in a user's words."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from ukarec.archive.disk import DiskFull
from ukarec.model.errors import Suggestion, UkarecError
from ukarec.model.names import name_key

#: A seal is the sum of the digests of some rows, so that a lost row shows. This one covers all that standings depend
#: on, and the other covers the rest of what a backup holds.
RESULTS_SEAL, OTHER_SEAL = "seal", "other seal"
_SEAL_MODULUS = 1 << 256
_CACHE_KILOBYTES = 16_000


class Stamp(NamedTuple):
    """What a cache was made from. Each part is equal only while nothing of its kind has changed."""

    #: Games, members, events, doubts and the club's settings: all that standings depend on.
    games: int
    #: Those and every other table.
    anything: int


class Damaged(UkarecError):
    def __init__(self, name: str, why: object) -> None:
        advice = "Use another copy of it, or restore a backup into a new archive."
        super().__init__(f"{name} is damaged: {why}. {advice}", suggestion=Suggestion("damaged"))
        self.why = why


class Busy(UkarecError):
    def __init__(self, name: str) -> None:
        super().__init__(f"Another program is using {name}. Nothing was changed. Try again in a moment.")


def time_text(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def after(earlier: str, now: str) -> str:
    """The time for a change that follows one made at `earlier`: `now`, unless the clock has not got past that."""
    least = datetime.fromisoformat(earlier) + timedelta(microseconds=1)
    return time_text(max(least, datetime.fromisoformat(now)))


class _Clock:
    """Never gives one time twice. Changes are put in order by their times, and Windows ticks only every 16 ms."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._read = self._given = datetime.min.replace(tzinfo=UTC)

    def now(self) -> datetime:
        with self._lock:
            read = datetime.now(UTC)
            # A clock that has been put back is believed.
            self._given = self._given + timedelta(microseconds=1) if self._read <= read <= self._given else read
            self._read = read
            return self._given


_clock = _Clock()


class Archive:
    """An open archive. A temporary one holds games read from files, which keep their own names and numbers."""

    def __init__(self, connection: sqlite3.Connection, name: str, temporary: bool = False) -> None:
        self.connection, self.name, self.temporary = connection, name, temporary
        self.execute = connection.execute
        self.is_writable = self.was_upgraded = False
        #: While an earlier version is upgraded, the time that its decisions are taken to date from.
        self.backdated_to: str | None = None
        #: What `people.people_in` last read, and from which rows.
        self.last_people: tuple[object, Any] = None, None

    def has_table(self, name: str) -> bool:
        return bool(self.value("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    def needs(self, tables: Mapping[str, str]) -> None:
        """Make sure of some tables, each given as its name and what follows the name in CREATE TABLE.

        A writer makes those that are missing; to a reader they are empty. Only those of `layout` are sealed and
        restored.
        """
        for name, definition in tables.items():
            if not self.has_table(name):
                self.execute(f"CREATE {'' if self.is_writable else 'TEMP'} TABLE IF NOT EXISTS {name} {definition}")

    @property
    def version(self) -> int:
        return int(self.value("PRAGMA user_version"))

    @property
    def now(self) -> str:
        return self.backdated_to or time_text(_clock.now())

    @property
    def stamp(self) -> Stamp:
        return Stamp(self.number(RESULTS_SEAL), self.number("commits"))

    @property
    def seals(self) -> tuple[int, int]:
        """Equal for two archives only if a backup of one holds the same as a backup of the other."""
        return self.number(RESULTS_SEAL), self.number(OTHER_SEAL)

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

    def number(self, name: str) -> int:
        """A setting that is a whole number, 0 at first."""
        if not isinstance(number := self.setting(name, 0), int):
            raise Damaged(self.name, f"its {name} is not a number")
        return number

    def next_number(self, name: str) -> int:
        """Count a setting up by one."""
        self.set(name, number := self.number(name) + 1)
        return number

    def set(self, name: str, value: Any) -> None:
        """None removes the setting. Keep them small: on one page of the file, a copy has them all from one moment."""
        if value is None:
            self.execute("DELETE FROM setting WHERE name = ?", (name,))
        else:
            self.execute("INSERT OR REPLACE INTO setting VALUES (?, ?)", (name, json.dumps(value)))

    def reseal(self, change: int, seal: str = RESULTS_SEAL) -> None:
        self.set(seal, (self.number(seal) + change) % _SEAL_MODULUS)

    def seal_is(self, total: int, seal: str = RESULTS_SEAL) -> bool:
        return bool(self.setting(seal, 0) == total % _SEAL_MODULUS)


def file_uri(path: str | Path, query: str) -> str:
    # SQLite takes a network path only with an empty authority.
    uri = Path(path).resolve().as_uri()
    return f"{uri if uri.startswith('file:///') else 'file:////' + uri.removeprefix('file://')}?{query}"


@contextmanager
def connected(uri: str, timeout: float = 30) -> Iterator[sqlite3.Connection]:
    """An empty `uri` gives a nameless database, which SQLite deletes even if the process is killed."""
    with closing(sqlite3.connect(uri, timeout=timeout, uri=True, isolation_level=None)) as connection:
        connection.create_function("casefold", 1, lambda text: name_key(text or ""))
        yield connection


def enlarge_cache(connection: sqlite3.Connection) -> None:
    connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")


def error_code(error: sqlite3.Error) -> str:
    return getattr(error, "sqlite_errorname", "SQLITE_CORRUPT")


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = error_code(error)
        if code.startswith("SQLITE_FULL"):
            raise DiskFull(f"Cannot write {name}") from error
        if code.startswith("SQLITE_BUSY"):
            raise Busy(name) from error
        if code in ("SQLITE_IOERR_WRITE", "SQLITE_IOERR"):
            # That is how SQLite reports a quota, or a limit on a file's size.
            raise DiskFull(f"Cannot write {name}. Unless the disk has a fault") from error
        if code.startswith("SQLITE_IOERR"):
            raise UkarecError(f"Cannot use {name}: {error}. Check that its disk is there and has room.") from error
        if code.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")):
            raise UkarecError(
                f"Cannot use {name}: {error}. Check its permissions, that the disk has room, and that no other "
                "program has it open."
            ) from error
        raise Damaged(name, error) from error
