from collections import Counter
from itertools import combinations

import pytest

import ukarec
from tests.support.worked import ALL_PASS, DEAL, FOUR_TRICKS, LONE, LONE_PLAY, NAMES, ORDERED, dealt, moves, seen
from ukarec.analysis.review.decisions import grade_of
from ukarec.app.judging.reviewing import review
from ukarec.engine.kernel.trials import Dealer
from ukarec.simulator.games import FAULTS

PERFECT = ["JH", "JD", "AH", "KH", "QH"]


def reviewed(hand, rules="euchre", samples=30, seat=None, **keys):
    game = ukarec.Game(rules=rules, players=NAMES, hands=[hand], **keys)
    return review(game, seat=seat, samples=samples)


def now(cards, text="", seat="E", turn_up="9H", **keys):
    return reviewed(seen(text, deal={seat: cards}, turn_up=turn_up), seat=seat, **keys).decisions[-1]


def points(decision):
    return {option.move[2:]: option.points for option in decision.options}


@pytest.mark.parametrize(("rules", "march"), [("euchre", 2), ("uka", 3)])
def test_a_perfect_hand_is_worth_what_the_score_table_says(rules, march):
    decision = now(PERFECT, rules=rules)
    assert (decision.move, decision.played, decision.loss, decision.grade) == (1, None, None, None)
    assert decision.best == "E order alone"
    assert (points(decision)["order alone"], points(decision)["order"]) == (4, march)
    assert decision.options[0].error == 0


def test_a_hand_of_nines_and_tens_should_pass():
    assert now(["9C", "TC", "9S", "TS", "9D"]).best == "E pass"


def test_uka_offers_no_call_without_the_suit_and_no_pass_to_the_last_bidder():
    cards = ["JD", "AS", "KS", "AC", "KC"]
    assert set(points(now(cards, rules="uka"))) == {"pass"}
    last = now(cards, f"{ALL_PASS}, E pass, S pass, W pass", "N", rules="uka")
    assert set(points(last)) == {"order", "order alone"}


def test_passing_a_perfect_hand_is_a_blunder():
    [passed] = reviewed(seen("E pass", deal={"E": PERFECT}), seat="E").decisions
    assert (passed.played, passed.best, passed.grade) == ("E pass", "E order alone", "blunder")
    assert passed.loss == pytest.approx(4 - points(passed)["pass"])


def test_at_nine_all_nobody_needs_to_go_alone():
    hand = seen("E order", deal={"E": PERFECT})
    early, late = (reviewed(hand, seat="E", start_score={"NS": n, "EW": n}).decisions[0] for n in (0, 9))
    assert (early.loss, early.grade) == (2, "blunder")
    assert (late.loss, late.grade) == (2, "good")
    assert late.option("E order").win == late.option("E order alone").win == 1


@pytest.mark.parametrize(("theirs", "ours", "grade"), [(0, 0, "mistake"), (6, 9, "good"), (6, 8, "unclear")])
def test_giving_up_a_euchre_to_stop_a_loner_is_judged_by_the_score(theirs, ours, grade):
    hand = seen("E order", turn_up="AH", deal={"E": ["9C", "TC", "9S", "TS", "QD"]})
    found = reviewed(hand, seat="E", samples=400, start_score={"NS": theirs, "EW": ours})
    assert (found.decisions[0].best, found.decisions[0].grade) == ("E pass", grade)
    assert found.losses("E", "bid") == [0 if grade == "good" else found.decisions[0].loss]


def test_the_move_that_wins_the_game_most_often_is_named_when_it_differs():
    cards, score = ["JH", "JD", "AH", "AS", "KS"], {"NS": 7, "EW": 9}
    decision = now(cards, rules="uka", start_score=score, samples=300)
    assert decision.option("E order").win > decision.option("E order alone").win
    assert (decision.best, decision.best_to_win) == ("E order alone", "E order")


def test_a_maker_is_dealt_better_trumps_than_a_passer():
    def lead_value(text):
        return now(["AS", "KS", "QD", "TD", "QC"], text, samples=150).options[0].points

    ordered_early = lead_value("E pass, S order, N discard ??")
    forced = now(["AS", "KS", "QD", "TD", "QC"], f"{ALL_PASS}, E pass, S pass, W pass, N order", samples=150, rules={
        "preset": "euchre", "all_pass": "pick_up"
    })  # fmt: skip
    assert ordered_early < forced.options[0].points - 0.5


def test_forced_and_equivalent_cards_are_not_decisions():
    found = {decision.move: decision for decision in reviewed(dealt(FOUR_TRICKS), samples=4).decisions}
    assert 5 not in found  # South has one spade.
    assert 6 not in found  # West's queen and jack touch.
    assert not set(found) & {20, 21, 22, 23}
    assert points(found[4])["play AS"] == points(found[4])["play KS"]
    assert set(points(found[3])) == {f"discard {card}" for card in DEAL["N"]}


def test_a_dealer_whose_discard_is_unknown_is_judged_on_the_play_alone():
    found = reviewed(seen(FOUR_TRICKS.replace("S order, N discard 9C", "S pass, W pass, N order")), seat="N", samples=4)
    assert [(skip.move, skip.reason) for skip in found.skipped] == [
        (4, "the record does not show all the cards that the player held")
    ]
    assert {(decision.kind, decision.unrecorded) for decision in found.decisions} == {("play", ("discard",))}


