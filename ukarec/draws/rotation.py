"""A rotation, in which partners change each round by a chart that does not depend on the results."""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random

from ukarec.draws.matchings import Matching, fill_rounds, unmet_among
from ukarec.draws.rounds import DrawnRound, Tallies, round_of, tables_of
from ukarec.draws.spreading import Counts, Seats, Spread
from ukarec.draws.whist import whist_design

#: Moves to try for each seat in the schedule, and in all.
_EFFORT_A_SEAT, _MOST_EFFORT = 2_000, 300_000
#: Who sits out together can force a repeated partner, above all among few players.
_SIT_OUT_ORDERS_TRIED, _MOST_SEATS_TRIED_AGAIN = 40, 10_000


def _counts(meetings: Counter[frozenset[str]], players: Sequence[str]) -> Counts:
    numbers, counts = {name: n for n, name in enumerate(players)}, [[0] * len(players) for _ in players]
    for two, count in meetings.items():
        if len(two) == 2 and two <= numbers.keys():
            one, other = map(numbers.__getitem__, two)
            counts[one][other] = counts[other][one] = count
    return counts


def _sit_outs(players: Sequence[str], before: Tallies, rounds: int, chance: Random) -> Iterator[list[int]]:
    turns = {n: before.turn_to_sit_out(name) for n, name in enumerate(players)}
    for _ in range(rounds):
        away = sorted(turns, key=lambda n: (turns[n], chance.random()))[: len(players) % 4]
        # Whoever has not sat out has played the more, as `turn_to_sit_out` counts it.
        turns |= {n: (turns[n][0] + 1, turns[n][1] + 1) for n in away}
        yield away


def _fresh_partners(partnered: Counts, away: list[list[int]], chance: Random) -> list[Matching]:
    """As many new partnerships as can be found for each round."""
    met = [(one, other) for one, row in enumerate(partnered) if any(row) for other in range(one) if row[other]]
    return fill_rounds(unmet_among(len(partnered), met), len(away), chance, away)


def _seated(partners: Matching, away: list[int], players: int, chance: Random) -> Seats:
    """Those with no new partner are left for the search to place."""
    chance.shuffle(partners)
    seats = [player for two in partners for player in two]
    return seats + sorted(set(range(players)).difference(seats, away))


def _searched(players: Sequence[str], before: Tallies, rounds: int, chance: Random) -> Spread:
    partnered, opposed = _counts(before.partnered, players), _counts(before.opposed, players)
    seats, best = rounds * len(players), (-1, list[Seats]())
    for _ in range(max(1, min(_SIT_OUT_ORDERS_TRIED, _MOST_SEATS_TRIED_AGAIN // seats))):
        away = list(_sit_outs(players, before, rounds, chance))
        partners = _fresh_partners(partnered, away, chance)
        if (fresh := sum(map(len, partners))) > best[0]:
            best = fresh, [_seated(*one, len(players), chance) for one in zip(partners, away, strict=True)]
        if fresh == len(players) // 4 * 2 * rounds or 2 * fresh == sum(row.count(0) - 1 for row in partnered):
            break
    spread = Spread(best[1], partnered, opposed)
    spread.improve(min(_EFFORT_A_SEAT * seats, _MOST_EFFORT), chance)
    return spread


def _sides_in(drawn: DrawnRound) -> set[frozenset[frozenset[str]]]:
    return {frozenset(map(frozenset, table.sides)) for table in tables_of(drawn)}


def _named(seats: Seats, players: Sequence[str]) -> DrawnRound:
    names, seated = [players[n] for n in seats], set(seats)
    tables = (names[first : first + 4] for first in range(0, len(names), 4))
    return round_of(tables, (name for n, name in enumerate(players) if n not in seated))


def _by_design(players: Sequence[str], past: Sequence[DrawnRound], rounds: int) -> Spread | None:
    """The next rounds of a whist design, if there is one and the past has kept to it. It repeats at its end."""
    if (design := whist_design(len(players))) is None:
        return None
    turns = [design[turn % len(design)] for turn in range(len(past) + rounds)]
    if any(_sides_in(played) != _sides_in(_named(seats, players)) for played, seats in zip(past, turns, strict=False)):
        return None
    before = Tallies(past)
    return Spread(turns[len(past) :], _counts(before.partnered, players), _counts(before.opposed, players))


def rotation(entrants: Sequence[str], past: Sequence[DrawnRound], rounds: int, seed: int) -> list[DrawnRound]:
    """No partner repeats while that can be avoided, opponents are spread evenly, and all sit out in turn."""
    chance = Random(seed)
    players = chance.sample(sorted(entrants), len(entrants))
    spread = _by_design(players, past, rounds)
    # Part of a design can have two players opposed twice where once would do.
    if spread is None or len(past) + rounds < len(players) - 1:
        searched = _searched(players, Tallies(past), rounds, chance)
        spread = searched if spread is None or searched.faults[:2] < spread.faults[:2] else spread
    return [_named(seats, players) for seats in spread.rounds]
