"""The audit of a game: for each hand what happened, how sure it is, whether it mattered and what to do now."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ukarec.analysis.audit.consequences import ClaimCheck, Comparison, check_claim, comparisons
from ukarec.analysis.audit.explanations import Explanation
from ukarec.analysis.audit.remedies import GameScore, Remedy, game_scores, remedy_for, with_best_defence
from ukarec.analysis.audit.typos import explanations
from ukarec.analysis.audit.unsettled import open_questions_text, what_to_turn_over
from ukarec.analysis.audit.verdicts import Inquiry, Verdict, verdict_of
from ukarec.analysis.hindsight import Hindsight
from ukarec.model import limits
from ukarec.model.cards import SEATS, UNKNOWN
from ukarec.model.errors import UkarecError, counted, listed
from ukarec.model.findings import BOOKKEEPING, INFRACTIONS, SHEET_SLIPS, Finding
from ukarec.model.record import KIND_PHRASES
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.wording import award_text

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
_NOT_ABOUT_CARDS = {"wrong_dealer", "hand_after_game_end", "dealer_must_call"}
#: How many slips are read out in full. As many again get one line between them, and the rest are counted.
_MOST_READ_OUT = 3


@dataclass(frozen=True)
class HandAudit:
    """The verdicts on one hand, their consequences and the suggested remedy."""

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
        is_open = self.open_questions and self._has_cards
        return bool(
            self.having("proven") or is_open or self._points_need_a_loner or self.claim or self.remedy.sentences
        )

    @property
    def _has_cards(self) -> bool:
        """A line from a score sheet leaves every question open, which is no dispute."""
        record = self.hand.record
        return bool(record.moves or record.deal or record.inspection)

    @property
    def open_questions(self) -> list[Verdict]:
        return self.having("undetermined")

    @property
    def is_impossible(self) -> bool:
        return any(found.is_impossibility for found in self.hand.findings)

    @cached_property
    def still_open(self) -> str | None:
        """All the open questions as one line."""
        questions = self.open_questions
        if len(questions) > 1:
            return open_questions_text(self.hand, questions)
        return questions[0].sentence if questions else None

    @cached_property
    def to_settle(self) -> str | None:
        """Which cards to turn over to settle the open questions."""
        return what_to_turn_over(self.hand, self.open_questions) if self.open_questions else None

    @property
    def check_first(self) -> list[str]:
        """What to look at on the table before anyone is penalised: the likely slips that would clear the hand."""
        return [one.check for one in self._likely_slips]

    @property
    def is_provisional(self) -> bool:
        """Whether what is proven waits on a check of the table. A record that cannot be right is not in doubt."""
        return bool(self.check_first) and not self.is_impossible

    @property
    def likeliest_first(self) -> list[Explanation]:
        """The explanations in the order in which to look at the table."""
        return sorted(self.explanations, key=lambda one: (not one.is_likely, one.rank))

    @property
    def _likely_slips(self) -> list[Explanation]:
        return [one for one in self.likeliest_first if one.is_likely][:_MOST_READ_OUT]

    @property
    def other_slips(self) -> list[str]:
        """The slips that `check_first` leaves out, as sentences."""
        others = [one for one in self.likeliest_first if one not in self._likely_slips]
        told = others[: _MOST_READ_OUT - len(self._likely_slips)]
        places = dict.fromkeys(
            f"the order of {one.look_at}" if one.kind == "swapped" and UNKNOWN not in one.cards else one.look_at
            for one in others[len(told) :]
        )
        rest = "; ".join(list(places)[:_MOST_READ_OUT])
        more = len(places) - _MOST_READ_OUT
        ending = f" The search found {counted(more, 'less likely slip')} as well." if more > 0 else ""
        return [one.message for one in told] + [f"Failing those, check {rest}.{ending}"] * bool(rest)

    @property
    def advice(self) -> list[str]:
        """What to do now, as sentences."""
        sentences = list(self.remedy.sentences)
        if self.is_provisional:
            sentences.insert(0, "Penalise nobody until the check is made. If the record is right:")
        if self._points_need_a_loner and not sentences:
            sentences.append("Ask whether anyone played alone. If nobody did, correct the written points.")
        is_decided = self.remedy.points is not None or self.hand.record.ruling or (sentences and not self._has_cards)
        if self.to_settle and not is_decided:
            sentences.append(self.to_settle)
        return sentences or ["There is nothing to put right."]

    @property
    def _points_need_a_loner(self) -> bool:
        """Whether the written points are right only for a lone hand, which the record does not give."""
        is_queried = any((found.code, found.severity) == ("wrong_points", "warning") for found in self.hand.findings)
        return is_queried and not self.hand.record.ruling

    @property
    def proven_by_search(self) -> list[Finding]:
        """What only the search of the deals proves, as findings."""
        return [
            Finding(one.code, "note" if one.resolved else "error", one.message, self.hand.number, one.move, one.trick,
                    one.seat, evidence=one.evidence)
            for one in self.having("proven") if one.finding is None
        ]  # fmt: skip

    @property
    def how_it_went(self) -> list[str]:
        """The hand's result and what it scores, or how far it got. Nothing, if the record does not say."""
        hand, play = self.hand, self.hand.play
        result = hand.description[0].upper() + hand.description[1:]
        if play and not play.is_over:
            done = len(play.winners)
            where = f"in trick {done + 1}" if play.open_trick or not done else f"after trick {done}"
            won = Counter(hand.game.rules.side_of(seat) for seat in hand.trick_winners if seat)
            tally = [f"{counted(count, 'trick')} to {hand.game.side_label(side)}" for side, count in won.items()]
            sentences = [f"The play stops {where}, with {listed(tally)}." if tally else f"The play stops {where}."]
            if hand.computed:
                sentences.append(f"However it goes on, it scores {award_text(hand.game, hand.table, hand.computed)}.")
            return sentences
        if hand.computed and not hand.unplayed:
            award = award_text(hand.game, hand.table, hand.computed)
            return [f"{result}, which scores {award}." if hand.maker else f"The hand scores {award}."]
        return [f"{result}."] if hand.unplayed or (hand.maker and hand.has_result) else []

    @property
    def consequences(self) -> list[str]:
        """The sentences that say whether it mattered. The first infraction stands for any that follow it."""
        return [one.message for one in self.comparisons[:1]] + ([self.claim.message] if self.claim else [])

    @property
    def remarks(self) -> dict[int, list[str]]:
        """The open questions and the check of a claim, as sentences by move number."""
        by_move = defaultdict(list)
        for verdict in self.having("undetermined"):
            by_move[verdict.move or len(self.hand.record.moves) + 1].append(f"Undetermined. {verdict.message}")
        if self.claim:
            by_move[self.claim.move].append(self.claim.message)
        return by_move

    @property
    def could_be_a_slip(self) -> bool:
        """Whether a wrongly written card might be behind something that stands proven."""
        codes = {one.code for one in self.having("proven") if not one.resolved} - _NOT_ABOUT_CARDS
        found = self.hand.record.inspection
        # With piles a wrong card changes who won, and so the points, without breaking any rule.
        return bool(codes if found and found.from_piles else codes - {"wrong_points"})

    @property
    def scores(self) -> dict[str, dict[str, int] | None]:
        """The hand's points by each of SCORINGS, or None where there are none."""
        hand = self.hand
        points = (hand.written, hand.computed, hand.counted if hand.record.ruling else None, self.remedy.points)
        return {kind: hand.table.by_side(one) if one else None for kind, one in zip(SCORINGS, points, strict=True)}

    def to_dict(self) -> dict[str, Any]:
        return {
            "hand": self.hand.number,
            "verdicts": [verdict.to_dict() for verdict in self.verdicts],
            "explanations": [explanation.to_dict() for explanation in self.explanations],
            "check_first": " ".join(self.check_first) or None,
            "to_settle": self.to_settle,
            "hindsight": [one.to_dict(self.hand.table) for one in self.comparisons],
            "claim": self.claim and self.claim.to_dict(),
            "remedy": " ".join(self.remedy.sentences) or None,
            "scores": self.scores,
        }


