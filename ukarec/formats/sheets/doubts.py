"""What shows only across a source's games: one game written twice, one name at two tables, slips and wrong sums."""

from collections import Counter, defaultdict
from dataclasses import replace

from ukarec.formats.sheets.cells import verdict_in, whole_number
from ukarec.formats.sheets.draft import Draft
from ukarec.formats.sheets.grid import Row
from ukarec.formats.sheets.header import PER_GAME, PER_PAIR
from ukarec.formats.sheets.lines import SheetLine, is_a_total_word, sameness, side_key
from ukarec.formats.sheets.roster import likely_slips
from ukarec.formats.sheets.tables import SheetTable
from ukarec.model.errors import Suggestion, quoted

_LABELS = ("event", "round", "table", "game_number")
_MOST_COMPARED = 8
_MOST_FOOTERS = 3


def _session(draft: Draft) -> str:
    """Beside a date, a Session column is not kept, but it still tells the afternoon's games from the evening's."""
    return sameness("day", draft.lines[0].text("day"))


def _night(draft: Draft) -> tuple[object, ...]:
    day = draft.record.get("date", "")[:10]
    return day or draft.lines[0].table.worksheet, draft.record.get("event"), _session(draft)


def _results(draft: Draft) -> dict[frozenset[str], object]:
    """Each side's points and whether it is named as winning, by its names, in the order written."""
    record = draft.record
    score = record.get("final_score") or record.get("partial_score") or {}
    winner = record.get("result", {}).get("winner")
    hands = [hand.get("points") or {} for hand in record.get("hands", ()) if not score]
    return {
        side_key(draft.label(side)): (score.get(side, sum(hand.get(side, 0) for hand in hands)), side == winner)
        for side in draft.rules.sides
    }


def _where(draft: Draft) -> str:
    line = draft.lines[0]
    return f"line {line.row.line}" + (f" of {quoted(line.table.worksheet)}" if line.table.prefix else "")


def _mirrored_cross_tables(drafts: list[Draft]) -> dict[SheetTable, bool]:
    """For each table of teams against teams, whether its halves mostly agree. If not, they are home and away."""
    meetings: defaultdict[tuple[SheetTable, object], list[object]] = defaultdict(list)
    for draft in drafts:
        if (table := draft.lines[0].table).header.has_opponents_across and draft.kind == "game":
            meetings[table, frozenset(_results(draft))].append(_results(draft))
    agreement: Counter[SheetTable] = Counter()
    for (table, _), results in meetings.items():
        agreement[table] += 0 if len(results) < 2 else 1 if results[0] == results[1] else -1
    return {table: balance >= 0 for table, balance in agreement.items()}


def _is_other_sides_card(first: Draft, second: Draft, is_only_one: bool, mirrored: dict[SheetTable, bool]) -> bool:
    """Whether a later row has the same meeting from the other side, and something ties the two to one game."""
    table, record = first.lines[0].table, first.record
    if table is not second.lines[0].table or table.header.layout not in (PER_GAME, PER_PAIR) or len(first.lines) > 1:
        return False
    ours, theirs = _results(first), _results(second)
    if list(ours) != list(theirs)[::-1] or table.header.has_winners or record.get("id") != second.record.get("id"):
        return False
    if table in mirrored:
        return mirrored[table]
    is_reported_by_each = table.header.layout == PER_PAIR
    if ours == theirs:
        return is_reported_by_each or bool(record.keys() & {"round", "game_number", "table"})
    return is_only_one and ("round" in record or (is_reported_by_each and "date" in record))


def without_second_cards(drafts: list[Draft]) -> list[Draft]:
    """A game that both sides handed in is one game. Other rows that may be one game are kept, and reported."""
    meetings: defaultdict[int, list[Draft]] = defaultdict(list)
    alike: defaultdict[int, list[Draft]] = defaultdict(list)
    numbers: dict[Draft, int] = {}
    mirrored = _mirrored_cross_tables(drafts)
    for draft in drafts:
        results, night = _results(draft), (draft.kind, draft.record.get("date", "")[:10])
        is_named = all(results) if draft.kind == "game" else any(results)
        if is_named and draft.readable and not draft.states_rules:
            met = meetings[hash((night, _session(draft), *map(draft.record.get, _LABELS), frozenset(results)))]
            cards = (one for one in met[-_MOST_COMPARED:] if _is_other_sides_card(one, draft, len(met) == 1, mirrored))
            if first := next(cards, None):
                _merge(first, draft)
                continue
            same = alike[hash((night, frozenset(results.items())))]
            near = dict.fromkeys(same[:_MOST_COMPARED] + same[-_MOST_COMPARED:])
            copied = [one for one in near if _may_be_one(one, draft, numbers[one] == len(numbers))]
            for one in copied[:1] or met[:1] * _is_a_rounds_form(draft):
                _report_copy(one, draft, numbers[one])
            met.append(draft)
            same.append(draft)
        numbers[draft] = len(numbers) + 1
    return list(numbers)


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
    if _results(first) == _results(second):
        first.assume("Two rows with one meeting from opposite sides are taken as one game, handed in by both.", place)
    else:
        message = (
            f"The other side's row on {_where(first)} has another result, which is the one used. "
            "Correct one or, if they are two games, number them in a Game column."
        )
        first.warn(message, place)


