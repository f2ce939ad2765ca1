"""How a game came out: by its score, a winner who is named, or a word such as forfeit."""

import re
from collections.abc import Sequence

from ukarec.formats.entry import Place
from ukarec.formats.sheets import cells
from ukarec.formats.sheets.draft import Draft
from ukarec.formats.sheets.header import SCORE_KINDS
from ukarec.formats.sheets.lines import SheetLine, sameness, side_key
from ukarec.formats.sheets.seating import seat_or_side
from ukarec.model.errors import quoted
from ukarec.model.record import REASONS

_IN_A_REMARK = {
    "forfeit": r"forfeit|default|no.?show|walk.?over|\bw/o\b|did(?: not|n.t) (?:show|turn up)",
    "conceded": "conceded",
    "abandoned": "abandoned",
    "time": r"^time\b|\btime (?:called|up|limit|out|ran)|(?:on|out of|called|at) time|\btimed\b|the bell",
}
_YES_OR_NO = dict.fromkeys(("y", "yes", "true", "x", "✓"), ("won",)) | dict.fromkeys(("n", "no", "false"), ("lost",))
_SHORT_FOR_DEFEATED = re.compile(r"(?:def\.?|d\.)( by)?")
_DRAWN = ""
_AWARDED = ("forfeit", "conceded")


def read_stated_result(draft: Draft) -> None:
    """A result written as a record has it."""
    reasons = {reason: reason for reason in REASONS}
    if reason := draft.agreed("ended by", lambda text: cells.parse_choice(text, reasons, ", ".join(REASONS))):
        draft.record["result"] = {"reason": reason, "winner": draft.agreed("awarded to", cells.parse_name)}


def _sides_named(draft: Draft, text: str) -> set[str]:
    """The sides of the team, players or side that a cell names."""
    rules, key = draft.rules, side_key(text)
    whole = {side for side in rules.sides if side_key(draft.label(side)) == key and key}
    seats = {sameness("", name): rules.side_of(seat) for seat, name in draft.names().items()}
    if whole or (key and key <= seats.keys()):
        return whole or {seats[name] for name in key}
    if named := seat_or_side(draft, text):
        return {rules.side_of(named[0])}
    by_first_name = [side for name, side in seats.items() if name.split()[0] in key]
    return set(by_first_name) if len(by_first_name) == len(key) else set()


