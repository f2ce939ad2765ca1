"""A heat map of how each pair has done together."""

from functools import partial

from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from ukarec.archive.selection import Selection
from ukarec.errors import counted
from ukarec.render.charts.canvas import (
    BLUE,
    COMPACT,
    INK,
    PALE_BLUE,
    PALE_ORANGE,
    RULE,
    TEXT,
    Chart,
    NothingToDraw,
)
from ukarec.render.charts.lettering import POINTS_AN_INCH, fitted, inches_of
from ukarec.render.charts.rows import Row, busiest
from ukarec.stats import Estimate, Matrix, matrix, table
from ukarec.stats.totals import notes_on

#: Each band's fill and the colour of its text.
_BANDS = {
    "Clearly under half": ("#b34a00", "white"),
    "Under half": (PALE_ORANGE, INK),
    "Won half": ("#e6e5df", INK),
    "Over half": (PALE_BLUE, INK),
    "Clearly over half": (BLUE, "white"),
}
_SMALLEST_TEXT, _LARGEST_CELL = 6.5, 0.8


def band_of(won: Estimate) -> str:
    """One lucky game gets no strong colour: that needs the whole interval on one side of a half."""
    assert won.low is not None and won.high is not None
    return list(_BANDS)[2 + (won.value > 0.5) + (won.low > 0.5) - (won.value < 0.5) - (won.high < 0.5)]


def _cell_text(row: Row) -> str:
    return f"{row['wins']}/{row['win_rate'].n}"


def _draw(grid: Matrix, figure: Figure) -> None:
    count, places = len(grid.names), {name: place for place, name in enumerate(grid.names)}
    labels = [fitted(name, TEXT - 1, figure.get_figwidth() * 0.19) for name in grid.names]
    margin = max(inches_of(label, TEXT - 1) for label in labels) + 0.15
    widest = inches_of(max(map(_cell_text, grid.cells.values()), key=len), 1) * 1.2
    border = margin + (0.6 if figure.get_figwidth() > COMPACT else 0.15)
    cell = max(min((figure.get_figwidth() - border) / count, _LARGEST_CELL), widest * _SMALLEST_TEXT)
    tall = min(cell, max(0.2, 3.6 / count))
    figure.set_size_inches(max(figure.get_figwidth(), border + cell * count), margin + 0.1 + tall * count)
    axes, size = figure.add_subplot(), min(TEXT, cell / widest, tall * POINTS_AN_INCH * 0.7)
    squares = []
    for (one, other), row in grid.cells.items():
        x, y, (fill, ink) = places[other], places[one], _BANDS[band_of(row["win_rate"])]
        squares.append(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=fill, edgecolor="white"))
        axes.text(x, y, _cell_text(row), size=size, color=ink, ha="center", va="center_baseline", in_layout=False)
    edges, ends = [place - 0.5 for place in range(count + 1)], (-0.5, count - 0.5)
    for rule in (axes.hlines, axes.vlines):
        rule(edges, *ends, color=RULE, linewidth=0.4, zorder=0, clip_on=False)
    axes.plot(ends, ends, color=RULE, linewidth=0.8)
    axes.add_collection(PatchCollection(squares, match_original=True))
    axes.set(xlim=ends, ylim=ends[::-1], frame_on=False)
    axes.set_xticks(range(count), labels, rotation=90 * (margin > cell), color=INK)
    axes.set_yticks(range(count), labels, size=TEXT - 1)
    axes.xaxis.tick_top()
    axes.tick_params(length=0, labelcolor=INK)


def partnerships(selection: Selection) -> Chart:
    found = table(selection, "partnership")
    found.rows = [row for row in found.rows if row["win_rate"]]
    if not found.rows:
        raise NothingToDraw("Partnerships need a finished four-player game with named partners, and there is none.")
    whole = matrix(found)
    games = dict.fromkeys(whole.names, 0)
    for (name, _), row in whole.cells.items():
        games[name] += row["games"]
    drawn, cut = busiest([{"player": name, "games": played} for name, played in games.items()])
    kept = {row["player"] for row in drawn}
    cells = {pair: row for pair, row in whole.cells.items() if kept.issuperset(pair)}
    if not cells:
        raise NothingToDraw("Partnerships cannot be drawn: the players with most games never partnered each other.")
    names = [name for name in whole.names if name in kept]
    bands = {band_of(row["win_rate"]) for row in cells.values()}
    return Chart(
        "Partnerships",
        "Games won, out of games finished together. A blank cell has none, and a draw is not a win."
        + " “Clearly” means that the whole 95% interval lies on that side of a half."
        * any(band.startswith("Clearly") for band in bands),
        f"A grid of the games won by {counted(len(found.rows), 'partnership')}.",
        partial(_draw, Matrix(names, cells)),
        notes_on(selection, "with_errors", "undecided", "unnamed", pools=False) + cut,
        names,
        [(Patch(facecolor=fill), band) for band, (fill, _) in _BANDS.items() if band in bands],
    )
