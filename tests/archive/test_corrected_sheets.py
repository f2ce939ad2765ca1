"""A sheet that is put right and added again never counts a game twice in silence."""

import sqlite3
from contextlib import closing

import pytest

FIRST, SECOND = "13/3/26,Ann & Bob,Cy & Di,10-7", "13/3/26,Ann & Cy,Bob & Di,6-10"
THIRD = "13/3/26,Ann & Di,Ed & Cy,10-2"


@pytest.fixture
def sheet(run, club, tmp_path):
    """Save and add these rows, and give each one's action and the game that it resembles."""

    def add(*rows, name="night.csv", options=()):
        (tmp_path / name).write_text("\n".join(["Date,Pair 1,Pair 2,Score", *rows]), "utf-8")
        result = run("archive", "add", club, tmp_path / name, "--format", "json", *options)
        add.said = result.stderr
        return [row["action"] + (f" like {row['resembles']}" if row["resembles"] else "") for row in result.rows()]

    return add


@pytest.mark.parametrize(
    ("before", "outcome"),
    [
        ("13/3/26,Ann & Cy,Bob & Wiremu,6-10", "added like 2"),
        ("13/3/26,Ann & Di,Bob & Cy,6-10", "added like 2"),
        ("13/3/26,Ann & Cy,Bob & Di,", "revised"),
        ("14/3/26,Ann & Cy,Bob & Di,6-10", "added like 2"),
        ("13/3/26,Ed & Flo,Gus & Hal,6-10", "added"),
        ("14/3/26,Ann & Cy,Bob & Di,5-10", "added like 2"),
        ("20/3/26,Ann & Cy,Bob & Di,6-10", "added like 2"),
        ("20/3/26,Ann & Cy,Bob & Di,5-10", "added"),
    ],
)
def test_a_row_is_changed(sheet, before, outcome):
    sheet(FIRST, before)
    assert sheet(FIRST, SECOND) == ["known", outcome]


def test_settling_the_order_of_dates_dates_the_games(sheet, listed):
    rows = [row.replace("13/", "4/") for row in (FIRST, SECOND)]
    sheet(*rows)
    assert sheet(*rows, options=["--date-order", "dmy"]) == ["revised"] * 2
    assert [row["date"] for row in listed()] == ["2026-03-04"] * 2


def test_a_correction_is_found_among_many_new_rows(sheet, monkeypatch):
    monkeypatch.setattr("ukarec.archive.newcomers._MOST_IN_MEMORY", 4)
    sheet(FIRST, SECOND)
    later = [FIRST.replace("13/", f"{day}/") for day in range(14, 24)]
    assert sorted(sheet(FIRST, SECOND.replace("6-10", "5-10"), *later)) == ["added"] * 10 + ["added like 2", "known"]


def test_a_file_used_again_next_week_has_new_games_though_a_result_recurs(sheet):
    sheet(FIRST, SECOND)
    assert sheet("20/3/26,Ann & Bob,Cy & Di,10-7", "20/3/26,Ann & Cy,Bob & Di,10-1") == ["added", "added"]


def test_a_correction_under_another_file_name_is_held_with_its_unchanged_rows(sheet):
    sheet(FIRST, THIRD, SECOND)
    actions = sheet(FIRST, THIRD, SECOND.replace("6-10", "5-10"), name="copy.csv")
    assert actions == ["added like 1", "added like 2", "added like 3"]


def test_a_place_in_the_draw_is_corrected_unasked_only_by_its_own_file(run, club, tmp_path, listed):
    def add(name, score):
        rows = ["Round,Date,Pair 1,Pair 2,Score", f"1,{FIRST}", f"2,{SECOND.replace('6-10', score)}"]
        (tmp_path / name).write_text("\n".join(rows), "utf-8")
        run("archive", "add", club, tmp_path / name)
        return [(row["score"]["NS"], row["held"]) for row in listed()][1:]

    assert [add("night.csv", "6-10"), add("night.csv", "5-10")] == [[(6, False)], [(5, False)]]
    assert add("other.csv", "4-10") == [(5, False), (4, True)]


