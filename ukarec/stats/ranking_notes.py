"""The sentences under a ranked table: who won the final, what is in no row, and how the rest was counted."""

from collections.abc import Iterator

from ukarec.archive.selection import Selection
from ukarec.model.errors import counted
from ukarec.stats.entrants import Entrants
from ukarec.stats.history import night_label
from ukarec.stats.ranking import Ranking
from ukarec.stats.results import results
from ukarec.stats.teams import Teams, teams_of
from ukarec.stats.totals import OF_GAMES, coverage, notes_on

_MOST_CHAMPIONS = 3


def champion_notes(ranking: Ranking) -> Iterator[str]:
    for one in [one for one in ranking.champions if one.entrants][-_MOST_CHAMPIONS:]:
        words = (one.event, night_label(ranking.selection.archive, one.night))
        occasion = ", ".join(dict.fromkeys(filter(None, words)))
        title = f"Champion ({occasion})" if occasion and ranking.champions[1:] else "Champion"
        yield f"{title}: {one.name}, by winning the final."


def left_out_notes(selection: Selection, entrants: Entrants) -> Iterator[str]:
    """Each game is in a row for every side, or is counted here."""
    whole_games, single_sides = 0, 0
    for played in results(selection, entrants, where=entrants.may_lack_one):
        have_rows = [any(side.entrants) for side in played.sides]
        if not any(have_rows):
            whole_games += 1
        elif played.kind == "game":
            single_sides += have_rows.count(False)
    if whole_games:
        yield f"Left out of this table: {counted(whole_games, 'game')} with no {entrants.needs} on any side."
    if single_sides:
        sides = counted(single_sides, "side")
        yield f"Left out of this table: {sides} with no {entrants.needs}. The opponents still have their result."


def notes_on_games(ranking: Ranking) -> Iterator[str]:
    selection, league, entrants = ranking.selection, ranking.league, ranking.entrants
    # Guests and unnamed players count for their pair or team.
    unsaid = {"teams": {"only_teams", "guests"}, "pairs": {"guests"}}.get(entrants.noun, set())
    yield from notes_on(selection, *set(OF_GAMES) - unsaid, called_on_time=league.called_on_time)
    if ranking.by_points_alone:
        yield "No score here tells who won, so the points scored are the match points."
    if unclear := sum(not one.entrants for one in ranking.champions):
        yield f"With no one winner in this table, so giving no champion: {counted(unclear, 'final')}."
    if isinstance(entrants, Teams):
        yield from entrants.notes()
    elif entrants.noun == "pairs" and teams_of(selection, league.teams).have_substitutes:
        yield "A pair with a substitute has a row of its own here. The team standings keep it in its place."


def notes_on_counting(ranking: Ranking) -> Iterator[str]:
    selection, league, accounts = ranking.selection, ranking.league, ranking.accounts
    if accounts.unvalued_byes:
        why = "no points written" if league.bye == "written" else "no game that night to take an average of"
        yield f"With {why}, so adding nothing: {counted(accounts.unvalued_byes, 'bye')}."
    if league.match_points is None and not league.forfeit and (forfeits := coverage(selection)["forfeits"]):
        yield f"Forfeited, so worth only the points written: {counted(forfeits, 'game')}."
    if league.rank_by == "average" and (unknown := sum(one.average is None for one in accounts.values())):
        yield f"With no average that the records can tell, so given no place: {unknown:,}."
    if league.best and not all(night_label(selection.archive, night) for night in accounts.nights):
        yield "Games with no date and no event are taken as one night."
    if any(one.has_points_that_break_no_tie for one in accounts.values()):
        yield "Diff and the tie-breaks are of the finished games that count. Games, For and Against are of all."
