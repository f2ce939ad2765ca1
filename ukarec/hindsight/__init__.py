"""Best play from any point of a recorded hand, over every deal that fits when cards are unknown."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ukarec.cards import CARDS, NOBODY, SEATS, bits, spelling_of
from ukarec.engine.play import Play
from ukarec.engine.table import Points, hand_points
from ukarec.errors import UkarecError, counted
from ukarec.hindsight.positions import Position, Positions
from ukarec.knowledge.holding import TICKS_PER_MOVE
from ukarec.replayer.hand import HandReplay
from ukarec.solver import Solver


@dataclass(frozen=True)
class Solution:
    """The makers' total tricks under best play by all, from after one move."""

    hand: int
    move: int
    #: The fewest and the most over the deals that fit. None when there is nothing to solve.
    trick_range: tuple[int, int] | None = None
    #: Why there is no single answer.
    reason: str | None = None
    turn: str | None = None
    #: For each card that `turn` may play or discard, the makers' total. Empty unless the cards are known.
    cards: dict[str, int] = field(default_factory=dict)
    #: One way that best play goes, as moves.
    line: tuple[str, ...] = ()

    @property
    def maker_tricks(self) -> int | None:
        return self.trick_range[0] if self.trick_range and self.trick_range[0] == self.trick_range[1] else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "hand": self.hand,
            "move": self.move,
            "maker_tricks": self.maker_tricks,
            "trick_range": self.trick_range and list(self.trick_range),
            "reason": self.reason,
            "turn": self.turn,
            "cards": self.cards,
            "line": list(self.line),
        }


class Mistake(NamedTuple):
    """A legal card that cost its side tricks against best play, and the cards that would not have."""

    move: int
    seat: str
    card: str
    tricks: int
    points: int
    better: tuple[str, ...]


