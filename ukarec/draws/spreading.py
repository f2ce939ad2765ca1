"""Improve a rotation by local search, until no two players meet more often than some two must."""

from collections.abc import Iterator
from math import ceil
from random import Random

#: One round's players by number, four to a table: two partners, and then their opponents.
Seats = list[int]
Counts = list[list[int]]

#: A repeated partner is worse than any number of repeated opponents that one move could save.
_PARTNER_WEIGHT = 1_000
_MOST_SEATS_TRIED = 40
#: For each unit of cost. Without such steps the search sticks.
_CHANCE_OF_A_STEP_BACK = 0.2


class Spread:
    """Some rounds, and how often each two players are partners and opponents in them and in those before."""

    def __init__(self, rounds: list[Seats], partnered: Counts, opposed: Counts) -> None:
        self.rounds = rounds
        self.partnered, self.opposed = [row[:] for row in partnered], [row[:] for row in opposed]
        for seats in rounds:
            for first in range(0, len(seats), 4):
                self._count(seats, first, 1)

    def _count(self, seats: Seats, first: int, change: int) -> None:
        a, b, c, d = seats[first : first + 4]
        for one, other in ((a, b), (c, d)):
            self.partnered[one][other] = self.partnered[other][one] = self.partnered[one][other] + change
        for one, other in ((a, c), (a, d), (b, c), (b, d)):
            self.opposed[one][other] = self.opposed[other][one] = self.opposed[one][other] + change

    @property
    def faults(self) -> tuple[int, int, int]:
        """Less is better: repeated partners, the most that two players are opponents, and how unevenly all are."""
        repeats = sum(count * (count - 1) for row in self.partnered for count in row if count > 1)
        return repeats, max(map(max, self.opposed)), sum(count**2 for row in self.opposed for count in row if count)

    def _crowded_seats(self, seats: Seats, most_opposed: int) -> Iterator[int]:
        for seat, player in enumerate(seats):
            opposed, together = self.opposed[player], self.partnered[player][seats[seat ^ 1]]
            # The least count in a row is the player's own.
            has_a_fresher_partner = together > 1 and together > sorted(self.partnered[player])[1] + 1
            if has_a_fresher_partner or max(opposed[seats[seat ^ 2]], opposed[seats[seat ^ 3]]) > most_opposed:
                yield seat

    def _cost_of_moving(self, seats: Seats, seat: int, to: int) -> int:
        """Of one player's new opponents, against their old ones, at another table."""
        opposed = self.opposed[seats[seat]]
        return opposed[seats[to ^ 2]] + opposed[seats[to ^ 3]] - opposed[seats[seat ^ 2]] - opposed[seats[seat ^ 3]] + 2

    def _moves(self, seats: Seats, seat: int, others: list[int]) -> Iterator[tuple[int, tuple[tuple[int, int], ...]]]:
        """The change in cost, and the seats to exchange: of one player with another, or of two whole sides."""
        partnered, cost = self.partnered, self._cost_of_moving
        own, partner = seats[seat], seats[seat ^ 1]
        for to in others:
            other, theirs = seats[to], seats[to ^ 1]
            repeats = partnered[own][theirs] + partnered[other][partner] + 2
            repeats -= partnered[own][partner] + partnered[other][theirs]
            if to // 4 != seat // 4:
                change = cost(seats, seat, to) + cost(seats, to, seat)
                yield _PARTNER_WEIGHT * repeats + change, ((seat, to),)
                if to % 2:
                    change += cost(seats, seat ^ 1, to ^ 1) + cost(seats, to ^ 1, seat ^ 1)
                    yield change, ((seat, to), (seat ^ 1, to ^ 1))
            elif to // 2 != seat // 2:
                ours, others_opposed = self.opposed[own], self.opposed[other]
                change = ours[partner] + others_opposed[theirs] - ours[theirs] - others_opposed[partner] + 2
                yield _PARTNER_WEIGHT * repeats + change, ((seat, to),)

    def _exchange(self, seats: Seats, exchanges: tuple[tuple[int, int], ...]) -> None:
        tables = {seat - seat % 4 for seat in exchanges[0]}
        for first in tables:
            self._count(seats, first, -1)
        for seat, to in exchanges:
            seats[seat], seats[to] = seats[to], seats[seat]
        for first in tables:
            self._count(seats, first, 1)

    def _search(self, most_opposed: int, effort: int, chance: Random) -> bool:
        """Try about `effort` moves. Returns whether no two players are left meeting too often."""
        while effort > 0:
            is_fair = True
            for seats in self.rounds:
                effort -= len(seats) // 4
                for seat in self._crowded_seats(seats, most_opposed):
                    is_fair = False
                    start, tried = chance.randrange(len(seats)), min(len(seats), _MOST_SEATS_TRIED)
                    others = [(start + step) % len(seats) for step in range(tried)]
                    change, exchanges = min(self._moves(seats, seat, others), key=lambda move: move[0])
                    effort -= tried
                    if change <= 0 or chance.random() < _CHANCE_OF_A_STEP_BACK**change:
                        self._exchange(seats, exchanges)
            if is_fair:
                return True
        return False

    def improve(self, effort: int, chance: Random) -> None:
        """Aim at an even spread of opponents, and if that is not found, at one more meeting than it would take."""
        even = ceil(max(map(sum, self.opposed)) / (len(self.opposed) - 1))
        if not self._search(even, effort, chance):
            self._search(even + 1, effort // 4, chance)
