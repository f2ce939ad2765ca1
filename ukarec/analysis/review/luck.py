"""The luck of a deal: what it is worth before any decision, less what the average deal is worth."""

from zlib import crc32

from ukarec.analysis.review.chances import simulated_outcomes
from ukarec.analysis.review.model import HandModel, scale_for
from ukarec.analysis.review.values import mean_of
from ukarec.analysis.review.views import lawful_bids, why_not_reviewed
from ukarec.engine.auction import YES, Auction, open_auction
from ukarec.engine.kernel.trials import Dealer, Option, Trial
from ukarec.engine.table import HAND_SIZE
from ukarec.model.cards import BIT, NOBODY, UNKNOWN
from ukarec.model.moves import BIDS
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.options import knowledge_of

_RUNS = 200


def _dealer_for(hand: HandReplay, opening: Auction, turn_up: int, model: HandModel, seed: int) -> Dealer | None:
    """Deals the recorded cards. Those that nobody saw are filled in as the bids and the exchange make likely."""
    (seen, holdings), table, auction = knowledge_of(hand), hand.table, hand.auction
    if not holdings:
        return None
    known = [holdings[seat].certain_cards(0) if seat in holdings else 0 for seat in table.chairs]
    is_whole = all(known[seat].bit_count() == HAND_SIZE for seat in table.seats)
    bids = list(lawful_bids(opening, hand.moves))
    is_heard = len(bids) == sum(move.verb in BIDS for move in hand.moves) and (auction.round or auction.outcome)
    if not is_whole and not (is_heard and auction.swapper == auction.giver == NOBODY):
        return None
    for_play = holdings[auction.dealer].certain_cards(seen.lead_time)
    # The cards played show the dealer's hand after the exchange, and leave the discard to be filled in.
    undo = auction.picked_up == YES and for_play & turn_up and for_play == known[auction.dealer] | turn_up
    if undo:
        known[auction.dealer] = for_play
    unseen = table.deck & ~(sum(known) | turn_up)
    dealer = Dealer(crc32(repr((seed, known)).encode()), table.seats, known, [0] * len(known), unseen, turn_up)
    if undo:
        dealer.taker, dealer.scale = auction.dealer, scale_for(auction.trump)
    if not is_whole:
        dealer.heard = [model.heard(before, move.act) for before, move in bids]
    return dealer


def luck_of(hand: HandReplay, seed: int) -> dict[str, float] | None:
    """By side, in net points; or None where the record shows too little of the deal, or there are three sides."""
    table, seat, turn_up = hand.table, hand.auction.dealer, BIT[hand.record.turn_up or UNKNOWN]
    if why_not_reviewed(hand) or len(table.sides) != 2 or seat == NOBODY or not turn_up:
        return None
    side, opening = table.side_of[seat], open_auction(table, seat, hand.record.turn_up)
    model = HandModel(turn_up, side)
    dealer = _dealer_for(hand, opening, turn_up, model, seed)
    bidding = Option(list(model.turns_from(opening)), None, 0, ())
    if dealer is None or not Trial(dealer, NOBODY, 0.0, 0.0).run([bidding], _RUNS):
        return None
    luck = round(mean_of(bidding.points) - simulated_outcomes(table.rules).mean, 4)
    return {name: luck if place == side else -luck for place, name in enumerate(table.sides)}
