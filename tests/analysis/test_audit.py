import json
import re

import pytest

import ukarec
from ukarec import Game
from ukarec.analysis.audit import report, typos
from ukarec.analysis.audit.verdicts import Inquiry
from ukarec.analysis.hindsight.positions import Positions
from ukarec.model import limits

PLAYERS = {"N": "Ana", "E": "Ben", "S": "Cy", "W": "Di"}
BIDS = ["E pass", "S pass", "W pass", "N pass", "E pass", "S call H"]


def plays(*tricks):
    return [f"{card[0]} play {card[1:]}" for trick in tricks for card in trick.split()]


# East fails to follow a trump lead and then a club lead.
TWO_RENEGES = plays("E9S SAH W9D NTS", "SJH WTD N9H ETH", "SJD WQD NQS EKS", "SKC W9C NTC EQH", "EAC SQC WJC NAS")
CLEAN = plays("E9S SAH W9D NTS", "SJH WTD N9H ETH", "SJD WQD NQS EQH", "SKC W9C NTC EAC", "EKS SQC WJC NAS")


def game_of(moves, rules="euchre", game=None, **hand):
    return Game(
        rules=rules, players=PLAYERS, hands=[{"dealer": "N", "turn_up": "KD", "moves": moves, **hand}], **game or {}
    )


def audit_of(*arguments, **keywords):
    return ukarec.audit(ukarec.replay(game_of(*arguments, **keywords)))


def test_a_renege_is_proven_with_its_rule_and_the_card_that_proves_it():
    [hand] = audit_of(BIDS + TWO_RENEGES).hands
    first, second = hand.having("proven")
    assert (first.code, first.seat, first.trick, first.move) == ("renege", "E", 3, 18)
    assert [(proof.card, proof.move) for proof in second.evidence] == [("AC", 23)]
    assert "follow suit" in first.rule
    assert hand.remedy.points == (2, 0)


def test_a_clean_hand_has_only_cleared_questions():
    audit = audit_of(BIDS + CLEAN)
    assert {verdict.verdict for verdict in audit.hands[0].verdicts} == {"cleared"}
    assert not audit.has_faults


def test_an_undetermined_question_names_the_unseen_cards_that_would_settle_it():
    [hand] = audit_of(BIDS + plays("E9S SAH WKS NTS")).hands
    [verdict] = hand.having("undetermined")
    assert (verdict.seat, verdict.settled_by) == ("S", ("AS", "QS", "JS"))
    assert "whether Cy held A♠, Q♠ or J♠" in verdict.message


def test_a_renege_that_cannot_be_pinned_on_one_player_is_still_proven(run):
    # Every seat but South and West is known, and the kitty: one of the two has the king of spades.
    deal = {"N": ["TS", "QS", "AS", "9H", "TC"], "E": ["9S", "JS", "TH", "QH", "AC"]}
    game = game_of(BIDS + plays("E9S SAH W9D NTS"), deal=deal, kitty=["AD", "KH", "QD"])
    audit = ukarec.audit(ukarec.replay(game))
    [verdict] = audit.hands[0].having("proven")
    assert (verdict.seat, verdict.seats, verdict.settled_by) == (None, ("S", "W"), ("KS",))
    assert "cannot be pinned on one player" in verdict.message
    assert audit.hands[0].remedy.points is None
    assert (
        run("validate", "-", input=ukarec.dumps(game)).exit_code,
        run("audit", "-", input=ukarec.dumps(game)).exit_code,
    ) == (0, 1)


def test_the_search_answers_undetermined_at_its_bound():
    verdicts = Inquiry(ukarec.replay(game_of(BIDS + CLEAN)).hands[0], steps=0).verdicts()
    assert {verdict.verdict for verdict in verdicts} == {"undetermined"}
    assert "reached its limit" in verdicts[0].message


