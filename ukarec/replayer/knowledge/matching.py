"""Bipartite matching on bit masks, for graphs no bigger than a deck of cards."""

from collections.abc import Sequence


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
