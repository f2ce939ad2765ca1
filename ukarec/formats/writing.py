"""Write games in any format that ukarec writes."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from ukarec.formats.json import records
from ukarec.model.record import Game

#: Told of anything that the target format cannot hold.
Warn = Callable[[str], None]

SUFFIXES = {
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".log": "log",
    ".txt": "log",
    ".egn": "egn",
    ".emn": "egn",
    ".csv": "csv",
}
FORMATS = tuple(dict.fromkeys(SUFFIXES.values()))


def format_of(path: str | os.PathLike[str]) -> str | None:
    """The format that a file's name implies."""
    return SUFFIXES.get(os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1])


def pieces(games: Iterable[Game], kind: str, warn: Warn) -> Iterator[str]:
    """The text of a file, a piece at a time, so that any number of games can be written."""
    if kind == "json":
        return records.json_pieces(games)
    if kind == "jsonl":
        return (records.json_line(game) + "\n" for game in games)
    if kind == "log":
        from ukarec.formats.textlog.writer import log_pieces

        return log_pieces(games)
    if kind == "egn":
        from ukarec.formats.egn.export import egn_pieces

        return egn_pieces(games, warn)
    from ukarec.formats.csv_export import csv_pieces

    return csv_pieces(games, warn)


def write_pieces(file: BinaryIO, text: Iterable[str | bytes], name: str | os.PathLike[str] = "") -> None:
    """Write text as UTF-8, gzipped if the file's name ends in .gz."""
    blocks = (piece.encode() if isinstance(piece, str) else piece for piece in text)
    if os.fspath(name).lower().endswith(".gz"):
        import gzip

        with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
            packed.writelines(blocks)
    else:
        file.writelines(blocks)
