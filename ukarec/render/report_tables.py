"""Tables of statistics as cells that a page can show and sort."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ukarec.app.report import MOST_ROWS
from ukarec.app.standings.club_tables import Row, entrant_name
from ukarec.app.standings.scope import night_text
from ukarec.app.standings.season import most_games
from ukarec.model.rounding import half_up
from ukarec.render.print_parts import print_parts
from ukarec.stats import Column, Estimate, StatsTable
from ukarec.stats.figures import DROPPED, section_title

# Beyond this, a table that few will read through starts folded.
_MOST_OPEN_PAIRS = 15
_OF_PAIRS = ("games", "wins", "draws", "losses", "points_for", "points_against", "win_rate", "points_per_hand")
_BRIEF = ("average", "match_points", "adjustment", "matches", "games", "games_won", "wins", "difference", "byes")
#: The parts of the table of players that share a grid.
_TITLES = {"Results": "Results and points", "Points": "Results and points", "As maker": "Rates as maker"}


class ReportCell(NamedTuple):
    text: str
    #: The interval and the sample size.
    detail: str = ""
    #: What it sorts by. None is unknown, and sorts last.
    value: float | None = None
    #: Whether it is a night that does not count.
    dropped: bool = False


class TableLine(NamedTuple):
    name: str
    cells: list[ReportCell]
    rank: int | None
    champion: bool = False
    section: str = ""


class ReportTable(NamedTuple):
    title: str
    name_heading: str
    headings: list[str]
    lines: list[TableLine]
    folded: bool = False
    #: How it was counted, and who won any final.
    sentence: str = ""
    champions: Sequence[str] = ()

    def by_section(self) -> list[tuple[str, "ReportTable"]]:
        """Each section's title and table. One with no sections is whole, with no title."""
        parts = groupby(self.lines, lambda line: line.section)
        return [(title, self._replace(lines=list(lines))) for title, lines in parts]

    @property
    def parts_on_paper(self) -> list[range]:
        names = (line.name for line in self.lines)
        return print_parts(names, self.headings, [line.cells for line in self.lines], type_size=8.3)


def figure_text(estimate: Estimate, is_rate: bool) -> str:
    return format(half_up(estimate.value, 2), ".0%" if is_rate else ".2f").replace("-", "−")


def _estimate_cell(estimate: Estimate, is_rate: bool) -> ReportCell:
    interval = ""
    if estimate.low is not None and estimate.high is not None and estimate.low < estimate.high:
        low, high = (figure_text(estimate._replace(value=end), is_rate) for end in (estimate.low, estimate.high))
        interval = f"{low.rstrip('%')}{' to ' if estimate.low < 0 else '–'}{high} "
    return ReportCell(figure_text(estimate, is_rate), f"{interval}of {estimate.n:,}", round(estimate.value, 6))


def cell_of(value: Any, column: Column) -> ReportCell:
    if value is None:
        return ReportCell("–")
    if isinstance(value, Estimate):
        return _estimate_cell(value, column.kind == "rate")
    sign = "+" if column.name in ("difference", "streak") and value else ""
    text = f"{half_up(value):.0f}" if column.name.endswith("elo") else f"{half_up(value, 2):{sign},.10g}"
    return ReportCell(text.replace("-", "−"), value=value)


def _grid(title: str, columns: Iterable[Column], rows: list[Row]) -> ReportTable | None:
    """A grid without the columns that the records cannot fill, or for draws when there were none."""
    shown = [
        column
        for column in columns
        if any(row[column.name] if column.name == "draws" else row[column.name] is not None for row in rows)
    ]
    if not shown:
        return None
    lines = [
        TableLine(
            entrant_name(row),
            [cell_of(row[one.name], one)._replace(dropped=one.name in row.get(DROPPED, ())) for one in shown],
            row.get("rank"),
            bool(row.get("champion")),
            section_title(row),
        )
        for row in rows
    ]
    name_heading = "Team" if "team" in rows[0] else "Pair" if "partner" in rows[0] else "Player"
    return ReportTable(title, name_heading, [night_text(column.heading) for column in shown], lines)


def standings_grid(standings: StatsTable, most_rows: int = MOST_ROWS, brief: bool = False) -> ReportTable | None:
    """A ranked table with what ranks it first, where a phone shows it."""
    columns = [one for one in standings.columns if one.group and one.kind in ("count", "number", "rate", "mean")]
    columns.sort(key=lambda one: (one.name != "average", one.name != "match_points"))
    grid = _grid(
        standings.title, (one for one in columns if one.name in _BRIEF or not brief), standings.rows[:most_rows]
    )
    return grid and grid._replace(sentence=standings.sentence, champions=standings.champions)


def player_grids(players: StatsTable) -> Iterator[ReportTable | None]:
    rows = most_games(players.rows, MOST_ROWS)
    # The standings have the wins and losses.
    columns = [one for one in players.columns if one.group and one.name not in ("wins", "draws", "losses")]
    for title, part in groupby(columns, lambda column: _TITLES.get(column.group) or column.group):
        yield _grid(title, part, rows)


def skill_grid(skill: StatsTable) -> ReportTable | None:
    columns = (column._replace(heading=f"{column.group}: {column.heading.lower()}") for column in skill.columns[1:])
    grid = _grid(skill.title, columns, skill.rows[:MOST_ROWS])
    return grid and grid._replace(sentence=" ".join(skill.notes))


def partnership_grid(pairs: StatsTable) -> ReportTable | None:
    rows = sorted(pairs.rows, key=lambda row: (-(row["games"] or 0), -(row["wins"] or 0)))[:MOST_ROWS]
    grid = _grid(pairs.title, (column for column in pairs.columns if column.name in _OF_PAIRS), rows)
    return grid and grid._replace(folded=len(rows) > _MOST_OPEN_PAIRS)
