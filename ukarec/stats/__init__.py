"""Statistics of a Selection of games, which `ukarec.cli.selecting.selected` makes from files or an archive.

with selected(batch, filters) as selection:
    players = table(selection, "player")        # columns, rows and notes; any of VIEWS
    league = table(selection, "standings", League())
    pairs = matrix(table(selection, "partnership"))
    ratings = rating_history(selection)
    for checked in selection.games():           # selection.people.label(game, seat) applies aliases
        ...
"""

from ukarec.stats.figures import Column, Estimate, Table
from ukarec.stats.results import RatingPoint, rating_history
from ukarec.stats.standings import League
from ukarec.stats.totals import coverage
from ukarec.stats.views import VIEWS, Matrix, matrix, table

__all__ = [
    "VIEWS", "Column", "Estimate", "League", "Matrix", "RatingPoint", "Table", "coverage", "matrix", "rating_history",
    "table",
]  # fmt: skip
