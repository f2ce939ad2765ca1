"""The archive's one file holds all that was saved, and a copy made in mid-write never passes as a smaller club."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlencode, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import pytest

import ukarec
from tests.support.club import game
from tests.support.night import AS_OUTBOX, Evening
from ukarec.app.club.members import count_as
from ukarec.app.games.changes import changing
from ukarec.app.games.editing import correct_game, store_game, withdraw_game
from ukarec.app.night.scorecard import load_card
from ukarec.archive import database, files, nights, wholeness
from ukarec.archive.connection import Busy, Damaged
from ukarec.archive.disk import DiskFull
from ukarec.model.record import Game

PAGE = 4096
fetch = build_opener(ProxyHandler({})).open


# On Windows, SIGTERM kills as SIGKILL does.
@pytest.mark.parametrize(
    "ending", [None, *(name for name in ("SIGHUP", "SIGTERM", "SIGKILL") if hasattr(signal, name))]
)
def test_the_file_alone_has_every_acknowledged_entry(run, club, tmp_path, ending):
    evening, sent = Evening(club), []
    evening.seat(1), evening.seat(2)
    command = [sys.executable, "-m", "ukarec", "serve", club, "--port", "0", "--no-browser"]
    # Under nohup, the server would inherit the order to ignore a hang-up.
    heed = (lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)) if ending == "SIGHUP" else None
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, preexec_fn=heed, text=True, **pipes) as server:
        try:
            origin = "http://" + urlsplit(server.stdout.readline()).netloc
            # Someone is in the middle of reading the club all the while.
            evening.add("Date,Pair 1,Pair 2,Score\n2026-03-06,Aroha & Hēmi,Ben & Mere,10-7")
            reader = ukarec.read(club)
            next(reader)
            for table in (1, 1, 1, 2):
                fields = evening.fields("add", table, maker="N", alone="yes", went="alone5")
                address = f"{origin}{evening.tables[table]}/night/1/table/{table}"
                with fetch(Request(address, urlencode(fields).encode(), AS_OUTBOX)) as answer:
                    sent.append(json.load(answer)["saved"])
            if ending:
                server.send_signal(getattr(signal, ending))
                server.wait(timeout=60)
            copy = shutil.copy(club, tmp_path / "stick.db")
        finally:
            server.kill()
    assert run("archive", "verify", copy).stderr.endswith("is intact: 2 games.\n")
    with database.reading(str(copy)) as archive:
        assert all(nights.entry_content(archive, entry) for entry in sent)
        assert [len(load_card(archive, 1, table, 1).game.hands) for table in (1, 2)] == [3, 1]


def result(number, losers=7):
    return Game(**game(score=(10, losers), id=f"game-{number}", date="2026-03-13", notes="x" * 300))


def add_a_game(evening):
    with changing(evening.path) as archive:
        store_game(archive, result(99).model_copy(update={"players": dict(zip("NESW", "ABCD", strict=True))}))


def correct_a_game(evening):
    with changing(evening.path) as archive:
        correct_game(archive, 20, result(20, losers=2))


def withdraw_a_game(evening):
    with changing(evening.path) as archive:
        withdraw_game(archive, 3)


def join_two_names(evening):
    with changing(evening.path) as archive:
        count_as(archive, "Ben", "Benjamin")


def enter_a_hand(evening):
    evening.enter("add", maker="N", alone="yes", went="alone5")


def contents(run, path):
    """The backup and the standings, or None if every way in refuses the file as damaged."""
    results = [run("archive", "export", path, "--full"), run("stats", path, "--format", "json")]
    if all(one.exit_code == 2 and "damaged" in one.stderr for one in results):
        return None
    return [one.stdout for one in results]


@pytest.mark.parametrize("change", [add_a_game, correct_a_game, withdraw_a_game, join_two_names, enter_a_hand])
def test_a_copy_made_during_a_write_is_whole_or_refused(run, club, tmp_path, change):
    evening = Evening(club)
    evening.seat()
    with changing(evening.path) as archive:
        for number in range(40):
            store_game(archive, result(number))
    before, whole = club.read_bytes(), [contents(run, club)]
    change(evening)
    after, copy = club.read_bytes(), tmp_path / "copy.db"
    whole.append(contents(run, club))
    changed = [at for at in range(0, len(after), PAGE) if before[at : at + PAGE] != after[at : at + PAGE]]
    # The copier meets the writer at some page, ahead of it or behind; or they pass each other twice.
    torn = [one[:at] + other[at:] for at in changed[1:] for one, other in ((before, after), (after, before))]
    torn += [after[:at] + before[at : at + PAGE].ljust(PAGE, b"\0") + after[at + PAGE :] for at in changed]
    found = []
    for data in torn:
        copy.write_bytes(data)
        found.append(contents(run, copy))
    assert None in found and all(one is None or one in whole for one in found)


def test_a_large_archive_is_checked_only_when_it_is_a_copy(add, save, club, tmp_path, monkeypatch):
    add(save("a.jsonl", game(score=(10, 2)), game(score=(10, 3))))
    monkeypatch.setattr(wholeness, "_ALWAYS_CHECKED_BYTES", 0)
    with closing(sqlite3.connect(club)) as connection, connection:
        connection.execute("DELETE FROM revision WHERE game = 2")
    assert len(list(ukarec.read(club))) == 1
    with pytest.raises(Damaged):
        list(ukarec.read(shutil.copy(club, tmp_path / "copy.db")))


def test_what_is_left_of_a_damaged_archive_can_be_salvaged(run, add, save, club):
    add(save("a.jsonl", *(game(score=(10, points)) for points in range(4))))
    with closing(sqlite3.connect(club)) as connection:
        connection.executescript("DELETE FROM revision WHERE game = 2; UPDATE revision SET record = '' WHERE game = 3")
    assert run("archive", "export", club).exit_code == run("archive", "withdraw", club, 1).exit_code == 2
    salvaged = run("archive", "export", club, "--salvage")
    assert [row["final_score"]["EW"] for row in salvaged.rows()] == [0, 3] and "Others may be lost" in salvaged.stderr


def test_a_file_cut_short_is_salvaged_and_one_wiped_points_to_its_backups(run, add, save, season, club):
    add(save("a.jsonl", *season))
    club.write_bytes(club.read_bytes()[:-PAGE])
    assert run("stats", club).exit_code == 2 and len(run("archive", "export", club, "--salvage").rows()) == len(season)
    club.write_bytes(b"")
    assert "`ukarec archive backups` lists them" in run("archive", "add", club, club.with_name("a.jsonl")).stderr


def test_a_writer_gets_in_between_the_steps_of_a_copy(add, save, club, monkeypatch):
    add(save("a.json", game(score=(10, 2))))
    monkeypatch.setattr(files, "_PAGES_A_STEP", 1)
    saved = []

    class Interrupted(sqlite3.Connection):
        def backup(self, target, progress, **options):
            def between_steps(status, remaining, total):
                progress(status, remaining, total)
                if remaining:
                    with database.writing(str(club), patience=0) as archive:
                        saved.append(store_game(archive, result(len(saved))))

            super().backup(target, progress=between_steps, **options)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *given, **options: connect(*given, factory=Interrupted, **options))
    assert len(list(ukarec.read(club))) == 1 + len(saved) > 1


def test_a_copy_with_no_room_says_so(add, save, club, monkeypatch):
    add(save("a.json", game(score=(10, 2))))
    monkeypatch.setattr(files, "_reserve_memory", lambda connection, _: connection.execute("PRAGMA max_page_count = 2"))
    with pytest.raises(DiskFull):
        list(ukarec.read(club))


def test_a_change_that_cannot_reach_the_file_is_refused(add, save, club, listed, monkeypatch):
    add(save("a.json", game(score=(10, 2))))
    monkeypatch.setattr(database, "_SECONDS_TO_WAIT_FOR_READERS", 0)
    with closing(sqlite3.connect(club)) as other_program:
        other_program.execute("BEGIN")
        other_program.execute("SELECT * FROM revision")
        for is_large in (False, True):
            with pytest.raises(Busy), database.writing(str(club), is_large=is_large) as archive:
                store_game(archive, result(1))
    assert len(listed()) == 1


def test_a_large_change_lets_readers_in_and_keeps_writers_out(add, save, club, listed):
    add(save("a.json", game(score=(10, 2))))
    with database.writing(str(club), is_large=True) as archive, closing(sqlite3.connect(club, timeout=0)) as other:
        store_game(archive, result(1))
        assert other.execute("SELECT count(*) FROM revision").fetchall() == [(1,)]
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            other.execute("BEGIN IMMEDIATE")
    assert len(listed()) == 2


def test_one_look_inside_another_does_not_wait_for_a_writer(add, save, club, listed):
    add(save("a.json", game(score=(10, 2))))

    def write():
        with database.writing(str(club)) as archive:
            store_game(archive, result(1))

    with ThreadPoolExecutor(1) as pool, closing(sqlite3.connect(club, timeout=0)) as newcomer:
        with database.reading(str(club)) as archive:
            writer = pool.submit(write)
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                while not writer.done():
                    newcomer.execute("SELECT count(*) FROM revision").fetchall()
            assert database.stamp(str(club)) == archive.stamp
        writer.result()
    assert len(listed()) == 2
