"""The ways a hand can go under some rules: the buttons that a table chooses from, and what each one records."""

from functools import lru_cache
from itertools import groupby
from typing import Annotated, NamedTuple

from ukarec.app.inputs import InputModel, between, require_one_of
from ukarec.engine.auction import THROW_IN_RULES
from ukarec.engine.table import TRICKS, TRICKS_TO_MAKE, Points, table_for
from ukarec.model import limits
from ukarec.model.cards import SEAT_NUMBER, SEATS, SUITS, TRUMPS
from ukarec.model.fields import Seat
from ukarec.model.record import Hand, Summary
from ukarec.model.rules import Rules
from ukarec.replayer.hand import HandReplay

#: Each way of not playing a hand: its outcome in the record, and its words.
_UNPLAYED = {
    "thrown_in": ("thrown_in", "All passed"),
    "redeal": ("redeal", "No face, no ace, no trump"),
    "misdeal_again": ("misdeal", "Misdeal: deal again"),
    "misdeal": ("misdeal", "Misdeal: the deal moves on"),
}


class AtHand(InputModel):
    """An input about one hand of a game."""

    hand: Annotated[int, between(1, limits.HANDS)] | None = None


class HandResult(AtHand):
    maker: Seat | None = None
    trump: str | None = None
    alone: bool = False
    #: The key of a `HandOutcome`, or of one of the `unplayed_choices`.
    went: str = ""


class HandOutcome(NamedTuple):
    """Counts of the makers' tricks that all score alike. A minus goes to the defenders."""

    tricks: range
    value: int
    alone: bool
    lone_defender: str | None = None

    @property
    def key(self) -> str:
        return f"{'alone' if self.alone else ''}{self.tricks[0]}{self.lone_defender or ''}"

    @property
    def name(self) -> str:
        if self.value < 0 or (not self.value and self.tricks[0] < TRICKS_TO_MAKE):
            return "Euchred"
        return "March" if TRICKS in self.tricks else "Made it"

    @property
    def span(self) -> str:
        first, last = self.tricks[0], self.tricks[-1]
        return str(first) if first == last else f"{first} {'or' if last == first + 1 else 'to'} {last}"


@lru_cache(maxsize=64)
def outcomes(rules: Rules, alone: bool) -> tuple[HandOutcome, ...]:
    """Worst first. Tables seldom count tricks that make no difference, so those are not asked for."""
    table = table_for(rules)
    groups = groupby(range(TRICKS + 1), lambda tricks: (table.hand_value(tricks, alone), tricks == TRICKS))
    runs = [(value, list(tricks)) for (value, _), tricks in groups]
    return tuple(HandOutcome(range(run[0], run[-1] + 1), value, alone) for value, run in runs)


def lone_defences(rules: Rules, alone: bool) -> list[HandOutcome]:
    """A euchre by each seat alone, where the rules allow one."""
    allowed = rules.defend_alone == "any" or (rules.defend_alone == "vs_loner" and alone)
    if not allowed:
        return []
    return [HandOutcome(range(TRICKS_TO_MAKE), -rules.score_lone_defender, alone, seat) for seat in rules.seats]


def unplayed_choices(rules: Rules) -> dict[str, str]:
    allowed = {"thrown_in": rules.all_pass in THROW_IN_RULES, "redeal": rules.no_face_redeal != "off"}
    return {key: words for key, (_, words) in _UNPLAYED.items() if allowed.get(key, True)}


def trump_choices(rules: Rules) -> tuple[str, ...]:
    return TRUMPS if rules.no_trump else tuple(SUITS)


def with_outcome(rules: Rules, hand: Hand, result: HandResult) -> Hand:
    """The hand with the result that was chosen. Any cards that it has are kept."""
    if result.went in unplayed_choices(rules):
        return hand.model_copy(update={"summary": Summary(outcome=_UNPLAYED[result.went][0]), "points": None})
    table = table_for(rules)
    maker = require_one_of(rules.seats, result.maker, "maker", "Tap who made trump first.")
    if result.trump:
        require_one_of(trump_choices(rules), result.trump, "trump", "Choose one of the suits, or none.")
    alone = result.alone and table.has_loners
    defences = [one for one in lone_defences(rules, alone) if str(one.lone_defender) not in rules.side_of(maker)]
    offered = {one.key: one for one in (*outcomes(rules, alone), *defences)}
    remedy = "That result does not fit who made trump, and how. Choose again."
    went = offered[require_one_of(offered, result.went, "went", remedy)]
    summary = Summary(
        maker=maker,
        trump=result.trump,
        alone=alone if table.has_loners else None,
        lone_defender=went.lone_defender,
        tricks=went.tricks[0] if len(went.tricks) == 1 else None,
    )
    points = table.by_side(table.award(SEAT_NUMBER[maker], went.value))
    return hand.model_copy(update={"summary": summary, "points": points})


def points_by_button(rules: Rules) -> dict[str, dict[str, Points]]:
    """What each outcome gives the sides, by the maker's seat and the outcome's key."""
    table = table_for(rules)
    offered = [one for alone in (False, True) for one in (*outcomes(rules, alone), *lone_defences(rules, alone))]
    return {seat: {one.key: table.award(SEAT_NUMBER[seat], one.value) for one in offered} for seat in rules.seats}


def dealers_after(rules: Rules, went: str) -> dict[str, str]:
    """By each dealer, who deals after a hand that went so."""
    table, unplayed = table_for(rules), _UNPLAYED[went][0] if went in _UNPLAYED else ""
    return {
        seat: seat if went == "misdeal_again" else SEATS[table.next_dealer(SEAT_NUMBER[seat], unplayed)]
        for seat in rules.seats
    }


def as_chosen(hand: HandReplay) -> HandResult:
    """The choices that would record this hand's result, as far as it is known."""
    went = ""
    for outcome in outcomes(hand.game.rules, bool(hand.alone)):
        if hand.has_result and any(reading.tricks in outcome.tricks for reading in hand.fitting):
            went = outcome._replace(lone_defender=hand.lone_defender if outcome.tricks[0] == 0 else None).key
    return HandResult(maker=hand.maker, trump=hand.trump, alone=bool(hand.alone), went=went)
