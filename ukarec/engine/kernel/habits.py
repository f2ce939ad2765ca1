"""How the review expects a club player to bid, discard and play, seeing only their own cards.

Bidding works on the model's masks and card play on ranked ones. Strengths are in hundredths.
"""

from collections.abc import Sequence

from ukarec.engine.kernel.search import TRUMPS, Layout, Position, count, highest, strongest, suit_of, weakest

# Each suit has three octal digits.
_ACES = 0o200_200_200_200


class Scale:
    """Weighs hands for one trump: each card's worth by its index, and a bonus for each side suit that is missing."""

    def __init__(
        self, layout: Layout, worths: Sequence[int], side_suits: Sequence[int], trumps: int, void_bonus: int
    ) -> None:
        self.layout, self.trumps, self.void_bonus = layout, trumps, void_bonus
        self.side_suits = list(side_suits)
        by_byte = []
        for start in range(0, 40, 8):
            totals = [0]
            for worth in [*worths, *[0] * 8][start : start + 8]:
                totals += [total + worth for total in totals]
            by_byte += totals
        self._by_byte = by_byte

    def strength(self, cards: int) -> int:
        total = 0
        for byte in range(5):
            total += self._by_byte[256 * byte + (cards >> 8 * byte & 255)]
        trumps = cards & self.trumps
        if trumps & trumps - 1:
            for place in range(3):
                if not cards & self.side_suits[place]:
                    total += self.void_bonus
        return total

    def least_useful(self, cards: int, choices: int) -> int:
        """The discard that leaves the strongest hand, and of several the lowest card, which has the highest bit."""
        best, most = choices & -choices, -1
        while choices:
            card = choices & -choices
            choices ^= card
            left = self.strength(cards ^ card)
            if left >= most:
                best, most = card, left
        return best


def chance_above(margin: int) -> float:
    """How often a player acts on a hand that is this much stronger than the usual need: an S-curve with long tails."""
    odds = 1.0 + (margin if margin > 0 else -margin) / 300.0
    odds *= odds
    odds *= odds
    odds *= odds
    return odds / (1.0 + odds) if margin > 0 else 1.0 / (1.0 + odds)


def _masters(cards: int, unseen: int) -> int:
    """Those of the cards that no unseen card of their suit beats."""
    masters = 0
    while cards:
        card = cards & -cards
        cards ^= card
        if unseen & suit_of(card) < card:
            masters |= card
    return masters


def _makers_trump_lead(at: Position, trumps: int, unseen: int, is_caller: bool, alone: bool) -> int:
    best, early = highest(trumps), count(at.hands[at.turn]) > 3
    if alone or (early and not is_caller):
        return best
    if unseen < best and (early or trumps != best):
        return best
    return trumps & -trumps if early and count(trumps) > 2 else 0


def _lead(at: Position, deck: int, maker: int, alone: bool) -> int:
    held = at.hands[at.turn]
    trumps, unseen = held & TRUMPS, deck & ~(at.gone | held)
    if trumps and at.makers >> at.turn & 1:
        card = _makers_trump_lead(at, trumps, unseen, at.turn == maker, alone)
        if card:
            return card
    plain = held ^ trumps
    masters = _masters(plain, unseen)
    if alone and at.turn != maker and not at.gone and count(masters) == 1 and plain != masters:
        return strongest(plain ^ masters)
    if masters:
        return strongest(masters)
    return weakest(held) if count(held) > 2 else strongest(plain or held)


def _follow(at: Position) -> int:
    cards = at.legal()
    winners = cards & (at.suit | TRUMPS) & -at.best
    is_last = at.waiting == 1
    allied = at.makers >> at.turn & 1 == at.makers >> at.winner & 1
    if not winners or (allied and (is_last or at.best & (TRUMPS | _ACES) != 0)):
        return weakest(cards)
    return highest(winners) if winners & at.suit and not is_last else winners & -winners


def play_out(at: Position, deck: int, maker: int, alone: bool) -> int:
    """Play to the end by habit, and give the makers' tricks."""
    while at.hands[at.turn]:
        at.play(_follow(at) if at.on_table else _lead(at, deck, maker, alone))
    return at.won
