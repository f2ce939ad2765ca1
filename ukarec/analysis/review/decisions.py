"""A review as data: each decision with its options, its loss and its grade."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ukarec.analysis.review.chances import Standing, standings_of
from ukarec.analysis.review.luck import luck_of
from ukarec.analysis.review.values import (
    Results,
    equivalents,
    error_between,
    error_of,
    is_call_heard,
    mean_of,
    results_of,
)
from ukarec.analysis.review.views import Moment, Moments, Skip, View
from ukarec.engine.auction import YES
from ukarec.engine.ranking import sorted_cards
from ukarec.model.cards import SEAT_NUMBER, SEATS, cards_in, seat_name, spelling_of
from ukarec.model.moves import Move
from ukarec.model.record import Game
from ukarec.replayer.game import Replay

#: Raise this with any change that alters a review's figures, so that archives make theirs again.
METHOD = 3
SAMPLES, SEED = 400, 1
#: The least loss, in points, for each grade of error.
LOSSES = {"blunder": 0.6, "mistake": 0.3, "inaccuracy": 0.1}
#: A difference is clear when it is more than this many standard errors.
CLEAR = 2.0
# The least gain in the chance of winning for which another move than the best is named.
_WORTH_SAYING = 0.01
_PLACES = 4


class OptionValue(NamedTuple):
    """A move's expected net points for the hand, their standard error, and the chance of winning the game after it."""

    move: str
    points: float
    error: float
    win: float | None


@dataclass(frozen=True)
class Decision:
    """One choice, as its player saw it. `played`, `loss` and `grade` are None for a choice still to be made."""

    hand: int
    move: int
    seat: str
    #: `bid`, `discard` or `play`.
    kind: str
    played: str | None
    best: str
    loss: float | None
    #: The standard error of the loss or, with nothing played, of the best option's lead over the next.
    loss_error: float
    grade: str | None
    #: Another move that clearly wins the game more often than `best` does, at this score.
    best_to_win: str | None
    #: Best first.
    options: tuple[OptionValue, ...]
    #: What the player held, and what was on the table.
    cards: tuple[str, ...]
    turn_up: str | None
    dealer: str | None
    trump: str | None
    maker: str | None
    trick: int | None
    table: tuple[str, ...]
    #: What the player knew that the record does not tell: any of `turn_up`, `bidding` and `discard`.
    unrecorded: tuple[str, ...]

    @property
    def is_error(self) -> bool:
        return self.grade in LOSSES

    @property
    def suits_the_score(self) -> bool:
        """Whether the move gave up points, but no chance of winning the game: at 9-9 nobody needs a march."""
        if not self.played or not self.loss:
            return False
        win, best_win = self.option(self.played).win, self.options[0].win
        return win is not None and best_win is not None and win >= best_win and self.loss >= LOSSES["inaccuracy"]

    def option(self, move: str) -> OptionValue:
        return next(option for option in self.options if option.move == move)

    def to_dict(self) -> dict[str, Any]:
        data = {key: list(value) if isinstance(value, tuple) else value for key, value in vars(self).items()}
        return data | {"options": [option._asdict() for option in self.options]}

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> "Decision":
        values: dict[str, Any] = {
            key: tuple(value) if isinstance(value, list) else value for key, value in data.items()
        }
        values["options"] = tuple(OptionValue(**option) for option in data["options"])
        return Decision(**values)


@dataclass(frozen=True)
class Review:
    """The decisions of a game in order of play, and what was skipped. Get one from `ukarec.review`."""

    decisions: tuple[Decision, ...]
    skipped: tuple[Skip, ...]
    #: By hand, where it can be told: what the deal was worth to each side beyond an average one, in points.
    luck: Mapping[int, Mapping[str, float]]
    #: Each seat's label, for telling it in words.
    players: Mapping[str, str]
    samples: int
    seed: int

    def costliest(self, count: int = 3) -> list[Decision]:
        """The clear errors that lost the most."""
        errors = [decision for decision in self.decisions if decision.is_error]
        return sorted(errors, key=lambda decision: -(decision.loss or 0.0))[:count]

    def losses(self, seat: str, *kinds: str) -> list[float]:
        """What each of a seat's decisions of these kinds cost. Points that the score made useless are no loss."""
        made = (one for one in self.decisions if one.seat == seat and one.kind in kinds and one.loss is not None)
        return [0.0 if one.suits_the_score else one.loss or 0.0 for one in made]

    def only(self, hand: int | None = None, seat: str | None = None) -> "Review":
        """The part about one hand, or one seat, or both. Luck tells of others' cards, so a seat's part has none."""
        decisions = tuple(one for one in self.decisions if hand in (None, one.hand) and seat in (None, one.seat))
        skipped = tuple(
            one for one in self.skipped if hand in (None, one.hand) and one.seat in (None, seat or one.seat)
        )
        luck = {number: sides for number, sides in self.luck.items() if hand in (None, number) and not seat}
        return replace(self, decisions=decisions, skipped=skipped, luck=luck)


def grade_of(loss: float, error: float) -> str:
    """`unclear` while the loss is within its sampling error, unless it is small wherever in that error it lies."""
    if 0 < loss <= CLEAR * error and loss + CLEAR * error >= LOSSES["inaccuracy"]:
        return "unclear"
    return next((grade for grade, least in LOSSES.items() if loss >= least), "good")


