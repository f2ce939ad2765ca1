"""Propose, when games are stored, what their records do not state. Each rule fits in a sentence."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable

from ukarec.analysis.facts.rounds import FINAL, is_named_as_a_playoff
from ukarec.archive.connection import Archive
from ukarec.archive.events import KNOCK_OUT, PAIRS, PLAYERS, TEAMS, Event, Events, Stage
from ukarec.archive.members import Members
from ukarec.archive.people import People
from ukarec.model.names import name_key

#: An event's first games are enough to tell whom it ranks.
_GAMES_LOOKED_AT = 200


def _worst_last(name: str) -> tuple[bool, int, str]:
    return name.islower() or name.isupper(), -len(name), name


def propose_members(archive: Archive, members: Members) -> None:
    """A new name or id is a new member, except that a name with no id is the only member of that name who has one."""
    spellings = archive.execute("SELECT name, id FROM spelling ORDER BY id = '', spelling").fetchall()
    ids: dict[str, set[str]] = defaultdict(set)
    for name, identifier in spellings:
        ids[name_key(name)] |= {identifier} - {""}
    for name, identifier in spellings:
        member = members.spelt(name, identifier)
        if member is None and len(ids[name_key(name)]) < 2 and (member := members.likely(name, identifier)):
            members.give_spelling(member, name, identifier, is_proposal=True)
            member = members.store(member._replace(id=member.id or identifier or None), is_proposal=True)
        if member is None:
            members.proposed.add(members.add(name, identifier).key)
            continue
        is_their_name = bool(identifier) or name_key(name) == name_key(member.name)
        if member.key in members.proposed and is_their_name and _worst_last(name) < _worst_last(member.name):
            members.store(member._replace(names=(name,)), is_proposal=True)


def _whom_it_ranks(archive: Archive, people: People, event: Event) -> str | None:
    """Teams if its sides name them; else players if most of them change partners, and pairs if most keep them."""
    seats = archive.execute(
        f"""SELECT spelling, partner, third, team, length(side) = 1 OR counts_as IN ('tally', 'total') FROM seat
        WHERE game IN (SELECT game FROM game WHERE night = ? ORDER BY game LIMIT {_GAMES_LOOKED_AT})
        AND coalesce(spelling, team) IS NOT NULL AND counts_as != 'bye'""",
        (str(event.number),),
    ).fetchall()
    if 2 * sum(team is not None for *_, team, _ in seats) > len(seats):
        return TEAMS
    if any(is_single for *_, is_single in seats):
        return PLAYERS
    partners: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for spelling, partner, third, *_ in seats:
        if spelling and partner:
            key = people.by_spelling[spelling].key
            partners[key][tuple(sorted(people.by_spelling[one].key for one in (partner, third) if one))] += 1
    have_changed = [2 * max(played.values()) <= played.total() for played in partners.values() if played.total() > 1]
    if 2 * have_changed.count(True) > len(partners):
        return PLAYERS
    return PAIRS if 2 * have_changed.count(False) > len(partners) else None


def _stages(archive: Archive, event: Event) -> tuple[Stage, ...]:
    """A round named as a play-off is one, except for a final that several tables play."""
    rounds = archive.execute(
        """SELECT round, round_order, count(DISTINCT (SELECT min(coalesce(team, spelling)) FROM seat
            WHERE seat.game = game.game))
        FROM game INDEXED BY named_rounds WHERE night = ? AND typeof(round) = 'text' GROUP BY 1 ORDER BY 2, 1""",
        (str(event.number),),
    )
    stated = event.stages if "stages" in event.stated else ()
    settled = {label for stage in stated for label in stage.rounds}
    playoffs = [
        label
        for label, order, tables in rounds
        if label not in settled and is_named_as_a_playoff(label) and not (order == FINAL and tables > 1)
    ]
    return (*stated, Stage(KNOCK_OUT, tuple(playoffs))) if playoffs else stated


def follow_event(archive: Archive, filed_as: str, event: Event) -> None:
    """Bring the derived rows of the games that are filed under a key into line with their event."""
    archive.execute(
        """UPDATE game SET night = :number, day = nullif(:day, ''),
            is_playoff = coalesce(CAST(round AS TEXT) IN (SELECT value FROM json_each(:rounds)), 0)
        WHERE filed_as = :key""",
        {"number": str(event.number), "day": event.day, "rounds": json.dumps(event.playoff_rounds), "key": filed_as},
    )


def propose_for_events(archive: Archive, people: People, events: Events, keys: Iterable[str]) -> None:
    """Say whom these events rank and which rounds are their play-offs, as far as nobody has."""
    for event in sorted(set(filter(None, map(events.with_key, keys)))):
        ranks = event.ranks if "ranks" in event.stated else _whom_it_ranks(archive, people, event)
        proposed = event._replace(ranks=ranks, stages=_stages(archive, event))
        if proposed != event:
            events.store(proposed, is_proposal=True)
        if proposed.stages != event.stages:
            filed = archive.execute("SELECT DISTINCT filed_as FROM game WHERE night = ?", (str(event.number),))
            for (key,) in filed.fetchall():
                follow_event(archive, key, proposed)
