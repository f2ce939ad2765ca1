"""Share out the meetings that are still to be had among some rounds, with nobody twice in one."""

from collections.abc import Collection, Sequence
from random import Random

#: For each entrant, by number, those whom they may still meet.
Unmet = Sequence[Collection[int]]
Matching = list[tuple[int, int]]

_STEPS_A_PLACE, _LEAST_STEPS = 20, 400


def unmet_among(count: int, met: Collection[tuple[int, int]]) -> list[set[int]]:
    unmet = [set(range(count)) - {one} for one in range(count)]
    for one, other in met:
        unmet[one].discard(other)
        unmet[other].discard(one)
    return unmet


class _Colouring:
    """An edge colouring, in which each colour is a round."""

    def __init__(self, unmet: Unmet, free: Sequence[Collection[int]]) -> None:
        self.unmet, self.free = [set(others) for others in unmet], [set(rounds) for rounds in free]
        self.meets: list[dict[int, int]] = [{} for _ in unmet]
        #: Those who have both a free round and someone left to meet, and perhaps some who no longer have.
        self.waiting = list(range(len(unmet)))

    def join(self, one: int, other: int, turn: int) -> None:
        for own, rival in ((one, other), (other, one)):
            self.meets[own][turn] = rival
            self.free[own].remove(turn)
            self.unmet[own].remove(rival)

    def part(self, one: int, turn: int) -> int:
        other = self.meets[one][turn]
        for own, rival in ((one, other), (other, one)):
            del self.meets[own][turn]
            self.free[own].add(turn)
            self.unmet[own].add(rival)
        return other

    def exchange(self, start: int, busy: int, idle: int, avoiding: int) -> bool:
        """Free `start` in the round `busy`, by exchanging a chain of its meetings with those of the round `idle`."""
        chain, at, turn, other_turn = [], start, busy, idle
        while turn in self.meets[at]:
            chain.append((at, self.meets[at][turn], turn, other_turn))
            at, turn, other_turn = self.meets[at][turn], other_turn, turn
        if at == avoiding or turn not in self.free[at]:
            return False
        for one, _, old, _ in chain:
            self.part(one, old)
        for one, other, _, new in chain:
            self.join(one, other, new)
        return True

    def step(self, one: int, chance: Random) -> None:
        """Give an entrant one more meeting, if need be in the place of somebody else's."""
        other = chance.choice(list(self.unmet[one]))
        turn = chance.choice(list(self.free[one] & self.free[other] or self.free[one]))
        if turn in self.meets[other]:
            idle = list(self.free[other])
            if not (idle and self.exchange(other, turn, chance.choice(idle), avoiding=one)):
                self.waiting.append(self.part(other, turn))
        if turn in self.free[other]:
            self.join(one, other, turn)
        elif self.meets[one]:
            # The other misses that round, so another must be freed.
            self.waiting.append(self.part(one, chance.choice(list(self.meets[one]))))


def fill_rounds(unmet: Unmet, rounds: int, chance: Random, away: Sequence[Collection[int]] = ()) -> list[Matching]:
    """Meetings for each round, until each entrant has no free round or nobody left to meet.

    `away` has those who miss each round. The search is bounded, so the caller checks that it got what it needs.
    """
    free = [set(range(rounds)) for _ in unmet]
    for turn, absentees in enumerate(away):
        for one in absentees:
            free[one].remove(turn)
    colouring = _Colouring(unmet, free)
    waiting = colouring.waiting
    for _ in range(_LEAST_STEPS + _STEPS_A_PLACE * rounds * len(unmet)):
        if not waiting:
            break
        one = waiting[at := chance.randrange(len(waiting))]
        if colouring.free[one] and colouring.unmet[one]:
            colouring.step(one, chance)
        else:
            del waiting[at]
    return [
        [(one, meets[turn]) for one, meets in enumerate(colouring.meets) if meets.get(turn, -1) > one]
        for turn in range(rounds)
    ]
