"""What follows from the rules alone: the seats, the deck and the score tables."""

from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter

from ukarec.cards import JOKER, MASK, NOBODY, SEATS
from ukarec.rules import Rules

HAND_SIZE = TRICKS = 5
TRICKS_TO_MAKE = 3

#: Points for each side, in the order of `Rules.sides`.
Points = tuple[int, ...]


def partner(seat: int) -> int:
    return seat ^ 2


def left_of(seat: int, among: int) -> int:
    """The next seat clockwise out of a set of seats."""
    return next(other % 4 for other in range(seat + 1, seat + 5) if among >> other % 4 & 1)


class Table:
    """Lookups for one set of rules. Get one from `table_for`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.seats = tuple(SEATS.index(seat) for seat in rules.seats)
        self.everyone = sum(1 << seat for seat in self.seats)
        self.left = tuple(left_of(seat, self.everyone) for seat in range(4))
        self.partnerships = rules.players == 4
        self.sides = rules.sides
        self.side_of = {seat: rules.sides.index(rules.side_of(SEATS[seat])) for seat in self.seats}
        self.deck = (1 << rules.deck) - 1 | (MASK[JOKER] if rules.joker else 0)
        self.kitty_size = self.deck.bit_count() - HAND_SIZE * rules.players - 1
        self._of_each_side: Callable[[dict[str, int]], Points] = itemgetter(*self.sides)
        self.no_points: Points = (0,) * len(self.sides)

    def right_of(self, seat: int) -> int:
        return self.seats[self.seats.index(seat) - 1]

    def team(self, seat: int) -> int:
        """The seats that score with this one."""
        return 1 << seat | (1 << partner(seat) if self.partnerships else 0)

    def award(self, maker: int, value: int) -> Points:
        """`value` to the maker's side or, when it is negative, to each other side."""
        makers = self.side_of[maker]
        return tuple(max(value if side == makers else -value, 0) for side in range(len(self.sides)))

    def hand_value(self, tricks: int, alone: bool, lone_defender: int = NOBODY) -> int:
        """What the makers' tricks are worth. A minus goes to the defenders."""
        if lone_defender != NOBODY and tricks < TRICKS_TO_MAKE:
            return -self.rules.score_lone_defender
        return (self.rules.score_alone if alone else self.rules.score)[tricks]

    def by_side(self, points: Points) -> dict[str, int]:
        return dict(zip(self.sides, points, strict=True))

    def as_points(self, written: dict[str, int]) -> Points:
        try:
            return self._of_each_side(written)
        except KeyError:
            return tuple([written.get(side, 0) for side in self.sides])

    def leader(self, score: Points) -> str | None:
        """The side that is ahead of all others."""
        best = max(score)
        return self.sides[score.index(best)] if score.count(best) == 1 else None

    def is_over(self, score: Points, scored_hands: int) -> bool:
        """Whether the game has ended. With three players a lead shared at the target is played on."""
        target = self.rules.target
        if target is None:
            return self.rules.deals is not None and scored_hands >= self.rules.deals
        best = max(score)
        return best >= target and score.count(best) == 1


@lru_cache(maxsize=256)
def table_for(rules: Rules) -> Table:
    return Table(rules)


@lru_cache(maxsize=8192)
def hand_points(table: Table, maker: int, tricks: int, alone: bool, lone_defender: int) -> Points:
    return table.award(maker, table.hand_value(tricks, alone, lone_defender))
