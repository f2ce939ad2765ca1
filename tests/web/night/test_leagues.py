"""A league's season: fixtures, match cards, walkovers, postponements and deductions."""

import pytest

import ukarec
from tests.support.draws import opponents
from tests.support.events import PLAYERS, Organiser
from tests.support.night import words_of

TEAMS = ["Stag: Aroha, Ben, Colin", "Duke: Dawn, Eru, Fran", "Fox & Hounds", "Crown: Gina, Ivy"]


@pytest.fixture
def league(tmp_path):
    return Organiser(tmp_path / "club.db", "league", TEAMS, event="Winter League", games=3)


def place_of(league, home, away):
    rounds = enumerate(league.event.rounds, 1)
    return next((number, one.table) for number, drawn in rounds for one in drawn if one.entrants == [home, away])


def card(*scores):
    return {
        f"g{n}_{side}": points
        for n, two in enumerate(scores, 1)
        for side, points in zip(("first", "second"), two, strict=True)
    }


def table_of(league):
    rows = ukarec.statistics(league.path, by="team-standings")
    return {row["team"]: (row["matches"], row["wins"], row["games_won"], row["match_points"]) for row in rows}


def test_the_table_counts_matches_and_then_games_on_every_page(league):
    league.match(*place_of(league, "Stag", "Duke"), **card((10, 9), (10, 9), (0, 10)))
    league.match(*place_of(league, "Crown", "Fox & Hounds"), **card((10, 9), (10, 9), (10, 9)))
    assert list(table_of(league).items()) == [
        ("Crown", (1, 1, 3, 2)),
        ("Stag", (1, 1, 2, 2)),
        ("Duke", (1, 0, 1, 0)),
        ("Fox & Hounds", (1, 0, 0, 0)),
    ]
    assert list(league.places) == list(table_of(league))
    assert "2 for a match won" in words_of(league.client.get(f"{league.secretary}/standings"))
    assert {row["event"] for row in ukarec.statistics(league.path, by="placings")} == {"Winter League"}


def test_a_substitute_plays_for_the_team_and_a_card_can_be_corrected(league):
    place = place_of(league, "Stag", "Duke")
    league.match(*place, **card((10, 9)), g1_player_N="Aroha", g1_player_S="Gina", g1_player_E=" guest")
    assert "already has a seat" in words_of(league.send_match(*place, g1_player_W="Aroha"))
    league.match(*place, **card((3, 10)), g1_player_S="Ben", day="2026-12-01")
    (game,) = league.records()
    assert [game.player_name(seat) for seat in "NSEW"] == ["Aroha", "Ben", "Guest", None]
    assert (game.date, game.final_score) == ("2026-12-01", {"NS": 3, "EW": 10})
    assert "0–1 so far" in league.words() and table_of(league)["Duke"] == (1, 0, 1, 0)
    league.match(*place, g2_first=3, g2_second=10)
    assert table_of(league)["Duke"] == (1, 1, 2, 2)


def test_walkovers_double_forfeits_and_deductions_reach_the_table_with_their_reasons(league):
    walkover, forfeit = place_of(league, "Stag", "Duke"), place_of(league, "Stag", "Crown")
    deduction = {"action": "deduct", "side": 1, "points": 1, "reason": "did not come"}
    assert "Type the match's result" in words_of(league.send_match(*walkover, **deduction))
    league.match(*walkover, action="walkover", ending="first")
    league.match(*forfeit, action="walkover", ending="neither")
    assert "Give the reason" in words_of(league.send_match(*walkover, **deduction | {"reason": ""}))
    league.match(*walkover, **deduction)
    assert table_of(league) == {"Stag": (2, 1, 3, 2), "Crown": (1, 0, 0, 0), "Duke": (1, 0, 0, -1)}
    words = league.words()
    assert "walkover to Stag" in words and "both forfeit" in words and "Duke loses 1 point (did not come," in words
    league.match(*walkover)
    assert table_of(league)["Duke"][-1] == -1
    league.match(*walkover, action="undeduct", place=0)
    assert table_of(league)["Duke"][-1] == 0


def test_a_postponed_match_is_played_on_its_new_day_even_beside_the_return(league):
    first, second = place_of(league, "Stag", "Duke"), place_of(league, "Duke", "Stag")
    assert "before the league began" in words_of(league.send_match(*first, action="postpone", until="2020-01-01"))
    league.match(*first, action="postpone", until="")
    assert "postponed" in league.words()
    assert "Give the day" in words_of(league.send_match(*first, **card((10, 2))))
    league.match(*first, action="postpone", until="2026-06-05")
    assert "postponed to 5 Jun 2026" in league.words()
    league.match(*first, **card((10, 2), (10, 2), (10, 2)))
    league.match(*second, **card((10, 2), (10, 2), (2, 10)), day="2026-06-05")
    assert {game.date for game in league.records()} == {"2026-06-05"}
    assert table_of(league) == {"Stag": (2, 1, 4, 2), "Duke": (2, 1, 2, 2)}


def test_a_team_that_joins_meets_everyone_and_no_round_that_has_begun_changes(league):
    league.match(2, 1, **card((10, 2), (10, 2), (10, 2)))
    before = league.event.rounds
    league.succeeds(league.check_in(typed="Owls: Kath, Len"))
    assert league.event.rounds[:2] == before[:2]
    met = opponents(*league.event.rounds)
    assert len(met) == 10 and set(met.values()) == {2}


def test_a_card_from_an_old_page_changes_nothing(league):
    old = league.page("/round/1/table/1").text.partition('name="seen" value="')[2][:16]
    league.match(1, 1, **card((10, 2)))
    assert "has changed since" in words_of(league.send_match(1, 1, **card((2, 10)), seen=old))
    assert league.records()[0].final_score == {"NS": 10, "EW": 2}


def test_a_night_can_run_beside_a_league(league):
    night = Organiser(league.path, "progressive", PLAYERS[:4])
    night.play()
    league.match(1, 1, **card((10, 2)))
    assert (len(night.places), len(league.places)) == (4, 2)
