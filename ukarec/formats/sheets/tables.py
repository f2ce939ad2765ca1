"""The second step: find a grid's tables, one under another or side by side."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from typing import NamedTuple

from ukarec.formats.dates import date_within, is_date, is_day_of_no_year
from ukarec.formats.entry import Place, ReadOptions
from ukarec.formats.sheets.cells import looks_numeric, plain, scores_in
from ukarec.formats.sheets.grid import Grid, Row, column_letters, row_of
from ukarec.formats.sheets.header import MOST_HEADINGS, PER_GAME, PER_HAND, ROWS_SAMPLED, Header
from ukarec.formats.sheets.mapping import header_of
from ukarec.formats.sheets.meanings import IGNORE
from ukarec.formats.sheets.vocabulary import USUAL, field_of
from ukarec.model.errors import UkarecError, did_you_mean, listed, quoted

ROWS_SEARCHED = 40
_SECTION = re.compile(r"(?:(round|table|game|week) ?#?([0-9]{1,4})\b|date\b)?[-:,( ]*(.*?)\)?")
_NAMED_ROUND = re.compile(
    r"(?:(?:grand |semi[- ]?|quarter[- ]?|plate |consolation )?finals?|semis|play-?offs?|championship"
    r"|consolation(?: round)?|plate|(?:third|3rd) place(?: play-?off)?):?"
)


class Cell(NamedTuple):
    """Text that holds for other rows than its own. With no `row` it is the worksheet's name."""

    text: str
    row: Row | None = None
    column: int = 0


def said_by(text: str, is_title: bool = False) -> dict[str, str]:
    """What `Round 2`, `Date: 13/03/2026` or `Week 3 - 20 March 2026` says of the rows below. A title may say more."""
    if _NAMED_ROUND.fullmatch(plain(text)):
        return {"round": text.rstrip(":")}
    if is_day_of_no_year(text) and not scores_in(text) and not is_date(text):
        return {"event": text}
    found = _SECTION.fullmatch(plain(text))
    if found and (not found[3] or is_date(found[3])):
        labels, day = [(found[1], found[2])] if found[1] else [], found[3]
    elif is_title:
        labels, day = re.findall(r"\b(round|table|week) ?#?([0-9]{1,3})\b(?![-/.]\d)", plain(text)), date_within(text)
    else:
        return {}
    said = dict(("event", f"Week {number}") if kind == "week" else (kind, number) for kind, number in labels)
    return said | ({"date": day} if day else {})


def said_in(row: Row, is_title: bool) -> dict[str, Cell]:
    """The same for a row, whose label and value may be in two cells."""
    filled = [(column, text) for column, text in enumerate(row.cells) if text]
    if len(filled) == 2 and re.fullmatch("(date|round|table|week):?", plain(filled[0][1])):
        row.used |= 1 << filled[0][0]
        filled = [(filled[1][0], " ".join(row.filled).replace(":", "", 1))]
    said = [
        (name, Cell(value, row, column))
        for column, text in filled[:20]
        for name, value in said_by(text, is_title).items()
    ]
    is_whole = (is_title and len(filled) < 5) or len({cell.column for _, cell in said}) == len(filled)
    return dict(said) if is_whole and len(dict(said)) == len(said) and not row.filled[0].startswith("#") else {}


@dataclass(eq=False)
class SheetTable:
    """`prefix` starts its cells' names, as `April!` does in a workbook of several worksheets."""

    worksheet: str
    prefix: str
    header: Header
    #: The rows above its headings and those below.
    above: list[Row]
    rows: list[Row] = field(default_factory=list)
    #: The columns that are its own, when it stands beside another.
    span: Sequence[int] | None = None

    @property
    def line(self) -> int:
        return (self.header.rows or self.rows)[-1 if self.header.rows else 0].line

    def place(self, line: int, column: int | None = None) -> Place:
        if column is None and not self.prefix:
            return Place(line)
        return Place(line, f"{self.prefix}{column_letters(column or 0)}{line}")

    def key(self, column: int) -> str:
        """What a mapping calls a column, whatever its heading."""
        return f"column {self.prefix}{column_letters(column)}"


def context_of(worksheet: str, above: Sequence[Row]) -> dict[str, Cell]:
    """What the worksheet's name and the titles say of a table."""
    context = {name: Cell(text) for name, text in said_by(worksheet, True).items() if name != "table"}
    for row in above:
        context |= said_in(row, True)
    return context


