"""Start a night, see how its tables stand, and end it."""

import datetime
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from ukarec.app.club.events import change_event
from ukarec.app.club.members import enrol_all
from ukarec.app.club.settings import club_of
from ukarec.app.inputs import (
    ConflictError,
    InputModel,
    InvalidValueError,
    ShortText,
    between,
    require_one_of,
    with_remedy,
)
from ukarec.app.night.scorecard import Glance, glances_of, load_card, save_card
from ukarec.archive import keys, nights
from ukarec.archive.connection import Archive
from ukarec.archive.events import Events
from ukarec.archive.keys import AccessKey, Role
from ukarec.archive.nights import ClubNight
from ukarec.model import limits
from ukarec.model.errors import quoted
from ukarec.model.names import NameKind, read_name
from ukarec.model.rules import PRESETS, Rules

MOST_TABLES = 200
_MOST_NEWCOMERS = 2_000
_NOT_A_MEMBER = {
    NameKind.UNKNOWN: "is not a name. Type the member's name, or take the line out.",
    NameKind.BYE: "is a bye, not a member. Take the line out.",
    NameKind.GUEST: "is a guest, not a member. Take the line out: a guest is named at the table.",
}


class Attendance(InputModel):
    tables: Annotated[int, between(1, MOST_TABLES)]
    #: Names to put on the roster. Whoever takes them has asked about any that may be a member's already.
    newcomers: list[str] = Field(default_factory=list)


class NightPlan(Attendance):
    date: Annotated[datetime.date, with_remedy("Give the night's date.")]
    event: ShortText = ""
    #: A preset, or None for the club's rules.
    rules: str | None = None
    #: None leaves it to the games.
    ranks: (
        Annotated[Literal["players", "pairs", "teams"], with_remedy("Choose whom it ranks from the list.")] | None
    ) = None


class TableNow(NamedTuple):
    number: int
    games: list[Glance]
    calling: bool

    @property
    def playing(self) -> Glance | None:
        return self.games[-1] if self.games and self.games[-1].state == "playing" else None


def club_rules(archive: Archive) -> Rules:
    return club_of(archive).rules or Rules.of()


def rules_chosen(archive: Archive, preset: str | None) -> Rules:
    """None is the club's."""
    if not preset:
        return club_rules(archive)
    return Rules.of(require_one_of(PRESETS, preset, "rules", "Choose the rules from the list."))


def running_night(archive: Archive) -> ClubNight | None:
    return next((night for night in nights.latest(archive) if not night.ended), None)


def scope_of(night: int, table: int | None = None) -> str:
    """What a night's key, or one table's, is limited to."""
    return f"night/{night}" if table is None else f"night/{night}/table/{table}"


def night_keys(archive: Archive, night: ClubNight) -> list[AccessKey]:
    """The keys in force: the referee's, the hall's, then each table's in order."""
    found = keys.in_force(archive, scope_of(night.number))
    return sorted(found, key=lambda key: (len(key.scope), key.scope, key.role))


def _member_name(text: str) -> str:
    kind, name = read_name(text)
    if kind is not NameKind.MEMBER:
        raise InvalidValueError({"newcomers": f"{quoted(text.strip())} {_NOT_A_MEMBER[kind]}"})
    if len(name) > limits.NAME_CHARACTERS:
        remedy = f"A name has at most {limits.NAME_CHARACTERS} characters. Put one on each line."
        raise InvalidValueError({"newcomers": remedy})
    return name


def newcomers_of(attendance: Attendance) -> list[str]:
    if len(attendance.newcomers) > _MOST_NEWCOMERS:
        raise InvalidValueError({"newcomers": f"A night can have up to {_MOST_NEWCOMERS:,} new members."})
    return list(dict.fromkeys(map(_member_name, attendance.newcomers)))


def _keep(archive: Archive, night: ClubNight) -> None:
    nights.keep(archive, night)
    _issue_keys(archive, night)


def _issue_keys(archive: Archive, night: ClubNight) -> None:
    keys.ensure(archive, Role.REFEREE, scope_of(night.number), f"Referee, {night.date}")
    keys.ensure(archive, Role.WATCHER, scope_of(night.number), f"Standings, {night.date}")
    for table in range(1, night.tables + 1):
        keys.ensure(archive, Role.TABLE, scope_of(night.number, table), f"Table {table}, {night.date}")


def follow_restored_nights(archive: Archive, was_running: ClubNight | None) -> None:
    """A backup holds no keys. So a night that a restore has set running gets new ones, and one it ended loses them."""
    running = running_night(archive)
    if was_running and (running is None or running.number != was_running.number):
        keys.revoke(archive, *night_keys(archive, was_running))
    if running and running != was_running:
        _issue_keys(archive, running)


def start_night(archive: Archive, plan: NightPlan, competition: str = "") -> ClubNight:
    """One that is played to the draw of a `competition` has an event of its own."""
    if running_night(archive):
        raise ConflictError("A night is already running. End it before you start another.")
    night = ClubNight(
        number=nights.next_number(archive),
        started=nights.next_start(archive),
        date=plan.date.isoformat(),
        event=plan.event,
        rules=rules_chosen(archive, plan.rules),
        tables=plan.tables,
        newcomers=[],
        competition=competition,
    )
    enrol_all(archive, newcomers_of(plan))
    events = Events(archive)
    if competition:
        event = events.store(events.add(night.date, night.event)._replace(competition=competition))
    else:
        event = nights.event_for_tables(archive, events, night.date, night.event)
    if plan.ranks:
        change_event(archive, event.number, ranks=plan.ranks)
    night = night._replace(event_key=event.key)
    for last in nights.latest(archive):
        keys.revoke(archive, *night_keys(archive, last))
    _keep(archive, night)
    return night


def change_night(archive: Archive, night: ClubNight, attendance: Attendance) -> None:
    """Add tables or names, and issue a new key in place of any that was revoked."""
    if night.ended:
        raise ConflictError("That night has ended.")
    if attendance.tables < night.tables:
        raise InvalidValueError({"tables": f"Tables can only be added. Give {night.tables} or more."})
    enrol_all(archive, newcomers_of(attendance))
    _keep(archive, night._replace(tables=attendance.tables))


def tables_now(archive: Archive, night: ClubNight) -> list[TableNow]:
    calls = nights.calls(archive, night.number)
    tables = [TableNow(number, [], number in calls) for number in range(1, night.tables + 1)]
    for game in glances_of(archive, night.number):
        tables[game.table - 1].games.append(game)
    return tables


def end_night(archive: Archive, night: ClubNight) -> int:
    """End the night and its keys. A game with any hands is kept though unfinished. Returns how many were."""
    unfinished = [game for table in tables_now(archive, night) for game in table.games if game.stored_as is None]
    cards = [load_card(archive, night.number, game.table, game.number) for game in unfinished]
    begun = [card for card in cards if card.game.hands]
    for card in begun:
        save_card(archive, card, even_unfinished=True)
    for table in nights.calls(archive, night.number):
        nights.set_call(archive, night.number, table, False)
    # The hall's screen goes on showing the final standings, until the next night starts.
    keys.revoke(archive, *(key for key in night_keys(archive, night) if key.role is not Role.WATCHER))
    nights.keep(archive, night._replace(ended=True))
    return len(begun)
