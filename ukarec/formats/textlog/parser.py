"""Read a line of a hand by the grammar. It parses whole, or is refused."""

from collections.abc import Iterator
from dataclasses import astuple
from functools import cache, lru_cache
from itertools import chain, combinations, islice, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

from ukarec.formats.textlog import refusals
from ukarec.formats.textlog.clause import Clause
from ukarec.formats.textlog.meanings import Part, clauses_from, read_together
from ukarec.formats.textlog.people import SeatNames, unnamed_seats
from ukarec.formats.textlog.text import uncommented
from ukarec.formats.textlog.tokens import STRANGE, Lexer, Token, with_tricks_spelt_out
from ukarec.formats.textlog.vocabulary import GRAMMAR
from ukarec.model.cards import MASK
from ukarec.model.errors import UkarecError

if TYPE_CHECKING:
    from lark import Lark

_USUAL_CARDS = {typed: card for card in MASK for typed in (card, card.replace("T", "10"))}
_ANY_CARD, _LONGEST_REMEMBERED = "7C", 200
#: Parsing is slow in the length of a piece, and a line may be tried several ways.
_MOST_TOKENS_IN_A_PIECE, _MOST_READINGS = 60, 16


class _Form(NamedTuple):
    verb: str
    #: The grammar's name for each part, and the places of its tokens. The verb's own words have no name.
    parts: list[tuple[str, slice]]


def read_clauses(text: str, people: SeatNames, line: int) -> list[Clause]:
    """A season's logs say the same few things of other players and cards, so each is read once and then copied."""
    words = text.split()
    cards = list(map(_USUAL_CARDS.get, words, repeat("")))
    if "" not in cards:
        return [Clause("play", line, None, "", cards)] if cards else []
    start = len(words) - cards[::-1].index("")
    if len(text) <= _LONGEST_REMEMBERED and "#" not in text and not people.has_names_like_words:
        opening = people.with_seats_for_names(" ".join(words[:start]))
        if remembered := _remembered(opening, len(words) - start, people.seats):
            clauses = [Clause(verb, line, *fields) for verb, fields in remembered]
            clauses[-1].cards = cards[start:] or clauses[-1].cards
            return clauses
    return _read(text, people, line)


@lru_cache(maxsize=4096)
def _remembered(opening: str, cards: int, seats: tuple[str, ...]) -> list[tuple[str, tuple[Any, ...]]] | None:
    """The clauses of a line that ends with so many cards. None if it must be read as it stands."""
    try:
        clauses = _read(opening + f" {_ANY_CARD}" * cards, unnamed_seats(seats), 0)
    except UkarecError:
        return None
    if cards and not (clauses and clauses[-1].cards == [_ANY_CARD] * cards):
        return None
    return [(clause.verb, astuple(clause)[2:]) for clause in clauses]


def _read(text: str, people: SeatNames, line: int) -> list[Clause]:
    text = uncommented(with_tricks_spelt_out(text.strip()))
    refusals.check_the_marks(text)
    first, errors = Lexer(text, people), []
    for pieces in _readings(first, text, people):
        try:
            if (clauses := _clauses_in(pieces, line)) is not None:
                return clauses
        except UkarecError as error:
            errors.append(error)
    unread = next((piece for piece in first.pieces if _forms_of(piece) is None), [])
    raise errors[0] if errors else refusals.unread(first.tokens, unread, people)


def _readings(first: Lexer, text: str, people: SeatNames) -> Iterator[list[list[Token]]]:
    """Commas and full stops part the clauses if that parses, and otherwise count for nothing."""
    flips = chain.from_iterable(combinations(first.either_way, count) for count in range(len(first.either_way) + 1))
    for flipped in islice(flips, _MOST_READINGS):
        lexer = Lexer(text, people, flipped) if flipped else first
        yield (pieces := lexer.pieces)
        if len(pieces) > 1:
            yield [lexer.tokens]


def _clauses_in(pieces: list[list[Token]], line: int) -> list[Clause] | None:
    clauses: list[Clause] = []
    for piece in pieces:
        if (forms := _forms_of(piece)) is None:
            return None
        for verb, parts in forms:
            clauses += clauses_from(verb, [Part(name, piece[places]) for name, places in parts], line)
    return read_together(clauses)


def _forms_of(piece: list[Token]) -> list[_Form] | None:
    kinds = [token.kind for token in piece]
    if STRANGE in kinds or len(kinds) > _MOST_TOKENS_IN_A_PIECE:
        return None
    return _parsed(" ".join(kinds)) if kinds else []


@lru_cache(maxsize=4096)
def _parsed(shape: str) -> list[_Form] | None:
    """`shape` is a piece's terminals."""
    from lark import Tree, UnexpectedInput

    try:
        tree = _parser().parse(shape)
    except UnexpectedInput:
        return None
    forms, at = [], 0
    for node in tree.children:
        form = _Form(node.data if isinstance(node, Tree) else str(node), [])
        for child in node.children if isinstance(node, Tree) else [node]:
            size = len(list(child.scan_values(bool))) if isinstance(child, Tree) else 1
            form.parts.append((str(child.data) if isinstance(child, Tree) else "", slice(at, at + size)))
            at += size
        forms.append(form)
    return forms


@cache
def _parser() -> "Lark":
    from lark import Lark

    return Lark(GRAMMAR, parser="earley", lexer="basic", keep_all_tokens=True, maybe_placeholders=False)
