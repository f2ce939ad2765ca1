"""Immutable snapshots of the table, made only for a caller who asks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from ukarec.engine.legal import legal_moves
from ukarec.engine.ranking import sorted_cards
from ukarec.engine.state import HandState
from ukarec.model.cards import BIT, COMPASS, NOBODY, SEATS, indexes, mask_of, only_seat, seat_name, spelling_of
from ukarec.model.findings import Finding
from ukarec.replayer import drawing
from ukarec.replayer.infractions import lawful_holdings
from ukarec.replayer.knowledge.gather import Seen, fits, known
from ukarec.replayer.knowledge.holding import TICKS_PER_MOVE, HeldCard, Holding

if TYPE_CHECKING:
    from ukarec.replayer.hand import HandReplay


class PlayedCard(NamedTuple):
    """A card on the table, the move that played it, and how it is known: `recorded`, `deduced` or `unknown`."""

    seat: str
    card: str
    move: int
    status: str


@dataclass(frozen=True)
class Step:
    """The table after one move of a hand. Move 0 is the deal."""

    hand: int
    move: int
    #: The move just made, or None at the deal.
    text: str | None
    #: `bidding`, `exchange`, `play` or `over`.
    phase: str
    turn: str | None
    dealer: str | None
    turn_up: str | None
    trump: str | None
    maker: str | None
    sitting_out: tuple[str, ...]
    #: What each seat holds, with the benefit of everything the hand's record shows later.
    cards: Mapping[str, tuple[HeldCard, ...]]
    #: The trick in progress or just finished: its number (0 before the lead), its cards and its winner.
    trick: int
    table: tuple[PlayedCard, ...]
    trick_winner: str | None
    tricks_won: Mapping[str, int]
    findings: tuple[Finding, ...]
    _source: "HandReplay" = field(repr=False, compare=False)

    def legal_moves(self) -> list[str]:
        """The moves the rules allow next. Where cards are unknown: every move that the record does not rule out."""
        seen, holdings = knowledge_of(self._source)
        state, time = self._source.state_after(self.move), self.move * TICKS_PER_MOVE
        if state.phase == "play" and state.auction.discarder != NOBODY:
            time = max(time, seen.lead_time)
        on_table = known(move.mask for move in state.open_cards())
        held, maybe = [0] * len(COMPASS), [0] * len(COMPASS)
        for seat, holding in holdings.items():
            held[seat] = holding.certain_cards(time) & ~on_table
            maybe[seat] = holding.possible_cards(time) & ~held[seat] & ~on_table
        return [move.text for move in legal_moves(state, held, maybe, known([seen.turn_up]))]

    def to_dict(self) -> dict[str, Any]:
        """The step as `replay --format json` prints it."""
        data = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return data | {
            "sitting_out": list(self.sitting_out),
            "cards": {seat: [card._asdict() for card in cards] for seat, cards in self.cards.items()},
            "table": [card._asdict() for card in self.table],
            "tricks_won": dict(self.tricks_won),
            "findings": [finding.to_dict() for finding in self.findings],
        }

    def _repr_html_(self) -> str | None:
        return drawing.step_drawer(self._source, self.move) if drawing.step_drawer else None


def knowledge_of(hand: "HandReplay") -> tuple[Seen, dict[int, Holding]]:
    """What the hand's record shows, and each seat's Holding. There are no holdings if the cards cannot be."""
    seen = hand.seen()
    holdings = lawful_holdings(seen)
    return seen, holdings if hand.deal_is_possible and fits(seen, holdings) else {}


def tricks_of(state: "HandState | HandReplay") -> list[tuple[PlayedCard, ...]]:
    """The cards that stand in each trick, in the order played."""
    play = state.play
    if play is None:
        return []
    tricks: list[list[PlayedCard]] = [[] for _ in range(0, len(play.cards), play.seating.size)]
    for position, (move, number) in enumerate(zip(play.cards, play.numbers, strict=True)):
        card, status = move.cards[0], "recorded"
        if not BIT[card]:
            card, status = (spelling_of(move.bit), "deduced") if move.bit else (card, "unknown")
        if position not in play.holes:
            tricks[position // play.seating.size].append(PlayedCard(SEATS[move.seat], card, number, status))
    return [tuple(trick) for trick in tricks]


def steps_of(hand: "HandReplay") -> list[Step]:
    if hand.record.gap:
        return []
    _, holdings = knowledge_of(hand)
    return [_step(hand, move, holdings) for move in range(hand.followed + 1)]


def _held_cards(
    hand: "HandReplay", state: HandState, move: int, holdings: dict[int, Holding]
) -> dict[str, tuple[HeldCard, ...]]:
    record, found, cards = hand.record, hand.record.inspection, {}
    on_table = known(move.mask for move in state.open_cards())
    for seat in state.auction.table.seats:
        dealt = record.deal.get(SEATS[seat], [])
        seen_in_hand = [*found.held.get(SEATS[seat], ()), *found.exposed.get(SEATS[seat], ())] if found else []
        if seat not in holdings:
            held = [
                HeldCard(card, "recorded" if BIT[card] else "unknown") for card in dealt if not BIT[card] & on_table
            ]
        else:
            received = known(gain.cards for gain in holdings[seat].gains if gain.kind != "dealt")
            held = holdings[seat].cards_at(move * TICKS_PER_MOVE, mask_of([*dealt, *seen_in_hand]) | received)
            held = [card for card in held if not BIT[card.card] & on_table]
        order = sorted_cards([card.card for card in held], state.trump)
        cards[SEATS[seat]] = tuple(sorted(held, key=lambda card: order.index(card.card)))
    return cards


def _winners(state: HandState, hand: "HandReplay") -> list[str | None]:
    """Who won each finished trick. A later lead can tell who won one that had an unknown card in it."""
    later = hand.play.winners if hand.play else []
    return [
        only_seat(seats & later[trick] or seats if trick < len(later) else seats)
        for trick, seats in enumerate(state.play.winners if state.play else ())
    ]


def _step(hand: "HandReplay", move: int, holdings: dict[int, Holding]) -> Step:
    state = hand.state_after(move)
    auction, tricks, winners = state.auction, tricks_of(state), _winners(state, hand)
    is_last = move == hand.followed
    rules = auction.table.rules
    return Step(
        hand=hand.number,
        move=move,
        text=hand.record.moves[move - 1] if move else None,
        phase="over" if is_last and hand.unplayed else state.phase,
        turn=seat_name(state.turn),
        dealer=hand.dealer,
        turn_up=hand.record.turn_up,
        trump=state.trump,
        maker=seat_name(auction.maker),
        sitting_out=tuple(SEATS[seat] for seat in indexes(auction.sitting_out)),
        cards=MappingProxyType(_held_cards(hand, state, move, holdings)),
        trick=len(tricks),
        table=tricks[-1] if tricks else (),
        trick_winner=winners[-1] if winners and len(winners) == len(tricks) else None,
        tricks_won=MappingProxyType(
            {side: sum(bool(seat and seat in side) for seat in winners) for side in rules.sides}
        ),
        findings=tuple(
            finding
            for finding in hand.findings
            if finding.move == move or (is_last and not 0 < (finding.move or 0) <= move)
        ),
        _source=hand,
    )
