"""Read one game's lines into an entry."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from ukarec.formats.entry import Entry, Place, ReadOptions
from ukarec.formats.textlog.clause import Clause, names_the_dealer
from ukarec.formats.textlog.hand import HandDraft
from ukarec.formats.textlog.heading import GAME_KEYS, game_values
from ukarec.formats.textlog.layout import BLANK, CLOSING_KEYS, COMMENT, GAME, GAP, HAND, KEYS, OTHER, Block, LogLine
from ukarec.formats.textlog.parser import read_clauses
from ukarec.formats.textlog.people import SEAT_WORDS, SeatNames, read_player, unnamed_seats
from ukarec.formats.textlog.text import LineError, bounded, words_of
from ukarec.formats.textlog.values import read_rules
from ukarec.formats.textlog.vocabulary import card_named, has_a_meaning, suit_named
from ukarec.model import limits
from ukarec.model.errors import Suggestion, UkarecError, closest, did_you_mean, quoted
from ukarec.model.findings import IMPOSSIBILITIES, INFRACTIONS, Finding, malformed
from ukarec.model.problems import problems_in
from ukarec.model.record import Game
from ukarec.model.rules import Rules

_MOST_PROBLEMS = 10
_MOST_TITLE_LINES = 5
_KEY_OF_CODE: dict[str, tuple[str, ...]] = {
    "wrong_points": ("points", "score_after"),
    "wrong_tricks": ("summary",),
    "wrong_dealer": ("dealer",),
}
_BEFORE_COLON = re.compile(r"([^:]{1,30}):(.*)", re.DOTALL)


class _TooManyProblems(Exception):
    pass


def read_game(block: Block, options: ReadOptions, date_order: str | None) -> Entry:
    line = block.rows[0].number
    text = "\n".join(row.text for row in (*block.shared, *block.rows)).rstrip() + "\n"
    if block.is_too_long:
        limit = f"{limits.RECORD_CHARACTERS // limits.MEGABYTE} million characters"
        message = f'The game is past the limit of {limit}. Start each game with a "Game" line.'
        return Entry(None, [malformed(message, line)], line, text[: limits.TEXT_CHARACTERS])
    draft, game = _GameDraft(options, date_order, line), None
    with suppress(_TooManyProblems):
        game = draft.read(block)
    findings = sorted(draft.findings, key=lambda finding: finding.line or 0)
    return Entry(game, findings, line, text, draft.locate, draft.states_rules)


class _GameDraft:
    def __init__(self, options: ReadOptions, date_order: str | None, line: int) -> None:
        self.options, self.date_order, self.line = options, date_order, line
        self.findings: list[Finding] = []
        self.states_rules = False
        self.rules = options.rules or Rules.of()
        self.data: dict[str, Any] = {}
        self.lines: dict[str, int] = {}
        self.hands: list[HandDraft] = []
        self.problems = 0
        self._hand_number = 0
        #: The hand being read, how many problems came before it, and whether the game's closing lines have begun.
        self._hand: HandDraft | None = None
        self._problems_before, self._is_closed = 0, False
        #: The clauses of each line that stands above the first hand, and belongs to it.
        self._above_the_hands: list[list[Clause]] = []

    def read(self, block: Block) -> Game | None:
        shared = [row for row in block.shared if row.kind not in block.kinds or row.kind in (OTHER, "note")]
        self._check_the_games_number(block)
        rows = self._without_title([row for row in (*shared, *block.rows) if row.kind not in (BLANK, COMMENT, GAME)])
        rows = self._without_rules_and_players(rows)
        # Without the rules and the players, every later line would be a problem too.
        if self.problems:
            return None
        self._read_rest(rows, has_hand_lines=not block.kinds.isdisjoint((HAND, GAP)))
        if not self.problems and not self.hands and not self.lines.keys() & {"players", "final_score"}:
            self._report('No game follows these lines. Add "Players:" and the hands, or move them above.', self.line)
        return None if self.problems else self._validated()

    def _check_the_games_number(self, block: Block) -> None:
        for row in block.rows[:_MOST_TITLE_LINES] if GAME in block.kinds else ():
            if row.kind == GAME and row.detail and int(row.detail) != block.number:
                message = f"Games are counted as they stand in the file, so game {row.detail} is game {block.number}."
                advice = f' To keep the number, add "Game number: {row.detail}".'
                self.findings.append(Finding("assumed", "note", message + advice, line=row.number))

    def _report(self, message: str, line: int | None, suggestion: Suggestion | None = None) -> None:
        self.problems += 1
        if self.problems > _MOST_PROBLEMS:
            self.findings.append(malformed("There are more problems from here on. Mend these and check again.", line))
            raise _TooManyProblems
        self.findings.append(malformed(message, line, suggestion=suggestion))

    @contextmanager
    def _reading(self, line: int) -> Iterator[None]:
        try:
            yield
        except UkarecError as error:
            self._report_error(error, line)

    def _report_error(self, error: UkarecError, line: int) -> None:
        self._report(str(error), error.line if isinstance(error, LineError) else line, error.suggestion)

    def _without_title(self, rows: list[LogLine]) -> list[LogLine]:
        for count, row in enumerate(rows[: _MOST_TITLE_LINES + 1]):
            if row.kind != OTHER:
                for title in rows[:count]:
                    message = f"{quoted(title.value)} was taken as a title and is not in the record."
                    advice = ' To keep it, write "Event:" before it.'
                    self.findings.append(Finding("malformed", "note", message + advice, line=title.number))
                return rows[count:]
            if not _could_be_a_title(row.value):
                break
        return rows

    def _without_rules_and_players(self, rows: list[LogLine]) -> list[LogLine]:
        """Read the rules and the players, which the other lines depend on, and return those others."""
        for row in rows:
            if row.kind == "rules":
                with self._reading(row.number):
                    stated = read_rules(row.value)
                    self.rules, self.states_rules = self.options.rules_for(stated), stated is not None
        if not (self.states_rules or self.problems):
            with self._reading(self.line):
                self.rules = self.options.fallback_rules
        self.data = {"rules": self.rules, "players": dict.fromkeys(self.rules.seats)}
        self.people = unnamed_seats(self.rules.seats)
        others, in_heading = [], True
        for row in [] if self.problems else rows:
            in_heading = in_heading and row.kind not in (HAND, GAP)
            if row.kind == "players" or (in_heading and row.kind == OTHER):
                with self._reading(row.number):
                    if not self._read_players(row):
                        others.append(row)
            elif row.kind != "rules":
                others.append(row)
        self.people = SeatNames(self.data["players"])
        return others

    def _read_players(self, row: LogLine) -> bool:
        """Take a Players line, or one such as `North: Aroha`. False if the line is neither."""
        if row.kind == "players":
            if "players" in self.lines and any(self.data["players"].values()):
                advice = "List them once, clockwise, so that partners are first and third."
                raise UkarecError(f"Line {self.lines['players']} already gives the players. {advice}")
            self._set(row)
            return True
        if not (labelled := _BEFORE_COLON.fullmatch(row.value)):
            return False
        label = labelled[1].strip().lower()
        if (seat := SEAT_WORDS.get(label)) in self.rules.seats and not self.data["players"][seat]:
            self.data["players"][seat], self.lines["players"] = read_player(bounded(labelled[2])), row.number
            return True
        if _key_like(label) in ("players", "rules") and not has_a_meaning(label):
            hint = did_you_mean(label, [spelling.capitalize() for spelling in KEYS])
            raise UkarecError(f"{quoted(labelled[1])} is not a heading.{hint}")
        return False

    def _set(self, row: LogLine) -> None:
        for key, value in game_values(row, self.rules, self.people, self.date_order).items():
            if key == "teams":
                # Each line gives one side's team.
                value, self.data[key] = self.data.get(key, {}) | value, value | self.data.get(key, {})
            if key == "adjustments":
                value = [*self.data.get(key, ())[: limits.ADJUSTMENTS], *value]
            elif key == "notes" and key in self.data and len(self.data[key]) <= limits.TEXT_CHARACTERS:
                value = f"{self.data[key]}\n{value}"
            elif key == "notes" and key in self.data:
                continue  # Already past the limit, which is reported when the record is checked.
            elif key != "players" and self.data.get(key, value) != value:
                raise UkarecError(f"Line {self.lines[key]} already gives this, differently. Keep the right one.")
            self.data[key], self.lines[key] = value, row.number

    def _read_rest(self, rows: list[LogLine], has_hand_lines: bool) -> None:
        self._has_hand_lines = has_hand_lines
        self._has_hands = has_hand_lines or any(row.kind == OTHER for row in rows)
        for row in rows:
            try:
                (self._read_clauses if row.kind == OTHER else self._read_row)(row)
            except UkarecError as error:
                self._report_error(error, row.number)
        self._finish_hand()

    def _read_row(self, row: LogLine) -> None:
        kind, hand = row.kind, self._hand
        if kind in (HAND, GAP):
            hand = self._start(row)
        self._is_closed = self._is_closed or kind in CLOSING_KEYS
        if kind == "score_after" and not hand:
            # It is the score as the first hand was dealt, or the final score of a game that has no hands.
            self._set(row._replace(kind="start_score" if self._has_hands else "final_score"))
        elif kind in GAME_KEYS or not hand or (self._is_closed and kind in ("note", "extra")):
            self._set(row)
        else:
            hand.read(row)

    def _read_clauses(self, row: LogLine) -> None:
        hand = self._hand
        if not hand and not self._has_hand_lines:
            hand = self._start(row)
        clauses = read_clauses(row.value, self.people, row.number)
        # "Ben deals" starts a hand even without the word Hand.
        if (not hand or hand.data.keys() & {"dealer", "gap"}) and names_the_dealer(clauses):
            hand = self._start(row)
        if hand:
            hand.add(clauses)
        else:
            self._above_the_hands.append(clauses)

    def _start(self, row: LogLine) -> HandDraft:
        self._finish_hand()
        if len(self.hands) >= limits.HANDS:
            self._report(f'Past the limit of {limits.HANDS:,} hands. Start each game with a "Game" line.', row.number)
            raise _TooManyProblems
        self._check_the_number(int(row.detail or 0), row.number)
        hand = self._hand = HandDraft(self.rules, self.people, row.number, {"gap": True} if row.kind == GAP else None)
        self.hands.append(hand)
        self._problems_before, self._is_closed = self.problems, False
        above, self._above_the_hands = self._above_the_hands, []
        for clauses in above:
            for clause in clauses:
                clause.manner = "before" if clause.verb == "score" else clause.manner
            hand.add(clauses)
        return hand

    def _check_the_number(self, number: int, line: int) -> None:
        before, place, self._hand_number = self._hand_number, len(self.hands) + 1, number
        # A hand that is dealt again may keep its number.
        if number and before and number not in (before, before + 1):
            advice = 'put a "Gap" line for hands not recorded' if number > before else 'start a new game with "Game"'
            message = f"Hand {number} comes after hand {before}. Correct the number, or {advice}."
            self.findings.append(Finding("malformed", "warning", message, place, line=line))
        elif number not in (0, place) and not before:
            message = f"Hands are counted as they are recorded, so hand {number} is called hand {place}."
            self.findings.append(Finding("assumed", "note", message, place, line=line))

    def _finish_hand(self) -> None:
        hand, self._hand = self._hand, None
        # After an unreadable line the seats of the later cards cannot be told.
        if not hand or self.problems > self._problems_before:
            return
        try:
            hand.finish(self.data.get("seats_known", True))
            if hand.score_before:
                self._set_the_score_before(*hand.score_before)
        except UkarecError as error:
            self._report_error(error, hand.line)
        self.findings += [replace(finding, hand=len(self.hands)) for finding in hand.findings]

    def _set_the_score_before(self, score: dict[str, int], line: int) -> None:
        if len(self.hands) > 1:
            self.hands[-2].set("score_after", score, line)
        elif self.data.setdefault("start_score", score) != score:
            raise LineError("The score before this hand is already given, differently. Keep the right one.", line)

    def _validated(self) -> Game | None:
        try:
            return Game.model_validate(self.data | {"hands": [hand.data for hand in self.hands]})
        except ValidationError as error:
            for problem in problems_in(error, Game):
                path, line = problem.path, self.lines.get(str(problem.path[0]) if problem.path else "", self.line)
                if len(path) > 1 and path[0] == "hands":
                    hand = self.hands[int(path[1])]
                    line = hand.lines.get(str(path[2]) if len(path) > 2 else "", hand.line)
                self._report(problem.text, line)
        return None

    def locate(self, finding: Finding) -> Place:
        if finding.hand is None:
            return Place(self.lines.get("final_score", self.line))
        hand = self.hands[finding.hand - 1]
        if finding.move and finding.move <= len(hand.move_lines) and finding.about != "score_after":
            return Place(hand.move_lines[finding.move - 1])
        keys: tuple[str, ...] = _KEY_OF_CODE.get(finding.code, ())
        if finding.about == "score_after":
            keys = ("score_after",)
        elif finding.code in IMPOSSIBILITIES:
            keys += (finding.seat or "", finding.about or "")
        elif finding.code in INFRACTIONS:
            keys += ("summary",)
        return Place(next((hand.lines[key] for key in keys if key in hand.lines), hand.line))


def _key_like(label: str) -> str | None:
    """The key that a word before a colon is probably a slip for."""
    match = closest(label, KEYS)
    return KEYS[match] if match and abs(len(match) - len(label)) <= 2 and match[0] == label[:1] else None


def _could_be_a_title(text: str) -> bool:
    if len(text) > limits.NAME_CHARACTERS:
        return False
    words = words_of(text)
    label = _BEFORE_COLON.fullmatch(text)
    if label and (label[1].strip().lower() in SEAT_WORDS or _key_like(label[1].strip().lower())):
        return False
    lowered = [word.lower() for word in words]
    tells_trump = not {"made", "called", "trump", "trumps"}.isdisjoint(lowered) and any(map(suit_named, lowered))
    tells_dealer = not {"deals", "dealt"}.isdisjoint(lowered[1:])
    tells_score = lowered[:1] == ["score"] and any(map(str.isdigit, words))
    return sum(bool(card_named(word)) for word in words) < 2 and not (tells_trump or tells_dealer or tells_score)
