"""Read a line of a hand into clauses. Each token fills a part of a clause or is refused, so none is passed over."""

from ukarec.engine.table import TRICKS
from ukarec.formats.textlog import misreadings
from ukarec.formats.textlog.forms import FORMS, JOINS, Clause
from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.plain import NEEDS_A_NAME, PLAY_VERBS, plain_clauses, read_together
from ukarec.formats.textlog.tokens import (
    CARDS,
    END,
    NUMBER,
    PLAYER,
    POINT_COUNT,
    SIDE,
    STRANGE,
    SUIT,
    TRICK,
    TRICK_COUNT,
    Lexer,
    Token,
)
from ukarec.formats.textlog.vocabulary import (
    BREAK,
    CARD_COUNT,
    LINK,
    MANNER,
    OF_TRUMPS,
    PARTNER,
    PRONOUN,
    ROLE,
    SOMEONE,
    VERB,
)
from ukarec.model.cards import UNKNOWN
from ukarec.model.moves import UNKNOWN_SUIT

_NAMES = (PLAYER, ROLE, SIDE)
#: Verbs that may follow their cards or their suit, as in `9H turned up` and `hearts are trumps`.
_AFTER_CARDS = frozenset({"turn_up", "turn_down", "lead", "play", "discard", "expose", "held"})
_AFTER_A_SUIT = frozenset({"trump", "call", "made", "lead", "turn_up", "turn_down"})
_VERB_OF_UNIT = {TRICK_COUNT: "took", CARD_COUNT: "holds", POINT_COUNT: "points"}


