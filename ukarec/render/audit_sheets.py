"""An audit laid out for its page: a sheet for each hand in dispute."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ukarec.auditor.report import GameAudit, HandAudit
from ukarec.checked import Checked
from ukarec.findings import SHEET_SLIPS, Finding
from ukarec.frames.story import Remarks, hand_result
from ukarec.frames.table import Frame, Mark, ShownCard, did, frames_of
from ukarec.moves import parse_move

#: More would make the page too big to mail. The other hands are listed, and `--hand` gives the sheet of any.
MOST_SHEETS = 20
# Letters on a sheet past which each smaller size of print is needed to keep it to one page.
_CROWDED_AT = {"crammed": 4_000, "crowded": 1_600}


class Told(NamedTuple):
    """A move in words, and whether a fault was proven at it."""

    text: str
    is_fault: bool


@dataclass(frozen=True)
class Sheet:
    audit: HandAudit
    #: The table when the hand ended, or None for a gap.
    table: Frame | None
    turn_up: ShownCard | None
    #: The moves that put no card in a trick, then those that could not be followed and the card they start with.
    other_moves: list[Told]
    unfollowed: list[Told]
    stopped_at: ShownCard | None
    result: str

    @property
    def mattered(self) -> list[str]:
        claim = self.audit.claim
        return [comparison.message for comparison in self.audit.comparisons] + ([claim.message] if claim else [])

    @property
    def density(self) -> str:
        audit = self.audit
        said = [verdict.message + verdict.rule for verdict in audit.verdicts if verdict.verdict != "cleared"]
        said += [*self.mattered, *audit.remedy.sentences, *(slip.message for slip in audit.explanations)]
        said += [move.text for move in self.unfollowed]
        letters = sum(map(len, said))
        return next((name for name, least in _CROWDED_AT.items() if letters > least), "")


def sheets_of(audit: GameAudit, viewer: str | None) -> list[Sheet]:
    """The hands that need attention, or the only hand. When there are too many, those with proven faults come first."""
    wanted = [hand for hand in audit.hands if hand.needs_attention or len(audit.hands) == 1]
    chosen = sorted(wanted, key=lambda hand: not hand.having("proven"))[:MOST_SHEETS]
    return [_sheet(hand, viewer) for hand in sorted(chosen, key=lambda hand: hand.hand.number)]


def _sheet(audit: HandAudit, viewer: str | None) -> Sheet:
    hand, record = audit.hand, audit.hand.record
    marks = [Mark(verdict.move, verdict.seat, verdict.evidence) for verdict in audit.having("proven")]
    faults, followed = {mark.move for mark in marks}, hand.walk.followed
    frames = frames_of(hand, marks, viewer)
    table = frames[-1] if frames else None
    in_tricks = {card.move for trick in table.tricks for card in trick} if table else set()
    told = [Told(did(hand.game, text, viewer), number in faults) for number, text in enumerate(record.moves, 1)]
    turn_up = stopped_at = None
    if record.turn_up:
        cited = any(proof.card == record.turn_up for mark in marks for proof in mark.evidence)
        turn_up = ShownCard("", record.turn_up, "recorded", "proof" if cited else "")
    if followed + 1 in faults and followed < len(told) and (cards := parse_move(record.moves[followed]).cards):
        stopped_at = ShownCard("", cards[0], "recorded", "fault")
    others = [move for number, move in enumerate(told[:followed], 1) if number not in in_tricks]
    return Sheet(audit, table, turn_up, others, told[followed:], stopped_at, hand_result(hand))


def cautions_of(checked: Checked, hands: Sequence[HandAudit]) -> list[Finding]:
    """The findings that are no verdict: warnings, and what the reader had to say."""
    places = {None, *(hand.hand.number for hand in hands)}
    return [
        finding
        for finding in checked.findings
        if finding.hand in places and (finding.severity == "warning" or finding.code in ("malformed", *SHEET_SLIPS))
    ]


def with_verdicts(checked: Checked, audit: GameAudit) -> tuple[Checked, dict[int, Remarks]]:
    """What the replay shows of an audit: whatever only the search proved as findings, and the rest as remarks."""
    findings, said = list(checked.findings), {finding.message for finding in checked.findings}
    remarks: dict[int, Remarks] = {}
    for hand in audit.hands:
        number, by_move = hand.hand.number, defaultdict(list)
        findings += [
            Finding(
                one.code,
                "note" if one.resolved else "error",
                one.message,
                number,
                one.move,
                one.trick,
                one.seat,
                evidence=one.evidence,
            )
            for one in hand.having("proven")
            if one.message not in said
        ]
        for verdict in hand.having("undetermined"):
            by_move[verdict.move or len(hand.hand.record.moves) + 1].append(f"Undetermined. {verdict.message}")
        if hand.claim:
            by_move[hand.claim.move].append(hand.claim.message)
        remarks[number] = by_move
    return replace(checked, findings=findings), remarks
