"""Each rule of Uka, worked on paper: no outside engine plays it."""

import pytest

from tests.support.worked import (
    ALL_PASS,
    DEAL,
    FOUR_TRICKS,
    LONE,
    LONE_PLAY,
    MARCH,
    ORDERED,
    TRICKS,
    dealt,
    found,
    replayed,
    seen,
)

SEVEN_PASSES = f"{ALL_PASS}, E pass, S pass, W pass"


def legal_after(text, **keys):
    return set(replayed(dealt(text, **keys)).hands[0].steps()[-1].legal_moves())


def winner(trick):
    """Who wins a first trick with hearts as trumps."""
    [hand] = replayed({"dealer": "N", "summary": {"trump": "H"}, "moves": seen(trick)["moves"]}).hands
    return hand.trick_winners[0]


def summary(tricks, **keys):
    return {"summary": {"maker": "S", "tricks": tricks, **keys}}


def test_the_deck_has_32_cards_and_no_joker():
    assert found(replayed(seen(f"{ORDERED}, E 7S, S 8S"))) == []
    assert found(replayed(seen(f"{ORDERED}, E JK"))) == [("card_not_in_deck", 4)]


def test_the_kitty_has_eleven_hidden_cards():
    assert found(replayed(seen("", kitty=["??"] * 11))) == []
    assert found(replayed(seen("", kitty=["??"] * 12))) == [("wrong_hand_size", None)]


def test_the_deal_moves_left():
    assert found(replayed(*({"dealer": seat} | summary(3) for seat in "NESWN"))) == []
    assert found(replayed(*({"dealer": seat} | summary(3) for seat in "NW"))) == [("wrong_dealer", None)]


def test_bidding_starts_left_of_the_dealer_in_both_rounds():
    assert {move[0] for move in legal_after("") | legal_after(ALL_PASS)} == {"E"}


def test_a_player_must_hold_the_suit_to_order_it():
    assert legal_after("") == {"E pass"}
    assert legal_after("E pass") == {"S pass", "S order", "S order alone"}


def test_round_two_offers_the_suits_held_but_not_the_one_turned_down():
    # West has a heart, spades and diamonds.
    assert {move for move in legal_after(f"{ALL_PASS}, E pass, S pass") if "alone" not in move} == {
        "W pass", "W call S", "W call D",
    }  # fmt: skip


def test_the_left_bower_does_not_count_as_holding_the_suit():
    assert found(replayed(dealt(f"{ALL_PASS}, E pass, S pass, W call C"))) == [("call_without_suit", 7)]


def test_the_dealer_may_pick_up_without_the_suit():
    assert "N order" in legal_after("E pass, S pass, W pass", turn_up="9D")


def test_when_all_pass_twice_the_dealer_must_pick_up_and_may_go_alone():
    assert legal_after(SEVEN_PASSES, turn_up="9D") == {"N order", "N order alone"}
    [hand] = replayed(dealt(", ".join([SEVEN_PASSES, "N order, N discard 9C", *TRICKS]))).hands
    assert (hand.findings, hand.maker, hand.trump, hand.points) == ([], "N", "H", {"NS": 1, "EW": 0})


def test_the_dealer_discards_any_card_but_the_turn_up():
    assert legal_after("E pass, S order") == {f"N discard {card}" for card in DEAL["N"]}


def test_naming_a_suit_brings_no_exchange():
    assert found(replayed(dealt(f"{ALL_PASS}, E call S, N discard 9C"))) == [("move_not_allowed", 6)]


def test_trumps_rank_right_bower_left_bower_then_ace_down():
    order = ["JH", "JD", "AH", "KH", "QH", "TH", "9H", "8H", "7H"]
    for place, higher in enumerate(order):
        for lower in order[place + 1 :]:
            assert winner(f"E {lower}, S {higher}, W AC, N AS") == "S"
            assert winner(f"E {higher}, S {lower}, W AC, N AS") == "E"


def test_other_suits_rank_ace_down_with_the_jack_in_its_place():
    order = ["AS", "KS", "QS", "JS", "TS", "9S", "8S", "7S"]
    for place, higher in enumerate(order[:-1]):
        assert winner(f"E {order[place + 1]}, S AD, W {higher}, N AC") == "W"


def test_over_a_ten_of_trumps_exactly_five_cards_win():
    others = {rank + suit for rank in "789TJQKA" for suit in "CDHS"} - {"AS", "9S", "TH"}
    assert {card for card in others if winner(f"E AS, S 9S, W TH, N {card}") == "N"} == {"QH", "KH", "AH", "JD", "JH"}


def test_a_player_follows_suit_if_able():
    assert legal_after(f"{ORDERED}, E AS, S TS") == {"W play QS", "W play JS"}


def test_the_left_bower_is_a_trump_and_not_of_its_printed_suit():
    assert legal_after(f"{ORDERED}, E QD") == {f"S play {card}" for card in DEAL["S"]}
    assert legal_after(", ".join([ORDERED, *TRICKS[:2], "N JH, E TD"])) == {"S play JD", "S play QH"}


def test_the_winner_of_a_trick_leads_to_the_next():
    assert {move[0] for move in legal_after(", ".join([ORDERED, *TRICKS[:4]]))} == {"S"}


def test_a_lone_makers_partner_sits_out_and_the_first_active_seat_left_of_the_dealer_leads():
    step = replayed(dealt("E pass, S pass, W order alone, N discard 9C")).hands[0].steps()[-1]
    assert (step.sitting_out, step.turn) == (("E",), "S")


@pytest.mark.parametrize("discard", ["", "N discard 9C, "])
def test_a_dealer_who_sits_out_may_discard_or_not(discard):
    assert found(replayed(dealt(f"E pass, S order alone, {discard}E AS, S TS, W JS, E QD"))) == []


def test_three_or_four_tricks_score_one():
    assert replayed(summary(3), dealt(FOUR_TRICKS)).points == [{"NS": 1, "EW": 0}] * 2


def test_a_march_scores_three():
    [hand] = replayed(dealt(MARCH)).hands
    assert (hand.findings, hand.outcome, hand.points) == ([], "march", {"NS": 3, "EW": 0})


def test_a_euchre_gives_the_defenders_two():
    assert replayed(*map(summary, range(3))).points == [{"NS": 0, "EW": 2}] * 3


def test_a_lone_march_scores_four():
    assert replayed(summary(5, alone=True)).points == [{"NS": 4, "EW": 0}]


def test_a_lone_maker_who_drops_any_trick_gives_the_defenders_four():
    [hand] = replayed(dealt(f"{LONE}, {LONE_PLAY}")).hands
    assert (hand.maker_tricks, hand.outcome, hand.points) == (4, "euchred", {"NS": 0, "EW": 4})
    assert {replayed(summary(tricks, alone=True)).score["EW"] for tricks in range(5)} == {4}


def test_nobody_defends_alone():
    assert found(replayed(dealt(f"{LONE}, E defend alone"))) == [("move_not_allowed", 6)]


def test_the_game_ends_at_ten_and_the_true_total_is_kept():
    assert not replayed(summary(3), start_score={"NS": 8, "EW": 9}).finished
    replay = replayed(summary(5), start_score={"NS": 9, "EW": 9})
    assert (replay.finished, replay.winner, replay.score) == (True, "NS", {"NS": 12, "EW": 9})
