"""The cards to show in each seat's hand at a step, and how each is known."""

from typing import TYPE_CHECKING, NamedTuple

from ukarec.engine.ranking import sorted_cards
from ukarec.model.cards import BIT, CARDS, SEATS, UNKNOWN, cards_in, mask_of
from ukarec.replayer.knowledge.gather import known
from ukarec.replayer.knowledge.holding import TICKS_PER_MOVE, Holding

if TYPE_CHECKING:
    from ukarec.replayer.hand import HandReplay


class HeldCard(NamedTuple):
    """A card in a hand, and how that is known: `recorded`, `deduced`, `maybe` (perhaps gone unseen) or `unknown`."""

    card: str
    status: str


_UNKNOWN = HeldCard(UNKNOWN, "unknown")


class _Slot(NamedTuple):
    """A card that a seat may show at some step: its bit, and how it shows when it is certain and when not."""

    bit: int
    certain: HeldCard
    maybe: HeldCard


_SLOTS = {
    status: {card: _Slot(BIT[card], HeldCard(card, status), HeldCard(card, "maybe")) for card in CARDS}
    for status in ("recorded", "deduced")
}


class _SeatCards:
    """`recorded` is the cards that the record itself puts in the hand."""

    def __init__(self, holding: Holding, recorded: int) -> None:
        self._holding, self._recorded = holding, recorded
        self._cards = cards_in(recorded | holding.ever_certain)
        self._slots: dict[str | None, list[_Slot]] = {}
        self._last: tuple[object, tuple[HeldCard, ...]] = (None, ())

    def fan(self, time: int, on_table: int, trump: str | None) -> tuple[HeldCard, ...]:
        held = self._holding.at(time)
        # A move changes one hand, so the others are used again.
        if (key := (held, held.possible & on_table, trump)) != self._last[0]:
            certain, possible, size = held
            named = certain | possible & self._recorded
            shown, unknown = named & ~on_table, size - named.bit_count()
            slots = self._slots.get(trump) or self._slots.setdefault(trump, self._slots_under(trump))
            cards = [sure if bit & certain else maybe for bit, sure, maybe in slots if bit & shown]
            self._last = key, tuple(cards + [_UNKNOWN] * unknown)
        return self._last[1]

    def _slots_under(self, trump: str | None) -> list[_Slot]:
        ordered = sorted_cards(self._cards, trump)
        return [_SLOTS["recorded" if BIT[card] & self._recorded else "deduced"][card] for card in ordered]


class HeldCards:
    """The hands of one deal. A seat with no Holding, as when the cards cannot be, shows its deal as written."""

    def __init__(self, hand: "HandReplay", holdings: dict[int, Holding]) -> None:
        self._record = record = hand.record
        self._seats = hand.table.rules.seats
        self._known: dict[str, _SeatCards] = {}
        for number, holding in holdings.items():
            seat, found = SEATS[number], record.inspection
            seen_in_hand = [*found.held.get(seat, ()), *found.exposed.get(seat, ())] if found else []
            received = known(gain.cards for gain in holding.gains if gain.kind != "dealt")
            self._known[seat] = _SeatCards(holding, mask_of([*record.deal.get(seat, ()), *seen_in_hand]) | received)

    def after(self, move: int, on_table: int, trump: str | None) -> dict[str, tuple[HeldCard, ...]]:
        if not self._known:
            return {seat: self._as_dealt(seat, on_table, trump) for seat in self._seats}
        time = move * TICKS_PER_MOVE
        return {seat: cards.fan(time, on_table, trump) for seat, cards in self._known.items()}

    def _as_dealt(self, seat: str, on_table: int, trump: str | None) -> tuple[HeldCard, ...]:
        dealt = sorted_cards([card for card in self._record.deal.get(seat, ()) if not BIT[card] & on_table], trump)
        return tuple(HeldCard(card, "recorded" if BIT[card] else "unknown") for card in dealt)
