"""The JSON Schema of a record, generated from the models."""

import json
from functools import cache
from typing import Any

from ukarec import limits
from ukarec.record import DATE_PATTERN, VERSION, Game
from ukarec.rules import KEYS, PRESETS, Key, Rules


def _rule_schema(key: Key) -> dict[str, Any]:
    whole = {"type": "integer", "maximum": limits.POINTS}
    shapes: dict[str, dict[str, Any]] = {
        "choice": {"enum": list(key.choices)},
        "count": {**whole, "type": ["integer", "null"], "minimum": 1},
        "points": {**whole, "minimum": 0},
        "table": {"type": "array", "items": {**whole, "minimum": -limits.POINTS}, "minItems": 6, "maxItems": 6},
    }
    return {"description": key.meaning, **shapes[key.kind]}


def _table_schema(players: int) -> dict[str, Any]:
    """The seats and sides that a table of this size has."""
    presets = [name for name, values in PRESETS.items() if values["players"] == players]
    rules = Rules.of(presets[0])
    stated = {"properties": {"players": {"const": players}}, "required": ["players"]}
    implied = {"properties": {"preset": {"enum": presets}, "players": False}}
    some_sides = {"propertyNames": {"enum": list(rules.sides)}}
    all_sides = {**some_sides, "required": list(rules.sides)}
    hand = {"points": some_sides, "score_after": all_sides, "ruling": {"properties": {"points": some_sides}}}
    return {
        "if": {"properties": {"rules": {"anyOf": [stated, implied]}}},
        "then": {
            "properties": {
                "players": {"propertyNames": {"enum": list(rules.seats)}, "required": list(rules.seats)},
                "start_score": all_sides,
                "final_score": all_sides,
                "hands": {"items": {"properties": hand}},
            }
        },
    }


def _without_noise(node: Any, is_map: bool = False) -> Any:
    """Drop the titles and null defaults that pydantic adds, which only clutter an editor's hints."""
    if isinstance(node, list):
        return [_without_noise(item) for item in node]
    if not isinstance(node, dict):
        return node
    kept = {
        key: value
        for key, value in node.items()
        if is_map or not (key == "title" or (key == "default" and value is None))
    }
    return {key: _without_noise(value, key in ("properties", "$defs")) for key, value in kept.items()}


@cache
def record_schema() -> dict[str, Any]:
    schema = _without_noise(Game.model_json_schema())
    game, hand = schema["properties"], schema["$defs"]["Hand"]
    game["version"] = {
        "description": game["version"]["description"],
        "type": "integer",
        "minimum": 1,
        "maximum": VERSION,
    }
    game["date"]["anyOf"][0]["pattern"] = DATE_PATTERN
    game["rules"] |= {
        "properties": {
            "preset": {"description": "The named rules that the other keys change.", "enum": list(PRESETS)},
            **{name: _rule_schema(key) for name, key in KEYS.items()},
        },
        "required": ["preset"],
        "additionalProperties": False,
    }
    hand["if"] = {"properties": {"gap": {"const": True}}, "required": ["gap"]}
    hand["then"] = {"propertyNames": {"enum": ["gap", "score_after", "extra"]}}
    definitions = schema.pop("$defs")
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "ukarec game record",
        **schema,
        "required": ["format", "version", "rules", "players"],
        "allOf": [_table_schema(players) for players in KEYS["players"].choices],
        "$defs": definitions,
    }


def schema_text() -> str:
    return json.dumps(record_schema(), indent=2) + "\n"
