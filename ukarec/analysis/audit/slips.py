"""The slips that people make in typing a hand, likeliest first."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import combinations, pairwise
from typing import NamedTuple

from ukarec.analysis.audit.changes import Change, Spot
from ukarec.model.cards import BIT, SAME_COLOUR, SUITS, cards_in
from ukarec.model.findings import MISSED_DISCARD
from ukarec.replayer.hand import HandReplay


class Rank(IntEnum):
    """How far-fetched a slip is. Those up to LIKELY are checked before anyone is penalised."""

    NEIGHBOURS = 0
    SAME_RANK_AND_COLOUR = 1
    SAME_RANK = 2
    SAME_SUIT = 3
    WHOLE_HAND = LIKELY = 4
    ANY_CARD = 5
    SAME_PLAYER = 6
    NEXT_IN_A_TRICK = 7
    SAME_TRICK = 8
    ANY_TWO = 9


class Candidate(NamedTuple):
    """A slip that may have been made, as the changes that would put it right."""

    rank: Rank
    #: `mistyped`, `swapped`, `winner`, `discard`, `reversed`, `dealer` or `trump`.
    kind: str
    changes: tuple[Change, ...]


def candidates(hand: HandReplay, spots: Sequence[Spot], as_piles: bool) -> list[Candidate]:
    if discards := list(_discards(hand, spots, as_piles)):
        return discards  # No other slip would leave five cards.
    known = [spot for spot in spots if BIT[spot.typed]]
    found = [*_swaps(spots), *_winners(hand), *_mistypes(hand, known), *_trumps(hand)]
    if as_piles:
        found += [*_dealers(hand), *_reversals(spots)]
    return sorted(found, key=lambda candidate: candidate.rank)


def _exchanged(first: Spot, second: Spot) -> tuple[Change, ...]:
    return Change(first, second.typed), Change(second, first.typed)


def _mistypes(hand: HandReplay, spots: Sequence[Spot]) -> Iterator[Candidate]:
    deck = cards_in(hand.table.deck)
    for spot in spots:
        for card in deck:
            if card != spot.typed:
                yield Candidate(_mistype_rank(spot.typed, card), "mistyped", (Change(spot, card),))


def _mistype_rank(first: str, second: str) -> Rank:
    if first[0] == second[0]:
        return Rank.SAME_RANK_AND_COLOUR if SAME_COLOUR.get(first[1]) == second[1] else Rank.SAME_RANK
    return Rank.SAME_SUIT if first[1] == second[1] else Rank.ANY_CARD


def _swaps(spots: Sequence[Spot]) -> Iterator[Candidate]:
    for first, second in combinations(spots, 2):
        if first.typed != second.typed and (rank := _swap_rank(first, second)) is not None:
            yield Candidate(rank, "swapped", _exchanged(first, second))


def _swap_rank(first: Spot, second: Spot) -> Rank | None:
    """None where a swap would change nothing, or is no slip that people make."""
    both_played, same_seat = first.place == second.place == "pile", first.seat == second.seat
    both_known = BIT[first.typed] and BIT[second.typed]
    if both_played and same_seat and second.position - first.position == 1:
        return Rank.NEIGHBOURS if both_known else Rank.SAME_PLAYER
    in_one_set = same_seat and first.place == second.place != "pile"
    if in_one_set or not both_known or _is_in_play(first) != _is_in_play(second):
        return None
    if same_seat and first.seat:
        return Rank.SAME_PLAYER
    if both_played and first.position == second.position:
        return Rank.NEXT_IN_A_TRICK if second.move - first.move == 1 else Rank.SAME_TRICK
    return Rank.ANY_TWO


def _is_in_play(spot: Spot) -> bool:
    return spot.place in ("pile", "exchange", "held")


def _winners(hand: HandReplay) -> Iterator[Candidate]:
    named = hand.record.summary.trick_winners if hand.record.summary and hand.play else []
    spots = [Spot("winners", None, trick, seat) for trick, seat in enumerate(named, 1)]
    for spot in spots:
        for seat in hand.game.rules.seats:
            if seat != spot.typed:
                yield Candidate(Rank.NEIGHBOURS, "winner", (Change(spot, seat),))
    for first, second in pairwise(spots):
        if first.typed != second.typed:
            yield Candidate(Rank.NEIGHBOURS, "swapped", _exchanged(first, second))


def _discards(hand: HandReplay, spots: Sequence[Spot], as_piles: bool) -> Iterator[Candidate]:
    """A dealer's sixth card may be the discard, lying with the others."""
    seat = next((found.seat for found in hand.findings if found.about == MISSED_DISCARD), None)
    held = [spot for spot in spots if (spot.place, spot.seat) == ("held", seat)]
    for spot in {spot.typed: spot for spot in held}.values():
        yield Candidate(Rank.NEIGHBOURS, "discard", (Change(spot, None),))
    pile = [spot for spot in spots if (spot.place, spot.seat) == ("pile", seat)]
    for start in range(len(pile)) if as_piles and len(held) == 1 else ():
        moved = [*pile[start:], *held]
        moved_up = map(Change, moved, [*(spot.typed for spot in moved[1:]), None])
        yield Candidate(Rank.ANY_CARD if start else Rank.NEIGHBOURS, "discard", tuple(moved_up))


def _trumps(hand: HandReplay) -> Iterator[Candidate]:
    summary = hand.record.summary
    if summary and summary.trump and hand.play and not hand.opening.call_move:
        for suit in SUITS.replace(summary.trump, ""):
            rank = Rank.WHOLE_HAND if SAME_COLOUR[suit] == summary.trump else Rank.ANY_CARD
            yield Candidate(rank, "trump", (Change(Spot("trump", None, 1, summary.trump), suit),))


def _dealers(hand: HandReplay) -> Iterator[Candidate]:
    if dealer := hand.record.dealer:
        for seat in hand.game.rules.seats:
            if seat != dealer:
                yield Candidate(Rank.WHOLE_HAND, "dealer", (Change(Spot("dealer", None, 1, dealer), seat),))


def _reversals(spots: Sequence[Spot]) -> Iterator[Candidate]:
    """A pile lies with its last card on top, so it is easily copied backwards."""
    piles: dict[str | None, list[Spot]] = {}
    for spot in spots:
        if spot.place == "pile":
            piles.setdefault(spot.seat, []).append(spot)
    backwards = [tuple(map(Change, pile, [spot.typed for spot in reversed(pile)])) for pile in piles.values()]
    yield Candidate(Rank.WHOLE_HAND, "reversed", sum(backwards, ()))
    yield from (Candidate(Rank.SAME_PLAYER, "reversed", changes) for changes in backwards if len(changes) > 3)
