"""One player's cards through a hand.

Every card a player gains (dealt, picked up, swapped in, given) is later lost (played, discarded, swapped out, given
away) or kept to the end. Either end may be unknown. Something is possible for the player when gains and losses can be
paired off, and proven when no pairing avoids it. So an unseen exchange can only ever weaken a proof.
"""

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from ukarec.model.cards import ANY_CARD, CARDS
from ukarec.replayer.knowledge.matching import usable_options

#: Stands for no card at all, at both ends of an exchange that may not have happened.
NO_CARD = 1 << len(CARDS)

# Move k happens at time k * TICKS_PER_MOVE, which leaves room for unrecorded events between moves.
TICKS_PER_MOVE = 10
NEVER = 1_000_000


class Transfer(NamedTuple):
    """A card entering or leaving a player's hand."""

    #: Gains: dealt, turn_up, swap, give. Losses: play, discard, return (after partner's best), swap, give, kept.
    kind: str
    cards: int
    time: int
    move: int | None = None


class InHand(NamedTuple):
    """A player's hand between two events. The possible cards include the certain ones."""

    certain: int
    possible: int
    size: int


Pairing = Callable[[Transfer, Transfer], int]


class Holding:
    def __init__(self, gains: list[Transfer], losses: list[Transfer], keeps_turn_up: bool = False) -> None:
        self.gains = gains
        self.losses = losses + [Transfer("kept", ANY_CARD, NEVER)] * (len(gains) - len(losses))
        self._keeps_turn_up = keeps_turn_up

    def keeping_turn_up(self) -> "Holding":
        """The same holding, on the assumption that the turn-up was not the dealer's discard."""
        return Holding(self.gains, self.losses, keeps_turn_up=True)

    @cached_property
    def _shared(self) -> list[list[int]]:
        """For each gain and each loss, the cards that both could be."""
        rows = []
        for kind, cards, time, _ in self.gains:
            barred = "discard" if self._keeps_turn_up and kind == "turn_up" else None
            rows.append([cards & loss.cards if time < loss.time and loss.kind != barred else 0 for loss in self.losses])
        return rows

    def _usable(self, allowed: Pairing | None = None) -> tuple[tuple[int, int], ...]:
        options = []
        for gain, row in zip(self.gains, self._shared, strict=True):
            losses = 0
            for place, cards in enumerate(row):
                if cards and (allowed is None or cards & allowed(gain, self.losses[place])):
                    losses |= 1 << place
            options.append(losses)
        return usable_options(tuple(options))

    @cached_property
    def _usable_pairs(self) -> tuple[tuple[int, int], ...]:
        return self._usable()

    def is_possible(self, allowed: Pairing | None = None) -> bool:
        """Whether gains and losses pair off, each pair being one of the cards that `allowed` gives it."""
        return len(self.gains) == len(self.losses) and bool(self._usable(allowed) if allowed else self._usable_pairs)

    def could_lack(self, cards: int, time: int) -> bool:
        """Whether the player could have held none of these cards just after `time`."""
        return self.is_possible(lambda gain, loss: ~cards if gain.time <= time < loss.time else -1)

    def could_hold(self, cards: int, time: int) -> bool:
        """Whether the player could have held one of these cards just after `time`."""
        return any(shared & cards for gain, loss, shared in self.pairs if gain.time <= time < loss.time)

    @cached_property
    def pairs(self) -> list[tuple[Transfer, Transfer, int]]:
        """Each gain and loss that could be the same card, with the cards it could be."""
        gains, losses, shared = self.gains, self.losses, self._shared
        return [(gains[gain], losses[loss], shared[gain][loss]) for gain, loss in self._usable_pairs]

    def narrowed(self, end: Transfer) -> int:
        """The cards that one gain or loss could be."""
        cards = 0
        for gain, loss, shared in self.pairs:
            if end is gain or end is loss:
                cards |= shared
        return cards

    def _spans(self) -> dict[int, set[tuple[int, int]]]:
        """For each card the player certainly had, the times between which it could have been held."""
        usable, shared = self._usable_pairs, self._shared
        as_gain, as_loss = [0] * len(self.gains), [0] * len(self.losses)
        for gain, loss in usable:
            as_gain[gain] |= shared[gain][loss]
            as_loss[loss] |= shared[gain][loss]
        spans = {}
        for card in {*as_gain, *as_loss}:
            if card.bit_count() == 1 and card != NO_CARD:
                # An end that can only be this card is where it came from, or where it went.
                if card in as_gain:
                    pairs = [pair for pair in usable if as_gain[pair[0]] == card]
                else:
                    pairs = [pair for pair in usable if as_loss[pair[1]] == card]
                if len(pairs) > 1 and card in as_gain:
                    pairs = [pair for pair in pairs if as_loss[pair[1]] == card] or pairs
                spans[card] = {(self.gains[gain].time, self.losses[loss].time) for gain, loss in pairs}
        return spans

    @cached_property
    def _timeline(self) -> tuple[list[int], list[InHand]]:
        """The times at which the hand changes, and the hand before the first of them and after each."""
        gains, losses, shared, spans = self.gains, self.losses, self._shared, self._spans()
        changes = dict.fromkeys(sorted([end.time for end in gains + losses]), 0)
        for ends, change in ((gains, 1), (losses, -1)):
            for end in ends:
                if not end.cards & NO_CARD:
                    changes[end.time] += change
        had = sum(spans)
        stays = [(start, stop, card) for card, between in spans.items() for start, stop in between]
        for gain, loss in self._usable_pairs:
            if others := shared[gain][loss] & ANY_CARD & ~had:
                stays.append((gains[gain].time, losses[loss].time, others))
        hands, size = [InHand(0, 0, 0)], 0
        for time, change in changes.items():
            size += change
            possible = in_doubt = 0
            for start, stop, cards in stays:
                if start <= time < stop:
                    possible |= cards
                else:
                    in_doubt |= cards
            certain = possible & had & ~in_doubt
            hands.append(InHand(certain, certain if certain.bit_count() == size else possible, size))
        return list(changes), hands

    def at(self, time: int) -> InHand:
        """The hand just after `time`."""
        times, hands = self._timeline
        return hands[bisect_right(times, time)]

    @property
    def ever_certain(self) -> int:
        """The cards certainly held at some time."""
        return reduce(or_, [hand.certain for hand in self._timeline[1]])

    def certain_cards(self, time: int) -> int:
        """The cards certainly held just after `time`."""
        return self.at(time).certain

    def possible_cards(self, time: int) -> int:
        """The cards that could have been held just after `time`, the certain ones included."""
        return self.at(time).possible

    def size(self, time: int) -> int:
        return self.at(time).size
