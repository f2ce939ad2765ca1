"""Gather everything a hand's record shows about each player's cards, before any move is judged."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ukarec.engine.auction import MAYBE, NO, Auction
from ukarec.engine.legal import swappable
from ukarec.engine.table import HAND_SIZE
from ukarec.model.cards import ANY_CARD, MASK, NOBODY, SUITS, bits
from ukarec.replayer.knowledge.holding import NEVER, NO_CARD, TICKS_PER_MOVE, Holding, Transfer

SWAP_SIZE = 3

# When events happen if the bidding was not recorded: all before move 1.
_UNSEEN_SWAP, _UNSEEN_CALL = 1, 4


class Shown(NamedTuple):
    """A card that a move shows leaving a hand. `kind` is a Transfer's, or `withdrawn` for a card taken back."""

    seat: int
    kind: str
    cards: int
    move: int


@dataclass(frozen=True, slots=True)
class Seen:
    """A hand's record as masks."""

    auction: Auction
    turn_up: int
    dealt: Sequence[Sequence[int]]
    kitty: Sequence[int]
    shown: Sequence[Shown]
    #: The move that made trump (0 if unrecorded), and the move by which all exchanges were over.
    call_move: int
    lead_move: int
    #: The cards still in hand when the record ends. They are of no move.
    held: Sequence[Shown] = ()
    #: Whether to take it that no card was given for partner's best unless a move shows it.
    gifts_are_recorded: bool = False

    @property
    def call_time(self) -> int:
        return self.call_move * TICKS_PER_MOVE or _UNSEEN_CALL

    @property
    def lead_time(self) -> int:
        """Just before the first lead."""
        return self.lead_move * TICKS_PER_MOVE - 1

    @property
    def swap_may_be_unseen(self) -> bool:
        auction = self.auction
        unheard = bool(auction.trump) and not auction.round
        return unheard and auction.table.rules.farmer != "off" and auction.swapper == NOBODY

    @property
    def giver(self) -> int:
        """Who gave a card for partner's best, or may have done so unseen."""
        auction = self.auction
        may_be_unseen = auction.may_give and not self.gifts_are_recorded
        return auction.table.partner(auction.maker) if may_be_unseen else auction.giver

    def may_have_given(self, seat: int) -> bool:
        """Like `giver`, but also when the record does not say whether, or by whom, the hand was played alone."""
        auction = self.auction
        if self.giver != NOBODY or auction.round or auction.alone or not auction.table.rules.partners_best:
            return seat == self.giver
        has_played = any(card.seat == seat and card.kind == "play" for card in self.shown)
        return bool(auction.trump) and auction.maker in (NOBODY, auction.table.partner(seat)) and not has_played


def known(masks: Iterable[int]) -> int:
    """The fully known cards among these."""
    cards = 0
    for mask in masks:
        if mask.bit_count() == 1:
            cards |= mask
    return cards


def gather(seen: Seen) -> dict[int, Holding]:
    """Each seat's Holding."""
    gatherer = _Gatherer(seen)
    return {seat: Holding(gatherer.gains(seat), gatherer.losses(seat)) for seat in seen.auction.table.seats}


def fits(seen: Seen, holdings: dict[int, Holding]) -> bool:
    """Whether the record could have happened, as far as each player's own cards can tell."""
    spent = [
        card.cards
        for card in (*seen.shown, *seen.held)
        if card.kind not in ("give", "withdrawn") and card.cards.bit_count() == 1
    ]
    return len(set(spent)) == len(spent) and all(holding.is_possible() for holding in holdings.values())


