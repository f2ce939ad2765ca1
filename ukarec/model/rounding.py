"""Rounding for people to read."""

from math import copysign, floor


def half_up(value: float, places: int = 0) -> float:
    """Round as a spreadsheet does, with a half going away from zero. Python takes 1.125 to 1.12, and 1.005 to 1.0."""
    scale = 10.0**places
    return copysign(floor(round(abs(value) * scale, 6) + 0.5), value) / scale + 0.0
