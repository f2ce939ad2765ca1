"""The Players line, and telling which seat a name means."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from ukarec.formats.textlog.layout import OTHER, row_of
from ukarec.formats.textlog.text import QUOTED, bounded, folded, is_quoted, json_text, read_text, words_of
from ukarec.formats.textlog.vocabulary import card_named, has_a_meaning
from ukarec.model import limits
from ukarec.model.cards import COMPASS, COMPASS_NAMES, SEAT_NAMES, SIX_SEATS
from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.model.names import tidy_name
from ukarec.model.record import Player

Key = tuple[str, ...]

SEAT_WORDS = {word.lower(): seat for seat, name in COMPASS_NAMES.items() for word in (seat, name)}
_LONGEST_LABEL = 40
_NO_FIRST_NAMES = frozenset({"the", "and", "dealer", "someone", "no", "all"})
_PLAIN_NAME = re.compile(r"[^\W\d_]\w*(?:(?:[ '’-]|\. )\w+)*\.?")
_MASKED = re.compile(rf"{QUOTED}|(#.*)|[\"“].*", re.DOTALL)
_SEAT = "north|east|south|west|[nesw]"
_SEAT_FIRST = re.compile(rf"({_SEAT})(?:\s*[:=]\s*|\s+)", re.I)
_SEAT_LAST = re.compile(rf"\(({_SEAT})\)$", re.I)
_ID = re.compile(r"\(id\b[\s:]*+([^()]*+)\)$", re.I)
_REMARK = re.compile(r"\w ?\?$|\([^()]* [^()]*\)$")
_GUEST = re.compile(r"\(guest\)$", re.I)
_VERSUS = re.compile(r"\s(?:v|vs|versus|against)\.?\s", re.I)
_PARTNERS = re.compile(r"[&+/,]|\sand\s", re.I)
_LISTS = (re.compile(r"[,;]"), re.compile(r",\s*+and\s|[,;\t/&]|\sand\s", re.I), re.compile(r"\s"))


@lru_cache(maxsize=1024)
def _key(name: str) -> Key:
    return tuple(map(folded, words_of(name)))


@lru_cache(maxsize=1024)
def _without_accents(key: Key) -> Key:
    return tuple("".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)) for word in key)


def _spellings(names: Mapping[str, str]) -> tuple[dict[Key, set[str]], dict[Key, set[str]]]:
    """The seats that each whole name could mean, and each shorter or plainer spelling."""
    whole: dict[Key, set[str]] = {}
    short: dict[Key, set[str]] = {}
    for seat, name in names.items():
        if key := _key(name):
            whole.setdefault(key, set()).add(seat)
            first = () if key[0] in _NO_FIRST_NAMES or card_named(key[0]) else key[:1]
            for spelling in (first, _without_accents(first), _without_accents(key)):
                short.setdefault(spelling, set()).add(seat)
    return whole, short


class SeatNames:
    """Who sits where. A whole name comes first, then a seat, then a first name or a name without its macrons."""

    def __init__(self, players: Mapping[str, Any]) -> None:
        self.names = {seat: _name_of(player) for seat, player in players.items()}
        whole, short = _spellings(self.names)
        seats: dict[Key, set[str]] = {(word,): {seat} for word, seat in SEAT_WORDS.items() if seat in players}
        marked = {("@" + word,): seat for (word,), seat in seats.items()}
        for seat in players.keys() & SIX_SEATS:
            seats["seat", seat] = marked["@" + seat,] = {seat}
        self._seats = short | seats | whole | marked
        self._lengths = sorted({len(key) for key in self._seats if key}, reverse=True)
        self.first_words = {key[0] for key in self._seats if key}
        self.seats = tuple(players)
        first_names = {key[0] for key in (*whole, *short) if key}
        self.has_names_like_words = any(
            has_a_meaning(word) or word in SEAT_WORDS or not word.isalpha() for word in first_names
        )
        self._openers = {
            name + " ": f"@{seat} " for seat, name in self.names.items() if whole.get(_key(name)) == {seat}
        }

    def with_seats_for_names(self, text: str) -> str:
        """The text with `@N` for each whole name, spelt as it is listed, that starts it or follows a comma."""
        text = ", " + text
        for name, seat in self._openers.items():
            if name in text:
                text = text.replace(", " + name, ", " + seat)
        return text[2:]

    def find(self, words: Sequence[str], at: int) -> tuple[set[str], int]:
        """The seats that the folded words from `at` could name, and how many words that takes."""
        if at < len(words) and words[at] in self.first_words:
            # A full stop is part of a name such as "J. R.", and a comma is not.
            places = [place for place in range(at, min(at + 2 * self._lengths[0], len(words))) if words[place] != "."]
            for length in self._lengths:
                if seats := length <= len(places) and self._seats.get(tuple(words[p] for p in places[:length])):
                    return seats, places[length - 1] + 1 - at
        return set(), 0

    def only(self, seats: set[str], typed: str) -> str:
        if len(seats) > 1:
            choices = listed([self.label(seat) for seat in self.names if seat in seats], "or")
            raise UkarecError(f"{quoted(typed)} could be more than one player. Write {choices}.")
        return next(iter(seats))

    def label(self, seat: str) -> str:
        """What to call a seat in a message."""
        is_only_theirs = self._seats.get(_key(self.names[seat])) == {seat} and _key(self.names[seat])
        return tidy_name(self.names[seat]) if is_only_theirs else self.written(seat)

    def written(self, seat: str) -> str:
        """What to write for a seat: its player's name, unless that could be read as anything else."""
        name = tidy_name(self.names[seat])
        key = _key(name)
        is_safe = not any(has_a_meaning(word) or word in SEAT_WORDS for word in key)
        is_safe = is_safe and not re.match(r"(?i)(hand|deal|game|trick|t|no)[\Wno]*\d", name)
        is_safe = is_safe and row_of(0, f"{name} holds 7?").kind == OTHER
        if is_safe and len(name) <= _LONGEST_LABEL and _PLAIN_NAME.fullmatch(name) and self._seats.get(key) == {seat}:
            return name
        return SEAT_NAMES[seat] if self._seats[_key(SEAT_NAMES[seat])] == {seat} else "@" + seat


