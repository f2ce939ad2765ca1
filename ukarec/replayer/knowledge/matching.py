"""Bipartite matching on bit masks, for graphs no bigger than a deck of cards."""

from collections.abc import Sequence
from functools import lru_cache

from ukarec.model.cards import indexes


def match(options: Sequence[int]) -> list[int] | None:
    """A different bit for each entry, chosen from its mask, or None if there is no such choice."""
    chosen = [0] * len(options)
    holder: dict[int, int] = {}
    taken = tried = 0

    def place(entry: int) -> bool:
        nonlocal taken, tried
        while open_bits := options[entry] & ~tried:
            preferred = open_bits & ~taken or open_bits
            bit = preferred & -preferred
            tried |= bit
            if not bit & taken or place(holder[bit]):
                holder[bit], chosen[entry] = entry, bit
                taken |= bit
                return True
        return False

    for entry in range(len(options)):
        tried = 0
        if not place(entry):
            return None
    return chosen


@lru_cache(maxsize=8192)
def usable_options(options: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
    """Each entry and bit position that is part of some complete match.

    An entry can take another's bit when that one, by a chain of such moves, can reach the bit given up or a free one.
    """
    chosen = match(options)
    if chosen is None:
        return ()
    reach = list(options)
    for via, bit in enumerate(chosen):
        reach = [found | reach[via] if found & bit else found for found in reach]
    free, reach_of_holder = ~sum(chosen), dict(zip(chosen, reach, strict=True))
    return tuple(
        (entry, position)
        for entry, offered in enumerate(options)
        for position in indexes(offered)
        if reach_of_holder.get(1 << position, free) & (chosen[entry] | free)
    )
