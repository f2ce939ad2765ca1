"""A workbook's cells, through python-calamine.

It lays a worksheet out as one block and aborts the process if that does not fit, and it tells nothing of formulas. So
the XML is surveyed first.
"""

import io
import re
import zipfile
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from typing import Any
from xml.parsers import expat

from ukarec.formats.grids.grid import (
    Grid,
    Row,
    Spanned,
    Uncalculated,
    Unconfirmed,
    column_index,
    column_letters,
    past_limit,
    row_of,
    tidy_cell,
)
from ukarec.formats.source import Unreadable
from ukarec.formats.zip_kinds import why_not_a_workbook
from ukarec.model import limits
from ukarec.model.errors import listed, quoted
from ukarec.model.names import name_key

_Span = tuple[tuple[int, int], tuple[int, int]]
# calamine reports a password only for a file on disk, so the signs of one are looked for here.
_ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")
# The record that opens a workbook (BOF), perhaps WriteProtect, and then FilePass.
_ENCRYPTED_XLS = re.compile(rb"\x09\x08\x10\x00\x00\x06\x05\x00.{12}(?:\x86\x00\x00\x00)?\x2f\x00", re.DOTALL)
_HAS_PASSWORD = "The workbook is password-protected. Save it with no password."


class _Survey:
    """Where a worksheet's cells are, counted from 0, and which of them are formulas, errors or marked."""

    def __init__(self, struck_styles: Collection[str] = ()) -> None:
        self.struck_styles, self.row_mark, self.mark = struck_styles, "", ""
        #: The first column of a row that has some mark.
        self.marks: dict[tuple[str, int], int] = {}
        self.row = self.column = -1
        self.height = self.width = self.cells = self.in_row = 0
        self.type, self.rows, self.columns = "", 1, 1
        #: The type of each formula's saved value.
        self.formulas: defaultdict[int, dict[int, str]] = defaultdict(dict)
        self.merged: list[_Span] = []

    def xlsx(self, tag: str, keys: dict[str, str]) -> None:
        if tag == "c":
            self.cells, self.in_row, self.type = self.cells + 1, self.in_row + 1, keys.get("t", "")
            self.column += 1
            self.mark = "struck" if keys.get("s") in self.struck_styles else self.row_mark
            if place := keys.get("r"):
                letters = place.rstrip("0123456789")
                self.row, self.column = int(place[len(letters) :]) - 1, column_index(letters)
            if self.in_row > limits.SHEET_COLUMNS or self.cells > limits.WORKBOOK_CELLS:
                raise _too_large(self.row, self.column)
        elif tag == "row":
            self.row, self.column, self.in_row = int(keys.get("r", self.row + 2)) - 1, -1, 0
            self.row_mark = "hidden" * (keys.get("hidden") in ("1", "true"))
        elif tag == "comment" and (found := re.fullmatch("([A-Z]+)([0-9]+)", keys.get("ref", ""))):
            self.marks.setdefault(("commented", int(found[2]) - 1), column_index(found[1]))
        elif tag in ("v", "is", "f"):
            self._reach(self.row, self.column)
            if tag == "f" or self.type == "e":
                self.formulas[self.row][self.column] = self.type

    def ods(self, tag: str, keys: dict[str, str]) -> None:
        keys = {key.replace("calcext:value-", "").rpartition(":")[2]: value for key, value in keys.items()}
        if tag == "table-row":
            self.row, self.rows = self.row + self.rows, int(keys.get("number-rows-repeated", 1))
            self.column, self.columns = -1, 1
            self.row_mark = "hidden" * (keys.get("visibility") in ("collapse", "filter"))
        elif tag == "annotation":
            self.marks.setdefault(("commented", self.row), self.column)
        elif tag in ("table-cell", "covered-table-cell"):
            self.column, self.columns = self.column + self.columns, int(keys.get("number-columns-repeated", 1))
            self.mark = "struck" if keys.get("style-name") in self.struck_styles else self.row_mark
            if self.column >= limits.SHEET_COLUMNS:
                raise _too_large(self.row, self.column)
            if any(key.endswith(("value", "value-type", "formula")) for key in keys):
                self._reach(self.row + self.rows - 1, self.column + self.columns - 1)
            if "formula" in keys and (keys.get("type") == "error" or "value-type" not in keys):
                self.formulas[self.row][self.column] = "e" if "type" in keys else ""
            if (rows := int(keys.get("number-rows-spanned", 1))) > 1:
                self.merged.append(((self.row, self.column), (self.row + rows - 1, self.column)))

    def _reach(self, row: int, column: int) -> None:
        if self.mark:
            self.marks.setdefault((self.mark, row), column)
        if row >= self.height or column >= self.width:
            self.height, self.width = max(self.height, row + 1), max(self.width, column + 1)
            if self.height * self.width > limits.WORKBOOK_CELLS or self.width > limits.SHEET_COLUMNS:
                raise _too_large(row, column)


