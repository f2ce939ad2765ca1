"""Look for one mistyped card, or two swapped ones, that would explain a hand's errors. Nothing is changed."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

from ukarec.cards import BIT, card_phrase, cards_in
from ukarec.errors import listed
from ukarec.moves import parse_move
from ukarec.record import Hand
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.steps import tricks_of
from ukarec.replayer.walk import Walk

_MOST_OFFERED = 3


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


def _spots(hand: Hand) -> Iterator[_Spot]:
    moves = enumerate(map(parse_move, hand.moves))
    yield from (
        _Spot("moves", place, move.cards[0]) for place, move in moves if move.verb in ("play", "discard", "give")
    )
    for pile, cards in (*hand.deal.items(), ("kitty", hand.kitty), ("turn_up", [hand.turn_up] if hand.turn_up else [])):
        yield from (_Spot(pile, place, card) for place, card in enumerate(cards))


def _rewritten(hand: Hand, changes: dict[_Spot, str]) -> Hand:
    piles = {"moves": hand.moves, "kitty": hand.kitty, "turn_up": [hand.turn_up or ""], **hand.deal}
    for (pile, place, _), card in changes.items():
        items = piles[pile] = piles[pile].copy()
        items[place] = items[place][:-2] + card
    update = {"moves": piles.pop("moves"), "kitty": piles.pop("kitty"), "turn_up": piles.pop("turn_up")[0] or None}
    return hand.model_copy(update=update | {"deal": piles, "ruling": None})


def _likeness(first: str, second: str) -> int:
    """Lower for a likelier slip: the other suit of the same colour, then any one character."""
    if first[0] == second[0]:
        return 0 if {first[1], second[1]} in ({"C", "S"}, {"D", "H"}) else 1
    return 2 if first[1] == second[1] else 4


def _cards_in_each_renege(hand: HandReplay) -> list[set[str]]:
    """The lead, the offending card and the proof. A slip that explains a renege must be in one of them."""
    tricks = tricks_of(hand.walk)
    return [
        {tricks[found.trick - 1][0].card, hand.record.moves[found.move - 1][-2:], *(one.card for one in found.evidence)}
        for found in hand.findings
        if found.code == "renege" and found.severity == "error" and found.move and found.trick and found.evidence
        if found.trick <= len(tricks) and tricks[found.trick - 1]
    ]


def explanations(hand: HandReplay, is_clean: Callable[[HandReplay], bool]) -> list[Explanation]:
    """The likeliest few. `is_clean` may ask more of a mended hand than having no errors."""
    table, game, record = hand.walk.auction.table, hand.game, hand.record
    spots = [spot for spot in _spots(record) if BIT[spot.card]]
    as_written = Walk(table, record, list(map(parse_move, record.moves)))

    reneges = _cards_in_each_renege(hand)

    def mends(changes: dict[_Spot, str]) -> bool:
        if not all(any(spot.card in cards or spot.pile == "turn_up" for spot in changes) for cards in reneges):
            return False
        mended = _rewritten(record, changes)
        if Walk(table, mended, list(map(parse_move, mended.moves))).slips:
            return False
        replayed = HandReplay(table, game, mended, hand.number)
        return all(finding.severity != "error" for finding in replayed.findings) and is_clean(replayed)

    def name(spot: _Spot) -> str:
        card = card_phrase(spot.card)
        if spot.pile == "moves":
            move, trick = parse_move(record.moves[spot.place]), as_written.trick_of(spot.place + 1)
            when = f"in trick {trick}" if trick else f"at move {spot.place + 1}"
            return f"{game.seat_label(move.text[0])}'s {card} {when}"
        dealt = f"the {card} dealt to {game.seat_label(spot.pile)}" if spot.pile in record.deal else ""
        return {"kitty": f"the {card} in the kitty", "turn_up": f"the turn-up, {card},"}.get(spot.pile, dealt)

    def moves_of(*places: _Spot) -> tuple[int, ...]:
        return tuple(spot.place + 1 for spot in places if spot.pile == "moves")

    found: list[tuple[int, Explanation]] = []
    for spot in spots:
        taken = {other.card for other in spots if (other.pile == "moves") == (spot.pile == "moves")}
        fitting = [card for card in cards_in(table.deck) if card not in taken and mends({spot: card})]
        if fitting:
            fitting.sort(key=lambda card: _likeness(spot.card, card))
            options = listed([*map(card_phrase, fitting[:4]), *["another card"] * (len(fitting) > 4)], "or")
            message = f"If {name(spot)} was really {options}, the hand has no error."
            explanation = Explanation("mistyped", message, (spot.card,), moves_of(spot), tuple(fitting))
            found.append((_likeness(spot.card, fitting[0]), explanation))
    for first, second in combinations(spots, 2):
        comparable = first.pile == second.pile == "moves" or (
            "moves" not in (first.pile, second.pile) and first.pile != second.pile
        )
        if comparable and first.card != second.card and mends({first: second.card, second: first.card}):
            message = f"If {name(first)} and {name(second)} were written the wrong way round, the hand has no error."
            one_pile = first.pile == "moves" and record.moves[first.place][0] == record.moves[second.place][0]
            found.append(
                (
                    1 if one_pile else 3,
                    Explanation("swapped", message, (first.card, second.card), moves_of(first, second)),
                )
            )
    found.sort(key=lambda ranked: ranked[0])
    offered = [explanation for _, explanation in found]
    return [
        one for kind in ("mistyped", "swapped") for one in [one for one in offered if one.kind == kind][:_MOST_OFFERED]
    ]
