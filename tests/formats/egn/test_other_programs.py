"""What EGN's own programs write and accept."""

import json

import pytest

import ukarec
from tests.formats.egn.test_egn import egn
from tests.support.club import game
from tests.support.sheet_reading import only


def exported(*records):
    with pytest.warns() as lost:
        text = ukarec.dumps([ukarec.Game(**record, venue="Hall") for record in records], "egn")
    return json.loads(text), " ".join(str(one.message) for one in lost)


def test_more_than_four_names_and_a_zone_in_hours():
    data = egn()
    data["metadata"] |= {"players": ["Ann", "Cy", "Bob", "Di", "Sub"], "date": "2026-06-02T19:02:00-04"}
    result = only(json.dumps(data))
    assert result.entry.game.date == "2026-06-02T19:02:00-04:00"
    assert [(one.code, one.severity, "Sub" in one.message) for one in result.findings] == [("not_read", "note", True)]


@pytest.mark.parametrize(("alone", "allowed"), [(True, True), (True, False), (False, True)])
def test_a_lone_defender_counts_only_against_a_loner_and_under_the_rule(alone, allowed):
    data = egn(tricks=[], ruleset={"defend_alone": allowed}, bidding={"isAlone": alone, "aloneDefender": 1})
    result = only(json.dumps(data))
    assert (result.valid, result.replay.hands[0].lone_defender) == (True, "E" if alone and allowed else None)
    assert bool(result.findings) != (alone and allowed)


@pytest.mark.parametrize(
    ("date", "written"),
    [("T19:30Z", "T19:30:00Z"), ("T19:30-05:00", "T19:30:00-05:00"), ("T19:30:07+13:00", None), ("T19:30", None)],
)
def test_a_time_with_a_zone_has_its_seconds(date, written):
    assert exported(game(date="2026-03-13" + date))[0]["metadata"]["date"] == "2026-03-13" + (written or date)


def test_the_format_of_a_match_is_in_its_metadata():
    record = game(extra={"egn": {"match": {"matchFormat": {"type": "BEST_OF_N", "target": 3}}}})
    match = exported(record, record)[0]
    assert ("matchFormat" in match, match["metadata"]["matchFormat"]["target"]) == (False, 3)


def test_what_other_programs_would_misread_is_warned_of():
    joker = game(rules="british", hands=[{"dealer": "N", "turn_up": "JK", "moves": ["N call H", "E defend alone"]}])
    data, lost = exported(joker | {"teams": {"NS": {"name": "Owls"}}}, game(kind="bye"))
    assert [words for words in ("the wrong maker", "a lone defender", "teams", "a bye") if words not in lost] == []
    assert "aloneDefender" not in json.dumps(data)


def test_a_trick_whose_lead_is_unknown_is_not_given_an_order():
    moves = ["E order", "E play AS", "S play 9S", "W play TS", "N play QS"]
    data, lost = exported(
        game(hands=[{"dealer": "N", "turn_up": "9H", "moves": moves, "inspection": {"unknown_leads": [1]}}])
    )
    assert ("lead is not known" in lost, len(data["deals"][0]["phases"])) == (True, 1)
