"""The rows of an xlsx workbook."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from typing import Any

from ukarec import limits
from ukarec.formats.sheets.grid import Row, Uncalculated, tidy_cell
from ukarec.formats.source import Unreadable


def worksheets(data: bytes) -> dict[str, list[Row]]:
    """The rows of each worksheet that has any, by its name."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            # zipfile never unpacks more than a part declares.
            if sum(part.file_size for part in packed.infolist()) > limits.XLSX_UNPACKED_BYTES:
                raise Unreadable(
                    f"The workbook unpacks past the limit of {limits.XLSX_UNPACKED_BYTES // limits.MEGABYTE} MB. "
                    "Save its score sheet as CSV."
                )
        with warnings.catch_warnings():
            # openpyxl warns of the formatting that it does not keep.
            warnings.simplefilter("ignore")
            grids = _texts(data)
    except (Unreadable, MemoryError):
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file.
        raise Unreadable(
            f"The workbook is damaged or is not xlsx ({type(error).__name__}). Save it again as .xlsx or .csv."
        ) from None
    found = {
        name: [Row(line, cells, _as_csv(cells)) for line, cells in rows.items() if any(cells)]
        for name, rows in grids.items()
    }
    return {name: rows for name, rows in found.items() if rows}


def _texts(data: bytes) -> dict[str, dict[int, list[str]]]:
    grids: dict[str, dict[int, list[str]]] = {}
    formulas = set()
    for name, line, cells in _rows(data, values=False):
        texts = [Uncalculated("=") if cell.data_type == "f" else _text(cell.value) for cell in cells]
        if any(texts):
            grids.setdefault(name, {})[line] = texts
        if any(isinstance(text, Uncalculated) for text in texts):
            formulas.add((name, line))
    # openpyxl gives either a formula or its saved value, so telling "no value" from "empty" takes two readings.
    for name, line, cells in _rows(data, values=True) if formulas else ():
        if (name, line) in formulas:
            for column, cell in enumerate(cells):
                if cell.value is not None or cell.data_type == "str":
                    grids[name][line][column] = _text(cell.value)
    return grids


def _rows(data: bytes, values: bool) -> Iterator[tuple[str, int, Any]]:
    from openpyxl import load_workbook

    count = 0
    with closing(load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)) as book:
        if len(book.worksheets) > limits.WORKSHEETS:
            raise Unreadable(f"The workbook is past the limit of {limits.WORKSHEETS} worksheets. Split it.")
        for sheet in book.worksheets:
            # A worksheet's stated size is often wrong, and would pad every row to it.
            sheet.reset_dimensions()
            for line, cells in enumerate(sheet.iter_rows(), 1):
                count += len(cells) or 1
                if count > limits.WORKBOOK_CELLS:
                    raise Unreadable(
                        f"The workbook is past the limit of {limits.WORKBOOK_CELLS:,} cells, counting empty ones. "
                        "Delete the unused rows and columns, or save its score sheet as CSV."
                    )
                if cells:
                    yield sheet.title, line, cells


def _text(value: object) -> str:
    if isinstance(value, datetime):
        if value.time() == time.min:
            return value.date().isoformat()
        return value.isoformat(timespec="seconds" if value.second else "minutes")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else tidy_cell(str(value))


def _as_csv(cells: list[str]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue().removesuffix("\n")
