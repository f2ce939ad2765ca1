"""A row per hand."""

import pytest

from tests.support.sheet_reading import checked, only, points_by_pair, slips

SEATED = "Game,North,East,South,West,Hand,Dealer,Caller,Trump,Alone,Tricks,NS points,EW points\n"
HANDS = "1,Ann,Cy,Bob,Di,1,Ann,Bob,♠,,3,1,0\n,,,,,2,Cy,Di,Hearts,yes,5,0,4\n,,,,,3,Bob,Cy,c,no,2,2,\n"
POINTS = [{"NS": 1, "EW": 0}, {"NS": 0, "EW": 4}, {"NS": 2, "EW": 0}]


def test_everything_written_is_kept():
    result = only(SEATED + HANDS)
    assert (result.replay.points, slips(result)) == (POINTS, [])
    assert result.entry.game.to_dict()["hands"][0] == {
        "dealer": "N",
        "summary": {"maker": "S", "trump": "S", "alone": False, "tricks": 3},
        "points": {"NS": 1, "EW": 0},
    }


@pytest.mark.parametrize(
    "text",
    [
        "Hand,NS,EW\n1,1,0\n2,0,4\n3,2,0",
        "Hand,Us,Them\n1,1,\n2,,4\n3,2,-\n4,,\n5,,",
        "Hand,Us,Them\n1,1,0\n2,1,4\n3,3,4",
        "Round,Caller,NS,EW\n1,S,1,0\n2,W,0,4\n3,E,2,0",
        "Hand,Round,NS,EW\n1,1,1,0\n2,2,0,4\n3,1,2,0",
        "Round,Hand,NS,EW\nFinal,1,1,0\nFinal,2,0,4\nFinal,3,2,0",
        "Deal,Score\n1,1-0\n2,1-4\n3,3-4",
        "Hand #,Points\n2,0-4\n1,1-0\n3,2-0",
        "Hand,NS,EW,NS total,EW total\n1,1,0,1,0\n2,0,4,1,4\n3,2,0,3,4",
        "Maker,Loner,Tricks won\nS,,3\nwest,x,5.0\nE,,2",
        "Caller,Alone?,Tricks,Points\nS,n,3,1\nW,y,5,4\nE,n,2,2",
        "Caller,Alone,Tricks,Points\nS,n,3,1\nW,y,5,4\nE,n,2,0",
        "Caller,Points\nS,1\nW,4\nE,-2",
        "Caller,Euchred,Points\nS,,1\nW,,4\nE,yes,2",
        "Hand,Winner,Points\n1,NS,1\n2,EW,4\n3,NS,2",
        "Caller,Alone,NS tricks,EW tricks\nS,,3,2\nW,y,0,5\nE,,3,2",
        "Caller,Alone,Tricks\nNS,,3\nEW,y,5\nEW,,2",
        "Hand,Caller,Ann & Bob,Cy & Di\n1,Bob,1,0\n2,Di,0,4\n3,Cy,2,0",
        "Dealer,Caller,Alone,Tricks\nAnn,Bob,,3\nCy,Di,y,5\nBob,Cy,,2",
        "Dealer,Caller,NS points,EW points\nAnn,Bob,1,0\nCy,Di,0,4\nBob,Cy,2,0",
    ],
)
def test_any_columns_may_be_absent(text):
    result = only(text)
    assert (result.replay.points, slips(result)) == (POINTS, [])


def test_alone_is_stated_only_by_a_sheet_that_records_it():
    assert only("Caller,Tricks\nS,3").entry.game.hands[0].summary.alone is None
    assert only("Caller,Alone,Tricks\nS,?,3").entry.game.hands[0].summary.alone is None


def test_the_deal_shows_the_seats_and_the_points_show_the_sides():
    result = only("Dealer,Caller,NS,EW\nCy,Ann,1,0\nBob,Di,0,1\nDi,Bob,1,0\nAnn,Cy,0,1")
    assert (points_by_pair(result), slips(result)) == ({"Ann & Bob": 2, "Cy & Di": 2}, [])
    assert result.entry.game.seats_known


