"""Who played: from columns of seats, numbered players, pairs or teams."""

import re

from ukarec.formats.sheets.cells import parse_flag, parse_name, says_nothing, split_pair
from ukarec.formats.sheets.draft import Draft
from ukarec.formats.sheets.lines import SheetLine, sameness
from ukarec.formats.sheets.roster import WrittenSide
from ukarec.model.cards import SEATS
from ukarec.model.errors import Suggestion, quoted
from ukarec.model.names import is_bye, name_key

_SIX = Suggestion("rules", ("six-handed",))
_A_SQUAD = "A side with more names than seats is taken as a squad, and who played is not known. If all did, say so."
_PLAYERS = [*(f"seat {seat}" for seat in SEATS), *(f"player {n}" for n in range(1, 7)), "third 1", "third 2"]


def read_sides(draft: Draft) -> None:
    first, rules = draft.lines[0], draft.rules
    by_seat = {seat: f"seat {seat}" for seat in rules.seats}
    fields = by_seat if any(map(first.has, by_seat.values())) else {}
    if not fields and first.has("player 1"):
        fields = dict(zip("".join(rules.sides), _numbered_fields(draft), strict=True))
    for seat, name in fields.items():
        draft.seat(seat, draft.agreed(name, parse_name), draft.line_with(name), name)
    for number, side in enumerate(rules.sides, 1):
        _read_side(draft, side, number, bool(fields))
    is_by_side = fields is not by_seat and (fields or any(map(draft.label, rules.sides)))
    if draft.agreed("seats known", parse_flag) is False or is_by_side:
        draft.record["seats_known"] = False
    _read_spare_players(draft, [name for name in _PLAYERS if name in first.columns and name not in fields.values()])
    _take_out_byes(draft)
    _check_sides_differ(draft)


def _check_sides_differ(draft: Draft) -> None:
    seen: dict[str, str] = {}
    for seat, player in draft.players.items():
        if player and (other := seen.setdefault(name_key(player), seat)) != seat:
            where = "twice" if other in draft.rules.side_of(seat) else "on both sides"
            message = f"{player} is listed {where}. Correct one name, or add an initial if they are two people."
            draft.refuse(message, draft.place(seat), "doubtful_name")
    labels = [draft.label(side) for side in draft.record.get("teams", ())]
    if len(set(labels)) < len(labels):
        draft.refuse(
            f"{labels[0]} is listed on both sides. Correct one.", draft.lines[0].place("pair 2"), "doubtful_name"
        )


def _numbered_fields(draft: Draft) -> list[str]:
    """The field for each seat, side by side. Players 1 and 2 are partners, unless a score's heading puts 1 with 3."""
    first, count = draft.lines[0], draft.rules.players
    if count == 6 and not first.has("player 5"):
        return ["player 1", "player 2", "third 1", "player 3", "player 4", "third 2"]
    numbers, header = list(range(1, count + 1)), first.table.header
    if count > 3 and header.pairs_1_with_3:
        numbers = numbers[::2] + numbers[1::2]
    elif count > 3 and re.fullmatch(r"(?:player|name|p) \w", header.words(first.columns.get("player 2"))):
        draft.assume(f"The first {count // 2} players of a row are taken to be partners.", first.place("player 1"))
    return [f"player {number}" for number in numbers]


def _read_side(draft: Draft, side: str, number: int, has_players: bool) -> None:
    header, roster, field = draft.lines[0].table.header, draft.reading.roster, f"pair {number}"
    line, team = draft.line_with(field), draft.agreed(f"team {number}", parse_name)
    text = header.pairs[number - 1] if header.pairs[number - 1 :] else draft.agreed(field, parse_name)
    words, place = header.words(line.columns.get(field)), line.place(field)
    if not text or has_players:
        found = WrittenSide(team or text, ())
    elif len(side) == 1 or is_bye(text) or _sits_out_alone(draft, text):
        found = WrittenSide(team, [text])
    else:
        found = roster.side(text, bool(team) or "players" in words)
        _say_how_it_was_read(draft, text, found, line, field, words)
        found = found._replace(team=team or found.team)
    found = found if found.names or has_players else _as_listed(draft, found.team)
    names = list(found.names)
    if surname := roster.surnames.get(tuple(names)):
        message = f"In {quoted(text)}, {names[0]} is taken as {names[0]} {surname}, as two couples have a {names[0]}."
        draft.assume(message, place)
        names[0] += f" {surname}"
    about: dict[str, object] = {"name": roster.team(found.team)} if found.team else {}
    if len(names) > len(side):
        about["members"] = [roster.spelling_of(name) for name in names]
        draft.assume(_A_SQUAD, place, _SIX)
    for seat, name in zip(side, names if len(names) <= len(side) else (), strict=False):
        draft.seat(seat, name, line, field)
    if about:
        draft.places.setdefault(side, (line, field))
        draft.record.setdefault("teams", {})[side] = about


