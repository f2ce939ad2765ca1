"""Read score sheets: CSV, TSV or xlsx, with a row per game, per hand or per player."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from weakref import WeakKeyDictionary

from ukarec.errors import quoted
from ukarec.findings import Finding, malformed
from ukarec.formats.dates import settle_order
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.sheets import per_game, per_hand, per_player
from ukarec.formats.sheets.cells import plain
from ukarec.formats.sheets.draft import Draft
from ukarec.formats.sheets.grid import DELIMITERS, Row, column_letters, delimited_rows
from ukarec.formats.sheets.header import PER_GAME, PER_HAND, PER_PLAYER, ROWS_SEARCHED, Header, find_header
from ukarec.formats.sheets.roster import Roster, likely_slips
from ukarec.formats.sheets.sheet import NOT_A_GAME, Sheet
from ukarec.formats.sheets.vocabulary import USUAL, field_of, heading_words
from ukarec.formats.source import Source, Unreadable

_LAYOUTS = {PER_GAME: per_game.drafts, PER_HAND: per_hand.drafts, PER_PLAYER: per_player.drafts}
_LOG_LINE = re.compile(r"^[ \t]*(?:players[ \t]*:|hand[ \t]*\d+[ \t]*(?::|$))", re.IGNORECASE | re.MULTILINE)
# Together these mark a log, even one whose players' names read like headings.
_LOG_PLAYERS = re.compile(r"^Players: \S", re.MULTILINE)
_LOG_RULES = re.compile(r"^Rules: \S", re.MULTILINE)
_OPEN_DOCUMENT = b"opendocument.spreadsheet"
# A workbook must be opened to be recognised, and a source can be read only once.
_opened: WeakKeyDictionary[Source, dict[str, list[Row]]] = WeakKeyDictionary()


def _is_workbook(source: Source) -> bool:
    head = source.head_bytes
    named = source.name.lower().removesuffix(".gz").endswith((".xlsx", ".xlsm"))
    return head.startswith(b"PK\x03\x04") and (named or b"xl/" in head or _OPEN_DOCUMENT in head[:200])


def _delimiter(source: Source, options: ReadOptions) -> str | None:
    """The delimiter under which the file has a score sheet's headings, or else nearly has."""
    if _LOG_PLAYERS.search(source.head) and _LOG_RULES.search(source.head):
        return None
    nearly = None
    stated = re.match(r'"?sep=(.)"?[,;\t]*\n', source.head, re.IGNORECASE)
    for delimiter in stated[1] if stated and stated[1] != '"' else DELIMITERS:
        if delimiter not in source.head:
            continue
        try:
            header = find_header(list(islice(delimited_rows(source.head, delimiter), ROWS_SEARCHED * 2)), options)
        except Unreadable:
            continue
        if header and header.layout:
            return delimiter
        if header and not _LOG_LINE.search(source.head):
            nearly = nearly or delimiter
    return nearly


def recognises(source: Source, options: ReadOptions) -> bool:
    if _is_workbook(source):
        return any(find_header(rows, options) for rows in _grids(source, options).values())
    return not source.is_binary and _delimiter(source, options) is not None


def _grids(source: Source, options: ReadOptions) -> dict[str, list[Row]]:
    if not _is_workbook(source):
        return {"": list(delimited_rows(source.text(), _delimiter(source, options) or ","))}
    if _OPEN_DOCUMENT in source.head_bytes[:200]:
        raise Unreadable("This is an OpenDocument spreadsheet. Save it as .xlsx or .csv.")
    if source not in _opened:
        from ukarec.formats.sheets.workbook import worksheets

        grids = worksheets(source.data())
        _opened[source] = grids if len(grids) != 1 else {"": grids.popitem()[1]}
    return _opened[source]


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    grids = _grids(source, options)
    headers = {name: find_header(rows, options) for name, rows in grids.items()}
    sheets = {name: Sheet(header, grids[name], options, name) for name, header in headers.items() if header}
    readable = [sheet for sheet in sheets.values() if sheet.header.layout]
    roster = Roster(name for sheet in readable for row in sheet.body() for name in sheet.names_in(row))
    order = options.date_order or _date_order(readable)
    drafts: dict[str, list[Draft]] = {}
    for sheet in readable:
        sheet.roster, sheet.date_order = roster, order
        drafts[sheet.name] = list(_LAYOUTS[str(sheet.header.layout)](sheet))
        _hand_out([*_doubts_about_headings(sheet), *sheet.asides], drafts[sheet.name])
    every = [draft for found in drafts.values() for draft in found]
    _report_near_misses(every)
    for name in grids:
        if every and not drafts.get(name) and (name in drafts or name not in sheets):
            every[0].findings.append(Finding(NOT_A_GAME, "note", f"The worksheet {quoted(name)} has no games."))
    for name, sheet in sheets.items():
        if name in drafts:
            yield from (draft.entry() for draft in drafts.pop(name))
        else:
            row = sheet.header.rows[-1]
            yield Entry(None, [malformed(sheet.header.complaint, *sheet.place(row))], row.line, row.text)


def _date_order(sheets: list[Sheet]) -> str | None:
    """The order that the dates prove, or else that a heading such as `Date (dd/mm/yy)` states."""
    texts = {sheet.text(row, "date") for sheet in sheets for row in sheet.body()}
    headings = " ".join(heading for sheet in sheets for heading in sheet.header.headings).lower()
    stated = re.search(r"\b(?:(dd?\W?mm?)|mm?\W?dd?)\W?y", headings)
    return settle_order(texts) or (("dmy" if stated[1] else "mdy") if stated else None)


def _doubts_about_headings(sheet: Sheet) -> Iterator[Finding]:
    """Other columns are the club's own business, but one that is nearly a usual heading is probably meant as it."""
    header: Header = sheet.header
    line = header.rows[-1].line
    for column in header.unread:
        heading = header.headings[column]
        if field_of(heading) or plain(heading) in map(plain, sheet.options.columns):
            continue
        unused = [usual for usual in USUAL if field_of(usual) not in header.columns]
        for usual in get_close_matches(heading_words(heading), unused, n=1, cutoff=0.85):
            if not heading_words(heading).startswith(usual):
                option = quoted(f"{heading}={usual}")
                message = f"The column {quoted(heading)} is not read. If it means {usual}, add --column {option}."
                yield Finding("malformed", "warning", message, line=line, cell=f"{column_letters(column)}{line}")


def _hand_out(notes: list[Finding], drafts: list[Draft]) -> None:
    """Give each note on the sheet to the game above it, or to the first."""
    starts = [draft.rows[0].line for draft in drafts]
    for note in notes if drafts else ():
        drafts[max(bisect_right(starts, note.line or 0) - 1, 0)].findings.append(note)


def _report_near_misses(drafts: list[Draft]) -> None:
    """Point out a rare name that is nearly a regular's. No other row settles it, so it stays as written."""
    occasions: defaultdict[str, list[object]] = defaultdict(list)
    for draft in drafts:
        record = draft.record
        occasion = id(draft) if record.get("round") is None else (draft.sheet.name, record["date"], record["round"])
        for name in filter(None, draft.players.values()):
            occasions[name].append(occasion)
    slips = likely_slips(occasions)
    for draft in drafts:
        for seat, player in draft.players.items():
            if player in slips:
                message = f"{quoted(player)} may be a slip for {slips[player]}. It counts as another player as it is."
                draft.report("doubtful_name", "warning", message, draft.places[None, seat])
