"""A review in a player's words, for the terminal and the page alike."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from ukarec.analysis.review.decisions import CLEAR, LOSSES, Decision, OptionValue, Review
from ukarec.model.cards import JOKER, SUIT_NAMES, card_label, card_phrase
from ukarec.model.errors import counted, listed
from ukarec.model.moves import parse_move
from ukarec.model.rounding import half_up

_UNRECORDED = {"turn_up": "the turn-up", "bidding": "the bidding", "discard": "the player's own discard"}
_MOST_HANDS_NAMED = 8


def doing(decision: Decision, text: str) -> str:
    """An option as something done: `ordering`, `calling hearts alone`, `leading 9♦`."""
    move = parse_move(text)
    alone = " alone" if move.act.alone else ""
    if move.verb == "order":
        return ("picking it up" if decision.seat == decision.dealer else "ordering") + alone
    if move.verb == "call":
        return f"calling {SUIT_NAMES[move.act.suit]}{alone}"
    if move.verb == "pass":
        return "passing"
    verb = "discarding" if move.verb == "discard" else "playing" if decision.table else "leading"
    return f"{verb} {card_phrase(move.cards[0])}"


def _opening(words: str) -> str:
    return words[0].upper() + words[1:]


def option_label(decision: Decision, option: OptionValue) -> str:
    return _opening(doing(decision, option.move))


def _about(points: float) -> str:
    if points < 0.05:
        return "less than 0.1 of a point"
    amount = f"{half_up(points, 1):.1f}"
    return "about a point" if amount == "1.0" else f"about {amount} {'of a point' if points < 1 else 'points'}"


def percent(chance: float | None) -> str:
    """A chance is shown as certain only when it is."""
    if chance is None:
        return ""
    return "<1%" if 0 < chance < 0.005 else ">99%" if 0.995 <= chance < 1 else f"{half_up(chance, 2):.0%}"


def _advice(decision: Decision) -> str:
    best, *others = decision.options
    worse = [option for option in others if option[1:] != best[1:]]
    name = option_label(decision, best)
    if not worse:
        return f"{name} is as good as anything else." if others else f"{name} is the only legal move."
    lead, rival = best.points - worse[0].points, doing(decision, worse[0].move)
    if lead <= CLEAR * decision.loss_error:
        return f"{name} looks best, but it is too close to {rival} to be sure."
    return f"{name} is worth {_about(lead)} more than {rival}."


def _judgement(decision: Decision, played: str, loss: float) -> str:
    best, done = option_label(decision, decision.options[0]), doing(decision, played)
    if not loss:
        return f"{_opening(done)} was as good as any choice."
    if decision.suits_the_score:
        return f"{best} was worth more points, but at this score {done} wins the game as often or more."
    if decision.grade == "unclear" and loss > 2 * CLEAR * decision.loss_error:
        return f"{best} was worth more points than {done}, but at this score it is too close to say which wins more."
    if decision.grade == "unclear":
        return f"{best} may have been a little better than {done}, but it is too close to say."
    return f"{best} was worth {_about(loss)} more than {done}."


def verdict(decision: Decision) -> str:
    """What the choice was worth, or what to do now."""
    played = decision.played
    words = _judgement(decision, played, decision.loss or 0.0) if played else _advice(decision)
    if not (safest := decision.best_to_win) or (safest == played and decision.suits_the_score):
        return words
    chances = f"{percent(decision.option(safest).win)} against {percent(decision.options[0].win)}"
    return f"{words} At this score, though, {doing(decision, safest)} wins the game more often: {chances}."


def place(review: Review, decision: Decision) -> str:
    when = f"trick {decision.trick}" if decision.trick else "bidding" if decision.kind == "bid" else "the discard"
    return f"Hand {decision.hand}, {when}: {review.players[decision.seat]}"


def situation(review: Review, decision: Decision) -> str:
    """What the player could see besides their own cards."""
    names, parts = review.players, []
    if decision.trump and decision.maker:
        parts.append(f"{names[decision.maker]} made {SUIT_NAMES[decision.trump]}.")
    elif decision.turn_up and decision.dealer:
        is_down = decision.turn_up != JOKER and any(parse_move(one.move).verb == "call" for one in decision.options)
        turned = "turned down" if is_down else "turned up"
        parts.append(f"{names[decision.dealer]} dealt and {turned} {card_phrase(decision.turn_up)}.")
    if played := [f"{names[text[0]]} {card_label(parse_move(text).cards[0])}" for text in decision.table]:
        parts.append(f"On the table: {', '.join(played)}.")
    if decision.unrecorded:
        missing = listed(_UNRECORDED[what] for what in decision.unrecorded)
        parts.append(f"For want of a full record, this is judged without {missing}.")
    return " ".join(parts)


def summary(review: Review) -> str:
    made = [decision for decision in review.decisions if decision.played]
    if not made:
        return "" if review.decisions else "There is no decision that can be reviewed."
    counts = [(grade, sum(decision.grade == grade for decision in made)) for grade in LOSSES]
    errors = [f"{n} {grade.replace('cy', 'cie')}s" if n > 1 else f"1 {grade}" for grade, n in counts if n]
    return f"{counted(len(made), 'decision')}, with {listed(errors) if errors else 'no clear error'}."


def method(review: Review) -> str:
    return (
        f"Each option is tried on the same {review.samples:,} deals that fit what the player could see. "
        "Points are the hand's expected net points to that player's side, and a percentage is the chance of the game."
    )


class PlayerRow(NamedTuple):
    """A player's mean loss a decision, with the count of decisions in brackets."""

    player: str
    bidding: str
    play: str


def player_rows(review: Review) -> list[PlayerRow]:
    def rate(losses: list[float]) -> str:
        return f"{half_up(fmean(losses), 2):.2f} ({len(losses)})" if losses else "-"

    rows = (
        PlayerRow(name, rate(review.losses(seat, "bid")), rate(review.losses(seat, "discard", "play")))
        for seat, name in review.players.items()
    )
    return [row for row in rows if (row.bidding, row.play) != ("-", "-")]


def skipped_sentences(review: Review) -> Iterator[str]:
    """One for each reason, with the hands that it applies to."""
    by_reason = defaultdict(list)
    for skip in review.skipped:
        by_reason[skip.reason, skip.move is not None].append(skip.hand)
    for (reason, are_moves), hands in by_reason.items():
        numbers = sorted(set(hands))
        where = f"hand{'s' * (len(numbers) > 1)} {listed(numbers)}"
        where = counted(len(numbers), "hand") if len(numbers) > _MOST_HANDS_NAMED else where
        moves = f"{counted(len(hands), 'move')} in " if are_moves else ""
        yield f"Skipped {moves}{where}: {reason}."
