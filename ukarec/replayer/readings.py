"""The ways a hand could have come out, given what its moves and summary leave open."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ukarec.engine.auction import Auction
from ukarec.engine.play import tricks_for
from ukarec.engine.table import Points, Table, hand_points
from ukarec.model.cards import NOBODY, SEAT_NUMBER, indexes
from ukarec.model.moves import Move
from ukarec.model.record import Summary
from ukarec.replayer.walk import Walk

_NO_SUMMARY = Summary()


class Reading(NamedTuple):
    """One result. It is `plain` unless it needs a lone player whom the record omits, or would reward an offence."""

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
    summary = summary or _NO_SUMMARY
    # Play that had to be given up proves no count of tricks.
    trusted = play is not None and (walk.is_complete or play.is_over)
    winners = list(play.winners) if play and trusted else []
    claim = play.claim if play and trusted else None
    for trick, seat in enumerate(summary.trick_winners):
        if trick < len(winners) or not claim:
            winners[trick : trick + 1] = [1 << SEAT_NUMBER[seat]]
    table, tricks = auction.table, (tuple(winners), claim, summary.tricks)
    if auction.maker == NOBODY and (contracts := _contracts_shown(auction, summary)):
        return tuple(reading for contract in contracts for reading in _readings(table, *contract, *tricks))
    readings = _readings(table, auction.maker, *_lone_players(walk, summary), *tricks)
    if walk.rejoined and auction.maker != NOBODY:
        return tuple(other for reading in readings for other in _without_profit(table, reading, walk.rejoined))
    return readings


def _contracts_shown(auction: Auction, summary: Summary) -> list[tuple[int, bool, int]]:
    """Each maker, whether alone, and lone defender that the rules allow, given who is seen to sit out."""
    table, rule, contracts = auction.table, auction.table.rules.defend_alone, []
    lone = [table.partner(seat) for seat in indexes(auction.sitting_out)]
    for maker in indexes(table.everyone & ~auction.sitting_out) if lone else ():
        alone, defender = maker in lone, next((seat for seat in lone if seat != maker), NOBODY)
        may_defend = defender == NOBODY or rule == "any" or (rule == "vs_loner" and alone)
        if may_defend and summary.alone in (None, alone) and auction.lone_defender in (NOBODY, defender):
            contracts.append((maker, alone, defender))
    return contracts


def _without_profit(table: Table, declared: Reading, rejoined: int) -> list[Reading]:
    """A lone hand that a partner played in, scored with and without partners. The worse for the offenders counts."""
    maker, tricks, makers = declared.maker, declared.tricks, table.team(declared.maker)
    alones = [declared.alone, *[False] * bool(rejoined & makers)]
    defenders = [declared.lone_defender, *[NOBODY] * bool(rejoined & ~makers)]
    alone = min(alones, key=lambda alone: table.hand_value(tricks, alone, declared.lone_defender))
    worst = alone, max(defenders, key=lambda lone: table.hand_value(tricks, alone, lone))
    return [
        Reading(maker, *line_up, tricks, hand_points(table, maker, tricks, *line_up), line_up == worst)
        for line_up in product(alones, defenders)
    ]


def _lone_players(walk: Walk, summary: Summary) -> tuple[bool | None, int | None]:
    """Whether the maker played alone, and who defended alone. Each is None where the record does not say."""
    auction, play = walk.auction, walk.play
    if not auction.table.partnerships:
        return False, NOBODY
    cards_show_who_played = play is not None and len(play.cards) > play.seating.size
    alone: bool | None = auction.alone
    if not (auction.round or auction.alone or (cards_show_who_played and not auction.sitting_out)):
        alone = summary.alone
    if auction.lone_defender != NOBODY or (cards_show_who_played and auction.maker != NOBODY):
        return alone, auction.lone_defender
    return alone, SEAT_NUMBER[summary.lone_defender] if summary.lone_defender else None


@lru_cache(maxsize=8192)
def _readings(
    table: Table,
    maker: int,
    alone: bool | None,
    defender: int | None,
    winners: tuple[int, ...],
    claim: Move | None,
    stated_tricks: int | None,
) -> tuple[Reading, ...]:
    readings: list[Reading] = []
    for seat in table.seats if maker == NOBODY else [maker]:
        least, most = tricks_for(table.team(seat), winners, claim)
        counts = [n for n in range(least, most + 1) if stated_tricks in (None, n)]
        readings += (
            Reading(seat, is_alone, lone, n, hand_points(table, seat, n, is_alone, lone), plain)
            for is_alone, lone, plain in _line_ups(table, seat, alone, defender)
            for n in counts
        )
    return tuple(readings)


def _line_ups(table: Table, maker: int, alone: bool | None, defender: int | None) -> Iterator[tuple[bool, int, bool]]:
    """Each way the hand could have been played: alone or not, the lone defender, and whether that is `plain`."""
    rule = table.rules.defend_alone
    for is_alone in [alone] if alone is not None else [False, True] if table.has_loners else [False]:
        defenders = [NOBODY if defender is None else defender]
        if defender is None and (rule == "any" or (rule == "vs_loner" and is_alone)):
            defenders += [seat for seat in table.clockwise(maker) if not table.team(maker) >> seat & 1]
        for lone in defenders:
            if lone == NOBODY or not table.team(maker) >> lone & 1:
                yield is_alone, lone, (alone is not None or not is_alone) and (defender is not None or lone == NOBODY)
