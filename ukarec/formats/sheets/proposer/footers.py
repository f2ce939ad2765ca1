"""Rows at the foot of a grid that may be no player's."""

import re
from collections.abc import Iterator, Sequence

from ukarec.formats.grids.grid import Row
from ukarec.formats.sheets.mapping.meanings import IGNORE
from ukarec.formats.sheets.proposer.questions import AnswerChoice, SheetQuestion
from ukarec.formats.sheets.reader.cells import plain, says_nothing, verdict_in, whole_number
from ukarec.formats.sheets.reader.lines import is_a_total_word, is_ignored
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.model.errors import Suggestion, quoted

_MOST_FOOTERS = 4
_OF_A_FOOTER = re.compile(
    r"(?:best|top|high|low|worst)(?:est)?(?: scores?| points)?|sum|mean|all|count|winners?|booby|check|euchres"
    r"|(?:no\.?|number) (?:of )?\w+|attendance|raffle|takings|players|tables|50[-/]50.*|lone(?:rs| hands)"
)


def _sums_up(row: Row, above: Sequence[Row], columns: Sequence[int], may_be_extreme: bool) -> bool:
    """Whether a row has each column's sum; or if it `may_be_extreme`, each one's highest, lowest or mean."""
    fits = []
    for at in columns:
        own = whole_number(row.cell(at).partition(".")[0])
        rest = [number for one in above if (number := whole_number(verdict_in(one.cell(at)).figures)) is not None]
        if own is not None and len(rest) > 2:
            fits.append([own == figure for figure in (sum(rest), max(rest), min(rest), sum(rest) // len(rest))])
    ways = [all(way) for way in zip(*fits, strict=True)]
    return len(fits) > (len(columns) > 1) and any(ways if may_be_extreme and len(fits) > 2 else ways[:1])


def footer_questions(table: SheetTable) -> Iterator[SheetQuestion]:
    """For one that is called like a footer, that follows the totals, or that sums up the rest."""
    layout = table.layout
    naming = [layout.shared[name] for name in ("name", "pair", "team name", "round", "game") if name in layout.shared]
    if layout.shape != "cards" or not naming:
        return
    columns = [column for column, meaning in layout.meanings.items() if meaning in ("score", "own score")]
    rows = [row for row in table.rows if row.line not in table.repeats and not is_ignored(table, row)]
    rows = [row for row in rows if not all(says_nothing(row.cell(at)) for at in columns)]
    totals = [row for row in rows if is_a_total_word(row.filled[0]) or is_a_total_word(row.cell(naming[0]))]
    for row in rows[1:][-_MOST_FOOTERS:]:
        label = row.cell(naming[0])
        if row in totals or not label or whole_number(label) is not None or plain(label) in layout.other_words:
            continue
        above = [one for one in rows if one.line < row.line and one not in totals]
        follows_totals = len(totals) == 1 and rows[1].line < totals[0].line < row.line
        # A player often has the best score of every round, but then completes a table of four.
        may_be_extreme = len(above) % 4 == 0 or plain(label) in ("max", "min")
        if (
            _OF_A_FOOTER.fullmatch(plain(label).rstrip(":"))
            or follows_totals
            or _sums_up(row, above, columns, may_be_extreme)
        ):
            choices = [
                AnswerChoice("No: leave the row out", Suggestion("word", (f"{label}={IGNORE}",))),
                AnswerChoice("Yes: count it", Suggestion("word", (f"{label}={label}",))),
            ]
            text = f"Row {row.line}: is {quoted(label)} a row of results like the others?"
            yield SheetQuestion(
                text, "A row looks like a footer.", table.place(row.line, naming[0]), choices, table.mapping
            )
