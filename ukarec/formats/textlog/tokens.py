"""Turn the words of a line into the grammar's terminals. A word that is none of them is kept, to be refused."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.text import DASHES, folded, whole_number, words_of
from ukarec.formats.textlog.vocabulary import (
    ARTICLES,
    BOWERS,
    GRAMMAR_WORDS,
    NEXT,
    NUMBERS,
    ORDINALS,
    card_named,
    suit_named,
)
from ukarec.model.cards import UNKNOWN

NAME, SIDE, CARDS, SUIT, NUMBER, ORDINAL = "<name>", "<side>", "<cards>", "<suit>", "<number>", "<ordinal>"
STRANGE = "<strange>"

_BREAKS = frozenset(",;|/.")
#: The short ways to number tricks, and what each is short for.
_TRICK_NUMBERS = (
    (re.compile(r"^([0-9]{1,2})[:.)](?![0-9])"), r"trick \1:"),
    (re.compile(r"\b(?:trick ?#?|t ?)([0-9])\b", re.I), r"trick \1"),
    (re.compile(rf"\b(tricks [1-5]) ?[{DASHES}] ?(?=[1-5]\b)", re.I), r"\1 to "),
)
_SOME_CARD = {suit: "?" + suit[0].upper() for suit in ("club", "diamond", "heart", "spade")}
_SOME_CARD |= {"ace": "A?", "king": "K?", "queen": "Q?", "jack": "J?", "card": UNKNOWN}
#: The writer uses these for players who are not named, so they mean that even where a player is so called.
_NEVER_NAMES = ("someone", "makers")


class Token(NamedTuple):
    #: One of the kinds above, or the grammar's own word.
    kind: str
    value: Any
    text: str


class Lexer:
    """A player may be called Kitty or JD, and S is a seat and a suit.

    Such a word is a name where it starts a clause, unless it is a card. `flipped` has the places where it is
    to be read the other way.
    """

    def __init__(self, text: str, people: SeatNames, flipped: Collection[int] = ()) -> None:
        self._people, self._flipped = people, flipped
        self._typed = [word for sentence in text.split(". ") for word in (*words_of(sentence), ".")][:-1]
        self._words = [*map(folded, self._typed), "", ""]
        #: The places of the words that could be read either way.
        self.either_way: list[int] = []
        self.tokens: list[Token] = []
        #: The places of the tokens that follow a comma or a full stop. Cards are never parted from what comes before.
        self._breaks: list[int] = []
        at, is_after_a_break = 0, False
        while at < len(self._typed):
            word = self._words[at]
            if word in _BREAKS or word == ":":
                at, is_after_a_break = at + 1, is_after_a_break or word != ":"
                continue
            token, length = self._name_or_word(at) if word in people.first_words else self._word(at)
            if token:
                self._add(token, is_after_a_break)
                is_after_a_break = False
            at += length

    @property
    def pieces(self) -> list[list[Token]]:
        """The tokens between one break and the next."""
        return [self.tokens[start:end] for start, end in pairwise([0, *self._breaks, len(self.tokens)])]

    def _add(self, token: Token, is_after_a_break: bool) -> None:
        tokens = self.tokens
        if token.kind == CARDS and [earlier.kind for earlier in tokens[-2:]] == [CARDS, "and"]:
            tokens.pop()
            self._breaks = [place for place in self._breaks if place < len(tokens)]
        if token.kind == CARDS and tokens and tokens[-1].kind == CARDS:
            tokens[-1] = Token(CARDS, tokens[-1].value + token.value, f"{tokens[-1].text} {token.text}")
            return
        if is_after_a_break and tokens and token.kind not in (CARDS, "?"):
            self._breaks.append(len(tokens))
        tokens.append(token)

    def _name_or_word(self, at: int) -> tuple[Token | None, int]:
        token, length = self._word(at)
        seats, name_length = self._people.find(self._words, at)
        if not seats:
            return token, length
        if not (token and token.kind == STRANGE) and name_length <= length:
            self.either_way.append(at)
            starts_a_clause = not at or self._words[at - 1] in (*_BREAKS, ":", "and", "&")
            is_a_card = token and token.kind == CARDS and length != 2
            is_a_name = starts_a_clause and not is_a_card and self._words[at] not in _NEVER_NAMES
            if is_a_name == (at in self._flipped):
                return token, length
        typed = " ".join(self._typed[at : at + name_length])
        return Token(NAME, self._people.only(seats, typed), typed), name_length

    def _word(self, at: int) -> tuple[Token | None, int]:
        is_after_the = self._words[at - 1] == "the"
        kind, value, length = _meaning(*self._words[at : at + 3], is_after_the)
        typed = self._typed[at] if length == 1 else " ".join(self._typed[at : at + length])
        return Token(kind, value, typed) if kind else None, length


@lru_cache(maxsize=8192)
def _meaning(word: str, second: str, third: str, is_after_the: bool) -> tuple[str | None, Any, int]:
    """The kind and value of the token that starts with a word, and how many words it takes."""
    if word in BOWERS and (second == "bower" or is_after_the):
        return CARDS, (BOWERS[word],), 2 if second == "bower" else 1
    if word in ("a", "an") and second in _SOME_CARD and third != "of":
        return CARDS, (_SOME_CARD[second],), 2
    if word in ("a", "an") and third == "of":
        return None, None, 1
    if second == "of" and suit_named(third) and (card := card_named(f"{word} {third}")):
        return CARDS, (card,), 3
    if word != "?" and suit_named(second) and (card := card_named(f"{word} {second}")):
        return CARDS, (card,), 2
    if word == "as" and second != "dealt" and (second, third) not in (("the", "first"), ("first", "bid")):
        return CARDS, (card_named(word),), 1
    if word == "no" and second in ("trump", "trumps"):
        return SUIT, "NT", 2
    if word == "all" and second in ("five", "5"):
        return word, word, 2
    return *_meaning_by_itself(word), 1


def _meaning_by_itself(word: str) -> tuple[str | None, Any]:
    if word in ARTICLES:
        return None, None
    if word in GRAMMAR_WORDS:
        return GRAMMAR_WORDS[word], GRAMMAR_WORDS[word]
    if card := card_named(word):
        return CARDS, (card,)
    if suit := NEXT if word == NEXT else suit_named(word):
        return SUIT, suit
    if (number := NUMBERS.get(word, whole_number(word))) is not None:
        return NUMBER, number
    if word in ORDINALS:
        return ORDINAL, ORDINALS[word]
    return (SIDE, word.upper()) if word in ("ns", "ew") else (STRANGE, word)


def with_tricks_spelt_out(text: str) -> str:
    for pattern, longer in _TRICK_NUMBERS:
        text = pattern.sub(longer, text)
    return text
