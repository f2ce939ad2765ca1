"""What each player did in a game, as counts that can be added up over games."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ukarec.engine.table import Points, Table
from ukarec.facts.hands import HandFacts
from ukarec.replayer.game import Replay

WIN, DRAW, LOSS = "win", "draw", "loss"


class Counts(NamedTuple):
    """Each `..._known` is the number of hands or calls for which the record tells the counts that follow it."""

    # The same for both partners.
    hands: int
    hand_points: int
    hand_points_squared: int
    defended: int
    euchres: int
    maker_known: int
    bidding_known: int
    # The player's own.
    chances: int
    free_calls: int
    calls: int
    forced_calls: int
    result_known: int
    euchred: int
    forced_result_known: int
    forced_euchred: int
    march_known: int
    marches: int
    alone_known: int
    loners: int
    lone_march_known: int
    lone_marches: int


SHARED_COUNTS = Counts._fields.index("chances")
_WIDTH = len(Counts._fields)


class Standing(NamedTuple):
    """How a game ended for one side. `result` is None for a game that was not finished."""

    result: str | None
    points_for: int | None
    points_against: int | None


def _counts(table: Table, hand: HandFacts, points: Points | None, seat: str) -> Counts:
    side = table.rules.side_of(seat)
    won = points[table.sides.index(side)] if points and hand.scored else 0
    # A call in a hand that was dealt again came to nothing.
    has_maker = hand.maker is not None and (hand.scored or hand.outcome is None)
    called = has_maker and hand.maker == seat
    judged = called and hand.made is not None
    defended = hand.maker is not None and hand.maker not in side and hand.made is not None
    free_call = hand.maker == seat and hand.forced == 0
    told = called and hand.outcome is not None
    return Counts(
        hands=hand.scored,
        hand_points=won,
        hand_points_squared=won * won,
        defended=defended,
        euchres=defended and not hand.made,
        maker_known=has_maker,
        bidding_known=hand.passes is not None,
        chances=(hand.passes or "").count(seat) + free_call,
        free_calls=free_call,
        calls=called,
        forced_calls=called and hand.forced == 1,
        result_known=judged,
        euchred=judged and not hand.made,
        forced_result_known=judged and hand.forced == 1,
        forced_euchred=judged and hand.forced == 1 and not hand.made,
        march_known=told and not hand.alone,
        marches=told and not hand.alone and hand.outcome == "march",
        alone_known=called and hand.alone is not None,
        loners=called and hand.alone == 1,
        lone_march_known=told and hand.alone == 1,
        lone_marches=told and hand.alone == 1 and hand.outcome == "march",
    )


@lru_cache(maxsize=8192)
def _every_seat(table: Table, hand: HandFacts, points: Points | None) -> tuple[int, ...]:
    return tuple([int(count) for seat in table.rules.seats for count in _counts(table, hand, points, seat)])


def seat_counts(table: Table, replay: Replay, facts: Sequence[HandFacts]) -> list[list[int]]:
    """The values of Counts for each seat, in seat order."""
    rows = [_every_seat(table, fact, hand.counted) for fact, hand in zip(facts, replay.hands, strict=True)]
    totals = list(map(sum, zip(*rows, strict=True))) or [0] * _WIDTH * len(table.seats)
    return [totals[start : start + _WIDTH] for start in range(0, len(totals), _WIDTH)]


def is_decided(replay: Replay) -> bool:
    """Whether the game is known to have been won or drawn."""
    if replay.winner or not replay.finished:
        return replay.winner is not None
    ended = replay.game.result
    return ended.reason in ("time", "ruling") if ended else replay.score_known


def standings_of(replay: Replay) -> dict[str, Standing]:
    """By side."""
    game, score, decided = replay.game, replay.score, is_decided(replay)
    total, best = sum(score.values()), max(score.values())
    has_score = any(score.values()) or (replay.score_known and bool(game.hands or game.final_score))

    def result_of(side: str) -> str | None:
        if replay.winner:
            return WIN if side == replay.winner else LOSS
        return None if not decided else DRAW if game.result or score[side] == best else LOSS

    return {
        side: Standing(result_of(side), *((points, total - points) if has_score else (None, None)))
        for side, points in score.items()
    }
