"""Best play from any point of a recorded hand, over every deal that fits when cards are unknown."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import comb
from typing import Any, NamedTuple

from ukarec.cards import ANY_CARD, CARDS, NOBODY, SEATS, bits, indexes, spelling_of
from ukarec.engine.play import Play, seating_of
from ukarec.engine.table import TRICKS, Points, hand_points
from ukarec.errors import UkarecError, counted, listed
from ukarec.knowledge.deals import Condition, Deals, Lacks, SearchLimit, Stay, Stays
from ukarec.knowledge.gather import Seen
from ukarec.knowledge.holding import TICKS_PER_MOVE, Holding
from ukarec.moves import parse_move
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.steps import knowledge_of
from ukarec.solver import OpenTrick, Solver, sure_tricks

#: How many deals are worth solving, by the tricks left to play.
_MOST_DEALS = (8_000, 8_000, 8_000, 2_000, 600, 200)
_STEPS_PER_DEAL = 8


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


class _Position(NamedTuple):
    hands: tuple[int, ...]
    leader: int
    trick: OpenTrick
    won: int


class Hindsight:
    def __init__(self, hand: HandReplay) -> None:
        self.hand, self.walk, self.auction = hand, hand.walk, hand.walk.auction
        self.seating = seating_of(self.auction)
        self.solver = Solver(self.seating)
        self.before_lead = min(self.walk.lead_move - 1, self.walk.followed)

    @cached_property
    def _knowledge(self) -> tuple[Seen, dict[int, Holding]]:
        return knowledge_of(self.hand)

    @property
    def seen(self) -> Seen:
        return self._knowledge[0]

    @property
    def holdings(self) -> dict[int, Holding]:
        return self._knowledge[1]

    @cached_property
    def _is_played_out(self) -> bool:
        """Whether every card was played in plain view, so that nothing need be deduced."""
        play = self.walk.play
        return bool(play and self.walk.in_order and len(play.winners) == TRICKS and not self.hand.findings)

    @cached_property
    def obstacle(self) -> str | None:
        """Why no point of the hand can be solved."""
        if self.hand.unplayed or self.hand.record.gap:
            return "the hand was not played" if self.hand.unplayed else "the hand was not recorded"
        if not (self._is_played_out or self.holdings):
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
        positions = self._positions(play, time, discard)
        if positions is None:
            return Solution(number, move, self._bounds(play, time), self._unknown_cards(time, too_many=True))
        turns = {self.auction.dealer if discard else self.solver.turn(at.leader, at.trick) for at in positions}
        values = [self._card_values(at, discard) if len(positions) == 1 or discard else {} for at in positions]
        totals = [self._total(at, cards, min(turns)) for at, cards in zip(positions, values, strict=True)]
        span = min(totals), max(totals)
        if len(positions) > 1:
            return Solution(number, move, span, self._unknown_cards(time) if span[0] < span[1] else None)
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

    def _total(self, at: _Position, cards: dict[str, int], turn: int) -> int:
        if cards:
            return (max if self.seating.makers >> turn & 1 else min)(cards.values())
        return at.won + self.solver.value(at.hands, at.leader, at.trick)

    def _card_values(self, at: _Position, discard: int) -> dict[str, int]:
        if not discard:
            values = self.solver.card_values(at.hands, at.leader, at.trick)
            return {CARDS[index]: at.won + value for index, value in values.items()}
        dealer, hands = self.auction.dealer, list(at.hands)
        kept = 0 if self.auction.table.rules.discard_turn_up or not self.hand.record.turn_up else self.seen.turn_up
        cards = {}
        for card in bits(at.hands[dealer] & ~kept or at.hands[dealer]):
            hands[dealer] = at.hands[dealer] ^ card
            cards[spelling_of(card)] = self.solver.value(hands, at.leader)
        return cards

    @cached_property
    def _voids(self) -> list[Condition]:
        """That each player who did not follow suit could not, except where the record proves otherwise."""
        play, voids = self.walk.play, list[Condition]()
        for position, (move, number) in enumerate(zip(play.cards, play.numbers, strict=True) if play else ()):
            assert play
            led, time = play.led_suit(position // self.seating.size), number * TICKS_PER_MOVE
            if led and not move.mask & led and self.holdings[move.seat].could_lack(led, time):
                voids.append(Lacks(move.seat, time, led))
        return voids

    def _open_counts(self, time: int) -> dict[int, int]:
        """How many of each playing seat's cards are not known."""
        holdings = {seat: self.holdings[seat] for seat in indexes(self.seating.active)}
        return {seat: held.size(time) - held.certain_cards(time).bit_count() for seat, held in holdings.items()}

    def _positions(self, play: Play, time: int, discard: int) -> list[_Position] | None:
        """Every position that fits, or None if there are too many to solve."""
        if self._is_played_out and not discard:
            hands = [0] * 4
            for card in self.walk.moves[self.before_lead + len(play.cards) :]:
                hands[card.seat] |= card.bit
            return [self._position(play, hands)]
        counts, most = self._open_counts(time), _MOST_DEALS[TRICKS - len(play.winners)]
        discarded = self.walk.moves[discard - 1].bit if discard else ANY_CARD
        if not any(counts.values()) and discarded and all(move.bit for move in play.cards):
            hands = [self.holdings[seat].certain_cards(time) if seat in counts else 0 for seat in range(4)]
            hands[self.auction.dealer] |= discarded if discard else 0
            return [self._position(play, hands)]
        estimate, used = 1, 0
        for seat, count in counts.items():
            candidates = self.holdings[seat].possible_cards(time) & ~self.holdings[seat].certain_cards(time)
            for void in self._voids:
                candidates &= ~void.cards if void.seat == seat and void.time <= time else ANY_CARD
            estimate, used = estimate * comb(max(candidates.bit_count() - used, count), count), used + count
        for seat in counts:
            holding = self.holdings[seat]
            for loss in holding.losses:
                if loss.kind == "play" and loss.time <= time:
                    estimate *= max(holding.narrowed(loss).bit_count(), 1)
        return None if estimate > most else self._enumerate(play, time, discard, most)

    def _enumerate(self, play: Play, time: int, discard: int, most: int) -> list[_Position] | None:
        def in_hand(stay: Stay) -> bool:
            return stay.covers(time) or bool(discard and stay.loss.move == discard)

        def matters(stay: Stay) -> bool:
            return bool(self.seating.active >> stay.seat & 1) and (stay.loss.kind == "play" or in_hand(stay))

        deals = Deals(self.seen, self.holdings, most * _STEPS_PER_DEAL)
        found: dict[_Position, int] = {}
        try:
            for stays in deals.each(self._voids if deals.allow(self._voids) else [], matters):
                hands = [sum(stay.cards for stay in stays if stay.seat == seat and in_hand(stay)) for seat in range(4)]
                filled, faults = self._filled_in(play, stays)
                position = self._position(filled, hands)
                found[position] = min(faults, found.get(position, faults))
                if len(found) > most:
                    return None
        except SearchLimit:
            return None
        # An unknown card is taken to be one that leaves the play in turn and following suit, if any does.
        return [position for position, faults in found.items() if faults == min(found.values())] or None

    def _filled_in(self, play: Play, stays: Stays) -> tuple[Play, int]:
        """The play so far with its unknown cards filled in from these stays, and the faults that makes in the hand."""
        whole = self.walk.play
        if whole is None or all(move.bit for move in whole.cards):
            return play, 0
        played = {stay.loss.move: stay.cards for stay in stays}
        faults, filled, so_far = 0, Play(self.seating), Play(self.seating)
        for move, number in zip(whole.cards, whole.numbers, strict=True):
            card = parse_move(f"{SEATS[move.seat]} play {spelling_of(played.get(number, move.mask))}")
            led = filled.led_suit(len(filled.winners)) if filled.open_trick else 0
            held = sum(stay.cards for stay in stays if stay.seat == move.seat and stay.covers(number * TICKS_PER_MOVE))
            faults += (filled.check(card) is not None) + bool(held & led and not card.mask & led)
            filled.apply(card, number)
        for move, number in zip(play.cards, play.numbers, strict=True):
            so_far.apply(parse_move(f"{SEATS[move.seat]} play {spelling_of(played.get(number, move.mask))}"), number)
        return so_far, faults

    def _position(self, play: Play, hands: list[int]) -> _Position:
        leaders = play.leaders(len(play.winners))
        if leaders.bit_count() > 1 and self.walk.play and len(self.walk.play.cards) > len(play.cards):
            leaders = 1 << self.walk.play.cards[len(play.winners) * self.seating.size].seat
        won = sum(bool(winners & self.seating.makers) for winners in play.winners)
        trick = tuple((move.seat, move.index) for move in play.open_trick)
        return _Position(tuple(hands), indexes(leaders)[0], trick, won)

    def _bounds(self, play: Play, time: int) -> tuple[int, int]:
        """What can be said without solving: the tricks already won, and those that top cards must win."""
        least, most = play.maker_tricks()
        sure = [0, 0]
        for seat in () if play.open_trick else indexes(self.seating.active):
            holding, side = self.holdings[seat], self.seating.makers >> seat & 1
            held, against = holding.certain_cards(time), 0
            for other in indexes(self.seating.active & ~(1 << seat)):
                against |= self.holdings[other].possible_cards(time) & ~held
            sure[side] = max(sure[side], sure_tricks(self.seating, held, against, play.to_play == 1 << seat))
        return least + sure[1], most - sure[0]

    def _unknown_cards(self, time: int, too_many: bool = False) -> str:
        names = self.hand.game.seat_label
        missing = [f"{count} of {names(SEATS[seat])}'s" for seat, count in self._open_counts(time).items() if count]
        what = f"some cards are unknown ({listed(missing)})" if missing else "a card played or discarded is unknown"
        return f"{what}, and too many deals fit to try them all" if too_many else what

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
        return not self.obstacle and (self._is_played_out or not any(self._open_counts(self.seen.lead_time).values()))


def solve(hand: HandReplay, move: int | None = None) -> Solution:
    """Best play with all cards on view, from after `move` (default: before the first lead)."""
    return Hindsight(hand).solve(move)


def mistakes(hand: HandReplay) -> list[Mistake] | None:
    """Each legal card that gave away a trick against best play, or None when the cards are not all known."""
    hindsight = Hindsight(hand)
    return list(hindsight.mistakes()) if hindsight.cards_are_known and hand.walk.play else None
