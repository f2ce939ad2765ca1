"""Round robins, Swiss draws, sections and knock-outs keep their promises at every size."""

from collections import Counter
from itertools import combinations, groupby, permutations
from random import Random

import pytest

from tests.support.draws import (
    SIZES,
    after_comings_and_goings,
    assert_seats,
    names,
    opponents,
    played,
    sit_outs,
    tables,
)
from ukarec.draws.round_robin import round_robin
from ukarec.draws.rounds import round_of
from ukarec.draws.schedule import DrawFormat, EventState, next_rounds, remarks_on
from ukarec.draws.sections import TieAtTheCutError, in_sections, seeded_apart
from ukarec.model.errors import UkarecError


def fixtures(*rounds):
    return Counter(tuple(table.entrants) for table in tables(*rounds))


@pytest.mark.parametrize("size", SIZES)
def test_a_round_robin_has_each_meeting_once_or_once_at_each_home(size):
    entrants = names(size)
    single, double = (round_robin(entrants, [], legs, seed=1) for legs in (1, 2))
    assert (len(single), len(double)) == (size - 1 + size % 2, 2 * (size - 1 + size % 2))
    assert opponents(*single) == dict.fromkeys(map(frozenset, combinations(entrants, 2)), 1)
    assert fixtures(*double) == dict.fromkeys(permutations(entrants, 2), 1)
    for drawn in double:
        assert_seats(drawn, entrants)
    for entrant in entrants:
        at_home = [table.entrants[0] == entrant for table in tables(*single) if entrant in table.entrants]
        assert abs(2 * sum(at_home) - len(at_home)) <= 1
        assert max(len(list(run)) for _, run in groupby(at_home)) <= 2
    assert round_robin(entrants, double[:3], 2, seed=5) == double[3:]


@pytest.mark.parametrize("size", SIZES)
def test_a_round_robin_is_completed_after_arrivals_and_departures(size):
    legs, chance = 1 + size % 3 // 2, Random(size)
    past = round_robin(names(size), [], legs, seed=1)[:2]
    entrants = after_comings_and_goings(names(size), chance)
    rounds = round_robin(entrants, past, legs, seed=size)
    for drawn in rounds:
        assert_seats(drawn, entrants)
    met = opponents(*past, *rounds)
    assert {met[frozenset(two)] for two in combinations(entrants, 2)} == {legs}
    assert max(fixtures(*past, *rounds).values()) == 1
    assert len(rounds) <= legs * len(entrants)


def swiss_of(entrants, past, rounds, seed):
    points = Counter(name for table in tables(*past) for name in table.winners) + sit_outs(*past)
    places = {name: -points[name] for name in entrants}
    return next_rounds(DrawFormat("swiss", rounds), EventState(entrants, past, places, points), seed)[0]


@pytest.mark.parametrize("size", SIZES)
def test_a_swiss_has_no_rematch_or_second_bye_with_arrivals_and_departures(size):
    chance, entrants, past = Random(size), names(size), []
    for number in range(min(5, size - 1)):
        if number == 2 and size > 8:
            entrants = after_comings_and_goings(entrants, chance)
        drawn = swiss_of(entrants, past, min(5, size - 1), size)
        assert_seats(drawn, entrants)
        past.append(played(drawn, chance))
    assert set(opponents(*past).values()) | set(sit_outs(*past).values()) == {1}


@pytest.mark.parametrize("size", range(4, 15))
def test_a_small_swiss_meets_no_dead_end_even_if_nobody_says_how_long_it_is(size):
    for seed in range(20 if size < 9 else 4):
        chance, past = Random(seed), []
        for _ in range(size - 1 + size % 2):
            past.append(played(swiss_of(names(size), past, None, seed), chance))
        assert set(opponents(*past).values()) | set(sit_outs(*past).values()) == {1}
    again = swiss_of(names(size), past, None, 1)
    assert remarks_on(DrawFormat("swiss"), EventState(names(size), past), [again])[0].startswith("Meeting again")


def test_a_swiss_sets_winners_against_winners_and_gives_the_bye_to_a_loser():
    first = played(swiss_of(names(17), [], 4, 1), Random(1))
    ahead = {*(name for table in tables(first) for name in table.winners), *sit_outs(first)}
    second = swiss_of(names(17), [first], 4, 1)
    assert [len(ahead.intersection(table.entrants)) for table in tables(second)] == [2, 2, 2, 2, 1, 0, 0, 0]
    assert ahead.isdisjoint(sit_outs(second))


def to_seed(drawn):
    """The better seed wins."""
    number = {name: int(name[1:]) for pairing in drawn for name in pairing.entrants}
    return tuple(
        one._replace(winner=int(number[one.entrants[0]] > number[one.entrants[1]])) if one.table else one
        for one in drawn
    )


def played_out(form, entrants, play, before_each=lambda entrants, past: entrants):
    past = []
    while rounds := next_rounds(form, EventState(entrants := before_each(entrants, past), past), 1):
        past.append(play(rounds[0]))
    return past


