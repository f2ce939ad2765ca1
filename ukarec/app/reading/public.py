"""Reading and writing, as the public API offers them."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Any

from ukarec.app.files import atomic_write, refuse_overwriting
from ukarec.app.reading.sources import Input, find_inputs, read_input
from ukarec.formats import writing
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.model.record import Game, validated_copy
from ukarec.model.rules import Rules, parse_rules

Path = str | os.PathLike[str]
# Games are read lazily, so only the reader can tell that `write` is drawing them from the file it would replace.
_being_written: ContextVar[Path | None] = ContextVar("being_written", default=None)


def _options(rules: Rules | str | None, date_order: str | None) -> ReadOptions:
    if date_order not in (None, "dmy", "mdy"):
        raise UkarecError(f'date_order cannot be {quoted(date_order)}. It takes "dmy" or "mdy".')
    return ReadOptions(None if rules is None else parse_rules(rules), date_order=date_order)


def scan(
    source: Path, *, rules: Rules | str | None = None, date_order: str | None = None, unplayed: bool = False
) -> Iterator[Entry]:
    """Everything in a file, folder or archive, one entry for each game, including those that cannot be read."""
    return _entries(find_inputs([source]), _options(rules, date_order), unplayed)


def _entries(inputs: list[Input], options: ReadOptions, unplayed: bool) -> Iterator[Entry]:
    for given in inputs:
        for entry in read_input(given, options):
            if output := _being_written.get():
                refuse_overwriting(output, [given.path])
            if unplayed or entry.game is None or entry.game.was_played:
                yield entry


def _games(entries: Iterable[Entry]) -> Iterator[Game]:
    for entry in entries:
        errors = [finding for finding in entry.findings if finding.severity == "error"]
        if entry.game is None or errors:
            first = (errors or entry.findings)[0]
            raise UkarecError(
                f"{entry.source}, line {first.line or entry.line}: {first.message}", suggestion=first.suggestion
            )
        yield entry.game


def read(
    source: Path, *, rules: Rules | str | None = None, date_order: str | None = None, unplayed: bool = False
) -> Iterator[Game]:
    """The games in a file, folder or archive, in any format. `rules` is for sources that state none.

    Byes and fixtures are not games, and come only with `unplayed`.
    Raises UkarecError at a game that cannot be read; `scan` goes on past it. An illegal move is no reason to raise.
    """
    return _games(scan(source, rules=rules, date_order=date_order, unplayed=unplayed))


def loads(
    text: str, *, rules: Rules | str | None = None, date_order: str | None = None, unplayed: bool = False
) -> list[Game]:
    """The games in a string, in any text format."""
    given = Input("<string>", data=text.encode("utf-8", "backslashreplace"))
    return list(_games(_entries([given], _options(rules, date_order), unplayed)))


def _pieces(games: Game | Iterable[Game], format: str | None) -> Iterator[str]:
    if format not in writing.FORMATS:
        raise UkarecError(f"Cannot tell what format to write. Give format= one of {listed(writing.FORMATS, 'or')}.")
    # A dict or text is iterable too, and is refused as one wrong game rather than as many.
    several: Iterable[Any] = [games] if isinstance(games, Game | dict | str) else games
    return writing.pieces(map(validated_copy, several), format, lambda loss: warnings.warn(loss, stacklevel=2))


def dumps(games: Game | Iterable[Game], format: str = "json") -> str:
    """Games as text: `json`, `jsonl`, `log`, `egn` or `csv`. What a format cannot hold is a Python warning."""
    return "".join(_pieces(games, format))


def write(games: Game | Iterable[Game], path: Path, format: str | None = None) -> None:
    """Write games atomically, in the format that the file's name implies. A name ending in `.gz` is gzipped.

    Raises UkarecError rather than replace an archive, or a file that `games` is still reading from.
    """
    text = _pieces(games, format or writing.format_of(path))
    token = _being_written.set(path)
    try:
        with atomic_write(path) as file:
            writing.write_pieces(file, text, path)
    finally:
        _being_written.reset(token)