def _within(rows: Sequence[Row], span: Sequence[int] | None) -> list[Row]:
    """The rows cut down to some columns. A line that only gives the date holds across the page."""
    if span is None:
        return list(rows)
    kept, own = [], set(span)
    for row in rows:
        if len(row.filled) == 1 and said_by(row.filled[0], True).keys() & {"date", "event"}:
            kept.append(row)
        elif any(cells := [text if column in own else "" for column, text in enumerate(row.cells[: max(own) + 1])]):
            kept.append(row_of(row.line, cells))
    return kept


def _stacked(upper: Row, lower: Row) -> list[str] | None:
    """Headings on two rows, where a merged `Hand 1` stands over `Score` and `Called`."""
    # A lone date is a title over all the columns.
    if len(set(upper.filled)) <= 2 and sum(map(is_date, set(upper.filled))) == 1:
        return None
    headings, over, spans, counts = [], "", Counter[str](), Counter(lower.cells)
    for top, bottom in zip_longest(upper.cells[:MOST_HEADINGS], lower.cells[:MOST_HEADINGS], fillvalue=""):
        over = top or over
        joined = field_of(f"{over} {bottom}") if over and not looks_numeric(bottom) and field_of(bottom) else None
        fits = joined and (": " not in joined or counts[bottom] > 1)
        spans[over] += bool(fits and not top)
        headings.append(f"{over} {bottom}" if fits else bottom or top)
    return headings if spans.total() >= 2 else None


def _partitions(row: Row, width: int, repeats: bool, step: int) -> Iterator[list[list[int]]]:
    """Ways to cut a row of headings: at every `step` returns of one, with any before it shared, and at the gaps."""
    words = [plain(text) for text in row.cells[:MOST_HEADINGS]]
    for word in [word for word, count in Counter(words).items() if word and count > 1 and repeats][:1]:
        cuts = [column for column, text in enumerate(words) if text == word][::step]
        yield [[*range(cuts[0]), *range(start, end)] for start, end in pairwise([*cuts, width])]
    cuts = [column for column, text in enumerate(words) if text and column and not words[column - 1]]
    named = [cut for cut, end in pairwise([*cuts, width]) if sum(map(bool, words[cut:end])) > 1 and any(words[:cut])]
    yield [list(range(start, end)) for start, end in pairwise([0, *named, width])]


def _stand_apart(headers: list[Header], repeats: bool) -> bool:
    """Whether each is a table of its own. Standings are often kept beside the games."""
    layouts = [header.layout for header in headers]
    are_tables = all(header.layout or header.columns.keys() & {"name", "pair"} for header in headers)
    return are_tables and bool((repeats and all(layouts)) or {PER_GAME, PER_HAND} & set(layouts))


def check_mapping(odd: str, usual: str) -> None:
    """Refuse to read a column as anything but a usual heading."""
    if plain(usual) != IGNORE and not field_of(usual):
        raise UkarecError(
            f"Cannot read the column {quoted(odd)} as {quoted(usual)}, which is not a usual heading."
            f"{did_you_mean(usual, USUAL)} Some usual ones are {listed(USUAL)}; {IGNORE} leaves a column out."
        )


