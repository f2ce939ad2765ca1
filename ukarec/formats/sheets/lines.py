"""The fourth step: reshape a table's rows into lines, each with the same few fields of one game, side or hand."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from ukarec.formats.dates import is_date, parse_date
from ukarec.formats.entry import Place
from ukarec.formats.sheets import cells
from ukarec.formats.sheets.grid import EVERY_CELL, Row, Spanned, Uncalculated, past_limit
from ukarec.formats.sheets.header import (
    OCCASION,
    PER_GAME,
    PER_HAND,
    PER_PAIR,
    PER_PLAYER,
    SCORE_KINDS,
    Columns,
    Header,
)
from ukarec.formats.sheets.tables import Cell, SheetTable, context_of, said_by, said_in
from ukarec.formats.spreadsheet_text import from_text_cell
from ukarec.model import limits
from ukarec.model.names import name_key

_FOOTING = (
    r"(?:high|low|top|best)(?:est)? score|(?:no\.?|number) (?:of )?(?:play|tabl|pres)\w+|attendance|raffle|takings"
    r"|players|tables|(?:table )?check|50[-/]50(?: draw)?"
)
_TOTAL = re.compile(
    rf"\b(?:(?:sub)?totals?|sum|averages?|avg|mean|count)\b|^(?:(?:final|high|low)(?:est)?(?: score)?|{_FOOTING}):?$"
)
_ONLY_A_TOTAL = re.compile(rf"(?i)(?:.+ )?(?:(?:sub)?totals?|average|avg|final|{_FOOTING})(?: points| scores?)?:?")
_BOTH_SCORES = re.compile(r"(\D*\d\d?) ?[-:] ?(\d\d?)(\D*)")
_ABSENT = cells.ScoreCell("", frozenset({"absent"}))
_DITTO = frozenset({'"', "''", "〃", "”", "“", "ditto", "Ditto", "do.", "-do-"})
_TEAMS = ("team 1", "team 2")
#: One of a row's games: its columns, the fields that are its own, and what its headings say.
_Group = tuple[Columns, list[str], dict[str, Cell]]


@lru_cache(maxsize=2048)
def is_a_total_word(text: str) -> bool:
    return bool(_TOTAL.search(cells.plain(text)))


@lru_cache(maxsize=2048)
def sameness(name: str, text: str) -> str:
    """What two cells of a field share if they say the same, however each spells it."""
    if name == "date" and is_date(text):
        return parse_date(text, "dmy")[:10]
    return str(number) if (number := cells.whole_number(text)) is not None else name_key(text)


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
        if name not in self.given and name not in self.columns:
            return ""
        text = self.given[name].text if name in self.given else self.row.cell(self.columns[name])
        return from_text_cell(text) if text[:1] == "'" else text

    def take(self, name: str) -> str:
        """A field's text, for use in a game. A filled cell that nothing takes is reported as not read."""
        if name in self.columns and (name not in self.given or self.row.cell(self.columns[name]) in _DITTO):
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
        column = self.columns.get(name)
        return (self.table.header.headings[column] if column is not None else "") or name

    @property
    def occasion(self) -> tuple[str, ...]:
        return tuple(sameness(name, self.text(name)) for name in OCCASION)

    @property
    def names(self) -> list[str]:
        """The cells that name players, pairs or teams."""
        fields = (*self.table.header.name_fields, "name", "pair 1", "pair 2", "team 1", "team 2", "dealer", "caller")
        texts = (self.text(name) for name in dict.fromkeys(fields) if self.has(name))
        return [text for text in texts if not cells.says_nothing(text) and not isinstance(text, Uncalculated)]

    @property
    def is_total(self) -> bool:
        """Whether the row sums up others. A round or event may be called Final."""
        if not any(map(is_a_total_word, self.row.cells)):
            return False
        label = next((cell for cell in self.row.filled if not cells.looks_numeric(cell) and not is_date(cell)), "")
        if not is_a_total_word(label) or self.text("rules") or label == self.text("notes"):
            return False
        if cells.plain(label) == "final" and label in (self.text("round"), self.text("event")):
            return False
        others = [name for name in self.names if name != label and not cells.looks_numeric(name)]
        # Total Trumps is a team, and in a list of names Sum may be a player.
        is_last = self.table.header.layout in (PER_GAME, PER_HAND) or self.row in self.table.rows[-2:]
        is_a_name = label in self.names and not _ONLY_A_TOTAL.fullmatch(label) and (" " in label or not is_last)
        return not others and not is_a_name


def _carried_down(header: Header) -> list[str]:
    """Fields that people write once and leave blank in the rows below."""
    fields = ["date", "day", "event", "venue", "round"]
    if header.layout not in (PER_GAME, PER_HAND):
        fields += ["table", "game"]
    elif header.layout == PER_GAME and header.name_fields and header.columns.keys() >= set(_TEAMS):
        fields += _TEAMS
    return fields


