"""What the rules suggest for a hand, and what each way of scoring does to the game. Only a ruling changes a score."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ukarec.analysis.audit.consequences import ClaimCheck, Comparison
from ukarec.analysis.audit.verdicts import Verdict
from ukarec.analysis.hindsight import Hindsight
from ukarec.engine.table import HAND_SIZE, Points, add_points, table_for
from ukarec.model.cards import card_phrase
from ukarec.model.errors import listed
from ukarec.model.findings import IMPOSSIBILITIES, NEXT_LEAD
from ukarec.model.record import Game, Ruling
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.wording import award_text

_NO_SET_REMEDY = "The rules give no remedy for this, so the referee decides."
_SIDE_UNKNOWN = "No penalty is suggested, as the record does not show which side offended. The referee decides."
_NOT_ESTABLISHED = (
    "A renege is not established until the offender's side plays to the next trick, so the card can be taken back."
)
_LATE = (
    "The next hand had been dealt. If the renege was first raised after that, it is late, and the score usually "
    "stands. If it was raised in time:"
)
_MAY_BE_LATE = (
    "The notes were not weighed. If the renege was first raised after the next hand was dealt, it is late, and the "
    "score usually stands."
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
    first = offences[0]
    penalties = {hand.penalty_against(seat) for seat in first.seats}
    if len(penalties) > 1:
        return Remedy((_SIDE_UNKNOWN,))
    penalty = penalties.pop()
    # A note is not read, and may tell when the renege was raised.
    has_a_note = any(note.move is None for note in hand.record.notes)
    if first.code == "renege" and first.trick and not _is_established(hand, first):
        played_on = f"If they did play on, the penalty is {award_text(hand.game, hand.table, penalty)}."
        return Remedy((_NOT_ESTABLISHED, played_on, _MAY_BE_LATE) if has_a_note else (_NOT_ESTABLISHED,))
    best = next((comparison.best_points for comparison in comparisons if comparison.move == first.move), None)
    sentences, points = _award(hand, penalty, best)
    if any(hand.penalty_against(seat) != penalty for offence in offences for seat in offence.seats):
        sentences = ("Both sides offended, so the first offence decides.", *sentences)
    if first.code == "renege" and _next_hand_was_dealt(hand):
        sentences = (_LATE, *sentences)
    elif first.code == "renege" and has_a_note:
        sentences = (*sentences, _MAY_BE_LATE)
    return Remedy(sentences, points)


def _award(hand: HandReplay, penalty: Points, best: Points | None) -> Remedy:
    """The penalty, unless the hand as played cost the offenders more. `best` is what best play would have given."""

    def told(points: Points) -> str:
        return award_text(hand.game, hand.table, points)

    def exceeds(points: Points, other: Points) -> bool:
        return any(due > given > 0 for due, given in zip(points, other, strict=True))

    if (played := hand.computed) and exceeds(played, penalty):
        said = f"The result stands, {told(played)}: the penalty of {max(penalty)} would leave the offenders better off."
        points = played
    else:
        said, points = f"The hand's result is void, and the penalty is {told(penalty)}.", penalty
    if best and exceeds(best, points):
        return Remedy(
            (said, f"That is less than the offence took away: best play would have given {told(best)}."), points
        )
    return Remedy((said,), points)


def _next_hand_was_dealt(hand: HandReplay) -> bool:
    return hand.number < len(hand.game.hands)


def _is_established(hand: HandReplay, renege: Verdict) -> bool:
    """False only while the hand is still being played and the offending side has not played to a later trick."""
    play = hand.play
    if play is None or play.is_over or hand.counted is not None or _next_hand_was_dealt(hand):
        return True
    return renege.move not in play.numbers or play.is_established(play.numbers.index(renege.move))


def _advice(hand: HandReplay, verdict: Verdict) -> str:
    play = hand.play
    if verdict.code == "out_of_turn" and verdict.trick:
        if play and len(play.winners) >= verdict.trick:
            return "The trick was completed, so it stands."
        return "The trick was not completed: take the card back."
    if verdict.finding and verdict.finding.about == NEXT_LEAD:
        return "Look at that trick's cards. If it was won as written, the next lead was out of turn."
    if verdict.code == "turned_down_suit":
        late = " Play had begun, so the referee decides." if play else ""
        return f"Naming the turned-down suit counts as a pass if it is caught before the lead.{late}"
    return _ADVICE.get(verdict.code, _NO_SET_REMEDY)


def _for_faults(hand: HandReplay, faults: Sequence[Verdict], comparisons: Sequence[Comparison]) -> Remedy:
    offences = [fault for fault in faults if hand.is_penalised(fault.code, fault.finding)]
    sentences, points = _penalty(hand, offences, comparisons) if offences else Remedy()
    # A void hand leaves no trick or score to put right.
    moot = ("wrong_points", "wrong_tricks", "out_of_turn") if points else ()
    others = [fault for fault in faults if fault not in offences and fault.code not in moot]
    if points is None and any(fault.code == "redeal_required" for fault in faults):
        points = hand.table.no_points
    impossible = [fault for fault in others if fault.finding and fault.finding.is_impossibility]
    if impossible and sentences:
        sentences = (*(_advice(hand, fault) for fault in impossible), "If the other cards are right:", *sentences)
    return Remedy((*sentences, *(_advice(hand, fault) for fault in others)), points)


def _for_what_was_found(hand: HandReplay) -> Iterator[str]:
    """Advice on what a referee saw that is no infraction."""
    found, label = hand.record.inspection, hand.game.seat_label
    if found is None or hand.unplayed:
        return
    for seat, cards in found.held.items():
        is_too_many = any(finding.code == "wrong_hand_size" for finding in hand.findings)
        if len(cards) > HAND_SIZE and not (is_too_many or hand.play):
            yield f"{label(seat)} has six cards. If nobody has led, put it right with a discard. There is no penalty."
            penalty = award_text(hand.game, hand.table, hand.penalty_against(seat))
            yield f"If {label(seat)} played on with six, the penalty is {penalty}."
    for seat, cards in found.exposed.items():
        if cards:
            yield f"{label(seat)} exposed {listed(map(card_phrase, cards))}. {_NO_SET_REMEDY}"


def remedy_for(hand: HandReplay, verdicts: Sequence[Verdict], comparisons: Sequence[Comparison] = ()) -> Remedy:
    if (ruling := hand.record.ruling) and hand.counted:
        by, reason = f" by {ruling.by}" if ruling.by else "", f" ({ruling.reason})" if ruling.reason else ""
        return Remedy((f"A ruling{by} decides this hand: {award_text(hand.game, hand.table, hand.counted)}{reason}.",))
    standing = [verdict for verdict in verdicts if verdict.verdict == "proven" and not verdict.resolved]
    sentences, points = _for_faults(hand, standing, comparisons)
    return Remedy(tuple(dict.fromkeys((*sentences, *_for_what_was_found(hand)))), points)


def with_best_defence(remedy: Remedy, hindsight: Hindsight, claim: ClaimCheck) -> Remedy:
    """The remedy, with an unsound claim scored by the best defence."""
    hand, points = hindsight.hand, hindsight.points_of(hindsight.solve(claim.move - 1, with_line=False))
    gives = f": {award_text(hand.game, hand.table, points)}" if points else ""
    return Remedy((*remedy.sentences, f"The claim is unsound. Score the hand by the best defence{gives}."), points)


class GameScore(NamedTuple):
    """A game's score by one way of counting, stopped at the hand that would have ended it."""

    score: dict[str, int] | None
    finished: bool
    winner: str | None
    ended_at: int | None = None


