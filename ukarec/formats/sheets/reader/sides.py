"""Who played: from columns of seats, players, pairs or teams."""

from ukarec.formats.sheets.reader.cells import parse_flag, parse_name, says_nothing, split_pair
from ukarec.formats.sheets.reader.draft import Draft
from ukarec.formats.sheets.reader.lines import sameness
from ukarec.formats.sheets.reader.roster import WrittenSide, written_side
from ukarec.model.cards import SEATS
from ukarec.model.errors import Suggestion, quoted
from ukarec.model.names import is_bye, name_key

_SIX = Suggestion("rules", ("six-handed",))
_A_SQUAD = "A side with more names than seats is taken as a squad, and who played is not known. If all did, say so."
_PLAYERS = [*(f"seat {seat}" for seat in SEATS), *(f"side {side} player {n}" for side in "123" for n in "123")]


def read_sides(draft: Draft) -> None:
    first, rules = draft.lines[0], draft.rules
    fields = {seat: f"seat {seat}" for seat in rules.seats}
    if not (is_seated := any(map(first.has, fields.values()))):
        sides = enumerate(rules.sides, 1)
        fields = {seat: f"side {number} player {n}" for number, side in sides for n, seat in enumerate(side, 1)}
    fields = {seat: name for seat, name in fields.items() if first.has(name)}
    for seat, name in fields.items():
        draft.seat(seat, draft.agreed(name, parse_name), draft.line_with(name), name)
    for number, side in enumerate(rules.sides, 1):
        read_side(draft, side, f" {number}", side[0] in fields)
    is_by_side = not is_seated and (fields or any(map(draft.label, rules.sides)))
    if draft.agreed("seats known", parse_flag) is False or is_by_side:
        draft.record["seats_known"] = False
    _read_spare_players(draft, [name for name in _PLAYERS if name in first.columns and name not in fields.values()])
    take_out_byes(draft)
    _check_sides_differ(draft)
    draft.read_adjustments()


def _check_sides_differ(draft: Draft) -> None:
    seen: dict[str, str] = {}
    for seat, player in draft.players.items():
        if player and (other := seen.setdefault(name_key(player), seat)) != seat:
            where = "twice" if other in draft.rules.side_of(seat) else "on both sides"
            message = f"{player} is listed {where}. Correct one name, or add an initial if they are two people."
            draft.refuse(message, draft.place(seat), "doubtful_name")
    labels = {side: draft.label(side) for side in draft.record.get("teams", ()) if not draft.names_on(side)}
    if len(set(labels.values())) < len(labels):
        side = list(labels)[-1]
        draft.refuse(f"{labels[side]} is listed on both sides. Correct one.", draft.place(side), "doubtful_name")


def read_side(draft: Draft, side: str, suffix: str, has_players: bool) -> None:
    """One side's team, and its players if they have no columns of their own. `suffix` ends its fields' names."""
    roster, field = draft.reading.roster, f"pair{suffix}"
    team, text = draft.agreed(f"team name{suffix}", parse_name), draft.agreed(field, parse_name)
    team = None if draft.lines[0].meaning("team name") == "side" else team
    field = field if text else f"team name{suffix}"
    line = draft.line_with(field)
    if has_players or not text:
        found = WrittenSide(team or text, ())
        if team and not has_players and name_key(team) not in roster.declared and written_side(team).team:
            found = written_side(team)
    else:
        found = _pair(draft, text, side, field, bool(team))
        found = found._replace(team=team or found.team)
    found = found if found.names or has_players else _as_listed(draft, found.team)
    about: dict[str, object] = {"name": roster.team(found.team, draft.lines[0])} if found.team else {}
    if len(found.names) > len(side):
        about["members"] = [roster.spelling_of(name) for name in found.names]
        draft.assume(_A_SQUAD, line.place(field), _SIX)
    for seat, name in zip(side, found.names if len(found.names) <= len(side) else (), strict=False):
        draft.seat(seat, name, line, field)
    if about:
        draft.places.setdefault(side, (line, field))
        draft.record.setdefault("teams", {})[side] = about


def _pair(draft: Draft, text: str, side: str, field: str, has_team: bool) -> WrittenSide:
    """A single name among pairs is a team's, unless it is the odd player with a bye."""
    roster, line, found = draft.reading.roster, draft.line_with(field), written_side(text)
    if name_key(text) in roster.declared:
        return WrittenSide(text, ())
    if len(side) == 1 or is_bye(text) or (len(found.names) == 1 and (has_team or any(map(is_bye, line.row.cells)))):
        return WrittenSide(None, [text])
    if len(found.names) > 1:
        return found
    if sameness("team", text) not in roster.squads:
        message = f"{quoted(text)} is not two names, so it is taken as a team. Write Ann & Bob, or say that it is one."
        draft.report("malformed", "warning", message, line.place(field), offer=Suggestion("team", (text,)))
    return WrittenSide(text, ())


def _as_listed(draft: Draft, team: str | None) -> WrittenSide:
    """A team's name and players, from a list of the teams elsewhere in the source."""
    names, key = [], sameness("team", team or "")
    for line in draft.reading.roster.squads.get(key, ()):
        draft.assume("Each team's players are taken from the list of teams.", line.place())
        is_by_number = sameness("team", line.text("id")) == key
        number = line.take("id") if is_by_number else ""
        team = line.take("team name") or number
        fields = line.table.layout.name_fields
        names += [name for field in fields for name in split_pair(line.take(field)) if not says_nothing(name)]
    return WrittenSide(team, names)


def _read_spare_players(draft: Draft, fields: list[str]) -> None:
    """A third player on one side, or in a named team, makes a squad. Otherwise the game needs other rules."""
    names = {field: name for field in fields if (name := draft.agreed(field, parse_name))}
    are_squads = draft.rules.players == 4 and names.keys() <= {"side 1 player 3", "side 2 player 3"}
    if names and not (are_squads and (len(names) == 1 or "teams" in draft.record)):
        field = next(iter(names))
        message = f"This row has more players than the {draft.rules.players} of its rules."
        offer = _SIX if len(names) + draft.rules.players == 6 else Suggestion("rules")
        draft.refuse(message, draft.line_with(field).place(field), offer=offer)
        return
    for field, name in names.items():
        side = draft.rules.sides[int(field.split()[1]) - 1]
        members = [*draft.names_on(side), draft.reading.roster.spelling_of(name)]
        draft.record.setdefault("teams", {}).setdefault(side, {})["members"] = members
        draft.players |= dict.fromkeys(side)
        draft.assume(_A_SQUAD, draft.lines[0].place(field), _SIX)


def take_out_byes(draft: Draft) -> None:
    """Bye is nobody, and whoever meets it has a bye. A record that states its kind is as it says."""
    if draft.lines[0].has("kind of record"):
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
