"""What people write in a cell. Each parser raises UkarecError, saying what to write instead."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar

from ukarec.formats.dates import is_date
from ukarec.model import limits
from ukarec.model.errors import UkarecError, quoted

_T = TypeVar("_T")
# A sheet holds the same few texts over and over.
_remembered = lru_cache(maxsize=2048)
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-") | {"\ufe0f": None})
_NUMBER = r"[0-9]{1,9}(?:[.,]0{1,2})?"
_BETWEEN_SCORES = r" ?(?:-+|:|/|to|vs?\.?) ?|, | "
_BETWEEN_NAMES = re.compile(r"(?-i: w/(?!o\b))|[&+/;\n]|\sand\s|\s[-–—]\s", re.IGNORECASE)
VERSUS = re.compile(r" (?:v|vs|versus)\.? | (?:at|@)(?!.* (?:v|vs|versus)\.? ) ", re.IGNORECASE)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_MANGLED_SCORE = re.compile(rf"\d\d?[-. /]+{_MONTH}|{_MONTH}[-. /]+\d\d?|\d\d?:\d\d:00")
_EMPTY = frozenset({"", "-", "--", "---", ".", "&", "/", "+", "and"})
_UNKNOWN = frozenset({"?", "??", "???", "?-?", "n/a", "#n/a", "unknown", "not known"})
_TICKS = ("v", "✓", "✔", "√", "☑", "y", "yes", "true", "1", "1.0", "*")
_NOES = ("n", "no", "false", "0", "0.0", "☐")
_ALONE = ("x", "×", "✗", "✘", "a", "l", "alone", "lone", "loner", "solo")

_VERDICT = re.compile(
    r"(?P<won>w|won|wins?|winners?|beats?|bt|defeated)|(?P<lost>l|lost(?: to)?|loss|losers?|(?:beaten|defeated) by)"
    r"|(?P<drawn>d|t|draw|drawn|drew(?: with)?|tied?)|(?P<bye>bye)"
    r"|(?P<walkover>w/o|walk.?over)|(?P<forfeit>ff?|forfeit(?:ed|s)?|def(?:ault(?:ed)?)?|no.?show)|(?P<conceded>conceded?)"
    r"|(?P<time>timed?(?: out| up| called| limit)?)|(?P<abandoned>abandoned)|(?P<absent>a|abs|absent|away|dnp|x)"
    r"|(?P<unplayed>postponed|cancell?ed|tb[acd]|not played|to play|p-p|vs?)|by|on"
)

_SIDES_OF_SEATS = dict.fromkeys(("n", "s", "north", "south"), "ns") | dict.fromkeys(("e", "w", "east", "west"), "ew")

CALLED, CALLED_ALONE, NO_MARK = "called", "called alone", ""
_FLAGS = dict.fromkeys((*_TICKS, *_ALONE, "t"), True) | dict.fromkeys((*_NOES, "f"), False)
_MARKS = (
    dict.fromkeys((*_TICKS, "c", "called"), CALLED)
    | dict.fromkeys((*_ALONE, "vx", "xv"), CALLED_ALONE)
    | dict.fromkeys(_NOES, NO_MARK)
)


@_remembered
def plain(text: str) -> str:
    """Text without differences of case, spacing, width or dash."""
    text = text[: limits.NAME_CHARACTERS * 2]
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_DASHES)
    if text.startswith('="') and text.endswith('"'):
        text = text[2:-1]
    return " ".join(text.casefold().split()).removeprefix("'")


def is_empty(text: str) -> bool:
    return not text or plain(text) in _EMPTY


def is_unknown(text: str) -> bool:
    # Programs write NaN for a missing number, but Nan is a name.
    return plain(text) in _UNKNOWN or text == "NaN"


@_remembered
def says_nothing(text: str) -> bool:
    return is_empty(text) or is_unknown(text)


@_remembered
def whole_number(text: str) -> int | None:
    """The number that a cell holds, with `4.0` taken as 4."""
    found = re.fullmatch(rf"([+-]?) ?({_NUMBER})", plain(text))
    return int(found[1] + re.split("[.,]", found[2])[0]) if found else None


@_remembered
def looks_numeric(text: str) -> bool:
    return bool(re.fullmatch(r"[-+0-9.,:/%= ]+", plain(text)))


class ScoreCell(NamedTuple):
    """A score's cell taken apart: `8-6 (time)` has the figures `8-6` and the word `time`."""

    figures: str
    words: frozenset[str] = frozenset()