@lru_cache(maxsize=8)
def unnamed_seats(seats: tuple[str, ...]) -> SeatNames:
    return SeatNames(dict.fromkeys(seats))


def _name_of(player: Any) -> str:
    return player.name if isinstance(player, Player) else player["name"] if isinstance(player, dict) else player or ""


def masked(text: str) -> str:
    """The text without its comment, and with quoted parts blotted out so that their punctuation splits nothing."""
    return _MASKED.sub(lambda match: "" if match[1] else "_" * len(match[0]), text)


def split_outside_quotes(text: str, separator: re.Pattern[str]) -> list[str]:
    mask = masked(text)
    edges = [0, *(edge for match in separator.finditer(mask) for edge in match.span()), len(mask)]
    return [part for start, end in zip(edges[::2], edges[1::2], strict=True) if (part := text[start:end].strip())]


def read_player(text: str) -> Any:
    if guest := _GUEST.search(masked(text).rstrip()):
        player = read_player(text[: guest.start()])
        return (player if isinstance(player, dict) else {"name": player or ""}) | {"guest": True}
    match = _ID.search(masked(text).rstrip())
    name = read_text(text[: match.start()] if match else text)
    if name and not is_quoted(text) and _REMARK.search(name) and not match:
        raise UkarecError(f'{quoted(name)} has a remark in it. Put that after "Note:", or the whole name in quotes.')
    if len(name or "") > limits.NAME_CHARACTERS:
        raise UkarecError(
            f"The name {quoted(name)} is past the limit of {limits.NAME_CHARACTERS} characters. Shorten it."
        )
    return {"name": name or "", "id": read_text(text[slice(*match.span(1))])} if match else name


def read_players(value: str, seats: Sequence[str]) -> tuple[dict[str, Any], bool]:
    """The players by seat, and whether their seats are known: `A & B vs C & D` gives only the partnerships."""
    sides = [split_outside_quotes(side, _PARTNERS) for side in split_outside_quotes(bounded(value), _VERSUS)]
    by_commas = split_outside_quotes(value, _LISTS[0])
    if len(sides) == 1 and len(by_commas) == 2:
        sides = [split_outside_quotes(pair, _PARTNERS) for pair in by_commas]
    if len(seats) >= len(COMPASS) and [len(side) for side in sides] == [len(seats) // 2] * 2:
        return dict(zip([*seats[::2], *seats[1::2]], map(read_player, sides[0] + sides[1]), strict=True)), False
    separators = _LISTS[:-1] if len(by_commas) > 1 else (_VERSUS, *_LISTS)
    splits = (split_outside_quotes(value, separator) for separator in separators)
    parts = next((parts for parts in splits if len(parts) == len(seats)), None)
    if parts is None:
        named = len(split_outside_quotes(value, _LISTS[1]))
        raise UkarecError(
            f"These rules are for {len(seats)} players, but the line names {named}. "
            "List them clockwise from North with commas between, and ? for a name that is not known."
        )
    parts[-1] = parts[-1].removeprefix("and ")
    by_seat = dict(filter(None, map(_with_seat, parts)))
    if by_seat.keys() != set(seats):
        by_seat = dict(zip(seats, parts, strict=True))
    return {seat: read_player(by_seat[seat]) for seat in seats}, True


def _with_seat(part: str) -> tuple[str, str] | None:
    if match := _SEAT_FIRST.match(part):
        return match[1][0].upper(), part[match.end() :]
    if match := _SEAT_LAST.search(part):
        return match[1][0].upper(), part[: match.start()]
    return None


def written_name(text: str | None) -> str:
    if text is None:
        return "?"
    words = text.lower().replace(".", "").split()
    misleads = {"and", "v", "vs", "versus", "against"} & set(words) or _SEAT_FIRST.match(text)
    plain = re.fullmatch(r"\w[\w '’.-]*", text) and text == tidy_name(text) and not misleads
    return text if plain else json_text(text)


def written_player(player: str | Player | None) -> str:
    if not isinstance(player, Player):
        return written_name(player)
    has_id = player.id is not None or not player.guest
    return written_name(player.name) + f" (id {written_name(player.id)})" * has_id + " (guest)" * player.guest