def test_a_withdrawn_game_stays_out_of_a_corrected_copy(run, club, sheet):
    sheet(FIRST, THIRD, SECOND)
    run("archive", "withdraw", club, 1)
    actions = sheet(FIRST, THIRD, SECOND.replace("6-10", "5-10"), name="copy.csv")
    assert actions == ["known", "added like 2", "added like 3"]
    assert "game 1, which was withdrawn" in sheet.said


def test_going_back_to_an_earlier_revision_is_said_to_change_nothing(sheet):
    sheet(FIRST, SECOND)
    sheet(FIRST, SECOND.replace("6-10", "5-10"), options=["--answer", "corrects"])
    assert sheet(FIRST, SECOND) == ["known"] * 2
    assert sheet.said.count("is an earlier revision of game") == 1


@pytest.mark.parametrize("names", [("Bob", "Robert"), ("Robert", "Bob"), ("Bob", "Bert")])
def test_a_copy_under_an_alias_is_held(run, club, sheet, names):
    sheet(FIRST.replace("Bob", names[0]), THIRD)
    for odd in ("Bob", "Bert"):
        run("archive", "alias", club, odd, "Robert")
    assert sheet(f"13/3/26,Cy & Di,{names[1]} & Ann,7-10", THIRD, name="other.csv") == ["added like 1", "added like 2"]
    assert run("archive", "verify", club).exit_code == 0


@pytest.mark.parametrize("damage", ["digest = 'zz'", "record = '{}'"])
def test_a_damaged_game_can_be_removed(run, club, sheet, damage):
    sheet(FIRST, SECOND)
    with closing(sqlite3.connect(club)) as connection, connection:
        connection.execute(f"UPDATE revision SET {damage} WHERE game = 2")
    assert [run("archive", *words).exit_code for words in (("remove", club, 2), ("verify", club))] == [0, 0]


def test_a_seat_with_no_player_is_damage(run, club, sheet):
    sheet(FIRST)
    with closing(sqlite3.connect(club)) as connection, connection:
        connection.execute("UPDATE seat SET spelling = 99")
    result = run("archive", "list", club)
    assert (result.exit_code, "is damaged" in result.stderr) == (2, True)


@pytest.mark.parametrize("answer", ["same", "corrects"])
def test_a_forgotten_round_is_the_new_game_though_it_renumbers_the_rest(run, add, listed, club, tmp_path, answer):
    def add_rounds(*results):
        rows = [f"2026-03-06,{number},{result}" for number, result in enumerate(results, 1)]
        (tmp_path / "a.csv").write_text("\n".join(["Date,Round,Pair 1,Pair 2,Score", *rows]), "utf-8")
        add(tmp_path / "a.csv")

    first, *rest = "Ann & Bob,Cy & Di,10-7", "Ann & Cy,Bob & Di,4-10", "Ann & Di,Bob & Cy,10-1"
    add_rounds(first, *rest)
    add_rounds(first, "Ann & Bob,Cy & Di,2-10", *rest)
    expected = [(2, 10), (4, 10), (10, 1), (10, 7)]
    assert sorted(tuple(row["score"].values()) for row in listed() if not row["held"]) == expected
    run("archive", "answer", club, answer, "--all")
    assert sorted(tuple(row["score"].values()) for row in listed()) == expected


@pytest.mark.parametrize(("time", "is_held"), [("19:02", True), ("19:40", False)])
def test_two_scorers_clocks_may_differ(sheet, listed, time, is_held):
    sheet(FIRST.replace("26", "26 19:00"))
    sheet(FIRST.replace("26", f"26 {time}"), name="other.csv")
    assert [row["held"] for row in listed()] == [False, is_held]


@pytest.mark.parametrize(("answer", "games"), [((), 1), (("--answer", "same"), 1), (("--answer", "more"), 2)])
def test_what_files_would_hold_can_be_answered_without_an_archive(run, tmp_path, answer, games):
    for name, heading in (("a.csv", "Pair 1,Pair 2,Score"), ("b.csv", "pair 1,pair 2,score")):
        (tmp_path / name).write_text(f"{heading}\nAnn & Bob,Cy & Di,10-7", "utf-8")
    told = run("stats", tmp_path / "a.csv", tmp_path / "b.csv", "--format", "json", *answer)
    assert (told.rows()[0]["games"], "--answer more" in told.stderr) == (games, not answer)


