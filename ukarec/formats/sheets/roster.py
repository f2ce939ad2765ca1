"""The names on a sheet: which are teams, how each is usually spelt, and which look like slips for others."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ukarec.formats.sheets.cells import says_nothing, split_pair
from ukarec.formats.sheets.lines import SheetLine, sameness
from ukarec.model.names import SHORTEST_NICKNAME, guest_in, is_bye, look_alike, name_key, name_letters, tidy_name

_MOST_CANDIDATES = 20
_WITH_PLAYERS = re.compile(r"([^(:]+?) ?(?:\((.+)\)|: (.+))|#?(\d+)[.)]? (.+)")
_SEED = re.compile(r"^(?:#\d+|[(\[]\d+[)\]]) | ?[(\[]#?\d+[)\]]$")
STAND_IN = re.compile(r"(?i)(.+?)[ ,(]+(?:(?:sub\w*\.?|in|playing|standing in) )?(?:for|replacing|instead of) .+")


class WrittenSide(NamedTuple):
    team: str | None
    names: Sequence[str]


def _as_written(text: str) -> WrittenSide:
    """`Ann & Bob`, or with its team: `Owls (Ann & Bob)`."""
    found = _WITH_PLAYERS.fullmatch(text)
    if found and len(names := split_pair(found[found.lastindex or 0])) > 1 and not guest_in(split_pair(text)[0]):
        return WrittenSide(found[1] or found[4], names)
    return WrittenSide(None, split_pair(text))


def _surnames(pairs: list[Sequence[str]]) -> dict[tuple[str, ...], str]:
    """`John & Mary Smith` and `John & Sue Brown` have two Johns, on a sheet of couples who keep together."""
    couples = [(one, two) for one, two, *more in pairs if not more and " " not in one and re.search(r" \w\w+$", two)]
    if len(couples) * 2 <= len(pairs):
        return {}
    firsts, appearances = Counter(one for one, _ in couples), Counter(name for pair in pairs for name in pair)
    return {(one, two): two.split()[-1] for one, two in couples if firsts[one] > 1 and appearances[two] == 1}


class Roster:
    """Takes in every name first, so that each is read the same way throughout."""

    def __init__(self, lines: Iterable[SheetLine], declared: Iterable[str]) -> None:
        self.declared = set(map(name_key, declared))
        spellings, sides = Counter[str](), Counter[str]()
        for line in lines:
            spellings.update(line.names)
            sides.update(map(line.text, filter(line.has, ("pair 1", "pair 2", "opponents"))))
        written = {text: _as_written(text).names for text in sides if not says_nothing(text) and not is_bye(text)}
        open_to_doubt = {
            name_key(text): names for text, names in written.items() if name_key(text) not in self.declared
        }
        pairs = [names for names in open_to_doubt.values() if len(names) > 1]
        #: Where most sides have a single name, `Oak Bar & Grill` is a team too.
        self.has_teams = len(pairs) * 2 <= len(open_to_doubt) > 0
        self.surnames = _surnames(pairs)
        #: The line that lists each team's players.
        self.squads: dict[str, list[SheetLine]] = {}
        for text, names in written.items():
            spellings.update(dict.fromkeys(names if len(names) > 1 else (), sides[text]))
        self.mentions: Counter[str] = Counter()
        self._spellings: dict[str, str] = {}
        for name in sorted(spellings, key=lambda name: (name.islower() or name.isupper(), -spellings[name])):
            self.mentions[name_key(name)] += spellings[name]
            self._spellings.setdefault(name_key(name), tidy_name(name))

    def spelling_of(self, name: str) -> str:
        """A name's usual spelling. Anything after a zero character only tells guests apart."""
        name = name.partition("\0")[0] if guest_in(name.partition("\0")[0]) else name
        return self._spellings.get(name_key(name)) or tidy_name(name)

    def team(self, text: str) -> str:
        """A team's name, or its number however that is written."""
        return self._spellings.get(key := sameness("team", text)) or (key if key.isdigit() else tidy_name(text))

    def side(self, text: str, are_players: bool) -> WrittenSide:
        side = _as_written(text)
        is_team = len(side.names) < 2 or (self.has_teams and not are_players and not side.team and len(side.names) < 3)
        return WrittenSide(text, ()) if is_team or name_key(text) in self.declared else side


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
    # A seed or a score beside a name makes another name of it.
    slips = {name: bare for name in occasions if (bare := _SEED.sub("", name)) != name and bare in occasions}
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
