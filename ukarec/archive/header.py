"""Look at the start of a file that may be a database, without disturbing the threads that have it open.

Closing any handle on a file drops all of this process's POSIX locks on it, and SQLite relies on those.
"""

import os
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SQLITE_HEADER = b"SQLite format 3\0"
_HEADER_BYTES = 100
#: The name of a backup that ukarec made by itself: when, and on what occasion.
BACKUP_NAME = r"(\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d\.\d{6})_([a-z-]+)\.db"

_lock = threading.Lock()
_in_use: Counter[str] = Counter()


@contextmanager
def in_use(path: str) -> Iterator[None]:
    """Marks the time for which this process has a connection to an archive."""
    real = os.path.realpath(path)
    with _lock:
        _in_use[real] += 1
    try:
        yield
    finally:
        with _lock:
            _in_use[real] -= 1


def header_of(path: str | os.PathLike[str]) -> bytes | None:
    """The first bytes of a file, or None for an archive that this process has open."""
    real = os.path.realpath(path)
    with _lock:
        if _in_use[real]:
            return None
        with open(path, "rb") as file:
            return file.read(_HEADER_BYTES)


def is_database(path: str | os.PathLike[str]) -> bool:
    try:
        header = header_of(path) if os.path.isfile(path) else b""
    except OSError:
        return False
    return header is None or header.startswith(SQLITE_HEADER)


def backups_folder_of(path: str) -> Path:
    archive = Path(os.path.realpath(path))
    return archive.parent / f"{archive.name.removesuffix('.db')}-backups"


def is_automatic_backup(path: str | os.PathLike[str]) -> bool:
    """Whether a file has the name and the place that ukarec gives to its own backups."""
    folder, name = os.path.split(os.path.realpath(path))
    return folder.endswith("-backups") and bool(re.fullmatch(BACKUP_NAME, name))


def main_file_of(path: str | os.PathLike[str]) -> str:
    """The real path, or for one of SQLite's side files that of its database."""
    return re.sub("(?i)-(wal|shm|journal)$", "", os.path.realpath(path))
