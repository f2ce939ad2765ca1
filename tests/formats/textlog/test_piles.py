"""Four piles, typed in a hurry by a referee who has not read the grammar."""

import pytest

import ukarec

HEADING = "Rules: uka\nPlayers: Tom, Sue, Raj, Liz\n"
MADE = "Hand 1: Tom deals\nSue made spades\n"
PILES = "Tom: 9H JS AD 10C KH\nSue: AH JC KD AS QS\nRaj: 10H 9S QD 9C KS\nLiz: QH 10S 10D AC 9D\n"


def game_of(text):
    [game] = ukarec.loads(text)
    return game


@pytest.mark.parametrize(
    "typed",
    [
        "Players: Tom, Sue, Raj, Liz\nTom dealt\nSue called spades\n" + PILES,
        "Sue made spades\n" + HEADING + "Tom dealt\n" + PILES,
        HEADING + "Trump: spades\nMaker: Sue\nDealer: Tom\n" + PILES,
        HEADING + "Spades are trumps, Sue called it\nTom dealt\n" + PILES,
        HEADING + "Sue made spades\nSue led\n" + PILES,
        HEADING + MADE + PILES.replace(": ", "'s pile: "),
        HEADING + MADE + PILES.replace("JS", "Right Bower").replace("JC", "the left bower,"),
        HEADING + "Hand 1: Tom deals, turn-up 7S\nSue orders\n" + PILES.replace("JC", "left bower"),
    ],
)
def test_notes_in_any_usual_form_give_the_same_play(typed):
    assert game_of(typed).hands[0].moves[-20:] == game_of(HEADING + MADE + PILES).hands[0].moves


@pytest.mark.parametrize("heading", [HEADING + "Score: 7-9\n", "Score: 7-9\n" + HEADING])
def test_a_score_above_a_hand_with_no_hand_line_is_the_score_before_it(heading):
    game = game_of(heading + "Tom dealt\nSue made spades\n" + PILES)
    assert (game.start_score, game.final_score) == ({"NS": 7, "EW": 9}, None)


def test_saying_who_sat_out_says_who_was_alone():
    [hand] = game_of(HEADING + MADE + PILES.replace(": QH 10S 10D AC 9D", " sat out")).hands
    assert (hand.summary.alone, len(hand.moves)) == (True, 15)


def test_piles_may_stop_inside_a_trick_if_the_log_says_so():
    piles = "Tom pile 9H\nSue pile AH JC\nRaj pile 10H 9S\nLiz pile QH\n"
    assert game_of(HEADING + MADE + piles + "Play stopped\n").hands[0].moves[4:] == ["E play JC", "S play 9S"]


def test_a_trick_given_to_the_wrong_player_does_not_make_the_others_renege():
    # The table overlooked the left bower in trick 1, so Sue led again. Everyone who could follow her heart did.
    piles = "Tom pile JC 9D\nSue pile AC AH\nRaj pile 9C 9H\nLiz pile 10C 10H\nWinners: Sue\nLiz holds KD\n"
    replay = ukarec.replay(game_of(HEADING + MADE + piles))
    assert replay.game.hands[0].moves[4] == "E play AH"
    assert {finding.code for finding in replay.findings} == {"out_of_turn", "wrong_tricks"}


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        (HEADING + MADE + PILES.replace("10D", "AD"), "duplicate_card"),
        (HEADING + "Hand 1: Tom deals\nSue holds right bower\n", "turns on the trump suit"),
        (HEADING + "Hand 1: Tom deals, turn-up right bower\n", "until trump is made"),
        (HEADING + MADE + "Sue sat out\n", "Only the partner of a lone player"),
        ("Teams: Tom & Raj vs Sue & Liz\n" + MADE + PILES, "who sat where"),
        ("Tom dealt\nSue called spades\n" + PILES, '"Players:'),
    ],
)
def test_what_cannot_be_told_is_reported_with_its_cause(run, typed, advice):
    result = run("validate", "-", input=typed)
    assert (result.exit_code, advice in result.stdout) == (1, True)
