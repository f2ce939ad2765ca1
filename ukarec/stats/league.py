"""A club's way of counting its standings."""

from dataclasses import dataclass

from ukarec.model.errors import counted, listed
from ukarec.stats.teams import Squads

#: Each tie-break, and how a sentence words it.
TIE_BREAKS = {
    "difference": "points difference",
    "points_for": "points for",
    "points_against": "fewest points against",
    "wins": "games won",
    "head_to_head": "games between those tied",
    "opponents": "the opponents' match points",
    "loners": "loners made",
}
#: What a bye can add, other than a set number of points.
BYES = {
    "none": "nothing",
    "written": "the points written for it",
    "win": "a win's points",
    "average": "that night's average for a game",
}
PER_GAME, PER_MATCH = PER = ("game", "match")
RANKINGS = ("total", "average")
#: Whom a club's own table ranks, and the view that does so.
TABLES = {"players": "standings", "pairs": "pair-standings", "teams": "team-standings"}


@dataclass(frozen=True)
class League:
    """What a game earns in the standings, which games count, and what parts those who are level."""

    #: For a win, a draw and a loss. None makes the points scored the match points, as on a progressive night.
    match_points: tuple[float, float, float] | None = (2, 1, 0)
    tie_breaks: tuple[str, ...] = ("difference", "points_for")
    #: One of BYES, or the points that a bye is worth.
    bye: str | float = "none"
    #: How many of an entrant's nights count. None is all.
    best: int | None = None
    rank_by: str = "total"
    min_games: int = 0
    #: Whether a game that stops short goes to the side that is ahead.
    called_on_time: bool = False
    #: One of TABLES. None leaves it to the games: teams or pairs where partners are fixed, else players.
    table: str | None = None
    teams: Squads = ()
    #: When ranking by points scored, what the winners get for a forfeit with no score written.
    forfeit: float = 0
    #: Whether play-offs add match points and break ties, as other games do.
    count_playoffs: bool = False
    #: One of PER: what is won or lost. None is a game, unless all the games are of a draw that is played in matches.
    per: str | None = None

    @property
    def all_tie_breaks(self) -> tuple[str, ...]:
        """A table of matches goes by games won before anything that the club chooses."""
        return ("games_won", *self.tie_breaks) if self.per == PER_MATCH else self.tie_breaks

    def sentence(self, has_byes: bool = False, sets_playoffs_apart: bool = False) -> str:
        """How a table is counted, in one sentence."""
        first = "points scored" if self.match_points is None else "match points"
        if self.rank_by == "average":
            first += f" a {self.per or PER_GAME}" if self.match_points else " a game"
        if self.match_points:
            won = "a match won" if self.per == PER_MATCH else "a win"
            first += " ({1:g} for {0}, {2:g} for a draw, {3:g} for a loss)".format(won, *self.match_points)
        wordings = TIE_BREAKS | ({"games_won": "games won", "wins": "matches won"} if self.per == PER_MATCH else {})
        bye = BYES[self.bye] if isinstance(self.bye, str) else f"{self.bye:g}"
        if self.rank_by == "average" and self.bye != "none":
            bye += " and counts as a game in the average"
        clauses = [
            f"Ranked by {listed([first, *(wordings[name] for name in self.all_tie_breaks)], 'then')}",
            self.best and ("only the best night counts" if self.best == 1 else f"the best {self.best} nights count"),
            (has_byes or self.bye != "none") and f"a bye adds {bye}",
            self.match_points is None and self.forfeit and f"a forfeit with no score adds {self.forfeit:g}",
            self.called_on_time and "a game that stops short goes to the side ahead",
            sets_playoffs_apart and "play-offs add no points and break no ties",
            self.min_games and f"a place needs {counted(self.min_games, 'game')}",
        ]
        return "; ".join(clause for clause in clauses if isinstance(clause, str)) + "."
