"""Read a list of entrants, one a line: `Ann`, `Ann & Bob`, `Stag` or `Stag: Ann, Bob, Cy`."""

import re
from collections.abc import Iterable, Iterator

from ukarec.archive.competitions import Entered, Participant
from ukarec.archive.events import PAIRS, PLAYERS, TEAMS
from ukarec.model import limits
from ukarec.model.errors import UkarecError, counted, quoted
from ukarec.model.names import NameKind, name_key, read_name, tidy_name
from ukarec.model.rules import Rules

_BETWEEN_NAMES = re.compile(r"[&,;/+\t]|\sand\s")


def side_size(rules: Rules, changes_partners: bool) -> int:
    """Raises for rules that a draw of that kind cannot seat."""
    if len(rules.sides) != 2:
        raise UkarecError("A draw seats two sides at a table, and these rules have three. Choose other rules.")
    if changes_partners and len(rules.seats) != 4:
        raise UkarecError(
            f"Partners change only in four-handed games, and these rules are for {len(rules.seats)}. Choose other "
            "rules, or a round robin, a Swiss or a knock-out."
        )
    return len(rules.sides[0])


def _participant(text: str) -> Participant:
    """Until they are enrolled, a member's key is their name."""
    kind, name = read_name(text)
    if kind in (NameKind.UNKNOWN, NameKind.BYE):
        raise UkarecError(f"{quoted(text.strip())} is not a name. Take it out: the draw gives any byes by itself.")
    return Participant(name, name if kind is NameKind.MEMBER else "")


def shown(player: Participant) -> str:
    return player.name if player.member or read_name(player.name).kind is NameKind.GUEST else f"{player.name} (guest)"


def _players(text: str) -> tuple[Participant, ...]:
    return tuple(_participant(name) for name in _BETWEEN_NAMES.split(text) if name.strip())


def _team(line: str) -> Entered:
    name, _, squad = line.partition(":")
    if len(players := _players(squad)) > limits.TEAM_MEMBERS:
        raise UkarecError(f"A squad has at most {limits.TEAM_MEMBERS} players. Shorten it.")
    _participant(name)
    return Entered(tidy_name(name), players, is_team=True)


def read_entrant(line: str, noun: str | None, size: int) -> Entered:
    """`noun` is players, pairs or teams. None takes a line with as many names as a side has seats for a pair."""
    if noun == PLAYERS:
        entrant = Entered(shown(player := _participant(line)), (player,))
    elif noun == TEAMS or (noun is None and (":" in line or len(_BETWEEN_NAMES.split(line)) != size)):
        entrant = _team(line)
    elif len(players := _players(line)) == size:
        entrant = Entered(" & ".join(map(shown, players)) if noun == PAIRS else tidy_name(line), players)
    else:
        example = " & ".join(("Ann", "Bob", "Cy")[:size])
        raise UkarecError(f'{quoted(line)} is not {counted(size, "name")}. Write it like "{example}".')
    if any(len(name) > limits.NAME_CHARACTERS for name in (entrant.label, *(one.name for one in entrant.players))):
        raise UkarecError(f"A name has at most {limits.NAME_CHARACTERS} characters. Put one entrant on each line.")
    return entrant


def _identities(entrant: Entered) -> Iterator[tuple[str, str]]:
    """A substitute may be in several squads, but nobody is in two pairs."""
    if entrant.is_team:
        yield f"team {name_key(entrant.label)}", entrant.label
    else:
        yield from ((name_key(one.member) or f"guest {name_key(one.name)}", shown(one)) for one in entrant.players)


def first_repeat(entrants: Iterable[Entered]) -> tuple[str, int, int] | None:
    """A name that is entered twice, and the two entrants' places in the list, from 0."""
    seen: dict[str, int] = {}
    for place, entrant in enumerate(entrants):
        for key, name in _identities(entrant):
            if key in seen:
                return name, seen[key], place
            seen[key] = place
    return None


def read_entrants(text: str, noun: str | None, size: int) -> list[Entered]:
    """Blank lines are passed over, and so are the quotes and empty cells of a list saved from a spreadsheet."""
    lines = {n: cell for n, line in enumerate(text.splitlines(), 1) if (cell := line.strip().strip(',;"\t').strip())}
    if len(lines) > limits.ENTRANTS:
        raise UkarecError(
            f"A draw takes up to {limits.ENTRANTS} entrants, and this has {len(lines):,}. Split the event."
        )
    entrants, numbers = [], list(lines)
    for number, line in lines.items():
        try:
            entrants.append(read_entrant(line[: limits.TEXT_CHARACTERS], noun, size))
        except UkarecError as error:
            raise UkarecError(f"Line {number}: {error}") from None
    if repeat := first_repeat(entrants):
        name, first, second = repeat
        as_teams = (
            " If those are teams, end each name with a colon."
            if noun is None and name != lines[numbers[second]]
            else ""
        )
        raise UkarecError(
            f"Line {numbers[second]}: {quoted(name)} is entered twice, first on line {numbers[first]}. Take one out, "
            f"or add an initial if they are two people.{as_teams}"
        )
    return entrants
