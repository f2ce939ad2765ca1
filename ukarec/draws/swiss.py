"""A Swiss draw, in which those with like records meet, and nobody meets twice."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from random import Random

from ukarec.draws.matchings import Matching, fill_rounds, unmet_among
from ukarec.draws.rounds import DrawnRound, Tallies, round_of

#: The search for later rounds is random, and can miss the few that a small field has left.
_LOOKS_AHEAD = 40
_NEIGHBOURS = 8


class _Field:
    """The entrants by number, best first. With an odd number, the bye is one more opponent, who comes last."""

    def __init__(self, ranked: Sequence[str], points: Mapping[str, float], before: Tallies) -> None:
        self.size, numbers = len(ranked) + len(ranked) % 2, {name: n for n, name in enumerate(ranked)}
        self.meetings = {
            (min(two), max(two)): count
            for names, count in before.opposed.items()
            if len(two := [numbers[name] for name in names if name in numbers]) == 2
        }
        if self.size > len(ranked):
            self.meetings |= {(numbers[name], len(ranked)): n for name, n in before.sat_out.items() if name in numbers}
        levels = sorted({points.get(name, 0) for name in ranked}, reverse=True)
        self._levels = [levels.index(points.get(name, 0)) for name in ranked] + [len(levels) - 1]

    def cost(self, one: int, other: int) -> int:
        """A rematch outweighs any gaps in points, and those any gaps in the order."""
        gap_in_points = (self._levels[one] - self._levels[other]) ** 2
        return (self.meetings.get((one, other), 0) * self.size**3 + gap_in_points) * self.size**3 + (one - other) ** 2

    def total_cost(self, matching: Matching) -> int:
        return sum(self.cost(*two) for two in matching)

    def _cheapest_within(self, reach: int) -> Matching:
        """Of the meetings between those who are at most so many places apart."""
        import networkx

        graph: networkx.Graph[int] = networkx.Graph()
        near = (two for two in combinations(range(self.size), 2) if two[1] - two[0] <= reach)
        graph.add_weighted_edges_from((*two, -self.cost(*two)) for two in near)
        return sorted((min(two), max(two)) for two in networkx.max_weight_matching(graph, maxcardinality=True))

    def closest(self) -> Matching:
        """Neighbours are tried first, which is far quicker. The whole field is, before any rematch is allowed."""
        reach = _NEIGHBOURS
        while not self.meetings.keys().isdisjoint(matching := self._cheapest_within(reach)) and reach < self.size:
            reach *= 4
        return matching

    def fresh_rounds(self, rounds: int, after: Matching, chance: Random) -> list[Matching] | None:
        """So many whole rounds with no rematch, if they can be found."""
        unmet = unmet_among(self.size, [*self.meetings, *after])
        tried = (fill_rounds(unmet, rounds, chance) for _ in range(_LOOKS_AHEAD))
        return next((found for found in tried if 2 * sum(map(len, found)) == rounds * self.size), None)

    def without_a_dead_end(self, rounds: int | None, chance: Random) -> Matching:
        """The closest pairing, unless it would force a rematch within `rounds` that another avoids."""
        closest, fewest_unmet = self.closest(), min(map(len, unmet_among(self.size, self.meetings)))
        rounds = min(rounds or fewest_unmet, fewest_unmet)
        # While each can still meet more than half the field, there is room to spare.
        if 2 * (fewest_unmet - 1) > self.size or rounds < 1:
            return closest
        is_fresh = self.meetings.keys().isdisjoint(closest)
        if is_fresh and self.fresh_rounds(rounds - 1, closest, chance) is not None:
            return closest
        return min(self.fresh_rounds(rounds, [], chance) or [closest], key=self.total_cost)


def swiss(
    ranked: Sequence[str], points: Mapping[str, float], past: Sequence[DrawnRound], rounds: int | None, seed: int
) -> DrawnRound:
    """The next of so many `rounds`, or for None of as many as there can be. `ranked` has the leader first.

    In the first round the top half meets the bottom half. The bye goes low, to one who has had none.
    """
    if past:
        matching = _Field(ranked, points, Tallies(past)).without_a_dead_end(rounds, Random(seed))
    else:
        half = len(ranked) // 2
        matching = [(one, one + half) for one in range(half)] + [(2 * half, len(ranked))] * (len(ranked) % 2)
    tables = ((ranked[one], ranked[other]) for one, other in matching if other < len(ranked))
    return round_of(tables, (ranked[one] for one, other in matching if other == len(ranked)))
