"""A row per player per game. Every hand is written four times, so the rows check each other."""

from collections.abc import Iterator, Sequence
from statistics import multimode
from typing import Any, NamedTuple

from ukarec.engine.table import table_for
from ukarec.formats.entry import Place
from ukarec.formats.sheets.reader import cells, lineups
from ukarec.formats.sheets.reader.cards import keep_as_tally
from ukarec.formats.sheets.reader.draft import Draft, ReadingContext
from ukarec.formats.sheets.reader.lines import SheetLine
from ukarec.formats.sheets.reader.lineups import LineupRow, TablePlan
from ukarec.formats.sheets.reader.results import ResultClaims, is_unplayed
from ukarec.formats.sheets.reader.seating import seat_or_side
from ukarec.formats.sheets.reader.tally import HandClaims, TalliedCall, caller_of, settle
from ukarec.model.cards import SEATS
from ukarec.model.errors import Suggestion, listed, quoted
from ukarec.model.names import look_alike

_ROLES = ("the player", "the partner", "an opponent", "an opponent")


class _Habits(NamedTuple):
    """How the sheet as a whole is kept. What it never records is not missing from one game."""

    rows_a_game: int
    marks_callers: bool
    writers: set[str]


class _Written(NamedTuple):
    """One row's cells, with a value for each hand."""

    row: SheetLine
    seat: int
    points: list[int | None]
    marks: list[str]
    total: int | None
    against: int | None


def drafts(reading: ReadingContext, rows: list[SheetLine]) -> Iterator[Draft]:
    scores = ["score", *(f"hand {number} score" for row in rows[:1] for number in row.table.layout.hand_numbers)]
    accounts = [
        lineups.account_of(row)
        for row in rows
        if row.names or any(cells.whole_number(row.text(name)) for name in scores)
    ]
    games = lineups.games_of(accounts) if accounts else []
    rows_a_game = max(multimode(min(len(game), 4) for game in games if any(game[0].names[2:])), default=0)
    habits = _Habits(
        rows_a_game, any(_has_a_mark(account.row) for account in accounts), {account.names[0] for account in accounts}
    )
    for game in games:
        # Bye may have rows of its own.
        if any(game[0].names) or game[0].occasion[-1] != lineups.BYE:
            yield _Table(reading, game, habits).draft
        else:
            for account in game:
                account.row.take_all()


def _has_a_mark(row: SheetLine) -> bool:
    return any(
        not cells.says_nothing(row.text(f"hand {number} mark"))
        or cells.plain(row.text(f"hand {number} score")).strip("0123456789. ") in ("v", "x")
        for number in row.table.layout.hand_numbers
    )


def _lines(rows: list[SheetLine]) -> str:
    return f"line{'s' if len(rows) > 1 else ''} {listed(row.number for row in rows)}"


