"""The names on a sheet: how each is usually spelt, and which look like slips for others."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ukarec.names import SHORTEST_NICKNAME, look_alike, name_key, name_letters, tidy_name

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


def _neighbourhood(name: str) -> Iterator[str]:
    """Two names that are near share one of these."""
    letters = name_letters(name)
    yield from (letters[:index] + letters[index + 1 :] for index in range(len(letters)))
    yield letters
    yield letters[:SHORTEST_NICKNAME] + "..."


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
            alike = name_letters(name) == name_letters(other) or (is_rare and count <= 2 and look_alike(name, other))
            if alike and name_letters(name) and seen[name].isdisjoint(seen[other]):
                slips[name] = other
                break
        else:
            for key in keys:
                index[key].append(name)
    return slips
