"""Chapters as the compact JSON that the page's script reads.

A frame is a flat object holding only what changed since the frame before. Cards are words such as `NJSrfw`: the seat,
the card, the first letter of its status, then `f` for a fault, `p` for a proof and `w` for the winner of a trick.
"""

from collections.abc import Sequence
from typing import Any

from ukarec.cards import SEAT_NAMES, SEATS
from ukarec.engine.table import TRICKS
from ukarec.frames.story import Chapter, Reel, Score
from ukarec.frames.table import Frame, ShownCard
from ukarec.record import Game

_PLACES = ("bottom", "left", "top", "right")


def place_of(seat: str, viewer: str | None = None) -> str:
    """Where a seat is drawn: South, or the viewer, sits nearest."""
    return _PLACES[(SEATS.index(seat) - SEATS.index(viewer or "S")) % len(SEATS)]


def game_data(game: Game, chapters: Sequence[Chapter], viewer: str | None = None) -> dict[str, Any]:
    return {
        "seats": [
            {"seat": seat, "wind": SEAT_NAMES[seat], "name": game.seat_label(seat), "place": place_of(seat, viewer)}
            for seat in game.rules.seats
        ],
        "sides": [game.side_label(side) for side in game.rules.sides],
        "hands": [_chapter(chapter) for chapter in chapters],
    }


def _chapter(chapter: Chapter) -> dict[str, Any]:
    return {
        "number": chapter.number,
        "title": chapter.title,
        "dealer": chapter.dealer,
        "turnUp": chapter.turn_up,
        "before": _by_side(chapter.score_before),
        "after": _by_side(chapter.score_after),
        **_reel(chapter.reel),
        "lines": {number: {"from": offered_at, **_reel(reel)} for number, (offered_at, reel) in chapter.lines.items()},
    }


def _by_side(score: Score) -> list[int] | str:
    return "" if score is None else list(score.values())


def _reel(reel: Reel) -> dict[str, Any]:
    changes: list[dict[str, Any]] = []
    before: dict[str, Any] = {}
    for frame in map(_flat, reel.frames):
        changes.append({key: value for key, value in frame.items() if value != before.get(key, "")})
        before = frame
    return {"frames": changes, "asides": {index: asides for index, asides in sorted(reel.asides.items()) if asides}}


def _flat(frame: Frame) -> dict[str, Any]:
    tricks = [*frame.tricks, *[[]] * (TRICKS - len(frame.tricks))]
    return {
        "say": frame.caption,
        **{seat: _words(frame.held.get(seat, [])) for seat in SEATS},
        **{f"t{number}": _words(trick) for number, trick in enumerate(tricks, 1)},
        **{f"said{seat}": frame.said.get(seat, "") for seat in SEATS},
        "trick": len(frame.tricks) or "",
        "won": _by_side(frame.tricks_won),
        "turn": frame.turn,
        "out": frame.sitting_out,
        "up": frame.turn_up,
        "trump": frame.trump,
        "maker": frame.maker,
        "alone": frame.alone or "",
    }


def _words(cards: Sequence[ShownCard]) -> str:
    return " ".join(card.seat + card.card + card.status[0] + card.role[:1] + "w" * card.won for card in cards)
