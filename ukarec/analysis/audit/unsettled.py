"""Whatever a hand's record leaves open, as one sentence, and the cards to turn over to settle it."""

from collections.abc import Iterable, Iterator, Sequence

from ukarec.analysis.audit.verdicts import Verdict
from ukarec.engine.table import HAND_SIZE
from ukarec.model.cards import BIT, SEAT_NUMBER, UNKNOWN, card_phrase
from ukarec.model.errors import listed
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.options import knowledge_of
from ukarec.replayer.steps import tricks_of

_NUMBERS = ("no", "one", "two", "three", "four", "five")
_MOST_CARDS_NAMED = 8
_DEEDS = {
    "renege": "reneged",
    "out_of_turn": "led out of turn",
    "call_without_suit": "made trump without holding the suit",
    "turn_up_discarded": "discarded the turn-up",
    "redeal_required": "played on when a redeal was due",
    "move_not_allowed": "asked for a redeal wrongly",
}


def open_questions_text(hand: HandReplay, questions: Sequence[Verdict]) -> str:
    """Several undetermined questions as one sentence."""
    by_code: dict[str, set[str]] = {}
    for question in questions:
        by_code.setdefault(question.code, set()).update(question.seats or hand.game.rules.seats)
    others = "anyone else" if any(found.severity == "error" and found.seat for found in hand.findings) else "anyone"
    clauses = []
    for code, seats in by_code.items():
        names = [hand.game.seat_label(seat) for seat in hand.game.rules.seats if seat in seats]
        accused = any(found.code == code and found.seat in seats for found in hand.findings)
        who = listed(names, "or") if len(names) <= 2 else "anyone" if accused or code != "renege" else others
        clauses.append(f"whether {who} {_DEEDS[code]}{' at another time' * accused}")
    return f"The record does not show {listed(clauses, 'or')}."


def _unseen_cards(hand: HandReplay, seats: Iterable[str], in_doubt: int) -> Iterator[str]:
    """What each of these seats has that nobody noted. The cards `in_doubt` count as unseen."""
    (seen, holdings), played = knowledge_of(hand), [card for trick in tricks_of(hand) for card in trick]
    for seat in seats:
        holding, name = holdings[SEAT_NUMBER[seat]], hand.game.seat_label(seat)
        unseen = holding.size(seen.lead_time) - (holding.certain_cards(seen.lead_time) & ~in_doubt).bit_count()
        # Which cards a pile has may be known when their order is not.
        unseen = max(unseen, sum(card.seat == seat and card.status == "unknown" for card in played))
        if unseen:
            yield f"{name}'s {_NUMBERS[min(unseen, HAND_SIZE)]} unseen card{'s' * (unseen > 1)}"
        elif seat == hand.dealer:
            yield f"{name}'s discard"


def what_to_turn_over(hand: HandReplay, questions: Sequence[Verdict]) -> str:
    """The cards that would settle these undetermined questions, as an instruction."""
    seats = {seat for question in questions for seat in question.turn_over}
    may_be_discarded = any(question.code == "turn_up_discarded" for question in questions)
    in_doubt = BIT[hand.record.turn_up or UNKNOWN] if may_be_discarded else 0
    piles = list(_unseen_cards(hand, filter(seats.__contains__, hand.game.rules.seats), in_doubt))
    if not piles:
        is_about_a_lead = hand.play and hand.play.seating.unknown_leads
        return f"To settle it, {'ask the table who led' if is_about_a_lead else 'turn over every card not yet seen'}."
    if len(piles) == len(hand.game.rules.seats):
        return "To settle it, turn over every player's unseen cards."
    wanted = list(dict.fromkeys(card for question in questions for card in question.settled_by))
    is_all = len(wanted) <= _MOST_CARDS_NAMED and len(piles) == 1 and all(one.settled_by for one in questions)
    looking_for = f" and look for {listed(map(card_phrase, wanted), 'or')}" if is_all else ""
    return f"To settle it, turn over {listed(piles)}{looking_for}."
