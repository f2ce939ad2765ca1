"""A round robin, in which each entrant meets each other once, or once at home and once away."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, count
from random import Random

from ukarec.draws.matchings import fill_rounds, unmet_among
from ukarec.draws.rounds import DrawnRound, round_of, tables_of

#: The home side is first.
Meeting = tuple[str, str]


def _circle(entrants: Sequence[str]) -> Iterator[list[Meeting]]:
    """The circle method, in which nobody is at home, or away, more than twice running."""
    turning = list(entrants[: len(entrants) - 1 + len(entrants) % 2])
    size = len(turning)
    for turn in range(size):
        meetings = [] if len(entrants) % 2 else [(turning[turn], entrants[-1])[:: -1 if turn % 2 else 1]]
        for step in range(1, size // 2 + 1):
            two = turning[(turn + step) % size], turning[turn - step]
            meetings.append(two[:: 1 if step % 2 else -1])
        yield [(home, away) for home, away in meetings]


def _the_rest(entrants: Sequence[str], met: Counter[Meeting], leg: int, chance: Random) -> list[list[Meeting]]:
    """The meetings that a leg still lacks, in as few rounds as can be found."""
    pairs = combinations(enumerate(entrants), 2)
    unmet = unmet_among(len(entrants), [(i, j) for (i, a), (j, b) in pairs if met[a, b] + met[b, a] >= leg])
    needed = sum(map(len, unmet)) // 2
    fewest = max(*map(len, unmet), -(-needed // (len(entrants) // 2)))
    tried = (fill_rounds(unmet, rounds, chance) for rounds in count(fewest))
    found = next(rounds for rounds in tried if sum(map(len, rounds)) == needed)
    homes, rounds = Counter(home for home, _ in met.elements()), []
    for matching in filter(None, found):
        meetings = [(entrants[one], entrants[other]) for one, other in matching]
        rounds.append([min(two, two[::-1], key=lambda it: (met[it], homes[it[0]])) for two in meetings])
        homes.update(home for home, _ in rounds[-1])
    return rounds


def _meetings_in(drawn: DrawnRound) -> list[Meeting]:
    return [(table.entrants[0], table.entrants[1]) for table in tables_of(drawn)]


def round_robin(entrants: Sequence[str], past: Sequence[DrawnRound], legs: int, seed: int) -> list[DrawnRound]:
    """All the rounds that are left. The second leg is the first with home and away exchanged."""
    rounds, played = list(_circle(entrants)), [_meetings_in(one) for one in past if tables_of(one)]
    if legs == 2:
        rounds += [[(away, home) for home, away in meetings] for meetings in rounds]
    if list(map(set, played)) == list(map(set, rounds[: len(played)])):
        rounds = rounds[len(played) :]
    else:
        rounds, chance = [], Random(seed)
        for leg in range(1, legs + 1):
            rounds += _the_rest(entrants, Counter(two for one in (*played, *rounds) for two in one), leg, chance)
    idle = (set(entrants).difference(*meetings) for meetings in rounds)
    return [round_of(meetings, sorted(rest)) for meetings, rest in zip(rounds, idle, strict=True)]
