"""A row per game, and what all layouts share: encodings, headings, names and dates."""

import pytest

from tests.support.sheet_reading import answered, checked, notes, only, points_by_pair, slips, source_of
from ukarec.formats import sheets
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import UkarecError

HEAD = "Date,North,East,South,West,NS,EW\n"
GOOD = "2026-03-13,Ann,Cy,Bob,Di,10,7\n"
UNDATED = GOOD.removeprefix("2026-03-13")
RESULT = {"Ann & Bob": 10, "Cy & Di": 7}


@pytest.mark.parametrize(
    "text",
    [
        HEAD + GOOD,
        "ew score,W,S,E,N,N/S Score\n7,Di,Bob,Cy,Ann,10",
        "Player 1,Player 2,Player 3,Player 4,Score 1,Score 2\nAnn,Bob,Cy,Di,10,7",
        "P1,P2,P3,P4,Score 1&3,Score 2&4\nAnn,Cy,Bob,Di,10,7",
        "Team A Player 1,Team A Player 2,Team B Player 1,Team B Player 2,Team A,Team B\nAnn,Bob,Cy,Di,10,7",
        "team1_player1,team1_player2,team2_player1,team2_player2,team1_score,team2_score\nAnn,Bob,Cy,Di,10,7",
        "A1,A2,B1,B2,Score A,Score B\nAnn,Bob,Cy,Di,10,7",
        "Pair 1,Pair 2,Score\nAnn & Bob,Cy and Di,10-7",
        "Team 1,Team 2,Result,Winner\nAnn/Bob,Cy + Di,10 – 7,Ann/Bob",
        'NS,EW,Score (NS-EW)\n"Ann, Bob","Cy, Di",10:7',
        "Team,Score,Team,Score\nAnn & Bob,10,Cy & Di,7",
        "Player,Partner,Points,Player,Partner,Points\nAnn,Bob,10,Cy,Di,7",
        "Winners,Losers,Winning score,Losing score\nAnn & Bob,Cy & Di,10.0,7.0",
        "Winner 1,Winner 2,Loser 1,Loser 2,Final score\nAnn,Bob,Cy,Di,10 to 7",
        "Name,Partner,Opponents,Our score,Their score\nAnn,Bob,Cy & Di,10,7",
        "Team 1,,,Team 2,,\nPlayer 1,Player 2,Score,Player 1,Player 2,Score\nAnn,Bob,10,Cy,Di,7",
        "Your name,Partner's name,Opponent 1,Opponent 2,Your score,Opponents' score\nAnn,Bob,Cy,Di,10,7",
        "Player,Partner,Opponents,For,Against,W/L\nAnn,Bob,Cy & Di,10,7,W",
        "Home,Away,For,Against\nAnn & Bob,Cy & Di,10,7",
        "Game,Player,Team,Score\n1,Ann,A,10\n1,Cy,B,7\n1,Bob,a,10\n1,Di,B,7",
        "sep=;\nPair 1;Pair 2;Score 1;Score 2\nAnn & Bob;Cy & Di;10,0;7,0",
        (HEAD + GOOD).replace(",", "\t"),
        (HEAD + GOOD).replace(",", "\u00a0, ").replace("\n", "\r\n\r\n"),
        "Friday night,,,\nPlayers: four\n\n" + HEAD.upper() + GOOD + ",,,,,,\n" + HEAD + "Totals,,,,,10,7\n",
        (HEAD + GOOD).encode("utf-16"),
        (HEAD + GOOD).encode("utf-8-sig"),
        "Pair 1,Pair 2,Score\nAnn & Bob,Cy & Di,10–7".encode("cp1252"),
    ],
)
def test_ordinary_sheets_give_one_result(text):
    result = only(text)
    assert (points_by_pair(result), slips(result)) == (RESULT, [])
    assert not result.entry.states_rules


def test_seats_are_known_only_from_compass_headings():
    assert only(HEAD + GOOD).entry.game.seats_known
    assert not only("Pair 1,Pair 2,Score\nAnn & Bob,Cy & Di,10-7").entry.game.seats_known


def test_two_and_three_players():
    two = only("Player 1,Player 2,Score 1,Score 2\nAnn,Bob,10,4", "two-handed")
    three = only("Player 1,Player 2,Player 3,Score 1,Score 2,Score 3\nAnn,Bob,Cy,10,4,6", "cutthroat")
    assert (points_by_pair(two), points_by_pair(three)) == ({"Ann": 10, "Bob": 4}, {"Ann": 10, "Bob": 4, "Cy": 6})
    assert only(HEAD + GOOD, "two-handed").findings[0].suggestion.setting == "rules"