def _row_lines(table: SheetTable) -> Iterator[SheetLine]:
    """The rows that may hold results, without repeated headings, remarks or the lines that open a round or date."""
    header, columns = table.header, table.header.columns
    above = {name: cell for name, cell in context_of(table.worksheet, table.above).items() if name not in columns}
    carried, given, last_result = _carried_down(header), dict[str, Cell](), 0
    for index, row in enumerate(table.rows):
        filled, line = row.filled, SheetLine(table, row, columns, {})
        if header.is_repeated_by(row):
            row.used = EVERY_CELL
        elif len(filled) <= 2 and (said := said_in(row, _is_a_title(table, index))):
            # Another week or night does not have the date of the games before it.
            if "event" in said and "date" in above and above["date"].row and above["date"].row.line <= last_result:
                del above["date"]
            if "date" in said:
                _end_the_round(line, said["date"].text, above, last_result)
                _end_the_match(line, said["date"].text, above)
            above |= {name: cell for name, cell in said.items() if name != "event" or name not in columns}
        elif line.is_total:
            yield from [line] * (header.layout == PER_HAND)
        elif _may_be_a_result(line):
            _end_the_round(line, line.text("date"), above, last_result)
            _end_the_match(line, line.text("date"), above)
            inherited, last_result = _inherit(line, above, carried), row.line
            # Rows that inherit the same share it.
            line.given = given = given if inherited == given else inherited
            yield line


def _may_be_a_result(line: SheetLine) -> bool:
    """With the names across the top, a row such as Loners among the numbered rounds is not one of them."""
    header, filled = line.table.header, line.row.filled
    for name in ("round", "game") if header.has_names_across else ():
        label = line.text(name)
        is_numbered = name in line.columns and re.search("[0-9]", "".join(header.samples[line.columns[name]][:1]))
        if is_numbered and re.fullmatch(r"\D+", label) and not said_by(label):
            return False
    return not filled[0].startswith("# ") and (len(filled) > 1 or cells.looks_numeric(filled[0]))


def _end_the_round(line: SheetLine, day: str, above: dict[str, Cell], last_result: int) -> None:
    """A new date ends the round of the games before it, unless that round is a title over their date too."""
    old, opened = above.get("date"), above["round"].row if "round" in above else None
    if old and opened and opened.line <= last_result and is_date(day) and line.text("round") not in _DITTO:
        is_a_title = not line.has("round") and old.row and opened.line <= old.row.line
        if not is_a_title and sameness("date", day) != sameness("date", old.text):
            del above["round"]


def _end_the_match(line: SheetLine, day: str, above: dict[str, Cell]) -> None:
    """The teams above hold until a row names either, or another date."""
    if "team 1" in above or "team 2" in above:
        is_another_day = is_date(day) and sameness("date", day) != sameness("date", above.get("date", Cell("")).text)
        if is_another_day or any(line.text(name) not in ("", *_DITTO) for name in _TEAMS):
            for name in (name for name in _TEAMS if line.text(name) not in _DITTO):
                above.pop(name, None)


def _is_partners_row(above: SheetLine, line: SheetLine) -> bool:
    """Whether a row shares its sides' scores with the one above, and adds no more than a name to each side."""
    if not any(isinstance(text, Spanned) for text in line.row.cells):
        return False
    scores = [text for name in line.columns if name.startswith(SCORE_KINDS) and (text := line.text(name))]
    is_score = cells.looks_numeric if line.table.header.layout == PER_GAME else str.isdigit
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
    columns, layout = line.columns, line.table.header.layout
    if "name" in columns and (surname := line.text("surname")):
        line.recut("name", {"name": f"{line.text('name')} {surname}".strip()})
    elif "pair 1" in columns and columns["pair 1"] == columns.get("pair 2"):
        one, two, *_ = *cells.VERSUS.split(line.text("pair 1"), 1), ""
        line.recut("pair 1", {"pair 1": one, "pair 2": two})
    is_one_side = layout in (PER_PAIR, PER_PLAYER) and "against" not in columns
    if is_one_side and (found := _BOTH_SCORES.fullmatch(cells.plain(line.text("total")))):
        line.recut("total", {"total": found[1] + found[3], "against": found[2]})


def _is_a_title(table: SheetTable, index: int) -> bool:
    """Whether a row of one cell opens a block: it follows a blank line, or the headings follow it."""
    rows = table.rows
    is_apart = index > 0 and rows[index].line > rows[index - 1].line + 1 and "date" not in table.header.columns
    return len(rows[index].filled) == 1 and (
        is_apart or any(map(table.header.is_repeated_by, rows[index + 1 : index + 2]))
    )


def _inherit(line: SheetLine, above: dict[str, Cell], carried: list[str]) -> dict[str, Cell]:
    # A row that states its rules, as an exported one does, is complete in itself.
    if line.text("rules"):
        above.clear()
    names = line.table.header.name_fields
    for name in (*carried, *names):
        if (text := line.text(name)) and text not in _DITTO:
            above[name] = Cell(text, line.row, line.columns[name])
    return {
        name: cell for name, cell in above.items() if (text := line.text(name)) in _DITTO or not (text or name in names)
    }


