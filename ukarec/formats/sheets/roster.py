"""The names on a sheet: how each is usually spelt, and which look like slips for others."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ukarec.names import name_key, tidy_name

_LONGEST_COMPARED = 40
_SHORTEST_NICKNAME = 3
_MOST_CANDIDATES = 20


def is_bye(name: str) -> bool:
    return bool(re.fullmatch(r"\W*bye\W*(?:[0-9]*|[ab])\W*", name_key(name[:20])))


class Roster:
    """Counts each spelling, so that a player has one name throughout."""

    def __init__(self, names: Iterable[str]) -> None:
        self.mentions: Counter[str] = Counter()
        self._usual: dict[str, str] = {}
        spellings = Counter(map(tidy_name, names))
        for name in sorted(spellings, key=lambda name: (name.islower() or name.isupper(), -spellings[name])):
            self.mentions[name_key(name)] += spellings[name]
            self._usual.setdefault(name_key(name), name)

    def usual(self, name: str) -> str:
        return self._usual.get(name_key(name)) or tidy_name(name)


def _letters(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", name_key(name)) if c.isalnum())[:_LONGEST_COMPARED]


def _is_mistyped(one: str, other: str) -> bool:
    """One letter added, dropped or changed, or two swapped. Short names differ that little without any slip."""
    short, long = sorted((one, other), key=len)
    at = next((index for index, letter in enumerate(short) if letter != long[index]), len(short))
    if len(long) != len(short):
        return len(long) >= 4 and at > 0 and short[at:] == long[at + 1 :]
    swapped = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return (swapped and len(long) >= 4) or (len(long) >= 5 and at > 0 and short[at + 1 :] == long[at + 1 :])


def is_near(name: str, other: str) -> bool:
    """Whether one name could be the other mistyped or shortened."""
    one, two = _letters(name), _letters(other)
    if one == two:
        return bool(one)
    # Numbers and initials are there to tell people apart.
    marks = [re.findall(r"\d+|\b\w\b", name_key(text)) for text in (name, other)]
    if marks[0] != marks[1] and (all(marks) or any(mark.isdigit() for mark in marks[0] + marks[1])):
        return False
    short, long = sorted((one, two), key=len)
    return (len(short) >= _SHORTEST_NICKNAME and long.startswith(short)) or _is_mistyped(one, two)


def _neighbourhood(name: str) -> Iterator[str]:
    """Two names that are near share one of these."""
    letters = _letters(name)
    yield from (letters[:index] + letters[index + 1 :] for index in range(len(letters)))
    yield letters
    yield letters[:_SHORTEST_NICKNAME] + "..."


def likely_slips(occasions: Mapping[str, list[object]]) -> dict[str, str]:
    """The name that each rare name is probably a slip for. `occasions` has the round or game of each appearance.

    Two names that appear on one occasion are two people.
    """
    index: defaultdict[str, list[str]] = defaultdict(list)
    seen = {name: set(places) for name, places in occasions.items()}
    slips = {}
    for name in sorted(occasions, key=lambda name: -len(occasions[name])):
        count, keys = len(occasions[name]), list(_neighbourhood(name))
        for other in dict.fromkeys(other for key in keys for other in index[key][:_MOST_CANDIDATES]):
            is_rare = count * 3 <= len(occasions[other]) or (count == 1 and len(occasions[other]) > 1)
            alike = _letters(name) == _letters(other) or (is_rare and count <= 2 and is_near(name, other))
            if alike and _letters(name) and seen[name].isdisjoint(seen[other]):
                slips[name] = other
                break
        else:
            for key in keys:
                index[key].append(name)
    return slips
