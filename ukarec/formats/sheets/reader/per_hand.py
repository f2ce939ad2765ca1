"""A row per hand: who dealt, who called what, the tricks and the points. Any of these may be absent."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from ukarec.engine.table import TRICKS, TRICKS_TO_MAKE, table_for
from ukarec.formats.entry import Place
from ukarec.formats.sheets.mapping.meanings import SCORE_KINDS
from ukarec.formats.sheets.reader import cells
from ukarec.formats.sheets.reader.cells import parse_text
from ukarec.formats.sheets.reader.draft import Draft, ReadingContext
from ukarec.formats.sheets.reader.hand_rows import GameRows, games_of
from ukarec.formats.sheets.reader.lines import SheetLine, is_a_total_word
from ukarec.formats.sheets.reader.results import read_stated_result
from ukarec.formats.sheets.reader.seating import is_nobody, seat_by_the_deal, who, without_alone
from ukarec.formats.sheets.reader.sides import read_sides
from ukarec.formats.sheets.reader.tally import possible_points
from ukarec.model import limits
from ukarec.model.cards import SEATS, parse_card, parse_trump

_OUTCOMES = {
    **dict.fromkeys(("thrown in", "throw in", "passed", "passed out", "pass", "all pass", "all passed"), "thrown_in"),
    **dict.fromkeys(("redeal", "redealt"), "redeal"),
    **dict.fromkeys(("euchred", "euchre", "set"), "euchred"),
    **dict.fromkeys(("made", "march", "sweep", "won"), "made"),
    **dict.fromkeys(("not recorded", "gap"), "gap"),
    "misdeal": "misdeal",
}


def drafts(reading: ReadingContext, rows: list[SheetLine]) -> Iterator[Draft]:
    return (_Game(reading, game).draft for game in games_of(rows))


def _has_a_formula(row: SheetLine, names: Iterable[str]) -> bool:
    return any(row.text(name).startswith("=") for name in names)


class _Game:
    """One game's rows, read into `draft`."""

    def __init__(self, reading: ReadingContext, rows: GameRows) -> None:
        draft = self.draft = Draft(reading, sorted([*rows.hands, *rows.others], key=lambda row: row.number))
        self.table, self.has = table_for(draft.rules), draft.lines[0].has
        self.fields = {kind: draft.score_fields(kind) for kind in (*SCORE_KINDS, "tricks", "")}
        if len(rows.hands) > limits.HANDS:
            message = f"This game is past the limit of {limits.HANDS:,} hands. Tell the games apart in a Game column."
            draft.refuse(message, draft.lines[0].place())
            return
        draft.read_occasion()
        read_sides(draft)
        read_stated_result(draft)
        for (one, earlier), (two, row) in pairwise(zip(rows.numbers, rows.hands, strict=True)):
            if one is not None and one == two and earlier.row.cells == row.row.cells:
                message = f"This row repeats line {earlier.number}. Both are counted; delete one if it is a slip."
                draft.warn(message, row.place("hand"))
        self._read_hands(rows.in_order())
        self._read_start_and_end(rows.total)
        draft.lines = [*draft.lines, *filter(None, [rows.total])]

    def _read_hands(self, numbered: list[tuple[int | None, SheetLine]]) -> None:
        draft, rows = self.draft, [row for _, row in numbered]
        points, running = self._read_scores(rows)
        if not any(map(draft.label, draft.rules.sides)) and draft.readable:
            gains = [
                own or {side: after[side] - before.get(side, 0) for side in after}
                for own, before, after in zip(points, [{}, *running], running, strict=False)
            ]
            seat_by_the_deal(draft, rows, gains)
            if not draft.readable:
                return
        hands: list[dict[str, Any]] = []
        self.rows: list[SheetLine] = []
        self.names_callers, before = bool(draft.line_with("caller").text("caller")), 0
        for (number, row), own, after in zip(numbered, points, running, strict=True):
            if number is not None and row.take("hand") and number > before + 1:
                hands.append({"gap": True})
                self.rows.append(row)
            before = number or before
            hands.append({key: value for key, value in self._hand(row, own, after, len(hands) + 1).items() if value})
            self.rows.append(row)
        draft.record["hands"], draft.hand_place = hands, self._place

    def _place(self, number: int, subject: str) -> Place:
        hand = self.draft.record["hands"][number - 1]
        if subject == "running":
            subject = self.draft.score_field(self.running_kind, hand.get("score_after", {}))
        elif subject == "points":
            subject = self.draft.score_field(self.points_kind or self.running_kind, hand.get("points", {}))
        return self.rows[number - 1].place(subject)

    def _is_one_number(self, row: SheetLine, kind: str) -> bool:
        return not self.fields[kind] and cells.whole_number(row.text(kind)) is not None

    def _read_scores(self, rows: list[SheetLine]) -> tuple[list[dict[str, int]], list[dict[str, int]]]:
        """Each hand's points, and the running score."""
        kinds = [kind if self.fields[kind] or self.has(kind) else "" for kind in ("points", "running score")]
        self.points_kind, self.running_kind = kinds
        read = {
            kind: [
                {} if self._is_one_number(row, kind) else self.draft.scores(row, kind, self.fields[kind])
                for row in rows
            ]
            for kind in filter(None, kinds)
        }
        nothing: list[dict[str, int]] = [{} for _ in rows]
        # A side's running score is often written only when it changes.
        running, last = [], dict.fromkeys(self.table.sides, 0)
        for row, written in zip(rows, read.get(self.running_kind, nothing), strict=True):
            is_whole = len(written) == len(last) or not self._has_query(row, self.running_kind)
            last = last | written
            running.append(last if written and is_whole else {})
        return read.get(self.points_kind, nothing), running

    def _has_query(self, row: SheetLine, kind: str) -> bool:
        return any(cells.is_unknown(row.text(name)) for name in self.fields[kind].values())

    def _outcome(self, row: SheetLine) -> str | None:
        words = {name: cells.plain(row.text(name)).replace("_", " ") for name in ("outcome", "caller", "trump")}
        for name, word in words.items():
            if word in _OUTCOMES if name == "outcome" else is_nobody(word):
                row.take(name)
                return _OUTCOMES.get(word, "thrown_in")
        return "euchred" if self.draft.value(row, "euchred", cells.parse_flag, "warning") else None

    def _hand(self, row: SheetLine, points: dict[str, int], running: dict[str, int], number: int) -> dict[str, Any]:
        draft, outcome = self.draft, self._outcome(row)
        if outcome == "gap":
            return {"gap": True, "score_after": running}
        caller, dealer = who(draft, row, "caller", number), who(draft, row, "dealer", number)
        summary = self._summary(row, caller, outcome, number)
        if self.points_kind and self._is_one_number(row, self.points_kind):
            points = self._points_of_one_number(row, caller, summary, outcome, number)
        elif not any(points.values()) and self._has_query(row, self.points_kind):
            points = {}
        notes = [draft.value(row, "notes", parse_text)]
        if caller and caller not in SEATS:
            # A record names the caller by seat, so a side's call is kept in words and its tricks as points.
            notes.append(f"Called by {caller}.")
            if not points and not running and "tricks" in summary:
                points = self._award(caller, self.table.hand_value(summary["tricks"], bool(summary.get("alone"))))
        self._check_caller(row, summary, points, number)
        self._check_outcome(row, caller, outcome, points, number)
        hand = {
            "dealer": dealer if dealer in SEATS else None,
            "turn_up": draft.value(row, "turn-up", parse_card),
            "summary": summary,
            "points": points and dict.fromkeys(self.table.sides, 0) | points,
            "score_after": running,
            "notes": [{"text": text} for text in notes if text],
        }
        if points and (ruling := draft.value(row, "ruling", parse_text)) and cells.plain(ruling) != "no":
            hand["ruling"] = {"points": hand.pop("points"), "reason": None if cells.plain(ruling) == "yes" else ruling}
        return hand

    def _check_caller(self, row: SheetLine, summary: dict[str, Any], points: dict[str, int], number: int) -> None:
        if (any(points.values()) or "tricks" in summary) and cells.is_empty(row.text("caller")) and self.names_callers:
            self.draft.report("missing_caller", "warning", "no caller is named.", row.place("caller"), number)

    def _check_outcome(
        self, row: SheetLine, caller: str | None, outcome: str | None, points: dict[str, int], number: int
    ) -> None:
        if outcome in ("made", "euchred") and not row.text("ruling"):
            place = row.place("outcome" if row.text("outcome") else "euchred")
            if not (caller and any(points.values())):
                self.draft.reading.notes.omit(
                    "note", "Made and euchred are not read without a caller and points.", place
                )
            elif bool(points.get(self.draft.rules.side_of(caller[0]))) != (outcome == "made"):
                self.draft.warn(f"the points, which are used, do not fit a call that was {outcome}.", place, number)

    def _summary(self, row: SheetLine, caller: str | None, outcome: str | None, number: int) -> dict[str, Any]:
        draft = self.draft
        called = row.text("caller")
        summary: dict[str, Any] = {
            "maker": caller if caller in SEATS else None,
            "trump": None if is_nobody(row.text("trump")) else draft.value(row, "trump", parse_trump),
            "alone": without_alone(draft, called) != called or draft.value(row, "alone", cells.parse_flag),
            "lone_defender": who(draft, row, "lone defender", number),
            "tricks": self._tricks(row, caller, number),
        }
        if outcome in ("thrown_in", "redeal", "misdeal"):
            summary |= {"outcome": outcome, "alone": summary["alone"] or None, "tricks": summary["tricks"] or None}
        elif self.has("alone") and cells.is_empty(row.text("alone")) and (caller or summary["tricks"]):
            summary["alone"] = False
        return {key: value for key, value in summary.items() if value is not None}

    def _tricks(self, row: SheetLine, caller: str | None, number: int) -> int | None:
        """The makers' tricks, from their own column or from a column for each side."""
        draft, fields = self.draft, self.fields["tricks"]
        if not fields or self.has("tricks"):
            return draft.value(row, "tricks", cells.parse_tricks)
        taken = {side: draft.value(row, name, cells.parse_tricks) for side, name in fields.items()}
        counts = [count for count in taken.values() if count is not None]
        if len(counts) == len(taken) and sum(counts) not in (0, TRICKS):
            place = row.place(next(iter(fields.values())))
            draft.report("wrong_tricks", "error", f"the sides' tricks add up to {sum(counts)}, not 5.", place, number)
        if not caller or not any(counts):
            return None
        own = taken[draft.rules.side_of(caller)]
        return max(TRICKS - sum(counts), 0) if own is None and len(counts) == len(taken) - 1 else own

    def _award(self, caller: str, value: int) -> dict[str, int]:
        return self.table.by_side(self.table.award(SEATS.index(caller[0]), value))

    def _points_of_one_number(
        self, row: SheetLine, caller: str | None, summary: dict[str, Any], outcome: str | None, number: int
    ) -> dict[str, int]:
        """Points written without their side, which the rest of the row must tell."""
        value = self.draft.value(row, self.points_kind, cells.parse_number) or 0
        if value > 0 and (scorer := who(self.draft, row, "won by", number)):
            return self._award(scorer, value)
        if not caller and not value:
            return self.table.by_side(self.table.no_points)
        if caller and value < 0:
            return self._award(caller, value)
        if caller and (points := self._as_the_call_shows(value, caller, summary, outcome)) is not None:
            return points
        if not self.running_kind:
            message = f"the row does not show which side scored the {value}. Add a Tricks or Won by column."
            self.draft.report("malformed", "warning", message, row.place(self.points_kind), number)
        return {}

    def _as_the_call_shows(
        self, value: int, caller: str, summary: dict[str, Any], outcome: str | None
    ) -> dict[str, int] | None:
        alone, maker = summary.get("alone"), SEATS.index(caller[0])
        signs = {1 if outcome == "made" else -1} if outcome in ("made", "euchred") else {1, -1}
        if "tricks" in summary:
            earned = self.table.hand_value(summary["tricks"], bool(alone))
            # Only Uka sets a lone player who took three or four tricks, so assuming it must not move their point.
            is_assumed = not self.draft.states_rules and self.draft.reading.options.rules is None
            is_made_as_written = is_assumed and summary["tricks"] >= TRICKS_TO_MAKE and value not in (0, -earned)
            signs = {1 if earned > 0 or is_made_as_written else -1}
        elif not outcome and self.has("euchred"):
            signs = {1}
        possible = possible_points(self.table, maker, alone)
        if not value and -1 in signs:
            # The column holds the makers' points, so the defenders' are not written.
            lost = {points for points in possible if not points[self.table.side_of[maker]]}
            return self.table.by_side(lost.pop()) if len(lost) == 1 and "tricks" not in summary else {}
        awards = [self._award(caller, value * sign) for sign in sorted(signs, reverse=True)]
        fitting = [award for award in awards if self.table.as_points(award) in possible] or awards[:1]
        return fitting[0] if len(fitting) == 1 else None

    def _read_total(self, total: SheetLine) -> dict[str, int]:
        draft, kind = self.draft, self.points_kind
        if not kind or self._is_one_number(total, kind) or _has_a_formula(total, self.fields[kind].values()):
            return {}
        final = draft.scores(total, kind, self.fields[kind])
        draft.places["final"] = total, draft.score_field(kind, final)
        total.row.used |= 1 << total.row.cells.index(next(filter(is_a_total_word, total.row.cells)))
        return final

    def _read_start_and_end(self, total: SheetLine | None) -> None:
        draft, hands = self.draft, self.draft.record.get("hands", ())
        start = self._score_of_game("start score")
        final = self._score_of_game("final score") or (self._read_total(total) if total else {})
        if draft.kind != "game":
            result = draft.record.get("result")
            summed = {
                side: sum(hand.get("points", {}).get(side, 0) for hand in hands) for side in self.table.sides if hands
            }
            draft.keep_as(draft.kind, final or summed)
            if draft.kind == "tally":
                draft.record |= (
                    {"partial_score": final or draft.record["partial_score"]} | {"result": result} if result else {}
                )
            return
        for key, score in (("start", start), ("final", final)):
            if len(score) == len(self.table.sides):
                draft.record[f"{key}_score"] = score
            elif score and key == "final" and not hands:
                draft.record["partial_score"] = score
            elif score:
                message = "A total for only some sides is not read. Fill in the rest."
                draft.report("not_read", "warning", message, draft.place(key))

    def _score_of_game(self, kind: str) -> dict[str, int]:
        draft, names = self.draft, list(self.fields[kind].values()) or [kind]
        row = draft.line_with(names[0])
        if _has_a_formula(row, names) or not [name for name in names if draft.agreed(name, str)]:
            return {}
        score = draft.scores(row, kind, self.fields[kind])
        draft.places[kind.split()[0]] = row, draft.score_field(kind, score)
        return score
