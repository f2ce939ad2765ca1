"""The roster, and asking who a typed name stands for. All names are made up."""

import pytest

from tests.support.night import words_of
from tests.support.secretary import HEADINGS, games_of, get, post, radios, roster, submit
from ukarec.app.importing.adding import list_sources
from ukarec.archive.selection import opened

SHEET = HEADINGS + "13 March 2026,1,Sam & Hēmi,Ben & Mere,10-7\n"


@pytest.fixture
def club(served):
    """Sam has been renamed Sam Lee."""
    served.add(SHEET)
    post(served, "/player", {"name": "Sam", "right": "Sam Lee"})
    return served


def type_game(club, *names, date="20 March 2026"):
    fields = {f"game-1-player-{seat}": name for seat, name in zip("NSEW", names, strict=True)}
    fields |= {"date": date, "game-1-score-NS": "10", "game-1-score-EW": "7"}
    return submit(club, get(club, "/add/type"), "Save results", fields)


def correct(club, number, changes):
    return submit(club, get(club, f"/games/{number}/correct"), "Save the correction", changes)


def add_member(club, name):
    return submit(club, get(club, "/players"), "Add the member", {"name": name})


def test_members_are_listed_with_number_and_spellings_and_one_is_added(club):
    assert "Sam Lee also Sam 1 game · No. " in words_of(get(club, "/players"))
    assert "Kiri is member 5." in add_member(club, " Kiri ").text
    assert get(club, "/player?name=Kiri").status_code == 200


@pytest.mark.parametrize("name", ["", "?", "Bye", "Tom (guest)", "ben", "x" * 999])
def test_what_is_no_new_members_name_is_refused(club, name):
    assert "name-problem" in add_member(club, name).text and len(roster(club)) == 4


@pytest.mark.parametrize(("name", "member"), [("Sam", "Sam Lee"), ("Hemi", "Hēmi")])
def test_a_new_member_who_may_be_an_old_one_is_asked_about(club, name, member):
    page = add_member(club, name)
    assert "Nobody was added" in submit(club, page, "Add the member", radios(page)[member]).text
    assert name not in roster(club)
    page = submit(club, page, "Add the member", radios(page)[f"A new member, {name}"])
    assert (games_of(club, name), games_of(club, member)) == ([], [1]) and "The same person?" not in page.text


def test_a_rename_is_undone_keeping_the_games_played_meanwhile_and_a_joined_name(club):
    club.add(
        HEADINGS + "20 March 2026,1,Sam Lee & Hēmi,Ben & Mere,10-1\n27 March 2026,1,S & Ben,Hēmi & Mere,10-2\n", "b.csv"
    )
    post(club, "/player", {"name": "S", "right": "Sam Lee"})
    page = get(club, "/players")
    assert "Sam has that name again" in submit(club, page, "Undo").text
    assert roster(club) == ["Ben", "Hēmi", "Mere", "Sam"] and games_of(club, "Sam") == [1, 2, 3]
    assert "undone already" in post(club, "/players/rename-back", {"former": "Sam"}).text
    submit(club, get(club, "/players"), "Part them")
    assert (games_of(club, "Sam"), games_of(club, "S")) == ([1, 2], [3])


def test_renaming_and_parting_do_not_count_the_totals(club, monkeypatch):
    monkeypatch.setattr("ukarec.app.games.changes.keep_ready", lambda _: pytest.fail("All games were counted"))
    monkeypatch.setattr("ukarec.stats.table", lambda *_: pytest.fail("A table was made"))
    changes = [
        ("/player", {"name": "Ben", "right": "Ben Tait"}),
        ("/players/rename-back", {"former": "Ben"}),
        ("/players/part", {"spelling": "Ben Tait"}),
    ]
    assert [club.client.post(club.secretary + path, data=data).status_code for path, data in changes] == [303] * 3