@pytest.mark.parametrize(
    ("row", "slip", "words"),
    [
        ("2026-03-13,Ann,Cy,Bob,Di,ten,7", "malformed error F3", "not a whole number"),
        ("2026-03-13,Ann,Cy,Bob,Di,10,7.5", "malformed error G3", "not a whole number"),
        ("2026-03-13,Ann,ann ,Bob,Di,10,7", "doubtful_name error C3", "on both sides"),
        ("2026-03-13,Ann,Cy,Bob,Di,10,11", "wrong_final_score error G3", "both cannot"),
        ("31/02/2026,Ann,Cy,Bob,Di,10,7", "malformed error A3", "not a date"),
        ('2026-03-13,Ann,Cy,Bob,Di,"10,7', "malformed error F3", "not a whole number"),
        ("2026-03-13,Ann,Cy,Bob,Di,10,", "malformed warning F3", "result is unknown"),
    ],
)
def test_a_bad_row_costs_no_other_game(row, slip, words):
    first, bad, last = checked(HEAD + GOOD + row + "\n" + GOOD)
    assert points_by_pair(first) == points_by_pair(last) == RESULT
    assert slips(first, bad, last) == [slip]
    assert words in bad.findings[0].message
    assert bad.entry.text == row


@pytest.mark.parametrize("cell", ["7-Oct", "10/07/2026", "2026-10-07", "Oct-07"])
def test_a_score_that_became_a_date(cell):
    assert "Format the column as text" in only(f"Pair 1,Pair 2,Score\nAnn & Bob,Cy & Di,{cell}").findings[0].message


def test_unknowns_stay_unknown():
    result = only(HEAD + "?,Ann,?,Bob,Di,?,?")
    game = result.entry.game
    assert (game.date, game.players["E"], game.final_score, slips(result)) == (None, None, None, [])


def test_day_and_month():
    rows = HEAD + GOOD.replace("2026-03-13", "3/4/2026")
    assert not only(rows).valid
    assert only(rows).findings[0].suggestion.setting == "date_order"
    assert only(rows, date_order="mdy").entry.game.date == "2026-03-04"
    assert only(rows.replace("Date", "Date (dd/mm/yyyy)")).entry.game.date == "2026-04-03"
    settled = checked(rows + GOOD.replace("2026-03-13", "") + GOOD.replace("2026-03-13", "13/4/2026"))
    assert [result.entry.game.date for result in settled] == ["2026-04-03", "2026-04-03", "2026-04-13"]


def test_a_final_round_is_not_a_total_row_and_a_line_can_open_a_round():
    pairs = "Ann & Bob,Cy & Di,10-7\n"
    games = checked(f"Round,Pair 1,Pair 2,Score\nRound 2\n,{pairs}Final,{pairs}")
    assert [result.entry.game.round for result in games] == [2, "Final"]


def test_byes_and_remarks_are_noted_and_are_not_games():
    game, bye = checked(HEAD + "2026-03-13,Eve,BYE,Flo,Bye 2,10,0\n# what a night\n" + GOOD)
    assert (points_by_pair(game), slips(game, bye), notes(game), notes(bye)) == (RESULT, [], ["not_read A3"], [])
    record = bye.entry.game
    assert (record.kind, record.date, record.partial_score) == ("bye", "2026-03-13", {"NS": 10})
    assert record.players == {"N": "Eve", "E": None, "S": "Flo", "W": None}


def test_case_spacing_and_macron_form_make_no_new_player():
    rows = [UNDATED.replace("Ann", name) for name in ("hēmi", "He\u0304mi ", "HĒMI")]
    results = checked(HEAD + "".join(rows))
    assert ({result.entry.game.players["N"] for result in results}, slips(*results)) == ({"Hēmi"}, [])


@pytest.mark.parametrize(
    ("usual", "rare", "is_slip"),
    [
        *(("Holly", "Hollly", True), ("Victoria", "Vic", True), ("Hēmi", "Hemi", True), ("Aroha", "Arhoa", True)),
        *(("RB", "RD", False), ("Ian", "Ivo", False), ("Mark", "Mary", False), ("Holly", "Molly", False)),
        *(("John A", "John B", False), ("Player 1", "Player 11", False)),
    ],
)
def test_a_near_miss_is_reported_and_never_merged(usual, rare, is_slip):
    results = checked(HEAD + UNDATED.replace("Ann", usual) * 3 + UNDATED.replace("Ann", rare))
    assert slips(*results) == ["doubtful_name warning B5"] * is_slip
    assert results[-1].entry.game.players["N"] == rare


