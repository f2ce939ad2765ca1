"""The JSON Schema of a record, generated from the models."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from ukarec.model import limits
from ukarec.model.cards import SEATS
from ukarec.model.record import CARD_PLAY_KEYS, DATE_PATTERN, KEYS_LEFT_OUT, VERSION, Game, Player
from ukarec.model.rules import KEYS, PRESETS, Key, Rules
from ukarec.model.spelling import whole_match


def _rule_schema(key: Key) -> dict[str, Any]:
    whole = {"type": "integer", "maximum": limits.POINTS}
    shapes: dict[str, dict[str, Any]] = {
        "choice": {"enum": list(key.choices)},
        "count": {**whole, "type": ["integer", "null"], "minimum": 1},
        "points": {**whole, "minimum": 0},
        "table": {"type": "array", "items": {**whole, "minimum": -limits.POINTS}, "minItems": 6, "maxItems": 6},
    }
    return {"description": key.meaning, **shapes[key.kind]}


def _empty(keys: Iterable[str]) -> dict[str, Any]:
    return {key: {"enum": [None, [], {}]} for key in keys}


def _kind_schemas() -> Iterator[dict[str, Any]]:
    """The keys that cannot go together."""
    for kind, keys in KEYS_LEFT_OUT.items():
        yield {
            "if": {"properties": {"kind": {"const": kind}}, "required": ["kind"]},
            "then": {"properties": _empty(keys)},
        }
    partial = {"properties": {"partial_score": {"type": "object"}}, "required": ["partial_score"]}
    yield {"if": partial, "then": {"properties": _empty(("hands", "final_score"))}}


def _table_schema(players: int) -> dict[str, Any]:
    """The seats and sides that a table of this size has."""
    presets = [name for name, values in PRESETS.items() if values["players"] == players]
    rules = Rules.of(presets[0])
    seats, sides = list(rules.seats), list(rules.sides)
    stated = {"properties": {"players": {"const": players}}, "required": ["players"]}
    implied = {"properties": {"preset": {"enum": presets}, "players": False}}
    some_sides = {"type": ["object", "null"], "propertyNames": {"enum": sides}}
    all_sides = {**some_sides, "minProperties": len(sides)}
    ruling = {"type": ["object", "null"], "properties": {"points": some_sides}}
    keys = {"points": some_sides, "score_after": all_sides, "ruling": ruling}
    hand = {"type": "object", "properties": keys | ({} if rules.has_card_play else _empty(CARD_PLAY_KEYS))}
    return {
        "if": {"properties": {"rules": {"type": "object", "anyOf": [stated, implied]}}},
        "then": {
            "properties": {
                "players": {"type": "object", "propertyNames": {"enum": seats}, "minProperties": len(seats)},
                "start_score": all_sides,
                "final_score": all_sides,
                "partial_score": some_sides,
                "teams": some_sides,
                "adjustments": {"type": "array", "items": {"type": "object", "properties": {"side": {"enum": sides}}}},
                "loners": {"type": ["object", "null"], "propertyNames": {"enum": seats}},
                "hands": {"type": "array", "items": hand},
            }
        },
    }


def _without_noise(node: Any, is_map: bool = False) -> Any:
    """Drop the titles and needless defaults that pydantic adds, which only clutter an editor's hints."""
    if isinstance(node, list):
        return [_without_noise(item) for item in node]
    if not isinstance(node, dict):
        return node
    kept = {
        key: value
        for key, value in node.items()
        if is_map or not (key == "title" or (key, value) in (("default", None), ("additionalProperties", True)))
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
    game["date"]["anyOf"][0] |= whole_match(DATE_PATTERN)
    game["format"].pop("enum", None)
    name = {"maxLength": limits.NAME_CHARACTERS, "type": "string"}
    game["players"] = {
        "description": game["players"]["description"],
        "type": "object",
        "propertyNames": {"enum": list(SEATS)},
        "additionalProperties": {"anyOf": [name, {"$ref": "#/$defs/Player"}, {"type": "null"}]},
    }
    schema["$defs"]["Player"] = _without_noise(Player.model_json_schema())
    # Which sides and seats these may name depends on the table. Versions of pydantic differ in what they say of them.
    for key in ("teams", "loners"):
        game[key]["anyOf"][0].pop("propertyNames", None)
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
        "allOf": [*map(_table_schema, KEYS["players"].choices), *_kind_schemas()],
        "$defs": definitions,
    }


def schema_text() -> str:
    return json.dumps(record_schema(), indent=2) + "\n"