@pytest.mark.parametrize(
    ("player", "trick", "verdict", "words"),
    [
        ("ben", 4, "proven", "while holding A♣"),
        ("S", 1, "cleared", "no spade"),
        ("Ana", 1, "cleared", "followed suit"),
        ("East", 1, "cleared", "Ben led"),
    ],
)
def test_the_referee_can_put_a_question_directly(run, player, trick, verdict, words):
    text = ukarec.dumps(game_of(BIDS + TWO_RENEGES))
    [row] = run("audit", "-", "--player", player, "--trick", trick, "--format", "json", input=text).rows()
    assert row["answer"]["verdict"] == verdict
    assert words in row["answer"]["message"]


def test_a_question_about_a_card_that_was_not_recorded_is_undetermined(run):
    result = run("audit", "-", "--player", "Di", "--trick", 3, input=ukarec.dumps(game_of(BIDS + TWO_RENEGES[:4])))
    assert "UNDETERMINED. Trick 3: the record has no card from Di" in result.stdout


def test_a_question_about_nobody_lists_the_players(run):
    result = run("audit", "-", "--player", "Benn", "--trick", 3, input=ukarec.dumps(game_of(BIDS + TWO_RENEGES)))
    assert (result.exit_code, 'Did you mean "Ben"?' in result.stderr) == (2, True)


def test_one_mistyped_card_is_offered_and_nothing_is_changed():
    game = game_of(BIDS + [move.replace("W play JC", "W play JS") for move in CLEAN])
    before = game.to_dict()
    likeliest = ukarec.audit(ukarec.replay(game)).hands[0].explanations[0]
    assert (likeliest.kind, likeliest.cards, likeliest.instead[0]) == ("mistyped", ("JS",), "JC")
    assert game.to_dict() == before


def test_two_swapped_cards_are_offered():
    swapped = plays("E9S SAH W9D NTS", "SJH WTD NQS ETH", "SJD WQD N9H EQH", "SKC W9C NTC EAC", "EKS SQC WJC NAS")
    offers = audit_of(BIDS + swapped).hands[0].explanations
    assert next(offer for offer in offers if offer.kind == "swapped").cards == ("QS", "9H")


# East keeps a trump back from a trump lead, and so stops what would have been a march.
STOPPED = plays("E9S SAH W9D NTS", "SJH WTD N9H ETH", "SJD WQD NQS E7C", "SAC W9C NTC EQH", "E7D SKC WJC NAS")


def test_the_result_is_set_beside_best_play_and_a_penalty_too_small_is_pointed_out():
    [hand] = audit_of(BIDS + STOPPED, "uka").hands
    [comparison] = hand.comparisons
    assert (comparison.played_tricks, comparison.best.maker_tricks, comparison.mattered) == (3, 5, True)
    assert "In hindsight" in comparison.message
    assert hand.scores == {
        "written": None,
        "computed": {"NS": 1, "EW": 0},
        "ruled": None,
        "suggested": {"NS": 2, "EW": 0},
    }
    assert "less than the offence took away: best play would have given 3" in " ".join(hand.remedy.sentences)


def test_the_audit_says_when_the_winner_changes():
    audit = audit_of(BIDS + STOPPED, "uka", {"start_score": {"NS": 8, "EW": 9}}, points={"NS": 1})
    assert [(kind, one.winner) for kind, one in audit.totals.items()] == [
        ("written", None),
        ("computed", None),
        ("suggested", "NS"),
    ]
    assert audit.winner_changes
    assert "with the remedy, the game goes to Ana & Cy" in audit.conclusion


def test_a_renege_in_a_lone_hand_costs_the_lone_penalty():
    lone = [move for move in STOPPED if move[0] != "N"]
    assert audit_of([*BIDS[:-1], "S call H alone", *lone], "uka").hands[0].remedy.points == (4, 0)


def test_when_both_sides_renege_the_first_decides():
    both = plays("E9S SAH W9D NTS", "SJH WTD NQS ETH", "SJD WQD N9H EKS", "SKC W9C NTC EQH", "EAC SQC WJC NAS")
    remedy = audit_of(BIDS + both).hands[0].remedy
    assert (remedy.points, remedy.sentences[0]) == ((0, 2), "Both sides offended, so the first offence decides.")


def test_a_renege_that_is_not_yet_established_can_be_taken_back():
    remedy = audit_of(BIDS + plays("E9S SAH"), deal={"S": ["AS"]}).hands[0].remedy
    assert remedy.points is None
    assert "can be taken back" in remedy.sentences[0]