@dataclass(frozen=True)
class GameAudit:
    """The audits of a game's hands, and what they do to its score."""

    replay: Replay
    hands: tuple[HandAudit, ...]
    #: On the final score.
    verdicts: tuple[Verdict, ...]
    #: The game's score by each of SCORINGS that applies.
    totals: dict[str, GameScore]
    #: The answer to the referee's own question, if one was put.
    answer: Verdict | None = None

    @property
    def has_faults(self) -> bool:
        """Whether anything is proven that was neither put right nor ruled on."""
        verdicts = [*self.verdicts, *(verdict for hand in self.hands for verdict in hand.verdicts)]
        return any(verdict.verdict == "proven" and not verdict.resolved for verdict in verdicts)

    @property
    def before_the_answer(self) -> list[str]:
        """What to check on the table before a proven answer is read out."""
        return self.hands[0].check_first if self.answer and self.answer.verdict == "proven" else []

    @property
    def after_the_answer(self) -> list[str]:
        """Which cards to turn over, if the answer is undetermined."""
        answer = self.answer
        return [what_to_turn_over(self.hands[0].hand, [answer])] if answer and answer.turn_over else []

    @property
    def winner_changes(self) -> bool:
        return len({total.winner for total in self.totals.values() if total.score}) > 1

    @property
    def conclusion(self) -> str:
        """Whether the winner changes, as a sentence."""
        known = {kind: total for kind, total in self.totals.items() if total.score}
        if not known:
            return self._without_a_total()
        if self.winner_changes:
            by_outcome: dict[str, list[str]] = {}
            for kind, total in known.items():
                by_outcome.setdefault(self._outcome_of(total), []).append(_IN_A_SENTENCE[kind])
            ways = [f"{listed(kinds)}, {outcome}" for outcome, kinds in by_outcome.items()]
            return f"The winner changes: {'; '.join(ways)}."
        outcome = self._outcome_of(next(iter(known.values())))
        differs = len({str(total.score) for total in known.values()}) > 1
        if differs and any(total.finished for total in known.values()):
            return f"The winner does not change: {outcome}."
        return f"{outcome[0].upper()}{outcome[1:]}{' either way' * differs}."

    def _without_a_total(self) -> str:
        replay, game = self.replay, self.replay.game
        if game.kind != "game":
            return f"This is {KIND_PHRASES[game.kind]}, so there is nothing to audit."
        if replay.winner and not replay.hands:
            return f"The game goes to {game.side_label(replay.winner)}. The record does not give its whole score."
        unscored = [hand.number for hand in replay.hands if hand.counted is None]
        if not unscored or not any(replay.score.values()):
            return "The record does not give the game's score."
        which = f"hand {unscored[0]} has" if len(unscored) == 1 else f"hands {listed(unscored)} have"
        points = listed(f"{points} to {game.side_label(side)}" for side, points in replay.score.items())
        return f"The game's total is not known, as {which} no score. The points that are known come to {points}."

    def cautions(self, findings: Sequence[Finding]) -> list[Finding]:
        """Those findings on the audited hands that are no verdict: warnings, and what the reader had to say."""
        places = {None, *(hand.hand.number for hand in self.hands)}
        return [
            finding
            for finding in findings
            if finding.hand in places and (finding.severity == "warning" or finding.code in ("malformed", *SHEET_SLIPS))
        ]

    def _outcome_of(self, total: GameScore) -> str:
        if total.winner:
            ended = f" after hand {total.ended_at}" if total.ended_at else ""
            return f"the game goes to {self.replay.game.side_label(total.winner)}{ended}"
        return "the game has no winner" if total.finished else "the game is not over"

    def to_dict(self) -> dict[str, Any]:
        """What `audit --format json` prints, less `source` and `game`."""
        return {
            "answer": self.answer and self.answer.to_dict(),
            "hands": [hand.to_dict() for hand in self.hands],
            "verdicts": [verdict.to_dict() for verdict in self.verdicts],
            "scores": {kind: self.totals[kind]._asdict() if kind in self.totals else None for kind in SCORINGS},
            "winner_changes": self.winner_changes,
            "conclusion": self.conclusion,
        }


