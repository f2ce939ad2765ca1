"""The play of the cards."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from ukarec.engine.auction import Auction
from ukarec.engine.fault import HAND_IS_OVER, SITTING_OUT, Fault, not_allowed
from ukarec.engine.ranking import Lead, leads, possible_leads, possible_winners
from ukarec.engine.table import TRICKS, Table
from ukarec.model.cards import NOBODY, TRUMPS
from ukarec.model.moves import Move

_SECOND_CARD = Fault("out_of_turn", " as a second card in the trick, before {turn} had played to it", fatal=True)


class Seating(NamedTuple):
    """Who plays a hand, in what order, and for whom."""

    table: Table
    trump: str
    active: int
    size: int
    left: tuple[int, ...]
    first_leader: int
    makers: int
    leads: tuple[Lead, ...]
    #: For each leader, the other active seats in the order they play.
    followers: tuple[tuple[int, ...], ...]
    #: The tricks, counted from 0, whose leader nobody noted. Their cards come in any order.
    unknown_leads: tuple[int, ...] = ()


def seating_of(auction: Auction) -> Seating:
    table = auction.table
    lone_lead = table.rules.loner_lead == "left_of_loner" and (
        auction.alone or (auction.maker == NOBODY and auction.sitting_out)
    )
    makers = 0 if auction.maker == NOBODY else table.team(auction.maker)
    return _seating(table, auction.trump, auction.sitting_out, auction.maker if lone_lead else auction.dealer, makers)


@lru_cache(maxsize=4096)
def _seating(table: Table, trump: str, sitting_out: int, before_leader: int, makers: int) -> Seating:
    active = table.everyone & ~sitting_out
    order = [[other for other in table.clockwise(seat) if active >> other & 1] for seat in table.chairs]
    left = tuple(others[0] for others in order)
    followers = tuple(tuple(other for other in others if other != seat) for seat, others in enumerate(order))
    leader = NOBODY if before_leader == NOBODY else left[before_leader]
    by_card = leads(trump) if trump in TRUMPS else ()
    return Seating(table, trump, active, active.bit_count(), left, leader, makers, by_card, followers)


#: By seat, the cards played, and the cards ruled out by failing to follow suit. Then the makers' tricks.
InOrder = tuple[list[int], list[int], int]


class Withdrawn(NamedTuple):
    """A card that was played and taken back."""

    move: Move
    number: int
    trick: int
    #: The suit it was played to, or 0 if it was the lead or the lead is in doubt.
    led: int
    too_late: bool


class Play:
    """The cards on the table. Trick k is `cards[k * size:(k + 1) * size]`, and `numbers` has their move numbers."""

    __slots__ = ("cards", "claim", "doubtful", "holes", "numbers", "seating", "winners", "withdrawn")

    def __init__(self, seating: Seating) -> None:
        self.seating = seating
        self.cards: list[Move] = []
        self.numbers: Sequence[int] = ()
        #: For each finished trick, the seats that could have won it: one, unless a card is unknown.
        self.winners: list[int] = []
        #: Positions of cards taken back and not yet replaced.
        self.holes: tuple[int, ...] = ()
        self.withdrawn: tuple[Withdrawn, ...] = ()
        #: Tricks in which it is unclear what was led.
        self.doubtful: tuple[int, ...] = ()
        self.claim: Move | None = None

    def play_in_order(self, moves: list[Move], first_number: int) -> InOrder | None:
        """Take a hand's cards in one pass, if each is known and in turn. Otherwise change nothing."""
        seating = self.seating
        left, by_card, makers = seating.left, seating.leads, seating.makers
        turn = leader = seating.first_leader
        if not by_card or leader == NOBODY or len(moves) > seating.size * TRICKS:
            return None
        played, ruled_out, winners, tricks = [0] * len(left), [0] * len(left), [], 0
        for move in moves:
            if move.player != turn:
                return None
            if turn == leader:
                suit, strength = by_card[move.index]
                best, winner = strength[move.index], turn
            else:
                if not move.bit & suit:
                    ruled_out[turn] |= suit & ~played[turn]
                if strength[move.index] > best:
                    best, winner = strength[move.index], turn
            played[turn] |= move.bit
            turn = left[turn]
            if turn == leader:
                winners.append(1 << winner)
                tricks += makers >> winner & 1
                turn = leader = winner
        self.cards, self.winners, self.numbers = moves, winners, range(first_number, first_number + len(moves))
        return played, ruled_out, tricks

    @property
    def is_over(self) -> bool:
        return len(self.winners) == TRICKS or self.claim is not None

    @property
    def tricks_begun(self) -> int:
        return ceil(len(self.cards) / self.seating.size)

    @property
    def open_trick(self) -> list[Move]:
        """The cards of the trick in progress."""
        start = len(self.winners) * self.seating.size
        trick = self.cards[start : start + self.seating.size]
        return [card for at, card in enumerate(trick, start) if at not in self.holes] if self.holes else trick

    def leaders(self, trick: int) -> int:
        """The seats that may lead to a trick."""
        if trick in self.seating.unknown_leads:
            return self.seating.active
        if trick:
            return self.winners[trick - 1] if trick <= len(self.winners) else self.seating.active
        return self.seating.active if self.seating.first_leader == NOBODY else 1 << self.seating.first_leader

    @property
    def to_play(self) -> int:
        """The seats whose turn it could be."""
        if self.is_over:
            return 0
        if self.holes:
            return 1 << self.cards[self.holes[0]].seat
        trick = self.open_trick
        if not trick:
            return self.leaders(len(self.winners))
        seat, played = trick[0].seat, _seats_of(trick)
        if len(self.winners) in self.seating.unknown_leads:
            return self.seating.active & ~played
        while played >> seat & 1:
            seat = self.seating.left[seat]
        return 1 << seat

    @property
    def led(self) -> int:
        """The cards that follow the lead of the trick in progress, or 0 if there is none or it is in doubt."""
        return self.led_suit(len(self.winners)) if self.open_trick else 0

    def lead_is_known(self, trick: int) -> bool:
        """Whether a trick's first recorded card is known to have been its lead."""
        return trick not in self.doubtful and trick not in self.seating.unknown_leads

    def led_suit(self, trick: int) -> int:
        """The cards that follow a trick's lead, or 0 when that is in doubt."""
        if not self.seating.leads or not self.lead_is_known(trick):
            return 0
        options = possible_leads(self.seating.trump, self.cards[trick * self.seating.size].mask)
        return next(iter(options)).suit if len(options) == 1 else 0

    def maker_tricks(self) -> tuple[int, int]:
        return tricks_for(self.seating.makers, self.winners, self.claim)

    def check(self, move: Move) -> Fault | None:
        """What is wrong with a move, as far as an onlooker could tell."""
        if self.claim:
            # Agreeing to a claim, or claiming what was conceded, changes nothing.
            return None if self._repeats_claim(move) else HAND_IS_OVER
        if not self.seating.active >> move.seat & 1:
            return SITTING_OUT
        if move.verb == "retract":
            return self._check_retract(move)
        if self.is_over:
            sixth_card = Fault("wrong_hand_size", " after all five tricks had been played", fatal=True)
            return sixth_card if move.verb == "play" else HAND_IS_OVER
        if move.verb in ("claim", "concede"):
            left = TRICKS - len(self.winners)
            return not_allowed(f" with only {left} left to play", fatal=True) if move.count > left else None
        if move.verb != "play":
            return not_allowed(" after the first lead", fatal=True)
        if self.to_play >> move.seat & 1 or self._hole_of(move.seat) is not None:
            return None
        trick = self.cards[len(self.cards) - len(self.cards) % self.seating.size :]
        if _seats_of(trick) >> move.seat & 1 or (self.holes and not trick):
            return _SECOND_CARD
        return Fault("out_of_turn", f" when it was {{turn}}'s turn to {'play' if trick else 'lead'}")

    def apply(self, move: Move, number: int) -> None:
        """Go on as the table did. The move must not have a fatal fault."""
        trick, position = divmod(len(self.cards), self.seating.size)
        if self.claim:
            return
        if not self.seating.active >> move.seat & 1:
            if move.verb == "play" and not position and self.to_play == 1 << self.seating.left[move.seat]:
                self.doubtful += (trick,)
            return
        if move.verb == "retract":
            self._retract(move)
        elif move.verb != "play":
            self.claim = move
        elif (hole := self._hole_of(move.seat)) is not None:
            self.cards[hole] = move
            self.numbers = (*self.numbers[:hole], number, *self.numbers[hole + 1 :])
            self.holes = tuple(other for other in self.holes if other != hole)
        else:
            self.cards.append(move)
            self.numbers = (*self.numbers, number)
            self._note_a_doubtful_lead(trick)
            settles_the_last = not position and trick and self.winners[-1:] != [1 << move.seat]
            if position < self.seating.size - 1 and not settles_the_last:
                return  # The card neither ends a trick, nor tells anything new of who won one.
        self._settle_tricks()

    def _repeats_claim(self, move: Move) -> bool:
        assert self.claim
        if move.verb not in ("claim", "concede"):
            return False
        if self._allies(move.seat) >> self.claim.seat & 1:
            return move.count == self.claim.count
        return move.count == TRICKS - len(self.winners) - self.claim.count

    def _allies(self, seat: int) -> int:
        table = self.seating.table
        makers = self.seating.makers or 1 << table.seats[0] | 1 << table.partner(table.seats[0])
        return makers if makers >> seat & 1 else table.everyone & ~makers

    def _hole_of(self, seat: int) -> int | None:
        for hole in self.holes:
            if self.cards[hole].seat == seat:
                return hole
        return None

    def _note_a_doubtful_lead(self, trick: int) -> None:
        """A card thrown early and followed by the rightful leader's, out of rotation, may not have been the lead."""
        cards = self.cards[trick * self.seating.size :]
        if len(cards) == 2 and cards[1].seat != self.seating.left[cards[0].seat]:
            leaders = self.leaders(trick)
            if not leaders >> cards[0].seat & 1 and leaders >> cards[1].seat & 1:
                self.doubtful += (trick,)

    def _settle_tricks(self) -> None:
        size, unknown_leads = self.seating.size, self.seating.unknown_leads
        whole = min((len(self.cards), *self.holes)) // size
        del self.winners[whole:]
        for trick in range(len(self.winners), whole):
            self.winners.append(self._possible_winners(trick))
        # Where an unknown card left a trick open, the next lead says who won it.
        for trick, winners in enumerate(self.winners):
            if winners.bit_count() == 1:
                continue
            is_led_to = (trick + 1) * size < len(self.cards) and trick + 1 not in unknown_leads
            if is_led_to and winners >> (leader := self.cards[(trick + 1) * size].seat) & 1:
                self.winners[trick] = 1 << leader

    def _possible_winners(self, trick: int) -> int:
        seating = self.seating
        cards = self.cards[trick * seating.size : (trick + 1) * seating.size]
        masks = [card.mask for card in cards]
        positions = possible_winners(seating.trump, masks)
        for led in range(1, seating.size if trick in seating.unknown_leads else 1 + (trick in self.doubtful)):
            positions |= possible_winners(seating.trump, masks, led)
        return _seats_of([cards[position] for position in positions])

    def _last_card_of(self, seat: int) -> int | None:
        standing = (at for at in reversed(range(len(self.cards))) if at not in self.holes)
        return next((at for at in standing if self.cards[at].seat == seat), None)

    def is_established(self, position: int) -> bool:
        """Whether the card's side has played to a later trick."""
        allies = self._allies(self.cards[position].seat)
        later = range((position // self.seating.size + 1) * self.seating.size, len(self.cards))
        return any(allies >> self.cards[at].seat & 1 for at in later if at not in self.holes)

    def _check_retract(self, move: Move) -> Fault | None:
        position = self._last_card_of(move.seat)
        if position is None or not self.cards[position].mask & move.mask:
            return not_allowed(", which is not the last card that player had played", fatal=True)
        if self.is_established(position):
            return not_allowed(" too late: that side had already played to the next trick")
        return None

    def _retract(self, move: Move) -> None:
        position = self._last_card_of(move.seat)
        assert position is not None
        trick, place = divmod(position, self.seating.size)
        card = self.cards[position] if self.cards[position].bit else move
        led = self.led_suit(trick) if place else 0
        self.withdrawn += (Withdrawn(card, self.numbers[position], trick, led, self.is_established(position)),)
        holes = {*self.holes, position}
        while len(self.cards) - 1 in holes:
            holes.remove(len(self.cards) - 1)
            self.cards.pop()
        self.numbers = self.numbers[: len(self.cards)]
        self.holes = tuple(sorted(holes))
        self.doubtful = tuple(other for other in self.doubtful if other * self.seating.size < len(self.cards))
        if not place and position in holes:
            self.doubtful += (trick,)


def tricks_for(team: int, winners: Sequence[int], claim: Move | None = None) -> tuple[int, int]:
    """The fewest and the most tricks a set of seats can end with, given each finished trick's possible winners."""
    least, most = sum(not seats & ~team for seats in winners), sum(bool(seats & team) for seats in winners)
    left = TRICKS - len(winners)
    if claim is None:
        return least, most + left
    share = claim.count if team >> claim.seat & 1 else left - claim.count
    return least + share, most + share


def _seats_of(moves: Sequence[Move]) -> int:
    seats = 0
    for move in moves:
        seats |= 1 << move.seat
    return seats
