"""Who played in two records, however each seats them."""

from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

from ukarec.model.names import look_alike


class LineUp(NamedTuple):
    sides: tuple[str, ...]
    #: By seat, each player's name as tables show it, and by side each team's. All are `name_key`s.
    players: Mapping[str, str]
    teams: Mapping[str, str]

    def names_on(self, side: str) -> set[str]:
        return {self.players[seat] for seat in side if seat in self.players}


class LineUps:
    """A new record's line-up set beside an old one's with the same sides. A sheet sorted anew seats them otherwise."""

    def __init__(self, old: LineUp, new: LineUp) -> None:
        self.old, self.new = old, new
        order = max(permutations(old.sides), key=lambda sides: sum(map(self._in_common, sides, new.sides)))
        #: The old side that each new side is.
        self.sides = dict(zip(new.sides, order, strict=True))
        #: How many players and teams both name, how many they name differently, and how many of those look alike.
        self.shared = self.differing = self.respelt = 0
        for side, old_side in self.sides.items():
            ours, theirs = old.names_on(old_side), new.names_on(side)
            self.shared += len(ours & theirs)
            self._count_differences(ours - theirs, theirs - ours)
            if old_side in old.teams and side in new.teams:
                self.shared += old.teams[old_side] == new.teams[side]
                self._count_differences({old.teams[old_side]} - {new.teams[side]}, {new.teams[side]})

    def _in_common(self, old_side: str, side: str) -> float:
        ours, theirs = self.old.names_on(old_side), self.new.names_on(side)
        is_same_team = side in self.new.teams and self.old.teams.get(old_side) == self.new.teams[side]
        initials = {name[:3] for name in ours} & {name[:3] for name in theirs}
        return len(ours & theirs) + is_same_team + len(initials) / 10

    def _count_differences(self, ours: set[str], theirs: set[str]) -> None:
        count = min(len(ours), len(theirs))
        self.differing += count
        self.respelt += min(count, sum(any(look_alike(one, other) for other in theirs) for one in ours))

    @property
    def seats(self) -> dict[str, str]:
        """The old seat that each new seat is."""
        moved: dict[str, str] = {}
        for side, old_side in self.sides.items():
            names = [self.new.players.get(seat) for seat in side]
            fits = {
                seats: sum(self.old.players.get(seat) == name for seat, name in zip(seats, names, strict=True))
                for seats in permutations(old_side)
            }
            moved |= dict(zip(side, max(fits, key=fits.__getitem__), strict=True))
        return moved
