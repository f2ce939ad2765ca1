"""The simulator's sensible player, as an opponent for anyone's bot."""

from random import Random

from ukarec.model.cards import BIT, COMPASS, SEAT_NUMBER, UNKNOWN, mask_of
from ukarec.model.errors import UkarecError
from ukarec.model.moves import parse_move
from ukarec.model.seeds import generator_of
from ukarec.replayer.seat_view import SeatView
from ukarec.simulator.dealing import Situation
from ukarec.simulator.players import sensible_player


def sensible_move(view: SeatView, random: Random | int | None = None) -> str:
    """The move that a club player might make. Give `random` to make its bidding the same from run to run."""
    if not isinstance(view, SeatView):
        raise UkarecError(f"The bot needs a SeatView, not {type(view).__name__}. Get one from editor.view(seat).")
    legal, turn_up = [parse_move(text) for text in view.legal_moves()], view.turn_up or UNKNOWN
    if all(move.verb in ("defend", "give") for move in legal):
        raise UkarecError(f"{view.seat} has no move to make. Give the view of the seat that the editor's `turn` names.")
    if UNKNOWN in view.cards or not (BIT[turn_up] and view.dealer and (view.maker or view.phase == "bidding")):
        raise UkarecError(
            f"The bot needs {view.seat}'s cards, the turn-up, the dealer and any maker. Give them, and any discard."
        )
    held = [0] * len(COMPASS)
    held[SEAT_NUMBER[view.seat]] = mask_of(view.cards)
    return sensible_player(Situation(view._state, turn_up, held, generator_of(random)), legal).text
