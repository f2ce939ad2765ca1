"""A game being gathered from its rows, with what all three layouts read alike."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from pydantic import ValidationError

from ukarec import limits
from ukarec.cards import SEAT_NAMES
from ukarec.errors import UkarecError, quoted
from ukarec.findings import Finding, Severity
from ukarec.formats.dates import parse_date
from ukarec.formats.entry import Entry, Place
from ukarec.formats.problems import problems_in
from ukarec.formats.sheets import cells
from ukarec.formats.sheets.grid import Row, Uncalculated
from ukarec.formats.sheets.sheet import Sheet
from ukarec.names import name_key
from ukarec.record import REASONS, Game

_T = TypeVar("_T")
_MOST_FINDINGS = 200
_UNCALCULATED = "This formula was saved without its value. Open the workbook in a spreadsheet and save it again."
#: The cell that each of replay's findings is about.
_SUBJECTS = {"wrong_dealer": "dealer", "wrong_tricks": "tricks", "wrong_points": "points", "wrong_final_score": "final"}


def _within(most: int, text: str) -> str:
    if len(text) > most:
        raise UkarecError(f"This cell is past the limit of {most:,} characters. Shorten it.")
    return text


parse_name = partial(_within, limits.NAME_CHARACTERS)
parse_text = partial(_within, limits.TEXT_CHARACTERS)


class Draft:
    """`record` grows into the game. Once `readable` is False the entry will have findings and no game."""

    def __init__(self, sheet: Sheet, rows: Sequence[Row]) -> None:
        self.sheet, self.rows = sheet, rows
        self.findings: list[Finding] = []
        self.readable = True
        #: Where things were written, by hand number (None for the game) and subject. A seat's subject is its letter.
        self.places: dict[tuple[int | None, str], Place] = {}
        stated = self.first("rules", cells.parse_rules_cell)
        self.states_rules = stated is not None
        self.rules = sheet.options.rules_for(stated)
        self.players: dict[str, str | None] = dict.fromkeys(self.rules.seats)
        self.record: dict[str, Any] = {"rules": self.rules, "players": self.players}

    def report(self, code: str, severity: Severity, message: str, place: Place, hand: int | None = None) -> None:
        if len(self.findings) < _MOST_FINDINGS or (severity == "error" and self.readable):
            message = f"Hand {hand}: {message}" if hand else message
            self.findings.append(Finding(code, severity, message, hand, line=place.line, cell=place.cell))

    def refuse(self, message: str, place: Place, code: str = "malformed") -> None:
        self.report(code, "error", message, place)
        self.readable = False

    def value(self, row: Row, field: str, parse: Callable[[str], _T], spare: Severity | None = None) -> _T | None:
        """A cell's value, if it has one. A bad cell costs the game, unless `spare` is the severity to report it at."""
        text = self.sheet.text(row, field)
        if cells.says_nothing(text):
            return None
        try:
            if isinstance(text, Uncalculated):
                if field.startswith("total"):
                    return None
                raise UkarecError(_UNCALCULATED)
            return parse(text)
        except UkarecError as error:
            column = self.sheet.header.columns.get(field)
            heading = field if column is None else self.sheet.header.headings[column]
            message, place = f"Under {quoted(heading)}: {error}", self.sheet.place(row, field)
            if spare:
                self.report("malformed", spare, message, place)
            else:
                self.refuse(message, place)
            return None

    def row_with(self, field: str) -> Row:
        """The first row that fills in a field of the whole game."""
        return next((row for row in self.rows if not cells.says_nothing(self.sheet.text(row, field))), self.rows[0])

    def first(self, field: str, parse: Callable[[str], _T], spare: Severity | None = None) -> _T | None:
        return self.value(self.row_with(field), field, parse, spare) if self.sheet.tells(field) else None

    def score_fields(self, kind: str) -> dict[str, str]:
        return self.sheet.score_fields(kind, self.rules.sides)

    def scores(self, row: Row, kind: str) -> dict[str, int]:
        """What a row gives each side, from a column for each or from one cell such as `10-7`."""
        if fields := self.score_fields(kind):
            values = {side: self.value(row, field, cells.parse_number) for side, field in fields.items()}
            return {side: value for side, value in values.items() if value is not None}
        both = self.value(row, kind, lambda text: cells.parse_scores(text, len(self.rules.sides)))
        return dict(zip(self.rules.sides, both, strict=True)) if both else {}

    def score_place(self, row: Row, kind: str, scores: dict[str, int]) -> Place:
        """The cell of the highest score, which is where a slip shows."""
        fields = self.score_fields(kind)
        return self.sheet.place(row, fields[max(scores, key=scores.__getitem__)] if fields and scores else kind)

    def read_occasion(self) -> None:
        """When and where the game was played, and how it ended if not by the rules."""
        label = None if self.sheet.has("id") else self.first("game", lambda text: cells.parse_label(parse_name(text)))
        self.record |= {
            "id": label if isinstance(label, str) else self.first("id", parse_name),
            # Every week has a game 1, so a number is no identifier.
            "extra": {"sheet": {"game": label}} if isinstance(label, int) else None,
            "event": self.first("event", parse_text),
            "venue": self.first("venue", parse_text),
            # The results are still worth checking when the date is in doubt.
            "date": self.first("date", lambda text: parse_date(text, self.sheet.date_order), "error"),
            "round": self.first("round", lambda text: cells.parse_label(parse_name(text))),
            "table": self.first("table", lambda text: cells.parse_label(parse_name(text))),
            "notes": self.first("game notes", parse_text),
        }
        reasons = {reason: reason for reason in REASONS}
        if reason := self.first("ended by", lambda text: cells.parse_choice(text, reasons, ", ".join(REASONS))):
            self.record["result"] = {"reason": reason, "winner": self.first("awarded to", parse_name)}

    def seat(self, seat: str, name: str | None, place: Place) -> None:
        if name and not cells.says_nothing(name):
            self.players[seat] = self.sheet.roster.usual(name)
            self.places[None, seat] = place

    def read_players(self) -> None:
        """The players from columns of seats, numbered players or pairs."""
        sheet, rules = self.sheet, self.rules
        numbered = {seat: f"player {number}" for number, seat in enumerate(self._seats_by_number(), 1)}
        compass = {seat: f"seat {seat}" for seat in rules.seats}
        for fields in (compass, numbered):
            if any(map(sheet.has, fields.values())):
                for seat, field in fields.items():
                    self.seat(seat, self.first(field, parse_name), sheet.place(self.row_with(field), field))
                is_denied = self.first("seats known", cells.parse_flag) is False
                self.record["seats_known"] = fields is compass and not is_denied
                break
        else:
            self._read_pairs()
        spare = [f"seat {seat}" for seat in SEAT_NAMES if seat not in rules.seats] + [f"player {rules.players + 1}"]
        for field in spare:
            if self.first(field, parse_name):
                message = f"This row has more players than the {rules.players} of its rules. Check --rules."
                self.refuse(message, sheet.place(self.row_with(field), field))
        self._check_players_differ()

    def _seats_by_number(self) -> str:
        """Players 1 and 2 are partners, unless a score's heading puts 1 with 3."""
        return "NSEW" if self.rules.players == 4 and not self.sheet.header.pairs_1_with_3 else "".join(self.rules.seats)

    def _read_pairs(self) -> None:
        header = self.sheet.header
        for number, side in enumerate(self.rules.sides[:2], 1):
            field = f"pair {number}"
            text = header.pairs[number - 1] if header.pairs else self.first(field, parse_name)
            if not text:
                continue
            self.record["seats_known"] = False
            place = self.sheet.place(header.rows[-1] if header.pairs else self.row_with(field), field)
            names = cells.split_pair(text) if len(side) == 2 else [text]
            if len(names) == len(side):
                for seat, name in zip(side, names, strict=True):
                    self.seat(seat, name, place)
            else:
                message = f"{quoted(text)} is not two names, so this pair's players are unknown. Write Ann & Bob."
                self.report("malformed", "warning", message, place)

    def _check_players_differ(self) -> None:
        seen: dict[str, str] = {}
        for seat, name in self.players.items():
            if name and (other := seen.setdefault(name_key(name), seat)) != seat:
                where = "twice" if other in self.rules.side_of(seat) else "on both sides"
                message = f"{name} is listed {where}. Correct one name, or add an initial if they are two people."
                self.refuse(message, self.places[None, seat], "doubtful_name")

    def entry(self) -> Entry:
        game, places, line = None, self.places, self.rows[0].line
        if self.readable:
            try:
                game = Game.model_validate(self.record)
            except ValidationError as error:
                for problem in problems_in(error, Game):
                    self.refuse(problem.text, self.sheet.place(self.rows[0]))
        start = self.sheet.place(self.rows[0])

        def locate(finding: Finding) -> Place:
            subject = "running" if "the running score" in finding.message else _SUBJECTS.get(finding.code, "")
            return places.get((finding.hand, subject)) or places.get((finding.hand, ""), start)

        return Entry(game, self.findings, line, "\n".join(row.text for row in self.rows), locate, self.states_rules)