def _games_in(line: SheetLine, groups: list[_Group]) -> Iterator[SheetLine]:
    """A line for each game of a row that has several. A game left blank is an absence."""
    for columns, own, label in groups:
        part = SheetLine(line.table, line.row, columns, {**line.given, **label})
        absent = [name for name in own if cells.verdict_in(part.text(name)) == _ABSENT]
        for name in absent:
            part.take(name)
        if any(name not in absent and not cells.is_empty(part.text(name)) for name in own):
            yield part
    if not groups and len(scores := cells.scores_in(line.text("score"))) > 1:
        columns = {name: at for name, at in line.columns.items() if name != "won by"}
        for number, score in enumerate(scores, 1):
            split = {"score": Cell(score, line.row, line.columns["score"]), "game": Cell(str(number))}
            yield SheetLine(line.table, line.row, columns, {**line.given, **split})


def _groups_of(header: Header) -> Iterator[_Group]:
    for label, columns in header.groups.items() if "" not in header.groups else ():
        own = [name for name, at in columns.items() if at not in header.shared]
        kind, _, text = label.partition(" ")
        top = header.rows[0] if header.rows else None
        dated = next(({"date": Cell(header.days[at], top, at)} for at in columns.values() if at in header.days), {})
        yield columns, own, dated | {kind: Cell(text, top, columns[own[0]])}


def lines_of(table: SheetTable) -> list[SheetLine]:
    header, groups, lines = table.header, list(_groups_of(table.header)), []
    rows = _row_lines(table)
    for line in _unstacked(rows) if header.layout in (PER_GAME, PER_PAIR) else rows:
        games = list(_games_in(line, groups)) if groups or header.layout == PER_GAME else []
        # A row's tally of loners is counted once, with its last game.
        for game in games[:-1] if header.columns.get("loners") in header.shared else ():
            game.given = {**game.given, "loners": Cell("")}
        lines += games or [line] * (not groups or header.layout == PER_GAME)
        if len(lines) > limits.SHEET_RESULTS and header.layout != PER_HAND:
            raise past_limit(limits.SHEET_RESULTS, "results")
    for line in lines:
        _recut(line)
    if groups and header.layout != PER_GAME:
        order = {id(columns): index for index, (columns, _, _) in enumerate(groups)}
        lines.sort(key=lambda line: order[id(line.columns)])
    return lines


def joined(lines: list[SheetLine], sides: int) -> Iterator[SheetLine]:
    """Rows for one pair each, as lines for a game: with the other side at their table, or the one that they name."""
    meetings: defaultdict[object, list[SheetLine]] = defaultdict(list)
    for line in lines:
        if not cells.says_nothing(line.text("opponents")):
            key: object = frozenset(side_key(line.text(name)) for name in ("pair", "opponents"))
        else:
            key = "table" if line.text("table") or line.text("game") else line
        meetings[line.occasion, key].append(line)
    for group in meetings.values():
        keys = [side_key(line.text("pair")) for line in group]
        # Where each row has both scores, the rows are whole games, and are compared as such later.
        is_whole = all(line.text("opponents") and line.text("against") for line in group)
        fits = len(set(keys)) == sides and len(keys) % sides == 0 and not is_whole
        tables = [group[at : at + sides] for at in range(0, len(group), sides)]
        fits &= all(len(set(keys[at : at + sides])) == sides for at in range(0, len(keys), sides))
        yield from map(_as_a_game, tables if fits else [[line] for line in group])


def side_key(text: str) -> frozenset[str]:
    return frozenset(sameness("pair", name) for name in cells.split_pair(text))


def _as_a_game(rows: list[SheetLine]) -> SheetLine:
    first = rows[0]
    names = {"pair": "pair 1", "team": "team 1", "total": "score 1", "opponents": "pair 2", "against": "score 2"}
    columns = {names.get(name, name): at for name, at in first.columns.items()}
    given = {names.get(name, name): cell for name, cell in first.given.items()}
    for side, other in enumerate(rows[1:], 2):
        for name in (*OCCASION, "opponents"):
            other.take(name)
            first.take(name)
        moved = {"pair": "pair", "team": "team", "total": "score", "outcome": "outcome"}
        given |= {
            f"{new} {side}": Cell(other.text(old), other.row, other.columns[old])
            for old, new in moved.items()
            if old in other.columns
        }
        for one, two in ((first, other), (other, first)):
            if sameness("", one.text("against")) == sameness("", two.text("total")):
                one.take("against")
        columns = {name: at for name, at in columns.items() if name not in given or name in first.given}
        columns |= {"outcome 2": columns["outcome"]} if "outcome" in columns else {}
    return SheetLine(first.table, first.row, columns, given)
