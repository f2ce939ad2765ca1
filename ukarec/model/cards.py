"""Cards and seats: their spellings, and the bit masks that stand for sets of cards."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ukarec.model.errors import UkarecError, quoted

#: The seats of up to four players, who alone can have cards and moves recorded; and the seats of six.
COMPASS, SIX_SEATS = tuple("NESW"), tuple("123456")
#: Every seat, by its number.
SEATS = (*COMPASS, *SIX_SEATS)
COMPASS_NAMES = {"N": "North", "E": "East", "S": "South", "W": "West"}
SEAT_NAMES = COMPASS_NAMES | {seat: f"Seat {seat}" for seat in SIX_SEATS}
NOBODY = -1
SEAT_NUMBER: dict[str | None, int] = {None: NOBODY, **{seat: number for number, seat in enumerate(SEATS)}}

RANKS = "789TJQKA"
SUITS = "CDHS"
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades", "NT": "no trump"}
SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
SAME_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}
TRUMPS = (*SUITS, "NT")
JOKER = "JK"
UNKNOWN = "??"

# Aces first, so that each smaller deck is a run of low bits.
CARDS = (*(rank + suit for rank in reversed(RANKS) for suit in SUITS), JOKER)
INDEX = {card: index for index, card in enumerate(CARDS)}
ANY_CARD = (1 << len(CARDS)) - 1

#: The cards that each spelling could stand for: one, or several for `??`, `?H` and `J?`.
MASK = {card: 1 << index for card, index in INDEX.items()}
MASK.update({"?" + suit: sum(MASK[rank + suit] for rank in RANKS) for suit in SUITS})
MASK.update({rank + "?": sum(MASK[rank + suit] for suit in SUITS) for rank in RANKS})
MASK[UNKNOWN] = ANY_CARD

#: Like MASK, but 0 for a card that is not fully known.
BIT = {card: mask if card in INDEX else 0 for card, mask in MASK.items()}

_RANK_WORDS = {
    "SEVEN": "7", "EIGHT": "8", "NINE": "9", "TEN": "T", "10": "T", "JACK": "J", "QUEEN": "Q", "KING": "K", "ACE": "A",
}  # fmt: skip
_SIGN_LETTERS = str.maketrans("♣♧♦♢♥♡♠♤", "CCDDHHSS", "\ufe0e\ufe0f")
_SUIT_WORDS = {
    spelling: suit for suit in SUITS for spelling in (suit, SUIT_NAMES[suit].upper(), SUIT_NAMES[suit].upper()[:-1])
}
_RANK = "|".join([*_RANK_WORDS, f"[{RANKS}?]"])
_SUIT = "|".join([*_SUIT_WORDS, r"\?"])


def _squeezed(text: str) -> str:
    return "".join(text.translate(_SIGN_LETTERS).upper().split())


def parse_card(text: str) -> str:
    """The canonical spelling of a card as someone typed it: `10h`, `T♥`, `♥10`, `ten of hearts`."""
    if text in MASK:
        return text
    typed = _squeezed(text)
    if typed in ("JK", "JOKER", "BENNY"):
        return JOKER
    if typed == "?":
        return UNKNOWN
    match = re.fullmatch(f"(?P<rank>{_RANK})(?:OF)?(?P<suit>{_SUIT})", typed) or re.fullmatch(
        f"(?P<suit>{_SUIT})(?P<rank>{_RANK})", typed
    )
    if not match:
        raise UkarecError(
            f"{quoted(text)} is not a card. Write a rank (7 8 9 T J Q K A) and then a suit (C D H S), "
            "JK for the joker, or ?? for a card nobody noted."
        )
    return _RANK_WORDS.get(match["rank"], match["rank"]) + _SUIT_WORDS.get(match["suit"], "?")


def parse_trump(text: str) -> str:
    """`C`, `D`, `H`, `S` or `NT`, from a letter, sign or word."""
    typed = _squeezed(text).replace("-", "")
    if typed in ("NT", "NOTRUMP", "NOTRUMPS"):
        return "NT"
    if typed not in _SUIT_WORDS:
        raise UkarecError(f"{quoted(text)} is not a suit. Write C, D, H or S, or NT for no trump.")
    return _SUIT_WORDS[typed]


def parse_seat(text: str) -> str:
    """`N`, `E`, `S` or `W`, from a letter or word."""
    typed = text.strip().title()
    if typed not in COMPASS_NAMES and typed not in COMPASS_NAMES.values():
        raise UkarecError(f"{quoted(text)} is not a seat. Write N, E, S or W.")
    return typed[0]


def seat_name(number: int) -> str | None:
    """A seat's letter, or None for NOBODY."""
    return None if number == NOBODY else SEATS[number]


def only_seat(seats: int) -> str | None:
    """The letter of the one seat in a set, or None if there are several."""
    return SEATS[seats.bit_length() - 1] if seats.bit_count() == 1 else None


def mask_of(cards: Iterable[str]) -> int:
    """The fully known cards among these."""
    mask = 0
    for card in cards:
        mask |= BIT[card]
    return mask


def bits(mask: int) -> Iterator[int]:
    """Each set bit on its own, lowest first."""
    while mask:
        bit = mask & -mask
        yield bit
        mask ^= bit


def indexes(mask: int) -> list[int]:
    """The positions of the set bits: card indexes, or seat numbers."""
    found = []
    while mask:
        found.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return found


def cards_in(mask: int) -> list[str]:
    return [CARDS[index] for index in indexes(mask & ANY_CARD)]


@lru_cache(maxsize=4096)
def spelling_of(mask: int) -> str:
    """The most exact spelling that covers all these cards."""
    return next(card for card, covers in MASK.items() if not mask & ANY_CARD & ~covers) if mask else UNKNOWN


def card_label(card: str) -> str:
    """A card as it is printed: `10♥`, `?♠`, `Joker`."""
    if card == JOKER:
        return "Joker"
    return card[0].replace("T", "10") + SUIT_SIGNS.get(card[1], "?")


def card_phrase(card: str) -> str:
    """A card inside a sentence."""
    if card == JOKER:
        return "the joker"
    if card == UNKNOWN:
        return "an unrecorded card"
    if card[0] == "?":
        return f"a {SUIT_NAMES[card[1]][:-1]}"
    if card[1] == "?":
        rank = next(word.lower() for word, letter in _RANK_WORDS.items() if letter == card[0])
        return f"an {rank}" if rank[0] in "ae" else f"a {rank}"
    return card_label(card)
