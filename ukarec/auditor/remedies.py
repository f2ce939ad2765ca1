"""What the rules suggest for a hand, and what each way of scoring does to the game. Only a ruling changes a score."""

from collections.abc import Mapping, Sequence
from operator import add
from typing import Any, NamedTuple

from ukarec.auditor.consequences import ClaimCheck, Comparison
from ukarec.auditor.verdicts import Verdict
from ukarec.engine.table import Points, table_for
from ukarec.findings import IMPOSSIBILITIES
from ukarec.hindsight import Hindsight
from ukarec.record import Game, Ruling
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import PENALISED, HandReplay
from ukarec.replayer.wording import award_text

_NO_SET_REMEDY = "The rules give no remedy for this, so the referee decides."
_NOT_ESTABLISHED = (
    "A renege is not established until the offender's side plays to the next trick, so the card can be taken back."
)
_ADVICE = {
    **dict.fromkeys(IMPOSSIBILITIES, "The record cannot be right as written. Check it with the players before ruling."),
    "wrong_hand_size": "If the cards were really dealt so, it was a misdeal: no score. Otherwise correct the record.",
    "wrong_dealer": "A completed hand stands, and the deal moves on from the player who dealt it.",
    "wrong_tricks": "Go by the cards, and correct the summary.",
    "wrong_points": "Correct the written score to the computed one.",
    "hand_after_game_end": "The game was already over, so this hand and any after it do not count.",
    "redeal_required": "The hand should have been dealt again, with no score.",
}


class Remedy(NamedTuple):
    """Advice to read out, and the points it would give the hand, if it changes them."""

    sentences: tuple[str, ...] = ()
    points: Points | None = None


def _penalty(hand: HandReplay, offences: Sequence[Verdict], comparisons: Sequence[Comparison]) -> Remedy:
    game, table, first = hand.game, hand.walk.auction.table, offences[0]
    penalties = {hand.penalty_against(seat) for seat in first.seats}
    if len(penalties) > 1:
        return Remedy(
            ("No penalty is suggested, as the record does not show which side offended. The referee decides.",)
        )
    points = penalties.pop()
    sentences = [f"The hand's result is void, and the penalty is {award_text(game, table, points)}."]
    if any(hand.penalty_against(seat) != points for offence in offences for seat in offence.seats):
        sentences.insert(0, "Both sides offended, so the first offence decides.")
    if first.code == "renege" and first.trick and not _is_established(hand, first):
        return Remedy((_NOT_ESTABLISHED,))
    best = next((comparison.best_points for comparison in comparisons if comparison.move == first.move), None)
    for would, how in ((best, "best play would have given"), (hand.computed, "the hand as played gave")):
        if would and any(due > given > 0 for due, given in zip(would, points, strict=True)):
            sentences.append(f"That is less than the offence took away: {how} {award_text(game, table, would)}.")
            break
    return Remedy(tuple(sentences), points)


def _is_established(hand: HandReplay, renege: Verdict) -> bool:
    """False only while the hand is still being played and the offending side has not played to a later trick."""
    play = hand.walk.play
    if play is None or play.is_over or hand.counted is not None or hand.number < len(hand.game.hands):
        return True
    assert renege.seat and renege.trick
    side = hand.game.rules.side_of(renege.seat)
    return any(move.text[0] in side for move in play.cards[renege.trick * play.seating.size :])


def _advice(hand: HandReplay, verdict: Verdict) -> str:
    play = hand.walk.play
    if verdict.code == "out_of_turn" and verdict.trick:
        completed = play is not None and len(play.winners) >= verdict.trick
        return (
            "The trick was completed, so it stands."
            if completed
            else "The trick was not completed: take the card back."
        )
    if verdict.code == "turned_down_suit":
        late = " Play had begun, so the referee decides." if play else ""
        return f"Naming the turned-down suit counts as a pass if it is caught before the lead.{late}"
    return _ADVICE.get(verdict.code, _NO_SET_REMEDY)


