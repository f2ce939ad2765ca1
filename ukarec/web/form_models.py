"""Turn a form's fields into a pydantic model, and a model back into fields.

A field is named after its attribute. `score_NS` and `score-NS` are both the item `NS` of the attribute `score`.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ukarec.app.inputs import REMEDY, InvalidValueError
from ukarec.model.errors import UkarecError, quoted
from ukarec.model.spelling import TRIAL_BRANCH

ModelT = TypeVar("ModelT", bound=BaseModel)
#: Reads a field whose text has a notation of its own, such as a date or a list. It may raise UkarecError.
TextParser = Callable[[str], object]

_BEFORE_AN_ITEM = re.compile("-|_(?=[A-Z0-9])")
_DEEPEST_PATH = 4


def model_from(model: type[ModelT], texts: Mapping[str, str | None], parsers: Mapping[str, TextParser]) -> ModelT:
    """Raises InvalidValueError. Fields that the model has no attribute for are ignored."""
    attributes = model.model_fields
    # None, unlike a missing value, is refused with the remedy that its type gives.
    data: dict[str, Any] = {name: None for name, field in attributes.items() if field.is_required()}
    sent, problems = set(), {}
    for name, text in texts.items():
        path = tuple(_BEFORE_AN_ITEM.split(name, _DEEPEST_PATH))
        if path[0] not in attributes:
            continue
        sent.add(path)
        try:
            _put(data, path, parsers[name](text) if text and name in parsers else text)
        except UkarecError as error:
            problems[".".join(path)] = str(error)
    try:
        value = model.model_validate(data)
    except ValidationError as error:
        for detail in error.errors():
            if TRIAL_BRANCH not in detail["loc"]:
                problems.setdefault(_attribute_at(detail, sent), _in_plain_words(detail))
    if problems:
        raise InvalidValueError(problems)
    return value


def _put(data: dict[str, Any], path: tuple[str, ...], value: object) -> None:
    for key in path[:-1]:
        if not isinstance(data.get(key), dict):
            data[key] = {}
        data = data[key]
    data[path[-1]] = value


def _attribute_at(detail: ErrorDetails, sent: set[tuple[str, ...]]) -> str:
    """An error's location can go deeper than its field, as to one card of a pile."""
    path = tuple(map(str, detail["loc"]))
    while len(path) > 1 and path not in sent:
        path = path[:-1]
    return ".".join(path)


def _in_plain_words(detail: ErrorDetails) -> str:
    context, typed = detail.get("ctx", {}), detail["input"]
    if isinstance(context.get("error"), UkarecError):
        return str(context["error"])
    if detail["type"] == "string_too_long":
        return f"That is past the limit of {context['max_length']:,} characters. Shorten it."
    remedy = detail["msg"] if detail["type"] == REMEDY else "Choose one of the choices on the page."
    verdict = f"is not {context['what']}" if context.get("what") else "will not do"
    return f"{quoted(typed.strip(), 20)} {verdict}. {remedy}" if isinstance(typed, str) else remedy


def fields_from(values: Mapping[Any, Any], separator: str, prefix: str = "") -> Iterator[tuple[str, str]]:
    """The name and text of a field for each of these values. A list becomes words, and True a ticked box."""
    for key, value in values.items():
        name = f"{prefix}{key}"
        if isinstance(value, dict):
            yield from fields_from(value, separator, name + separator)
        elif isinstance(value, list):
            yield name, " ".join(map(str, value))
        elif value is None or isinstance(value, bool):
            yield name, "yes" if value else ""
        else:
            yield name, str(value)
