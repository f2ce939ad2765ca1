"""The events among some games, each with whom it ranks and how. A drawn league is one event, of many nights."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ukarec.archive.selection import Selection
from ukarec.stats.entrants import Entrants
from ukarec.stats.history import night_label
from ukarec.stats.league import PER_GAME, PER_MATCH, League
from ukarec.stats.standings import entrants_of
from ukarec.stats.teams import Squads, teams_of
from ukarec.stats.whom_to_rank import table_of_night

if TYPE_CHECKING:
    from ukarec.archive.competitions import Competition


class Contest(NamedTuple):
    """`name` and `day` may be empty."""

    name: str
    day: str
    selection: Selection
    league: League
    entrants: Entrants
    competition: "Competition | None"


def _squads(competition: "Competition") -> Squads:
    return tuple((one.label, tuple(name for name, member in one.players if member)) for one in competition.entrants)


def drawn_contest(selection: Selection, league: League, competition: "Competition") -> Contest:
    """Of those of these games that are the competition's. A pair keeps its place when a substitute plays."""
    nights = tuple(night for night, event in selection.events.items() if event.competition == competition.token)
    games, per = selection.of_nights(nights), PER_MATCH if competition.is_in_matches else PER_GAME
    league = replace(league, best=None, min_games=0, per=per)
    keeps_sides = not competition.form.changes_partners
    entrants = teams_of(games, _squads(competition)) if keeps_sides else entrants_of(games, league, "players")
    return Contest(competition.name, competition.day, games, league, entrants, competition)


def contest_of(selection: Selection, league: League, night: str, usual: str) -> Contest:
    """The event of one night, in which every game counts and everyone has a place.

    It ranks whom the night says, or else the same as the club's `usual` table.
    """
    if competition := selection.competition_of(night):
        return drawn_contest(selection, league, competition)
    games, league, event = (
        selection.of_night(night),
        replace(league, best=None, min_games=0),
        selection.events.get(night),
    )
    ranks = table_of_night(games, league, night, usual)
    # Who is a substitute shows only over the season, unless the season is of players.
    entrants = entrants_of(games if usual == "players" else selection, league, ranks)
    name, day = (event.name, event.day) if event else ("", night_label(selection.archive, night))
    return Contest(name, day, games, league, entrants, None)


def first_nights(selection: Selection) -> list[str]:
    """One night of each event that has a game, earliest first."""
    played = (night for night in selection.nights if night in selection.games_by_night)
    first: dict[str, str] = {}
    for night in played:
        first.setdefault(selection.events[night].competition or night, night)
    return list(first.values())
