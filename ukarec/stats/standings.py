"""League tables: of players, pairs or teams; with a column a night; and of loners."""

from typing import Any

from ukarec.archive.selection import Selection
from ukarec.stats.adjustments import adjustment_sentences
from ukarec.stats.earnings import Account
from ukarec.stats.entrants import PAIRS, PLAYERS, Entrants
from ukarec.stats.figures import DROPPED, SECTION, Column, StatsTable
from ukarec.stats.history import night_label
from ukarec.stats.league import PER_MATCH, League
from ukarec.stats.players import PLAYER, RECORD, record_of
from ukarec.stats.ranking import Ranking
from ukarec.stats.ranking_notes import champion_notes, left_out_notes, notes_on_counting, notes_on_games
from ukarec.stats.split_sides import SideOfUnknownTeam
from ukarec.stats.teams import teams_of
from ukarec.stats.totals import notes_on
from ukarec.stats.whom_to_rank import with_fixed_partners

_GROUP = RECORD[0].group
_RANK = Column("rank", "Place", "count")
_MATCH_POINTS = Column("match_points", "Match points", "number", _GROUP)
_AVERAGE = Column("average", "Average", "number", _GROUP)
_ADJUSTMENT = Column("adjustment", "Adjusted", "count", _GROUP)
_MATCHES, _GAMES_WON = Column("matches", "Matches", "count", _GROUP), Column("games_won", "Games won", "count", _GROUP)
_LONERS = Column("lone_marches", "Loners made", "count", _GROUP)


def entrants_of(selection: Selection, league: League, table: str) -> Entrants:
    """The entrants of one of a league's TABLES."""
    if table == "teams":
        return teams_of(with_fixed_partners(selection, league), league.teams)
    return PAIRS if table == "pairs" else PLAYERS


def sides_of_unknown_team(selection: Selection, league: League) -> list[SideOfUnknownTeam]:
    """Each side, in a game or a bye, whose record names no team and whose players are split between teams."""
    return teams_of(with_fixed_partners(selection, league), league.teams).unknown_sides


def _ranked_table(ranking: Ranking, title: str, columns: list[Column], rows: list[dict[str, Any]]) -> StatsTable:
    entrants, accounts = ranking.entrants, ranking.accounts
    if entrants is not PLAYERS:
        title += f" of {entrants.noun}"
    sentence = ranking.league.sentence(accounts.has_byes, accounts.sets_playoffs_apart)
    sentence = " ".join([sentence, *adjustment_sentences(accounts.adjusted)])
    won, left_out = (
        list(champion_notes(ranking)),
        [*ranking.selection.left_out, *left_out_notes(ranking.selection, entrants)],
    )
    notes = [sentence, *won, *left_out, *notes_on_games(ranking), *notes_on_counting(ranking)]
    names = [Column(key, key.title(), "text") for key in entrants.keys]
    sections = [Column(SECTION, "Section", "text")] if ranking.sections else []
    return StatsTable(
        title, [*sections, _RANK, *names, *columns], rows, list(dict.fromkeys(notes)), sentence, won, left_out
    )


def _merit_columns(ranking: Ranking) -> list[Column]:
    columns = [_ADJUSTMENT, _MATCH_POINTS] if ranking.accounts.adjusted else [_MATCH_POINTS]
    return [*columns, _AVERAGE] if ranking.league.rank_by == "average" else columns


def _merits(account: Account) -> dict[str, Any]:
    return {"adjustment": account.adjustment, "match_points": account.points, "average": account.average}


def standings(selection: Selection, league: League, entrants: Entrants) -> StatsTable:
    """A row for each entrant. Byes, loners, an average and the champion show where they apply."""
    ranking, rows = Ranking(selection, league, entrants), []
    is_by_match = ranking.league.per == PER_MATCH
    winners = {entrant for champion in ranking.champions for entrant in champion.entrants}
    for entrant, row in ranking.rows():
        account = ranking.accounts[entrant]
        n, deciding = account.counts, account.deciding
        rows.append(
            row
            | record_of(n)
            | {"difference": deciding["difference"] if deciding["difference_known"] else None}
            | _merits(account)
            | ({"matches": n["matches"], "games_won": n["games_won"]} if is_by_match else {})
            | {"byes": account.byes, "champion": entrant in winners}
            | {"lone_marches": n["loners_made"] if n["loners_known"] else None}
        )
    games, *endings = RECORD[:4]
    record = [_MATCHES, *endings, games, _GAMES_WON, *RECORD[4:]] if is_by_match else RECORD
    columns = [*record, Column("difference", "Diff", "count", _GROUP), *_merit_columns(ranking)]
    if any(row["byes"] for row in rows):
        columns.append(Column("byes", "Byes", "count", _GROUP))
    if "loners" in league.tie_breaks or any(one.counts["loners_tallied"] for one in ranking.accounts.values()):
        columns.append(_LONERS)
    if winners:
        columns.append(Column("champion", "Champion", "flag", _GROUP))
    return _ranked_table(ranking, "Standings", columns, rows)


def _night_columns(ranking: Ranking) -> dict[str, str]:
    """The name of each night's column, which no other column has."""
    figures = {
        _RANK.name,
        *ranking.entrants.keys,
        _MATCH_POINTS.name,
        _AVERAGE.name,
        _ADJUSTMENT.name,
        DROPPED,
        SECTION,
    }
    nights_by_name: dict[str, str] = {}
    for night in ranking.accounts.nights:
        label = night_label(ranking.selection.archive, night) or "undated"
        name, copies = f"event {label}" if label in figures else label, 1
        while name in nights_by_name:
            copies += 1
            name = f"{label} ({copies})"
        nights_by_name[name] = night
    return {night: name for name, night in nights_by_name.items()}


def nights(selection: Selection, league: League, entrants: Entrants) -> StatsTable:
    """The standings with each night's match points in a column named after it. An absence is None."""
    ranking, rows = Ranking(selection, league, entrants, by_night=True), []
    names = _night_columns(ranking)
    for entrant, row in ranking.rows():
        account = ranking.accounts[entrant]
        row |= dict.fromkeys(names.values()) | {names[night]: one.points for night, one in account.nights.items()}
        dropped = [names[night] for night in account.dropped]
        rows.append(row | _merits(account) | {DROPPED: dropped})
    columns = [Column(name, name, "number", _GROUP) for name in names.values()]
    columns += [*_merit_columns(ranking), Column(DROPPED, "Dropped", "columns", _GROUP)]
    return _ranked_table(ranking, "Nights", columns, rows)


def loners(selection: Selection) -> StatsTable:
    """The players by their loners made, whether the hands show them or the table tallied them."""
    ranking = Ranking(selection, League(), PLAYERS)
    rows = []
    for entrant, row in ranking.rows("loners_made"):
        n = ranking.accounts[entrant].counts
        told = {"lone_marches": n["loners_made"]} if n["loners_known"] else {"rank": None, "lone_marches": None}
        rows.append(row | {"games": record_of(n)["games"]} | told)
    rows.sort(key=lambda row: row["rank"] is None)
    sentence = "Ranked by loners made: lone hands that took all five tricks, or that the table tallied."
    notes = [sentence, *notes_on(selection, "with_errors", "unnamed", "guests", "no_maker", pools=False)]
    return StatsTable("Loners", [_RANK, PLAYER, RECORD[0], _LONERS], rows, notes, sentence)
