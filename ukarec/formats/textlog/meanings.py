"""Fill clauses from the parts that the grammar found, and settle what those of one line mean for each other."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ukarec.engine.table import HAND_SIZE, TRICKS
from ukarec.formats.textlog import refusals
from ukarec.formats.textlog.clause import CARD_VERBS, HOLDING_VERBS, Clause
from ukarec.formats.textlog.text import folded
from ukarec.formats.textlog.tokens import CARDS, NAME, NUMBER, ORDINAL, SIDE, Token
from ukarec.model.cards import SUITS, UNKNOWN
from ukarec.model.errors import UkarecError, quoted
from ukarec.model.moves import UNKNOWN_SUIT

_IN_A_TRICK = CARD_VERBS | {"won", "retract", "claim", "concede", "stopped"}
#: With no name of their own, these are said of whoever the line last named. After "and", so is a card played.
_OF_THE_SAME_PLAYER = HOLDING_VERBS | {"retract", "claim", "concede", "won", "dealt"}
_BEFORE_A_BID = frozenset({"pass", "turn_down", "all_pass", "dealer", "turn_up", "moves_heading"})
_UNSEEN_CARDS = {"discard": 1, "give": 1, "swap": 3}


class Part(NamedTuple):
    name: str
    tokens: Sequence[Token]


def _numbers(tokens: Sequence[Token]) -> list[int]:
    return [token.value for token in tokens if token.kind in (NUMBER, ORDINAL)]


def _items(tokens: Sequence[Token]) -> list[str | int]:
    """The numbers and seats, in the order written."""
    items: list[str | int] = []
    for kind, value, _ in tokens:
        items += value if kind == SIDE else [value] if kind in (NAME, NUMBER, "?") else []
    return items


def _cards(tokens: Sequence[Token]) -> list[str]:
    return [card for token in tokens for card in (token.value if token.kind == CARDS else [UNKNOWN])]


def _one_card(tokens: Sequence[Token]) -> list[str]:
    if len(cards := _cards(tokens)) > 1:
        raise UkarecError(f"Expected one card, but found {quoted(tokens[0].text)}. Put the others on their own line.")
    return cards


def _cards_of_a_suit(tokens: Sequence[Token]) -> list[str]:
    """`Spades` is some spade, and `two spades` two of them."""
    [count] = _numbers(tokens) or [1]
    if tokens[-1].value not in SUITS or not 0 < count <= HAND_SIZE:
        raise UkarecError(f"Cannot tell which cards {quoted(refusals.typed(tokens))} are. {refusals.CARD_HINT}")
    return ["?" + tokens[-1].value] * count


def _tricks(tokens: Sequence[Token]) -> list[int]:
    numbers = _numbers(tokens)
    if not all(1 <= number <= TRICKS for number in numbers):
        advice = 'For a card left over, write "still has".'
        raise UkarecError(f"There is no {quoted(refusals.typed(tokens))}: tricks go from 1 to {TRICKS}. {advice}")
    is_a_span = any(token.kind == "to" for token in tokens[1:])
    if is_a_span and (len(numbers) != 2 or numbers[0] > numbers[1]):
        raise UkarecError('Give the first trick and the last, as in "Ben won tricks 3 to 5".')
    return list(range(numbers[0], numbers[1] + 1)) if is_a_span else numbers


def _round(tokens: Sequence[Token]) -> str:
    if _numbers(tokens) not in ([1], [2]):
        raise UkarecError('The bidding has two rounds. Write "in the first round" or "in the second round".')
    return "round_one" if _numbers(tokens) == [1] else "round_two"


def _first_bid(tokens: Sequence[Token]) -> str:
    if _numbers(tokens) != [1]:
        raise UkarecError('Write the bids before this one, or "as the first bid" if there were none.')
    return "first_bid"


def _sixth_card(tokens: Sequence[Token]) -> int:
    return HAND_SIZE + (_numbers(tokens) or [1])[0]


#: The field of the clause that each part of the grammar gives, and how. The other parts are manners.
_FIELDS: dict[str, tuple[str, Callable[[Sequence[Token]], Any]]] = {
    **dict.fromkeys(("who", "player", "role"), ("seat", lambda tokens: tokens[0].value)),
    **dict.fromkeys(("side", "winners", "tally", "number"), ("items", _items)),
    **dict.fromkeys(("some_card", "several"), ("cards", _cards_of_a_suit)),
    **dict.fromkeys(("trick", "tricks", "on_trick"), ("tricks", _tricks)),
    **dict.fromkeys(("card", "known_card"), ("cards", _one_card)),
    **dict.fromkeys(("cards", "known_cards"), ("cards", _cards)),
    "nothing": ("cards", lambda tokens: []),
    "suit": ("suit", lambda tokens: tokens[0].value),
    "unknown_suit": ("suit", lambda tokens: UNKNOWN_SUIT),
    "alone": ("alone", lambda tokens: True),
    "partnered": ("alone", lambda tokens: False),
    "count": ("count", lambda tokens: tokens[0].value),
    "sixth_card": ("count", _sixth_card),
    "round": ("manner", _round),
    "first_bid": ("manner", _first_bid),
}


def clauses_from(verb: str, parts: Sequence[Part], line: int) -> list[Clause]:
    """One clause, or several where one form says several things."""
    clause, earlier, words = Clause(verb, line), [], list[str]()
    for name, tokens in parts:
        if name == "first_score":
            earlier.append(Clause("score", line, items=_items(tokens), manner="before"))
        elif name:
            _fill(clause, name, tokens)
        if not name or (name == "alone" and not words):
            words += [folded(token.text) for token in tokens]
    clause.phrase = " ".join(words)
    if clause.cards and parts[-1].tokens[-1].kind == "?":
        refusals.check_a_last_question_mark(clause)
    if verb in _UNSEEN_CARDS and not clause.cards:
        clause.cards = [UNKNOWN] * _UNSEEN_CARDS[verb]
    _check(clause)
    if verb == "pass" and clause.items:
        return [replace(clause, seat=str(seat), items=()) for seat in clause.items]
    if verb == "winners" and "?" in clause.items:
        seats = enumerate(map(str, clause.items), 1)
        return [Clause("won", line, seat, tricks=[trick]) for trick, seat in seats if seat != "?"]
    return [*earlier, clause]


def _fill(clause: Clause, name: str, tokens: Sequence[Token]) -> None:
    field, read = _FIELDS.get(name) or ("manner", lambda tokens: name)
    value, before = read(tokens), getattr(clause, field)
    if field in ("cards", "items"):
        value = [*before, *value]
    elif before not in (None, (), value):
        raise UkarecError(f"Cannot use {quoted(refusals.typed(tokens))} as well as what comes before it. Keep one.")
    setattr(clause, field, value)
    if name == "side":
        clause.seat = value[-1]


def _check(clause: Clause) -> None:
    """The grammar says where cards and numbers go. This says how many."""
    verb = clause.verb
    if verb in ("took", "claim", "stopped") and (clause.count or 0) > TRICKS:
        raise UkarecError(f'Expected a number of tricks from 0 to {TRICKS} after "{clause.phrase}".')
    if verb in HOLDING_VERBS and (clause.count or 0) > 2 * HAND_SIZE:
        raise UkarecError(f'Nobody has {clause.count} cards. Check the number after "{clause.phrase}".')
    if verb == "swap" and len(clause.cards) != _UNSEEN_CARDS[verb]:
        raise UkarecError(f'Expected three cards after "{clause.phrase}". Write ?? for any that nobody saw.')
    if verb == "lead" and not (clause.seat or clause.cards):
        raise UkarecError('Say who led, as in "Trick 2: Ben led KS".')
    if verb == "play" and clause.seat and clause.is_in_the_past and 1 < len(clause.cards) < HAND_SIZE:
        raise UkarecError(
            'A player plays one card to a trick. Give each its trick, as in "Ben played 8C on trick 3", or write '
            '"pile" for all that a player has played.'
        )


def read_together(clauses: list[Clause]) -> list[Clause]:
    """Carry a name or a trick's number along the line, and refuse what has nothing to belong to."""
    found: list[Clause] = []
    goes_on = False
    for clause in clauses:
        if clause.verb in ("and", "then"):
            goes_on = goes_on or clause.verb == "and"
            continue
        if found and clause.verb.endswith("_heading"):
            raise UkarecError(f"Cannot use {quoted(clause.phrase)} here. A heading has a line of its own.")
        if found and not clause.seat:
            _take_the_last_name(clause, found, goes_on)
        if len(clauses) > 1 and not (clause.seat or clause.phrase):
            _check_a_bare_card_or_suit(clause, found, clauses)
        found.append(clause)
        goes_on = False
    return _with_their_tricks(found) if any(clause.tricks for clause in found) else found


