import pytest

from tests.support.sheet_reading import checked, only, slips

# Made up. North orders alone, takes South's best card and wins four tricks.
LONER = """% PTN
[Event "Euchre - Play to 11, 9-Ace"]
[UTCDate "2026.03.04"]
[UTCTime "07:30:00"]
[GameOptionsJson "{"callForBest":true,"aloneTake5":true,"stickTheDealer":false,"noChat":true}"]
[GameScores "W:5 3 5 3"]
[North "Ann (Auto)"]
[East "Cy"
[Dealer "W"]
[Deal "N:.JAK.J.9 AKQ...AK 9.Q.9T.T JT.T.AK."]
[Undealt "H9DQCQCJ"]
[Declarer "N"]
[Contract "♥"]
[Auction "N"]
♥alone - - -
[CardsAdded "W:H9"]
[CardsRemoved "W:ST"]
[CardsPassed "N:S:HK"]
[CardsPassed "S:N:HQ"]
[Play "E"]
SQ - H9 HJ
SK - HT DJ
SA - SJ HA
CK - DK HQ
CA - DA C9
"""


def test_a_lone_hand_with_partner_s_best():
    result = only(LONER)
    game = result.entry.game
    assert (slips(result), result.replay.points) == ([], [{"NS": 0, "EW": 2}])
    assert result.replay.score == {"NS": 3, "EW": 5}
    assert (game.date, game.players) == ("2026-03-04T07:30:00Z", {"N": "Ann", "E": "Cy", "S": None, "W": None})
    assert (game.rules.target, game.rules.all_pass, game.rules.partners_best) == (11, "redeal_next", True)
    opening = ["N order alone", "W discard TS", "S give QH", "N discard KH", "N play JH", "E play QS", "W play 9H"]
    assert game.hands[0].moves[:7] == opening


@pytest.mark.parametrize(
    "data",
    [
        LONER.replace("% PTN", "% PBN 2.1"),
        LONER.removeprefix("% PTN\n"),
        f"Was this a renege?\n\n```\n{LONER}```\n",
        LONER.replace("\n", " \r\n\r\n").encode("utf-16"),
        LONER.replace("♥alone", "♥\ufe0f Alone"),
        LONER.replace('":', '\\":').replace('{"', '{\\"').replace(',"', ',\\"'),
    ],
)
def test_other_ways_of_saving_it(data):
    assert only(data).entry.game == only(LONER).entry.game


def test_play_may_stop_within_a_trick():
    result = only(LONER[: LONER.index("SK - HT")] + "SK - - DJ\n")
    assert (result.entry.game.hands[0].moves[-2:], slips(result)) == (["N play JD", "E play KS"], [])


def test_a_second_round_call_and_a_hand_thrown_in():
    start = '% PTN\n[Dealer "W"]\n[Undealt "H9"]\n[Auction "N"]\nPass Pass Pass Pass\n'
    assert only(start + "Pass ♣ - -").entry.game.hands[0].moves[-1] == "E call C"
    assert only(start + "Pass Pass Pass Pass").replay.hands[0].outcome == "thrown_in"


def test_a_lone_defender_is_shown_by_the_empty_column():
    text = LONER.replace("noChat", "defendAlone")
    for card in ("H9 HJ", "HT DJ", "SJ HA", "DK HQ", "DA C9"):
        text = text.replace(card, "-" + card[2:])
    result = only(text)
    assert (result.replay.hands[0].lone_defender, slips(result)) == ("E", [])


def test_a_renege_is_placed_at_its_trick():
    assert slips(only(LONER.replace("HT DJ", "SJ DJ").replace("SJ HA", "HT HA"))) == ["renege error 22"]


def test_an_unknown_option_is_named():
    (finding,) = only(LONER.replace("noChat", "doubleOnSundays")).findings
    assert (finding.severity, "doubleOnSundays" in finding.message) == ("warning", True)


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        *(("SK - HT", "SK - HX", 22), ('[Dealer "W"]', '[Dealer "Q"]', 9), (" JT.T.AK.", "", 10)),
        *(("♥alone", "maybe", 15), ("5 3 5 3", "5 3", 6), ('[East "Cy"', "East is Cy", 8), ("N:S:HK", "N:E:HK", 18)),
    ],
)
def test_good_broken_good(old, new, line):
    results = checked(LONER + LONER.replace(old, new) + LONER)
    assert (len(results), slips(*results)) == (3, [f"malformed error {line + LONER.count(chr(10))}"])


def test_the_real_export(shared):
    result = only((shared / "real" / "going-under.ptn").read_bytes())
    (hand,) = result.replay.hands
    assert (slips(result), hand.maker, hand.trump, hand.maker_tricks) == ([], "S", "S", 4)
    assert (hand.points, result.replay.score) == ({"NS": 1, "EW": 0}, {"NS": 10, "EW": 7})
    assert hand.record.moves[2].startswith("E swap")


def test_suit_signs_lost_to_a_code_page_are_named_as_the_cause():
    [finding] = only(LONER.encode("cp1252", "replace")).findings
    assert (finding.line, "saved as ANSI" in finding.message) == (15, True)
