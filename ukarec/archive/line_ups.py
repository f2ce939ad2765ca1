"""Who played in two records, however each seats them. It is far quicker to tell than how their play compares."""

from collections.abc import Mapping
from itertools import permutations

from ukarec.archive.lookup_keys import player_keys
from ukarec.model.names import name_key
from ukarec.model.record import Game, Player


def _people(game: Game, aliases: Mapping[str, str]) -> dict[str, str]:
    return {seat: aliases.get(name, name) for seat, name in player_keys(game).items()}


def _seat_map(old: Game, new: Game, aliases: Mapping[str, str]) -> dict[str, str]:
    """The seat in `old` of each seat in `new`. A sheet that is sorted anew seats the same pairs differently."""
    if old.rules.sides != new.rules.sides:
        return {seat: seat for seat in new.players}
    before, after = _people(old, aliases), _people(new, aliases)

    def names_in_common(side: str, other: str) -> int:
        same_team = _team(old, side) == _team(new, other) != ""
        return len(({before[seat] for seat in side} - {""}) & {after[seat] for seat in other}) + same_team

    sides = new.rules.sides
    moved: dict[str, str] = {}
    for side, other in zip(
        max(permutations(sides), key=lambda one: sum(map(names_in_common, one, sides))), sides, strict=True
    ):
        seats = max(
            permutations(side), key=lambda one: sum(before[a] == after[b] for a, b in zip(one, other, strict=True))
        )
        moved |= dict(zip(other, seats, strict=True))
    return moved


def _team(game: Game, side: str) -> str:
    return name_key(game.teams[side].label) if game.teams and side in game.teams else ""


def _names(game: Game, aliases: Mapping[str, str], seats: Mapping[str, str]) -> dict[str, str]:
    """Whatever is known of each seat's player, that player's id, and each side's team."""
    names: dict[str, str | None] = {}
    for seat, name in _people(game, aliases).items():
        player = game.players[seat]
        names |= {seats[seat]: name, f"{seats[seat]} id": player.id if isinstance(player, Player) else None}
    for side in game.teams or {}:
        names["".join(sorted(seats[seat] for seat in side)) + " team"] = _team(game, side)
    return {place: name for place, name in names.items() if name}


class LineUps:
    """The names in a new record set beside those in an old one, by the old one's seats."""

    def __init__(self, old: Game, new: Game, aliases: Mapping[str, str]) -> None:
        self.seats = _seat_map(old, new, aliases)
        self.old = _names(old, aliases, {seat: seat for seat in old.players})
        self.new = _names(new, aliases, self.seats)
        both = self.old.keys() & self.new.keys()
        agree = {place for place in both if self.old[place] == self.new[place]}
        differ = {place.removesuffix(" id") for place in both - agree}
        guests = {name_key(one.name) for one in new.players.values() if isinstance(one, Player) and one.guest}
        #: Seats and teams. A player with the same id is the same player, however spelt.
        self.differing = {seat for seat in differ if f"{seat} id" not in agree}
        #: A guest could be anyone, so is no evidence.
        self.shared = {place.removesuffix(" id") for place in agree if self.new[place] not in guests} - self.differing
