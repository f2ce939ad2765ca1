"""Tables for a terminal and for a spreadsheet."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import Any, NamedTuple

import wcwidth
from tabulate import simple_separated_format, tabulate

from ukarec.formats.spreadsheet_text import csv_field
from ukarec.model.rounding import half_up
from ukarec.render.terminal import Style, printable
from ukarec.stats import Column, StatsTable
from ukarec.stats.figures import DROPPED, SECTION

UNKNOWN = "-"
_GAP = "  "
_LEGEND = "In brackets is the range that the true figure is likely (95%) to lie in; after it, the cases counted."


def _parts(value: Any, kind: str) -> list[str]:
    if value is None:
        return [UNKNOWN]
    if kind in ("rate", "mean"):
        figure, low, high = (one and half_up(one, 2) for one in (value.value, value.low, value.high))
        if kind == "rate":
            return [f"{figure:.0%}", f"({100 * low:.0f}-{high:.0%})", "of", f"{value.n:,}"]
        # Cases that are all alike tell nothing of the spread, and a width of 0 would claim certainty.
        interval = "" if value.low == value.high else f"({low:.2f}{' to ' if low < 0 else '-'}{high:.2f})"
        return [f"{figure:.2f}", interval, "of", f"{value.n:,}"]
    if kind == "flag":
        return ["yes" * value]
    if isinstance(value, float):
        return [f"{half_up(value):.0f}" if abs(value) >= 1000 else f"{half_up(value, 3):g}"]
    return [printable(str(value))]


def _cell_parts(row: dict[str, Any], column: Column) -> list[str]:
    value = row[column.name]
    is_average = column.name == "average" and value is not None
    parts = [f"{half_up(value, 2):.2f}"] if is_average else _parts(value, column.kind)
    return [f"[{parts[0]}]"] if column.name in row.get(DROPPED, ()) else parts


def aligned(rows: Iterable[Sequence[str]], alignments: Sequence[str], gap: str = _GAP) -> list[str]:
    """A line for each row of printable cells, with each column set `left` or `right`."""
    layout = simple_separated_format(gap)
    return tabulate(rows, (), layout, colalign=alignments, disable_numparse=True, preserve_whitespace=True).split("\n")


class _TextColumn(NamedTuple):
    heading: list[str]
    cells: list[str]
    width: int
    alignment: str


def _text_column(column: Column, rows: Sequence[dict[str, Any]]) -> _TextColumn:
    """A column with its heading wrapped to its width, and the parts of its estimates lined up."""
    split = zip_longest(*(_cell_parts(row, column) for row in rows), fillvalue="")
    parts = [part for part in split if any(part)] or [("",) * len(rows)]
    cells = aligned(zip(*parts, strict=True), ["right"] * len(parts), " ") if len(parts) > 1 else list(parts[0])
    heading = printable(column.heading)
    width = max(map(wcwidth.width, [*cells, *heading.split()]))
    alignment = "right" if column.kind in ("count", "number") else "left"
    return _TextColumn(textwrap.wrap(heading, width), cells, width, alignment)


def _side_by_side(columns: list[_TextColumn], style: Style) -> Iterator[str]:
    depth = max(len(column.heading) for column in columns)
    rows = zip(*([""] * (depth - len(one.heading)) + one.heading + one.cells for one in columns), strict=True)
    for place, line in enumerate(aligned(rows, [column.alignment for column in columns])):
        yield style.line(line, bold=place < depth)


def grid_lines(columns: Sequence[Column], rows: Sequence[dict[str, Any]], style: Style) -> Iterator[str]:
    return _side_by_side([_text_column(column, rows) for column in columns], style)


def _parts_that_fit(texts: dict[Column, _TextColumn], width: int) -> list[list[Column]]:
    """Each group of columns, split where it would be too wide, and led by the columns that name the rows."""
    names, parts = [column for column in texts if not column.group], list[list[Column]]()
    for column in (column for column in texts if column.group):
        longer = [*parts[-1], column] if parts and parts[-1][-1].group == column.group else []
        if longer and sum(texts[one].width + len(_GAP) for one in longer) - len(_GAP) <= width:
            parts[-1] = longer
        else:
            parts.append([*names, column])
    return parts or [names]


def _titled_lines(
    title: str, columns: list[Column], rows: list[dict[str, Any]], style: Style, width: int
) -> Iterator[str]:
    texts = {column: _text_column(column, rows) for column in columns}
    parts = _parts_that_fit(texts, width)
    for place, part in enumerate(parts):
        yield from [""] * bool(place)
        yield style.line(f"{title}: {part[-1].group.lower()}" if len(parts) > 1 else title, "cyan", True)
        yield from _side_by_side([texts[column] for column in part], style)


def table_lines(table: StatsTable, style: Style, width: int) -> Iterator[str]:
    """A table as text, in parts that fit the width. A column with nothing known is left out."""
    if not table.rows:
        return
    columns = [column for column in table.columns if column.name not in (DROPPED, SECTION)]
    known = [column for column in columns if any(row[column.name] is not None for row in table.rows)]
    for number, (section, rows) in enumerate(table.by_section()):
        yield from [""] * bool(number)
        yield from _titled_lines(", ".join(filter(None, [table.title, section])), known, rows, style, width)
    footer = [_LEGEND] * any(column.kind in ("rate", "mean") for column in known)
    footer += ["A night in square brackets does not count."] * any(row.get(DROPPED) for row in table.rows)
    if missing := [column.heading.lower() for column in columns if column not in known and column.group]:
        footer.append(f"The records do not tell: {'; '.join(dict.fromkeys(missing))}.")
    footer += filter(None, [table.sentence, *table.champions])
    yield from [""] * bool(footer)
    yield from (
        style.line(line, dim=True) for text in footer for line in textwrap.wrap(printable(text), max(width, 20))
    )


def csv_lines(
    names: Sequence[str], rows: Iterable[Iterable[Any]], marked: bool, on_terminal: bool = False
) -> Iterator[str]:
    """Rows as CSV, with None as an empty cell. `marked` starts with the mark that Excel needs for macrons."""
    text = lru_cache(maxsize=4096)(lambda cell: csv_field(printable(cell) if on_terminal else cell))
    by_type: dict[type, Callable[[Any], str]] = {
        str: text,
        bool: ("false", "true").__getitem__,
        list: lambda items: text(", ".join(items)),
        type(None): lambda _: "",
    }
    yield "\ufeff" * marked + ",".join(map(text, names)) + "\r\n"
    for row in rows:
        yield ",".join([by_type.get(type(one), str)(one) for one in row]) + "\r\n"


def table_csv_lines(table: StatsTable, to_file: bool, on_terminal: bool = False) -> Iterator[str]:
    """A table as CSV. A file has the mark that Excel needs only if it must, since it trips other programs."""
    rows = [list(table.flat(row).values()) for row in table.rows]
    texts = (cell for row in [table.flat_names, *rows] for cell in row if isinstance(cell, str))
    return csv_lines(table.flat_names, rows, to_file and not all(map(str.isascii, texts)), on_terminal)
