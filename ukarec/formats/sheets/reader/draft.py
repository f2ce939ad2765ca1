"""A game being gathered from its lines, with what every layout reads alike."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Any, TypeVar

from pydantic import ValidationError

from ukarec.formats.adjustments import read_adjustment
from ukarec.formats.dates import is_date, parse_date, parse_time
from ukarec.formats.entry import Entry, Place, ReadOptions
from ukarec.formats.grids.grid import Uncalculated, Unconfirmed
from ukarec.formats.sheets.reader import cells
from ukarec.formats.sheets.reader.cells import parse_label, parse_name, parse_text
from ukarec.formats.sheets.reader.lines import SheetLine, sameness, side_key
from ukarec.formats.sheets.reader.notes import Notes
from ukarec.formats.sheets.reader.roster import Roster
from ukarec.model import limits
from ukarec.model.errors import Suggestion, UkarecError, quoted
from ukarec.model.findings import Finding, Severity
from ukarec.model.names import guest_in, tidy_name
from ukarec.model.problems import problems_in
from ukarec.model.record import KINDS, Game
from ukarec.model.rules import parse_rules_text

_T = TypeVar("_T")
_MOST_FINDINGS = 200
_KINDS = {kind: kind for kind in KINDS}
_CALCULATE = "Open the workbook in a spreadsheet and save it again."
_NO_VALUE = {
    "=": f"This formula was saved without its value. {_CALCULATE}",
    "=0": f"This formula's saved 0 may be a placeholder, as the workbook is marked fullCalcOnLoad. {_CALCULATE}",
    "#ERROR": "This formula gives an error, such as #REF! or #N/A. Correct it, or type the value.",
}
#: The cell that each of replay's findings is about.
_SUBJECTS = {"wrong_dealer": "dealer", "wrong_tricks": "tricks", "wrong_points": "points", "wrong_final_score": "final"}


@dataclass
class ReadingContext:
    """What all of a source's games are read with."""

    options: ReadOptions
    roster: Roster
    notes: Notes
    date_order: str | None


