"""The values that follow a key: scores, rules, results and JSON."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ukarec.formats.json.text import Document, load
from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.text import DASHES, folded, uncommented, whole_number, words_of
from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.model.record import REASONS
from ukarec.model.rules import Rules, parse_rules, parse_setting

_SIGNED = re.compile(rf"(?:(?<=[^\W\d]\s)|(?<=135:\s|246:\s))[{DASHES}](?=[0-9])")
_TWO_NUMBERS = re.compile(r" ?([0-9]{1,4})-([0-9]{1,4})")
_MINUS = "\0"
_SCORE_FILLER = frozenset({",", ";", ":", "/", "|", "to", "for", "and", "&", "point", "points", "pts"})
_SETTING_START = re.compile(r"(?<![\w-])(?=[\w-]++\s*+=)")
_NAMED_RULE = re.compile(r"\b(?:stick the dealer|partner['’]?s best(?!\s*+=))\b", re.I)
_NAMED_RULES = {"stic": "all_pass=stick", "part": "partners_best=true"}
_RESULT = re.compile(rf"(?P<reason>{'|'.join(REASONS)})(?: won by (?P<by>.+)| (?P<who>.+) (?:won|wins?))?")


def _side_at(words: list[str], at: int, rules: Rules, people: SeatNames) -> tuple[str | None, int]:
    """A side, named by itself or by one of its players, and how many words that takes."""
    if words[at].upper() in rules.sides:
        return words[at].upper(), 1
    seats, length = people.find(words, at)
    return (rules.side_of(people.only(seats, words[at])), length) if seats else (None, 0)


def score_of(items: Sequence[int | str | None], rules: Rules) -> dict[str, int] | None:
    """A score from its numbers and any sides named, in the order written. None if they do not pair off."""
    numbers = [item for item in items if isinstance(item, int)]
    sides = [item for item in items if isinstance(item, str)] or rules.sides
    return dict(zip(sides, numbers, strict=True)) if len(set(sides)) == len(sides) == len(numbers) else None


def read_score(value: str, rules: Rules, people: SeatNames) -> dict[str, int] | None:
    """`10-7` in the order of the sides, or by name: `EW 2`, `2 to Ben`. None for `?`."""
    if len(rules.sides) == 2 and (plain := _TWO_NUMBERS.fullmatch(value)):
        return {rules.sides[0]: int(plain[1]), rules.sides[1]: int(plain[2])}
    text = uncommented(value)
    # A dash is a minus only straight after a side's name, as in `NS -1`.
    words = [word for word in map(folded, words_of(_SIGNED.sub(_MINUS, text))) if word not in _SCORE_FILLER]
    if set(words) <= {"?"}:
        return None
    if words == ["none"]:
        return {}
    items: list[int | str | None] = []
    at = 0
    while at < len(words):
        number = whole_number(words[at].removeprefix(_MINUS).removeprefix("+"))
        # The sides of six players are numbers too, so are written as in `135: 2`.
        if number is not None and not (words[at] in rules.sides and re.search(rf"\b{words[at]}:", text)):
            items.append(-number if words[at][0] == _MINUS else number)
            at += 1
            continue
        side, length = _side_at(words, at, rules, people)
        if not side or items[-1:] != [side]:
            items.append(side)
        at += length or 1
    if None not in items and not text.startswith(tuple(DASHES)) and (score := score_of(items, rules)):
        return score
    example = "-".join(["2", "0", "0"][: len(rules.sides)])
    raise UkarecError(
        f"{quoted(text)} is not a score. Write {'-'.join(rules.sides)} in whole numbers, such as {example}, "
        "or ? if it is not known."
    )


def written_score(score: Mapping[str, int], rules: Rules) -> str:
    if len(score) == len(rules.sides) and min(score.values()) >= 0:
        return "-".join(str(score[side]) for side in rules.sides)
    return ", ".join(f"{side}{':' * side.isdigit()} {score[side]}" for side in rules.sides if side in score) or "none"


def read_rules(value: str) -> Rules | None:
    """`euchre`, or `euchre with target=11, all_pass=stick`. None for `?`."""
    text = _NAMED_RULE.sub(lambda name: _NAMED_RULES[name[0][:4].lower()], uncommented(value))
    preset, *settings = (part.strip().strip(",;.()").strip() for part in _SETTING_START.split(text))
    words = [word for word in map(folded, words_of(preset)) if word not in (",", ";", "with")]
    if words in ([], ["?"]) and not settings:
        return None
    changes = [parse_setting(setting.removesuffix(" and")) for setting in settings]
    if len(dict(changes)) < len(changes):
        raise UkarecError("A rule is set twice. Keep the right one.")
    try:
        rules = parse_rules("-".join(words))
    except UkarecError as error:
        raise UkarecError(f'{error} House rules go after it, like "euchre with target=11, all_pass=stick".') from None
    return parse_rules({**dict(changes), "preset": rules.preset})


def read_result(value: str, rules: Rules, people: SeatNames) -> dict[str, Any]:
    """`time, won by NS`."""
    words = [word for word in map(folded, words_of(uncommented(value))) if word not in (",", ";", ":")]
    match = _RESULT.fullmatch(" ".join(words))
    named = (match["by"] or match["who"] or "") if match else ""
    sides = {_side_named(name.split(), rules, people) for name in re.split(" (?:&|and) ", named) if name}
    if not match or None in sides or len(sides) > 1:
        raise UkarecError(
            f"{quoted(value.strip())} is not a result. Write why the game ended ({listed(REASONS, 'or')}) and any "
            f'winner, like "time, won by {rules.sides[0]}". The score goes on a "Final score:" line.'
        )
    return {"reason": match["reason"], "winner": sides.pop() if sides else None}


def _side_named(words: list[str], rules: Rules, people: SeatNames) -> str | None:
    side, length = _side_at(words, 0, rules, people)
    return side if length == len(words) else None


def read_extra(value: str, line: int) -> dict[str, Any]:
    text = value.strip()
    try:
        end = json.JSONDecoder().raw_decode(text)[1]
    except (ValueError, RecursionError):
        end = len(text)
    extra = load(Document(text[:end] if text[end:].lstrip().startswith("#") else text, line))
    if not isinstance(extra, dict):
        raise UkarecError('Extra holds a JSON object on one line, such as {"table colour": "green"}.')
    try:
        json.dumps(extra, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise UkarecError("Some text has half of a \\u surrogate pair, which is no character. Remove it.") from None
    return extra
