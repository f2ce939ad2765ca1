"""Tables as an xlsx workbook, in which names stay text."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ukarec.model.errors import UkarecError
from ukarec.render.terminal import printable
from ukarec.stats import Column, StatsTable
from ukarec.stats.figures import DROPPED

_MOST_ROWS, _MOST_COLUMNS, _TITLE_CHARACTERS = 1_048_576, 16_384, 31
_WIDTHS = (7, 40)
_ESTIMATE_PARTS = ("", ": of", ": low", ": high")
_NUMBER_FORMATS = {"rate": "0%", "mean": "0.00"}


def _storable(text: str) -> str:
    """Text without the characters that XML cannot hold."""
    return printable(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")


class _Workbook:
    """Written a row at a time, so that a long table needs little memory."""

    def __init__(self) -> None:
        import openpyxl

        self._book = openpyxl.Workbook(write_only=True)
        self._rows = 0

    def start_sheet(self, title: str, headings: Sequence[str], widths: Sequence[int], fixed_columns: int = 0) -> None:
        from openpyxl.utils import get_column_letter

        if len(headings) > _MOST_COLUMNS:
            raise UkarecError(f"A worksheet holds only {_MOST_COLUMNS:,} columns. Write CSV, or choose fewer games.")
        self._sheet = self._book.create_sheet(re.sub(r"[\\/*?:\[\]']", "", printable(title))[:_TITLE_CHARACTERS])
        for number, width in enumerate(widths, 1):
            self._sheet.column_dimensions[get_column_letter(number)].width = min(max(width, _WIDTHS[0]), _WIDTHS[1]) + 2
        self._sheet.freeze_panes = f"{get_column_letter(fixed_columns + 1)}2"
        self._rows = 0
        self.add_row(self.cell(heading, bold=True) for heading in headings)

    def cell(self, value: Any, number_format: str | None = None, **font: bool) -> Any:
        from openpyxl.cell import WriteOnlyCell
        from openpyxl.styles import Font

        if not isinstance(value, str) and not number_format and not any(font.values()):
            return value
        cell = WriteOnlyCell(self._sheet, _storable(value) if isinstance(value, str) else value)
        if isinstance(value, str):
            # Otherwise "=1+1" is stored as a formula and "#N/A" as an error; and an edited "007" becomes 7.
            cell.data_type, cell.number_format = "s", "@"
        elif number_format:
            cell.number_format = number_format
        if any(font.values()):
            cell.font = Font(name="Calibri", size=11, b=font.get("bold"), strike=font.get("struck"))
        return cell

    def add_row(self, cells: Iterable[Any]) -> None:
        self._rows += 1
        if self._rows > _MOST_ROWS:
            self._sheet.close()
            raise UkarecError(f"A worksheet holds only {_MOST_ROWS:,} rows. Write CSV, or choose fewer games.")
        self._sheet.append(list(cells))

    def saved(self) -> bytes:
        file = io.BytesIO()
        self._book.save(file)
        return file.getvalue()


def _headings(column: Column) -> list[str]:
    return [column.heading + part for part in _ESTIMATE_PARTS] if column.kind in _NUMBER_FORMATS else [column.heading]


def _cells(book: _Workbook, column: Column, row: dict[str, Any]) -> Iterator[Any]:
    value = row[column.name]
    if number_format := _NUMBER_FORMATS.get(column.kind):
        for part, figure in zip(_ESTIMATE_PARTS, value or [None] * len(_ESTIMATE_PARTS), strict=True):
            yield book.cell(figure, None if part == ": of" else number_format)
    elif column.kind == "columns":
        yield book.cell(", ".join(value) or None)
    elif column.kind == "flag":
        yield book.cell("yes" if value else None)
    else:
        yield book.cell(value, struck=column.name in row.get(DROPPED, ()))


def tables_workbook(tables: Iterable[StatsTable], about: Sequence[str]) -> bytes:
    """A worksheet for each table, with `about` and its notes underneath. A night that does not count is struck out."""
    book = _Workbook()
    for table in tables:
        headings, widths = [], []
        for column in table.columns:
            texts = [str(row[column.name]) for row in table.rows] if column.kind in ("text", "columns") else []
            headings += _headings(column)
            widths += [max(map(len, [heading, *texts])) for heading in _headings(column)]
        book.start_sheet(table.title, headings, widths, sum(not column.group for column in table.columns))
        for row in table.rows:
            book.add_row(cell for column in table.columns for cell in _cells(book, column, row))
        for note in [None, *about, *table.notes]:
            book.add_row([book.cell(note)])
    return book.saved()


def rows_workbook(title: str, names: Sequence[str], rows: Iterable[Iterable[Any]], about: str) -> bytes:
    """A worksheet of nothing but rows, which a program can read, and then one that says what they are."""
    book = _Workbook()
    book.start_sheet(title, names, list(map(len, names)))
    for row in rows:
        book.add_row(map(book.cell, row))
    book.start_sheet("About", [about], [len(about)])
    return book.saved()
