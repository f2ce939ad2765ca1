"""Ratings over time, as a small panel for each player: many lines on one pair of axes could not be told apart."""

from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ukarec.archive.selection import Selection
from ukarec.errors import counted
from ukarec.render.charts.canvas import (
    BLUE,
    COMPACT,
    MUTED,
    PALE_BLUE,
    PALE_ORANGE,
    SMALL,
    TEXT,
    WASH,
    Chart,
    NothingToDraw,
)
from ukarec.render.charts.lettering import fitted, inches_of
from ukarec.render.charts.rows import Row, busiest
from ukarec.stats import RatingPoint, rating_history
from ukarec.stats.results import FIRST_RATING
from ukarec.stats.totals import notes_on, totals

_MOST_POINTS = 150
# Of a panel's cell, which is 1 by 1 with its top left corner at (column, row).
_WIDTH, _MIDDLE, _HALF_HEIGHT = 0.93, 0.6, 0.34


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
    """Rounded by way of one place, as the tables are, so that the two always agree."""
    return f"{round(row['points'][-1].rating, 1):.0f}"


def _draw(rows: list[Row], figure: Figure) -> None:
    columns = min(len(rows), 2 if len(rows) <= 4 else 3 if len(rows) <= 9 or figure.get_figwidth() <= COMPACT else 4)
    depth = -(-len(rows) // columns)
    figure.set_figheight(depth * (1.7 if depth <= 2 else 1.05 if depth <= 4 else 0.8) + 0.2)
    axes, points = figure.add_subplot(), [point for row in rows for point in row["points"]]
    games = max(point.order for point in points)
    reach = (max(abs(point.rating - FIRST_RATING) for point in points) // 25 + 1) * 25
    room = (figure.get_figwidth() - 0.9) / columns * _WIDTH
    for place, row in enumerate(rows):
        top, left = divmod(place, columns)
        _panel(axes, left, top, row["points"], games, reach)
        line, figures = top + _MIDDLE - _HALF_HEIGHT - 0.05, f"{_latest(row)} ({row['games']:,})"
        axes.text(left, line, fitted(row["player"], TEXT - 1, room - inches_of(figures, SMALL) - 0.08), size=TEXT - 1)
        axes.text(left + _WIDTH, line, figures, size=SMALL, color=MUTED, ha="right")
    ticks = [(top + _MIDDLE - way * _HALF_HEIGHT, way * reach) for top in range(depth) for way in (1, 0, -1)]
    axes.set_yticks([place for place, _ in ticks], [f"{FIRST_RATING + change:.0f}" for _, change in ticks])
    axes.tick_params(axis="y", labelcolor=MUTED, labelsize=SMALL - 1)
    axes.set(xlim=(0, columns - 1 + _WIDTH + 0.03), ylim=(depth, 0), xticks=[], frame_on=False)
    axes.set_xlabel(f"Each panel spans {counted(games, 'game')} in the order played")


def rating(selection: Selection) -> Chart:
    history, known = rating_history(selection, _MOST_POINTS), totals(selection)
    rows, cut = busiest(
        [{"player": name, "points": points, "games": known[name,].form.rated_games} for name, points in history.items()]
    )
    if not rows:
        raise NothingToDraw("Ratings need a finished game with named players, and there is none.")
    rows.sort(key=lambda row: (-row["points"][-1].rating, row["player"]))
    undated = {point.date is None for row in rows for point in row["points"]}
    return Chart(
        "Rating over time",
        f"Elo ratings, which start at {FIRST_RATING:.0f}. Each name has its latest rating and, in brackets, its games.",
        "Latest: " + "; ".join(f"{row['player']} {_latest(row)}" for row in rows[:5]) + ".",
        partial(_draw, rows),
        notes_on(selection, "with_errors", "undecided", "unnamed", pools=False)
        + ["Games with no date come first, in the order they were read."] * (len(undated) > 1)
        + cut,
        [row["player"] for row in rows],
    )
