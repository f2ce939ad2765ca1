"""Immutable snapshots of the table, made only for a caller who asks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from ukarec.cards import BIT, NOBODY, SEATS, indexes, mask_of, spelling_of
from ukarec.engine.legal import legal_moves
from ukarec.engine.ranking import sorted_cards
from ukarec.findings import Finding
from ukarec.knowledge.gather import Seen, fits, known
from ukarec.knowledge.holding import TICKS_PER_MOVE, HeldCard, Holding
from ukarec.replayer.infractions import lawful_holdings
from ukarec.replayer.walk import Walk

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
        walk = self._source.walk
        seen, holdings = knowledge_of(self._source)
        state, time = walk.up_to(self.move), self.move * TICKS_PER_MOVE
        if state.phase == "play" and state.auction.discarder != NOBODY:
            time = max(time, seen.lead_time)
        on_table = known(move.mask for move in state.open_cards())
        held, maybe = [0] * 4, [0] * 4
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

    def _repr_html_(self) -> str:
        from ukarec.render.notebook import step_html

        return step_html(self._source, self.move)


def knowledge_of(hand: "HandReplay") -> tuple[Seen, dict[int, Holding]]:
    """What the hand's record shows, and each seat's Holding. There are no holdings if the cards cannot be."""
    seen = hand.walk.seen()
    holdings = lawful_holdings(hand.walk, seen)
    return seen, holdings if hand.deal_is_possible and fits(seen, holdings) else {}


def tricks_of(walk: Walk) -> list[tuple[PlayedCard, ...]]:
    """The cards that stand in each trick, in the order played."""
    play = walk.play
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
    seen, holdings = knowledge_of(hand)
    return [_step(hand, move, seen, holdings) for move in range(hand.walk.followed + 1)]


def _held_cards(
    hand: "HandReplay", state: Walk, seen: Seen, holdings: dict[int, Holding]
) -> dict[str, tuple[HeldCard, ...]]:
    record, cards = hand.record, {}
    on_table = known(move.mask for move in state.open_cards())
    for seat in state.auction.table.seats:
        dealt = record.deal.get(SEATS[seat], [])
        if seat not in holdings:
            held = [
                HeldCard(card, "recorded" if BIT[card] else "unknown") for card in dealt if not BIT[card] & on_table
            ]
        else:
            received = known(gain.cards for gain in holdings[seat].gains if gain.kind != "dealt")
            held = holdings[seat].cards_at(state.followed * TICKS_PER_MOVE, mask_of(dealt) | received)
            held = [card for card in held if not BIT[card.card] & on_table]
        order = sorted_cards([card.card for card in held], state.trump)
        cards[SEATS[seat]] = tuple(sorted(held, key=lambda card: order.index(card.card)))
    return cards


def _step(hand: "HandReplay", move: int, seen: Seen, holdings: dict[int, Holding]) -> Step:
    state = hand.walk.up_to(move)
    auction, tricks = state.auction, tricks_of(state)
    masks = list(state.play.winners) if state.play else []
    later = hand.walk.play.winners if hand.walk.play else []
    # A later lead can tell who won a trick that had an unknown card in it.
    masks = [seats & later[trick] or seats if trick < len(later) else seats for trick, seats in enumerate(masks)]
    winners = [SEATS[seats.bit_length() - 1] if seats.bit_count() == 1 else None for seats in masks]
    is_last = move == hand.walk.followed
    rules = auction.table.rules
    return Step(
        hand=hand.number,
        move=move,
        text=hand.record.moves[move - 1] if move else None,
        phase="over" if is_last and hand.unplayed else state.phase,
        turn=None if state.turn == NOBODY else SEATS[state.turn],
        dealer=hand.dealer,
        turn_up=hand.record.turn_up,
        trump=state.trump,
        maker=None if auction.maker == NOBODY else SEATS[auction.maker],
        sitting_out=tuple(SEATS[seat] for seat in indexes(auction.sitting_out)),
        cards=MappingProxyType(_held_cards(hand, state, seen, holdings)),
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
