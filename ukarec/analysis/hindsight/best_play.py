"""Best play from any point of a recorded hand, over every deal that fits when cards are unknown."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from ukarec.analysis.hindsight.positions import OpenPosition, Positions
from ukarec.engine.play import Play
from ukarec.engine.solver import Solver
from ukarec.engine.table import Points, hand_points
from ukarec.model.cards import CARDS, MASK, NOBODY, SEATS, bits, spelling_of
from ukarec.model.errors import UkarecError, counted
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.knowledge.holding import TICKS_PER_MOVE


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
    """Solves one hand from any of its moves, sharing the work between calls."""

    def __init__(self, hand: HandReplay) -> None:
        self.hand, self.auction = hand, hand.auction
        self.positions = Positions(hand)
        self.seating, self.before_lead = self.positions.seating, self.positions.before_lead

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.seating)

    @cached_property
    def obstacle(self) -> str | None:
        """Why no point of the hand can be solved."""
        if self.hand.unplayed or self.hand.record.gap:
            return "the hand was not played" if self.hand.unplayed else "the hand was not recorded"
        if not self.hand.table.rules.has_card_play:
            return "six-handed play is not recorded or solved"
        if self.hand.play and (tricks := self.hand.play.seating.unknown_leads):
            return f"the record does not say who led trick {tricks[0] + 1}"
        if not (self.positions.is_played_out or self.positions.holdings):
            return "the cards as recorded are impossible"
        if self.hand.trump is None or self.auction.maker == NOBODY:
            return "the record does not say who made what trump"
        if self.seating.first_leader == NOBODY and not self.hand.play:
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
        """Best play from after `move`. The call and any swap or gift stand, but a discard to come is chosen afresh."""
        move, number = self.before_lead if move is None else move, self.hand.number
        if not 0 <= move <= len(self.hand.moves):
            raise UkarecError(f"There is no move {move}: hand {number} has {counted(len(self.hand.moves), 'move')}.")
        if self.obstacle or move > self.hand.followed:
            return Solution(number, move, reason=self.obstacle or f"the record fails at move {self.hand.followed + 1}")
        upto = max(move, self.before_lead)
        if self.hand.play and self.hand.play.claim:
            upto = min(upto, self.hand.moves.index(self.hand.play.claim))
        play = self.hand.state_after(upto).play or Play(self.seating)
        if play.holes:
            return Solution(number, move, reason="a card that was taken back has not been replaced yet")
        discard = self._discard_after(move)
        time = max(upto * TICKS_PER_MOVE, self.hand.opening.lead_move * TICKS_PER_MOVE - 1)
        positions = self.positions.at(play, time, discard)
        if positions is None:
            why = self.positions.why_unknown(time, too_many=True)
            return Solution(number, move, self.positions.bounds(play, time), why)
        return self._solve_all(positions, move, time, discard, with_line)

    def _solve_all(
        self, positions: list[OpenPosition], move: int, time: int, discard: int, with_line: bool
    ) -> Solution:
        """The range over these positions, with each card's value and a best line if there is only one."""
        number = self.hand.number
        turns = {
            self.auction.dealer if discard else self.solver.turn(at.hands, at.leader, at.trick) for at in positions
        }
        values = [self._card_values(at, discard) if len(positions) == 1 or discard else {} for at in positions]
        totals = [self._total(at, cards, min(turns)) for at, cards in zip(positions, values, strict=True)]
        span = min(totals), max(totals)
        if len(positions) > 1:
            return Solution(number, move, span, self.positions.why_unknown(time) if span[0] < span[1] else None)
        [at], [cards] = positions, values
        line = self.solver.best_line(at.hands, at.leader, at.trick) if with_line and not discard else []
        moves = tuple(f"{SEATS[seat]} play {CARDS[index]}" for seat, index in line)
        return Solution(number, move, span, None, SEATS[min(turns)] if cards else None, cards, moves)

    def _discard_after(self, move: int) -> int:
        """The move of the dealer's discard, if it is still to come and is all that the dealer has left to choose."""
        number = next((number for number, kind in self.hand.opening.exchanges if kind == "discard"), 0)
        plays = self.auction.dealer != NOBODY and self.seating.active >> self.auction.dealer & 1
        return number if number > move and plays and self.auction.giver == NOBODY else 0

    def _total(self, at: OpenPosition, cards: dict[str, int], turn: int) -> int:
        if cards:
            return (max if self.seating.makers >> turn & 1 else min)(cards.values())
        return at.won + self.solver.value(at.hands, at.leader, at.trick)

    def _card_values(self, at: OpenPosition, discard: int) -> dict[str, int]:
        if not discard:
            values = self.solver.card_values(at.hands, at.leader, at.trick)
            return {CARDS[index]: at.won + value for index, value in values.items()}
        dealer, hands = self.auction.dealer, list(at.hands)
        turn_up = self.hand.record.turn_up
        kept = MASK[turn_up] if turn_up and not self.hand.table.rules.discard_turn_up else 0
        cards = {}
        for card in bits(at.hands[dealer] & ~kept or at.hands[dealer]):
            hands[dealer] = at.hands[dealer] ^ card
            cards[spelling_of(card)] = self.solver.value(hands, at.leader)
        return cards

    def _suspects(self) -> list[int]:
        """The moves that may be mistakes. With every card played, one pass finds those that changed the result."""
        hand, discard = self.hand, self._discard_after(0)
        plays = [number for number, move in enumerate(hand.moves[: hand.followed], 1) if move.verb == "play"]
        if self.positions.is_played_out and hand.played_in_order:
            cards = [hand.moves[number - 1].index for number in plays]
            values = self.solver.values_along(hand.played_in_order, self.seating.first_leader, cards)
            plays = [number for number, (before, after) in zip(plays, pairwise(values), strict=True) if before != after]
        return [discard, *plays] if discard else plays

    def mistakes(self) -> Iterator[Mistake]:
        table = self.hand.table
        for number in self._suspects():
            move = self.hand.moves[number - 1]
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
    return list(hindsight.mistakes()) if hindsight.cards_are_known and hand.play else None
