"""Whose turn it is, for the moves that a log does not give a seat."""

from collections.abc import Iterable, Mapping
from typing import Any

from ukarec.cards import NOBODY, SEATS, card_label
from ukarec.engine.auction import assume_contract, open_auction
from ukarec.engine.state import HandState
from ukarec.engine.table import table_for
from ukarec.moves import BIDS, UNKNOWN_SUIT, parse_move
from ukarec.rules import Rules


def _number(seat: str | None) -> int:
    return SEATS.index(seat) if seat else NOBODY


def seat_of(number: int) -> str | None:
    return None if number == NOBODY else SEATS[number]


class Turns:
    """Follows a hand without judging it. The reader and the writer share it, so they agree on every unnamed seat."""

    def __init__(self, rules: Rules, hand: Mapping[str, Any], moves: Iterable[str] = ()) -> None:
        self._summary = hand.get("summary") or {}
        self._state = HandState(open_auction(table_for(rules), _number(hand.get("dealer")), hand.get("turn_up")))
        for move in moves:
            self.follow(move)

    def follow(self, text: str) -> None:
        move = parse_move(text)
        if move.verb not in (*BIDS, "swap", "misdeal"):
            self._state = self.after_bidding
        fault = self._state.check(move)
        # A move that cannot be followed is passed over here, so that it is the replay that reports it.
        if not (fault and fault.fatal):
            self._state.apply(move)

    @property
    def bidding(self) -> HandState:
        """The hand as its moves alone have it."""
        return self._state

    @property
    def after_bidding(self) -> HandState:
        """The hand with any bidding that the moves leave out taken from the summary."""
        auction, summary = self._state.auction, self._summary
        trump, maker = summary.get("trump"), _number(summary.get("maker"))
        if self._state.play or auction.outcome:
            return self._state
        if auction.trump == UNKNOWN_SUIT and trump:
            return HandState(auction._replace(trump=trump))
        if auction.trump or (not trump and maker == NOBODY):
            return self._state
        defender = _number(summary.get("lone_defender"))
        if maker != NOBODY and defender != NOBODY and auction.table.team(maker) >> defender & 1:
            defender = NOBODY
        return HandState(assume_contract(auction, trump or UNKNOWN_SUIT, maker, bool(summary.get("alone")), defender))

    @property
    def bidder(self) -> str | None:
        return seat_of(self._state.auction.turn) if self._state.phase == "bidding" else None

    @property
    def player(self) -> str | None:
        """Who plays the next card. Where unknown cards leave a lead open, the table's list of winners may settle it."""
        seats = [SEATS[seat] for seat in self.after_bidding.to_play]
        return seats[0] if len(seats) == 1 else self.told_leader if self.told_leader in seats else None

    @property
    def told_leader(self) -> str | None:
        """Between tricks, the player whom the table gave the last one, rightly or not, and who therefore led."""
        winners: list[str] = self._summary.get("trick_winners", [])
        is_told = self.at_a_lead and 0 < self.tricks_done <= len(winners)
        return winners[self.tricks_done - 1] if is_told and winners[self.tricks_done - 1] in self.active else None

    @property
    def tricks_done(self) -> int:
        return len(self._state.play.winners) if self._state.play else 0

    @property
    def at_a_lead(self) -> bool:
        return not (self._state.play and self._state.play.open_trick)

    @property
    def active(self) -> list[str]:
        """The seats that play the hand."""
        auction = self.after_bidding.auction
        return [SEATS[seat] for seat in auction.table.seats if not auction.sitting_out >> seat & 1]

    def why_no_player(self) -> str:
        """Why `player` is None, and what to write."""
        state = self.after_bidding
        if state.is_over:
            return 'the hand is already over. If a new hand starts here, put a "Hand" line above'
        if not state.auction.trump:
            return 'nobody has made trump. Add the bidding, or a line such as "North made hearts"'
        if not self.tricks_done:
            return 'the dealer is not given. Add "North deals", or say who led, as in "East leads"'
        if state.auction.trump == UNKNOWN_SUIT:
            return 'the trump suit is not given. Add the turn-up, or a line such as "Trump: hearts"'
        played = [move.cards[0] for move in state.play.cards if move.bit] if state.play else []
        if twice := next((card for card in played if played.count(card) > 1), None):
            return f"{card_label(twice)} is written twice. Check the cards, and correct one of them"
        return (
            f"an unknown card leaves the winner of trick {self.tricks_done} open. Name the player who led next, "
            'or list who won each trick, as in "Winners: North, East"'
        )
