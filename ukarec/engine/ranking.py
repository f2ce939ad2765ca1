"""Which suit a card belongs to under each trump, and which card wins a trick."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ukarec.model.cards import CARDS, JOKER, MASK, RANKS, SAME_COLOUR, SUITS, TRUMPS, indexes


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


@lru_cache(maxsize=1024)
def possible_leads(trump: str, card: int) -> frozenset[Lead]:
    """The Leads that a partly known card could make."""
    by_card = leads(trump)
    return frozenset(by_card[index] for index in indexes(card))


@lru_cache(maxsize=4096)
def _span(trump: str, suit: int, card: int) -> tuple[int, int]:
    """The least and the greatest strength that a partly known card could have when this suit is led."""
    strength = leads(trump)[suit.bit_length() - 1].strength
    options = [strength[index] for index in indexes(card)]
    return min(options), max(options)


def possible_winners(trump: str, cards: Sequence[int], led: int = 0) -> set[int]:
    """The positions that could win a trick of partly known cards, led from position `led`."""
    if trump not in TRUMPS:
        return set(range(len(cards)))
    winners = set()
    for suit, _ in possible_leads(trump, cards[led]):
        spans = [_span(trump, suit, card & suit if position == led else card) for position, card in enumerate(cards)]
        to_beat = max(spans)[0]
        winners |= {position for position, (_, most) in enumerate(spans) if most >= to_beat}
    return winners


def playable(held: int, led: int, maybe: int = 0) -> int:
    """The cards that may be played when the suit `led` is led: those that follow it, or any if none is held.

    `maybe` is cards that may be held too. They may be played, but do not oblige the player to follow.
    """
    return (held | maybe) & led if held & led else held | maybe


@cache
def fan_order(trump: str | None) -> dict[str, int]:
    """Each spelling's place as a player would fan cards: trumps first, then by suit, high to low, unknown ones last."""
    trump = trump if trump in TRUMPS else "NT"

    def place(index: int) -> tuple[int, int]:
        suit = 0 if trumps(trump) >> index & 1 else 1 + "SHCD".index(CARDS[index][1])
        return suit, -leads(trump)[index].strength[index]

    ordered = sorted(range(len(CARDS)), key=place)
    return dict.fromkeys(MASK, len(CARDS)) | {CARDS[index]: position for position, index in enumerate(ordered)}


def sorted_cards(cards: Sequence[str], trump: str | None) -> list[str]:
    return sorted(cards, key=fan_order(trump).__getitem__)
