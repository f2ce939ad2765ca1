"""The order of a league's entrants. Every ranked table is a view of one Ranking."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import fsum, inf
from typing import Any

from ukarec.analysis.summary import LOSS, WIN
from ukarec.archive.selection import Selection
from ukarec.stats.earnings import Accounts
from ukarec.stats.entrants import Entrant, Entrants, in_name_order
from ukarec.stats.figures import SECTION
from ukarec.stats.finals import Champion, champions
from ukarec.stats.league import PER_MATCH, League
from ukarec.stats.matches import as_matches
from ukarec.stats.results import results
from ukarec.stats.sections import sections_of_entrants
from ukarec.stats.totals import coverage

#: The count that each of these tie-breaks goes by.
_TIE_BREAK_COUNTS = {
    "difference": "difference",
    "points_for": "finished_for",
    "wins": "wins",
    "games_won": "games_won",
    "loners": "finished_loners",
}


def _is_played_in_matches(selection: Selection) -> bool:
    if not any(event.competition for event in selection.events.values()):
        return False
    drawn = [selection.competition_of(night) for night in selection.games_by_night]
    return bool(drawn) and all(one and one.is_in_matches for one in drawn)


class Ranking:
    def __init__(self, selection: Selection, league: League, entrants: Entrants, by_night: bool = False) -> None:
        found = coverage(selection)
        #: Whether points scored stand in for match points, because no score tells who won.
        self.by_points_alone = (
            bool(league.match_points) and found["tallies"] + found["night_totals"] == found["games"] > 0
        )
        league = replace(league, match_points=None) if self.by_points_alone else league
        if league.per is None and _is_played_in_matches(selection):
            league = replace(league, per=PER_MATCH)
        self.selection, self.league, self.entrants = selection, league, entrants
        self.accounts = Accounts(selection, league, entrants, by_night)

    @cached_property
    def _rivals(self) -> dict[Entrant, Counter[tuple[Entrant, str]]]:
        """How often each entrant had each result against each other, in finished games on its nights that count."""
        rivals: dict[Entrant, Counter[tuple[Entrant, str]]] = defaultdict(Counter)
        games = results(self.selection, self.entrants, self.league.called_on_time, self.accounts.counted)
        for played in as_matches(self.selection, games) if self.league.per == PER_MATCH else games:
            for one, rival, own, _ in played.encounters():
                if own.result and played.night not in self.accounts[one].dropped:
                    rivals[one][rival, own.result] += 1
        return rivals

    def _merit(self, measure: str, entrant: Entrant, tied: set[Entrant]) -> float:
        account = self.accounts[entrant]
        match measure:
            case "total":
                return account.points or 0
            case "average":
                return -inf if account.average is None else account.average
            case "loners_made":
                return account.counts["loners_made"]
            case "head_to_head":
                met = self._rivals[entrant]
                return sum(met[rival, WIN] - met[rival, LOSS] for rival in {rival for rival, _ in met} & tied)
            case "opponents":
                met = self._rivals[entrant]
                return round(fsum((self.accounts[rival].points or 0) * n for (rival, _), n in met.items()), 6)
            case "points_against":
                return -account.deciding["finished_against"]
        return account.deciding[_TIE_BREAK_COUNTS[measure]]

    def _levels(self, tied: set[Entrant], measures: tuple[str, ...]) -> list[set[Entrant]]:
        """Those who share each place, best first. A measure parts only those whom earlier ones left level."""
        if len(tied) < 2 or not measures:
            return [tied]
        levels: dict[float, set[Entrant]] = defaultdict(set)
        for entrant in tied:
            levels[self._merit(measures[0], entrant, tied)].add(entrant)
        return [level for merit in sorted(levels, reverse=True) for level in self._levels(levels[merit], measures[1:])]

    def _has_a_place(self, entrant: Entrant) -> bool:
        account, league = self.accounts[entrant], self.league
        return account.counts["games"] >= league.min_games and (
            league.rank_by == "total" or account.average is not None
        )

    @cached_property
    def sections(self) -> dict[Entrant, str]:
        return sections_of_entrants(self.selection, self.entrants)

    def _in_order(self, entrants: set[Entrant], measures: tuple[str, ...]) -> Iterator[tuple[Entrant, int | None]]:
        placed, done = set(filter(self._has_a_place, entrants)), 0
        for group in (placed, entrants - placed):
            for level in self._levels(group, measures):
                rank, done = done + 1 if group is placed else None, done + len(level)
                yield from ((entrant, rank) for entrant in sorted(level, key=in_name_order))

    def rows(self, *measures: str) -> Iterator[tuple[Entrant, dict[str, Any]]]:
        """Each entrant in order, with the cells that place and name it. Those with no place come last.

        By the league's own measures, each section is ranked by itself.
        """
        sections = {} if measures else self.sections
        by_section: dict[str | None, set[Entrant]] = defaultdict(set)
        for entrant in self.accounts:
            by_section[sections.get(entrant)].add(entrant)
        for section in sorted(by_section, key=lambda name: (name is None, len(name or ""), name)):
            cells = {SECTION: section} if sections else {}
            order = measures or (self.league.rank_by, *self.league.all_tie_breaks)
            for entrant, rank in self._in_order(by_section[section], order):
                yield entrant, {**cells, "rank": rank, **dict(zip(self.entrants.keys, entrant, strict=True))}

    @cached_property
    def champions(self) -> list[Champion]:
        return champions(self.selection, self.entrants, self.league.called_on_time)
