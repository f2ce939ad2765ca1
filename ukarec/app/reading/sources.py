"""Read games from whatever a user names: files, folders, standard input and archives."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeVar

from ukarec.app.files import STDIN
from ukarec.archive.disk import cause_and_remedy
from ukarec.archive.header import SQLITE_HEADER, is_automatic_backup, is_database
from ukarec.archive.layout import starts_a_backup
from ukarec.archive.windows import is_marked_hidden
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.reading import read_source, reader_for, unreadable_entry
from ukarec.formats.source import Source, Unreadable
from ukarec.model.errors import UkarecError

_T = TypeVar("_T")
_HEAD_BYTES = 4096
_GAME_SUFFIXES = (".jsonl", ".egn", ".emn", ".egnb", ".ptn")
_GAME_KEYS = re.compile(r"ukarec|Euchre (Game|Match) Notation|[\"'“](players|hands)[\"'”]")


def _first_bytes(path: str) -> bytes:
    """The start of a file, without using it up. A pipe other than standard input cannot be looked into."""
    if path != STDIN:
        if not os.path.isfile(path) or is_database(path):
            return b""
        with open(path, "rb") as file:
            return file.read(_HEAD_BYTES)
    stream: Any = sys.stdin.buffer if sys.stdin else io.BytesIO()
    if hasattr(stream, "peek"):
        return bytes(stream.peek(_HEAD_BYTES))
    head = stream.read(_HEAD_BYTES)
    stream.seek(0)
    return bytes(head)


class Input(NamedTuple):
    """A file to read. One that was only found in a folder is skipped if it is not games."""

    path: str
    in_folder: bool = False
    #: An upload's content. Its `path` is then only a name, and is never looked up on the disk.
    data: bytes | None = None

    @property
    def is_archive(self) -> bool:
        if self.data is not None:
            return self.data.startswith(SQLITE_HEADER)
        return self.path != STDIN and is_database(self.path)

    @property
    def is_backup(self) -> bool:
        with suppress(OSError, Unreadable):
            start = _first_bytes(self.path) if self.data is None else self.data[:_HEAD_BYTES]
            return starts_a_backup(Source(self.path, io.BytesIO(start)).head_bytes)
        return False

    @property
    def is_archive_or_backup(self) -> bool:
        return self.is_archive or self.is_backup

    @property
    def size(self) -> int:
        """In bytes, or 0 if it cannot be known."""
        if self.data is not None:
            return len(self.data)
        return 0 if self.path == STDIN else os.path.getsize(self.path)


def find_inputs(sources: Iterable[str | os.PathLike[str] | Input]) -> list[Input]:
    """The files that these sources name, with folders opened in name order. Hidden files are left out."""
    inputs = []
    for path in sources:
        if isinstance(path, Input):
            inputs.append(path)
        elif (path := os.fspath(path)) != STDIN and os.path.isdir(path):
            inputs += [Input(found, in_folder=True) for found in _files_under(path)]
        elif path == STDIN or os.path.exists(path):
            inputs.append(Input(path))
        else:
            raise UkarecError(f"Cannot read {path}: there is no such file or folder. Check the name.")
    return inputs


def is_hidden(path: str) -> bool:
    # Office keeps a ~$ lock file beside an open workbook.
    return os.path.basename(path).startswith((".", "~$")) or is_marked_hidden(path)


def _files_under(folder: str) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise UkarecError(f"Cannot read the folder {error.filename}: {error.strerror}. Check its permissions.")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not is_hidden(os.path.join(parent, name)))
        paths = (path for name in sorted(names) if not is_hidden(path := os.path.join(parent, name)))
        # Each of a club's own backups would be named as skipped.
        yield from (
            path for path in paths if os.path.isfile(path) and (parent == folder or not is_automatic_backup(path))
        )


@contextmanager
def open_source(path: str, data: bytes | None = None) -> Iterator[Source]:
    """The file, or `data` under its name. Raises Unreadable if the file cannot be opened."""
    if data is not None:
        yield Source(path, io.BytesIO(data))
        return
    if path == STDIN:
        yield Source(STDIN, sys.stdin.buffer if sys.stdin else io.BytesIO())
        return
    try:
        file = open(path, "rb")  # noqa: SIM115 - closed below; only the opening is guarded
    except OSError as error:
        raise Unreadable(f"Cannot open the file: {cause_and_remedy(error, path)}") from None
    with file:
        yield Source(path, file)


def holds_games(source: Source, options: ReadOptions) -> bool:
    """Whether a file met in a folder is meant as games, even if it is broken."""
    name = source.name.lower().removesuffix(".gz")
    if name.endswith(_GAME_SUFFIXES) or (name.endswith(".json") and not source.head.strip()):
        return True
    found = reader_for(source, options)
    if found and found[0] == "json":
        return bool(_GAME_KEYS.search(source.head)) and '"$schema"' not in source.head[:200]
    return found is not None


def read_input(
    given: Input,
    options: ReadOptions,
    on_skip: Callable[[str, str], None] = lambda path, why: None,
    on_open: Callable[[Source], None] = lambda source: None,
    read: Callable[[Source, ReadOptions], Iterator[_T]] | None = None,
) -> Iterator[Entry | _T]:
    """Every game in one file. Bad content never raises: it comes as entries with `malformed` findings.

    `read` replaces the usual reading of a file that has been opened.
    """
    if given.is_archive:
        if given.in_folder:
            # Its games are likely the folder's own files, which would then count twice.
            on_skip(given.path, "an archive is read only when it is named")
            return
        from ukarec.archive.reading import archive_entries

        yield from archive_entries(given.path, options, given.data)
        return
    try:
        with open_source(given.path, given.data) as source:
            if given.in_folder and not holds_games(source, options):
                on_skip(given.path, "not a game record, log or score sheet")
                return
            on_open(source)
            if starts_a_backup(source.head_bytes):
                yield from _read_backup(given, source, options, on_skip)
                return
            yield from (read or read_source)(source, options)
    except Unreadable as error:
        yield unreadable_entry(given.path, 1, error)


def _read_backup(
    given: Input, source: Source, options: ReadOptions, on_skip: Callable[[str, str], None]
) -> Iterator[Entry]:
    from ukarec.archive.reading import backup_entries

    if given.in_folder:
        on_skip(given.path, "a backup is read only when it is named")
    else:
        yield from backup_entries(source, options)
