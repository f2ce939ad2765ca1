"""The open-hand search.

Cards here are *ranked*: each suit has its own run of bits, low to high, with a spare bit above it, and the trumps
lie above all. So of two cards that may win a trick, the greater number does. A `Layout` ranks the model's masks.
"""

from collections.abc import Sequence

SUIT_WIDTH = 9
TRUMPS_AT = 4 * SUIT_WIDTH

_SUIT = (1 << SUIT_WIDTH - 1) - 1
TRUMPS = 1023 << TRUMPS_AT
_SPARE_BITS = sum([1 << SUIT_WIDTH * suit - 1 for suit in (1, 2, 3, 4)])


def count(cards: int) -> int:
    total = 0
    while cards:
        cards &= cards - 1
        total += 1
    return total


def highest(cards: int) -> int:
    while cards & cards - 1:
        cards &= cards - 1
    return cards


def strongest(cards: int) -> int:
    """The highest trump, or else the card of highest rank."""
    if cards & TRUMPS or not cards:
        return highest(cards)
    rank = _SPARE_BITS >> 1
    while not cards & rank:
        rank >>= 1
    cards &= rank
    return cards & -cards


def weakest(cards: int) -> int:
    """The card of lowest rank, and a trump only if all are."""
    if not cards & ~TRUMPS:
        return cards & -cards
    rank = _SPARE_BITS >> 8
    while not cards & rank:
        rank <<= 1
    return highest(cards & rank)


def suit_of(card: int) -> int:
    """All the ranked cards that follow this one."""
    if card & TRUMPS:
        return TRUMPS
    suit = _SUIT
    while card > suit:
        suit <<= 9
    return suit


def distinct(cards: int, rivals: int) -> int:
    """The lowest of each run of cards with no rival between them. The others in a run are worth the same."""
    kept = below = cards & -cards
    cards ^= below
    rivals |= _SPARE_BITS
    while cards:
        card = cards & -cards
        if card - below & rivals:
            kept |= card
        below = card
        cards ^= card
    return kept


class Layout:
    """Ranks cards under one trump. `places` has the ranked bit of each card, by its index in the model."""

    def __init__(self, places: Sequence[int]) -> None:
        self.places = list(places)
        self.index_of = {place: index for index, place in enumerate(places)}
        by_byte = []
        for start in range(0, 40, 8):
            sets = [0]
            for place in [*places, *[0] * 8][start : start + 8]:
                sets += [cards | place for cards in sets]
            by_byte += sets
        self._by_byte = by_byte

    def ranked(self, cards: int) -> int:
        return (
            self._by_byte[cards & 255]
            | self._by_byte[256 + (cards >> 8 & 255)]
            | self._by_byte[512 + (cards >> 16 & 255)]
            | self._by_byte[768 + (cards >> 24 & 255)]
            | self._by_byte[1024 + (cards >> 32 & 255)]
        )


