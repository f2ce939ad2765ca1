"""Say what each word of a line is. Every word is in a token, or is one of the vocabulary's few fillers."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from ukarec.engine.table import TRICKS
from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.text import DASHES, folded, whole_number, words_of
from ukarec.formats.textlog.vocabulary import (
    BREAK,
    CARD_COUNT,
    DEALER,
    FILLER,
    LEFT_BOWER,
    LINK,
    MAKER,
    MEANINGS,
    NEXT,
    NUMBERS,
    OF_TRUMPS,
    ORDINALS,
    PHRASE_LENGTHS,
    RANK_WORDS,
    RIGHT_BOWER,
    ROLE,
    VERB,
    card_named,
    suit_named,
)
from ukarec.model.cards import MASK, UNKNOWN

PLAYER, SIDE, CARDS, SUIT, NUMBER, TRICK, STRANGE = "player", "side", "cards", "suit", "number", "trick", "strange"
#: A number with its unit.
TRICK_COUNT, POINT_COUNT = "tricks", "points"
#: Stands for the trick after the one before.
NEXT_TRICK = 0

_SEVERAL_CARDS = "several cards"
_UNITS = {"trick": TRICK_COUNT, "tricks": TRICK_COUNT, "card": CARD_COUNT, "cards": CARD_COUNT}
_UNITS |= dict.fromkeys(("point", "points", "pt", "pts"), POINT_COUNT)
_TRICK_WORDS = ORDINALS | {"last": TRICKS, "final": TRICKS, "next": NEXT_TRICK}
_JOINED_TRICK = re.compile(r"(?:trick|t)([0-9])")
_SPAN = re.compile(rf"([1-5])[{DASHES}]([1-5])[:,.]?")
_UNKNOWN_CARDS = frozenset({"x", "xx", "???", "something"})
#: What `a heart`, `a trump`, `an ace` and `a card` stand for.
_SOME_CARD = {name: "?" + name[0].upper() for name in ("club", "diamond", "heart", "spade")}
_SOME_CARD |= {word: rank + "?" for word, rank in RANK_WORDS.items() if len(word) > 1 or word.isdigit()}
_SOME_CARD |= {"trump": "?" + OF_TRUMPS, "card": UNKNOWN}
#: What each of `two spades` stands for.
_EACH_OF = {f"{word}s": card for word, card in _SOME_CARD.items() if card[0] == "?" and word != "card"}
_SIZES = ("low", "small", "little", "high", "big")
_HAVING = ("holds", "held", "expose")
_NAMES_A_SUIT = ("call", "made", "trump")
_NAMES_A_PLAYER = ("dealer", "maker", "winners", "took", "tell")


class Token(NamedTuple):
    kind: str
    value: Any
    #: As typed, for messages; folded, for a phrase of the vocabulary.
    text: str


class _Word(NamedTuple):
    typed: str
    folded: str
    #: What it is when it stands by itself, and whether the words after it could make it something else.
    token: Token
    may_go_on: bool
    ends_a_sentence: bool
    is_bracketed: bool


Match = tuple[Token, int] | None
END, _FULL_STOP = Token(BREAK, "", ""), Token(BREAK, ".", ".")


@lru_cache(maxsize=8192)
def _words_in(chunk: str) -> tuple[_Word, ...]:
    """The words of a run of characters with no space in it."""
    typed = words_of(chunk)
    if span := _SPAN.fullmatch(chunk):
        typed = [span[1], "to", *typed[1:]]
    stop = len(typed) if chunk.endswith((".", "!")) else 0
    return tuple(
        _Word(word, low := folded(word), _by_itself(word, low), _may_go_on(low), place == stop, chunk[0] == "(")
        for place, word in enumerate(typed, 1)
    )


def _by_itself(typed: str, word: str) -> Token:
    if meaning := MEANINGS.get((word,)):
        return Token(*meaning, word)
    if card := UNKNOWN if word in _UNKNOWN_CARDS else card_named(word):
        return Token(CARDS, card, typed)
    if suit := NEXT if word == NEXT else suit_named(word):
        return Token(SUIT, suit, typed)
    if (number := NUMBERS.get(word, whole_number(word))) is not None:
        return Token(NUMBER, number, typed)
    if trick := _JOINED_TRICK.fullmatch(word):
        return Token(TRICK, (int(trick[1]) or -1,), typed)
    return Token(SIDE, tuple(word.upper()), typed) if word in ("ns", "ew") else Token(STRANGE, word, typed)


def _may_go_on(word: str) -> bool:
    starts_a_phrase = PHRASE_LENGTHS.get(word, [1]) != [1]
    is_a_number = word in NUMBERS or whole_number(word) is not None
    others = ("an", "no", "all", "right", "left", "trick", "tricks", "the")
    return starts_a_phrase or is_a_number or word in RANK_WORDS or word in _TRICK_WORDS or word in others


class Lexer:
    """The longest reading of the words at a place wins. Between equals, a name wins only where a name is due."""

    def __init__(self, text: str, people: SeatNames) -> None:
        self._people = people
        self._words = [word for chunk in text.split() for word in _words_in(chunk)]
        self._folded = [word.folded for word in self._words] + [""] * 5
        self._tokens: list[Token] = []
        #: Each word that was taken for a name that it is not, and that name's seat.
        self.guesses: list[tuple[str, str]] = []

    def tokens(self) -> list[Token]:
        words, tokens, first_words, at = self._words, self._tokens, self._people.first_words, 0
        while at < len(words):
            _, low, token, may_go_on, _, _ = words[at]
            length = 1
            if may_go_on:
                token, length = self._longest(at) or (token, 1)
            if low in first_words:
                token, length = self._name_or(token, length, at)
            kind = token.kind
            if kind == STRANGE:
                token = self._guessed(token)
            elif kind == ROLE and token.value in (DEALER, MAKER) and self._is_said_of_a_name(at + length):
                token = Token(VERB, token.value, token.text)
            if kind == _SEVERAL_CARDS:
                tokens += [Token(CARDS, card, token.text) for card in token.value]
            elif kind == CARDS and (vague := self._card_made_exact(token, at)) is not None:
                tokens[vague:] = [token, *(later for later in tokens[vague + 1 :] if later.kind != BREAK)]
            elif kind != FILLER:
                tokens.append(token)
            at += length
            if words[at - 1].ends_a_sentence and not (kind == PLAYER and len(words[at - 1].typed) == 1):
                tokens.append(_FULL_STOP)
        return tokens

    def _card_made_exact(self, card: Token, at: int) -> int | None:
        """In `a spade (8S)` and `a card left, the 8S` there is one card. This is the place of its first token."""
        if not (self._words[at].is_bracketed or self._folded[max(at - 2, 0) : at] == [",", "the"]):
            return None
        for place in reversed(range(len(self._tokens))):
            kind, value, text = self._tokens[place]
            if kind == CARDS and text.lower().startswith(("a ", "an ")) and "?" in value:
                return place if OF_TRUMPS in value or MASK[value] & MASK.get(card.value, 0) else None
            if value not in (",", *_HAVING):
                break
        return None

    @property
    def _last(self) -> Token:
        """The token before, passing over a colon after a verb."""
        tokens = self._tokens
        if len(tokens) > 1 and tokens[-1].value == ":" and tokens[-2].kind == VERB:
            return tokens[-2]
        return tokens[-1] if tokens else END

    def _typed(self, at: int, length: int) -> str:
        return " ".join([word.typed for word in self._words[at : at + length]])

    def _longest(self, at: int) -> Match:
        best = self._phrase(at)
        is_last = not self._folded[at + 1] or self._words[at].ends_a_sentence
        if not is_last or self._folded[at] in ("all", "right", "left"):
            for match in (self._card(at), self._tricks(at), self._count(at), self._no_trump(at)):
                if match and (not best or match[1] >= best[1]):
                    best = match
        return best

    def _phrase(self, at: int) -> Match:
        for length in PHRASE_LENGTHS.get(self._folded[at], ()):
            meaning = MEANINGS.get(phrase := tuple(self._folded[at : at + length]))
            if meaning and phrase[-1] == "trick" and self._tricks(at + length - 1):
                continue
            if meaning and not any(word.ends_a_sentence for word in self._words[at : at + length - 1]):
                return Token(*meaning, " ".join(phrase)), length
        return None

    def _card(self, at: int) -> Match:
        word, second, third = self._folded[at : at + 3]
        card, length = None, 2
        if word in ("right", "left") and (second in ("bower", "bauer") or self._folded[at - 1] == "the"):
            card, length = RIGHT_BOWER if word == "right" else LEFT_BOWER, 1 + (second in ("bower", "bauer"))
        elif word in ("a", "an") and self._words[at].typed != "A":
            length += second in _SIZES
            noun, after = self._folded[at + length - 1 : at + length + 1]
            card = None if after in ("of", "trick", "tricks") or suit_named(after) else _SOME_CARD.get(noun)
        elif word in RANK_WORDS:
            suit, length = (third, 3) if second == "of" else (second, 2)
            card = RANK_WORDS[word] + OF_TRUMPS if suit in ("trump", "trumps") else None
            card = card or (card_named(f"{word} {suit}") if suit else None)
        return (Token(CARDS, card, self._typed(at, length)), length) if card else None

    def _no_trump(self, at: int) -> Match:
        is_suit = self._folded[at] == "no" and suit_named("no" + self._folded[at + 1])
        return (Token(SUIT, "NT", self._typed(at, 2)), 2) if is_suit else None

    def _number(self, at: int) -> int | None:
        token = self._words[at].token if at < len(self._words) else END
        return token.value if token.kind == NUMBER else None

    def _count(self, at: int) -> Match:
        """`3 tricks`, `all five`, `six cards`, `2 points`."""
        word, end = self._folded[at], at + 1
        number = TRICKS if word == "all" else 0 if word == "no" else self._number(at)
        end += word == "all" and self._number(end) == TRICKS
        end += self._folded[end] in ("more", "the") and self._folded[end + 1] in _UNITS
        unit = _UNITS.get(self._folded[end])
        if number and number <= TRICKS and word != "all" and (each := self._each_of_several(end)):
            return Token(_SEVERAL_CARDS, [each] * number, "??"), end + 1 - at
        if number is None or (not unit and word != "all") or (unit and self._tricks(end)):
            return None
        end += bool(unit)
        return Token(unit or NUMBER, number, self._typed(at, end - at)), end - at

    def _each_of_several(self, at: int) -> str | None:
        """The card that a number counts in `2 other cards` or `has two spades`."""
        if self._folded[at] in ("other", "others"):
            return UNKNOWN
        each = _EACH_OF.get(self._folded[at])
        return each if each and any(token.value in _HAVING for token in self._tokens) else None

    def _tricks(self, at: int) -> Match:
        """`trick 3`, `third trick`, `first two tricks`, `tricks 1 to 3`, `tricks 2 and 4`."""
        word, numbers, end = self._folded[at], [], at + 1
        if word in _TRICK_WORDS:
            many = self._number(end) if word in ("first", "last") else None
            end += bool(many)
            # A player's third card is the one played to the third trick.
            if many and self._folded[end] in ("", ","):
                end -= 1
            elif self._folded[end] not in (("tricks",) if many else ("trick", "card")[: 1 + (word != "next")]):
                return None
            start = _TRICK_WORDS[word] - (many - 1 if many and word == "last" else 0)
            numbers, end = list(range(start, start + min(many or 1, TRICKS + 1))), end + 1
        elif word in ("trick", "tricks", "t"):
            numbers, end = self._trick_numbers(end + (self._folded[end] in ("no", "number")), word == "tricks")
        is_a_count = word == "tricks" and len(numbers) == 1
        return (
            (Token(TRICK, tuple(numbers), self._typed(at, end - at)), end - at) if numbers and not is_a_count else None
        )

    def _trick_numbers(self, at: int, may_be_many: bool) -> tuple[list[int], int]:
        numbers = [] if (first := self._number(at)) is None else [first or -1]
        while numbers and (link := self._folded[at + 1]) in ("to", "and", "&", ",")[: 4 if may_be_many else 3]:
            number = self._number(at + 2)
            if number is None or not numbers[-1] < number <= TRICKS:
                break
            numbers += range(numbers[-1] + 1, number + 1) if link == "to" else [number]
            at += 2
        return numbers, at + 1

    def _name_or(self, token: Token, length: int, at: int) -> tuple[Token, int]:
        seats, name_length = self._people.find(self._folded, at)
        if not seats or not (token.kind == STRANGE or name_length > length or self._is_a_name(token, length, at)):
            return token, length
        typed = self._words[at].typed if name_length == 1 else self._typed(at, name_length)
        return Token(PLAYER, self._people.only(seats, typed), typed), name_length

    def _is_a_name(self, token: Token, length: int, at: int) -> bool:
        """A player may be called Jack, JD or Kitty, and the letter S is a seat and a suit."""
        last = self._last
        if length > 2 or (length == 2 and token.kind != CARDS) or last.kind == PLAYER:
            return False
        if last.kind == VERB and last.value in _NAMES_A_SUIT and token.kind in (SUIT, VERB):
            return False
        if last.kind == LINK or (last.kind == VERB and last.value in _NAMES_A_PLAYER):
            return token.kind != NUMBER and length == 1
        if length == 2:
            return last.kind == BREAK and last.value != ":"
        return self._is_a_subject(token, at)

    def _is_a_subject(self, token: Token, at: int) -> bool:
        last, after = self._last, self._folded[at + 1]
        following = (self._longest(at + 1) or (self._words[at + 1].token, 1))[0] if after else END
        acts = after == ":" or following.kind == VERB or after in ("says", "said")
        if token.kind in (CARDS, NUMBER):
            return acts and last.kind != VERB
        return acts or following.kind in (CARDS, SUIT) or token.kind in (SUIT, FILLER)

    def _is_said_of_a_name(self, after: int) -> bool:
        """`Dealer: Ben` and `Ben (dealer)` say who dealt, where `dealer passes` says what the dealer did."""
        after += self._folded[after] in (":", "is", "was")
        if self._folded[after] in ("?", "unknown") or self._people.find(self._folded, after)[0]:
            return True
        return bool(self._tokens) and self._tokens[-1].kind == PLAYER

    def _guessed(self, token: Token) -> Token:
        if not (seat := self._people.mistyped(token.value)):
            return token
        self.guesses.append((token.text, seat))
        return Token(PLAYER, seat, token.text)
