"""A slip that would clear a hand, in words and as data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ukarec.analysis.audit.changes import Change, Spot, TrickOrder, retyped
from ukarec.analysis.audit.slips import Candidate, Rank
from ukarec.model.cards import SUIT_NAMES, UNKNOWN, card_label, card_phrase
from ukarec.model.errors import listed
from ukarec.replayer.hand import HandReplay
from ukarec.replayer.walk import as_written

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_MOST_CARDS_NAMED = 4


class Explanation(NamedTuple):
    """`cards` are as typed, and `instead` is all that a mistyped card or name could have been."""

    kind: str
    message: str
    cards: tuple[str, ...]
    moves: tuple[int, ...]
    instead: tuple[str, ...]
    #: What to look at on the table; then the message as an instruction to look at it.
    look_at: str
    check: str
    is_likely: bool
    #: What would put it right, with the likeliest of `instead`.
    changes: tuple[Change, ...]
    rank: Rank

    def to_dict(self) -> dict[str, Any]:
        data = {key: list(value) if isinstance(value, tuple) else value for key, value in self._asdict().items()}
        del data["rank"]
        return data | {"changes": [change.to_dict() for change in self.changes]}


def explained(hand: HandReplay, alike: Sequence[Candidate], rank: Rank, is_likely: bool, clears: str) -> Explanation:
    """One explanation for candidates that change the same spots. It `clears` the hand, or only the play."""
    _, kind, changes = alike[0]
    spots = [spot for spot, _ in changes]
    instead = [new for one in alike if len(changes) == 1 and (new := one.changes[0].replacement)]
    supposing, look_at, briefly = _Wording(hand).of(kind, spots, instead)
    cards = tuple(spot.typed for spot in spots if spot.place not in ("winners", "dealer", "trump"))
    moves = tuple(spot.move for spot in spots if spot.move)
    then = f"the {clears} has no error"
    if gives_cards_to_others(hand, changes):
        then += ", provided that the later tricks were typed without names"
    message, check = f"If {supposing}, {then}.", f"Check {look_at}. If {briefly or supposing}, {then}."
    return Explanation(kind, message, cards, moves, tuple(instead), look_at, check, is_likely, changes, rank)


def gives_cards_to_others(hand: HandReplay, changes: Sequence[Change]) -> bool:
    order, changed = TrickOrder.of(hand.game.rules, hand.record), retyped(hand.record, changes)
    return order is not None and order.worked_out(changed).moves != changed.moves


class _Said(NamedTuple):
    """What is supposed, what to look at, and the supposition cut short to follow that."""

    supposing: str
    look_at: str
    briefly: str = ""


class _Wording:
    def __init__(self, hand: HandReplay) -> None:
        self.label, self.written = hand.game.seat_label, as_written(hand.table, hand.record)
        self.as_piles = bool(hand.record.inspection and hand.record.inspection.from_piles)

    def of(self, kind: str, spots: list[Spot], instead: list[str]) -> _Said:
        spot, label = spots[0], self.label
        if kind == "mistyped":
            more = ["another card"] * (len(instead) > _MOST_CARDS_NAMED)
            really = f"was really {listed([*map(card_phrase, instead[:_MOST_CARDS_NAMED]), *more], 'or')}"
            return _Said(f"{self._card(spot)} {really}", self._where(spots), f"it {really}")
        if kind == "swapped":
            swapped = "were written the wrong way round"
            if spot.place == "winners":
                winners = f"the winners of tricks {spot.position} and {spot.position + 1}"
                return _Said(f"{winners} {swapped}", winners, f"they {swapped}")
            if not self.as_piles and UNKNOWN in (spot.typed, spots[1].typed):
                return self._in_another_trick(*sorted(spots, key=lambda one: one.typed == UNKNOWN))
            return _Said(f"{listed(map(self._card, spots))} {swapped}", self._where(spots), f"they {swapped}")
        if kind == "discard":
            card = f"one of {label(spot.seat or '')}'s cards" if spot.typed == UNKNOWN else self._card(spot)
            return _Said(f"{card} was really the discard", "where the discard is")
        if kind == "trump":
            suits = listed((SUIT_NAMES[suit] for suit in instead), "or")
            return _Said(f"trump was {suits}, not {SUIT_NAMES[spot.typed]}", "which suit was trump")
        if kind == "reversed":
            whose = f"{label(spot.seat or '')}'s pile" if len({one.seat for one in spots}) == 1 else "every pile"
            return _Said(f"{whose} was copied with its last card first", f"which end of {whose} was played first")
        others = f"{listed(map(label, instead), 'or')}, not {label(spot.typed)}"
        if kind == "dealer":
            return _Said(f"the dealer was {others}", "who dealt and who led first")
        wrong = f"one name among the winners is wrong, and trick {spot.position} was won by {others}"
        return _Said(wrong, f"who won trick {spot.position}")

    def _in_another_trick(self, known: Spot, unknown: Spot) -> _Said:
        """To swap a card with one that nobody noted is to move it."""
        really = f"was really played in trick {self.written.trick_of(unknown.move)}"
        when = f"when {self.label(known.seat or '')} played {card_phrase(known.typed)}"
        return _Said(f"{self._card(known)} {really}", when, f"it {really}")

    def _card(self, spot: Spot) -> str:
        card, owner = card_phrase(spot.typed), self.label(spot.seat or "N")
        own = f"{owner}'s {card.removeprefix('the ').removeprefix('an ').removeprefix('a ')}"
        if spot.move:
            trick = self.written.trick_of(spot.move)
            return f"{own} in trick {trick}" if trick else f"{own} at move {spot.move}"
        card = card_label(spot.typed)
        return {
            "deal": f"the {card} dealt to {owner}",
            "held": f"the {card} in {owner}'s hand",
            "kitty": f"the {card} in the kitty",
            "turn_up": f"the turn-up, {card},",
        }[spot.place]

    def _where(self, spots: list[Spot]) -> str:
        in_one_pile = all((spot.place, spot.seat) == ("pile", spots[0].seat) for spot in spots)
        if not (self.as_piles and in_one_pile and spots[-1].position <= len(_ORDINALS)):
            return listed(self._card(spot).removesuffix(",") for spot in spots)
        places = listed(_ORDINALS[spot.position - 1] for spot in spots)
        typed, owner = listed(card_label(spot.typed) for spot in spots), self.label(spots[0].seat or "")
        return f"the {places} card{'s' * (len(spots) > 1)} of {owner}'s pile ({typed})"
