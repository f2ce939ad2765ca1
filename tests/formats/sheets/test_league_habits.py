"""How leagues write who played whom and when: initials, sessions, legs, cross tables and teams named once."""

from itertools import permutations

import pytest

from tests.support.sheet_reading import answered, checked, notes, slips, told

HEAD = "Pair 1,Pair 2,Score"
PAIRS = "Ann & Bob,Cy & Di"
WON = "Ann & Bob 10*, Cy & Di 7"
MATCH = "Date,Home Team,Home Pair,Score,Away Pair,Away Team|13/3/26,Ship,Ann & Bob,10-7,Cy & Di,Star"
FIRST = "2026-03-13: Ship=Ann & Bob 10*, Star=Cy & Di 7"


def read(text, **options):
    return checked(text.replace("|", "\n"), **options)


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("Week,Team,Opponent,Result|1,Ants,Bees,Lost 5-10", ["Week 1: Ants 5, Bees 10*"]),
        ("Name,Partner,Opponents,Result|Ann,Bob,Cy & Di,W 10-7", [WON]),
        ("Team,Opponent,W/L,PF,PA|Ants,Bees,W,10,7", ["Ants 10*, Bees 7"]),
        ("Winners,Losers,Losers got|Ants,Bees,4", ["reported: Ants*, Bees 4"]),
        ("Home,Away,Winner|Ants,Bees,A|Ants,Cats,H", ["reported: Ants, Bees*", "reported: Ants*, Cats"]),
        ("Team A,Team B,Winner|Ants,Bees,A", ["reported: Ants*, Bees"]),
        ("Home,Away,Result|Ants,Bees,Away win|Ants,Cats,Ants won", ["reported: Ants, Bees*", "reported: Ants*, Cats"]),
        ("Winners,Runners up,Score|Ants,Bees,10-4", ["Ants 10*, Bees 4"]),
        ("Home,Away,Score 1,Score 2|Ants,Free week,10,", ["bye: Ants 10"]),
        (f"{HEAD}|Ann w/ Bob,Cy W/Di,10-7", ["Ann & Bob 10*, Cy W & Di 7"]),
        (
            "Pair,,Pair,Score|Ants,def,Bees,10-6|Cats,def by,Dogs,3-10|Eels,d.,Fish,10-8",
            ["Ants 10*, Bees 6", "Cats 3, Dogs 10*", "Eels 10*, Fish 8"],
        ),
        ("Date:,2026-01-27|Team,Pts,Team,Pts|Ants,7,Bees,10", ["2026-01-27: Ants 7, Bees 10*"]),
        (
            ",Table 1,,,Table 2|Round,Pair,Pair,Score,Pair,Pair,Score|1,Ants,Bees,10-3,Cats,Dogs,6-10",
            ["round 1 table 1: Ants 10*, Bees 3", "round 1 table 2: Cats 6, Dogs 10*"],
        ),
        ("Home,Away,A,B|Ants,Bees,10,7", ["Ants 10*, Bees 7"]),
        (
            f"Night,{HEAD}|Fri 13 March 2026,{PAIRS},10-7|do.,Ed & Flo,Gus & Hal,2-10",
            [f"2026-03-13: {WON}", "2026-03-13: Ed & Flo 2, Gus & Hal 10*"],
        ),
        (
            "Round,Leg,Home,Away,Score|Final,1,Ants,Bees,10-8|Final,2,Bees,Ants,8-10",
            ["round Final game 1: Ants 10*, Bees 8", "round Final game 2: Bees 8, Ants 10*"],
        ),
        (
            "Date,Session,Round,Home,Away,Score|13/3/26,Afternoon,1,Ants,Bees,10-7|,Evening,1,Bees,Ants,10-2",
            ["2026-03-13 round 1: Ants 10*, Bees 7", "2026-03-13 round 1: Bees 10*, Ants 2"],
        ),
        (
            f"Team,Captain,Partner|Ants,Ann,Bob|Bees,Cy,Di||{HEAD}|Ants,Bees,10-7",
            ["Ants=Ann & Bob 10*, Bees=Cy & Di 7"],
        ),
        (f"{MATCH}|,,Ed & Flo,2-10,Gus & Hal,", [FIRST, "2026-03-13: Ship=Ed & Flo 2, Star=Gus & Hal 10*"]),
        (f"{MATCH}|20/3/26,,Ed & Flo,2-10,Gus & Hal,", [FIRST, "2026-03-20: Ed & Flo 2, Gus & Hal 10*"]),
        (f"{MATCH}|,Lamb,Ed & Flo,2-10,Gus & Hal,", [FIRST, "2026-03-13: Lamb=Ed & Flo 2, Gus & Hal 10*"]),
    ],
)
def test_read_rightly(text, games):
    results = read(text)
    assert (list(map(told, results)), slips(*results)) == (games, [])


def test_teams_taken_from_the_row_above_are_noted():
    assert {"assumed B3", "assumed F3"} <= set(notes(*read(f"{MATCH}|,,Ed & Flo,2-10,Gus & Hal,")))


