"""Deal one hand and play it out."""

from collections.abc import Callable
from random import Random

from ukarec.engine.auction import open_auction
from ukarec.engine.open_hand import OpenHand
from ukarec.engine.state import HandState
from ukarec.engine.table import HAND_SIZE, Points, Table, hand_points
from ukarec.model.cards import NOBODY, SEATS, mask_of
from ukarec.model.moves import Move, parse_move


class Situation(OpenHand):
    """What a simulated player decides from. It looks at no seat's cards but its own."""

    def __init__(self, state: HandState, turn_up: str, held: list[int], random: Random, in_kitty: int = 0) -> None:
        super().__init__(state, turn_up, held, in_kitty)
        self.random = random

    def move(self, seat: int, action: str) -> Move:
        return parse_move(f"{SEATS[seat]} {action}")


class Dealt(Situation):
    """A hand shuffled and dealt by the simulator."""

    def __init__(self, table: Table, dealer: int, random: Random, poor_hand: bool = False) -> None:
        """`poor_hand` stacks the deck so that the first seat has no face card or ace, which chance seldom does."""
        deck = table.shuffled_deck(random)
        if poor_hand:
            low = [card for card in deck if card[0] in "789T"][:HAND_SIZE]
            deck = [card for card in deck if card not in low] + low
        self.deal, turn_up, self.kitty = table.deal_out(deck)
        held = [mask_of(self.deal.get(seat, ())) for seat in table.chairs]
        super().__init__(HandState(open_auction(table, dealer, turn_up)), turn_up, held, random, mask_of(self.kitty))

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
