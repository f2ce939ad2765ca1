"""One player's cards through a hand.

Every card a player gains (dealt, picked up, swapped in, given) is later lost (played, discarded, swapped out, given
away) or kept to the end. Either end may be unknown. Something is possible for the player when gains and losses can be
paired off, and proven when no pairing avoids it. So an unseen exchange can only ever weaken a proof.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from ukarec.model.cards import ANY_CARD, CARDS, bits, spelling_of
from ukarec.replayer.knowledge.matching import match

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


class HeldCard(NamedTuple):
    """A card in a hand, and how that is known: `recorded`, `deduced`, `maybe` (perhaps gone unseen) or `unknown`."""

    card: str
    status: str


Pairing = Callable[[Transfer, Transfer], int]


class Holding:
    def __init__(self, gains: list[Transfer], losses: list[Transfer], keeps_turn_up: bool = False) -> None:
        self.gains = gains
        self.losses = losses + [Transfer("kept", ANY_CARD, NEVER)] * (len(gains) - len(losses))
        self._keeps_turn_up = keeps_turn_up

    def keeping_turn_up(self) -> "Holding":
        """The same holding, on the assumption that the turn-up was not the dealer's discard."""
        return Holding(self.gains, self.losses, keeps_turn_up=True)

    def _shared(self, gain: Transfer, loss: Transfer) -> int:
        if gain.time >= loss.time or (self._keeps_turn_up and gain.kind == "turn_up" and loss.kind == "discard"):
            return 0
        return gain.cards & loss.cards

    def _options(self, allowed: Pairing | None = None) -> list[int]:
        return [
            sum(
                1 << place
                for place, loss in enumerate(self.losses)
                if (cards := self._shared(gain, loss)) and (allowed is None or cards & allowed(gain, loss))
            )
            for gain in self.gains
        ]

    def is_possible(self, allowed: Pairing | None = None) -> bool:
        """Whether gains and losses pair off, each pair being one of the cards that `allowed` gives it."""
        return len(self.gains) == len(self.losses) and match(self._options(allowed)) is not None

    def could_lack(self, cards: int, time: int) -> bool:
        """Whether the player could have held none of these cards just after `time`."""
        return self.is_possible(lambda gain, loss: ~cards if gain.time <= time < loss.time else -1)

    def could_hold(self, cards: int, time: int) -> bool:
        """Whether the player could have held one of these cards just after `time`."""
        return any(shared & cards for gain, loss, shared in self.pairs if gain.time <= time < loss.time)

    @cached_property
    def pairs(self) -> list[tuple[Transfer, Transfer, int]]:
        """Each gain and loss that could be the same card, with the cards it could be."""
        options = self._options()
        pairs = []
        for place, gain in enumerate(self.gains):
            for bit in bits(options[place]):
                if match([*options[:place], bit, *options[place + 1 :]]) is not None:
                    loss = self.losses[bit.bit_length() - 1]
                    pairs.append((gain, loss, self._shared(gain, loss)))
        return pairs

    def narrowed(self, end: Transfer) -> int:
        """The cards that one gain or loss could be."""
        cards = 0
        for gain, loss, shared in self.pairs:
            if end is gain or end is loss:
                cards |= shared
        return cards

    @cached_property
    def _spans(self) -> dict[int, list[tuple[int, int]]]:
        """For each card the player certainly had, the times between which it could have been held."""
        narrowed = (self.narrowed(end) for end in (*self.gains, *self.losses))
        known = {cards for cards in narrowed if cards.bit_count() == 1 and cards != NO_CARD}
        spans = {}
        for card in sorted(known):
            pairs = [(gain, loss) for gain, loss, shared in self.pairs if shared & card]
            for side in (0, 1):
                pairs = [pair for pair in pairs if self.narrowed(pair[side]) == card] or pairs
            spans[card] = [(gain.time, loss.time) for gain, loss in pairs]
        return spans

    def certain_cards(self, time: int) -> int:
        """The cards certainly held just after `time`."""
        return sum(card for card, spans in self._spans.items() if all(start <= time < end for start, end in spans))

    def possible_cards(self, time: int) -> int:
        """The cards that could have been held just after `time`, the certain ones included."""
        cards = 0
        for gain, loss, shared in self.pairs:
            if gain.time <= time < loss.time:
                cards |= shared
        if self.certain_cards(time).bit_count() == self.size(time):
            return self.certain_cards(time)
        gone = (card for card, spans in self._spans.items() if not any(start <= time < end for start, end in spans))
        return cards & ANY_CARD & ~sum(gone)

    def size(self, time: int) -> int:
        gained, lost = (
            sum(end.time <= time and not end.cards & NO_CARD for end in ends) for ends in (self.gains, self.losses)
        )
        return gained - lost

    def cards_at(self, time: int, recorded: int) -> list[HeldCard]:
        """The hand just after `time`. `recorded` has the cards that the record itself puts there."""
        certain = self.certain_cards(time)
        held = [HeldCard(spelling_of(card), "recorded" if card & recorded else "deduced") for card in bits(certain)]
        doubtful = self.possible_cards(time) & ~certain & recorded
        held += [HeldCard(spelling_of(card), "maybe") for card in bits(doubtful)]
        return held + [HeldCard("??", "unknown")] * (self.size(time) - len(held))
