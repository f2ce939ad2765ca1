"""Store the games of a draw, with its members as they are called now."""

import secrets
from collections.abc import Mapping
from typing import Any

from ukarec.app.club.members import keep_who_was_seated
from ukarec.app.drawing.progress import MatchNow
from ukarec.app.drawing.records import as_entered, line_up, record_at
from ukarec.app.games.editing import keeping, store_table_game
from ukarec.app.night.scorecard import Scorecard
from ukarec.archive import entering, sources
from ukarec.archive.competitions import Competition, Participant
from ukarec.archive.connection import Archive
from ukarec.archive.events import Event
from ukarec.archive.members import Members, spelling_key
from ukarec.archive.nights import ClubNight
from ukarec.archive.people import people_in
from ukarec.draws.rounds import Pairing
from ukarec.model.record import Game, Player


def as_written_now(members: Members, player: Participant) -> str | Player:
    if not player.member or (member := members.with_key(player.member)) is None:
        return as_entered(player)
    return Player(name=member.name, id=member.id) if member.id else members.label(member)


def member_keys(members: Members, seated: Mapping[str, Participant]) -> dict[str, str]:
    """For `Scorecard.members`."""
    written = ((as_written_now(members, player), player.member) for player in seated.values())
    return {spelling_key(name): key for name, key in written if isinstance(name, str)}


def with_members(
    archive: Archive, competition: Competition, number: int, pairing: Pairing, **more: Any
) -> tuple[Game, dict[str, str]]:
    """The record for a place in the draw, and its `member_keys`."""
    members = people_in(archive).members
    record = record_at(competition, number, pairing, lambda player: as_written_now(members, player), **more)
    return record, member_keys(members, line_up(competition, pairing))


def new_card(archive: Archive, competition: Competition, match: MatchNow, number: int) -> Scorecard:
    """For one game of a match. It is of no night until it is given a place at one."""
    table, game_number = match.pairing.table or 0, number if number > 1 or competition.games_a_match > 1 else None
    about = {
        "id": f"{competition.token}-{match.round}-{table}-{number}-{secrets.token_hex(2)}",
        "game_number": game_number,
    }
    game, members = with_members(archive, competition, match.round, match.pairing, **about)
    return Scorecard(0, table, 0, game, members=members)


def store_drawn_game(archive: Archive, game: Game, members: Mapping[str, str], occasion: ClubNight | Event) -> int:
    """As a table's game, so that it is held if another source has it already. A league's has an event and no night."""
    if isinstance(occasion, ClubNight):
        number = store_table_game(archive, game, occasion, game.table or "plan")
    else:
        with keeping(archive) as keeper:
            origin = sources.typed_origin(archive, occasion.name, occasion.competition)
            number = entering.enter(keeper, game, f"table {game.table}", origin, occasion.key)
    keep_who_was_seated(archive, number, members)
    return number
