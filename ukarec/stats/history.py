"""Nights, and one member's games: short queries on the derived rows."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from ukarec.analysis.summary import LOSS, result_against
from ukarec.archive.connection import Archive
from ukarec.archive.derived import LATEST_FIRST
from ukarec.archive.doubts import HELD
from ukarec.archive.events import Events
from ukarec.archive.listing import ListedRecord, listing, result_column
from ukarec.archive.selection import Selection
from ukarec.stats.entrants import Entrant, Entrants, sql_list
from ukarec.stats.sums import Sums, summed


def night_label(archive: Archive, night: str) -> str:
    """What to call the night with this key: its ISO day, with its event's name if the day had several, or else that.

    It is empty for games with neither. A day that stands for all its events is its own label.
    """
    event = Events(archive).with_key(archive.value("SELECT filed_as FROM game WHERE night = ?", night) or "")
    if event is None:
        return "" if night.isdigit() else night
    others = f"SELECT 1 FROM game WHERE day = ? AND night NOT IN (?, '0') AND game NOT IN ({HELD})"
    is_its_days_only = event.day and not archive.value(f"{others} AND record_kind != 'fixture'", event.day, night)
    return event.day if is_its_days_only else f"{event.day} {event.name}".strip()


def last_night(selection: Selection) -> str | None:
    """The latest night with a game, or None if there are no games."""
    return next((night for night in reversed(selection.nights) if night in selection.games_by_night), None)


def days_played(selection: Selection) -> list[str]:
    """ISO days, latest first."""
    query = f"SELECT DISTINCT day FROM game WHERE day IS NOT NULL AND {selection.chosen}"
    return sorted((day for (day,) in selection.archive.execute(query)), reverse=True)


def record_numbers(selection: Selection) -> frozenset[int]:
    """Of the chosen games and their byes."""
    query = f"SELECT game FROM game WHERE {selection.kept} AND record_kind != 'fixture'"
    return frozenset(game for (game,) in selection.archive.execute(query))


def records_by_member(selection: Selection) -> Counter[str]:
    """How many of the chosen games and their byes each member is in."""
    query = f"""SELECT spelling, count(*) FROM seat
        WHERE {selection.kept} AND counts_as != 'fixture' AND spelling IS NOT NULL GROUP BY 1"""
    found = Counter[str]()
    for spelling, count in selection.archive.execute(query):
        found[selection.people.by_spelling[spelling].label] += count
    return found


class Meeting(NamedTuple):
    """Another member at the table, and how the game ended with or against them."""

    name: str
    is_partner: bool
    result: str | None


class OwnRecords:
    """One member's games and byes, among the records with some numbers. It reads no others."""

    def __init__(self, selection: Selection, member: str, among: Collection[int], called_on_time: bool) -> None:
        self._selection, self._called_on_time = selection, called_on_time
        spellings = [number for number, person in selection.people.by_spelling.items() if person.label == member]
        self._is_theirs = f"spelling IN {sql_list(spellings)}"
        seats = selection.archive.execute(f"SELECT game FROM seat WHERE {self._is_theirs}")
        self.numbers = {game for (game,) in seats if game in among}
        self._where = f"game IN {sql_list(self.numbers)}"

    def latest(self, most: int) -> list[ListedRecord]:
        """Latest first."""
        query = f"SELECT game FROM game WHERE {self._where} ORDER BY {LATEST_FIRST} LIMIT {most}"
        numbers = [game for (game,) in self._selection.archive.execute(query)]
        records = listing(self._selection, self._called_on_time, f"game IN {sql_list(numbers)}")
        return sorted(records, key=lambda record: numbers.index(record.number))

    def usual_entrant(self, entrants: Entrants) -> Entrant | None:
        """The player, pair or team that they most often played as."""
        sums = Sums({}, {"records": "1"})
        found = summed(self._selection, entrants, sums, where=f"{self._where} AND {self._is_theirs}")
        return max(found, key=lambda key: found[key]["records"])[0] if found else None

    def meetings(self) -> Counter[Meeting]:
        result, people = result_column(self._called_on_time), self._selection.people.by_spelling
        rows = self._selection.archive.execute(
            f"""SELECT other.spelling, other.side = me.side, me.{result}, other.{result},
                CASE WHEN me.{result} = '{LOSS}' AND other.{result} = '{LOSS}' AND other.side != me.side
                THEN (SELECT max({result} != '{LOSS}') FROM seat WHERE seat.game = me.game) END, count(*)
            FROM seat me JOIN seat other USING (game)
            WHERE me.{self._where} AND me.{self._is_theirs} AND me.counts_as != 'bye'
                AND other.seat != me.seat AND other.spelling IS NOT NULL
            GROUP BY 1, 2, 3, 4, 5"""
        )
        found = Counter[Meeting]()
        for spelling, is_partner, own, other, third_side_won, games in rows:
            ending = own if is_partner else result_against(own, other, bool(third_side_won))
            found[Meeting(people[spelling].label, bool(is_partner), ending)] += games
        return found
