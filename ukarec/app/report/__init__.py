"""What goes into the club report."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from ukarec.analysis.validation import Validation
from ukarec.app.club.settings import Club
from ukarec.app.drawing.prize_list import PrizeList, prize_list
from ukarec.app.report.games import ReportGames, UnreadGames, gather
from ukarec.app.report.highlights import Highlight, highlights
from ukarec.app.standings.club_tables import Night, latest_season
from ukarec.app.standings.member_pages import MemberPage, MemberPages
from ukarec.app.standings.season import ALL_ROWS, Season
from ukarec.archive.listing import overview
from ukarec.archive.reviews import any_kept
from ukarec.archive.selection import Filters, Selection
from ukarec.model.names import name_key
from ukarec.stats import StatsTable, coverage
from ukarec.stats.contests import first_nights
from ukarec.stats.history import records_by_member
from ukarec.stats.skill import fresh_figures

MOST_ROWS, MOST_PRIZE_LISTS = 300, 6
#: What can be left out. The notes on what was not counted cannot.
SECTIONS = (
    "night", "standings", "nights", "prizes", "highlights", "members", "charts", "players", "disputes", "games",
)  # fmt: skip
_SHORT_SECTIONS = ("night", "standings", "highlights")
_MOST_SHORT_ROWS, _MOST_READING_NOTES = 60, 10
_FEWEST_GAMES_FOR_A_TREND = 3


class ClubReport(NamedTuple):
    title: str
    season: Season
    sections: set[str]
    #: Whether it is cut down to print on a sheet or two, and the rows that a table may then have.
    short: bool
    most_rows: int
    #: Whether points from different score tables are added together.
    pooled: bool
    #: The latest night, and the table with a column a night. None if there was only one night.
    night: Night | None
    nights: StatsTable | None
    #: Of the latest events that were drawn here or had a knock-out, the latest first.
    prize_lists: list[PrizeList]
    highlights: list[Highlight]
    members: list[MemberPage]
    #: Error rates and points with the luck taken out, if any of the games has been reviewed.
    skill: StatsTable | None
    games: ReportGames
    #: The game, in a report of only one.
    sole_game: Validation | None
    #: The kinds of chart that would say nothing.
    pointless_charts: set[str]
    #: Sentences on what was pooled or left out.
    notes: list[str]


def this_season(selection: Selection, club: Club | None) -> Selection:
    """The club's latest season, if it has seasons and no games were chosen; otherwise the same games."""
    if not (club and club.seasons and selection.is_everything):
        return selection
    season = Selection(selection.archive, latest_season(selection.archive, club))
    season.notes[:0] = selection.notes
    return season


def _pointless_charts(season: Season) -> set[str]:
    pointless = {"standings"}  # The page opens with them as a table.
    if season.selection.count < _FEWEST_GAMES_FOR_A_TREND:
        pointless |= {"rating", "partnerships"}
    return pointless | ({"partnerships"} if season.has_fixed_pairs else set())


def _members(season: Season) -> list[MemberPage]:
    pages, busiest = MemberPages(season.tables), records_by_member(season.selection).most_common(MOST_ROWS)
    names = sorted((name for name, _ in busiest), key=name_key)
    return [page for name in names if (page := pages.page_of(name, season.selection))]


def _prize_lists(season: Season) -> list[PrizeList]:
    """None if some of an event's games may have been filtered out."""
    selection, events = season.selection, season.selection.events
    if replace(selection.filters, since=None, until=None, season=None, event=None, night=None) != Filters():
        return []
    nights = [night for night in first_nights(selection) if events[night].competition or events[night].playoff_rounds]
    return [prize_list(season.tables.contest(night)) for night in nights[::-1][:MOST_PRIZE_LISTS]]


def _skill(season: Season) -> StatsTable | None:
    return season.table("skill") if fresh_figures(season.selection) or any_kept(season.selection.archive) else None


def _notes(season: Season, games: ReportGames, night: Night | None, most_rows: int, short: bool) -> list[str]:
    standings, players = season.standings, season.table("player")
    tables = [standings] if short else [standings, players, season.table("partnership")]
    under_the_table = [standings.sentence, *standings.champions] if standings else []
    notes = [note for table in tables[:2] if table for note in table.notes if note not in under_the_table]
    notes += [*list(games.reading_notes)[:_MOST_READING_NOTES], *games.cuts.values()]
    if any(table and table.rows[most_rows:] for table in [*tables, night and night.standings]):
        cut = f"A table stops at {most_rows} rows: the highest placed, or those with most games."
        notes.append(season.word(cut, ALL_ROWS))
    return list(dict.fromkeys(notes))


def club_report(
    season: Season,
    unreadable: UnreadGames,
    title: str | None = None,
    without: Collection[str] = (),
    short: bool = False,
) -> ClubReport:
    """The report's content, less any SECTIONS it is to be `without`. With no title it takes the games' one event."""
    selection, sections = season.selection, set(_SHORT_SECTIONS if short else SECTIONS).difference(without)
    ranked, most_rows = season.standings.rows if season.standings else [], _MOST_SHORT_ROWS if short else MOST_ROWS
    games = gather(season, unreadable) if sections & {"disputes", "games"} else ReportGames()
    night = season.tables.latest_night() if ranked else None
    if night and night.games == selection.count:
        night = None
    return ClubReport(
        title or overview(selection).event or "Club report",
        season,
        sections,
        short,
        most_rows,
        len(coverage(selection)["score_tables"]) > 1,
        night if "night" in sections else None,
        season.table("nights") if night and "nights" in sections else None,
        _prize_lists(season) if "prizes" in sections else [],
        list(highlights(ranked, season.table("player").rows, season.table("partnership").rows)),
        _members(season) if "members" in sections else [],
        _skill(season) if sections & {"members", "players"} else None,
        games,
        next(selection.games()) if selection.count == 1 else None,
        _pointless_charts(season),
        _notes(season, games, night, most_rows, short),
    )
