"""The club's table of some games, of which the hall, a member's page, the report and the workbook are views."""

import threading
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from ukarec import stats
from ukarec.app.club.settings import Club
from ukarec.app.standings.scope import night_text, scope_of
from ukarec.archive.connection import Archive
from ukarec.archive.selection import Filters, Selection
from ukarec.stats import history
from ukarec.stats.contests import Contest, contest_of
from ukarec.stats.entrants import Entrants
from ukarec.stats.standings import entrants_of, nights, standings
from ukarec.stats.whom_to_rank import usual_table, with_fixed_partners

T = TypeVar("T")
Row = dict[str, Any]


def entrant_name(row: Row) -> str:
    return " & ".join(row[key] for key in ("team", "player", "partner") if key in row)


def latest_season(archive: Archive, club: Club) -> Filters:
    """The filters for the club's latest season that has a game. They choose everything if there is none."""
    seasons = map(club.season_of, history.days_played(Selection(archive)) if club.seasons else ())
    return club.filters(Filters(season=next(filter(None, seasons), None)))


class Memo:
    """Results that are each worked out once, even if several threads want them. Nobody may change one."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._results: dict[Hashable, Any] = {}

    def get(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self._results:
            with self._lock:
                if key not in self._results:
                    self._results[key] = work()
        result: T = self._results[key]
        return result


class Night(NamedTuple):
    """`name` is the day in words, or else the event. It is empty for games with neither."""

    name: str
    games: int
    standings: stats.StatsTable


class ClubTables:
    """Some games under a league's policy. `select` gives them, and is called only for what `memo` lacks."""

    def __init__(self, select: Callable[[], Selection], league: stats.League, memo: Memo | None = None) -> None:
        self._select, self.league, self._once = select, league, (memo or Memo()).get

    @cached_property
    def selection(self) -> Selection:
        return self._select()

    @property
    def ranks(self) -> str:
        """Whom the club's table ranks: players, pairs or teams."""
        return self._once("ranks", lambda: usual_table(self.selection, self.league))

    @property
    def entrants(self) -> Entrants:
        return self._once("entrants", lambda: entrants_of(self.selection, self.league, self.ranks))

    @property
    def _ranked(self) -> Selection:
        return self.selection if self.ranks == "players" else with_fixed_partners(self.selection, self.league)

    @property
    def standings(self) -> stats.StatsTable:
        """The table that the club pins up. It has no rows if there are no games."""
        return self._once("standings", lambda: standings(self._ranked, self.league, self.entrants))

    def table(self, by: str) -> stats.StatsTable:
        """One of the VIEWS of statistics. Here `nights` has the entrants of the club's table."""
        if by == "nights":
            return self._once(("view", by), lambda: nights(self._ranked, self.league, self.entrants))
        if by == "skill":
            # A review changes it, though no game has changed.
            return stats.table(self.selection, by, self.league)
        return self._once(("view", by), lambda: stats.table(self.selection, by, self.league))

    def contest(self, night: str, usual: str | None = None) -> Contest:
        """The event of a night. It ranks whom the night says, or else as the `usual` table does, or these games'."""
        return contest_of(self.selection, self.league, night, usual or self.ranks)

    def night(self, night: str, usual: str | None = None) -> Night:
        """One night's table, in which every game counts and everyone has a place."""

        def count() -> Night:
            contest = self.contest(night, usual)
            is_a_season = contest.competition and contest.competition.is_league
            games = self.selection.of_night(night) if is_a_season else contest.selection
            name = night_text(history.night_label(games.archive, night))
            return Night(name, games.count, standings(games, contest.league, contest.entrants))

        return self._once(("night", night, usual), count)

    def latest_night(self) -> Night | None:
        """The night of the latest game, or None if there are no games."""
        night = history.last_night(self.selection)
        return None if night is None else self.night(night)

    @property
    def scope(self) -> str:
        """The games in a phrase, which is empty if there are none."""
        return self._once("scope", lambda: scope_of(self.selection) if self.selection.count else "")

    @property
    def record_numbers(self) -> frozenset[int]:
        return self._once("record numbers", lambda: history.record_numbers(self.selection))
