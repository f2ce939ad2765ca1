"""The few things in a report that people will talk about."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ukarec.app.standings.club_tables import Row, entrant_name
from ukarec.model.errors import counted, listed
from ukarec.model.rounding import half_up

# An honour that more than this many share is none.
_MOST_SHARING = 4
_FEWEST_CALLS, _FEWEST_GAMES_TOGETHER = 5, 2


class Highlight(NamedTuple):
    title: str
    who: str
    what: str


def _best(title: str, rows: list[Row], merit: Callable[[Row], float], what: Callable[[Row], str]) -> list[Highlight]:
    """Those with the most merit, if that is above nothing."""
    most = max(map(merit, rows), default=0)
    best = [row for row in rows if merit(row) == most]
    if most <= 0 or len(best) > _MOST_SHARING or len(best) == len(rows):
        return []
    deeds = list(dict.fromkeys(map(what, best)))
    return [Highlight(title, listed(map(entrant_name, best)), "; ".join(deeds))]


def _most(title: str, rows: list[Row], column: str, what: str, fewest: int = 1) -> list[Highlight]:
    def count(row: Row) -> int:
        return row[column] if (row[column] or 0) >= fewest else 0

    def deed(row: Row) -> str:
        return what.format(row[column], times={1: "once", 2: "twice"}.get(row[column], f"{row[column]:,} times"))

    return _best(title, rows, count, deed)


def _surest(title: str, rows: list[Row], column: str, what: str, fewest: int) -> list[Highlight]:
    """The best at a rate, by the low end of the interval, so that luck does not beat a steady season."""

    def deed(row: Row) -> str:
        rate = row[column]
        return f"{what.format(f'{round(rate.value * rate.n):,} of {rate.n:,}')} ({half_up(rate.value, 2):.0%})"

    return _best(title, rows, lambda row: row[column].low if row[column] and row[column].n >= fewest else 0, deed)


def _record(row: Row) -> str:
    if row["wins"] is None or row["games"] is None:
        return counted(row["match_points"] or 0, "point")
    if "matches" in row:
        return f"Won {row['wins']:,} of {row['matches']:,} in matches"
    return f"Won {row['wins']:,} of {counted(row['games'], 'game')}"


def highlights(standings: list[Row], players: list[Row], pairs: list[Row]) -> Iterator[Highlight]:
    yield from _best("Top of the table", standings, lambda row: row["rank"] == 1, _record)
    yield from _surest("Best partnership", pairs, "win_rate", "Won {} together", _FEWEST_GAMES_TOGETHER)
    yield from _most("Longest winning run", players, "best_streak", "{:,} games in a row", fewest=2)
    yield from _most("Most points", players, "points_for", "{:,} scored")
    yield from _surest("Surest caller", players, "success_rate", "Made {} calls", _FEWEST_CALLS)
    yield from _surest("Best defence", players, "defence_rate", "Euchred the makers in {} hands", _FEWEST_CALLS)
    yield from _most("Most marches", players, "marches", "All five tricks, {times}")
    yield from _most("Most lone marches", players, "lone_marches", "All five tricks, {times}")
