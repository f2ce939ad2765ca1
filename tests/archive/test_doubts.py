"""What looks like a stored game but is not proven to be it is held, from files and from an archive alike."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.club import game, told
from ukarec.archive import database, doubts

DATED, ROUNDS = "Date,Pair 1,Pair 2,Score", "Round,Pair 1,Pair 2,Score"
ONE, TWO, THREE = "Ann & Bob,Cy & Di", "Ann & Cy,Bob & Di", "Ann & Di,Bob & Cy"
DAY = "2026-03-13"
NIGHT = [DATED, f"{DAY},{ONE},10-7", f"{DAY},{TWO},4-10", f"{DAY},{THREE},10-1"]
UNDATED = [row.partition(",")[2] for row in NIGHT]
ROUND_1 = [f"Round,{DATED}", f"1,{NIGHT[1]}"]
CARDS = ["Name,Round 1,Round 2", "Ann,10,3", "Bob,10,4", "Cy,7,5", "Di,7,6"]
BYE = [ROUND_1[0], f"1,{DAY},Ann & Ed,Bye,"]
LONG_NIGHT = [*NIGHT, f"{DAY},{ONE},10-2", f"{DAY},{TWO},8-10"]
NEXT_WEEK = [row.replace(DAY, "2026-03-20") for row in LONG_NIGHT]
WINS = [DATED, *(f"{DAY},{pairs},1-0" for pairs in (ONE, TWO, THREE)), f"{DAY},{ONE},0-1"]
#: Two sheets, how many games count after both, and how many doubts there are.
TWO_FILES = {
    "a game, then a bye in its round": (ROUND_1, BYE, 1, 1),
    "a bye, then a game in its round": (BYE, ROUND_1, 0, 1),
    "a bye in another round": (ROUND_1, [BYE[0], "2" + BYE[1][1:]], 1, 0),
    "a bye on another day": (ROUND_1, [BYE[0], BYE[1].replace(DAY, "2026-03-20")], 1, 0),
    "a bye for others": (ROUND_1, [BYE[0], BYE[1].replace("Ann", "Flo")], 1, 0),
    "a night under another date": (LONG_NIGHT, NEXT_WEEK, 5, 5),
    "a night under another date, its last score changed": (
        LONG_NIGHT,
        [*NEXT_WEEK[:5], NEXT_WEEK[5][:-4] + "10-8"],
        5,
        5,
    ),
    "three results that recur a week later": (NIGHT, NEXT_WEEK[:4], 6, 0),
    "the same results in another order": (LONG_NIGHT, [DATED, *NEXT_WEEK[:0:-1]], 10, 0),
    "the same winners a week later": (WINS, [row.replace(DAY, "2026-03-20") for row in WINS], 8, 0),
    "an undated sheet used again": (
        [ROUNDS, f"1,{ONE},10-7", f"2,{TWO},4-10", f"3,{THREE},10-1"],
        [ROUNDS, f"1,{ONE},10-7", f"2,{TWO},10-5", f"3,{THREE},2-10"],
        5,
        1,
    ),
    "two games of a final": (
        [f"Round,Game,{DATED}", f"Final,1,{DAY},{ONE},10-7"],
        [f"Round,Game,{DATED}", f"Final,2,{DAY},{ONE},2-10"],
        2,
        0,
    ),
    "one id twice": (["Id,Pair 1,Pair 2,Score", f"G1,{ONE},10-7"], ["Id,Pair 1,Pair 2,Score", f"G1,{ONE},7-10"], 1, 1),
    "a name and a score corrected": (NIGHT[:2], [DATED, f"{DAY},Ann & Rob,Cy & Di,10-6"], 1, 1),
    "the event renamed": ([f"Event,{DATED}", f"Cup,{NIGHT[1]}"], [f"Event,{DATED}", f"Shield,{NIGHT[1]}"], 1, 1),
    "a longer copy": (NIGHT[:3], NIGHT, 3, 2),
    "the same players and score in another round": (ROUND_1, [ROUND_1[0], f"2,{NIGHT[1]}"], 2, 0),
    "a night in two halves, with no rounds": (
        [*NIGHT[:3], f"{DAY},Ed & Flo,Gus & Hal,10-2"],
        [DATED, f"{DAY},Ann & Bob,Cy & Ed,3-10", f"{DAY},Di & Flo,Gus & Ian,10-8", f"{DAY},Ann & Hal,Bob & Ian,10-0"],
        6,
        0,
    ),
    "the same players on the next day": (NIGHT[:2], [DATED, f"2026-03-14,{ONE},10-2"], 2, 0),
    "a fixture played": (
        [f"Round,{DATED}", f"1,{NIGHT[1]}", f"2,{DAY},{TWO},"],
        [f"Round,{DATED}", f"2,{NIGHT[2]}"],
        2,
        0,
    ),
    "a copy without its dates": (NIGHT, UNDATED, 3, 3),
    "one undated result": (NIGHT, UNDATED[:2], 3, 1),
    "two results that recur in a long undated sheet": (
        [UNDATED[0], *(f"{ONE},10-{points}" for points in range(9))],
        [UNDATED[0], f"{ONE},10-7", f"{ONE},3-10", f"{ONE},10-2"],
        9,
        3,
    ),
    "teams, then their players too": (
        [f"Round,{DATED}", f"1,{DAY},Owls,Foxes,10-7"],
        [f"Round,{DATED}", f"1,{DAY},Owls (Ann & Bob),Foxes (Cy & Di),10-7"],
        1,
        0,
    ),
    "a game, then its tallies": (ROUND_1, [f"Date,{CARDS[0]}", *(f"{DAY},{row}" for row in CARDS[1:])], 5, 4),
    "undated tallies, then their game": (CARDS, ROUND_1, 8, 4),
    "undated tallies with one like score": ([CARDS[0], "Ann,10,1", "Bob,2,1", "Cy,3,1", "Di,4,1"], ROUND_1, 8, 1),
    "undated tallies with no like score": ([CARDS[0], "Ann,9,1", "Bob,2,1", "Cy,3,1", "Di,4,1"], ROUND_1, 9, 0),
    "tallies of another day": (ROUND_1, [f"Date,{CARDS[0]}", *(f"2026-03-20,{row}" for row in CARDS[1:])], 9, 0),
    "a game, then the night's totals": (ROUND_1, [f"Name,{DAY},2026-03-20", "Ann,30,1", "Ed,9,2", "Flo,8,3"], 6, 1),
}


@pytest.fixture
def sheet(tmp_path):
    def write(rows, name="night.csv"):
        (tmp_path / name).write_text("\n".join(rows), "utf-8")
        return tmp_path / name

    return write


def doubted(run, *sources):
    rows = run("validate", *sources, "--format", "json").rows()
    return [row["game"] for row in rows for one in row["findings"] if one["code"] == "possible_duplicate"]


def pairs(run, club):
    return [row["games"] for row in run("archive", "doubts", club, "--format", "json").rows()]


@pytest.mark.parametrize("case", TWO_FILES)
def test_two_files_count_as_their_archive_does(run, add, listed, club, sheet, case):
    first, second, games, doubts = TWO_FILES[case]
    files = [sheet(first, "a.csv"), sheet(second, "b.csv")]
    for file in files * 2:
        add(file)
    assert (sum(not row["held"] for row in listed()), len(pairs(run, club))) == (games, doubts)
    assert len(doubted(run, *files)) == len({later for _, later in pairs(run, club)})
    kept, read = (run("stats", *sources, "--format", "json") for sources in ([club], files))
    assert kept.rows() == read.rows()
    assert ("Held as" in kept.stderr) == ("Held as" in read.stderr) == bool(doubts)


def test_an_undated_sheet_overwritten_loses_no_result(run, add, club, sheet):
    first, second, *_ = TWO_FILES["an undated sheet used again"]
    assert add(sheet(first)) + add(sheet(second)) + add(sheet(second)) == ["added"] * 6 + ["known"] * 3
    assert pairs(run, club) == [[1, 4], [2, 5], [3, 6]]


@pytest.mark.parametrize(("command", "games"), [("merge", [1]), ("separate", [1, 2])])
def test_a_doubt_is_settled_for_good(run, add, save, listed, club, tmp_path, command, games):
    files = [save(f"{notes}.json", game(score=(10, 7), date=DAY, notes=notes)) for notes in "ab"]
    add(*files)
    assert doubted(run, club) == [1, 2]
    run("archive", command, club, 1, 2)
    assert add(*files) == add(*files, "--replace") == ["known"] * 2
    assert (pairs(run, club), doubted(run, club), [row["game"] for row in listed()]) == ([], [], games)
    backup, copy = tmp_path / "backup.jsonl", tmp_path / "copy.db"
    run("archive", "export", club, "--full", "-o", backup)
    assert [row["game"] for row in run("validate", backup, "--format", "json").rows()] == games
    run("archive", "add", copy, backup)
    assert run("archive", "export", copy, "--full").stdout == backup.read_text("utf-8")
    assert run("archive", "verify", copy).exit_code == run("archive", "verify", club, "--rebuild").exit_code == 0


@pytest.mark.parametrize("leave", ["withdraw", "remove"])
def test_a_copy_of_a_held_game_stays_held_when_that_one_leaves(run, add, club, sheet, leave):
    corrected = f"{DAY},{ONE},10-6"
    add(sheet(NIGHT[:2], "a.csv"), sheet([DATED, corrected], "b.csv"), sheet([f"Table,{DATED}", f"1,{corrected}"]))
    assert pairs(run, club) == [[1, 2], [2, 3]]
    run("archive", leave, club, 2)
    assert pairs(run, club) == [[1, 3]]


def test_replacing_follows_every_edit_and_erases_nothing(run, add, club, sheet):
    corrected = [*NIGHT[:3], f"{DAY},Ann & Di,Rob & Cy,10-2"]
    redated = [row.replace(DAY, "2026-03-14") for row in NIGHT]
    for rows in (NIGHT, corrected, NIGHT, NIGHT[:3], NIGHT, redated, NIGHT[:2]):
        add(file := sheet(rows), "--replace")
        assert run("archive", "export", club).rows() == run("convert", file, "--to", "jsonl").rows()
        assert pairs(run, club) == []
    assert [row["game"] for row in run("archive", "list", club, "--withdrawn", "--format", "json").rows()] == [2, 3]
    assert run("archive", "restore", club, 3).exit_code == run("archive", "verify", club).exit_code == 0


def test_a_dry_run_or_an_unreadable_row_withdraws_nothing(add, listed, sheet):
    add(sheet(NIGHT))
    assert add(sheet(NIGHT[:3]), "--replace", "--dry-run") == ["known", "known", "withdrawn"]
    assert "withdrawn" not in add(sheet([*NIGHT[:3], f"{DAY},{THREE},ten to one?"]), "--replace")
    assert len(listed()) == 3


def test_a_number_is_never_taken_for_an_id_in_silence(run, add, save, listed, club):
    file = save("ids.jsonl", *(game(score=(10, n), id=name) for n, name in enumerate(["2", "1", "77"])))
    add(file)
    for source in (file, club):
        picked = [run("validate", source, "--game", pick, "--format", "json") for pick in ("2", "id:2", "77")]
        assert [[row["game"] for row in one.rows()] for one in picked] == [[2], [1], [3]]
        assert "whose id is" in picked[2].stderr
    assert [run("archive", "remove", club, 2).exit_code for _ in range(2)] == [0, 2]
    assert [row["game"] for row in listed()] == [1, 3]


def test_a_bare_score_is_known_in_the_same_bytes_and_held_in_others(run, add, save, club, tmp_path):
    record, logs = save("one.json", game(score=(11, 7), date=DAY)), [tmp_path / "first.log", tmp_path / "second.log"]
    for log in logs:
        run("convert", record, "--to", "log", "-o", log)
    assert add(*logs, record) + add(*logs, record) == ["added", "known", "added", "known", "known", "known"]
    assert pairs(run, club) == [[1, 2]]


def test_replacing_clears_a_night_doubled_by_a_corrected_date(run, add, listed, club, sheet):
    add(sheet(NIGHT))
    add(file := sheet([row.replace(DAY, "2026-03-14") for row in NIGHT]))
    assert len(pairs(run, club)) == 3
    assert add(file, "--replace") == ["known"] * 3 + ["withdrawn"] * 3
    assert (pairs(run, club), {row["date"] for row in listed()}) == ([], {"2026-03-14"})


@pytest.mark.parametrize(
    ("rows", "slip", "right"),
    [
        (["Name,Round 1,Round 2", "Ann,10,7", "Bob,10,7", "Cy,7,4", "Di,7,9"], "7,9", "7,8"),
        (["Date,Team 1,Team 2,Score", f"{DAY},Owls,Foxes,10-7", f"{DAY},Owls,Hares,10-7"], "Hares", "Hawks"),
        ([DATED, f"{DAY},Ann & Guest,Bob & Guest,10-7", f"{DAY},Cy & Guest,Di & Guest,10-7"], "Di", "Ed"),
        ([f"Round,{DATED}", f"1,{NIGHT[1]}", f"1,{DAY},Ed & Flo,Bye,", f"2,{DAY},{TWO},"], f"{TWO},", f"{TWO},4-10"),
    ],
)
def test_tallies_teams_guests_byes_and_fixtures_are_each_kept_once(run, add, club, sheet, rows, slip, right):
    assert set(add(sheet(rows))) == {"added"} and set(add(sheet(rows))) == {"known"}
    actions = add(file := sheet([row.replace(slip, right) for row in rows]), "--replace")
    assert [action for action in actions if action != "known"] == ["revised"]
    kept, read = run("archive", "export", club).stdout, run("convert", file, "--to", "jsonl").stdout
    assert (sorted(kept.splitlines()), pairs(run, club)) == (sorted(read.splitlines()), [])


def test_a_bare_score_is_no_unchanged_copy_of_an_undated_game_with_hands(run, add, save, season, club):
    played = game(hands=[told("N", 5)] * 4)
    add(save("a.jsonl", played, *season[:2]))
    assert add(save("b.jsonl", season[0], game(score=(12, 0)))) == ["known", "added"]
    assert pairs(run, club) == [[1, 4]]


@pytest.mark.parametrize(
    ("more", "cells", "action"), [("", "", "known"), (",Losers score", ",7", "known"), (",Table", ",4", "kept_aside")]
)
def test_a_report_of_the_winners_never_displaces_the_score(add, listed, sheet, more, cells, action):
    add(sheet(ROUND_1))
    assert add(sheet([f"Round,Date,Winners,Losers{more}", f"1,{DAY},{ONE}{cells}"], "report.csv")) == [action]
    assert [row["score"] for row in listed()] == [{"NS": 10, "EW": 7}]


def test_a_tally_is_merged_into_its_game_and_never_the_other_way(run, add, club, sheet):
    add(sheet(ROUND_1))
    assert "not counted" in run("archive", "add", club, sheet(CARDS, "cards.csv")).stderr
    doubts = run("archive", "doubts", club, "--format", "json").rows()
    assert doubts[0]["summaries"][1] == "undated, round 1: Ann 10 (opponents not known)"
    assert run("archive", "merge", club, *reversed(doubts[0]["games"])).exit_code == 2
    for doubt in doubts:
        run("archive", "merge", club, *doubt["games"])
    points = {row["player"]: row["points_for"] for row in run("stats", club, "--format", "json").rows()}
    assert (points, pairs(run, club)) == ({"Ann": 13, "Bob": 14, "Cy": 12, "Di": 13}, [])


def test_a_bye_that_changes_or_goes_is_told(run, add, club, sheet):
    rows = ["Round,Date,Pair 1,Pair 2,Score 1,Score 2", f"1,{DAY},{ONE},10,7"]
    add(sheet([*rows, f"1,{DAY},Ed & Flo,Bye,10,"]))
    assert add(sheet([*rows, f"1,{DAY},Ed & Flo,Bye,7,"])) == ["known", "revised"]
    assert "still counted: game 2" in run("archive", "add", club, sheet(rows)).stderr
    assert add(sheet(rows), "--replace") == ["known", "withdrawn"]
    again = sheet([*rows, f"1,{DAY},Ed & Flo,Bye,7,"])
    assert "now counts again" in run("archive", "add", club, again, "--replace").stderr


@pytest.mark.parametrize(("one_file", "doubts"), [(False, [[1, 4]]), (True, [])])
def test_an_alias_holds_a_game_that_it_makes_like_another_sources(run, add, club, sheet, one_file, doubts):
    respelt = f"{DAY},Cy & Di,Robert & Nancy,7-10"
    add(sheet([*NIGHT, respelt])) if one_file else add(sheet(NIGHT), sheet([DATED, respelt], "other.csv"))
    assert pairs(run, club) == []
    said = [run("archive", "alias", club, *names).stderr for names in (("Robert", "Bob"), ("Nancy", "Ann"))]
    assert (pairs(run, club), sum("held" in text.lower() for text in said)) == (doubts, len(doubts))
    assert run("archive", "verify", club).exit_code == 0


def test_the_games_of_a_version_1_archive_are_searched_for_doubts(run, add, club, sheet, tmp_path):
    add(sheet(NIGHT), sheet(UNDATED[:2], "other.csv"))
    with database.writing(str(club)) as archive:
        doubts.forget(archive, 4)
    with closing(sqlite3.connect(club)) as connection:
        connection.executescript("DROP TABLE doubt; DELETE FROM setting WHERE name = 'facts'; PRAGMA user_version = 1")
    before = club.read_bytes()
    assert (pairs(run, club), "Held as" in run("stats", club).stderr) == ([[1, 4]], True)
    run("archive", "add", tmp_path / "copy.db", club)
    assert (pairs(run, tmp_path / "copy.db"), club.read_bytes()) == ([[1, 4]], before)
    assert "1 pair separated" in run("archive", "separate", club, "--all").stdout
    assert pairs(run, club) == []


def test_six_handed_games_are_corrected_doubted_and_restored(run, add, club, sheet, tmp_path):
    rows = [DATED, f"{DAY},Ann & Bob & Cy,Di & Ed & Flo,10-7", f"{DAY},Ann & Di & Cy,Bob & Ed & Flo,3-10"]
    six = "--rules", "six-handed"
    assert add(sheet(rows), *six) == ["added"] * 2
    assert add(sheet([*rows[:2], rows[2].replace("Flo", "Gus")]), *six) == ["known", "added"]
    run("archive", "answer", club, "corrects", 3)
    assert add(sheet([DATED, f"{DAY},Flo & Di & Ed,Cy & Ann & Bob,7-10"], "other.csv"), *six) == ["added"]
    assert pairs(run, club) == [[1, 4]]
    run("archive", "merge", club, 1, 4)
    run("archive", "export", club, "--full", "-o", backup := tmp_path / "backup.jsonl")
    run("archive", "add", copy := tmp_path / "copy.db", backup)
    assert run("archive", "verify", copy).exit_code == 0
    wins = {row["player"]: (row["games"], row["wins"]) for row in run("stats", copy, "--format", "json").rows()}
    assert wins == {
        "Ann": (2, 1),
        "Bob": (2, 2),
        "Cy": (2, 1),
        "Di": (2, 0),
        "Ed": (2, 1),
        "Flo": (1, 0),
        "Gus": (1, 1),
    }


@pytest.mark.parametrize("place", range(3))
def test_a_database_that_is_no_archive_does_not_end_a_batch(run, club, sheet, tmp_path, place):
    with closing(sqlite3.connect(other := tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE recipe (name)")
    files = [sheet(NIGHT, "a.csv"), sheet(UNDATED[:2], "b.csv")]
    expected = run("validate", *files, "--format", "json").rows()
    files.insert(place, other)
    ran = run("validate", *files, "--format", "json")
    assert (ran.exit_code, ran.rows(), doubted(run, *files)) == (2, expected, [1])
    assert ran.stderr.count("other.db is a database, but not a ukarec archive") == 1
    assert run("stats", *files).exit_code == run("archive", "add", club, *files).exit_code == 2
    assert "not a ukarec archive" in run("chart", other, *files, "--kind", "score", "-o", tmp_path / "x.svg").stderr


def test_a_merge_says_what_leaves_the_standings_and_how_to_undo_it(run, add, listed, club, sheet):
    add(sheet([*NIGHT[:2], f"{DAY},Ed & Flo,Gus & Hal,3-10"]))
    said = run("archive", "merge", club, 1, 2).stdout
    assert f"Game 2 leaves the standings: {DAY}: Ed & Flo 3, Gus & Hal 10." in said
    assert "Ann in game 1, but Ed in game 2" in said and "Score: 10–7 in game 1, but 3–10 in game 2" in said
    assert f'ukarec archive restore "{club}" 2' in said and len(listed()) == 1
    run("archive", "restore", club, 2)
    assert len(listed()) == 2