def _take_the_last_name(clause: Clause, before: list[Clause], goes_on: bool) -> None:
    named = next((other for other in reversed(before) if other.seat), None)
    if not named:
        return
    if clause.verb == "points":
        if len(clause.items) == 1 and not any(other.verb == "euchred" for other in before):
            clause.seat = named.seat
    elif clause.verb in CARD_VERBS:
        if clause.tricks or (goes_on and clause.phrase):
            clause.seat = named.seat
    elif clause.verb in _OF_THE_SAME_PLAYER:
        clause.seat = named.seat


def _check_a_bare_card_or_suit(clause: Clause, before: list[Clause], line: list[Clause]) -> None:
    """With no name and no verb, it might as well be a remark on the words beside it."""
    if clause.verb == "play" and before and before[-1].verb not in (*CARD_VERBS, "trick", "moves_heading"):
        raise UkarecError(
            f'Cannot tell what the cards after "{before[-1].phrase}" are. Put cards played on their own line.'
        )
    is_among_the_bids = any(other.verb in _BEFORE_A_BID - {"moves_heading"} for other in line)
    if set(clause.cards) == {UNKNOWN} and (is_among_the_bids or (before and before[-1].verb in CARD_VERBS)):
        raise refusals.doubt("?")
    is_a_bid = all(other.verb in _BEFORE_A_BID for other in before) and not any(other.verb == "made" for other in line)
    if clause.verb == "call" and not is_a_bid:
        raise UkarecError('Cannot use a suit here. To say who made it trump, write "Ben made hearts".')


def _with_their_tricks(clauses: list[Clause]) -> list[Clause]:
    """`Trick 3:` is for what follows it, and `on trick 3` for the cards before it too."""
    found: list[Clause] = []
    tricks: Sequence[int] = ()
    for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
        if clause.verb == "discard" and tricks and found and found[-1].verb in CARD_VERBS:
            clause.verb = "play"  # After a lead, to discard is to throw off.
        if clause.verb == "trick" and len(clauses) > 1:
            tricks = clause.tricks
            if not following or following.verb not in _IN_A_TRICK:
                raise UkarecError(
                    'Only a card played, a claim or a win has a trick\'s number, as in "Trick 2: Ben led KS, Mere 8H".'
                )
            continue
        if clause.verb in CARD_VERBS and clause.tricks:
            tricks = clause.tricks
            for earlier in found:
                earlier.tricks = earlier.tricks or (tricks if earlier.verb in CARD_VERBS else ())
        elif clause.verb in _IN_A_TRICK and not clause.tricks:
            clause.tricks = tricks
        found.append(clause)
    return found
