"""The reader: cells and a mapping in, games out. It infers nothing, and reports whatever does not fit."""

from collections.abc import Callable, Iterable, Sequence

from ukarec.formats.entry import ReadOptions
from ukarec.formats.grids.grid import Spanned, past_limit
from ukarec.formats.sheets.mapping import SheetMapping
from ukarec.formats.sheets.reader import cards, per_game, per_hand, per_player
from ukarec.formats.sheets.reader.draft import Draft, ReadingContext
from ukarec.formats.sheets.reader.lines import SheetLine, lines_of
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.formats.sheets.reader.per_pair import joined
from ukarec.formats.sheets.reader.roster import Roster
from ukarec.formats.sheets.reader.second_cards import without_second_cards
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.model import limits
from ukarec.model.errors import quoted
from ukarec.model.record import UNPLAYED_KINDS


def _joined_drafts(reading: ReadingContext, lines: list[SheetLine]) -> Iterable[Draft]:
    return per_game.drafts(reading, list(joined(lines, len(reading.options.fallback_rules.sides))))


_SHAPES: dict[str, Callable[[ReadingContext, list[SheetLine]], Iterable[Draft]]] = {
    "game": per_game.drafts,
    "hand": per_hand.drafts,
    "player": per_player.drafts,
    "cards": cards.drafts,
    **dict.fromkeys(("pair", "cross table", "home and away"), _joined_drafts),
}


def read_tables(tables: Sequence[SheetTable], mapping: SheetMapping, options: ReadOptions, notes: Notes) -> list[Draft]:
    """The records in some tables. Byes and fixtures come last, so that they take no game's number."""
    lines = {table: lines_of(table) for table in tables}
    if sum(len(own) for table, own in lines.items() if table.layout.shape != "hand") > limits.SHEET_RESULTS:
        raise past_limit(limits.SHEET_RESULTS, "results")
    roster = Roster((line for own in lines.values() for line in own), mapping.teams)
    reading, drafts = ReadingContext(options, roster, notes, mapping.date_order), list[Draft]()
    for table, own in lines.items():
        if read := _SHAPES.get(table.layout.shape):
            drafts += read(reading, own)
    for draft in drafts:
        _note_what_is_borrowed(draft)
    return without_second_cards(sorted(drafts, key=lambda draft: draft.kind in UNPLAYED_KINDS))


def _note_what_is_borrowed(draft: Draft) -> None:
    """Say where a game's date or round came from, if not from its own rows. An error covers the rest of its rows."""
    for line in () if draft.readable else draft.lines:
        line.take_all()
    line = draft.lines[0]
    for name, cell in line.given.items():
        if name.startswith("pair") and isinstance(cell.text, Spanned):
            draft.assume("Names in rows that share a merged score are taken as partners.", line.place(name))
        is_read = name in draft.record or (name.startswith("team name ") and line.table.layout.shape == "game")
        if is_read and cell.text and not (cell.row in line.table.headings or cell.row is line.row):
            if cell.row and cell.column == line.columns.get(name) and len(cell.row.filled) > 2:
                place = line.table.place(line.row.line, cell.column)
                draft.assume(f"A blank under {quoted(line.heading(name))} is taken as the one above.", place)
            else:
                origin = "a title or a line above" if cell.row else "the worksheet's name"
                draft.assume(f"Games take their {name} from {origin}.", line.place(name))
