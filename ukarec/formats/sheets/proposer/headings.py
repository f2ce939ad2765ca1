"""Find the rows of headings in a worksheet: one table under another, side by side, or with none."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from ukarec.formats.dates import is_date
from ukarec.formats.grids.grid import Grid, Row, column_letters
from ukarec.formats.sheets.mapping import ColumnMapping, TableMapping
from ukarec.formats.sheets.mapping.meanings import UNEXPLAINED
from ukarec.formats.sheets.proposer.arranging import Arrangement
from ukarec.formats.sheets.proposer.columns import COUNT, NAMES, SCORES, VERDICT, having, kind_of, titles_of
from ukarec.formats.sheets.proposer.scores import score_pairs, share_of_endings
from ukarec.formats.sheets.proposer.vocabulary import WHO, wording_of
from ukarec.formats.sheets.reader.cells import looks_numeric, plain
from ukarec.formats.sheets.reader.tables import heading_rows
from ukarec.model.rules import Rules

ROWS_SEARCHED, _ROWS_SAMPLED, _MOST_HEADINGS, _MOST_TABLES = 40, 20, 400, 200
_MOST_BESIDE, _MOSTLY = 50, 0.8
Headings = tuple[ColumnMapping, ...]
Tried = tuple[Headings, Arrangement]
#: How some headings are arranged, given the rows below and above them.
Arrange = Callable[[Headings, Sequence[Row], Sequence[Row]], Arrangement]


def _headings(rows: Sequence[Row], below: Sequence[Row], span: Sequence[int] | None = None) -> Headings:
    """A column for each that has a heading or any cell."""
    width = min(max(len(row.cells) for row in (*rows, *below)), _MOST_HEADINGS)
    return tuple(
        ColumnMapping(
            column=column_letters(at),
            heading=rows[-1].cell(at) if rows else "",
            above=rows[0].cell(at) * (len(rows) == 2) if rows else "",
        )
        for at in (range(width) if span is None else span)
        if any(row.cell(at) for row in (*rows, *below))
    )


def _is_a_figure(cell: str) -> bool:
    """In a heading, `9/16` is a day, and `W1` is the first winner."""
    return bool(cell) and kind_of(cell) in (COUNT, SCORES) and not re.search(r"/|^[A-Za-z]\d$", cell)


def _has_figures(row: Row) -> bool:
    return any(map(_is_a_figure, row.filled))


def _heads_figures(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row has words where the next has figures, or numbers its columns where the next has words."""
    over = [
        row.cell(at)
        for one in below[:1]
        for at, cell in enumerate(one.cells)
        if cell and kind_of(cell) in (COUNT, SCORES)
    ]
    numbers = [plain(cell) for cell in row.filled if _is_a_figure(cell)]
    is_a_run = numbers == [str(n + 1) for n in range(len(numbers))] and len(numbers) != 1
    under_the_run = [one.cell(at) for one in below[:1] for at, cell in enumerate(row.cells) if _is_a_figure(cell)]
    if is_a_run and len(numbers) > 2 and {kind_of(cell) for cell in under_the_run if cell} == {VERDICT}:
        return True
    words = [cell for cell in over if cell and (kind_of(cell) != VERDICT or len(cell) == 1)]
    return is_a_run and len(words) * 2 > len(over) and (len(set(words)) > 1 or len(over) < 3)


def _cuts(row: Row, width: int) -> Iterator[tuple[list[list[int]], bool]]:
    """Ways to cut a row of headings, and whether by gaps. A cut where one comes again shares any before it."""
    words = [plain(text) for text in row.cells[:_MOST_HEADINGS]]
    for word in [word for word, count in Counter(words).items() if word and count > 1][:1]:
        for step in (1, 2):
            cuts = [column for column, text in enumerate(words) if text == word][::step]
            yield [[*range(cuts[0]), *range(start, end)] for start, end in pairwise([*cuts, width])], False
    cuts = [column for column, text in enumerate(words) if text and column and not words[column - 1]]
    named = [cut for cut, end in pairwise([*cuts, width]) if sum(map(bool, words[cut:end])) > 1 and any(words[:cut])]
    yield [list(range(start, end)) for start, end in pairwise([0, *named, width])], True


def _has_names(part: Arrangement) -> bool:
    return bool(having(part.columns, *WHO)) or any(one.kind in NAMES for one in part.columns)


def _has_games(part: Arrangement, may_guess: bool) -> bool:
    """By its headings; or by holding two sides' names and two sides' figures, in columns that stand together."""
    if not part.lacks:
        return part.shape in ("game", "hand")
    kinds = [one.kind for one in part.columns]
    are_together = all(two.at - one.at <= 2 for one, two in pairwise(part.columns[1:]))
    has_scores = SCORES in kinds or kinds[1:].count(COUNT) > 1
    return may_guess and are_together and has_scores and sum(kind in NAMES for kind in kinds) in (2, 4)


