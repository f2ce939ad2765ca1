"""Every table by name."""

from collections.abc import Callable

from ukarec.archive.selection import Selection
from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.stats import play, players, standings
from ukarec.stats.figures import StatsTable
from ukarec.stats.league import TABLES, League
from ukarec.stats.placings import placings
from ukarec.stats.totals import coverage
from ukarec.stats.whom_to_rank import usual_table, with_fixed_partners

_PLAIN = {
    "outcome": play.outcomes,
    "dealer": play.dealer,
    "loners": standings.loners,
}
_RANKED = {view: name for name, view in TABLES.items()}
VIEWS = (
    "player", "partnership", "standings", "pair-standings", "team-standings", "nights", "placings", "loners",
    "head-to-head", "luck", "skill", "outcome", "seat", "round", "turn-up", "trumps", "rules", "dealer", "alone",
    "alone-trumps",
)  # fmt: skip


def table(
    selection: Selection, by: str, league: League, on_game: Callable[[int], None] = lambda done: None
) -> StatsTable:
    """One of VIEWS. `league` says how games count. `on_game` is told how many the slow `luck` has been through."""
    if by in _PLAIN:
        return _PLAIN[by](selection)
    if by in ("player", "partnership"):
        return players.figures_table(selection, by == "partnership", league.called_on_time)
    if by == "head-to-head":
        return players.head_to_head(selection, league.called_on_time)
    if by in play.BREAKDOWNS:
        return play.breakdown(selection, by)
    if by in _RANKED:
        # The pairs' own view promises a row for every two partners.
        games = with_fixed_partners(selection, league) if by == "team-standings" else selection
        return standings.standings(games, league, standings.entrants_of(selection, league, _RANKED[by]))
    if by == "placings":
        return placings(selection, league)
    if by == "nights":
        # This view promises a row for each player, unless told otherwise or some games name none.
        needs_teams = coverage(selection)["only_teams"] and usual_table(selection, league) == "teams"
        ranks = league.table or ("teams" if needs_teams else "players")
        games = selection if ranks == "players" else with_fixed_partners(selection, league)
        return standings.nights(games, league, standings.entrants_of(selection, league, ranks))
    # These two load the solver, which the other tables need not wait for.
    if by == "skill":
        from ukarec.stats.skill import skill

        return skill(selection)
    if by == "luck":
        from ukarec.stats.luck import luck_and_skill

        return luck_and_skill(selection, on_game)
    raise UkarecError(f"There is no table by {quoted(by)}. Choose {listed(VIEWS, 'or')}.")
