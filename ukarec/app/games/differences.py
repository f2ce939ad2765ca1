"""How one record of a game differs from another, in a secretary's words."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from ukarec.model.cards import SEAT_NAMES
from ukarec.model.errors import counted
from ukarec.model.record import Game, Hand

_SAID_APART = ("format", "version", "players", "hands")
_WORDS = {"final_score": "score", "partial_score": "score of one side", "result": "ending", "moves": "bids and cards"}
_LONGEST = 120


class Difference(NamedTuple):
    """`before` and `after` are empty where there was, or is, nothing."""

    what: str
    before: str
    after: str


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        if (
            value
            and all(type(item) is int for item in value.values())
            and all(key.isupper() or key.isdigit() for key in value)
        ):
            return "–".join(f"{points}{f' to {side}' * (len(value) == 1)}" for side, points in value.items())
        return ", ".join(f"{key.replace('_', ' ')} {_shown(item)}" for key, item in value.items() if item is not None)
    if isinstance(value, list):
        return ", ".join(map(_shown, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def _unlike(before: Any, after: Any) -> tuple[Any, Any]:
    """Two lists without their common start and end, or two objects without their common keys."""
    if isinstance(before, list) and isinstance(after, list):
        for end in (0, -1):
            while before and after and before[end] == after[end]:
                before, after = (items[1:] if end == 0 else items[:-1] for items in (before, after))
    elif isinstance(before, dict) and isinstance(after, dict) and all(key.islower() for key in before | after):
        keys = [key for key in before | after if before.get(key) != after.get(key)]
        return {key: before.get(key) for key in keys}, {key: after.get(key) for key in keys}
    return before, after


def _by_key(before: dict[str, Any], after: dict[str, Any], of: str = "") -> Iterator[Difference]:
    for key in before | after:
        if key not in _SAID_APART and before.get(key) != after.get(key):
            texts = map(_shown, _unlike(before.get(key), after.get(key)))
            was, now = (text if len(text) <= _LONGEST else text[:_LONGEST] + "…" for text in texts)
            yield Difference((of + _WORDS.get(key, key.replace("_", " "))).capitalize(), was, now)


def _hands(before: list[Hand], after: list[Hand]) -> Iterator[Difference]:
    if len(before) != len(after):
        yield Difference("Recorded", counted(len(before), "hand"), counted(len(after), "hand"))
    for number, (one, other) in enumerate(zip_longest(before, after), 1):
        if one and other and one != other:
            was, now = (hand.model_dump(exclude_defaults=True) for hand in (one, other))
            yield from _by_key(was, now, f"hand {number}, ")


def differences(before: Game, after: Game) -> list[Difference]:
    was, now = before.to_dict(), after.to_dict()
    seats = [seat for seat in was["players"] | now["players"] if was["players"].get(seat) != now["players"].get(seat)]
    found = []
    for seat in seats:
        names = [game.player_name(seat) or "" for game in (before, after)]
        if names[0] == names[1]:
            names = [_shown(record["players"].get(seat)) for record in (was, now)]
        found.append(Difference(SEAT_NAMES[seat] if after.seats_known else "Player", *names))
    return [*found, *_by_key(was, now), *_hands(before.hands, after.hands)]
