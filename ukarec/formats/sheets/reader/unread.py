"""Name every filled cell that nothing took. It is a warning, unless the mapping or the manual explains it."""

from collections import defaultdict
from collections.abc import Sequence

from ukarec.formats.dates import is_date
from ukarec.formats.entry import Place
from ukarec.formats.grids.grid import EVERY_CELL, Grid, Row, column_letters
from ukarec.formats.sheets.mapping.meanings import IGNORE, IGNORE_TABLE, UNEXPLAINED
from ukarec.formats.sheets.reader.cells import looks_numeric, says_nothing
from ukarec.formats.sheets.reader.layout import OCCASION
from ukarec.formats.sheets.reader.lines import is_a_total_word, is_ignored
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.model.errors import Suggestion, quoted
from ukarec.model.findings import Severity

_MOST_COLUMNS, _MOST_ROWS = 30, 12
_MARKS: dict[str, tuple[str, Severity, str]] = {
    "struck": ("rows_disagree", "warning", "Cells are read although struck out ({}). Delete what should not count."),
    "hidden": ("assumed", "note", "Hidden rows are read like any others ({})."),
    "commented": ("not_read", "note", "Comments attached to cells are not read ({})."),
}


def _range(table: SheetTable, rows: Sequence[Row], columns: Sequence[int]) -> str:
    first, last = (f"{column_letters(columns[at])}{rows[at].line}" for at in (0, -1))
    return table.prefix + (first if first == last else f"{first}:{last}")


def _untaken(row: Row) -> list[int]:
    return [at for at, text in enumerate(row.cells) if text and not row.used >> at & 1 and not says_nothing(text)]


def name_worksheet(grid: Grid, prefix: str, is_read: bool, notes: Notes) -> None:
    if not is_read:
        text = "Hidden worksheets are left out: {}." if grid.is_hidden else "Worksheets are left out, as chosen: {}."
        offer = Suggestion("sheet", (grid.name,)) if grid.is_hidden else None
        notes.omit("note", text, Place(1, f"{grid.name}!A1"), quoted(grid.name), offer)
        return
    if grid.has_stale_formulas:
        notes.assume("The workbook asks to be calculated again, but its formulas' saved values are used.", Place(1))
    for mark, line, column in grid.marks:
        cell = f"{prefix}{column_letters(column)}{line}"
        notes.add(*_MARKS[mark], Place(line, cell)).append(cell)


def name_whole_table(table: SheetTable, notes: Notes) -> None:
    rows = [row for row in (*table.above, *table.headings, *table.rows) if not row.used]
    if not (columns := sorted({column for row in rows for column, text in enumerate(row.cells) if text})):
        return
    place, where = table.place(rows[0].line, columns[0]), _range(table, rows, columns)
    if table.layout.shape == IGNORE:
        notes.omit("note", "The cells {} are left out, as the mapping says.", place, where)
    else:
        text = "The cells {} are not read, as nobody has said what they are. Explain them, or leave them out."
        offer = Suggestion("column", (f"{table.key(table.mapping.columns[0].at)}={IGNORE_TABLE}",))
        notes.omit("warning", text, place, where, offer)


def name_the_rest(table: SheetTable, notes: Notes) -> None:
    """What is left of a table that was read: whole rows, columns with no meaning, and single cells."""
    meanings, by_column, odd_rows = table.layout.meanings, defaultdict[int, list[Row]](list), 0
    for row, is_above in (*((row, True) for row in table.above), *((row, False) for row in table.rows)):
        left = _untaken(row)
        is_unread = not row.used and any(meanings.get(at, IGNORE) not in (IGNORE, UNEXPLAINED) for at in left)
        if left and (is_above or is_unread):
            odd_rows += _name_row(table, notes, row, left, is_above, odd_rows < _MOST_ROWS)
            row.used = EVERY_CELL
        else:
            for column in left:
                by_column[column].append(row)
    columns = sorted(by_column)
    for column in columns[:_MOST_COLUMNS]:
        _name_column(table, notes, column, by_column[column])
    if rest := [at for at in columns[_MOST_COLUMNS:] if meanings.get(at) != IGNORE]:
        where = _range(table, [*table.headings, *table.rows], rest)
        notes.omit("warning", "More columns are not read ({}).", table.place(table.line, rest[0]), where)


def _name_row(table: SheetTable, notes: Notes, row: Row, columns: list[int], is_above: bool, may_offer: bool) -> bool:
    """Returns whether it is a warning."""
    texts = [row.cells[column] for column in columns]
    words = [text for text in texts if not looks_numeric(text) and not is_date(text) and text[0] != "="]
    has_figures = any(looks_numeric(text) and not is_date(text) for text in texts)
    place, where = table.place(row.line, columns[0]), _range(table, [row], columns)
    where += f" ({quoted(words[0], 40)})" if words else ""
    if is_ignored(table, row):
        notes.omit("note", "Rows are left out, as the mapping says: {}.", place, where)
    elif words and is_a_total_word(words[0]):
        notes.omit("note", "Rows of totals are not read: {}.", place, where)
    elif table.layout.shape == "teams" and not is_above:
        notes.omit("note", "Teams that are listed have no game: {}.", place, where)
    elif texts[0].startswith("#") or (is_above and not (has_figures and len(texts) > 2)):
        notes.omit("note", "Titles and remarks are not read: {}.", place, where)
    elif not _is_unused(table, row, columns):
        offer = Suggestion("word", (f"{words[0]}={IGNORE}",)) if words and may_offer and len(words[0]) < 80 else None
        text = "A row does not fit the headings, and is not read: {}. Correct it, start it with #, or leave it out."
        notes.omit("warning", text, place, where, offer)
        return True
    else:
        notes.omit("note", "Rows with no result yet are not read: {}.", place, where)
    return False


def _is_unused(table: SheetTable, row: Row, columns: list[int]) -> bool:
    """A row made ready: with only its numbers, zeros or formulas; or in a grid, only a name."""
    layout = table.layout
    if layout.groups and len(columns) == 1 and layout.meanings.get(columns[0]) in ("name", "pair", "team name"):
        return True
    numbering = [
        at for at in columns if layout.meanings.get(at) in (*OCCASION, "hand") and looks_numeric(row.cells[at])
    ]
    return all(row.cells[at] == "0" or row.cells[at][0] == "=" for at in columns if at not in numbering)


def _name_column(table: SheetTable, notes: Notes, column: int, rows: list[Row]) -> None:
    heading, meaning = table.layout.headings.get(column), table.layout.meanings.get(column, UNEXPLAINED)
    label = f"the column {quoted(heading)}" if heading else "a column with no heading"
    if meaning in (IGNORE, UNEXPLAINED):
        rows = [*table.headings[-1:], *rows] if heading else rows
        label = label[0].upper() + label[1:]
    place, where = table.place(rows[0].line, column), _range(table, rows, [column])
    if meaning == IGNORE:
        notes.omit("note", f"{label} is left out ({{}}).", place, where)
    elif meaning == UNEXPLAINED:
        text = f"{label} is not read ({{}}), as nobody has said what it is. Say what it means, or leave it out."
        notes.omit("warning", text, place, where, Suggestion("column", (f"{table.plainest_key(column)}={IGNORE}",)))
    else:
        # Only these can say something of a result that the row's other cells do not.
        is_of_a_result = meaning.startswith(("score", "pair", "side", "won by", "outcome", "ended by"))
        is_risky = is_of_a_result and table.layout.shape != "hand" and not table.layout.groups
        notes.omit("warning" if is_risky else "note", f"Some cells of {label} are not used ({{}}).", place, where)