def test_a_discard_that_the_deal_and_the_play_show_is_known():
    unseen = reviewed(dealt(FOUR_TRICKS.replace("discard 9C", "discard ??")), seat="N", samples=4)
    assert unseen.decisions == reviewed(dealt(FOUR_TRICKS), seat="N", samples=4).decisions


def test_play_with_no_bidding_recorded_is_reviewed_and_says_so():
    hand = {"summary": {"maker": "N", "trump": "H", "alone": True}, "moves": moves(LONE_PLAY)}
    first = reviewed(hand, samples=4).decisions[0]
    assert (first.played, first.unrecorded) == ("E play AS", ("turn_up", "bidding"))
    assert first.options[0].win is None


@pytest.mark.parametrize(
    ("key", "value"), [("farmer", "mixed"), ("partners_best", True), ("no_face_redeal", "on_claim")]
)
def test_bidding_under_a_rule_that_is_not_modelled_is_named_and_skipped(key, value):
    found = reviewed(dealt(FOUR_TRICKS), {"preset": "euchre", key: value}, samples=4)
    assert [skip.move for skip in found.skipped if key in skip.reason][:2] == [1, 2]
    assert "bid" not in (kinds := {decision.kind for decision in found.decisions}) and "play" in kinds


def test_a_lone_hand_under_partners_best_is_skipped():
    found = reviewed(dealt(f"{LONE}, {LONE_PLAY}"), {"preset": "euchre", "partners_best": True})
    assert not found.decisions
    assert all("partners_best" in skip.reason for skip in found.skipped)


@pytest.mark.parametrize(
    ("hand", "reason"),
    [
        ({"gap": True}, "the hand was not recorded"),
        ({"summary": {"maker": "N", "trump": "H", "tricks": 3}}, "the cards were not recorded"),
        (dealt(f"{ORDERED}, E AC"), "the cards as recorded are impossible"),
        (dealt(f"{ORDERED}, E AS, W JS, S TS"), "from move 5 on, the play was out of order"),
        (seen(f"{ORDERED}, E AS, S ??, W JS"), "from move 5 on, the cards played are not all known"),
        (dealt(f"{ORDERED}, E AS, S KC, S retract KC"), "from move 6 on, a card had been shown and taken back"),
        (dealt(f"{ORDERED}, E AS, S KC"), "the move is not one of the legal ones"),
        (dealt("S pass, W pass"), "the move is not one of the legal ones"),
        (dealt(ORDERED, inspection={"exposed": {"S": ["AC"]}}), "a card was exposed, and the record does not say when"),
    ],
)
def test_what_cannot_be_reviewed_is_named(hand, reason):
    assert reason in [skip.reason for skip in reviewed(hand, samples=2).skipped]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_never_stops_the_review(fault):
    rules = ukarec.Rules.of("uka", **{"redeal_required": {"no_face_redeal": "automatic"}}.get(fault, {}))
    [game] = ukarec.simulate(rules, fault=fault, onlooker=True)
    found = review(game, hand=game.extra["simulated"]["planted"].get("hand", 1), samples=2)
    assert found.decisions or found.skipped


@pytest.mark.parametrize(
    ("loss", "error", "grade"),
    [
        (0, 0.2, "good"),
        (0.02, 0.02, "good"),
        (0.08, 0.05, "unclear"),
        (0.9, 0.5, "unclear"),
        (0.09, 0.01, "good"),
        (0.1, 0.01, "inaccuracy"),
        (0.3, 0.1, "mistake"),
        (0.6, 0.1, "blunder"),
    ],
)
def test_grades(loss, error, grade):
    assert grade_of(loss, error) == grade


def test_every_deal_that_fits_the_voids_is_as_likely_as_any_other():
    def mask(cards):
        return sum(1 << card for card in cards)

    # Two seats each need two of five cards. The first cannot have card 0, nor the second card 1 or 2.
    known = [mask([10, 11, 12]), mask([13, 14, 15]), 0, 0]
    dealer = Dealer(1, [0, 1], known, [mask([0]), mask([1, 2]), 0, 0], mask(range(5)), 0)
    counts = Counter((dealer.hands[0] & 31, dealer.hands[1] & 31) for _ in range(4_500) if dealer.deal())
    fitting = {
        (mask(first), mask(second))
        for first in combinations([1, 2, 3, 4], 2)
        for second in combinations([0, 3, 4], 2)
        if not set(first) & set(second)
    }
    assert set(counts) == fitting
    assert all(count == pytest.approx(4_500 / len(fitting), rel=0.15) for count in counts.values())


def test_a_view_that_no_deal_fits_is_refused():
    assert not Dealer(1, [0], [0b1111 << 8, 0, 0, 0], [0b11, 0, 0, 0], 0b11, 0).deal()


def test_real_games_with_no_dealt_cards_are_reviewed(shared):
    [game] = ukarec.read(shared / "real" / "egn" / "comeback.egn")
    found = review(game, samples=2)
    assert not any(hand.deal for hand in game.hands)
    assert len(found.decisions) > 10 * len(found.skipped)
    assert {decision.kind for decision in found.decisions} >= {"bid", "play"}
