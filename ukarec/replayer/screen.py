"""A quick test that lets the usual, faultless hand skip the full examination of its cards."""

from functools import lru_cache

from ukarec.cards import BIT, NOBODY
from ukarec.engine.auction import MAYBE, YES, Auction
from ukarec.engine.legal import call_needs
from ukarec.engine.table import HAND_SIZE
from ukarec.replayer.walk import SEAT_NUMBER, Walk

_bit_of = BIT.__getitem__
_NO_CARDS = ([0, 0, 0, 0], [0, 0, 0, 0])


@lru_cache(maxsize=8192)
def _demands(auction: Auction) -> tuple[int, int] | None:
    """Who took the turn-up and what the maker had to hold, or None if the hand always needs a closer look."""
    rules = auction.table.rules
    doubtful_pick_up = auction.picked_up == MAYBE or (auction.picked_up == YES and auction.dealer == NOBODY)
    exchanged = auction.swapper != NOBODY or auction.giver != NOBODY
    if doubtful_pick_up or exchanged or auction.outcome == "redeal" or rules.no_face_redeal == "automatic":
        return None
    return auction.dealer if auction.picked_up == YES else NOBODY, call_needs(auction)


def is_plainly_sound(walk: Walk) -> bool:
    """True only if the examination would find nothing. False says nothing either way."""
    hand, auction = walk.hand, walk.auction
    demands = _demands(auction)
    if demands is None or walk.slips or (walk.play and not walk.in_order):
        return False
    taker, needed = demands
    played, failed = walk.in_order or _NO_CARDS
    turn_up = BIT[hand.turn_up] if hand.turn_up else 0
    # Adding bits carries when a card is repeated, so a count of the bits finds repeats and partly known cards alike.
    all_played = sum(played)
    if walk.play and all_played.bit_count() != len(walk.play.cards):
        return False
    owned = played.copy()
    if taker != NOBODY:
        discard = walk.moves[walk.exchanges[0][0] - 1].bit if walk.exchanges else 0
        if not turn_up or discard & (all_played | turn_up) or (walk.exchanges and not discard):
            return False
        if turn_up & ~played[taker] and (turn_up & failed[taker] or played[taker].bit_count() == HAND_SIZE):
            return False
        owned[taker] = (played[taker] | discard) & ~turn_up
    for name, cards in hand.deal.items():
        seat = SEAT_NUMBER[name]
        dealt = sum(map(_bit_of, cards))
        if dealt.bit_count() != len(cards):
            return False
        if dealt != owned[seat]:
            unplayed = dealt & ~owned[seat]
            if unplayed & failed[seat] and played[seat].bit_count() < HAND_SIZE:
                return False
            owned[seat] |= dealt
            if owned[seat].bit_count() > HAND_SIZE:
                return False
    if len(hand.kitty) > auction.table.kitty_size or (needed and not needed & owned[auction.maker]):
        return False
    north, east, south, west = owned
    everything = north + east + south + west + turn_up + sum(map(_bit_of, hand.kitty))
    count = north.bit_count() + east.bit_count() + south.bit_count() + west.bit_count() + len(hand.kitty)
    return everything.bit_count() == count + bool(hand.turn_up) and not everything & ~auction.table.deck