def test_either_defender_of_three_players_establishes_a_renege():
    def points(*tricks):
        hand = {"dealer": "N", "turn_up": "KD", "deal": {"S": ["KS"]}, "moves": ["E order", *plays(*tricks)]}
        game = Game(rules="cutthroat", players={seat: PLAYERS[seat] for seat in "NES"}, hands=[hand])
        return ukarec.audit(ukarec.replay(game)).hands[0].remedy.points

    assert points("E9S SAH NAS") is None
    assert points("E9S SAH NAS", "NKC") == (0, 2, 0)


DEAL = {
    "N": ["TS", "9H", "QS", "TC", "AS"],
    "E": ["9S", "TH", "QH", "AC", "KS"],
    "S": ["AH", "JH", "JD", "KC", "QC"],
    "W": ["9D", "TD", "QD", "9C", "JC"],
}


def test_a_claim_that_can_be_beaten_comes_with_the_line_that_beats_it():
    [hand] = audit_of([*BIDS, *CLEAN[:12], "S claim 2"], deal=DEAL).hands
    assert hand.claim.sound is False
    [played_out] = ukarec.replay(game_of([*BIDS, *CLEAN[:12], *hand.claim.line], deal=DEAL)).hands
    assert (played_out.findings, played_out.maker_tricks) == ([], 4)
    assert hand.remedy.points == (1, 0)


@pytest.mark.parametrize(("claimed", "sound"), [(2, True), (4, None)])
def test_a_claim_is_checked_wherever_the_unseen_cards_lie(claimed, sound):
    [hand] = audit_of([*BIDS, *CLEAN[:4], f"S claim {claimed}"], deal={"S": DEAL["S"]}).hands
    assert hand.claim.sound is sound


def test_a_ruling_is_recorded_in_a_copy_and_leaves_the_moves_untouched(run, tmp_path):
    source, ruled = tmp_path / "games.jsonl", tmp_path / "ruled.jsonl"
    disputed = game_of(BIDS + STOPPED, "uka", {"final_score": {"NS": 1, "EW": 0}}, points={"NS": 1, "EW": 0})
    ukarec.write([game_of(BIDS + CLEAN), disputed], source)
    before = source.read_bytes()
    assert run("ruling", source, "--game", 2, "--suggested", "--by", "Referee", "-o", ruled).exit_code == 0
    first, second = ukarec.read(ruled)
    assert (first, second.hands[0].moves, source.read_bytes()) == (game_of(BIDS + CLEAN), BIDS + STOPPED, before)
    result = run("validate", ruled, "--game", 2, "--format", "json")
    assert (result.exit_code, result.rows()[0]["score"]) == (0, {"NS": 2, "EW": 0})
    [row] = run("audit", ruled, "--game", 2, "--format", "json").rows()
    assert [row["scores"][kind]["score"]["NS"] for kind in ("written", "computed", "ruled")] == [1, 1, 2]


@pytest.mark.parametrize("typed", ["0-3", "0 – 3", "EW=3", "ns=0, ew=3", "3 to Ben"])
def test_a_ruling_takes_points_as_people_type_them(run, typed):
    result = run("ruling", "-", "--points", typed, "--move", 22, input=ukarec.dumps(game_of(BIDS + STOPPED, "uka")))
    assert json.loads(result.stdout)["hands"][0]["ruling"] == {"points": {"NS": 0, "EW": 3}, "moves": [22]}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--points", "3"], "is not points"),
        (["--points", "0-10000"], "is not points"),
        (["--points", "0-2", "--move", 99], "no move 99"),
        (["--points", "0-2"], "already has a ruling"),
        ([], "either --points or --suggested"),
    ],
)
def test_a_bad_ruling_is_refused(run, arguments, message):
    ruling = {"points": {"NS": 2}} if "already" in message else None
    result = run("ruling", "-", *arguments, input=ukarec.dumps(game_of(BIDS + TWO_RENEGES, ruling=ruling)))
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_ruling_never_overwrites_its_input(run, tmp_path):
    source = tmp_path / "game.json"
    ukarec.write(game_of(BIDS + TWO_RENEGES), source)
    before = source.read_bytes()
    assert run("ruling", source, "--points", "2-0", "-o", source).exit_code == 2
    assert source.read_bytes() == before