def counted_scores(listed):
    return sorted(tuple(row["score"].values()) for row in listed() if not row["held"])


@pytest.mark.parametrize("wrong", ["corrects", "replaces", "same", "more"])
def test_a_wrong_answer_is_taken_back(run, club, sheet, listed, wrong):
    sheet(FIRST, SECOND, THIRD)
    before = counted_scores(listed)
    sheet(FIRST, SECOND.replace("6-10", "5-10"), name="v2.csv", options=["--answer", wrong])
    assert run("archive", "ask-again", club, "v2.csv").exit_code == 0
    assert (counted_scores(listed), sum(row["held"] for row in listed())) == (before, 2)
    assert run("archive", "ask-again", club, "v2.csv").exit_code == 2
    run("archive", "answer", club, "corrects", "--all")
    assert (counted_scores(listed), run("archive", "verify", club).exit_code) == ([(5, 10), (10, 2), (10, 7)], 0)


def test_a_merged_copy_that_is_restored_is_held_and_not_counted_twice(run, club, sheet, listed):
    sheet(FIRST)
    sheet(FIRST.replace("10-7", "7-10"), name="v2.csv", options=["--answer", "corrects"])
    assert "held" in run("archive", "restore", club, 2).stderr
    assert counted_scores(listed) == [(10, 7)]


def test_a_row_that_lost_to_another_record_is_told_of_when_it_comes_again(sheet):
    sheet(FIRST, SECOND)
    for _ in range(2):
        sheet(FIRST, SECOND.replace("6-10", "5-10"), name="v2.csv", options=["--answer", "same"])
    assert sheet.said.count("differs from game 2, which you said stands") == 1


def test_a_sheet_whose_copies_were_withdrawn_by_hand_does_not_lack_their_games(run, club, sheet, listed):
    sheet(FIRST, SECOND, THIRD)
    sheet(FIRST, SECOND.replace("6-10", "5-10"), THIRD, name="paper.csv", options=["--answer", "more"])
    run("archive", "withdraw", club, 4, 5, 6)
    sheet(THIRD, FIRST, SECOND, name="paper.csv", options=["--answer", "replaces"])
    assert counted_scores(listed) == [(6, 10), (10, 2), (10, 7)]


def test_taking_an_answer_back_holds_a_game_that_was_entered_again_meanwhile(run, club, sheet, listed):
    sheet(FIRST, SECOND, THIRD)
    sheet(FIRST, SECOND, name="v2.csv", options=["--answer", "replaces"])
    sheet(THIRD, name="missing.csv")
    run("archive", "ask-again", club, "v2.csv")
    assert counted_scores(listed) == [(6, 10), (10, 2), (10, 7)]


def test_taking_an_answer_back_leaves_out_a_game_that_was_withdrawn_meanwhile(run, club, sheet, listed):
    sheet(FIRST, SECOND, THIRD)
    sheet(FIRST, SECOND.replace("6-10", "4-10"), name="v2.csv", options=["--answer", "same"])
    run("archive", "withdraw", club, 2)
    assert run("archive", "ask-again", club, "v2.csv").exit_code == 0
    assert counted_scores(listed) == [(10, 2), (10, 7)]


@pytest.mark.parametrize("name", ["night.csv", "v2.csv"])
def test_a_row_that_is_put_back_in_the_sheet_that_lacked_it_counts_again(sheet, listed, name):
    sheet(FIRST, SECOND, THIRD)
    sheet(FIRST, SECOND, name=name, options=["--answer", "replaces"])
    assert counted_scores(listed) == [(6, 10), (10, 7)]
    sheet(FIRST, SECOND, THIRD, name=name)
    assert counted_scores(listed) == [(6, 10), (10, 2), (10, 7)]
