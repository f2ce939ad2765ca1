"""The typed values that a front end hands to `app`, and how one is refused."""

from collections.abc import Collection
from typing import Annotated, TypeVar

from pydantic import BaseModel, ConfigDict, GetPydanticSchema
from pydantic_core import core_schema

from ukarec.model import limits
from ukarec.model.errors import UkarecError

#: The type of a pydantic error whose message is a remedy in our own words.
REMEDY = "remedy"
_DIGITS = r"^\s*-?[0-9]+\s*$"
_Value = TypeVar("_Value")


class InputModel(BaseModel):
    """Checks what can be told from the values alone. What depends on the game is checked where they are used."""

    model_config = ConfigDict(frozen=True)


class InvalidValueError(UkarecError):
    """What is wrong, by attribute. `score.NS` is one item of `score`, and "" is the input as a whole."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(" ".join(problems.values()))
        self.problems = problems


class ConflictError(UkarecError):
    """The input is sound, but the game is no longer as its sender saw it, or is not theirs to change."""


def require_one_of(allowed: Collection[_Value], value: _Value | None, attribute: str, remedy: str) -> _Value:
    if value is None or value not in allowed:
        raise InvalidValueError({attribute: remedy})
    return value


def with_remedy(remedy: str) -> GetPydanticSchema:
    """An annotation that gives this message for any value that does not fit its type."""
    return GetPydanticSchema(
        lambda kind, build: core_schema.custom_error_schema(build(kind), REMEDY, custom_error_message=remedy)
    )


def between(least: int, most: int, remedy: str = "", what: str = "") -> GetPydanticSchema:
    """An annotation for a whole number in this range. `what` is its name in a refusal, such as "a score"."""
    remedy = remedy or f"Give a whole number from {least:,} to {most:,}."
    # Left to itself, pydantic would take the score "0-7" for -7, and "1_0" for 10.
    digits = core_schema.union_schema([core_schema.int_schema(strict=True), core_schema.str_schema(pattern=_DIGITS)])
    number = core_schema.chain_schema([digits, core_schema.int_schema(ge=least, le=most)])
    schema = core_schema.custom_error_schema(
        number, REMEDY, custom_error_message=remedy, custom_error_context={"what": what}
    )
    return GetPydanticSchema(lambda *_: schema)


def _trimmed(most: int) -> GetPydanticSchema:
    return GetPydanticSchema(lambda *_: core_schema.str_schema(strip_whitespace=True, max_length=most))


ShortText = Annotated[str, _trimmed(limits.NAME_CHARACTERS)]
LongText = Annotated[str, _trimmed(limits.TEXT_CHARACTERS)]
