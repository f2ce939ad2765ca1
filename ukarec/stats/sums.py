"""Add up the seats of the chosen games for each entrant."""

from operator import add
from typing import NamedTuple

from ukarec.analysis.facts.seats import DRAW, LOSS, WIN
from ukarec.archive.selection import Selection
from ukarec.stats.entrants import PLAYERS, Entrant, Entrants


class Sums(NamedTuple):
    """SQL expressions on the `seat` table, by name. Those of a side are the same in each of its seats."""

    of_a_side: dict[str, str]
    of_a_seat: dict[str, str]

    @property
    def names(self) -> list[str]:
        return [*self.of_a_side, *self.of_a_seat]


_ENDINGS = {"wins": WIN, "draws": DRAW, "losses": LOSS}
#: All that standings need. Each `..._known` is the number of records that tell the count.
RESULTS = Sums(
    {
        "games": "counts_as != 'total'",
        "tallies": "counts_as = 'tally'",
        "night_totals": "counts_as = 'total'",
        **{name: f"result IS '{ending}'" for name, ending in _ENDINGS.items()},
        **{f"{name}_on_time": f"on_time IS '{ending}'" for name, ending in _ENDINGS.items()},
        "walkovers": f"result IS '{WIN}' AND points_for IS NULL "
        "AND EXISTS (SELECT 1 FROM game g WHERE g.game = seat.game AND g.reason = 'forfeit')",
        "score_known": "points_for IS NOT NULL",
        "points_for": "points_for",
        "against_known": "points_against IS NOT NULL",
        "points_against": "points_against",
        "difference_known": "points_for - points_against IS NOT NULL",
        "difference": "points_for - points_against",
    },
    {
        "loners_tallied": "tallied_loners IS NOT NULL",
        "loners_made": "coalesce(tallied_loners, lone_marches)",
        "loners_known": "tallied_loners IS NOT NULL OR lone_march_known > 0 "
        "OR (maker_known > 0 AND loners = 0 AND alone_known = calls)",
    },
)


def sql_sums(expressions: dict[str, str]) -> str:
    return ", ".join(f"coalesce(sum({expression}), 0)" for expression in expressions.values())


def summed(
    selection: Selection, entrants: Entrants, sums: Sums, by_night: bool = False, where: str | None = None
) -> dict[tuple[Entrant, str], dict[str, int]]:
    """The sums for each entrant and night. Unless `by_night`, the night is empty. `where` replaces the chosen games."""
    people, shared = selection.people.by_spelling, len(sums.of_a_side)
    seating = "1, spelling, NULL, NULL, NULL, 1"
    if entrants is not PLAYERS:
        seating = "length(side), spelling, partner, third, team, seat = substr(side, 1, 1)"
    night, source = ("night", "game JOIN seat USING (game)") if by_night else ("''", "seat")
    rows = selection.archive.execute(
        f"""SELECT {night}, {seating}, {sql_sums(sums.of_a_side | sums.of_a_seat)} FROM {source}
        WHERE {where or selection.chosen} GROUP BY {"3, 1" if entrants is PLAYERS else "3, 4, 5, 6, 7, 2, 1"}"""
    )
    found: dict[tuple[Entrant, str], list[int]] = {}
    for night, size, own, partner, third, team, is_first, *counts in rows:
        line_up = tuple([number and people[number].label for number in (own, partner, third)[:size]])
        for entrant, has_the_sides in entrants.of_seat(line_up, team, is_first):
            more = counts if has_the_sides else [0] * shared + counts[shared:]
            before = found.get((entrant, night))
            found[entrant, night] = list(map(add, before, more)) if before else more
    names = sums.names
    return {key: dict(zip(names, counts, strict=True)) for key, counts in found.items()}
