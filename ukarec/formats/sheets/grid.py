"""A sheet's rows of text, and how to get them from delimited text."""

import csv
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ukarec import limits
from ukarec.formats.source import Unreadable

DELIMITERS = ",;\t|"
_MOST_LINES_IN_A_ROW = 200
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))


class Uncalculated(str):
    """A workbook's formula that was saved without its value."""

    __slots__ = ()


class Row(NamedTuple):
    """A row that is not blank. `text` is how the source has it."""

    line: int
    cells: Sequence[str]
    text: str

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def tidy_cell(text: str) -> str:
    return (text if text.isascii() and "\x1a" not in text else text.translate(_INVISIBLE)).strip()


def column_letters(column: int) -> str:
    """`A` for column 0, `AA` for column 26."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _cells(lines: list[str], start: int, delimiter: str) -> tuple[list[str], int]:
    """The cells of the row that starts at a line, and how many lines it takes."""
    line = lines[start]
    if '"' in line:
        # Only a well-formed quotation may run on to further lines, so a stray quote never swallows the rows below.
        for span, strict in ((_MOST_LINES_IN_A_ROW, True), (0 if line.count('"') % 2 else 1, False)):
            following = (lines[index] + "\n" for index in range(start, min(start + span, len(lines))))
            reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=strict)
            try:
                return next(reader), reader.line_num
            except (csv.Error, StopIteration):
                continue
    return line.split(delimiter, limits.SHEET_COLUMNS), 1


def delimited_rows(text: str, delimiter: str) -> Iterator[Row]:
    lines = text.removesuffix("\n").split("\n", limits.SHEET_ROWS)
    if len(lines) > limits.SHEET_ROWS:
        raise Unreadable(f"The sheet is past the limit of {limits.SHEET_ROWS:,} rows. Split it into smaller files.")
    start = 0
    while start < len(lines):
        cells, taken = _cells(lines, start, delimiter)
        if len(cells) > limits.SHEET_COLUMNS:
            raise Unreadable(
                f"This row is past the limit of {limits.SHEET_COLUMNS:,} columns. Check the file.", start + 1
            )
        if any(cells) and any(cells := [tidy_cell(cell) for cell in cells]):
            yield Row(start + 1, cells, "\n".join(lines[start : start + taken]))
        start += taken
