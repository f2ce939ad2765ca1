"""What a table's phone needs to keep the score with no signal, as data. Its script holds no rules."""

from typing import Any

from ukarec.app.night import outcomes
from ukarec.app.night.entries import part_of
from ukarec.app.night.scorecard import Scorecard
from ukarec.app.night.scoring import restore_hand
from ukarec.app.night.states import refusal
from ukarec.archive.keys import Role


def scoring_data(card: Scorecard, role: Role) -> dict[str, Any] | None:
    """None for a game that hands no longer decide."""
    rules = card.game.rules
    if card.game.final_score or card.game.result or refusal(card, role, "correct"):
        return None
    unplayed = outcomes.unplayed_choices(rules)
    return {
        "game": card.number,
        "names": card.game.seat_labels(),
        "target": rules.target,
        "points": outcomes.points_by_button(rules),
        # The key "" is for a hand that was played.
        "nextDealer": {went: outcomes.dealers_after(rules, went) for went in ("", *unplayed)},
        "positions": _positions(card, role),
        "restored": card.removed and _positions(restore_hand(card), role),
    }


def _positions(card: Scorecard, role: Role) -> list[dict[str, Any]]:
    return [_position(card, role, number) for number in range(1, card.hand_in_play + 1)]


def _position(card: Scorecard, role: Role, number: int) -> dict[str, Any]:
    """The game as a hand is dealt. `stamp` is what an entry must have seen to take back the hand before, if it may."""
    before = number - 1
    can_go_back = before and not (card.game.hands[before - 1].gap or refusal(card, role, "remove", before))
    score = card.replay.hands[before - 1].score if before else card.game.start_score
    return {
        "score": [(score or {}).get(side, 0) for side in card.game.rules.sides],
        "dealer": card.dealer_of(number),
        "lastHand": card.with_game(hands=card.game.hands[:before]).last_hand if card.game.rules.deals else None,
        "stamp": card.stamp(part_of("remove", before)) if can_go_back and not card.open_hand else None,
    }
