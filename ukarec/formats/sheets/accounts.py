"""Account for a whole source: what was assumed, and every filled cell that nothing took."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from ukarec.formats.dates import date_within, is_date
from ukarec.formats.entry import Place
from ukarec.formats.sheets.cells import looks_numeric, plain, says_nothing, split_pair
from ukarec.formats.sheets.grid import EVERY_CELL, Row, column_letters
from ukarec.formats.sheets.header import PER_HAND, SQUADS
from ukarec.formats.sheets.lines import is_a_total_word
from ukarec.formats.sheets.tables import SheetTable
from ukarec.formats.sheets.vocabulary import USUAL, day_in, field_of, heading_words
from ukarec.model.errors import Suggestion, listed, quoted
from ukarec.model.findings import Finding, Severity

_Offer = Suggestion | None
_MOST_RANGES = 12
_MOST_COLUMNS = 30
_OF_A_RESULT = re.compile(
    r"(?:.*: )?(?:(?:score|points|final|pair|player|side|seat|third) \w|hand \d+ score|won by|score)"
)
_NEARLY_A_DATE = re.compile(r"(?:\w+,? )?\d\d?(?:st|nd|rd|th|(?:st|nd|rd|th)?(?: \w+)?,? 20\d\d)")
_MAY_ALTER_A_RESULT = re.compile(r"penalt|bonus|adjust|forfeit|default|void|correct|handicap|disq")


@dataclass
class Notes:
    """The findings on a whole source. One that is made again is said once, with each of its places."""

    _places: dict[tuple[str, Severity, str, _Offer], tuple[Place, list[str]]] = field(default_factory=dict)

    def omit(self, severity: Severity, text: str, place: Place, where: str = "", offer: _Offer = None) -> None:
        """Say what is not read. A `{}` in the text stands for every `where`, which is by default the place."""
        self.add("not_read", severity, text, place, offer).append(where or place.cell or f"line {place.line}")

    def assume(self, text: str, place: Place, offer: _Offer = None) -> None:
        self.add("assumed", "note", text, place, offer)

    def add(self, code: str, severity: Severity, text: str, place: Place, offer: _Offer = None) -> list[str]:
        """Returns the finding's list of wheres."""
        return self._places.setdefault((code, severity, text, offer), (place, []))[1]

    def findings(self) -> Iterator[Finding]:
        for (code, severity, text, offer), (place, wheres) in self._places.items():
            more = [f"{len(wheres) - _MOST_RANGES:,} more"] * (len(wheres) > _MOST_RANGES)
            message = listed(wheres[:_MOST_RANGES] + more).join(text.rsplit("{}", 1)) if wheres else text
            yield Finding(code, severity, message, line=place.line, cell=place.cell, suggestion=offer)


def _range(table: SheetTable, rows: Sequence[Row], columns: Sequence[int]) -> str:
    first, last = (f"{column_letters(columns[at])}{rows[at].line}" for at in (0, -1))
    return table.prefix + (first if first == last else f"{first}:{last}")


def _untaken(row: Row) -> list[int]:
    return [at for at, text in enumerate(row.cells) if text and not row.used >> at & 1 and not says_nothing(text)]


def leave_out(table: SheetTable, notes: Notes, why: str, is_risky: bool, offer: _Offer) -> None:
    """Name a whole table as not read."""
    rows = [row for row in (*table.above, *table.header.rows, *table.rows) if not row.used]
    if columns := sorted({column for row in rows for column, text in enumerate(row.cells) if text}):
        place, where = table.place(rows[0].line, columns[0]), _range(table, rows, columns)
        notes.omit("warning" if is_risky else "note", f"The cells {{}} are not read: {why}.", place, where, offer)


def account_for(table: SheetTable, notes: Notes) -> None:
    """Name what is left of a table that was read: columns with no field, whole rows, and single cells."""
    header, fields = table.header, table.header.fields
    by_column: defaultdict[int, list[Row]] = defaultdict(list)
    _account_for_headings(table, notes, by_column)
    taken = 0
    for row in table.rows:
        taken |= row.used if row.used != EVERY_CELL else 0
    for row, is_above in (*((row, True) for row in table.above), *((row, False) for row in table.rows)):
        left = _untaken(row)
        own = left if is_above else [column for column in left if column in fields] * (not row.used)
        if own:
            _leave_out_row(table, notes, row, own)
        for column in set(left) - set(own):
            by_column[column].append(row)
        row.used = EVERY_CELL if is_above else row.used
    columns = sorted(column for column, rows in by_column.items() if rows)
    for column in columns[:_MOST_COLUMNS]:
        _leave_out_column(table, notes, column, by_column[column], bool(taken >> column & 1))
    if rest := columns[_MOST_COLUMNS:]:
        where = _range(table, [*header.rows, *table.rows], rest)
        notes.omit("warning", "More columns are not read ({}).", table.place(table.line, rest[0]), where)


