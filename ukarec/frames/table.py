"""The table at each step of a hand, as frames."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ukarec.cards import BIT, SEATS, SUIT_NAMES, UNKNOWN, card_label
from ukarec.engine.auction import YES
from ukarec.engine.table import HAND_SIZE
from ukarec.findings import Evidence
from ukarec.knowledge.holding import TICKS_PER_MOVE
from ukarec.moves import BIDS, CARD_PLAY_VERBS, Move, describe_move, parse_move
from ukarec.record import Game
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.steps import Step, knowledge_of, tricks_of
from ukarec.replayer.walk import Walk


class ShownCard(NamedTuple):
    """A card to draw. `status` is a HeldCard's, or `hidden` from the viewer. `role` is `fault`, `proof` or empty."""

    seat: str
    card: str
    status: str
    role: str = ""
    won: bool = False
    #: The move that played it.
    move: int | None = None


class Mark(NamedTuple):
    """The move at which something went wrong, who is at fault, and the cards that prove it."""

    move: int | None
    seat: str | None
    evidence: Sequence[Evidence]


@dataclass(frozen=True)
class Frame:
    """One picture of the table. Text that does not apply yet is empty."""

    caption: str
    held: dict[str, list[ShownCard]] = field(default_factory=dict)
    #: Every trick begun so far. The last lies on the table.
    tricks: list[list[ShownCard]] = field(default_factory=list)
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


def did(game: Game, text: str, viewer: str | None = None) -> str:
    """A move as a clause: `Ben played 9♦`."""
    move = parse_move(text)
    action = describe_move(move)
    if move.cards and set(move.cards) == {UNKNOWN}:
        if move.verb == "swap":
            action = "swapped three cards for the kitty"
        elif viewer and move.verb in ("discard", "give"):
            action = action.replace("an unrecorded card", "a card face down")
    return f"{game.seat_label(text[0])} {action}"


def frames_of(hand: HandReplay, marks: Iterable[Mark] = (), viewer: str | None = None) -> list[Frame]:
    """A frame for the deal and for each move followed. A `viewer` sees only the backs of the others' cards."""
    return list(_frames(hand, list(marks), viewer))


def _frames(hand: HandReplay, marks: list[Mark], viewer: str | None) -> Iterator[Frame]:
    holdings = knowledge_of(hand)[1] if viewer else {}
    said: dict[str, str] = {}
    for step in hand.steps():
        state = hand.walk.up_to(step.move)
        if step.text:
            said = _said_after(said, parse_move(step.text), state)
        so_far = [mark for mark in marks if min(mark.move or 0, hand.walk.followed) <= step.move]
        tricks = _tricks(state, step, so_far)
        held = {
            seat: [ShownCard(seat, card, status, _proof(so_far, card)) for card, status in cards]
            for seat, cards in step.cards.items()
        }
        for seat in held if viewer else ():
            if seat != viewer:
                holding = holdings.get(SEATS.index(seat))
                played = sum(card.seat == seat for trick in tricks for card in trick)
                size = holding.size(step.move * TICKS_PER_MOVE) if holding else HAND_SIZE - played
                held[seat] = [ShownCard(seat, UNKNOWN, "hidden")] * size
        auction = state.auction
        turned_down = auction.in_round_two or auction.trump
        yield Frame(
            caption=_caption(hand, step, viewer),
            held=held,
            tricks=tricks,
            tricks_won=dict(step.tricks_won) if hand.record.moves else None,
            said=said,
            turn=(step.turn or "") if step.move < len(hand.record.moves) else "",
            sitting_out="".join(step.sitting_out),
            turn_up="taken" if auction.picked_up == YES else "down" if turned_down else "up",
            trump=auction.trump,
            maker=step.maker or "",
            alone=auction.alone,
        )


def _said_after(said: dict[str, str], move: Move, state: Walk) -> dict[str, str]:
    if move.verb in ("claim", "concede"):
        return {SEATS[move.seat]: f"Claims {move.count}" if move.verb == "claim" else "Concedes"}
    if move.verb in CARD_PLAY_VERBS:
        return {}
    words = {
        "pass": "Pass",
        "order": "Pick it up",
        "call": SUIT_NAMES.get(move.act.suit, "calls").capitalize(),
        "defend": "Defends alone",
        "swap": "Swaps",
        "redeal": "Redeal",
        "misdeal": "Misdeal",
    }.get(move.verb)
    if words is None:
        return said
    opens_round_two = move.verb in BIDS and list(said.values()).count("Pass") == len(state.auction.table.seats)
    alone = ", alone" if move.verb in BIDS and move.act.alone else ""
    return ({} if opens_round_two else said) | {SEATS[move.seat]: words + alone}


def _proof(marks: list[Mark], card: str, move: int | None = None) -> str:
    """`proof` for a card that a mark cites. A partly known one is told by its move, as many are spelled alike."""
    cited = (
        (proof.move == move and move is not None) or (proof.card == card and bool(BIT[card]))
        for mark in marks
        for proof in mark.evidence
    )
    return "proof" if any(cited) else ""


def _tricks(state: Walk, step: Step, marks: list[Mark]) -> list[list[ShownCard]]:
    faults = {(mark.move, mark.seat) for mark in marks}
    winners = dict(enumerate(state.play.winners if state.play else (), 1))
    if step.trick_winner:
        winners[step.trick] = 1 << SEATS.index(step.trick_winner)
    return [
        [
            ShownCard(
                seat,
                card,
                status,
                "fault" if (move, seat) in faults else _proof(marks, card, move),
                winners.get(number) == 1 << SEATS.index(seat),
                move,
            )
            for seat, card, move, status in trick
        ]
        for number, trick in enumerate(tricks_of(state), 1)
    ]


def _caption(hand: HandReplay, step: Step, viewer: str | None) -> str:
    game, turn_up = hand.game, hand.record.turn_up
    if step.text:
        finishes_trick = step.trick_winner and any(card.move == step.move for card in step.table)
        won = f" {game.seat_label(step.trick_winner or '')} won trick {step.trick}." if finishes_trick else ""
        return f"{did(game, step.text, viewer)}.{won}"
    dealt = f"{game.seat_label(step.dealer)} dealt" if step.dealer else "The cards were dealt"
    turned = f". The turn-up is {card_label(turn_up)}" if turn_up and turn_up != UNKNOWN else ""
    return f"{dealt}{turned}." + ("" if hand.record.moves else " The play was not recorded.")
