"""A table of statistics, and the estimates in its cells."""

from dataclasses import dataclass, field
from itertools import groupby
from math import fsum, sqrt
from typing import Any, Literal, NamedTuple

_Z = 1.959964
# Student's t at 97.5% for few degrees of freedom, where the series in `_t` is too small.
_T = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}
_PLACES = 4

#: A `rate` (0 to 1) or a `mean` is an Estimate. Any cell is None where the records cannot tell.
#: A `flag` is a bool, and `columns` is a list of the names of other columns.
Kind = Literal["text", "count", "number", "rate", "mean", "flag", "columns"]
#: The column that lists a row's nights that do not count.
DROPPED = "dropped"
#: The column of a table that is ranked section by section. Its rows are in their sections' order.
SECTION = "section"


def section_title(row: dict[str, Any]) -> str:
    """`Section A`, or `Premier Division` as it is. Empty in a table with no sections."""
    if (section := row.get(SECTION, "")) is None:
        return "In no section"
    return f"Section {section}" if 0 < len(section) <= 3 else str(section)


class Estimate(NamedTuple):
    """A figure, the size of its sample, and its 95% interval. One observation gives a mean no interval."""

    value: float
    n: int
    low: float | None
    high: float | None


def rate(hits: int, n: int) -> Estimate | None:
    """A share with Wilson's interval, which stays honest for small samples and at 0% and 100%."""
    if not n:
        return None
    share, spread = hits / n, _Z * _Z / n
    centre = (share + spread / 2) / (1 + spread)
    half = sqrt(spread * share * (1 - share) + spread * spread / 4) / (1 + spread)
    return Estimate(share, n, max(0.0, min(share, centre - half)), min(1.0, max(share, centre + half)))


def _t(freedom: int) -> float:
    """Student's t at 97.5%, by the Cornish-Fisher series."""
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _T.get(freedom) or _Z + fsum(term / freedom**power for power, term in enumerate(terms, 1))


def mean(total: int, squares: int, n: int) -> Estimate | None:
    """A mean from the sum of the observations and of their squares, with Student's interval."""
    if n < 2:
        return Estimate(total, 1, None, None) if n else None
    half = _t(n - 1) * sqrt((n * squares - total * total) / (n - 1)) / n
    return Estimate(total / n, n, total / n - half, total / n + half)


def never_negative(estimate: Estimate | None) -> Estimate | None:
    """The estimate of a figure that cannot be below 0, with its interval stopped there."""
    if estimate is None or estimate.low is None:
        return estimate
    return estimate._replace(low=max(estimate.low, 0.0))


@dataclass(slots=True)
class Sample:
    """Whole numbers gathered for a mean."""

    total: int = 0
    squares: int = 0
    n: int = 0

    def add(self, value: int | None, times: int = 1) -> None:
        if value is not None:
            self.total += value * times
            self.squares += value * value * times
            self.n += times

    @property
    def mean(self) -> Estimate | None:
        return mean(self.total, self.squares, self.n)

    @property
    def rate(self) -> Estimate | None:
        """The share of ones, among observations of 1 and 0."""
        return rate(self.total, self.n)


class Column(NamedTuple):
    """`group` titles the part of a wide table that the column belongs in. With none, it names the row."""

    name: str
    heading: str
    kind: Kind
    group: str = ""


def _rounded(value: Any) -> Any:
    return round(value, _PLACES) if isinstance(value, float) else value


@dataclass
class StatsTable:
    title: str
    columns: list[Column]
    rows: list[dict[str, Any]]
    #: Sentences on what was pooled or left out.
    notes: list[str] = field(default_factory=list)
    #: How a ranked table was counted, and who won any final. The notes begin with these.
    sentence: str = ""
    champions: list[str] = field(default_factory=list)
    #: Those of a ranked table's notes that count the games in no row.
    left_out: list[str] = field(default_factory=list)

    def by_section(self) -> list[tuple[str, list[dict[str, Any]]]]:
        """Each section's title and rows. A table with no sections is one, with no title."""
        return [(title, list(rows)) for title, rows in groupby(self.rows, section_title)]

    @property
    def flat_names(self) -> list[str]:
        """The keys of JSON and CSV: an estimate `x` is `x`, `x_n`, `x_low` and `x_high`."""
        endings = {"rate": ("", "_n", "_low", "_high"), "mean": ("", "_n", "_low", "_high")}
        return [column.name + ending for column in self.columns for ending in endings.get(column.kind, ("",))]

    def flat(self, row: dict[str, Any]) -> dict[str, Any]:
        values: list[Any] = []
        for column in self.columns:
            cell = row[column.name]
            values += (cell or [None] * len(Estimate._fields)) if column.kind in ("rate", "mean") else [cell]
        return dict(zip(self.flat_names, map(_rounded, values), strict=True))
