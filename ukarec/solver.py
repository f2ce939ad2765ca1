"""Exact best play with every card on view. The makers take as many tricks as they can, and the rest as few."""

from collections.abc import Iterator, Sequence
from functools import cache

from ukarec.cards import ANY_CARD, CARDS, bits, indexes
from ukarec.engine.play import Seating
from ukarec.engine.ranking import leads, playable, trumps

#: The cards on the table in an unfinished trick, as (seat, card index), the lead first.
OpenTrick = Sequence[tuple[int, int]]

_MOST_SORTED = 20_000
# Bits past the cards, one for each suit, so that cards of different suits never look alike.
_FIRST_TAG = len(CARDS)
_SUIT_TAGS = ANY_CARD << _FIRST_TAG


#: A card's bit, its index, and the higher cards of its suit with the suit's tag. When the same cards of other players
#: are above two cards in one hand, the two are worth the same and only one need be tried.
_Card = tuple[int, int, int]


class _StrongestFirst(dict[int, tuple[_Card, ...]]):
    """The cards in each set, strongest first, which tends to settle a search soonest."""

    def __init__(self, trump: str) -> None:
        self._trump = trump

    def __missing__(self, cards: int) -> tuple[_Card, ...]:
        if len(self) > _MOST_SORTED:
            self.clear()
        self[cards] = tuple(card for card in _deck(self._trump) if card[0] & cards)
        return self[cards]


@cache
def _deck(trump: str) -> list[_Card]:
    deck = []
    for index, (suit, strength) in enumerate(leads(trump)):
        above = sum(1 << other for other in indexes(suit) if strength[other] > strength[index])
        deck.append((1 << index, index, above | (suit & -suit) << _FIRST_TAG))
    return sorted(deck, key=lambda card: -leads(trump)[card[1]].strength[card[1]])


_strongest_first = cache(_StrongestFirst)


