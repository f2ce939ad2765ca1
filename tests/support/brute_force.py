"""Slow, plain answers to check the solver and the audit against. Nothing here uses ukarec's engine."""

from functools import lru_cache
from itertools import combinations

SAME_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}


def deck(size=24):
    return [rank + suit for rank in "AKQJT987"[: size // 4] for suit in "CDHS"]


def suit_of(card, trump):
    return trump if card == "JK" or card == "J" + SAME_COLOUR.get(trump, "") else card[1]


def power(card, led, trump):
    if suit_of(card, trump) == trump:
        top = {"JK": 30, "J" + trump: 29, "J" + SAME_COLOUR.get(trump, ""): 28}
        return top.get(card) or 10 + "789TJQKA".index(card[0])
    return 1 + "789TJQKA".index(card[0]) if suit_of(card, trump) == led else 0


def winner(trick, trump):
    return max(trick, key=lambda played: power(played[1], suit_of(trick[0][1], trump), trump))[0]


def legal(cards, trick, trump):
    following = [card for card in cards if trick and suit_of(card, trump) == suit_of(trick[0][1], trump)]
    return following or list(cards)


def minimax(hands, turn, trick, trump, makers):
    """The makers' tricks from here. `hands` has the playing seats, clockwise."""
    if len(trick) == len(hands):
        won = winner(trick, trump)
        return (won in makers) + _from_a_lead(
            tuple((s, tuple(cards)) for s, cards in hands.items()), won, trump, makers
        )
    if not hands[turn]:
        return 0
    values = [after_card(hands, turn, trick, trump, makers, card) for card in legal(hands[turn], trick, trump)]
    return max(values) if turn in makers else min(values)


@lru_cache(maxsize=200_000)
def _from_a_lead(hands, leader, trump, makers):
    return minimax(dict(hands), leader, [], trump, makers)


def after_card(hands, turn, trick, trump, makers, card):
    seats = list(hands)
    rest = hands | {turn: [other for other in hands[turn] if other != card]}
    return minimax(rest, seats[(seats.index(turn) + 1) % len(seats)], [*trick, (turn, card)], trump, makers)


def deals(known, pool, sizes):
    """Every way to fill each pile in `known` up to its size from the pool."""
    if not known:
        yield {}
        return
    (pile, cards), *rest = known.items()
    for added in combinations(pool, sizes[pile] - len(cards)):
        for others in deals(dict(rest), [card for card in pool if card not in added], sizes):
            yield {pile: [*cards, *added], **others}
