"""The standings for the hall's screen, and sharing one piece of work among all who watch."""

import threading
import time
from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from ukarec.app.standings.club_tables import entrant_name
from ukarec.app.standings.shared_tables import SharedTables
from ukarec.archive.selection import Filters
from ukarec.stats.figures import section_title

T = TypeVar("T")
#: Shared work rests this many times as long as it took, which leaves the server free for the tables.
REST = 60
#: For work that can wait: a season's table, which one game hardly moves.
SEASON_REST = 240
#: For work whose result seldom changes.
LONG_REST = 600
_LEAST_SECONDS = 1.0


class Placing(NamedTuple):
    rank: int | None
    name: str
    #: Or matches, in a table of those.
    games: int | None
    wins: int | None
    points: float | None
    #: Only where it breaks ties.
    difference: int | None
    section: str


class HallStandings(NamedTuple):
    placings: list[Placing]
    #: How they were counted.
    sentence: str
    #: Sentences on the games that are in no row.
    left_out: list[str]


def usual_entrants(shared: SharedTables) -> str:
    """Whether the club ranks players, pairs or teams. That takes far longer to tell than a night's standings do."""
    club = shared.club()
    with shared.of(shared.latest_season(club), club.league) as tables:
        return tables.ranks


def hall_standings(shared: SharedTables, night: str | None, entrants: str) -> HallStandings:
    """Of the latest season for None; or of one night, whose table is of `entrants` unless it says otherwise."""
    club = shared.club()
    league = club.league
    # Tonight may be in none of the club's seasons.
    with shared.of(Filters() if night else shared.latest_season(club), league) as tables:
        table = tables.night(night, entrants).standings if night else tables.standings
    merit = "average" if any(column.name == "average" for column in table.columns) else "match_points"
    by_difference = "difference" in league.tie_breaks
    rows = [
        Placing(
            row["rank"],
            entrant_name(row),
            row.get("matches", row["games"]),
            row["wins"],
            row[merit],
            row.get("difference") if by_difference else None,
            section_title(row),
        )
        for row in table.rows
    ]
    return HallStandings(rows, table.sentence, table.left_out)


class SharedWork(Generic[T]):
    """A result that many threads want. One works it out, only when its inputs change; the rest take the last one."""

    def __init__(self, clock: Callable[[], float] = time.monotonic, rest: int = REST) -> None:
        self._lock, self._clock, self._rest = threading.Lock(), clock, rest
        self._latest: tuple[object, T] | None = None
        self._due = 0.0

    def get(self, stamp: Callable[[], object], work: Callable[[], T]) -> T:
        if (self._latest is None or self._clock() >= self._due) and self._lock.acquire(blocking=self._latest is None):
            try:
                self._refresh(stamp, work)
            finally:
                self._lock.release()
        assert self._latest
        return self._latest[1]

    def _refresh(self, stamp: Callable[[], object], work: Callable[[], T]) -> None:
        if self._latest and self._clock() < self._due:
            return
        started, now = time.thread_time(), stamp()
        if self._latest is None or self._latest[0] != now:
            self._latest = now, work()
        self._due = self._clock() + max(_LEAST_SECONDS, self._rest * (time.thread_time() - started))
