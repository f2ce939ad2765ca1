"""The places where a hand's cards and names were typed, and the hand as it would be with some of them changed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ukarec.engine.play import Play
from ukarec.engine.table import table_for
from ukarec.model.cards import only_seat
from ukarec.model.moves import parse_move, parse_moves
from ukarec.model.record import Hand, Inspection, Summary
from ukarec.model.rules import Rules
from ukarec.replayer.piles import PileError, with_piles
from ukarec.replayer.walk import as_written


class Spot(NamedTuple):
    """Something typed: a card, a winner, the dealer or the trump. `position` counts from 1 within its list."""

    #: `pile` (a seat's cards as played), `deal`, `held`, `exchange` (a discard or gift), `kitty`, `turn_up`, `winners`,
    #: `dealer` or `trump`.
    place: str
    seat: str | None
    position: int
    typed: str
    #: The move that has the card, or 0.
    move: int = 0


class Change(NamedTuple):
    """What to put in a spot. A replacement of None takes a card out of those held."""

    spot: Spot
    replacement: str | None

    def to_dict(self) -> dict[str, Any]:
        return self.spot._asdict() | {"move": self.spot.move or None, "replacement": self.replacement}


def card_spots(hand: Hand) -> Iterator[Spot]:
    counts = Counter[tuple[str, str]]()
    for number, move in enumerate(parse_moves(hand.moves), 1):
        if move.verb in ("play", "discard", "give"):
            place, seat = "pile" if move.verb == "play" else "exchange", move.text[0]
            counts[place, seat] += 1
            yield Spot(place, seat, counts[place, seat], move.cards[0], number)
    for place, by_seat in (("deal", hand.deal), ("held", hand.inspection.held if hand.inspection else {})):
        for seat, cards in by_seat.items():
            yield from (Spot(place, seat, position, card) for position, card in enumerate(cards, 1))
    yield from (Spot("kitty", None, position, card) for position, card in enumerate(hand.kitty, 1))
    if hand.turn_up:
        yield Spot("turn_up", None, 1, hand.turn_up)


def retyped(hand: Hand, changes: Iterable[Change]) -> Hand:
    """A copy of the hand with these changes, and its order of play left alone."""
    for spot, new in changes:
        hand = hand.model_copy(update=_update(hand, spot, new))
    return hand


def _update(hand: Hand, spot: Spot, new: str | None) -> dict[str, Any]:
    def put(items: list[str], position: int = spot.position, item: str | None = new) -> list[str]:
        return [*items[: position - 1], *([item] if item else []), *items[position:]]

    seat = spot.seat or ""
    if spot.move:
        return {"moves": put(hand.moves, spot.move, f"{hand.moves[spot.move - 1][:-2]}{new}")}
    if spot.place == "deal":
        return {"deal": hand.deal | {seat: put(hand.deal[seat])}}
    if spot.place == "kitty":
        return {"kitty": put(hand.kitty)}
    if spot.place == "held":
        found = hand.inspection or Inspection()
        return {"inspection": found.model_copy(update={"held": found.held | {seat: put(found.held[seat])}})}
    if spot.place in ("winners", "trump"):
        summary = hand.summary or Summary()
        said = {"trump": new} if spot.place == "trump" else {"trick_winners": put(summary.trick_winners)}
        return {"summary": summary.model_copy(update=said)}
    return {spot.place: new}


class PileOrder(NamedTuple):
    """How a hand's order of play was worked out from its piles, so that it can be again."""

    rules: Rules
    #: The first leader, where the record names one that the dealer does not give.
    leaders: dict[int, str]

    @staticmethod
    def of(rules: Rules, hand: Hand) -> "PileOrder | None":
        """None unless the hand was typed as piles, and they do give its moves."""
        first = next((move[0] for move in hand.moves if " play " in move), None)
        if not (first and hand.inspection and hand.inspection.from_piles):
            return None
        for order in (PileOrder(rules, {}), PileOrder(rules, {1: first})):
            if (again := order.worked_out(hand)) and again.moves == hand.moves:
                return order
        return None

    def worked_out(self, hand: Hand) -> Hand | None:
        """The hand with its piles played out afresh, or None if they no longer can be."""
        plays = [at for at, move in enumerate(hand.moves) if " play " in move]
        piles: dict[str, list[str]] = {}
        for at in plays:
            piles.setdefault(hand.moves[at][0], []).append(hand.moves[at][-2:])
        try:
            again = with_piles(
                self.rules, hand.model_copy(update={"moves": hand.moves[: plays[0]]}), piles, self.leaders
            )
        except PileError:
            return None
        again.moves += hand.moves[plays[-1] + 1 :]
        return again


class TrickOrder(NamedTuple):
    """How the players of a hand's cards follow from its tricks, which may have been typed without names."""

    rules: Rules

    @staticmethod
    def of(rules: Rules, hand: Hand) -> "TrickOrder | None":
        """None unless every card was played in turn, so that no name had to be typed."""
        walk = as_written(table_for(rules), hand)
        is_piles = hand.inspection and hand.inspection.from_piles
        return TrickOrder(rules) if walk.play and not (is_piles or walk.slips or walk.play.withdrawn) else None

    def worked_out(self, hand: Hand) -> Hand:
        """The hand with each card given to the player whose turn it was."""
        walk = as_written(table_for(self.rules), hand)
        if walk.play is None:
            return hand
        play, moves = Play(walk.play.seating), list(hand.moves)
        for at in (at for at, move in enumerate(moves) if " play " in move):
            moves[at] = (only_seat(play.to_play) or moves[at][0]) + moves[at][1:]
            if play.check(parse_move(moves[at])):
                return hand
            play.apply(parse_move(moves[at]), at + 1)
        return hand.model_copy(update={"moves": moves})


def order_of(rules: Rules, hand: Hand) -> PileOrder | TrickOrder | None:
    """What in the hand's moves may have been worked out and not typed."""
    return PileOrder.of(rules, hand) or TrickOrder.of(rules, hand)


def mended(rules: Rules, hand: Hand, changes: Iterable[Change]) -> Hand:
    """A copy of the hand with these changes, and with whatever followed from what was typed worked out again."""
    changed, order = retyped(hand, changes), order_of(rules, hand)
    return (order and order.worked_out(changed)) or changed
