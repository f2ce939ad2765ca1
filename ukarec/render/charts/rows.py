"""Charts with a row for each thing, which grow downward and so stay legible however many there are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ukarec.render.charts.canvas import BLUE, INK, MUTED, PALE_BLUE, SMALL, TEXT, WASH
from ukarec.render.charts.lettering import POINTS_AN_INCH, fitted, inches_of
from ukarec.stats import Estimate

MOST_PLAYERS = 60
INTERVALS = "A line spans the range in which the true figure is likely (95%) to lie."
Row = dict[str, Any]


class Panel(NamedTuple):
    """One figure for every row. `counts` names what the sample sizes count."""

    heading: str
    estimates: Sequence[Estimate | None]
    is_rate: bool
    counts: str
    bars: bool = False


def figure_text(estimate: Estimate, is_rate: bool) -> str:
    return f"{estimate.value:.0%}" if is_rate else f"{estimate.value:z.2f}".replace("-", "−")


def busiest(rows: list[Row], most: int = MOST_PLAYERS) -> tuple[list[Row], list[str]]:
    """The players with most games, and a note if that leaves any out."""
    if len(rows) <= most:
        return rows, []
    note = f"Only the {most} players with most games are drawn, of {len(rows):,}. `ukarec stats` lists them all."
    return sorted(rows, key=lambda row: -row["games"])[:most], [note]


def _row_axes(figure: Figure, labels: Sequence[str], panels: int) -> list[Axes]:
    pitch = 0.42 if len(labels) <= 6 else 0.29 if len(labels) <= 16 else 0.21
    figure.set_figheight(0.62 + pitch * len(labels))
    every: list[Axes] = list(figure.subplots(1, panels, squeeze=False)[0])
    for axes in every:
        axes.set(ylim=(len(labels) - 0.5, -0.5), yticks=[])
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
        for row in range(0, len(labels), 2):
            axes.axhspan(row - 0.5, row + 0.5, color=WASH, linewidth=0, zorder=0)
    labels = [fitted(label, TEXT, figure.get_figwidth() * (0.38 if panels == 1 else 0.24)) for label in labels]
    every[0].set_yticks(range(len(labels)), labels, ha="left")
    every[0].tick_params(axis="y", pad=max(inches_of(label, TEXT) for label in labels) * POINTS_AN_INCH + 8)
    return every


def _column(axes: Axes, heading: str, cells: Sequence[str]) -> None:
    """Text down the right of the axes."""
    look: dict[str, Any] = {"textcoords": "offset points", "color": MUTED}
    for row, cell in enumerate(cells):
        axes.annotate(cell, (1, row), (8, 0), ("axes fraction", "data"), va="center", size=TEXT - 1, **look)
    axes.annotate(heading, (1, 1), (8, 4), "axes fraction", size=SMALL, **look)


def _draw_panel(axes: Axes, panel: Panel, narrow: bool) -> None:
    known = {row: estimate for row, estimate in enumerate(panel.estimates) if estimate}
    rows, values = list(known), [estimate.value for estimate in known.values()]
    spans = [(row, one.low, one.high) for row, one in known.items() if one.low is not None]
    if spans:
        axes.hlines(*zip(*spans, strict=True), color=INK if panel.bars else BLUE, linewidth=1.3, zorder=3)
    if panel.bars:
        axes.barh(rows, values, height=0.62, color=PALE_BLUE)
    axes.plot(values, rows, "o", color=INK if panel.bars else BLUE, markersize=4 if panel.bars else 6, clip_on=False)
    axes.xaxis.set_major_locator(MaxNLocator(3 if narrow else 6, steps=[1, 2, 5, 10]))
    if panel.is_rate:
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set_xlim(0, min(1, max(0.1, *(one.high or 0 for one in known.values())) * 1.04))
    elif axes.get_xlim()[0] < 0:
        axes.axvline(0, color=MUTED, linewidth=0.8)
    axes.set_xlabel(panel.heading)
    form = "{} of {}" if panel.is_rate else "{} ({})"
    cells = [form.format(figure_text(one, panel.is_rate), f"{one.n:,}") if one else "" for one in panel.estimates]
    _column(axes, form.format("%" if panel.is_rate else "Mean", panel.counts), cells)


def interval_rows(labels: Sequence[str], panels: Sequence[Panel], figure: Figure) -> None:
    """Estimates side by side, each with its interval and its sample size."""
    narrow = figure.get_figwidth() / len(panels) < 3
    for axes, panel in zip(_row_axes(figure, labels, len(panels)), panels, strict=True):
        _draw_panel(axes, panel, narrow)


def plain_bars(
    labels: Sequence[str], values: Sequence[float], cells: Sequence[str], heading: str, beside: str, figure: Figure
) -> None:
    """Totals, which have no interval. `cells` go down the right, under `beside`."""
    (axes,) = _row_axes(figure, labels, 1)
    bars = axes.barh(range(len(values)), values, height=0.62, color=BLUE)
    axes.bar_label(bars, [f"{value:,.10g}" for value in values], padding=3, size=TEXT - 1, weight="bold")
    low, high = min(0, *values), max(1, *values)
    axes.set(xlabel=heading, xlim=(low and low - (high - low) * 0.14, high + (high - low) * 0.14))
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    _column(axes, beside, cells)
