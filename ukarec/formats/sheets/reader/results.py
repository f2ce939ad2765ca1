"""How a game came out: by its score, a winner who is named, or a word such as forfeit."""

import re
from collections.abc import Sequence

from ukarec.formats.entry import Place
from ukarec.formats.sheets.reader import cells
from ukarec.formats.sheets.reader.draft import Draft
from ukarec.formats.sheets.reader.lines import SheetLine, sameness, side_key
from ukarec.formats.sheets.reader.seating import seat_or_side
from ukarec.model.errors import Suggestion, quoted
from ukarec.model.findings import Severity
from ukarec.model.record import REASONS

_DRAWN = ""
_AWARDED = ("forfeit", "conceded")
_OF_AN_ENDING = {"time", "abandoned", "walkover", "unplayed", *_AWARDED}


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
        #: Whether nothing says who won but that they are in the winners' column.
        self.is_winner_by_column = False
        self._understood: set[tuple[int, str]] = set()

    def _other(self, side: str) -> list[str]:
        return [other for other in self.draft.rules.sides if other != side] * (len(self.draft.rules.sides) == 2)

    def read_words(self, line: SheetLine, name: str, side: str | None) -> bool:
        """Take in a cell such as `W` or `8-6 (time)`, which may be one side's own. Returns whether it had any words."""
        if not (text := line.text(name)):
            return False
        verdict = cells.verdict_in(text)
        words = verdict.words - {"absent"}
        if line.meaning(name) == "won" and (flag := cells.flag_in(text)) is not None:
            verdict = cells.ScoreCell("", words := frozenset({"won" if flag else "lost"}))
        if not words:
            return False
        self._understood.add((line.number, name))
        line.take(name)
        if not name.startswith("score") and re.search("[0-9]", verdict.figures):
            message = "Figures beside a result's words are not read ({}). Write the score in a column of its own."
            self.draft.reading.notes.omit("warning", message, line.place(name))
        self.words |= words
        reasons = {"forfeit"} if "walkover" in words else words & set(REASONS) - {"drawn"}
        self.reason = self.reason or min(reasons, default="")
        if not side and words & {"won", "lost"}:
            side = self.draft.rules.sides[line.table.layout.left_side]
        winners = [_DRAWN] * ("drawn" in words)
        if side and words & {"won", "walkover"}:
            winners = [side]
        elif side and words & {"lost", *_AWARDED}:
            winners = self._other(side)
        self.winners |= dict.fromkeys(winners, (line.place(name), text))
        return True

    def read_note(self, line: SheetLine) -> None:
        """A note that is only such words as `time called`. Any other decides nothing."""
        if (note := line.text("notes")) and len(note) > 2 and cells.verdict_in(note).words <= _OF_AN_ENDING:
            self.read_words(line, "notes", None)

    def read_winner(self, line: SheetLine, name: str) -> None:
        if cells.says_nothing(text := line.text(name)):
            return
        sides = _sides_named(self.draft, text)
        if not sides and (found := re.fullmatch(r"(?i)(.+) (?:wins?|won)", text)):
            sides = _sides_named(self.draft, found[1])
        # A lone W is more often a win than the West seat.
        if text in ("W", "w") or not sides or line.meaning(name) == "won":
            self.read_words(line, name, None)
            return
        self._understood.add((line.number, name))
        if len(sides) > 1:
            message = f"The winners, {quoted(text)}, are not partners in this row. Put partners next to each other."
            self.draft.refuse(message, line.place(name), "rows_disagree")
        else:
            self.winners[sides.pop()] = line.place(name), line.take(name)

    def report_unknown_word(self, line: SheetLine, name: str, is_needed: bool) -> None:
        """It costs the game if it `is_needed` to tell who won."""
        if not cells.says_nothing(text := line.text(name)) and (line.number, name) not in self._understood:
            line.take(name)
            message = (
                f"Under {quoted(line.heading(name))}: {quoted(text)} is none of this row's sides, nor a word such as "
                "won, lost or drawn. Correct it, or say what it stands for."
            )
            severity: Severity = "error" if is_needed else "warning"
            self.draft.report("malformed", severity, message, line.place(name), offer=Suggestion("word"))
            self.draft.readable &= not is_needed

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
        if len(top) > 1 and any(score.values()) and self.is_winner_by_column and reason not in _AWARDED:
            draft.warn("The named winners are not ahead, so nobody is counted as winning. Correct the score.", place)
            return
        winner = next(iter(self.winners), top[0] if len(top) == 1 and reason != "abandoned" else _DRAWN)
        if reason in _AWARDED and not winner:
            message = "The row does not show who was given the game. Name them in a Winner column."
            draft.report("malformed", "warning", message, place)
            # A forfeit with no winner would be a loss for both sides, which the row does not say.
            draft.record["result"] = {"reason": "reported" if reason == "forfeit" else reason, "winner": None}
        elif reason in _AWARDED or not self.is_over(score) or (len(top) > 1 and winner):
            draft.record["result"] = {"reason": reason or ("reported" if winner else "drawn"), "winner": winner or None}

    def settle_a_tally(self, score: dict[str, int]) -> None:
        """Its own word for the result, or else what its points for and against show."""
        if not self.winners and len(score) == 2 and self.is_over(score) and len(set(score.values())) == 2:
            self.winners[max(score, key=score.__getitem__)] = self.draft.place("final"), ""
        for winner in list(self.winners)[:1]:
            reason = self.reason or ("reported" if winner else "drawn")
            self.draft.record["result"] = {"reason": reason, "winner": winner or None}


def is_unplayed(outcome: ResultClaims, score: dict[str, int], cells_read: Sequence[str]) -> bool:
    """Whether nothing shows that a game took place. A `?` does, and so do figures that could not be read."""
    has_a_sign = any(cells.is_unknown(text) or re.search("[1-9]", text) for text in cells_read)
    return not (any(score.values()) or outcome.winners or outcome.reason or has_a_sign)
