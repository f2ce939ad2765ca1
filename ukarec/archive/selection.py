"""The games of an archive that pass some filters."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Any

from ukarec.analysis.facts.rounds import NAMED, round_order
from ukarec.analysis.validation import Validation, check
from ukarec.archive import database, derived, doubts, revisions
from ukarec.archive.connection import Archive
from ukarec.archive.events import Event, Events
from ukarec.archive.people import People
from ukarec.archive.upgrading import finish_upgrade
from ukarec.formats.picking import ids_in, is_number
from ukarec.model.errors import counted, did_you_mean, quoted
from ukarec.model.names import name_key
from ukarec.model.record import Game

if TYPE_CHECKING:
    from ukarec.archive.competitions import Competition

OUTCOMES = {"march": "outcome = 'march'", "euchre": "outcome = 'euchred'", "loner": "alone = 1"}
_TABLE_NUMBERS = count(1)
_MOST_NAMED = 3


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
    ruleset: str | None = None
    outcomes: tuple[str, ...] = ()
    findings: bool | None = None
    #: Numbers or names. A game may be of any of them.
    rounds: tuple[str, ...] = ()
    #: The name of the season that `since` and `until` came from. It chooses nothing by itself.
    season: str | None = None
    #: An event's number, or a day.
    night: str | None = None
    #: Only games with an error, which a ruling or a correction would clear.
    errors: bool = False
    #: Events' numbers: the only ones, and those to leave out.
    only_nights: tuple[str, ...] | None = None
    without_nights: tuple[str, ...] = ()


def was_a_number(archive: Archive, pick: str) -> bool:
    """Whether a game has this number, or had it. It is then never taken for an id."""
    return is_number(pick) and 0 < int(pick) <= archive.number("last_game")


def numbers_of(archive: Archive, pick: str) -> list[int]:
    """The game with this number, or else the games with this id."""
    if was_a_number(archive, pick):
        found = archive.execute("SELECT game FROM game WHERE game = ?", (int(pick),))
    else:
        found = archive.execute("SELECT game FROM game WHERE id IN (?, ?)", list(map(revisions.storable, ids_in(pick))))
    return [game for (game,) in found]


@contextmanager
def opened(path: str, briefly: bool = False) -> Iterator[Archive]:
    """An archive with its derived rows, to read. Unless `briefly`, it is a snapshot, which keeps no writer waiting.

    If another release derived its rows, they are derived again in a snapshot.
    """
    if briefly:
        with database.reading(path) as archive:
            if derived.is_current(archive):
                yield archive
                return
    with database.snapshot(path) as archive:
        derived.bring_up_to_date(archive)
        finish_upgrade(archive)
        yield archive


class Selection:
    def __init__(self, archive: Archive, filters: Filters = Filters(), pick: str | None = None) -> None:
        self.archive, self.filters, self._pick = archive, filters, pick
        self.is_everything = filters == Filters() and pick is None
        #: What the filters could not do, and what was left out before them.
        self.notes: list[str] = []
        #: Work that several tables share.
        self.memo: dict[str, Any] = {}
        #: SQL conditions on any table's `game` column. `stored` is every record that passes the filters, `kept` leaves
        #: out those that are held and a referee's loose rulings, and `chosen` byes and fixtures too.
        self.stored = "1"
        if not self.is_everything:
            table = f"temp.chosen_{next(_TABLE_NUMBERS)}"
            conditions, parameters = self._conditions(pick)
            archive.execute(f"CREATE TABLE {table} (game INTEGER PRIMARY KEY)")
            archive.execute(f"INSERT INTO {table} SELECT game FROM game WHERE {' AND '.join(conditions)}", parameters)
            self.stored = f"game IN (SELECT game FROM {table})"
        self.kept = self.stored
        for uncounted in (doubts.HELD, f"SELECT game FROM game WHERE record_kind = '{derived.LOOSE_RULING}'"):
            if archive.value(uncounted):
                self.kept += f" AND game NOT IN ({uncounted})"
        #: Those of the notes that tell of games that are in no row.
        self.left_out = [self._note_on_held()] if self.held else []
        self.notes += self.left_out
        unplayed = f"SELECT game FROM game WHERE {derived.UNPLAYED}"
        self.chosen = f"{self.kept} AND game NOT IN ({unplayed})" if archive.value(unplayed) else self.kept
        #: The games that count, and every record that is held.
        self.listed = f"({self.chosen} OR ({self.stored} AND game IN ({doubts.HELD})))" if self.held else self.chosen
        #: The same for the byes alone.
        self.byes = f"game IN ({unplayed} AND record_kind = 'bye') AND {self.kept}"

    def of_night(self, night: str) -> "Selection":
        """Those of these games that were played on one night."""
        return Selection(self.archive, replace(self.filters, night=night), self._pick)

    def of_nights(self, nights: tuple[str, ...]) -> "Selection":
        return Selection(self.archive, replace(self.filters, only_nights=nights), self._pick)

    def competition_of(self, night: str) -> "Competition | None":
        """The draw that a night was played to."""
        if (event := self.events.get(night)) is None or not event.competition:
            return None
        from ukarec.archive import competitions

        return competitions.with_token(self.archive, event.competition)

    def without_nights(self, nights: tuple[str, ...], why: str) -> "Selection":
        """These games but for those of some nights, with a note that says why."""
        rest = Selection(self.archive, replace(self.filters, without_nights=nights), self._pick)
        rest.left_out, rest.notes = [*self.left_out, why], [*self.notes, why]
        return rest

    @cached_property
    def games_by_night(self) -> dict[str, int]:
        return dict(self.archive.execute(f"SELECT night, count(*) FROM game WHERE {self.chosen} GROUP BY night"))

    @cached_property
    def people(self) -> People:
        return People(self.archive)

    @cached_property
    def events(self) -> dict[str, Event]:
        """By the value that their games have in the `night` column."""
        return {str(event.number): event for event in Events(self.archive).every()}

    @cached_property
    def held(self) -> list[int]:
        """The held games that could change these figures: they, or the games that they resemble, pass the filters."""
        return sorted({row.other for row in doubts.unsettled(self.archive, self.stored)})

    def _note_on_held(self) -> str:
        first = self.held[:_MOST_NAMED]
        named = [f"No. {game}" for game in first]
        if self.archive.temporary:
            records = (revisions.current_in(self.archive, game) for game in first)
            named = [f"{PureWindowsPath(one.source).name}, game {one.source_game}" for one in records]
        which = "; ".join([*named, "and more"] if self.held[_MOST_NAMED:] else named)
        return f"Held as possible duplicates, and not counted: {counted(len(self.held), 'result')} ({which})."

    def names_in(self, game: Game, number: int) -> dict[str, str]:
        """By seat, what the tables call each named player. A guest is in no table."""
        return self.people.labels_in(game, number)

    @cached_property
    def _focus(self) -> set[str]:
        return {one.label for name in self.filters.players for one in self.people.named(name)}

    def is_in_focus(self, label: str) -> bool:
        """Whether a player is one that the filters ask about. When they name none, everyone is."""
        return not self.filters.players or label in self._focus

    @cached_property
    def _teams(self) -> list[str]:
        return [team for (team,) in self.archive.execute("SELECT DISTINCT team FROM seat WHERE team IS NOT NULL")]

    def _is_called(self, name: str, seat: str, *columns: str) -> str:
        """An SQL condition that one of a seat's columns of spellings is this player, or else that it has this team."""
        people = self.people.named(name)
        if not people and (teams := [team for team in self._teams if name_key(team) == name_key(name)]):
            return f"{seat}.team IN ({', '.join(self.archive.value('SELECT quote(?)', team) for team in teams)})"
        note = f"Nobody is called {quoted(name)}.{'' if people else did_you_mean(name, self.people.labels)}"
        if not people and note not in self.notes:
            self.notes.append(note)
        spellings = ", ".join(map(str, self.people.spellings_of(people)))
        return f"({' OR '.join(f'{seat}.{column} IN ({spellings})' for column in columns)})"

    def _seating(self) -> Iterator[str]:
        filters = self.filters
        of_each = [self._is_called(filters.partner, "me", "partner", "third")] if filters.partner else []
        of_each += [
            "EXISTS (SELECT 1 FROM seat other WHERE other.game = me.game AND other.side != me.side "
            f"AND {self._is_called(name, 'other', 'spelling')})"
            for name in filters.opponents
        ]
        for me in [self._is_called(name, "me", "spelling") for name in filters.players] or ["1"] * bool(of_each):
            yield f"EXISTS (SELECT 1 FROM seat me WHERE me.game = game.game AND {' AND '.join([me, *of_each])})"

    def _conditions(self, pick: str | None) -> tuple[list[str], list[str]]:
        filters = self.filters
        by_value = {
            "day >= ?": filters.since,
            "day <= ?": filters.until,
            "preset = ?": filters.ruleset,
        }
        by_value = {condition: value for condition, value in by_value.items() if value}
        conditions, values = ["1", *by_value, *self._seating()], [str(value) for value in by_value.values()]
        if filters.event:
            text = name_key(revisions.storable(filters.event))
            named = ", ".join(f"'{night}'" for night, event in self.events.items() if text in name_key(event.name))
            conditions.append(f"(instr(casefold(event), ?) OR night IN ({named}))")
            values.append(text)
        if filters.night is not None:
            conditions.append("night = ?" if filters.night.isdigit() else "day = ?")
            values.append(revisions.storable(filters.night))
        for test, nights in (("IN", filters.only_nights), ("NOT IN", filters.without_nights or None)):
            if nights is not None:
                conditions.append(f"night {test} ({', '.join('?' * len(nights))})")
                values += nights
        if filters.rounds:
            # "2" finds "Round 2", and "semis" each semi-final. Any other name must be the round's own.
            general = (name for name in filters.rounds if name.strip().isdigit() or not any(map(str.isdigit, name)))
            orders = ", ".join(str(order) for order in map(round_order, general) if 0 <= order != NAMED)
            names = ", ".join("?" * len(filters.rounds))
            conditions.append(f"(round_order IN ({orders}) OR casefold(CAST(round AS TEXT)) IN ({names}))")
            values += [name_key(revisions.storable(name)) for name in filters.rounds]
        conditions += [
            f"EXISTS (SELECT 1 FROM hand JOIN hand_kind USING (kind) WHERE hand.game = game.game AND {OUTCOMES[name]})"
            for name in filters.outcomes
        ]
        if filters.findings is not None:
            conditions.append("findings > 0" if filters.findings else "findings = 0")
        conditions += ["errors > 0"] * filters.errors
        if pick is not None:
            conditions.append(f"game IN ({', '.join(map(str, numbers_of(self.archive, pick)))})")
        if (filters.since or filters.until) and (
            undated := self.archive.value(f"SELECT count(*) FROM game WHERE day IS NULL AND NOT {derived.UNPLAYED}")
        ):
            self.notes.append(f"Games with no date are left out by a filter on dates: {undated:,}.")
        return conditions, values

    @cached_property
    def count(self) -> int:
        return int(self.archive.value(f"SELECT count(*) FROM game WHERE {self.chosen}"))

    @cached_property
    def nights(self) -> list[str]:
        """Each night with a game or a bye, earliest first. Undated nights come before the rest, in the order added."""
        query = f"""SELECT night FROM game WHERE {self.kept} AND record_kind != 'fixture'
            GROUP BY night ORDER BY min(day), min(moment), min(game)"""
        return [night for (night,) in self.archive.execute(query)]

    def records(self) -> Iterator[revisions.Revision]:
        """The current records, with byes, fixtures and those that are held."""
        return revisions.intact(self.archive, f"{self.stored} AND {revisions.CURRENT}")

    def games(self) -> Iterator[Validation]:
        """Each game replayed, in the order added. `people.label` gives its players the names that the tables use."""
        return (checked for _, checked in self.numbered_games())

    def numbered_games(self) -> Iterator[tuple[int, Validation]]:
        """With the numbers that tell them apart, even when they came from several files."""
        played = revisions.intact(self.archive, f"{self.chosen} AND {revisions.CURRENT}")
        return ((revision.game, check(revisions.entry_in(self.archive, revision))) for revision in played)
