"""A game as read and replayed, with every finding placed in its source."""

from dataclasses import dataclass, replace
from typing import Any

from ukarec.findings import Finding
from ukarec.formats.entry import Entry
from ukarec.replayer.game import Replay
from ukarec.replayer.screen import Tally

_AFTER_ALL_HANDS = 1_000_000
# Finding a line means parsing the text again, which a record made of nothing but faults would make slow.
_MOST_LOCATED = 200


@dataclass(slots=True)
class Checked:
    """`replay` is None when the game could not be read. `findings` has the reader's and the replay's."""

    entry: Entry
    replay: Replay | None
    findings: list[Finding]

    @property
    def valid(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)

    def to_dict(self) -> dict[str, Any]:
        """The line that `validate --format json` prints."""
        return verdict_dict(self.entry.source, self.entry.number, self.replay, self.findings)


def verdict_dict(source: str, number: int, result: Replay | Tally | None, findings: list[Finding]) -> dict[str, Any]:
    return {
        "source": source,
        "game": number,
        "valid": all(finding.severity != "error" for finding in findings),
        "finished": bool(result and result.finished),
        "score": result and result.score,
        "score_known": bool(result and result.score_known),
        "winner": result and result.winner,
        "points": result.points if result else [],
        "findings": [finding.to_dict() for finding in findings],
    }


def check(entry: Entry) -> Checked:
    replay = Replay(entry.game) if entry.game else None
    findings = entry.findings + replay.findings if replay else entry.findings
    if findings:
        findings = [_placed(finding, entry, index < _MOST_LOCATED) for index, finding in enumerate(findings)]
        if replay:
            own = set(findings[: len(entry.findings)])
            findings.sort(key=lambda finding: finding.hand or (0 if finding in own else _AFTER_ALL_HANDS))
    return Checked(entry, replay, findings)


def _placed(finding: Finding, entry: Entry, exactly: bool) -> Finding:
    if finding.line is not None:
        return finding
    place = entry.locate(finding) if entry.locate and exactly else None
    return replace(finding, line=place.line, cell=place.cell) if place else replace(finding, line=entry.line)
