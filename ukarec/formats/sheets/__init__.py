"""Read score sheets in five steps: cells (grid, workbook), tables, columns (mapping), lines, and games (draft)."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from weakref import WeakKeyDictionary

from ukarec.formats.dates import is_ambiguous, is_date, settle_order
from ukarec.formats.entry import Entry, Place, ReadOptions
from ukarec.formats.sheets import doubts, per_game, per_hand, per_player
from ukarec.formats.sheets.accounts import Notes, account_for, leave_out
from ukarec.formats.sheets.cells import says_nothing, split_pair
from ukarec.formats.sheets.draft import Draft, ReadingContext
from ukarec.formats.sheets.grid import DELIMITERS, Grid, Spanned, column_letters, delimited_rows, past_limit
from ukarec.formats.sheets.header import PER_GAME, PER_HAND, PER_PAIR, PER_PLAYER, SQUADS
from ukarec.formats.sheets.lines import SheetLine, joined, lines_of, sameness
from ukarec.formats.sheets.refusal import mapping_for, refusal
from ukarec.formats.sheets.roster import Roster
from ukarec.formats.sheets.tables import ROWS_SEARCHED, SheetTable, tables_in
from ukarec.formats.source import Source, Unreadable
from ukarec.model import limits
from ukarec.model.errors import Suggestion, quoted
from ukarec.model.findings import Severity
from ukarec.model.names import name_key
from ukarec.model.record import UNPLAYED_KINDS
from ukarec.model.rules import Rules

_LAYOUTS = {PER_GAME: per_game, PER_PAIR: per_game, PER_HAND: per_hand, PER_PLAYER: per_player}
_LOG_LINE = re.compile(r"^[ \t]*(?:players[ \t]*:|hand[ \t]*\d+[ \t]*(?::|$))", re.IGNORECASE | re.MULTILINE)
# Together these mark a log, even one whose players' names read like headings.
_LOG_MARKS = [re.compile(rf"^{key}: \S", re.MULTILINE) for key in ("Players", "Rules")]
_OF_A_SUMMARY = re.compile("standing|total|summary|leader|ladder|aggregate|season|overall", re.IGNORECASE)
_MARKS: dict[str, tuple[str, Severity, str]] = {
    "struck": ("rows_disagree", "warning", "Cells are read although struck out ({}). Delete what should not count."),
    "hidden": ("assumed", "note", "Hidden rows are read like any others ({})."),
    "commented": ("not_read", "note", "Comments attached to cells are not read ({})."),
}
_ORDERS = {"dmy": "day first", "mdy": "month first"}
# A source can be read only once, but a workbook is opened to be recognised, and a preview looks at the tables too.
_opened: WeakKeyDictionary[Source, tuple[list[Grid], list[SheetTable]]] = WeakKeyDictionary()


def _is_workbook(source: Source) -> bool:
    head, name = source.head_bytes, source.name.lower().removesuffix(".gz")
    if head.startswith(b"\xd0\xcf\x11\xe0"):
        return name.endswith((".xls", ".xlsx")) or "Workbook".encode("utf-16-le") in head
    is_marked = b"xl/" in head or b"opendocument.spreadsheet" in head[:200]
    return head.startswith(b"PK\x03\x04") and (is_marked or name.endswith((".xlsx", ".xlsm", ".ods")))


def _sheet_evidence(table: SheetTable) -> int:
    """How much a table is like a score sheet: 3 if it is one, 2 if nearly, 1 if it is at least a table."""
    header, column = table.header, table.header.columns.get("pair 1")
    cells = [row.cell(at) for row in table.rows[:20] for at, name in header.fields.items() if name.startswith("score")]
    points = [int(number) for cell in cells for number in re.findall("[0-9]{1,4}", cell)]
    # Home and Away could be any sport's, but few others reach such scores.
    is_other_sport = (
        header.words(column) == "home" and not header.holds_pairs(column or 0) and max(points, default=5) < 5
    )
    is_any_ledger = header.has_names_across and "date" in header.columns
    if header.layout in _LAYOUTS and not is_other_sport and not is_any_ledger:
        return 3
    is_a_table = header.missing == ["round"] or sum(len(row.filled) > 2 for row in table.rows) * 2 > len(table.rows)
    return 2 if header.lacks else int(is_a_table)


def _best_delimiter(source: Source, options: ReadOptions) -> tuple[int, str]:
    """The delimiter under which the file is most like a score sheet, and how like."""
    best = (0, ",")
    if source.is_binary or all(mark.search(source.head) for mark in _LOG_MARKS):
        return best
    stated = re.match(r'"?sep=([^"])"?[,;\t]*\n', source.head, re.IGNORECASE)
    for delimiter in (one for one in (stated[1] if stated else DELIMITERS) if one in source.head):
        try:
            grid = Grid("", list(islice(delimited_rows(source.head, delimiter), ROWS_SEARCHED * 2)))
        except Unreadable:
            continue
        evidence = max(map(_sheet_evidence, tables_in(grid, "", options)), default=0)
        if evidence == 3:
            return evidence, delimiter
        best = (evidence, delimiter) if evidence > best[0] and not _LOG_LINE.search(source.head) else best
    return best


def recognises(source: Source, options: ReadOptions) -> bool:
    if _is_workbook(source):
        return any(_sheet_evidence(table) > 1 for table in _tables_of(source, options))
    return _best_delimiter(source, options)[0] > 1


def is_tabular(source: Source, options: ReadOptions) -> bool:
    """Whether a source that no format recognises could be read once its columns are explained."""
    return _is_workbook(source) or _best_delimiter(source, options)[0] > 0


def tables_read(source: Source) -> list[SheetTable]:
    """The tables of a source that has been read, if it was a sheet."""
    return _opened[source][1] if source in _opened else []


def _tables_of(source: Source, options: ReadOptions) -> list[SheetTable]:
    if source not in _opened:
        if _is_workbook(source):
            from ukarec.formats.sheets.workbook import worksheets

            grids = worksheets(source.data(), options.sheets)
        else:
            delimiter = _best_delimiter(source, options)[1]
            rows = delimited_rows(source.text(), delimiter)
            grids = [Grid("", [row for row in rows if row.line > 1 or not re.match('(?i)"?sep=', row.text)])]
        tables = [table for grid in grids for table in tables_in(grid, f"{grid.name}!" * (len(grids) > 1), options)]
        _opened[source] = grids, tables
    return _opened[source][1]


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    tables, notes = _tables_of(source, options), Notes()
    lines = {table: lines_of(table) for table in tables if table.header.layout}
    if sum(len(own) for table, own in lines.items() if table.header.layout != PER_HAND) > limits.SHEET_RESULTS:
        raise past_limit(limits.SHEET_RESULTS, "results")
    for table in _summaries(lines):
        titles = " ".join([table.worksheet, *(row.text for row in table.above)])
        offer = Suggestion("sheet", (table.worksheet,)) if table.prefix else None
        why = "they seem to sum up results that are read elsewhere. If not, read them apart"
        leave_out(table, notes, why, not _OF_A_SUMMARY.search(titles), offer)
        del lines[table]
    drafts = _drafts(lines, options, notes)
    for table in lines:
        account_for(table, notes)
    refused = _refused(
        [table for table in tables if not table.header.layout], bool(drafts), options.fallback_rules, notes
    )
    _note_worksheets(_opened[source][0], options, notes)
    for first in islice(drafts, 1):
        first.findings += notes.findings()
    # Byes and fixtures come last, so that they take no game's number.
    while drafts and drafts[0].kind not in UNPLAYED_KINDS:
        yield drafts.popleft().entry()
    yield from refused
    yield from (draft.entry() for draft in drafts)


def _note_worksheets(grids: list[Grid], options: ReadOptions, notes: Notes) -> None:
    for grid in grids:
        place = Place(1, f"{grid.name}!A1")
        if grid.left_out:
            offer = Suggestion("sheet", (grid.name,)) if not options.sheets else None
            notes.omit("note", f"A worksheet is not read if {grid.left_out}: {{}}.", place, quoted(grid.name), offer)
        elif grid.has_stale_formulas:
            notes.assume("The workbook asks to be calculated again, but its formulas' saved values are used.", Place(1))
        for mark, line, column in grid.marks:
            cell = f"{grid.name}!" * (len(grids) > 1) + f"{column_letters(column)}{line}"
            notes.add(*_MARKS[mark], Place(line, cell)).append(cell)


def _drafts(lines: dict[SheetTable, list[SheetLine]], options: ReadOptions, notes: Notes) -> deque[Draft]:
    rules = options.fallback_rules
    shaped = {
        table: list(joined(own, len(rules.sides))) if table.header.layout == PER_PAIR else own
        for table, own in lines.items()
    }
    every = [line for table, own in shaped.items() if table.header.layout != SQUADS for line in own]
    reading = ReadingContext(options, Roster(every, options.teams), notes, _date_order(every, options, notes))
    for line in (line for table, own in lines.items() if table.header.layout == SQUADS for line in own):
        for key in {sameness("team", line.text(name)) for name in line.table.header.team_fields} - {""}:
            reading.roster.squads.setdefault(key, []).append(line)
    drafts = []
    for table, own in shaped.items():
        found = list(_LAYOUTS[table.header.layout].drafts(reading, own)) if table.header.layout in _LAYOUTS else []
        doubts.check_sums(lines[table], found)
        doubts.report_stacked_partners(found)
        for draft in found:
            _note_what_is_borrowed(draft)
        drafts += found
    drafts = doubts.without_second_cards(sorted(drafts, key=lambda draft: draft.kind in UNPLAYED_KINDS))
    doubts.report_double_bookings(drafts)
    doubts.report_near_misses(drafts)
    doubts.report_early_hours(drafts)
    return deque(drafts)


def _note_what_is_borrowed(draft: Draft) -> None:
    """Say where a game's date or round came from, if not from its own rows. An error covers the rest of its rows."""
    for line in () if draft.readable else draft.lines:
        line.take_all()
    line = draft.lines[0]
    for name, cell in line.given.items():
        if name.startswith("pair") and isinstance(cell.text, Spanned):
            draft.assume("Names in rows that share a merged score are taken as partners.", line.place(name))
        is_read = name in draft.record or (name.startswith("team ") and line.table.header.layout == PER_GAME)
        if is_read and cell.text and not (cell.row in line.table.header.rows or cell.row is line.row):
            if cell.row and cell.column == line.columns.get(name) and len(cell.row.filled) > 2:
                place = line.table.place(line.row.line, cell.column)
                draft.assume(f"A blank under {quoted(line.heading(name))} is taken as the one above.", place)
            else:
                origin = "a title or a line above" if cell.row else "the worksheet's name"
                draft.assume(f"Games take their {name} from {origin}.", line.place(name))


