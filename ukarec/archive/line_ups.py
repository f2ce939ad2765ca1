"""Who played in two records, however each seats them."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from ukarec.model.names import look_alike, name_letters


@lru_cache(4096)
def may_be_one_name(one: str, other: str) -> bool:
    """Whether they look alike, or one has only the start of the other's words, as `a. ngata` has of `aroha ngata`."""
    words = [list(map(name_letters, name.split())) for name in (one, other)]
    if len(words[0]) == len(words[1]) > 1 and any(ours == theirs for ours, theirs in zip(*words, strict=True)):
        pairs = (sorted(pair, key=len) for pair in zip(*words, strict=True))
        if all(short == long or (short.isalpha() and long.startswith(short)) for short, long in pairs):
            return True
    return look_alike(one, other)


class LineUp(NamedTuple):
    sides: tuple[str, ...]
    #: By seat, each player's name as tables show it, and by side each team's. All are `name_key`s.
    players: Mapping[str, str]
    teams: Mapping[str, str]
    #: For each of those players' names, the one in the record. A member's former name may now be another's.
    written: Mapping[str, str]

    def names_on(self, side: str) -> set[str]:
        return {self.players[seat] for seat in side if seat in self.players}


class LineUps:
    """A new record's line-up set beside an old one's with the same sides. A sheet sorted anew seats them otherwise."""

    def __init__(self, old: LineUp, new: LineUp) -> None:
        self.old, self.new = old, new
        order = max(permutations(old.sides), key=lambda sides: sum(map(self._in_common, sides, new.sides)))
        #: The old side that each new side is.
        self.sides = dict(zip(new.sides, order, strict=True))
        #: How many players and teams they name alike to the letter, spell differently, and name as someone else.
        self.shared = self.respelt = self.others = 0
        for side, old_side in self.sides.items():
            ours, theirs = old.names_on(old_side), new.names_on(side)
            self.shared += len(ours & theirs)
            self._count_differences(ours - theirs, theirs - ours)
            if old_side in old.teams and side in new.teams:
                self.shared += old.teams[old_side] == new.teams[side]
                self._count_differences({old.teams[old_side]} - {new.teams[side]}, {new.teams[side]})
        self.alike = self.shared + self.respelt

    def _in_common(self, old_side: str, side: str) -> float:
        ours, theirs = self.old.names_on(old_side), self.new.names_on(side)
        is_same_team = side in self.new.teams and self.old.teams.get(old_side) == self.new.teams[side]
        return len(ours & theirs) + is_same_team + self._count_respelt(ours - theirs, theirs - ours) / 2

    def _count_respelt(self, ours: set[str], theirs: set[str]) -> int:
        written = {self.new.written.get(name, name) for name in theirs}
        respelt = sum(
            self.old.written.get(one, one) in written or any(may_be_one_name(one, other) for other in theirs)
            for one in ours
        )
        return min(respelt, len(theirs))

    def _count_differences(self, ours: set[str], theirs: set[str]) -> None:
        respelt = self._count_respelt(ours, theirs)
        self.respelt += respelt
        self.others += min(len(ours), len(theirs)) - respelt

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
