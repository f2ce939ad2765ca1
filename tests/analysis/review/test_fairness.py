"""The review never peeks, and the same seed gives the same review."""

from functools import cache
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ukarec
from ukarec.app.judging.reviewing import review, reviewer

RULES = [
    "uka",
    "euchre",
    "british",
    "two-handed",
    "cutthroat",
    ukarec.Rules.of("euchre", no_trump=True, all_pass="stick", loner_lead="left_of_loner", partner_order_alone=True),
]
SAMPLES = 4


@cache
def simulated(rules, seed, players="sensible"):
    return next(ukarec.simulate(rules, seed=seed, players=players))


def only(game, hand):
    return ukarec.Game(rules=game.rules, players=game.players, hands=[hand])


def changed(hand, **changes):
    return ukarec.Hand(**hand.model_dump(exclude_defaults=True, exclude={"points"}) | changes)


def hidden_discard(moves, seat):
    return [f"{move[0]} discard ??" if "discard" in move and move[0] != seat else move for move in moves]


@st.composite
def seats_in_hands(draw):
    game = simulated(
        draw(st.sampled_from(RULES)), draw(st.integers(1, 5)), draw(st.sampled_from(["sensible", "random"]))
    )
    return game, draw(st.sampled_from(game.hands)), draw(st.sampled_from(game.rules.seats))


def decisions(game, hand, seat):
    return review(only(game, hand), seat=seat, samples=SAMPLES).decisions


@given(seats_in_hands())
def test_hiding_what_the_player_could_not_see_changes_nothing(chosen):
    game, hand, seat = chosen
    hidden = changed(hand, deal={seat: hand.deal[seat]}, kitty=[], moves=hidden_discard(hand.moves, seat))
    assert decisions(game, hidden, seat) == decisions(game, hand, seat)


@given(seats_in_hands(), st.data())
def test_other_unseen_cards_and_no_later_moves_give_the_same_options(chosen, data):
    game, hand, seat = chosen
    random = Random(data.draw(st.integers(0, 1000)))
    for made in decisions(game, hand, seat):
        moves = hidden_discard(hand.moves[: made.move - 1], seat)
        seen = {*hand.deal[seat], *(move[-2:] for move in moves if " play " in move)}
        unseen = [card for cards in (*hand.deal.values(), hand.kitty) for card in cards if card not in seen]
        swaps = dict(zip(unseen, random.sample(unseen, len(unseen)), strict=True))
        deal = {holder: [swaps.get(card, card) for card in cards] for holder, cards in hand.deal.items()}
        other = changed(hand, deal=deal, kitty=[swaps[card] for card in hand.kitty], moves=moves)
        now = decisions(game, other, seat)[-1]
        assert (now.move, now.played) == (made.move, None)
        assert sorted(now.options) == sorted(made.options)


@given(seats_in_hands())
def test_a_hand_known_only_from_its_play_is_reviewed_as_if_dealt(chosen):
    game, hand, seat = chosen
    if sum(move.startswith(f"{seat} play") for move in hand.moves) == 5:
        undealt = changed(hand, deal={}, kitty=[], moves=hidden_discard(hand.moves, seat))
        assert decisions(game, undealt, seat) == decisions(game, hand, seat) != ()


@given(seats_in_hands(), st.integers(0, 1000))
def test_the_same_seed_gives_the_same_review(chosen, seed):
    game, hand, _ = chosen
    assert review(only(game, hand), samples=SAMPLES, seed=seed) == review(only(game, hand), samples=SAMPLES, seed=seed)


def test_another_seed_gives_other_deals():
    first, second = (review(simulated("uka", 1), hand=1, samples=20, seed=seed) for seed in (1, 2))
    assert first.decisions[0].options != second.decisions[0].options


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_part_asked_for_and_the_count_of_processes_change_nothing():
    game = simulated("uka", 2)
    with reviewer(SAMPLES, jobs=2) as two:
        whole = two.review(ukarec.replay(game))
    assert whole == review(game, samples=SAMPLES)
    assert whole.only(3, "E") == review(game, 3, "E", samples=SAMPLES)
    assert whole.only(hand=2) == review(game, 2, samples=SAMPLES)
