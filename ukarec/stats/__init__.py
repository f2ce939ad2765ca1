"""Counts, rates, ratings and standings of a Selection of games. `table` gives any of VIEWS."""

from ukarec.stats.figures import Column, Estimate, StatsTable
from ukarec.stats.league import League
from ukarec.stats.results import RatingPoint, rating_history
from ukarec.stats.totals import coverage
from ukarec.stats.views import VIEWS, table

__all__ = ["VIEWS", "Column", "Estimate", "League", "RatingPoint", "StatsTable", "coverage", "rating_history", "table"]
