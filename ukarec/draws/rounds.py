"""A round of a draw, and what can be counted from some rounds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple


class Pairing(NamedTuple):
    """Two sides at a table, or with no table one side that sits out. A side is two players, or one pair or team."""

    table: int | None
    sides: tuple[tuple[str, ...], ...]
    #: The name of a knock-out's round, such as Semi-final.
    stage: str = ""
    section: str = ""
    #: Which of `sides` won, if one has.
    winner: int | None = None

    @property
    def entrants(self) -> list[str]:
        return [entrant for side in self.sides for entrant in side]

    @property
    def winners(self) -> tuple[str, ...]:
        return () if self.winner is None else self.sides[self.winner]

    @property
    def losers(self) -> tuple[str, ...]:
        return () if self.winner is None else self.sides[1 - self.winner]


DrawnRound = tuple[Pairing, ...]


def sit_out(entrant: str, stage: str = "", section: str = "") -> Pairing:
    return Pairing(None, ((entrant,),), stage, section)


def round_of(matches: Iterable[Sequence[str]], sitting_out: Iterable[str] = ()) -> DrawnRound:
    """Each match is its entrants in order, and the first half of them are the first side."""
    halves = ((tuple(match[: len(match) // 2]), tuple(match[len(match) // 2 :])) for match in matches)
    return (*(Pairing(table, sides) for table, sides in enumerate(halves, 1)), *map(sit_out, sitting_out))


def tables_of(*rounds: Iterable[Pairing]) -> list[Pairing]:
    return [pairing for one in rounds for pairing in one if pairing.table is not None]


def entrants_in(*rounds: Iterable[Pairing]) -> set[str]:
    return {entrant for one in rounds for pairing in one for entrant in pairing.entrants}


def sitters_of(*rounds: Iterable[Pairing]) -> list[str]:
    return [entrant for one in rounds for pairing in one if pairing.table is None for entrant in pairing.entrants]


def side_by_side(parts: Iterable[Iterable[Pairing]]) -> DrawnRound:
    """Several sections' or brackets' rounds as one, with the tables numbered through."""
    pairings = [pairing for part in parts for pairing in part]
    tables = (pairing._replace(table=number) for number, pairing in enumerate(tables_of(pairings), 1))
    return (*tables, *(pairing for pairing in pairings if pairing.table is None))


def _partners(table: Pairing) -> Iterator[frozenset[str]]:
    return (frozenset(two) for side in table.sides for two in combinations(side, 2))


class Tallies:
    """How often each two entrants were partners and opponents, and each sat out and played."""

    def __init__(self, rounds: Sequence[DrawnRound]) -> None:
        tables = tables_of(*rounds)
        self.partnered = Counter(two for table in tables for two in _partners(table))
        self.opposed = Counter(frozenset(two) for table in tables for two in product(*table.sides))
        self.sat_out = Counter(sitters_of(*rounds))
        self.played = Counter(entrant for table in tables for entrant in table.entrants)

    def turn_to_sit_out(self, entrant: str) -> tuple[int, int]:
        """The least sits out next: whoever has sat out least, and a latecomer last among those."""
        return self.sat_out[entrant], -self.played[entrant]
