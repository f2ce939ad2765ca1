"""Kills, full disks, rival writers, tampering and backups."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.club import game
from ukarec.archive import database
from ukarec.archive.disk import DiskFull


def start(*words, **options):
    command = [sys.executable, "-m", "ukarec", "archive", *map(str, words)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def bulky(count):
    """Games that overflow SQLite's cache, so that it must write before it commits."""
    return [game(score=(10, 1), id=f"big-{n}", extra={"padding": "x" * 1_000_000}) for n in range(count)]


def tamper(path, *statements):
    with closing(sqlite3.connect(path)) as connection, connection:
        for statement in statements:
            connection.execute(statement)


def backup(run, path):
    return run("archive", "export", path, "--full").stdout


@pytest.fixture
def filled(run, add, save, season, club):
    add(save("season.jsonl", *season[:3]), save("noted.json", season[0] | {"notes": "Noted"}))
    run("archive", "alias", club, "Ben", "Benjamin")
    return backup(run, club)


def test_a_kill_in_mid_add_loses_nothing_and_readers_go_on_meanwhile(run, club, filled, add, save):
    before = club.read_bytes()
    with start("add", club, "-", stdin=subprocess.PIPE) as writer:
        # A pipe holds little, so by the end of this the writer has stored most of it.
        writer.stdin.write("".join(json.dumps(one) + "\n" for one in bulky(25)).encode())
        writer.stdin.flush()
        assert backup(run, club) == filled
        writer.kill()
    assert club.read_bytes() == before
    assert run("archive", "verify", club).exit_code == 0
    assert backup(run, club) == filled
    assert add(save("next.json", game(score=(10, 2)))) == ["added"]


def test_a_full_disk_loses_nothing(run, club, filled, save):
    resource = pytest.importorskip("resource")
    source = save("big.jsonl", *bulky(2))
    writer = start("add", club, source, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000,) * 2))
    out, message = writer.communicate()
    assert (writer.returncode, out) == (2, b"") and b"Make room" in message
    assert run("archive", "verify", club).exit_code == 0
    assert backup(run, club) == filled


def test_two_writers_at_once_both_finish(run, club, save, season, listed):
    first = start("add", club, "-", stdin=subprocess.PIPE)
    first.stdin.write(json.dumps(*bulky(1)).encode() + b"\n")
    first.stdin.flush()
    second = start("add", club, save("b.jsonl", *season[2:]))
    assert b"Waiting" in second.stderr.readline()
    first.communicate("".join(json.dumps(one) + "\n" for one in season[:4]).encode())
    second.communicate()
    assert (first.returncode, second.returncode, len(listed())) == (0, 0, 7)
    assert run("archive", "verify", club).exit_code == 0


@pytest.mark.parametrize(
    ("statement", "mendable"),
    [
        ("UPDATE revision SET record = replace(record, 'order', 'pass') WHERE game = 2", False),
        ("UPDATE revision SET source_text = 'x' WHERE game = 1 AND number = 1", False),
        ("UPDATE revision SET record = x'ff00' WHERE game = 2", False),
        ("DELETE FROM revision WHERE number = 2", False),
        ("DELETE FROM revision WHERE game = 3", False),
        ("UPDATE decision SET text = replace(text, 'Benjamin', 'Bob')", False),
        ("UPDATE seat SET calls = calls + 1 WHERE game = 2", True),
        ("UPDATE spelling SET name = 'Eve' WHERE spelling = 1", True),
        ("UPDATE hand_kind SET outcome = 'march'", True),
        ("DELETE FROM hand WHERE hand = 2", True),
        ("DELETE FROM clue", True),
        ("DROP TABLE seat", True),
        ("""UPDATE totals SET text = replace(text, '"wins": ', '"wins": 1')""", True),
    ],
)
def test_verify_finds_tampering(run, club, filled, statement, mendable):
    tamper(club, statement)
    found = run("archive", "verify", club)
    assert found.exit_code == 1 and found.stdout
    assert run("archive", "verify", club, "--rebuild").exit_code == (0 if mendable else 1)


def test_an_altered_record_is_never_passed_off(run, club, filled):
    tamper(club, "UPDATE revision SET record = replace(record, 'Simulated', 'Real') WHERE game = 2")
    assert [row["valid"] for row in run("validate", club, "--format", "json").rows()] == [True, False, True]
    assert "game 2" in run("archive", "export", club).stderr


def test_a_file_cut_short_is_damaged(run, club, filled):
    club.write_bytes(club.read_bytes()[:30_000])
    assert run("archive", "verify", club).exit_code == 1
    assert "damaged" in run("stats", club).stderr


