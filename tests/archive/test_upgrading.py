"""An archive of version 2 gives the standings that it gave, or says what differs and why."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.conftest import ROOT
from tests.support.club import game

#: Made up. Its 2025 is ordinary, and its 2026 has one of each thing that is now counted differently.
SEASON = ROOT / "tests" / "fixtures" / "version-2-season"
KILLED_AT = """
import os, sys
from ukarec.archive import database, derived, upgrading
from ukarec.cli import run

module, name, when = {"database": database, "derived": derived, "upgrading": upgrading}[sys.argv[1]], *sys.argv[2:4]
function = getattr(module, name)
setattr(module, name, lambda *given: (when == "after" and function(*given), os._exit(9)))
sys.argv[1:] = ["archive", "alias", sys.argv[4], "Di", "Diana"]
run()
"""


def lines_of(name):
    return [json.loads(line) for line in (SEASON / name).read_text("utf-8").splitlines()]


@pytest.fixture(params=["as it is", "after a change", "from its backup"])
def upgraded(request, run, club):
    if request.param == "from its backup":
        run("archive", "add", club, SEASON / "backup.jsonl")
    else:
        shutil.copy(SEASON / "club.db", club)
    if request.param == "after a change":
        assert "counted some things differently" in run("archive", "members", club, "--add", "Newcomer").stderr
    return request.param


def test_its_games_history_aliases_and_decisions_are_kept(run, club, upgraded, listed):
    assert run("archive", "verify", club).exit_code == 0
    assert run("archive", "export", club).rows() == lines_of("records.jsonl")
    assert listed()[0]["revisions"] == 2
    assert [row["game"] for row in run("archive", "list", club, "--withdrawn", "--format", "json").rows()] == [6]
    aliases = {row["spelling"]: row["name"] for row in run("archive", "alias", club, "--format", "json").rows()}
    assert aliases.items() >= {"Annie": "Ann", "Eddie": "Ed", "Gwen": "Gwendolyn", "Kit": "Christopher"}.items()


@pytest.mark.parametrize(("by", "released"), [("standings", "standings-2025.jsonl"), ("player", "players-2025.jsonl")])
def test_an_ordinary_season_has_the_same_figures(run, club, upgraded, by, released):
    rows = run("stats", club, "--season", 2025, "--best", "all", "--by", by, "--format", "json").rows()
    assert rows == lines_of(released)


def test_what_is_counted_differently_is_said_until_it_is_dismissed(run, club, upgraded):
    said = run("stats", club).stderr
    for words in (
        "no longer counted until that is settled: 1 game (No. 15)",
        "now of the night before: 1 game (No. 12)",
        "unless the settings say so: 1 game (No. 14)",
        "no longer a game: 1 game (No. 18)",
        "tie-breaks are now only of the nights that count",
        "Pat O'Dea and Pat O’Dea",
        'no longer ranked: "?"',
        "Sam and Sam Lee are at one table in game 13",
    ):
        assert words in said
    # A backup of version 2 has no nights at the tables.
    assert ("a night each: 2 games (No. 16 and 17)" in said) == (upgraded != "from its backup")
    run("archive", "upgraded", club, "--dismiss")
    assert "differently" not in run("stats", club).stderr


@pytest.mark.parametrize(
    ("point", "version"),
    [
        (("derived", "rebuild", "before"), 2),
        (("upgrading", "_store_sources", "after"), 2),
        (("database", "_commit", "before"), 2),
        (("database", "_commit", "after"), 3),
    ],
)
def test_a_kill_in_mid_migration_leaves_the_old_archive_or_the_new(run, club, point, version):
    shutil.copy(SEASON / "club.db", club)
    assert subprocess.run([sys.executable, "-c", KILLED_AT, *point, club], cwd=ROOT, check=False).returncode == 9
    with closing(sqlite3.connect(club)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (version,)
    assert run("archive", "verify", club).exit_code == 0
    assert run("archive", "export", club).rows() == lines_of("records.jsonl")
    assert ("Diana" in run("archive", "members", club).stdout) == (version == 3)
    assert run("archive", "backups", club, "--format", "json").rows()[0]["occasion"] == "before-upgrading"


def test_an_alias_renames_each_of_several_namesakes(run, add, save, club):
    sams = [{"name": "Sam", "id": "s0"}, {"name": "Sam", "id": "s1"}, "Sam"]
    add(save("a.jsonl", *(game([sam, "X", "Y", "Z"], (10, points)) for points, sam in enumerate(sams))))
    _, *lines = run("archive", "export", club, "--full").stdout.splitlines()
    head = json.dumps({"ukarec_backup": 1, "last_game": 3, "aliases": {"Sam": "Samuel"}})
    (backup := club.with_name("old.jsonl")).write_text("\n".join([head, *lines[-4:]]), "utf-8")
    rows = run("stats", backup, "--format", "json").rows()
    assert [row["player"] for row in rows][:3] == ["Samuel", "Samuel (s0)", "Samuel (s1)"]
