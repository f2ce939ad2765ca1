"""Whether a table is of players, pairs or teams, by what the club and its events say."""

from ukarec.archive import events
from ukarec.archive.selection import Selection
from ukarec.model.errors import counted, listed
from ukarec.stats.history import night_label
from ukarec.stats.league import League
from ukarec.stats.teams import teams_of
from ukarec.stats.totals import coverage

_MOST_NAMED = 3


def _ranks_players(selection: Selection, league: League, night: str) -> bool:
    """Partners can change within the club's squads, which an event's games alone do not show."""
    event = selection.events[night]
    if event.ranks != events.PLAYERS or "ranks" in event.stated or not league.teams:
        return event.ranks == events.PLAYERS
    return not teams_of(selection.of_night(night), league.teams).are_fixed


def with_fixed_partners(selection: Selection, league: League) -> Selection:
    """The games for a table of pairs or teams: all but those of the nights that rank players, unless all nights do."""
    if (key := f"fixed partners {league.teams}") not in selection.memo:
        games = selection.games_by_night
        nights = tuple(night for night in games if _ranks_players(selection, league, night))
        selection.memo[key] = selection
        if 0 < len(nights) < len(games):
            labels = [night_label(selection.archive, night) or "undated" for night in nights[:_MOST_NAMED]]
            which = listed([*labels, "more"] if nights[_MOST_NAMED:] else labels)
            count = counted(sum(games[night] for night in nights), "game")
            why = f"Left out of this table: {count} of a night that ranks players ({which}). See the players' table."
            selection.memo[key] = selection.without_nights(nights, why)
    fixed: Selection = selection.memo[key]
    return fixed


def usual_table(selection: Selection, league: League) -> str:
    """Which of TABLES a club pins up: the one that it has chosen, or else what the nights of most games rank."""
    if league.table:
        return league.table
    played = [selection.events[night] for night in selection.games_by_night]
    stated = {event.ranks if "ranks" in event.stated else None for event in played}
    if len(stated) == 1 and (ranks := stated.pop()):
        return ranks
    found, fixed = coverage(selection), with_fixed_partners(selection, league)
    if found["tallies"] or found["own_results"] or found["night_totals"]:
        return events.TEAMS if found["only_teams"] else events.PLAYERS
    if 2 * fixed.count <= selection.count:
        return events.PLAYERS
    # Pairs that are drawn afresh each night do not make a season's table.
    teams = teams_of(fixed, league.teams)
    return events.PLAYERS if not teams.are_fixed else events.PAIRS if teams.are_plain_pairs else events.TEAMS


def table_of_night(selection: Selection, league: League, night: str, usual: str) -> str:
    """Whom one night ranks, given the club's `usual` table."""
    event = selection.events.get(night)
    if event is None or event.ranks is None:
        return usual
    if "ranks" in event.stated or _ranks_players(selection, league, night):
        return event.ranks
    return event.ranks if usual == events.PLAYERS and not league.table else usual