def _summaries(lines: dict[SheetTable, list[SheetLine]]) -> Iterator[SheetTable]:
    """Tables of points by name, such as standings, whose names and nights another table has in more detail."""

    def detail(table: SheetTable) -> int:
        line = lines[table][0]
        if table.header.layout in (PER_GAME, PER_HAND) or any(
            map(line.has, ("partner", "team", "opponents", "opponent 1", "table"))
        ):
            return 2
        return 2 if "game" in line.columns else int(line.has("round") or line.has("game"))

    tables = {table: detail(table) for table, own in lines.items() if own and table.header.layout != SQUADS}
    if len(set(tables.values())) < 2:
        return
    names = {
        table: {name_key(name) for line in lines[table] for text in line.names for name in split_pair(text)}
        for table in tables
    }
    days = {table: {sameness("date", line.text("date")) for line in lines[table]} for table in tables}
    for table, own in tables.items():
        others = (other for other in tables if tables[other] > own)
        finer = [other for other in others if "" in days[table] | days[other] or days[table] & days[other]]
        if len(names[table] & {name for other in finer for name in names[other]}) * 2 > len(names[table]):
            yield table


def _refused(tables: list[SheetTable], has_games: bool, rules: Rules, notes: Notes) -> list[Entry]:
    """An error for each table that was meant as games, or for the likeliest if there are none. The rest are noted."""
    meant = [table for table in tables if table.header.lacks and table.span is None]
    meant = meant or ([] if has_games else sorted(tables, key=_sheet_evidence, reverse=True)[:1])
    for table in (table for table in tables if table not in meant):
        offer = mapping_for(table, rules)
        is_risky = bool(table.header.lacks) or any("score" in value for value in offer.values)
        what = f"the worksheet {quoted(table.worksheet)} has" if table.prefix else "they have"
        leave_out(table, notes, f"{what} no headings of a score sheet there", is_risky, offer if is_risky else None)
    headings = ("\n".join(row.text for row in table.header.rows) for table in meant)
    return [Entry(None, [refusal(one, rules)], one.line, text) for one, text in zip(meant, headings, strict=True)]


