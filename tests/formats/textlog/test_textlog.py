"""Reading the text log as people type it."""

import io
import unicodedata

import pytest

import ukarec
from ukarec.analysis.validation import check
from ukarec.formats.entry import ReadOptions
from ukarec.formats.reading import read_source
from ukarec.formats.source import Source
from ukarec.formats.textlog.reader import recognises
from ukarec.model import limits
from ukarec.model.record import Game
from ukarec.model.rules import Rules

HEADING = "Rules: uka\nPlayers: Aroha, Ben, Hēmi, Mere Tait\n"
DEALT = "Hand 1: Aroha deals, turn-up KH\n"
BIDS = "Ben away, Hēmi pick it up\n"
TRICKS = "AD 7D 10D QD\n7C JC 10H 10C\n7S KH 8D KS\nAC KC 9C JD\n10S KD 9H JH\n"
GAME = f"Event: Pairs\nDate: 2026-03-13\n{HEADING}\n{DEALT}{BIDS}{TRICKS}Points: 1-0\n"
PILES = "Ben pile AD 7C 8D KC 9H\nHēmi pile 7D JC KS 9C JH\nMere pile 10D 10H 7S JD 10S\nAroha pile QD 10C KH AC KD\n"


def source_of(content):
    return Source("typed.log", io.BytesIO(content.encode() if isinstance(content, str) else content))


def entries(content, **options):
    return list(read_source(source_of(content), ReadOptions(**options)))


def record(content, **options):
    (entry,) = entries(content, **options)
    assert entry.game, entry.findings
    return entry.game.to_dict()


def hand(lines):
    return record(HEADING + DEALT + lines)["hands"][0]


def problem(content):
    (entry,) = entries(content)
    assert entry.game is None
    (finding,) = entry.findings
    assert finding.code == "malformed"
    return finding.line, finding.message


def test_the_designs_log_gives_the_designs_record(shared):
    log = (shared / "design" / "logs.md").read_text("utf-8").split("```\n")[1]
    written = (shared / "design" / "contract.md").read_text("utf-8").split("```json")[1].split("```")[0]
    assert record(log) == Game.model_validate_json(written).to_dict()


def test_seats_follow_from_the_rules():
    moves = record(GAME)["hands"][0]["moves"]
    assert moves[:3] == ["E pass", "S order", "E play AD"]
    assert "".join(move[0] for move in moves[2:]) == "ESWN" + "ESWN" + "WNES" + "NESW" + "WNES"


def test_a_plain_log_is_written_as_it_was_typed():
    assert ukarec.dumps(ukarec.loads(GAME), "log") == GAME


