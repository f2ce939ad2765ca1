"""The cards that a player is known to have had, and how good they were."""

from ukarec.engine.auction import NO, YES
from ukarec.engine.ranking import left_bower, trumps
from ukarec.engine.table import HAND_SIZE
from ukarec.model.cards import JOKER, MASK, NOBODY, SEATS, SUITS, mask_of
from ukarec.model.findings import IMPOSSIBILITIES
from ukarec.replayer.hand import HandReplay


def _is_possible(hand: HandReplay) -> bool:
    return not hand.findings or not any(finding.code in IMPOSSIBILITIES for finding in hand.findings)


def _whole(cards: int) -> int | None:
    return cards if cards.bit_count() == HAND_SIZE else None


def _played(hand: HandReplay, seat: int) -> int:
    if hand.played_in_order:
        return hand.played_in_order[seat]
    return mask_of(move.cards[0] for move in hand.play.cards if move.seat == seat) if hand.play else 0


def _exchange(hand: HandReplay, seat: int) -> tuple[int, int] | None:
    """The card taken and the card put down, 0 for none, or None if this seat's cards may have changed unseen."""
    auction, rules = hand.auction, hand.table.rules
    if auction.swapper == seat or (rules.farmer != "off" and not auction.round):
        return None
    if (auction.may_give or auction.giver != NOBODY) and auction.maker in (seat, hand.table.partner(seat)):
        return None
    if auction.picked_up == NO or auction.dealer not in (seat, NOBODY):
        return 0, 0
    taken = mask_of([hand.record.turn_up or "??"])
    put_down = next((hand.moves[number - 1].bit for number, kind in hand.opening.exchanges if kind == "discard"), 0)
    return (taken, put_down) if auction.picked_up == YES and taken and put_down else None


def cards_for_play(hand: HandReplay, seat: int) -> int | None:
    """A seat's five cards after any exchange."""
    if not _is_possible(hand):
        return None
    if played := _whole(_played(hand, seat)):
        return played
    dealt, exchange = _whole(mask_of(hand.record.deal.get(SEATS[seat], ()))), _exchange(hand, seat)
    return _whole((dealt | exchange[0]) & ~exchange[1]) if dealt and exchange else None


def cards_dealt(hand: HandReplay, seat: int) -> int | None:
    """A seat's five cards as dealt: recorded, or shown by the play."""
    if not _is_possible(hand):
        return None
    if dealt := _whole(mask_of(hand.record.deal.get(SEATS[seat], ()))):
        return dealt
    played, exchange = _whole(_played(hand, seat)), _exchange(hand, seat)
    return _whole((played | exchange[1]) & ~exchange[0]) if played and exchange else None


def trumps_held(hand: HandReplay, seat: int) -> int | None:
    trump = hand.trump
    cards = cards_for_play(hand, seat) if trump and trump != "NT" else None
    return (cards & trumps(trump)).bit_count() if cards and trump else None


def strength(cards: int) -> int:
    """A point count in the best suit: 3 for the joker or a bower, 2 for another trump, 1 for another ace."""

    def count_in(suit: str) -> int:
        top = MASK[JOKER] | MASK["J" + suit] | left_bower(suit)
        off_aces = MASK["A?"] & ~trumps(suit)
        return 2 * (cards & trumps(suit)).bit_count() + (cards & (top | off_aces)).bit_count()

    return max(map(count_in, SUITS))
