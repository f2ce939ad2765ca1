"""Play out draws with made-up results, and count them without the code under test."""

from collections import Counter
from itertools import combinations, product

SIZES = range(4, 65)


def names(count, start=1):
    return [f"E{number}" for number in range(start, start + count)]


def tables(*rounds):
    return [pairing for drawn in rounds for pairing in drawn if pairing.table is not None]


def sit_outs(*rounds):
    return Counter(pairing.sides[0][0] for drawn in rounds for pairing in drawn if pairing.table is None)


def partners(*rounds):
    return Counter(frozenset(two) for one in tables(*rounds) for side in one.sides for two in combinations(side, 2))


def opponents(*rounds):
    return Counter(frozenset(two) for one in tables(*rounds) for two in product(*one.sides))


def assert_seats(drawn, entrants):
    """Everyone once, at tables numbered from 1."""
    assert sorted(name for pairing in drawn for side in pairing.sides for name in side) == sorted(entrants)
    assert [pairing.table for pairing in tables(drawn)] == list(range(1, len(tables(drawn)) + 1))


def assert_within_one(counts, entrants):
    assert max(counts[one] for one in entrants) - min(counts[one] for one in entrants) <= 1


def played(drawn, chance):
    return tuple(one if one.table is None else one._replace(winner=chance.randrange(2)) for one in drawn)


def after_comings_and_goings(entrants, chance, least=4):
    """One or two arrive, or leave, or both."""
    leaving = chance.sample(entrants, min(chance.randrange(3), len(entrants) - least))
    arriving = names(chance.randrange(not leaving, 3), start=100 + chance.randrange(10**6))
    return [one for one in entrants if one not in leaving] + arriving
