"""Reading and writing, as the public API offers them."""

import io
import os
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from ukarec.errors import UkarecError, listed, quoted
from ukarec.files import atomic_write
from ukarec.formats import writing
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.reading import read_source
from ukarec.formats.source import Source
from ukarec.record import Game, checked_again
from ukarec.rules import Rules, parse_rules
from ukarec.sources import find_inputs, read_input

Path = str | os.PathLike[str]


def _options(rules: Rules | str | None, date_order: str | None) -> ReadOptions:
    if date_order not in (None, "dmy", "mdy"):
        raise UkarecError(f'date_order cannot be {quoted(date_order)}. It takes "dmy" or "mdy".')
    return ReadOptions(None if rules is None else parse_rules(rules), date_order=date_order)


def scan(source: Path, *, rules: Rules | str | None = None, date_order: str | None = None) -> Iterator[Entry]:
    """Everything in a file, folder or archive, one entry for each game, including those that cannot be read."""
    options = _options(rules, date_order)
    return (entry for given in find_inputs([source]) for entry in read_input(given, options))


def _games(entries: Iterable[Entry]) -> Iterator[Game]:
    for entry in entries:
        errors = [finding for finding in entry.findings if finding.severity == "error"]
        if entry.game is None or errors:
            first = (errors or entry.findings)[0]
            raise UkarecError(f"{entry.source}, line {first.line or entry.line}: {first.message}")
        yield entry.game


def read(source: Path, *, rules: Rules | str | None = None, date_order: str | None = None) -> Iterator[Game]:
    """The games in a file, folder or archive, in any format. `rules` is for sources that state none.

    Raises UkarecError at a game that cannot be read; `scan` goes on past it. An illegal move is no reason to raise.
    """
    return _games(scan(source, rules=rules, date_order=date_order))


def loads(text: str, *, rules: Rules | str | None = None, date_order: str | None = None) -> list[Game]:
    """The games in a string, in any text format."""
    source = Source("<string>", io.BytesIO(text.encode("utf-8", "backslashreplace")))
    return list(_games(read_source(source, _options(rules, date_order))))


def _pieces(games: Game | Iterable[Game], format: str | None) -> Iterator[str]:
    if format not in writing.FORMATS:
        raise UkarecError(f"Cannot tell what format to write. Give format= one of {listed(writing.FORMATS, 'or')}.")
    # A dict or text is iterable too, and is refused as one wrong game rather than as many.
    several: Iterable[Any] = [games] if isinstance(games, Game | dict | str) else games
    checked = map(checked_again, several)
    return writing.pieces(checked, format, lambda loss: warnings.warn(loss, stacklevel=2))


def dumps(games: Game | Iterable[Game], format: str = "json") -> str:
    """Games as text: `json`, `jsonl`, `log`, `egn` or `csv`. What a format cannot hold is a Python warning."""
    return "".join(_pieces(games, format))


def write(games: Game | Iterable[Game], path: Path, format: str | None = None) -> None:
    """Write games atomically, in the format that the file's name implies. A name ending in `.gz` is gzipped."""
    text = _pieces(games, format or writing.format_of(path))
    with atomic_write(path) as file:
        writing.write_pieces(file, text, path)
