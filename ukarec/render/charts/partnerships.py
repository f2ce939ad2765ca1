"""A heat map of how each pair has done together."""

from functools import partial

from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from ukarec.app.standings.club_tables import Row, entrant_name
from ukarec.app.standings.season import Season
from ukarec.model.errors import counted
from ukarec.render.charts.canvas import BLUE, COMPACT, INK, PALE_BLUE, PALE_ORANGE, RULE, TEXT, Chart, NothingToDraw
from ukarec.render.charts.lettering import are_cut, fitted, inches_of
from ukarec.render.charts.rows import INTERVALS, Panel, compact_height, interval_rows
from ukarec.stats import Estimate

_CLEARLY_UNDER, _CLEARLY_OVER = "Clearly under half", "Clearly over half"
#: Each band's fill and the colour of its text.
_BANDS = {
    _CLEARLY_UNDER: ("#b34a00", "white"),
    "Under half": (PALE_ORANGE, INK),
    "Won half": ("#e6e5df", INK),
    "Over half": (PALE_BLUE, INK),
    _CLEARLY_OVER: (BLUE, "white"),
}
_LARGEST_CELL, _MOST_LISTED = 0.8, 15


def band_of(won: Estimate) -> str:
    """The colour band of a win rate. A strong colour needs the whole interval on one side of a half."""
    assert won.low is not None and won.high is not None
    return list(_BANDS)[2 + (won.value > 0.5) + (won.low > 0.5) - (won.value < 0.5) - (won.high < 0.5)]


def _cell_text(row: Row) -> str:
    return f"{row['wins']}/{row['win_rate'].n}"


def _cell_inches(cells: dict[tuple[str, str], Row]) -> float:
    return inches_of(max(map(_cell_text, cells.values()), key=len), TEXT) * 1.2


def _as_a_list(pairs: list[Row], season: Season) -> Chart:
    """The best partnerships, a row each, for a page too narrow for the grid."""
    best = sorted(pairs, key=lambda row: (-row["win_rate"].low, -row["games"]))[:_MOST_LISTED]
    names = list(map(entrant_name, best))
    panel = Panel("Games won together", [row["win_rate"] for row in best], True, "games")
    some = f"The best {len(best)} of {len(pairs):,}, by the low end of the line. " * (len(best) < len(pairs))
    summary = f"{names[0]} have the best record together."
    return Chart(
        "Partnerships",
        some + INTERVALS,
        summary,
        partial(interval_rows, names, [panel]),
        season.notes_on_results,
        names,
        rows=len(names),
        compact_height=partial(compact_height, names),
    )


def _draw(names: list[str], cells: dict[tuple[str, str], Row], figure: Figure) -> None:
    count, places = len(names), {name: place for place, name in enumerate(names)}
    labels = fitted(names, TEXT, 1.5)
    if are_cut(labels) and figure.get_figwidth() > COMPACT:
        labels = fitted(names, TEXT, 3)
    margin = max(inches_of(label, TEXT) for label in labels) + 0.15
    border = margin + (0.6 if figure.get_figwidth() > COMPACT else 0.15)
    cell = max(min((figure.get_figwidth() - border) / count, _LARGEST_CELL), _cell_inches(cells))
    figure.set_size_inches(
        max(figure.get_figwidth(), border + cell * count), margin + 0.1 + max(0.24 * count, min(cell * count, 3.6))
    )
    axes = figure.add_subplot()
    squares = []
    for (one, other), row in cells.items():
        x, y, (fill, ink) = places[other], places[one], _BANDS[band_of(row["win_rate"])]
        squares.append(Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=fill, edgecolor="white"))
        axes.text(x, y, _cell_text(row), color=ink, ha="center", va="center_baseline", in_layout=False)
    edges, ends = [place - 0.5 for place in range(count + 1)], (-0.5, count - 0.5)
    for rule in (axes.hlines, axes.vlines):
        rule(edges, *ends, color=RULE, linewidth=0.4, zorder=0, clip_on=False)
    axes.plot(ends, ends, color=RULE, linewidth=0.8)
    axes.add_collection(PatchCollection(squares, match_original=True))
    axes.set(xlim=ends, ylim=ends[::-1], frame_on=False)
    axes.set_xticks(range(count), labels, rotation=90 * (margin > cell), color=INK)
    axes.set_yticks(range(count), labels)
    axes.xaxis.tick_top()
    axes.tick_params(length=0, labelcolor=INK)


def partnerships(season: Season) -> Chart:
    pairs = [row for row in season.table("partnership").rows if row["win_rate"]]
    if not pairs:
        raise NothingToDraw("Partnerships need a finished four-player game with named partners, and there is none.")
    names, cells, cut = season.partner_grid(pairs)
    if not cells:
        raise NothingToDraw("Partnerships cannot be drawn: the players with most games never partnered each other.")
    bands = {band_of(row["win_rate"]) for row in cells.values()}
    return Chart(
        "Partnerships",
        "Games won, out of games finished together. A blank cell has none, and a draw is not a win."
        + " “Clearly” means that the whole 95% interval lies on that side of a half."
        * (not bands.isdisjoint({_CLEARLY_UNDER, _CLEARLY_OVER})),
        f"A grid of the games won by {counted(len(pairs), 'partnership')}.",
        partial(_draw, names, cells),
        season.notes_on_results + cut,
        names,
        [(Patch(facecolor=fill), band) for band, (fill, _) in _BANDS.items() if band in bands],
        narrow=_as_a_list(pairs, season) if len(names) * _cell_inches(cells) > COMPACT - 1.8 else None,
    )
