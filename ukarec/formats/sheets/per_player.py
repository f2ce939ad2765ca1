"""A row per player per game. Every hand is written four times, so the rows check each other."""

from collections import Counter
from collections.abc import Iterator
from statistics import multimode
from typing import Any, NamedTuple

from ukarec.cards import SEATS
from ukarec.engine.table import table_for
from ukarec.errors import listed, quoted
from ukarec.formats.entry import Place
from ukarec.formats.sheets import cells, tables
from ukarec.formats.sheets.draft import Draft, parse_text
from ukarec.formats.sheets.grid import Row, Uncalculated
from ukarec.formats.sheets.sheet import Sheet
from ukarec.formats.sheets.tables import Account, Seating
from ukarec.formats.sheets.tally import Call, HandClaims, caller_of, settle
from ukarec.names import look_alike

_ROLES = ("the player", "the partner", "an opponent", "an opponent")
_OCCASION = ("date", "event", "round", "table", "game", "id")


class _Habits(NamedTuple):
    """How the sheet as a whole is kept. What it never records is not missing from one game."""

    rows_a_game: int
    marks_callers: bool
    writers: set[str]


class _Written(NamedTuple):
    """One row's cells, with a value for each hand."""

    row: Row
    seat: int
    points: list[int | None]
    marks: list[str]
    total: int | None
    against: int | None


def drafts(sheet: Sheet) -> Iterator[Draft]:
    accounts = []
    for row in sheet.body():
        if sheet.is_total(row) or sheet.leave_out_bye(row):
            continue
        if sheet.is_remark(row) or not (sheet.names_in(row) or _has_points(sheet, row)):
            sheet.leave_out_remark(row)
        else:
            accounts.append(tables.account_of(sheet, row))
    games = tables.games_of(sheet, accounts)
    rows_a_game = max(multimode(min(len(game), 4) for game in games), default=4)
    marks_callers = any(_has_a_mark(sheet, account.row) for account in accounts)
    habits = _Habits(rows_a_game, marks_callers, {account.names[0] for account in accounts})
    return (_Table(sheet, game, habits).draft for game in games)


def _has_points(sheet: Sheet, row: Row) -> bool:
    fields = ["total", *(f"hand {number} score" for number in sheet.header.hand_numbers)]
    return any(cells.whole_number(sheet.own(row, field)) for field in fields)


def _has_a_mark(sheet: Sheet, row: Row) -> bool:
    return any(
        not cells.says_nothing(sheet.own(row, f"hand {number} mark"))
        or cells.plain(sheet.own(row, f"hand {number} score")).strip("0123456789. ") in ("v", "x")
        for number in sheet.header.hand_numbers
    )


def _lines(rows: list[Row]) -> str:
    return f"line{'s' if len(rows) > 1 else ''} {listed(row.line for row in rows)}"


