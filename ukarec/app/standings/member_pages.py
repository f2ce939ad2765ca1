"""What a club's members look for: the latest night, this season, and their own page."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ukarec import stats
from ukarec.analysis.facts.seats import DRAW, LOSS, WIN
from ukarec.app.club.settings import Club
from ukarec.app.standings.scope import night_text
from ukarec.app.standings.season import Row, club_standings
from ukarec.archive.connection import Archive
from ukarec.archive.selection import Filters, Selection
from ukarec.model.names import name_key
from ukarec.stats.figures import rate
from ukarec.stats.history import Occasion, Seat, days_played, last_night, seatings
from ukarec.stats.league import TABLES
from ukarec.stats.standings import entrants_of, teams_of, usual_table

_GAMES_OF_FORM = 10


class Night(NamedTuple):
    """`name` is the day in words, or else the event. It is empty for games with neither."""

    name: str
    selection: Selection
    standings: stats.StatsTable


def night_of(selection: Selection, league: stats.League, night: str) -> Night:
    """One night's table, of the same entrants as the season's. Every game counts, and everyone has a place."""
    games = selection.of_night(night)
    table = usual_table(selection, league)
    # Who is a substitute shows only over the season.
    squads = teams_of(selection, league).squads if table == "teams" else ()
    counting = replace(league, best=None, min_games=0, teams=squads)
    return Night(night_text(night), games, stats.table(games, TABLES[table], counting))


def latest_night(selection: Selection, league: stats.League) -> Night | None:
    """The night of the latest game, or None if there are no games."""
    night = last_night(selection)
    return None if night is None else night_of(selection, league, night)


def latest_season(archive: Archive, club: Club) -> Filters:
    """The filters for the club's latest season that has a game. They choose everything if there is none."""
    seasons = map(club.season_of, days_played(Selection(archive)) if club.seasons else ())
    return club.filters(Filters(season=next(filter(None, seasons), None)))


class MemberGame(NamedTuple):
    """A record from one player's side. `kind` is game, bye, tally or total, and `result` win, draw, loss or None."""

    number: int
    kind: str
    date: str | None
    event: str | None
    round: int | str | None
    #: Names to show: of members, of guests, or of a team whose players are not named.
    partners: tuple[str, ...]
    opponents: tuple[str, ...]
    result: str | None
    points_for: int | None
    points_against: int | None


class Companion(NamedTuple):
    """A member's record with one partner, or against one opponent."""

    name: str
    games: int
    wins: int
    draws: int
    losses: int
    win_rate: stats.Estimate | None


@dataclass
class Member:
    name: str
    #: Their row in the club's table, which may be their pair's or team's; and how many rows have a place.
    standing: Row | None
    placed: int
    #: Their row in the table of players. None if they have had only byes.
    figures: Row | None
    #: Latest first.
    games: list[MemberGame]
    #: Best first, by the low end of the win rate's interval, so that one lucky game does not lead.
    partners: list[Companion]
    #: Most often met first.
    opponents: list[Companion]

    @property
    def form(self) -> list[str]:
        """The latest results, oldest first."""
        return [game.result for game in self.games if game.result][:_GAMES_OF_FORM][::-1]


class _History:
    """One member's games, and how they ended with and against each other member."""

    def __init__(self) -> None:
        self.games: list[MemberGame] = []
        self.partners, self.opponents = Counter[tuple[str, str | None]](), Counter[tuple[str, str | None]]()
        self.line_ups = Counter[tuple[tuple[str | None, ...], str | None]]()

    def enter(self, about: Occasion, own: Seat, seats: list[Seat]) -> None:
        mates = [seat for seat in seats if seat.side == own.side and seat is not own]
        rivals = [seat for seat in seats if seat.side != own.side]
        opponents = _shown(rivals) or tuple({seat.team: None for seat in rivals if seat.team})
        self.games.append(MemberGame(*about, _shown(mates), opponents, *own.ending))
        self.line_ups[tuple(seat.member for seat in seats if seat.side == own.side), own.team] += 1
        if about[1] == "bye":
            return
        result = own.ending[0]
        self.partners.update((seat.member, result) for seat in mates if seat.member)
        # Of three players, two who both lost have drawn.
        self.opponents.update(
            (seat.member, result and (DRAW if seat.ending[0] == result else LOSS if result == LOSS else WIN))
            for seat in rivals
            if seat.member
        )


def _shown(seats: list[Seat]) -> tuple[str, ...]:
    return tuple([name for seat in seats if (name := seat.member or seat.guest)])


def _companions(endings: Counter[tuple[str, str | None]]) -> Iterator[Companion]:
    for name in sorted({name for name, _ in endings}, key=name_key):
        wins, draws, losses, others = (endings[name, ending] for ending in (WIN, DRAW, LOSS, None))
        yield Companion(name, wins + draws + losses + others, wins, draws, losses, rate(wins, wins + draws + losses))


def _histories(selection: Selection, league: stats.League, only: str | None) -> dict[str, _History]:
    histories: dict[str, _History] = defaultdict(_History)
    for about, seats in seatings(selection, league.called_on_time, only):
        for seat in seats:
            if seat.member and only in (None, seat.member):
                histories[seat.member].enter(about, seat, seats)
    return histories


def member_pages(selection: Selection, league: stats.League, only: str | None = None) -> dict[str, Member]:
    """Each member's page, in name order; or `only` that of the member whom the tables call so, if there is one."""
    entrants = entrants_of(selection, league, usual_table(selection, league))
    rows = club_standings(selection, league).rows
    standings = {tuple(row[key] for key in entrants.keys): row for row in rows}
    placed = sum(row["rank"] is not None for row in rows)
    figures = {row["player"]: row for row in stats.table(selection, "player", league).rows}
    pages = {}
    for name, history in sorted(_histories(selection, league, only).items(), key=lambda item: name_key(item[0])):
        played_as = Counter[tuple[str, ...]]()
        for (line_up, team), games in history.line_ups.items():
            own_first = tuple(sorted(line_up, key=lambda one: one != name))
            played_as.update({entrant: games for entrant, _ in entrants.of_seat(own_first, team, True)})
        standing = standings.get(played_as.most_common(1)[0][0]) if played_as else None
        partners = sorted(
            _companions(history.partners), key=lambda one: (-((one.win_rate and one.win_rate.low) or 0), -one.games)
        )
        opponents = sorted(_companions(history.opponents), key=lambda one: -one.games)
        pages[name] = Member(name, standing, placed, figures.get(name), history.games, partners, opponents)
    return pages