class _Finder:
    def __init__(self, grid: Grid, prefix: str, options: ReadOptions) -> None:
        self.rows, self.name, self.prefix, self.rules = grid.rows, grid.name, prefix, options.fallback_rules
        self.width = max((len(row.cells) for row in grid.rows), default=0)
        self.told = {plain(odd): IGNORE if plain(usual) == IGNORE else usual for odd, usual in options.columns.items()}
        for odd, usual in options.columns.items():
            check_mapping(odd, usual)

    def table(
        self, above: Sequence[Row], at: int, depth: int, by_letter: bool, span: list[int] | None = None
    ) -> SheetTable:
        """The table whose `depth` rows of headings start at a row."""
        rows = _within(self.rows[at : at + depth], span)
        below = _within(self.rows[at + depth : at + depth + ROWS_SAMPLED], span)
        headings = (_stacked(*rows) or ()) if len(rows) == 2 else rows[0].cells if rows else ()
        headings = [*headings, *[""] * (max((len(row.cells) for row in below), default=0) - len(headings))]
        told = {}
        for column, heading in enumerate(headings[:MOST_HEADINGS] if self.told else ()):
            letters = [f"column {prefix}{column_letters(column)}" for prefix in (f"{self.name}!", "")] * by_letter
            key = next((key for key in map(plain, [*letters, heading]) if key and key in self.told), None)
            if key and (span is None or column in span):
                told[column] = self.told[key]
        above = _within(above, span)
        header = header_of(rows, headings, below, told, self.rules, context_of(self.name, above))
        return SheetTable(self.name, self.prefix, header, above, span=span)

    def beside(self, above: Sequence[Row], at: int, by_letter: bool) -> list[SheetTable]:
        """The one or more tables that a single row heads."""
        whole = self.table(above, at, 1, by_letter)
        header = whole.header
        read = {plain(header.headings[column]) for column, name in header.fields.items() if name != "table 2"}
        # Four sides are two games, in each of which the sides' heading comes twice.
        step = 2 if "pair 4" in header.columns else 1
        unread = (text for column, text in enumerate(header.headings) if text and column not in header.fields)
        repeats = step > 1 or "table 2" in header.columns or not read.isdisjoint(map(plain, unread))
        for spans in _partitions(self.rows[at], self.width, repeats or not header.layout, step):
            parts = [self.table(above, at, 1, by_letter, span) for span in spans] if 1 < len(spans) < 50 else []
            if parts and _stand_apart([part.header for part in parts], repeats or not header.layout):
                return parts
        return [whole]

    def headed_at(self, above: Sequence[Row], at: int, by_letter: bool = False) -> list[SheetTable]:
        if at + 1 < len(self.rows) and _stacked(self.rows[at], self.rows[at + 1]):
            stacked = self.table(above, at, 2, by_letter)
            header = stacked.header
            is_grouped = any(": " in (field_of(heading) or "") for heading in header.headings)
            shares_names = any(header.columns[name] in header.shared for name in header.name_fields)
            is_apart = is_grouped and not shares_names and len(self.beside([*above, self.rows[at]], at + 1, False)) > 1
            if header.layout and not is_apart and is_grouped == ("" not in header.groups):
                return [stacked]
        return self.beside(above, at, by_letter)

    def first(self) -> tuple[int, list[SheetTable]]:
        """The first row that heads a layout, or that nearly does, or else the first of the widest."""
        rows, nearly = self.rows[:ROWS_SEARCHED], []
        for at in (at for at, row in enumerate(rows) if len(row.filled) > 1):
            tables = self.headed_at(rows[:at], at)
            if any(table.header.layout for table in tables):
                return at, self.headed_at(rows[:at], at, True) if self.told else tables
            nearly += [at] * bool(tables[0].header.lacks)
        widest = max(len(row.filled) for row in rows)
        at = nearly[0] if nearly else next(at for at, row in enumerate(rows) if len(row.filled) * 3 > widest * 2)
        if not nearly and any(map(looks_numeric, rows[at].cells)):
            return at, [self.table(rows[:at], at, 0, True)]
        return at, self.headed_at(rows[:at], at, True)

    def following(self, start: int, tables: list[SheetTable], titles: list[Row]) -> tuple[int, int, list[SheetTable]]:
        """Where these tables end, where the next headings are, and the tables that they head."""
        own = {tuple(map(plain, row.filled)) for row in self.rows[start - len(tables[0].header.rows) : start]}
        for at in range(start, len(self.rows)):
            row = self.rows[at]
            if any(map(looks_numeric, row.cells)) or tuple(map(plain, row.filled)) in own:
                continue
            known = set(map(field_of, row.filled)) - {None}
            if len(known) < 2 or sum(map(bool, map(field_of, row.filled))) * 2 < len(row.filled):
                continue
            end = at
            while end > max(start, at - 4) and len(self.rows[end - 1].filled) * 2 <= len(row.filled):
                if any(looks_numeric(text) and not is_date(text) for text in self.rows[end - 1].cells):
                    break
                end -= 1
            found = self.headed_at([*titles, *self.rows[end:at]], at)
            is_apart = "standing" in known or row.line > self.rows[end - 1].line + at - end + 1
            if any(table.header.layout for table in found) or (is_apart and known & {"name", "pair", "won by"}):
                return end, at, found
        return len(self.rows), len(self.rows), []


def tables_in(grid: Grid, prefix: str, options: ReadOptions) -> Iterator[SheetTable]:
    """Every row of the grid is in some table, whose headings may not be understood."""
    finder = _Finder(grid, prefix, options)
    at, tables = finder.first() if grid.rows else (0, [])
    titles = [row for row in grid.rows[:at] if "date" in said_in(row, True)]
    while tables:
        start = at + len(tables[0].header.rows)
        end, at, following = finder.following(start, tables, titles)
        for table in tables:
            table.rows = _within(grid.rows[start:end], table.span)
            yield table
        tables = following
