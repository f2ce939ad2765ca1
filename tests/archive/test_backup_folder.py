"""The backups that make themselves."""

import os
import shutil
import threading
from datetime import datetime, timedelta

import pytest

from tests.conftest import ROOT
from tests.support.club import game
from tests.support.night import Evening, words_of
from ukarec.app.upkeep.backups import backing_up
from ukarec.archive import backup_folder, database, keys
from ukarec.archive.backup_folder import Backup, Occasion

SHEET = "Date,Pair 1,Pair 2,Score\n2026-03-06,Aroha & Hēmi,Ben & Mere,10-7\n"


@pytest.fixture
def backups(run, club):
    return lambda: run("archive", "backups", club, "--format", "json").rows()


@pytest.fixture
def two_games(add, save):
    source = save("a.jsonl", game(score=(10, 2), date="2026-03-06"), game(score=(10, 3), date="2026-03-13"))
    add(source)
    return source


@pytest.fixture
def clock(monkeypatch):
    class Clock(datetime):
        time = datetime(2026, 3, 13, 19)

        @classmethod
        def now(cls):
            cls.time += timedelta(seconds=1)
            return cls.time

    monkeypatch.setattr(backup_folder, "datetime", Clock)
    return Clock


@pytest.fixture
def destroying(run, club, two_games, save, tmp_path):
    """The words of each command that must be backed up first, by the backup's occasion."""
    (settings := tmp_path / "club.toml").write_text('name = "Made-up club"')
    run("archive", "add", tmp_path / "other.db", save("other.json", game(score=(10, 9))))
    return {
        "before-removing": ("remove", club, 1),
        "before-withdrawing": ("withdraw", club, 1),
        "before-replacing": ("add", club, save("a.jsonl", game(score=(10, 5), date="2026-03-20")), "--replace"),
        "before-restoring": ("add", club, tmp_path / "other.db"),
        "before-new-settings": ("club", club, settings),
    }


DESTROYING = ["before-removing", "before-withdrawing", "before-replacing", "before-restoring", "before-new-settings"]


@pytest.mark.parametrize("occasion", DESTROYING)
def test_a_backup_is_made_first(run, club, destroying, backups, occasion):
    before = run("archive", "export", club, "--full").stdout
    assert run("archive", *destroying[occasion]).exit_code == 0
    newest = backups()[0]
    assert (newest["occasion"], newest["games"], newest["last_day"]) == (occasion, 2, "2026-03-13")
    assert (
        run("archive", "export", newest["file"], "--full").stdout
        == before
        != run("archive", "export", club, "--full").stdout
    )


@pytest.mark.parametrize("occasion", DESTROYING)
def test_with_no_backup_nothing_is_destroyed(run, club, destroying, tmp_path, occasion):
    shutil.rmtree(tmp_path / "club-backups")
    (tmp_path / "club-backups").write_text("In the way")
    before = club.read_bytes()
    refused = run("archive", *destroying[occasion])
    assert (refused.exit_code, club.read_bytes()) == (2, before)
    assert "Nothing was changed" in refused.stderr and "club-backups" in refused.stderr


@pytest.mark.parametrize("version", [1, 2])
def test_an_upgrade_needs_a_backup_which_is_of_the_old_version(run, club, backups, tmp_path, version):
    shutil.copy(ROOT / "tests" / "fixtures" / f"version-{version}" / "club.db", club)
    before, records = club.read_bytes(), run("archive", "export", club).stdout
    (tmp_path / "club-backups").write_text("In the way")
    assert (run("archive", "alias", club, "Zed", "Zoë").exit_code, club.read_bytes()) == (2, before)
    (tmp_path / "club-backups").unlink()
    assert run("archive", "alias", club, "Zed", "Zoë").exit_code == 0
    [backup] = backups()
    with open(backup["file"], "rb") as file:
        assert (backup["occasion"], file.read(64)[-1]) == ("before-upgrading", version)
    assert run("archive", "export", backup["file"]).stdout == records
    assert len(os.listdir(tmp_path / "club-backups")) == 1


def test_a_routine_backup_is_made_each_day_and_hour_of_change(clock, run, club, two_games, backups):
    def change_after(**passing):
        clock.time += timedelta(**passing)
        run("archive", "alias", club, f"Ben {clock.time:%d %H %M}", "Ben")
        return len(backups())

    assert [change_after(minutes=5), change_after(hours=4, minutes=50), change_after(minutes=10)] == [1, 2, 3]
    clock.time += timedelta(days=7)
    assert backup_folder.back_up_if_due(str(club)) is None
    # A clock that was wrong and is put back stops nothing.
    assert change_after(days=-400) == 4