class _Gatherer:
    def __init__(self, seen: Seen) -> None:
        self.seen, self.auction = seen, seen.auction
        self.table = seen.auction.table
        self.shown = shown = (*seen.shown, *seen.held)
        self.shown_by = [known(card.cards for card in shown if card.seat == seat) for seat in self.table.chairs]
        placed = known([seen.turn_up, *seen.kitty, *(card for hand in seen.dealt for card in hand)])
        self.unplaced = self.table.deck & ~placed
        self.gives = [seen.may_have_given(seat) for seat in self.table.chairs]

    def _free_for(self, seat: int) -> int:
        """The cards that could fill a place in this seat's hand that the record leaves open."""
        cards = self.unplaced
        for other in self.table.seats:
            if other != seat and not (self.gives[seat] and other == self.table.partner(seat)):
                passed_on = self._given() if self.gives[other] and seat == self.table.partner(other) else 0
                cards &= ~self.shown_by[other] | passed_on
        return cards

    def _given(self) -> int:
        return known(card.cards for card in self.seen.shown if card.kind == "give")

    def _open_places(self, seat: int, written: Sequence[int], size: int, barred: int = 0) -> list[int]:
        free = self._free_for(seat) & ~barred
        places = [cards if cards.bit_count() == 1 else cards & free for cards in written]
        return places + [free] * (size - len(places))

    def gains(self, seat: int) -> list[Transfer]:
        gains, giver = self._own_gains(seat), self.table.partner(seat)
        if self.gives[giver]:
            give = self._give()
            offered = 0
            for gain in self._own_gains(giver):
                offered |= gain.cards & ANY_CARD
            kept_back = known(card.cards for card in self.shown if card.seat == giver and card.kind != "give")
            gains.append(give._replace(cards=give.cards & (offered & ~kept_back | NO_CARD)))
        return gains

    def _own_gains(self, seat: int) -> list[Transfer]:
        """Every gain but a partner's gift."""
        seen, auction = self.seen, self.auction
        received = self._given() if self.gives[self.table.partner(seat)] else 0
        dealt = self._open_places(seat, seen.dealt[seat], HAND_SIZE, received)
        unknown = [place for place, cards in enumerate(dealt) if cards.bit_count() != 1]
        left_over = self._free_for(seat) & ~received
        if len(unknown) == left_over.bit_count() and all(dealt[place] == left_over for place in unknown):
            dealt = [cards for cards in dealt if cards.bit_count() == 1] + list(bits(left_over))
        gains = [Transfer("dealt", cards, 0) for cards in dealt]
        if seat == auction.swapper or seen.swap_may_be_unseen:
            move = next((card.move for card in seen.shown if card.kind == "swap"), None)
            time, spare = (move * TICKS_PER_MOVE, 0) if move else (_UNSEEN_SWAP, NO_CARD)
            gains += [
                Transfer("swap", cards | spare, time, move) for cards in self._open_places(seat, seen.kitty, SWAP_SIZE)
            ]
        if self._may_pick_up(seat):
            [cards] = self._open_places(seat, [self._turn_up()], 1)
            gains.append(Transfer("turn_up", cards | self._doubt_of_pick_up(), seen.call_time, seen.call_move or None))
        return gains

    def losses(self, seat: int) -> list[Transfer]:
        seen, auction = self.seen, self.auction
        own = [card for card in seen.shown if card.seat == seat]
        losses = [
            Transfer(card.kind, card.cards, card.move * TICKS_PER_MOVE, card.move)
            for card in own
            if card.kind not in ("give", "withdrawn")
        ]
        if seen.swap_may_be_unseen:
            low = 0
            for cards in swappable(self.table.rules):
                low |= cards
            # Just after the gains, so that where there was no swap the two ends can pair off as no card.
            losses += [Transfer("swap", low | NO_CARD, _UNSEEN_SWAP + 1)] * SWAP_SIZE
        if auction.unclear_discard and seat == auction.maker and not seen.gifts_are_recorded:
            # Of the two discards there may have been, one was seen. Taking it as the later accuses nobody.
            losses = [loss._replace(kind="return") if loss.kind == "discard" else loss for loss in losses]
            losses.append(Transfer("discard", ANY_CARD | NO_CARD, self._give().time + 1))
        else:
            losses += self._unseen_discards(seat)
        if self.gives[seat]:
            losses.append(self._give())
        losses += [Transfer("kept", card.cards, NEVER) for card in seen.held if card.seat == seat]
        # A card taken back and never played again was still in the hand.
        for card in bits(known(card.cards for card in own if card.kind == "withdrawn")):
            if not any(loss.cards & card and loss.kind in ("play", "kept") for loss in losses):
                losses.append(Transfer("kept", card, NEVER))
        return losses

    def _unseen_discards(self, seat: int) -> Iterator[Transfer]:
        seen, auction = self.seen, self.auction
        if self._may_pick_up(seat) and not auction.dealer_discarded:
            time = min(seen.lead_time - 2, self._give().time - 1)
            yield Transfer("discard", ANY_CARD | self._doubt_of_pick_up(), time)
        if self.gives[self.table.partner(seat)] and not auction.loner_discarded:
            yield Transfer("return", ANY_CARD | self._give().cards & NO_CARD, seen.lead_time)

    def _may_pick_up(self, seat: int) -> bool:
        return self.auction.picked_up != NO and self.auction.dealer in (seat, NOBODY)

    def _doubt_of_pick_up(self) -> int:
        return NO_CARD if self.auction.picked_up == MAYBE or self.auction.dealer == NOBODY else 0

    def _turn_up(self) -> int:
        """The turn-up, which if taken is of the trump suit or else the joker."""
        cards = self.seen.turn_up
        if cards.bit_count() > 1 and self.auction.trump in tuple(SUITS):
            return cards & (MASK["?" + self.auction.trump] | MASK["JK"])
        return cards

    def _give(self) -> Transfer:
        for card in self.seen.shown:
            if card.kind == "give":
                return Transfer("give", card.cards, card.move * TICKS_PER_MOVE, card.move)
        unclear = self.auction.unclear_discard
        kind = "discard" if unclear else "return"
        if answer := next((card.move * TICKS_PER_MOVE for card in self.seen.shown if card.kind == kind), None):
            return Transfer("give", ANY_CARD | NO_CARD * unclear, answer - 2)
        return Transfer("give", ANY_CARD | NO_CARD, self.seen.lead_time - 1)