def test_a_former_name_in_typed_results_can_be_the_renamed_member(club):
    page = type_game(club, "Sam", "Ben", "Hēmi", "Mere")
    assert page.status_code == 422 and "new player" not in page.text and len(club.games()) == 1
    page = submit(club, page, "Save results", radios(page)["Sam Lee"])
    assert games_of(club, "Sam Lee") == [1, 2] and "New players" not in page.text


def test_a_former_name_in_typed_results_can_be_a_new_member_but_never_a_second_seat(club):
    page = type_game(club, "Sam", "Ben", "Sam Lee", "Mere")
    refused = submit(club, page, "Save results", radios(page)["Sam Lee"])
    assert "Sam Lee would have two seats" in refused.text and len(club.games()) == 1
    assert "New players: Sam." in submit(club, page, "Save results", radios(page)["A new member, Sam"]).text
    assert (games_of(club, "Sam"), games_of(club, "Sam Lee")) == ([2], [1, 2])
    assert "Sam Lee & Hēmi" in words_of(get(club, "/games")) and ">Undo<" not in get(club, "/players").text


def test_a_joined_spelling_without_its_macron_is_not_asked_about(club):
    club.add(HEADINGS + "6 March 2026,1,Hemi & Tui,Ben & Mere,10-1\n", "b.csv")
    post(club, "/player", {"name": "Hemi", "right": "Hēmi"})
    assert "Hēmi would have two seats" in type_game(club, "Hemi", "Ben", "Hēmi", "Mere").text
    assert "Saved 1 result." in type_game(club, "Hemi", "Ben", "Tui", "Mere").text


def test_a_typed_game_is_queried_under_a_former_name_and_each_form_is_a_source(club):
    assert "This may be game 1" in type_game(club, "Sam", "Hēmi", "Ben", "Mere", date="13 March 2026").text
    page = get(club, "/add/type")
    for row, partner, opponent in ((1, "Ben", "Hēmi"), (2, "Hēmi", "Ben")):
        values = {"player-N": "Sam Lee", "player-S": partner, "player-E": opponent, "player-W": "Mere"}
        values |= {"score-NS": "10", "score-EW": row}
        submit(club, page, "Save results", {f"game-{row}-{name}": text for name, text in values.items()})
    type_game(club, "Sam Lee", "Mere", "Ben", "Hēmi")
    with opened(club.path) as archive:
        assert sorted(source.games for source in list_sources(archive)) == [[1], [2, 3], [4]]


def test_an_old_game_of_a_renamed_player_is_corrected_with_no_question(club):
    assert "The correction is saved" in correct(club, 1, {"score-EW": "8"}).text
    assert "Sam Lee would have two seats" in correct(club, 1, {"player-E": "Sam Lee"}).text


def test_a_former_name_in_a_correction_is_asked_about(club):
    correct(club, 1, {"player-N": "Sam Lee"})
    page = correct(club, 1, {"player-E": "Sam"})
    assert page.status_code == 422 and club.games()[0].players["E"] == "Ben"
    submit(club, page, "Save the correction", radios(page)["A new member, Sam"])
    assert games_of(club, "Sam") == games_of(club, "Sam Lee") == [1] and len(roster(club)) == 4


def test_a_name_in_one_game_is_given_to_another_member(club):
    page = add_member(club, "Sam")
    submit(club, page, "Add the member", radios(page)["A new member, Sam"])
    page = get(club, "/games/1")
    assert "“Sam” in this record counts as Sam Lee." in page.text
    refused = submit(club, page, "Save who played", {"written": "Sam", "member": "Ben"})
    assert refused.status_code == 422 and "Ben has another seat" in refused.text
    page = submit(club, refused, "Save who played", {"member": "Sam"})
    assert games_of(club, "Sam") == [1] and "counts as" not in page.text


def test_a_name_typed_back_into_a_game_is_whoever_has_it_now(club):
    page = add_member(club, "Sam")
    submit(club, page, "Add the member", radios(page)["A new member, Sam"])
    correct(club, 1, {"player-N": "Sam Lee"})
    correct(club, 1, {"player-E": "Sam"})
    assert games_of(club, "Sam") == games_of(club, "Sam Lee") == [1]
