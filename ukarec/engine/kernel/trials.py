"""Deal the unseen cards at random, as the bidding makes likely, and try each option on the same deals.

Nothing here knows the rules. They come as data: the turns to bid, the calls open at each, and what each contract pays.
"""

from collections.abc import Sequence

from ukarec.engine.kernel.habits import Scale, chance_above, play_out
from ukarec.engine.kernel.search import Position, count

_NOBODY = -1
_NO_STRENGTH = -10_000
# The generator is ours, so that a seed gives the same deals compiled or not, on every Python.
_MULTIPLIER, _STATE_BITS = 25_214_903_917, (1 << 48) - 1
#: Deals drawn for one sample before the likeliest of them will do, and before it is plain that none fits.
_PATIENCE, _GIVE_UP = 100, 20_000
#: The weights of a call that the cards did not allow, and of a discard that habit would not make.
_UNLAWFUL, _ODD_DISCARD = 0.0001, 0.03


class Contract:
    """A trump, its maker and who sits out, with the points and the winning chance for each count of makers' tricks."""

    def __init__(self, position: Position, scale: Scale, deck: int, maker: int, leader: int, active: int) -> None:
        self.position, self.scale = position, scale
        self.deck = self.scale.layout.ranked(deck)
        self.maker, self.leader, self.active = maker, leader, active
        self.alone = False
        #: Who takes the turn-up and discards.
        self.taker = _NOBODY
        #: The same contract against each defender who may go alone, the seat that does, and the strength it takes.
        self.lone_defences: list[Contract] = []
        self.lone_defender, self.defend_at = _NOBODY, 0
        self.points = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
        self.wins = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
        #: How often habit played it out to each count of tricks.
        self.tally = [0, 0, 0, 0, 0, 0]
        self._deal_number = 0


class Call:
    """A trump that may be made. The caller must hold one of `needs`, and gets the card `takes`, unless they are 0."""

    def __init__(self, together: Contract, alone: Contract, needs: int, takes: int, bonus: int) -> None:
        self.together, self.alone, self.needs, self.takes, self.bonus = together, alone, needs, takes, bonus

    def strength(self, cards: int) -> int:
        scale = self.together.scale
        if self.takes:
            cards ^= self.takes | scale.least_useful(cards | self.takes, cards)
        return scale.strength(cards) + self.bonus

    def is_open_to(self, cards: int) -> bool:
        return not self.needs or cards & self.needs != 0


class Turn:
    """One seat's turn to bid, and the strengths at which it calls, and goes alone, half the time."""

    def __init__(self, seat: int, calls: list[Call], may_pass: bool, call_at: int, alone_at: int) -> None:
        self.seat, self.calls, self.may_pass, self.call_at, self.alone_at = seat, calls, may_pass, call_at, alone_at
        #: For a turn that is past: the call that was made, or None for a pass.
        self.made: Call | None = None
        self.went_alone = False

    def favourite(self, cards: int) -> Call | None:
        """The strongest call that the cards allow. A seat that must call and has none makes the first."""
        best, most = None if self.may_pass else self.calls[0], _NO_STRENGTH
        for call in self.calls:
            if call.is_open_to(cards):
                strength = call.strength(cards)
                if strength > most:
                    best, most = call, strength
        self._best_strength = most
        return best

    def choose(self, cards: int, mood: float) -> Contract | None:
        """The contract that the seat makes, if any. A `mood` near 0 is bold, and near 1 timid."""
        call = self.favourite(cards)
        if call is None or (self.may_pass and mood >= chance_above(self._best_strength - self.call_at)):
            return None
        return call.alone if mood < chance_above(self._best_strength - self.alone_at) else call.together

    def likelihood(self, cards: int) -> float:
        """The chance that these cards would have bid as the seat did."""
        favourite, made = self.favourite(cards), self.made
        if made is None:
            return 1.0 if favourite is None else chance_above(self.call_at - self._best_strength)
        strength = made.strength(cards)
        chance = chance_above(strength - self.call_at) if self.may_pass else 1.0
        if made.alone is not made.together:
            alone = chance_above(strength - self.alone_at)
            chance = alone if self.went_alone else chance - alone
        if not made.is_open_to(cards):
            return chance * _UNLAWFUL
        return chance if made is favourite else chance * chance_above(strength - self._best_strength)


class Option:
    """A way to go on: more bidding, or a contract with perhaps a discard, and then these ranked cards in turn."""

    def __init__(self, turns: list[Turn], contract: Contract | None, discard: int, cards: Sequence[int]) -> None:
        self.turns, self.contract, self.discard, self.played = turns, contract, discard, len(cards)
        self.cards = [*cards, *[0] * (20 - len(cards))]
        #: What it gave on each deal.
        self.points: list[float] = []
        self.wins: list[float] = []


