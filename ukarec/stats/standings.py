"""League tables."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from ukarec.archive.selection import Selection
from ukarec.errors import listed
from ukarec.stats.figures import Column, Table
from ukarec.stats.players import PARTNER, PLAYER, RECORD, in_name_order, meetings, record_of
from ukarec.stats.results import Entrant
from ukarec.stats.totals import OF_GAMES, notes_on, totals

#: Each tie-break, and how a note words it.
TIE_BREAKS = {
    "difference": "points difference",
    "points_for": "points for",
    "points_against": "fewest points against",
    "wins": "games won",
    "head_to_head": "games between those tied",
    "opponents": "the opponents' match points",
}


@dataclass(frozen=True)
class League:
    #: For a win, a draw and a loss. None makes the points scored the match points, as on a progressive night.
    match_points: tuple[float, float, float] | None = (2, 1, 0)
    tie_breaks: tuple[str, ...] = ("difference", "points_for")

    def earned(self, n: dict[str, int]) -> float:
        if self.match_points is None:
            return n["points_for"]
        total = sum(n[key] * worth for key, worth in zip(("wins", "draws", "losses"), self.match_points, strict=True))
        return int(total) if total == int(total) else round(total, 6)

    def __str__(self) -> str:
        first = "points scored"
        if self.match_points:
            first = "match points ({:g} for a win, {:g} for a draw, {:g} for a loss)".format(*self.match_points)
        return f"Ranked by {listed([first, *(TIE_BREAKS[name] for name in self.tie_breaks)], 'then')}."


class _Ranker:
    def __init__(self, selection: Selection, league: League, pairs: bool) -> None:
        self.league = league
        self.counts = {entrant: total.counts for entrant, total in totals(selection, pairs).items()}
        self.rivals: dict[Entrant, dict[Entrant, dict[str, int]]] = defaultdict(dict)
        if {"head_to_head", "opponents"} & set(league.tie_breaks):
            for (one, rival), counts in meetings(selection, pairs).items():
                self.rivals[one][rival] = counts

    def _merit(self, measure: str, entrant: Entrant, tied: set[Entrant]) -> float:
        n, rivals = self.counts[entrant], self.rivals[entrant]
        if measure == "head_to_head":
            return sum(met["wins"] - met["losses"] for rival, met in rivals.items() if rival in tied)
        if measure == "opponents":
            return sum(self.league.earned(self.counts[rival]) * met["games"] for rival, met in rivals.items())
        if measure == "match_points":
            return self.league.earned(n)
        if measure == "difference":
            return n["points_for"] - n["points_against"]
        return -n[measure] if measure == "points_against" else n[measure]

    def places(self, tied: set[Entrant], measures: tuple[str, ...]) -> list[set[Entrant]]:
        """Best first. Each measure parts only those whom the measures before it left level."""
        if len(tied) < 2 or not measures:
            return [tied]
        levels: dict[float, set[Entrant]] = defaultdict(set)
        for entrant in tied:
            levels[self._merit(measures[0], entrant, tied)].add(entrant)
        return [place for merit in sorted(levels, reverse=True) for place in self.places(levels[merit], measures[1:])]


def standings(selection: Selection, league: League, pairs: bool) -> Table:
    ranker = _Ranker(selection, league, pairs)
    rows: list[dict[str, Any]] = []
    for level in ranker.places(set(ranker.counts), ("match_points", *league.tie_breaks)):
        rank = len(rows) + 1
        for entrant in sorted(level, key=in_name_order):
            n = ranker.counts[entrant]
            row = {"rank": rank, **dict(zip(("player", "partner"), entrant, strict=False)), **record_of(n)}
            row["difference"] = n["points_for"] - n["points_against"] if n["score_known"] else None
            row["match_points"] = league.earned(n) if league.match_points or n["score_known"] else None
            rows.append(row)
    group = RECORD[0].group
    columns = [
        Column("rank", "Place", "count"),
        PLAYER,
        *[PARTNER] * pairs,
        *RECORD,
        Column("difference", "Diff", "count", group),
        Column("match_points", "Match points", "number", group),
    ]
    notes = [str(league), *notes_on(selection, *OF_GAMES)]
    return Table("Standings of pairs" if pairs else "Standings", columns, rows, notes)
