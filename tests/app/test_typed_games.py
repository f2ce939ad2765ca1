import pytest

import ukarec
from ukarec import Game, Rules
from ukarec.app.games import typed_games
from ukarec.app.games.cautions import game_cautions, repeated_games
from ukarec.app.games.differences import Difference, differences
from ukarec.app.games.record_text import editable_text, game_from_text
from ukarec.app.inputs import InvalidValueError
from ukarec.model.errors import UkarecError
from ukarec.web.forms import Form
from ukarec.web.secretary.game_form import game_form, game_parsers

UKA = Rules.of()
FOUR = {"player-N": "Aroha", "player-S": "Hēmi", "player-E": "Ben", "player-W": "Mere"}
WON = FOUR | {"score-NS": "10", "score-EW": "7"}
SUMMARIES = Game(
    rules="uka",
    id="night-1",
    date="2026-03-13T19:30",
    players={"N": {"name": "Aroha", "id": "17"}, "E": "Ben", "S": {"name": "Sam", "guest": True}, "W": None},
    hands=[
        {"dealer": "N", "summary": {"maker": "S", "trump": "C", "tricks": 3}, "notes": [{"text": "Close"}]},
        {"gap": True},
        {"points": {"EW": 2}},
    ],
    extra={"kept": 1},
)


def new_game(rules, typed, teams=()):
    return typed_games.new_game(rules, Form(typed).read(typed_games.GameChanges, **game_parsers(None)), teams)


def fields_of(game):
    return game_form(game).values


def amended(game, typed):
    changes = Form(typed).read_changes(typed_games.GameChanges, game_form(game), **game_parsers(None))
    return typed_games.amended(game, changes)


def problems_of(typed):
    form = Form()
    with form.checking():
        new_game(UKA, typed)
    return form.problems


def test_a_typed_result_knows_partners_but_not_seats():
    game = new_game(UKA, WON | {"date": "13 March 2026", "round": "2", "table": "Top", "player-W": "Mere (Guest)"})
    assert (game.final_score, game.date, game.round, game.table) == ({"NS": 10, "EW": 7}, "2026-03-13", 2, "Top")
    assert not game.seats_known and game.players["W"].guest and game.player_name("W") == "Mere"


@pytest.mark.parametrize(
    ("typed", "kind", "winner"),
    [
        (FOUR | {"score-NS": "5", "score-EW": "7", "ended": "time"}, "game", "EW"),
        (FOUR | {"score-NS": "5", "score-EW": "5", "ended": "time"}, "game", None),
        (FOUR | {"ended": "forfeit NS"}, "game", "NS"),
        (FOUR | {"ended": "reported EW", "score-NS": "4"}, "game", "EW"),
        ({"player-N": "Aroha", "score-NS": "10", "ended": "bye"}, "bye", None),
        ({"player-N": "Aroha", "score-NS": "8", "ended": "tally"}, "tally", None),
    ],
)
def test_other_endings(typed, kind, winner):
    game = new_game(UKA, typed)
    assert (game.kind, ukarec.replay(game).winner) == (kind, winner)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"score-NS": "ten"}, "score-NS"),
        ({"score-NS": "1" * 5000}, "score-NS"),
        ({"score-NS": "²"}, "score-NS"),
        ({"score-EW": ""}, "score-EW"),
        ({"player-W": " "}, "player-W"),
        ({"player-W": "aroha"}, "player-W"),
        ({"player-W": "x" * 201}, "player-W"),
        ({"player-E": "BYE", "player-W": "", "score-EW": ""}, "player-E"),
        ({"player-W": "(bye)"}, "player-W"),
        ({"date": "31 February 2026"}, "date"),
        ({"date": "3/4/2026"}, "date"),
        ({"ended": "bye"}, "ended"),
        ({"ended": "forfeit XY"}, "ended"),
    ],
)
def test_a_problem_is_put_at_its_field(change, field):
    assert list(problems_of(WON | change)) == [field]


@pytest.mark.parametrize("both", ["Aroha & Hēmi", "Aroha and Hēmi", "Aroha/Hēmi", "Aroha, Hēmi"])
def test_a_pair_may_be_typed_in_one_box(both):
    assert new_game(UKA, WON | {"player-N": both, "player-S": ""}) == new_game(UKA, WON)


def test_two_names_in_a_box_beside_a_partner_are_queried():
    (caution,) = game_cautions(new_game(UKA, WON | {"player-N": "Aroha & Ruth", "player-S": "?"}), ["Aroha"])
    assert "Aroha & Ruth would be one new player" in caution