def _too_large(row: int, column: int) -> Unreadable:
    return Unreadable(
        f"At {column_letters(column)}{row + 1} a worksheet is past the limit of {limits.SHEET_COLUMNS:,} columns or "
        f"{limits.WORKBOOK_CELLS:,} cells, counting empty ones. Delete the unused rows and columns, or save it as CSV."
    )


def _walk(packed: zipfile.ZipFile, part: str, visit: Callable[[str, dict[str, str]], object]) -> None:
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, keys: visit(tag[tag.find(":") + 1 :], keys)
    with packed.open(part) as file:
        # expat reads a long token again with each piece, so the pieces are large.
        while block := file.read(4 * limits.MEGABYTE):
            parser.Parse(block)


def _survey(packed: zipfile.ZipFile) -> tuple[dict[str, _Survey], bool]:
    """Each worksheet by name, and whether the workbook asks to be calculated again on opening."""
    parts = {part.filename.lower(): part for part in packed.infolist()}
    # zipfile never unpacks more than a part declares. Worksheets are streamed, and the other parts held whole.
    held = sum(part.file_size for name, part in parts.items() if "/worksheets/" not in name)
    for size, limit in (
        (held, limits.XLSX_UNPACKED_BYTES),
        (sum(p.file_size for p in parts.values()), limits.WORKSHEET_BYTES),
    ):
        if size > limit:
            raise Unreadable(f"The workbook unpacks past the limit of {limit // limits.MEGABYTE} MB. Save it as CSV.")
    if "meta-inf/manifest.xml" in parts and b"encryption-data" in packed.read(parts["meta-inf/manifest.xml"]):
        raise Unreadable(_HAS_PASSWORD)
    if "mimetype" in parts and b"opendocument.spreadsheet" in packed.read(parts["mimetype"]):
        return _survey_ods(packed), False
    if "xl/workbook.xml" not in parts:
        raise Unreadable(why_not_a_workbook(parts))
    return _survey_xlsx(packed, parts)


def _survey_ods(packed: zipfile.ZipFile) -> dict[str, _Survey]:
    surveys, opened, style, struck = dict[str, _Survey](), _Survey(), "", set[str]()

    def visit(tag: str, keys: dict[str, str]) -> None:
        nonlocal opened, style
        if tag == "table":
            opened = surveys.setdefault(keys.get("table:name", ""), _Survey(struck))
        elif tag == "style":
            style = keys.get("style:name", "")
        elif keys.get("style:text-line-through-style", "none") != "none":
            struck.add(style)
        opened.ods(tag, keys)

    _walk(packed, "content.xml", visit)
    return surveys


def _struck_styles(packed: zipfile.ZipFile, part: zipfile.ZipInfo | None) -> set[str]:
    """The numbers of the cell styles whose font is struck through."""
    lists: dict[str, list[str]] = {}
    current: list[str] = []

    def visit(tag: str, keys: dict[str, str]) -> None:
        nonlocal current
        if tag in ("fonts", "cellStyleXfs", "cellXfs", "dxfs"):
            current = lists.setdefault(tag, [])
        elif tag in ("font", "xf"):
            current.append(keys.get("fontId", ""))
        elif tag == "strike" and keys.get("val") not in ("0", "false"):
            current[-1:] = ["struck"]

    if part:
        _walk(packed, part.filename, visit)
    fonts = {str(number) for number, font in enumerate(lists.get("fonts", ())) if font}
    return {str(number) for number, font in enumerate(lists.get("cellXfs", ())) if font in fonts}


