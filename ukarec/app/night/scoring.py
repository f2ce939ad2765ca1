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

PointsBySide = dict[Side, Annotated[int, between(0, limits.POINTS)]]


class NamedDealer(AtHand):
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
    """A hand goes in by its number, so that one entered on two phones is never counted twice."""
    number = result.hand or 0
    if 0 < number < card.hand_in_play:
        entered = card.replay.hands[number - 1]
        if not entered.record.gap and with_outcome(card.game.rules, entered.record, result) == entered.record:
            return card
        raise ConflictError(f"Hand {number} was entered on another phone first: {entered.description}.")
    if number != card.hand_in_play:
        raise ConflictError(f"That was entered as hand {number}, but the game is at hand {card.hand_in_play}.")
    refuse_if_over(card)
    return _with_result(card, number, result)


def correct_hand(card: Scorecard, result: HandResult) -> Scorecard:
    return _with_result(card, hand_number(card, result), result).dealt_in_turn()


def remove_hand(card: Scorecard, at: AtHand) -> Scorecard:
    number, hands = hand_number(card, at), card.game.hands
    removed = {"number": number, "hand": hands[number - 1].model_dump(exclude_defaults=True)}
    removed |= {"dealers": list(map(list, card.dealers.items())), "dealt_again": card.dealt_again}
    # A later named dealer, at the same number once moved up, replaces the removed hand's.
    dealers = {hand - (hand > number): seat for hand, seat in sorted(card.dealers.items())}
    again = [hand - (hand > number) for hand in card.dealt_again if hand != number]
    card = card.with_game(hands=[*hands[: number - 1], *hands[number:]])
    return replace(card, dealers=dealers, dealt_again=again, removed=removed).dealt_in_turn()


def restore_hand(card: Scorecard) -> Scorecard:
    """Undo the removal of a hand."""
    if not (removed := card.removed):
        raise ConflictError("The game has changed since that hand was removed. Enter it again.")
    hands = list(card.game.hands)
    hands.insert(removed["number"] - 1, Hand.model_validate(removed["hand"]))
    card = replace(card, dealers=dict(removed["dealers"]), dealt_again=removed["dealt_again"])
    return card.with_game(hands=hands).dealt_in_turn()


def name_dealer(card: Scorecard, named: NamedDealer) -> Scorecard:
    number = hand_number(card, named, or_next=True)
    seat = require_one_of(card.game.rules.seats, named.dealer, "dealer", "Choose who dealt.")
    return replace(card, dealers=card.dealers | {number: seat}).dealt_in_turn()


def reopen(card: Scorecard) -> Scorecard:
    """Without its final score, so that hands decide it again."""
    hands = card.game.hands
    return card.with_game(final_score=None, result=None, hands=hands[:-1] if hands[-1:] == [Hand(gap=True)] else hands)


def end_with_score(card: Scorecard, final: FinalScore) -> Scorecard:
    card, sides = reopen(card), card.game.rules.sides
    hands, now = card.game.hands, card.replay.score
    typed = final.score or (now if hands and final.ending == "time" else {})
    if missing := [side for side in sides if side not in typed]:
        raise InvalidValueError({f"score.{side}": "Type this side's score." for side in missing})
    score = {side: typed[side] for side in sides}
    if behind := [side for side in sides if score[side] < now[side]]:
        remedy = "{} have {} already, and a score never goes down. Check it, or correct the hand that is wrong."
        raise InvalidValueError({f"score.{s}": remedy.format(card.game.side_label(s), now[s]) for s in behind})
    if hands and score != now:
        if card.replay.finished:
            raise InvalidValueError({"ending": "The hands entered already end the game. Correct a hand instead."})
        hands = [*hands, Hand(gap=True)]
    # A score that the hands give is not written again, so that it follows any later correction.
    is_given = card.replay.score_known and hands and score == now
    result = None if final.ending == "played" else Result(reason=final.ending)
    card = card.with_game(hands=hands, final_score=None if is_given else score, result=result)
    for finding in card.replay.findings:
        if finding.code == "wrong_final_score" and finding.severity == "error":
            raise InvalidValueError({f"score.{max(score, key=score.__getitem__)}": finding.message})
    if not card.replay.finished:
        raise InvalidValueError({"ending": "That score does not end a game. Check it, or say that time was called."})
    return card


def with_totals_following(before: Scorecard, after: Scorecard, number: int) -> Scorecard:
    """A score that was typed in over unentered hands included this hand's old points, which a ruling has replaced."""
    nothing = dict.fromkeys(after.game.rules.sides, 0)
    old, new = ((card.replay.points[number - 1 : number] or [None])[0] or nothing for card in (before, after))

    def shifted(score: dict[str, int] | None) -> dict[str, int] | None:
        return score and {side: max(points + new[side] - old[side], 0) for side, points in score.items()}

    hands = after.game.hands
    later = [hand.model_copy(update={"score_after": shifted(hand.score_after)}) for hand in hands[number:]]
    after = after.with_game(hands=[*hands[:number], *later], final_score=shifted(after.game.final_score))
    if after.game.final_score and not after.replay.finished:
        # The game goes on from there.
        hands = [*reopen(after).game.hands, Hand(gap=True, score_after=after.game.final_score)]
        return after.with_game(hands=hands, final_score=None)
    return after


def with_its_ending(card: Scorecard) -> Scorecard:
    """After any change, a typed ending must still fit the hands, and a game called on time goes to its leader."""
    game, table = card.game, table_for(card.game.rules)
    if game.result and game.result.reason not in ("time", "abandoned"):
        return card
    by_the_hands = reopen(card) if game.final_score or game.result else card
    if late := next((one.hand for one in by_the_hands.replay.findings if one.code == "hand_after_game_end"), None):
        # The later hands are kept, and the final score says that they do not count.
        return by_the_hands.with_game(final_score=by_the_hands.replay.score_before(late))
    if by_the_hands.replay.finished or not (game.hands or game.final_score):
        return by_the_hands
    if game.final_score and any(game.final_score[side] < own for side, own in by_the_hands.replay.score.items()):
        raise ConflictError("The hands would then give more than the final score. Correct that first.")
    if game.result and game.result.reason == "time":
        return card.with_game(result=Result(reason="time", winner=table.leader(table.as_points(card.replay.score))))
    return card


def confirm(card: Scorecard, by: Confirmation) -> Scorecard:
    seat = require_one_of(card.confirmers, by.seat, "seat", "One of the winners' opponents confirms the result.")
    return replace(card, confirmed_by=card.game.seat_label(seat))