def remedy_for(
    hindsight: Hindsight, verdicts: Sequence[Verdict], comparisons: Sequence[Comparison], claim: ClaimCheck | None
) -> Remedy:
    hand, table = hindsight.hand, hindsight.auction.table
    if (ruling := hand.record.ruling) and hand.counted:
        by, reason = f" by {ruling.by}" if ruling.by else "", f" ({ruling.reason})" if ruling.reason else ""
        return Remedy((f"A ruling{by} decides this hand: {award_text(hand.game, table, hand.counted)}{reason}.",))
    standing = [verdict for verdict in verdicts if verdict.verdict == "proven" and not verdict.resolved]
    offences = [verdict for verdict in standing if verdict.code in PENALISED]
    sentences, points = _penalty(hand, offences, comparisons) if offences else Remedy()
    others = [
        verdict for verdict in standing if verdict not in offences and not (points and verdict.code == "wrong_points")
    ]
    sentences += tuple(_advice(hand, verdict) for verdict in others)
    if points is None and any(verdict.code == "redeal_required" for verdict in standing):
        points = table.no_points
    if points is None and claim and claim.sound is False:
        points = hindsight.points_of(hindsight.solve(claim.move - 1, with_line=False))
        gives = f": {award_text(hand.game, table, points)}" if points else ""
        sentences += (f"The claim is unsound. Score the hand by the best defence{gives}.",)
    return Remedy(tuple(dict.fromkeys(sentences)), points)


class Standing(NamedTuple):
    """A game's score by one way of counting, stopped at the hand that would have ended it."""

    score: dict[str, int] | None
    finished: bool
    winner: str | None
    ended_at: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


def _standing(game: Game, rulings: Mapping[int, Ruling]) -> Standing:
    hands = [hand.model_copy(update={"ruling": rulings.get(number)}) for number, hand in enumerate(game.hands, 1)]
    replay, table = Replay(game.model_copy(update={"hands": hands})), table_for(game.rules)
    if table.rules.target and not game.result:
        for hand in replay.hands[:-1]:
            if hand.total and table.is_over(hand.total, 0):
                return Standing(hand.score, True, table.leader(hand.total), hand.number)
    known = replay.score_known or (_is_being_played(replay.hands[-1]) and replay.score_before(len(hands)) is not None)
    return Standing(replay.score if known else None, replay.finished, replay.winner)


def _is_being_played(last: HandReplay) -> bool:
    """Such a hand has added nothing to the score yet."""
    return last.walk.is_complete and not (last.walk.is_over or last.record.gap or last.game.final_score)


def _as_written(replay: Replay) -> Standing:
    game, table = replay.game, table_for(replay.game.rules)
    total: Points | None = table.as_points(game.start_score or {})
    for hand in replay.hands:
        written = table.no_points if hand.unplayed and hand.written is None else hand.written
        total = tuple(map(add, total, written)) if total and written else None
        total = table.as_points(hand.record.score_after) if hand.record.score_after else total
    total = table.as_points(game.final_score) if game.final_score else total
    if total is None:
        return Standing(None, False, None)
    if game.result:
        return Standing(table.by_side(total), True, game.result.winner)
    finished = table.is_over(total, 0) if table.rules.target else replay.finished
    return Standing(table.by_side(total), finished, table.leader(total) if finished else None)


def standings(replay: Replay, suggested: Mapping[int, Points]) -> dict[str, Standing]:
    """The game as `written` and `computed`; also as `ruled` and with the `suggested` remedies, where there are any."""
    game, table = replay.game, table_for(replay.game.rules)
    rulings = {number: hand.ruling for number, hand in enumerate(game.hands, 1) if hand.ruling}
    found = {"written": _as_written(replay), "computed": _standing(game, {})}
    if rulings:
        found["ruled"] = _standing(game, rulings)
    if suggested:
        remedies = {number: Ruling(points=table.by_side(points)) for number, points in suggested.items()}
        found["suggested"] = _standing(game, rulings | remedies)
    return found
