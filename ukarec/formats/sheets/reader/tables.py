"""Find a mapping's tables among the cells, by their headings."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ukarec.formats.dates import is_date
from ukarec.formats.entry import Place
from ukarec.formats.grids.grid import EVERY_CELL, Grid, Row, column_letters, row_of
from ukarec.formats.sheets.mapping import TableMapping
from ukarec.formats.sheets.reader.cells import looks_numeric, plain
from ukarec.formats.sheets.reader.layout import TableLayout
from ukarec.formats.sheets.reader.titles import said_by, said_in
from ukarec.model.names import name_key

_MOST_TITLES = 4


@dataclass(eq=False)
class SheetTable:
    """`prefix` starts its cells' names, as `April!` does in a workbook of several worksheets."""

    worksheet: str
    prefix: str
    mapping: TableMapping
    #: The rows above its headings, the headings, and the rows below.
    above: list[Row]
    headings: list[Row]
    rows: list[Row] = field(default_factory=list)
    #: The lines on which its headings start again.
    repeats: set[int] = field(default_factory=set)
    #: Whether it starts on the first row of headings in its worksheet, and whether it is the only table there.
    is_first: bool = True
    is_alone: bool = True

    @cached_property
    def layout(self) -> TableLayout:
        return TableLayout(self.mapping)

    @property
    def line(self) -> int:
        return self.headings[-1].line if self.headings else self.rows[0].line

    def place(self, line: int, column: int | None = None) -> Place:
        if column is None and not self.prefix:
            return Place(line)
        return Place(line, f"{self.prefix}{column_letters(column or 0)}{line}")

    def key(self, column: int) -> str:
        """What an amendment calls a column of this table alone. Below the first table it has the heading's row."""
        return f"column {self.prefix}{column_letters(column)}{'' if self.is_first else self.line}"

    def plainest_key(self, column: int) -> str:
        """What an amendment calls it in every table with these headings: its heading, if no other column has that."""
        if self.prefix or not self.is_alone:
            return self.key(column).replace("column", "columns", 1)
        headings = {one.at: one.heading for one in self.mapping.columns}
        heading = headings.get(column, "")
        is_clear = 0 < len(heading) < 60 and heading.isprintable() and not set(heading) & set('"$`\\!')
        is_single = list(map(plain, headings.values())).count(plain(heading)) == 1
        return heading if is_clear and is_single else self.key(column)


def within(rows: Iterable[Row], span: Collection[int]) -> list[Row]:
    """The rows cut down to some columns. A line that only gives the date holds across the page."""
    kept, width = [], max(span) + 1
    for row in rows:
        if len(row.filled) == 1 and said_by(row.filled[0], True).keys() & {"date", "event"}:
            kept.append(row)
        elif any(cells := [text if column in span else "" for column, text in enumerate(row.cells[:width])]):
            kept.append(row_of(row.line, cells))
    return kept


def is_headed_by(table: TableMapping, rows: Sequence[Row]) -> bool:
    """Whether some rows start with a table's headings."""
    depth = table.heading_rows
    return 0 < depth <= len(rows) and all(
        plain(rows[depth - 1].cell(column.at)) == plain(column.heading)
        and (depth == 1 or plain(rows[0].cell(column.at)) == plain(column.above))
        for column in table.columns
    )


def heading_rows(rows: Sequence[Row], tables: Sequence[TableMapping]) -> Iterator[tuple[int, list[TableMapping]]]:
    """The index of each row that starts some tables' headings. Of two that overlap, the wider is meant."""
    by_first_cell: defaultdict[int, defaultdict[str, list[TableMapping]]] = defaultdict(lambda: defaultdict(list))
    for table in tables:
        tops = [(one.at, one.above if table.heading_rows == 2 else one.heading) for one in table.columns]
        for at, text in [top for top in tops if top[1]][:1]:
            by_first_cell[at][plain(text)].append(table)
    after = 0
    for index, row in enumerate(rows):
        likely = [table for at, known in by_first_cell.items() for table in known.get(plain(row.cell(at)), ())]
        if likely and index >= after:
            found: list[TableMapping] = []
            for table in sorted(likely, key=lambda one: (-one.heading_rows, -len(one.columns), not one.worksheet)):
                if is_headed_by(table, rows[index : index + 2]) and not any(_span(table) <= _span(t) for t in found):
                    found.append(table)
            if found:
                after = index + found[0].heading_rows
                yield index, sorted(found, key=lambda table: max(_span(table)))


def _span(table: TableMapping) -> set[int]:
    return {column.at for column in table.columns}


def _is_a_title(row: Row, headings: Row) -> bool:
    has_figures = any(looks_numeric(text) and not is_date(text) for text in row.filled)
    return len(row.filled) * 2 <= len(headings.filled) and not has_figures


def _tables_at(grid: Grid, prefix: str, mappings: list[TableMapping], rows: Sequence[list[Row]]) -> list[SheetTable]:
    """The tables that stand side by side in some rows: those above, the headings and those below."""
    above, headings, body = rows
    if len(mappings) == 1:
        return [SheetTable(grid.name, prefix, mappings[0], above, headings, body)]
    # Cells that are under no table's headings go with the last, to be reported.
    width = max(len(row.cells) for part in rows for row in part)
    spans = list(map(_span, mappings))
    spans[-1] |= set(range(width)).difference(*spans)
    return [
        SheetTable(grid.name, prefix, mapping, within(above, span), within(headings, span), within(body, span))
        for mapping, span in zip(mappings, spans, strict=True)
    ]


def tables_in(grid: Grid, prefix: str, mappings: Sequence[TableMapping]) -> list[SheetTable]:
    """A table runs from its headings to the next table's titles. Its own headings may come again."""
    rows = grid.rows
    mappings = [one for one in mappings if not one.worksheet or name_key(one.worksheet) == name_key(grid.name)]
    starts: list[tuple[int, list[TableMapping]]] = []
    repeats = set()
    for index, found in heading_rows(rows, mappings):
        if starts and starts[-1][1] == found:
            repeats |= {row.line for row in rows[index : index + found[0].heading_rows]}
        else:
            starts.append((index, found))
    if not starts:
        unheaded = sorted((one for one in mappings if not one.heading_rows), key=lambda one: not one.worksheet)
        return [SheetTable(grid.name, prefix, one, [], [], rows) for one in unheaded[:1] if rows]
    tables: list[SheetTable] = []
    dating = [row for row in rows[: starts[0][0]] if "date" in said_in(row, True)]
    top = 0
    for (index, found), (following, _) in zip(starts, [*starts[1:], (len(rows), None)], strict=True):
        body, end = index + found[0].heading_rows, following
        while max(body, following - _MOST_TITLES) < end < len(rows) and _is_a_title(rows[end - 1], rows[following]):
            end -= 1
        above = [*dating, *rows[top:index]] if tables else rows[:index]
        for table in _tables_at(grid, prefix, found, (above, rows[index:body], rows[body:end])):
            table.repeats, table.is_first = repeats, not top
            tables.append(table)
        top = end
    for table in tables:
        table.is_alone = len(tables) == 1
        for row in (row for row in table.rows if row.line in repeats):
            row.used = EVERY_CELL
    return tables