class Hindsight:
    def __init__(self, hand: HandReplay) -> None:
        self.hand, self.walk, self.auction = hand, hand.walk, hand.walk.auction
        self.positions = Positions(hand)
        self.seating, self.before_lead = self.positions.seating, self.positions.before_lead
        self.solver = Solver(self.seating)

    @cached_property
    def obstacle(self) -> str | None:
        """Why no point of the hand can be solved."""
        if self.hand.unplayed or self.hand.record.gap:
            return "the hand was not played" if self.hand.unplayed else "the hand was not recorded"
        if not (self.positions.is_played_out or self.positions.holdings):
            return "the cards as recorded are impossible"
        if self.walk.trump is None or self.auction.maker == NOBODY:
            return "the record does not say who made what trump"
        if self.seating.first_leader == NOBODY and not self.walk.play:
            return "the record does not say who dealt"
        return None

    def points_of(self, solution: Solution) -> Points | None:
        """What best play scores, if that is the same all through its range."""
        auction, (least, most) = self.auction, solution.trick_range or (1, 0)
        outcomes = {
            hand_points(auction.table, auction.maker, tricks, auction.alone, auction.lone_defender)
            for tricks in range(least, most + 1)
        }
        return outcomes.pop() if len(outcomes) == 1 else None

    def solve(self, move: int | None = None, with_line: bool = True) -> Solution:
        """From a move in the bidding, the call and any swap or gift stand as recorded, and the discard is chosen."""
        move, number = self.before_lead if move is None else move, self.hand.number
        if not 0 <= move <= len(self.walk.moves):
            raise UkarecError(f"There is no move {move}: hand {number} has {counted(len(self.walk.moves), 'move')}.")
        if self.obstacle or move > self.walk.followed:
            return Solution(number, move, reason=self.obstacle or f"the record fails at move {self.walk.followed + 1}")
        upto = max(move, self.before_lead)
        if self.walk.play and self.walk.play.claim:
            upto = min(upto, self.walk.moves.index(self.walk.play.claim))
        play = self.walk.up_to(upto).play or Play(self.seating)
        if play.holes:
            return Solution(number, move, reason="a card that was taken back has not been replaced yet")
        discard = self._discard_after(move)
        time = max(upto * TICKS_PER_MOVE, self.walk.lead_move * TICKS_PER_MOVE - 1)
        positions = self.positions.at(play, time, discard)
        if positions is None:
            return Solution(
                number, move, self.positions.bounds(play, time), self.positions.why_unknown(time, too_many=True)
            )
        turns = {self.auction.dealer if discard else self.solver.turn(at.leader, at.trick) for at in positions}
        values = [self._card_values(at, discard) if len(positions) == 1 or discard else {} for at in positions]
        totals = [self._total(at, cards, min(turns)) for at, cards in zip(positions, values, strict=True)]
        span = min(totals), max(totals)
        if len(positions) > 1:
            return Solution(number, move, span, self.positions.why_unknown(time) if span[0] < span[1] else None)
        [at], [cards] = positions, values
        line = self.solver.best_line(at.hands, at.leader, at.trick) if with_line and not discard else []
        turn = SEATS[min(turns)] if cards else None
        return Solution(
            number, move, span, None, turn, cards, tuple(f"{SEATS[seat]} play {CARDS[i]}" for seat, i in line)
        )

    def _discard_after(self, move: int) -> int:
        """The move of the dealer's discard, if it is still to come and is all that the dealer has left to choose."""
        number = next((number for number, kind in self.walk.exchanges if kind == "discard"), 0)
        plays = self.auction.dealer != NOBODY and self.seating.active >> self.auction.dealer & 1
        return number if number > move and plays and self.auction.giver == NOBODY else 0

    def _total(self, at: Position, cards: dict[str, int], turn: int) -> int:
        if cards:
            return (max if self.seating.makers >> turn & 1 else min)(cards.values())
        return at.won + self.solver.value(at.hands, at.leader, at.trick)

    def _card_values(self, at: Position, discard: int) -> dict[str, int]:
        if not discard:
            values = self.solver.card_values(at.hands, at.leader, at.trick)
            return {CARDS[index]: at.won + value for index, value in values.items()}
        dealer, hands = self.auction.dealer, list(at.hands)
        kept = (
            0
            if self.auction.table.rules.discard_turn_up or not self.hand.record.turn_up
            else self.positions.seen.turn_up
        )
        cards = {}
        for card in bits(at.hands[dealer] & ~kept or at.hands[dealer]):
            hands[dealer] = at.hands[dealer] ^ card
            cards[spelling_of(card)] = self.solver.value(hands, at.leader)
        return cards

    def mistakes(self) -> Iterator[Mistake]:
        table = self.auction.table
        for number, move in enumerate(self.walk.moves[: self.walk.followed], 1):
            if move.verb != "play" and number != self._discard_after(0):
                continue
            before, card = self.solve(number - 1, with_line=False), spelling_of(move.mask)
            best, got = before.maker_tricks, before.cards.get(card)
            if before.turn == SEATS[move.seat] and best is not None and got is not None and got != best:
                worth = [table.hand_value(n, self.auction.alone, self.auction.lone_defender) for n in (best, got)]
                better = tuple(other for other, value in before.cards.items() if value == best)
                yield Mistake(number, SEATS[move.seat], card, abs(best - got), abs(worth[0] - worth[1]), better)

    @property
    def cards_are_known(self) -> bool:
        return not self.obstacle and (
            self.positions.is_played_out or not any(self.positions.open_counts(self.positions.seen.lead_time).values())
        )


def solve(hand: HandReplay, move: int | None = None) -> Solution:
    """Best play with all cards on view, from after `move` (default: before the first lead)."""
    return Hindsight(hand).solve(move)


def mistakes(hand: HandReplay) -> list[Mistake] | None:
    """Each legal card that gave away a trick against best play, or None when the cards are not all known."""
    hindsight = Hindsight(hand)
    return list(hindsight.mistakes()) if hindsight.cards_are_known and hand.walk.play else None