@pytest.mark.parametrize("size", SIZES)
def test_a_knock_out_gives_byes_to_the_top_seeds_and_keeps_the_best_apart(size):
    past = played_out(DrawFormat("knock-out"), names(size), to_seed)
    assert len(past) == (size - 1).bit_length() and len(tables(*past)) == size - 1
    assert_seats(past[0], names(size))
    assert list(sit_outs(*past)) == names(2 ** len(past) - size)
    for left, drawn in enumerate(reversed(past[1:]), 1):
        assert_seats(drawn, names(2**left))
    assert [drawn[0].stage for drawn in past[-2:]] == ["Semi-final", "Final"]


@pytest.mark.parametrize("size", SIZES)
def test_a_knock_out_with_a_plate_and_a_third_place_ends_whoever_comes_or_goes(size):
    chance, gone = Random(size), {}

    def comings_and_goings(entrants, past):
        now = after_comings_and_goings(entrants, chance, least=2) if past else entrants
        gone.update(dict.fromkeys(set(entrants) - set(now), len(past)))
        return now

    form = DrawFormat("knock-out", plate=True, third=True)
    past = played_out(form, names(size), lambda drawn: played(drawn, chance), comings_and_goings)
    beaten, first_losers = Counter(), {name for table in tables(past[0]) for name in table.losers}
    for number, drawn in enumerate(past):
        assert_seats(drawn, {name for pairing in drawn for name in pairing.entrants})
        for pairing in drawn:
            is_plate = pairing.stage.startswith("Plate")
            assert {beaten[name] for name in pairing.entrants} == {int(is_plate or pairing.stage == "Third place")}
            assert not is_plate or first_losers.issuperset(pairing.entrants)
            assert all(gone.get(name, 99) > number for name in pairing.entrants)
        beaten.update(name for table in tables(drawn) for name in table.losers)
    assert len([name for name in names(size) if not beaten[name] and name not in gone]) <= 1


def test_the_plate_is_for_the_first_rounds_losers_and_the_third_place_for_the_semi_finals():
    past = played_out(DrawFormat("knock-out", plate=True, third=True), names(8), to_seed)
    assert {table.stage: sorted(table.entrants) for table in past[-1]} == {
        "Final": ["E1", "E2"],
        "Third place": ["E3", "E4"],
        "Plate final": ["E5", "E6"],
    }


def test_a_knock_out_does_not_go_on_without_a_winner_at_each_table():
    first = next_rounds(DrawFormat("knock-out"), EventState(names(8)), 1)[0]
    with pytest.raises(UkarecError, match="E1 v E8 has no winner"):
        next_rounds(DrawFormat("knock-out"), EventState(names(8), [first]), 1)
    second = next_rounds(DrawFormat("knock-out"), EventState(names(8), [to_seed(first)]), 1)[0]
    with pytest.raises(UkarecError, match="no result for E2 and E3"):
        next_rounds(DrawFormat("knock-out"), EventState(names(8), [to_seed(first), to_seed(second)[:1]]), 1)


@pytest.mark.parametrize("size", SIZES)
def test_sections_play_among_themselves_and_feed_a_knock_out(size):
    count, chance, entrants, past = max(2, size // 5), Random(size), names(size), []
    form, places = DrawFormat("round-robin", sections=count, through=2, plate=True), {}
    while rounds := next_rounds(form, EventState(entrants, past, places), 1):
        past.append(to_seed(rounds[0]))
        if len(past) == 1:
            assert_seats(past[0], entrants)
            sizes = Counter(one.section for one in past[0] for _ in one.entrants).values()
            assert len(sizes) == count and max(sizes) - min(sizes) <= 1
            entrants = after_comings_and_goings(entrants, chance) if size > 9 else entrants
            places = {name: place for place, name in enumerate(entrants)}
    sections, league = in_sections(entrants, count, past), [drawn for drawn in past if not drawn[0].stage]
    due = {frozenset(two) for members in sections.values() for two in combinations(members, 2)}
    assert {two: n for two, n in opponents(*league).items() if two <= set(entrants)} == dict.fromkeys(due, 1)
    main = [one for one in past[len(league)] if not one.stage.startswith("Plate")]
    assert {name for one in main for name in one.entrants} == {one for all in sections.values() for one in all[:2]}
    assert due.isdisjoint(opponents(main))
    assert [table.winners for table in tables(*past) if table.stage == "Final"] == [(entrants[0],)]


def test_the_seeds_are_dealt_to_and_fro_and_a_sections_two_can_meet_again_only_in_the_final():
    assert in_sections(names(7), 3, []) == {"A": ["E1", "E6", "E7"], "B": ["E2", "E5"], "C": ["E3", "E4"]}
    seeds = seeded_apart([[f"{section}1", f"{section}2"] for section in "ABCD"])
    first = next_rounds(DrawFormat("knock-out"), EventState(seeds), 1)[0]
    assert sorted(name[0] for table in first[:2] for name in table.entrants) == list("ABCD")


def test_a_tie_across_the_cut_waits_for_the_organiser():
    form, past = DrawFormat("round-robin", through=2), round_robin(names(4), [], 1, 1)
    now = EventState(names(4), past, {"E1": 2, "E2": 2, "E3": 2, "E4": 1})
    with pytest.raises(TieAtTheCutError) as raised:
        next_rounds(form, now, 1)
    assert (raised.value.tied, raised.value.places) == (["E1", "E2", "E3"], 1)
    assert next_rounds(form, now._replace(preferred=["E3"]), 1) == [
        (round_of([["E4", "E3"]])[0]._replace(stage="Final"),)
    ]
