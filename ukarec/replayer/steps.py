"""Immutable snapshots of the table, made only for a caller who asks."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, repeat
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from ukarec.engine.play import Play
from ukarec.engine.state import HandState
from ukarec.model.cards import BIT, SEATS, indexes, only_seat, seat_name, spelling_of
from ukarec.model.findings import Finding
from ukarec.model.moves import Move
from ukarec.replayer import drawing
from ukarec.replayer.held_cards import HeldCard, HeldCards
from ukarec.replayer.options import knowledge_of, legal_moves_after

if TYPE_CHECKING:
    from ukarec.replayer.hand import HandReplay


class PlayedCard(NamedTuple):
    """A card on the table, the move that played it, and how it is known: `recorded`, `deduced` or `unknown`."""

    seat: str
    card: str
    move: int
    status: str


@dataclass(frozen=True)
class Step:
    """The table after one move of a hand. Move 0 is the deal."""

    hand: int
    move: int
    #: The move just made, or None at the deal.
    text: str | None
    #: `bidding`, `exchange`, `play` or `over`.
    phase: str
    turn: str | None
    dealer: str | None
    turn_up: str | None
    trump: str | None
    maker: str | None
    sitting_out: tuple[str, ...]
    #: What each seat holds, with the benefit of everything the hand's record shows later.
    cards: Mapping[str, tuple[HeldCard, ...]]
    #: The trick in progress or just finished: its number (0 before the lead), its cards and its winner.
    trick: int
    table: tuple[PlayedCard, ...]
    trick_winner: str | None
    tricks_won: MappingProxyType[str, int]
    findings: tuple[Finding, ...]
    _source: "HandReplay" = field(repr=False, compare=False)

    def legal_moves(self) -> list[str]:
        """The moves the rules allow next. Where cards are unknown: every move that the record does not rule out."""
        return legal_moves_after(self._source, self.move)

    def to_dict(self) -> dict[str, Any]:
        """The step as `replay --format json` prints it."""
        return {
            "hand": self.hand,
            "move": self.move,
            "text": self.text,
            "phase": self.phase,
            "turn": self.turn,
            "dealer": self.dealer,
            "turn_up": self.turn_up,
            "trump": self.trump,
            "maker": self.maker,
            "sitting_out": list(self.sitting_out),
            "cards": {
                seat: [{"card": card, "status": status} for card, status in cards] for seat, cards in self.cards.items()
            },
            "trick": self.trick,
            "table": [
                {"seat": seat, "card": card, "move": move, "status": status} for seat, card, move, status in self.table
            ],
            "trick_winner": self.trick_winner,
            "tricks_won": self.tricks_won.copy(),
            "findings": [finding.to_dict() for finding in self.findings],
        }

    def _repr_html_(self) -> str | None:
        return drawing.step_drawer(self._source, self.move) if drawing.step_drawer else None


@lru_cache(maxsize=8192)
def _played_card(move: Move, number: int) -> PlayedCard:
    card, status = move.cards[0], "recorded"
    if not BIT[card]:
        card, status = (spelling_of(move.bit), "deduced") if move.bit else (card, "unknown")
    return PlayedCard(SEATS[move.seat], card, number, status)


def _trick(play: Play, start: int) -> tuple[PlayedCard, ...]:
    """The cards that stand in the trick which begins at this position."""
    stop = start + play.seating.size
    cards = tuple(map(_played_card, play.cards[start:stop], play.numbers[start:stop]))
    return tuple(card for at, card in enumerate(cards, start) if at not in play.holes) if play.holes else cards


def tricks_of(state: "HandState | HandReplay") -> list[tuple[PlayedCard, ...]]:
    """The cards that stand in each trick, in the order played."""
    play = state.play
    return [_trick(play, start) for start in range(0, len(play.cards), play.seating.size)] if play else []


@lru_cache(maxsize=8192)
def tally(
    sides: tuple[str, ...], so_far: tuple[int, ...], at_the_end: tuple[int, ...]
) -> tuple[str | None, MappingProxyType[str, int]]:
    """Who won the last finished trick, and each side's tricks. A later lead can tell who won one left open."""
    later = chain(at_the_end, repeat(0))
    winners = [only_seat(seats & told or seats) for seats, told in zip(so_far, later, strict=False)]
    won = {side: sum(bool(seat and seat in side) for seat in winners) for side in sides}
    return winners[-1] if winners else None, MappingProxyType(won)


def steps_with_states(hand: "HandReplay") -> Iterator[tuple[Step, HandState]]:
    """Each step of a hand, with the engine's state at it, which is good only until the next is asked for."""
    return iter(()) if hand.record.gap else _steps(hand, enumerate(hand.states()))


def last_step(hand: "HandReplay") -> Step:
    return next(_steps(hand, [(hand.followed, hand.state_after(hand.followed))]))[0]


def _findings_at(hand: "HandReplay", move: int) -> tuple[Finding, ...]:
    """The last step also takes those of no move, and of moves that could not be followed."""
    if move == hand.followed:
        return tuple(finding for finding in hand.findings if not 0 < (finding.move or 0) < move)
    return tuple(finding for finding in hand.findings if finding.move == move)


def _steps(hand: "HandReplay", states: Iterable[tuple[int, HandState]]) -> Iterator[tuple[Step, HandState]]:
    """Each step starts from the members of the last, since the auction and the tricks won seldom change."""
    record, held = hand.record, HeldCards(hand, knowledge_of(hand)[1])
    at_the_end = hand.play.winners if hand.play else []
    members: dict[str, Any] = {"hand": hand.number, "dealer": hand.dealer, "turn_up": record.turn_up, "_source": hand}
    members |= {"trick": 0, "table": (), "trick_winner": None, "findings": ()}
    auction = trump = winners = winner = None
    for move, state in states:
        if state.auction is not auction:
            auction, trump = state.auction, state.trump
            sitting_out = tuple(SEATS[seat] for seat in indexes(auction.sitting_out))
            members.update(trump=trump, maker=seat_name(auction.maker), sitting_out=sitting_out)
        play = state.play
        if (so_far := play.winners if play else []) != winners:
            winners = so_far.copy()
            winner, members["tricks_won"] = tally(hand.table.sides, tuple(winners), tuple(at_the_end[: len(winners)]))
        if play:
            members["trick"] = begun = play.tricks_begun
            members["table"] = _trick(play, (begun - 1) * play.seating.size) if begun else ()
            members["trick_winner"] = winner if len(so_far) == begun else None
        if hand.findings:
            members["findings"] = _findings_at(hand, move)
        members["move"], members["text"] = move, record.moves[move - 1] if move else None
        members["phase"] = "over" if hand.unplayed and move == hand.followed else state.phase
        members["turn"] = seat_name(state.turn)
        members["cards"] = MappingProxyType(held.after(move, state.on_table, trump))
        # A frozen dataclass would set its members one by one, which takes a tenth of the time of a step.
        vars(step := object.__new__(Step)).update(members)
        yield step, state
