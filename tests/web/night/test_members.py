"""Who is meant at a seat and in the night's list, whom a night ranks, and its held games. All names are made up."""

import pytest

from tests.support.browser import PHONE, chromium  # noqa: F401
from tests.support.night import Evening, words_of
from tests.support.secretary import HEADINGS, games_of, get, post, radios, roster, submit
from tests.support.web import Served, form_fields
from ukarec.app.club.events import list_events
from ukarec.archive.selection import opened

SHEET = HEADINGS + "6 March 2026,1,Sam & Hēmi,Ben & Mere,10-7\n"
OTHERS = {"player_E": "Ben", "player_S": "Mere", "player_N": " new"}


def rename_sam(served):
    served.add(SHEET)
    post(served, "/player", {"name": "Sam", "right": "Sam Lee"})
    return served


@pytest.fixture
def night(tmp_path):
    return rename_sam(Evening(tmp_path / "club.db"))


@pytest.mark.parametrize(("name", "member"), [("Sam", "Sam Lee"), ("Hemi", "Hēmi")])
def test_a_new_name_at_a_seat_is_asked_about_and_can_be_kept(night, name, member):
    seats = OTHERS | {"name_N": name, "player_W": member}
    refusal = night.attempt("start", game=1, **seats).json
    assert refusal["field"] == "name_N" and f"Is this {member}?" in refusal["error"]
    assert night.attempt("start", game=1, another_N="yes", **seats | {"player_W": ""}).status_code == 422
    assert name not in roster(night)
    night.enter("start", game=1, another_N="yes", **seats)
    night.enter("end", score_NS=10, score_EW=6, ending="played")
    assert (games_of(night, name), games_of(night, member)) == ([2], [1, 2])


def test_a_joined_spelling_gives_nobody_a_second_seat(night):
    night.add(HEADINGS + "7 March 2026,1,Hemi & Tui,Ben & Mere,10-1\n", "b.csv")
    post(night, "/player", {"name": "Hemi", "right": "Hēmi"})
    refusal = night.attempt("start", game=1, name_N="Hemi", player_W="Hēmi", **OTHERS).json
    assert "already has a seat" in refusal["error"]


def test_a_member_renamed_during_a_game_keeps_one_seat(night):
    night.seat()
    post(night, "/player", {"name": "Ben", "right": "Ben Tait"})
    seats = form_fields(get(night, "/night/1/table/1/game/1/seats").text)
    seats = {name: text for name, text in seats.items() if name.startswith("player")}
    assert seats["player_E"] == "Ben Tait"
    assert "already has a seat" in night.attempt("seats", **seats | {"player_W": "Ben Tait"}).json["error"]
    assert night.enter("seats", **seats | {"player_W": "Tui"}).game.players["E"] == "Ben"


def test_a_game_in_play_stays_with_a_member_whose_name_goes_to_a_newcomer(night):
    night.seat()
    post(night, "/player", {"name": "Ben", "right": "Ben Tait"})
    seats = {"player_N": " new", "name_N": "Ben", "player_E": "Tui", "player_S": "Wiremu", "player_W": "Sam Lee"}
    night.enter("start", table=2, game=1, another_N="yes", **seats)
    assert form_fields(get(night, "/night/1/table/1/game/1/seats").text)["player_E"] == "Ben Tait"
    for table in (1, 2):
        night.enter("end", table, score_NS=10, score_EW=6, ending="played")
    assert (games_of(night, "Ben Tait"), games_of(night, "Ben")) == ([1, 2], [3])
    assert form_fields(get(night, "/night/1/table/1/start").text)["player_E"] == "Ben Tait"


def test_the_nights_list_asks_who_is_meant_and_makes_members(tmp_path):
    club = rename_sam(Served(tmp_path / "club.db"))
    page = submit(club, get(club, "/night"), "Start the night", {"newcomers": "Sam\nHemi\nKiri\nBen"})
    assert page.status_code == 422 and len(roster(club)) == 4
    submit(club, page, "Start the night", radios(page)["A new member, Sam"] | radios(page)["Hēmi"])
    assert roster(club) == ["Ben", "Hēmi", "Kiri", "Mere", "Sam", "Sam Lee"] and games_of(club, "Sam Lee") == [1]
    page = submit(club, get(club, "/night/1/tables"), "Save", {"newcomers": "Hemi"})
    submit(club, page, "Save", radios(page)["A new member, Hemi"])
    assert "Hemi" in roster(club)


@pytest.mark.parametrize(("ranks", "stated"), [("teams", True), ("", False)])
def test_a_night_is_told_whom_it_ranks(tmp_path, ranks, stated):
    club = Served(tmp_path / "club.db")
    assert submit(club, get(club, "/night"), "Start the night", {"ranks": "dogs"}).status_code == 422
    submit(club, get(club, "/night"), "Start the night", {"ranks": ranks, "date": "2026-03-06"})
    club.add(SHEET)
    with opened(club.path) as archive:
        assert [(one.ranks or "", one.ranks_stated) for one in list_events(archive)] == [(ranks, stated)]


def test_a_table_and_the_overview_say_that_a_game_is_held_until_it_is_settled(night):
    night.add(HEADINGS + "13 March 2026,1,Aroha & Hēmi,Ben & Mere,10-7\n", "paper.csv")
    night.seat()
    night.enter("end", score_NS=10, score_EW=7, ending="played")
    address = f"{night.tables[1]}/night/1/table/1"
    held = night.client.get(address)
    assert "saved, but held" in held.text and "Held, and not counted: 1 game" in words_of(get(night, "/night"))
    submit(night, get(night, "/games/held"), "Save my answer", {"answer": "more"})
    stamp = held.text.partition('data-stamp="')[2].partition('"')[0]
    settled = night.client.get(address, headers={"X-Stamp": stamp})
    assert settled.status_code == 200 and "held" not in settled.text and "Held" not in get(night, "/night").text


def test_a_phone_is_asked_who_is_meant(night, chromium):  # noqa: F811
    with night.listening() as origin, chromium.new_context(viewport={"width": PHONE[0], "height": PHONE[1]}) as phone:
        page = phone.new_page()
        page.goto(origin + night.tables[1] + "/")
        for seat, name in (OTHERS | {"player_W": "Sam Lee"}).items():
            page.select_option(f"#{seat}", name)
        page.fill("#name_N", "Sam")
        assert not page.is_visible("#another_N")
        page.get_by_role("button", name="Start the game").click()
        page.get_by_text("Is this Sam Lee?").wait_for()
        page.check("#another_N")
        # A second tap within this time is taken for a slip.
        page.wait_for_timeout(450)
        page.get_by_role("button", name="Start the game").click()
        page.get_by_text("Who deals?").wait_for()
    assert night.card().game.players["N"] == "Sam" and games_of(night, "Sam") == []