@pytest.mark.parametrize(
    "saved",
    [
        GAME.encode("utf-8-sig"),
        GAME.encode("utf-16"),
        GAME.replace("\n", "\r\n"),
        GAME.replace("\n", "  \n\n"),
        GAME.replace(" ", "\xa0"),
        GAME.replace(" ", "\t"),
        GAME.replace(", ", "; "),
        GAME.replace("1-0", "1.0 – 0.0"),
        GAME.replace("Points: 1-0", "POINTS 1:0  # four tricks"),
        GAME.replace("Points: 1-0", "Points: NS 1, Ben 0"),
        GAME.replace("Pairs", "“Pairs”"),
        GAME.replace("2026-03-13", "Fri 13th March 2026"),
        GAME.replace("Hēmi pick", "HEMI pick"),
        GAME.replace("Hand 1: Aroha deals, turn-up KH", "hand #1 - dealer: north\nturn up: king of hearts"),
        GAME.replace("Hand 1: Aroha deals, turn-up KH", "Aroha's deal. K♥ up"),
        GAME.replace("AD 7D 10D QD", "Trick 1: a♦, 7 d, ♦10, Qd."),
        GAME.replace("AD 7D 10D QD", "1. Ben leads AD, Hēmi 7D, Mere Tait: TD, N plays QD"),
        GAME.replace("AD 7D 10D QD", "Ben: AD-7D-10D-QD"),
        GAME.replace("QD\n7C", "QD | 7C"),
        GAME.replace("AD 7D 10D QD", "AD, 7D, 10D, and QD"),
        GAME.replace("Aroha, Ben, Hēmi, Mere Tait", "E Ben, N Aroha, W Mere Tait, S Hēmi"),
        GAME.replace("Hēmi, Mere Tait", "Hēmi and Mere Tait"),
        GAME.replace("Players: Aroha, Ben, Hēmi, Mere Tait", "N: Aroha\nEast: Ben\nS: Hēmi\nW: Mere Tait"),
        GAME.replace(TRICKS, PILES),
        GAME.replace(TRICKS, PILES.replace(" pile", ":")),
        GAME.replace(TRICKS, PILES.replace(" pile", "’s pile:")),
        unicodedata.normalize("NFD", GAME),
        GAME.replace("turn-up ", ""),
        "Final night 2026\nScore sheet\nPlayers championship\n" + GAME,
        "Club night\n==========\n\n" + GAME,
    ],
    ids=lambda saved: "",
)
def test_ways_of_typing_one_game(saved):
    read = record(saved)
    if "AD 7C 8D" in str(saved):
        assert read["hands"][0].pop("inspection") == {"from_piles": True}
    assert read == record(GAME)


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        ("pass pass order", "E pass, S pass, W order"),
        ("Ben passes. Hēmi orders it up, going alone", "E pass, S order alone"),
        ("Ben going alone", "E order alone"),
        ("Ben orders hearts, Aroha picks it up and discards 7C", "E order, N discard 7C"),
        ("all pass\nnext", "E pass, S pass, W pass, N pass, E call D"),
        ("away away away, dealer turns it down, Ben spades alone", "E pass, S pass, W pass, N pass, E call S alone"),
        ("Mere orders out of turn", "W order"),
        ("order\nHēmi leads 9D ? 7D", "E order, S play 9D, W play ??, N play 7D"),
        ("order alone\nAH 7H 8H\nBen claims the rest", "E order alone, E play AH, S play 7H, N play 8H, E claim 4"),
        ("order\nAD 7C\nHēmi takes back 7C\n7D", "E order, E play AD, S play 7C, S retract 7C, S play 7D"),
        ("Ben goes under", "E swap ?? ?? ??"),
    ],
)
def test_players_words(typed, moves):
    assert hand(typed)["moves"] == moves.split(", ")


@pytest.mark.parametrize(
    ("typed", "summary"),
    [
        ("Ben made clubs, took 3", {"maker": "E", "trump": "C", "tricks": 3}),
        ("Mere called next and took 4.0 tricks", {"maker": "W", "trump": "D", "tricks": 4}),
        ("Mere went alone in spades, took all five", {"maker": "W", "trump": "S", "alone": True, "tricks": 5}),
        ("Hēmi ordered it up, march", {"maker": "S", "trump": "H", "tricks": 5}),
        ("Ben made ?, took ?", {"maker": "E"}),
        ("Ben made clubs, euchred, took 1", {"maker": "E", "trump": "C", "tricks": 1}),
        ("Maker: Ben\nTrump: clubs\nTricks: 2", {"maker": "E", "trump": "C", "tricks": 2}),
        ("Thrown in", {"outcome": "thrown_in"}),
    ],
)
def test_a_report_of_the_bidding_is_a_summary_and_no_move(typed, summary):
    assert hand(typed) == {"dealer": "N", "turn_up": "KH", "summary": summary}


def test_a_euchre_without_tricks_is_not_guessed():
    (entry,) = entries(HEADING + DEALT + "Ben made clubs, euchred")
    assert entry.game.hands[0].summary.tricks is None
    assert [(finding.severity, finding.line) for finding in entry.findings] == [("warning", 4)]


