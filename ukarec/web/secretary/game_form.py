"""A game as the fields of a form."""

from collections.abc import Mapping
from typing import Any

from ukarec.app.games.typed_games import (
    DRAWN,
    PLAYED,
    Ending,
    ending_of,
    has_editable_summary,
    possible_endings,
    written_score,
)
from ukarec.formats.dates import parse_date
from ukarec.model.record import Game, Hand, Summary
from ukarec.web.form_models import TextParser
from ukarec.web.forms import Form

_ENDING_WORDS = {
    "played": "Played out",
    "time": "Called on time",
    "forfeit": "{} won by forfeit",
    "reported": "{} won; score not kept",
    "bye": "A bye",
    "tally": "Opponents not known",
}


def _ending_text(ending: Ending) -> str:
    return "" if ending == PLAYED else f"{ending.reason} {ending.winner or ''}".strip()


def _ending_words(ending: Ending, names: Mapping[str, str]) -> str:
    words = _ENDING_WORDS.get(ending.reason)
    if ending.reason == "tally" and ending.winner:
        result = DRAWN if ending.winner == DRAWN else "won" if ending.winner == next(iter(names)) else "lost"
        return f"Own card: {result}"
    if ending.winner:
        return (words or ending.reason.capitalize() + ", won by {}").format(names[ending.winner])
    return words if words and "{}" not in words else ending.reason.capitalize()


def ending_choices(game: Game, names: Mapping[str, str]) -> list[tuple[str, str]]:
    """The choices for the field `ended`, in words that call the sides by `names`."""
    return [(_ending_text(ending), _ending_words(ending, names)) for ending in possible_endings(game)]


def _hand_values(hand: Hand, sides: tuple[str, ...]) -> dict[str, Any]:
    values = {} if hand.gap else {"points": dict.fromkeys(sides) | (hand.points or {})}
    if has_editable_summary(hand):
        values |= (hand.summary or Summary()).model_dump(include={"maker", "trump", "alone", "tricks"})
    return values


def game_form(game: Game) -> Form:
    """A field for everything in `GameChanges` that this game has, as it stands."""
    sides = game.rules.sides
    return Form(
        game.model_dump(include={"date", "event", "round", "table", "notes"})
        | {
            "team": {side: team.name for side, team in (game.teams or {}).items()},
            "player": {seat: game.read_player(seat).shown or game.player_name(seat) for seat in game.players},
            "score": dict.fromkeys(sides) | written_score(game),
            "ended": _ending_text(ending_of(game)),
            "hand": {number: _hand_values(hand, sides) for number, hand in enumerate(game.hands, 1)},
        }
    )


def _number_or_name(text: str) -> int | str:
    text = text.strip()
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else text


def game_parsers(date_order: str | None) -> dict[str, TextParser]:
    return {
        "date": lambda text: parse_date(text, date_order),
        "round": _number_or_name,
        "table": _number_or_name,
        "ended": lambda text: Ending(*text.split(maxsplit=1)),
    }
