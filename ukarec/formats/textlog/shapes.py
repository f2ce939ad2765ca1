"""Read each shape of line once. A season's logs say the same few things again and again, of other players and cards."""

import re
from dataclasses import astuple
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

from ukarec.formats.textlog.clauses import Parser
from ukarec.formats.textlog.forms import Clause
from ukarec.formats.textlog.people import SeatNames, unnamed_seats
from ukarec.formats.textlog.remarks import check_for_doubt, only_reads_like_evidence, ways_to_split
from ukarec.formats.textlog.text import uncommented
from ukarec.model.cards import MASK
from ukarec.model.errors import UkarecError

_USUAL_CARDS = {typed: card for card in MASK for typed in (card, card.replace("T", "10"))}
_USUAL_CARDS |= {typed.lower(): card for typed, card in _USUAL_CARDS.items()}
_LINE_NUMBER = re.compile(r"\s*+(?:([0-9]{1,2})[:.)](?![0-9])|((?:trick|t)\s*+)#(?=[0-9]))", re.I)
_ANY_CARD, _NO_CARD = "7C", repeat("")
_LONGEST_REMEMBERED = 200


def read_clauses(text: str, people: SeatNames, line: int) -> list[Clause]:
    """A line's shape is its words with seats for the names, and without the cards that end it."""
    if people.has_names_like_words or len(text) > _LONGEST_REMEMBERED:
        return _parse_line(text, people, line)
    words = text.split()
    cards = list(map(_USUAL_CARDS.get, words, _NO_CARD))
    if "" not in cards:
        return [Clause("play", line, None, "", cards)] if cards else []
    count = cards[::-1].index("")
    start = len(words) - count
    if words[start - 1] == "the":
        return _parse_line(text, people, line)  # In "a club, the 8C" it matters which card it is.
    shape = _clauses_of(people.with_seats_for_names(" ".join(words[:start])), count, people.seats)
    if shape is None:
        return _parse_line(text, people, line)
    clauses = [Clause(verb, line, *parts) for verb, parts in shape]
    if count:
        clauses[-1].cards = cards[start:]
    return clauses


@lru_cache(maxsize=4096)
def _clauses_of(words: str, cards: int, seats: tuple[str, ...]) -> list[tuple[str, tuple[Any, ...]]] | None:
    """None where the reading turns on more than the shape, as an error's message does."""
    try:
        clauses = _parse_line(words + f" {_ANY_CARD}" * cards, unnamed_seats(seats), 0)
    except UkarecError:
        return None
    ends_with_the_cards = not cards or (clauses and list(clauses[-1].cards) == [_ANY_CARD] * cards)
    if not ends_with_the_cards or any(clause.verb == "remark" for clause in clauses):
        return None
    return [(clause.verb, astuple(clause)[2:]) for clause in clauses]


def _parse_line(text: str, people: SeatNames, line: int) -> list[Clause]:
    found = []
    if match := _LINE_NUMBER.match(text):
        text = (match[2] or "") + " " + text[match.end() :]
        found += [Clause("line_number", line, count=int(match[1]))] if match[1] else []
    text = uncommented(text)
    errors = []
    whole = [] if only_reads_like_evidence(text) else [(text, "")]
    for said, remark in chain(whole, ways_to_split(text, people)):
        try:
            clauses = Parser(said, people, line).clauses()
        except UkarecError as error:
            errors.append(error)
        else:
            check_for_doubt(text, clauses)
            return [*found, *clauses, *[Clause("remark", line, phrase=remark)] * bool(remark)]
    # The last reading left out the most, so its error is about what the line states.
    raise errors[-1]
