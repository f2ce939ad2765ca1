from itertools import islice

import pytest

from tests.support.piles import legal_hands, piles_of, typed
from tests.support.worked import FOUR_TRICKS, found, moves, replayed
from ukarec import Hand, Rules
from ukarec.replayer.piles import PileError, with_piles

PILES = {"N": "9S 9H JH AH KH", "E": "AS QD TD QC KS", "S": "TS KC QH JD AC", "W": "JS KD TH QS AD"}


def played(piles, leaders=None, dealer="N", **summary):
    hand = Hand(dealer=dealer, turn_up="9H", summary={"maker": "S", "trump": "H"} | summary)
    return with_piles(Rules.of("uka"), hand, {seat: pile.split() for seat, pile in piles.items()}, leaders)


def first_to_play(hand):
    return "".join(move[0] for move in hand.moves[::4])


@pytest.mark.parametrize("rules", ["uka", "british", "cutthroat", "two-handed"])
def test_piles_give_back_the_order_of_play(rules):
    for hand in islice(legal_hands(rules), 40):
        [again] = typed(hand, piles_of(hand)).hands
        assert again.moves == [move for move in hand.record.moves if " play " in move]
        assert again.inspection.model_dump(exclude_defaults=True) == {"from_piles": True}


def test_a_lead_that_the_cards_leave_open_is_marked_and_not_guessed():
    piles = PILES | {"W": "?? KD TH QS AD"}
    assert played(piles).inspection.unknown_leads == [2]
    assert played(PILES, dealer=None).inspection.unknown_leads[0] == 1
    assert played(piles, trick_winners=["E"]).inspection.unknown_leads == []


def test_a_named_leader_comes_before_the_winners_and_the_winners_before_the_cards():
    assert first_to_play(played(PILES)) == "EENNS"
    assert first_to_play(played(PILES, trick_winners=["W"])) == "EWNNS"
    assert first_to_play(played(PILES, {2: "S"}, trick_winners=["W"])) == "ESNNS"


def test_a_sixth_card_is_still_held():
    hand = played(PILES | {"N": PILES["N"] + " 9C"})
    assert (hand.moves, hand.inspection.held) == (moves(FOUR_TRICKS)[3:], {"N": ["9C"]})


def test_only_the_end_of_the_last_trick_may_be_missing():
    assert played({"E": "AS QD", "S": "TS KC", "W": "JS", "N": "9S"}).moves[-1] == "S play KC"
    for piles, short in (({"E": "AS QD", "S": "TS", "W": "JS KD", "N": "9S"}, "S"), (PILES | {"W": ""}, "W")):
        with pytest.raises(PileError) as refusal:
            played(piles)
        assert refusal.value.seat == short


def test_piles_need_a_contract():
    with pytest.raises(PileError, match="nobody has made trump"):
        with_piles(Rules.of("uka"), Hand(dealer="N"), {"N": ["9S"]})


def test_a_partner_who_stopped_playing_may_have_won_a_lead_so_nobody_else_is_accused():
    # North trumps trick 2 and leads to trick 3. Had West led to it, East would seem to have reneged.
    piles = {"N": "9S 9H AC", "E": "AS QD QC TD KS", "S": "TS KC 9C JC QH", "W": "JS KD AD QS TC"}
    hand = played(piles, alone=True)
    assert 3 in hand.inspection.unknown_leads
    assert found(replayed(hand.model_dump(exclude_defaults=True))) == [("sitting_out", 4)]