def _bookkeeping(findings: Sequence[Finding]) -> Iterator[Verdict]:
    """The findings on the score-keeping as verdicts, leaving out warnings, which prove nothing."""
    return (verdict_of(found) for found in findings if found.code in BOOKKEEPING and found.severity != "warning")


def audit_hand(hand: HandReplay, steps: int = limits.AUDIT_SEARCH_STEPS) -> HandAudit:
    if not hand.table.rules.has_card_play:
        verdicts = [verdict_of(found) for found in hand.findings if found.code in INFRACTIONS]
        verdicts += _bookkeeping(hand.findings)
        return HandAudit(hand, tuple(verdicts), (), (), None, remedy_for(hand, verdicts))
    verdicts = Inquiry(hand, steps).verdicts()
    infractions = {one.move: one for one in verdicts if one.verdict == "proven" and one.code in INFRACTIONS}
    verdicts += _bookkeeping(hand.findings)
    hindsight = Hindsight(hand)
    has_no_result = hand.unplayed or any(found.is_impossibility for found in hand.findings)
    compared = [] if has_no_result else comparisons(hindsight, list(infractions.values()))
    claim = check_claim(hindsight)
    remedy = remedy_for(hand, verdicts, compared)
    if claim and claim.sound is False and remedy.points is None and not hand.record.ruling:
        remedy = with_best_defence(remedy, hindsight, claim)
    return HandAudit(hand, tuple(verdicts), (), tuple(compared), claim, remedy)