@pytest.mark.parametrize("away", ["Away", "Visitor"])
def test_an_initial_is_its_sides_score_in_any_order(away):
    for columns in permutations({"Home": "Ants", "H": "10", away: "Bees", away[0]: "7"}.items()):
        text = "|".join(map(",".join, zip(*columns, strict=True)))
        assert list(map(told, read(text))) == ["Ants 10*, Bees 7"], text


@pytest.mark.parametrize(
    "text",
    [
        "Home,Xx,Away,Yy|Ants,10,Bees,7",
        "Away,Xx,Home,Yy|Bees,7,Ants,10",
        "Xx,Yy,Away score,Home score|Bees,Ants,7,10",
        "Xx,Yy,Home score,Away score|Ants,Bees,10,7",
        "Away,Home,Away score,Xx|Bees,Ants,7,10",
    ],
)
def test_a_suggested_mapping_keeps_each_score_with_its_side(text):
    (finding,) = read(text)[0].findings
    columns = dict(value.split("=") for value in finding.suggestion.values)
    (result,) = read(text, columns=columns)
    assert sorted(told(result).split(", ")) == ["Ants 10*", "Bees 7"]


def test_three_names_under_each_side():
    (result,) = read("Team A,,,Team B,,,A,B|Ann,Bob,Cy,Di,Ed,Flo,10,6", rules="six-handed")
    assert told(result) == "Ann & Bob & Cy 10*, Di & Ed & Flo 6"


def test_a_cross_table_is_home_and_away_unless_its_halves_mostly_agree():
    home_and_away = read(",Ants,Bees,Cats|Ants,,10-7,10-4|Bees,10-9,,6-10|Cats,4-10,10-8,")
    assert (len(home_and_away), slips(*home_and_away)) == (6, [])
    one_slip = read(",Ants,Bees,Cats|Ants,,10-7,10-4|Bees,7-10,,6-10|Cats,4-10,10-8,")
    assert (len(one_slip), [slip.split()[0] for slip in slips(*one_slip)]) == (3, ["rows_disagree"])


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Pair 1,,Pair 2,Score|Ants,lost to,Bees,10-3", ["rows_disagree error B2"]),
        (f"{HEAD},Result|{PAIRS},?,W 10-7", ["not_read warning D2"]),
        (f"{HEAD}|13 March 2026|{PAIRS},10-7|20 March 2026 - the hall|{PAIRS},3-10", ["not_read warning A4"]),
        (f"Date,{HEAD}|13/3/26,{PAIRS},10-7|20/3/26 (at Di's)|,{PAIRS},3-10", ["not_read warning A3"]),
        (f"Date,{HEAD}|13/3/26,{PAIRS},10-7|No cards on 20/3/26|27/3/26,{PAIRS},3-10", ["not_read warning A3"]),
        (f"{HEAD}|{PAIRS},10-7|# Typed up on 20 March 2026", []),
        (f"Date,Time,{HEAD}|13/3/26,12:30,{PAIRS},10-7|13/3/26,1:30,{PAIRS},3-10", ["rows_disagree warning B3"]),
        (f"Date,Time,{HEAD}|13/3/26,12:30,{PAIRS},10-7|13/3/26,1:30pm,{PAIRS},3-10", []),
    ],
)
def test_reported(text, found):
    assert slips(*read(text)) == found


def test_an_evening_time_with_no_pm_is_noted():
    (result,) = read(f"Date,Time,{HEAD}|2026-03-13,7:30,{PAIRS},10-7")
    assert (told(result), notes(result)) == (f"2026-03-13T07:30: {WON}", ["assumed B2"])


def test_names_under_home_and_away_that_may_be_pubs_are_noted():
    assert notes(*read("Home,Away,Score|Fox & Hounds,Rose & Crown,10-8")) == ["assumed A2"]


def test_a_player_called_max_is_no_footer():
    assert len(read("Name,R1,R2,R3|Ann,9,4,10|Bob,9,8,2|Cy,5,8,10|Max,5,4,7")) == 12


def test_a_row_of_loners_is_not_a_round():
    text = "Round,Ann,Bob,Cy,Di\n1,8,8,5,5\nFinal,4,9,4,9\nLone hands,2,0,1,0\nEuchres,1,3,0,2"
    assert slips(*checked(text)) == ["answer_needed error A4", "answer_needed error A5"]
    assert {one.entry.game.round for one in answered(text)} == {1, "Final"}


@pytest.mark.parametrize(
    "footer", ["Players,3,3|50/50 draw,22,25", "Best,9,8", "Everyone,23,20", "Total,23,20|Pot,7,7"]
)
def test_a_grids_footer_is_asked_about(footer):
    text = f"Name,R1,R2|Ann,9,4|Bob,9,8|Cy,5,8|{footer}".replace("|", "\n")
    assert {one.entry.game for one in checked(text)} == {None}
    assert (len(answered(text)), slips(*answered(text)), len(answered(text, picks=[1]))) == (6, [], 8)
