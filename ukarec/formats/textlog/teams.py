"""The Team and Loners lines, which a club's results have."""

import re
from collections.abc import Mapping
from typing import Any

from ukarec.formats.textlog.layout import LogLine
from ukarec.formats.textlog.people import SeatNames, masked, split_outside_quotes, written_name
from ukarec.formats.textlog.text import bounded, folded, read_text, uncommented, whole_number, words_of
from ukarec.model.errors import UkarecError, listed
from ukarec.model.rules import Rules

_MEMBERS = re.compile(r"\(members\b[\s:]*+([^()]*+)\)$", re.I)


def read_team(row: LogLine, rules: Rules) -> dict[str, Any]:
    """`Team NS: Red Barn (members Ann, Bob, Cy)`, by its side. `Team: none` says that there are none."""
    side, value = row.detail.upper(), bounded(row.value).strip()
    if not side and uncommented(value).lower() == "none":
        return {}
    if side not in rules.sides:
        raise UkarecError(
            f'Say which side the team is ({listed(rules.sides, "or")}), as in "Team {rules.sides[0]}: Tūī".'
        )
    if not (match := _MEMBERS.search(masked(value).rstrip())):
        return {side: {"name": read_text(value)}}
    members = split_outside_quotes(value[slice(*match.span(1))], re.compile(","))
    return {side: {"name": read_text(value[: match.start()]), "members": [read_text(name) or "" for name in members]}}


def written_teams(teams: Mapping[str, Mapping[str, Any]]) -> list[str]:
    lines = []
    for side, team in teams.items():
        members = ", ".join(map(written_name, team.get("members", ())))
        lines.append(f"Team {side}: {written_name(team.get('name'))}" + f" (members {members})" * bool(members))
    return lines or ["Team: none"]


def read_loners(value: str, people: SeatNames) -> dict[str, int]:
    """`Ann 2, Bob 0`."""
    found: dict[str, int] = {}
    for part in [] if uncommented(value).lower() == "none" else uncommented(value).split(","):
        *name, number = [folded(word) for word in words_of(part) if word != ":"] or [""]
        seats, length = people.find(name, 0)
        count = whole_number(number)
        if (
            not seats
            or length < len(name)
            or count is None
            or found.setdefault(people.only(seats, part), count) != count
        ):
            raise UkarecError('Give each player once, with the lone hands made, as in "Loners: North 2, East 0".')
    return found
