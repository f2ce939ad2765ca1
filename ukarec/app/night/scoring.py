"""The changes that a table makes to its scorecard, hand by hand. Each takes a card and gives a new one."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from ukarec.app.inputs import ConflictError, InputModel, InvalidValueError, between, require_one_of, with_remedy
from ukarec.app.night.outcomes import AtHand, HandResult, with_outcome
from ukarec.app.night.scorecard import Scorecard
from ukarec.engine.table import table_for
from ukarec.model import limits
from ukarec.model.fields import Seat, Side
from ukarec.model.record import Hand, Result
from ukarec.replayer.wording import score_text

PointsBySide = dict[Side, Annotated[int, between(0, limits.POINTS)]]


class NamedDealer(AtHand):
    """Without a hand, it is the one in play."""

    dealer: Seat | None = None


class FinalScore(InputModel):
    score: PointsBySide = Field(default_factory=dict)
    ending: Annotated[Literal["played", "time", "abandoned"], with_remedy("Say how the game ended.")]


class Confirmation(InputModel):
    seat: Seat | None = None


def refuse_if_over(card: Scorecard) -> None:
    if card.replay.finished:
        raise ConflictError("This game is over, so it takes no more hands. Correct a hand if the score is wrong.")
    if len(card.game.hands) >= limits.HANDS:
        raise ConflictError(f"A game can have at most {limits.HANDS:,} hands.")


def hand_number(card: Scorecard, at: AtHand, or_next: bool = False) -> int:
    if (number := at.hand) is None:
        raise InvalidValueError({"hand": "That entry does not say which hand it is for. Load the page again."})
    if number > (card.hand_in_play if or_next else len(card.game.hands)) or card.hand_or_new(number).gap:
        raise ConflictError(f"This game has no hand {number}.")
    if number > len(card.game.hands):
        refuse_if_over(card)
    return number


def _with_result(card: Scorecard, number: int, result: HandResult) -> Scorecard:
    again = [one for one in card.dealt_again if one != number]
    if result.went == "misdeal_again":
        again.append(number)
    hand = with_outcome(card.game.rules, card.hand_or_new(number), result)
    return replace(card.with_hand(number, hand), dealt_again=again)


def add_hand(card: Scorecard, result: HandResult) -> Scorecard:
    refuse_if_over(card)
    return _with_result(card, card.hand_in_play, result)


def correct_hand(card: Scorecard, result: HandResult) -> Scorecard:
    return _with_result(card, hand_number(card, result), result).dealt_in_turn()


def remove_hand(card: Scorecard, at: AtHand) -> Scorecard:
    number, hands = hand_number(card, at), card.game.hands
    # A later named dealer, at the same number once moved up, replaces the removed hand's.
    dealers = {hand - (hand > number): seat for hand, seat in sorted(card.dealers.items())}
    again = [hand - (hand > number) for hand in card.dealt_again if hand != number]
    card = replace(card.with_game(hands=[*hands[: number - 1], *hands[number:]]), dealers=dealers, dealt_again=again)
    return card.dealt_in_turn()


def name_dealer(card: Scorecard, named: NamedDealer) -> Scorecard:
    number = hand_number(card, named, or_next=True) if named.hand else card.hand_in_play
    seat = require_one_of(card.game.rules.seats, named.dealer, "dealer", "Choose who dealt.")
    return replace(card, dealers=card.dealers | {number: seat}).dealt_in_turn()


def reopen(card: Scorecard) -> Scorecard:
    """Without its final score, so that hands decide it again."""
    hands = card.game.hands
    return card.with_game(final_score=None, result=None, hands=hands[:-1] if hands and hands[-1].gap else hands)


def end_with_score(card: Scorecard, final: FinalScore) -> Scorecard:
    card, table = reopen(card), table_for(card.game.rules)
    if missing := [side for side in table.sides if side not in final.score]:
        raise InvalidValueError({f"score.{side}": "Type this side's score." for side in missing})
    score, hands = {side: final.score[side] for side in table.sides}, card.game.hands
    if hands and score != card.replay.score:
        if card.replay.finished:
            raise InvalidValueError({"ending": "The hands entered already end the game. Correct a hand instead."})
        hands = [*hands, Hand(gap=True)]
    # A score that the hands give is not written again, so that it follows any later correction.
    is_given = card.replay.score_known and hands and not hands[-1].gap
    result = None if final.ending == "played" else Result(reason=final.ending)
    card = card.with_game(hands=hands, final_score=None if is_given else score, result=result)
    for finding in card.replay.findings:
        if finding.code == "wrong_final_score" and finding.severity == "error":
            # A table knows its sides by their players, not by the compass.
            message = finding.message.replace(
                score_text(table, table.as_points(score)), "–".join(map(str, score.values()))
            )
            raise InvalidValueError({f"score.{max(score, key=score.__getitem__)}": message})
    if not card.replay.finished:
        raise InvalidValueError({"ending": "That score does not end a game. Check it, or say that time was called."})
    return card


def with_leader_winning(card: Scorecard) -> Scorecard:
    """A game called on time goes to whoever leads, after any correction or ruling too."""
    if not (card.game.result and card.game.result.reason == "time"):
        return card
    table = table_for(card.game.rules)
    return card.with_game(result=Result(reason="time", winner=table.leader(table.as_points(card.replay.score))))


def confirm(card: Scorecard, by: Confirmation) -> Scorecard:
    if not card.replay.finished:
        raise ConflictError("The game is not over, so there is no result to confirm.")
    seat = require_one_of(card.confirmers, by.seat, "seat", "One of the winners' opponents confirms the result.")
    return replace(card, confirmed_by=card.game.seat_label(seat))
