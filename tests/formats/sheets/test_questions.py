"""Sheets with headings of their own are asked about, and the likeliest answer is right. The names are made up."""

import csv
import io
import random

import pytest

from tests.formats.sheets.test_layouts import LAYOUTS
from tests.formats.sheets.test_workbooks import workbook
from tests.support.sheet_reading import answered, checked, questions, slips, told

WIN = "Ann & Bob 10*, Cy & Di 7"
TEAMS = "Aces 10*, Owls 7"
ODD = {
    "colours": ("green_1,blue_1,green_2,blue_2,blue_score,green_score|Ann,Cy,Bob,Di,7,10", WIN),
    "scores in the other order": ("Hosts,Callers,Callers pegs,Hosts pegs|Aces,Owls,7,10", TEAMS),
    "repeated headings": ("Away,Pegs,Home,Pegs|Aces,10,Owls,7", TEAMS),
    "the second side on the left": ("Score,Pair 2,Pair 1|7-10,Cy & Di,Ann & Bob", WIN),
    "no headings": ("Ann & Bob,Cy & Di,10,7", WIN),
    "none over the scores": ("Away,,v,,Home|Aces,10,v,7,Owls", TEAMS),
    "merged over partners": ("Partners,,Score,Partners,,Score|Ann,Bob,10,Cy,Di,7", WIN),
    "letters in the scores' headings": (
        "Player A,Player B,A+B pegs,Player C,Player D,C+D pegs|Ann,Bob,10,Cy,Di,7",
        WIN,
    ),
    "one number with the winners": ("Winners,Losers,Score|Ann & Bob,Cy & Di,7", "reported: Ann & Bob*, Cy & Di 7"),
    "won by, and beat": ("Won by,Beat,Final|Ann & Bob,Cy & Di,10-7", WIN),
    "points against, round by round": (
        "Pair,G1,Gave,G2,Gave|Ann & Bob,10,7,4,10",
        "tally reported game 1: Ann & Bob 10*",
    ),
    "players beside their clubs": (
        "Date,Name,Plays for,Tally|2026-03-06,Ann,Rye,27|2026-03-06,Bob,Rye,31|2026-03-06,Cy,Ely,8|2026-03-06,Di,Ely,9",
        "total 2026-03-06: Rye=Ann 27",
    ),
    "who took it": ("Matchup,Who took it|Aces v Owls,Owls", "reported: Aces, Owls*"),
    "a match's games won": (
        "Home,Legs,Legs,Away|Aces,7,2,Owls|Keas,3,6,Aces|Owls,4,5,Keas",
        "reported: Aces 7*, Owls 2",
    ),
    "a row for each side": ("gid,entrant,pts|1,Aces,10|1,Owls,7|2,Keas,3|2,Tuis,10", f"game 1: {TEAMS}"),
    "the next row's opponents": (
        "Round,Pair,Score|1,Ann & Bob,10|1,Cy & Di,7|1,Ed & Flo,2|1,Gus & Hal,10",
        f"round 1: {WIN}",
    ),
    "a database's rows": (
        "id,game_id,user_name,team_idx,team_score|1,5,Ann,0,10|2,5,Cy,1,7|3,5,Bob,0,10|4,5,Di,1,7"
        "|5,6,Ann,0,3|6,6,Bob,1,10|7,6,Cy,0,3|8,6,Di,1,10",
        f"game 5: {WIN}",
    ),
    "hands with a running score": (
        "Gm,Hd,Us,Them,Suit,Ours after,Theirs after|1,1,Aces,Owls,C,4,0|1,2,Aces,Owls,C,4,4|1,3,Aces,Owls,H,8,4"
        "|1,4,Aces,Owls,S,10,4|2,1,Aces,Keas,C,1,0|2,2,Aces,Keas,C,1,2",
        "game 1: Aces 10*, Owls 4",
    ),
    "points with no night": ("Name,Score|Ann,55|Bob,60", "total: Ann 55"),
    "a party's card": ("Guest,First,Second,Third,Sum|Ann,10,4,9,23|Bob,3,10,7,20", "tally round 1: Ann 10"),
    "partners with their own points": (
        "Round,Table,Name,Partner,Score|1,1,Ann,Bob,12|1,1,Bob,Ann,11|1,1,Cy,Di,4|1,1,Di,Cy,4",
        "tally round 1 table 1: Ann 12",
    ),
    "winners by colour": ("Team 1,Team 2,Winner|Aces,Owls,Green|Aces,Keas,Gold", "reported: Aces*, Owls"),
}


@pytest.mark.parametrize("name", ODD)
def test_nothing_counts_until_the_answer_and_the_likeliest_is_right(name):
    text, first = ODD[name][0].replace("|", "\n"), ODD[name][1]
    assert {(one.entry.game, one.findings[0].code) for one in checked(text)} == {(None, "answer_needed")}
    results = answered(text)
    assert (told(results[0]), slips(*results)) == (first, [])


