"""Say what is wrong with a parsed JSON value as a record, and apply the options that change how it is read."""

import json
from functools import cache
from itertools import islice
from typing import Any

from pydantic import ValidationError

from ukarec.formats.entry import ReadOptions
from ukarec.model import limits
from ukarec.model.errors import UkarecError, quoted
from ukarec.model.problems import Problem, crowded_objects, problems_in
from ukarec.model.record import VERSION, Game, Hand
from ukarec.model.rules import parse_rules

_ENOUGH_ERRORS = 100
_START = f'A record starts with {{"format": "ukarec", "version": {VERSION}, ...'


def diagnose(data: Any, options: ReadOptions, is_long: bool) -> tuple[Game | None, list[Problem]]:
    """The game, if it can be read, and its problems. A long record is cut at its first errors, to save memory."""
    if not isinstance(data, dict):
        return None, [Problem((), f"Found {quoted(data)} where a game belongs. {_START}")]
    if data.get("format", "ukarec") != "ukarec" or not data.keys() & {"format", "rules", "players", "hands"}:
        return None, [
            Problem(("format",)[: "format" in data], f"This JSON is not a ukarec record or an EGN game. {_START}")
        ]
    if _has_half_a_character(data):
        return None, [Problem((), "Some text has half of a \\u surrogate pair, which is no character. Remove it.")]
    try:
        given = _with_rules(data, options)
    except UkarecError as error:
        return None, [Problem(("rules",), str(error))]
    if is_long:
        if crowded := next(crowded_objects(data, ("extra",)), None):
            return None, [crowded]
        given = _cut_after_enough_errors(given)
    try:
        game = Game.model_validate(given)
    except ValidationError as error:
        return None, problems_in(error, Game)
    for key in ("format", "version"):
        if key not in data:
            return None, [Problem((), f'The key "{key}" is missing. {_START}')]
    return game, schema_problems(data) if options.strict else []


def _cut_after_enough_errors(data: dict[str, Any]) -> dict[str, Any]:
    hands, errors = data.get("hands"), 0
    for number, hand in enumerate(hands[: limits.HANDS + 1] if isinstance(hands, list) else (), 1):
        try:
            Hand.model_validate(hand)
        except ValidationError as error:
            errors += error.error_count()
        if errors > _ENOUGH_ERRORS:
            return data | {"hands": data["hands"][:number]}
    return data


def _has_half_a_character(data: Any) -> bool:
    try:
        json.dumps(data, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        return True
    return False


def _with_rules(data: dict[str, Any], options: ReadOptions) -> dict[str, Any]:
    if "rules" not in data:
        return data | {"rules": options.rules} if options.rules else data
    try:
        stated = parse_rules(data["rules"])
    except UkarecError:
        return data
    return data | {"rules": options.rules_for(stated)}


@cache
def _validator() -> Any:
    import jsonschema

    from ukarec.model.schema import record_schema

    return jsonschema.Draft202012Validator(record_schema())


def schema_problems(data: dict[str, Any]) -> list[Problem]:
    """Where a record that could be read is not in the canonical spelling that the schema describes."""
    return [
        Problem(
            tuple(error.absolute_path),
            f"{quoted(error.instance)} is not as the JSON Schema has it. `ukarec convert` writes the canonical form.",
        )
        for error in islice(_validator().iter_errors(data), 10)
    ]