def with_explanations(audit: HandAudit) -> HandAudit:
    """The audit with the slips in typing that would clear it."""
    if not audit.could_be_a_slip:
        return audit
    steps_left = limits.AUDIT_SEARCH_STEPS

    def could_be_legal(mended: HandReplay) -> bool:
        nonlocal steps_left
        if steps_left <= 0:
            return False
        inquiry = Inquiry(mended, steps_left)
        is_legal = inquiry.could_be_legal()
        steps_left = inquiry.deals.steps_left
        return is_legal

    offers = explanations(audit.hand, could_be_legal if audit.proven_by_search else lambda _: True)
    return replace(audit, explanations=tuple(offers))


def audit_game(replay: Replay, hands: Sequence[HandReplay], asked: tuple[str, int] | None = None) -> GameAudit:
    """Audit these hands. `asked` is the seat and trick of the referee's own question about the first of them."""
    if asked and not replay.game.rules.has_card_play:
        raise UkarecError("A six-handed game is recorded without its cards, so it cannot show a renege.")
    steps = limits.AUDIT_SEARCH_STEPS * _FULL_SEARCHES // max(len(hands), _FULL_SEARCHES)
    audits = [audit_hand(hand, steps) for hand in hands]
    for place in [place for place, audit in enumerate(audits) if audit.could_be_a_slip][:MOST_HANDS_EXPLAINED]:
        audits[place] = with_explanations(audits[place])
    suggested = {audit.hand.number: audit.remedy.points for audit in audits if audit.remedy.points is not None}
    final = [finding for finding in replay.findings if finding.hand is None] if len(hands) == len(replay.hands) else []
    answer = Inquiry(hands[0]).did_renege(SEATS.index(asked[0]), asked[1]) if asked else None
    return GameAudit(replay, tuple(audits), tuple(_bookkeeping(final)), game_scores(replay, suggested), answer)


def audit(replay: Replay) -> GameAudit:
    """Judge every hand over all the deals that fit its record."""
    return audit_game(replay, replay.hands)