@pytest.mark.parametrize(
    ("typed", "line", "says"),
    [
        ("Bne away", 4, 'Did you mean "Ben"?'),
        ("Ben awya", 4, 'Did you mean "away"?'),
        ("Piont: 1-0", 4, 'Did you mean "Point:"?'),
        ("order\nAD 7X 10D QD\n7C JC 10H 10C", 5, '"7X" is not a card'),
        ("order\nAD 7D 10D\n7C JC 10H 10C", 6, "short of its 4 cards"),
        ("order alone\nAD 7D 10D QD", 5, "a trick of this hand has 3"),
        ("order\nAD ?? 10D QD\n7C JC 10H 10C", 6, "winner of trick 1 open"),
        ("AD 7D 10D QD", 4, "nobody has made trump"),
        ("Ben orders spades", 4, "the turn-up is K♥"),
        ("Ben made clubs, Hēmi took 3", 4, "not given as the maker"),
        ("Points: 1.5-0", 4, "is not a score"),
        ("Points: 1-0\nPoints: 2-0", 5, "already has another"),
        ("Points: 99999-0", 4, "at most 9999"),
        ("Result: forfeit by Ben", 4, "is not a result"),
        ('Extra: {"a": 1, "a": 2}', 4, '"a"'),
        (BIDS + PILES.replace(" JH", ""), 6, "Hēmi's pile has 4 cards"),
        (BIDS + PILES.rpartition("Aroha")[0], 5, "Aroha has no pile"),
        (PILES, 4, "nobody has made trump"),
        (PILES.replace(" pile", ":") + BIDS, 4, "as dealt or as played"),
        (BIDS + "Ben: AD 7C 8D KC\nHēmi: 7D JC KS 9C\nMere: 10D 10H 7S JD\nAroha: QD 10C KH AC", 5, "tricks or piles"),
        ("x" * 30_000, 4, "limit of 20,000"),
        ("order\n" + "Ben plays AD\n" * 300, 204, "limit of 200 moves"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_cannot_be_read_gives_its_line_and_a_remedy(typed, line, says):
    found = problem(HEADING + DEALT + typed)
    assert found[0] == line
    assert says in found[1]


def test_the_tables_winners_settle_piles_with_an_unknown_card():
    moves = hand(BIDS + PILES.replace("7D", "??") + "Winners: Ben")["moves"]
    assert moves == [move.replace("7D", "??") for move in hand(BIDS + TRICKS)["moves"]]


def test_a_name_that_two_players_share_is_not_guessed():
    line, message = problem("Players: Al Brown, Bo, Al Green, Di\nHand 1: Al deals")
    assert (line, "Al Brown or Al Green" in message) == (2, True)


def test_a_player_may_be_named_like_a_card_or_a_seat():
    game = record("Players: JD, Jack, West, Di\nHand 1: JD deals, turn-up jack of clubs\nJack away, West order\nJD 7D")
    assert game["hands"][0]["moves"] == ["E pass", "S order", "E play JD", "S play 7D"]


def test_teams_give_partnerships_and_no_seats():
    game = record("Teams: Al & Bo vs Cy and Di\nScore: 10-7")
    assert game["players"] == {"N": "Al", "S": "Bo", "E": "Cy", "W": "Di"}
    assert (game["seats_known"], game["final_score"]) == (False, {"NS": 10, "EW": 7})


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [("10H 10C", "10H 10X", 9), ("Event", "Evnet", 1), ("Players", "Playrs", 4), ("uka", "ukka", 3), ("Ben, ", "", 4)],
)
def test_a_broken_game_between_good_ones(right, wrong, line):
    broken = GAME.replace(right, wrong)
    first, second, third = entries(f"{GAME}\n{broken}\n{GAME}")
    assert first.game == third.game == ukarec.loads(GAME)[0]
    assert (second.game, second.text) == (None, broken)
    assert [finding.line for finding in second.findings] == [GAME.count("\n") + 1 + line]


def test_a_title_is_not_passed_over_in_silence():
    (entry,) = entries("Club night\n" + GAME)
    assert [(finding.severity, finding.line) for finding in entry.findings] == [("note", 1)]


def test_headings_above_game_1_hold_for_every_game():
    games = [entry.game for entry in entries("Event: Pairs\nRules: euchre\nGame 1\nFinal: 10-2\nGame 2\nFinal: 3-10")]
    assert [(game.event, game.rules.preset) for game in games] == [("Pairs", "euchre")] * 2


def test_findings_point_at_their_own_lines():
    typed = GAME.replace("7D 10D", "KS 10D").replace("8D KS", "8D 7D").replace("1-0", "3-0") + "Final score: 9-0\n"
    (entry,) = entries(typed)
    lines = {finding.code: finding.line for finding in check(entry).findings}
    assert lines == {"renege": 8, "wrong_points": 13, "wrong_final_score": 14}


def test_rules_come_from_the_options_when_the_log_has_none():
    (entry,) = entries(GAME.replace("Rules: uka\n", ""), rules=Rules.of("british"))
    assert (entry.states_rules, entry.game.rules.preset) == (False, "british")
    typed = GAME.replace("uka", "Euchre (all-pass = stick; score=[-2,-2,-2,1,1,3], target=11)")
    assert entries(typed)[0].game.rules == Rules.of("euchre", all_pass="stick", score=[-2, -2, -2, 1, 1, 3], target=11)


def test_a_doubtful_date_is_settled_by_the_file_or_the_option():
    doubtful = GAME.replace("2026-03-13", "03/04/2026")
    assert entries(doubtful)[0].findings[0].suggestion == ("date_order", ("dmy", "mdy"))
    assert record(doubtful, date_order="mdy")["date"] == "2026-03-04"
    settled = entries(doubtful + GAME.replace("2026-03-13", "17/04/2026"))
    assert [entry.game.date for entry in settled] == ["2026-04-03", "2026-04-17"]


def test_a_game_past_the_limit_does_not_cost_the_next():
    first, second = entries(GAME + ("# " + "x" * 99_998 + "\n") * (limits.RECORD_CHARACTERS // 100_000) + "\n" + GAME)
    assert "past the limit" in first.findings[0].message
    assert second.game


@pytest.mark.parametrize(
    "text",
    [
        "# Euchre\n\nA log looks like this:\n\n```\n" + GAME + "```\n",
        "Permission is hereby granted, free of charge, to deal in the Software.\n" * 5,
        "def hand(points):\n    rules = load()\n    players = []\n    return points\n",
        "From: a@example.org\nDate: 13 March 2026\nSubject: Friday\n\nWho deals first?\n",
        "Event: AGM\nDate: 13 March 2026\nVenue: the hall\nNotes: bring a plate\n",
    ],
    ids=["readme", "licence", "code", "mail", "notice"],
)
def test_other_text_is_not_taken_for_a_log(text):
    assert not recognises(source_of(text), ReadOptions())


def test_a_log_whose_first_lines_are_broken_is_still_a_log():
    assert recognises(source_of(GAME.replace(": ", "? ", 4)), ReadOptions())


def test_the_samples(run, samples):
    night = run("validate", samples / "club-night.log", "--format", "json").rows()
    assert [(row["findings"], *row["score"].values()) for row in night] == [([], 1, 10), ([], 1, 7), ([], 11, 7)]
    (disputed,) = run("validate", samples / "four-piles.log", "--format", "json").rows()
    assert [(finding["code"], finding["seat"], finding["line"]) for finding in disputed["findings"]] == [
        ("renege", "W", 12)
    ]


def test_the_manuals_examples_are_valid(samples):
    examples = (samples.parent / "docs" / "reference" / "text-log.md").read_text("utf-8").split("```\n")[1::2]
    checked = [check(entry) for example in examples for entry in entries(example)]
    assert [(one.findings, one.replay.points[0]) for one in checked] == [([], {"NS": 0, "EW": 2})] * 2
