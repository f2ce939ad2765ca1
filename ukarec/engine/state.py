"""A whole hand in progress: the auction, then the play."""

from ukarec.engine.auction import Auction, step
from ukarec.engine.fault import HAND_IS_OVER, Fault, not_allowed
from ukarec.engine.play import Play, seating_of
from ukarec.model.cards import NOBODY, TRUMPS, indexes
from ukarec.model.moves import CARD_PLAY_VERBS, Move

_NO_TRUMP_YET = not_allowed(
    " before trump was made. If the bidding was not noted, give the trump suit in the hand's summary", fatal=True
)


class HandState:
    """What an onlooker knows of a hand. Checking a move and applying it are separate, as play goes on after a fault."""

    __slots__ = ("auction", "play")

    def __init__(self, auction: Auction) -> None:
        self.auction = auction
        self.play: Play | None = None

    @property
    def is_over(self) -> bool:
        return bool(self.auction.outcome) or (self.play is not None and self.play.is_over)

    @property
    def phase(self) -> str:
        """`bidding`, `exchange` (a discard is owed), `play` or `over`."""
        auction = self.auction
        if auction.outcome:
            return "over"
        if self.play:
            return "over" if self.play.is_over else "play"
        if not auction.trump:
            return "bidding"
        return "play" if auction.discarder == NOBODY else "exchange"

    @property
    def to_play(self) -> list[int]:
        """Who could play the next card, passing over any discard that is owed."""
        return indexes(self.current_play().to_play) if self.auction.trump and not self.is_over else []

    @property
    def turn(self) -> int:
        """Who acts next, or NOBODY when the hand is over or unknown cards leave it open."""
        auction = self.auction
        if auction.outcome:
            return NOBODY
        if not auction.trump:
            return auction.turn
        if self.play is None and auction.discarder != NOBODY:
            return auction.discarder
        seats = self.current_play().to_play
        return seats.bit_length() - 1 if seats.bit_count() == 1 else NOBODY

    @property
    def trump(self) -> str | None:
        return self.auction.trump if self.auction.trump in TRUMPS else None

    def current_play(self) -> Play:
        """The play so far, which is empty before the first lead."""
        return self.play or Play(seating_of(self.auction))

    def open_cards(self) -> list[Move]:
        """Every card that has been played and not taken back."""
        play = self.play
        if play is None:
            return []
        return [move for at, move in enumerate(play.cards) if at not in play.holes] if play.holes else play.cards

    @property
    def on_table(self) -> int:
        """The fully known cards among the open ones."""
        cards = 0
        for move in self.open_cards():
            cards |= move.bit
        return cards

    def check(self, move: Move) -> Fault | None:
        if self._belongs_to_auction(move):
            return step(self.auction, move.act)[0]
        if self.auction.outcome:
            return HAND_IS_OVER
        return self.current_play().check(move) if self.auction.trump else _NO_TRUMP_YET

    def apply(self, move: Move, number: int = 0) -> None:
        """Go on as the table did. The move must not have a fatal fault."""
        if self._belongs_to_auction(move):
            self.auction = step(self.auction, move.act)[1]
        else:
            self.play = self.current_play()
            self.play.apply(move, number)

    def follow(self, move: Move, number: int = 0) -> Fault | None:
        """Check a move, then apply it unless its fault is fatal. Returns the fault."""
        if fault := self.check(move):
            self._note(move, fault)
        if not (fault and fault.fatal):
            self.apply(move, number)
        return fault

    def _note(self, move: Move, fault: Fault) -> None:
        """Lets a subclass record a fault while the state is still as the move found it."""

    def _belongs_to_auction(self, move: Move) -> bool:
        return move.verb == "misdeal" or (self.play is None and move.verb not in CARD_PLAY_VERBS)