def _may_be_one(first: Draft, second: Draft, are_adjacent: bool) -> bool:
    """The same sides may well meet twice in a night, so within one table the same score alone is not enough."""
    one, two = first.record, second.record
    is_apart = first.lines[0].table is not second.lines[0].table
    keys = {*_LABELS, "id", "date", "hands"} & (one.keys() & two.keys() if is_apart else one.keys() | two.keys())
    is_placed = is_apart or keys & {"round", "game_number", "id"} or "T" in one.get("date", "")
    if any(one.get(key) != two.get(key) for key in keys) or not (is_placed or "date" in keys):
        return False
    ours, theirs = _results(first), _results(second)
    return ours == theirs and bool(is_placed or are_adjacent or list(ours) != list(theirs))


def _is_a_rounds_form(draft: Draft) -> bool:
    """People put a form right by sending it again, so a second one for a round's meeting may be no second game."""
    return isinstance(draft.record.get("round"), int) and "Timestamp" in draft.lines[0].table.header.headings


def report_stacked_partners(drafts: list[Draft]) -> None:
    """Partners who are written one under the other look like a game of two teams, and then a fixture."""
    games, fixtures = drafts[::2], drafts[1::2]
    if len(games) == len(fixtures) > 1 and all(
        (one.kind, two.kind) == ("game", "fixture") and "teams" in two.record and not two.names()
        for one, two in zip(games, fixtures, strict=True)
    ):
        message = "Every second row has no score, and is taken as a fixture. If those are partners, write Ann & Bob."
        games[0].warn(message, fixtures[0].lines[0].place("pair 1"))


def _report_copy(first: Draft, second: Draft, number: int) -> None:
    is_apart = first.lines[0].table.worksheet != second.lines[0].table.worksheet
    remedy = "read one worksheet" if is_apart else "delete one"
    message = f"This may be the game of {_where(first)} again. If they are one game, {remedy}; if two, number them."
    offer = Suggestion("sheet", (first.lines[0].table.worksheet,)) if is_apart else None
    second.report("possible_duplicate", "warning", message, second.lines[0].place(), offer=offer)
    second.findings[-1] = replace(second.findings[-1], about=str(number))


def _names(draft: Draft) -> dict[str, str]:
    """The players by seat and the teams by side."""
    teams = {side: team.get("name") for side, team in draft.record.get("teams", {}).items()}
    return {seat: name for seat, name in (draft.players | teams).items() if name}


def _clash(first: Draft, second: Draft, seat: str) -> bool:
    """Whether two records of one round put a name in two places. A large team may field several pairs."""
    if first is second or (seat not in second.players and any(map(second.players.get, seat))):
        return False
    if first.record.get("table") != second.record.get("table"):
        return True
    ours, theirs = _results(first), _results(second)
    is_another = ours.keys() != theirs.keys() or (second.kind in ("tally", "total") and ours != theirs)
    return is_another and first.record.get("game_number") == second.record.get("game_number")


def report_double_bookings(drafts: list[Draft]) -> None:
    seen: dict[object, Draft] = {}
    clashes, appearances = {}, 0
    for draft in drafts:
        is_timed = "round" in draft.record or (draft.kind == "total" and "" not in draft.lines[0].table.header.groups)
        for seat, name in _names(draft).items() if is_timed and draft.readable and not draft.states_rules else ():
            first = seen.setdefault((*_night(draft), draft.record.get("round"), name), draft)
            appearances += 1
            if _clash(first, draft, seat):
                clashes[draft, seat] = name, first
    # Where it happens all the time, a round has several games.
    for (draft, seat), (name, first) in clashes.items() if len(clashes) < max(5, appearances / 5) else ():
        message = f"{name} also plays at this time on {_where(first)}. Correct one, or tell two people apart."
        draft.report("double_booked", "warning", message, draft.place(seat))