def test_the_audit_reads_out_its_four_questions(run, samples):
    result = run("audit", samples / "disputed.json")
    assert result.exit_code == 1
    for words in ("What happened?", "PROVEN", "How sure is it?", "Did it matter?", "What now?", "With the remedy"):
        assert words in result.stdout


def test_a_terminal_gets_the_same_words_wrapped(run, samples, monkeypatch):
    whole = run("audit", samples / "disputed.json").stdout
    monkeypatch.setattr("ukarec.cli.commands.audit._width", lambda: 60)
    wrapped = run("audit", samples / "disputed.json").stdout
    assert wrapped.split() == whole.split()
    assert max(map(len, wrapped.splitlines()[1:])) <= 60 < max(map(len, whole.splitlines()[1:]))


def test_the_result_as_played_is_told_once_however_many_the_infractions():
    messages = [comparison.message for comparison in audit_of(BIDS + TWO_RENEGES).hands[0].comparisons]
    assert [message.startswith("As played") for message in messages] == [True, False]


def test_a_line_of_play_is_told_a_trick_at_a_time():
    message = audit_of([*BIDS, *CLEAN[:13], "S claim 2"], deal=DEAL).hands[0].claim.message
    assert message.startswith("Cy claimed the last 2 tricks. The claim fails")
    assert [len(re.findall("[♣♦♥♠]", trick)) for trick in message.split(";")] == [3, 4]


def test_a_hand_with_no_score_does_not_hide_the_points_of_the_others():
    game = Game(rules="euchre", players=PLAYERS, hands=[{"gap": True}, game_of(BIDS + CLEAN).hands[0]])
    conclusion = ukarec.audit(ukarec.replay(game)).conclusion
    assert "hand 1 has no score. The points that are known come to 1 to Ana & Cy and 0 to Ben & Di" in conclusion


def test_a_finished_hand_that_cannot_be_scored_is_not_counted_as_nothing():
    assert audit_of(CLEAN, summary={"trump": "H"}).totals["computed"].score is None


def test_the_search_for_slips_is_bounded_in_a_hand_and_in_a_game(monkeypatch):
    hand = game_of([move.replace("W play JC", "W play JS") for move in BIDS + CLEAN]).hands[0]
    replay = ukarec.replay(Game(rules="euchre", players=PLAYERS, hands=[hand] * 3))
    monkeypatch.setattr(report, "MOST_HANDS_EXPLAINED", 2)
    assert [bool(one.explanations) for one in ukarec.audit(replay).hands] == [True, True, False]
    assert report.audit_game(replay, replay.hands[2:]).hands[0].explanations
    monkeypatch.setattr(typos, "MOST_TRIALS", 0)
    assert not any(one.explanations for one in ukarec.audit(replay).hands)


def test_the_hands_of_a_long_game_share_one_bound(monkeypatch):
    replay = ukarec.replay(Game(rules="euchre", players=PLAYERS, hands=game_of(BIDS + CLEAN).hands * 8))
    monkeypatch.setattr(report, "_FULL_SEARCHES", 1)
    monkeypatch.setattr(limits, "AUDIT_SEARCH_STEPS", 80)
    assert ukarec.audit(replay).hands[0].having("undetermined")
    assert not report.audit_game(replay, replay.hands[:1]).hands[0].having("undetermined")


def test_unknown_cards_already_played_count_towards_the_solvers_bound(monkeypatch):
    monkeypatch.delattr(Positions, "_enumerate")
    [hand] = ukarec.replay(game_of(BIDS + [move[:-2] + "??" for move in CLEAN])).hands
    assert "too many deals" in ukarec.solve(hand, 26).reason


def test_a_title_above_a_log_does_not_stop_a_ruling(run, samples):
    result = run("ruling", "-", "--suggested", input="Semi final\n" + (samples / "four-piles.log").read_text("utf-8"))
    assert (result.exit_code, "taken as a title" in result.stderr) == (0, True)
