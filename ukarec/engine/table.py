"""What follows from the rules alone: the seats, the deck and the score tables."""

from collections.abc import Callable
from functools import lru_cache
from operator import add, itemgetter
from typing import TYPE_CHECKING

from ukarec.model.cards import COMPASS, JOKER, MASK, NOBODY, SEATS, cards_in
from ukarec.model.rules import Rules

if TYPE_CHECKING:
    from random import Random

HAND_SIZE = TRICKS = 5
TRICKS_TO_MAKE = 3

#: Points for each side, in the order of `Rules.sides`.
Points = tuple[int, ...]


@lru_cache(maxsize=4096)
def add_points(score: Points, points: Points) -> Points:
    return tuple(map(add, score, points))


@lru_cache(maxsize=4096)
def _by_side(sides: tuple[str, ...], points: Points) -> dict[str, int]:
    return dict(zip(sides, points, strict=True))


class Table:
    """Lookups for one set of rules. Get one from `table_for`."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.seats = tuple(SEATS.index(seat) for seat in rules.seats)
        self.everyone = sum(1 << seat for seat in self.seats)
        #: Every seat number, with or without a player in it. Lists by seat have this length.
        self.chairs = range(max(len(COMPASS), self.seats[-1] + 1))
        self.left = tuple(self.clockwise(seat)[0] for seat in self.chairs)
        self.partnerships = len(rules.sides) < len(rules.seats)
        #: Whether a maker may play without the rest of the side.
        self.has_loners = self.partnerships and rules.go_alone
        self.sides = rules.sides
        self.side_of = {seat: rules.sides.index(rules.side_of(SEATS[seat])) for seat in self.seats}
        teams = [sum(1 << SEATS.index(seat) for seat in side) for side in self.sides]
        self._teams = [teams[self.side_of[seat]] if seat in self.seats else 1 << seat for seat in self.chairs]
        self.deck = (1 << rules.deck) - 1 | (MASK[JOKER] if rules.joker else 0)
        self.kitty_size = self.deck.bit_count() - HAND_SIZE * rules.players - 1
        self._of_each_side: Callable[[dict[str, int]], Points] = itemgetter(*self.sides)
        self.no_points: Points = (0,) * len(self.sides)

    def shuffled_deck(self, random: "Random") -> list[str]:
        deck = cards_in(self.deck)
        random.shuffle(deck)
        return deck

    def deal_out(self, deck: list[str]) -> tuple[dict[int, list[str]], str, list[str]]:
        """Each seat's cards, the turn-up and the kitty, dealt from the end of the list."""
        rest = deck.copy()
        hands = {seat: [rest.pop() for _ in range(HAND_SIZE)] for seat in self.seats}
        return hands, rest.pop(), rest

    def clockwise(self, seat: int) -> tuple[int, ...]:
        """The seats with players, from this one's left round to itself."""
        return (*(other for other in self.seats if other > seat), *(other for other in self.seats if other <= seat))

    def partner(self, seat: int) -> int:
        """The seat two along, which is a partner's where there are partnerships."""
        return self.left[self.left[seat]] if self.partnerships else (seat + 2) % len(self.chairs)

    def partners(self, seat: int) -> int:
        """The seats that sit out when this one plays alone."""
        return self._teams[seat] & ~(1 << seat)

    def next_dealer(self, dealer: int, unplayed: str = "") -> int:
        """Who deals after this dealer. `unplayed` is how the hand ended, if it was not played."""
        again = unplayed == "redeal" or (unplayed == "thrown_in" and self.rules.all_pass == "redeal_same")
        return dealer if again else self.left[dealer]

    def right_of(self, seat: int) -> int:
        return self.seats[self.seats.index(seat) - 1]

    def team(self, seat: int) -> int:
        """The seats that score with this one."""
        return self._teams[seat]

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
        return _by_side(self.sides, points).copy()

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
        for points in score:
            if points >= target:
                return self.leader(score) is not None
        return False


@lru_cache(maxsize=256)
def table_for(rules: Rules) -> Table:
    return Table(rules)


@lru_cache(maxsize=8192)
def hand_points(table: Table, maker: int, tricks: int, alone: bool, lone_defender: int) -> Points:
    return table.award(maker, table.hand_value(tricks, alone, lone_defender))
