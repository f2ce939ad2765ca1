"""Read a parsed JSON value as a record the slow way, which can say what is wrong with it."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from pydantic import ValidationError

from ukarec import limits
from ukarec.errors import UkarecError, quoted
from ukarec.formats.entry import ReadOptions
from ukarec.formats.problems import Problem, crowded_objects, problems_in
from ukarec.record import VERSION, Game, Hand
from ukarec.rules import parse_rules

_ENOUGH_ERRORS = 100
_START = f'A record starts with {{"format": "ukarec", "version": {VERSION}, ...'


def diagnose(data: Any, options: ReadOptions, is_long: bool) -> tuple[Game | None, list[Problem]]:
    """pydantic lists every error at a kilobyte each, so a record that `is_long` is first looked at in parts."""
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
        problems = problems_in(error, Game)
        # A newer record may differ in any way, so nothing else said about it could be trusted.
        newer = [problem for problem in problems if "Upgrade ukarec" in problem.message]
        return None, newer or problems
    problems = [
        Problem((), f'The key "{key}" is missing. {_START}') for key in ("format", "version") if key not in data
    ]
    problems += _seats_given_twice(data, game, ())
    if problems:
        return None, problems[:1]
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


def _seats_given_twice(written: Any, read: Any, path: tuple[str | int, ...]) -> Iterator[Problem]:
    """Keys such as "n" and "N", which differ in the text and are the same once read."""
    if isinstance(written, list):
        for index, (item, value) in enumerate(zip(written, read, strict=True)):
            yield from _seats_given_twice(item, value, (*path, index))
    elif isinstance(written, dict) and isinstance(read, dict):
        if len(read) < len(written):
            yield Problem(path, f"A key is repeated in another spelling: {quoted(list(written))}. Keep the right one.")
    elif isinstance(written, dict) and path != ("rules",):
        for key, item in written.items():
            yield from _seats_given_twice(item, getattr(read, key), (*path, key))


@cache
def _validator() -> Any:
    import jsonschema

    from ukarec.schema import record_schema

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
