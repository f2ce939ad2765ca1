"""A table of statistics as the cells of a page."""

from collections.abc import Collection
from itertools import groupby
from typing import Any, NamedTuple

from ukarec.app.standings.scope import night_text
from ukarec.model.names import guest_in
from ukarec.render.print_parts import print_parts
from ukarec.render.report_tables import cell_of
from ukarec.stats import Column, StatsTable
from ukarec.stats.figures import SECTION, section_title

_PEOPLE = ("player", "partner", "opponent")
_FIRST = ("match_points", "average")


class ShownCell(NamedTuple):
    text: str
    detail: str
    is_dropped: bool


class ShownRow(NamedTuple):
    rank: int | None
    #: Each name, and whether it is a player's.
    names: list[tuple[str, bool]]
    cells: list[ShownCell]
    is_champion: bool
    section: str


class ShownTable(NamedTuple):
    title: str
    is_ranked: bool
    name_heading: str
    #: What goes between a row's names.
    joiner: str
    headings: list[str]
    #: The title of the run that each column is in.
    groups: list[str]
    rows: list[ShownRow]
    rows_left_out: int

    @property
    def parts_on_paper(self) -> list[range]:
        names = (self.joiner.join(name for name, _ in row.names) for row in self.rows)
        return print_parts(names, self.headings, [row.cells for row in self.rows], type_size=9.5)

    def group_spans(self, columns: range) -> list[tuple[str, int]]:
        """The title of each run of these columns, and how many it has."""
        return [(title, len(list(run))) for title, run in groupby(self.groups[at] for at in columns)]


def _is_a_member(row: dict[str, Any], column: Column) -> bool:
    return column.name in _PEOPLE and not guest_in(row[column.name], marked_only=True)


def _says_something(column: Column, rows: list[dict[str, Any]]) -> bool:
    return any(row[column.name] if column.name == "draws" else row[column.name] is not None for row in rows)


def _figures(columns: list[Column], rows: list[dict[str, Any]]) -> list[Column]:
    """The columns that the records can fill, with what ranks first, where a phone shows it."""
    kept = (one for one in columns if one.group and one.kind not in ("flag", "columns") and _says_something(one, rows))
    return sorted(kept, key=lambda one: one.name not in _FIRST)


def _cell(row: dict[str, Any], column: Column) -> ShownCell:
    value, is_dropped = row[column.name], column.name in row.get("dropped", ())
    if isinstance(value, str):
        return ShownCell(value, "", False)
    cell = cell_of(value, column)
    return ShownCell(cell.text, cell.detail, is_dropped)


def shown(table: StatsTable, most: int | None = None, without: Collection[str] = ()) -> ShownTable:
    """The first `most` rows, `without` the columns so named."""
    columns = [column for column in table.columns if column.name not in without]
    naming = [column for column in columns if not column.group and column.name not in ("rank", SECTION)]
    figures = _figures(columns, table.rows)
    rows = [
        ShownRow(
            row.get("rank"),
            [(str(row[one.name]), _is_a_member(row, one)) for one in naming if row[one.name] is not None],
            [_cell(row, column) for column in figures],
            bool(row.get("champion")),
            section_title(row),
        )
        for row in table.rows[:most]
    ]
    is_pair = [column.name for column in naming] == ["player", "partner"]
    return ShownTable(
        table.title,
        any(column.name == "rank" for column in columns),
        "Pair" if is_pair else " and ".join(column.heading for column in naming).capitalize(),
        " & " if is_pair else " v " if naming and naming[-1].name == "opponent" else ", ",
        [night_text(column.heading) for column in figures],
        [column.group for column in figures],
        rows,
        len(table.rows) - len(rows),
    )