@_remembered
def verdict_in(text: str) -> ScoreCell:
    found = re.fullmatch(r"([^\d?]*?)((?:-?\d|\?)(?:.*[\d?])?)?([^\d?]*)", plain(text))
    rest = re.sub(r"[()\[\].,*]| - ", " ", f"{found[1]} {found[3]}").strip() if found else ""
    words = [whole] if (whole := _VERDICT.fullmatch(rest)) else list(map(_VERDICT.fullmatch, rest.split()))
    if not found or not words or not all(words):
        return ScoreCell(text)
    return ScoreCell(found[2] or "", frozenset(word.lastgroup for word in words if word and word.lastgroup))


def scores_in(text: str) -> list[str]:
    """The scores of one or more games in `10-7, 4-10`, or none if the cell holds anything else."""
    found = re.fullmatch(r"\d\d? ?[-:] ?\d\d?(?:[,;/ ]+\d\d? ?[-:] ?\d\d?)*", plain(text))
    return re.findall(r"\d+ ?[-:] ?\d+", found[0]) if found else []


def _refuse_a_date(text: str) -> None:
    if is_date(text) or _MANGLED_SCORE.fullmatch(plain(text)):
        raise UkarecError(
            f"{quoted(text)} is a date or time, which is what a spreadsheet makes of a score such as 10-7. "
            "Format the column as text and type the score again, or give each side a column."
        )


def parse_number(text: str) -> int:
    number = whole_number(text)
    if number is None:
        _refuse_a_date(text)
        raise UkarecError(f"{quoted(text)} is not a whole number. Write one, or ? if nobody knows it.")
    if abs(number) > limits.POINTS:
        raise UkarecError(f"{quoted(text)} is past the limit of {limits.POINTS:,}. Correct it.")
    return number


def parse_tricks(text: str) -> int:
    tricks = parse_number(text)
    if not 0 <= tricks <= 5:
        raise UkarecError(f"A hand has five tricks, so nobody took {tricks}. Write a number from 0 to 5.")
    return tricks


def parse_scores(text: str, sides: int) -> list[int | None]:
    """Every side's score from one cell, such as `10-7` or `?-7`."""
    found = re.fullmatch(f"(?:{_BETWEEN_SCORES})".join([f"(-?{_NUMBER}|[?])"] * sides), plain(text))
    if not found:
        _refuse_a_date(text)
        example = "-".join(["10", "7", "4"][:sides])
        raise UkarecError(f"{quoted(text)} is not a score for {sides} sides. Write it like {example}.")
    return [None if part == "?" else parse_number(part) for part in found.groups()]


def parse_choice(text: str, choices: Mapping[str, _T], expected: str) -> _T:
    word = plain(text).replace("_", " ").replace("-", " ")
    if word not in choices:
        raise UkarecError(f"{quoted(text)} is not understood here. Write {expected}.")
    return choices[word]


def side_of_seat(text: str) -> str:
    """What partners share in a column of sides or seats: `North` and `S` are one side."""
    return _SIDES_OF_SEATS.get(plain(text), plain(text))


def flag_in(text: str) -> bool | None:
    """Yes or no, or None for anything else."""
    return True if plain(text) in (*_TICKS, "x") else False if plain(text) in _NOES else None


def parse_flag(text: str) -> bool:
    return parse_choice(text, _FLAGS, "yes or no")


def parse_mark(text: str) -> str:
    return parse_choice(text, _MARKS, "v for a call, x for a call alone, or nothing")


def parse_marked_points(text: str) -> tuple[int, str]:
    """A hand's points, which may have the caller's mark beside them: `4x`."""
    if found := re.fullmatch(r"([^\d\s.+-]*) ?([0-9]+) ?([^\d\s.]*)", plain(text)):
        mark = found[1] + found[3]
        if _MARKS.get(mark):
            return parse_number(found[2]), _MARKS[mark]
    return parse_number(text), NO_MARK


def parse_text(text: str, most: int = limits.TEXT_CHARACTERS) -> str:
    if len(text) > most:
        raise UkarecError(f"This cell is past the limit of {most:,} characters. Shorten it.")
    return text


def parse_name(text: str) -> str:
    return parse_text(text, limits.NAME_CHARACTERS)


def parse_label(text: str) -> int | str:
    """A round or table: its number if it is one."""
    number = whole_number(text)
    return parse_name(text) if number is None or number < 0 else number


@_remembered
def split_pair(text: str) -> list[str]:
    """The names in `Ann & Bob`. Commas part those of `Ann, Bob & Cy`, but not of `Lee, Ann & Ray, Bob`."""
    names = _BETWEEN_NAMES.split(text[: limits.NAME_CHARACTERS * 3])
    if len(names) == 1 or not all("," in name for name in names):
        names = [part for name in names for part in re.split(r"(?i),(?! ?(?:[js]n?r|ii+)\b)", name)]
    return [name.strip() for name in names if name.strip()]
