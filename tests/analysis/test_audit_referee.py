"""What a referee finds at the table, the remedies for it, and how the audit reads out."""

import json
from dataclasses import replace
from itertools import islice
from random import Random

import pytest

import ukarec
from tests.conftest import ROOT
from tests.support.piles import as_half_remembered, legal_hands
from tests.support.worked import DEAL, LONE, LONE_PLAY, MARCH, TRICKS, moves, record, replayed, seen
from ukarec import Rules
from ukarec.analysis.audit.verdicts import Inquiry
from ukarec.model import limits

MADE = {"maker": "S", "trump": "H"}
PLAYED = ", ".join(TRICKS)
CLUB = [json.loads(line) for line in (ROOT / "schema/conformance/club.jsonl").read_text("utf-8").splitlines()]


def noted(text, summary=MADE, **found):
    return seen(text, summary=summary, inspection=found)


def audited(*hands, **keys):
    return ukarec.audit(replayed(*hands, **keys)).hands[0]


def read_out(run, *hands, arguments=()):
    return run("audit", "-", *arguments, input=json.dumps(record(*hands))).stdout


@pytest.mark.parametrize(
    "rules",
    [
        Rules.of("uka"),
        Rules.of("british", partners_best=True, loner_lead="left_of_loner"),
        Rules.of("uka", joker=True, no_face_redeal="automatic", defend_alone="vs_loner", partner_order_alone=True),
        Rules.of("cutthroat"),
    ],
    ids=str,
)
def test_a_legal_hand_half_remembered_accuses_nobody_and_never_gets_another_score(rules):
    random = Random(1)
    for hand in islice(legal_hands(rules), 50):
        replay = ukarec.replay(as_half_remembered(hand, random))
        [audit] = ukarec.audit(replay).hands
        assert (replay.findings, audit.having("proven")) == ([], [])
        assert replay.hands[0].computed in (None, hand.computed)
        assert audit.advice[-1].startswith("To settle it") == bool(audit.having("undetermined"))


def test_a_proof_says_how_its_card_is_known():
    assert "9♠ (still in hand)" in audited(noted("E AS, S TS, W JS, N 9H", held={"N": ["9S"]})).verdicts[-1].message
    assert "10♠ (exposed to the table)" in audited(noted("E AS, S KC", exposed={"S": ["TS"]})).verdicts[-1].message


def test_a_card_that_the_dealer_exposed_may_have_been_discarded():
    audit = audited(noted("E AS, S TS, W JS, N 9H", exposed={"N": ["9S"]}))
    assert audit.having("proven") == []
    assert audit.remedy.sentences[0].startswith("Nina exposed 9♠. The rules give no remedy")


def test_six_cards_are_put_right_before_the_lead_and_penalised_after_it():
    before = audited(noted("", held={"N": [*DEAL["N"], "9H"]})).remedy
    assert (before.points, "put it right with a discard" in before.sentences[0]) == (None, True)
    after = noted(PLAYED, held={"N": ["9C"]})
    assert audited(after).remedy.points == (0, 2)
    assert replayed(after | {"ruling": {"points": {"EW": 2}}}).valid


def test_a_dealer_who_has_not_yet_taken_the_turn_up_has_not_discarded_it():
    assert replayed(noted("", held={"N": DEAL["N"]})).findings == []


def test_a_loners_partner_who_plays_is_penalised_as_for_a_renege():
    assert audited(noted(TRICKS[0], MADE | {"alone": True})).remedy.points == (0, 4)


@pytest.mark.parametrize(
    ("rules", "play", "summary", "written", "points"),
    [
        ({"preset": "uka"}, PLAYED, {"alone": True}, {"NS": 1}, (0, 4)),
        ({"preset": "euchre"}, MARCH.split(", ", 3)[3], {"alone": True}, {"NS": 4}, (2, 0)),
        ({"preset": "british"}, PLAYED, {"maker": "E", "lone_defender": "S"}, {"NS": 4}, (2, 0)),
    ],
)
def test_a_partners_help_never_improves_the_score(rules, play, summary, written, points):
    for keys in ({}, {"points": written}):
        [hand] = replayed(noted(play, MADE | summary) | keys, rules=rules).hands
        assert (hand.counted, [finding.code for finding in hand.findings]) == (points, ["sitting_out"])


