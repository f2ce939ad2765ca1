"""How often each player makes trump, against how often it comes off."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from math import cos, sin, tau

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import Bbox

from ukarec.archive.selection import Selection
from ukarec.render.charts.canvas import BLUE, MUTED, PALE_BLUE, TEXT, Chart, NothingToDraw
from ukarec.render.charts.lettering import POINTS_AN_INCH, fitted, inches_of
from ukarec.render.charts.rows import INTERVALS, Panel, busiest, interval_rows
from ukarec.stats import Estimate, table
from ukarec.stats.figures import rate
from ukarec.stats.totals import OF_HANDS, notes_on, totals

# Beyond this the names would crowd each other, so each player gets a row.
_MOST_SCATTERED = 14
_SIZE = TEXT - 1
#: Where a name may go, nearest first: a distance in points and a direction in twelfths of a turn.
_SPOTS = list(product((6, 14, 24, 38, 56, 80), (1, 5, 11, 7, 2, 4, 10, 8, 0, 6, 3, 9)))


def _name_points(axes: Axes, labels: Sequence[str], points: Sequence[tuple[float, float]]) -> None:
    """Put each label in the nearest free spot, with a leader when that is not beside its point."""
    scale = POINTS_AN_INCH / axes.figure.dpi
    frame = Bbox(axes.bbox.get_points() * scale)
    centres = axes.transData.transform(points) * scale
    taken = [Bbox.from_bounds(x - 3.5, y - 3.5, 7, 7) for x, y in centres]
    for label, point, (x, y) in zip(labels, points, centres, strict=True):
        width, height = inches_of(label, _SIZE) * POINTS_AN_INCH + 2, _SIZE + 2
        options = []
        for distance, twelfths in _SPOTS:
            across, up = distance * cos(twelfths * tau / 12), distance * sin(twelfths * tau / 12)
            left = x + across - width * (0 if across > 1 else 1 if across < -1 else 0.5)
            bottom = y + up - height * (0 if up > 1 else 1 if up < -1 else 0.5)
            box = Bbox.from_bounds(left, bottom, width, height)
            inside = frame.contains(box.x0, box.y0) and frame.contains(box.x1, box.y1)
            options.append((box.count_overlaps(taken) + 2 * (not inside), distance, box, (across, up)))
        _, distance, box, offset = min(options, key=lambda option: option[0])
        taken.append(box)
        middle = (box.x0 + width / 2 - x, box.y0 + height / 2 - y)
        axes.annotate(label, point, middle, textcoords="offset points", ha="center", va="center", size=_SIZE)
        if distance > _SPOTS[0][0]:
            leader = {"arrowstyle": "-", "color": MUTED, "linewidth": 0.6, "shrinkA": 0, "shrinkB": 3}
            axes.annotate("", point, offset, textcoords="offset points", arrowprops=leader)


def _scatter(names: list[str], calls: Panel, successes: Panel, figure: Figure) -> Callable[[], None]:
    figure.set_figheight(figure.get_figwidth() * 0.45 + 1.7)
    axes = figure.add_subplot()
    pairs = [(x, y) for x, y in zip(calls.estimates, successes.estimates, strict=True) if x and y]
    for x, y in pairs:
        across, up = ([end for end in (rate.low, rate.high) if end is not None] for rate in (x, y))
        axes.plot(across, [y.value] * len(across), [x.value] * len(up), up, color=PALE_BLUE, linewidth=0.8)
    points = [(x.value, y.value) for x, y in pairs]
    axes.plot(*zip(*points, strict=True), "o", color=BLUE, markersize=6.5, markeredgecolor="white")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.set(xlabel=calls.heading, ylabel=successes.heading)
    axes.tick_params(labelcolor=MUTED, labelsize=_SIZE)
    labels = [f"{fitted(name, _SIZE, 1.1)} ({y.n:,})" for name, (_, y) in zip(names, pairs, strict=True)]
    return partial(_name_points, axes, labels, points)


def calling(selection: Selection) -> Chart:
    everyone = table(selection, "player").rows
    callers = [row for row in everyone if row["success_rate"]]
    rows, notes = busiest(callers)
    if not rows:
        raise NothingToDraw("Calling against success needs to know who made trump, and no scored hand here tells.")
    if len(callers) < len(everyone):
        notes.append(f"Players with no call of their own choice, so not drawn: {len(everyone) - len(callers):,}.")
    often: dict[str, Estimate | None] = {row["player"]: row["call_rate"] for row in rows}
    heading, counts, lacks = "Called when free to", "chances", [*OF_HANDS, "no_maker", "no_bidding"]
    if not all(often.values()):
        # A score sheet marks the caller but not who passed.
        sums = {name: total.counts for (name,), total in totals(selection).items()}
        often = {name: rate(sums[name]["calls"], sums[name]["maker_known"]) for name in often}
        heading, counts, lacks = "Hands called", "hands", lacks[:-1]
        notes.append("The bidding is not recorded for everyone, so calls are out of hands played, not chances to call.")
    rows.sort(key=lambda row: -(often[row["player"]] or [0])[0])
    names = [row["player"] for row in rows]
    calls = Panel(heading, [often[name] for name in names], True, counts)
    successes = Panel("Scored after calling", [row["success_rate"] for row in rows], True, "calls")
    scattered = len(names) <= _MOST_SCATTERED
    rowed = partial(interval_rows, names, [calls, successes._replace(heading="Then scored")])
    return Chart(
        "Calling against success",
        f"{'In brackets is the number of calls. ' * scattered}Success leaves out calls known to be forced. {INTERVALS}",
        f"{names[0]} calls most often and {names[-1]} least.",
        partial(_scatter, names, calls, successes) if scattered else rowed,
        notes_on(selection, *lacks) + notes,
        names,
    )
