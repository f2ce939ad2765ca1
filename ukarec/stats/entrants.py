"""Who gets a side's result: its players, its pairs or its team."""

from itertools import combinations

from ukarec.model.names import name_key

#: One player's or team's name, or a pair's two names in order.
Entrant = tuple[str, ...]
#: A side's players. None stands for a guest, or a player who is not named.
LineUp = tuple[str | None, ...]


def in_name_order(entrant: Entrant) -> list[str]:
    return [*map(name_key, entrant), *entrant]


class Entrants:
    """Each player is an entrant."""

    #: The columns that name one in a table.
    keys: tuple[str, ...] = ("player",)

    def of_side(self, line_up: LineUp, team: str | None) -> list[Entrant | None]:
        """None stands for an entrant that is not named."""
        return [(name,) if name else None for name in line_up]

    def of_seat(self, line_up: LineUp, team: str | None, is_first: bool) -> list[tuple[Entrant, bool]]:
        """The entrants of the first player in `line_up`, each with whether the side's own counts come by this seat."""
        return [((line_up[0],), True)] if line_up[0] else []


def _pair_of(one: str, other: str) -> Entrant:
    return (one, other) if (one.casefold(), one) <= (other.casefold(), other) else (other, one)


class _Pairs(Entrants):
    """Each two partners are an entrant, so a side of three is three of them."""

    keys = ("player", "partner")

    def of_side(self, line_up: LineUp, team: str | None) -> list[Entrant | None]:
        return [_pair_of(one, other) if one and other else None for one, other in combinations(line_up, 2)] or [None]

    def of_seat(self, line_up: LineUp, team: str | None, is_first: bool) -> list[tuple[Entrant, bool]]:
        own, *mates = line_up
        pairs = [_pair_of(own, mate) for mate in mates if own and mate]
        return [(pair, is_first if pair[0] == pair[1] else pair[0] == own) for pair in pairs]


PLAYERS, PAIRS = Entrants(), _Pairs()