def test_a_penalty_never_leaves_the_offenders_better_off_than_the_hand_did():
    reneged = MARCH.replace("W TH", "W ##").replace("W QS", "W TH").replace("W ##", "W QS")
    remedy = audited(seen(reneged)).remedy
    assert (remedy.points, remedy.sentences[0].startswith("The result stands")) == ((3, 0), True)


@pytest.mark.parametrize(("defend_alone", "points"), [("off", (1, 0)), ("any", None)])
def test_three_players_show_a_lone_hand_and_perhaps_whose(defend_alone, points):
    # North takes four tricks without South: 1 as the maker, or 4 as a lone defender.
    replay = replayed(noted(LONE_PLAY, {"trump": "H"}), rules={"preset": "euchre", "defend_alone": defend_alone})
    assert (replay.findings, replay.hands[0].computed) == ([], points)


def test_a_lone_hand_whose_bid_does_not_say_so_is_still_scored_as_one():
    [hand] = replayed(seen(f"{LONE.replace(' alone', '')}, {LONE_PLAY}")).hands
    assert (hand.alone, hand.points, len(hand.findings)) == (True, {"NS": 0, "EW": 4}, 1)


def test_the_first_bid_shows_who_dealt_unless_the_hand_says_otherwise():
    def dealer(text):
        [hand] = replayed({"turn_up": "9H", "moves": moves(text)}).hands
        return hand.dealer, hand.findings, hand.record.dealer

    assert dealer("E pass, S order, E AS") == ("N", [], None)
    assert dealer("S order, E AS") == (None, [], None)


def test_a_renege_is_called_late_once_the_next_hand_was_dealt():
    hand = noted("E AS, S KC, W JS, N 9S, E KS, S TS")
    assert "late" not in " ".join(audited(hand).advice)
    assert "The next hand had been dealt" in " ".join(audited(hand, {"dealer": "E"}).advice)


def test_one_proof_is_read_out_with_one_line_for_all_that_is_open(run):
    blank = "S ??, W ??, N ??, E ??"
    hand = noted(f"E AS, S KH, W ??, N ??, {blank}, {blank}, {blank}, S QS, W ??, N ??, E ??")
    assert len(audited(hand).having("undetermined")) > 10
    for arguments in ([], ["--hand", 1]):
        text = read_out(run, hand, arguments=arguments)
        assert (text.count("PROVEN"), text.count("UNDETERMINED")) == (1, 1)


def test_an_open_question_ends_in_the_cards_to_turn_over(run):
    hand = noted("E AS, S QH, W JS, N 9H", held={"S": ["AC", "KC", "??", "??"], "N": ["JH", "AH", "KH", "9C"]})
    ending = "turn over Sam's two unseen cards and look for KS, QS, 10S, 9S, 8S or 7S."
    for arguments in ([], ["--player", "Sam", "--trick", 1]):
        text = read_out(run, hand, arguments=arguments)
        assert (ending in text, "nothing to put right" in text) == (True, False)


def test_a_hand_with_no_cards_is_open_when_asked_about_but_is_no_dispute_in_a_game(run):
    hand = {"turn_up": "9C", "summary": MADE | {"tricks": 3}}
    assert "turn over Sam's five unseen cards" in read_out(run, hand)
    assert "UNDETERMINED" not in read_out(run, hand, hand)


def test_a_trick_with_no_known_leader_is_open_and_nobody_is_said_to_have_led_it(run):
    hand = noted(", ".join([TRICKS[0], "S KC, W KD, N 9H, E QD", *TRICKS[2:]]), unknown_leads=[2])
    assert audited(hand).advice == ["To settle it, ask the table who led."]
    assert "UNDETERMINED" in read_out(run, hand, arguments=["--player", "Sam", "--trick", 2])
    assert "Trick 2 (leader not known)" in run("replay", "-", input=json.dumps(record(hand))).stdout


def test_a_hand_of_many_open_questions_is_settled_well_within_the_bound(shared):
    [game] = ukarec.read(shared / "faults" / "logs" / "slow-audit.json")
    inquiry = Inquiry(ukarec.replay(game).hands[0])
    assert not any("limit" in verdict.message for verdict in inquiry.verdicts())
    assert inquiry.deals.steps_left > limits.AUDIT_SEARCH_STEPS // 4


