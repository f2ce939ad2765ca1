"""A table's game is in one state. This says who may move it from there, and what no move may undo.

playing -> finished -> confirmed. A correction or a ruling can lead back. A game in play can be cancelled, and the
secretary can withdraw any from the archive.
"""

from dataclasses import replace
from typing import Literal, get_args

from ukarec.app.inputs import ConflictError
from ukarec.app.night.scorecard import Scorecard, State
from ukarec.archive.keys import Role
from ukarec.model.record import Hand

Action = Literal[
    "start", "call", "cancel_call", "seats", "add", "dealer", "correct", "remove", "restore", "turn_up", "move",
    "take_back", "change_card", "rule", "unrule", "end", "reopen", "confirm", "cancel", "resume",
]  # fmt: skip

_ANYTHING: frozenset[Action] = frozenset(get_args(Action))
#: What can be done to a game in each state, and by each role.
_IN_A_STATE: dict[State, frozenset[Action]] = {
    State.PLAYING: _ANYTHING - {"confirm", "resume"},
    State.FINISHED: _ANYTHING - {"add", "cancel", "resume"},
    State.CONFIRMED: _ANYTHING - {"add", "cancel", "resume", "confirm"},
    State.CANCELLED: frozenset({"resume"}),
    State.WITHDRAWN: frozenset(),
}
_BY_A_ROLE: dict[Role, frozenset[Action]] = {
    Role.TABLE: _ANYTHING - {"rule", "unrule"},
    Role.REFEREE: _ANYTHING - {"confirm"},
    Role.SECRETARY: _ANYTHING,
}
_WHY_NOT = {
    State.PLAYING: "This game is being played, so that cannot be done.",
    State.FINISHED: "This game is over. Correct a hand if the score is wrong.",
    State.CONFIRMED: "This game is over, and its result is confirmed.",
    State.CANCELLED: "This game was cancelled.",
    State.WITHDRAWN: "The secretary has withdrawn this game.",
}
_A_RULING_STANDS = "The referee has ruled on hand {}, and that would undo or move the ruling. Call the referee."


def refusal(card: Scorecard, role: Role, action: Action, hand: int | None = None, calling: bool = False) -> str | None:
    """Why this role cannot do that now, or None if it can. A table that is `calling` is waiting for the referee."""
    if card.state is State.CONFIRMED and role is not Role.SECRETARY:
        return f"{card.confirmed_by} has confirmed this result, so only the secretary can change it."
    if action not in _BY_A_ROLE[role]:
        return "Only the referee records a ruling." if role is Role.TABLE else "Only a player confirms a result."
    if action not in _IN_A_STATE[card.state]:
        return _WHY_NOT[card.state]
    if action == "cancel" and card.stored_as is not None:
        return "This game is in the club's archive. Ask the secretary to withdraw it."
    if action == "confirm" and calling:
        return "The referee has been called. Wait for the ruling, or cancel the call."
    return _refusal_for_a_ruling(card, role, action, hand)


def _refusal_for_a_ruling(card: Scorecard, role: Role, action: Action, hand: int | None) -> str | None:
    if not (ruled := _ruled_hands(card)) or (role is not Role.TABLE and action != "cancel"):
        return None
    if hand in ruled and action == "add":
        return f"The referee has ruled on hand {hand}, which settles its points."
    # A final score that was typed in has the ruling in it.
    retypes_the_total = action in ("end", "reopen") and card.game.final_score is not None
    if hand in ruled or action in ("cancel", "seats") or retypes_the_total:
        return _A_RULING_STANDS.format(hand if hand in ruled else min(ruled))
    return None


def moved(before: Scorecard, after: Scorecard, role: Role) -> Scorecard:
    """The card to keep after a change that was allowed. It is refused if, by any road, a table has undone a ruling."""
    if role is Role.TABLE and (ruled := _ruled_hands(before)) and _rulings(after) != _rulings(before):
        raise ConflictError(_A_RULING_STANDS.format(max(ruled)))
    return after if after.result == before.result else replace(after, confirmed_by=None)


def _ruled_hands(card: Scorecard) -> list[int]:
    return [number for number, hand in enumerate(card.game.hands, 1) if hand.ruling]


def _rulings(card: Scorecard) -> list[tuple[Hand, bool]]:
    """Each ruled hand, and whether it counts."""
    last = card.replay.ended_at or len(card.game.hands)
    return [(card.game.hands[number - 1], number <= last) for number in _ruled_hands(card)]
