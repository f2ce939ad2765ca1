"""Simulated hands as the piles that they leave on the table."""

from itertools import count

import ukarec
from tests.support.worked import NAMES
from ukarec import Game, Hand
from ukarec.replayer.piles import with_piles


def legal_hands(rules, seed=0):
    """Replays of hands that were played to the end, without end."""
    for number in count(seed):
        for game in ukarec.simulate(rules, seed=number):
            yield from (hand for hand in ukarec.replay(game).hands if len(hand.trick_winners) == 5)


def piles_of(hand):
    piles = {}
    for move in hand.record.moves:
        if " play " in move:
            piles.setdefault(move[0], []).append(move[-2:])
    return piles


def typed(hand, piles, winners=(), **keys):
    """A game of one hand, as a referee would type it from these piles and the true contract."""
    said = {"maker": hand.maker, "trump": hand.trump, "alone": hand.alone, "lone_defender": hand.lone_defender}
    keys = {"dealer": hand.dealer, "turn_up": hand.record.turn_up} | keys
    bare = Hand(summary=said | {"trick_winners": winners}, **keys)
    rules = hand.game.rules
    return Game(
        rules=rules, players={seat: NAMES[seat] for seat in rules.seats}, hands=[with_piles(rules, bare, piles)]
    )


def as_half_remembered(hand, random):
    """A game of one legal hand: stopped anywhere, with cards and whole tricks forgotten and some still in hand."""
    piles, tricks = piles_of(hand), random.choice([1, 2, 3, 4, 5, 5, 5])
    forgotten, blur = [trick for trick in range(5) if random.random() < 0.2], random.choice([0, 0.1, 0.4])

    def blurred(card):
        return (
            random.choice(["??", "??", f"?{card[1]}", f"{card[0]}?"])
            if random.random() < blur and card != "JK"
            else card
        )

    found = {
        "held": {seat: [*map(blurred, pile[tricks:])] for seat, pile in piles.items() if random.random() < 0.5},
        "exposed": {seat: [random.choice(pile)] for seat, pile in piles.items() if random.random() < 0.2},
    }
    seen = {
        seat: ["??" if trick in forgotten else blurred(card) for trick, card in enumerate(pile[:tricks])]
        for seat, pile in piles.items()
    }
    winners = hand.trick_winners[: random.choice([0, 0, 2, 5])][:tricks]
    left_out = {key: None for key in ("dealer", "turn_up") if random.random() < 0.2}
    return typed(hand, seen, winners, inspection=found, **left_out)