class Solver:
    """Positions that can arise from one set of hands. What it learns of one position serves the others."""

    def __init__(self, seating: Seating) -> None:
        self._seating, self._leads, self._followers = seating, seating.leads, seating.followers
        self._makers = [bool(seating.makers >> seat & 1) for seat in range(4)]
        #: For the hands and leader at the start of a trick: the fewest and most tricks the makers are known to get.
        self._bounds: dict[tuple[int, ...], tuple[int, int]] = {}
        self._cards = _strongest_first(seating.trump).__getitem__
        self._trumps = [bit for bit, _, _ in self._cards(trumps(seating.trump))] if seating.leads else []

    def _can_take(self, hands: list[int], leader: int, needed: int) -> bool:
        """Whether the makers can force this many more tricks, from the start of one."""
        held = hands[leader]
        left = held.bit_count()
        if not 0 < needed <= left:
            return needed <= 0
        makers, followers = self._makers, self._followers[leader]
        if left == 1:
            strength = self._leads[held.bit_length() - 1].strength
            best = strength[held.bit_length() - 1]
            for seat in followers:
                if (power := strength[hands[seat].bit_length() - 1]) > best:
                    best, leader = power, seat
            return makers[leader]
        key = (*hands, leader)
        least, most = self._bounds.get(key) or self._by_top_trumps(hands, left)
        if not least < needed <= most:
            return needed <= least
        wanted = result = makers[leader]
        in_play, tried = sum(hands), set()
        rivals = in_play ^ held | _SUIT_TAGS
        for bit, index, above in self._cards(held):
            if above & rivals not in tried:
                tried.add(above & rivals)
                suit, strength = self._leads[index]
                hands[leader] = held ^ bit
                result = self._follow(hands, followers, suit, strength, strength[index], leader, needed, in_play)
                if result == wanted:
                    break
        hands[leader] = held
        self._bounds[key] = (needed, most) if result else (least, needed - 1)
        return result

    def _by_top_trumps(self, hands: list[int], left: int) -> tuple[int, int]:
        """The highest trumps still out, while they are all in one hand, each win a trick."""
        north, east, south, west = hands
        in_play, sure, held, seat = north | east | south | west, 0, 0, 0
        for trump in self._trumps:
            if trump & in_play:
                if not sure:
                    seat = 0 if trump & north else 1 if trump & east else 2 if trump & south else 3
                    held = hands[seat]
                if not trump & held:
                    break
                sure += 1
        return (sure, left) if self._makers[seat] else (0, left - sure)

    def _follow(
        self,
        hands: list[int],
        seats: Sequence[int],
        suit: int,
        strength: Sequence[int],
        best: int,
        winner: int,
        needed: int,
        in_play: int,
    ) -> bool:
        """`in_play` has the cards that were held when the trick began."""
        makers, seat, later = self._makers, seats[0], seats[1:]
        held, wanted = hands[seat], makers[seat]
        cards = self._cards(held & suit or held)
        if makers[winner] == wanted or strength[cards[0][1]] < best:
            cards = cards[::-1]
        result, rivals, tried = wanted, in_play ^ held | _SUIT_TAGS, 0
        for bit, index, above in cards:
            if above & rivals == tried:
                continue
            tried = above & rivals
            hands[seat] = held ^ bit
            power = strength[index]
            ahead = seat if power > best else winner
            if later:
                top = power if power > best else best
                result = self._follow(hands, later, suit, strength, top, ahead, needed, in_play)
            else:
                result = self._can_take(hands, ahead, needed - makers[ahead])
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

    def _can_take_from(self, hands: Sequence[int], leader: int, trick: OpenTrick, needed: int) -> bool:
        if not trick:
            return self._can_take(list(hands), leader, needed)
        (suit, strength), (best, winner) = self._leads[trick[0][1]], self._winner(trick)
        if seats := self._still_to_play(trick):
            in_play = sum(hands) + sum(1 << index for _, index in trick)
            return self._follow(list(hands), seats, suit, strength, best, winner, needed, in_play)
        return self._can_take(list(hands), winner, needed - self._makers[winner])

    def value(self, hands: Sequence[int], leader: int, trick: OpenTrick = (), guess: int = 3) -> int:
        """The tricks the makers take from here on, the open one included. A seat that sits out has no cards."""
        if self._can_take_from(hands, leader, trick, guess):
            while self._can_take_from(hands, leader, trick, guess + 1):
                guess += 1
            return guess
        while not self._can_take_from(hands, leader, trick, guess - 1):
            guess -= 1
        return guess - 1

    def _after_each_card(
        self, hands: Sequence[int], leader: int, trick: OpenTrick
    ) -> Iterator[tuple[int, list[int], OpenTrick]]:
        seat = self.turn(leader, trick)
        legal = playable(self._seating.trump, hands[seat], trick[0][1]) if trick else hands[seat]
        for bit, index, _ in self._cards(legal):
            yield index, [*hands[:seat], hands[seat] ^ bit, *hands[seat + 1 :]], [*trick, (seat, index)]

    def card_values(self, hands: Sequence[int], leader: int, trick: OpenTrick = ()) -> dict[int, int]:
        """For each card that may be played next, by index: the makers' tricks from here on if it is."""
        values, value = {}, 3
        for index, left, longer in self._after_each_card(hands, leader, trick):
            value = values[index] = self.value(left, leader, longer, value)
        return values

    def best_line(self, hands: Sequence[int], leader: int, trick: OpenTrick = ()) -> list[tuple[int, int]]:
        """One way that best play goes to the end, as (seat, card index)."""
        value, line = self.value(hands, leader, trick), []
        while hands[seat := self.turn(leader, trick)]:
            options, is_maker = list(self._after_each_card(hands, leader, trick)), self._makers[seat]
            # A follower parts with the lowest card that will do. If no other card will, the last needs no search.
            *others, last = reversed(options) if trick else options
            holding = (
                one for one in others if self._can_take_from(one[1], leader, one[2], value + 1 - is_maker) == is_maker
            )
            index, hands, trick = next(holding, last)
            line.append((seat, index))
            if len(trick) == self._seating.size:
                leader, trick = self._winner(trick)[1], ()
                value -= self._makers[leader]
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