class Position:
    """A point in the play with every card on view. The makers take as many tricks as they can, and the rest as few.

    `left` has the next active seat after each seat, `makers` a bit for each of their seats, and `size` how many play.
    """

    def __init__(self, layout: Layout, left: Sequence[int], makers: int, size: int) -> None:
        self.layout, self.makers, self.size = layout, makers, size
        self.left = [left[0], left[1], left[2], left[3]]
        self.hands = [0, 0, 0, 0]
        self._marked_hands = [0, 0, 0, 0]
        #: For the cards and leader at the start of a trick: the fewest and most tricks the makers are known to get.
        self._bounds = [0] * 251

    def begin(self, leader: int) -> None:
        """Start the play with the cards now in `hands`."""
        self.turn, self.waiting, self.won, self.on_table = leader, self.size, 0, 0
        self.suit = self.best = self.winner = self.gone = 0
        self._out_of_turn = False

    def forget(self) -> None:
        """Drop what was learnt, as the next cards are another deal."""
        for slot in range(251):
            self._bounds[slot] = 0

    def load(self, hands: Sequence[int], leader: int, trick: Sequence[tuple[int, int]]) -> None:
        """Take the model's masks, and the open trick as (seat, card index), which may have been played out of turn."""
        for seat in range(4):
            self.hands[seat] = self.layout.ranked(hands[seat])
        self.begin(trick[0][0] if trick else leader)
        self.forget()
        for seat, index in trick:
            self._out_of_turn |= seat != self.turn
            self.turn = seat
            self.hands[seat] |= self.layout.places[index]
            self.play(self.layout.places[index])
        if self.on_table:
            self.turn = self._next_to_play(trick[0][0], count(self.hands[trick[0][0]]) + 1)

    def mark(self) -> None:
        """Remember this point, for `rewind`."""
        for seat in range(4):
            self._marked_hands[seat] = self.hands[seat]
        self._marked = (self.turn, self.waiting, self.won, self.on_table, self.gone, self.suit, self.best, self.winner)

    def rewind(self) -> None:
        for seat in range(4):
            self.hands[seat] = self._marked_hands[seat]
        self.turn, self.waiting, self.won, self.on_table, self.gone, self.suit, self.best, self.winner = self._marked

    def legal(self) -> int:
        return self.hands[self.turn] & self.suit or self.hands[self.turn]

    def play(self, card: int) -> None:
        seat = self.turn
        self.hands[seat] ^= card
        if not self.on_table:
            self.suit, self.best = suit_of(card), 0
        if card > self.best and card & (self.suit | TRUMPS):
            self.best, self.winner = card, seat
        self.on_table |= card
        self.gone |= card
        self.waiting -= 1
        if self.waiting:
            self.turn = self._next_to_play(seat, count(self.hands[seat]) + 1) if self._out_of_turn else self.left[seat]
        else:
            self.won += self.makers >> self.winner & 1
            self.turn, self.waiting, self.on_table, self.suit = self.winner, self.size, 0, 0

    def _next_to_play(self, seat: int, tricks: int) -> int:
        """The next seat with a card for each of the tricks left, which passes over one that played too early."""
        for _ in range(self.size):
            seat = self.left[seat]
            if count(self.hands[seat]) >= tricks:
                break
        return seat

    def value(self, guess: int) -> int:
        """The makers' tricks under best play, with those already won. A good guess at it saves time."""
        if self.can_reach(guess):
            while self.can_reach(guess + 1):
                guess += 1
            return guess
        while not self.can_reach(guess - 1):
            guess -= 1
        return guess - 1

    def can_reach(self, total: int) -> bool:
        """Whether the makers can force this many tricks."""
        needed, tricks = total - self.won, count(self.hands[self.turn])
        if not self.on_table or not 0 < needed <= tricks:
            return self._lead(self.turn, needed, tricks)
        in_play = self.hands[0] | self.hands[1] | self.hands[2] | self.hands[3] | self.on_table
        return self._follow(self.turn, self.waiting, self.suit, self.best, self.winner, needed, tricks, in_play)

    def card_values(self) -> dict[int, int]:
        """For each card that may be played next, by its index in the model: the makers' tricks if it is."""
        values, value, cards = {}, 3, self.legal()
        self.mark()
        while cards:
            card = strongest(cards)
            cards ^= card
            self.play(card)
            value = self.value(value)
            values[self.layout.index_of[card]] = value
            self.rewind()
        return values

    def play_through(self, indexes: Sequence[int]) -> list[int]:
        """Play these cards, by their indexes in the model. Returns the value now and after each."""
        values = [self.value(3)]
        for place, index in enumerate(indexes):
            self.play(self.layout.places[index])
            values.append(self.value(values[place]))
        return values

    def play_best_line(self) -> list[tuple[int, int]]:
        """Go to the end by best play, leading the highest card that will do and following with the lowest.

        Returns the cards as (seat, card index).
        """
        value, line = self.value(3), []
        while self.hands[self.turn]:
            seat, cards = self.turn, self.legal()
            is_maker = self.makers >> seat & 1 == 1
            self.mark()
            while True:
                card = weakest(cards) if self.waiting < self.size else strongest(cards)
                cards ^= card
                self.play(card)
                if not cards or self.can_reach(value if is_maker else value + 1) == is_maker:
                    break
                self.rewind()
            line.append((seat, self.layout.index_of[card]))
        return line

    def _lead(self, leader: int, needed: int, tricks: int) -> bool:
        """Whether the makers can force `needed` of the `tricks` that are left, from the start of one."""
        if needed <= 0 or needed > tricks:
            return needed <= 0
        if tricks == 1:
            return self.makers >> self._last_winner(leader) & 1 == 1
        in_play = self.hands[0] | self.hands[1] | self.hands[2] | self.hands[3]
        key = in_play << 2 | leader
        slot = key % 251
        bounds = self._bounds[slot] if self._bounds[slot] >> 6 == key else self._by_top_trumps(in_play, tricks)
        least, most = bounds >> 3 & 7, bounds & 7
        if needed <= least or needed > most:
            return needed <= least
        held = self.hands[leader]
        wanted = result = self.makers >> leader & 1 == 1
        cards = distinct(held, in_play ^ held)
        while cards:
            card = highest(cards)
            cards ^= card
            self.hands[leader] = held ^ card
            result = self._follow(
                self.left[leader], self.size - 1, suit_of(card), card, leader, needed, tricks, in_play
            )
            if result == wanted:
                break
        self.hands[leader] = held
        self._bounds[slot] = key << 6 | (needed << 3 | most if result else least << 3 | needed - 1)
        return result

    def _last_winner(self, leader: int) -> int:
        best, winner = self.hands[leader], leader
        may_win = suit_of(best) | TRUMPS
        for seat in range(4):
            if self.hands[seat] & may_win > best:
                best, winner = self.hands[seat], seat
        return winner

    def _by_top_trumps(self, in_play: int, tricks: int) -> int:
        """Bounds, packed as in the table. A trump that is higher than all the other side's wins a trick."""
        makers = 0
        for seat in range(4):
            if self.makers >> seat & 1:
                makers |= self.hands[seat] & TRUMPS
        others = in_play & TRUMPS ^ makers
        top, rest = (makers, others) if makers > others else (others, makers)
        if rest:
            top &= -highest(rest)
        sure = 0
        for seat in range(4):
            sure = max(sure, count(self.hands[seat] & top))
        return sure << 3 | tricks if makers > others else tricks - sure

    def _follow(
        self, seat: int, waiting: int, suit: int, best: int, winner: int, needed: int, tricks: int, in_play: int
    ) -> bool:
        """`waiting` counts this seat and those after it. `in_play` has the cards held when the trick began."""
        held = self.hands[seat]
        wanted = result = self.makers >> seat & 1 == 1
        cards = held & suit or held
        if cards & cards - 1:
            cards = distinct(cards, in_play ^ held)
        winners = cards & (suit | TRUMPS) & -best
        # Try first what a player would: to beat an opponent's card, and to leave a partner's alone.
        first = cards ^ winners if (self.makers >> winner & 1 == 1) == wanted else winners
        while cards:
            card = cards & first or cards
            card = highest(card) if card & winners & suit and waiting > 1 else card & -card
            cards ^= card
            self.hands[seat] = held ^ card
            top, ahead = (card, seat) if card & winners else (best, winner)
            if waiting > 1:
                after = self._next_to_play(seat, tricks) if self._out_of_turn else self.left[seat]
                result = self._follow(after, waiting - 1, suit, top, ahead, needed, tricks, in_play)
            else:
                result = self._lead(ahead, needed - (self.makers >> ahead & 1), tricks - 1)
            if result == wanted:
                break
        self.hands[seat] = held
        return result
