"""Give the games of an earlier version their members, events and sources, and say how that changes the standings."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ukarec.archive import decisions, derived, doubts, filings, nights, revisions, sources
from ukarec.archive.adding import Adder
from ukarec.archive.club_text import club_text
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import Kind
from ukarec.archive.events import PLAYERS, Events
from ukarec.archive.holding import hold_lookalikes
from ukarec.archive.keeping import Keeper
from ukarec.archive.members import Members
from ukarec.archive.migration import UNFINISHED_UPGRADE
from ukarec.archive.sources import StoredSource
from ukarec.model.errors import counted, listed, quoted
from ukarec.model.names import NameKind, name_key, read_name

_MOST_NAMED = 8


def _some_of(things: list[Any]) -> str:
    return listed(things if len(things) <= _MOST_NAMED else [*things[:_MOST_NAMED], "more"])


def _apply_aliases(archive: Archive, aliases: dict[str, str]) -> None:
    members = Members(archive)
    for spelling, name in aliases.items():
        if read_name(spelling).kind is not NameKind.MEMBER:
            continue
        if not members.going_by(spelling) and len(members.going_by(name)) < 2:
            members.count_as(None, spelling, name)
        for member in members.going_by(spelling):
            # An alias never joined two with different ids, nor chose between two ids for a name that had none.
            others = [other for other in members.going_by(name) if other.key != member.key]
            if others[1:] or (member.id and any(other.id for other in others)):
                others = [other for other in others if not (member.id or other.id)]
            members.join(member, others[0]) if others else members.rename(member, name)


def _store_sources(archive: Archive, holdings: dict[str, list[int]]) -> None:
    query = f"""SELECT substr(origin, 1, instr(origin, ' ') - 1), source, max(added) FROM revision
        WHERE kind = '{revisions.REVISION}' GROUP BY 1"""
    for key, name, _ in archive.execute(query).fetchall():
        if key != "-":
            sources.store(archive, StoredSource(key, name, holdings.get(key) or sources.games_from(archive, key)))


def _give_nights_their_events(keeper: Keeper) -> None:
    archive = keeper.archive
    for night in reversed(nights.latest(archive, None)):
        event = nights.event_for_tables(archive, keeper.events, night.date, night.event)
        nights.keep(archive, night._replace(event_key=event.key))
        played = [glance["stored_as"] for glance, _ in nights.glances(archive, night.number)]
        for game in revisions.not_withdrawn(archive, filter(None, played)):
            day, number = archive.execute("SELECT day, night FROM game WHERE game = ?", (game,)).fetchone()
            if day == night.date and number != str(event.number):
                keeper.refile(game, filings.of(archive, game)._replace(event=event.key))


def _games(archive: Archive, condition: str) -> list[int]:
    return [game for (game,) in archive.execute(f"SELECT game FROM game WHERE {condition} ORDER BY game")]


def _changes_to_games(archive: Archive) -> Iterator[str]:
    has_a_winner = "EXISTS (SELECT 1 FROM seat WHERE seat.game = game.game AND result = 'win')"
    shared_days = "SELECT day FROM game WHERE night != '0' GROUP BY day HAVING count(DISTINCT night) > 1"
    changes = {
        f"game IN ({doubts.HELD})": "Held as possible duplicates, and no longer counted until that is settled",
        "day != substr(date, 1, 10)": "Played before 5 a.m., so now of the night before",
        f"day IN ({shared_days})": "Of different events on one date, which are now a night each",
        derived.IS_PLAYOFF: "Play-offs, which now add no match points to a league unless the settings say so",
        f"reason = 'forfeit' AND NOT {has_a_winner}": "Forfeited by both sides, which is now a loss for both",
        "NOT decided AND record_kind = 'game'": "Unfinished, so now in no tie-break or points difference",
        f"record_kind = '{derived.LOOSE_RULING}'": "Only a referee's ruling, so no longer a game",
    }
    for condition, change in changes.items():
        if games := _games(archive, condition):
            yield f"{change}: {counted(len(games), 'game')} (No. {_some_of(games)})."


def _changes_by_settings(archive: Archive) -> Iterator[str]:
    changes = {
        "best": "Points difference and the other tie-breaks are now only of the nights that count.",
        "called_on_time": "A game called on time now counts as won or lost in every table and rating.",
        "teams": "A side of players from two squads now has no row of its own: the team standings ask whose it is.",
    }
    text = (club_text(archive) or "").casefold()
    for setting, change in changes.items():
        if re.search(rf"^[^#\n]*\b{setting.replace('_', '.')}\W*[]=.]", text, re.MULTILINE):
            yield change
    ranks = {event.ranks for event in Events(archive).every()}
    if PLAYERS in ranks and ranks - {PLAYERS, None}:
        yield "A night on which partners changed is now ranked by players, and is in no table of pairs or teams."


def _changes_to_names(archive: Archive) -> Iterator[str]:
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    for (name,) in archive.execute("SELECT name FROM spelling WHERE id = '' ORDER BY name"):
        spellings[name_key(name)].setdefault(name.casefold(), name)
    for names in spellings.values():
        if len(names) > 1:
            yield f"{listed(names.values())} differ only in the shape of a mark, so they are one member."
    unranked = set()
    for revision in revisions.intact(
        archive, f"game IN (SELECT game FROM game WHERE unnamed OR guests) AND {revisions.CURRENT}"
    ):
        game = revision.read()
        written = {seat: player for seat, player in game.players.items() if player and isinstance(player, str)}
        unranked |= {name for seat, name in written.items() if game.read_player(seat).kind is not NameKind.MEMBER}
    if unranked:
        yield f"Not a member's name, so no longer ranked: {_some_of(sorted(map(quoted, unranked)))}."


def finish_upgrade(archive: Archive) -> None:
    """The second half of `migration.migrate`, which needs the derived rows. Does nothing if that is not due."""
    if (earlier := archive.setting(UNFINISHED_UPGRADE)) is None:
        return
    archive.set(UNFINISHED_UPGRADE, None)
    archive.backdated_to = earlier["time"]
    derived.bring_up_to_date(archive)
    _apply_aliases(archive, earlier["aliases"])
    _store_sources(archive, earlier["holdings"])
    adder = Adder(archive)
    _give_nights_their_events(adder.keeper)
    adder.keeper.is_restoring = True
    adder.keeper.reconsider(_games(archive, "1"))
    adder.finish()
    if earlier["needs_duplicate_search"]:
        hold_lookalikes(adder, _games(archive, "1"), lambda game: True)
    notes = [*_changes_to_games(archive), *_changes_by_settings(archive), *_changes_to_names(archive)]
    if notes := notes + [found.remark for found in adder.keeper.namesakes]:
        decisions.decide(archive, Kind.UPGRADE_NOTES, "", notes)
    archive.backdated_to, archive.was_upgraded = None, True


def upgrade_notes(archive: Archive) -> list[str]:
    """How the standings differ from those that an earlier release gave, and why."""
    return list(decisions.value_of(archive, Kind.UPGRADE_NOTES) or [])


def dismiss_upgrade_notes(archive: Archive) -> None:
    if upgrade_notes(archive):
        decisions.decide(archive, Kind.UPGRADE_NOTES, "", None)
