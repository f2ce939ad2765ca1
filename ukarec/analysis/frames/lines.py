"""An alternative line as frames. It goes through the engine for its turns and tricks, and is never judged."""

from dataclasses import replace

from ukarec.analysis.frames.table import Frame, ShownCard, frames_of
from ukarec.model.cards import BIT
from ukarec.model.record import Hand, Line
from ukarec.replayer.hand import HandReplay


def line_frames(hand: HandReplay, deal: Frame, line: Line) -> list[Frame]:
    """The table where the line branches off, then after each of its moves that can be followed. It may be empty."""
    record, branch = hand.record, line.move - 1
    if branch > hand.followed:
        return []
    # The real play shows cards that the line never reaches, but a line may suppose other cards than those.
    shown = {
        seat: [card.card for card in cards if BIT[card.card] and card.status != "maybe"]
        for seat, cards in deal.held.items()
    }
    bidding_is_told = hand.auction.round and record.turn_up
    contract = None if bidding_is_told or not record.summary else record.summary.model_copy(update={"outcome": None})
    moves = [*record.moves[:branch], *line.moves]
    attempts = []
    for cards in (shown, record.deal, {}):
        kitty = record.kitty if cards else []
        supposed = Hand.model_construct(
            dealer=record.dealer, turn_up=record.turn_up, deal=cards, kitty=kitty, moves=moves, summary=contract
        )
        attempts.append(HandReplay(hand.table, hand.game, supposed, hand.number))
        if attempts[-1].is_complete:
            break
    best = max(attempts, key=lambda attempt: attempt.followed)
    deduced = {card.card for cards in deal.held.values() for card in cards if card.status == "deduced"}
    return [_still_deduced(frame, deduced) for frame in frames_of(best)[branch:]]


def _still_deduced(frame: Frame, deduced: set[str]) -> Frame:
    def marked(card: ShownCard) -> ShownCard:
        return card._replace(status="deduced") if card.card in deduced and card.status == "recorded" else card

    return replace(frame, held={seat: tuple(map(marked, cards)) for seat, cards in frame.held.items()})
