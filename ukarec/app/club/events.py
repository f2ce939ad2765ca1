"""List and correct the club's events, and say which event, place and team a game belongs to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ukarec.app.games.editing import counting, current_game, keeping
from ukarec.archive import filings
from ukarec.archive.connection import Archive
from ukarec.archive.events import KNOCK_OUT, LEAGUE, Event, Events, Stage, contents_of
from ukarec.archive.proposing import follow_event
from ukarec.archive.revisions import storable
from ukarec.model import limits
from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.model.names import name_key, tidy_name


class ListedEvent(NamedTuple):
    event: int
    name: str
    day: str
    #: One of `events.RANKED`, or None if its games cannot tell; and whether a person said so.
    ranks: str | None
    ranks_stated: bool
    rules: list[str]
    rounds: list[str]
    playoffs: list[str]
    #: With byes, fixtures and any that are held.
    games: list[int]


def _listed(archive: Archive, event: Event) -> ListedEvent:
    games, rounds, rules = contents_of(archive, event)
    playoffs = [label for label in rounds if label in event.playoff_rounds]
    stated = "ranks" in event.stated
    return ListedEvent(event.number, event.name, event.day, event.ranks, stated, rules, rounds, playoffs, games)


def list_events(archive: Archive) -> list[ListedEvent]:
    """Those with any record, the latest first."""
    found = (_listed(archive, event) for event in Events(archive).every())
    return sorted((one for one in found if one.games), key=lambda one: (one.day, one.event), reverse=True)


def event_numbered(archive: Archive, number: int) -> Event:
    events = Events(archive)
    for event in events.every():
        if event.number == number:
            return events.with_key(event.key) or event
    raise UkarecError(f"There is no event {number} in {archive.name}. Check the list of events.")


def describe_event(archive: Archive, number: int) -> ListedEvent:
    return _listed(archive, event_numbered(archive, number))


def _stages(rounds: list[str], playoffs: Sequence[str]) -> tuple[Stage, ...]:
    known = {name_key(label): label for label in rounds}
    for label in playoffs:
        if name_key(label) not in known:
            has = f"Its rounds are {listed(rounds)}." if rounds else "None of its games has a round."
            raise UkarecError(f"The event has no round {quoted(label)}. {has}")
    chosen = set(map(name_key, playoffs))
    league = Stage(LEAGUE, tuple(label for label in rounds if name_key(label) not in chosen))
    knock_out = Stage(KNOCK_OUT, tuple(label for label in rounds if name_key(label) in chosen))
    return tuple(stage for stage in (league, knock_out) if stage.rounds)


def change_event(
    archive: Archive,
    number: int,
    name: str | None = None,
    day: str | None = None,
    ranks: str | None = None,
    playoffs: Sequence[str] | None = None,
) -> None:
    """None leaves a thing as it is. `day` is an ISO day or empty, and empty `ranks` leaves that to the games."""
    event = event_numbered(archive, number)
    stated = set(event.stated)
    if name is not None:
        event = event._replace(name=storable(tidy_name(name)))
    if day is not None:
        event = event._replace(day=day)
    if ranks is not None:
        event, stated = event._replace(ranks=ranks or None), stated | {"ranks"} if ranks else stated - {"ranks"}
    if playoffs is not None:
        event, stated = event._replace(stages=_stages(_listed(archive, event).rounds, playoffs)), stated | {"stages"}
    with keeping(archive) as keeper:
        event = keeper.events.store(event._replace(stated=tuple(sorted(stated))))
        for filed in keeper.events.every():
            if keeper.events.with_key(filed.key) == event:
                follow_event(archive, filed.key, event)
        keeper.reconsider(_listed(archive, event).games[:1])


def add_event(archive: Archive, name: str, day: str) -> int:
    """An event to move games to. Returns its number."""
    return Events(archive).add(day, name).number


def move_games(archive: Archive, games: Iterable[int], number: int) -> None:
    """Make these games, byes or fixtures part of an event."""
    key = event_numbered(archive, number).key
    with keeping(archive) as keeper:
        for game in games:
            counting(archive, game)
            keeper.refile(game, filings.of(archive, game)._replace(event=key))


def join_events(archive: Archive, number: int, into: int) -> None:
    """Two events are one night. Games still to come for the first, as from its tables, go to the other too."""
    event, other = event_numbered(archive, number), event_numbered(archive, into)
    if event == other:
        raise UkarecError("Those are one event already. Choose another.")
    if event.competition and other.competition not in ("", event.competition):
        raise UkarecError("Those two were played to different draws, so they cannot be one event.")
    if event.competition:
        Events(archive).store(other._replace(competition=event.competition))
    Events(archive).store(event._replace(joined_to=other.key))
    # This brings the games of every event that is joined to it into line.
    change_event(archive, other.number)


def place_game(archive: Archive, game: int, round: int | str | None, table: int | str | None) -> None:
    """Give a game its place in the draw. None leaves that part as it is."""
    counting(archive, game)
    filing = filings.of(archive, game)
    filing = filing._replace(round=filing.round if round is None else round)
    with keeping(archive) as keeper:
        keeper.refile(game, filing._replace(table=filing.table if table is None else table))


def say_team(archive: Archive, game: int, side: str, team: str) -> None:
    """Say whom a side played for. An empty `team` takes that back."""
    if side not in (sides := current_game(archive, game).rules.sides):
        raise UkarecError(f"Game {game} has no side {quoted(side)}. Its sides are {listed(sides)}.")
    if len(team) > limits.NAME_CHARACTERS:
        raise UkarecError(f"A team's name has at most {limits.NAME_CHARACTERS} characters. Shorten it.")
    filing = filings.of(archive, game)
    teams = {**filing.teams, side: storable(tidy_name(team))}
    with keeping(archive) as keeper:
        keeper.refile(game, filing._replace(teams={side: name for side, name in teams.items() if name}))
