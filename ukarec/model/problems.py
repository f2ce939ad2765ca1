"""Say what pydantic refused in words for someone who does not program."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ukarec.model import limits
from ukarec.model.errors import UkarecError, closest, did_you_mean, listed, quoted
from ukarec.model.record import MisplacedError, NewerVersionError
from ukarec.model.rules import RulesError
from ukarec.model.spelling import TRIAL_BRANCH

_MOST_PROBLEMS = 10
_COUNTED_LISTS = {"hands": "hand", "moves": "move", "notes": "note", "lines": "line", "deals": "deal", "games": "game"}
_EXPECTED = {
    "string_type": "text in double quotes",
    "int_type": "a whole number, without quotes or a decimal point",
    "bool_type": "true or false, without quotes",
    "list_type": "a list in [square brackets]",
    "dict_type": "an object in {curly brackets}",
    "model_type": "an object in {curly brackets}",
    "model_attributes_type": "an object in {curly brackets}",
}


class Problem(NamedTuple):
    path: tuple[str | int, ...]
    message: str

    @property
    def text(self) -> str:
        """The message after its place: `Hand 3, move 7: ...`."""
        parts: list[str] = []
        for before, step in zip((None, *self.path), self.path, strict=False):
            if isinstance(step, str):
                parts.append(quoted(step, 40))
            elif before in _COUNTED_LISTS:
                parts[-1] = f"{_COUNTED_LISTS[str(before)]} {step + 1}"
            else:
                parts.append(f"item {step + 1}")
        place = ", ".join(parts)
        return f"{place[0].upper()}{place[1:]}: {self.message}" if place else self.message


def problems_in(error: ValidationError, model: type[BaseModel]) -> list[Problem]:
    """One problem for each cause, and not too many."""
    details = [detail for detail in error.errors(include_url=False) if TRIAL_BRANCH not in detail["loc"]]
    # A newer record may differ in any way, so nothing else said about it could be trusted.
    newer = [detail for detail in details if isinstance(detail.get("ctx", {}).get("error"), NewerVersionError)]
    details = newer or details[: _MOST_PROBLEMS * 5]
    # A misspelt key also leaves the right one missing.
    meant = {
        closest(str(detail["loc"][-1]), _keys_at(model, detail["loc"][:-1]))
        for detail in details
        if detail["type"] == "extra_forbidden"
    }
    problems = [_problem(one, model) for one in details if not (one["type"] == "missing" and one["loc"][-1] in meant)]
    if len(problems) > _MOST_PROBLEMS:
        more = Problem((), "There are more problems. Mend these and check again.")
        return [*problems[:_MOST_PROBLEMS], more]
    return problems


@contextmanager
def refused_in_words(model: type[BaseModel], place: str = "") -> Iterator[None]:
    """Raise pydantic's refusal of this model as our own error, with its first problem after `place`."""
    try:
        yield
    except ValidationError as error:
        raise UkarecError(place + problems_in(error, model)[0].text) from None


def crowded_objects(value: Any, free: tuple[str, ...], path: tuple[str | int, ...] = ()) -> Iterator[Problem]:
    """Objects with so many keys that an error for each would fill the memory. The `free` keys may hold anything."""
    if isinstance(value, dict) and len(value) > limits.KEYS_IN_AN_OBJECT:
        yield Problem(path, f"This is past the limit of {limits.KEYS_IN_AN_OBJECT} keys. Remove the unknown ones.")
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if item and isinstance(item, dict | list) and key not in free:
            yield from crowded_objects(item, free, (*path, key))


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and not get_args(annotation) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _keys_at(model: type[BaseModel], path: tuple[str | int, ...]) -> list[str]:
    models = [model]
    for step in path:
        fields = [inner.model_fields[step] for inner in models if step in inner.model_fields]
        models = [found for field in fields for found in _models_in(field.annotation)] or models
    return list(dict.fromkeys(key for inner in models for key in inner.model_fields))


def _problem(detail: ErrorDetails, model: type[BaseModel]) -> Problem:
    path = tuple(step for step in detail["loc"] if not str(step).startswith(("~", "[key]")))
    kind, context, value = detail["type"], detail.get("ctx", {}), detail["input"]
    if kind == "value_error":
        cause = context["error"]
        if isinstance(cause, MisplacedError):
            path = cause.path
        elif isinstance(cause, RulesError) and cause.key and isinstance(value, dict):
            path = (*path, cause.key)
        return Problem(path, str(cause))
    if kind == "extra_forbidden":
        keys = _keys_at(model, path[:-1])
        own = ' Data of your own goes under "extra".' if "extra" in keys else ""
        hint = did_you_mean(str(detail["loc"][-1]), keys) or f" The keys here are {listed(keys)}.{own}"
        return Problem(path, f"This version of ukarec does not know the key {quoted(detail['loc'][-1])}.{hint}")
    if kind == "missing":
        return Problem(path[:-1], f"The key {quoted(path[-1])} is missing. Add it.")
    if kind in ("too_long", "string_too_long"):
        unit = "entries" if kind == "too_long" else "characters"
        return Problem(path, f"This is past the limit of {context['max_length']:,} {unit}. Shorten or split it.")
    expected = _EXPECTED.get(kind) or {
        "literal_error": str(context.get("expected")).replace("'", '"'),
        "greater_than_equal": f"at least {context.get('ge')}",
        "less_than_equal": f"at most {context.get('le')}",
    }.get(kind)
    return Problem(path, f"Found {quoted(value)}, but expected {expected}." if expected else f"{detail['msg']}.")
