"""Follow a hand's moves through the engine, noting each fault an onlooker could see."""

from ukarec.cards import MASK, NOBODY, SEATS, TRUMPS, UNKNOWN
from ukarec.engine.auction import open_auction
from ukarec.engine.play import InOrder, Play
from ukarec.engine.state import HandState
from ukarec.engine.table import Table
from ukarec.knowledge.gather import Seen, Shown
from ukarec.moves import Move
from ukarec.record import Hand
from ukarec.replayer.opening import SEAT_NUMBER, SUIT_OF, Slip, first_lead, follow_opening, plain_opening


class Walk(HandState):
    """The state after a hand's first `stop` moves, or after all that can be followed."""

    __slots__ = ("call_move", "exchanges", "followed", "hand", "in_order", "lead_move", "moves", "rejoined", "slips")

    def __init__(self, table: Table, hand: Hand, moves: list[Move], stop: int | None = None, rejoined: int = 0) -> None:
        self.hand, self.moves = hand, moves
        #: Seats that should have sat out but played the hand through.
        self.rejoined = rejoined
        self.play = None
        #: What `Play.play_in_order` returned, if it took the cards.
        self.in_order: InOrder | None = None
        if stop is not None:
            moves = moves[:stop]
        lead = first_lead(moves)
        if hand.summary or rejoined:
            auction = open_auction(table, SEAT_NUMBER[hand.dealer], hand.turn_up)
            opening = follow_opening(auction, moves[:lead], hand.summary, self.moves, rejoined)
        else:
            opening = plain_opening(table, hand.dealer, SUIT_OF[hand.turn_up], *moves[:lead])
        self.auction, self.followed, self.call_move, self.lead_move, self.exchanges, self.slips, seating = opening
        if self.followed < lead or lead == len(moves):
            return
        if seating:
            self.play = Play(seating)
            self.in_order = self.play.play_in_order(moves[lead:], lead + 1)
        if self.in_order:
            self.followed = len(moves)
        else:
            self._follow_card_by_card(moves)

    def up_to(self, stop: int) -> "Walk":
        return Walk(self.auction.table, self.hand, self.moves, stop, self.rejoined)

    def _follow_card_by_card(self, moves: list[Move]) -> None:
        for move in moves[self.followed :]:
            if fault := self.check(move):
                self.slips += (Slip(self.followed + 1, self._trick_for(move), fault, tuple(self.to_play)),)
                if fault.fatal:
                    return
            self.followed += 1
            self.apply(move, self.followed)

    def _trick_for(self, move: Move) -> int:
        """The trick that the next move belongs to, counted from 1, or 0 outside the play."""
        play, left = self.play, self.auction.table.left
        if play is None:
            return 0
        whole, rest = divmod(len(play.cards), play.seating.size)
        sits_out = move.verb == "play" and not play.seating.active >> move.seat & 1
        # From the seat that would have played last, the card is one more on the trick just finished.
        if sits_out and whole and not rest and left[play.cards[-1].seat] == move.seat:
            return whole
        return 0 if self.is_over else whole + 1

    @property
    def is_complete(self) -> bool:
        """Whether every recorded move was followed."""
        return self.followed == len(self.moves)

    @property
    def absentee(self) -> int:
        """A seat that is passed over in the first trick and never plays, though nobody is said to be alone."""
        first = next((slip for slip in self.slips if slip.trick), None)
        if first is None or first.trick > 1 or first.fault.code != "out_of_turn" or not self.auction.table.partnerships:
            return NOBODY
        players = [move.seat for move in self.moves if move.verb == "play"]
        went_on = len(players) - len(set(players)) > 1
        return first.turn[0] if went_on and first.turn[0] not in players else NOBODY

    @property
    def trump(self) -> str | None:
        return self.auction.trump if self.auction.trump in TRUMPS else None

    def trick_of(self, number: int) -> int | None:
        """The trick that a move's card was played to, counted from 1."""
        play = self.play
        if play is None:
            return None
        if number in play.numbers:
            return play.numbers.index(number) // play.seating.size + 1
        return next((card.trick + 1 for card in play.withdrawn if card.number == number), None)

    def seen(self) -> Seen:
        """What the followed moves and the deal show about the cards."""
        hand, moves = self.hand, self.moves
        shown = [
            Shown(moves[number - 1].seat, kind, cards, number)
            for number, kind in self.exchanges
            for cards in (
                [MASK[card] for card in moves[number - 1].cards] if kind == "swap" else [moves[number - 1].mask]
            )
        ]
        taken_back = {card.number: card.move.mask for card in self.play.withdrawn} if self.play else {}
        on_table = set(self.play.numbers) if self.play else set()
        for number, move in enumerate(moves[: self.followed], 1):
            if move.verb == "play":
                # A card from a player who is sitting out joins no trick, but does show what that player held.
                stands = number in on_table and number not in taken_back
                shown.append(
                    Shown(move.seat, "play" if stands else "withdrawn", taken_back.get(number, move.mask), number)
                )
        return Seen(
            self.auction,
            MASK[hand.turn_up or UNKNOWN],
            [[MASK[card] for card in hand.deal.get(seat, ())] for seat in SEATS],
            [MASK[card] for card in hand.kitty],
            shown,
            self.call_move,
            self.lead_move,
        )