class _Table:
    """One game's rows, read into `draft`."""

    def __init__(self, reading: ReadingContext, accounts: list[LineupRow], habits: _Habits) -> None:
        rows = [account.row for account in accounts]
        draft = self.draft = Draft(reading, rows)
        self.habits, self.numbers, self._warn = habits, rows[0].table.layout.hand_numbers, draft.warn
        self.is_bye, self.outcome = accounts[0].occasion[-1] == lineups.BYE, ResultClaims(draft)
        self.is_alone = self.is_bye or not any(accounts[0].names[2:])
        draft.read_occasion()
        remarks = dict.fromkeys(filter(None, (draft.value(row, "notes", cells.parse_text) for row in rows)))
        draft.record |= {"seats_known": False, "notes": draft.record.get("notes") or "\n".join(remarks) or None}
        if draft.rules.players != 4 and any(accounts[0].names[1:]):
            draft.refuse(
                "This sheet has partners, so it needs rules for four.", rows[0].place(), offer=Suggestion("rules")
            )
            return
        accounts = self._without_repeats(accounts)
        seating = lineups.seating_of(accounts, reading.roster.mentions, self.is_bye)
        if seating is None:
            message = (
                f"The names on {_lines(rows)} do not settle which four people played, and with whom. Correct them."
            )
            draft.refuse(message, rows[0].place("name"), "rows_disagree")
            return
        self._seat_players(accounts, seating)
        self._report_missing_rows(rows[0], seating.seats)
        self.written = [self._read(account.row, seat) for account, seat in zip(accounts, seating.seats, strict=True)]
        if self.is_alone:
            self._keep_points()
        else:
            if not (rows[0].has("opponents") or rows[0].has("opponent 1")):
                draft.assume(
                    "A pair's opponents are taken to be the other pair in the same round and table.", rows[0].place()
                )
            self._settle()
            self._conclude()

    def _name(self, seat: int) -> str:
        return self.draft.names().get(SEATS[seat], "an unnamed player")

    def _pair(self, side: int) -> str:
        return self.draft.label(self.draft.rules.sides[side]) or "the other side"

    def _without_repeats(self, accounts: list[LineupRow]) -> list[LineupRow]:
        first: dict[object, LineupRow] = {}
        for account in accounts:
            earlier = first.setdefault((account.names[0], account.pairing), account)
            if earlier is not account:
                message = f"This player has a row for this game on line {earlier.row.number}, which is the one used."
                self._warn(message, account.row.place("name"))
                account.row.take_all()
        return list(first.values())[:4]

    def _seat_players(self, accounts: list[LineupRow], seating: TablePlan) -> None:
        draft, first, spelt = self.draft, accounts[0].row, self.draft.reading.roster.spelling_of
        fields = ["name", "partner", *(("opponent 1", "opponent 2") if first.has("opponent 1") else ["opponents"] * 2)]
        for seat, name in enumerate(seating.lineup):
            own = next((one for one, at in zip(accounts, seating.seats, strict=True) if at == seat), accounts[0])
            draft.seat(draft.rules.seats[seat % draft.rules.players], name and spelt(name), own.row, "name")
        for account, seat in zip(accounts, seating.seats, strict=True):
            expected = lineups.expected_names(account, seating.lineup, seat)
            for field, role, name, right in zip(fields, _ROLES, account.names, expected, strict=True):
                if draft.value(account.row, field, str) and name and name != right:
                    self._report_name(name, right, role, seating, account.row.place(field))
            team = account.row.text("team name")
            if (
                team
                and account.row.meaning("team name") != "side"
                and not seat_or_side(draft, team)
                and not cells.says_nothing(team)
            ):
                about = {"name": draft.reading.roster.team(account.row.take("team name"), account.row)}
                draft.record.setdefault("teams", {}).setdefault(draft.rules.sides[seat % 2], about)

    def _report_missing_rows(self, first: SheetLine, seats: Sequence[int]) -> None:
        if self.is_alone and self.habits.rows_a_game and not self.is_bye:
            self._warn("The rows do not show who this side played, so only its points are kept.", first.place("name"))
        elif len(seats) < self.habits.rows_a_game and not self.is_bye and not first.has("score against"):
            missing = listed(dict.fromkeys(self._name(seat) for seat in range(4) if seat not in seats), "or")
            self._warn(f"This game has no row for {missing}.", first.place("name"))

    def _keep_points(self) -> None:
        """A bye, or a side whose opponents are not known."""
        draft, score = self.draft, dict[str, int]()
        for one in self.written:
            self.outcome.read_words(one.row, "outcome", draft.rules.sides[one.seat % 2])
            hands = [points for points in one.points if points is not None]
            if (points := sum(hands) if one.total is None and hands else one.total) is None:
                continue
            right = score.setdefault(draft.rules.sides[one.seat % 2], points)
            if points != right or (hands and points != sum(hands)):
                self._warn(f"This row does not agree with the {right} points that are used.", one.row.place("score"))
        if self.is_bye:
            draft.keep_as("bye", score)
        else:
            keep_as_tally(self.outcome, score, {})
        self._read_loners()

    def _read_loners(self) -> None:
        if not self.numbers and self.draft.kind != "fixture":
            counts = {
                self.draft.rules.seats[one.seat]: self.draft.value(one.row, "loners", cells.parse_number, "warning")
                for one in self.written
            }
            self.draft.record["loners"] = {
                seat: count for seat, count in counts.items() if count is not None and count >= 0
            } or None

    def _conclude(self) -> None:
        draft, outcome, record = self.draft, self.outcome, self.draft.record
        score = record.get("final_score", {})
        for one in self.written:
            outcome.read_words(one.row, "outcome", draft.rules.sides[one.seat % 2])
            outcome.read_winner(one.row, "won by")
            outcome.read_note(one.row)
            for name in ("outcome", "won by"):
                outcome.report_unknown_word(one.row, name, is_needed=not (score or record["hands"]))
        is_sound = all(finding.severity != "error" for finding in draft.findings)
        totals = [one.row.text("score") for one in self.written]
        if not record["hands"] and is_sound and is_unplayed(outcome, score, totals):
            draft.keep_as("fixture", {})
        elif score or not record["hands"]:
            outcome.settle(score or record.get("partial_score", {}), draft.lines[0].place("score"), is_firm=False)
        self._read_loners()

    def _report_name(self, name: str, right: str, role: str, seating: TablePlan, place: Place) -> None:
        written, meant = self.draft.reading.roster.spelling_of(name), self.draft.reading.roster.spelling_of(right)
        if name not in seating.lineup and (name not in self.habits.writers or look_alike(name, right)):
            message = f"{quoted(written)} is taken to be {meant}, as the game's other rows have it."
            self.draft.report("doubtful_name", "warning", message, place)
        else:
            self._warn(f"{written} is listed as {role} here, but by the game's other rows that was {meant}.", place)

    def _read(self, row: SheetLine, seat: int) -> _Written:
        value = self.draft.value
        points, marks = [], []
        for number in self.numbers:
            scored, beside = value(row, f"hand {number} score", cells.parse_marked_points, "warning") or (None, "")
            points.append(scored)
            marks.append(value(row, f"hand {number} mark", cells.parse_mark, "warning") or beside)
        total, against = (
            self._figure(row, field, side % 2) for side, field in enumerate(("score", "score against"), seat)
        )
        return _Written(row, seat, points, marks, total, against)

    def _figure(self, row: SheetLine, field: str, side: int) -> int | None:
        if field == "score against" and self.is_alone:
            return None
        has_words = self.outcome.read_words(row, field, self.draft.rules.sides[side])
        figures = cells.verdict_in(row.text(field)).figures
        return cells.whole_number(figures) if has_words else self.draft.value(row, field, cells.parse_number, "warning")

    def _side(self, side: int) -> list[_Written]:
        return [one for one in self.written if one.seat % 2 == side]

    def _claims(self, index: int) -> HandClaims:
        ours, theirs = (
            list(dict.fromkeys(points for one in self._side(side) if (points := one.points[index]) is not None))
            for side in (0, 1)
        )
        marked = [one for one in self.written if one.marks[index]]
        return HandClaims(
            (ours, theirs), [TalliedCall(one.seat, one.marks[index] == cells.CALLED_ALONE) for one in marked]
        )

    def _totals(self, side: int) -> list[tuple[int, _Written, str]]:
        """Each cell that gives a side's total."""
        found = [(one.total, one, "score") if one.seat % 2 == side else (one.against, one, "score against")
                 for one in self.written]  # fmt: skip
        return [(total, one, field) for total, one, field in found if total is not None]

    def _is_queried(self, index: int) -> bool:
        field = f"hand {self.numbers[index]} score"
        return any(one.points[index] is None and not cells.is_empty(one.row.text(field))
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
        self.places: list[tuple[SheetLine, str]] = []
        self.draft.hand_place = lambda number, _: self.places[number - 1][0].place(self.places[number - 1][1])
        self.draft.record["hands"] = [self._hand(index, hand, any_calls) for index, hand in enumerate(hands)]
        if hands and self.habits.marks_callers and not any_calls:
            place = self.written[0].row.place(f"hand {self.numbers[0]} mark")
            self.draft.report("missing_caller", "warning", "Nobody is marked as caller in any hand.", place)
        self._final_score(hands, told)

    def _hand(self, index: int, hand: HandClaims, any_calls: bool) -> dict[str, Any]:
        draft, field = self.draft, f"hand {self.numbers[index]} score"
        for side in (0, 1):
            if len(hand.written[side]) > 1:
                self._report_partners(index, hand, side, field)
        call = caller_of(table_for(draft.rules), hand)
        self._check_marks(index, call, any_calls and not hand.is_padding)
        scorer = max(self.written, key=lambda one: (one.points[index] or 0, bool(one.marks[index])))
        self.places.append((scorer.row, field))
        return {
            "summary": call and {"maker": SEATS[call.seat], "alone": call.alone},
            "points": hand.points and dict(zip(draft.rules.sides, hand.points, strict=True)),
        }

    def _check_marks(self, index: int, call: TalliedCall | None, needs_one: bool) -> None:
        first, marked = self.draft.lines[0], [one for one in self.written if one.marks[index]]
        field = next(filter(first.has, (f"hand {self.numbers[index]} {kind}" for kind in ("mark", "score"))))
        if len(marked) > 1:
            names = listed(f"{self._name(one.seat)} (line {one.row.number})" for one in marked)
            verdict = f"Only {self._name(call.seat)} fits the score." if call else "The caller is left unknown."
            wrong = next(one for one in marked if not call or one.seat != call.seat)
            self._warn(f"{names} are each marked as caller. {verdict}", wrong.row.place(field), index + 1)
        elif not marked and needs_one and len(self.written) == 4:
            message = f"nobody is marked as caller on {_lines([one.row for one in self.written])}."
            self.draft.report("missing_caller", "warning", message, first.place(field), index + 1)

    def _report_partners(self, index: int, hand: HandClaims, side: int, field: str) -> None:
        partners = self._side(side)
        right = hand.points[side] if hand.points else None
        says = " but ".join(
            f"{self._name(one.seat)} has {one.points[index]} (line {one.row.number})" for one in partners
        )
        verdict = "Nothing settles it" if right is None else f"The other cells settle it as {right}"
        wrong = next(one for one in partners if one.points[index] != right)
        self._warn(f"partners disagree: {says}. {verdict}.", wrong.row.place(field), index + 1)

    def _final_score(self, hands: list[HandClaims], told: list[int | None]) -> None:
        for side, total in enumerate(told):
            written = self._totals(side)
            in_dispute = any(len(hand.written[side]) > 1 for hand in hands)
            if total is not None:
                self._check_totals(side, total, sum(hand.points[side] for hand in hands if hand.points), in_dispute)
            elif in_dispute or written or (not self._side(side) and (hands or told[1 - side] is not None)):
                message = f"The rows do not settle how many points {self._pair(side)} scored. Correct or add them."
                _, one, field = written[-1] if written else (0, (self._side(side) or self.written)[0], "score")
                self.draft.report("rows_disagree", "error", message, one.row.place(field))
        self._keep_totals(hands, told)

    def _keep_totals(self, hands: list[HandClaims], told: list[int | None]) -> None:
        score = {side: total for side, total in zip(self.draft.rules.sides, told, strict=True) if total is not None}
        is_needed = self._totals(0) or self._totals(1) or not all(hand.points for hand in hands)
        if is_needed and len(score) == 2 and (hands or any(score.values())):
            self.draft.record["final_score"] = score
        elif len(score) == 1 and not hands:
            self.draft.record["partial_score"] = score

    def _check_totals(self, side: int, total: int, summed: int, in_dispute: bool) -> None:
        for value, one, field in self._totals(side):
            # A total that only adds up a slip already reported is not a second slip.
            adds_up = in_dispute and field == "score" and value == sum(filter(None, one.points))
            if value != total and not adds_up:
                message = f"This row gives {self._pair(side)} {value} points, but the other cells make it {total}."
                self._warn(message, one.row.place(field))
            if value == total and (value != summed or "final" not in self.draft.places):
                self.draft.places["final"] = one.row, field
