"""Whether an infraction mattered, and whether a claim was sound. All of it is hindsight, with every card on view."""

from typing import Any, NamedTuple

from ukarec.auditor.verdicts import Verdict
from ukarec.cards import SEATS, card_label
from ukarec.engine.table import TRICKS, Points
from ukarec.errors import counted
from ukarec.hindsight import Hindsight, Solution
from ukarec.replayer.wording import award_text


class Comparison(NamedTuple):
    """The result as played beside best play from just before an infraction. `mattered` is None if unknown."""

    move: int | None
    message: str
    played_tricks: int | None
    best: Solution
    best_points: Points | None
    mattered: bool | None


class ClaimCheck(NamedTuple):
    """`sound` is None when unknown cards leave it open. `line` beats the claim, or wins a trick that was conceded."""

    move: int
    seat: str
    tricks: int
    sound: bool | None
    message: str
    line: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {"line": list(self.line)}


def _tricks_text(span: tuple[int, int]) -> str:
    return counted(span[0], "trick") if span[0] == span[1] else f"{span[0]} to {span[1]} tricks"


def compare(hindsight: Hindsight, verdict: Verdict) -> Comparison:
    hand, table = hindsight.hand, hindsight.auction.table
    in_play = verdict.move is not None and (verdict.move > hindsight.before_lead or verdict.code == "turn_up_discarded")
    best = hindsight.solve(verdict.move - 1 if verdict.move and in_play else None)
    start = "the first lead, with trump as it was made"
    if in_play and verdict.seat:
        what = f"card in trick {verdict.trick}" if verdict.trick else f"move {verdict.move}"
        start = f"just before {hand.game.seat_label(verdict.seat)}'s {what}"
    played = f"As played, {hand.description}"
    played += f": {award_text(hand.game, table, hand.computed)}." if hand.computed and not hand.unplayed else "."
    played = played if hand.has_result else "The result as played is not known."
    if best.trick_range is None:
        return Comparison(
            verdict.move, f"{played} Best play cannot be worked out: {best.reason}.", None, best, None, None
        )
    outcomes = {hindsight.points(tricks) for tricks in range(best.trick_range[0], best.trick_range[1] + 1)}
    points = outcomes.pop() if len(outcomes) == 1 else None
    worth = f": {award_text(hand.game, table, points)}" if points else f", as {best.reason}"
    tricks = _tricks_text(best.trick_range)
    message = f"{played} In hindsight, best play by all from {start} gives the makers {tricks}{worth}."
    mattered = None if points is None or hand.computed is None or not in_play else points != hand.computed
    if mattered is not None:
        message += " So the result differs from best play." if mattered else " So the score is the same either way."
    return Comparison(verdict.move, message, hand.maker_tricks, best, points, mattered)


def check_claim(hindsight: Hindsight) -> ClaimCheck | None:
    hand, play = hindsight.hand, hindsight.walk.play
    if play is None or play.claim is None:
        return None
    claim, game = play.claim, hand.game
    number, seat, left = hindsight.walk.moves.index(claim) + 1, SEATS[claim.seat], TRICKS - len(play.winners)
    name = game.seat_label(seat)
    said = (
        f"{name} claimed {claim.count} of the last {left}"
        if claim.verb == "claim"
        else f"{name} conceded the last {left}"
    )
    best = hindsight.solve(number - 1)
    if best.trick_range is None:
        return ClaimCheck(number, seat, claim.count, None, f"{said}. That cannot be checked: {best.reason}.")
    makers = play.seating.makers
    least = max(best.trick_range[0] - sum(bool(seats & makers) for seats in play.winners), 0)
    most = min(best.trick_range[1] - sum(not seats & ~makers for seats in play.winners), left)
    if not makers >> claim.seat & 1:
        least, most = left - most, left - least
    line = ", ".join(f"{game.seat_label(move[0])} {card_label(move[-2:])}" for move in best.line)
    if most < claim.count:
        beaten = f"The claim fails: the best defence holds that side to {counted(most, 'trick')}"
        message = f"{said}. {beaten}" + (f", as in {line}." if line else ", however the unseen cards lie.")
        return ClaimCheck(number, seat, claim.count, False, message, best.line)
    if least < claim.count:
        return ClaimCheck(
            number, seat, claim.count, None, f"{said}. Whether that holds is undetermined: {best.reason}."
        )
    message = f"{said}. The claim holds against every defence." if claim.count else f"{said}."
    if least > claim.count:
        message += f" In hindsight that side could have taken {least}" + (f", as in {line}." if line else ".")
    return ClaimCheck(number, seat, claim.count, True, message, best.line if least > claim.count else ())