class Parser:
    """Keeps one clause open, and closes it at a break or at a token that it has no place for."""

    def __init__(self, text: str, people: SeatNames, line: int) -> None:
        lexer = Lexer(text, people)
        self._tokens, self._at = [*lexer.tokens(), END, END], 0
        self._people, self._line = people, line
        self._found = [Clause("guess", line, seat, typed) for typed, seat in lexer.guesses]
        self._open = Clause("", line)
        #: Who was last spoken of, and whether the open clause goes on about them.
        self._subject: Clause | None = None
        self._goes_on = False
        #: The tricks that the line is about, and whether a clause has taken them.
        self._tricks: tuple[int, ...] = ()
        self._tricks_are_used = True
        self._shift = False

    def clauses(self) -> list[Clause]:
        for at in range(len(self._tokens) - 1):
            self._at, token = at, self._tokens[at]
            _HANDLERS[token.kind](self, token)
        self._turn_to(())
        return read_together(self._found)

    def _ahead(self, steps: int = 1) -> Token:
        return self._tokens[min(self._at + steps, len(self._tokens) - 1)]

    def _close(self) -> Clause:
        """Close the open clause, and return the next."""
        clause = self._open
        if not (clause.verb or clause.seat or clause.cards or clause.suit or clause.manner or clause.tricks):
            return clause
        is_a_call = clause.suit and not clause.verb
        if not clause.seat and self._subject and self._is_about_the_subject(clause):
            clause.seat, clause.implied = self._subject.seat, True
            clause.items = clause.items or (self._subject.items if "side" in FORMS[clause.verb].parts else ())
        if self._tricks and not clause.tricks and "tricks" in FORMS[clause.verb].parts and not is_a_call:
            clause.tricks, self._tricks_are_used = self._tricks, True
        if clause.seat:
            self._subject = Clause(
                "", self._line, clause.seat, items=() if "items" in FORMS[clause.verb].parts else clause.items
            )
        self._found += plain_clauses(clause, self._tokens[self._at], self._people)
        self._open, self._goes_on = Clause("", self._line), False
        return self._open

    def _is_about_the_subject(self, clause: Clause) -> bool:
        if "who" not in FORMS[clause.verb].parts or clause.verb in ("score", "trump", "unnoted", "redeal", "misdeal"):
            return False
        if clause.verb == "points":
            is_euchre = any(earlier.verb == "euchred" for earlier in self._found)
            return len(clause.items) == 1 and not is_euchre
        if clause.verb in ("took", "march", "euchred", "turn_up", "discard", "alone"):
            return clause.verb == "took" and clause.count is None and clause.phrase != "tricks" and not clause.manner
        return (
            clause.verb in NEEDS_A_NAME
            or bool(clause.tricks or clause.manner == "later")
            or (self._goes_on and bool(clause.verb))
        )

    def _break(self, token: Token) -> None:
        clause, ahead = self._open, self._ahead()
        if token.value == ":" and (clause.verb or not (clause.cards or clause.suit)):
            clause.phrase = clause.phrase or (":" if clause.seat else "")
            if "items" in FORMS[clause.verb].parts or not clause.items or not clause.verb:
                return
        if token is END or not self._continues(token, ahead):
            self._close()
            self._goes_on = self._goes_on or token.value == "and"

    def _continues(self, token: Token, ahead: Token) -> bool:
        """Whether a break only keeps apart the members of a list."""
        if ahead.kind == BREAK and ahead.value in ("and", "then"):
            return bool(ahead.value == "and")
        if "items" in FORMS[self._open.verb].parts:
            return self._is_another_item(ahead)
        if ahead.kind == SUIT and self._open.verb in ("alone", "call", "made"):
            return not self._open.suit and self._ahead(2).kind == BREAK  # "Ben goes alone, spades"
        return (
            self._is_another_card(token)
            if ahead.kind == CARDS
            else ahead.kind == PLAYER and self._is_another_name(token)
        )

    def _is_another_item(self, ahead: Token) -> bool:
        if self._open.verb == "winners":
            return ahead.kind in (*_NAMES, CARDS)
        return ahead.kind in (NUMBER, POINT_COUNT) or (ahead.kind in _NAMES and self._is_only_named(1))

    def _is_another_card(self, token: Token) -> bool:
        clause, after = self._open, self._ahead(2)
        if self._tokens[self._at - 1].kind == PLAYER or token.value not in (",", ";", "and", "."):
            return False
        has_its_own_verb = after.value == "by" or (after.kind == VERB and after.value in ("turn_up", "lead"))
        if clause.verb in ("holds", "held") and clause.count and not clause.cards:
            return not has_its_own_verb
        return 0 < len(clause.cards) < FORMS[clause.verb].most_cards and not clause.tricks and not has_its_own_verb

    def _is_another_name(self, token: Token) -> bool:
        clause = self._open
        is_a_side = token.value in ("and", "/") and clause.verb == "took" and self._tokens[self._at - 1].kind == PLAYER
        is_a_list = not (clause.verb or clause.cards or clause.suit) and bool(clause.seat)
        return is_a_list or (is_a_side and self._is_only_named(1))

    def _is_only_named(self, steps: int = 0) -> bool:
        """Whether the name at a place has no verb or cards of its own."""
        after = self._ahead(steps + 1)
        if after.value == "and" and self._ahead(steps + 2).kind == PLAYER:
            after = self._ahead(steps + 3)
        return after.kind not in (VERB, CARDS, SUIT, MANNER) and after.value != ":"

    def _name(self, token: Token) -> None:
        clause, before = self._open, self._tokens[self._at - 1]
        seats = self._seats_of(token)
        parts = FORMS[clause.verb].parts
        if token.value == PARTNER and before.kind == PLAYER and clause.seat == before.value:
            clause.seat = f"{PARTNER} {before.value}"
        elif before.kind == ROLE and before.value == PARTNER and token.kind == PLAYER:
            self._found.append(Clause("same", self._line, token.value, items=[clause.seat or PARTNER]))
            clause.seat = token.value
        elif "items" in parts and (clause.verb == "winners" or self._is_only_named()):
            clause.items = [*clause.items, *seats]
        elif self._is_ordered_up():
            self._found.append(Clause("dealer", self._line, seats[0], implied=True))
        elif self._is_trumped(token, before):
            self._note_the_card_beaten(seats[0])
        elif self._is_given_a_card(before):
            self._note_the_taker(seats[0])
        elif clause.seat and before.kind == BREAK and before.value != ":":
            clause.items = [*(clause.items or [clause.seat]), *seats]
        else:
            clause = clause if self._has_room_for_a_name() else self._close()
            clause.seat, clause.items = seats[0], seats if len(seats) > 1 else clause.items

    def _is_ordered_up(self) -> bool:
        """In `told Mere to pick it up` and `ordered Mere up`, Mere is the dealer."""
        return self._open.verb == "tell" or (self._open.verb == "order" and self._ahead().text == "up")

    def _is_trumped(self, name: Token, before: Token) -> bool:
        """In `Ben trumped Mere's KS with 8H`, Mere played first."""
        is_object = before.kind == VERB and self._open.verb in ("ruff", "play") and bool(self._open.seat)
        return is_object and name.text.casefold().endswith("'s") and self._ahead().kind == CARDS

    def _note_the_card_beaten(self, seat: str) -> None:
        """It is used up here, so that the next card goes to the open clause."""
        if not self._tricks:
            raise misreadings.out_of_order()
        self._found.append(Clause("play", self._line, seat, cards=[self._ahead().value], tricks=self._tricks))
        self._tokens[self._at + 1] = Token(LINK, "", "")

    def _is_given_a_card(self, before: Token) -> bool:
        """In `gave Ben JH` and `gave JH to Ben`, Ben plays nothing."""
        is_between = before.kind == VERB and self._ahead().kind == CARDS
        return self._open.verb in ("give", "expose") and bool(self._open.seat) and (is_between or before.text == "to")

    def _note_the_taker(self, seat: str) -> None:
        if self._open.verb == "expose":
            raise misreadings.out_of_place("who saw the card", self._open)
        self._found.append(Clause("same", self._line, seat, items=[f"{PARTNER} {self._open.seat}"]))

    def _has_room_for_a_name(self) -> bool:
        clause, parts = self._open, FORMS[self._open.verb].parts
        before = self._tokens[self._at - 1]
        is_holder = (before.text, self._ahead().text) == ("in", "hand")
        is_object = "whom" in parts or before.value == "by" or is_holder or self._is_only_named()
        is_subject = not (clause.verb or clause.cards or clause.suit)
        return not clause.seat and "who" in parts and (is_object or is_subject) and len(clause.cards) <= 1

    def _seats_of(self, token: Token) -> list[str]:
        if token.kind == ROLE and token.value == PRONOUN:
            about = self._open if self._open.seat else self._subject
            if not about or not about.seat:
                raise misreadings.no_name_for(token)
            return [item for item in about.items if isinstance(item, str)] or [about.seat]
        if token.kind == ROLE and token.value == SOMEONE and self._ahead().value not in ("made", "call"):
            raise misreadings.no_name_for(token)
        return list(token.value) if token.kind == SIDE else [token.value]

    def _verb(self, token: Token) -> None:
        clause, verb = self._open, token.value
        if verb == "unnoted" and self._takes_an_unknown(token):
            return
        if verb in ("alone", "partnered") and clause.alone is None and self._is_a_contract(clause):
            clause.alone = verb == "alone"
        elif verb == "trump" and clause.verb in ("lead", "play") and not clause.cards:
            clause.cards = ["?" + OF_TRUMPS]
        elif joined := self._joined_with(token):
            clause.phrase = clause.phrase if joined == clause.verb != "held" else f"{clause.phrase} {token.text}"
            clause.verb = joined
        else:
            if clause.verb or not self._may_lead_up_to(verb):
                is_apposite = clause.verb in ("dealer", "maker") and clause.phrase in ("dealer", "maker")
                clause.implied = clause.implied or is_apposite
                clause = self._close()
                self._goes_on = self._goes_on or is_apposite
            clause.verb, clause.phrase = verb, token.text

    def _joined_with(self, token: Token) -> str | None:
        """The one verb that this makes with the open clause, if it is no verb of a new one."""
        clause, verb, ahead = self._open, token.value, self._ahead()
        if clause.unit == TRICK_COUNT and verb in ("play", "euchred"):
            # "Only 2 tricks played" counts nobody's tricks.
            return "stopped" if verb == "play" and not clause.seat and ahead.kind == BREAK else None
        if token.text == "hand" and clause.cards and self._tokens[self._at - 2].text == "in":
            return None if clause.verb else "held"  # "8S in Ben's hand"
        return None if clause.cards and ahead.kind == CARDS else JOINS.get((clause.verb, verb))

    @staticmethod
    def _is_a_contract(clause: Clause) -> bool:
        return "alone" in FORMS[clause.verb].parts or (not clause.verb and bool(clause.suit))

    def _may_lead_up_to(self, verb: str) -> bool:
        """Whether what the open clause has so far could belong to this verb."""
        clause, ahead = self._open, self._ahead()
        if clause.cards == [UNKNOWN] and verb == "made":
            clause.cards = ()
        if clause.cards:
            has_its_own = (
                ahead.kind == CARDS or ahead.value == ":" or (ahead.kind == PLAYER and not self._is_only_named(1))
            )
            return verb in _AFTER_CARDS and len(clause.cards) <= FORMS[verb].most_cards and not has_its_own
        if clause.suit:
            return verb in _AFTER_A_SUIT and ahead.kind not in (SUIT, CARDS if verb != "trump" else SUIT)
        return True

    def _takes_an_unknown(self, token: Token) -> bool:
        """`Unknown` stands for the card, suit, name or number that the open clause is waiting for."""
        clause = self._open
        if clause.cards and token.text != "unknown":
            return False
        if clause.verb in ("", "unnoted", "stopped") and not (clause.seat or clause.cards):
            return False
        self._cards(Token(CARDS, UNKNOWN, "?"))
        if clause.verb == "pile" and len(clause.cards) == 1 and self._ahead().kind != CARDS:
            clause.cards = ()
            clause.manner = "unnoted"
        return True

    def _cards(self, token: Token) -> None:
        clause = self._open
        form = FORMS[clause.verb]
        if token.text == "?" and clause.verb and not form.most_cards > (clause.verb in ("took", "trump")):
            if self._takes_a_question_mark(clause):
                return
        elif clause.verb == "dealer" and clause.phrase == "dealt" and clause.seat and self._ahead().kind == CARDS:
            clause.verb, form = "holds", FORMS["holds"]
        elif clause.phrase == "passed" and clause.seat and self._ahead().text == "to":
            clause.verb, form = "give", FORMS["give"]
        if len(clause.cards) >= form.most_cards or not self._has_room_for_a_card(clause):
            clause = self._close()
        clause.cards = [*clause.cards, token.value]

    def _takes_a_question_mark(self, clause: Clause) -> bool:
        parts = FORMS[clause.verb].parts
        if clause.verb == "winners":
            clause.items = [*clause.items, UNKNOWN]
        elif "suit" in parts and not clause.suit and clause.verb != "alone":
            clause.suit = UNKNOWN_SUIT
        elif ("whom" in parts and not clause.seat) or (parts & {"count", "items"} and clause.count is None):
            clause.manner = "unnoted"
        else:
            return False
        return True

    def _has_room_for_a_card(self, clause: Clause) -> bool:
        verb = clause.verb
        if verb in ("order", "turn_down"):
            return self._ahead().kind != CARDS
        if verb in ("took", "trump"):
            return bool(clause.seat) and clause.count is None and not clause.suit
        return not (clause.suit and verb != "lead") and not (clause.cards and clause.tricks)

    def _suit(self, token: Token) -> None:
        clause = self._open
        is_a_pass = clause.verb == "turn_down" and " it " in clause.phrase
        if clause.suit or clause.cards or is_a_pass or "suit" not in FORMS[clause.verb].parts:
            clause = self._close()
        clause.suit = token.value

    def _number(self, token: Token) -> None:
        clause, unit = self._open, None if token.kind == NUMBER else token.kind
        if self._at == 0 and not unit and token.value <= TRICKS and self._ahead().kind in (PLAYER, CARDS):
            self._found.append(Clause("line_number", self._line, count=token.value))
            return
        if (
            token.value == 0
            and token.text in ("none", "nothing")
            and clause.verb in ("holds", "held", "kitty", "expose")
        ):
            clause.manner = "none"
            return
        is_pegged = unit == POINT_COUNT and clause.verb in ("took", "made", "claim")
        if (is_pegged or (clause.phrase == "put" and not clause.cards)) and clause.count is None:
            clause.verb = "points"
        if "items" not in FORMS[clause.verb].parts and (
            "count" not in FORMS[clause.verb].parts or clause.count is not None
        ):
            clause = self._clause_for_a_number(token)
        self._put_a_number(clause, token, unit)

    @staticmethod
    def _put_a_number(clause: Clause, token: Token, unit: str | None) -> None:
        if clause.verb in ("score", "points") and unit in (None, POINT_COUNT):
            is_level = token.text.casefold() == "all" and clause.items and isinstance(clause.items[-1], int)
            clause.items = [*clause.items, clause.items[-1] if is_level else token.value]
        elif "count" in FORMS[clause.verb].parts:
            clause.count, clause.unit = (
                token.value,
                unit or ("all" if token.text.casefold().startswith("all") else None),
            )
        else:
            raise misreadings.out_of_place(token, clause)

    def _clause_for_a_number(self, token: Token) -> Clause:
        """A number with no verb is told by its unit, by `now` or `before`, or by the clause before it."""
        clause = self._open
        if clause.verb or clause.cards or clause.suit:
            clause = self._close()
        if clause.manner in ("before", "after"):
            clause.verb = "score"
        elif token.kind in _VERB_OF_UNIT:
            clause.verb = _VERB_OF_UNIT[token.kind]
        elif clause.seat and self._found and self._found[-1].verb == "took":
            clause.verb = "took"
        else:
            raise misreadings.strange(token, self._tokens, self._at, clause, self._people)
        clause.phrase = token.text
        return clause

    def _trick(self, token: Token) -> None:
        clause, ahead = self._open, self._ahead()
        misreadings.check_trick_numbers(token)
        if self._shift:
            token, self._shift = token._replace(value=(token.value[-1] + 1,)), False
        is_begun = clause.verb or clause.cards or clause.seat
        is_linked = self._tokens[self._at - 1].kind in (LINK, MANNER)
        follows = is_linked or (ahead.value != ":" and (not clause.cards or ahead.kind == BREAK))
        if not (is_begun and follows and not clause.tricks and "tricks" in FORMS[clause.verb].parts):
            manner, clause.manner = (None, clause.manner) if is_begun else (clause.manner, None)
            self._close()
            self._turn_to(token.value)
            self._open.manner = None if manner == "later" else manner
            return
        clause.tricks = token.value
        if clause.verb in ("", *PLAY_VERBS):
            # "Mere led AH and Ben played 8C on trick 3"
            for earlier in self._found:
                if earlier.verb in PLAY_VERBS and not earlier.tricks:
                    earlier.tricks = token.value
            self._turn_to(token.value)
            self._tricks_are_used = True

    def _turn_to(self, tricks: tuple[int, ...]) -> None:
        if not self._tricks_are_used:
            self._found.append(Clause("trick", self._line, tricks=self._tricks))
        self._tricks, self._tricks_are_used = tricks, not tricks

    def _manner(self, token: Token) -> None:
        clause = self._open
        if token.text == "now" and self._ahead().kind == VERB and self._ahead().value != "score":
            return
        if token.value in ("before", "after") and self._ahead().kind == TRICK:
            # What happens after a trick happens at the next.
            self._shift = token.value == "after"
            return
        if clause.manner == token.value or (clause.verb, token.value) == ("stopped", "after"):
            return
        if clause.manner or token.value not in FORMS[clause.verb].manners:
            clause = self._close()
        clause.manner = token.value

    def _link(self, token: Token) -> None:
        """A word such as `by` or `on` tells only how the next token belongs."""
        clause, ahead = self._open, self._ahead()
        if clause.verb == "score" and token.text == "to" and ahead.kind == NUMBER:
            if sum(isinstance(item, int) for item in clause.items) > 1:
                self._close().manner = "after"  # "Score went from 7-8 to 7-10"
        elif clause.verb in PLAY_VERBS and clause.cards and token.text == "on" and ahead.kind in (CARDS, PLAYER):
            # "Ben played 8C on a spade lead" tells of the earlier card last.
            if not self._tricks or (ahead.kind == CARDS and self._ahead(2).value != "lead"):
                raise misreadings.out_of_order()
            self._close()

    def _strange(self, token: Token) -> None:
        raise misreadings.strange(token, self._tokens, self._at, self._open, self._people)


_HANDLERS = {
    BREAK: Parser._break,
    VERB: Parser._verb,
    CARDS: Parser._cards,
    SUIT: Parser._suit,
    TRICK: Parser._trick,
    MANNER: Parser._manner,
    LINK: Parser._link,
    STRANGE: Parser._strange,
    **dict.fromkeys(_NAMES, Parser._name),
    **dict.fromkeys((NUMBER, *_VERB_OF_UNIT), Parser._number),
}
