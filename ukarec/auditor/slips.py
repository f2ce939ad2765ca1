"""Look for one mistyped card, or two swapped ones, that would explain a hand's errors. Nothing is changed."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations, islice
from typing import Any, NamedTuple

from ukarec.cards import BIT, SAME_COLOUR, card_phrase, cards_in
from ukarec.errors import listed
from ukarec.findings import IMPOSSIBILITIES
from ukarec.knowledge.gather import fits, gather
from ukarec.moves import parse_moves
from ukarec.record import Hand
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.opening import Slip
from ukarec.replayer.steps import tricks_of
from ukarec.replayer.walk import Walk

_MOST_OFFERED = 3
#: How many mended copies of a hand are replayed, for each kind of slip. The likeliest go first.
MOST_TRIALS = 150


class Explanation(NamedTuple):
    """`kind` is `mistyped` or `swapped`. `cards` are as written, and `instead` what a mistyped one could have been."""

    kind: str
    message: str
    cards: tuple[str, ...]
    moves: tuple[int, ...]
    instead: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {key: list(value) if isinstance(value, tuple) else value for key, value in self._asdict().items()}


class _Spot(NamedTuple):
    """Where a card is written: `moves`, `kitty`, `turn_up` or a seat of the deal, and its place there."""

    pile: str
    place: int
    card: str
    #: The seat that had the card, or else the pile.
    owner: str

    @property
    def move(self) -> int:
        return self.place + 1 if self.pile == "moves" else 0


_Changes = dict[_Spot, str]


def _spots(hand: Hand) -> Iterator[_Spot]:
    for place, move in enumerate(parse_moves(hand.moves)):
        if move.verb in ("play", "discard", "give"):
            yield _Spot("moves", place, move.cards[0], move.text[0])
    for pile, cards in (*hand.deal.items(), ("kitty", hand.kitty), ("turn_up", [hand.turn_up] if hand.turn_up else [])):
        yield from (_Spot(pile, place, card, pile) for place, card in enumerate(cards))


def _rewritten(hand: Hand, changes: _Changes) -> Hand:
    piles = {"moves": hand.moves, "kitty": hand.kitty, "turn_up": [hand.turn_up or ""], **hand.deal}
    for spot, card in changes.items():
        items = piles[spot.pile] = piles[spot.pile].copy()
        items[spot.place] = items[spot.place][:-2] + card
    update = {"moves": piles.pop("moves"), "kitty": piles.pop("kitty"), "turn_up": piles.pop("turn_up")[0] or None}
    return hand.model_copy(update=update | {"deal": piles, "ruling": None})


def _likeness(first: str, second: str) -> int:
    """Lower for a likelier slip: the other suit of the same colour, then any one character."""
    if first[0] == second[0]:
        return 0 if SAME_COLOUR.get(first[1]) == second[1] else 1
    return 2 if first[1] == second[1] else 3


class _Search:
    """Replaying a mended hand is slow, so cheap tests first rule out the changes that must leave an error."""

    def __init__(self, hand: HandReplay, is_clean: Callable[[HandReplay], bool]) -> None:
        self.hand, self.is_clean, self.table = hand, is_clean, hand.walk.auction.table
        self.walk = Walk(self.table, hand.record, parse_moves(hand.record.moves))
        self.spots = [spot for spot in _spots(hand.record) if BIT[spot.card]]
        self.suspects = [*self._cards_in_each_renege(), *self._impossible_cards()]
        self.slips = [self._moves_behind(slip) for slip in self.walk.slips]
        rules = self.table.rules
        self.cards_stay_put = not rules.partners_best and rules.farmer == "off"

    def _cards_in_each_renege(self) -> Iterator[set[str]]:
        """The lead, the offending card and the proof."""
        tricks = tricks_of(self.hand.walk)
        for found in self.hand.findings:
            if (found.code, found.severity) == ("renege", "error") and found.move and found.evidence:
                leads = [trick[0].card for trick in tricks[(found.trick or 1) - 1 :][:1] if trick]
                yield {*leads, self.hand.record.moves[found.move - 1][-2:], *(one.card for one in found.evidence)}

    def _impossible_cards(self) -> Iterator[set[str]]:
        dealt = Counter(spot.card for spot in self.spots if not spot.move)
        yield from ({card} for card, times in dealt.items() if times > 1)
        yield from ({spot.card} for spot in self.spots if not BIT[spot.card] & self.table.deck)
        at_fault = {found.move for found in self.hand.findings if found.code in IMPOSSIBILITIES}
        yield from ({spot.card} for spot in self.spots if spot.move and spot.move in at_fault)

    def _moves_behind(self, slip: Slip) -> set[int]:
        """The moves whose cards decide whether a move was in order: itself, and the trick that gave the lead."""
        before = {spot.move for spot in self.spots if slip.trick and self.walk.trick_of(spot.move) == slip.trick - 1}
        return {slip.number, *before}

    def _touches_every_error(self, changes: _Changes) -> bool:
        if any(spot.pile == "turn_up" for spot in changes):
            return True
        cards, moves = {*changes.values(), *(spot.card for spot in changes)}, {spot.move for spot in changes}
        return all(cards & suspects for suspects in self.suspects) and all(moves & behind for behind in self.slips)

    def _puts_a_card_in_two_places(self, changes: _Changes) -> bool:
        def clash(spot: _Spot, other: _Spot) -> bool:
            if bool(spot.move) == bool(other.move):
                return self.cards_stay_put or not spot.move
            return self.cards_stay_put and spot.owner != other.owner and "turn_up" not in (spot.pile, other.pile)

        return any(
            other.card == card and other not in changes and clash(spot, other)
            for spot, card in changes.items()
            for other in self.spots
        )

    def mending(self, candidates: list[_Changes]) -> Iterator[_Changes]:
        """Those that leave the hand with no error."""
        possible = (one for one in candidates if self._touches_every_error(one))
        for changes in islice((one for one in possible if not self._puts_a_card_in_two_places(one)), MOST_TRIALS):
            mended = _rewritten(self.hand.record, changes)
            walk = Walk(self.table, mended, parse_moves(mended.moves))
            if not walk.slips and fits(seen := walk.seen(), gather(seen)):
                replayed = HandReplay(self.table, self.hand.game, mended, self.hand.number)
                if all(finding.severity != "error" for finding in replayed.findings) and self.is_clean(replayed):
                    yield changes

    def name(self, spot: _Spot) -> str:
        card, label = card_phrase(spot.card), self.hand.game.seat_label
        if spot.move:
            trick = self.walk.trick_of(spot.move)
            return f"{label(spot.owner)}'s {card} " + (f"in trick {trick}" if trick else f"at move {spot.move}")
        if spot.pile in self.hand.record.deal:
            return f"the {card} dealt to {label(spot.pile)}"
        return f"the {card} in the kitty" if spot.pile == "kitty" else f"the turn-up, {card},"

    def mistyped(self) -> Iterator[Explanation]:
        retyped = [(spot, card) for spot in self.spots for card in cards_in(self.table.deck) if card != spot.card]
        retyped.sort(key=lambda pair: _likeness(pair[0].card, pair[1]))
        fitting: dict[_Spot, list[str]] = {}
        for changes in self.mending([{spot: card} for spot, card in retyped]):
            [(spot, card)] = changes.items()
            fitting.setdefault(spot, []).append(card)
        for spot, cards in fitting.items():
            options = listed([*map(card_phrase, cards[:4]), *["another card"] * (len(cards) > 4)], "or")
            message = f"If {self.name(spot)} was really {options}, the hand has no error."
            yield Explanation("mistyped", message, (spot.card,), _moves_of(spot), tuple(cards))

    def _distance(self, first: _Spot, second: _Spot) -> int:
        """Cards are most easily swapped within one pile, and then within one trick."""
        if first.owner == second.owner:
            return 0
        return 1 if self.walk.trick_of(first.move) == self.walk.trick_of(second.move) else 2

    def swapped(self) -> Iterator[Explanation]:
        pairs = [
            (first, second)
            for first, second in combinations(self.spots, 2)
            if first.card != second.card and (second.move if first.move else first.pile != second.pile)
        ]
        pairs.sort(key=lambda pair: self._distance(*pair))
        found_one = False
        for first, second in self.mending([{first: second.card, second: first.card} for first, second in pairs]):
            if found_one and self._distance(first, second) == 2:
                return
            found_one = True
            both = f"{self.name(first)} and {self.name(second)}"
            message = f"If {both} were written the wrong way round, the hand has no error."
            yield Explanation("swapped", message, (first.card, second.card), _moves_of(first, second))


def _moves_of(*spots: _Spot) -> tuple[int, ...]:
    return tuple(spot.move for spot in spots if spot.move)


def explanations(hand: HandReplay, is_clean: Callable[[HandReplay], bool]) -> list[Explanation]:
    """The likeliest few. `is_clean` may ask more of a mended hand than having no errors."""
    if any(finding.code == "wrong_hand_size" for finding in hand.findings):
        return []
    search = _Search(hand, is_clean)
    return [*islice(search.mistyped(), _MOST_OFFERED), *islice(search.swapped(), _MOST_OFFERED)]