def test_two_like_names_at_one_table_are_two_people():
    assert slips(*checked(HEAD + UNDATED * 3 + UNDATED.replace("Bob", "Anne"))) == []


def test_odd_headings_are_named_and_can_be_mapped():
    text = "North,East,South,West,Ours,Yours\nAnn,Cy,Bob,Di,10,7"
    finding = only(text).findings[0]
    assert "did Ann & Bob beat Cy & Di, 10-7?" in finding.message and "Yours=score 2" in finding.suggestion.values
    assert points_by_pair(only(text, columns={"yours": "EW score"})) == RESULT
    with pytest.raises(UkarecError, match='Did you mean "score"'):
        checked(text, columns={"Yours": "scor"})


def test_a_missing_column_is_named():
    assert "for the second side's score" in only("Pair 1,Pair 2,Score 1\nAnn & Bob,Cy & Di,10").findings[0].message
    assert "no column for the first side" in only("Pair 2,Score 1,Score 2\nAnn & Bob,10,7").findings[0].message


def test_a_mistyped_heading_is_not_passed_over_in_silence():
    text = HEAD.replace("\n", ",Venu,Raffle\n") + GOOD.replace("\n", ",Hall\n")
    assert slips(only(text)) == ["not_read warning H1"]
    assert slips(only(text, columns={"Venu": "ignore"})) == []


@pytest.mark.parametrize(
    "text",
    [
        "Event: Friday\nPlayers: North, East, South, West\n\nHand 1: North deals, turn-up JS\nPoints: 1-0",
        "name,email,phone\nAnn,a@example.org,1",
        "Date,Home,Away,Score\n2026-03-13,Leeds,Hull,2-1",
        "player,games,wins,hands,points_for,points_against\nAnn,1,1,9,10,7",
        "caller,date,minutes\nAnn,2026-03-13,4",
        "site,north,east\nA,1,2",
        "",
    ],
)
def test_other_files_are_not_claimed(text):
    assert not sheets.recognises(source_of(text), ReadOptions())


def test_too_many_rows_are_refused():
    assert "limit of 300,000 filled rows" in only(HEAD + "x\n" * 300_001).findings[0].message


def test_a_score_for_each_player_is_not_misread_as_one_for_each_side():
    text = "P1,P2,P3,P4,Score 1,Score 2,Score 3,Score 4\nAnn,Bob,Cy,Di,10,10,7,7"
    assert slips(only(text)) == ["answer_needed error 2"]
    assert points_by_pair(answered(text)[0]) == RESULT


@pytest.mark.parametrize("opening", ["{}", "Date: {}", "Date:,{}", "Week 3 - {}", "Round 3 ({})"])
def test_a_line_above_the_headings_or_between_games_dates_those_below(opening):
    table = "\nPair 1,Pair 2,Score\nAnn & Bob,Cy & Di,10-7\n"
    results = checked("".join(opening.format(day) + table for day in ("6/3/26", "13 March 2026", "20/3/26")))
    assert [result.entry.game.date for result in results] == ["2026-03-06", "2026-03-13", "2026-03-20"]
    assert slips(*results) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Player A,Player B,Score A,Score B\nAnn,Bob,10,7", "if the games were for two"),
        ("Player,Opponent 1,Opponent 2,Score\nAnn,Cy,Di,10", "no column for the partner."),
    ],
)
def test_a_sheet_that_names_too_few_players_is_told_so(text, words):
    assert words in only(text).findings[0].message


@pytest.mark.parametrize(
    ("winner", "found"),
    [
        *((right, []) for right in ("Bob & Ann", "ann", "Pair 1", "1", "", "-")),
        ("Kiwis", ["malformed warning D2"]),
        *((wrong, ["rows_disagree error D2"]) for wrong in ("Cy & Di", "Di", "Pair 2", "B", "Ann & Cy")),
    ],
)
def test_a_winner_must_have_the_higher_score(winner, found):
    assert slips(only(f"Pair 1,Pair 2,Score,Winner\nAnn & Bob,Cy & Di,10-7,{winner}")) == found


def test_the_winners_column_must_have_the_higher_score():
    assert slips(only("Winners,Losers,Score\nAnn & Bob,Cy & Di,7-10")) == ["rows_disagree error C2"]


def test_standings_kept_beside_the_games_are_not_games():
    result = only("Pair 1,Pair 2,Score,,Player,Wins\nAnn & Bob,Cy & Di,10-7,,Ann,1\n,,,,Bob,1")
    assert (points_by_pair(result), slips(result), notes(result)) == (RESULT, ["not_read warning E1"], [])
