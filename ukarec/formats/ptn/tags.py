"""The syntax of Trickster's PTN: bridge-style tags, some with rows of text below them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ukarec.formats.source import Unreadable
from ukarec.model import limits
from ukarec.model.cards import COMPASS, JOKER, SEATS, parse_card, parse_seat
from ukarec.model.errors import UkarecError, quoted

_TAG = re.compile(r"\[\s*([A-Za-z]\w*)\s*(.*)")
_OPENING = re.compile(r"%\s*P[TB]N\b", re.IGNORECASE)
_REPEATABLE = ("cardsadded", "cardsremoved", "cardspassed", "note")
_RANK = "10|[789TJQKA?]"
_CARD = re.compile(rf"[CDHS♣♦♥♠?](?:{_RANK})|(J[HLK])|\S")


@dataclass
class Tag:
    name: str
    value: str
    line: int
    rows: list[tuple[int, str]] = field(default_factory=list)


@dataclass
class Tags:
    """One export. `trouble` is its first line that could not be read."""

    line: int
    tags: list[Tag] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    trouble: Unreadable | None = None

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def all(self, name: str) -> list[Tag]:
        """The tags of this name that say something."""
        return [tag for tag in self.tags if tag.name.lower() == name.lower() and (tag.value.strip("?- ") or tag.rows)]

    def get(self, name: str) -> Tag | None:
        return next(iter(self.all(name)), None)

    def value(self, name: str) -> str:
        return tag.value if (tag := self.get(name)) else ""

    def add(self, number: int, line: str, tag: Tag | None) -> None:
        if len(self.lines) >= limits.PTN_LINES or len(line) > limits.TEXT_CHARACTERS:
            limit = f"{limits.PTN_LINES} lines of {limits.TEXT_CHARACTERS:,} characters"
            self.trouble = self.trouble or Unreadable(f"This hand is past the limit of {limit}. Check it.", number)
            return
        self.lines.append(line)
        if tag:
            self.tags.append(tag)
        elif not line or line.startswith(("%", ";", "#", "```")) or not (self.tags or line.startswith("[")):
            # A remark, a title above the tags, or the fence that a forum puts round them.
            return
        elif self.tags and self.tags[-1].name.lower() in ("auction", "play") and not line.startswith("["):
            self.tags[-1].rows.append((number, line))
        else:
            message = f'{quoted(line)} is not a tag, a bid or a trick. Write a tag like [Dealer "S"], or remove it.'
            self.trouble = self.trouble or Unreadable(message, number)


def _tag(number: int, line: str) -> Tag | None:
    if not (found := _TAG.fullmatch(line)):
        return None
    # Exports sometimes lack the closing bracket.
    value = found[2].removesuffix("]").strip()
    value = value[1:] if value.startswith(('"', "“")) else value
    value = value[:-1] if value.endswith(('"', "”")) else value
    return Tag(found[1], re.sub(r'\\(["\\])', r"\1", value), number)


def exports(lines: Iterable[tuple[int, str]]) -> Iterator[Tags]:
    """Each export in a file. The next starts at its `% PTN` line, or else where a tag comes round again."""
    current: Tags | None = None
    for number, written in lines:
        line = written.replace("\ufeff", "").strip()
        tag = _tag(number, line)
        repeats = tag and current and tag.name.lower() not in _REPEATABLE and current.get(tag.name)
        if current and current.tags and (repeats or _OPENING.match(line)):
            yield current
            current = None
        if line or (current and current.lines[-1:] != [""]):
            current = current or Tags(number)
            current.add(number, line, tag)
    if current and (current.tags or current.trouble):
        yield current


@contextmanager
def at(tag: Tag) -> Iterator[None]:
    """Place whatever is wrong at a tag's line."""
    try:
        yield
    except UkarecError as error:
        raise Unreadable(f"{tag.name}: {error}", tag.line) from None


def seat_and_rest(value: str) -> tuple[int, str]:
    seat, colon, rest = value.partition(":")
    if not colon:
        raise UkarecError(f'{quoted(value)} does not start with a seat. Write it like "S:...".')
    return SEATS.index(parse_seat(seat)), rest


def parse_cards(text: str) -> list[str]:
    """Cards written suit first and run together, such as `S9DK`."""
    cards = []
    for found in _CARD.finditer(text.upper().replace("\ufe0f", "")):
        if len(found[0]) == 1:
            raise UkarecError(f"{quoted(text)} is not a list of cards. Write each suit first, such as S9 or DK.")
        cards.append(JOKER if found[1] else parse_card(found[0]))
    return cards


def parse_deal(value: str) -> dict[str, list[str]]:
    """Four hands clockwise from a seat, each as spades.hearts.diamonds.clubs. A fifth group is the joker."""
    first, rest = seat_and_rest(value)
    hands = rest.upper().split()
    if len(hands) != len(COMPASS):
        raise UkarecError(
            f"There are {len(hands)} hands, and ukarec reads Trickster's four-player games only. "
            "Write - for a hand that is not known, or type another game as a text log."
        )
    deal = {}
    for seat, hand in zip(COMPASS[first:] + COMPASS[:first], hands, strict=True):
        suits = hand.split(".")
        if hand == "-":
            continue
        if len(suits) not in (4, 5):
            raise UkarecError(f"{quoted(hand)} is not a hand. Write spades.hearts.diamonds.clubs, such as Q.AQ..J9.")
        ranks = (re.findall(rf"{_RANK}|\S", held) for held in suits)
        cards = [parse_card(rank + suit) for suit, held in zip("SHDC", ranks, strict=False) for rank in held]
        deal[seat] = cards + [JOKER] * any(suits[4:])
    return deal
