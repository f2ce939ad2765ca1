"""Reshape a table's rows into lines, each with the same few fields of one game, side or hand."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from ukarec.formats.dates import is_date, parse_date
from ukarec.formats.entry import Place
from ukarec.formats.grids.grid import EVERY_CELL, Row, Spanned, Uncalculated, past_limit
from ukarec.formats.sheets.reader import cells
from ukarec.formats.sheets.reader.layout import NAME_FIELD, OCCASION, Columns, TableLayout
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.formats.sheets.reader.titles import ENTRANTS, Cell, context_of, said_in
from ukarec.formats.spreadsheet_text import from_text_cell
from ukarec.model import limits
from ukarec.model.names import name_key

_TOTAL = re.compile(r"(?:(?:.+ )?(?:(?:sub-?)?totals?|averages?|avg)|final)(?: points| scores?)?:?")
_BOTH_SCORES = re.compile(r"(\D*\d\d?) ?[-:] ?(\d\d?)(\D*)")
_ABSENT = cells.ScoreCell("", frozenset({"absent"}))
DITTO = frozenset({'"', "''", "〃", "”", "“", "ditto", "Ditto", "do.", "-do-"})
_TEAMS = ("team name 1", "team name 2")
_OF_TEAMS = (*_TEAMS, "team name", "opposing team")
_NAMING = (*_OF_TEAMS, "dealer", "caller")


@lru_cache(maxsize=2048)
def _is_naming(field: str) -> bool:
    return field in _NAMING or bool(NAME_FIELD.fullmatch(field))


@lru_cache(maxsize=2048)
def is_a_total_word(text: str) -> bool:
    return bool(_TOTAL.fullmatch(cells.plain(text)))


@lru_cache(maxsize=2048)
def sameness(name: str, text: str) -> str:
    """What two cells of a field share if they say the same, however each spells it."""
    if name == "date" and is_date(text):
        return parse_date(text, "dmy")[:10]
    return str(number) if (number := cells.whole_number(text)) is not None else name_key(text)


@lru_cache(maxsize=2048)
def side_key(text: str) -> frozenset[str]:
    return frozenset(sameness("pair", name) for name in cells.split_pair(text))


@dataclass(slots=True, eq=False)
class SheetLine:
    """A row seen through some columns. `given` has the fields that come from elsewhere, such as the date above."""

    table: SheetTable
    row: Row
    columns: Columns
    given: Mapping[str, Cell]

    @property
    def number(self) -> int:
        return self.row.line

    def has(self, name: str) -> bool:
        return name in self.columns or name in self.given

    def text(self, name: str) -> str:
        """A look at a field, which does not count as reading it."""
        if name in self.given:
            text = self.given[name].text
        elif name in self.columns:
            text = self.row.cell(self.columns[name])
        else:
            return ""
        if words := self.table.layout.other_words:
            text = words.get(cells.plain(text), text)
        return from_text_cell(text) if text[:1] == "'" else text

    def take(self, name: str) -> str:
        """A field's text, for use in a game. A filled cell that nothing takes is reported as not read."""
        if name in self.columns and (name not in self.given or self.row.cell(self.columns[name]) in DITTO):
            self.row.used |= 1 << self.columns[name]
        if (cell := self.given.get(name)) and cell.row:
            cell.row.used |= 1 << cell.column
        if name == "name":
            self.take("surname")
        return self.text(name)

    def take_all(self) -> None:
        for name in (*self.columns, *self.given):
            self.take(name)

    def recut(self, name: str, parts: dict[str, str]) -> None:
        """Give some fields texts that were made from a field's cell."""
        self.given = {**self.given, **{new: Cell(text, self.row, self.columns[name]) for new, text in parts.items()}}

    def place(self, name: str = "") -> Place:
        if (cell := self.given.get(name)) and cell.row:
            return self.table.place(cell.row.line, cell.column)
        return self.table.place(self.row.line, self.columns.get(name))

    def heading(self, name: str) -> str:
        return self.table.layout.headings.get(self.columns.get(name, -1)) or name

    def meaning(self, name: str) -> str:
        return self.table.layout.meanings.get(self.columns.get(name, -1), "")

    @property
    def occasion(self) -> tuple[str, ...]:
        return tuple(sameness(name, self.text(name)) for name in OCCASION)

    @property
    def names(self) -> list[str]:
        """The cells that name players, pairs or teams."""
        texts = (self.text(name) for name in {**self.columns, **self.given} if _is_naming(name))
        return [text for text in texts if not cells.says_nothing(text) and not isinstance(text, Uncalculated)]

    @property
    def is_total(self) -> bool:
        """Whether the row's first word is such as Total, and it names nobody. A round or event may be called Final."""
        if not any(map(is_a_total_word, self.row.cells)):
            return False
        label = next((cell for cell in self.row.filled if not cells.looks_numeric(cell) and not is_date(cell)), "")
        if not is_a_total_word(label) or cells.plain(label) in self.table.layout.other_words or self.text("rules"):
            return False
        is_a_round = cells.plain(label) == "final" and label in (self.text("round"), self.text("event"))
        others = [name for name in self.names if name != label and not cells.looks_numeric(name)]
        return not (others or is_a_round or label == self.text("notes"))


