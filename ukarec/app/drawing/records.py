"""The record of a place in a draw, before it has a result."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import Any

from ukarec.archive.competitions import Competition, Participant, place_key
from ukarec.draws.rounds import Pairing
from ukarec.model.record import Game, Player, Team

Naming = Callable[[Participant], str | Player]


def as_entered(player: Participant) -> str | Player:
    return player.name if player.member else Player(name=player.name, guest=True)


def round_label(number: int, pairing: Pairing) -> int | str:
    return pairing.stage or number


def round_title(number: int, stage: str) -> str:
    return stage or f"Round {number}"


def remark_on(pairing: Pairing, drawn: Sequence[Pairing]) -> str:
    """Its section, or its stage if that is not the one that its round is called after."""
    return f"Section {pairing.section}" if pairing.section else "" if pairing.stage == drawn[0].stage else pairing.stage


def day_of(competition: Competition, number: int, table: int | None = None) -> str:
    """When a match is due. Empty if it is postponed with no new day, or the draw has no date."""
    if (later := competition.postponed.get(place_key(number, table))) is not None:
        return later
    days = timedelta((competition.days_between_rounds or 0) * (number - 1))
    return competition.day and (date.fromisoformat(competition.day) + days).isoformat()


def line_up(competition: Competition, pairing: Pairing) -> dict[str, Participant]:
    """By seat. Which of a larger squad play is not known from the draw."""
    seated: dict[str, Participant] = {}
    for seats, side in zip(competition.rules.sides, pairing.sides, strict=False):
        players = [player for label in side for player in competition.entered[label].players]
        if len(players) <= len(seats):
            seated |= zip(seats, players, strict=False)
    return seated


def record_at(competition: Competition, number: int, pairing: Pairing, naming: Naming, **more: Any) -> Game:
    """A game with no result yet, or the bye of one who sits out. A pair of guests is known by a team's name."""
    rules, seated = competition.rules, line_up(competition, pairing)
    entrants = {seats: competition.entered[side[0]] for seats, side in zip(rules.sides, pairing.sides, strict=False)}
    teams = {
        seats: Team(name=entrant.label)
        for seats, entrant in entrants.items()
        if not competition.form.changes_partners and (entrant.is_team or not any(one.member for one in entrant.players))
    }
    fields = {
        "kind": "bye" if pairing.table is None else "game",
        "event": competition.name or None,
        "date": day_of(competition, number, pairing.table) or None,
        "section": pairing.section or None,
        "round": round_label(number, pairing),
        "table": pairing.table,
        "rules": rules,
        "players": {seat: naming(seated[seat]) if seat in seated else None for seat in rules.seats},
        "teams": teams or None,
    }
    return Game.model_validate(fields | more)
