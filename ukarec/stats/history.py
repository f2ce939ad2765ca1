"""The chosen games from the latest back: their nights, and who sat in each."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ukarec.archive.derived import LATEST_FIRST
from ukarec.archive.selection import Selection

#: A record's number, kind, date, event and round.
Occasion = tuple[int, str, str | None, str | None, int | str | None]


class Seat(NamedTuple):
    side: str
    member: str | None
    guest: str | None
    team: str | None
    #: The result, the points for and the points against.
    ending: tuple[str | None, int | None, int | None]


def last_night(selection: Selection) -> str | None:
    """The night of the latest game, or None if there are no games."""
    query = f"SELECT night FROM game WHERE {selection.chosen} ORDER BY {LATEST_FIRST} LIMIT 1"
    night: str | None = selection.archive.value(query)
    return night


def days_played(selection: Selection) -> list[str]:
    query = f"SELECT DISTINCT night FROM game WHERE date IS NOT NULL AND {selection.chosen} ORDER BY 1 DESC"
    return [day for (day,) in selection.archive.execute(query)]


def seatings(selection: Selection, called_on_time: bool, member: str | None) -> Iterator[tuple[Occasion, list[Seat]]]:
    """Each record but the fixtures, or each of one member's."""
    people, where = selection.people.by_spelling, f"{selection.kept} AND record_kind != 'fixture'"
    if member is not None:
        spellings = [str(number) for number, person in people.items() if person.label == member]
        where += f" AND game IN (SELECT game FROM seat WHERE spelling IN ({', '.join(spellings)}))"
    rows = selection.archive.execute(
        f"""SELECT game, record_kind, date, event, round, side, spelling, guest, team,
            {"coalesce(result, on_time)" if called_on_time else "result"}, points_for, points_against
        FROM game JOIN seat USING (game) WHERE {where} ORDER BY {LATEST_FIRST}, seat"""
    )
    for occasion, group in groupby(rows, itemgetter(slice(5))):
        yield occasion, [Seat(row[5], row[6] and people[row[6]].label, row[7], row[8], row[9:]) for row in group]
