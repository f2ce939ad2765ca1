"""Read a list of entrants, one a line: `Ann`, `Ann & Bob`, `Stag` or `Stag: Ann, Bob, Cy`."""

import re
from collections.abc import Iterable, Iterator

from ukarec.archive.competitions import Entered, Participant
from ukarec.archive.events import PAIRS, PLAYERS, TEAMS
from ukarec.model import limits
from ukarec.model.errors import UkarecError, counted, listed, quoted
from ukarec.model.names import NameKind, name_key, read_name, tidy_name
from ukarec.model.rules import Rules

_BETWEEN_NAMES = re.compile(r"[&,;/+\t]|\sand\s")
_LIST_MARK = re.compile(r"^(?:[0-9]{1,3}[.)]|[-*•])\s+")
_HEADING = re.compile(r"(?i)(?:full )?(?:name|player|partner|pair|team|entrant|member)s?(?: names?| ?[1-3])?")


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
    if noun == PLAYERS and ("&" in line or "@" in line or line.count(",") > 1):
        raise UkarecError(
            f"{quoted(line)} is more than one player's name. Put one name on each line, and nothing else."
        )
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


def _entrant_lines(text: str, noun: str | None) -> dict[int, str]:
    """By number. Without comments, a heading, a list's marks, or a spreadsheet's quotes and empty cells."""
    cells = (_LIST_MARK.sub("", line.strip().strip(',;"\t').strip()) for line in text.splitlines())
    lines = {number: cell for number, cell in enumerate(cells, 1) if cell and not cell.startswith("# ")}
    first, second = ([name.strip('" ') for name in re.split("[,;\t]", line)] for line in [*lines.values(), "", ""][:2])
    if not _HEADING.fullmatch(first[0]) or _HEADING.fullmatch(second[0]) or first[1:] + second == [""]:
        return lines
    if first[1:] and (
        noun == PLAYERS or not all(heading.lower().startswith(("player", "partner")) for heading in first)
    ):
        raise UkarecError(f"Line {min(lines)}: This has the columns {listed(first)}. Keep only the entrants' names.")
    # An entrant may be called Team 1.
    return lines if not first[1:] and first[0][-1].isdigit() else dict(list(lines.items())[1:])


def read_entrants(text: str, noun: str | None, size: int) -> list[Entered]:
    lines = _entrant_lines(text, noun)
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
