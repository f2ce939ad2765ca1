"""A game as read and replayed, with every finding placed in its source."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ukarec.analysis.summary import summarise
from ukarec.engine.table import Points
from ukarec.formats.entry import Entry
from ukarec.model.findings import Finding
from ukarec.replayer.game import Replay

_AFTER_ALL_HANDS = 1_000_000
# Finding a line means parsing the text again, which a record made of nothing but faults would make slow.
_MOST_LOCATED = 200


class CheckResult(NamedTuple):
    """What checking a game came to, small enough to pass between processes. `score` is None if it was unreadable."""

    findings: list[Finding]
    score: dict[str, int] | None
    score_known: bool
    finished: bool
    winner: str | None
    #: For each hand, in the order of the sides in `score`.
    points: list[Points | None]
    kind: str = "game"
    #: The players and the score in words. Text passes between processes far more quickly than a summary.
    result_text: str = ""

    @staticmethod
    def of(replay: Replay | None, findings: list[Finding]) -> "CheckResult":
        if replay is None:
            return CheckResult(findings, None, False, False, None, [])
        game, points = replay.game, [hand.counted for hand in replay.hands]
        return CheckResult(
            findings,
            replay.score,
            replay.score_known,
            replay.finished,
            replay.winner,
            points,
            game.kind,
            summarise(replay).result_text,
        )

    @property
    def errors(self) -> int:
        return [finding.severity for finding in self.findings].count("error")

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "valid": not self.errors,
            "finished": self.finished,
            "score": self.score,
            "score_known": self.score_known,
            "winner": self.winner,
            "points": [points and dict(zip(self.score or (), points, strict=True)) for points in self.points],
            "findings": [finding.to_dict() for finding in self.findings],
        }


@dataclass(slots=True)
class Validation:
    """`replay` is None when the game could not be read. `findings` has the reader's and the replay's."""

    entry: Entry
    replay: Replay | None
    findings: list[Finding]

    @property
    def valid(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    @property
    def outcome(self) -> CheckResult:
        return CheckResult.of(self.replay, self.findings)

    def to_dict(self) -> dict[str, Any]:
        """The game's place and outcome as JSON data."""
        return {"source": self.entry.source, "game": self.entry.number, **self.outcome.to_dict()}


def check(entry: Entry) -> Validation:
    """Replay an entry's game, and give each finding its line."""
    replay = Replay(entry.game) if entry.game else None
    findings = entry.findings + replay.findings if replay else entry.findings
    if findings:
        findings = [_placed(finding, entry, index < _MOST_LOCATED) for index, finding in enumerate(findings)]
        if replay:
            own = set(findings[: len(entry.findings)])
            findings.sort(key=lambda finding: finding.hand or (0 if finding in own else _AFTER_ALL_HANDS))
    return Validation(entry, replay, findings)


def _placed(finding: Finding, entry: Entry, exactly: bool) -> Finding:
    if finding.line is not None:
        return finding
    place = entry.locate(finding) if entry.locate and exactly else None
    return replace(finding, line=place.line, cell=place.cell) if place else replace(finding, line=entry.line)
