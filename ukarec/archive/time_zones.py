"""A time in UTC is of the night that it was in the zone of its source's other times."""

from collections.abc import Mapping
from datetime import datetime, tzinfo

from ukarec.archive import filings, revisions
from ukarec.archive.events import night_of
from ukarec.archive.keeping import Keeper


class SourceZone:
    def __init__(self) -> None:
        self._zone: tzinfo | None = None
        self._rows_in_utc: list[int] = []

    def note(self, row: int, date: str | None) -> None:
        if date and (time := datetime.fromisoformat(date)).tzinfo:
            if time.utcoffset():
                self._zone = time.tzinfo
            else:
                self._rows_in_utc.append(row)

    def refile(self, keeper: Keeper, games: Mapping[int, int], after: int) -> None:
        """Move to its local night each game in UTC that is numbered `after` this. `games` are by row."""
        if not self._zone:
            return
        for game in (games[row] for row in self._rows_in_utc if games[row] > after):
            record = revisions.current_in(keeper.archive, game).read()
            if (day := night_of(record.date, self._zone)) != night_of(record.date):
                event = keeper.events.proposed_for(day, record.event or "")
                keeper.refile(game, filings.of(keeper.archive, game)._replace(event=event.key))
