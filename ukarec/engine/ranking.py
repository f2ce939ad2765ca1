"""Which suit a card belongs to under each trump, and which card wins a trick."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ukarec.cards import CARDS, JOKER, MASK, RANKS, SAME_COLOUR, SUITS, TRUMPS, indexes


class Lead(NamedTuple):
    """What a led card asks for: the cards that follow it, and every card's strength (0 cannot win)."""

    suit: int
    strength: tuple[int, ...]


def left_bower(trump: str) -> int:
    return MASK["J" + SAME_COLOUR[trump]] if trump in SAME_COLOUR else 0


@cache
def trumps(trump: str) -> int:
    """All the trumps. At no trump that is the joker alone, which belongs to no other suit."""
    return MASK[JOKER] | (MASK["?" + trump] | left_bower(trump) if trump in SAME_COLOUR else 0)


def _trump_order(trump: str) -> list[str]:
    if trump not in SAME_COLOUR:
        return [JOKER]
    return [*(rank + trump for rank in RANKS if rank != "J"), "J" + SAME_COLOUR[trump], "J" + trump, JOKER]


@cache
def leads(trump: str) -> tuple[Lead, ...]:
    """The Lead that each card makes, by card index."""
    trump_strength = {card: len(RANKS) + 1 + place for place, card in enumerate(_trump_order(trump))}

    def lead_of(suit: int) -> Lead:
        plain = {card: RANKS.index(card[0]) + 1 for card in CARDS if MASK[card] & suit and card != JOKER}
        return Lead(suit, tuple(trump_strength.get(card) or plain.get(card, 0) for card in CARDS))

    suits = [lead_of(trumps(trump)), *(lead_of(MASK["?" + suit] & ~trumps(trump)) for suit in SUITS)]
    return tuple(next(lead for lead in suits if lead.suit & MASK[card]) for card in CARDS)


def possible_leads(trump: str, card: int) -> set[Lead]:
    """The Leads that a partly known card could make."""
    by_card = leads(trump)
    return {by_card[index] for index in indexes(card)}


def possible_winners(trump: str, cards: Sequence[int], led: int = 0) -> set[int]:
    """The positions that could win a trick of partly known cards, led from position `led`."""
    if trump not in TRUMPS:
        return set(range(len(cards)))
    winners = set()
    for suit, strength in possible_leads(trump, cards[led]):
        options = [
            [strength[index] for index in indexes(card & suit if position == led else card)]
            for position, card in enumerate(cards)
        ]
        to_beat = max(min(option) for option in options)
        winners |= {position for position, option in enumerate(options) if max(option) >= to_beat}
    return winners


def playable(trump: str, held: int, led: int) -> int:
    """The cards of `held` that may be played on the card with index `led`."""
    return held & leads(trump)[led].suit or held


def sorted_cards(cards: Sequence[str], trump: str | None) -> list[str]:
    """Cards as a player would fan them: trumps first, then by suit, high to low, and unknown cards last."""
    by_card = leads(trump if trump in TRUMPS else "NT")
    is_trump = trumps(trump if trump in TRUMPS else "NT")

    def place(card: str) -> tuple[int, int]:
        if card not in CARDS:
            return (9, 0)
        index = CARDS.index(card)
        return (0 if MASK[card] & is_trump else 1 + "SHCD".index(card[1]), -by_card[index].strength[index])

    return sorted(cards, key=place)
