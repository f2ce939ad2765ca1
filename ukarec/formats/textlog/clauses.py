"""Read a line of a hand into clauses: who did what. Seats that are not named are left open."""

import re
from dataclasses import dataclass, field

from ukarec import limits
from ukarec.cards import UNKNOWN
from ukarec.errors import UkarecError, closest, listed, quoted
from ukarec.formats.textlog.layout import KEYS
from ukarec.formats.textlog.people import People
from ukarec.formats.textlog.text import folded, uncommented, whole_number, words_of
from ukarec.formats.textlog.vocabulary import (
    BOWERS,
    COUNTS,
    LONGEST_PHRASE,
    NEXT,
    SEPARATORS,
    VERBS,
    card_named,
    suit_named,
)
from ukarec.moves import UNKNOWN_SUIT

#: Stands for the dealer's seat until the hand is known.
DEALER = "dealer"
_TRICK_NUMBER = re.compile(r"\s*+(?:(?:trick|t)\s*+#?[1-5](?![0-9])[:.)]?|[1-5][:.)](?![0-9]))", re.I)
_RANKS = frozenset({"7", "8", "9", "10", "t", "j", "q", "k", "a"} | {"seven", "eight", "nine", "ten"})
_RANKS |= {"jack", "queen", "king", "ace"}
_CARD_COUNTS = {"turn_up": 1, "discard": 1, "retract": 1, "give": 1, "swap": 3}
_FACE_DOWN = ("discard", "give", "swap")
_CARD_LISTS = ("play", "lead", "pile", "holds", "kitty")
_CARD_HINT = " A card is a rank (7 8 9 10 J Q K A) and a suit (C D H S), JK for the joker, or ?? if nobody noted it."
_EXAMPLES = '"Ben away", "Ben pick it up", "Ben calls hearts", "Ben made hearts, took 3" or a trick\'s cards'


@dataclass(slots=True)
class Clause:
    verb: str
    line: int
    seat: str | None = None
    #: The words that gave the verb: empty for bare cards or a bare suit, and ":" for `Ben: 9D 8D`.
    phrase: str = ""
    cards: list[str] = field(default_factory=list)
    suit: str | None = None
    alone: bool | None = None
    count: int | None = None
    seats: list[str] = field(default_factory=list)

    @property
    def is_one_bare_card(self) -> bool:
        return self.verb == "play" and len(self.cards) == 1 and not (self.seat or self.phrase)


def read_clauses(text: str, people: People, line: int) -> list[Clause]:
    if match := _TRICK_NUMBER.match(text):
        text = text[match.end() :]
    text = uncommented(text)
    words = text.split()
    cards = [card for word in words[: limits.MOVES] if (card := card_named(word))]
    if cards and len(cards) == len(words) and not people.has_names_like_cards:
        return [Clause("play", line, cards=cards)]
    clauses = _Parser(words_of(text), people, line).clauses()
    # "Ben deals, JS"
    if len(clauses) > 1 and clauses[0].verb == "dealer" and clauses[1].is_one_bare_card:
        clauses[1].verb = "turn_up"
    return clauses


