"""The lines that describe a whole game."""

from typing import Any

from ukarec.errors import UkarecError, quoted
from ukarec.formats.dates import parse_date
from ukarec.formats.textlog.layout import CLOSING_KEYS, OPENING_KEYS, Row
from ukarec.formats.textlog.people import People, read_players
from ukarec.formats.textlog.text import is_quoted, read_text, uncommented, whole_number
from ukarec.formats.textlog.values import read_extra, read_result, read_score
from ukarec.rules import Rules

#: Keys that are the game's wherever they stand.
GAME_KEYS = OPENING_KEYS | CLOSING_KEYS | {"start_score"}
_SEATS_KNOWN = {"known": True, "yes": True, "unknown": False, "not known": False, "no": False, "?": False}


def game_values(row: Row, rules: Rules, people: People, date_order: str | None) -> dict[str, Any]:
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
    if key in ("start_score", "final_score"):
        found = read_score(value, rules, people)
    elif key == "result":
        found = read_result(value, rules, people)
    elif key == "extra":
        found = read_extra(value, row.number)
    elif key in GAME_KEYS or (key == "note" and not row.detail):
        found = read_text(value)
    else:
        raise UkarecError(f'{quoted(row.text.strip())} belongs to a hand. Put a line such as "Hand 1" above it.')
    if found and key == "date":
        found = parse_date(found, date_order)
    elif found and key in ("round", "table") and not is_quoted(value):
        number = whole_number(found)
        found = found if number is None else number
    return {} if found is None else {"notes" if key == "note" else key: found}
