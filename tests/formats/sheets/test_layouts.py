"""Sheets as different clubs keep them. The names and numbers are made up."""

import pytest

from tests.support.sheet_reading import answered, checked, notes, only, slips, told

PAIRS = "Pair 1,Pair 2,Score"
WIN, LOSS = "Ann & Bob 10*, Cy & Di 7", "Ann & Cy 4, Bob & Di 10*"
ROUNDS = [f"round 1: {WIN}", f"round 2: {LOSS}"]
AT_TABLE = [f"round 1 table 1: {WIN}", f"round 2 table 1: {LOSS}"]
MATCH = [f"game 1: {WIN}", "game 2: Ann & Bob 4, Cy & Di 10*"]
TALLIES = ["tally round 1: Ann 10", "tally round 1: Bob 6", "tally round 2: Ann 7", "tally round 2: Bob 10"]
TEAMS = ["Aces 10*, Owls 7"]

LAYOUTS = {
    "a row per pair": (
        "Round,Table,Pair,Score\n1,1,Ann & Bob,10\n,,Cy & Di,7\n2,1,Ann & Cy,4\n,,Bob & Di,10",
        AT_TABLE,
    ),
    "a row per pair, in two columns": (
        "Round,Table,Player 1,Player 2,Points\n1,1,Ann,Bob,10\n1,1,Cy,Di,7\n2,1,Ann,Cy,4\n2,1,Bob,Di,10",
        AT_TABLE,
    ),
    "a row per team, naming the other": (
        "Round,Team,Opponent,Points\n1,Aces,Owls,10\n1,Owls,Aces,7",
        [f"round 1: {TEAMS[0]}"],
    ),
    "both sides' cards": (
        "Date,Team,Opponent,For,Against,Result\n2026-03-06,Aces,Owls,10,7,W\n2026-03-06,Owls,Aces,7,10,L",
        [f"2026-03-06: {TEAMS[0]}"],
    ),
    "side by side": (f"Round 1,,,,Round 2\n{PAIRS},,{PAIRS}\nAnn & Bob,Cy & Di,10-7,,Ann & Cy,Bob & Di,4-10", ROUNDS),
    "side by side, sharing a column": (
        f"Round,{PAIRS},{PAIRS}\n1,Ann & Bob,Cy & Di,10-7,Ed & Flo,Gus & Hal,3-10",
        [ROUNDS[0], "round 1: Ed & Flo 3, Gus & Hal 10*"],
    ),
    "one under another": (
        f"Round 1\n{PAIRS}\nAnn & Bob,Cy & Di,10-7\n\nRound 2\nScore,Pair 1,Pair 2\n4-10,Ann & Cy,Bob & Di",
        ROUNDS,
    ),
    "a column per game": ("Pair 1,Pair 2,Game 1,Game 2,Game 3,Winner\nAnn & Bob,Cy & Di,10-7,4-10,,Ann & Bob", MATCH),
    "two columns per game": (",,Game 1,,Game 2,\nUs,Them,Us,Them,Us,Them\nAnn & Bob,Cy & Di,10,7,4,10", MATCH),
    "games in one cell": ('Pair 1,Pair 2,Scores\nAnn & Bob,Cy & Di,"10-7, 4-10"', MATCH),
    "names by round": ("Pos,Name,Round 1,Round 2,Total\n1,Ann,10,7,17\n2,Bob,6,10,16", TALLIES),
    "names by number": ("Name,1,2\nAnn,10,7\nBob,6,10", TALLIES),
    "names by night": (
        "First name,Surname,6 Mar,13 Mar,Total\nAnn,Lee,52,abs,52\nAnn,Ray,,60,60",
        ["total 6 Mar: Ann Lee 52", "total 13 Mar: Ann Ray 60"],
    ),
    "names across the top": (
        "Date,Ann,Bob,Cy,Di\n2026-03-06,52,41,47,57",
        [f"total 2026-03-06: {one}" for one in ("Ann 52", "Bob 41", "Cy 47", "Di 57")],
    ),
    "a grid with partners": (
        "Name,R1 Table,R1 Partner,R1 Score,R2 Table,R2 Partner,R2 Score\n"
        "Ann,1,Bob,10,1,Cy,4\nBob,1,Ann,10,1,Di,10\nCy,1,Di,7,1,Ann,4\nDi,1,Cy,7,1,Bob,10",
        AT_TABLE,
    ),
    "a grid of numbered pairs": ("Pair,R1 Opp,R1 Score\n1,2,10\n2,1,7", ["round 1: 1 10*, 2 7"]),
    "numbered pairs": ("NS Pair,EW Pair,NS,EW\n3,4,10,7", ["3 10*, 4 7"]),
    "teams": (
        "Home,Away,Home score,Away score\nAces,Owls,10,7\nOak Bar & Grill,Aces,2,10",
        [*TEAMS, "Oak Bar & Grill 2, Aces 10*"],
    ),
    "teams and players": (
        "Team,Players,Score,Team,Players,Score\nAces,Ann & Bob,10,Owls,Cy & Di,7",
        ["Aces=Ann & Bob 10*, Owls=Cy & Di 7"],
    ),
    "players in brackets": (
        "Team 1,Team 2,Score\nAces (Ann & Bob),Owls: Cy & Di,10-7",
        ["Aces=Ann & Bob 10*, Owls=Cy & Di 7"],
    ),
    "a list of teams": (
        "Team,Player 1,Player 2\n1,Ann,Bob\n2,Cy,Di\n\nTeam 1,Team 2,Score 1,Score 2\n1,2,10,7",
        ["1=Ann & Bob 10*, 2=Cy & Di 7"],
    ),
    "a squad": (f"{PAIRS}\nAnn / Bob / Eve,Cy / Di,10-7", ["Ann / Bob / Eve 10*, Cy & Di 7"]),
    "couples": (
        f"{PAIRS}\nJo & Ann Lee,Jo & Di Fox,10-7",
        ["Jo Lee & Ann Lee 10*, Jo Fox & Di Fox 7"],
    ),
    "guests": (f"{PAIRS}\nNan & Guest,Guest & Tom (guest),10-7", ["Nan & (Guest) 10*, (Guest) & (Tom) 7"]),
    "winners only": ("Winner,Partner,Loser,Partner\nAnn,Bob,Cy,Di", ["reported: Ann & Bob*, Cy & Di"]),
    "the losers' score": ("Winners,Losers,Losing score\nAnn & Bob,Cy & Di,7", ["reported: Ann & Bob*, Cy & Di 7"]),
    "won or lost": (
        "Table,Pair,Points,Won?\n1,Ann & Bob,8,\n1,Cy & Di,8,Y",
        ["reported table 1: Ann & Bob 8, Cy & Di 8*"],
    ),
    "called on time": (
        f"{PAIRS},Notes\nAnn & Bob,Cy & Di,8-6 (time),\nEd & Flo,Gus & Hal,4-5,Time called",
        ["time: Ann & Bob 8*, Cy & Di 6", "time: Ed & Flo 4, Gus & Hal 5*"],
    ),
    "byes and fixtures come last": (
        "Pair 1,Pair 2,Score 1,Score 2\nBye,Ed,,8\nEd & Flo,Gus & Hal,,\nAnn & Bob,Cy & Di,10,7\nIvy & Jo,,bye,",
        [WIN, "bye: Ed 8", "fixture: Ed & Flo, Gus & Hal", "bye: Ivy & Jo"],
    ),
    "a time and a title": (
        f"Club night on 13 March 2026\nTime,{PAIRS}\n7.30pm,Ann & Bob,Cy & Di,10-7",
        [f"2026-03-13T19:30: {WIN}"],
    ),
    "a form's questions": (
        "What is your name?,Who was your partner?,Who did you play against?,How many points did you get?,"
        "How many points did they score?\nAnn,Bob,Cy & Di,10,7",
        [WIN],
    ),
    "merged headings": ("Team 1,,Team 2,,Score,\nAnn,Bob,Cy,Di,10,7", [WIN]),
    "both sides in one cell": ("Match,Score\nAces v Owls,10-7", TEAMS),
    "a grid with a blank corner": (",1st round,2nd round\nAnn,10,7\nBob,6,10", TALLIES),
    "a grid of teams": (
        "Team,Week 1\nTotal Trumps,10\nAces,7\nTotal,17",
        ["total Week 1: Total Trumps 10", "total Week 1: Aces 7"],
    ),
    "a guest on each side": (
        "Name,Partner,Opponents,Score\nAnn,Guest,Bob & Guest,10\nBob,Guest,Ann & Guest,7",
        ["Ann & (Guest) 10*, Bob & (Guest) 7"],
    ),
    "a bye with one score": (f"{PAIRS}\nAnn & Bob,Cy & Di,10-7\nBye,Ivy & Jo,10", [WIN, "bye: Ivy & Jo 10"]),
    "Bye has a row": ("Table,Name,Partner,Score\n2,Ed,Flo,10\n2,Bye,Bye,", ["bye table 2: Ed & Flo 10"]),
    "neither side came": (
        "Won,Lost,Score 1,Score 2\nAces,Owls,10,7\n\nHome,Away,Score 1,Score 2\nKeas,Tuis,FF,FF",
        [*TEAMS, "forfeit: Keas, Tuis"],
    ),
    "one's own team and the opponent": (
        "Round,Your team,Opponent,Your score,Their score\n1,Aces,Owls,10,7\n1,Owls,Aces,7,10",
        [f"round 1: {TEAMS[0]}"],
    ),
    "a team's row with both scores": ("Team,Opponent,Score\nAces,Owls,W 10-7", TEAMS),
    "a player's row with both scores": ("Name,Partner,Opponents,Score\nAnn,Bob,Cy & Di,10-7", [WIN]),
    "each against each": (
        "Team,Aces,Owls,Keas\nAces,-,10,8\nOwls,7,-,\nKeas,10,,-",
        ["Owls 7, Aces 10*", "Keas 10*, Aces 8"],
    ),
    "each against each, in one half": (",Aces,Owls,Keas\nAces,,10-7,\nOwls,,,\nKeas,,,", TEAMS),
    "East and West first": ("East,West,Score,North,South,Score\nCy,Di,7,Ann,Bob,10", [WIN]),
    "teams listed by number and name": (
        "Team #,Team name,Player 1,Player 2\n1,Aces,Ann,Bob\n2,Owls,Cy,Di\n\nHome,Away,Score\n1,Owls,10-7",
        ["Aces=Ann & Bob 10*, Owls=Cy & Di 7"],
    ),
    "a squad with a comma": (f'{PAIRS}\n"Ann, Bob & Eve","Cy, Jr. & Di",10-7', ["Ann / Bob / Eve 10*, Cy, Jr. & Di 7"]),
    "surnames first": ('Name,Week 1\n"Lee, Ann",52', ["total Week 1: Lee, Ann 52"]),
    "partners and opponents by number": (
        "No,Team,R1 Opp,R1 Pts\n1,Aces,2,10\n2,Owls,1,7",
        [f"round 1: {TEAMS[0]}"],
    ),
    "a team named in the title": (
        "Team: Aces\nRound,Versus,Our score,Their score\n1,Owls,10,7",
        [f"round 1: {TEAMS[0]}"],
    ),
    "a player named in the title": ("Name:,Ann\nGame,We,They\n1,10,7", ["tally reported game 1: Ann 10*"]),
    "players and partners": ("Player 1,Partner,Pts,Player 2,Partner,Pts\nAnn,Bob,10,Cy,Di,7", [WIN]),
    "a result for each round": (
        "Team,R1 Opp,R1 Result,R2 Opp,R2 Result\nAces,Owls,W 10-7,Keas,L 4-10",
        [f"round 1: {TEAMS[0]}", "round 2: Aces 4, Keas 10*"],
    ),
    "seats for partners": (
        "Table,Seat,Player,Points\n1,N,Ann,10\n1,E,Cy,7\n1,South,Bob,10\n1,W,Di,7",
        [f"table 1: {WIN}"],
    ),
    "each section's team 1": ("Division,Team 1,Team 2,Score\nA,1,2,10-7", ["A 1 10*, A 2 7"]),
    "days with no year": (f"Date,{PAIRS}\nSep 9,Ann & Bob,Cy & Di,10-7", [f"Sep 9: {WIN}"]),
    "a date under Time": (
        f"{PAIRS},Time\nAnn & Bob,Cy & Di,10-7,2026-03-20T19:30:00-0500",
        [f"2026-03-20T19:30:00-05:00: {WIN}"],
    ),
    "a team with a comma": (
        'Team 1,Team 2,Score\nOwls,"Ready, Steady and Go",10-6',
        ["Owls 10*, Ready, Steady and Go 6"],
    ),
    "headings run together": ("PLAYERA1,playerA2,playerb1,PlayerB2,scoreB,scorea\nAnn,Bob,Cy,Di,7,10", [WIN]),
    "initials and a word": ("Away,Home,H pts,A pts\nOwls,Aces,10,7", TEAMS),
    "winners by letter": (
        "side_a,side_b,winner\nAces,Owls,A\nAces,Keas,B",
        ["reported: Aces*, Owls", "reported: Aces, Keas*"],
    ),
    "games side by side, each side with its score": (
        "Round 1,,,,,Round 2\nTeam,Pts,Team,Pts,,Team,Pts,Team,Pts\nAces,10,Owls,7,,Owls,10,Aces,2",
        [f"round 1: {TEAMS[0]}", "round 2: Owls 10*, Aces 2"],
    ),
    "sides merged over names and scores": (
        "Round,Home,,Away,\n,Name,Score,Name,Score\n1,Aces,10,Owls,7",
        [f"round 1: {TEAMS[0]}"],
    ),
    "ditto marks": (f"Game,{PAIRS}\n1,Ann & Bob,Cy & Di,10-7\n2,ditto,〃,4-10", MATCH),
    "a substitute": (f"{PAIRS}\nAnn & Tom (sub),Cy & Di,10-7", ["Ann & (Tom) 10*, Cy & Di 7"]),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_gives_its_games_with_no_warning(name):
    text, expected = LAYOUTS[name]
    results = checked(text)
    assert (list(map(told, results)), slips(*results)) == (expected, [])


@pytest.mark.parametrize(
    "text",
    [
        "Team 1,Team 2,Score\nAnn / Cy / Eve,Bob / Di / Flo,10-4",
        "Table,Team,Score\n1,Ann & Cy & Eve,10\n1,Bob & Di & Flo,4",
        "A1,A2,A3,B1,B2,B3,Score\nAnn,Cy,Eve,Bob,Di,Flo,10-4",
        "P1,P2,P3,P4,P5,P6,Score\nAnn,Cy,Eve,Bob,Di,Flo,10-4",
    ],
)
def test_six_players(text):
    result = only(text, "six-handed")
    assert (told(result).rpartition(": ")[2], slips(result)) == ("Ann & Cy & Eve 10*, Bob & Di & Flo 4", [])
    assert any(one.suggestion == ("rules", ("six-handed",)) for one in only(text).findings)


def test_a_name_can_be_declared_a_team():
    text = "Team 1,Team 2,Score\nFox & Hounds,Cy & Di,10-7"
    assert only(text).entry.game.players["N"] == "Fox"
    game = only(text, teams=("fox  & hounds", "Absent")).entry.game
    assert (game.teams["NS"].name, game.players) == ("Fox & Hounds", {"N": None, "E": "Cy", "S": None, "W": "Di"})


@pytest.mark.parametrize(
    ("second", "count", "found"),
    [
        ("1,1,Di & Cy,Ann & Bob,7-10", 1, []),
        ("1,1,Cy & Di,Ann & Bob,6-10", 1, ["rows_disagree warning E3"]),
        ("1,1,Ann & Bob,Cy & Di,10-7", 2, ["possible_duplicate warning 3"]),
        ("2,1,Cy & Di,Ann & Bob,7-10", 2, []),
        ("1,2,Ann & Ed,Flo & Gus,7-10", 2, ["double_booked warning C3"]),
    ],
)
def test_two_rows_that_may_be_one_game(second, count, found):
    results = checked(f"Round,Table,{PAIRS}\n1,1,Ann & Bob,Cy & Di,10-7\n{second}")
    assert (len(results), slips(*results)) == (count, found)


def test_a_grid_s_total_is_checked():
    assert slips(*checked("Name,R1,R2,Total\nAnn,10,7,17\nBob,6,10,15")) == ["rows_disagree warning D3"]


def test_the_cell_that_decides_the_order_of_dates_is_named():
    results = checked(f"Date,{PAIRS}\n06/03/2026,Ann & Bob,Cy & Di,10-7\n04/17/2026,Ann & Bob,Cy & Di,10-2")
    (note,) = results[0].findings
    assert (notes(*results), "month first" in note.message, note.suggestion) == (
        ["assumed A3"],
        True,
        ("date_order", ("dmy",)),
    )


@pytest.mark.parametrize(
    "text",
    [
        "Datum,Wir,Die,Punkte,Punkte\n2026-03-06,Ann & Bob,Cy & Di,10,7",
        "2026-03-06,Ann & Bob,Cy & Di,10,7",
        "WA,WB,LA,LB,Score\nAnn,Bob,Cy,Di,10-7",
        "North,East,South,West,Blue,Red\nAnn,Cy,Bob,Di,10,7",
    ],
)
def test_the_mapping_that_a_refusal_suggests_works(text):
    (refusal,) = only(text).findings
    columns = dict(value.split("=") for value in refusal.suggestion.values)
    assert told(only(text, columns=columns | {"Absent": "round"})).endswith(WIN)


def test_a_grid_s_loners_are_counted_once():
    results = checked("Name,R1,R2,Loners\nAnn,10,7,2\nBob,6,,1")
    assert [result.entry.game.loners for result in results] == [None, {"N": 1}, {"N": 2}]
    assert notes(*results) == ["assumed 2"]


@pytest.mark.parametrize(
    ("name", "last", "found"),
    [
        ("forfeit.csv", "bye 2026-06-06 round 1 table 2: Ed & Flo 10", []),
        ("winner-column.csv", "time round 2: Bob & Di 8*, Eve & Flo 6", []),
        ("merged-pair.xlsx", "2026-03-13: Ana & Cy 10*, Ed & Flo 2", []),
        ("date-in-title.xlsx", "2026-03-13 round 1 table 2: Ed & Flo 3, Gus & Hal 10*", []),
        ("hidden-sheet.xlsx", "2026-03-20: Ana & Ben 4, Cy & Di 10*", []),
        ("forms.csv", "2026-03-13T20:15:02 round 2 table 1: Ann & Cy 4, Bob & Di 10*", []),
        ("couples.csv", "2026-06-06 round 2: John Brown & Sue Brown 3, Ann & Bob Lee 10*", []),
        ("two-tables.csv", "2026-03-13 round 1 table 2: John & Flo 3, Gus & Hal 10*", ["double_booked warning D3"]),
    ],
)
def test_sheets_that_the_first_release_misread(shared, name, last, found):
    results = checked((shared / "faults" / "sheets" / name).read_bytes())
    assert (told(results[-1]), slips(*results)) == (last, found)


@pytest.mark.parametrize(
    "text",
    [
        "Away,Home,Score\nAces,Owls,10-7",
        "Home,Away,Score (Away-Home)\nOwls,Aces,10-7",
        "Away,Home,Score (Home-Away)\nAces,Owls,7-10",
        "Visitor,Score,Home,Score\nAces,10,Owls,7",
        "EW,NS,Score,\nAces,Owls,10,7",
        "Them,Us,Score 1,Score 2\nAces,Owls,10,7",
        "Team 2,Team 1,Score 1,Score 2\nAces,Owls,7,10",
        "Away,Home,Home score,Away score\nAces,Owls,7,10",
        "Away,Home,Game 1,Game 2\nAces,Owls,10-7,",
        "Away,Home,Result,Score\nAces,Owls,W,10-7",
        "Loser,Score,Winner,Score\nOwls,7,Aces,10",
        "Loser,Winner,Score\nOwls,Aces,7-10",
        "Loser,Winner,Score\nOwls,Aces,10-7",
        "Home,Away,Winning score,Losing score,Winner\nOwls,Aces,10,7,Aces",
    ],
)
def test_a_score_goes_to_its_own_side_whichever_is_written_first(text):
    result = only(text)
    assert (sorted(told(result).rpartition(": ")[2].split(", ")), slips(result)) == (["Aces 10*", "Owls 7"], [])


def test_the_winners_score_comes_first_only_if_the_higher_always_does():
    text = "Home,Away,Winner,Score\nAces,Owls,Aces,10-7\nKeas,Aces,Aces,10-6\nOwls,Keas,Keas,"
    results = checked(text + "10-2")
    assert (told(results[1]), slips(*results), "assumed D3" in notes(*results)) == ("Keas 6, Aces 10*", [], True)
    assert slips(*checked(text + "2-10")) == ["rows_disagree error C3"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Home,Away,Winning score,Losing score\nAces,Owls,10,7", ["malformed error C2"]),
        (f"{PAIRS}\nAnn & Bob,Cy & Di,10-7\n,Ed & Flo,10-2", ["malformed warning A3"]),
        (f"Date,{PAIRS}\n2026-03-06,Ann & Bob,Cy & Di,10-7\n,,,10-2", ["malformed error D3"]),
        (f"{PAIRS},Notes\nAnn & Bob,Cy & Di,10-7,VOID - replayed", ["rows_disagree warning D2"]),
        (f"{PAIRS},Notes\nAnn & Bob,Cy & Di,10-7,avoided a euchre", []),
        (f"{PAIRS}\nAnn & Bob,Cy & Di,10-7\n\nTeam,Played,Won,Points\nAnn & Bob,1,1,10", ["not_read warning A4"]),
        (f"{PAIRS}\nAnn & Bob,Cy & Di,10-7\n\nName,Week 1,Week 2\nAnn,10,3\nCy,7,5", ["not_read warning A4"]),
        (f"{PAIRS}\nAnn & Bob,Cy & Di,10-7\nAnn & Cy,Bob & Di,1-8", ["short_score warning C3"]),
        ("Winners,Losers,Score\nAnn & Bob,Cy & Di,7-7", ["rows_disagree warning C2", "short_score warning C2"]),
        ("Name,R1,R2,R3\nAnn,10,17,27\nBob,6,16,20\nCy,10,17,22\nDi,6,16,26", ["rows_disagree warning B5"]),
        ("Name,R1,R2,R3\nAnn,4,7,10\nBob,6,8,10\nCy,2,7,9\nDi,6,10,3", []),
    ],
)
def test_what_may_be_counted_wrongly_is_reported(text, found):
    assert slips(*checked(text)) == found


