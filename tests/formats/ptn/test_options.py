"""Trickster's options and kinds of game. The hands are made up."""

import json

import pytest

from tests.support.sheet_reading import checked, only

DEAL = '[Deal "W:JT.T.AK. .JAK.J.9 AKQ...AK 9.Q.9T.T"]'


def export(options, bids="♠ - - -", up="S9", dealer='[Dealer "W"]', deal=DEAL, title="Play to 10, 9-Ace"):
    deal = deal.replace("9.Q", ".Q9") if up == "S9" else deal
    tags = [f'[Event "{title}"]', f'[GameOptionsJson "{json.dumps(options)}"]', dealer, deal, f'[Undealt "{up}"]']
    return "\n".join(["% PTN", *tags, '[Auction "N"]', bids])


def codes(result):
    return [finding.code for finding in result.findings]


def test_the_options_give_the_target_and_deck_whatever_the_title_says():
    result = only(export({"gameOverScore": 15, "deckSize": 28, "allowMisdeal": 1}))
    assert (result.entry.game.rules.target, result.entry.game.rules.deck, codes(result)) == (15, 28, [])


@pytest.mark.parametrize(("bids", "call"), [("♠ - - -", "N order"), ("Pass Pass Pass Pass\n♦ - - -", "N call D")])
def test_a_turned_up_joker_is_a_spade(bids, call):
    result = only(export({"withJoker": True}, bids, up="JH"))
    assert (codes(result), result.entry.game.hands[0].moves[-1]) == ([], call)


def test_no_alone_is_a_rule():
    assert codes(only(export({"noAlone": True, "callForBest": True}, "♠alone - - -"))) == ["move_not_allowed"]


@pytest.mark.parametrize(("first", "dealer", "notes"), [("W", "W", ["assumed"]), ("S", None, [])])
def test_the_first_hand_is_the_dealers_if_the_bidding_agrees(first, dealer, notes):
    result = only(export({}, dealer="", deal=DEAL.replace("W:", f"{first}:")))
    assert (result.entry.game.hands[0].dealer, codes(result)) == (dealer, notes)


@pytest.mark.parametrize(
    ("text", "game"),
    [
        (export({"variation": 1, "deckSize": 16}, "3♣ Pass"), "Bid Euchre"),
        (export({"players": 3}), "3-player euchre"),
        (export({}, deal='[Deal "W:JT.T.AK. .JAK.J.9"]'), "four-player games only"),
    ],
)
def test_another_game_is_refused_by_name(text, game):
    [result] = checked(text)
    assert result.replay is None and game in result.findings[0].message
