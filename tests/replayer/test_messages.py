"""Findings as a club player reads them."""

import pytest

import ukarec
from tests.replayer.test_conformance import CASES

MESSAGES = {
    "renege-left-bower": "Hand 1, trick 4: Sam played A♣ on a heart lead while holding J♦, the left bower "
    "(played in trick 5).",
    "renege-by-the-deal": "Hand 1, trick 2: Wiki played Q♠ on a diamond lead while holding A♦ (listed in the deal).",
    "renege-turn-up": "Hand 1, trick 1: Nina played 9♠ on a heart lead while holding 9♥ "
    "(the turn-up, which the dealer must keep).",
    "duplicate-in-deal": "Hand 1: A♠ is listed more than once, in Eru's hand and in Sam's hand.",
    "duplicate-in-play": "Hand 1, trick 3: Eru played A♠, but had already played A♠ in trick 1.",
    "not-in-deck": "Hand 1, trick 1: Eru played 7♠, which is not in the deck: these rules use 24 cards and no joker.",
    "not-held": "Hand 1, trick 1: Eru played A♦, but it was dealt to Wiki.",
    "card-left-out": "Hand 1, trick 3: Eru played 10♦ when it was Nina's turn to lead. "
    "A card seems to be missing here; write ?? for one that nobody noted.",
    "wrong-dealer-written": "Hand 2: Eru dealt, but it was Nina's deal.",
    "wrong-dealer-written-first": "Hand 1: Eru passed when it was Sam's turn to bid. "
    "The whole hand fits a deal by Nina, so check who dealt.",
    "alone-left-out": "Hand 1, trick 1: Wiki played J♠ when it was Sam's turn to play. "
    "Sam plays no card at all; if someone played alone, the moves should say so.",
    "sitting-out-last": "Hand 1, trick 1: Nina played 9♠ while sitting out a lone hand.",
    "claim-too-many": "Hand 1, trick 3: Nina claimed 4 more tricks with only 3 left to play.",
    "wrong-points": "Hand 1: the table wrote 2 to Nina & Sam, but Nina & Sam made trump and took 4 tricks, "
    "which gives 1 to Nina & Sam.",
    "wrong-final-score": "The final score is written as Nina & Sam 5, Eru & Wiki 0, "
    "but the hands add up to Nina & Sam 4, Eru & Wiki 0.",
}


@pytest.mark.parametrize("case", MESSAGES)
def test_a_finding_names_the_player_the_place_and_the_evidence(case):
    [finding] = ukarec.replay(ukarec.Game.model_validate(CASES[case])).findings
    assert finding.message == MESSAGES[case]
