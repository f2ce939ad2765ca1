"""The lines of a hand that start with a key: its scores, its ruling and how its play was noted."""

import re

from ukarec.formats.textlog.forms import Clause
from ukarec.formats.textlog.gathered import Gathered
from ukarec.formats.textlog.layout import LogLine
from ukarec.formats.textlog.shapes import read_clauses
from ukarec.formats.textlog.text import folded, read_text, uncommented, whole_number, words_of
from ukarec.formats.textlog.values import read_extra, read_score
from ukarec.model.errors import UkarecError

_RULED_BY = re.compile(r"\sby\s", re.I)


def read_keyed_line(hand: Gathered, row: LogLine) -> list[Clause]:
    """Returns the clauses of a score that is in the table's own words, which can be read only with the whole hand."""
    if row.kind in ("points", "score_after"):
        return _read_score(hand, row)
    if row.kind == "extra":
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
    return []


def _read_score(hand: Gathered, row: LogLine) -> list[Clause]:
    try:
        score = read_score(row.value, hand.rules, hand.people)
    except UkarecError as error:
        try:
            return read_clauses(re.sub("(?i)^\\W*(running|total)", "score ", row.text), hand.people, row.number)
        except UkarecError:
            raise error from None
    hand.set(row.kind, score, row.number)
    return []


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
