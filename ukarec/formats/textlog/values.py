"""The values that follow a key: scores, rules, results and JSON."""

import json
import re
from collections.abc import Mapping
from typing import Any

from ukarec.errors import UkarecError, listed, quoted
from ukarec.formats.json_text import Document, load
from ukarec.formats.textlog.people import People
from ukarec.formats.textlog.text import DASHES, folded, uncommented, whole_number, words_of
from ukarec.record import REASONS
from ukarec.rules import Rules, parse_rules, parse_setting

_SIGNED = re.compile(rf"(?<=[^\W\d]\s)[{DASHES}](?=[0-9])")
_MINUS = "\0"
_SCORE_FILLER = frozenset({",", ";", ":", "/", "|", "to", "for", "and", "&", "point", "points", "pts"})
_SETTING_START = re.compile(r"(?<![\w-])(?=[\w-]++\s*+=)")
_REASONS = {reason: reason for reason in REASONS} | {"forfeited": "forfeit", "concede": "conceded"}
_RESULT_FILLER = frozenset({"won", "wins", "win", "winner", "by", "on", "ended", "a", "no", "nobody", "draw", "drawn"})


def _side_at(words: list[str], at: int, rules: Rules, people: People) -> tuple[str | None, int]:
    """A side, named by itself or by one of its players, and how many words that takes."""
    if words[at].upper() in rules.sides:
        return words[at].upper(), 1
    seats, length = people.find(words, at)
    return (rules.side_of(people.only(seats, words[at])), length) if seats else (None, 0)


def read_score(value: str, rules: Rules, people: People) -> dict[str, int] | None:
    """`10-7` in the order of the sides, or by name: `EW 2`, `2 to Ben`. None for `?`."""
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
        if (number := whole_number(words[at].removeprefix(_MINUS).removeprefix("+"))) is not None:
            items.append(-number if words[at][0] == _MINUS else number)
            at += 1
            continue
        side, length = _side_at(words, at, rules, people)
        if not side or items[-1:] != [side]:
            items.append(side)
        at += length or 1
    numbers = [item for item in items if isinstance(item, int)]
    sides = [item for item in items if isinstance(item, str)]
    if None not in items and not text.startswith(tuple(DASHES)) and len(set(sides)) == len(sides):
        named = sides or rules.sides
        if len(named) == len(numbers):
            return dict(zip(named, numbers, strict=True))
    example = "-".join(["2", "0", "0"][: len(rules.sides)])
    raise UkarecError(
        f"{quoted(text)} is not a score. Write {'-'.join(rules.sides)} in whole numbers, such as {example}, "
        "or ? if it is not known."
    )


def written_score(score: Mapping[str, int], rules: Rules) -> str:
    if len(score) == len(rules.sides) and min(score.values()) >= 0:
        return "-".join(str(score[side]) for side in rules.sides)
    return ", ".join(f"{side} {score[side]}" for side in rules.sides if side in score) or "none"


def read_rules(value: str) -> Rules | None:
    """`euchre`, or `euchre with target=11, all_pass=stick`. None for `?`."""
    preset, *settings = (part.strip().strip(",;.()").strip() for part in _SETTING_START.split(uncommented(value)))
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


def read_result(value: str, rules: Rules, people: People) -> dict[str, Any]:
    """`time, won by NS`."""
    words, at = list(map(folded, words_of(uncommented(value)))), 0
    reasons, winners, understood = set(), set(), True
    while at < len(words):
        length = 1
        if words[at] in _REASONS:
            reasons.add(_REASONS[words[at]])
        elif words[at] not in _RESULT_FILLER | _SCORE_FILLER:
            side, length = _side_at(words, at, rules, people)
            winners.add(side)
            understood = understood and bool(side)
        at += length or 1
    # "Forfeit by Ben" names the loser, so a side counts only beside a word for winning.
    says_who_won = not {"won", "wins", "win", "winner"}.isdisjoint(words)
    if not understood or len(reasons) != 1 or len(winners) > says_who_won:
        raise UkarecError(
            f"{quoted(value.strip())} is not a result. Write why the game ended ({listed(REASONS, 'or')}) and any "
            f'winner, like "time, won by {rules.sides[0]}". The score goes on a "Final score:" line.'
        )
    return {"reason": reasons.pop(), "winner": winners.pop() if winners else None}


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
