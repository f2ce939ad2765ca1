"""What has been made of a hand's lines so far, which each stage of reading adds to."""

from typing import Any

from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.text import LineError
from ukarec.model.cards import SEATS
from ukarec.model.errors import quoted
from ukarec.model.findings import Finding, Severity
from ukarec.model.rules import Rules

_WHAT = {"score_after": "score", "by": "referee", **dict.fromkeys(SEATS, "holding for that player")}


class Gathered:
    def __init__(self, rules: Rules, people: SeatNames, data: dict[str, Any]) -> None:
        self.rules, self.people, self.data = rules, people, data
        #: The line that gave each key of the hand, and each move by its number.
        self.lines: dict[str, int] = {}
        self.move_lines: list[int] = [0] * len(data.get("moves", ()))
        self.findings: list[Finding] = []

    def set(self, key: str, value: Any, line: int, within: dict[str, Any] | None = None) -> None:
        """Give a key of the hand, or of a part of it, a value that no other line may contradict."""
        target = self.data if within is None else within
        if value is None:
            return
        if target.setdefault(key, value) != value:
            raise LineError(
                f"This hand already has another {_WHAT.get(key, key.replace('_', '-'))} ({quoted(target[key])}). "
                'Keep the right one, or start a new hand with a "Hand" line.',
                line,
            )
        self.lines.setdefault(key, line)

    def part(self, key: str) -> dict[str, Any]:
        found: dict[str, Any] = self.data.setdefault(key, {})
        return found

    def assume(self, message: str, line: int, severity: Severity = "note") -> None:
        self.findings.append(Finding("assumed", severity, message, line=line))

    def keep_as_a_note(self, text: str) -> None:
        """For what the record has no key for."""
        self.data.setdefault("notes", []).append({"text": text})
