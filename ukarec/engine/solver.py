"""Exact best play with every card on view. The makers take as many tricks as they can, and the rest as few."""

from collections.abc import Sequence
from functools import cache

from ukarec.engine.kernel.search import SUIT_WIDTH, TRUMPS_AT, Layout, Position
from ukarec.engine.play import Seating
from ukarec.engine.ranking import leads, trumps
from ukarec.model.cards import CARDS, MASK, RANKS, SUITS, bits

#: The cards on the table in an unfinished trick, as (seat, card index), the lead first.
OpenTrick = Sequence[tuple[int, int]]


@cache
def layout_for(trump: str) -> Layout:
    """The search's bit for each card under this trump."""

    def place(index: int, card: str) -> int:
        rank = leads(trump)[index].strength[index] - 1
        return TRUMPS_AT + rank - len(RANKS) if MASK[card] & trumps(trump) else SUIT_WIDTH * SUITS.index(card[1]) + rank

    return Layout([1 << place(index, card) for index, card in enumerate(CARDS)])


def position_for(seating: Seating) -> Position:
    return Position(layout_for(seating.trump), seating.left, seating.makers, seating.size)


class Solver:
    """Solves positions for one trump and seating. A seat that sits out has no cards."""

    def __init__(self, seating: Seating) -> None:
        self._position = position_for(seating)

    def turn(self, hands: Sequence[int], leader: int, trick: OpenTrick) -> int:
        self._position.load(hands, leader, trick)
        return self._position.turn

    def value(self, hands: Sequence[int], leader: int, trick: OpenTrick = ()) -> int:
        """The tricks the makers take from here on, the open one included."""
        self._position.load(hands, leader, trick)
        return self._position.value(3)

    def card_values(self, hands: Sequence[int], leader: int, trick: OpenTrick = ()) -> dict[int, int]:
        """For each card that may be played next, by index: the makers' tricks from here on if it is."""
        self._position.load(hands, leader, trick)
        return self._position.card_values()

    def values_along(self, hands: Sequence[int], leader: int, cards: Sequence[int]) -> list[int]:
        """The makers' total at the start, and after each of these cards, by index, is played in turn."""
        self._position.load(hands, leader, ())
        return self._position.play_through(cards)

    def best_line(self, hands: Sequence[int], leader: int, trick: OpenTrick = ()) -> list[tuple[int, int]]:
        """One way that best play goes to the end, as (seat, card index)."""
        self._position.load(hands, leader, trick)
        return self._position.play_best_line()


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
