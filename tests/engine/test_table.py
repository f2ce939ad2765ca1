"""The rules that every part of ukarec takes from the engine."""

import pytest

from ukarec.engine.auction import assume_contract, open_auction
from ukarec.engine.ranking import playable
from ukarec.engine.state import HandState
from ukarec.engine.table import table_for
from ukarec.model.cards import MASK, NOBODY
from ukarec.model.moves import parse_move
from ukarec.model.rules import Rules

N, E, S, W = range(4)
EUCHRE = table_for(Rules.of("euchre"))


@pytest.mark.parametrize(
    ("all_pass", "unplayed", "dealer"),
    [("redeal_same", "", N), ("redeal_same", "thrown_in", W), ("redeal_next", "thrown_in", N), ("stick", "redeal", W)],
)
def test_the_deal_passes_left_unless_the_hand_is_dealt_again(all_pass, unplayed, dealer):
    assert table_for(Rules.of("euchre", all_pass=all_pass)).next_dealer(W, unplayed) == dealer


def test_seats_and_teams_follow_the_number_of_players():
    three = table_for(Rules.of("cutthroat"))
    assert (EUCHRE.clockwise(S), EUCHRE.partner(W), EUCHRE.team(E)) == ((W, N, E, S), E, 1 << E | 1 << W)
    assert (three.clockwise(S), three.team(S)) == ((N, E, S), 1 << S)


def test_a_player_must_follow_suit_only_when_sure_to_hold_it():
    heart, club, hearts = MASK["9H"], MASK["9C"], MASK["?H"]
    assert playable(heart | club, hearts) == heart
    assert playable(club, hearts, maybe=heart) == heart | club


def test_a_move_is_applied_unless_its_fault_is_fatal():
    state = HandState(open_auction(EUCHRE, W, "9H"))
    assert state.follow(parse_move("N play AS")).fatal
    assert state.play is None
    assert state.follow(parse_move("S order")).code == "out_of_turn"
    assert state.auction.maker == S


def test_a_summary_fills_in_the_contract_but_overrules_no_bid():
    unbid = open_auction(EUCHRE, W, "9H")
    made = assume_contract(unbid, "S", E, alone=True, lone_defender=W)
    assert (made.trump, made.maker, made.sitting_out, made.lone_defender) == ("S", E, 1 << W, NOBODY)
    assert assume_contract(made, "C", N) == made
    assert assume_contract(unbid, None, NOBODY) == unbid
