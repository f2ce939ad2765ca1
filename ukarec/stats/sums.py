"""Add up the seats of the chosen games for each entrant."""

from operator import add
from typing import NamedTuple

from ukarec.analysis.summary import DRAW, LOSS, WIN
from ukarec.archive.listing import result_column
from ukarec.archive.selection import Selection
from ukarec.stats.entrants import PLAYERS, Entrant, Entrants, seating_in


class Sums(NamedTuple):
    """SQL expressions on the `seat` table, by name. Those of a side are the same in each of its seats."""

    of_a_side: dict[str, str]
    of_a_seat: dict[str, str]

    @property
    def names(self) -> list[str]:
        return [*self.of_a_side, *self.of_a_seat]


def result_sums(called_on_time: bool) -> Sums:
    """All that standings need. Each `..._known` is the number of records that tell the count."""
    result, loners = result_column(called_on_time), "coalesce(tallied_loners, lone_marches)"

    def if_finished(expression: str) -> str:
        # A tally or a total may have no result, but is of play that is over.
        return f"CASE WHEN {result} IS NOT NULL OR counts_as != 'game' THEN {expression} END"

    return Sums(
        {
            "games": "counts_as != 'total'",
            "tallies": f"counts_as = 'tally' AND {result} IS NULL",
            "night_totals": "counts_as = 'total'",
            "wins": f"{result} IS '{WIN}'",
            "draws": f"{result} IS '{DRAW}'",
            "losses": f"{result} IS '{LOSS}'",
            "walkovers": f"result IS '{WIN}' AND points_for IS NULL "
            "AND EXISTS (SELECT 1 FROM game g WHERE g.game = seat.game AND g.reason = 'forfeit')",
            "score_known": "points_for IS NOT NULL",
            "points_for": "points_for",
            "against_known": "points_against IS NOT NULL",
            "points_against": "points_against",
            "finished_for": if_finished("points_for"),
            "finished_against": if_finished("points_against"),
            "difference_known": if_finished("points_for - points_against IS NOT NULL"),
            "difference": if_finished("points_for - points_against"),
        },
        {
            "loners_tallied": "tallied_loners IS NOT NULL",
            "loners_made": loners,
            "finished_loners": if_finished(loners),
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
    night, source = ("night", "game JOIN seat USING (game)") if by_night else ("''", "seat")
    # Partners make no difference to a player's own sums, and grouping by them is slow.
    groups = "2, 9" if entrants is PLAYERS else "2, 3, 4, 5, 6, 7, 8, 1, 9"
    rows = selection.archive.execute(
        f"""SELECT {entrants.seating_columns}, seat = substr(side, 1, 1), {night},
            {sql_sums(sums.of_a_side | sums.of_a_seat)}
        FROM {source} WHERE {where or selection.chosen} GROUP BY {groups}"""
    )
    found: dict[tuple[Entrant, str], list[int]] = {}
    shared = len(sums.of_a_side)
    for row in rows:
        is_first, night, *counts = row[7:]
        for entrant, has_the_sides in entrants.of_seat(seating_in(selection, row), is_first):
            more = counts if has_the_sides else [0] * shared + counts[shared:]
            before = found.get((entrant, night))
            found[entrant, night] = list(map(add, before, more)) if before else more
    names = sums.names
    return {key: dict(zip(names, counts, strict=True)) for key, counts in found.items()}
