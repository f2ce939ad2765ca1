"""The kinds of value that a record is made of."""

import math
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, GetPydanticSchema
from pydantic_core import core_schema

from ukarec.model import limits
from ukarec.model.cards import COMPASS, MASK, SEATS, SIX_SEATS, TRUMPS, parse_card, parse_seat
from ukarec.model.errors import UkarecError
from ukarec.model.moves import CARD_PATTERN, MOVE_PATTERN, NO_SIX_HANDED_PLAY, parse_move
from ukarec.model.spelling import SPELLED_MEMBERS, either, one_of, spelled, whole_match

SIDES = ("NS", "EW", "N", "E", "S", "135", "246")


def validated_by(check: Callable[[Any], Any]) -> GetPydanticSchema:
    return GetPydanticSchema(lambda kind, build: core_schema.no_info_after_validator_function(check, build(kind)))


_CONTAINERS, _SCALARS = (dict, list), (str, int, float, type(None))


def _plain_json(value: Any, depth: int = 1) -> Any:
    if depth > limits.NESTING:
        raise UkarecError(f"It is nested past the limit of {limits.NESTING} levels. Flatten it.")
    if isinstance(value, dict) and not all(isinstance(key, str) for key in value):
        raise UkarecError("It has a key that is not text, which JSON cannot. Write every key as text.")
    if isinstance(value, _CONTAINERS):
        for inner in value.values() if isinstance(value, dict) else value:
            _plain_json(inner, depth + 1)
    elif isinstance(value, float) and not math.isfinite(value):
        raise UkarecError("It holds NaN or an infinite number, which JSON cannot. Write null or text instead.")
    elif not isinstance(value, _SCALARS):
        raise UkarecError(f"It holds a {type(value).__name__}, which JSON cannot. Write text instead.")
    return value


def _parse_holder(text: str) -> str:
    """The seat of someone who holds cards."""
    if text in SIX_SEATS:
        raise UkarecError(f"{NO_SIX_HANDED_PLAY} At any other table, a seat is N, E, S or W.")
    return parse_seat(text)


def whole(least: int, most: int) -> Any:
    return Field(strict=True, ge=least, le=most)


_COMMON_ACTIONS = [
    "pass",
    *(call + alone for call in ("order", *(f"call {trump}" for trump in TRUMPS)) for alone in ("", " alone")),
    *(f"{verb} {card}" for verb in ("play", "discard") for card in MASK),
]
_COMMON_MOVES = [f"{seat} {action}" for seat in COMPASS for action in _COMMON_ACTIONS]
_TEXT_OR_OTHER = GetPydanticSchema(
    lambda kind, build: either(*(build(member) for member in kind.__args__)),
)

Seat = Annotated[str, spelled(SEATS, parse_seat, {"enum": list(SEATS)})]
Holder = Annotated[str, spelled(COMPASS, _parse_holder, {"enum": list(COMPASS)})]
Side = Annotated[str, one_of(SIDES, "a side")]
Card = Annotated[
    str, spelled(MASK, parse_card, {**whole_match(CARD_PATTERN), "examples": ["JS", "TH", "JK", "??", "?H"]})
]
MoveText = Annotated[
    str,
    spelled(
        _COMMON_MOVES,
        lambda text: parse_move(text).text,
        {**whole_match(MOVE_PATTERN), "examples": ["E pass", "S order", "S call H alone", "N discard QD", "E play 9D"]},
    ),
]
Name = Annotated[str, Field(max_length=limits.NAME_CHARACTERS)]
Text = Annotated[str, Field(max_length=limits.TEXT_CHARACTERS)]
Label = Annotated[Annotated[int, whole(0, 10**9)] | Name, _TEXT_OR_OTHER]
Cards = Annotated[list[Card], Field(max_length=limits.CARDS_IN_A_LIST), SPELLED_MEMBERS]
Moves = Annotated[list[MoveText], Field(max_length=limits.MOVES), SPELLED_MEMBERS]
MoveNumber = Annotated[int, whole(1, limits.MOVES)]
Score = Annotated[dict[Side, Annotated[int, whole(-limits.POINTS, limits.POINTS)]], SPELLED_MEMBERS]
Extra = Annotated[dict[str, Any], validated_by(_plain_json)]

EXTRA_MEANING = "Any JSON object. It is never interpreted, and is kept through every round trip."


class Model(BaseModel):
    # Only the models in use are compiled, which shortens start-up.
    model_config = ConfigDict(extra="forbid", defer_build=True)
