"""The table at each step of a hand, as frames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ukarec.engine.auction import YES
from ukarec.engine.state import HandState
from ukarec.engine.table import HAND_SIZE
from ukarec.model.cards import BIT, SEATS, SUIT_NAMES, UNKNOWN, card_label, only_seat, seat_name
from ukarec.model.findings import Evidence
from ukarec.model.moves import BIDS, CARD_PLAY_VERBS, Move, describe_move, parse_move
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.held_cards import HeldCard
from ukarec.replayer.knowledge.holding import TICKS_PER_MOVE, Holding
from ukarec.replayer.options import knowledge_of
from ukarec.replayer.steps import PlayedCard, Step, steps_with_states, tricks_of

_SPOKEN = {
    "pass": "Pass", "order": "Pick it up", "call": "{suit}", "defend": "Defends alone", "swap": "Swaps",
    "redeal": "Redeal", "misdeal": "Misdeal", "claim": "Claims {count}", "concede": "Concedes",
}  # fmt: skip
_UNSEEN = {
    "swap": "swapped three cards for the kitty",
    "discard": "discarded a card face down",
    "give": "gave a card face down",
}


class ShownCard(NamedTuple):
    """A card to draw. `status` is a HeldCard's, or `hidden` from the viewer. `role` is `fault`, `proof` or empty."""

    seat: str
    card: str
    status: str
    role: str = ""
    won: bool = False
    #: The move that played it.
    move: int | None = None


class FaultMark(NamedTuple):
    """The move at which something went wrong, who is at fault, and the cards that prove it."""

    move: int | None
    seat: str | None
    evidence: tuple[Evidence, ...]


Shown = tuple[ShownCard, ...]
Marks = tuple[FaultMark, ...]


@dataclass(frozen=True)
class Frame:
    """One picture of the table. Text that does not apply yet is empty."""

    caption: str
    held: dict[str, Shown] = field(default_factory=dict)
    #: Every trick begun so far. The last lies on the table.
    tricks: list[Shown] = field(default_factory=list)
    tricks_won: dict[str, int] | None = None
    #: What each seat last said or did before the lead.
    said: dict[str, str] = field(default_factory=dict)
    turn: str = ""
    sitting_out: str = ""
    #: `up`, `down` or `taken`.
    turn_up: str = ""
    #: A suit, `NT`, or `?` when trump was made but not recorded.
    trump: str = ""
    maker: str = ""
    alone: bool = False
    lone_defender: str = ""
    #: The numbers of the tricks whose first card need not have been the lead.
    unknown_leads: Sequence[int] = ()


def move_clause(names: Mapping[str, str], text: str, viewer: str | None = None) -> str:
    """A move as a clause: `Ben played 9♦`."""
    move = parse_move(text)
    action = describe_move(move)
    if set(move.cards) == {UNKNOWN} and (viewer or move.verb == "swap"):
        action = _UNSEEN.get(move.verb, action)
    return f"{names[text[0]]} {action}"


def frames_of(hand: HandReplay, marks: Sequence[FaultMark] = (), viewer: str | None = None) -> list[Frame]:
    """A frame for the deal and for each move followed. A `viewer` sees only the backs of the others' cards."""
    holdings = knowledge_of(hand)[1] if viewer else {}
    frames, names = [], hand.game.seat_labels()
    said: dict[str, Move] = {}
    for step, state in steps_with_states(hand):
        auction = state.auction
        if step.text:
            said = _said_after(said, parse_move(step.text), len(hand.table.seats))
        so_far = tuple(mark for mark in marks if min(mark.move or 0, hand.followed) <= step.move)
        tricks = _tricks(state, step, so_far)
        turned_down = auction.in_round_two or auction.trump
        frame = Frame(
            caption=_caption(hand, names, step, viewer),
            held=_held(step, viewer, holdings, so_far, tricks) if hand.game.rules.has_card_play else {},
            tricks=tricks,
            tricks_won=dict(step.tricks_won) if hand.record.moves else None,
            said={seat: _spoken(move) for seat, move in said.items()},
            turn=(step.turn or "") if step.move < len(hand.record.moves) else "",
            sitting_out="".join(step.sitting_out),
            turn_up="taken" if auction.picked_up == YES else "down" if turned_down else "up",
            trump=auction.trump,
            maker=step.maker or "",
            alone=auction.alone,
            lone_defender=seat_name(auction.lone_defender) or "",
            unknown_leads=hand.record.inspection.unknown_leads if hand.record.inspection else (),
        )
        frames.append(frame)
    return frames


