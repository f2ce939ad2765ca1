"""A seeded knock-out, with byes for the top seeds, and a plate or a game for third."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ukarec.draws.rounds import DrawnRound, Pairing, Tallies, entrants_in, side_by_side, sit_out, sitters_of, tables_of
from ukarec.model.errors import UkarecError, listed

PLATE, THIRD_PLACE = "Plate", "Third place"
_NAMES = {2: "final", 4: "semi-final", 8: "quarter-final"}
#: A bracket's entrants from top to bottom. Neighbours meet, and None is an empty place.
Line = list[str | None]


def seed_order(size: int) -> list[int]:
    """The seeds, from 0, down a bracket whose size is a power of two. The top two can meet only in the final."""
    order = [0]
    while len(order) < size:
        order = [seed for top in order for seed in (top, 2 * len(order) - 1 - top)]
    return order


def bracket_size(entrants: int) -> int:
    return 1 << max(entrants - 1, 1).bit_length()


def _not_all_played(idle: Sequence[str]) -> UkarecError:
    return UkarecError(
        f"The knock-out's last round has no result for {listed(idle)}. "
        "Add those results, or take out whoever has left or came late."
    )


def _first_line(seeds: Sequence[str], played: Sequence[Pairing]) -> Line:
    """Once a round is played, its tables and the top seeds who had no game give the line, whoever has left since."""
    if not played:
        return [seeds[seed] if seed < len(seeds) else None for seed in seed_order(bracket_size(len(seeds)))]
    playing = entrants_in(played)
    idle = [entrant for entrant in seeds if entrant not in playing]
    matches, tables = bracket_size(len(playing) + len(idle)) // 2, iter(played)
    if len(idle) > (byes := matches - len(played)):
        raise _not_all_played(idle[byes:])
    line: Line = []
    for seed in seed_order(matches):
        line += next(tables).entrants if seed >= byes else [idle[seed] if seed < len(idle) else None, None]
    return line


def _next_line(line: Line, drawn: Sequence[Pairing], present: Collection[str]) -> Line:
    """The tables fill, in order, the places of those who played. So an exchange by hand leaves the bracket whole."""
    tables, byes = iter(tables_of(drawn)), sitters_of(drawn)
    playing = entrants_in(tables_of(drawn))
    following: Line = []
    for two in zip(line[::2], line[1::2], strict=True):
        if not playing.isdisjoint(two):
            table = next(tables, None)
            following.append(table.winners[0] if table and table.winners else None)
            continue
        through = [one for one in two if one and one in byes] or [one for one in two if one and one in present]
        if through[1:]:
            raise _not_all_played(through)
        following.append(through[0] if through else None)
    return following


class Bracket(NamedTuple):
    #: Plate, or empty for the main bracket.
    title: str
    #: The line of each round so far, and then of the next. A line of one has the winner.
    lines: list[Line]
    #: The tables of each round so far.
    played: list[list[Pairing]]

    def stage(self, size: int) -> str:
        return f"{self.title} {_NAMES.get(size, f'round of {size}')}".strip().capitalize()

    def beaten_in(self, turn: int) -> list[str]:
        return [entrant for table in self.played[turn] for entrant in table.losers]


def _has_a_match(line: Line, present: Collection[str]) -> bool:
    return any(one in present and other in present for one, other in zip(line[::2], line[1::2], strict=False))


def _skip_rounds_of_byes(bracket: Bracket, present: Collection[str]) -> None:
    while len(bracket.lines[-1]) > 1 and not _has_a_match(bracket.lines[-1], present):
        bracket.played.append([])
        bracket.lines.append(_next_line(bracket.lines[-1], (), present))


def _bracket(title: str, seeds: Sequence[str], rounds: Sequence[DrawnRound], present: Collection[str]) -> Bracket:
    """A bracket's tables are those of entrants who are still in it, so other games can be among the `rounds`."""
    bracket = Bracket(title, [], [])
    for turn, drawn in enumerate(rounds):
        still_in = bracket.lines[-1] if bracket.lines else seeds
        own = [pairing for pairing in drawn if set(pairing.entrants).issubset(still_in)]
        if tables := tables_of(own):
            # Whoever is in a later round was still here, though they may have left by now.
            here = {*present, *(entrant for later in rounds[turn:] for one in later for entrant in one.entrants)}
            bracket.lines[:] = bracket.lines or [_first_line(seeds, tables)]
            _skip_rounds_of_byes(bracket, entrants_in(own))
            bracket.played.append(tables)
            bracket.lines.append(_next_line(bracket.lines[-1], own, here))
    bracket.lines[:] = bracket.lines or [_first_line([seed for seed in seeds if seed in present], ())]
    return bracket


class KnockOut(NamedTuple):
    #: Best first.
    seeds: Sequence[str]
    has_plate: bool = False
    has_third: bool = False
    #: Those who missed a cut. If there are any, the plate is theirs, and not the first round's losers'.
    others: Sequence[str] = ()

    def brackets(self, past: Sequence[DrawnRound], present: Collection[str]) -> list[Bracket]:
        main = _bracket("", self.seeds, past, present)
        # Of four, the first round's losers play for third.
        if not self.has_plate or (self.has_third and not self.others and len(main.lines[0]) == 4):
            return [main]
        losers = main.beaten_in(0) if main.played and not self.others else []
        drawn = Counter(entrant for one in past for pairing in one for entrant in pairing.entrants)
        drawn.subtract(losers)
        plate = [entrant for entrant in self.others or losers if entrant in present or drawn[entrant]]
        return [main, _bracket(PLATE, plate, past, present)] if plate[1:] else [main]

    def _for_third(self, main: Bracket, past: Sequence[DrawnRound], present: Collection[str]) -> Iterator[Pairing]:
        if self.has_third and len(main.lines[-1]) == 2 and main.played:
            beaten = [entrant for entrant in main.beaten_in(-1) if entrant in present]
            if len(beaten) == 1 < len(main.beaten_in(-1)):
                yield sit_out(beaten[0], THIRD_PLACE)
            elif len(beaten) == 2 and not Tallies(past).opposed[frozenset(beaten)]:
                yield Pairing(0, ((beaten[0],), (beaten[1],)), THIRD_PLACE)

    def _pairings(self, bracket: Bracket, present: Collection[str]) -> list[Pairing]:
        line = bracket.lines[-1]
        stage = bracket.stage(len(line))
        matches = [[one for one in two if one and one in present] for two in zip(line[::2], line[1::2], strict=False)]
        byes = sorted((two[0] for two in matches if len(two) == 1), key=[*self.seeds, *self.others].index)
        tables = [Pairing(0, ((two[0],), (two[1],)), stage) for two in matches if len(two) == 2]
        return [*tables, *(sit_out(entrant, stage) for entrant in byes)]

    def next_round(self, past: Sequence[DrawnRound], present: Collection[str]) -> DrawnRound:
        """Empty once all is decided. Whoever is no longer `present` gives their opponent a bye."""
        for table in tables_of(*past):
            if table.winner is None and table.stage != THIRD_PLACE and not set(table.entrants).isdisjoint(present):
                raise UkarecError(
                    f"{' v '.join(table.entrants)} has no winner, and a knock-out needs one. Have them play again, "
                    "or take both out of the entrants."
                )
        main, *plate = self.brackets(past, present)
        for bracket in (main, *plate):
            _skip_rounds_of_byes(bracket, present)
        third = self._for_third(main, past, present)
        return side_by_side([self._pairings(main, present), third, *(self._pairings(one, present) for one in plate)])
