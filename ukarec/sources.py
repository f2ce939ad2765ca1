"""Read games from whatever a user names: files, folders, standard input and archives."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ukarec.errors import UkarecError
from ukarec.files import is_database
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.reading import read_source, reader_for, unreadable_entry
from ukarec.formats.source import Source, Unreadable

STDIN = "-"
_GAME_SUFFIXES = (".jsonl", ".egn", ".emn", ".egnb", ".ptn")
_GAME_KEYS = re.compile(r"ukarec|Euchre (Game|Match) Notation|[\"'“](players|hands)[\"'”]")


class Input(NamedTuple):
    """A file to read. One that was only found in a folder is skipped if it is not games."""

    path: str
    in_folder: bool = False


def find_inputs(paths: Iterable[str | os.PathLike[str]]) -> list[Input]:
    """The files that these paths name, with folders opened in name order. Hidden files are left out."""
    inputs = []
    for path in [os.fspath(path) for path in paths]:
        if path != STDIN and os.path.isdir(path):
            inputs += [Input(found, in_folder=True) for found in _files_under(path)]
        elif path == STDIN or os.path.exists(path):
            inputs.append(Input(path))
        else:
            raise UkarecError(f"Cannot read {path}: there is no such file or folder. Check the name.")
    return inputs


def _files_under(folder: str) -> Iterator[str]:
    def refuse(error: OSError) -> None:
        raise UkarecError(f"Cannot read the folder {error.filename}: {error.strerror}. Check its permissions.")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        # Office keeps a ~$ lock file beside an open workbook.
        paths = (os.path.join(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from filter(os.path.isfile, paths)


def is_archive(path: str) -> bool:
    return path != STDIN and is_database(path)


@contextmanager
def open_source(path: str) -> Iterator[Source]:
    """Raises Unreadable if the file cannot be opened."""
    if path == STDIN:
        yield Source(STDIN, sys.stdin.buffer if sys.stdin else io.BytesIO())
        return
    try:
        file = open(path, "rb")  # noqa: SIM115 - closed below; only the opening is guarded
    except OSError as error:
        raise Unreadable(f"Cannot open the file: {error.strerror}. Check its permissions.") from None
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
) -> Iterator[Entry]:
    """Every game in one file. Bad content never raises: it comes as entries with `malformed` findings."""
    if is_archive(given.path):
        if given.in_folder:
            # Its games are likely the folder's own files, which would then count twice.
            on_skip(given.path, "an archive is read only when it is named")
            return
        from ukarec.archive.reading import archive_entries

        yield from archive_entries(given.path, options)
        return
    try:
        with open_source(given.path) as source:
            if given.in_folder and not holds_games(source, options):
                on_skip(given.path, "not a game record, log or score sheet")
                return
            on_open(source)
            yield from read_source(source, options)
    except Unreadable as error:
        yield unreadable_entry(given.path, 1, error)
