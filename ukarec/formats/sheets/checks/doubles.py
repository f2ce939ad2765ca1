"""One game written twice, and one name at two tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ukarec.formats.sheets.reader.draft import Draft
from ukarec.model.errors import Suggestion

_LABELS = ("event", "round", "table", "game_number")
_MOST_COMPARED = 8


def night_of(draft: Draft) -> tuple[object, ...]:
    day = draft.record.get("date", "")[:10]
    return day or draft.lines[0].table.worksheet, draft.record.get("event"), draft.session


def report_copies(drafts: Sequence[Draft]) -> None:
    """Rows that may be one game are both kept."""
    alike: defaultdict[int, list[Draft]] = defaultdict(list)
    forms: dict[int, Draft] = {}
    numbers = {draft: number for number, draft in enumerate(drafts, 1)}
    for draft in filter(lambda one: one.is_comparable, drafts):
        same = alike[hash((draft.kind, draft.record.get("date", "")[:10], frozenset(draft.results().items())))]
        near = dict.fromkeys(same[:_MOST_COMPARED] + same[-_MOST_COMPARED:])
        copied = [one for one in near if _may_be_one(one, draft, numbers[one] + 1 == numbers[draft])]
        if _is_a_rounds_form(draft) and (earlier := forms.setdefault(draft.meeting, draft)) is not draft:
            copied.append(earlier)
        for one in copied[:1]:
            _report_copy(one, draft, numbers[one])
        same.append(draft)


def _may_be_one(first: Draft, second: Draft, are_adjacent: bool) -> bool:
    """The same sides may well meet twice in a night, so within one table the same score alone is not enough."""
    one, two = first.record, second.record
    is_apart = first.lines[0].table is not second.lines[0].table
    keys = {*_LABELS, "id", "date", "hands"} & (one.keys() & two.keys() if is_apart else one.keys() | two.keys())
    is_placed = is_apart or keys & {"round", "game_number", "id"} or "T" in one.get("date", "")
    if (
        first.session != second.session
        or any(one.get(key) != two.get(key) for key in keys)
        or not (is_placed or "date" in keys)
    ):
        return False
    ours, theirs = first.results(), second.results()
    return ours == theirs and bool(is_placed or are_adjacent or list(ours) != list(theirs))


def _is_a_rounds_form(draft: Draft) -> bool:
    """People put a form right by sending it again, so a second one for a round's meeting may be no second game."""
    return isinstance(draft.record.get("round"), int) and "Timestamp" in draft.lines[0].table.layout.headings.values()


def _report_copy(first: Draft, second: Draft, number: int) -> None:
    is_apart = first.lines[0].table.worksheet != second.lines[0].table.worksheet
    remedy = "read one worksheet" if is_apart else "delete one"
    message = f"This may be the game of {first.where} again. If they are one game, {remedy}; if two, number them."
    offer = Suggestion("sheet", (first.lines[0].table.worksheet,)) if is_apart else None
    second.report("possible_duplicate", "warning", message, second.lines[0].place(), offer=offer)
    second.findings[-1] = replace(second.findings[-1], about=str(number))


def entrants_of(draft: Draft) -> dict[str, str]:
    """The players by seat and the teams by side."""
    teams = {side: team.get("name") for side, team in draft.record.get("teams", {}).items()}
    return {seat: name for seat, name in (draft.players | teams).items() if name}


def _clash(first: Draft, second: Draft, seat: str) -> bool:
    """Whether two records of one round put a name in two places. A large team may field several pairs."""
    if first is second or (seat not in second.players and any(map(second.players.get, seat))):
        return False
    if first.record.get("table") != second.record.get("table"):
        return True
    ours, theirs = first.results(), second.results()
    is_another = ours.keys() != theirs.keys() or (second.kind in ("tally", "total") and ours != theirs)
    return is_another and first.record.get("game_number") == second.record.get("game_number")


def report_double_bookings(drafts: Sequence[Draft]) -> None:
    seen: dict[object, Draft] = {}
    clashes, appearances = {}, 0
    for draft in drafts:
        is_timed = "round" in draft.record or (draft.kind == "total" and bool(draft.lines[0].table.layout.groups))
        for seat, name in entrants_of(draft).items() if is_timed else ():
            first = seen.setdefault((*night_of(draft), draft.record.get("round"), name), draft)
            appearances += 1
            if _clash(first, draft, seat):
                clashes[draft, seat] = name, first
    # Where it happens all the time, a round has several games.
    for (draft, seat), (name, first) in clashes.items() if len(clashes) < max(5, appearances / 5) else ():
        message = f"{name} also plays at this time on {first.where}. Correct one, or tell two people apart."
        draft.report("double_booked", "warning", message, draft.place(seat))
