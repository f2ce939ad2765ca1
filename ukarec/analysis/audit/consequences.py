"""Whether an infraction mattered, and whether a claim was sound. All of it is hindsight, with every card on view."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ukarec.analysis.audit.verdicts import Verdict
from ukarec.analysis.hindsight import Hindsight, Solution
from ukarec.engine.table import TRICKS, Points, Table
from ukarec.model.cards import SEATS, card_label
from ukarec.model.errors import counted
from ukarec.model.record import Game
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.wording import award_text


class Comparison(NamedTuple):
    """The result as played beside best play from just before an infraction. `mattered` is None if unknown."""

    move: int | None
    message: str
    played_tricks: int | None
    best: Solution
    best_points: Points | None
    mattered: bool | None

    def to_dict(self, table: Table) -> dict[str, Any]:
        points = self.best_points and table.by_side(self.best_points)
        return self._asdict() | {"best": self.best.to_dict(), "best_points": points}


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


def _as_played(hand: HandReplay) -> str:
    if not hand.has_result or hand.maker is None:
        return "The result as played is not known."
    worth = f": {award_text(hand.game, hand.table, hand.computed)}" if hand.computed else ""
    return f"As played, {hand.description}{worth}."


def comparisons(hindsight: Hindsight, verdicts: Sequence[Verdict]) -> list[Comparison]:
    """One for each infraction that has something new to say. The result as played is told with the first."""
    found: list[Comparison] = []
    if len(verdicts) > 1 and not hindsight.cards_are_known:
        # Each would search the possible deals again, so only the one that decides the remedy is compared.
        verdicts = [next((one for one in verdicts if hindsight.hand.is_penalised(one.code, one.finding)), verdicts[0])]
    for comparison in (_compare(hindsight, verdict) for verdict in verdicts):
        if all(comparison.message != earlier.message for earlier in found):
            found.append(comparison)
    return [one._replace(message=f"{_as_played(hindsight.hand)} {one.message}") for one in found[:1]] + found[1:]


def _compare(hindsight: Hindsight, verdict: Verdict) -> Comparison:
    hand, table = hindsight.hand, hindsight.hand.table
    in_play = verdict.move is not None and (verdict.move > hindsight.before_lead or verdict.code == "turn_up_discarded")
    best = hindsight.solve(verdict.move - 1 if verdict.move and in_play else None)
    start = "the first lead, with trump as it was made,"
    if in_play and verdict.seat:
        what = f"card in trick {verdict.trick}" if verdict.trick else f"move {verdict.move}"
        what = "discard" if verdict.code == "turn_up_discarded" else what
        start = f"just before {hand.game.seat_label(verdict.seat)}'s {what}"
    if best.trick_range is None:
        message = f"Best play cannot be worked out: {best.reason}."
        return Comparison(verdict.move, message, hand.maker_tricks, best, None, None)
    points = hindsight.points_of(best)
    if best.trick_range == (0, TRICKS):
        message = "Too many cards are unknown to say what best play would have given."
        return Comparison(verdict.move, message, hand.maker_tricks, best, points, None)
    worth = f": {award_text(hand.game, table, points)}" if points else f", as {best.reason}"
    tricks = _tricks_text(best.trick_range)
    message = f"In hindsight, best play by all from {start} gives the makers {tricks}{worth}."
    mattered = None if points is None or hand.computed is None or not in_play else points != hand.computed
    if mattered is not None:
        message += " So the result differs from best play." if mattered else " So the score is the same either way."
    return Comparison(verdict.move, message, hand.maker_tricks, best, points, mattered)


def line_in_words(game: Game, line: Sequence[str], trick_size: int) -> str:
    """Moves to the end of a hand, with a semicolon between tricks. The first trick may have been begun already."""
    names = game.seat_labels()
    cards = [f"{names[move[0]]} {card_label(move[-2:])}" for move in line]
    ends = reversed(range(len(cards), 0, -trick_size))
    return "; ".join(", ".join(cards[max(end - trick_size, 0) : end]) for end in ends)


def check_claim(hindsight: Hindsight) -> ClaimCheck | None:
    hand, play = hindsight.hand, hindsight.hand.play
    if play is None or play.claim is None:
        return None
    claim, game = play.claim, hand.game
    number, seat, left = hand.moves.index(claim) + 1, SEATS[claim.seat], TRICKS - len(play.winners)
    name = game.seat_label(seat)
    rest = f"the last {left} tricks" if left > 1 else "the last trick"
    said = f"{name} conceded {rest}" if claim.verb == "concede" else f"{name} claimed {rest}"
    if claim.verb == "claim" and claim.count != left:
        said = f"{name} claimed {claim.count} of {rest}"
    best = hindsight.solve(number - 1)
    if best.trick_range is None:
        return ClaimCheck(number, seat, claim.count, None, f"{said}. That cannot be checked: {best.reason}.")
    makers = play.seating.makers
    least = max(best.trick_range[0] - sum(bool(seats & makers) for seats in play.winners), 0)
    most = min(best.trick_range[1] - sum(not seats & ~makers for seats in play.winners), left)
    if not makers >> claim.seat & 1:
        least, most = left - most, left - least
    line = line_in_words(game, best.line, play.seating.size)
    if most < claim.count:
        beaten = f"The claim fails: the best defence holds that side to {counted(most, 'trick')}"
        message = f"{said}. {beaten}" + (f". The play goes: {line}." if line else ", however the unseen cards lie.")
        return ClaimCheck(number, seat, claim.count, False, message, best.line)
    if least < claim.count:
        message = f"{said}. Whether that holds is undetermined: {best.reason}."
        return ClaimCheck(number, seat, claim.count, None, message)
    message = f"{said}. The claim holds against every defence." if claim.count else f"{said}."
    if least > claim.count:
        message += f" In hindsight that side could have taken {least}." + (f" The play goes: {line}." if line else "")
    return ClaimCheck(number, seat, claim.count, True, message, best.line if least > claim.count else ())
