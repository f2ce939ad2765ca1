"""The lines that describe a whole game."""

from typing import Any

from ukarec.formats.adjustments import read_adjustment
from ukarec.formats.dates import parse_date
from ukarec.formats.textlog.layout import CLOSING_KEYS, OPENING_KEYS, LogLine
from ukarec.formats.textlog.people import SeatNames, read_players
from ukarec.formats.textlog.teams import read_loners, read_team
from ukarec.formats.textlog.text import is_quoted, read_text, uncommented, whole_number
from ukarec.formats.textlog.values import read_extra, read_result, read_score
from ukarec.model.errors import UkarecError, quoted
from ukarec.model.rules import Rules

#: Keys that are the game's wherever they stand.
GAME_KEYS = OPENING_KEYS | CLOSING_KEYS | {"start_score", "team"}
_SEATS_KNOWN = {"known": True, "yes": True, "unknown": False, "not known": False, "no": False, "?": False}


def game_values(row: LogLine, rules: Rules, people: SeatNames, date_order: str | None) -> dict[str, Any]:
    """The record's keys that a line outside any hand gives. The Rules line is read apart, before the others."""
    key, value = row.kind, row.value
    if key == "players":
        players, seats_known = read_players(value, rules.seats)
        return {"players": players} if seats_known else {"players": players, "seats_known": False}
    if key == "seats":
        if (known := _SEATS_KNOWN.get(" ".join(uncommented(value).lower().split()))) is None:
            raise UkarecError('Write "Seats: unknown" when only the partnerships are known. Names go after "Players:".')
        return {"seats_known": known}
    if key == "result" and not any(map(str.isalpha, uncommented(value))):
        key = "final_score"
    found: Any
    if key in ("start_score", "final_score", "partial_score"):
        found = read_score(value, rules, people)
    elif key == "team":
        return {"teams": read_team(row, rules)}
    elif key == "loners":
        found = read_loners(value, people)
    elif key == "result":
        found = read_result(value, rules, people)
    elif key == "adjustments":
        adjustment = read_adjustment(value, dict.fromkeys(rules.sides, ""))
        found = [adjustment | {"reason": read_text(adjustment["reason"]) or ""}]
    elif key == "extra":
        found = read_extra(value, row.number)
    elif key in GAME_KEYS or (key == "note" and not row.detail):
        found = _text_value(key, value, date_order)
    else:
        raise UkarecError(f'{quoted(row.text.strip())} belongs to a hand. Put a line such as "Hand 1" above it.')
    return {} if found is None else {"notes" if key == "note" else key: found}


def _text_value(key: str, value: str, date_order: str | None) -> str | int | None:
    """Free text, except that a date is read as one, and so is an unquoted round or table number."""
    text = read_text(value)
    if text and key == "kind":
        return text.lower()
    if text and key == "date":
        return parse_date(text, date_order)
    number = whole_number(text) if text and key in ("round", "table", "game_number") and not is_quoted(value) else None
    return text if number is None else number