class Dealer:
    """Deals the cards of `unseen`, so that each seat has five for the play with those `known` and none `barred`.

    `heard` is the bids so far. Where `taker` has taken the turn-up, a `discard` of 0 is one that nobody saw.
    """

    def __init__(
        self, seed: int, seats: Sequence[int], known: Sequence[int], barred: Sequence[int], unseen: int, turn_up: int
    ) -> None:
        self._state, self.unseen, self.turn_up = seed & _STATE_BITS, unseen, turn_up
        self.known, self.barred = list(known), list(barred)
        self.heard: list[Turn] = []
        self.taker, self.discard = _NOBODY, 0
        self.scale: Scale | None = None
        self._seats, self._order = len(seats), [*seats, *[0] * (4 - len(seats))]
        self._pool, self._pool_size = [0] * 33, count(unseen)
        for place in range(self._pool_size):
            self._pool[place] = unseen & -unseen
            unseen &= unseen - 1
        #: The latest deal: the cards for the play, and the cards as dealt.
        self.hands = [0, 0, 0, 0]
        self.dealt = [0, 0, 0, 0]
        self._kept = [0, 0, 0, 0, 0, 0, 0, 0]

    def random(self) -> float:
        self._state = self._state * _MULTIPLIER + 11 & _STATE_BITS
        return (self._state >> 18) / 1073741824.0

    def _card_from(self, cards: int) -> int:
        while True:
            place = int(self.random() * self._pool_size)
            if self._pool[place] & cards:
                return self._pool[place]

    def _shuffle(self) -> float:
        """Fill the hands. Returns the deal's weight, which makes up for having steered cards past the voids."""
        left, weight = self.unseen, 1.0
        for place in range(self._seats):
            seat = self._order[place]
            cards, allowed = self.known[seat], left & ~self.barred[seat]
            choices = count(allowed)
            most = min(count(left), count(self.unseen & ~self.barred[seat])) if self.barred[seat] else choices
            for drawn in range(5 - count(cards)):
                if drawn == choices:
                    return 0.0
                weight *= (choices - drawn) / (most - drawn + 0.0)
                cards |= self._card_from(allowed & ~cards)
            left &= ~cards
            self.hands[seat] = self.dealt[seat] = cards
        return weight if self.taker == _NOBODY else weight * self._undo_exchange(left)

    def _undo_exchange(self, left: int) -> float:
        """Find what the taker was dealt. Returns the weight of the discard."""
        seat, scale = self.taker, self.scale
        if self.discard or not left or scale is None:
            self.dealt[seat] ^= self.turn_up | self.discard
            return 1.0
        extra = self._card_from(left)
        six = self.hands[seat] | extra
        self.dealt[seat] = six ^ self.turn_up
        # With no void to respect, any of the cards drawn may as well be the discard, which wastes fewer deals.
        discard = scale.least_useful(six, extra if self.barred[seat] else six & ~self.known[seat])
        self.hands[seat] = six ^ discard
        return 1.0 if discard == scale.least_useful(six, self.dealt[seat]) else _ODD_DISCARD

    def deal(self) -> bool:
        """Make the next deal, each with a chance in proportion to its weight. False if no deal fits."""
        total = 0.0
        for attempt in range(_GIVE_UP):
            weight = self._shuffle()
            if weight > 0.0:
                for turn in self.heard:
                    weight *= turn.likelihood(self.dealt[turn.seat])
            if self.random() < weight:
                return True
            total += weight
            if self.random() * total < weight:
                for seat in range(4):
                    self._kept[seat], self._kept[4 + seat] = self.hands[seat], self.dealt[seat]
            if attempt >= _PATIENCE and total > 0.0:
                for seat in range(4):
                    self.hands[seat], self.dealt[seat] = self._kept[seat], self._kept[4 + seat]
                return True
        return False


class Trial:
    """Values options for `seat`. `open_share` is the weight of open-hand best play, and the rest is habit's."""

    def __init__(self, dealer: Dealer, seat: int, open_share: float, win_if_thrown_in: float) -> None:
        self.dealer, self.seat, self.open_share, self.win_if_thrown_in = dealer, seat, open_share, win_if_thrown_in
        self._deal_number = 0

    def run(self, options: list[Option], deals: int) -> bool:
        """Add each option's result on this many more deals. False if no deal fits."""
        for _ in range(deals):
            if not self.dealer.deal():
                return False
            self._deal_number += 1
            for option in options:
                self._try(option)
        return True

    def _bid(self, turns: list[Turn]) -> Contract | None:
        """Bid with the cards as dealt."""
        for seat in range(4):
            self.dealer.hands[seat] = self.dealer.dealt[seat]
        for turn in turns:
            contract = turn.choose(
                self.dealer.dealt[turn.seat], 0.5 if turn.seat == self.seat else self.dealer.random()
            )
            if contract is not None:
                return contract
        return None

    def _start(self, contract: Contract, discard: int) -> Contract:
        """Make the exchange, let a strong defender go alone, and set the cards out for the first lead."""
        dealer, scale, taker = self.dealer, contract.scale, contract.taker
        exchange = 0
        if taker != _NOBODY:
            held = dealer.hands[taker]
            exchange = dealer.turn_up ^ (discard or scale.least_useful(held | dealer.turn_up, held))
        for defence in contract.lone_defences:
            seat = defence.lone_defender
            if scale.strength(dealer.hands[seat] ^ (exchange if seat == taker else 0)) > defence.defend_at:
                contract = defence
                break
        at = contract.position
        for seat in range(4):
            held = dealer.hands[seat] ^ (exchange if seat == taker else 0)
            at.hands[seat] = scale.layout.ranked(held) if contract.active >> seat & 1 else 0
        at.begin(contract.leader)
        if self.open_share > 0.0 and contract._deal_number != self._deal_number:
            contract._deal_number = self._deal_number
            at.forget()
        return contract

    def _try(self, option: Option) -> None:
        contract = self._bid(option.turns) if option.contract is None else option.contract
        if contract is None:
            option.points.append(0.0)
            option.wins.append(self.win_if_thrown_in)
            return
        contract = self._start(contract, option.discard)
        at, share = contract.position, self.open_share
        for place in range(option.played):
            at.play(option.cards[place])
        at.mark()
        by_habit = best = play_out(at, contract.deck, contract.maker, contract.alone)
        contract.tally[by_habit] += 1
        if share > 0.0:
            at.rewind()
            best = at.value(by_habit)
        option.points.append(share * contract.points[best] + (1.0 - share) * contract.points[by_habit])
        option.wins.append(share * contract.wins[best] + (1.0 - share) * contract.wins[by_habit])