def _clearly_wins_more(first: Results, second: Results, least: float = 0.0) -> bool:
    assert first.wins is not None and second.wins is not None
    return mean_of(first.wins) - mean_of(second.wins) > max(CLEAR * error_between(first.wins, second.wins), least)


def _best_to_win(results: Mapping[Move, Results], best: Move) -> str | None:
    if results[best].wins is None:
        return None
    safest = max(results, key=lambda move: mean_of(results[move].wins or ()))
    return safest.text if _clearly_wins_more(results[safest], results[best], _WORTH_SAYING) else None


def _for_the_score(decision: Decision, best: Results, played: Results) -> str | None:
    """The grade, once it is allowed that points are given up on purpose near the end of a game."""
    if decision.suits_the_score:
        return "good"
    in_doubt = decision.is_error and best.wins is not None and not _clearly_wins_more(best, played)
    return "unclear" if in_doubt else decision.grade


def _rounded(value: float) -> float:
    return round(value, _PLACES) + 0.0


def _value_of(move: Move, result: Results) -> OptionValue:
    win = None if result.wins is None else _rounded(mean_of(result.wins))
    return OptionValue(move.text, _rounded(mean_of(result.points)), _rounded(error_of(result.points)), win)


def _unrecorded(view: View) -> tuple[str, ...]:
    auction = view.auction
    has_discarded = view.kind == "play" and view.seat == auction.dealer and auction.picked_up == YES
    missing = {
        "turn_up": not view.turn_up,
        "bidding": view.kind != "bid" and not is_call_heard(view),
        "discard": has_discarded and not view.discard,
    }
    return tuple(what for what, is_missing in missing.items() if is_missing)


def _situation(view: View) -> dict[str, Any]:
    auction = view.auction
    size = (auction.table.everyone & ~auction.sitting_out).bit_count()
    tricks, on_table = divmod(len(view.plays), size)
    return {
        "seat": SEATS[view.seat],
        "kind": view.kind,
        "cards": tuple(sorted_cards(cards_in(view.cards), auction.trump or auction.up)),
        "turn_up": spelling_of(view.turn_up) if view.turn_up else None,
        "dealer": seat_name(auction.dealer),
        "trump": auction.trump or None,
        "maker": seat_name(auction.maker),
        "trick": tricks + 1 if view.kind == "play" else None,
        "table": tuple(move.text for move in view.plays[len(view.plays) - on_table :]),
        "unrecorded": _unrecorded(view),
    }


def _judged(hand: int, moment: Moment, results: Mapping[Move, Results]) -> Decision:
    values = {move: _value_of(move, result) for move, result in results.items()}
    played = next((move for move in values if moment.played and move.text == moment.played.text), None)
    # Of equal options the best is the one played, or else the lowest of a run of cards.
    stand_ins = set(equivalents(moment.view).values())
    ranked = sorted(values, key=lambda move: (-values[move].points, move is not played, move not in stand_ins))
    best = ranked[0]
    rival = played or next((move for move in ranked if results[move] is not results[best]), best)
    error = _rounded(error_between(results[best].points, results[rival].points))
    loss = grade = None
    if played:
        loss = _rounded(values[best].points - values[played].points)
        grade = grade_of(loss, error)
    decision = Decision(
        hand=hand,
        move=moment.move,
        played=played.text if played else None,
        best=best.text,
        loss=loss,
        loss_error=error,
        grade=grade,
        best_to_win=_best_to_win(results, best),
        options=tuple(values[move] for move in ranked),
        **_situation(moment.view),
    )
    return replace(decision, grade=_for_the_score(decision, results[best], results[rival]))


def _reviewed(hand: int, moment: Moment, standing: Standing | None, samples: int, seed: int) -> Decision | Skip:
    results = results_of(moment.view, standing, samples, seed)
    if results is None:
        return Skip(hand, moment.move, SEATS[moment.view.seat], "no deal fits the play, so someone must have reneged")
    return _judged(hand, moment, results)


class HandReview(NamedTuple):
    number: int
    found: list[Decision | Skip]
    luck: dict[str, float] | None


def review_hand(replay: Replay, number: int, seat: str | None, samples: int, seed: int) -> HandReview:
    """One hand's decisions, or one seat's. A move that was forced, or as good as forced, is no decision."""
    found: list[Decision | Skip] = []
    hand, standing = replay.hands[number - 1], standings_of(replay)[number - 1]
    for moment in Moments(hand, [SEAT_NUMBER[seat]] if seat else hand.table.seats):
        if isinstance(moment, Skip):
            found.append(moment)
        elif moment.played is None or len(set(equivalents(moment.view).values())) > 1:
            found.append(_reviewed(number, moment, standing, samples, seed))
    return HandReview(number, found, None if seat else luck_of(hand, seed))


def labels_of(game: Game) -> dict[str, str]:
    return {seat: game.seat_label(seat) for seat in game.rules.seats}


def gathered(game: Game, hands: Sequence[HandReview], samples: int, seed: int) -> Review:
    decisions = tuple(one for hand in hands for one in hand.found if isinstance(one, Decision))
    skipped = tuple(one for hand in hands for one in hand.found if isinstance(one, Skip))
    luck = {hand.number: hand.luck for hand in hands if hand.luck}
    return Review(decisions, skipped, luck, labels_of(game), samples, seed)