class _Parser:
    def __init__(self, typed: list[str], people: People, line: int) -> None:
        self.typed, self.words = typed, [folded(word) for word in typed]
        self.people, self.line, self.at = people, line, 0

    def clauses(self) -> list[Clause]:
        found: list[Clause] = []
        while self._skip(*SEPARATORS) or self.at < len(self.words):
            if self.at < len(self.words) and (clause := self._clause()).verb != "heading":
                found.append(clause)
        return found

    def _word(self, ahead: int = 0) -> str:
        return self.words[self.at + ahead] if self.at + ahead < len(self.words) else ""

    def _skip(self, *words: str) -> bool:
        start = self.at
        while self._word() in words:
            self.at += 1
        return self.at > start

    def _clause(self) -> Clause:
        start = self.at
        if seat := self._subject():
            has_colon = self._skip(":")
            self._skip("says", "said")
            if clause := self._action(seat, ":" if has_colon else ""):
                return clause
            stuck, self.at = self.at, start
            # A name may also be a word of the game, as Jack is.
            if clause := self._action(None, ""):
                return clause
            self.at = stuck
            raise self._not_understood(after=self.typed[start])
        if clause := self._action(None, ""):
            return clause
        raise self._not_understood()

    def _seat(self) -> str | None:
        seats, length = self.people.find(self.words, self.at)
        if not seats:
            return None
        self.at += length
        return self.people.only(seats, " ".join(self.typed[self.at - length : self.at]))

    def _subject(self) -> str | None:
        if self._is_a_card_not_a_name():
            return None
        if seat := self._seat():
            return seat
        if self._word() in ("someone", "?") and VERBS.get((self._word(1),)) == "made":
            self.at += 1
        elif self._word() == DEALER:
            named_at = self.at + 1 + (self._word(1) in (":", "is"))
            if not self.people.find(self.words, named_at)[0] and self.words[named_at:][:1] != ["?"]:
                self.at += 1
                return DEALER
        return None

    def _is_a_card_not_a_name(self) -> bool:
        """A player may be called JD. That is the player only before a colon or a verb."""
        length = self.people.find(self.words, self.at)[1]
        if length > 1 or not card_named(self._word()):
            return False
        if not length:
            return self._word() != "?"
        self.at += 1
        is_a_name = self._word() == ":" or self._phrase() is not None
        self.at -= 1
        return not is_a_name

    def _phrase(self) -> tuple[str, ...] | None:
        phrases = (tuple(self.words[self.at : self.at + length]) for length in range(LONGEST_PHRASE, 0, -1))
        return next((phrase for phrase in phrases if phrase in VERBS), None)

    def _action(self, seat: str | None, lead_in: str) -> Clause | None:
        if cards := self._cards():
            if len(cards) == 1 and (phrase := self._phrase()) and VERBS[phrase] == "turn_up":
                self.at += len(phrase)
                return Clause("turn_up", self.line, cards=cards)
            return Clause("play", self.line, seat, lead_in, cards)
        if phrase := self._phrase():
            self.at += len(phrase)
            clause = Clause(VERBS[phrase], self.line, seat, " ".join(phrase))
            self._skip(":")
            self._arguments(clause)
            return clause
        if suit := self._suit():
            self._skip("is", "are", "was", "were")
            verb = "trump" if self._skip("trump", "trumps") and not seat else "call"
            return Clause(verb, self.line, seat, suit=suit, alone=self._alone())
        return None

    def _arguments(self, clause: Clause) -> None:
        verb = clause.verb
        if verb in _CARD_LISTS:
            clause.cards = self._cards()
            if not clause.cards and verb in ("holds", "kitty") and not self._skip("none", "nothing"):
                raise self._expected("cards", clause)
            if not clause.cards and verb in ("pile", "play") and clause.seat:
                raise self._expected("cards", clause)
            if not clause.cards and not clause.seat and verb != "kitty":
                clause.verb = "heading"
        elif verb in _CARD_COUNTS:
            self._counted_cards(clause)
        elif verb in ("order", "call", "alone", "made", "trump"):
            self._contract(clause)
        elif verb in ("took", "claim", "concede"):
            self._tricks(clause)
        elif verb in ("dealer", "maker") and not clause.seat:
            self._skip("is")
            clause.seat = self._seat()
            if not clause.seat and not self._skip("?"):
                raise self._expected(f"a player ({self._players()})", clause)
        elif clause.phrase == "dealt" and (cards := self._cards()):
            clause.verb, clause.cards = "holds", cards
        elif verb == "winners":
            while seat := self._seat():
                clause.seats.append(seat)
                self._skip(*SEPARATORS)

    def _counted_cards(self, clause: Clause) -> None:
        wanted = _CARD_COUNTS[clause.verb]
        self._skip("is", "was")
        clause.cards = self._cards(wanted)
        if not clause.cards and clause.verb in _FACE_DOWN and self._word() in ("", *SEPARATORS):
            clause.cards = [UNKNOWN] * wanted
        if len(clause.cards) < wanted:
            raise self._expected("a card" if wanted == 1 else "three cards", clause)

    def _contract(self, clause: Clause) -> None:
        if clause.verb == "alone":
            clause.alone = True
        else:
            clause.alone = self._alone()
        self._skip("in", "on")
        if clause.verb in ("order", "alone"):
            # A letter here could be the next seat to speak.
            clause.suit = self._suit() if not self.people.find(self.words, self.at)[0] else None
            if clause.verb == "order" and self._ends_with_a_card():
                clause.cards = self._cards(1)
            elif clause.verb == "alone" and clause.suit:
                clause.verb = "call"
        else:
            unnamed = self._skip("trump", "trumps")
            clause.suit = UNKNOWN_SUIT if self._skip("?") else self._suit()
            self._skip("trump", "trumps")
            if clause.verb == "made" and not clause.suit and not unnamed and self._word() not in ("", *SEPARATORS):
                raise self._expected("a suit", clause)
            if clause.verb != "made" and not clause.suit:
                raise self._expected("a suit", clause)
        if clause.alone is None:
            clause.alone = self._alone()

    def _ends_with_a_card(self) -> bool:
        start = self.at
        ends = len(self._cards(2)) == 1 and not self.people.find(self.words, start)[0]
        self.at = start
        return ends

    def _tricks(self, clause: Clause) -> None:
        if clause.verb != "took" and self._skip("the", "rest"):
            return
        if clause.verb == "concede":
            return
        if self._word() == "all" and (clause.verb == "claim" or self._word(1) in ("5", "five")):
            self.at += 1
            if self._word() not in ("5", "five"):
                return
        clause.count = COUNTS.get(self._word(), whole_number(self._word()))
        if clause.count is None and clause.phrase == "tricks":
            clause.verb = "heading"
            return
        if (clause.count is None and (self._word(), clause.verb) != ("?", "took")) or (clause.count or 0) > 5:
            raise self._expected("a number of tricks from 0 to 5", clause)
        self.at += 1
        self._skip("more", "trick", "tricks")

    def _alone(self) -> bool | None:
        phrase = self._phrase()
        if not phrase or VERBS[phrase] not in ("alone", "partnered"):
            return None
        self.at += len(phrase)
        return VERBS[phrase] == "alone"

    def _suit(self) -> str | None:
        length = 2 if self._word() == "no" else 1
        suit = NEXT if self._word() == NEXT else suit_named(" ".join(self.words[self.at : self.at + length]))
        self.at += length if suit else 0
        return suit

    def _cards(self, most: int | None = None) -> list[str]:
        cards: list[str] = []
        while len(cards) != most:
            start = self.at
            if cards:
                self._skip(",", ";", "and")
            self._skip("the")
            length = 1 if self._word() not in _RANKS else 3 if self._word(1) == "of" else 2
            card = card_named(" ".join(self.words[self.at : self.at + length]))
            if (bower := f"{self._word()} {self._word(1)}") in BOWERS:
                card, length = bower, 2
            if not card or (cards and self.people.find(self.words, self.at)[0] and self._starts_a_clause(length)):
                self.at = start
                break
            cards.append(card)
            self.at += length
        return cards

    def _starts_a_clause(self, length: int) -> bool:
        return length == 1 and not self._is_a_card_not_a_name()

    def _players(self) -> str:
        return listed(map(self.people.label, self.people.names), "or")

    def _found(self) -> str:
        return quoted(self.typed[self.at]) if self._word() else "nothing"

    def _expected(self, what: str, clause: Clause) -> UkarecError:
        hint = _CARD_HINT if "card" in what else self._suggestion()
        return UkarecError(f'Expected {what} after "{clause.phrase}", but found {self._found()}.{hint}')

    def _suggestion(self) -> str:
        known = [*filter(None, self.people.names.values()), *(" ".join(phrase) for phrase in VERBS)]
        known += ["clubs", "diamonds", "hearts", "spades"]
        if self._word(1) == ":":
            known += [f"{key.capitalize()}:" for key in KEYS]
        elif not self.at and self._word(1).isdigit():
            known = ["Hand", "Game", "Points:", "Score:", *known]
        match = closest(self._word(), known)
        return f" Did you mean {quoted(match)}?" if match and match.casefold() != self._word() else ""

    def _not_understood(self, after: str | None = None) -> UkarecError:
        word = self._word()
        if after and word in ("", *SEPARATORS):
            return UkarecError(f"The line does not say what {quoted(after)} did. Write it like {_EXAMPLES}.")
        beside_a_card = card_named(self._word(1)) or (self.at and card_named(self.words[self.at - 1]))
        if len(word) <= 3 and (beside_a_card or word[0].isdigit() or (len(word) == 2 and suit_named(word[1]))):
            return UkarecError(f"{self._found()} is not a card or a player.{_CARD_HINT}")
        if not any(self.people.names.values()) and not after:
            advice = ' If it is a name, add a line such as "Players: Aroha, Ben, Hēmi, Mere" above the first hand.'
        else:
            advice = f" The players are {self._players()}; a line goes like {_EXAMPLES}. Start a remark with #."
        return UkarecError(
            f"{self._found()} is not a player, a card or a word of the game.{self._suggestion() or advice}"
        )
