"""Read a record as programs usually log it, at twice the speed, by leaving its hands as plain data."""

from functools import cache
from typing import Any

from pydantic import ValidationError
from pydantic_core import SchemaValidator, core_schema

from ukarec import limits
from ukarec.cards import MASK, SEATS
from ukarec.formats.native import keys_in
from ukarec.record import SIDES, USUAL_MOVES, Game

# Enough for the longest game, and few enough that pydantic's error for each could not fill the memory.
_MOST_KEYS = 20 * limits.HANDS


@cache
def _validator() -> SchemaValidator:
    """It takes less than the Hand model does, and never more."""
    seat, card = core_schema.literal_schema(list(SEATS)), core_schema.literal_schema(list(MASK))
    cards = core_schema.list_schema(card, max_length=limits.CARDS_IN_A_LIST, fail_fast=True)
    moves = core_schema.list_schema(core_schema.literal_schema(USUAL_MOVES), max_length=limits.MOVES)
    points = core_schema.dict_schema(core_schema.literal_schema(list(SIDES)), core_schema.int_schema(strict=True))
    required = {"dealer": seat, "turn_up": card, "moves": moves}
    optional = {"deal": core_schema.dict_schema(seat, cards), "kitty": cards, "points": points}
    fields = {
        key: core_schema.typed_dict_field(schema, required=key in required)
        for key, schema in (required | optional).items()
    }
    hands = core_schema.list_schema(
        core_schema.typed_dict_schema(fields, extra_behavior="forbid"), max_length=limits.HANDS, fail_fast=True
    )
    game = core_schema.typed_dict_schema({"hands": core_schema.typed_dict_field(hands)}, extra_behavior="allow")
    return SchemaValidator(game)


def read_usual(text: str) -> tuple[Game, list[Any]] | None:
    """The game without its hands, and the hands. None for any record that needs the full reader."""
    written_colons = text.count(":")
    if len(text) > limits.RECORD_CHARACTERS or written_colons > _MOST_KEYS:
        return None
    try:
        data = _validator().validate_json(text)
        hands = data.pop("hands")
        game = Game.model_validate(data)
    except ValidationError:
        return None
    # Every key has a colon, so a repeated key, which pydantic passes over, leaves one too many.
    colons = 1 + len(data) + (game.date.count(":") if game.date and game.date in text else 0)
    colons += len(game.players) + len(game.final_score or ()) + keys_in(game.extra)
    colons += len(data["rules"]) if isinstance(data["rules"], dict) else 0
    for hand in hands:
        colons += len(hand) + len(hand.get("deal", ())) + len(hand.get("points", ()))
    return (game, hands) if written_colons == colons and "format" in data and "version" in data else None