@pytest.mark.parametrize("case", [case for case in CLUB if "hands" not in case], ids=lambda case: case["id"])
def test_a_record_with_no_hands_is_audited_and_refuses_a_ruling(run, tmp_path, case):
    text = json.dumps(case)
    result = run("audit", "-", input=text)
    assert (result.exit_code, "nothing to audit" in result.stdout) == (
        not case["extra"]["expect"]["valid"],
        "kind" in case,
    )
    assert "Wrote" in run("audit", "-", "--html", tmp_path / "audit.html", input=text).stderr
    assert "A ruling is on one hand" in run("ruling", "-", "--points", "0-2", input=text).stderr


def test_a_six_handed_game_has_its_scores_audited_and_ruled_on_but_no_play(run):
    hand = {"dealer": "1", "summary": {"maker": "2", "trump": "H", "tricks": 3}, "points": {"246": 2}}
    text = ukarec.dumps(ukarec.Game(rules="six-handed", players=dict.fromkeys("123456"), hands=[hand]))
    [row] = run("audit", "-", "--format", "json", input=text).rows()
    assert [verdict["code"] for verdict in row["hands"][0]["verdicts"]] == ["wrong_points"]
    assert "without its cards" in run("audit", "-", "--player", "2", "--trick", 1, input=text).stderr
    assert run("validate", "-", input=run("ruling", "-", "--points", "246=2", input=text).stdout).exit_code == 0


def audit_of_notes(*lines):
    table = ["Rules: uka", "Players: Nina, Eru, Sam, Wiki", "Hand 1: Eru deals", "Nina made hearts"]
    return ukarec.audit(ukarec.replay(ukarec.loads("\n".join([*table, *lines]))[0])).hands[0]


@pytest.mark.parametrize("proof", ["Trick 3: Wiki played 8S", "Wiki still has 8S"])
def test_a_note_may_say_that_a_renege_was_raised_late(proof):
    play = "Trick 1: Sam led AS, Wiki played 7C", proof
    advice = " ".join(audit_of_notes(*play, "Note: Sam only noticed after the next hand was dealt").advice)
    assert ("it is late" in advice, "penalty is 2 to Nina & Sam" in advice) == (True, True)
    assert "it is late" not in " ".join(audit_of_notes(*play).advice)


def test_a_sixth_card_with_no_play_recorded_gets_the_remedy_for_either_time():
    advice = " ".join(audit_of_notes("Eru has six cards", "Nina took 3").advice)
    assert ("If nobody has led" in advice, "the penalty is 2 to Nina & Sam" in advice) == (True, True)


def test_an_impossible_record_asks_nothing_of_the_cards_not_followed_and_is_checked_before_any_penalty():
    piles = {"Nina": "KS 7S 7D 8C 9H", "Eru": "AS QS AD AC JH", "Sam": "9S 8S KD KC AH", "Wiki": "7C TS QD QC AH"}
    audit = audit_of_notes(*(f"{name} pile {pile}" for name, pile in piles.items()))
    assert (audit.having("undetermined"), audit.remarks) == ([], {})
    assert audit.advice[0].startswith("The record cannot be right")


def test_a_verdicts_sentence_does_not_come_from_its_message():
    [verdict] = audit_of_notes("Trick 1: Sam led AS, Wiki played 7C", "Wiki still has 8S").having("proven")
    assert replace(verdict, message="").sentence.startswith("Trick 1: Wiki played 7♣ on a spade lead")


def test_a_winner_whom_only_the_next_lead_contradicts_is_not_overruled():
    audit = audit_of_notes("Nina won trick 1", "Trick 2: Eru led 8H out of turn")
    [verdict] = audit.having("proven")
    assert "Either that is wrong, or the lead was out of turn" in verdict.message
    assert "If it was won as written, the next lead was out of turn" in " ".join(audit.advice)


def test_a_legal_hands_audit_says_how_it_went():
    piles = {"Nina": "KS 7S 7D 8C 9H", "Eru": "AS QS AD AC JH", "Sam": "9S 8S KD KC AH", "Wiki": "TS JS QD QC KH"}
    whole = audit_of_notes(*(f"{name} pile {pile}" for name, pile in piles.items()))
    assert whole.how_it_went == ["Nina & Sam made trump and took 0 tricks, which scores 2 to Eru & Wiki."]
    stopped = audit_of_notes(*(f"{name} pile {pile[:5]}" for name, pile in piles.items()), "Play stopped")
    assert stopped.how_it_went == ["The play stops after trick 2, with 2 tricks to Eru & Wiki."]
