"""An audit laid out for its page: a sheet for each hand in dispute."""

from dataclasses import dataclass
from typing import NamedTuple

from ukarec.analysis.audit.report import GameAudit, HandAudit
from ukarec.analysis.frames.annotated import hand_result
from ukarec.analysis.frames.table import FaultMark, Frame, ShownCard, frames_of, move_clause
from ukarec.model.moves import parse_move

#: More would make the page too big to mail. The other hands are listed, and any can be audited by itself.
MOST_SHEETS = 20
# Letters on a sheet past which each smaller size of print is needed to keep it to one page.
_CROWDED_AT = {"crammed": 4_000, "crowded": 1_200}


class WordedMove(NamedTuple):
    """A move in words, and whether a fault was proven at it."""

    text: str
    is_fault: bool


@dataclass(frozen=True)
class AuditSheet:
    audit: HandAudit
    #: The table when the hand ended, or None for a gap.
    table: Frame | None
    turn_up: ShownCard | None
    #: The moves that put no card in a trick, then those that could not be followed and the card they start with.
    other_moves: list[WordedMove]
    unfollowed: list[WordedMove]
    stopped_at: ShownCard | None
    result: str

    @property
    def unknown_leads(self) -> list[int]:
        found = self.audit.hand.record.inspection
        return found.unknown_leads if found else []

    @property
    def density(self) -> str:
        """The CSS class for the size of print that keeps the sheet to one page."""
        audit = self.audit
        said = [verdict.message + verdict.rule for verdict in audit.having("proven")]
        said += [*audit.check_first, *audit.other_slips, audit.still_open or "", *audit.consequences, *audit.advice]
        said += [move.text for move in self.unfollowed]
        letters = sum(map(len, said))
        return next((name for name, least in _CROWDED_AT.items() if letters > least), "")


def sheets_of(audit: GameAudit, viewer: str | None) -> list[AuditSheet]:
    """The hands that need attention, or the only hand. When there are too many, those with proven faults come first."""
    wanted = [hand for hand in audit.hands if hand.needs_attention or len(audit.hands) == 1]
    chosen = sorted(wanted, key=lambda hand: not hand.having("proven"))[:MOST_SHEETS]
    return [_sheet(hand, viewer) for hand in sorted(chosen, key=lambda hand: hand.hand.number)]


def _sheet(audit: HandAudit, viewer: str | None) -> AuditSheet:
    hand, record = audit.hand, audit.hand.record
    marks = [FaultMark(verdict.move, verdict.seat, tuple(verdict.evidence)) for verdict in audit.having("proven")]
    faults, followed = {mark.move for mark in marks}, hand.followed
    frames = frames_of(hand, marks, viewer)
    table = frames[-1] if frames else None
    in_tricks = {card.move for trick in table.tricks for card in trick} if table else set()
    told = [
        WordedMove(move_clause(hand.game.seat_labels(), text, viewer), number in faults)
        for number, text in enumerate(record.moves, 1)
    ]
    turn_up = stopped_at = None
    if record.turn_up:
        cited = any(proof.card == record.turn_up for mark in marks for proof in mark.evidence)
        turn_up = ShownCard("", record.turn_up, "recorded", "proof" if cited else "")
    if followed + 1 in faults and followed < len(told) and (cards := parse_move(record.moves[followed]).cards):
        stopped_at = ShownCard("", cards[0], "recorded", "fault")
    others = [move for number, move in enumerate(told[:followed], 1) if number not in in_tricks]
    return AuditSheet(audit, table, turn_up, others, told[followed:], stopped_at, hand_result(hand))
