"""An alternative line as frames. It goes through the engine for its turns and tricks, and is never judged."""

from dataclasses import replace

from ukarec.cards import BIT
from ukarec.frames.table import Frame, frames_of
from ukarec.record import Hand, Line
from ukarec.replayer.hand import HandReplay


def line_frames(hand: HandReplay, deal: Frame, line: Line) -> list[Frame]:
    """The table where the line branches off, then after each of its moves that can be followed. It may be empty."""
    record, branch = hand.record, line.move - 1
    if branch > hand.walk.followed:
        return []
    # The real play shows cards that the line never reaches, but a line may suppose other cards than those.
    shown = {
        seat: [card.card for card in cards if BIT[card.card] and card.status != "maybe"]
        for seat, cards in deal.held.items()
    }
    bidding_is_told = hand.walk.auction.round and record.turn_up
    contract = None if bidding_is_told or not record.summary else record.summary.model_copy(update={"outcome": None})
    moves = [*record.moves[:branch], *line.moves]
    attempts = []
    for cards in (shown, record.deal, {}):
        supposed = Hand.model_construct(
            dealer=record.dealer,
            turn_up=record.turn_up,
            deal=cards,
            kitty=record.kitty if cards else [],
            moves=moves,
            summary=contract,
        )
        attempts.append(HandReplay(hand.walk.auction.table, hand.game, supposed, hand.number))
        if attempts[-1].walk.is_complete:
            break
    best = max(attempts, key=lambda attempt: attempt.walk.followed)
    deduced = {card.card for cards in deal.held.values() for card in cards if card.status == "deduced"}
    return [_still_deduced(frame, deduced) for frame in frames_of(best)[branch:]]


def _still_deduced(frame: Frame, deduced: set[str]) -> Frame:
    held = {
        seat: [
            card._replace(status="deduced") if card.card in deduced and card.status == "recorded" else card
            for card in cards
        ]
        for seat, cards in frame.held.items()
    }
    return replace(frame, held=held)