def _sits_out_alone(draft: Draft, text: str) -> bool:
    """Among pairs, a single name with a bye is the odd player."""
    roster, cells = draft.reading.roster, draft.lines[0].row.cells
    is_a_player = len(split_pair(text)) == 1 and not roster.has_teams and name_key(text) not in roster.declared
    return is_a_player and any(map(is_bye, cells))


def _say_how_it_was_read(draft: Draft, text: str, found: WrittenSide, line: SheetLine, field: str, words: str) -> None:
    roster, place = draft.reading.roster, line.place(field)
    if name_key(text) in roster.declared:
        return
    if len(found.names) == 2 and not found.team and ("team" in words or words in ("home", "away")):
        heading = "Team" if "team" in words else "Home or Away"
        message = f"Two names under {heading} are taken as two players. If they are the team's own name, say so."
        draft.assume(message, place, Suggestion("team"))
    elif not found.names and roster.has_teams:
        draft.assume("The sides are taken as teams, since most have a single name or number.", place)
    elif not found.names and sameness("team", text) not in roster.squads:
        message = (
            f"{quoted(text)} is not two names, so it is taken as a team. Write Ann & Bob, or say that it is a team."
        )
        draft.report("malformed", "warning", message, place, offer=Suggestion("team", (text,)))


def _as_listed(draft: Draft, team: str | None) -> WrittenSide:
    """A team's name and players, from a list of the teams elsewhere in the source."""
    names, key = [], sameness("team", team or "")
    for line in draft.reading.roster.squads.get(key, ()):
        draft.assume("Each team's players are taken from the list of teams.", line.place())
        header = line.table.header
        line.take(next(name for name in header.team_fields if sameness("team", line.text(name)) == key))
        team = line.take(max(filter(line.text, header.team_fields), key=lambda name: not line.text(name).isdigit()))
        fields = [name for name in header.name_fields if name not in header.team_fields]
        names += [name for field in fields for name in split_pair(line.take(field)) if not says_nothing(name)]
    return WrittenSide(team, names)


def _read_spare_players(draft: Draft, fields: list[str]) -> None:
    """A third player on one side, or in a named team, makes a squad. Otherwise the game needs other rules."""
    names = {field: name for field in fields if (name := draft.agreed(field, parse_name))}
    are_squads = draft.rules.players == 4 and names.keys() <= {"third 1", "third 2"}
    if names and not (are_squads and (len(names) == 1 or "teams" in draft.record)):
        field = next(iter(names))
        message = f"This row has more players than the {draft.rules.players} of its rules."
        offer = _SIX if len(names) + draft.rules.players == 6 else Suggestion("rules")
        draft.refuse(message, draft.line_with(field).place(field), offer=offer)
        return
    for field, name in names.items():
        side = draft.rules.sides[int(field[-1]) - 1]
        members = [*draft.names_on(side), draft.reading.roster.spelling_of(name)]
        draft.record.setdefault("teams", {}).setdefault(side, {})["members"] = members
        draft.players |= dict.fromkeys(side)
        draft.assume(_A_SQUAD, draft.lines[0].place(field), _SIX)


def _take_out_byes(draft: Draft) -> None:
    """Bye is nobody, and whoever meets it has a bye. A record that states its kind is as it says."""
    if draft.lines[0].has("kind"):
        return
    teams = draft.record.get("teams", {})
    seats = [seat for seat, name in draft.players.items() if name and is_bye(name)]
    sides = [side for side, team in teams.items() if is_bye(team.get("name", ""))]
    draft.players |= dict.fromkeys(seats)
    for side in sides:
        del teams[side]
    if seats or sides:
        draft.record |= {"kind": "bye"}
    if not teams:
        draft.record.pop("teams", None)
