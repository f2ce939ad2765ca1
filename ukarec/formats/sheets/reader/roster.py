"""The names on a sheet: how each is usually spelt, and the teams that are declared or listed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ukarec.formats.sheets.reader.cells import split_pair
from ukarec.formats.sheets.reader.lines import SheetLine, sameness
from ukarec.model.names import guest_in, name_key, tidy_name

_WITH_PLAYERS = re.compile(r"([^(:]+?) ?(?:\((.+)\)|: (.+))|#?(\d+)[.)]? (.+)")


class WrittenSide(NamedTuple):
    team: str | None
    names: Sequence[str]


@lru_cache(maxsize=2048)
def written_side(text: str) -> WrittenSide:
    """`Ann & Bob`, or with its team: `Owls (Ann & Bob)`."""
    found = _WITH_PLAYERS.fullmatch(text)
    if found and len(names := split_pair(found[found.lastindex or 0])) > 1 and not guest_in(split_pair(text)[0]):
        return WrittenSide(found[1] or found[4], names)
    return WrittenSide(None, split_pair(text))


class Roster:
    """Takes in every name first, so that each is spelt the same way throughout."""

    def __init__(self, lines: Iterable[SheetLine], declared: Iterable[str]) -> None:
        self.declared = set(map(name_key, declared))
        #: By a team's name or number, the lines that list its players.
        self.squads: dict[str, list[SheetLine]] = {}
        spellings = Counter[str]()
        for line in lines:
            if line.table.layout.shape == "teams":
                for key in {sameness("team", line.text(name)) for name in ("id", "team name")} - {""}:
                    self.squads.setdefault(key, []).append(line)
            else:
                spellings.update(line.names)
        for text, count in list(spellings.items()):
            if len(names := written_side(text).names) > 1:
                spellings.update(dict.fromkeys(names, count))
        self.mentions: Counter[str] = Counter()
        self._spellings: dict[str, str] = {}
        for name in sorted(spellings, key=lambda name: (name.islower() or name.isupper(), -spellings[name])):
            self.mentions[name_key(name)] += spellings[name]
            self._spellings.setdefault(name_key(name), tidy_name(name))

    def spelling_of(self, name: str) -> str:
        """A name's usual spelling. Anything after a zero character only tells guests apart."""
        name = name.partition("\0")[0] if guest_in(name.partition("\0")[0]) else name
        return self._spellings.get(name_key(name)) or tidy_name(name)

    def team(self, text: str, line: SheetLine) -> str:
        """A team's name, or its number however that is written. Each section has its own team 1."""
        if (key := sameness("team", text)).isdigit():
            return key if line.text("rules") else f"{tidy_name(line.take('section'))} {key}".strip()
        return self._spellings.get(key) or tidy_name(text)
