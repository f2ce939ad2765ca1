"""Members are stored, and keep their numbers and games through renames and joinings."""

import pytest

from tests.support.club import game


@pytest.fixture
def play(add, save):
    """Add one game on a night of its own, which North and South win."""
    days = iter(range(1, 29, 2))

    def play_one(names):
        day = next(days)
        return add(save(f"{day}.json", game(names, (10, 3), date=f"2026-03-{day:02}")))

    return play_one


@pytest.fixture
def alias(run, club):
    return lambda *words: run("archive", "alias", club, *words)


@pytest.fixture
def games(run, club):
    """By member, how many games they have, leaving out those who only fill the other seats."""

    def count():
        assert run("archive", "verify", club).exit_code == 0
        rows = run("stats", club, "--format", "json").rows()
        return {row["player"]: row["games"] for row in rows if row["player"] not in ("X", "Y", "Z")}

    return count


def numbers(run, club):
    return {row["name"]: row["member"] for row in run("archive", "members", club, "--format", "json").rows()}


def test_a_member_keeps_their_number_through_a_rename_and_a_rebuild(run, club, play, alias, games):
    play("Sam,X,Y,Z")
    number = numbers(run, club)["Sam"]
    alias("Sam", "Sam Lee")
    play("Sam Lee,X,Y,Z"), play("sam,X,Y,Z")
    run("archive", "verify", club, "--rebuild")
    assert (numbers(run, club)["Sam Lee"], games()) == (number, {"Sam Lee": 3})


def test_undoing_a_rename_leaves_an_earlier_joining_as_it_was(play, alias, games):
    play("A,X,Y,Z"), play("Gwen,X,Y,Z")
    alias("A", "Gwen"), alias("Gwen", "Gwendolyn")
    assert games() == {"Gwendolyn": 2}
    alias("--remove", "Gwen")
    assert games() == {"Gwen": 2}
    alias("--remove", "A")
    assert games() == {"A": 1, "Gwen": 1}


def test_whoever_was_joined_to_a_new_name_stays_with_it(play, alias, games):
    play("Annie,X,Y,Z"), play("Anny,X,Y,Z")
    alias("Annie", "Ann"), alias("Anny", "Ann"), alias("Nan", "Ann")
    play("Nan,X,Y,Z")
    alias("--remove", "Annie")
    assert games() == {"Annie": 1, "Ann": 2}


def test_a_spelling_that_is_pointed_elsewhere_takes_only_its_own_games(play, alias, games):
    play("Bob,X,Y,Z"), play("Robert,X,Y,Z"), play("Bert,X,Y,Z")
    alias("Bob", "Robert"), alias("Bob", "Bert")
    assert games() == {"Bert": 2, "Robert": 1}


def test_a_former_name_at_its_members_own_table_is_someone_else(run, club, save, play, alias, games):
    play("Sam,X,Y,Z")
    alias("Sam", "Sam Lee")
    said = run("archive", "add", club, save("both.json", game("Sam Lee,Sam,X,Y", (10, 1)))).stderr
    assert "Sam is now a member of their own" in said
    play("Sam,X,Y,Z")
    assert games() == {"Sam Lee": 2, "Sam": 2}


def test_a_new_member_can_take_a_former_name_even_from_a_withdrawn_game(run, club, play, alias, games):
    play("Sam,X,Y,Z"), play("Sam,X,Y,Z")
    alias("Sam", "Sam Lee")
    run("archive", "withdraw", club, 2), run("archive", "members", club, "--add", "Sam")
    play("Sam,X,Y,Z")
    run("archive", "restore", club, 2)
    assert games() == {"Sam Lee": 2, "Sam": 1}
    assert run("archive", "assign", club, 3, "--player", "Sam=Sam Lee").exit_code == 0
    assert games() == {"Sam Lee": 3}
    assert "another seat" in run("archive", "assign", club, 3, "--player", "X=Sam Lee").stderr


def test_who_is_meant_survives_a_backup_into_a_club_with_other_games(run, club, save, play, alias, tmp_path):
    play("Sam,X,Y,Z")
    alias("Sam", "Sam Lee")
    play("Sam Lee,Sam,X,Y")
    other = tmp_path / "other.db"
    run("archive", "add", other, save("other.json", game("P,Q,R,S", (10, 0), date="2025-01-01")))
    run("archive", "add", other, club)
    rows = run("archive", "list", other, "--format", "json").rows()
    assert [(row["players"]["N"], row["players"]["E"]) for row in rows[1:]] == [("Sam Lee", "X"), ("Sam Lee", "Sam")]
    assert sorted(numbers(run, other).values()) == list(range(1, 10))


@pytest.mark.parametrize("name", ["?", "Bye", "Tom (guest)", "Guest"])
def test_what_is_no_members_name_is_never_ranked_or_enrolled(run, club, play, alias, games, name):
    play([name, "X", "Y", "Z"])
    assert games() == {}
    assert run("archive", "members", club, "--add", name).exit_code == alias("X", name).exit_code == 2


def test_the_shape_of_an_apostrophe_makes_no_new_member(play, games):
    play("Pat O'Dea,X,Y,Z"), play("PAT O’DEA,X,Y,Z")
    assert games() == {"Pat O'Dea": 2}


def test_a_name_stays_with_the_member_that_it_was_taken_for_when_a_namesake_comes(run, club, play, games):
    for first in ({"name": "Jo", "id": "12"}, "Jo", {"name": "Jo", "id": "40"}):
        play([first, "X", "Y", "Z"])
    run("archive", "verify", club, "--rebuild")
    assert games() == {"Jo (12)": 2, "Jo (40)": 1}
