"""A row per hand: who dealt, who called what, the tricks and the points. Any of these may be absent."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ukarec import limits
from ukarec.cards import SEATS, parse_card, parse_trump
from ukarec.engine.table import TRICKS, table_for
from ukarec.formats.sheets import cells
from ukarec.formats.sheets.draft import Draft, parse_text
from ukarec.formats.sheets.grid import Row
from ukarec.formats.sheets.hand_rows import GameRows, games_of
from ukarec.formats.sheets.seating import is_nobody, seat_by_the_deal, who, without_alone
from ukarec.formats.sheets.sheet import Sheet
from ukarec.formats.sheets.tally import possible_points
from ukarec.names import name_key

_OUTCOMES = {
    **dict.fromkeys(("thrown in", "throw in", "passed", "passed out", "pass", "all pass", "all passed"), "thrown_in"),
    **dict.fromkeys(("redeal", "redealt"), "redeal"),
    **dict.fromkeys(("euchred", "euchre", "set"), "euchred"),
    **dict.fromkeys(("made", "march", "sweep", "won"), "made"),
    **dict.fromkeys(("not recorded", "gap"), "gap"),
    "misdeal": "misdeal",
}


def drafts(sheet: Sheet) -> Iterator[Draft]:
    return (_Game(sheet, rows).draft for rows in games_of(sheet))


class _Game:
    """One game's rows, read into `draft`."""

    def __init__(self, sheet: Sheet, rows: GameRows) -> None:
        every = sorted([*rows.hands, *rows.others, *filter(None, [rows.total])], key=lambda row: row.line)
        draft = self.draft = Draft(sheet, [row for row in every if row is not rows.total])
        self.sheet, self.table = sheet, table_for(draft.rules)
        if len(rows.hands) > limits.HANDS:
            message = f"This game is past the limit of {limits.HANDS:,} hands. Tell the games apart in a Game column."
            draft.refuse(message, sheet.place(every[0]))
            return
        draft.read_occasion()
        draft.read_players()
        self._check_players_stay(rows.hands)
        self._check_rows_follow_on(rows)
        numbered = rows.in_order()
        hand_rows = [row for _, row in numbered]
        self._read_scores(hand_rows)
        if not any(draft.players.values()) and draft.readable:
            seat_by_the_deal(draft, hand_rows, self._gains())
            if not draft.readable:
                return
        self.hands: list[dict[str, Any]] = []
        before = 0
        for index, (number, row) in enumerate(numbered):
            if number is not None and number > before + 1:
                self.hands.append({"gap": True})
                draft.places[len(self.hands), ""] = sheet.place(row, "hand")
            before = number or before
            self.hands.append(self._hand(row, self.points[index], self.running[index], len(self.hands) + 1))
        draft.record["hands"] = self.hands
        self._read_start_and_end(rows.total)
        draft.rows = every

    def _check_players_stay(self, rows: list[Row]) -> None:
        for name in self.sheet.header.name_fields:
            first = self.draft.row_with(name)
            usual = self.sheet.own(first, name)
            for row in rows:
                if not cells.says_nothing(text := self.sheet.own(row, name)) and name_key(text) != name_key(usual):
                    message = f"This row has {text[:80]} where line {first.line}, which is used, has {usual[:80]}."
                    self.draft.report("rows_disagree", "warning", message, self.sheet.place(row, name))
                    break

    def _check_rows_follow_on(self, rows: GameRows) -> None:
        for row in rows.strays[:1]:
            message = (
                f"This row goes on with the game of line {rows.hands[0].line}, but its date, round or table differs."
            )
            self.draft.report("rows_disagree", "warning", message, self.sheet.place(row))
        for (one, earlier), (two, row) in pairwise(zip(rows.numbers, rows.hands, strict=True)):
            if one is not None and one == two and list(earlier.cells) == list(row.cells):
                message = f"This row repeats line {earlier.line}. Both are counted; delete one if it is a slip."
                self.draft.report("rows_disagree", "warning", message, self.sheet.place(row, "hand"))

    def _kinds(self) -> list[str]:
        return [kind for kind in ("points", "score", "total") if self.draft.score_fields(kind) or self.sheet.has(kind)]

    def _is_one_number(self, row: Row, kind: str) -> bool:
        return not self.draft.score_fields(kind) and cells.whole_number(self.sheet.own(row, kind)) is not None

    def _read_scores(self, rows: list[Row]) -> None:
        """Each hand's points and the running score. A column headed Score may be either, and its numbers tell."""
        kinds = self._kinds()
        read = {
            kind: [{} if self._is_one_number(row, kind) else self.draft.scores(row, kind) for row in rows]
            for kind in kinds
        }
        self.points_kind = self.running_kind = ""
        if len(kinds) > 1:
            self.points_kind, self.running_kind = kinds[0], kinds[-1]
        elif kinds == ["total"] or (kinds and self._keeps_rising(read[kinds[0]])):
            self.running_kind = kinds[0]
        elif kinds:
            self.points_kind = kinds[0]
        nothing: list[dict[str, int]] = [{} for _ in rows]
        self.points = read.get(self.points_kind, nothing)
        self.running = []
        # A side's running score is often written only when it changes.
        last = dict.fromkeys(self.table.sides, 0)
        for row, written in zip(rows, read.get(self.running_kind, nothing), strict=True):
            is_whole = len(written) == len(last) or not self._has_query(row, self.running_kind)
            last = last | written
            self.running.append(last if written and is_whole else {})

    def _has_query(self, row: Row, kind: str) -> bool:
        return any(cells.is_unknown(self.sheet.own(row, name)) for name in self.draft.score_fields(kind).values())

    def _keeps_rising(self, scores: list[dict[str, int]]) -> bool:
        scores = [score for score in scores if score]
        steps = [
            all(two[side] >= one[side] for side in one.keys() & two.keys()) and one != two
            for one, two in pairwise(scores)
        ]
        possible = {points for seat in self.table.seats for points in possible_points(self.table, seat, None)}
        odd = sum(any(score.values()) and self.table.as_points(score) not in possible for score in scores)
        return odd * 3 > len(scores) > 1 and sum(steps) * 3 > len(steps) * 2

    def _gains(self) -> list[dict[str, int]]:
        """What each hand gave each side, by either kind of score."""
        return [
            points or {side: after[side] - before.get(side, 0) for side in after}
            for points, before, after in zip(self.points, [{}, *self.running], self.running, strict=False)
        ]

    def _outcome(self, row: Row) -> str | None:
        words = (cells.plain(self.sheet.own(row, name)).replace("_", " ") for name in ("outcome", "caller", "trump"))
        outcome = _OUTCOMES.get(next(words))
        if outcome is None and (word := next(filter(is_nobody, words), None)):
            return _OUTCOMES.get(word, "thrown_in")
        return outcome or ("euchred" if self.draft.value(row, "euchred", cells.parse_flag, "warning") else None)

    def _hand(self, row: Row, points: dict[str, int], running: dict[str, int], number: int) -> dict[str, Any]:
        draft, sheet = self.draft, self.sheet
        draft.places |= {(number, name): sheet.place(row, name or None) for name in ("", "dealer", "tricks")}
        draft.places[number, "running"] = draft.score_place(row, self.running_kind, running)
        draft.places[number, "points"] = draft.score_place(row, self.points_kind or self.running_kind, points)
        outcome = self._outcome(row)
        if outcome == "gap":
            return {"gap": True, "score_after": running or None}
        caller, dealer = who(draft, row, "caller", number), who(draft, row, "dealer", number)
        summary = self._summary(row, caller, outcome, number)
        if self.points_kind and self._is_one_number(row, self.points_kind):
            points = self._points_of_one_number(row, caller, summary, outcome, number)
        elif self._has_query(row, self.points_kind) and not any(points.values()):
            points = {}
        notes = [draft.value(row, "notes", parse_text)]
        if caller and caller not in SEATS:
            # A record names the caller by seat, so a side's call is kept in words and its tricks as points.
            notes.append(f"Called by {caller}.")
            if not points and not running and summary.get("tricks") is not None:
                value = self.table.hand_value(summary["tricks"], bool(summary.get("alone")))
                points = self._award(caller, value)
        was_played = any(points.values()) or summary.get("tricks") is not None
        if was_played and sheet.has("caller") and cells.is_empty(sheet.own(row, "caller")) and self._names_callers():
            draft.report("missing_caller", "warning", "no caller is named.", sheet.place(row, "caller"), number)
        hand = {
            "dealer": dealer if dealer in SEATS else None,
            "turn_up": draft.value(row, "turn-up", parse_card),
            "summary": summary or None,
            "points": dict.fromkeys(self.table.sides, 0) | points if points else None,
            "score_after": running or None,
            "notes": [{"text": text} for text in notes if text],
        }
        if points and (ruling := draft.value(row, "ruling", parse_text)) and cells.plain(ruling) != "no":
            hand["ruling"] = {"points": hand.pop("points"), "reason": None if cells.plain(ruling) == "yes" else ruling}
        return hand

    def _names_callers(self) -> bool:
        return bool(self.sheet.own(self.draft.row_with("caller"), "caller"))

    def _summary(self, row: Row, caller: str | None, outcome: str | None, number: int) -> dict[str, Any]:
        draft, sheet = self.draft, self.sheet
        called = sheet.own(row, "caller")
        summary: dict[str, Any] = {
            "maker": caller if caller in SEATS else None,
            "trump": None if is_nobody(sheet.own(row, "trump")) else draft.value(row, "trump", parse_trump),
            "alone": without_alone(draft, called) != called or draft.value(row, "alone", cells.parse_flag),
            "lone_defender": who(draft, row, "lone defender", number),
            "tricks": self._tricks(row, caller, number),
        }
        if outcome in ("thrown_in", "redeal", "misdeal"):
            summary |= {"outcome": outcome, "alone": summary["alone"] or None, "tricks": summary["tricks"] or None}
        elif sheet.has("alone") and cells.is_empty(sheet.own(row, "alone")) and (caller or summary["tricks"]):
            summary["alone"] = False
        return {key: value for key, value in summary.items() if value is not None}

    def _tricks(self, row: Row, caller: str | None, number: int) -> int | None:
        """The makers' tricks, from their own column or from a column for each side."""
        draft, fields = self.draft, self.draft.score_fields("tricks")
        if not fields or self.sheet.has("tricks"):
            return draft.value(row, "tricks", cells.parse_tricks)
        taken = {side: draft.value(row, name, cells.parse_tricks) for side, name in fields.items()}
        counts = [count for count in taken.values() if count is not None]
        if len(counts) == len(taken) and sum(counts) not in (0, TRICKS):
            place = self.sheet.place(row, next(iter(fields.values())))
            draft.report("wrong_tricks", "error", f"the sides' tricks add up to {sum(counts)}, not 5.", place, number)
        if not caller or not any(counts):
            return None
        own = taken[draft.rules.side_of(caller)]
        return max(TRICKS - sum(counts), 0) if own is None and len(counts) == len(taken) - 1 else own

    def _award(self, caller: str, value: int) -> dict[str, int]:
        return self.table.by_side(self.table.award(SEATS.index(caller[0]), value))

    def _points_of_one_number(
        self, row: Row, caller: str | None, summary: dict[str, Any], outcome: str | None, number: int
    ) -> dict[str, int]:
        """Points written without their side, which the rest of the row must tell."""
        value = self.draft.value(row, self.points_kind, cells.parse_number) or 0
        if value > 0 and (scorer := who(self.draft, row, "won by", number)):
            return self._award(scorer, value)
        if not caller and not value:
            return self.table.by_side(self.table.no_points)
        if caller and value < 0:
            return self._award(caller, value)
        if caller:
            alone = summary.get("alone")
            signs = {1 if outcome == "made" else -1} if outcome in ("made", "euchred") else {1, -1}
            if "tricks" in summary:
                signs = {1 if self.table.hand_value(summary["tricks"], bool(alone)) > 0 else -1}
            elif not outcome and self.sheet.has("euchred"):
                signs = {1}
            possible = possible_points(self.table, SEATS.index(caller[0]), alone)
            if not value and -1 in signs:
                # The column holds the makers' points, so the defenders' are not written.
                lost = {points for points in possible if not points[self.table.side_of[SEATS.index(caller[0])]]}
                return self.table.by_side(lost.pop()) if len(lost) == 1 and "tricks" not in summary else {}
            awards = [self._award(caller, value * sign) for sign in sorted(signs, reverse=True)]
            fitting = [award for award in awards if self.table.as_points(award) in possible] or awards[:1]
            if len(fitting) == 1:
                return fitting[0]
        if not self.running_kind:
            message = f"the row does not show which side scored the {value}. Add a Tricks or Won by column."
            self.draft.report("malformed", "warning", message, self.sheet.place(row, self.points_kind), number)
        return {}

    def _read_start_and_end(self, total: Row | None) -> None:
        draft = self.draft
        for kind, key in (("start", "start_score"), ("final", "final_score")):
            row = draft.row_with(next(iter(draft.score_fields(kind).values()), kind))
            self._set_score(key, row, kind)
        if total and self.points_kind and "final_score" not in draft.record:
            is_one_cell = not draft.score_fields(self.points_kind)
            if not (is_one_cell and self._is_one_number(total, self.points_kind)):
                self._set_score("final_score", total, self.points_kind)

    def _set_score(self, key: str, row: Row, kind: str) -> None:
        draft = self.draft
        if any(self.sheet.own(row, name).startswith("=") for name in draft.score_fields(kind).values()):
            return
        if len(score := draft.scores(row, kind)) == len(self.table.sides):
            draft.record[key] = score
            draft.places[None, key.removesuffix("_score")] = draft.score_place(row, kind, score)