def _account_for_headings(table: SheetTable, notes: Notes, by_column: defaultdict[int, list[Row]]) -> None:
    header, fields = table.header, table.header.fields
    for row in header.rows:
        for column in _untaken(row):
            if column not in fields:
                by_column[column].append(row)
            elif row.cells[column] not in header.headings[column]:
                _leave_out_row(table, notes, row, [column])
    for column in sorted(fields.keys() - header.told.keys()):
        if fields[column] == "pair" and header.has_opponents_across:
            notes.assume("Each score is taken as the row's against the column's.", table.place(table.line, column))
        elif not header.headings[column]:
            text = "A column with no heading is read as the headings beside it suggest."
            notes.assume(text, table.place(table.line, column))
        elif column not in header.days and day_in(header.headings[column]) not in fields[column]:
            text = "A date in a heading is not read ({}). Write each whole date in one Date column."
            notes.omit("note", text, table.place(table.line, column))


def _may_hold_a_result(texts: list[str], has_words: bool, is_below_headings: bool) -> bool:
    if len(texts) > 1:
        return has_words and any(looks_numeric(text) and not is_date(text) for text in texts)
    has_names = len(split_pair(texts[0])) > 1 and (is_below_headings or "," in texts[0])
    return has_names and bool(re.search(r"&|\d ?- ?\d", texts[0]))


def _may_date_the_next_row(table: SheetTable, row: Row, texts: list[str]) -> bool:
    if row.line <= table.line or not (_NEARLY_A_DATE.fullmatch(texts[0]) or any(map(date_within, texts))):
        return False
    at = bisect(table.rows, row.line, key=lambda one: one.line)
    return at < len(table.rows) and not table.rows[at].cell(table.header.columns.get("date"))


def _leave_out_row(table: SheetTable, notes: Notes, row: Row, columns: list[int]) -> None:
    texts = [row.cells[column] for column in columns]
    words = [text for text in texts if not looks_numeric(text) and not is_date(text) and text[0] != "="]
    place, where = table.place(row.line, columns[0]), _range(table, [row], columns)
    if 0 < len(words) < len(texts) and is_a_total_word(words[0]):
        notes.omit("note", "Rows of totals are not read ({}).", place, where)
    elif _may_hold_a_result(texts, bool(words), row.line > table.line):
        text = (
            "These cells may hold a result, but are not read: {}. Give each its players and score under the headings."
        )
        notes.omit("warning", text, place, where)
    elif _may_date_the_next_row(table, row, texts):
        text = (
            "A line that may be a date is not read ({}), so any date above it still holds. "
            "Write it like 13 March 2026, with nothing else on the line."
        )
        notes.omit("warning", text, place, where)
    else:
        text = "Titles, remarks and rows with no result are not read: {}."
        notes.omit("note", text, place, f"{where} ({quoted(words[0], 40)})" if words else where)


def _likely_meaning(table: SheetTable, heading: str) -> str | None:
    words = heading_words(heading)
    unused = [usual for usual in USUAL if field_of(usual) not in table.header.columns and not words.startswith(usual)]
    return next(iter(get_close_matches(words, unused, n=1, cutoff=0.85)), None)


def _may_matter(table: SheetTable, heading: str, name: str, cells: set[str]) -> bool:
    if not heading:
        return any(map(looks_numeric, cells - {"0"}))
    # A third side that is left out may own one of the row's scores.
    if re.fullmatch("pair [3-9]", name):
        return True
    if heading_words(heading) == "played":
        return not {"n", "no", "false"}.isdisjoint(map(plain, cells))
    # Each division may have its own team 1.
    if heading_words(heading) in ("division", "div", "pool", "group", "section", "grade", "flight"):
        sides = (at for field, at in table.header.columns.items() if field in ("pair", "pair 1"))
        return len(cells) > 1 and any(map(table.header.holds_counts, sides))
    # Beside a row's several games, a score or winner only sums them up.
    is_of_one_game = "" in table.header.groups and table.header.layout != SQUADS
    tells_who_won = "winner" in heading.lower() or (name == "outcome" and table.header.layout != PER_HAND)
    is_of_a_result = is_of_one_game and (_OF_A_RESULT.fullmatch(name) or tells_who_won)
    return bool(cells - {"0"} and (is_of_a_result or _MAY_ALTER_A_RESULT.search(heading_words(heading))))


def _leave_out_column(table: SheetTable, notes: Notes, column: int, rows: list[Row], is_partly_read: bool) -> None:
    header = table.header
    heading = header.headings[column] if column < len(header.headings) else ""
    name = header.fields.get(column) or field_of(heading) or ""
    rows = rows if is_partly_read or not heading or rows[0] in header.rows else [*header.rows[-1:], *rows]
    label = f"the column {quoted(heading)}" if heading else "a column with no heading"
    text = f"Some cells of {label} are" if is_partly_read else f"{label[0].upper()}{label[1:]} is"
    advice, offer = "", None
    if not name and column not in header.told and (meant := _likely_meaning(table, heading)):
        advice, offer = f" If it means {meant}, say so.", Suggestion("column", (f"{heading}={meant}",))
    elif header.words(column) == "month" and "date" not in header.columns:
        advice = " Write each whole date in one Date column."
    elif column not in header.told and _may_matter(
        table, heading, name, {row.cell(column) for row in rows if row not in header.rows}
    ):
        advice = " That may change a result, so check them."
    place, where = table.place(rows[0].line, column), _range(table, rows, [column])
    notes.omit("warning" if advice else "note", f"{text} not read ({{}}).{advice}", place, where, offer)