def _carried_down(layout: TableLayout) -> list[str]:
    """Fields that people write once and leave blank in the rows below."""
    fields = ["date", "session", "event", "venue", "section", "round"]
    if layout.shape not in ("game", "hand"):
        fields += ["table", "game"]
    elif layout.shape == "game" and layout.name_fields and layout.columns.keys() >= set(_TEAMS):
        fields += _TEAMS
    return fields


def _row_lines(table: SheetTable) -> Iterator[SheetLine]:
    """The rows that may hold results, without repeated headings, remarks or the lines that open a round or date."""
    layout, columns = table.layout, table.layout.columns
    above = {name: cell for name, cell in context_of(table.worksheet, table.above).items() if name not in columns}
    above = _for_these_rows(above, layout)
    above |= {name: Cell(text) for name, text in layout.headed_sides.items()}
    carried, given, last_result = _carried_down(layout), dict[str, Cell](), 0
    for index, row in enumerate(table.rows):
        filled, line = row.filled, SheetLine(table, row, columns, {})
        if row.line in table.repeats or is_ignored(table, row):
            continue
        if len(filled) <= 2 and (said := _said_on_a_line(table, index)):
            # Another week or night does not have the date of the games before it.
            if "event" in said and "date" in above and above["date"].row and above["date"].row.line <= last_result:
                del above["date"]
            if "date" in said:
                _end_the_round(line, said["date"].text, above, last_result)
                _end_the_match(line, said["date"].text, above)
            above |= {name: cell for name, cell in said.items() if name != "event" or name not in columns}
        elif line.is_total:
            yield from [line] * (layout.shape == "hand")
        elif not filled[0].startswith("# ") and (len(filled) > 1 or cells.looks_numeric(filled[0])):
            _end_the_round(line, line.text("date"), above, last_result)
            _end_the_match(line, line.text("date"), above)
            inherited, last_result = _inherit(line, above, carried), row.line
            # Rows that inherit the same share it.
            line.given = given = given if inherited == given else inherited
            yield line


def _for_these_rows(said: dict[str, Cell], layout: TableLayout) -> dict[str, Cell]:
    """A title says whose they are only if they do not say so themselves."""
    needs_a_name = layout.shape not in ("game", "hand") and layout.columns.keys().isdisjoint(("pair", *ENTRANTS))
    return {name: cell for name, cell in said.items() if needs_a_name or name not in ENTRANTS}


def is_ignored(table: SheetTable, row: Row) -> bool:
    words = table.layout.ignored_words
    return bool(words) and not words.isdisjoint(map(cells.plain, row.filled))


def _said_on_a_line(table: SheetTable, index: int) -> dict[str, Cell]:
    """A row of one cell is a title, which may say more, if a blank line is before it or the headings follow it."""
    rows, row = table.rows, table.rows[index]
    is_apart = index > 0 and row.line > rows[index - 1].line + 1 and "date" not in table.layout.columns
    is_over_headings = any(following.line in table.repeats for following in rows[index + 1 : index + 2])
    said = _for_these_rows(said_in(row, len(row.filled) == 1 and (is_apart or is_over_headings)), table.layout)
    if said and is_over_headings:
        row.used = EVERY_CELL
    return said


def _end_the_round(line: SheetLine, day: str, above: dict[str, Cell], last_result: int) -> None:
    """A new date ends the round of the games before it, unless that round is a title over their date too."""
    old, opened = above.get("date"), above["round"].row if "round" in above else None
    if old and opened and opened.line <= last_result and is_date(day) and line.text("round") not in DITTO:
        is_a_title = not line.has("round") and old.row and opened.line <= old.row.line
        if not is_a_title and sameness("date", day) != sameness("date", old.text):
            del above["round"]


def _end_the_match(line: SheetLine, day: str, above: dict[str, Cell]) -> None:
    """The teams above hold until a row names either, or another date."""
    if not above.keys().isdisjoint(_TEAMS):
        is_another_day = is_date(day) and sameness("date", day) != sameness("date", above.get("date", Cell("")).text)
        if is_another_day or any(line.text(name) not in ("", *DITTO) for name in _TEAMS):
            for name in (name for name in _TEAMS if line.text(name) not in DITTO):
                above.pop(name, None)


def _inherit(line: SheetLine, above: dict[str, Cell], carried: list[str]) -> dict[str, Cell]:
    # A row that states its rules, as an exported one does, is complete in itself.
    if line.text("rules"):
        above.clear()
    names = [*line.table.layout.name_fields, *(name for name in _OF_TEAMS if name not in carried)]
    for name in (*carried, *names):
        if (text := line.text(name)) and text not in DITTO:
            above[name] = Cell(text, line.row, line.columns[name])
    return {
        name: cell
        for name, cell in above.items()
        if (text := line.text(name)) in DITTO or not (text or (name in names and name in line.columns))
    }


