"""The ways a hand can go under some rules: the buttons that a table chooses from, and what each one records."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ukarec.app.night.typed import Typed
from ukarec.engine.auction import THROW_IN_RULES
from ukarec.engine.table import TRICKS, TRICKS_TO_MAKE, table_for
from ukarec.model.cards import SEAT_NUMBER, SUITS, TRUMPS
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


class HandOutcome(NamedTuple):
    """Counts of the makers' tricks that all score alike. A minus goes to the defenders."""

    tricks: range
    value: int
    lone_defender: str | None = None

    @property
    def key(self) -> str:
        return f"{self.tricks[0]}{self.lone_defender or ''}"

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
    return tuple(HandOutcome(range(run[0], run[-1] + 1), value) for value, run in runs)


def lone_defences(rules: Rules, alone: bool) -> list[HandOutcome]:
    """A euchre by each seat alone, where the rules allow one."""
    allowed = rules.defend_alone == "any" or (rules.defend_alone == "vs_loner" and alone)
    return [HandOutcome(range(TRICKS_TO_MAKE), -rules.score_lone_defender, seat) for seat in rules.seats if allowed]


def unplayed_choices(rules: Rules) -> dict[str, str]:
    allowed = {"thrown_in": rules.all_pass in THROW_IN_RULES, "redeal": rules.no_face_redeal != "off"}
    return {key: words for key, (_, words) in _UNPLAYED.items() if allowed.get(key, True)}


def trump_choices(rules: Rules) -> tuple[str, ...]:
    return TRUMPS if rules.no_trump else tuple(SUITS)


def with_outcome(rules: Rules, hand: Hand, typed: Typed) -> Hand:
    """The hand with the result that was chosen. Any cards that it has are kept."""
    if typed["went"] in unplayed_choices(rules):
        return hand.model_copy(update={"summary": Summary(outcome=_UNPLAYED[typed["went"]][0]), "points": None})
    table = table_for(rules)
    maker = typed.choice("maker", rules.seats, "Tap who made trump first.")
    trump = typed.choice("trump", ("", *trump_choices(rules)), "Choose one of the suits, or none.")
    alone = bool(typed["alone"]) and table.has_loners
    defences = [one for one in lone_defences(rules, alone) if str(one.lone_defender) not in rules.side_of(maker)]
    offered = {f"{'alone' * alone}{one.key}": one for one in (*outcomes(rules, alone), *defences)}
    went = offered[typed.choice("went", offered, "That result does not fit who made trump, and how. Choose again.")]
    summary = Summary(
        maker=maker,
        trump=trump or None,
        alone=alone if table.has_loners else None,
        lone_defender=went.lone_defender,
        tricks=went.tricks[0] if len(went.tricks) == 1 else None,
    )
    points = table.by_side(table.award(SEAT_NUMBER[maker], went.value))
    return hand.model_copy(update={"summary": summary, "points": points})


def as_chosen(hand: HandReplay) -> Typed:
    """The choices that would record this hand's result, as far as it is known."""
    typed = Typed(maker=hand.maker or "", trump=hand.trump or "", alone="yes" * bool(hand.alone))
    for outcome in outcomes(hand.game.rules, bool(hand.alone)):
        if hand.has_result and any(reading.tricks in outcome.tricks for reading in hand.fitting):
            key = f"0{hand.lone_defender}" if hand.lone_defender and outcome.tricks[0] == 0 else outcome.key
            typed["went"] = f"{'alone' * bool(hand.alone)}{key}"
    return typed
