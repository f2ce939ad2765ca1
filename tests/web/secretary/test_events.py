"""The pages of events and sources, and the notes after an upgrade. All names are made up."""

import pytest

from tests.support.night import words_of
from tests.support.secretary import HEADINGS, get, submit
from ukarec.app.club.events import list_events
from ukarec.app.games.changes import changing
from ukarec.app.upkeep.verifying import verify_archive
from ukarec.archive import decisions
from ukarec.archive.club_text import set_club_text
from ukarec.archive.selection import opened

SHEET = f"""{HEADINGS}13 March 2026,1,Aroha & Hēmi,Ben & Mere,10-7
13 March 2026,2,Aroha & Ben,Hēmi & Mere,6-11
14 March 2026,3,Aroha & Mere,Hēmi & Ben,10-2
"""


@pytest.fixture
def club(served):
    served.add(SHEET, "friday.csv")
    return served


def events(club):
    with opened(club.path) as archive:
        return {one.event: one for one in list_events(archive)}


def test_events_are_reached_from_the_games_and_sources_from_the_events(club):
    assert '/games/events"' in get(club, "/games").text
    page = get(club, "/games/events")
    assert "14 Mar 2026 1 result" in words_of(page) and "13 Mar 2026 2 results · ranks players" in words_of(page)
    assert '/games/sources"' in page.text
    assert "friday.csv 3 results, from No. 1 · Added " in words_of(get(club, "/games/sources"))
    assert "2 results under uka rules" in get(club, "/games/events/1").text
    assert get(club, "/games/events/9").status_code == 404


def test_an_event_is_named_dated_and_told_whom_it_ranks_and_its_playoffs(club):
    records, changes = club.games(), {"name": "<i>Cup", "day": "12 March 2026", "ranks": "pairs", "playoff": "2"}
    page = submit(club, get(club, "/games/events/1"), "Save the event", changes)
    event = events(club)[1]
    assert (event.name, event.day, event.ranks, event.playoffs) == ("<i>Cup", "2026-03-12", "pairs", ["2"])
    assert "<i>Cup" not in page.text and club.games() == records
    submit(club, page, "Save the event", {"ranks": "", "playoff": []})
    assert (events(club)[1].ranks, events(club)[1].ranks_stated, events(club)[1].playoffs) == ("players", False, [])


@pytest.mark.parametrize("changes", [{"day": "soon"}, {"ranks": "dogs"}, {"playoff": "9"}])
def test_a_bad_change_to_an_event_keeps_what_was_typed_and_saves_nothing(club, changes):
    before = events(club)
    page = submit(club, get(club, "/games/events/1"), "Save the event", changes | {"name": "Cup"})
    assert page.status_code == 422 and 'value="Cup"' in page.text and events(club) == before


def test_games_are_moved_to_another_event_or_a_new_one(club):
    page, before = get(club, "/games/events/1"), events(club)
    for bad in ({"to": "2"}, {"game": 1}, {"game": 3, "to": "new"}, {"game": 1, "to": "new", "new-day": "soon"}):
        assert submit(club, page, "Move them", bad).status_code == 422 and events(club) == before
    submit(club, page, "Move them", {"game": 2, "to": "2"})
    assert (
        "Plate, 14 Mar 2026"
        in submit(
            club, get(club, "/games/events/2"), "Move them", {"game": [2, 3], "to": "new", "new-name": "Plate"}
        ).text
    )
    assert {number: one.games for number, one in events(club).items()} == {1: [1], 3: [2, 3]}


def test_two_events_that_are_one_night_are_joined_with_games_still_to_come(club):
    page = get(club, "/games/events/2")
    assert submit(club, page, "Join the two").status_code == 422
    assert "is now part of this event" in submit(club, page, "Join the two", {"same": "1"}).text
    club.add(HEADINGS + "14 March 2026,4,Tui & Kiri,Ruth & Sam,10-0\n", "late.csv")
    assert [(one.day, one.games) for one in events(club).values()] == [("2026-03-13", [1, 2, 3, 4])]
    assert submit(club, page, "Join the two", {"same": "1", "once": "again"}).status_code == 422
    assert verify_archive(club.path) == (4, [])


def test_home_shows_the_upgrade_notes_until_they_are_dismissed(club):
    with changing(club.path) as archive:
        decisions.decide(archive, decisions.Kind.UPGRADE_NOTES, "", ["A night now runs until 5 a.m."])
    assert "until 5 a.m." in get(club, "/home").text
    submit(club, get(club, "/home"), "I have read this")
    assert "until 5 a.m." not in get(club, "/home").text


def test_the_team_standings_ask_whom_a_split_side_played_for(served):
    with changing(served.path) as archive:
        set_club_text(archive, '[teams]\nOwls = ["Ann", "Bob"]\nKea = ["Cy", "Di"]\nWeka = ["Ed", "Flo"]\n')
    served.add("Date,Pair 1,Pair 2,Score\n2026-03-13,Ann & Ed,Cy & Di,10-2")
    address = f"{served.secretary}/standings?by=team-standings"
    assert "Whom did Ann & Ed play for?" in words_of(served.client.get(address))
    served.client.post(f"{served.secretary}/standings/team", data={"game": 1, "side": "NS", "team": "Owls"})
    page = words_of(served.client.get(address))
    assert ("Whom did" in page, "1 Owls" in page) == (False, True)