@pytest.mark.parametrize("kind", ["newer", "foreign", "text"])
def test_other_files_are_refused_untouched(run, club, filled, save, tmp_path, kind):
    path, source = club if kind == "newer" else tmp_path / "other", save("g.json", game(score=(10, 2)))
    if kind == "text":
        path.write_text("Minutes")
    else:
        tamper(path, "PRAGMA user_version = 99" if kind == "newer" else "CREATE TABLE members (name)")
    before = path.read_bytes(), sorted(tmp_path.iterdir())
    for action, *rest in (["add", source], ["list"], ["verify"], ["export"], ["remove", 1], ["alias", "a", "b"]):
        refused = run("archive", action, path, *rest)
        assert refused.exit_code == 2 and "It was not changed" in refused.stderr
    assert (path.read_bytes(), sorted(tmp_path.iterdir())) == before


def test_a_read_only_archive_can_be_read(run, club, filled, listed, monkeypatch):
    before = club.read_bytes()
    # Permissions do not bind the administrator, as whom tests may run.
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert len(listed("--outcome", "euchre")) > 0 and run("archive", "verify", club).exit_code == 0
    assert "read-only" in run("archive", "remove", club, 1).stderr
    assert club.read_bytes() == before


def test_facts_of_another_release_are_rebuilt(run, club, filled, add, save):
    right = run("stats", club, "--format", "json").stdout
    tamper(club, "UPDATE setting SET value = '\"0\"' WHERE name = 'facts'", "DROP TABLE seat")
    before = club.read_bytes()
    assert run("stats", club, "--format", "json").stdout == right and club.read_bytes() == before
    assert add(save("g.json", game(score=(10, 2)))) == ["added"]
    assert run("archive", "verify", club).stderr.endswith("intact: 4 games.\n")


@pytest.mark.parametrize("how", ["file", "gzip", "stdin", "utf-16"])
def test_a_backup_restores_everything(run, club, filled, tmp_path, how):
    run("archive", "remove", club, 3)
    saved, new, text = tmp_path / ("b.gz" if how == "gzip" else "b"), tmp_path / "new.db", backup(run, club)
    run("archive", "export", club, "--full", "-o", saved)
    if how == "utf-16":
        saved.write_text(text, "utf-16")
    for _ in range(2):
        assert run("archive", "add", new, "-" if how == "stdin" else saved, input=text).exit_code == 0
        assert backup(run, new) == text
    assert run("archive", "verify", new).exit_code == 0
    assert "Benjamin" in run("stats", new).stdout


@pytest.mark.parametrize(
    "spoil", [lambda text: text[:-20], lambda text: text.replace("order", "pass"), lambda text: text * 2]
)
def test_a_spoilt_backup_restores_nothing(run, filled, tmp_path, spoil):
    refused = run("archive", "add", tmp_path / "new.db", "-", input=spoil(filled))
    assert refused.exit_code == 2 and "Nothing was restored" in refused.stderr
    assert run("archive", "export", tmp_path / "new.db").stdout == ""


def test_an_archive_is_never_its_own_source_or_output(run, club, filled):
    assert run("archive", "add", club, club).exit_code == run("archive", "export", club, "-o", club).exit_code == 2
    assert run("archive", "add", club, club.parent).exit_code == 0
    assert backup(run, club) == filled


@pytest.mark.parametrize("ending", ["-wal", "-shm", "-journal"])
def test_an_output_never_takes_the_place_of_a_side_file(run, add, save, club, ending):
    add(save("a.json", game(score=(10, 2))))
    result = run("archive", "export", club, "-o", f"{club}{ending}")
    assert (result.exit_code, "part of the archive club.db" in result.stderr) == (2, True)


@pytest.mark.parametrize("name", ["x.csv", "x.xlsx", "x.db", "x.html.gz"])
def test_live_entry_refuses_the_name_of_another_format(run, tmp_path, name):
    result = run("record", tmp_path / name, input="Players: Ann, Bob, Cy, Di\nFinal score: 10-2\n")
    assert (result.exit_code, ".jsonl" in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_json_says_that_a_game_is_added_only_once_it_is(run, tmp_path, samples, monkeypatch):
    def full_disk(*_):
        raise DiskFull("Cannot write club.db")

    arguments = ("archive", "add", tmp_path / "club.db", samples / "uka-game.json", "--format", "json")
    with monkeypatch.context() as failing:
        failing.setattr(database, "_commit", full_disk)
        failed = run(*arguments)
    assert (failed.exit_code, failed.stdout) == (2, "")
    assert [row["action"] for row in run(*arguments).rows()] == ["added"]
