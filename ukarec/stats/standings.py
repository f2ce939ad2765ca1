"""League tables: of players, pairs or teams; with a column a night; and of loners."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import fsum, inf
from typing import Any

from ukarec.archive.selection import Selection
from ukarec.model.errors import counted
from ukarec.stats.earnings import Accounts
from ukarec.stats.entrants import PAIRS, PLAYERS, Entrant, Entrants, in_name_order
from ukarec.stats.figures import DROPPED, Column, StatsTable
from ukarec.stats.finals import Champion, champions
from ukarec.stats.league import League
from ukarec.stats.players import RECORD, meetings, record_of
from ukarec.stats.teams import Teams
from ukarec.stats.totals import OF_GAMES, coverage, notes_on

_GROUP = RECORD[0].group
_RANK = Column("rank", "Place", "count")
_MATCH_POINTS = Column("match_points", "Match points", "number", _GROUP)
_AVERAGE = Column("average", "Average", "number", _GROUP)
_LONERS = Column("lone_marches", "Loners made", "count", _GROUP)
_MOST_CHAMPIONS = 3


def entrants_of(selection: Selection, league: League, table: str) -> Entrants:
    """The entrants of one of a league's TABLES."""
    return teams_of(selection, league) if table == "teams" else PAIRS if table == "pairs" else PLAYERS


def teams_of(selection: Selection, league: League) -> Teams:
    if (key := f"teams {league.teams}") not in selection.memo:
        selection.memo[key] = Teams(selection, league.teams)
    teams: Teams = selection.memo[key]
    return teams


class Ranking:
    """The entrants of some games in the order of a league."""

    def __init__(self, selection: Selection, league: League, table: str, by_night: bool = False) -> None:
        found = coverage(selection)
        #: Whether points scored stand in for match points, because no score tells who won.
        self._by_points_alone = (
            bool(league.match_points) and found["tallies"] + found["night_totals"] == found["games"] > 0
        )
        league = replace(league, match_points=None) if self._by_points_alone else league
        self.selection, self.league, self.table = selection, league, table
        self.entrants = entrants_of(selection, league, table)
        self.accounts = Accounts(selection, league, self.entrants, by_night)
        self.name_columns = [Column(key, key.title(), "text") for key in self.entrants.keys]

    @cached_property
    def _rivals(self) -> dict[Entrant, dict[Entrant, Counter[str]]]:
        rivals: dict[Entrant, dict[Entrant, Counter[str]]] = defaultdict(dict)
        for (one, rival), counts in meetings(self.selection, self.entrants, self.league.called_on_time).items():
            rivals[one][rival] = counts
        return rivals

    def _merit(self, measure: str, entrant: Entrant, tied: set[Entrant]) -> float:
        account = self.accounts[entrant]
        if measure == "head_to_head":
            return sum(met["wins"] - met["losses"] for rival, met in self._rivals[entrant].items() if rival in tied)
        if measure == "opponents":
            met = self._rivals[entrant].items()
            return round(fsum((self.accounts[rival].points or 0) * n["games"] for rival, n in met), 6)
        if measure == "total":
            return account.points or 0
        if measure == "average":
            return -inf if account.average is None else account.average
        count = account.counts["loners_made" if measure == "loners" else measure]
        return -count if measure == "points_against" else count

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

    def rows(self, *measures: str) -> Iterator[tuple[Entrant, dict[str, Any]]]:
        """Each entrant in order, with the cells that place and name it. Those with no place come last."""
        placed, done = set(filter(self._has_a_place, self.accounts)), 0
        for group in (placed, self.accounts.keys() - placed):
            for level in self._levels(group, measures or (self.league.rank_by, *self.league.tie_breaks)):
                rank, done = done + 1 if group is placed else None, done + len(level)
                for entrant in sorted(level, key=in_name_order):
                    yield entrant, {"rank": rank, **dict(zip(self.entrants.keys, entrant, strict=True))}

    @cached_property
    def champions(self) -> list[Champion]:
        return champions(self.selection, self.entrants, self.league.called_on_time)

    def _champion_notes(self) -> Iterator[str]:
        for one in [one for one in self.champions if one.entrants][-_MOST_CHAMPIONS:]:
            occasion = ", ".join(dict.fromkeys(filter(None, (one.event, one.night)))) if self.champions[1:] else ""
            yield f"Champion{f' ({occasion})' * bool(occasion)}: {one.name}, by winning the final."

    def _notes_on_games(self) -> Iterator[str]:
        selection, league = self.selection, self.league
        lacks = set(OF_GAMES) - ({"only_teams", "guests"} if self.table == "teams" else set())
        yield from notes_on(
            selection, *(lacks ^ {"undecided", "undecided_on_time"} if league.called_on_time else lacks)
        )
        if self._by_points_alone:
            yield "No score here tells who won, so the points scored are the match points."
        if unclear := sum(not one.entrants for one in self.champions):
            yield f"With no one winner in this table, so giving no champion: {counted(unclear, 'final')}."
        if isinstance(self.entrants, Teams):
            yield from self.entrants.notes()
        elif self.table == "pairs" and teams_of(selection, league).have_substitutes:
            yield "A pair with a substitute has a row of its own here. The team standings keep it in its place."

    def _notes_on_counting(self) -> Iterator[str]:
        selection, league, accounts = self.selection, self.league, self.accounts
        if accounts.unvalued_byes:
            why = "no points written" if league.bye == "written" else "no game that night to take an average of"
            yield f"With {why}, so adding nothing: {counted(accounts.unvalued_byes, 'bye')}."
        if league.match_points is None and not league.forfeit and (forfeits := coverage(selection)["forfeits"]):
            yield f"Forfeited, so worth only the points written: {counted(forfeits, 'game')}."
        if league.rank_by == "average" and (unknown := sum(one.average is None for one in accounts.values())):
            yield f"With no average that the records can tell, so given no place: {unknown:,}."
        if league.best and any("" in one.nights for one in accounts.values()):
            yield "Games with no date and no event are taken as one night."

    def titled(self, title: str, columns: list[Column], rows: list[dict[str, Any]]) -> StatsTable:
        title += f" of {self.table}" * (self.table != "players")
        sentence, won = self.league.sentence(self.accounts.has_byes), list(self._champion_notes())
        notes = [sentence, *won, *self._notes_on_games(), *self._notes_on_counting()]
        return StatsTable(title, [_RANK, *self.name_columns, *columns], rows, notes, sentence, won)


