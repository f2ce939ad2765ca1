"""Exact best play with every card on view. The makers take as many tricks as they can, and the rest as few."""

from collections.abc import Sequence

from ukarec.cards import bits, indexes
from ukarec.engine.play import Seating
from ukarec.engine.ranking import playable, trumps

#: The cards on the table in an unfinished trick, as (seat, card index), the lead first.
OpenTrick = Sequence[tuple[int, int]]


class Solver:
    """Positions that can arise from one set of hands. What it learns of one position serves the others."""

    def __init__(self, seating: Seating) -> None:
        self._seating = seating
        #: For the hands and leader at the start of a trick: the fewest and most tricks the makers are known to get.
        self._bounds: dict[tuple[int, ...], tuple[int, int]] = {}
        self._ordered: dict[int, tuple[tuple[int, int], ...]] = {}

    def _cards(self, mask: int) -> tuple[tuple[int, int], ...]:
        """(bit, index) of each card, strongest first, which tends to settle a search soonest."""
        cards = self._ordered.get(mask)
        if cards is None:
            leads = self._seating.leads
            order = sorted(indexes(mask), key=lambda index: -leads[index].strength[index])
            cards = self._ordered[mask] = tuple((1 << index, index) for index in order)
        return cards

    def _can_take(self, hands: list[int], leader: int, needed: int) -> bool:
        """Whether the makers can force this many more tricks, from the start of one."""
        left = hands[leader].bit_count()
        if not 0 < needed <= left:
            return needed <= 0
        key = (*hands, leader)
        least, most = self._bounds.get(key, (0, left))
        if not least < needed <= most:
            return needed <= least
        wanted = result = bool(self._seating.makers >> leader & 1)
        held, followers = hands[leader], self._seating.followers[leader]
        for bit, index in self._cards(held):
            suit, strength = self._seating.leads[index]
            hands[leader] = held ^ bit
            result = self._follow(hands, followers, suit, strength, strength[index], leader, needed)
            if result == wanted:
                break
        hands[leader] = held
        self._bounds[key] = (needed, most) if result else (least, needed - 1)
        return result

    def _follow(
        self,
        hands: list[int],
        seats: Sequence[int],
        suit: int,
        strength: Sequence[int],
        best: int,
        winner: int,
        needed: int,
    ) -> bool:
        makers = self._seating.makers
        if not seats:
            return self._can_take(hands, winner, needed - (makers >> winner & 1))
        seat, later = seats[0], seats[1:]
        held, wanted = hands[seat], bool(makers >> seat & 1)
        cards = self._cards(held & suit or held)
        beats_opponent = bool(makers >> winner & 1) != wanted and strength[cards[0][1]] > best
        result = wanted
        for bit, index in cards if beats_opponent else reversed(cards):
            hands[seat] = held ^ bit
            if strength[index] > best:
                result = self._follow(hands, later, suit, strength, strength[index], seat, needed)
            else:
                result = self._follow(hands, later, suit, strength, best, winner, needed)
            if result == wanted:
                break
        hands[seat] = held
        return result

    def turn(self, leader: int, trick: OpenTrick) -> int:
        return self._still_to_play(trick)[0] if trick else leader

    def _still_to_play(self, trick: OpenTrick) -> list[int]:
        played = {seat for seat, _ in trick}
        return [seat for seat in self._seating.followers[trick[0][0]] if seat not in played]

    def _winner(self, trick: OpenTrick) -> tuple[int, int]:
        strength = self._seating.leads[trick[0][1]].strength
        return max((strength[index], seat) for seat, index in trick)

    def value(self, hands: Sequence[int], leader: int, trick: OpenTrick = ()) -> int:
        """The tricks the makers take from here on, the open one included."""
        held = [cards if self._seating.active >> seat & 1 else 0 for seat, cards in enumerate(hands)]

        def can_take(needed: int) -> bool:
            if not trick:
                return self._can_take(held, leader, needed)
            suit, strength = self._seating.leads[trick[0][1]]
            return self._follow(held, self._still_to_play(trick), suit, strength, *self._winner(trick), needed)

        least, most = 0, held[trick[0][0]].bit_count() + 1 if trick else held[leader].bit_count()
        while least < most:
            middle = (least + most + 1) // 2
            least, most = (middle, most) if can_take(middle) else (least, middle - 1)
        return least

    def card_values(self, hands: Sequence[int], leader: int, trick: OpenTrick = ()) -> dict[int, int]:
        """For each card that may be played next, by index: the makers' tricks from here on if it is."""
        seat = self.turn(leader, trick)
        legal = playable(self._seating.trump, hands[seat], trick[0][1]) if trick else hands[seat]
        return {
            index: self.value([*hands[:seat], hands[seat] ^ bit, *hands[seat + 1 :]], leader, [*trick, (seat, index)])
            for bit, index in self._cards(legal)
        }

    def best_line(self, hands: Sequence[int], leader: int, trick: OpenTrick = ()) -> list[tuple[int, int]]:
        """One way that best play goes to the end, as (seat, card index)."""
        held, cards, line = list(hands), list(trick), []
        while held[seat := self.turn(leader, cards)]:
            values = self.card_values(held, leader, cards)
            pick = max if self._seating.makers >> seat & 1 else min
            index = pick(reversed(values) if cards else values, key=values.__getitem__)
            held[seat] ^= 1 << index
            cards.append((seat, index))
            line.append((seat, index))
            if len(cards) == self._seating.size:
                leader, cards = self._winner(cards)[1], []
        return line


def sure_tricks(seating: Seating, held: int, against: int, on_lead: bool) -> int:
    """Tricks that these cards win for their side wherever the cards in `against` lie, from the start of a trick."""

    def masters(suit: int) -> int:
        def power(card: int) -> int:
            return seating.leads[card.bit_length() - 1].strength[card.bit_length() - 1]

        highest = max(map(power, bits(against & suit)), default=0)
        return sum(power(card) > highest for card in bits(held & suit))

    all_trumps = trumps(seating.trump)
    top_trumps = masters(all_trumps)
    if not on_lead or top_trumps < (against & all_trumps).bit_count():
        return top_trumps
    # Once the trumps are drawn, nothing can beat a suit's highest cards.
    return top_trumps + sum(masters(suit) for suit in {lead.suit for lead in seating.leads} - {all_trumps})
