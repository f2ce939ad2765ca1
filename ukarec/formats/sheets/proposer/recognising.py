"""Whether a file is a score sheet, and what parts its cells."""

import re
from itertools import islice

from ukarec.formats.entry import ReadOptions
from ukarec.formats.grids.grid import DELIMITERS, Grid, delimited_rows
from ukarec.formats.sheets.proposer import usual_arrangements
from ukarec.formats.sheets.proposer.arranging import Arrangement
from ukarec.formats.sheets.proposer.columns import COUNT, DATE, MEETING, PAIRS, SCORES, having
from ukarec.formats.sheets.proposer.headings import ROWS_SEARCHED
from ukarec.formats.sheets.proposer.refusals import is_nearly_usual
from ukarec.formats.sheets.proposer.vocabulary import FIGURES
from ukarec.formats.sheets.reader.tables import SheetTable
from ukarec.formats.source import Source, Unreadable

A_TABLE, NEARLY_A_SHEET, A_SHEET = 1, 2, 3
_LOG_LINE = re.compile(r"^[ \t]*(?:players[ \t]*:|hand[ \t]*\d+[ \t]*(?::|$))", re.IGNORECASE | re.MULTILINE)
# Together these mark a log, even one whose players' names read like headings.
_LOG_MARKS = [re.compile(rf"^{key}: \S", re.MULTILINE) for key in ("Players", "Rules")]


def _evidence(table: SheetTable, usual: Arrangement, is_stated: bool) -> int:
    points = [int(n) for one in having(usual.columns, *FIGURES) for n in re.findall("[0-9]{1,4}", " ".join(one.cells))]
    # Home and Away could be any sport's, but few others reach such scores.
    is_other_sport = (
        any(one.words == "home" and one.kind != PAIRS for one in usual.columns) and max(points, default=5) < 5
    )
    is_any_ledger = any("name" in one.labels for one in usual.columns) and having(usual.columns, "date")
    if is_stated or (
        usual.is_usual and usual.shape not in ("teams", "ignore") and not is_other_sport and not is_any_ledger
    ):
        return A_SHEET
    if not usual.is_usual and is_nearly_usual(usual):
        return NEARLY_A_SHEET
    has_figures = any(one.kind in (COUNT, SCORES, DATE, MEETING) for one in usual.columns)
    return A_TABLE * (sum(len(row.filled) > 2 - has_figures for row in table.rows) * 2 > len(table.rows))


def evidence_in(grid: Grid, options: ReadOptions) -> int:
    """How much its first rows are like a score sheet."""
    first = grid._replace(rows=grid.rows[: ROWS_SEARCHED * 2])
    return max((_evidence(*found) for found in usual_arrangements(first, options)), default=0)


def best_delimiter(source: Source, options: ReadOptions) -> tuple[int, str]:
    """The delimiter under which the file is most like a score sheet, and how like."""
    if source.is_binary or all(mark.search(source.head) for mark in _LOG_MARKS):
        return 0, ","
    stated = re.match(r'"?sep=([^"])"?[,;\t]*\n', source.head, re.IGNORECASE)
    delimiters = sorted(
        (one for one in (stated[1] if stated else DELIMITERS) if one in source.head),
        key=source.head.count,
        reverse=True,
    )
    best = (0, ",")
    for delimiter in delimiters:
        try:
            evidence = evidence_in(
                Grid("", list(islice(delimited_rows(source.head, delimiter), ROWS_SEARCHED * 2))), options
            )
        except Unreadable:
            continue
        if evidence == A_SHEET:
            return evidence, delimiter
        best = (evidence, delimiter) if evidence > best[0] and not _LOG_LINE.search(source.head) else best
    return best
