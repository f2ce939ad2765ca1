"""A hand in progress with every card known."""

from ukarec.engine.auction import YES
from ukarec.engine.legal import legal_moves
from ukarec.engine.ranking import playable
from ukarec.engine.state import HandState
from ukarec.model.cards import COMPASS, MASK, mask_of
from ukarec.model.moves import Move

_NOTHING_IN_DOUBT = (0,) * len(COMPASS)


class OpenHand:
    """`held` is each seat's cards, and `in_kitty` those that a farmer would get."""

    def __init__(self, state: HandState, turn_up: str, held: list[int], in_kitty: int = 0) -> None:
        self.state, self.turn_up, self.held, self.in_kitty = state, turn_up, held, in_kitty
        self.table, self.dealer = state.auction.table, state.auction.dealer
        self.moves: list[Move] = []

    def legal(self) -> list[Move]:
        return legal_moves(self.state, self.held, _NOTHING_IN_DOUBT, MASK[self.turn_up])

    def is_legal(self, move: Move) -> bool:
        """Whether the move is among the legal ones, without listing them for a pass or once the play has begun."""
        state = self.state
        if move.verb == "pass":
            return state.check(move) is None
        if play := state.play:
            is_in_turn = move.player == move.seat and play.to_play == 1 << move.seat
            return is_in_turn and bool(move.bit & playable(self.held[move.seat], play.led))
        return move in self.legal()

    def make(self, move: Move) -> None:
        had_picked_up = self.state.auction.picked_up == YES
        self.moves.append(move)
        self.state.apply(move, len(self.moves))
        self.held[move.seat] &= ~mask_of(move.cards)
        if move.verb == "swap":
            self.held[move.seat] |= self.in_kitty
        elif move.verb == "give":
            self.held[self.table.partner(move.seat)] |= move.bit
        elif self.state.auction.picked_up == YES and not had_picked_up:
            self.held[self.dealer] |= MASK[self.turn_up]