def _with_rulings(game: Game, rulings: Mapping[int, Ruling]) -> GameScore:
    hands = [hand.model_copy(update={"ruling": rulings.get(number)}) for number, hand in enumerate(game.hands, 1)]
    replay, table = Replay(game.model_copy(update={"hands": hands})), table_for(game.rules)
    if table.rules.target and not game.result:
        for hand in replay.hands[:-1]:
            if hand.total and table.is_over(hand.total, 0):
                return GameScore(hand.score, True, table.leader(hand.total), hand.number)
    is_in_progress = hands and _is_being_played(replay.hands[-1]) and replay.score_before(len(hands)) is not None
    known = replay.score_known or is_in_progress
    return GameScore(replay.score if known else None, replay.finished, replay.winner, replay.ended_at)


def _is_being_played(last: HandReplay) -> bool:
    """Whether the last hand is still in progress, and so has added nothing to the score."""
    return last.is_complete and not (last.state_after().is_over or last.record.gap or last.game.final_score)


def _as_written(replay: Replay) -> GameScore:
    game, table = replay.game, table_for(replay.game.rules)
    total: Points | None = table.as_points(game.start_score or {}) if game.hands or replay.score_known else None
    for hand in replay.hands:
        written = table.no_points if hand.unplayed and hand.written is None else hand.written
        total = add_points(total, written) if total and written else None
        total = table.as_points(hand.record.score_after) if hand.record.score_after else total
    total = table.as_points(game.final_score) if game.final_score else total
    if total is None:
        return GameScore(None, False, None)
    if game.result:
        return GameScore(table.by_side(total), True, game.result.winner)
    finished = table.is_over(total, 0) if table.rules.target else replay.finished
    return GameScore(table.by_side(total), finished, table.leader(total) if finished else None)


def game_scores(replay: Replay, suggested: Mapping[int, Points]) -> dict[str, GameScore]:
    """The game as `written` and `computed`; also as `ruled` and with the `suggested` remedies, where there are any."""
    game, table = replay.game, table_for(replay.game.rules)
    rulings = {number: hand.ruling for number, hand in enumerate(game.hands, 1) if hand.ruling}
    found = {"written": _as_written(replay), "computed": _with_rulings(game, {})}
    if rulings:
        found["ruled"] = _with_rulings(game, rulings)
    if suggested:
        remedies = {number: Ruling(points=table.by_side(points)) for number, points in suggested.items()}
        found["suggested"] = _with_rulings(game, rulings | remedies)
    return found
