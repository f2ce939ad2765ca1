"""The tables of an archive that is being served, counted once for each state of its games."""

import threading
from collections.abc import Hashable, Iterator
from contextlib import ExitStack, contextmanager

from ukarec.app.club.settings import Club, club_of
from ukarec.app.standings.club_tables import ClubTables, Memo, latest_season
from ukarec.archive import database
from ukarec.archive.selection import Filters, Selection, opened
from ukarec.stats import League

_MOST_MEMOS = 16


class SharedTables:
    """Any thread may use it, but not while it is reading the archive: it may wait for another thread's count."""

    def __init__(self, path: str) -> None:
        self._path, self._lock = path, threading.Lock()
        self._state: int | None = None
        self._memos: dict[Hashable, Memo] = {}

    def _memo(self, key: Hashable) -> Memo:
        """Those of an earlier state are dropped, and then the one that was used longest ago."""
        state = database.stamp(self._path).games
        with self._lock:
            if state != self._state:
                self._state, self._memos = state, {}
            memo = self._memos[key] = self._memos.pop(key, Memo())
            if len(self._memos) > _MOST_MEMOS:
                del self._memos[next(iter(self._memos))]
            return memo

    def club(self) -> Club:
        with database.reading(self._path) as archive:
            return club_of(archive)

    def latest_season(self, club: Club) -> Filters:
        def find() -> Filters:
            with opened(self._path, briefly=True) as archive:
                return latest_season(archive, club)

        return self._memo("latest season").get(tuple(club.seasons.items()), find)

    @contextmanager
    def of(self, filters: Filters, league: League) -> Iterator[ClubTables]:
        """The archive is copied only if something must be counted, or the selection is asked for."""
        with ExitStack() as stack:

            def select() -> Selection:
                return Selection(stack.enter_context(opened(self._path)), filters)

            yield ClubTables(select, league, self._memo((filters, league)))
