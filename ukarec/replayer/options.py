"""The moves that the rules offer at a point of a hand, given what the record shows of each player's cards."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from ukarec.engine.legal import legal_moves
from ukarec.engine.state import HandState
from ukarec.engine.table import HAND_SIZE
from ukarec.model.cards import ANY_CARD, BIT, COMPASS, NOBODY, UNKNOWN
from ukarec.model.moves import Move
from ukarec.replayer.infractions import lawful_holdings
from ukarec.replayer.knowledge.gather import Seen, fits
from ukarec.replayer.knowledge.holding import TICKS_PER_MOVE, Holding, InHand

if TYPE_CHECKING:
    from ukarec.replayer.hand import HandReplay

_NOTHING_KNOWN = InHand(0, ANY_CARD, HAND_SIZE)


def knowledge_of(hand: "HandReplay") -> tuple[Seen, dict[int, Holding]]:
    """What the hand's record shows, and each seat's Holding. There are no holdings if the cards cannot be."""
    seen = hand.seen()
    holdings = lawful_holdings(seen)
    return seen, holdings if hand.deal_is_possible and fits(seen, holdings) else {}


def hands_after(hand: "HandReplay", move: int) -> dict[int, InHand]:
    """Each seat's cards after a move. Partner's best is taken not to have been given unless the record shows it."""
    (seen, holdings), state = knowledge_of(hand), hand.state_after(move)
    if holdings and seen.auction.may_give:
        ungiven = replace(seen, gifts_are_recorded=True)
        if fits(ungiven, without_a_gift := lawful_holdings(ungiven)):
            holdings = without_a_gift
    time = move * TICKS_PER_MOVE
    if state.phase == "play" and state.auction.discarder != NOBODY:
        time = max(time, seen.lead_time)
    return {seat: holding.at(time) for seat, holding in holdings.items()}


def moves_offered(state: HandState, hands: Mapping[int, InHand], turn_up: str | None, seat: int | None) -> list[Move]:
    """To one seat, or to all. A seat that is left out of `hands` may hold anything."""
    on_table, every_hand = state.on_table, [hands.get(one, _NOTHING_KNOWN) for one in range(len(COMPASS))]
    held = [hand.certain & ~on_table for hand in every_hand]
    maybe = [hand.possible & ~hand.certain & ~on_table for hand in every_hand]
    return [move for move in legal_moves(state, held, maybe, BIT[turn_up or UNKNOWN]) if seat in (None, move.seat)]


def legal_moves_after(hand: "HandReplay", move: int, seat: int | None = None) -> list[str]:
    """Of one seat, or of all. Where cards are unknown, they are all the moves that the record does not rule out."""
    if hand.record.gap or not hand.table.rules.has_card_play:
        return []
    hands = hands_after(hand, move) or dict.fromkeys(hand.table.seats, InHand(0, 0, 0))
    offers = moves_offered(hand.state_after(move), hands, hand.record.turn_up, seat)
    in_doubt = {holder for holder, held in hands.items() if held.certain.bit_count() < held.size}
    return [offer.text for offer in offers if not (offer.seat in in_doubt and _is_at_fault(hand, move, offer))]


def _is_at_fault(hand: "HandReplay", move: int, offer: Move) -> bool:
    """Whether the move would be flagged, as when one of two spades must still be held, though neither is certain."""
    found = hand.record.inspection
    # The cards that were found in hand are those of a later time.
    found = found and found.model_copy(update={"held": {}})
    update = {"moves": [*hand.record.moves[:move], offer.text], "inspection": found}
    tried = type(hand)(hand.table, hand.game, hand.record.model_copy(update=update), hand.number)
    return any(finding.move == move + 1 and finding.severity == "error" for finding in tried.findings)
