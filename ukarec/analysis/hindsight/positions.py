"""The positions that could have stood at a point of a recorded hand, given the cards that are not known."""

from functools import cached_property
from math import comb
from typing import NamedTuple

from ukarec.engine.play import Play, seating_of
from ukarec.engine.ranking import playable
from ukarec.engine.solver import OpenTrick, sure_tricks
from ukarec.engine.table import TRICKS
from ukarec.model.cards import ANY_CARD, SEATS, indexes, spelling_of
from ukarec.model.errors import listed
from ukarec.model.moves import parse_move
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.knowledge.deals import Condition, Deals, Lacks, SearchLimit, Stay, Stays
from ukarec.replayer.knowledge.gather import Seen
from ukarec.replayer.knowledge.holding import TICKS_PER_MOVE, Holding
from ukarec.replayer.options import knowledge_of

#: How many deals are worth solving, by the tricks left to play.
_MOST_DEALS = (8_000, 8_000, 8_000, 2_000, 600, 200)
_STEPS_PER_DEAL = 8


class OpenPosition(NamedTuple):
    """Every seat's cards, the trick in progress, and the tricks that the makers have won."""

    hands: tuple[int, ...]
    leader: int
    trick: OpenTrick
    won: int


class Positions:
    def __init__(self, hand: HandReplay) -> None:
        self.hand, self.auction, self.chairs = hand, hand.auction, hand.table.chairs
        self.seating = seating_of(self.auction)
        self.before_lead = min(self.hand.opening.lead_move - 1, self.hand.followed)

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
    def is_played_out(self) -> bool:
        """Whether every card was played in plain view, so that nothing need be deduced."""
        play = self.hand.play
        return bool(play and self.hand.played_in_order and len(play.winners) == TRICKS and not self.hand.findings)

    @cached_property
    def _voids(self) -> list[Condition]:
        """That each player who did not follow suit could not, except where the record proves otherwise."""
        play, voids = self.hand.play, list[Condition]()
        for position, (move, number) in enumerate(zip(play.cards, play.numbers, strict=True) if play else ()):
            assert play
            led, time = play.led_suit(position // self.seating.size), number * TICKS_PER_MOVE
            if led and not move.mask & led and self.holdings[move.seat].could_lack(led, time):
                voids.append(Lacks(move.seat, time, led))
        return voids

    def open_counts(self, time: int) -> dict[int, int]:
        """How many of each playing seat's cards are not known."""
        holdings = {seat: self.holdings[seat] for seat in indexes(self.seating.active)}
        return {seat: held.size(time) - held.certain_cards(time).bit_count() for seat, held in holdings.items()}

    def at(self, play: Play, time: int, discard: int) -> list[OpenPosition] | None:
        """Every position that fits, or None if there are too many to solve."""
        discarded = self.hand.moves[discard - 1].bit if discard else ANY_CARD
        if self.is_played_out and discarded:
            hands = [0] * len(self.chairs)
            for card in self.hand.moves[self.before_lead + len(play.cards) :]:
                hands[card.seat] |= card.bit
            hands[self.auction.dealer] |= discarded if discard else 0
            return [self._position(play, hands)]
        counts, most = self.open_counts(time), _MOST_DEALS[TRICKS - len(play.winners)]
        if not any(counts.values()) and discarded and all(move.bit for move in play.cards):
            hands = [self.holdings[seat].certain_cards(time) if seat in counts else 0 for seat in self.chairs]
            hands[self.auction.dealer] |= discarded if discard else 0
            return [self._position(play, hands)]
        return None if self._estimate_deals(time) > most else self._enumerate(play, time, discard, most)

    def _estimate_deals(self, time: int) -> int:
        """Roughly how many ways the unknown cards could lie."""
        estimate, used = 1, 0
        for seat, count in self.open_counts(time).items():
            holding = self.holdings[seat]
            candidates = holding.possible_cards(time) & ~holding.certain_cards(time)
            for void in self._voids:
                candidates &= ~void.cards if void.seat == seat and void.time <= time else ANY_CARD
            estimate, used = estimate * comb(max(candidates.bit_count() - used, count), count), used + count
            for loss in holding.losses:
                if loss.kind == "play" and loss.time <= time:
                    estimate *= max(holding.narrowed(loss).bit_count(), 1)
        return estimate

    def _enumerate(self, play: Play, time: int, discard: int, most: int) -> list[OpenPosition] | None:
        def in_hand(stay: Stay) -> bool:
            return stay.covers(time) or bool(discard and stay.loss.move == discard)

        def matters(stay: Stay) -> bool:
            return bool(self.seating.active >> stay.seat & 1) and (stay.loss.kind == "play" or in_hand(stay))

        deals = Deals(self.seen, self.holdings, most * _STEPS_PER_DEAL)
        found: dict[OpenPosition, int] = {}
        try:
            for stays in deals.each(self._voids if deals.allow(self._voids) else [], matters):
                hands = [
                    sum(stay.cards for stay in stays if stay.seat == seat and in_hand(stay)) for seat in self.chairs
                ]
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
        whole = self.hand.play
        if whole is None or all(move.bit for move in whole.cards):
            return play, 0
        played = {stay.loss.move: stay.cards for stay in stays}
        faults, filled, so_far = 0, Play(self.seating), Play(self.seating)
        for move, number in zip(whole.cards, whole.numbers, strict=True):
            card = parse_move(f"{SEATS[move.seat]} play {spelling_of(played.get(number, move.mask))}")
            held = sum(stay.cards for stay in stays if stay.seat == move.seat and stay.covers(number * TICKS_PER_MOVE))
            faults += (filled.check(card) is not None) + (not card.mask & playable(held, filled.led, card.mask))
            filled.apply(card, number)
        for move, number in zip(play.cards, play.numbers, strict=True):
            so_far.apply(parse_move(f"{SEATS[move.seat]} play {spelling_of(played.get(number, move.mask))}"), number)
        return so_far, faults

    def _position(self, play: Play, hands: list[int]) -> OpenPosition:
        leaders = play.leaders(len(play.winners))
        if leaders.bit_count() > 1 and self.hand.play and len(self.hand.play.cards) > len(play.cards):
            leaders = 1 << self.hand.play.cards[len(play.winners) * self.seating.size].seat
        won = sum(bool(winners & self.seating.makers) for winners in play.winners)
        trick = tuple((move.seat, move.index) for move in play.open_trick)
        return OpenPosition(tuple(hands), indexes(leaders)[0], trick, won)

    def bounds(self, play: Play, time: int) -> tuple[int, int]:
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

    def why_unknown(self, time: int, too_many: bool = False) -> str:
        names = self.hand.game.seat_label
        missing = [f"{count} of {names(SEATS[seat])}'s" for seat, count in self.open_counts(time).items() if count]
        what = f"some cards are unknown ({listed(missing)})" if missing else "a card played or discarded is unknown"
        return f"{what}, and too many deals fit to try them all" if too_many else what
