"""Archives of each version open whole. Their made-up fixtures are never edited."""

import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.conftest import ROOT
from tests.support.club import game
from ukarec.app.club.members import lookalikes
from ukarec.app.games.changes import changing
from ukarec.app.games.editing import correct_game, current_game, store_game
from ukarec.app.night.running import night_keys, running_night, tables_now
from ukarec.archive import database
from ukarec.archive.layout import VERSION
from ukarec.archive.people import People
from ukarec.archive.selection import opened
from ukarec.model.record import Game

FIRST, SECOND, THIRD = (ROOT / "tests" / "fixtures" / f"version-{n}" for n in (1, 2, 3))
#: As a server of version 2 left it when it was killed, with the night only in the log.
KILLED = ROOT / "tests" / "fixtures" / "version-2-killed"


def version_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


def test_version_1_is_read_untouched_and_migrated_by_its_first_change(run, club, monkeypatch):
    shutil.copy(FIRST / "club.db", club)
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
        backup = run("archive", "export", club, "--full").stdout
        assert [run("archive", word, club).exit_code for word in ("doubts", "list", "verify", "club")] == [0] * 4
    assert club.read_bytes() == (FIRST / "club.db").read_bytes()
    assert run("archive", "verify", club, "--rebuild").exit_code == 0
    assert (version_of(club), run("archive", "export", club, "--full").stdout) == (VERSION, backup)


@pytest.mark.parametrize("from_backup", [False, True])
def test_version_2_opens_whole(run, club, listed, from_backup):
    run("archive", "add", club, SECOND / "backup.jsonl") if from_backup else shutil.copy(SECOND / "club.db", club)
    assert run("archive", "verify", club).exit_code == 0
    assert run("archive", "export", club).stdout == (SECOND / "records.jsonl").read_text("utf-8")
    assert [(row["game"], row["revisions"]) for row in listed()] == [(1, 2), (2, 1), (3, 1), (8, 1), (9, 1)]
    assert [row["games"] for row in run("archive", "doubts", club, "--format", "json").rows()] == [[3, 9]]
    gone = run("archive", "list", club, "--withdrawn", "--format", "json").rows()
    assert [(row["game"], row["state"]) for row in gone] == [(4, "withdrawn"), (7, "merged into game 1")]
    assert "Made-up club" in run("archive", "club", club).stdout
    assert "Bobby" in run("archive", "alias", club).stdout


def test_threads_enter_and_correct_games_in_turn(run, club, listed):
    path = str(shutil.copy(SECOND / "club.db", club))

    def enter(points):
        with changing(path, totals=False) as archive:
            number = store_game(archive, Game(**game(score=(11, 0))))
            correct_game(archive, number, Game(**game(score=(11, points))))
            return current_game(archive, number).final_score["EW"]

    before = database.stamp(path)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(enter, range(1, 9))) == list(range(1, 9))
    assert (len(listed()), run("archive", "verify", club).exit_code) == (13, 0)
    assert database.stamp(path).games != before.games


@pytest.mark.parametrize("totals", ["[]", "7", '{"players": 5, "coverage": {}}', "{"])
def test_damaged_totals_are_said_to_be_damaged(run, club, add, save, totals):
    add(save("a.json", game(score=(11, 2))))
    with closing(sqlite3.connect(club)) as connection, connection:
        connection.execute("UPDATE totals SET text = ?", (totals,))
    result = run("stats", club)
    assert (result.exit_code, "is damaged" in result.stderr) == (2, True)
    assert run("archive", "verify", club, "--rebuild").exit_code == 0


def test_a_backup_lends_its_club_settings_as_its_archive_does(run, tmp_path):
    sheet = tmp_path / "more.csv"
    sheet.write_text("Date,Pair 1,Pair 2,Score\n2026-03-20,Ann & Bob,Cy & Di,10-7", "utf-8")
    assert "uka is assumed" not in run("validate", SECOND / "backup.jsonl", sheet).stderr
    assert "uka is assumed" in run("validate", sheet).stderr


@pytest.mark.parametrize("is_changed", [False, True])
def test_version_2_killed_in_mid_night_opens_whole_with_its_log(run, club, tmp_path, is_changed):
    shutil.copytree(KILLED, tmp_path, dirs_exist_ok=True)
    if is_changed:
        assert run("archive", "alias", club, "Zed", "Zoë").exit_code == 0
        assert sorted(os.listdir(tmp_path)) == ["club-backups", "club.db"]
        [backup] = run("archive", "backups", club, "--format", "json").rows()
        assert (backup["games"], backup["last_day"], backup["games_in_play"]) == (3, "2026-03-13", 1)
    assert run("archive", "verify", club).stderr.endswith("is intact: 3 games.\n")
    assert run("archive", "club", club).stdout == '# Made up\nname = "Made-up club"\n'
    with opened(str(club)) as archive:
        night = running_night(archive)
        assert (night.date, "Wiremu" in night.newcomers, len(night_keys(archive, night))) == ("2026-03-13", True, 4)
        tables = [(table.games[0].state, table.games[0].score, table.calling) for table in tables_now(archive, night)]
        assert tables == [("finished", [12, 0], False), ("playing", [4, 0], True)]
        assert (len(list(People(archive).likely_aliases())), lookalikes(archive)) == (1, [])


@pytest.mark.parametrize("from_backup", [False, True])
def test_version_3_opens_whole(run, club, listed, from_backup):
    run("archive", "add", club, THIRD / "backup.jsonl") if from_backup else shutil.copy(THIRD / "club.db", club)
    assert run("archive", "verify", club).exit_code == 0
    assert run("archive", "export", club).stdout == (THIRD / "records.jsonl").read_text("utf-8")
    assert [(row["game"], row["players"]["N"], row["players"]["S"], row["held"]) for row in listed()] == [
        (1, "Stephen", "Benjamin", False),
        (3, "Aroha", "Hēmi", False),
        (4, "Ben", "Tui", False),
        (5, "Ben", "Mere", False),
        (6, "Ben", "Tui", True),
    ]
    assert listed()[2]["teams"] == {"NS": "Owls"}
    assert "4  2026-03-20 Cup; 3 records; ranks players; play-offs: Final" in run("archive", "events", club).stdout
    assert "3  Benjamin" in run("archive", "members", club).stdout
    assert "Made-up club" in run("archive", "club", club).stdout
    with opened(str(club)) as archive:
        assert [table.games[0].score for table in tables_now(archive, running_night(archive))] == [[12, 0], [4, 0]]
