"""How a name is read: whether it is a member's at all, when two spellings are one, and when they may be."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

SHORTEST_NICKNAME = 3
_LONGEST_COMPARED = 40
#: Phones and word processors change these marks as one types, and pasted text can hold ones that do not show.
_PLAIN_MARKS = str.maketrans("’‘ʼ´`“”‐‑–—", "'''''\"\"----", "\u00ad\u200b\u2060\ufeff")
_BYE = re.compile(
    r"(?i)\W*(?:bye\W*(?:[0-9]*|[ab]|week|round)|(?:s[ia]t|sits|sitting)[ -]out|no (?:game|match)"
    r"|(?:free|rest|off) (?:week|night)|(?:week|night) off)\W*"
)
_SOMEBODY = re.compile(r"(?:guest|visitor|sub|substitute|spare|ghost|dummy)(?: ?#?\d+| [a-d])?", re.IGNORECASE)
_A_GUEST = re.compile(r"(?i)(.+?) ?\((?:guest|visitor|sub|substitute|spare)\)|(?:guest|visitor)(?: ?\((.+)\)|: (.+))")
_NOBODY_KNOWN = re.compile(r"[?\s.–—-]*")


@lru_cache(maxsize=4096)
def tidy_name(name: str) -> str:
    """A name for display: macrons composed, and any run of spaces made one."""
    return " ".join(unicodedata.normalize("NFC", name).split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What identifies a name. Case, spacing and the shape of an apostrophe or a dash never make a new player."""
    return tidy_name(name.translate(_PLAIN_MARKS)).casefold()


def is_bye(name: str) -> bool:
    return bool(_BYE.fullmatch(name[:20]))


def guest_in(text: str, marked_only: bool = False) -> str | None:
    """The guest's name in `Tom (guest)`, or `Guest` itself."""
    if found := _A_GUEST.fullmatch(text):
        return found[found.lastindex or 0]
    return text if not marked_only and _SOMEBODY.fullmatch(text) else None


class NameKind(StrEnum):
    MEMBER = "member"
    GUEST = "guest"
    BYE = "bye"
    UNKNOWN = "unknown"


class ReadName(NamedTuple):
    kind: NameKind
    #: A member's or a guest's name, tidied and without the mark of a guest. Otherwise empty.
    name: str

    @property
    def shown(self) -> str:
        """With a guest marked, so that nobody takes them for the member of that name."""
        is_unmarked = self.kind is NameKind.GUEST and not guest_in(self.name)
        return f"{self.name} (guest)" if is_unmarked else self.name


@lru_cache(maxsize=4096)
def read_name(text: str) -> ReadName:
    """What some text in a player's place stands for, be it in a record, a sheet or a form."""
    text = tidy_name(text)
    if _NOBODY_KNOWN.fullmatch(text):
        return ReadName(NameKind.UNKNOWN, "")
    if is_bye(text):
        return ReadName(NameKind.BYE, "")
    guest = guest_in(text)
    return ReadName(NameKind.GUEST, guest) if guest else ReadName(NameKind.MEMBER, text)


@lru_cache(maxsize=4096)
def name_letters(name: str) -> str:
    """A name without its macrons, spaces or punctuation."""
    return "".join(c for c in unicodedata.normalize("NFKD", name_key(name)) if c.isalnum())[:_LONGEST_COMPARED]


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def _initials(words: list[str]) -> list[str]:
    return [f"{word[0]}." if len(word) > 2 and word[0].isalpha() else word for word in words]


def _shortenings(most: int) -> list[Callable[[str], str]]:
    """Ways to fit a name in so many characters, the most readable first."""
    return [
        lambda name: " ".join([name.split()[0], *_initials(name.split()[1:])]),
        lambda name: name.split()[0],
        lambda name: _cut(" ".join([*_initials(name.split()[:-1]), name.split()[-1]]), most),
        lambda name: _cut(name, most),
        lambda name: _cut(name, most - most // 2) + name[-(most // 2) :].lstrip(),
    ]


def short_names(names: Iterable[str], most: int) -> dict[str, str]:
    """Each name in at most so many characters, and no two alike: `Margaret T.`, `M. Thomson`, `Marg… 2`."""
    names = sorted(set(names))
    short = {name: name for name in names if len(name) <= most or not name.strip()}
    ways = _shortenings(most)
    for turn, shorten in enumerate([*ways, ways[-1]]):
        # Against every name, so that a short form could not be read as someone else's; at last, against those left.
        forms = {name: shorten(name) for name in names if name.strip() and (turn < len(ways) or name not in short)}
        uses = Counter([*forms.values(), *(form for name, form in short.items() if form != forms.get(name))])
        short |= {
            name: form for name, form in forms.items() if name not in short and len(form) <= most and uses[form] == 1
        }
    rest = [name for name in names if name not in short]
    return short | {name: f"{_cut(name, most - len(str(n)) - 1)} {n}" for n, name in enumerate(rest, 1)}


def _is_mistyped(one: str, other: str) -> bool:
    """One letter added, dropped or changed, or two swapped. Short names differ that little without any slip."""
    short, long = sorted((one, other), key=len)
    at = next((index for index, letter in enumerate(short) if letter != long[index]), len(short))
    if len(long) != len(short):
        return len(long) >= 4 and at > 0 and short[at:] == long[at + 1 :]
    swapped = short[at : at + 2] == long[at : at + 2][::-1] and short[at + 2 :] == long[at + 2 :]
    return (swapped and len(long) >= 4) or (len(long) >= (5 if at else 7) and short[at + 1 :] == long[at + 1 :])


@lru_cache(maxsize=4096)
def _numbers_and_initials(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+|\b\w\b", name_key(name)))


def look_alike(name: str, other: str) -> bool:
    """Whether one name could be the other mistyped, shortened or without its macrons."""
    one, two = name_letters(name), name_letters(other)
    if one == two:
        return bool(one)
    # Numbers and initials are there to tell people apart.
    ours, theirs = _numbers_and_initials(name), _numbers_and_initials(other)
    if ours != theirs and ((ours and theirs) or any(map(str.isdigit, ours + theirs))):
        return False
    short, long = sorted((one, two), key=len)
    return (len(short) >= SHORTEST_NICKNAME and long.startswith(short)) or _is_mistyped(one, two)
