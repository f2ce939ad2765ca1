"""What best play would have given, with every card on view."""

from ukarec.analysis.hindsight.best_play import Hindsight, Mistake, Solution, mistakes, solve

__all__ = ["Hindsight", "Mistake", "Solution", "mistakes", "solve"]