def test_each_answer_gives_what_it_says():
    text = "Night,P,Q,R,T,Ours,Theirs\n2026-03-06,Ann,Bob,Cy,Di,10,7"
    (question,) = questions(text)
    assert question.text == "Row 2: did Ann & Bob beat Cy & Di, 10-7?"
    said = {choice.label: answered(text, picks=[at])[0] for at, choice in enumerate(question.choices)}
    assert told(said["No: Cy & Di beat Ann & Bob, 10-7"]).endswith("Ann & Bob 7, Cy & Di 10*")
    assert told(said["No: Ann & Cy beat Bob & Di, 10-7"]).endswith("Ann & Cy 10*, Bob & Di 7")
    assert said["No: these are not results"].entry.game is None


def test_a_deciding_game_under_its_own_heading_is_asked_about():
    text = "Side 1,Side 2,Game 1,Game 2,Decider\nAces,Owls,11-8,3-10,10-4"
    assert (len(answered(text)), len(answered(text, picks=[1]))) == (3, 2)


@pytest.mark.parametrize("columns", [{"Away": "pair 1", "Home": "pair 2"}, {"Away": "pair 2", "Home": "pair 1"}])
@pytest.mark.parametrize("scores", ["Score|10-7", "Score 1,Score 2|10,7", "Home score,Away score|7,10"])
def test_choosing_which_side_is_first_changes_no_winner(columns, scores):
    headings, cells = scores.split("|")
    (result,) = checked(f"Away,Home,{headings}\nAnn & Bob,Cy & Di,{cells}", columns=columns)
    assert sorted(told(result).split(", ")) == ["Ann & Bob 10*", "Cy & Di 7"]


def test_one_answer_holds_for_every_worksheet_with_those_headings():
    rows = [["Tahi", "Rua", "Hua"], ["Ann & Bob", "Cy & Di", "10-7"]]
    data = workbook(**{"6 March 2026": rows, "13 March 2026": rows})
    assert (len(questions(data)), [told(one)[:10] for one in answered(data)]) == (1, ["2026-03-06", "2026-03-13"])


def test_a_tab_of_ratings_is_not_counted_and_is_a_warning_until_it_is_left_out():
    games = [["Player 1", "Score 1", "Player 2", "Score 2"], ["Ana", 10, "Bo", 4]]
    ratings = [
        ["Members", "Ana", "Bo", "Cy"],
        ["Ana", 1500, 1500, 1500],
        ["Bo", 1516, 1484, 1500],
        ["Cy", 1531, 1484, 1500],
    ]
    data = workbook(Games=games, Workings=ratings)
    (result,) = checked(data, "two-handed")
    assert slips(result) == ["not_read warning Workings!A1"]
    columns = dict([result.findings[0].suggestion.values[0].split("=")])
    assert slips(*checked(data, "two-handed", columns=columns)) == []


SHEETS = [list(csv.reader(io.StringIO(text.replace("|", "\n")))) for text, _ in (*LAYOUTS.values(), *ODD.values())]
HEADINGS = sorted({cell for rows in SHEETS for cell in rows[0]} | {"Hand", "Hand 1", "Called", "Seat 1", "Id", "Rules"})


def jumbled(seed):
    """One of the sheets, with some headings and columns of others."""
    chance = random.Random(seed)
    rows = [list(row) for row in chance.choice(SHEETS)]
    for _ in range(chance.randint(1, 3)):
        at, other = chance.randrange(len(rows[0]) or 1), chance.choice(SHEETS)
        if chance.random() < 0.5:
            rows[0][at : at + 1] = [chance.choice(HEADINGS)]
        else:
            column = chance.randrange(len(other[-1]))
            for number, row in enumerate(rows):
                row.insert(at, "".join(other[min(number, len(other) - 1)][column : column + 1]))
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue(), chance.choice(["euchre"] * 5 + ["two-handed", "cutthroat", "six-handed"]), chance


@pytest.mark.parametrize("seed", range(100))
def test_any_answer_to_any_sheet_ends_the_questions(seed):
    text, rules, chance = jumbled(seed)
    results = answered(text, rules, picks=[chance.randrange(2)])
    assert all(finding.code != "answer_needed" for one in results for finding in one.findings)


def test_numbers_over_results_are_headings_whatever_stands_beside_them():
    text = "Who,1,2,3,Wins\nAnn,L,L,W,1\nBob,W,W,L,2"
    assert [told(one) for one in answered(text)[:3]] == [
        "tally reported round 1: Ann", "tally reported round 1: Bob*", "tally reported round 2: Ann"
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("caller", "alone"), [("Going Alone", None), ("going alone", None), ("Going Alone alone", True)]
)
def test_a_team_whose_name_ends_in_alone_can_call(caller, alone):
    (result,) = checked(f"Game,Hand,Team 1,Team 2,Caller,Score 1,Score 2\n1,1,Owls,Going Alone,{caller},0,1")
    summary = result.entry.game.hands[0].summary
    assert (slips(result), result.replay.score, summary and summary.alone) == ([], {"NS": 0, "EW": 1}, alone)