def test_a_game_whose_score_cannot_be_read_is_not_a_fixture():
    assert only("Name,Partner,Opponents,Score\nAnn,Bob,Cy & Di,10 or 11").entry.game.kind == "game"


@pytest.mark.parametrize(
    "text",
    ["Team,Played,Won,Lost,Points\nAces,9,7,2,14", "Place,Player,6 Mar,13 Mar,Match points\n1,Ann,4,2,6\n2,Bob,0,2,2"],
)
def test_standings_are_refused_as_standings(text):
    (result,) = answered(text)
    assert ("look like standings" in result.findings[0].message, result.findings[0].suggestion) == (True, None)


@pytest.mark.parametrize("remark", ["Cy & Di forfeit due to illness", "No forfeit - Cy & Di will play next week"])
def test_a_remark_decides_nothing_and_is_shown_beside_the_missing_result(remark):
    result = only(f"{PAIRS},Notes\nAnn & Bob,Cy & Di,,{remark}")
    assert (result.entry.game.kind, slips(result)) == ("fixture", ["not_read warning D2"])
    assert remark in result.findings[0].message


@pytest.mark.parametrize("name", [name for name, (text, _) in LAYOUTS.items() if '"' not in text])
@pytest.mark.parametrize(
    "change",
    [lambda text: text.replace(",", ";"), lambda text: "Our results\n\n" + text.replace("\n", "\n\n")],
    ids=["semicolons", "a title and empty rows"],
)
def test_a_layout_is_the_same_however_it_is_saved(name, change):
    text, expected = LAYOUTS[name]
    assert list(map(told, checked(change(text)))) == expected
