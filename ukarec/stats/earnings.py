"""The match points that each entrant earned, night by night."""

from collections import Counter
from dataclasses import dataclass, field
from math import fsum
from typing import NamedTuple

from ukarec.analysis.summary import DRAW, LOSS, WIN
from ukarec.archive.derived import IS_PLAYOFF
from ukarec.archive.selection import Selection
from ukarec.model.errors import Suggestion, UkarecError
from ukarec.stats.adjustments import adjustments
from ukarec.stats.entrants import PLAYERS, Entrant, Entrants
from ukarec.stats.league import PER_MATCH, League
from ukarec.stats.matches import as_matches
from ukarec.stats.results import results
from ukarec.stats.sums import Sums, result_sums, summed
from ukarec.stats.totals import coverage, kept_counts

_ENDINGS = {WIN: "wins", DRAW: "draws", LOSS: "losses"}
_PLAYOFFS = f"SELECT game FROM game WHERE {IS_PLAYOFF}"
_TARGET = "(SELECT target FROM game g WHERE g.game = seat.game)"
_OF_BYES = Sums(
    {
        "byes": "1",
        "written": "points_for",
        "unwritten": "points_for IS NULL",
        "targets": _TARGET,
        "no_target": f"{_TARGET} IS NULL",
    },
    {},
)
_NO_GAMES, _NO_BYES = dict.fromkeys(result_sums(False).names, 0), dict.fromkeys(_OF_BYES.names, 0)


def tidy(points: float) -> float:
    """Points without the noise of arithmetic, and as a whole number if they are one."""
    points = round(points, 6)
    return int(points) if points == int(points) else points


class Earned(NamedTuple):
    """Match points, or None if the records cannot tell; and the games and byes that gave them, if that is known."""

    points: float | None
    games: int | None


@dataclass
class Account:
    """One entrant's counts, and what each night earned in turn. Nights not told apart are one."""

    #: Of all games.
    counts: Counter[str] = field(default_factory=Counter)
    #: Of the games that count, for tie-breaks: none of a dropped night, and no play-off that is set apart.
    deciding: Counter[str] = field(default_factory=Counter)
    byes: int = 0
    nights: dict[str, Earned] = field(default_factory=dict)
    counts_by_night: dict[str, dict[str, int]] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)
    points: float | None = None
    average: float | None = None
    #: Match points given, or below zero taken off. They are in `points`, whichever nights are dropped.
    adjustment: int = 0

    @property
    def has_points_that_break_no_tie(self) -> bool:
        deciding = self.deciding["finished_for"], self.deciding["finished_against"]
        return deciding != (self.counts["points_for"], self.counts["points_against"])

    def close(self, best: int | None) -> None:
        """Drop all but the best nights, and add up the rest. Of two equal nights the later is dropped."""
        told = [(night, one.points) for night, one in self.nights.items() if one.points is not None]
        told.sort(key=lambda night: -night[1])
        kept, turns = told[:best], {night: turn for turn, night in enumerate(self.nights)}
        self.dropped = sorted((night for night, _ in told[len(kept) :]), key=turns.__getitem__)
        self.points = tidy(fsum(points for _, points in kept)) if kept or not self.nights else None
        if self.adjustment:
            self.points = tidy((self.points or 0) + self.adjustment)
        for night, n in self.counts_by_night.items():
            self.counts.update(n)
            if night not in self.dropped:
                self.deciding.update(n)
        games = [self.nights[night].games for night, _ in kept]
        if self.points is not None and None not in games and any(games):
            self.average = tidy(self.points / sum(filter(None, games)))


def _of_games(league: League, n: dict[str, int]) -> Earned:
    if league.match_points is None:
        walkovers = n["walkovers"] if league.forfeit else 0
        points, games = n["points_for"] + walkovers * league.forfeit, n["score_known"] + walkovers
        return Earned(points if games else None, None if n["night_totals"] else games)
    if n["games"] == n["tallies"]:
        return Earned(None, 0)
    endings = [n[name] for name in _ENDINGS.values()]
    return Earned(fsum(map(lambda count, worth: count * worth, endings, league.match_points)), sum(endings))


def _of_byes(league: League, byes: dict[str, int], played: Earned) -> Earned:
    """What the byes of a night add, and how many of them could be given a value."""
    count = byes["byes"]
    if not count:
        return Earned(0, 0)
    if not isinstance(league.bye, str):
        return Earned(count * league.bye, count)
    if league.bye == "written":
        return Earned(byes["written"], count - byes["unwritten"])
    if league.bye == "average":
        return Earned(count * (played.points or 0) / played.games, count) if played.games else Earned(0, 0)
    if league.match_points:
        return Earned(count * league.match_points[0], count)
    if byes["no_target"]:
        raise UkarecError(
            "A bye cannot be given a win's points, since these games have no target score and the ranking is by "
            "points scored. Say what a bye is worth.",
            suggestion=Suggestion("bye", ("written", "average", "10")),
        )
    return Earned(byes["targets"], count)


