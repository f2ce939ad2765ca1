"""Tables of statistics as cells that a page can show and sort."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from ukarec.render.charts.players import entrant_name
from ukarec.render.charts.rows import Row, busiest, figure_text
from ukarec.stats import Column, Estimate, Table

MOST_ROWS = 300
# Beyond this, a table that few will read through starts folded.
_MOST_OPEN_PAIRS = 15
_OF_PAIRS = ("games", "wins", "draws", "losses", "points_for", "points_against", "win_rate", "points_per_hand")
#: The parts of the table of players that share a grid.
_TITLES = {"Results": "Results and points", "Points": "Results and points", "As maker": "Rates as maker"}


class Cell(NamedTuple):
    text: str
    #: The interval and the sample size.
    detail: str = ""
    #: What it sorts by. None is unknown, and sorts last.
    value: float | None = None


class Line(NamedTuple):
    name: str
    cells: list[Cell]
    rank: int | None


class Grid(NamedTuple):
    title: str
    name_heading: str
    headings: list[str]
    lines: list[Line]
    folded: bool = False


def _estimate_cell(estimate: Estimate, is_rate: bool) -> Cell:
    interval = ""
    if estimate.low is not None and estimate.high is not None:
        low, high = (figure_text(estimate._replace(value=end), is_rate) for end in (estimate.low, estimate.high))
        interval = f"{low.rstrip('%')}{' to ' if estimate.low < 0 else '–'}{high.rstrip('%')} "
    return Cell(figure_text(estimate, is_rate), f"{interval}of {estimate.n:,}", round(estimate.value, 6))


def cell_of(value: Any, column: Column) -> Cell:
    if value is None:
        return Cell("–")
    if isinstance(value, Estimate):
        return _estimate_cell(value, column.kind == "rate")
    sign = "+" if column.name in ("difference", "streak") and value else ""
    text = f"{value:.0f}" if column.name.endswith("elo") else f"{value:{sign},.10g}"
    return Cell(text.replace("-", "−"), value=value)


def _grid(title: str, columns: Iterable[Column], rows: list[Row]) -> Grid | None:
    """Without the columns that the records cannot fill, or for draws when there were none."""
    shown = [
        column
        for column in columns
        if any(row[column.name] if column.name == "draws" else row[column.name] is not None for row in rows)
    ]
    if not shown:
        return None
    lines = [Line(entrant_name(row), [cell_of(row[one.name], one) for one in shown], row.get("rank")) for row in rows]
    return Grid(title, "Pair" if "partner" in rows[0] else "Player", [column.heading for column in shown], lines)


def standings_grid(standings: Table) -> Grid | None:
    """Match points come first, where a phone shows them without scrolling."""
    columns = sorted((one for one in standings.columns if one.group), key=lambda one: one.name != "match_points")
    return _grid(standings.title, columns, standings.rows[:MOST_ROWS])


def player_grids(players: Table) -> Iterator[Grid | None]:
    rows, _ = busiest(players.rows, MOST_ROWS)
    # The standings have the wins and losses.
    columns = [one for one in players.columns if one.group and one.name not in ("wins", "draws", "losses")]
    for title, part in groupby(columns, lambda column: _TITLES.get(column.group) or column.group):
        yield _grid(title, part, rows)


def partnership_grid(pairs: Table) -> Grid | None:
    rows = sorted(pairs.rows, key=lambda row: (-row["games"], -row["wins"]))[:MOST_ROWS]
    grid = _grid(pairs.title, (column for column in pairs.columns if column.name in _OF_PAIRS), rows)
    return grid and grid._replace(folded=len(rows) > _MOST_OPEN_PAIRS)
