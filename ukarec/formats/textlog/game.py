"""Read one game's lines into an entry."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pydantic import ValidationError

from ukarec import limits
from ukarec.errors import UkarecError, closest, did_you_mean, quoted
from ukarec.findings import IMPOSSIBILITIES, INFRACTIONS, Finding, malformed
from ukarec.formats.entry import Entry, Place, ReadOptions
from ukarec.formats.problems import problems_in
from ukarec.formats.textlog.clauses import read_clauses
from ukarec.formats.textlog.hand import HandDraft
from ukarec.formats.textlog.heading import GAME_KEYS, game_values
from ukarec.formats.textlog.layout import BLANK, CLOSING_KEYS, COMMENT, GAME, GAP, HAND, KEYS, OTHER, Block, Row
from ukarec.formats.textlog.people import SEAT_WORDS, People, read_player
from ukarec.formats.textlog.text import LineError, bounded, words_of
from ukarec.formats.textlog.values import read_rules
from ukarec.formats.textlog.vocabulary import card_named, suit_named
from ukarec.record import Game
from ukarec.rules import Rules

_MOST_PROBLEMS = 10
_MOST_TITLE_LINES = 5
_KEY_OF_CODE = {"wrong_points": ("points", "score_after"), "wrong_tricks": ("summary",), "wrong_dealer": ("dealer",)}
_BEFORE_COLON = re.compile(r"([^:]{1,30}):(.*)", re.DOTALL)
_ANNOUNCES_CARDS = re.compile(r"[^:#]{1,60}\s(?:pile|holds)\s?:?", re.I)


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

    def read(self, block: Block) -> Game | None:
        shared = [row for row in block.shared if row.kind not in block.kinds or row.kind in (OTHER, "note")]
        rows = self._without_title([row for row in (*shared, *block.rows) if row.kind not in (BLANK, COMMENT, GAME)])
        rows = self._without_table(rows)
        # Without the rules and the players, every later line would be a problem too.
        if self.problems:
            return None
        self._read_rest(_with_cards_joined(rows), has_hand_lines=not block.kinds.isdisjoint((HAND, GAP)))
        if not self.problems and not self.hands and not self.lines.keys() & {"players", "final_score"}:
            self._report('No game follows these lines. Add "Players:" and the hands, or move them above.', self.line)
        return None if self.problems else self._validated()

    def _report(self, message: str, line: int | None) -> None:
        self.problems += 1
        if self.problems > _MOST_PROBLEMS:
            self.findings.append(malformed("There are more problems from here on. Mend these and check again.", line))
            raise _TooManyProblems
        self.findings.append(malformed(message, line))

    @contextmanager
    def _reading(self, line: int) -> Iterator[None]:
        try:
            yield
        except UkarecError as error:
            self._report(str(error), error.line if isinstance(error, LineError) else line)

    def _without_title(self, rows: list[Row]) -> list[Row]:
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

    def _without_table(self, rows: list[Row]) -> list[Row]:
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
        self.people = People(self.data["players"])
        others, in_heading = [], True
        for row in [] if self.problems else rows:
            in_heading = in_heading and row.kind not in (HAND, GAP)
            labelled = _BEFORE_COLON.fullmatch(row.value) if in_heading and row.kind == OTHER else None
            label = labelled[1].strip().lower() if labelled else ""
            with self._reading(row.number):
                if row.kind == "players":
                    self._set(row)
                elif labelled and SEAT_WORDS.get(label) in self.rules.seats and not self._name_of(SEAT_WORDS[label]):
                    self.data["players"][SEAT_WORDS[label]] = read_player(bounded(labelled[2]))
                    self.lines["players"] = row.number
                elif labelled and (key := _key_like(label)):
                    hint = did_you_mean(label, [spelling.capitalize() for spelling in KEYS])
                    if key in ("players", "rules"):
                        raise UkarecError(f"{quoted(labelled[1])} is not a heading.{hint}")
                    others.append(row)
                elif row.kind != "rules":
                    others.append(row)
        self.people = People(self.data["players"])
        return others

    def _name_of(self, seat: str) -> Any:
        return self.data["players"][seat]

    def _set(self, row: Row) -> None:
        for key, value in game_values(row, self.rules, self.people, self.date_order).items():
            if key == "notes" and key in self.data and len(self.data[key]) <= limits.TEXT_CHARACTERS:
                value = f"{self.data[key]}\n{value}"
            elif key == "notes" and key in self.data:
                continue  # Already past the limit, which is reported when the record is checked.
            elif key != "players" and self.data.get(key, value) != value:
                raise UkarecError(f"Line {self.lines[key]} already gives this, differently. Keep the right one.")
            self.data[key], self.lines[key] = value, row.number

    def _read_rest(self, rows: list[Row], has_hand_lines: bool) -> None:
        hand: HandDraft | None = None
        has_hands = has_hand_lines or any(row.kind == OTHER for row in rows)
        problems_before, is_closed = 0, False
        for row in rows:
            with self._reading(row.number):
                opens_the_only_hand = row.kind == OTHER and not hand and not has_hand_lines
                if row.kind in (HAND, GAP) or opens_the_only_hand or self._deals_anew(row, hand):
                    self._finish(hand, problems_before)
                    hand, problems_before, is_closed = self._start(row), self.problems, False
                is_closed = is_closed or row.kind in CLOSING_KEYS
                if row.kind == "score_after" and not hand:
                    self._set(row._replace(kind="start_score" if has_hands else "final_score"))
                elif row.kind == OTHER and not hand:
                    read_clauses(row.value, self.people, row.number)
                    self._set(row)
                elif row.kind in GAME_KEYS or not hand or (is_closed and row.kind in ("note", "extra")):
                    self._set(row)
                else:
                    hand.read(row)
        self._finish(hand, problems_before)

    def _deals_anew(self, row: Row, hand: HandDraft | None) -> bool:
        """`Ben deals` starts a hand even without the word Hand."""
        if row.kind != OTHER or "deal" not in row.value.lower() or (hand and not hand.data.keys() & {"dealer", "gap"}):
            return False
        return any(clause.verb == "dealer" for clause in read_clauses(row.value, self.people, row.number))

    def _start(self, row: Row) -> HandDraft:
        if len(self.hands) >= limits.HANDS:
            self._report(f'Past the limit of {limits.HANDS:,} hands. Start each game with a "Game" line.', row.number)
            raise _TooManyProblems
        number, before = int(row.detail or 0), self._hand_number
        # A hand that is dealt again may keep its number.
        if number and before and number not in (before, before + 1):
            advice = 'put a "Gap" line for hands not recorded' if number > before else 'start a new game with "Game"'
            message = f"Hand {number} comes after hand {before}. Correct the number, or {advice}."
            self.findings.append(Finding("malformed", "warning", message, len(self.hands) + 1, line=row.number))
        self._hand_number = number
        self.hands.append(HandDraft(self.rules, self.people, row.number, {"gap": True} if row.kind == GAP else None))
        return self.hands[-1]

    def _finish(self, hand: HandDraft | None, problems_before: int) -> None:
        # After an unreadable line the seats of the later cards cannot be told.
        if hand and self.problems == problems_before:
            with self._reading(hand.line):
                hand.finish(self.data.get("seats_known", True))
            for warning in hand.warnings:
                self.findings.append(Finding("malformed", "warning", str(warning), len(self.hands), line=warning.line))

    def _validated(self) -> Game | None:
        try:
            return Game.model_validate(self.data | {"hands": [hand.data for hand in self.hands]})
        except ValidationError as error:
            for problem in problems_in(error, Game):
                path, line = problem.path, self.lines.get(str(problem.path[0]) if problem.path else "", self.line)
                if len(path) > 1 and path[0] == "hands":
                    hand = self.hands[int(path[1])]
                    line = hand.lines.get(path[2] if len(path) > 2 else "", hand.line)
                self._report(problem.text, line)
        return None

    def locate(self, finding: Finding) -> Place:
        if finding.hand is None:
            return Place(self.lines.get("final_score", self.line))
        hand = self.hands[finding.hand - 1]
        keys: tuple[str | int, ...] = (finding.move or "", *_KEY_OF_CODE.get(finding.code, ()))
        if "running score" in finding.message:
            keys = ("score_after",)
        elif finding.code in IMPOSSIBILITIES:
            keys += (finding.seat or "", "kitty" if "kitty" in finding.message else "")
        elif finding.code in INFRACTIONS:
            keys += ("summary",)
        return Place(next((hand.lines[key] for key in keys if key in hand.lines), hand.line))


def _with_cards_joined(rows: list[Row]) -> list[Row]:
    """A line such as `Ben's pile:` takes its cards from the next line."""
    joined: list[Row] = []
    for row in rows:
        if joined and joined[-1].kind == row.kind == OTHER and _ANNOUNCES_CARDS.fullmatch(joined[-1].value):
            first_word = words_of(row.value[: limits.NAME_CHARACTERS])[:1]
            if ":" not in row.value and any(map(card_named, first_word)):
                joined[-1] = joined[-1]._replace(value=f"{joined[-1].value} {row.value}")
                continue
        joined.append(row)
    return joined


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
    return sum(bool(card_named(word)) for word in words) < 2 and not tells_trump and not tells_dealer
