"""What every chart shares: its look, its heading, key and notes, and the way to a file's bytes."""

import io
import logging
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, fsum
from typing import Any, NamedTuple

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from ukarec.model.errors import UkarecError
from ukarec.render.charts.lettering import POINTS_AN_INCH, drawable, fitted, fonts_for, inches_of, wrapped

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN = "#0072b2", "#d55e00", "#009e73"
PALE_BLUE, PALE_ORANGE = "#a9d3ec", "#f6cba6"
INK, MUTED, RULE, WASH = "#1f2421", "#555c56", "#dcdcd6", "#f4f3ee"
#: The size in points of all text but titles.
TEXT = 10.0
#: Widths in inches: a chart by itself, and one in a page, where TEXT must come to 12 pixels on a phone.
FULL, COMPACT = 8.0, 3.8
#: The inches of a COMPACT chart's rows that a printed sheet holds.
_SHEET = 10.7
EVERY_ROW = slice(None)
_MARGIN, _DPI, _LEADING = 0.25, 160, 1.4
_STYLE = {
    "font.size": TEXT,
    "text.parse_math": False,
    "text.color": INK,
    "axes.edgecolor": RULE,
    "axes.labelcolor": MUTED,
    "axes.labelsize": TEXT,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": INK,
    "xtick.labelsize": TEXT,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "svg.fonttype": "none",
    "svg.hashsalt": "ukarec",
    "pdf.fonttype": 42,
}
_NO_CLOCK: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


class NothingToDraw(UkarecError):
    """The records lack what a chart needs."""


@dataclass(frozen=True)
class Chart:
    title: str
    #: How to read it.
    guide: str
    #: What it shows, for someone who cannot see it.
    summary: str
    #: Adds the axes and sets the height, and may widen the figure. What it returns is called once they are laid out.
    draw: Callable[..., Callable[[], None] | None]
    #: What was pooled or left out.
    notes: Sequence[str] = ()
    #: Users' text that `draw` uses, so that fonts can be found for it.
    names: Sequence[str] = ()
    key: Sequence[tuple[Artist, str]] = ()
    #: Which games it is of.
    about: str = ""
    #: What a page shows in its place, if this one cannot be made narrow.
    narrow: "Chart | None" = None
    #: How many players or pairs it lists. If any, `draw` takes a slice of them as `shown`, and keeps the scale of all.
    rows: int = 0
    #: The inches that all those rows need when the chart is COMPACT.
    compact_height: Callable[[], float] = float


class Picture(NamedTuple):
    data: bytes
    width: float
    height: float
    #: Characters drawn as boxes, because no installed font has them.
    undrawn: str


