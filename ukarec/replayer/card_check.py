"""The first check of every hand's cards, on bit masks.

It can only vouch that there is nothing to find. A hand that does not pass is examined to learn what, if anything.
"""

from operator import and_

from ukarec.engine.table import HAND_SIZE
from ukarec.model.cards import BIT, COMPASS, MASK, NOBODY, SEAT_NUMBER, UNKNOWN
from ukarec.replayer.walk import Walk

_NO_PLAY = ([0] * len(COMPASS), [0] * len(COMPASS), 0)


def is_plainly_sound(walk: Walk) -> bool:
    """Whether every move is in turn, every card is in one place, and no card that was held breaks a rule."""
    hand, opening = walk.hand, walk.opening
    if not (walk.moves or hand.deal or hand.kitty):
        return bool(MASK[hand.turn_up or UNKNOWN] & walk.auction.table.deck)
    if not opening.is_plain or walk.slips or (walk.play and not walk.in_order):
        return False
    played, ruled_out, _ = walk.in_order or _NO_PLAY
    turn_up, taker = hand.turn_up, opening.taker
    owned, count = played.copy(), len(walk.play.cards) if walk.play else 0
    if taker != NOBODY:
        taken = BIT[turn_up or UNKNOWN]
        if opening.exchanges:
            discard = walk.moves[opening.exchanges[0][0] - 1].bit
            if discard == taken:
                return False
            owned[taker] |= discard
            count += 1
        if taken & played[taker]:
            owned[taker] ^= taken
            count -= 1
        elif not taken or taken & ruled_out[taker] or played[taker].bit_count() == HAND_SIZE:
            return False
    return not any(map(and_, played, ruled_out)) and _fits_the_deal(walk, owned, count, turn_up)


def _fits_the_deal(walk: Walk, owned: list[int], count: int, turn_up: str | None) -> bool:
    """`owned` is the cards that the moves show each seat was dealt, and `count` how many they should come to."""
    hand, auction, needed = walk.hand, walk.auction, walk.opening.call_needs
    played, ruled_out, _ = walk.in_order or _NO_PLAY
    # Adding bits carries when a card is repeated, so a count of the bits finds repeats and partly known cards alike.
    for name, cards in hand.deal.items():
        seat, dealt = SEAT_NUMBER[name], 0
        for card in cards:
            dealt += BIT[card]
        if dealt.bit_count() != len(cards):
            return False
        if dealt != owned[seat]:
            unshown = dealt & ~owned[seat]
            owned[seat] |= dealt
            count += unshown.bit_count()
            if owned[seat].bit_count() > HAND_SIZE or (
                unshown & ruled_out[seat] and played[seat].bit_count() < HAND_SIZE
            ):
                return False
    everything, kitty, table = sum(owned), hand.kitty, auction.table
    for card in kitty:
        everything += BIT[card]
    if turn_up:
        everything += BIT[turn_up]
        count += 1
    if len(kitty) > table.kitty_size:
        return False
    if needed and not needed & owned[auction.maker]:
        # The card that allowed the call may be one that nobody has seen yet.
        has_room = owned[auction.maker].bit_count() < HAND_SIZE
        if not (has_room and needed & table.deck & ~everything):
            return False
    return everything.bit_count() == count + len(kitty) and everything | table.deck == table.deck
