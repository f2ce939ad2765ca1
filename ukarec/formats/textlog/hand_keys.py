"""The lines of a hand that start with a key: its scores, its ruling, its notes and how its play was noted."""

import re
from typing import Any

from ukarec.formats.textlog.gathered import Gathered
from ukarec.formats.textlog.layout import LogLine
from ukarec.formats.textlog.text import folded, read_text, uncommented, whole_number, words_of
from ukarec.formats.textlog.values import read_extra, read_score
from ukarec.formats.textlog.vocabulary import card_named
from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.model.hand import GRADES

_RULED_BY = re.compile(r"\sby\s", re.I)
_NOTE_DETAIL = re.compile(r"(?:on\s+(?P<on>[^()]*))?(?:\((?P<grade>[^()]*)\))?", re.I)


def read_keyed_line(hand: Gathered, row: LogLine) -> None:
    if row.kind in ("points", "score_after"):
        hand.set(row.kind, read_score(row.value, hand.rules, hand.people), row.number)
    elif row.kind == "extra":
        hand.set("extra", read_extra(row.value, row.number), row.number)
    elif row.kind == "order_of_play":
        words = " ".join(map(folded, words_of(uncommented(row.value))))
        if words not in ("from piles", "as written"):
            raise UkarecError('Write "Order of play: from piles" if it was worked out from them, or else "as written".')
        hand.set("from_piles", words == "from piles" or None, row.number, hand.part("inspection"))
    elif row.kind == "unknown_leads":
        tricks = _numbers(row.value, "trick", 'List each trick by its number, like "Unknown leads: tricks 2, 3".')
        hand.set("unknown_leads", tricks, row.number, hand.part("inspection"))
    elif row.kind != "gap":
        _read_ruling(hand, row)


def _numbers(value: str, noun: str, advice: str) -> list[int]:
    words = [word.lower() for word in words_of(uncommented(value))]
    numbers = [whole_number(word) for word in words if word not in (noun, noun + "s", ",", "and", "none")]
    if None in numbers or not words or re.search(r"\d\s*[-–]", value):
        raise UkarecError(advice)
    return [number for number in numbers if number is not None]


def _read_ruling(hand: Gathered, row: LogLine) -> None:
    if row.kind == "ruling":
        score, *referee = _RULED_BY.split(row.value, 1)
        points = read_score(score, hand.rules, hand.people)
        if points is None:
            raise UkarecError('A ruling gives points. Write it like "Ruling: 0-2".')
        hand.lines["ruling"] = row.number
        ruling = hand.part("ruling")
        if ruling.setdefault("points", points) != points:
            raise UkarecError("This hand already has a ruling. Keep the right one.")
        hand.set("by", read_text(referee[0]) if referee and "#" not in score else None, row.number, ruling)
    elif "ruling" not in hand.data:
        raise UkarecError('This line belongs to a ruling. Put a line such as "Ruling: 0-2" above it.')
    elif row.kind == "settles":
        advice = 'List each move that the ruling settles by its number, like "Settles: moves 7, 9".'
        hand.set("moves", _numbers(row.value, "move", advice), row.number, hand.data["ruling"])
    else:
        hand.set(row.kind, read_text(row.value), row.number, hand.data["ruling"])


def moves_with(card: str, moves: list[str]) -> list[int]:
    """The numbers of the moves that play or discard a card."""
    return [number for number, move in enumerate(moves, 1) if move.endswith(f" {card}") and " swap " not in move]


def move_named(text: str, moves: list[str]) -> int:
    """A move from `move 7` or from its card."""
    words = text.lower().split()
    if words[:1] == ["move"] and len(words) == 2 and (number := whole_number(words[1])):
        return number
    if (card := card_named(text)) and len(numbers := moves_with(card, moves)) == 1:
        return numbers[0]
    raise UkarecError(
        f'Cannot tell which move {quoted(text.strip())} is. Write its number, like "move 7", or a card played once.'
    )


def read_note(row: LogLine, moves: list[str]) -> dict[str, Any]:
    detail = _NOTE_DETAIL.fullmatch(row.detail)
    if not detail or detail["grade"] not in (None, *GRADES):
        raise UkarecError(f'Write a note like "Note on move 7 (!): text". The grades are {listed(GRADES)}.')
    move = None if detail["on"] is None else move_named(detail["on"], moves)
    return {"move": move, "text": read_text(row.value) or "", "grade": detail["grade"]}