class Draft:
    """`record` grows into the game. Once `readable` is False the entry will have findings and no game."""

    def __init__(self, reading: ReadingContext, lines: Sequence[SheetLine]) -> None:
        self.reading, self.lines, self.readable = reading, lines, True
        self.findings: list[Finding] = []
        #: The line and field of each seat's name, and of the `final` score.
        self.places: dict[str, tuple[SheetLine, str]] = {}
        #: Gives the place of a subject in a hand.
        self.hand_place: Callable[[int, str], Place] | None = None
        stated = self.agreed("rules", parse_rules_text)
        self.states_rules = stated is not None
        self.rules = reading.options.rules_for(stated)
        #: By seat. A guest is named only in `record`, being nobody who plays elsewhere.
        self.players: dict[str, str | None] = dict.fromkeys(self.rules.seats)
        self.record: dict[str, Any] = {"rules": self.rules}

    @property
    def kind(self) -> str:
        return str(self.record.get("kind", "game"))

    @property
    def where(self) -> str:
        line = self.lines[0]
        return f"line {line.row.line}" + (f" of {quoted(line.table.worksheet)}" if line.table.prefix else "")

    @property
    def session(self) -> tuple[str, str]:
        """What tells games apart besides their labels: the afternoon from the evening, or two sections."""
        return sameness("session", self.lines[0].text("session")), sameness("section", self.lines[0].text("section"))

    @property
    def meeting(self) -> int:
        """The same for records of the same sides on the same occasion."""
        labels = map(self.record.get, ("event", "round", "table", "game_number"))
        return hash((self.kind, self.record.get("date", "")[:10], self.session, *labels, frozenset(self.results())))

    @property
    def is_comparable(self) -> bool:
        """Whether it names enough to be taken for another record. An exported one is what it says."""
        names = map(self.label, self.rules.sides)
        return self.readable and not self.states_rules and (all(names) if self.kind == "game" else any(names))

    def _who(self, side: str) -> str:
        """Players of one club each have a card of their own."""
        return (self.kind != "game" and " & ".join(self.names_on(side))) or self.label(side)

    def results(self) -> dict[frozenset[str], object]:
        """Each side's points and whether it is named as winning, by its names, in the order written."""
        record = self.record
        score = record.get("final_score") or record.get("partial_score") or {}
        winner = record.get("result", {}).get("winner")
        hands = [hand.get("points") or {} for hand in record.get("hands", ()) if not score]
        return {
            side_key(self._who(side)): (score.get(side, sum(hand.get(side, 0) for hand in hands)), side == winner)
            for side in self.rules.sides
        }

    def report(
        self,
        code: str,
        severity: Severity,
        message: str,
        place: Place,
        hand: int | None = None,
        offer: Suggestion | None = None,
    ) -> None:
        if len(self.findings) < _MOST_FINDINGS or (severity == "error" and self.readable):
            message = f"Hand {hand}: {message}" if hand else message
            self.findings.append(
                Finding(code, severity, message, hand, line=place.line, cell=place.cell, suggestion=offer)
            )

    def warn(self, message: str, place: Place, hand: int | None = None) -> None:
        self.report("rows_disagree", "warning", message, place, hand)

    def refuse(self, message: str, place: Place, code: str = "malformed", offer: Suggestion | None = None) -> None:
        self.report(code, "error", message, place, offer=offer)
        self.readable = False

    def assume(self, message: str, place: Place, offer: Suggestion | None = None) -> None:
        self.reading.notes.assume(message, place, offer)

    def value(self, line: SheetLine, name: str, parse: Callable[[str], _T], spare: Severity | None = None) -> _T | None:
        """A cell's value, if it has one. A bad cell costs the game, unless `spare` is the severity to report it at."""
        if not line.has(name) or cells.says_nothing(text := line.text(name)):
            return None
        # A formula that only adds up the hands is not needed.
        if isinstance(text, Uncalculated) and (name.startswith("running") or line.has(f"hand 1 {name}")):
            return None
        line.take(name)
        try:
            if isinstance(text, Uncalculated):
                raise UkarecError(_NO_VALUE[text])
            if isinstance(text, Unconfirmed):
                self.report("malformed", "warning", _NO_VALUE["=0"], line.place(name))
            return parse(text)
        except UkarecError as error:
            # Where they cannot be names, these are a program's words for a missing value.
            if cells.plain(text) in ("nan", "null"):
                return None
            message = f"Under {quoted(line.heading(name))}: {error}"
            self.report("malformed", spare or "error", message, line.place(name), offer=error.suggestion)
            self.readable &= bool(spare)
            return None

    def line_with(self, name: str) -> SheetLine:
        """The first line with what most of the game's lines say of a field."""
        is_open = len(self.lines) > 1 and (self.lines[0].has(name) or self.lines[-1].has(name))
        if not is_open or not (filled := [one for one in self.lines if not cells.says_nothing(one.text(name))]):
            return self.lines[0]
        keys = [sameness(name, line.text(name)) for line in filled]
        return filled[keys.index(mode(keys))]

    def agreed(self, name: str, parse: Callable[[str], _T], spare: Severity | None = None) -> _T | None:
        """A field of the whole game, which any of its lines may give. One that differs is reported."""
        if not self.lines[0].has(name):
            return None
        usual = self.line_with(name)
        right = usual.text(name)
        seen = {sameness(name, right)}
        for line in (line for line in self.lines if line is not usual):
            if not cells.says_nothing(text := line.take(name)) and (key := sameness(name, text)) not in seen:
                seen.add(key)
                message = f"This row has {quoted(text)} where line {usual.number}, which is used, has {quoted(right)}."
                self.warn(message, line.place(name))
        return self.value(usual, name, parse, spare)

    def score_fields(self, kind: str) -> dict[str, str]:
        """Each side's own field of this kind, if every side has one, or else the only side that has."""
        line, sides = self.lines[0], self.rules.sides
        options = (
            {side: f"{kind} {name}" for side, name in zip(sides, names, strict=False)} for names in (sides, "123")
        )
        return next((fields for fields in options if all(map(line.has, fields.values()))), {})

    def scores(self, line: SheetLine, kind: str, fields: dict[str, str]) -> dict[str, int]:
        """What a line gives each side, from a field for each or from one such as `10-7`. Words are read elsewhere."""

        def figures(name: str, parse: Callable[[str], _T]) -> _T | None:
            verdict = cells.verdict_in(line.text(name))
            if not verdict.words - {"absent"} or line.has("hand") or line.has("caller"):
                return self.value(line, name, parse)
            has_figures = not cells.says_nothing(verdict.figures)
            return self.value(line, name, lambda _: parse(verdict.figures)) if has_figures else None

        if fields:
            values = {side: figures(name, cells.parse_number) for side, name in fields.items()}
        else:
            both = figures(kind, lambda text: cells.parse_scores(text, len(self.rules.sides)))
            step = -1 if both and line.table.layout.first_score_side(line.columns.get(kind)) else 1
            values = dict(zip(self.rules.sides[::step], both or (), strict=False))
        return {side: value for side, value in values.items() if value is not None}

    def score_field(self, kind: str, scores: dict[str, int]) -> str:
        """The field of the highest score, which is where a slip shows."""
        fields = self.score_fields(kind)
        return fields.get(max(scores, key=scores.__getitem__), kind) if scores else next(iter(fields.values()), kind)

    def read_occasion(self) -> None:
        """When and where the game was played."""
        first, event = self.lines[0], self.agreed("event", parse_text)
        # The results are still worth checking when the date is in doubt.
        doubt: Severity = "error" if "date" in first.columns else "warning"
        date = self.agreed("date", lambda text: parse_date(text, self.reading.date_order), doubt)
        # A form that was sent on a later day does not give the time of play.
        stamp = first.text("time")
        if (
            date
            and "T" not in date
            and (not is_date(stamp) or date in (parse_date(stamp, one)[:10] for one in ("dmy", "mdy")))
        ):
            date += self.value(first, "time", parse_time, "warning") or ""
        if event and event.isdigit() and first.meaning("event") == "week":
            event = f"{first.heading('event').split()[0].title().replace('Event', 'Week')} {event}"
        found = self._numbering() | {
            "kind": self.agreed("kind of record", lambda text: cells.parse_choice(text, _KINDS, "game")),
            "event": event,
            "venue": self.agreed("venue", parse_text),
            "date": date,
            "section": self.agreed("section", parse_name),
            "round": self.agreed("round", parse_label),
            "table": self.agreed("table", parse_label),
            "notes": self.agreed("game notes", parse_text),
        }
        self.record |= {key: value for key, value in found.items() if value is not None}

    def _numbering(self) -> dict[str, object]:
        """Every week has a game 1, so a number is no identifier. In an export it only counts the games."""
        first = self.lines[0]
        if first.has("id"):
            is_counted = self.states_rules or cells.whole_number(self.line_with("game").text("game")) is not None
            label = self.agreed("game", parse_label) if is_counted else None
            number = self.agreed("game in round", cells.parse_number) if self.states_rules else label
            return {"id": self.agreed("id", parse_name), "game_number": number}
        label = self.agreed("game", parse_label)
        return {"game_number": label, "extra": {"sheet": {"game": label}}} if isinstance(label, int) else {"id": label}

    def read_adjustments(self) -> None:
        """Once the sides are known. One with no reason of its own takes the row's notes, or else its heading."""
        labels, first = {side: self.label(side) for side in self.rules.sides}, self.lines[0]
        usual_reason = "" if self.states_rules else first.text("notes") or first.heading("deduction")

        def parse(text: str) -> list[dict[str, Any]]:
            parts = [] if text == "0" else text.splitlines() if self.states_rules else re.split("[;\n]", text)
            found = (read_adjustment(part, labels) for part in parts if part.strip())
            return [
                one | {"reason": tidy_name(one["reason"] or usual_reason)[: limits.NAME_CHARACTERS]} for one in found
            ]

        if adjustments := self.agreed("deduction", parse, "warning"):
            self.record["adjustments"] = adjustments

    def seat(self, seat: str, name: str | None, line: SheetLine, field: str) -> None:
        if not name or cells.says_nothing(name):
            return
        self.places[seat] = line, field
        if guest := guest_in(name, marked_only=self.states_rules):
            self.record.setdefault("players", {})[seat] = {"name": guest, "guest": True}
            if not self.states_rules:
                self.assume(
                    f"{quoted(guest)} is a guest: a different person each time, and not ranked.", line.place(field)
                )
        else:
            self.players[seat] = self.reading.roster.spelling_of(name)

    def names(self) -> dict[str, str]:
        """The name in each seat that has one, a guest's too."""
        guests = self.record.get("players", ())
        return {seat: name or guests[seat]["name"] for seat, name in self.players.items() if name or seat in guests}

    def names_on(self, side: str) -> list[str]:
        return [name for seat, name in self.names().items() if seat in side]

    def place(self, subject: str) -> Place:
        line, name = self.places.get(subject, (self.lines[0], ""))
        return line.place(name)

    def label(self, side: str) -> str:
        if team := self.record.get("teams", {}).get(side):
            return str(team.get("name") or " & ".join(team["members"]))
        return " & ".join(self.names_on(side))

    def keep_as(self, kind: str, score: dict[str, int]) -> None:
        """Make it a bye, fixture or tally, which has points only for the sides that are named."""
        for key in ("hands", "start_score", "final_score", "result"):
            self.record.pop(key, None)
        line, fields = self.lines[0], self.score_fields("score")
        for side in (side for side in score if score[side] and not self.label(side)):
            place = line.place(fields[side]) if fields else self.place("final")
            text = "Points for Bye, or for opponents who are not named, are not read ({})."
            self.reading.notes.omit("note", text, place)
        points = {side: score[side] for side in score if self.label(side)}
        self.record |= {"kind": kind, "partial_score": points or None}

    def entry(self) -> Entry:
        game, first = None, self.lines[0]
        try:
            if self.readable:
                game = Game.model_validate(self.record | {"players": self.players | self.record.get("players", {})})
        except ValidationError as error:
            for problem in problems_in(error, Game):
                self.refuse(problem.text, first.place())

        def locate(finding: Finding) -> Place:
            subject = "running" if finding.about == "score_after" else _SUBJECTS.get(finding.code, "")
            if finding.hand and self.hand_place:
                return self.hand_place(finding.hand, subject)
            return self.place(subject)

        rows = (cell.row for name, cell in first.given.items() if name.startswith(("pair", "team")))
        others = [row for row in rows if row and row.line > first.row.line]
        text = "\n".join(row.text for row in [*(line.row for line in self.lines), *others])
        return Entry(game, self.findings, first.row.line, text, locate, self.states_rules)