def _report_swapped_dates(dated: dict[str, SheetLine], notes: Notes) -> None:
    """A spreadsheet set to the other order takes 6/3 as 3 June, and leaves 13/3 as text."""
    stored = {text: found for text in dated if (found := re.match(r"\d{4}-(\d\d)-(\d\d)", text))}
    typed = [text for text in dated if text not in stored and is_date(text)]
    swapped = [text for text, found in stored.items() if found[1] != found[2]]
    are_too_late = typed and all(settle_order([text]) for text in typed)
    if swapped and are_too_late and all(found[2] <= "12" for found in stored.values()):
        message = (
            f"Only days past the 12th are stored as text, such as {quoted(typed[0])}, so the spreadsheet may have "
            f"swapped day and month in the others, such as {swapped[-1]}. They are read as stored: check them."
        )
        notes.add("rows_disagree", "warning", message, dated[swapped[-1]].place("date"))


def _date_order(lines: list[SheetLine], options: ReadOptions, notes: Notes) -> str | None:
    """The order that is asked for, or that the dates prove, or that a heading such as `Date (dd/mm/yy)` states."""
    dated = {line.text("date"): line for line in reversed(lines) if not says_nothing(line.text("date"))}
    proofs = {order: (text, line) for text, line in dated.items() if (order := settle_order([text]))}
    headings = " ".join({line.heading("date") for line in dated.values()}).lower()
    stated = re.search(r"\b(?:(dd?\W?mm?)|mm?\W?dd?)\W?y", headings)
    order = options.date_order or settle_order(dated) or (("dmy" if stated[1] else "mdy") if stated else None)
    _report_swapped_dates(dated, notes)
    for proved, (text, line) in proofs.items():
        place = line.place("date")
        decides = f"{quoted(text)} in {place.cell or 'the worksheet name'} can only be {_ORDERS[proved]}"
        if proved != order and (order or proved == "mdy"):
            notes.assume(
                f"{decides}, and is read so{', although other dates are day first' * (proved == 'mdy')}.", place
            )
        elif proved == order and not options.date_order and any(map(is_ambiguous, dated)):
            other = Suggestion("date_order", tuple(_ORDERS.keys() - {order}))
            notes.assume(
                f"Dates are read {_ORDERS[proved]}, because {decides}. If that is a slip, say so.", place, other
            )
    return order
