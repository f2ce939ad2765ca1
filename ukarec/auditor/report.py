"""The audit of a game: for each hand what happened, how sure it is, whether it mattered and what to do now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ukarec import limits
from ukarec.auditor.consequences import ClaimCheck, Comparison, check_claim, comparisons
from ukarec.auditor.remedies import Remedy, Standing, remedy_for, standings
from ukarec.auditor.slips import Explanation, explanations
from ukarec.auditor.verdicts import Inquiry, Verdict, verdict_of
from ukarec.cards import SEATS
from ukarec.engine.table import Points
from ukarec.errors import listed
from ukarec.findings import BOOKKEEPING, INFRACTIONS, Finding
from ukarec.hindsight import Hindsight
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

#: Each way of scoring, and its heading.
SCORINGS = {"written": "Written", "computed": "Computed", "ruled": "Ruled", "suggested": "With the remedy"}
_IN_A_SENTENCE = {
    "written": "as written",
    "computed": "as computed",
    "ruled": "as ruled",
    "suggested": "with the remedy",
}
#: How many of a game's hands are searched for slips of the pen. Any other is searched when it is audited by itself.
MOST_HANDS_EXPLAINED = 10
#: The hands of a longer game share the steps of this many searches.
_FULL_SEARCHES = 40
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
    def could_be_a_slip(self) -> bool:
        """Whether a wrongly written card might be behind something that stands proven."""
        return any(not one.resolved and one.code not in _NOT_ABOUT_CARDS for one in self.having("proven"))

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
            return self._without_a_total()
        if self.winner_changes:
            by_outcome: dict[str, list[str]] = {}
            for kind, standing in known.items():
                by_outcome.setdefault(self.outcome_of(standing), []).append(_IN_A_SENTENCE[kind])
            ways = [f"{listed(kinds)}, {outcome}" for outcome, kinds in by_outcome.items()]
            return f"The winner changes: {'; '.join(ways)}."
        outcome = self.outcome_of(next(iter(known.values())))
        differs = len({str(standing.score) for standing in known.values()}) > 1
        if differs and any(standing.finished for standing in known.values()):
            return f"The winner does not change: {outcome}."
        return f"{outcome[0].upper()}{outcome[1:]}{' either way' * differs}."

    def _without_a_total(self) -> str:
        replay, game = self.replay, self.replay.game
        unscored = [hand.number for hand in replay.hands if hand.counted is None]
        if not unscored or not any(replay.score.values()):
            return "The record does not give the game's score."
        which = f"hand {unscored[0]} has" if len(unscored) == 1 else f"hands {listed(unscored)} have"
        points = listed(f"{points} to {game.side_label(side)}" for side, points in replay.score.items())
        return f"The game's total is not known, as {which} no score. The points that are known come to {points}."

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


def audit_hand(hand: HandReplay, steps: int = limits.AUDIT_SEARCH_STEPS) -> HandAudit:
    verdicts = Inquiry(hand, steps).verdicts()
    infractions = {one.move: one for one in verdicts if one.verdict == "proven" and one.code in INFRACTIONS}
    verdicts += _bookkeeping(hand.findings)
    hindsight = Hindsight(hand)
    compared = [] if hand.unplayed else comparisons(hindsight, infractions.values())
    claim = check_claim(hindsight)
    remedy = remedy_for(hindsight, verdicts, compared, claim)
    return HandAudit(hand, tuple(verdicts), (), tuple(compared), claim, remedy)


def _with_explanations(audit: HandAudit) -> HandAudit:
    found = {finding.message for finding in audit.hand.findings}
    by_search_alone = any(verdict.message not in found for verdict in audit.having("proven"))
    offers = explanations(audit.hand, lambda mended: not by_search_alone or Inquiry(mended).could_be_legal())
    return replace(audit, explanations=tuple(offers))


def audit_game(replay: Replay, hands: Sequence[HandReplay], asked: tuple[str, int] | None = None) -> GameAudit:
    """`asked` is the seat and trick of the referee's own question about the first of the hands."""
    steps = limits.AUDIT_SEARCH_STEPS * _FULL_SEARCHES // max(len(hands), _FULL_SEARCHES)
    audits = [audit_hand(hand, steps) for hand in hands]
    for place in [place for place, audit in enumerate(audits) if audit.could_be_a_slip][:MOST_HANDS_EXPLAINED]:
        audits[place] = _with_explanations(audits[place])
    suggested = {audit.hand.number: audit.remedy.points for audit in audits if audit.remedy.points is not None}
    final = [finding for finding in replay.findings if finding.hand is None] if len(hands) == len(replay.hands) else []
    answer = Inquiry(hands[0]).did_renege(SEATS.index(asked[0]), asked[1]) if asked else None
    return GameAudit(replay, tuple(audits), tuple(_bookkeeping(final)), standings(replay, suggested), answer)


def audit(replay: Replay) -> GameAudit:
    """Judge every hand over all the deals that fit its record."""
    return audit_game(replay, replay.hands)