class Accounts(dict[Entrant, Account]):
    """Everyone's account. An entrant with nothing but byes has one only if byes count."""

    def __init__(self, selection: Selection, league: League, entrants: Entrants, by_night: bool = False) -> None:
        self._selection, self._league, self._entrants = selection, league, entrants
        found = coverage(selection)
        #: Whether there are play-offs that earn nothing. With no other games, they are what is ranked.
        self.sets_playoffs_apart = not league.count_playoffs and 0 < found["playoffs"] < found["games"]
        has_only_playoffs = 0 < found["playoffs"] == found["games"]
        #: An SQL condition for the games and byes that earn match points.
        self.counted = "1" if league.count_playoffs or has_only_playoffs else f"game NOT IN ({_PLAYOFFS})"
        #: Those on which anybody could earn points, earliest first.
        self.nights: list[str] = []
        #: Byes that should count, but have nothing written or no games that night to take an average of.
        self.unvalued_byes = 0
        self._enter_nights(by_night or bool(league.best) or league.bye == "average")
        if self.sets_playoffs_apart:
            playoffs = f"{selection.chosen} AND game IN ({_PLAYOFFS})"
            for (entrant, _), n in self._sums(False, playoffs).items():
                self.setdefault(entrant, Account()).counts.update(n)
        self.adjusted = list(adjustments(selection, entrants))
        for one in self.adjusted:
            self.setdefault(one.entrant, Account()).adjustment += one.points
        byes = summed(selection, entrants, _OF_BYES, where=selection.byes)
        self.has_byes = bool(byes)
        for entrant, account in self.items():
            account.byes = byes.get((entrant, ""), _NO_BYES)["byes"]
            account.close(league.best)

    def _sums(self, by_night: bool, where: str | None) -> dict[tuple[Entrant, str], dict[str, int]]:
        """In a table of matches, the wins, draws and losses are of those."""
        selection, on_time = self._selection, self._league.called_on_time
        sums = summed(selection, self._entrants, result_sums(on_time), by_night, where)
        if self._league.per == PER_MATCH:
            for n in sums.values():
                n |= {"games_won": n["wins"], "matches": 0} | dict.fromkeys(_ENDINGS.values(), 0)
            for match in as_matches(selection, results(selection, self._entrants, on_time, where or "1")):
                for entrant, result in ((one, side.result) for side in match.sides for one in side.entrants if one):
                    n = sums[entrant, match.night if by_night else ""]
                    n["matches"] += 1
                    if result:
                        n[_ENDINGS[result]] += 1
        return sums

    def _counted_games(self, by_night: bool) -> dict[tuple[Entrant, str], dict[str, int]]:
        selection, on_time = self._selection, self._league.called_on_time
        where = f"{selection.chosen} AND {self.counted}" if self.sets_playoffs_apart else None
        is_plain = self._entrants is PLAYERS and not (by_night or where or self._league.per == PER_MATCH)
        if is_plain and (kept := kept_counts(selection, on_time)):
            return {(one, ""): n for one, n in kept.items()}
        return self._sums(by_night, where)

    def _enter_nights(self, by_night: bool) -> None:
        selection, league, games = self._selection, self._league, self._counted_games(by_night)
        byes = {}
        if league.bye != "none":
            byes = summed(selection, self._entrants, _OF_BYES, by_night, f"{selection.byes} AND {self.counted}")
        turns = {night: turn for turn, night in enumerate(selection.nights if by_night else [""])}
        keys = sorted(games | byes, key=lambda key: turns[key[1]])
        self.nights = list(dict.fromkeys(night for _, night in keys))
        for entrant, night in keys:
            n, bye = games.get((entrant, night), _NO_GAMES), byes.get((entrant, night), _NO_BYES)
            account = self.get(entrant) or self.setdefault(entrant, Account())
            account.nights[night], account.counts_by_night[night] = self._earned(league, n, bye), n

    def _earned(self, league: League, n: dict[str, int], byes: dict[str, int]) -> Earned:
        played = _of_games(league, n)
        points, valued = _of_byes(league, byes, played)
        self.unvalued_byes += byes["byes"] - (valued or 0)
        if not valued:
            return played._replace(points=played.points and tidy(played.points))
        return Earned(
            tidy((played.points or 0) + (points or 0)), None if played.games is None else played.games + valued
        )
