"""A source's cells as text, and how to get them from delimited text."""

import csv
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ukarec.formats.source import Unreadable
from ukarec.model import limits

DELIMITERS = ",;\t|"
EVERY_CELL = -1
_MOST_LINES_IN_A_ROW = 200
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
_LINE = re.compile(r"[^\n]*\n?")


class Uncalculated(str):
    """A workbook's formula that has no value to go by."""

    __slots__ = ()


class Unconfirmed(str):
    """A formula's saved 0, which may be a placeholder."""

    __slots__ = ()


class Spanned(str):
    """A merged cell, in the rows below its first."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class Row:
    """A row that is not blank. `text` is how the source has it, and `used` has a bit for each cell that was read."""

    line: int
    cells: Sequence[str]
    text: str
    used: int = 0

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Grid(NamedTuple):
    """A worksheet, or a text file under no name. One that is not wanted has no rows."""

    name: str
    rows: list[Row]
    is_hidden: bool = False
    has_stale_formulas: bool = False
    #: The cells that are `struck` out, `hidden` or `commented` on, by line and column.
    marks: Sequence[tuple[str, int, int]] = ()


def tidy_cell(text: str) -> str:
    # A sheet holds the same few texts over and over.
    return sys.intern((text if text.isascii() and "\x1a" not in text else text.translate(_INVISIBLE)).strip())


def column_letters(column: int) -> str:
    """`A` for column 0, `AA` for column 26."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


@lru_cache(maxsize=1024)
def column_index(letters: str) -> int:
    """0 for `A`, 26 for `AA`."""
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(letters[:9].upper()[::-1])) - 1


def row_of(line: int, cells: list[str]) -> Row:
    """A row that has no text of its own, so is shown as CSV."""
    texts = ('"' + cell.replace('"', '""') + '"' if re.search('[",\n]', cell) else cell for cell in cells)
    return Row(line, cells, ",".join(texts))


def past_limit(limit: int, what: str, line: int | None = None) -> Unreadable:
    return Unreadable(f"The sheet is past the limit of {limit:,} {what}. Split it into smaller files.", line)


def _cells(text: str, start: int, delimiter: str) -> tuple[list[str], str]:
    """The cells of the row that starts at a position, and its text."""
    line = next(_LINE.finditer(text, start))[0]
    if '"' in line:
        # Only a well-formed quotation may run on to further lines, so a stray quote never swallows the rows below.
        for span, strict in ((_MOST_LINES_IN_A_ROW, True), (0 if line.count('"') % 2 else 1, False)):
            following = (found[0] for found in islice(_LINE.finditer(text, start), span))
            reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=strict)
            try:
                return next(reader), "".join(found[0] for found in islice(_LINE.finditer(text, start), reader.line_num))
            except (csv.Error, StopIteration):
                continue
    return line.rstrip().rstrip(delimiter).split(delimiter, limits.SHEET_COLUMNS), line


def delimited_rows(text: str, delimiter: str) -> Iterator[Row]:
    filled = re.compile(rf'[^\s"{re.escape(delimiter)}][^\n]*')
    if next(islice(filled.finditer(text), limits.SHEET_ROWS, None), None):
        raise past_limit(limits.SHEET_ROWS, "filled rows")
    position, line = 0, 1
    while found := filled.search(text, position):
        start = max(text.rfind("\n", position, found.start()) + 1, position)
        line += text.count("\n", position, start)
        cells, written = _cells(text, start, delimiter)
        if len(cells) > limits.SHEET_COLUMNS:
            raise past_limit(limits.SHEET_COLUMNS, "columns", line)
        if any(cells := [tidy_cell(cell) for cell in cells]):
            yield Row(line, cells, written.removesuffix("\n"))
        position, line = start + len(written), line + written.count("\n")