def test_a_change_is_saved_even_if_its_routine_backup_fails(run, club, save, listed, tmp_path):
    (tmp_path / "club-backups").write_text("In the way")
    added = run("archive", "add", club, save("a.json", game(score=(10, 2))))
    assert (added.exit_code, len(listed()), "saved, but is not backed up" in added.stderr) == (0, 1, True)


def test_thinning_keeps_the_newest_and_the_first_of_each_day_and_month():
    nights = [datetime(2025, 1, 3, 19) + timedelta(weeks=week) for week in range(52)]
    times = [night + timedelta(hours=hour) for night in nights for hour in range(3)]
    listed = [Backup(str(made), made, Occasion.ROUTINE) for made in reversed(times)]
    first_fridays = {night for night in nights if night.day <= 7}
    assert {backup.made for backup in backup_folder.worth_keeping(listed)} == {
        *times[-30:],
        *nights[-30:],
        *first_fridays,
    }


def test_thinning_deletes_only_our_own_files(clock, club, two_games, tmp_path):
    (mine := tmp_path / "club-backups" / "keep me.db").write_text("The secretary's")
    first = backup_folder.backups_of(str(club))
    made = [backup_folder.back_up(str(club), Occasion.REMOVAL) for _ in range(32)]
    assert set(mine.parent.iterdir()) == {mine, *(backup.path for backup in first + made[2:])}


def test_every_command_reads_a_backup_and_none_changes_it(run, club, add, save, season, backups, tmp_path):
    add(save("a.jsonl", *season[:1]))
    [backup] = [row["file"] for row in backups()]
    with open(backup, "rb") as file:
        before = file.read()
    for command, *options in (
        ["validate"], ["preview"], ["replay"], ["audit"], ["solve", "--hand", 1], ["review"], ["stats"], ["facts"],
        ["convert", "--to", "log"], ["chart", "-o", tmp_path / "chart.png"], ["report", "-o", tmp_path / "report.html"],
    ):  # fmt: skip
        assert run(command, backup, *options).exit_code == 0, command
    assert "is a backup" in run("archive", "withdraw", backup, 1).stderr
    with open(backup, "rb") as file:
        assert (file.read(), len(os.listdir(tmp_path / "club-backups"))) == (before, 1)
    assert "club-backups" not in run("validate", tmp_path).stderr


def test_a_nights_end_is_backed_up_without_any_key(club, backups):
    evening = Evening(club)
    evening.seat(), evening.win()
    with database.reading(evening.path) as archive:
        tokens = [key.token for key in keys.in_force(archive)]
    assert "It is backed up" in evening.client.post(f"{evening.secretary}/night/1/end", follow_redirects=True).text
    [backup] = backups()
    with open(backup["file"], "rb") as file:
        data = file.read()
    assert (backup["occasion"], backup["games"]) == ("end-of-night", 1)
    assert len(tokens) == 5 and not any(token.encode() in data for token in tokens)


def test_with_no_backups_the_tables_play_on_and_the_secretary_is_told(club, tmp_path):
    (tmp_path / "club-backups").write_text("In the way")
    evening, troubles = Evening(club), []
    with backing_up(evening.path, troubles.append):
        evening.seat(), evening.win()
    assert "club-backups" in troubles[-1]

    def visit(method, path):
        return words_of(evening.client.open(evening.secretary + path, method=method, follow_redirects=True))

    assert all("is not being backed up" in visit("GET", page) for page in ("/home", "/backups"))
    assert "saved, but are not backed up" in visit("POST", "/night/1/end")
    assert "Nothing was changed" in visit("POST", "/games/1/withdraw") and len(evening.games()) == 1


def test_a_tables_save_does_not_wait_for_a_backup(club, backups, monkeypatch):
    evening, writing, may_finish = Evening(club), threading.Event(), threading.Event()
    evening.seat()
    monkeypatch.setattr(backup_folder, "sync_file", lambda _: (writing.set(), may_finish.wait()))
    with backing_up(evening.path, pytest.fail):
        writing.wait()
        try:
            assert evening.win().stored_as == 1
        finally:
            may_finish.set()
    assert [(row["games"], row["games_in_play"]) for row in backups()] == [(1, 0), (0, 1)]
