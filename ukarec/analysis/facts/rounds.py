"""Where a round comes in a night, from its number or its name."""

import re
from functools import lru_cache

#: The place of a game with no round, and of the first round that has a name in place of a number.
NO_ROUND, NAMED = -1, 2 * 10**9
FINAL = NAMED + 1000

_MINOR = "plate|consolation|bronze|third|3rd|losers?|bowl"
_EARLIER = "preliminary|qualifying|elimination|winners?|[b-d]"
_STAGES = {
    r"\bquarter|\bqf\d*\b|\b1/4\b|^final (eight|8)$": FINAL - 8,
    r"\bsemi|\bsf\d*\b|\b1/2\b|^final (four|4)$": FINAL - 4,
    rf"\b({_MINOR}|{_EARLIER})\b.*\bfinal|\b(third|3rd) place|\b({_MINOR})$": FINAL - 1,
    r"\bfinals?\b(?! round)|^g?f$|^championship( game| match)?$": FINAL,
    r"\bfinal round|\bplay ?offs?\b|\bknock ?out\b": NAMED,
}


def is_named_as_a_playoff(label: str) -> bool:
    return round_order(label) > NAMED or bool(re.search(r"\bplay.?offs?\b|\bknock.?out\b", label.casefold()))


def is_for_third(label: str) -> bool:
    return bool(re.search(r"\b(bronze|third|3rd)\b", label.casefold())) and round_order(label) == FINAL - 1


def is_of_a_plate(label: str) -> bool:
    """Whether a play-off is among those who are out of the main one."""
    return bool(re.search(r"\b(plate|consolation|bowl)\b|^[b-d]\W+final", label.casefold()))


def is_a_plate_final(label: str) -> bool:
    return is_of_a_plate(label) and round_order(label) == FINAL - 1


@lru_cache(maxsize=1024)
def round_order(label: int | str | None) -> int:
    """A round's number, as in `2` or `Round 2`. Named rounds come after those, and the final last of all."""
    if not isinstance(label, str):
        return NO_ROUND if label is None else label
    words = " ".join(re.findall(r"[\w/]+", label.casefold()))
    if left := re.search(r"\b(?:round of|last) (\d{1,3})\b", words):
        return FINAL - int(left[1])
    for pattern, place in _STAGES.items():
        if re.search(pattern, words):
            return place
    number = re.search(r"\d{1,9}", words)
    return int(number[0]) if number else NAMED if words else NO_ROUND
