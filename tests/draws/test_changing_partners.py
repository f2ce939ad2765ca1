"""Rotations and progressive draws keep their promises at every size."""

from itertools import combinations
from random import Random

import pytest

from tests.support.draws import (
    SIZES,
    after_comings_and_goings,
    assert_seats,
    assert_within_one,
    names,
    opponents,
    partners,
    played,
    sit_outs,
    tables,
)
from ukarec.draws.progressive import progressive
from ukarec.draws.rotation import rotation
from ukarec.draws.rounds import round_of
from ukarec.draws.schedule import DrawFormat, EventState, remarks_on
from ukarec.draws.whist import whist_design

DESIGNED = [size for size in range(100) if whist_design(size)]


def test_a_design_is_stored_for_every_size_that_can_have_one_up_to_44():
    assert [size for size in DESIGNED if size <= 44] == [size for size in range(4, 45) if size % 4 < 2]


@pytest.mark.parametrize("size", DESIGNED)
def test_a_whole_rotation_of_a_stored_size_has_every_partner_once_and_every_opponent_twice(size):
    players = names(size)
    rounds = rotation(players, [], size - 1 + size % 4, seed=size)
    everyone = set(map(frozenset, combinations(players, 2)))
    assert partners(*rounds) == dict.fromkeys(everyone, 1)
    assert opponents(*rounds) == dict.fromkeys(everyone, 2)
    assert sit_outs(*rounds) == dict.fromkeys(players if size % 4 else (), 1)


def fewest_repeats(size, rounds):
    return max(0, size // 4 * 2 * rounds - size * (size - 1) // 2)


def repeats(*rounds):
    return sum(count - 1 for count in partners(*rounds).values())


@pytest.mark.parametrize("size", SIZES)
def test_twelve_rounds_repeat_no_partner_that_can_be_avoided_and_spread_the_opponents(size):
    players = names(size)
    rounds = rotation(players, [], 12, seed=size)
    for number, drawn in enumerate(rounds, 1):
        assert_seats(drawn, players)
        assert_within_one(sit_outs(*rounds[:number]), players)
    assert repeats(*rounds) == fewest_repeats(size, 12)
    even = -(-24 * (size - size % 4) // (size * (size - 1)))
    assert max(opponents(*rounds).values()) <= (1 if size >= 32 else 2 if size >= 13 else even + 1)


@pytest.mark.parametrize("size", [6, 7, 10, 11, 14, 15, 18, 23, 30, 48])
def test_a_whole_rotation_with_no_design_still_repeats_no_partner(size):
    assert repeats(*rotation(names(size), [], size - (size % 4 == 0), seed=size)) == 0


@pytest.mark.parametrize("size", SIZES)
def test_a_rotation_carries_on_after_arrivals_and_departures(size):
    chance, before = Random(size), names(size)
    past = rotation(before, [], 8, seed=size)[:3]
    players = after_comings_and_goings(before, chance)
    rounds = rotation(players, past, 5, seed=size)
    for drawn in rounds:
        assert_seats(drawn, players)
    assert_within_one(sit_outs(*past, *rounds), players)
    if min(size, len(players)) >= 10:
        assert repeats(*past, *rounds) == 0
    said = remarks_on(DrawFormat("rotation"), EventState(players, past), rounds)
    is_repeated = any(partners(*past, *rounds)[two] > 1 for two in partners(*rounds))
    assert any(remark.startswith("Partners more than once") for remark in said) == is_repeated


@pytest.mark.parametrize("size", [6, 8, 9, 12, 14, 16])
def test_a_rotation_that_is_drawn_in_two_parts_repeats_no_partner(size):
    past = rotation(names(size), [], 3, seed=1)
    assert repeats(*past, *rotation(names(size), past, size - 4, seed=2)) == 0


def test_the_seed_alone_decides_a_rotation():
    assert (
        rotation(names(14), [], 6, seed=1) == rotation(names(14), [], 6, seed=1) != rotation(names(14), [], 6, seed=2)
    )


@pytest.mark.parametrize("size", SIZES)
def test_progressive_winners_move_on_losers_stay_and_all_change_partners(size):
    chance, players, past = Random(size), names(size), []
    for number in range(12):
        if number in (3, 7):
            players = after_comings_and_goings(players, chance)
        drawn = progressive(players, past, seed=size)
        assert_seats(drawn, players)
        sat_out, seats = sit_outs(*past), {name: one.table for one in drawn for name in one.entrants}
        assert all(sat_out[one] <= sat_out[other] for one in sit_outs(drawn) for other in players if seats[other])
        for table in tables(*past[-1:]):
            onward = table.table % len(tables(past[-1])) + 1
            for side, due in ((table.winners, onward), (table.losers, table.table)):
                assert due > len(tables(drawn)) or {seats.get(name) for name in side} <= {due, None}
        assert partners(drawn).keys().isdisjoint(partners(*past[-1:]))
        past.append(played(drawn, chance))


def test_a_progressive_table_with_no_winner_moves_a_side_by_lot_and_says_so():
    past = [round_of([names(4), names(4, 5)])]
    drawn = progressive(names(8), past, seed=1)
    assert_seats(drawn, names(8))
    said = remarks_on(DrawFormat("progressive"), EventState(names(8), past), [drawn])
    assert said == ["Nobody won at table 1 and 2, so the side that moves on was drawn by lot."]