def standings(selection: Selection, league: League, table: str) -> StatsTable:
    """A row for each entrant of one of TABLES. Byes, loners, an average and the champion show where they apply."""
    ranking, rows = Ranking(selection, league, table), []
    winners = {entrant for champion in ranking.champions for entrant in champion.entrants}
    for entrant, row in ranking.rows():
        account = ranking.accounts[entrant]
        n = account.counts
        rows.append(
            row
            | record_of(n)
            | {"difference": n["difference"] if n["difference_known"] else None, "match_points": account.points}
            | {"average": account.average, "byes": account.byes, "champion": entrant in winners}
            | {"lone_marches": n["loners_made"] if n["loners_known"] else None}
        )
    tallied = any(account.counts["loners_tallied"] for account in ranking.accounts.values())
    columns = [
        *RECORD,
        Column("difference", "Diff", "count", _GROUP),
        _MATCH_POINTS,
        *[_AVERAGE] * (league.rank_by == "average"),
        *[Column("byes", "Byes", "count", _GROUP)] * any(row["byes"] for row in rows),
        *[_LONERS] * (tallied or "loners" in league.tie_breaks),
        *[Column("champion", "Champion", "flag", _GROUP)] * bool(winners),
    ]
    return ranking.titled("Standings", columns, rows)


def nights(selection: Selection, league: League, table: str) -> StatsTable:
    """The standings with each night's match points in a column named after it. An absence is None."""
    ranking = Ranking(selection, league, table, by_night=True)
    totals = [_MATCH_POINTS, *[_AVERAGE] * (league.rank_by == "average"), Column(DROPPED, "Dropped", "columns", _GROUP)]
    taken = {column.name for column in (_RANK, *ranking.name_columns, *totals, _AVERAGE)}
    counted_nights = {night for account in ranking.accounts.values() for night in account.nights}
    every = filter(counted_nights.__contains__, selection.nights)
    names = {night: f"event {night}" if night in taken else night or "undated" for night in every}
    rows = []
    for entrant, row in ranking.rows():
        account = ranking.accounts[entrant]
        row |= dict.fromkeys(names.values()) | {names[night]: one.points for night, one in account.nights.items()}
        dropped = [names[night] for night in account.dropped]
        rows.append(row | {"match_points": account.points, "average": account.average, DROPPED: dropped})
    columns = [Column(name, name, "number", _GROUP) for name in names.values()]
    return ranking.titled("Nights", [*columns, *totals], rows)


def loners(selection: Selection) -> StatsTable:
    """The players by their loners made, whether the hands show them or the table tallied them."""
    ranking = Ranking(selection, League(), "players")
    rows = []
    for entrant, row in ranking.rows("loners"):
        n = ranking.accounts[entrant].counts
        told = {"lone_marches": n["loners_made"]} if n["loners_known"] else {"rank": None, "lone_marches": None}
        rows.append(row | {"games": record_of(n)["games"]} | told)
    rows.sort(key=lambda row: row["rank"] is None)
    sentence = "Ranked by loners made: lone hands that took all five tricks, or that the table tallied."
    notes = [sentence, *notes_on(selection, "with_errors", "unnamed", "guests", "no_maker", pools=False)]
    return StatsTable("Loners", [_RANK, *ranking.name_columns, RECORD[0], _LONERS], rows, notes, sentence)


def usual_table(selection: Selection, league: League) -> str:
    """Which of TABLES a club pins up: the one that it has chosen, or else the one that suits its games."""
    if league.table:
        return league.table
    found = coverage(selection)
    if found["tallies"] or found["night_totals"]:
        return "teams" if found["only_teams"] else "players"
    teams = teams_of(selection, league)
    return "players" if not teams.are_fixed else "pairs" if teams.are_plain_pairs else "teams"