def test_partners_are_never_guessed():
    result = only("Caller,Tricks\nAnn,3\nBob,4\nCy,2")
    assert result.replay is None
    assert "who played on which side" in result.findings[0].message


def test_points_whose_side_cannot_be_told_stay_unknown():
    result = only("Caller,Points\nS,2")
    assert (result.replay.points, slips(result)) == ([None], ["malformed warning B2"])


@pytest.mark.parametrize(
    ("old", "new", "slip"),
    [
        (",5,0,4", ",5,0,3", "wrong_points error M3"),
        (",3,Bob,Cy", ",3,Di,Cy", "wrong_dealer error G4"),
        (",2,Cy,Di,", ",2,Cy,,", "missing_caller warning H3"),
        (",2,Cy,Di,", ",2,Cy,Zed,", "malformed error H3"),
        ("Ann,Bob,♠", "Ann,Bobb,♠", "doubtful_name warning H2"),
        ("Hearts", "Stars", "malformed error I3"),
        ("yes,5", "yes,6", "malformed error K3"),
        (",2,2,\n", ",2,2,\nTotal,,,,,,,,,,,3,5\n", "wrong_final_score error M5"),
        (",,,,,3", ",Ann,Cy,Bob,Eve,3", "rows_disagree warning E4"),
    ],
)
def test_a_slip_is_placed_and_costs_no_other_game(old, new, slip):
    results = checked(SEATED + HANDS.replace(old, new) + "2" + HANDS[1:])
    assert (slips(*results), results[1].replay.points) == ([slip], POINTS)


def test_a_wrong_running_score_is_placed():
    text = "Hand,NS points,EW points,Running score\n1,1,0,1-0\n2,0,4,1-5"
    assert slips(only(text)) == ["wrong_points error D3"]


def test_games_part_where_the_hands_start_again_and_a_grand_total_is_no_game_s():
    results = checked("Hand,NS,EW\n1,1,0\n2,0,4\n1,2,0\n2,0,1\nTotal,3,5")
    assert ([result.replay.score for result in results], slips(*results)) == (
        [{"NS": 1, "EW": 4}, {"NS": 2, "EW": 1}],
        [],
    )


def test_a_missing_hand_is_a_gap_and_a_passed_hand_is_thrown_in():
    result = only("Hand,Dealer,Caller,Tricks\n1,N,S,3\n3,S,all passed,\n4,W,E,4")
    assert [hand.gap for hand in result.entry.game.hands] == [False, True, False, False]
    assert (result.replay.hands[2].outcome, slips(result)) == ("thrown_in", [])


def test_the_sample_has_its_two_slips(run, samples):
    result = run("validate", samples / "score-sheet.csv", "--format", "json")
    found = [(finding["code"], finding["cell"]) for row in result.rows() for finding in row["findings"]]
    assert (result.exit_code, found) == (1, [("not_read", "A1"), ("doubtful_name", "I12"), ("wrong_points", "N13")])
    assert "uka is assumed" in result.stderr


def test_a_mistyped_date_does_not_split_a_game():
    result = only("Date,Game,Hand,NS,EW\n2026-03-13,1,1,1,0\n2026-03-14,1,2,0,4\n2026-03-13,1,3,2,0")
    assert (result.replay.points, slips(result)) == (POINTS, ["rows_disagree warning A3"])


def test_hands_may_be_numbered_on_from_one_game_to_the_next():
    results = checked("Game,Hand,NS,EW\n1,1,1,0\n1,2,0,4\n2,3,2,0\n3,2,1,0")
    assert [[hand.gap for hand in result.entry.game.hands] for result in results[1:]] == [[False], [True, False]]


@pytest.mark.parametrize("caller", ["Ann (alone)", "Ann alone", "N (Loner)"])
def test_a_caller_marked_alone_is_no_new_player(caller):
    result = only(f"Hand,Pair 1,Pair 2,Caller,Tricks,Points\n1,Ann & Bob,Cy & Di,{caller},5,4-0")
    summary = result.entry.game.hands[0].summary
    assert (summary.maker, summary.alone, slips(result)) == ("N", True, [])
