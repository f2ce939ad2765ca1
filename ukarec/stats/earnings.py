"""The match points that each entrant earned, night by night."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import fsum
from typing import NamedTuple

from ukarec.archive.selection import Selection
from ukarec.model.errors import Suggestion, UkarecError
from ukarec.stats.entrants import PLAYERS, Entrant, Entrants
from ukarec.stats.league import League
from ukarec.stats.sums import RESULTS, Sums, summed
from ukarec.stats.totals import kept_counts

_ENDINGS = ("wins", "draws", "losses")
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
_NO_GAMES, _NO_BYES = dict.fromkeys(RESULTS.names, 0), dict.fromkeys(_OF_BYES.names, 0)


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
    """One entrant's counts over all nights, and what each night earned in turn. Nights not told apart are one."""

    counts: dict[str, int]
    byes: int = 0
    nights: dict[str, Earned] = field(default_factory=dict)
    dropped: list[str] = field(default_factory=list)
    points: float | None = None
    average: float | None = None

    def close(self, best: int | None) -> None:
        """Drop all but the best nights, and add up the rest. Of two equal nights the later is dropped."""
        told = [(night, one.points) for night, one in self.nights.items() if one.points is not None]
        told.sort(key=lambda night: -night[1])
        kept, turns = told[:best], {night: turn for turn, night in enumerate(self.nights)}
        self.dropped = sorted((night for night, _ in told[len(kept) :]), key=turns.__getitem__)
        self.points = tidy(fsum(points for _, points in kept)) if kept else None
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
    endings = [n[name] for name in _ENDINGS]
    return Earned(fsum(map(lambda count, worth: count * worth, endings, league.match_points)), sum(endings))


def _of_byes(league: League, byes: dict[str, int], played: Earned) -> Earned:
    """What the byes of a night add, and how many of them could be given a value."""
    count = byes["byes"]
    if not count or league.bye == "none":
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


def _with_games_on_time(n: dict[str, int]) -> dict[str, int]:
    return n | {name: n[name] + n[f"{name}_on_time"] for name in _ENDINGS}


class Accounts(dict[Entrant, Account]):
    """Everyone's account. An entrant with nothing but byes has one only if byes count."""

    def __init__(self, selection: Selection, league: League, entrants: Entrants, by_night: bool = False) -> None:
        by_night = by_night or bool(league.best) or league.bye == "average"
        kept = kept_counts(selection) if entrants is PLAYERS and not by_night else None
        games = {(one, ""): n for one, n in kept.items()} if kept else summed(selection, entrants, RESULTS, by_night)
        byes = summed(selection, entrants, _OF_BYES, by_night, selection.byes)
        self.has_byes = bool(byes)
        #: Byes that should count, but have nothing written or no games that night to take an average of.
        self.unvalued_byes = 0
        counts: dict[Entrant, list[dict[str, int]]] = defaultdict(list)
        turns = {night: turn for turn, night in enumerate(selection.nights if by_night else [""])}
        for key in sorted(games if league.bye == "none" else games | byes, key=lambda key: turns[key[1]]):
            entrant, night = key
            n = _with_games_on_time(games.get(key, _NO_GAMES)) if league.called_on_time else games.get(key, _NO_GAMES)
            counts[entrant].append(n)
            account = self.get(entrant) or self.setdefault(entrant, Account({}))
            account.nights[night] = self._earned(league, n, byes.get(key, _NO_BYES))
        for (entrant, _), bye in byes.items():
            if entrant in self:
                self[entrant].byes += bye["byes"]
        for entrant, account in self.items():
            account.counts = {name: sum([n[name] for n in counts[entrant]]) for name in RESULTS.names}
            account.close(league.best)

    def _earned(self, league: League, n: dict[str, int], byes: dict[str, int]) -> Earned:
        played = _of_games(league, n)
        points, valued = _of_byes(league, byes, played)
        self.unvalued_byes += byes["byes"] - (valued or 0) if league.bye != "none" else 0
        if not valued:
            return played._replace(points=played.points and tidy(played.points))
        return Earned(
            tidy((played.points or 0) + (points or 0)), None if played.games is None else played.games + valued
        )
