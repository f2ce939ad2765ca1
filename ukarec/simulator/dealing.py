"""Deal one hand and play it out."""

from collections.abc import Callable
from random import Random

from ukarec.engine.auction import YES, open_auction
from ukarec.engine.legal import legal_moves
from ukarec.engine.state import HandState
from ukarec.engine.table import HAND_SIZE, Points, Table, hand_points
from ukarec.model.cards import COMPASS, MASK, NOBODY, SEATS, cards_in, mask_of
from ukarec.model.moves import Move, parse_move

_NOTHING_IN_DOUBT = (0,) * len(COMPASS)


class Dealt:
    """A hand in progress with every card known."""

    def __init__(self, table: Table, dealer: int, random: Random, poor_hand: bool = False) -> None:
        """`poor_hand` stacks the deck so that the first seat has no face card or ace, which chance seldom does."""
        deck = cards_in(table.deck)
        random.shuffle(deck)
        if poor_hand:
            low = [card for card in deck if card[0] in "789T"][:HAND_SIZE]
            deck = [card for card in deck if card not in low] + low
        self.table, self.dealer, self.random = table, dealer, random
        self.deal = {seat: [deck.pop() for _ in range(HAND_SIZE)] for seat in table.seats}
        self.turn_up, self.kitty = deck.pop(), deck
        self.held = [mask_of(self.deal.get(seat, ())) for seat in table.chairs]
        self.state = HandState(open_auction(table, dealer, self.turn_up))
        self.moves: list[Move] = []

    def legal(self) -> list[Move]:
        return legal_moves(self.state, self.held, _NOTHING_IN_DOUBT, MASK[self.turn_up])

    def move(self, seat: int, action: str) -> Move:
        return parse_move(f"{SEATS[seat]} {action}")

    def make(self, move: Move) -> None:
        had_picked_up = self.state.auction.picked_up == YES
        self.moves.append(move)
        self.state.apply(move, len(self.moves))
        self.held[move.seat] &= ~mask_of(move.cards)
        if move.verb == "swap":
            self.held[move.seat] |= mask_of(self.kitty)
        elif move.verb == "give":
            self.held[self.table.partner(move.seat)] |= move.bit
        elif self.state.auction.picked_up == YES and not had_picked_up:
            self.held[self.dealer] |= MASK[self.turn_up]

    def play_out(self, choose: "Chooser") -> None:
        while not self.state.is_over:
            self.make(choose(self, self.legal()))

    @property
    def points(self) -> Points:
        auction, play = self.state.auction, self.state.play
        if play is None or auction.maker == NOBODY:
            return self.table.no_points
        return hand_points(self.table, auction.maker, play.maker_tricks()[0], auction.alone, auction.lone_defender)

    @property
    def next_dealer(self) -> int:
        return self.table.next_dealer(self.dealer, self.state.auction.outcome)


#: Picks one of the legal moves, for whichever seat it belongs to.
Chooser = Callable[[Dealt, list[Move]], Move]
