"""The events that ukarec draws: their entrants and rounds. Their results are games like any other."""

import json
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from ukarec.archive import decisions
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import Kind
from ukarec.draws.rounds import DrawnRound, Pairing
from ukarec.draws.schedule import DrawFormat
from ukarec.model.rules import Rules, parse_rules


class Participant(NamedTuple):
    name: str
    #: A member's key. A guest has none.
    member: str = ""


class Entered(NamedTuple):
    """A player, a pair, or a team with its squad."""

    #: What the draw calls them. It never changes, though a member's name may.
    label: str
    players: tuple[Participant, ...]
    is_team: bool = False
    is_present: bool = True


class Competition(BaseModel):
    """A night that is played to a draw, or a league's season."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    token: str
    name: str
    #: The night's ISO day, or that of a league's first round.
    day: str
    stated_rules: dict[str, object]
    form: DrawFormat
    #: One of `events.RANKED`.
    ranks: str
    seed: int
    games_a_match: int = 1
    minutes_a_round: int | None = None
    #: Only a league has this.
    days_between_rounds: int | None = None
    #: In seeded order.
    entrants: tuple[Entered, ...] = ()
    #: Those that have been called, and then any that are known ahead.
    rounds: tuple[DrawnRound, ...] = ()
    called: int = 0
    #: When the clock of the latest round was started, in seconds since 1970.
    clock_started: float | None = None
    #: By `place_key`, the results that the latest round was drawn on.
    drawn_on: dict[str, str] = {}
    #: Those whom the organiser put through, of some who were level.
    preferred: tuple[str, ...] = ()
    #: By `place_key`, a postponed match's ISO day, or nothing until one is agreed.
    postponed: dict[str, str] = {}

    @cached_property
    def rules(self) -> Rules:
        return parse_rules(self.stated_rules)

    @property
    def is_league(self) -> bool:
        return self.days_between_rounds is not None

    @property
    def is_in_matches(self) -> bool:
        return self.is_league or self.games_a_match > 1

    @property
    def rounds_in_play(self) -> int:
        """How many can have results. A league's are all open from the start."""
        return len(self.rounds) if self.is_league else self.called

    @property
    def present(self) -> list[str]:
        return [one.label for one in self.entrants if one.is_present]

    @cached_property
    def entered(self) -> dict[str, Entered]:
        return {one.label: one for one in self.entrants}

    def pairing_at(self, round_number: int, table: int) -> Pairing | None:
        drawn = self.rounds[round_number - 1] if 0 < round_number <= len(self.rounds) else ()
        return next((pairing for pairing in drawn if pairing.table == table), None)

    def changed(self, **changes: Any) -> Self:
        return type(self)(**{name: getattr(self, name) for name in type(self).model_fields} | changes)


def place_key(round_number: int, table: int | None) -> str:
    return f"{round_number}/{table}"


@lru_cache(maxsize=16)
def _parsed(text: str) -> Competition:
    """Every table's phone asks for it every few seconds."""
    return Competition.model_validate(json.loads(text))


def with_token(archive: Archive, token: str) -> Competition | None:
    decision = decisions.find(archive, Kind.COMPETITION, token) if token else None
    return _parsed(decision.text) if decision and decision.text != "null" else None


def leagues(archive: Archive) -> list[Competition]:
    """The latest first."""
    found = (_parsed(decision.text) for decision in decisions.in_force(archive, Kind.COMPETITION))
    return sorted((one for one in found if one.is_league), key=lambda one: one.day, reverse=True)


def keep(archive: Archive, competition: Competition) -> Competition:
    decisions.decide(archive, Kind.COMPETITION, competition.token, competition.model_dump(mode="json"))
    return competition
