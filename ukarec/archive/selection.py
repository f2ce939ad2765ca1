"""The games of an archive that pass some filters."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any

from ukarec.archive import database, derived, revisions
from ukarec.archive.database import Archive
from ukarec.archive.people import People
from ukarec.checked import Checked, check
from ukarec.errors import did_you_mean, quoted
from ukarec.names import name_key

OUTCOMES = {"march": "outcome = 'march'", "euchre": "outcome = 'euchred'", "loner": "alone = 1"}
_TABLE_NUMBERS = count(1)


@dataclass(frozen=True)
class Filters:
    """A game must pass them all. `partner` and `opponents` are of each of `players`."""

    players: tuple[str, ...] = ()
    partner: str | None = None
    opponents: tuple[str, ...] = ()
    #: ISO dates, both included.
    since: str | None = None
    until: str | None = None
    event: str | None = None
    preset: str | None = None
    outcomes: tuple[str, ...] = ()
    findings: bool | None = None


def numbers_of(archive: Archive, pick: str) -> list[int]:
    """The game with this number, or else the games with this id."""
    number = int(pick) if pick.isascii() and pick.isdigit() and len(pick) < 18 else 0
    if archive.value("SELECT 1 FROM game WHERE game = ?", number):
        return [number]
    return [game for (game,) in archive.execute("SELECT game FROM game WHERE id = ?", (revisions.storable(pick),))]


@contextmanager
def opened(path: str) -> Iterator[Archive]:
    """An archive to read. If another release derived its rows, they are derived again in a copy."""
    with database.reading(path) as archive:
        if derived.is_current(archive):
            yield archive
            return
        with database.temporary(copy_of=archive) as copy:
            derived.rebuild(copy)
            yield copy


class Selection:
    def __init__(self, archive: Archive, filters: Filters = Filters(), pick: str | None = None) -> None:
        self.archive, self.filters = archive, filters
        self.is_everything = filters == Filters() and pick is None
        #: What the filters could not do, and what was left out before them.
        self.notes: list[str] = []
        #: Work that several tables share.
        self.memo: dict[str, Any] = {}
        #: An SQL condition on any table's `game` column.
        self.chosen = "1"
        if not self.is_everything:
            table = f"temp.chosen_{next(_TABLE_NUMBERS)}"
            conditions, parameters = self._conditions(pick)
            archive.execute(f"CREATE TABLE {table} (game INTEGER PRIMARY KEY)")
            archive.execute(f"INSERT INTO {table} SELECT game FROM game WHERE {' AND '.join(conditions)}", parameters)
            self.chosen = f"game IN (SELECT game FROM {table})"

    @cached_property
    def people(self) -> People:
        return People(self.archive)

    @cached_property
    def _focus(self) -> set[str]:
        return {one.label for name in self.filters.players for one in self.people.named(name)}

    def is_in_focus(self, label: str) -> bool:
        """Whether a player is one that the filters ask about. When they name none, everyone is."""
        return not self.filters.players or label in self._focus

    def _spellings(self, name: str) -> str:
        people = self.people.named(name)
        note = f"Nobody is called {quoted(name)}.{'' if people else did_you_mean(name, self.people.labels)}"
        if not people and note not in self.notes:
            self.notes.append(note)
        return f"({', '.join(map(str, self.people.spellings_of(people)))})"

    def _seating(self) -> Iterator[str]:
        filters = self.filters
        of_each = [f"me.partner IN {self._spellings(filters.partner)}"] if filters.partner else []
        of_each += [
            "EXISTS (SELECT 1 FROM seat other WHERE other.game = me.game AND other.side != me.side "
            f"AND other.spelling IN {self._spellings(name)})"
            for name in filters.opponents
        ]
        for me in [f"me.spelling IN {self._spellings(name)}" for name in filters.players] or ["1"] * bool(of_each):
            yield f"EXISTS (SELECT 1 FROM seat me WHERE me.game = game.game AND {' AND '.join([me, *of_each])})"

    def _conditions(self, pick: str | None) -> tuple[list[str], list[str]]:
        filters = self.filters
        by_value = {
            "substr(date, 1, 10) >= ?": filters.since,
            "substr(date, 1, 10) <= ?": filters.until,
            "instr(casefold(event), ?)": filters.event and name_key(revisions.storable(filters.event)),
            "preset = ?": filters.preset,
        }
        by_value = {condition: value for condition, value in by_value.items() if value}
        conditions = ["1", *by_value, *self._seating()]
        conditions += [
            f"EXISTS (SELECT 1 FROM hand JOIN hand_kind USING (kind) WHERE hand.game = game.game AND {OUTCOMES[name]})"
            for name in filters.outcomes
        ]
        if filters.findings is not None:
            conditions.append("findings > 0" if filters.findings else "findings = 0")
        if pick is not None:
            conditions.append(f"game IN ({', '.join(map(str, numbers_of(self.archive, pick)))})")
        if (filters.since or filters.until) and (
            undated := self.archive.value("SELECT count(*) FROM game WHERE date IS NULL")
        ):
            self.notes.append(f"Games with no date are left out by a filter on dates: {undated:,}.")
        return conditions, [str(value) for value in by_value.values()]

    @cached_property
    def count(self) -> int:
        return int(self.archive.value(f"SELECT count(*) FROM game WHERE {self.chosen}"))

    def records(self) -> Iterator[revisions.Revision]:
        return revisions.intact(self.archive, f"{self.chosen} AND {revisions.CURRENT}")

    def games(self) -> Iterator[Checked]:
        """Each game replayed, in the order added. `people.label` gives its players the names that the tables use."""
        return (checked for _, checked in self.numbered_games())

    def numbered_games(self) -> Iterator[tuple[int, Checked]]:
        """With the numbers that tell them apart, even when they came from several files."""
        return ((revision.game, check(revisions.entry_in(self.archive, revision))) for revision in self.records())
