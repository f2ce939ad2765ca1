"""The ways a hand could have come out, given what its moves and summary leave open."""

from functools import lru_cache
from typing import NamedTuple

from ukarec.cards import NOBODY
from ukarec.engine.table import TRICKS, Points, Table, hand_points, partner
from ukarec.record import Summary
from ukarec.replayer.opening import SEAT_NUMBER
from ukarec.replayer.walk import Walk


class Reading(NamedTuple):
    """One result. It is `plain` unless it needs a lone player whom the record does not mention."""

    maker: int
    alone: bool
    lone_defender: int
    tricks: int
    points: Points
    plain: bool = True


@lru_cache(maxsize=8192)
def only_reading(table: Table, maker: int, alone: bool, lone_defender: int, tricks: int) -> tuple[Reading, ...]:
    return (Reading(maker, alone, lone_defender, tricks, hand_points(table, maker, tricks, alone, lone_defender)),)


def readings_of(walk: Walk, summary: Summary | None) -> tuple[Reading, ...]:
    """Every result that fits. `summary` is None when there is none, or it contradicts the moves."""
    auction, play = walk.auction, walk.play
    summary = summary or Summary()
    # Play that had to be given up proves no count of tricks.
    trusted = play is not None and (walk.is_complete or play.is_over)
    winners = list(play.winners) if play and trusted else []
    claim = play.claim if play and trusted else None
    for trick, seat in enumerate(summary.trick_winners):
        if trick < len(winners) or not claim:
            winners[trick : trick + 1] = [1 << SEAT_NUMBER[seat]]
    cards_show_who_played = play is not None and len(play.cards) > play.seating.size
    alone: bool | None = auction.alone
    if walk.rejoined or not (auction.round or auction.alone or (cards_show_who_played and not auction.sitting_out)):
        alone = None if walk.rejoined else summary.alone
    defender: int | None = auction.lone_defender
    if defender == NOBODY and not (cards_show_who_played and auction.maker != NOBODY):
        defender = SEAT_NUMBER[summary.lone_defender] if summary.lone_defender else None
    claimed = (claim.seat, claim.count) if claim else None
    return _readings(auction.table, auction.maker, alone, defender, tuple(winners), claimed, summary.tricks)


@lru_cache(maxsize=8192)
def _readings(
    table: Table,
    maker: int,
    alone: bool | None,
    defender: int | None,
    winners: tuple[int, ...],
    claim: tuple[int, int] | None,
    stated_tricks: int | None,
) -> tuple[Reading, ...]:
    readings = []
    rule = table.rules.defend_alone
    for seat in table.seats if maker == NOBODY else [maker]:
        team = table.team(seat)
        least = sum(not seats & ~team for seats in winners)
        most = sum(bool(seats & team) for seats in winners)
        left = TRICKS - len(winners)
        share = (0, left) if claim is None else (claim[1] if team >> claim[0] & 1 else left - claim[1],) * 2
        counts = [n for n in range(least + share[0], most + share[1] + 1) if stated_tricks in (None, n)]
        for is_alone in [False] if not table.partnerships else [False, True] if alone is None else [alone]:
            may_defend = rule == "any" or (rule == "vs_loner" and is_alone)
            defenders = [NOBODY] if defender is None or not table.partnerships else [defender]
            if defender is None and may_defend:
                defenders += [table.left[seat], partner(table.left[seat])]
            for lone in defenders:
                plain = (alone is not None or not is_alone) and (defender is not None or lone == NOBODY)
                if lone == NOBODY or not team >> lone & 1:
                    readings += [
                        Reading(seat, is_alone, lone, n, hand_points(table, seat, n, is_alone, lone), plain)
                        for n in counts
                    ]
    return tuple(readings)