class ResultClaims:
    """Gathers what a game's cells say besides figures, and then settles the record."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.reason = draft, ""
        self.words: set[str] = set()
        #: Each side that is said to have won, with where and in what words.
        self.winners: dict[str, tuple[Place, str]] = {}

    def _other(self, side: str) -> list[str]:
        return [other for other in self.draft.rules.sides if other != side] * (len(self.draft.rules.sides) == 2)

    def read_words(self, line: SheetLine, name: str, side: str | None) -> bool:
        """Take in a cell such as `W` or `8-6 (time)`, which may be one side's own. Returns whether it had any words."""
        verdict = cells.verdict_in(line.text(name))
        words = verdict.words - {"absent"}
        if not words and line.table.header.words(line.columns.get(name)) in ("won", "win"):
            words = frozenset(_YES_OR_NO.get(cells.plain(line.text(name)), ()))
        # Between the two sides, `def` is short for defeated and not for default.
        if not side and (verb := _SHORT_FOR_DEFEATED.fullmatch(cells.plain(line.text(name)))):
            left, right = sorted(line.columns.get(f"pair {number}", -1) for number in "12")
            words = (
                frozenset({"lost" if verb[1] else "won"}) if 0 <= left < line.columns.get(name, -1) < right else words
            )
        if not words:
            return False
        line.take(name)
        if not name.startswith((*SCORE_KINDS, "against")) and re.search("[0-9]", verdict.figures):
            message = "Figures beside a result's words are not read ({}). Write the score in a column of its own."
            self.draft.reading.notes.omit("warning", message, line.place(name))
        self.words |= words
        reasons = {"forfeit"} if "walkover" in words else words & set(REASONS)
        self.reason = self.reason or min(reasons, default="")
        if not side and words & {"won", "lost"}:
            side = self.draft.rules.sides[line.table.header.puts_side_2_first(None)]
        winners = [_DRAWN] * ("drawn" in words)
        if side and words & {"won", "walkover"}:
            winners = [side]
        elif side and words & {"lost", *_AWARDED}:
            winners = self._other(side)
        self.winners |= dict.fromkeys(winners, (line.place(name), line.text(name)))
        return True

    def read_winner(self, line: SheetLine, name: str) -> None:
        text, place = line.text(name), line.place(name)
        sides = set() if cells.says_nothing(text) else _sides_named(self.draft, text)
        if not sides and (found := re.fullmatch(r"(?i)(.+) (?:wins?|won)", text)):
            sides = _sides_named(self.draft, found[1])
        # A lone W is more often a win than the West seat.
        if text in ("W", "w") or not sides:
            if not self.read_words(line, name, None):
                self.read_remark(line, name)
            return
        if len(sides) > 1:
            message = f"The winners, {quoted(text)}, are not partners in this row. Put partners next to each other."
            self.draft.refuse(message, place, "rows_disagree")
        else:
            self.winners[sides.pop()] = place, line.take(name)

    def read_remark(self, line: SheetLine, name: str) -> None:
        """`Cy & Di forfeit` gives the reason and the losers, and `Ann & Bob won by default` the winners."""
        text = cells.plain(line.text(name))
        if reason := next(
            (reason for reason, pattern in _IN_A_REMARK.items() if text and re.search(pattern, text)), ""
        ):
            self.reason = self.reason or reason
            self.draft.assume(
                "A remark that tells of a forfeit or of time is taken as how the game ended.", line.place(name)
            )
            line.take(name)
            labels = {side: cells.split_pair(cells.plain(self.draft.label(side))) for side in self.draft.rules.sides}
            named = [side for side in labels if any(re.search(rf"\b{re.escape(one)}\b", text) for one in labels[side])]
            if len(named) == 1 and not self.winners and reason in _AWARDED:
                winners = named if re.search(r"\b(?:won|wins?|to|awarded)\b", text) else self._other(named[0])
                self.winners |= dict.fromkeys(winners, (line.place(name), line.text(name)))

    def is_over(self, score: dict[str, int]) -> bool:
        """Whether the score alone shows a finished game."""
        rules = self.draft.rules
        if len(score) < len(rules.sides):
            return False
        return max(score.values()) >= rules.target if rules.target else sum(score.values()) >= (rules.deals or 0)

    def _fits(self, top: list[str], is_firm: bool) -> bool:
        """Whether the winner that is named fits the sides with the `top` score."""
        for winner, (place, text) in self.winners.items():
            is_behind = top and (winner not in top if winner else len(top) == 1) and self.reason not in _AWARDED
            if is_behind or (len(self.winners) > 1 and (not top or self.reason in _AWARDED)):
                message = (
                    f"The side named as winning ({quoted(text)}) has the lower score. "
                    "Correct one, or write the scores in the same order as the sides."
                    if is_behind and winner
                    else f"{quoted(text)} does not fit what else is written of who won. Correct one."
                )
                self.draft.report("rows_disagree", "error" if is_firm else "warning", message, place)
                self.draft.readable &= not is_firm
                return False
        return True

    def settle(self, score: dict[str, int], place: Place, is_firm: bool = True) -> None:
        """Give the record its result. A winner with the lower score costs the game if the word `is_firm`."""
        draft, reason = self.draft, self.reason
        if len(self.winners) > 1 and self.words == {"forfeit"}:
            # Neither side came.
            draft.record["result"] = {"reason": reason, "winner": None}
            return
        top = [side for side in score if score[side] == max(score.values()) and len(score) == len(draft.rules.sides)]
        if not (reason or self.winners) or not self._fits(top, is_firm):
            return
        winner = next(iter(self.winners), top[0] if len(top) == 1 and reason != "abandoned" else _DRAWN)
        if reason in _AWARDED and not winner:
            message = "The row does not show who was given the game. Name them in a Winner column."
            draft.report("malformed", "warning", message, place)
            # A forfeit with no winner would be a loss for both sides, which the row does not say.
            draft.record["result"] = {"reason": "reported" if reason == "forfeit" else reason, "winner": None}
        elif reason in _AWARDED or not self.is_over(score) or (len(top) > 1 and winner):
            draft.record["result"] = {"reason": reason or "reported", "winner": winner or None}


def is_unplayed(outcome: ResultClaims, score: dict[str, int], cells_read: Sequence[str]) -> bool:
    """Whether nothing shows that a game took place. A `?` does, and so do figures that could not be read."""
    has_a_sign = any(cells.is_unknown(text) or re.search("[1-9]", text) for text in cells_read)
    return not (any(score.values()) or outcome.winners or outcome.reason or has_a_sign)