def _is_partners_row(above: SheetLine, line: SheetLine) -> bool:
    """Whether a row shares its sides' scores with the one above, and adds no more than a name to each side."""
    if not any(isinstance(text, Spanned) for text in line.row.cells):
        return False
    scores = [text for name in line.columns if name.startswith("score") and (text := line.text(name))]
    is_score = cells.looks_numeric if line.table.layout.shape == "game" else str.isdigit
    differ = (name for name in line.columns if name != "notes" and line.text(name) not in ("", above.text(name)))
    return (
        bool(scores)
        and all(isinstance(text, Spanned) and is_score(text) for text in scores)
        and all(name.startswith("pair") and len(cells.split_pair(line.text(name))) == 1 for name in differ)
    )


def _unstacked(lines: Iterator[SheetLine]) -> list[SheetLine]:
    """Where the scores are merged over partners' rows, those rows are one game."""
    kept: list[SheetLine] = []
    for line in lines:
        if not (kept and _is_partners_row(kept[-1], line)):
            kept.append(line)
            continue
        for name in line.columns:
            if line.text(name) in ("", above := kept[-1].text(name)):
                line.take(name)
            elif name != "notes":
                kept[-1].recut(name, {name: Spanned(f"{above} & {line.take(name)}")})
    return kept


def _recut(line: SheetLine) -> None:
    """A name may be in two cells, and two sides in one. So may a side's score and its opponents', as `W 10-7`."""
    columns, shape = line.columns, line.table.layout.shape
    if "name" in columns and (surname := line.text("surname")):
        line.recut("name", {"name": f"{line.text('name')} {surname}".strip()})
    elif "match" in columns:
        one, two, *_ = *cells.VERSUS.split(line.text("match"), 1), ""
        field = "pair" if line.meaning("match") == "match" else "team name"
        line.recut("match", {f"{field} 1": one, f"{field} 2": two})
    is_one_side = shape not in ("game", "hand") and "score against" not in columns
    if is_one_side and (found := _BOTH_SCORES.fullmatch(cells.plain(line.text("score")))):
        own, other = (found[2], found[1]) if line.meaning("score").endswith("reversed") else (found[1], found[2])
        line.recut("score", {"score": own + found[3], "score against": other})


def _name_the_numbered(lines: list[SheetLine]) -> None:
    """A partner or an opponent may be written as the number that their own row has."""
    names = {
        sameness("", line.take("number")): line.text("name") or line.text("pair") or line.text("team name")
        for line in lines
    }
    for line in lines:
        for name in (name for name in line.columns if name.startswith(("partner", "oppo"))):
            if (text := line.text(name)) and (found := names.get(sameness("", text))):
                line.recut(name, {name: found})


def _games_in(line: SheetLine, labels: list[dict[str, Cell]]) -> Iterator[SheetLine]:
    """A line for each game of a row that has several. A game left blank is an absence."""
    for group, label in zip(line.table.layout.groups, labels, strict=True):
        part = SheetLine(line.table, line.row, group.columns, {**line.given, **label})
        absent = [name for name in group.own if cells.verdict_in(part.text(name)) == _ABSENT]
        for name in absent:
            part.take(name)
        if any(name not in absent and not cells.is_empty(part.text(name)) for name in group.own):
            yield part
    if not labels and len(scores := cells.scores_in(line.text("score"))) > 1:
        # A winner who is named is the match's.
        columns = {name: at for name, at in line.columns.items() if name != "won by"}
        for number, score in enumerate(scores, 1):
            split = {"score": Cell(score, line.row, line.columns["score"]), "game": Cell(str(number))}
            yield SheetLine(line.table, line.row, columns, {**line.given, **split})


def lines_of(table: SheetTable) -> list[SheetLine]:
    layout, lines, top = table.layout, [], table.headings[0] if table.headings else None
    labels = [
        {kind: Cell(text, top, group.columns[group.own[0]]) for kind, text in group.labels.items()}
        for group in layout.groups
    ]
    rows = _row_lines(table)
    # A row's tally of loners, or its deduction, is counted once, with its last game.
    once_a_row: dict[str, Cell] = {name: Cell("") for name in ("loners", "deduction") if name in layout.shared}
    for line in _unstacked(rows) if layout.shape in ("game", "pair") else rows:
        games = list(_games_in(line, labels)) if labels or layout.shape == "game" else []
        for game in games[:-1] if once_a_row else ():
            game.given = {**game.given, **once_a_row}
        lines += games or [line] * (not labels or layout.shape == "game")
        if len(lines) > limits.SHEET_RESULTS and layout.shape != "hand":
            raise past_limit(limits.SHEET_RESULTS, "results")
    for line in lines:
        _recut(line)
    if "number" in layout.columns:
        _name_the_numbered(lines)
    if labels and layout.shape != "game":
        order = {id(group.columns): index for index, group in enumerate(layout.groups)}
        lines.sort(key=lambda line: order[id(line.columns)])
    return lines
