"""The finding, and the catalogue of its codes."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal

from ukarec.model.errors import Suggestion

Severity = Literal["error", "warning", "note"]

IMPOSSIBILITIES = {
    "duplicate_card": "The same card is in two places.",
    "card_not_in_deck": "The card is not in the deck these rules use.",
    "wrong_hand_size": "A player or the kitty has more cards than were dealt.",
    "card_not_held": "The player cannot have had the card.",
}
INFRACTIONS = {
    "renege": "A player who can follow suit must.",
    "out_of_turn": "Players bid and play in turn, and the winner of a trick leads to the next.",
    "sitting_out": "A lone player's partner takes no part in the hand.",
    "call_without_suit": "A player must hold a card of the suit to make it trump.",
    "turned_down_suit": "The suit that was turned down cannot be named in the second round.",
    "dealer_must_call": "The dealer may not pass when the rules leave the call to the dealer.",
    "turn_up_discarded": "The dealer who takes the turn-up must keep it.",
    "redeal_required": "A hand with no face card, ace or trump must be dealt again.",
    "move_not_allowed": "The rules in force do not allow the move at that point.",
}
BOOKKEEPING = {
    "wrong_dealer": "The deal moves one seat to the left after each hand.",
    "wrong_tricks": "The table's summary of a hand must agree with the moves.",
    "wrong_points": "The points written down must be what the hand earned.",
    "wrong_final_score": "The final score must be the sum of the hands.",
    "hand_after_game_end": "No hand is played once the game is over.",
}
SHEET_SLIPS = {
    "rows_disagree": "Rows of a score sheet that describe the same game must agree.",
    "missing_caller": "A hand that scored has a caller.",
    "doubtful_name": "A name looks like a slip for another.",
    "not_a_game": "A remark or a row of totals is not a game, and is left out.",
    "not_read": "Filled cells, lines or worksheets were left out.",
    "assumed": "The reader inferred something that the source does not state.",
    "possible_duplicate": "Two records may be one game.",
    "short_score": "A game is played until a side reaches the target.",
    "double_booked": "A player is at one table at a time.",
}

RULES_NEEDED, ANSWER_NEEDED = "rules_needed", "answer_needed"
UNREAD = {
    "malformed": "The file cannot be read.",
    RULES_NEEDED: "Assumed rules never overturn a written score.",
    ANSWER_NEEDED: "A guess at how a sheet is laid out never decides who won.",
}

#: Every code, with the rule or expectation behind it.
CODES = {**UNREAD, **IMPOSSIBILITIES, **INFRACTIONS, **BOOKKEEPING, **SHEET_SLIPS}

#: The `about` of a `wrong_hand_size` that did happen: the dealer took the turn-up and kept six cards.
MISSED_DISCARD = "discard"
#: `about` for a winner whom only the next lead contradicts.
NEXT_LEAD = "next_lead"


@dataclass(frozen=True, slots=True)
class Evidence:
    """A card that proves a finding, and the move that showed it, if one did."""

    card: str
    move: int | None = None


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing wrong with a record. Hands, moves, tricks and lines count from 1."""

    code: str
    severity: Severity
    message: str
    hand: int | None = None
    move: int | None = None
    trick: int | None = None
    seat: str | None = None
    line: int | None = None
    cell: str | None = None
    evidence: tuple[Evidence, ...] = ()
    suggestion: Suggestion | None = None
    #: The record's key at fault, such as `kitty`, where the code and move do not say. It helps to find the line.
    about: str | None = None
    #: What the replay found in a hand, without the place that starts `message`.
    sentence: str = field(default="", compare=False, repr=False)

    @property
    def is_impossibility(self) -> bool:
        """Whether it cannot have happened as written, so that no ruling can settle it."""
        return self.code in IMPOSSIBILITIES and self.about != MISSED_DISCARD

    def to_dict(self) -> dict[str, Any]:
        """The finding as JSON data, without the keys that do not apply."""
        data = {key.name: getattr(self, key.name) for key in fields(self) if key.name not in ("about", "sentence")}
        data["evidence"] = [{"card": proof.card, "move": proof.move} for proof in self.evidence] or None
        data["suggestion"] = self.suggestion and self.suggestion._asdict()
        return {key: value for key, value in data.items() if value is not None}


def malformed(
    message: str, line: int | None = None, cell: str | None = None, suggestion: Suggestion | None = None
) -> Finding:
    """The error for something that cannot be read."""
    return Finding("malformed", "error", message, line=line, cell=cell, suggestion=suggestion)
