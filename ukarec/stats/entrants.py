"""Who gets a side's result: its players, its pairs or its team."""

from collections.abc import Collection, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from ukarec.archive.selection import Selection
from ukarec.model.names import NameKind, ReadName, name_key

#: One player's or team's name, or a pair's two names in order.
Entrant = tuple[str, ...]
#: A side's players. None stands for a guest, or a player who is not named.
LineUp = tuple[str | None, ...]

_GUEST = """CASE WHEN spelling IS NULL OR partner IS NULL OR (third IS NULL AND length(side) > 2)
    THEN (SELECT min(guest) FROM seat mate WHERE mate.game = seat.game AND mate.side = seat.side) END"""


class SeatedSide(NamedTuple):
    """Who sat on one side, starting from one of its seats."""

    line_up: LineUp
    #: As the record names it.
    team: str | None = None
    #: A guest among the players, marked as one.
    guest: str | None = None
    #: The game's number, where the same players may stand for another entrant in another game.
    game: int | None = None

    @property
    def members(self) -> tuple[str, ...]:
        """Each once, in name order."""
        return tuple(sorted({name for name in self.line_up if name}, key=lambda name: (name_key(name), name)))


def in_name_order(entrant: Entrant) -> list[str]:
    return [*map(name_key, entrant), *entrant]


def sql_list(numbers: Collection[int]) -> str:
    return f"({', '.join(map(str, numbers))})"


def seating_in(selection: Selection, row: Sequence[Any]) -> SeatedSide:
    """From a row that starts with `Entrants.seating_columns`."""
    size, own, partner, third, team, guest, game = row[:7]
    people = selection.people.by_spelling
    line_up = tuple([number and people[number].label for number in (own, partner, third)[:size]])
    return SeatedSide(line_up, team, guest and ReadName(NameKind.GUEST, guest).shown, game)


class Entrants:
    """Each player is an entrant."""

    #: What they are: players, pairs or teams.
    noun = "players"
    #: The columns that name one in a table.
    keys: tuple[str, ...] = ("player",)
    #: Completes "with no ...", for a side that is no entrant's.
    needs = "member named"
    #: Games whose sides cannot be told from their players alone.
    special_games: Collection[int] = ()
    _names_guests = False

    @property
    def seating_columns(self) -> str:
        """For a query on the `seat` table."""
        guest = _GUEST if self._names_guests else "NULL"
        game = f"CASE WHEN game IN {sql_list(self.special_games)} THEN game END"
        return f"length(side), spelling, partner, third, team, {guest}, {game}"

    @property
    def may_lack_one(self) -> str:
        """An SQL condition on the `game` table, which holds at least where some side is no entrant's."""
        return f"(unnamed OR guests OR only_teams OR record_kind != 'game' OR game IN {sql_list(self.special_games)})"

    def of_side(self, seating: SeatedSide) -> list[Entrant | None]:
        """None stands for an entrant that is not named."""
        return [(name,) if name else None for name in seating.line_up]

    def of_seat(self, seating: SeatedSide, is_first: bool) -> list[tuple[Entrant, bool]]:
        """The entrants of the first player seated, each with whether the side's own counts come by this seat."""
        own = seating.line_up[0]
        return [((own,), True)] if own else []


def _pair_of(one: str, other: str) -> Entrant:
    return (one, other) if (one.casefold(), one) <= (other.casefold(), other) else (other, one)


class _Pairs(Entrants):
    """Each two partners are an entrant, so a side of three is three of them."""

    noun, keys, needs = "pairs", ("player", "partner"), "member with a named partner"

    def __init__(self, with_guests: bool) -> None:
        self._names_guests = with_guests

    @property
    def may_lack_one(self) -> str:
        return f"({super().may_lack_one} OR seats < 4)"

    def of_side(self, seating: SeatedSide) -> list[Entrant | None]:
        line_up, guest = seating.line_up, seating.guest
        pairs = [_pair_of(one, other) if one and other else None for one, other in combinations(line_up, 2)]
        if guest:
            pairs = [*filter(None, pairs), *((name, guest) for name in line_up if name)]
        return pairs or [None]

    def of_seat(self, seating: SeatedSide, is_first: bool) -> list[tuple[Entrant, bool]]:
        own, *mates = seating.line_up
        pairs = [_pair_of(own, mate) for mate in mates if own and mate]
        if own and seating.guest:
            pairs.append((own, seating.guest))
        return [(pair, is_first if pair[0] == pair[1] else pair[0] == own) for pair in pairs]


PLAYERS = Entrants()
#: Two members. A guest is somebody else each time, so has no partnership to rate.
PARTNERSHIPS = _Pairs(with_guests=False)
#: The same, and a member with a guest, so that the standings lose no game.
PAIRS = _Pairs(with_guests=True)
