"""The club's events: each night, tournament or day of a league, with its stages."""

from datetime import datetime, timedelta, tzinfo
from itertools import count
from typing import Any, NamedTuple

from ukarec.archive import decisions
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import Kind
from ukarec.archive.revisions import storable
from ukarec.model.names import name_key, tidy_name

#: The setting that holds the highest number given to an event.
LAST_EVENT = "last_event"
#: Whom an event can rank.
PLAYERS, PAIRS, TEAMS = RANKED = ("players", "pairs", "teams")
#: The kinds of stage.
LEAGUE, KNOCK_OUT = "league", "knock-out"
_NIGHT_ENDS_AT = timedelta(hours=5)


class Stage(NamedTuple):
    kind: str
    #: By name or number. A round that no stage lists is of the league.
    rounds: tuple[str, ...] = ()


class Event(NamedTuple):
    #: The `event_key` of its first games. It is the same in every archive, as its number may not be.
    key: str
    number: int
    name: str = ""
    #: An ISO day, or empty.
    day: str = ""
    #: One of RANKED, or None while its games cannot tell.
    ranks: str | None = None
    stages: tuple[Stage, ...] = ()
    #: The key of the event that it turned out to be.
    joined_to: str | None = None
    #: Which of `ranks` and `stages` a person has stated. The others are proposed again when its games change.
    stated: tuple[str, ...] = ()
    #: The token of the competition that it is drawn by.
    competition: str = ""

    @property
    def playoff_rounds(self) -> list[str]:
        return [label for stage in self.stages if stage.kind == KNOCK_OUT for label in stage.rounds]

    @staticmethod
    def from_stored(key: str, value: dict[str, Any]) -> "Event":
        stages = tuple(Stage(kind, tuple(rounds)) for kind, rounds in value.get("stages", ()))
        return Event(key, **value)._replace(stages=stages, stated=tuple(value.get("stated", ())))

    def to_stored(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if name != "key" and value}


def night_of(date: str | None, zone: tzinfo | None = None) -> str:
    """The day of the night in which a record's date falls, in its own time zone or in `zone`. It runs until 5 a.m."""
    if not date or len(date) == len("2026-03-13"):
        return date or ""
    time = datetime.fromisoformat(date)
    # A format that insists on a time is given midnight, and the first day has none before it.
    if time.time() == datetime.min.time() or not 1 < time.year < 9999:
        return date[:10]
    return ((time.astimezone(zone) if zone else time) - _NIGHT_ENDS_AT).date().isoformat()


def event_key(day: str, name: str) -> str:
    return storable(f"{day}\t{name_key(name)}")


class EventContents(NamedTuple):
    games: list[int]
    #: In the order of play.
    rounds: list[str]
    rules: list[str]


def contents_of(archive: Archive, event: Event) -> EventContents:
    query = "SELECT game, CAST(round AS TEXT), rules FROM game WHERE night = ? ORDER BY round_order, round, game"
    rows = archive.execute(query, (str(event.number),)).fetchall()
    rounds = dict.fromkeys(label for _, label, _ in rows if label is not None)
    return EventContents(sorted(game for game, *_ in rows), list(rounds), sorted({rules for *_, rules in rows}))


class Events:
    """An archive's events, read as they are needed. Each change is stored as it is made."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._by_key: dict[str, Event | None] = {}

    def forget(self) -> None:
        """For when the stored events have been changed by other means."""
        self._by_key.clear()

    def as_filed(self, key: str) -> Event | None:
        """Even if it has been joined to another."""
        if key not in self._by_key:
            value = decisions.value_of(self._archive, Kind.EVENT, key)
            self._by_key[key] = Event.from_stored(key, value) if value else None
        return self._by_key[key]

    def with_key(self, key: str) -> Event | None:
        """The event, or the one that it has been joined to."""
        path: list[Event] = []
        while (event := self.as_filed(key)) and event not in path:
            path.append(event)
            key = event.joined_to or ""
        # Two archives may each have joined one of two events to the other.
        return min(path[path.index(event) :]) if event else path[-1] if path else None

    def every(self, prefix: str = "") -> list[Event]:
        """Those too that are joined to another. `prefix` is the start of their keys."""
        stored = decisions.in_force(self._archive, Kind.EVENT, prefix)
        found = [Event.from_stored(one.subject, one.value) for one in stored]
        self._by_key |= {event.key: event for event in found}
        return sorted(found, key=lambda event: event.number)

    def store(self, event: Event, is_proposal: bool = False) -> Event:
        write = decisions.propose if is_proposal else decisions.decide
        write(self._archive, Kind.EVENT, event.key, event.to_stored())
        self._by_key[event.key] = event
        return event

    def add(self, day: str, name: str, joined_to: str | None = None) -> Event:
        """A new event, even if there is one of that day and name."""
        own = event_key(day, name)
        key = next(key for n in count(1) if not self.as_filed(key := f"{own}\n{n}" if n > 1 else own))
        number = self._archive.next_number(LAST_EVENT)
        return self.store(Event(key, number, storable(tidy_name(name)), day, joined_to=joined_to), is_proposal=True)

    def proposed_for(self, day: str, name: str) -> Event:
        """The games of one night and name are an event, and those with no name are of the night's only other."""
        if event := self.with_key(event_key(day, name)):
            return event
        if not day:
            return self.add(day, name)
        # A night can have many named events, and only a nameless one matters to another name.
        that_night = [self.as_filed(event_key(day, ""))] if name_key(name) else self.every(f"{day}\t")
        alone = [one for one in that_night if one and not one.joined_to]
        if len(alone) != 1 or (name_key(name) and alone[0].name):
            return self.add(day, name)
        joining = self.add(day, name, joined_to=alone[0].key)
        return self.store(alone[0]._replace(name=alone[0].name or joining.name), is_proposal=True)