def _survey_xlsx(packed: zipfile.ZipFile, parts: dict[str, zipfile.ZipInfo]) -> tuple[dict[str, _Survey], bool]:
    def tags_in(*names: str) -> defaultdict[str, list[dict[str, str]]]:
        tags: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
        for name in names:
            _walk(packed, parts.pop(name).filename, lambda tag, keys: tags[tag].append(keys))
        return tags

    def path(link: dict[str, str]) -> str:
        return re.sub(r"^(?:\.\.)?/?(xl/)?", "xl/", link["Target"].lower())

    tags = tags_in("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    surveys, struck = dict[str, _Survey](), _struck_styles(packed, parts.get("xl/styles.xml"))
    if len(tags["sheet"]) > limits.WORKSHEETS:
        raise past_limit(limits.WORKSHEETS, "worksheets")
    targets = {link["Id"]: path(link) for link in tags["Relationship"]}
    for sheet in tags["sheet"]:
        target = targets[next(value for key, value in sheet.items() if key.endswith(":id"))]
        links = tags_in(*parts.keys() & {"{}/_rels/{}.rels".format(*target.rsplit("/", 1))})["Relationship"]
        comments = parts.keys() & {path(link) for link in links if link.get("Type", "").endswith("/comments")}
        for name in (target, *comments):
            _walk(packed, parts.pop(name).filename, surveys.setdefault(sheet["name"], _Survey(struck)).xlsx)
    return surveys, any(keys.get("fullCalcOnLoad") in ("1", "true") for keys in tags["calcPr"])


def worksheets(data: bytes, only: Sequence[str], also: Sequence[str] = ()) -> list[Grid]:
    """The worksheets, with the cells of `only` some, or else of all but the hidden that are not `also` wanted."""
    from python_calamine import CalamineWorkbook

    try:
        surveys, is_stale = _survey(zipfile.ZipFile(io.BytesIO(data))) if data[:2] == b"PK" else ({}, False)
        if sum(survey.height * survey.width for survey in surveys.values()) > limits.WORKBOOK_CELLS:
            raise past_limit(limits.WORKBOOK_CELLS, "cells, counting empty ones")
        book, grids, room = CalamineWorkbook.from_filelike(io.BytesIO(data)), [], limits.SHEET_ROWS
        for name, is_hidden in _names(book, only).items():
            is_wanted = name_key(name) in map(name_key, only or also) or not (only or is_hidden)
            survey = surveys.get(name) or _Survey()
            rows = _rows(book, name, survey, is_stale, room) if is_wanted else []
            room -= len(rows)
            marks = [(mark, row + 1, column) for (mark, row), column in survey.marks.items() if rows]
            if rows or not is_wanted:
                grids.append(Grid(name, rows, is_hidden, is_stale and bool(survey.formulas), marks))
    except (Unreadable, MemoryError, KeyboardInterrupt):
        raise
    except BaseException:  # A panic in calamine is no Exception.
        if _ENCRYPTED_XLSX in data or _ENCRYPTED_XLS.search(data):
            raise Unreadable(_HAS_PASSWORD) from None
        raise Unreadable("The workbook is damaged or is not xlsx, xls or ods. Save it as .xlsx or .csv.") from None
    return grids


def _names(book: Any, wanted: Sequence[str]) -> dict[str, bool]:
    """Whether each worksheet is hidden."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = {one.name: one.visible for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet}
    if missing := [name for name in wanted if name_key(name) not in map(name_key, sheets)]:
        names = listed(map(quoted, list(sheets)[:30]), "or")
        raise Unreadable(f"There is no worksheet {quoted(missing[0])}. Choose from {names}.")
    return {name: visible != SheetVisibleEnum.Visible for name, visible in sheets.items()}


def _sheet_and_merges(book: Any, name: str, survey: _Survey) -> tuple[Any, list[_Span]]:
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # An ods, whose merged cells the survey has found.
        return book.get_sheet_by_name(name, load_merged_cells=False), survey.merged
    return sheet, sheet.merged_cell_ranges


def _rows(book: Any, name: str, survey: _Survey, is_stale: bool, room: int) -> list[Row]:
    sheet, merges = _sheet_and_merges(book, name, survey)
    found: dict[int, list[str]] = {}
    for index, values in enumerate(sheet.iter_rows() if sheet.start else ()):
        if values.count("") < len(values):
            # Rows come from the first, but columns only from the first that is used.
            found[index] = [""] * (sheet.end[1] + 1 - len(values)) + [_text(value) for value in values]
            if len(found) > room:
                raise past_limit(limits.SHEET_ROWS, "filled rows")
    _mark_formulas(found, survey, is_stale)
    indexes = sorted(index for index, cells in found.items() if any(cells))
    for (top, column), (bottom, _) in merges:
        # A merged cell holds for every row that it spans.
        for index in indexes[bisect_left(indexes, top + 1) : bisect_left(indexes, bottom + 1)]:
            if column < min(len(found[index]), len(found.get(top, ()))):
                text = found[top][column]
                found[index][column] = Spanned(text) if type(text) is str else text
    return [row_of(index + 1, found[index]) for index in indexes]


def _mark_formulas(found: dict[int, list[str]], survey: _Survey, is_stale: bool) -> None:
    """Programs that cannot calculate save a formula with no value or with 0, and mark the workbook as stale."""
    zeros, has_values = [], False
    for index, types in survey.formulas.items():
        cells = found.setdefault(index, [])
        cells += [""] * (max(types) + 1 - len(cells))
        for column, kind in types.items():
            if kind == "e" or (not cells[column] and kind != "str"):
                cells[column] = Uncalculated("#ERROR" if kind == "e" else "=")
            elif is_stale and cells[column] == "0":
                zeros.append((cells, column))
            else:
                has_values = True
    for cells, column in zeros:
        cells[column] = Unconfirmed("0") if has_values else Uncalculated("=0")


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds" if value.second else "minutes").removesuffix("T00:00")
    if isinstance(value, float):
        # A spreadsheet's arithmetic leaves 6.999999999999999 for 7.
        value = int(near) if (near := round(value, 9)).is_integer() else value
    return tidy_cell(str(value).replace("\r\n", "\n").replace("\r", "\n"))
