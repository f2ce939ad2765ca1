"""A game as read and replayed, with every finding placed in its source."""

from dataclasses import dataclass, replace
from typing import Any

from ukarec.findings import Finding
from ukarec.formats.entry import Entry
from ukarec.replayer.game import Replay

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
        replay = self.replay
        return {
            "source": self.entry.source,
            "game": self.entry.number,
            "valid": self.valid,
            "finished": bool(replay and replay.finished),
            "score": replay and replay.score,
            "score_known": bool(replay and replay.score_known),
            "winner": replay and replay.winner,
            "points": replay.points if replay else [],
            "findings": [finding.to_dict() for finding in self.findings],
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
