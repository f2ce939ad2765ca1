"""Tables for a terminal and for a spreadsheet."""

import csv
import io
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING, Any

from ukarec.formats.spreadsheet_text import as_text_cell
from ukarec.render.terminal import Style, padded, printable, width_of

if TYPE_CHECKING:
    from ukarec.stats import Column, Table

UNKNOWN = "-"
_GAP = "  "
_WORDS = ("false", "true")
_LEGEND = "In brackets is the range that the true figure is likely (95%) to lie in; after it, the cases counted."


def _parts(value: Any, kind: str) -> list[str]:
    if value is None:
        return [UNKNOWN]
    if kind == "rate":
        return [f"{value.value:.0%}", f"({100 * value.low:.0f}-{100 * value.high:.0f})", "of", f"{value.n:,}"]
    if kind == "mean":
        joint = " to " if value.low is not None and value.low < 0 else "-"
        interval = "" if value.low is None else f"({value.low:.2f}{joint}{value.high:.2f})"
        return [f"{value.value:.2f}", interval, "of", f"{value.n:,}"]
    if isinstance(value, float):
        return [f"{value:.0f}" if abs(value) >= 1000 else f"{value:g}"]
    return [printable(str(value))]


def cell_text(value: Any, kind: str) -> str:
    """One cell: `55% (40-69) of 42` for a rate."""
    return " ".join(filter(None, _parts(value, kind)))


def _right(text: str, width: int) -> str:
    return " " * (width - width_of(text)) + text


def _block(column: "Column", rows: Sequence[dict[str, Any]]) -> tuple[list[str], list[str]]:
    """A column's heading and cells, all of one width. The parts of its estimates line up."""
    cells = [_parts(row[column.name], column.kind) for row in rows]
    widths = [max(map(width_of, parts)) for parts in zip_longest(*cells, fillvalue="")]
    align = padded if column.kind == "text" else _right
    texts = [
        " ".join(align(part, width) for part, width in zip_longest(cell, widths, fillvalue="") if width)  # type: ignore[arg-type]
        for cell in cells
    ]
    width = max(*map(width_of, texts), *map(len, column.heading.split()))
    heading = textwrap.wrap(column.heading, width)
    align = _right if column.kind in ("count", "number") else padded
    return [align(line, width) for line in heading], [align(text, width) for text in texts]


def _side_by_side(blocks: list[tuple[list[str], list[str]]], style: Style) -> Iterator[str]:
    depth = max(len(heading) for heading, _ in blocks)
    headings = [[" " * len(heading[0])] * (depth - len(heading)) + heading for heading, _ in blocks]
    for line in zip(*headings, strict=True):
        yield style.line(_GAP.join(line).rstrip(), bold=True)
    for line in zip(*(cells for _, cells in blocks), strict=True):
        yield style.line(_GAP.join(line).rstrip())


def grid_lines(columns: Sequence["Column"], rows: Sequence[dict[str, Any]], style: Style) -> Iterator[str]:
    return _side_by_side([_block(column, rows) for column in columns], style)


def table_lines(table: "Table", style: Style, width: int) -> Iterator[str]:
    """A wide table comes in parts that fit, each with the names again. A column with nothing known is left out."""
    if not table.rows:
        return
    known = [column for column in table.columns if any(row[column.name] is not None for row in table.rows)]
    blocks = {column: _block(column, table.rows) for column in known}
    names = [column for column in known if not column.group]

    def fits(part: list["Column"]) -> bool:
        return sum(len(blocks[column][0][0] + _GAP) for column in names + part) - len(_GAP) <= width

    parts: list[list[Column]] = []
    for _, group in groupby((column for column in known if column.group), lambda column: column.group):
        parts.append([])
        for column in group:
            if parts[-1] and not fits([*parts[-1], column]):
                parts.append([])
            parts[-1].append(column)
    for place, part in enumerate(parts or [[]]):
        yield from [""] * bool(place)
        yield style.line(f"{table.title}: {part[0].group.lower()}" if len(parts) > 1 else table.title, "cyan", True)
        yield from _side_by_side([blocks[column] for column in names + part], style)
    footer = [_LEGEND] * any(column.kind in ("rate", "mean") for column in known)
    if missing := [column.heading.lower() for column in table.columns if column not in blocks]:
        footer.append(f"The records do not tell: {'; '.join(dict.fromkeys(missing))}.")
    yield from [""] * bool(footer)
    yield from (style.line(line, dim=True) for text in footer for line in textwrap.wrap(text, max(width, 20)))


def csv_lines(names: Sequence[str], rows: Iterable[Iterable[Any]], marked: bool) -> Iterator[str]:
    """Unknown is an empty cell. `marked` starts with the mark that makes Excel read macrons rightly."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(names)
    yield "\ufeff" * marked + buffer.getvalue()
    for row in rows:
        buffer.seek(0)
        buffer.truncate()
        writer.writerow(
            [as_text_cell(cell) if type(cell) is str else _WORDS[cell] if type(cell) is bool else cell for cell in row]
        )
        yield buffer.getvalue()
