"""A row per hand: who is meant by a name, seat or side in a cell."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, permutations

from ukarec.engine.table import table_for
from ukarec.formats.sheets.reader.cells import plain, says_nothing, split_pair
from ukarec.formats.sheets.reader.draft import Draft
from ukarec.formats.sheets.reader.lines import SheetLine
from ukarec.formats.sheets.reader.tally import possible_points
from ukarec.model.cards import SEAT_NAMES
from ukarec.model.errors import UkarecError, closest, listed, quoted
from ukarec.model.names import look_alike, name_key

_NOBODY = frozenset({"none", "nobody", "no one", "pass", "passed", "all pass", "all passed", "thrown in", "misdeal"})
_ALONE = re.compile(r"(?: ?\((?:alone|loner?|solo)\)|,? alone)$", re.IGNORECASE)
_SEAT_WORDS = {word.lower(): seat for seat, name in SEAT_NAMES.items() for word in (seat, name)}


def without_alone(draft: Draft, text: str) -> str:
    """The caller in `Ann (alone)`. A name that is written elsewhere in the game is taken whole."""
    if not _ALONE.search(text):
        return text
    names = [*draft.names().values(), *map(draft.label, draft.rules.sides)]
    return text if name_key(text) in map(name_key, names) else _ALONE.sub("", text)


def is_nobody(text: str) -> bool:
    return name_key(text) in _NOBODY


def seat_or_side(draft: Draft, text: str) -> str | None:
    if (seat := _SEAT_WORDS.get(name_key(text))) in draft.rules.seats:
        return seat
    if text.upper() in draft.rules.sides:
        return text.upper()
    index = draft.lines[0].table.layout.side_words.get(plain(text))
    return None if index is None else draft.rules.sides[min(index, len(draft.rules.sides) - 1)]


def who(draft: Draft, row: SheetLine, field: str, hand: int) -> str | None:
    """The seat, or else the side, that a cell names."""

    def parse(text: str) -> str | None:
        names = draft.names()
        seats = {name_key(name): seat for seat, name in names.items()}
        text = without_alone(draft, text)
        key = name_key(text)
        if teams := [side for side in draft.record.get("teams", ()) if name_key(draft.label(side)) == key]:
            return str(teams[0])
        if found := seats.get(key) or seat_or_side(draft, text):
            return found
        pair = {seats.get(name_key(name)) for name in split_pair(text)}
        if side := next((side for side in draft.rules.sides if set(side) == pair), None):
            return side
        if is_nobody(text):
            return None
        # A first name or initial that fits one player is a way of writing, not a slip.
        short = [name for name in seats if key in (name.split()[0], name[0], "".join(w[0] for w in name.split()))]
        if len(short) == 1:
            return seats[short[0]]
        near = [name for name in seats if look_alike(key, name)]
        if len(near) != 1:
            known = listed(names.values()) or "not named"
            likely = closest(key, names.values())
            hint = f"Did you mean {likely}?" if likely else "Write one of them, or a seat."
            raise UkarecError(f"{quoted(text)} is not one of this game's players, who are {known}. {hint}")
        message = f"{quoted(text)} is taken to be {names[seats[near[0]]]}, the only player with such a name."
        draft.report("doubtful_name", "warning", message, row.place(field), hand)
        return seats[near[0]]

    return draft.value(row, field, parse)


def seat_by_the_deal(draft: Draft, rows: Sequence[SheetLine], points: Sequence[dict[str, int]]) -> None:
    """Seat players who are named only as dealers and callers. The deal goes clockwise, which shows the partners."""
    table = table_for(draft.rules)

    def name_in(row: SheetLine, field: str) -> str:
        text = without_alone(draft, row.text(field))
        return "" if says_nothing(text) or is_nobody(text) or seat_or_side(draft, text) else name_key(text)

    dealers, callers = ([name_in(row, field) for row in rows] for field in ("dealer", "caller"))
    counts = Counter(filter(None, dealers + callers))
    if not counts:
        return
    names = _regulars(counts, len(table.seats))
    first = next(name for name in dealers + callers if name in names and name)
    has_sides = any(points) or any(
        re.fullmatch(r"NS|EW", seat_or_side(draft, row.text("won by")) or "") for row in rows
    )

    def fit(order: tuple[str, ...]) -> tuple[int, int]:
        seat = {name: at for at, name in zip(table.seats, order, strict=True) if name}
        turns = sum(table.left[seat[one]] == seat[two] for one, two in pairwise(dealers) if {one, two} <= seat.keys())
        scored = zip(callers, map(table.as_points, points), strict=True)
        return turns, sum(given in possible_points(table, seat[name], None) for name, given in scored if name in seat)

    orders = {order: fit(order) for order in permutations(names) if has_sides or order[0] == first}
    best = sorted((order for order in orders if orders[order] == max(orders.values())), key=lambda o: o.index(first))
    _seat_as(draft, rows[0], best, first)


def _regulars(counts: Counter[str], seats: int) -> list[str]:
    """The commonest names, without slips for them, and "" for each seat left over."""
    names: list[str] = []
    for name, _ in counts.most_common(20):
        if len(counts) <= seats or not any(look_alike(name, other) for other in names):
            names.append(name)
    return [*names, *[""] * seats][:seats]


def _seat_as(draft: Draft, row: SheetLine, orders: list[tuple[str, ...]], first: str) -> None:
    """Seat the players in the first of some orders, if all of them have the same sides."""
    seats = draft.rules.seats
    sides = {
        frozenset((name, draft.rules.side_of(seat)) for seat, name in zip(seats, order, strict=True) if name)
        for order in orders
    }
    if len(sides) > 1:
        columns = listed(SEAT_NAMES[seat] for seat in seats)
        message = f"The sheet does not show who played on which side. Add the columns {columns}, or Pair 1 and Pair 2."
        draft.refuse(message, row.place())
        return
    draft.record["seats_known"] = len({_from(order, first) for order in orders}) == 1
    for seat, name in zip(seats, orders[0], strict=True):
        draft.seat(seat, name, row, "")
    draft.assume(
        "The seats are taken from the order of the dealers and the points of the callers.", row.place("dealer")
    )


def _from(order: tuple[str, ...], first: str) -> tuple[str, ...]:
    start = order.index(first)
    return order[start:] + order[:start]