def report_near_misses(drafts: list[Draft]) -> None:
    """Point out a rare name that is nearly a regular's. No other row settles it, so it stays as written."""
    occasions: defaultdict[str, list[object]] = defaultdict(list)
    for draft in drafts:
        is_timed = "round" in draft.record or draft.kind == "total"
        occasion = (*_night(draft), draft.record.get("round")) if is_timed else draft
        for name in _names(draft).values():
            occasions[name].append(occasion)
    slips = likely_slips(occasions)
    for draft in drafts if slips else ():
        for seat, name in _names(draft).items():
            if name in slips:
                message = f"{quoted(name)} may be a slip for {slips[name]}. It is kept as written."
                draft.report("doubtful_name", "warning", message, draft.place(seat))


def report_early_hours(drafts: list[Draft]) -> None:
    """Times with no am or pm are read on the 24-hour clock, which puts 1:30 before 12:30."""
    dates = {
        draft: date for draft in drafts if "T" in (date := draft.record.get("date", "")) and not draft.states_rules
    }
    hours = {draft: int(date[11:13]) for draft, date in dates.items()}
    if not hours or max(hours.values()) > 12 or hours[first := min(hours, key=hours.__getitem__)] > 8:
        return
    late = {dates[draft][:10] for draft, hour in hours.items() if hour > 9}
    crossing = [draft for draft, hour in hours.items() if 0 < hour < 6 and dates[draft][:10] in late]
    first = next(iter(crossing), first)
    place = first.lines[0].place("time" if first.lines[0].has("time") else "date")
    message = f"Times are read on the 24-hour clock, so {dates[first][11:16]} is in the morning"
    if crossing:
        first.warn(f"{message}, and this game is put before that day's noon games. If it was later, add pm.", place)
    else:
        first.assume(f"{message}.", place)


def _points_in(parts: list[SheetLine]) -> list[int]:
    """A row's points in each round, or none if any is unknown."""
    numbers = [whole_number(verdict_in(line.text("total")).figures or "0") for line in parts]
    return [number for number in numbers if number is not None] * (None not in numbers)


def _footers(rows: dict[Row, list[SheetLine]]) -> list[Row]:
    """The last few rows of a grid, if they come after its totals or add up the rows above."""
    last = sorted(rows, key=lambda row: row.line)[2:][-_MOST_FOOTERS:]
    if not last or (table := rows[last[0]][0].table).header.has_names_across:
        return []
    totals = [row.line for row in table.rows[2:] if row not in rows and is_a_total_word(row.filled[0])]
    if totals and sum(row.line > totals[-1] for row in rows) in range(1, _MOST_FOOTERS + 1):
        return [row for row in last if row.line > totals[-1]]
    points = _points_in(rows[last[-1]])
    is_the_sum = len(points) > 1 and 0 < sum(points) * 2 == sum(sum(_points_in(parts)) for parts in rows.values())
    return last[-1:] * (is_the_sum and len(rows) > 3)


def check_sums(lines: list[SheetLine], drafts: list[Draft]) -> None:
    """Check the rows that have several rounds or nights: each one's Total, and that they are not running totals."""
    rows: defaultdict[Row, list[SheetLine]] = defaultdict(list)
    for line in (line for line in lines if drafts and "" not in line.table.header.groups and line.has("total")):
        rows[line.row].append(line)
    owners, rising = {line.row: draft for draft in reversed(drafts if rows else []) for line in draft.lines}, []
    for row, parts in rows.items():
        points, written = _points_in(parts), whole_number(parts[0].text("sum"))
        if len(points) > 2:
            rising.append(points == sorted(points) and points[-1] > points[1] and written != sum(points))
        if points and written is not None and parts[0].take("sum") and written != sum(points):
            message = f"This total is {written}, but the row adds up to {sum(points)}, which is used. Correct one."
            owners.get(row, drafts[0]).warn(message, parts[0].place("sum"))
    for row in _footers(rows):
        message = "This row is counted as a player's, but looks like a footer. If it is one, label it Total."
        owners.get(row, drafts[0]).warn(message, rows[row][0].place())
    if len(rising) > 3 and all(rising):
        message = "Every row keeps rising, as running totals do, but is added up. Write each round's own points."
        drafts[0].warn(message, lines[-1].place("total"))
