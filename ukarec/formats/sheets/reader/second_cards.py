"""A game that both sides handed in is one game."""

from collections import defaultdict

from ukarec.formats.sheets.reader.draft import Draft

_MOST_COMPARED = 8


def _is_other_sides_card(first: Draft, second: Draft, is_only_one: bool) -> bool:
    """Whether a later row has the same meeting from the other side, and something ties the two to one game."""
    table, record = first.lines[0].table, first.record
    shape = table.layout.shape
    if table is not second.lines[0].table or shape not in ("game", "pair", "cross table") or len(first.lines) > 1:
        return False
    ours, theirs = first.results(), second.results()
    if list(ours) != list(theirs)[::-1] or table.layout.first_side_won or record.get("id") != second.record.get("id"):
        return False
    if ours == theirs:
        return shape != "game" or bool(record.keys() & {"round", "game_number", "table"})
    return is_only_one and ("round" in record or shape == "cross table" or (shape == "pair" and "date" in record))


def without_second_cards(drafts: list[Draft]) -> list[Draft]:
    meetings: defaultdict[int, list[Draft]] = defaultdict(list)
    kept = []
    for draft in drafts:
        if draft.is_comparable:
            met = meetings[draft.meeting]
            if first := next(
                (one for one in met[-_MOST_COMPARED:] if _is_other_sides_card(one, draft, not met[1:])), None
            ):
                _merge(first, draft)
                continue
            met.append(draft)
        kept.append(draft)
    return kept


def _merge(first: Draft, second: Draft) -> None:
    place = second.place("final")
    first.lines, first.findings = [*first.lines, *second.lines], first.findings + second.findings
    if notes := dict.fromkeys(filter(None, (first.record.get("notes"), second.record.get("notes")))):
        first.record["notes"] = "\n".join(notes)
    # Each card may name only its own side's players.
    for side, other in zip(first.rules.sides, first.rules.sides[::-1], strict=True):
        for seat, theirs in zip(side, other, strict=True) if not first.names_on(side) else ():
            first.players[seat] = second.players[theirs]
            if theirs in second.places:
                first.places[seat] = second.places[theirs]
            if guest := second.record.get("players", {}).get(theirs):
                first.record.setdefault("players", {})[seat] = guest
        if "members" in (team := second.record.get("teams", {}).get(other, ())):
            first.record.setdefault("teams", {})[side] = team
    opposite = dict(zip(first.rules.sides, first.rules.sides[::-1], strict=True))
    for one in (one | {"side": opposite[one["side"]]} for one in second.record.get("adjustments", ())):
        if one not in first.record.setdefault("adjustments", []):
            first.record["adjustments"].append(one)
    if first.results() == second.results():
        first.assume("Two rows with one meeting from opposite sides are taken as one game, handed in by both.", place)
    else:
        message = (
            f"The other side's row on {first.where} has another result, which is the one used. "
            "Correct one or, if they are two games, number them in a Game column."
        )
        first.warn(message, place)
