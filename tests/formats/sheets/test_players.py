"""A row per player per game."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.sheet_reading import checked, only, points_by_pair, slips
from ukarec.model.rules import Rules

RULES = Rules.of("euchre", deals=3)
HEAD = "Name,Partner,Opponent 1,Opponent 2,Round,Hand 1,Called 1,Hand 2,Called 2,Hand 3,Called 3,Total"
ROWS = [
    "Anna,Bob,Cyril,Di,1,1,v,0,,2,,3",
    "Bob,Anna,Di,Cyril,1,1,,0,,2,,3",
    "Cyril,Di,Anna,Bob,1,0,,4,x,0,,4",
    "Di,Cyril,Bob,Anna,1,0,,4,,0,v,4",
    "Anna,Di,Cyril,Bob,2,1,v,1,,1,,3",
    "Di,Anna,Cyril,Bob,2,1,,1,v,1,v,3",
    "Cyril,Bob,Anna,Di,2,0,,0,,0,,0",
    "Bob,Cyril,Anna,Di,2,0,,0,,0,,0",
]
RESULTS = [{"Anna & Bob": 3, "Cyril & Di": 4}, {"Anna & Di": 3, "Bob & Cyril": 0}]


def edited(**cells):
    """The sheet with some cells changed, each named as in a spreadsheet."""
    rows = [row.split(",") for row in [HEAD, *ROWS]]
    for cell, text in cells.items():
        rows[int(cell[1:]) - 1][ord(cell[0]) - ord("A")] = text
    return "\n".join(map(",".join, rows))


def test_four_rows_are_one_game():
    results = checked(edited(), RULES)
    assert (list(map(points_by_pair, results)), slips(*results)) == (RESULTS, [])
    game = results[0].entry.game
    assert (game.seats_known, game.round, results[0].entry.text) == (False, 1, "\n".join(ROWS[:4]))
    calls = [(game.players[hand.summary.maker], hand.summary.alone) for hand in game.hands]
    assert calls == [("Anna", False), ("Cyril", True), ("Di", False)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"F3": "2"}, ["rows_disagree warning F3"]),
        ({"H2": "1", "L2": "4"}, ["rows_disagree warning H2"]),
        ({"L4": "5"}, ["rows_disagree warning L4"]),
        ({"F2": "l"}, ["malformed warning F2"]),
        ({"F2": "?", "H2": "", "H3": ""}, []),
        ({"G2": ""}, ["missing_caller warning G2"]),
        ({"G4": "v"}, ["rows_disagree warning G4"]),
        ({"C3": "Bob"}, ["rows_disagree warning C3"]),
        ({"A3": "Anna"}, ["rows_disagree warning A3"]),
        ({"A2": "Anan"}, ["doubtful_name warning A2"]),
        ({"C2": "Cyr", "D3": "Cyr"}, ["doubtful_name warning C2", "doubtful_name warning D3"]),
        ({"A4": "Cyrill", "B5": "Cyrill"}, ["doubtful_name warning A4", "doubtful_name warning B5"]),
        ({"B2": "Di", "D2": "Bob"}, ["rows_disagree warning B2", "rows_disagree warning D2"]),
        ({"E5": "3"}, ["rows_disagree warning E5"]),
        ({"A2": " ANNA", "C5": "bob "}, []),
    ],
)
def test_the_other_rows_settle_a_slip(cells, expected):
    results = checked(edited(**cells), RULES)
    assert (list(map(points_by_pair, results)), slips(*results)) == (RESULTS, expected)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"F3": "2", "L3": "4"}, ["rows_disagree error L3", "rows_disagree warning F2"]),
        ({"L2": "5", "L3": "5"}, ["wrong_final_score error L3"]),
        ({"I4": "v"}, ["wrong_points error H4"]),
    ],
)
def test_what_the_rows_cannot_settle_is_an_error(cells, expected):
    first, second = checked(edited(**cells), RULES)
    assert (slips(first, second), points_by_pair(second)) == (expected, RESULTS[1])


def test_hands_in_dispute_stay_unknown_when_only_the_total_is_agreed():
    result = checked(edited(F6="2", H7="2", L6="4", L7="4"), RULES)[1]
    assert result.replay.points == [None, None, {"NS": 1, "EW": 0}]
    assert (result.valid, result.replay.score) == (True, {"NS": 4, "EW": 0})


def test_a_missing_row_a_repeated_row_and_a_bye():
    rows = [HEAD, *ROWS[1:], ROWS[-1], "Eve,Flo,Bye,Bye,2,1,,1,,1,,3", "Total,,,,,5,,10,,6,,20"]
    *results, bye = checked("\n".join(rows), RULES)
    assert (bye.entry.game.kind, bye.entry.game.partial_score) == ("bye", {"NS": 3})
    assert list(map(points_by_pair, results)) == RESULTS
    assert slips(*results) == ["rows_disagree warning A2", "rows_disagree warning A9"]


@given(st.permutations(ROWS))
def test_the_rows_may_come_in_any_order(rows):
    results = sorted(checked("\n".join([HEAD, *rows]), RULES), key=lambda result: result.entry.game.round)
    assert (list(map(points_by_pair, results)), slips(*results)) == (RESULTS, [])


@given(st.integers(2, 9), st.sampled_from("ABCDEFGHIJKL"), st.sampled_from(["", "0", "2", "x", "Bob", "Zed", "?"]))
def test_no_one_cell_changes_a_result(line, column, text):
    results = checked(edited(**{f"{column}{line}": text}), RULES)
    assert sorted(map(points_by_pair, results), key=sorted) == RESULTS


@pytest.mark.parametrize(
    "text",
    [
        "Player,Partner,Table,1,2,3\nAnna,Bob,1,1v,0,2\nBob,Anna,1,1,0,2\nCyril,Di,1,0,4x,0\nDi,Cyril,1,0,4,0v",
        "Name,Partner,Opponents,Score\nAnna,Bob,Cyril & Di,3\nBob,Anna,Di & Cyril,3\nDi,Cyril,Anna & Bob,4",
        ",,,,,Hand 1,,Hand 2,,Hand 3,,\nName,Partner,Opponent,Opponent,Round"
        + ",Score,Called" * 3
        + ",Total\n"
        + "\n".join(ROWS[:4]),
        "Name,Partner,Opp 1,Opp 2,Round" + ",Score,Called" * 3 + ",Total\n" + "\n".join(ROWS[:4]),
    ],
)
def test_other_ways_to_head_it(text):
    result = only(text, RULES)
    assert (points_by_pair(result), slips(result)) == (RESULTS[0], [])


def test_the_real_club_night(run, shared):
    club = shared / "real" / "club"
    options = (club / "club-night.csv", "--rules", "euchre", "--rule", "deals=12")
    result = run("validate", *options, "--format", "json")
    found = [(f["line"], f["code"], f.get("hand")) for row in result.rows() for f in row["findings"]]
    found = [one for one in found if one[1] != "not_read"]
    assert (result.exit_code, len(result.rows())) == (0, 36)
    assert found == [
        *((36, "rows_disagree", hand) for hand in (1, 2, 3, 5, 7, 7)),
        *((58, "missing_caller", 6), (63, "rows_disagree", None)),
        *((line, "doubtful_name", None) for line in (96, 97, 129)),
    ]
    totals = Counter()
    for game in run("convert", *options, "--to", "jsonl").rows():
        for seat, name in game["players"].items():
            totals[name] += sum(hand["points"]["NS" if seat in "NS" else "EW"] for hand in game["hands"])
    assert totals == json.loads((club / "points-for.json").read_text())


def test_a_table_written_once_holds_for_its_four_rows():
    table = "{},Ann{},Bob{},10\n,Bob{},Ann{},10\n,Cy{},Di{},7\n,Di{},Cy{},7\n"
    results = checked("Table,Name,Partner,Score\n" + "".join(table.replace("{}", number) for number in "12"))
    assert [(result.entry.game.table, result.replay.score) for result in results] == [
        (number, {"NS": 10, "EW": 7}) for number in (1, 2)
    ]
    assert slips(*results) == []
