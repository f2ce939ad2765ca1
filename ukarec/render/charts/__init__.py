"""Charts of one game or of a Selection. Importing this loads matplotlib.

chart = running_score(checked)                  # or chart_of("standings", selection, league)
picture(chart, "png")                           # bytes, the same every time
"""

from collections.abc import Callable
from dataclasses import replace

from ukarec.archive.selection import Selection
from ukarec.render.charts import hands, players
from ukarec.render.charts.calling import calling
from ukarec.render.charts.canvas import Chart, NothingToDraw, picture
from ukarec.render.charts.partnerships import partnerships
from ukarec.render.charts.rating import rating
from ukarec.render.charts.scope import filters_sentence, scope_of
from ukarec.render.charts.score import running_score
from ukarec.stats import League

__all__ = ["KINDS", "Chart", "NothingToDraw", "chart_of", "picture", "running_score"]

_PLAIN: dict[str, Callable[[Selection], Chart]] = {
    "rating": rating,
    "points": players.points_a_hand,
    "calling": calling,
    "partnerships": partnerships,
    "outcomes": hands.outcomes,
    "seat": hands.by_seat,
    "trumps": hands.by_trumps,
}
#: The charts of many games.
KINDS = ("standings", *_PLAIN)


def chart_of(kind: str, selection: Selection, league: League) -> Chart:
    """One of KINDS. Raises NothingToDraw when the records cannot support it."""
    chart = players.standings(selection, league) if kind == "standings" else _PLAIN[kind](selection)
    return replace(chart, about=f"{scope_of(selection)}. {filters_sentence(selection.filters)}".strip())