@contextmanager
def _own_settings(families: list[str]) -> Iterator[None]:
    """Draw in our style, whatever the user's matplotlibrc says. Missing glyphs are told of once, in Picture."""
    loggers = [logging.getLogger(name) for name in ("matplotlib.font_manager", "fontTools")]
    levels = [logger.level for logger in loggers]
    try:
        for logger in loggers:
            logger.setLevel(logging.ERROR)
        with matplotlib.style.context(["default", _STYLE, {"font.family": families}]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
            yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


class _TextLine(NamedTuple):
    text: str
    size: float
    colour: str
    weight: str

    @property
    def height(self) -> float:
        return self.size * _LEADING / POINTS_AN_INCH


def _lines(text: str, size: float, inches: float, colour: str = MUTED, weight: str = "normal") -> list[_TextLine]:
    room = inches * (0.87 if weight == "bold" else 0.98)
    return [_TextLine(line, size, colour, weight) for line in wrapped(drawable(text, 400), size, room)]


def _write(figure: Figure, lines: list[_TextLine], top: float) -> None:
    for line in lines:
        top -= line.height
        place: dict[str, Any] = {"transform": figure.dpi_scale_trans, "va": "bottom"}
        figure.text(_MARGIN, top, line.text, size=line.size, color=line.colour, weight=line.weight, **place)


def _key_columns(labels: list[str], inches: float) -> int:
    """The most columns that fit. A legend fills one column after another."""
    widths = [inches_of(label, TEXT) + 0.52 for label in labels]
    for rows in range(1, len(labels)):
        columns = -(-len(labels) // rows)
        if fsum(sorted(widths)[-columns:]) <= inches:
            return columns
    return 1


def _frame(figure: Figure, chart: Chart, captioned: bool) -> None:
    """Grow the figure to take the words and the key, and lay out the axes in the space that they had."""
    width, plot_height = figure.get_size_inches()
    margin = _MARGIN if captioned else 0.02
    room, head, foot = width - 2 * margin, [], []
    if captioned:
        head = _lines(chart.title, 14, room, INK, "bold") + _lines(chart.about, TEXT, room)
        foot = [line for text in (chart.guide, *chart.notes) for line in _lines(text, TEXT, room)]
    labels = fitted([label for _, label in chart.key], TEXT, room - 0.5)
    columns = _key_columns(labels, room)
    key_height = -(-len(labels) // columns) * 0.23 + 0.06 * bool(labels)
    above, below = (margin + fsum(line.height for line in lines) + 0.12 * captioned for lines in (head, foot))
    height = above + key_height + plot_height + below
    figure.set_size_inches(width, height)
    rect = (margin / width, below / height, room / width, plot_height / height)
    ConstrainedLayoutEngine(rect=rect, wspace=0.05).execute(figure)
    _write(figure, head, height - margin)
    _write(figure, foot, below - 0.12)
    if chart.key:
        legend = figure.legend(
            [handle for handle, _ in chart.key],
            [""] * len(labels),
            loc="upper left",
            bbox_to_anchor=(margin / width, 1 - above / height),
            ncols=columns,
            fontsize=TEXT,
            frameon=False,
            borderaxespad=0,
            handlelength=1.6,
            handletextpad=0.5,
            columnspacing=1.4,
        )
        # Before matplotlib 3.10, a legend drops any label that starts with an underscore.
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)


def in_parts(chart: Chart) -> list[Chart]:
    """The chart for a page, as parts that each fit a printed sheet. A browser would shrink it or cut through a row."""
    if not chart.rows:
        return [chart]
    with _own_settings(fonts_for(chart.names)[0]):
        height = chart.compact_height()
    # Counted in twos, since ratings may stand two abreast.
    twos = ceil(chart.rows / 2)
    parts = ceil(twos / int(twos * _SHEET / height))
    size = 2 * ceil(twos / parts)
    return [replace(chart, draw=partial(chart.draw, shown=slice(at, at + size))) for at in range(0, chart.rows, size)]


class _ChartFigure(Figure):
    """It keeps our style whenever it is drawn, as matplotlib makes ticks and finds fonts only then."""

    families: list[str]

    def draw(self, renderer: RendererBase) -> None:
        with _own_settings(self.families):
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        """A notebook shows a figure by itself only once pyplot is in use."""
        self.savefig(data := io.BytesIO(), format="png")
        return data.getvalue()


def _fonts(chart: Chart) -> tuple[list[str], str]:
    return fonts_for([chart.title, chart.about, chart.guide, *chart.notes, *chart.names])


def _figure(chart: Chart, families: list[str], in_page: bool) -> Figure:
    figure = _ChartFigure((COMPACT if in_page else FULL, 4), dpi=_DPI)
    figure.families = families
    FigureCanvasAgg(figure)
    finish = chart.draw(figure)
    _frame(figure, chart, captioned=not in_page)
    if finish:
        finish()
    return figure


def figure_of(chart: Chart) -> Figure:
    with _own_settings(families := _fonts(chart)[0]):
        return _figure(chart, families, in_page=False)


def picture(chart: Chart, kind: str, in_page: bool = False) -> Picture:
    """The chart as `png`, `svg` or `pdf`. `in_page` makes it narrow, and leaves its title and notes to the page."""
    families, undrawn = _fonts(chart)
    if kind == "svg":
        # Its text is drawn by its viewer, which may lack our font and may have those that we lack.
        families, undrawn = [*families, "sans-serif"], ""
    with _own_settings(families):
        figure, data = _figure(chart, families, in_page), io.BytesIO()
        figure.savefig(data, format=kind, metadata={"Title": drawable(chart.title), **_NO_CLOCK[kind]})
    width, height = figure.get_size_inches()
    return Picture(data.getvalue(), width, height, undrawn)