class _Table:
    """One game's rows, read into `draft`."""

    def __init__(self, sheet: Sheet, accounts: list[Account], habits: _Habits) -> None:
        self.sheet, self.habits, self.numbers = sheet, habits, sheet.header.hand_numbers
        usual = Counter(account.occasion for account in accounts).most_common(1)[0][0]
        rows = [account.row for account in accounts]
        draft = self.draft = Draft(sheet, [account.row for account in accounts if account.occasion == usual])
        draft.read_occasion()
        draft.rows = rows
        remarks = dict.fromkeys(filter(None, (draft.value(row, "notes", parse_text) for row in rows)))
        draft.record |= {"seats_known": False, "notes": draft.record["notes"] or "\n".join(remarks) or None}
        if draft.rules.players != 4:
            draft.refuse("This sheet has partners, so it needs rules for four. Check --rules.", sheet.place(rows[0]))
            return
        self._check_occasion(accounts, usual)
        accounts = self._without_repeats(accounts)
        seating = tables.seating_of(accounts, sheet.roster.mentions)
        if seating is None:
            message = (
                f"The names on {_lines(rows)} do not settle which four people played, and with whom. Correct them."
            )
            draft.refuse(message, sheet.place(rows[0], "name"), "rows_disagree")
            return
        self._seat_players(accounts, seating)
        self.written = [self._read(account.row, seat) for account, seat in zip(accounts, seating.seats, strict=True)]
        self._settle()

    def _warn(self, message: str, place: Place, hand: int | None = None) -> None:
        self.draft.report("rows_disagree", "warning", message, place, hand)

    def _name(self, seat: int) -> str:
        return self.draft.players[SEATS[seat]] or "an unnamed player"

    def _pair(self, side: int) -> str:
        return (
            f"{self._name(side)} & {self._name(side + 2)}"
            if any(map(self.draft.players.get, SEATS[side::2]))
            else "the other side"
        )

    def _check_occasion(self, accounts: list[Account], usual: tuple[str, ...]) -> None:
        for account in accounts:
            for field, own, others in zip(_OCCASION, account.occasion, usual, strict=True):
                if own != others:
                    message = f"This row's {field} is {quoted(own)}, but the game's other rows have {quoted(others)}."
                    self._warn(message, self.sheet.place(account.row, field))

    def _without_repeats(self, accounts: list[Account]) -> list[Account]:
        first: dict[object, Account] = {}
        for account in accounts:
            earlier = first.setdefault((account.names[0], account.pairing), account)
            if earlier is not account:
                message = f"This player has a row for this game on line {earlier.row.line}, which is the one used."
                self._warn(message, self.sheet.place(account.row, "name"))
        return list(first.values())[:4]

    def _seat_players(self, accounts: list[Account], seating: Seating) -> None:
        draft, sheet = self.draft, self.sheet
        fields = ["name", "partner", *(("opponent 1", "opponent 2") if sheet.has("opponent 1") else ["opponents"] * 2)]
        for seat, name in enumerate(seating.lineup):
            own = next((one for one, at in zip(accounts, seating.seats, strict=True) if at == seat), accounts[0])
            draft.seat(SEATS[seat], name, sheet.place(own.row, "name"))
        for account, seat in zip(accounts, seating.seats, strict=True):
            expected = tables.expected_names(account, seating.lineup, seat)
            for field, role, name, right in zip(fields, _ROLES, account.names, expected, strict=True):
                if isinstance(sheet.own(account.row, field), Uncalculated):
                    draft.value(account.row, field, str)
                elif name and name != right:
                    self._report_name(name, right, role, seating, sheet.place(account.row, field))
        if len(accounts) < self.habits.rows_a_game:
            missing = listed(dict.fromkeys(self._name(seat) for seat in range(4) if seat not in seating.seats), "or")
            self._warn(f"This game has no row for {missing}.", sheet.place(accounts[0].row, "name"))

    def _report_name(self, name: str, right: str, role: str, seating: Seating, place: Place) -> None:
        written, meant = self.sheet.roster.usual(name), self.sheet.roster.usual(right)
        if name not in seating.lineup and (name not in self.habits.writers or look_alike(name, right)):
            message = f"{quoted(written)} is taken to be {meant}, as the game's other rows have it."
            self.draft.report("doubtful_name", "warning", message, place)
        else:
            self._warn(f"{written} is listed as {role} here, but by the game's other rows that was {meant}.", place)

    def _read(self, row: Row, seat: int) -> _Written:
        value = self.draft.value
        points, marks = [], []
        for number in self.numbers:
            scored, beside = value(row, f"hand {number} score", cells.parse_marked_points, "warning") or (None, "")
            points.append(scored)
            marks.append(value(row, f"hand {number} mark", cells.parse_mark, "warning") or beside)
        total, against = (value(row, field, cells.parse_number, "warning") for field in ("total", "against"))
        return _Written(row, seat, points, marks, total, against)

    def _side(self, side: int) -> list[_Written]:
        return [one for one in self.written if one.seat % 2 == side]

    def _claims(self, index: int) -> HandClaims:
        ours, theirs = (
            list(dict.fromkeys(points for one in self._side(side) if (points := one.points[index]) is not None))
            for side in (0, 1)
        )
        marked = [one for one in self.written if one.marks[index]]
        return HandClaims((ours, theirs), [Call(one.seat, one.marks[index] == cells.CALLED_ALONE) for one in marked])

    def _totals(self, side: int) -> list[tuple[int, _Written, str]]:
        """Each cell that gives a side's total."""
        found = [(one.total, one, "total") if one.seat % 2 == side else (one.against, one, "against")
                 for one in self.written]  # fmt: skip
        return [(total, one, field) for total, one, field in found if total is not None]

    def _is_queried(self, index: int) -> bool:
        field = f"hand {self.numbers[index]} score"
        return any(one.points[index] is None and not cells.is_empty(self.sheet.own(one.row, field))
                   for one in self.written)  # fmt: skip

    def _settle(self) -> None:
        hands = [self._claims(index) for index in range(len(self.numbers))]
        both_sides = self._side(0) and self._side(1)
        while hands and hands[-1].is_padding and not self._is_queried(len(hands) - 1):
            if not both_sides and hands[-1].written != ([], []):
                break
            hands.pop()
        for index, hand in enumerate(hands):
            if hand.is_padding and both_sides and hand.written != ([], []) and not self._is_queried(index):
                hand.written = ([0], [0])
        ours, theirs = ([total for total, _, _ in self._totals(side)] for side in (0, 1))
        told = settle(table_for(self.draft.rules), hands, (ours, theirs))
        any_calls = any(hand.calls for hand in hands)
        self.draft.record["hands"] = [self._hand(index, hand, any_calls) for index, hand in enumerate(hands)]
        if hands and self.habits.marks_callers and not any_calls:
            place = self.sheet.place(self.written[0].row, f"hand {self.numbers[0]} mark")
            self.draft.report("missing_caller", "warning", "Nobody is marked as caller in any hand.", place)
        self._final_score(hands, told)

    def _hand(self, index: int, hand: HandClaims, any_calls: bool) -> dict[str, Any]:
        draft, number = self.draft, index + 1
        score_field, mark_field = (f"hand {self.numbers[index]} {kind}" for kind in ("score", "mark"))
        mark_field = mark_field if self.sheet.has(mark_field) else score_field
        for side in (0, 1):
            if len(hand.written[side]) > 1:
                self._report_partners(index, hand, side, score_field)
        call = caller_of(table_for(draft.rules), hand)
        marked = [one for one in self.written if one.marks[index]]
        if len(marked) > 1:
            names = listed(f"{self._name(one.seat)} (line {one.row.line})" for one in marked)
            verdict = f"Only {self._name(call.seat)} fits the score." if call else "The caller is left unknown."
            wrong = next(one for one in marked if not call or one.seat != call.seat)
            self._warn(f"{names} are each marked as caller. {verdict}", self.sheet.place(wrong.row, mark_field), number)
        elif not marked and any_calls and not hand.is_padding and len(self.written) == 4:
            message = f"nobody is marked as caller on {_lines([one.row for one in self.written])}."
            draft.report("missing_caller", "warning", message, self.sheet.place(draft.rows[0], mark_field), number)
        scorer = max(self.written, key=lambda one: (one.points[index] or 0, bool(one.marks[index])))
        draft.places[number, ""] = self.sheet.place(scorer.row, score_field)
        return {
            "summary": call and {"maker": SEATS[call.seat], "alone": call.alone},
            "points": hand.points and dict(zip(draft.rules.sides, hand.points, strict=True)),
        }

    def _report_partners(self, index: int, hand: HandClaims, side: int, field: str) -> None:
        partners = self._side(side)
        right = hand.points[side] if hand.points else None
        says = " but ".join(f"{self._name(one.seat)} has {one.points[index]} (line {one.row.line})" for one in partners)
        verdict = "Nothing settles it" if right is None else f"The other cells settle it as {right}"
        wrong = next(one for one in partners if one.points[index] != right)
        self._warn(f"partners disagree: {says}. {verdict}.", self.sheet.place(wrong.row, field), index + 1)

    def _final_score(self, hands: list[HandClaims], told: list[int | None]) -> None:
        draft, sheet = self.draft, self.sheet
        for side, total in enumerate(told):
            written = self._totals(side)
            in_dispute = any(len(hand.written[side]) > 1 for hand in hands)
            if total is None and (in_dispute or written or not self._side(side)):
                message = f"The rows do not settle how many points {self._pair(side)} scored. Correct or add them."
                _, one, field = written[-1] if written else (0, (self._side(side) or self.written)[0], "total")
                draft.report("rows_disagree", "error", message, sheet.place(one.row, field))
                continue
            for value, one, field in written:
                # A total that only adds up a slip already reported is not a second slip.
                adds_up = in_dispute and field == "total" and value == sum(filter(None, one.points))
                if value != total and not adds_up:
                    message = f"This row gives {self._pair(side)} {value} points, but the other cells make it {total}."
                    self._warn(message, sheet.place(one.row, field))
                summed = sum(hand.points[side] for hand in hands if hand.points)
                if value == total and (value != summed or (None, "final") not in draft.places):
                    draft.places[None, "final"] = sheet.place(one.row, field)
        is_needed = self._totals(0) or self._totals(1) or not all(hand.points for hand in hands)
        if is_needed and None not in told and (hands or any(told)):
            draft.record["final_score"] = dict(zip(draft.rules.sides, told, strict=True))
