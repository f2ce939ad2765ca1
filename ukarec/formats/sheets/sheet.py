"""One table of a source: its headings, its rows, and the rows that are not results."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from ukarec.findings import Finding
from ukarec.formats.dates import is_date, parse_date
from ukarec.formats.entry import Place, ReadOptions
from ukarec.formats.sheets.cells import looks_numeric, plain, says_nothing, split_pair
from ukarec.formats.sheets.grid import Row, Uncalculated, column_letters
from ukarec.formats.sheets.header import PER_PLAYER, Header
from ukarec.formats.sheets.roster import Roster, is_bye
from ukarec.formats.spreadsheet_text import from_text_cell

#: The code of the note that says what was left out, and why.
NOT_A_GAME = "not_a_game"

_TOTAL = re.compile(r"\b(?:(?:sub)?totals?|sum|averages?|avg|mean|count)\b|^final(?: score)?:?$")
_SECTION = re.compile(r"(?:(round|table|game|week) ?#?([0-9]{1,4})\b|date\b)?[-:,( ]*(.*?)\)?")
_OF_A_SECTION = ("date", "event", "round", "table", "game")
#: Fields that people write once and leave blank in the rows below.
_CARRIED_DOWN = ("date", "event", "venue", "round")
_CARRIED_DOWN_A_TABLE = (*_CARRIED_DOWN, "table", "game")
_DITTO = frozenset({'"', "''", "〃", "”", "“", "ditto"})


@lru_cache(maxsize=1024)
def _day(text: str, order: str) -> str:
    return parse_date(text, order)[:10] if is_date(text) else plain(text)


@lru_cache(maxsize=2048)
def _is_a_total_word(text: str) -> bool:
    return bool(_TOTAL.search(plain(text)))


def _section(filled: list[str]) -> dict[str, str]:
    """What a line such as `Round 2`, `Date: 13/03/2026` or `Week 3 - 20 March 2026` says of the rows below."""
    if len(filled) > 2 or not (found := _SECTION.fullmatch(plain(" ".join(filled)))):
        return {}
    kind, number, day = found.groups()
    if (day and not is_date(day)) or (len(filled) == 2 and plain(filled[1]) != day):
        return {}
    said = {"event": f"Week {number}"} if kind == "week" else {kind: number} if kind else {}
    return said | ({"date": day} if day else {})


@dataclass
class Sheet:
    header: Header
    rows: list[Row]
    options: ReadOptions
    #: The worksheet's name, when the workbook has several.
    name: str = ""
    date_order: str | None = None
    roster: Roster = field(default_factory=lambda: Roster(()))
    #: Notes on what is left out. Each goes with the nearest game.
    asides: list[Finding] = field(default_factory=list)
    _inherited: dict[int, dict[str, str]] = field(default_factory=dict)
    _body: list[Row] | None = None
    _score_fields: dict[object, dict[str, str]] = field(default_factory=dict)

    def has(self, name: str) -> bool:
        return name in self.header.columns

    def tells(self, name: str) -> bool:
        """Whether a column, or a line that opens a section, can give this field."""
        return name in self.header.columns or name in _OF_A_SECTION

    def score_fields(self, kind: str, sides: Sequence[str]) -> dict[str, str]:
        """Each side's own column of this kind, if every side has one."""
        if (kind, sides) not in self._score_fields:
            options = (
                {side: f"{kind} {name}" for side, name in zip(sides, names, strict=False)} for names in (sides, "123")
            )
            self._score_fields[kind, sides] = next((one for one in options if all(map(self.has, one.values()))), {})
        return self._score_fields[kind, sides]

    def reread(self, name: str, other: str) -> None:
        """Take a column as another field, once its values have shown what it is."""
        self.header.columns[other] = self.header.columns.pop(name)
        self._inherited, self._body = {}, None

    def own(self, row: Row, name: str) -> str:
        """The text of a row's own cell."""
        column = self.header.columns.get(name)
        if column is None or column >= len(row.cells):
            return ""
        cell = row.cells[column]
        return from_text_cell(cell) if cell[:1] == "'" else cell

    def text(self, row: Row, name: str) -> str:
        """The text of a cell or, for a date or round left blank, what stands above it."""
        inherited = self._inherited.get(row.line)
        return inherited[name] if inherited and name in inherited else self.own(row, name)

    def day_of(self, row: Row) -> str:
        """What tells one day's rows from another's, however each spells the date."""
        return _day(self.text(row, "date"), self.date_order or "dmy")

    def place(self, row: Row, name: str | None = None) -> Place:
        column = self.header.columns.get(name or "", 0 if self.name else None)
        if column is None:
            return Place(row.line)
        return Place(row.line, f"{self.name}{'!' if self.name else ''}{column_letters(column)}{row.line}")

    def names_in(self, row: Row) -> list[str]:
        names = []
        for name in (*self.header.name_fields, "dealer", "caller"):
            text = self.own(row, name)
            if not says_nothing(text) and not isinstance(text, Uncalculated):
                names += split_pair(text) if name.startswith(("pair", "opponents")) else [text]
        return names

    def leave_out(self, row: Row, message: str) -> None:
        self.asides.append(Finding(NOT_A_GAME, "note", message, None, None, None, None, *self.place(row)))

    def leave_out_bye(self, row: Row) -> bool:
        """Whether the row is a bye, which is then noted."""
        names = self.names_in(row)
        if not any(map(is_bye, names)):
            return False
        self.leave_out(row, f"Line {row.line} is a bye, so it is not counted as a game and its points are left out.")
        return True

    def leave_out_remark(self, row: Row) -> None:
        self.leave_out(row, f"Line {row.line} has no result, so it is taken as a remark.")

    def is_total(self, row: Row) -> bool:
        """Whether a row sums up others. A round or event may be called Final."""
        if not any(map(_is_a_total_word, row.cells)):
            return False
        label = next((cell for cell in row.filled if not looks_numeric(cell) and not is_date(cell)), "")
        if not _is_a_total_word(label) or self.own(row, "rules") or label == self.own(row, "notes"):
            return False
        if plain(label) == "final" and label in (self.own(row, "round"), self.own(row, "event")):
            return False
        return all(name == label or looks_numeric(name) for name in self.names_in(row))

    def is_remark(self, row: Row) -> bool:
        filled = row.filled
        return filled[0].startswith("# ") or (len(filled) == 1 and not looks_numeric(filled[0]))

    def body(self) -> list[Row]:
        """The rows below the headings, without repeated headings or the lines that open a round or date."""
        if self._body is None:
            self._body = list(self._rows_below())
        return self._body

    def _rows_below(self) -> Iterator[Row]:
        headings = {tuple(map(plain, row.filled)) for row in self.header.rows}
        first_words = {heading[0] for heading in headings}
        above: dict[str, str] = {}
        for row in self.rows:
            filled = row.filled
            if row.line <= self.header.rows[-1].line:
                above |= {name: text for name, text in _section(filled).items() if not self.has(name)}
                continue
            if plain(filled[0]) in first_words and tuple(map(plain, filled)) in headings:
                continue
            if section := _section(filled):
                above |= {name: text for name, text in section.items() if name != "event" or not self.has(name)}
            else:
                self._inherit(row, above)
                yield row

    def _inherit(self, row: Row, above: dict[str, str]) -> None:
        if self.is_remark(row) or self.is_total(row):
            return
        # A row that states its rules, as an exported one does, is complete in itself.
        if self.own(row, "rules"):
            above.clear()
        for name in _CARRIED_DOWN_A_TABLE if self.header.layout == PER_PLAYER else _CARRIED_DOWN:
            if (text := self.own(row, name)) and text not in _DITTO:
                above[name] = text
        if inherited := {name: text for name, text in above.items() if self.own(row, name) in ("", *_DITTO)}:
            self._inherited[row.line] = inherited
