"""Ratings over time, as a small panel for each player: many lines on one pair of axes could not be told apart."""

from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ukarec.app.standings.club_tables import Row
from ukarec.app.standings.season import Season
from ukarec.model.errors import counted
from ukarec.model.rounding import half_up
from ukarec.render.charts.canvas import (
    BLUE,
    COMPACT,
    EVERY_ROW,
    MUTED,
    PALE_BLUE,
    PALE_ORANGE,
    TEXT,
    WASH,
    Chart,
    NothingToDraw,
)
from ukarec.render.charts.lettering import are_cut, fitted
from ukarec.stats import RatingPoint
from ukarec.stats.results import FIRST_RATING

# Of a panel's cell, which is 1 by 1 with its top left corner at (column, row).
_WIDTH, _MIDDLE, _HALF_HEIGHT = 0.93, 0.68, 0.24


def _panel(axes: Axes, left: int, top: int, points: list[RatingPoint], games: int, reach: float) -> None:
    level = top + _MIDDLE
    across = [left + _WIDTH * order / games for order in (points[0].order - 1, *(point.order for point in points))]
    down = [level, *(level - _HALF_HEIGHT * (point.rating - FIRST_RATING) / reach for point in points)]
    axes.fill_between([left, left + _WIDTH], level - _HALF_HEIGHT, level + _HALF_HEIGHT, color=WASH, linewidth=0)
    for colour, sign in ((PALE_BLUE, 1), (PALE_ORANGE, -1)):
        where = [sign * (level - y) >= 0 for y in down]
        axes.fill_between(across, down, level, where=where, interpolate=True, color=colour, linewidth=0)
    axes.plot([left, left + _WIDTH], [level] * 2, color=MUTED, linewidth=0.5)
    axes.plot(across, down, color=BLUE, linewidth=1.3, marker="o", markersize=3.5, markevery=[-1])


def _latest(row: Row) -> str:
    """The latest rating, rounded by way of one place, as the tables are, so that the two always agree."""
    return f"{half_up(round(row['points'][-1].rating, 1)):.0f}"


def _columns(players: list[str], inches: float) -> tuple[int, list[str]]:
    """As many panels side by side as leave room for the names, and the names to draw."""
    most = 2 if len(players) <= 4 or inches <= COMPACT else 3 if len(players) <= 9 else 4
    for columns in range(min(len(players), most), 0, -1):
        names = fitted(players, TEXT, (inches - 0.7) / columns * _WIDTH - 0.05)
        if not are_cut(names):
            break
    return columns, names


def _height(rows: list[Row], inches: float, shown: slice = EVERY_ROW) -> float:
    columns = _columns([row["player"] for row in rows], inches)[0]
    return -(-len(rows[shown]) // columns) * (1.7 if len(rows) <= 2 * columns else 1.05) + 0.3


def _draw(rows: list[Row], figure: Figure, shown: slice = EVERY_ROW) -> None:
    columns, names = _columns([row["player"] for row in rows], figure.get_figwidth())
    depth = -(-len(rows[shown]) // columns)
    figure.set_figheight(_height(rows, figure.get_figwidth(), shown))
    axes, points = figure.add_subplot(), [point for row in rows for point in row["points"]]
    games = max(point.order for point in points)
    reach = (max(abs(point.rating - FIRST_RATING) for point in points) // 25 + 1) * 25
    for place, (row, name) in enumerate(zip(rows[shown], names[shown], strict=True)):
        top, left = divmod(place, columns)
        _panel(axes, left, top, row["points"], games, reach)
        corner = (left, top + _MIDDLE - _HALF_HEIGHT)
        axes.annotate(name, corner, (0, 15), textcoords="offset points")
        axes.annotate(f"{_latest(row)} ({row['games']:,})", corner, (0, 3), textcoords="offset points", color=MUTED)
    ticks = [(top + _MIDDLE - way * _HALF_HEIGHT, way * reach) for top in range(depth) for way in (1, 0, -1)]
    axes.set_yticks([place for place, _ in ticks], [f"{FIRST_RATING + change:.0f}" for _, change in ticks])
    axes.tick_params(axis="y", labelcolor=MUTED)
    axes.set(xlim=(0, columns - 1 + _WIDTH + 0.03), ylim=(depth, 0), xticks=[], frame_on=False)
    axes.set_xlabel(f"Each panel spans {counted(games, 'game')}, in order")


def rating(season: Season) -> Chart:
    rows, cut = season.busiest(season.ratings())
    if not rows:
        raise NothingToDraw("Ratings need a finished game with named players, and there is none.")
    rows.sort(key=lambda row: (-row["points"][-1].rating, row["player"]))
    undated = {point.date is None for row in rows for point in row["points"]}
    return Chart(
        "Rating over time",
        f"Elo ratings, which start at {FIRST_RATING:.0f}. Each name has its latest rating and, in brackets, its games.",
        "Latest: " + "; ".join(f"{row['player']} {_latest(row)}" for row in rows[:5]) + ".",
        partial(_draw, rows),
        season.notes_on_results
        + ["Games with no date come first, in the order they were read."] * (len(undated) > 1)
        + cut,
        [row["player"] for row in rows],
        rows=len(rows),
        compact_height=partial(_height, rows, COMPACT),
    )