def test_guests_are_typed_as_on_a_sheet_and_each_is_somebody_else():
    game = new_game(UKA, WON | {"player-S": "Guest", "player-W": "Guest", "player-E": "Tom(visitor)"})
    guests = [(game.players[seat].name, game.players[seat].guest) for seat in "SWE"]
    assert guests == [("Guest", True), ("Guest", True), ("Tom", True)]
    assert amended(game, fields_of(game) | {"player-N": "Ruth"}).players == game.players | {"N": "Ruth"}


def test_one_of_the_clubs_teams_stands_for_its_side():
    teams, typed = ["Owls", "Fox & Hounds"], {"player-N": "owls", "player-E": "Fox & Hounds"}
    game = new_game(UKA, typed | {"score-NS": "10", "score-EW": "7"}, teams=teams)
    assert [team.name for team in game.teams.values()] == teams and not any(game.players.values())
    bye = new_game(UKA, {"player-N": "Owls", "ended": "bye"}, teams=teams)
    assert (bye.kind, bye.teams["NS"].name) == ("bye", "Owls")
    with pytest.raises(InvalidValueError, match="on both sides"):
        new_game(UKA, typed | {"player-E": "Owls", "ended": "forfeit NS"}, teams=teams)


def test_a_correction_cannot_make_bye_a_player():
    game = new_game(UKA, WON)
    with pytest.raises(InvalidValueError, match="Bye is not a player"):
        amended(game, fields_of(game) | {"player-W": "Bye"})


@pytest.mark.parametrize("preset", ["two-handed", "cutthroat", "six-handed"])
def test_any_number_of_players(preset):
    rules = Rules.of(preset)
    typed = {f"player-{seat}": f"Player {seat}" for seat in rules.seats}
    typed |= {f"score-{side}": str(10 - index) for index, side in enumerate(rules.sides)}
    assert ukarec.replay(new_game(rules, typed)).winner == rules.sides[0]


def test_an_untouched_form_changes_nothing_and_a_change_touches_only_its_field():
    for game in (SUMMARIES, *ukarec.simulate("british", seed=1)):
        assert amended(game, fields_of(game)) == game
    changed = amended(SUMMARIES, fields_of(SUMMARIES) | {"hand-1-tricks": "5", "hand-3-points-EW": "1"})
    assert differences(SUMMARIES, changed) == [
        Difference("Hand 1, summary", "tricks 3", "tricks 5"),
        Difference("Hand 3, points", "2 to EW", "1 to EW"),
    ]


def test_an_id_follows_a_mended_spelling_but_not_another_person():
    mended, replaced = (amended(SUMMARIES, fields_of(SUMMARIES) | {"player-N": name}) for name in ("Āroha", "Ruth"))
    assert (mended.players["N"].id, replaced.players["N"]) == ("17", "Ruth")


def test_cautions_are_for_what_is_unlikely_and_new():
    assert game_cautions(new_game(UKA, WON), ["Aroha", "Ruth"]) == []
    assert "Did you mean Hēmi?" in game_cautions(new_game(UKA, WON | {"player-S": "Hemi"}), ["Hēmi"])[0]
    short = new_game(UKA, WON | {"score-NS": "9"})
    assert "Nobody has reached 10" in game_cautions(short, [])[0]
    assert game_cautions(amended(short, fields_of(short) | {"event": "Pairs"}), [], before=short) == []


def test_a_game_is_a_repeat_however_its_sides_are_typed_unless_its_round_or_result_differs():
    turned = {"player-N": "mere", "player-S": "Ben", "player-E": "Hēmi", "player-W": "Aroha"}
    lines = [
        WON | {"round": "1"},
        WON | {"round": "2"},
        turned | {"score-NS": "10", "score-EW": "7"},
        turned | {"score-NS": "7", "score-EW": "10"},
    ]
    assert repeated_games({row: new_game(UKA, typed) for row, typed in enumerate(lines, 1)}) == {4: 1}


def test_an_emptied_box_clears_its_value_and_nothing_else():
    changed = amended(SUMMARIES, fields_of(SUMMARIES) | {"date": "", "hand-1-trump": "", "player-N": ""})
    summary = changed.hands[0].summary
    assert (changed.date, changed.players["N"], summary.trump, summary.tricks) == (None, None, None, 3)


def test_any_game_comes_back_whole_from_its_editable_text():
    for game in (SUMMARIES, new_game(UKA, WON), *ukarec.simulate("uka", seed=2)):
        assert game_from_text(editable_text(game).replace("\n", "\r\n"), game) == game


@pytest.mark.parametrize("text", ["", "not a game", '{"format": "ukarec"}'])
def test_text_that_is_not_one_game_is_refused(text):
    with pytest.raises(UkarecError):
        game_from_text(text, SUMMARIES)
