"""Charts with a row for each thing, which grow downward and so stay legible however many there are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import blended_transform_factory

from ukarec.render.charts.canvas import BLUE, COMPACT, EVERY_ROW, INK, MUTED, PALE_BLUE, RULE, TEXT, WASH
from ukarec.render.charts.lettering import POINTS_AN_INCH, are_cut, fitted, inches_of
from ukarec.render.report_tables import figure_text
from ukarec.stats import Estimate

INTERVALS = "A line spans the range in which the true figure is likely (95%) to lie."
_BAR = 0.42
#: The inches from one line of text to the next.
_LINE = 0.17


class Panel(NamedTuple):
    """One figure for every row. `counts` names what the sample sizes count."""

    heading: str
    estimates: Sequence[Estimate | None]
    is_rate: bool
    counts: str
    bars: bool = False

    @property
    def ends(self) -> list[float]:
        """Every number that the scale must take in."""
        return [end for one in self.estimates if one for end in (one.low, one.value, one.high) if end is not None]


class _Layout(NamedTuple):
    labels: list[str]
    widest: float
    beside: bool
    #: Inches from one row to the next.
    pitch: float

    def height(self, shown: slice = EVERY_ROW) -> float:
        return 0.7 + self.pitch * len(self.labels[shown])


def _layout(labels: Sequence[str], panels: int, width: float, places: Sequence[str]) -> _Layout:
    """Labels stand beside their rows if all fit there. Otherwise each goes above its row, a name a line if need be."""
    room = width - (1.0 if width > COMPACT else 0.2) - 0.4 * bool(places)
    in_a_line = fitted(labels, TEXT, room)
    labels = fitted(labels, TEXT, room, " &\n") if are_cut(in_a_line) else in_a_line
    lines = 1 + max(label.count("\n") for label in labels)
    labels = [f"{place} {label}" for place, label in zip(places, labels, strict=False)] or labels
    widest = max(inches_of(label, TEXT) for label in labels)
    beside = lines == 1 and widest <= width * 0.8 - 1.9 * panels
    pitch = 0.44 if len(labels) <= 6 or not beside else 0.29 if len(labels) <= 16 else 0.23
    return _Layout(list(labels), widest, beside, pitch + _LINE * (lines - 1))


def compact_height(labels: Sequence[str], panels: int = 1, places: Sequence[str] = ()) -> float:
    return _layout(labels, panels, COMPACT, places).height()


def _row_axes(
    figure: Figure, labels: Sequence[str], panels: int, shown: slice, places: Sequence[str] = ()
) -> list[Axes]:
    width = figure.get_figwidth()
    labels, widest, beside, pitch = layout = _layout(labels, panels, width, places)
    labels = labels[shown]
    figure.set_figheight(layout.height(shown))
    rise = 0 if beside else 0.5 - 0.123 / pitch
    every: list[Axes] = list(figure.subplots(1, panels, squeeze=False)[0])
    for axes in every:
        axes.set(ylim=(len(labels) - 0.5 - rise, -0.5 - rise), yticks=[])
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x", visible=beside)
    across, left = (
        blended_transform_factory(figure.transFigure, every[0].transData),
        (0.25 if width > COMPACT else 0.05) / width,
    )
    for row, label in enumerate(labels):
        if row % 2 == 0:
            figure.add_artist(Rectangle((0, row - 0.5 - rise), 1, 1, transform=across, color=WASH, lw=0, zorder=-1))
        if not beside:
            figure.text(left, row - 0.11 / pitch, label, transform=across, va="bottom", in_layout=False)
    for axes in every:
        axes.patch.set_visible(False)
    if beside:
        every[0].set_yticks(range(len(labels)), labels, ha="left")
        every[0].tick_params(axis="y", pad=widest * POINTS_AN_INCH + 8)
    return every


def _column(axes: Axes, heading: str, cells: Sequence[str]) -> None:
    """Text down the right of the axes."""
    look: dict[str, Any] = {"textcoords": "offset points", "color": MUTED}
    for row, cell in enumerate(cells):
        axes.annotate(cell, (1, row), (8, 0), ("axes fraction", "data"), va="center", **look)
    axes.annotate(heading, (1, 1), (8, 4), "axes fraction", **look)


def _draw_panel(axes: Axes, panel: Panel, inches: float, shown: slice) -> None:
    estimates = panel.estimates[shown]
    known = {row: estimate for row, estimate in enumerate(estimates) if estimate}
    axes.update_datalim([(end, 0) for end in panel.ends], updatey=False)
    rows, values = list(known), [estimate.value for estimate in known.values()]
    spans = [(row, one.low, one.high) for row, one in known.items() if one.low is not None]
    if spans:
        axes.hlines(*zip(*spans, strict=True), color=INK if panel.bars else BLUE, linewidth=1.3, zorder=3)
    if panel.bars:
        axes.barh(rows, values, height=_BAR, color=PALE_BLUE)
    axes.plot(values, rows, "o", color=INK if panel.bars else BLUE, markersize=4 if panel.bars else 6, clip_on=False)
    axes.xaxis.set_major_locator(MaxNLocator(max(int(inches * 1.3) - 2, 1), steps=[1, 2, 5, 10], min_n_ticks=2))
    if panel.is_rate:
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set_xlim(0, min(1, max(0.1, *panel.ends) * 1.04))
    elif axes.get_xlim()[0] < 0:
        axes.axvline(0, color=RULE)
    axes.set_xlabel(panel.heading, loc="left")
    form = "{} of {}" if panel.is_rate else "{} ({})"
    cells = [form.format(figure_text(one, panel.is_rate), f"{one.n:,}") if one else "" for one in estimates]
    _column(axes, form.format("%" if panel.is_rate else "Mean", panel.counts), cells)


def interval_rows(labels: Sequence[str], panels: Sequence[Panel], figure: Figure, shown: slice = EVERY_ROW) -> None:
    """Estimates side by side, each with its interval and its sample size."""
    for axes, panel in zip(_row_axes(figure, labels, len(panels), shown), panels, strict=True):
        _draw_panel(axes, panel, min(figure.get_figwidth() / len(panels), 6), shown)


def plain_bars(
    labels: Sequence[str],
    values: Sequence[float],
    cells: Sequence[str],
    heading: str,
    beside: str,
    figure: Figure,
    places: Sequence[str] = (),
    shown: slice = EVERY_ROW,
) -> None:
    """Totals, which have no interval. `cells` go down the right, under `beside`."""
    (axes,) = _row_axes(figure, labels, 1, shown, places)
    bars = axes.barh(range(len(values[shown])), values[shown], height=_BAR, color=BLUE)
    axes.bar_label(bars, [f"{value:,.10g}" for value in values[shown]], padding=3, weight="bold")
    low, high = min(0, *values), max(1, *values)
    axes.set(xlabel=heading, xlim=(low and low - (high - low) * 0.2, high + (high - low) * 0.2))
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    _column(axes, beside, cells[shown])
