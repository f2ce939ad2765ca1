"""Club nights, the games at their tables, and the entries that phones have sent."""

import json
from typing import Any, NamedTuple

from ukarec.archive import decisions
from ukarec.archive.connection import Archive, after
from ukarec.archive.decisions import Kind
from ukarec.archive.events import Event, Events, event_key
from ukarec.model.rules import Rules, parse_rules


class ClubNight(NamedTuple):
    number: int
    #: When the secretary started it. That orders the nights, and tells this one from any other in a backup.
    started: str
    date: str
    event: str
    rules: Rules
    tables: int
    #: Names that the secretary added to the roster, who may have no game yet.
    newcomers: list[str]
    ended: bool = False
    #: The key of the event that its games are of.
    event_key: str = ""
    #: The token of its competition, if it is played to a draw.
    competition: str = ""


def _night(subject: str, value: dict[str, Any]) -> ClubNight:
    fields: dict[str, Any] = value | {"number": int(subject), "rules": parse_rules(value["rules"])}
    return ClubNight(**fields)


def _place(*numbers: int) -> str:
    return "/".join(map(str, numbers))


def _numbers(subject: str) -> list[int]:
    return [int(part) for part in subject.split("/")]


def numbered(archive: Archive, number: int) -> ClubNight | None:
    value = decisions.value_of(archive, Kind.NIGHT, _place(number))
    return _night(_place(number), value) if value else None


def latest(archive: Archive, most: int | None = 1) -> list[ClubNight]:
    """The last to be started first. None gives them all."""
    found = [(decision.subject, decision.value) for decision in decisions.in_force(archive, Kind.NIGHT)]
    found.sort(key=lambda night: night[1]["started"], reverse=True)
    return [_night(*night) for night in found[:most]]


def next_number(archive: Archive) -> int:
    return 1 + max((int(decision.subject) for decision in decisions.of_kind(archive, Kind.NIGHT)), default=0)


def next_start(archive: Archive) -> str:
    """The `started` of a night that starts now."""
    last = latest(archive)
    return after(last[0].started, archive.now) if last else archive.now


def event_for_tables(archive: Archive, events: Events, day: str, name: str) -> Event:
    """The event of that day and name, such as one whose draw is in, unless another night at the tables had it."""
    taken = {events.with_key(night.event_key) for night in latest(archive, None) if night.date == day}
    event = events.with_key(event_key(day, name))
    if event is None and not any(taken):
        event = events.proposed_for(day, name)
    return event if event and event not in taken else events.add(day, name)


def keep(archive: Archive, night: ClubNight) -> None:
    value = night._asdict() | {"rules": night.rules.to_dict()}
    del value["number"]
    decisions.decide(archive, Kind.NIGHT, _place(night.number), value)


def games_at(archive: Archive, night: int, table: int) -> int:
    return len(decisions.in_force(archive, Kind.GLANCE, _place(night, table) + "/"))


def card_data(archive: Archive, night: int, table: int, number: int) -> dict[str, Any]:
    return dict(decisions.value_of(archive, Kind.CARD, _place(night, table, number)))


def keep_card(archive: Archive, night: int, table: int, number: int, glance: object, card: object) -> None:
    decisions.decide(archive, Kind.GLANCE, _place(night, table, number), glance)
    decisions.decide(archive, Kind.CARD, _place(night, table, number), card)


def glances(archive: Archive, night: int) -> list[tuple[dict[str, Any], int]]:
    """The short form of each of a night's games, by table and then in the order played, and its count of revisions."""
    query = """SELECT subject, text, (SELECT count(*) FROM revision WHERE game = json_extract(text, '$.stored_as'))
        FROM decision WHERE kind = ? AND subject GLOB ?"""
    rows = sorted(archive.execute(query, (Kind.GLANCE, f"{night}/*")), key=lambda row: _numbers(row[0]))
    return [(json.loads(glance), revisions) for _, glance, revisions in rows]


def games_in_play(archive: Archive) -> int:
    """At the tables of the nights that have not ended."""
    running = [night.number for night in latest(archive, None) if not night.ended]
    games = (glance for night in running for glance, _ in glances(archive, night))
    return sum(game["stored_as"] is None and game["state"] != "cancelled" for game in games)


def calls(archive: Archive, night: int) -> list[int]:
    """The tables that want the referee, the longest waiting first."""
    return [_numbers(call.subject)[1] for call in decisions.in_force(archive, Kind.CALL, _place(night) + "/")]


def set_call(archive: Archive, night: int, table: int, calling: bool) -> None:
    if calling != (table in calls(archive, night)):
        decisions.decide(archive, Kind.CALL, _place(night, table), calling or None)


def entry_content(archive: Archive, identifier: str) -> str | None:
    content: str | None = decisions.value_of(archive, Kind.ENTRY, identifier)
    return content


def keep_entry(archive: Archive, identifier: str, content: str) -> None:
    decisions.decide(archive, Kind.ENTRY, identifier, content)
