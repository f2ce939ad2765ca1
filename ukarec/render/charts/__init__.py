"""Charts of one game or of a Season. Importing this loads matplotlib."""

from collections.abc import Callable
from dataclasses import replace

from ukarec.app.standings.season import Season
from ukarec.render.charts import hands, players
from ukarec.render.charts.calling import calling
from ukarec.render.charts.canvas import Chart, NothingToDraw, figure_of, in_parts, picture
from ukarec.render.charts.partnerships import partnerships
from ukarec.render.charts.rating import rating
from ukarec.render.charts.score import running_score

__all__ = ["KINDS", "Chart", "NothingToDraw", "chart_of", "figure_of", "in_parts", "picture", "running_score"]

#: The charts of many games. Each raises NothingToDraw when the records cannot support it.
KINDS: dict[str, Callable[[Season], Chart]] = {
    "standings": players.standings,
    "rating": rating,
    "points": players.points_a_hand,
    "calling": calling,
    "partnerships": partnerships,
    "outcomes": hands.outcomes,
    "seat": hands.by_seat,
    "trumps": hands.by_trumps,
}


def chart_of(kind: str, season: Season) -> Chart:
    """One of KINDS, saying which games it is of."""
    return replace(KINDS[kind](season), about=f"{season.scope}. {season.filtered}".strip())
