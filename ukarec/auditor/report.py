"""The audit of a game: for each hand what happened, how sure it is, whether it mattered and what to do now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ukarec.auditor.consequences import ClaimCheck, Comparison, check_claim, compare
from ukarec.auditor.remedies import Remedy, Standing, remedy_for, standings
from ukarec.auditor.slips import Explanation, explanations
from ukarec.auditor.verdicts import Inquiry, Verdict, verdict_of
from ukarec.cards import SEATS
from ukarec.engine.table import Points
from ukarec.findings import BOOKKEEPING, INFRACTIONS, Finding
from ukarec.hindsight import Hindsight
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

#: Each way of scoring, and its heading.
SCORINGS = {"written": "Written", "computed": "Computed", "ruled": "Ruled", "suggested": "With the remedy"}
_NOT_ABOUT_CARDS = {"wrong_dealer", "wrong_points", "hand_after_game_end", "dealer_must_call"}


@dataclass(frozen=True)
class HandAudit:
    hand: HandReplay
    #: In order of play: every question, however it was answered.
    verdicts: tuple[Verdict, ...]
    #: Slips of the pen that would explain the errors.
    explanations: tuple[Explanation, ...]
    comparisons: tuple[Comparison, ...]
    claim: ClaimCheck | None
    remedy: Remedy

    def having(self, verdict: str) -> list[Verdict]:
        return [one for one in self.verdicts if one.verdict == verdict]

    @property
    def needs_attention(self) -> bool:
        """Whether there is more to say than that all is well."""
        return any(one.verdict != "cleared" for one in self.verdicts) or bool(self.claim or self.hand.record.ruling)

    @property
    def scores(self) -> dict[str, dict[str, int] | None]:
        """The hand's points by each of SCORINGS, or None where there are none."""
        hand = self.hand
        points = (hand.written, hand.computed, hand.counted if hand.record.ruling else None, self.remedy.points)
        return dict(zip(SCORINGS, map(self._by_side, points), strict=True))

    def _by_side(self, points: Points | None) -> dict[str, int] | None:
        return None if points is None else self.hand.walk.auction.table.by_side(points)

    def to_dict(self) -> dict[str, Any]:
        return {
            "hand": self.hand.number,
            "verdicts": [verdict.to_dict() for verdict in self.verdicts],
            "explanations": [explanation.to_dict() for explanation in self.explanations],
            "hindsight": [
                {
                    "move": one.move,
                    "message": one.message,
                    "played_tricks": one.played_tricks,
                    "best": one.best.to_dict(),
                    "best_points": self._by_side(one.best_points),
                    "mattered": one.mattered,
                }
                for one in self.comparisons
            ],
            "claim": self.claim and self.claim.to_dict(),
            "remedy": " ".join(self.remedy.sentences) or None,
            "scores": self.scores,
        }


@dataclass(frozen=True)
class GameAudit:
    """Get one from `ukarec.audit`."""

    replay: Replay
    hands: tuple[HandAudit, ...]
    #: On the final score.
    verdicts: tuple[Verdict, ...]
    #: The game's score by each of SCORINGS that applies.
    standings: dict[str, Standing]
    #: The answer to the referee's own question, if one was put.
    answer: Verdict | None = None

    @property
    def has_faults(self) -> bool:
        """Whether anything is proven that was neither put right nor ruled on."""
        verdicts = [*self.verdicts, *(verdict for hand in self.hands for verdict in hand.verdicts)]
        return any(verdict.verdict == "proven" and not verdict.resolved for verdict in verdicts)

    @property
    def winner_changes(self) -> bool:
        return len({standing.winner for standing in self.standings.values() if standing.score}) > 1

    @property
    def conclusion(self) -> str:
        """Whether the winner changes, as a sentence."""
        known = {kind: standing for kind, standing in self.standings.items() if standing.score}
        if not known:
            return "The record does not give the game's score."
        if self.winner_changes:
            ways = [f"{SCORINGS[kind].lower()}, {self.outcome_of(standing)}" for kind, standing in known.items()]
            return f"The winner changes: {'; '.join(ways)}."
        outcome = self.outcome_of(next(iter(known.values())))
        differs = len({str(standing.score) for standing in known.values()}) > 1
        return f"The winner does not change: {outcome}." if differs else f"{outcome[0].upper()}{outcome[1:]}."

    def outcome_of(self, standing: Standing) -> str:
        if standing.winner:
            ended = f" after hand {standing.ended_at}" if standing.ended_at else ""
            return f"the game goes to {self.replay.game.side_label(standing.winner)}{ended}"
        return "the game has no winner" if standing.finished else "the game is not over"

    def to_dict(self) -> dict[str, Any]:
        """What `audit --format json` prints, less `source` and `game`."""
        return {
            "answer": self.answer and self.answer.to_dict(),
            "hands": [hand.to_dict() for hand in self.hands],
            "verdicts": [verdict.to_dict() for verdict in self.verdicts],
            "scores": {kind: self.standings[kind].to_dict() if kind in self.standings else None for kind in SCORINGS},
            "winner_changes": self.winner_changes,
            "conclusion": self.conclusion,
        }


def _bookkeeping(findings: Sequence[Finding]) -> Iterator[Verdict]:
    """A warning proves nothing, so it is no verdict."""
    return (verdict_of(found) for found in findings if found.code in BOOKKEEPING and found.severity != "warning")


def audit_hand(hand: HandReplay) -> HandAudit:
    verdicts = Inquiry(hand).verdicts()
    proven = [verdict for verdict in verdicts if verdict.verdict == "proven"]
    verdicts += _bookkeeping(hand.findings)
    by_search_alone = len(proven) > sum(finding.code not in BOOKKEEPING for finding in hand.findings)

    def is_clean(mended: HandReplay) -> bool:
        return not by_search_alone or all(verdict.verdict != "proven" for verdict in Inquiry(mended).verdicts())

    standing = {verdict.code for verdict in verdicts if verdict.verdict == "proven" and not verdict.resolved}
    hindsight = Hindsight(hand)
    infractions = {verdict.move: verdict for verdict in proven if verdict.code in INFRACTIONS}
    comparisons = [] if hand.unplayed else [compare(hindsight, verdict) for verdict in infractions.values()]
    claim = check_claim(hindsight)
    return HandAudit(
        hand,
        tuple(verdicts),
        tuple(explanations(hand, is_clean)) if standing - _NOT_ABOUT_CARDS else (),
        tuple(comparisons),
        claim,
        remedy_for(hindsight, verdicts, comparisons, claim),
    )


def audit_game(replay: Replay, hands: Sequence[HandReplay], asked: tuple[str, int] | None = None) -> GameAudit:
    """`asked` is the seat and trick of the referee's own question about the first of the hands."""
    audits = tuple(map(audit_hand, hands))
    suggested = {audit.hand.number: audit.remedy.points for audit in audits if audit.remedy.points is not None}
    final = [finding for finding in replay.findings if finding.hand is None] if len(hands) == len(replay.hands) else []
    answer = Inquiry(hands[0]).did_renege(SEATS.index(asked[0]), asked[1]) if asked else None
    return GameAudit(replay, audits, tuple(_bookkeeping(final)), standings(replay, suggested), answer)


def audit(replay: Replay) -> GameAudit:
    """Judge every hand over all the deals that fit its record."""
    return audit_game(replay, replay.hands)
