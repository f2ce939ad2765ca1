"""The club's own table, its latest night, and each member's page."""

from contextlib import ExitStack

import pytest

from tests.support.leagues import CUP, ONE, SEASON, THREE, TWO, alone, played
from ukarec.app.club.settings import Club, Days
from ukarec.app.reading.batch import Batch
from ukarec.app.standings.club_tables import ClubTables, entrant_name, latest_season
from ukarec.app.standings.member_pages import MemberPages
from ukarec.app.standings.selecting import selected
from ukarec.archive.selection import Filters
from ukarec.formats.entry import ReadOptions
from ukarec.stats import League
from ukarec.stats.history import records_by_member


@pytest.fixture
def chosen(save):
    with ExitStack() as stack:
        yield lambda *games, **filters: stack.enter_context(
            selected(Batch([save("games.jsonl", *games)], ReadOptions()), Filters(**filters))
        )


def club_standings(games, league):
    return ClubTables(lambda: games, league).standings


def latest_night(games, league):
    return ClubTables(lambda: games, league).latest_night()


def page_of(name, games):
    return MemberPages(ClubTables(lambda: games, League())).page_of(name, games)


def names(table):
    return list(map(entrant_name, table.rows))


def test_the_clubs_table_suits_its_games(chosen):
    def title(*games, **league):
        return club_standings(chosen(*games), League(**league)).title

    assert title(*SEASON) == title(*CUP, table="players") == title(alone("tally", "Ann Bob", 5)) == "Standings"
    assert title(*CUP[2:]) == "Standings of pairs"
    assert title(*CUP) == "Standings of teams"
    assert club_standings(chosen(*SEASON, event="none such"), League()).rows == []


def test_the_latest_night_counts_every_game_and_places_everyone(chosen):
    games = chosen(*SEASON, played("Ann Bob", "Cy Di", kind="fixture", date="2026-04-01"))
    night = latest_night(games, League(best=2, min_games=5))
    assert (night.name, night.games) == ("20 Mar 2026", 1)
    assert [(row["player"], row["rank"]) for row in night.standings.rows] == [
        ("Ann", 1),
        ("Ed", 1),
        ("Cy", 3),
        ("Di", 3),
    ]
    assert latest_night(chosen(*SEASON, until=TWO), League()).name == "13 Mar 2026"
    assert latest_night(chosen(*SEASON, event="none such"), League()) is None


def test_a_pair_is_itself_on_a_night_that_it_has_a_substitute(chosen):
    night = latest_night(chosen(*CUP, played("Ann Yan", "Cy Di", (10, 0), TWO)), League())
    assert names(night.standings) == ["Ann & Bob", "Cy & Di"]


def test_the_latest_season_is_the_last_with_a_game(chosen):
    seasons = {"Old": Days("2025-01-01", "2025-12-31"), "Now": Days(ONE, TWO), "Next": Days("2026-06-01", None)}
    archive = chosen(*SEASON).archive
    assert latest_season(archive, Club(seasons=seasons)) == Filters(season="Now", since=ONE, until=TWO)
    assert latest_season(archive, Club()) == Filters()


def test_a_members_page(chosen):
    games = chosen(
        *SEASON, alone("bye", "Ann -", 10, date=TWO, round=2), played("Ann ?", "Cy Di", (4, 4), "2026-03-27")
    )
    assert sorted(records_by_member(games).items()) == [("Ann", 5), ("Bob", 2), ("Cy", 4), ("Di", 4), ("Ed", 1)]
    ann = page_of("Ann", games)
    assert (ann.standing["rank"], ann.placed, ann.figures["games"], ann.form) == (2, 5, 4, ["win", "loss", "win"])
    assert [game.summary.kind for game in ann.games] == ["game", "game", "bye", "game", "game"]
    with_a_guest, won = ann.games[:2]
    assert (won.number, won.summary.date, won.own) == (3, f"{THREE}T19:30", ("win", 10, 9))
    assert (won.partners, won.opponents, with_a_guest.partners) == (["Ed"], ["Cy & Di"], ["Ann (guest)"])
    assert [one[:5] for one in ann.partners] == [("Bob", 1, 1, 0, 0), ("Ed", 1, 1, 0, 0), ("Di", 1, 0, 0, 1)]
    assert [one[:5] for one in ann.opponents] == [("Cy", 4, 2, 0, 1), ("Di", 3, 2, 0, 0), ("Bob", 1, 0, 0, 1)]
    assert page_of("Nobody", games) is None


def test_a_member_of_a_pair_has_its_place(chosen):
    assert page_of("Bob", chosen(*CUP)).standing["team"] == "Ann & Bob"
    assert entrant_name(page_of("Di", chosen(*CUP[2:])).standing) == "Cy & Di"