def _held(
    step: Step, viewer: str | None, holdings: dict[int, Holding], marks: Marks, tricks: list[Shown]
) -> dict[str, Shown]:
    return {
        seat: _backs(seat, holdings.get(SEATS.index(seat)), step.move, tricks)
        if viewer and seat != viewer
        else _shown_hand(seat, cards, marks)
        for seat, cards in step.cards.items()
    }


# Most hands and tricks are the same in one frame as in the last.
@lru_cache(maxsize=64)
def _shown_hand(seat: str, cards: tuple[HeldCard, ...], marks: Marks) -> Shown:
    return tuple(ShownCard(seat, card, status, _proof(marks, card)) for card, status in cards)


@lru_cache(maxsize=64)
def _shown_trick(cards: tuple[PlayedCard, ...], winner: str | None, marks: Marks) -> Shown:
    faults = {(mark.move, mark.seat) for mark in marks}
    shown = []
    for seat, card, move, status in cards:
        role = "fault" if (move, seat) in faults else _proof(marks, card, move)
        shown.append(ShownCard(seat, card, status, role, seat == winner, move))
    return tuple(shown)


def _backs(seat: str, holding: Holding | None, move: int, tricks: list[Shown]) -> Shown:
    played = sum(card.seat == seat for trick in tricks for card in trick)
    size = holding.size(move * TICKS_PER_MOVE) if holding else HAND_SIZE - played
    return (ShownCard(seat, UNKNOWN, "hidden"),) * size


def _said_after(said: dict[str, Move], move: Move, players: int) -> dict[str, Move]:
    """The move to show beside each seat. The table is cleared by a new round of bidding and by the play."""
    opens_round_two = move.verb in BIDS and sum(last.verb == "pass" for last in said.values()) == players
    kept = {} if opens_round_two or move.verb in CARD_PLAY_VERBS else said
    return kept | {SEATS[move.seat]: move} if move.verb in _SPOKEN else kept


def _spoken(move: Move) -> str:
    words = _SPOKEN[move.verb].format(suit=SUIT_NAMES.get(move.act.suit, "calls").capitalize(), count=move.count)
    return words + (", alone" if move.verb in BIDS and move.act.alone else "")


def _proof(marks: Marks, card: str, move: int | None = None) -> str:
    """`proof` for a card that a mark cites. A partly known one is told by its move, as many are spelled alike."""
    for mark in marks:
        for proof in mark.evidence:
            if (proof.move == move and move is not None) or (proof.card == card and BIT[card]):
                return "proof"
    return ""


def _tricks(state: HandState, step: Step, marks: Marks) -> list[Shown]:
    winners = dict(enumerate(map(only_seat, state.play.winners if state.play else ()), 1))
    if step.trick_winner:
        winners[step.trick] = step.trick_winner
    return [_shown_trick(trick, winners.get(number), marks) for number, trick in enumerate(tricks_of(state), 1)]


def _caption(hand: HandReplay, names: Mapping[str, str], step: Step, viewer: str | None) -> str:
    turn_up = hand.record.turn_up
    if step.text:
        finishes_trick = step.trick_winner and any(card.move == step.move for card in step.table)
        won = f" {names[step.trick_winner or '']} won trick {step.trick}." if finishes_trick else ""
        return f"{move_clause(names, step.text, viewer)}.{won}"
    dealt = f"{names[step.dealer]} dealt" if step.dealer else "The cards were dealt"
    turned = f". The turn-up is {card_label(turn_up)}" if turn_up and turn_up != UNKNOWN else ""
    return f"{dealt}{turned}." + ("" if hand.record.moves else " The play was not recorded.")
