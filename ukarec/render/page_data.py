"""Annotated hands as the compact JSON that the page's script reads.

A frame is a flat object holding only what changed since the frame before. Cards are words such as `NJSrfw`: the seat,
the card, the first letter of its status, then `f` for a fault, `p` for a proof and `w` for the winner of a trick.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ukarec.analysis.frames.annotated import AnnotatedHand, Score, Timeline
from ukarec.analysis.frames.table import Frame, Shown
from ukarec.engine.table import TRICKS
from ukarec.model.cards import COMPASS, SEAT_NAMES, SEATS
from ukarec.model.names import short_names
from ukarec.model.record import Game, side_label

_PLACES = ("bottom", "left", "top", "right")
_NAME_CHARACTERS = 12


def place_of(seat: str, viewer: str | None = None) -> str:
    """Where a seat is drawn: South, or the viewer, sits nearest. Six have no cards to draw, and are only listed."""
    if seat not in COMPASS:
        return "listed"
    return _PLACES[(SEATS.index(seat) - SEATS.index(viewer or "S")) % len(_PLACES)]


def game_data(game: Game, hands: Sequence[AnnotatedHand], viewer: str | None = None) -> dict[str, Any]:
    labels = game.seat_labels()
    short = short_names(labels.values(), _NAME_CHARACTERS)
    return {
        "seats": [
            {
                "seat": seat,
                "wind": SEAT_NAMES[seat],
                "name": short[labels[seat]],
                "fullName": labels[seat],
                "place": place_of(seat, viewer),
            }
            for seat in game.rules.seats
        ],
        "sides": [
            side_label({seat: short[label] for seat, label in labels.items()}, game.teams, side)
            for side in game.rules.sides
        ],
        "hands": [_hand(hand) for hand in hands],
    }


def add_chances(data: dict[str, Any], before_hands: Sequence[dict[str, float] | None]) -> None:
    """Give each hand of `game_data` the sides' chances of winning before and after it, in hundredths."""
    for hand in data["hands"]:
        for key, chances in zip(("chancesBefore", "chancesAfter"), before_hands[hand["number"] - 1 :], strict=False):
            # Only a game that is over is certain.
            hand[key] = chances and [
                round(100 * one) if one in (0, 1) else min(max(round(100 * one), 1), 99) for one in chances.values()
            ]


def _hand(hand: AnnotatedHand) -> dict[str, Any]:
    return {
        "number": hand.number,
        "title": hand.title,
        "dealer": hand.dealer,
        "turnUp": hand.turn_up,
        "before": _by_side(hand.score_before),
        "after": _by_side(hand.score_after),
        **_timeline(hand.timeline),
        "lines": {number: {"from": offered_at, **_timeline(line)} for number, (offered_at, line) in hand.lines.items()},
    }


def _by_side(score: Score) -> list[int] | str:
    return "" if score is None else list(score.values())


def _timeline(timeline: Timeline) -> dict[str, Any]:
    changes: list[dict[str, Any]] = []
    before: dict[str, Any] = {}
    for frame in map(_flat, timeline.frames):
        changes.append({key: value for key, value in frame.items() if value != before.get(key, "")})
        before = frame
    return {"frames": changes, "asides": {index: asides for index, asides in sorted(timeline.asides.items()) if asides}}


def _flat(frame: Frame) -> dict[str, Any]:
    tricks = [*frame.tricks, *[()] * (TRICKS - len(frame.tricks))]
    return {
        "say": frame.caption,
        **{seat: _words(frame.held.get(seat, ())) for seat in COMPASS},
        **{f"t{number}": _words(trick) for number, trick in enumerate(tricks, 1)},
        **{f"said{seat}": frame.said.get(seat, "") for seat in COMPASS},
        "trick": len(frame.tricks) or "",
        "won": _by_side(frame.tricks_won),
        "turn": frame.turn,
        "out": frame.sitting_out,
        "up": frame.turn_up,
        "trump": frame.trump,
        "maker": frame.maker,
        "alone": frame.alone or "",
        "defender": frame.lone_defender,
        "unled": list(frame.unknown_leads) or "",
    }


@lru_cache(maxsize=64)
def _words(cards: Shown) -> str:
    return " ".join(card.seat + card.card + card.status[0] + card.role[:1] + "w" * card.won for card in cards)
