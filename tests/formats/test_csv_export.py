import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ukarec
from tests.support.random_records import PLAYED_PRESETS
from tests.support.sheet_reading import checked, only, slips
from ukarec.formats.csv_export import csv_pieces
from ukarec.formats.spreadsheet_text import as_text_cell, from_text_cell
from ukarec.model.record import Game
from ukarec.model.rules import Rules

PLAYERS = {"N": "Ann", "E": "Cy", "S": "Bob", "W": "Di"}


def exported(*games):
    warnings = []
    return "".join(csv_pieces(games, warnings.append)), warnings


def facts(replay):
    hands = [(hand.dealer, hand.maker, hand.trump, hand.maker_tricks, hand.points) for hand in replay.hands]
    return replay.game.rules, replay.game.players, replay.game.id, replay.score, replay.winner, hands


@pytest.mark.parametrize("onlooker", [False, True])
def test_games_under_any_rules_are_read_back(onlooker):
    rules = [
        *PLAYED_PRESETS,
        Rules.of("euchre", deals=6, no_trump=True, no_face_redeal="automatic", score=[-3, -2, -2, 1, 1, 2]),
    ]
    games = [game for one in rules for game in ukarec.simulate(one, 3, players="random", onlooker=onlooker)]
    text, warnings = exported(*games)
    results = checked(text, None)
    assert [facts(result.replay) for result in results] == [facts(ukarec.replay(game)) for game in games]
    assert slips(*results) == []
    assert any("cards played" in warning for warning in warnings)


def test_what_a_sheet_can_hold_comes_back():
    hands = [
        {"dealer": "N", "points": {"NS": 5, "EW": 0}, "notes": [{"text": 'Two lines,\n"quoted"'}]},
        {"gap": True, "score_after": {"NS": 6, "EW": 2}},
        {"ruling": {"points": {"NS": 0, "EW": 3}, "reason": "Renege"}},
    ]
    about = {"event": "Final", "round": "Final", "table": 2, "date": "2026-03-04", "seats_known": False, "notes": "Hm"}
    end = {"start_score": {"NS": 1, "EW": 0}, "result": {"reason": "time", "winner": "NS"}}
    first = Game(rules="euchre", players=PLAYERS, hands=hands, **about, **end)
    second = Game(rules="uka", players=PLAYERS | {"W": None}, final_score={"NS": 10, "EW": 7})
    text, warnings = exported(first, second)
    one, two = checked(text)
    assert (warnings, two.entry.game) == ([], second)
    assert one.entry.game.model_dump(exclude={"hands"}) == first.model_dump(exclude={"hands"})
    assert (one.replay.points, one.entry.game.hands[0].notes) == (ukarec.replay(first).points, first.hands[0].notes)
    assert slips(one) == ["wrong_points error W2"]


@pytest.mark.parametrize("name", ["=1+1", "+Ann", "-Ann", "@SUM(A1)", "'=1"])
def test_a_cell_that_starts_like_a_formula_stays_text(name):
    hand = {"dealer": "N", "summary": {"maker": "N", "tricks": 3}}
    text, _ = exported(Game(rules="uka", players=PLAYERS | {"N": name}, event=name, hands=[hand]))
    (row,) = csv.DictReader(io.StringIO(text))
    assert {row["North"], row["Event"], row["Dealer"], row["Caller"]} == {"'" + name}
    game = only(text).entry.game
    assert (game.players["N"], game.event, game.hands[0].dealer) == (name, name, "N")


@given(st.text("='+-@ \t\ra"))
def test_guarding_a_cell_can_be_undone(text):
    cell = as_text_cell(text)
    assert from_text_cell(cell) == text
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))


def test_a_cell_that_a_spreadsheet_could_split_is_quoted():
    text, _ = exported(Game(rules="uka", players=PLAYERS, event="x;=1+1"))
    assert ',"x;=1+1",' in text
    assert only(text).entry.game.event == "x;=1+1"


def test_teams_guests_byes_tallies_and_six_players_come_back():
    nobody, pair = dict.fromkeys("NESW"), PLAYERS | {"E": None, "W": None}
    six = dict(zip("123456", ["Ann", "Bob", "Cy", "Di", "Eve", "Flo"], strict=True))
    hand = {"dealer": "1", "summary": {"maker": "2", "alone": False, "tricks": 3}, "points": {"135": 0, "246": 1}}
    records = [
        {"players": nobody, "teams": {"NS": {"name": "Fox & Hounds"}, "EW": {"name": "7"}}, "game_number": 2},
        {"players": PLAYERS | {"N": {"name": "Tom", "guest": True}, "E": "Guest", "S": "Bye"}},
        {"players": PLAYERS, "partial_score": {"EW": 7}, "result": {"reason": "reported", "winner": "NS"}},
        {"players": six, "rules": "six-handed", "hands": [hand | {"score_after": hand["points"]}]},
        {"players": pair, "kind": "tally", "partial_score": {"NS": 8}, "round": 1},
        {"players": pair, "kind": "total", "partial_score": {"NS": 52}, "date": "2026-03-06"},
        {"players": pair, "kind": "bye", "partial_score": {"NS": 10}},
        {"players": PLAYERS, "kind": "fixture"},
    ]
    games = [Game(**{"rules": "euchre"} | record) for record in records]
    text, warnings = exported(*games)
    assert ([result.entry.game for result in checked(text)], warnings) == (games, [])


def test_squads_and_loners_are_named_as_lost():
    game = Game(rules="uka", players=PLAYERS, teams={"NS": {"members": ["Ann", "Bob", "Eve"]}}, loners={"N": 1})
    assert exported(game)[1] == ["CSV cannot hold a squad's members.", "CSV cannot hold the tally of loners."]


def test_a_guest_who_dealt_and_called_comes_back_with_no_warning():
    players = PLAYERS | {"N": {"name": "Tom", "guest": True}}
    text, _ = exported(Game(rules="euchre", players=players, hands=[{"dealer": "N", "summary": {"maker": "N"}}]))
    result = only(text)
    assert (result.findings, result.replay.hands[0].dealer, result.replay.hands[0].maker) == ([], "N", "N")