class _Finder:
    def __init__(self, rows: list[Row], arrange: Arrange) -> None:
        self.rows, self.arrange = rows, arrange

    def _tried(self, at: int, depth: int, span: list[int] | None = None) -> Tried:
        below = self.rows[at + depth : at + depth + _ROWS_SAMPLED]
        headings = _headings(self.rows[at : at + depth], below, span)
        return headings, self.arrange(headings, below, self.rows[max(at - 4, 0) : at])

    def _beside(self, at: int) -> list[Tried]:
        """The one or more tables that a single row heads. Standings are often kept beside the games."""
        whole = self._tried(at, 1)
        ways = [
            ([self._tried(at, 1, span) for span in spans], is_by_gaps)
            for spans, is_by_gaps in _cuts(self.rows[at], whole[0][-1].at + 1)
            if 1 < len(spans) < _MOST_BESIDE
        ]
        ways = [way for way in ways if all(_has_names(part) for _, part in way[0])]
        for parts, is_by_gaps in ways:
            are_games = [_has_games(part, bool(whole[1].lacks)) for _, part in parts]
            if whole[1].is_usual and whole[1].shape == "player":
                break
            if all(are_games) or (is_by_gaps and any(are_games)):
                return parts
        is_spare = whole[1].lacks or any(one.role and one.meaning == UNEXPLAINED for one in whole[1].columns)
        for parts, is_by_gaps in ways if is_spare else ():
            widths = [len(headings) for headings, _ in parts]
            if (is_by_gaps and widths[0] > widths[1] + 2) or self._are_lists([one for _, one in parts]):
                return parts
        return [whole]

    def _are_lists(self, parts: list[Arrangement]) -> bool:
        """Two whose scores end a game on every row are its two sides, and not lists that only stand together."""
        scores = [one for part in parts for one in part.columns if one.meaning == "score"]
        are_sides = len(scores) == 2 and share_of_endings(score_pairs(scores), Rules.of()) > _MOSTLY
        return not are_sides and all(set(part.lacks) <= {"round"} for part in parts)

    def _is_stacked(self, at: int) -> bool:
        """Whether a row has headings that are merged over those of the next."""
        upper, *lower = self.rows[at : at + 2]
        # A lone date is a title over all the columns.
        if (
            not lower
            or _has_figures(lower[0])
            or (len(set(upper.filled)) <= 2 and sum(map(is_date, set(upper.filled))) == 1)
        ):
            return False
        headings = _headings([upper, *lower], [])
        spanned = [
            one
            for one, title in zip(headings, titles_of(headings), strict=True)
            if not one.above and title != one.heading
        ]
        return len(spanned) >= 2 and len(set(upper.filled)) > 1

    def headed_at(self, at: int) -> list[Tried]:
        """None if the row is only titles, over tables that stand side by side."""
        if not self._is_stacked(at):
            return self._beside(at)
        stacked, lower = self._tried(at, 2), self._beside(at + 1)
        names = [{one.at for one in part.columns if one.kind in NAMES} for _, part in lower]
        is_one_table = all(own == names[0] for own in names)
        return [stacked] if is_one_table and (not stacked[1].lacks or lower[0][1].lacks or lower[1:]) else []

    def is_headings(self, at: int, is_apart: bool) -> bool:
        """By its usual words; or, if it stands apart from any rows above, by the figures below it."""
        row = self.rows[at]
        if len(row.filled) < 2:
            return False
        known = [cell for cell in row.filled if wording_of(cell) and not looks_numeric(cell) and len(cell) > 1]
        is_worded = len(set(known)) > 1 and len(known) * 2 >= len(row.filled) and not _has_figures(row)
        if not (is_worded or is_apart):
            return False
        if not (found := self.headed_at(at)):
            return False
        depth = 1 + any(one.above for one in found[0][0])
        last, below = self.rows[at + depth - 1], self.rows[at + depth : at + depth + 3]
        if any(one.is_usual for _, one in found):
            return bool(known) or not _has_figures(row) or _heads_figures(last, below)
        is_wide = all(len(last.filled) * 3 > len(one.filled) * 2 for one in below) or depth == 2
        return (is_wide and _heads_figures(last, below)) or (is_worded and any(map(_has_figures, below[:1])))


def headings_in(grid: Grid, stated: Sequence[TableMapping], arrange: Arrange) -> list[Headings]:
    """The headings of each table. Those of a `stated` one are found wherever they are."""
    rows, finder, found = grid.rows, _Finder(grid.rows, arrange), list[Headings]()
    known, seen, after = dict(heading_rows(rows, stated)), set[str](), 0
    for at, row in enumerate(rows):
        if at < after or len(found) > _MOST_TABLES or (at >= ROWS_SEARCHED and not (found or known)):
            continue
        is_apart = not found or row.line > rows[at - 1].line + 1 or len(rows[at - 1].filled) == 1
        if tables := known.get(at):
            after = at + tables[0].heading_rows
            spans = [[one.at for one in table.columns] if tables[1:] else None for table in tables]
            found += [_headings(rows[at:after], rows[after : after + _ROWS_SAMPLED], span) for span in spans]
        elif found and not _may_start_a_table(row, rows[at + 1 : at + 2], is_apart):
            continue
        elif at + 1 not in known and row.text not in seen and finder.is_headings(at, is_apart):
            new = [headings for headings, _ in finder.headed_at(at)]
            after = at + 1 + any(one.above for one in new[0])
            seen |= {row.text} if after == at + 1 else set()
            found += new
    return found or _unsure(rows)


def _may_start_a_table(row: Row, below: Sequence[Row], is_apart: bool) -> bool:
    """A quick look, since nearly every row is a result."""
    if any(map(looks_numeric, row.cells if not is_apart else row.cells[:1])):
        return False
    return not _has_figures(row) or _heads_figures(row, below)


def _unsure(rows: list[Row]) -> list[Headings]:
    """The first of the widest rows, unless it has figures and so is no row of headings."""
    widest = max(len(row.filled) for row in rows[:ROWS_SEARCHED])
    at = next(at for at, row in enumerate(rows) if len(row.filled) * 3 > widest * 2)
    # Headings may be missing over the figures.
    if at and _has_figures(rows[at]) and len(rows[at - 1].filled) > 1 and not _has_figures(rows[at - 1]):
        at -= 1
    has_none = (
        _has_figures(rows[at])
        or widest == 1
        or (not any(map(wording_of, rows[at].filled)) and any(map(is_date, rows[at].filled)))
    )
    return [_headings([] if has_none else rows[at : at + 1], rows[at:][:ROWS_SEARCHED])]
