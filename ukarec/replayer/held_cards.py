"""The cards to show in each seat's hand at a step, and how each is known."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from ukarec.engine.ranking import fan_order, sorted_cards
from ukarec.model.cards import BIT, CARDS, SEATS, UNKNOWN, bits, mask_of
from ukarec.replayer.knowledge.gather import known
from ukarec.replayer.knowledge.holding import TICKS_PER_MOVE, Holding

if TYPE_CHECKING:
    from ukarec.replayer.hand import HandReplay


class HeldCard(NamedTuple):
    """A card in a hand, and how that is known: `recorded`, `deduced`, `maybe` (perhaps gone unseen) or `unknown`."""

    card: str
    status: str


_UNKNOWN = HeldCard(UNKNOWN, "unknown")


@cache
def _placed(trump: str | None, status: str) -> dict[int, tuple[int, HeldCard]]:
    """By its bit, each card with its place in a fan."""
    return {BIT[card]: (fan_order(trump)[card], HeldCard(card, status)) for card in CARDS}


def _fan(trump: str | None, recorded: int, deduced: int, maybe: int, unknown: int) -> tuple[HeldCard, ...]:
    placed: list[tuple[int, HeldCard]] = []
    for status, cards in (("recorded", recorded), ("deduced", deduced), ("maybe", maybe)):
        if cards:
            placed += map(_placed(trump, status).__getitem__, bits(cards))
    placed.sort()
    return (*[card for _, card in placed], *[_UNKNOWN] * unknown)


class HeldCards:
    """The hands of one deal. A seat with no Holding, as when the cards cannot be, shows its deal as written."""

    def __init__(self, hand: "HandReplay", holdings: dict[int, Holding]) -> None:
        self._record = record = hand.record
        self._seats = [SEATS[seat] for seat in hand.table.seats]
        #: Each seat's Holding, with the cards that the record itself puts in it.
        self._holdings = []
        for number, holding in holdings.items():
            seat, found = SEATS[number], record.inspection
            seen_in_hand = [*found.held.get(seat, ()), *found.exposed.get(seat, ())] if found else []
            received = known(gain.cards for gain in holding.gains if gain.kind != "dealt")
            self._holdings.append((seat, holding, mask_of([*record.deal.get(seat, ()), *seen_in_hand]) | received))
        # A move changes one hand, so the other fans are used again.
        self._fans: dict[tuple[object, ...], tuple[HeldCard, ...]] = {}

    def after(self, move: int, on_table: int, trump: str | None) -> dict[str, tuple[HeldCard, ...]]:
        if not self._holdings:
            return {seat: self._as_dealt(seat, on_table, trump) for seat in self._seats}
        cards, time = {}, move * TICKS_PER_MOVE
        for seat, holding, recorded in self._holdings:
            held = holding.at(time)
            key = (seat, held, held.possible & on_table, trump)
            if (fan := self._fans.get(key)) is None:
                certain, maybe = held.certain & ~on_table, held.possible & ~held.certain & recorded
                unknown = held.size - (held.certain | maybe).bit_count()
                fan = self._fans[key] = _fan(trump, certain & recorded, certain & ~recorded, maybe & ~on_table, unknown)
            cards[seat] = fan
        return cards

    def _as_dealt(self, seat: str, on_table: int, trump: str | None) -> tuple[HeldCard, ...]:
        dealt = sorted_cards([card for card in self._record.deal.get(seat, ()) if not BIT[card] & on_table], trump)
        return tuple(HeldCard(card, "recorded" if BIT[card] else "unknown") for card in dealt)
