"""Files that are open in another program, and names that mean something else on Windows."""

import json
import os
import shutil
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.cli.test_process import command
from tests.support.club import game
from tests.support.windows import hide, open_in_another_program, windows_only
from ukarec.app.files import atomic_write
from ukarec.app.games.changes import backup_trouble
from ukarec.archive import backup_folder
from ukarec.archive.backup_folder import Occasion
from ukarec.archive.connection import file_uri

pytestmark = windows_only
IS_OPEN = "it is open in another program. Close it there and try again."


@pytest.fixture(autouse=True)
def folder(tmp_path, samples, monkeypatch):
    """The current folder, which holds game.json."""
    (folder := tmp_path / "Ngā hoa #1 50%20").mkdir()
    shutil.copy(samples / "uka-game.json", folder / "game.json")
    monkeypatch.chdir(folder)
    return folder


def test_an_output_that_is_open_in_excel_is_named_and_left_as_it_was(run, folder):
    (output := folder / "Hēmi.xlsx").write_text("before")
    with open_in_another_program(output):
        result = run("stats", "game.json", "-o", "Hēmi.xlsx")
    assert (result.exit_code, result.stderr) == (2, f"Error: Cannot write Hēmi.xlsx: {IS_OPEN}\n")
    assert (output.read_text(), sorted(os.listdir())) == ("before", ["Hēmi.xlsx", "game.json"])


def test_a_file_that_is_open_for_a_moment_is_waited_for(folder, monkeypatch):
    (output := folder / "out.json").write_text("before")
    with ExitStack() as scanner:
        scanner.enter_context(open_in_another_program(output))
        monkeypatch.setattr(time, "sleep", lambda _: scanner.close())
        with atomic_write(output) as file:
            file.write(b"after")
    assert output.read_text() == "after"


def test_a_read_only_output_is_not_said_to_be_open(run, folder):
    (output := folder / "out.json").write_text("before")
    output.chmod(0o444)
    assert "it is read-only" in run("convert", "game.json", "-o", output).stderr


def test_an_input_that_is_open_in_excel_is_read(run):
    with open_in_another_program("game.json"):
        assert run("validate", "game.json").exit_code == 0


@pytest.mark.parametrize("words", [["convert"], ["simulate", "--rules"], ["archive", "list"], ["record"]])
def test_a_file_that_another_program_keeps_to_itself_is_named(run, words):
    with open_in_another_program("game.json", lets_others_read=False):
        result = run(*words, "game.json")
    assert (result.exit_code > 0, "game.json" in result.stderr, IS_OPEN in result.stderr) == (True, True, True)


def test_an_archive_that_is_kept_from_us_only_puts_off_its_backup(add, club):
    add("game.json")
    shutil.rmtree(backup_folder.backups_folder_of(str(club)))
    with open_in_another_program(club, lets_others_read=False):
        assert backup_trouble(str(club)) == f"Cannot use {club}: {IS_OPEN}"


def test_an_old_backup_that_is_open_is_thinned_the_next_time(add, save, club, monkeypatch):
    add(save("a.json", game(score=(10, 2))))
    monkeypatch.setattr(backup_folder, "worth_keeping", lambda backups: set())
    (old,) = backup_folder.backups_of(str(club))
    with open_in_another_program(old.path):
        newer = backup_folder.back_up(str(club), Occasion.ROUTINE)
    assert backup_folder.backups_of(str(club)) == [newer, old]
    newest = backup_folder.back_up(str(club), Occasion.ROUTINE)
    assert backup_folder.backups_of(str(club)) == [newest]


@pytest.mark.parametrize("name", ["NUL", "nul"])
def test_an_output_may_be_thrown_away(run, name):
    result = run("convert", "game.json", "-o", name)
    assert (result.exit_code, result.output, os.listdir()) == (0, "", ["game.json"])


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("Friday 7:30.json", """allows no ":" in a file's name"""),
        ("7:30.json", """allows no ":" in a file's name"""),
        ("who won?.json", """allows no "?" in a file's name"""),
        ("out.json.", "allows no dot or space at the end of a file's name"),
        ("nul.json", "keeps the name NUL for a device"),
        (r".\Con.json", "keeps the name CON for a device"),
    ],
)
@pytest.mark.parametrize("words", ["convert game.json -o {}", "archive add {} game.json", "record {}"])
def test_a_name_that_windows_cannot_keep_is_refused(run, words, name, why):
    result = run(*(word.format(name) for word in words.split()))
    assert (result.exit_code, os.listdir()) == (2, ["game.json"])
    assert result.stderr == f"Error: Cannot write {name}: Windows {why}. Choose another name.\n"


@pytest.mark.parametrize("form", ["{folder}\\{name}", "{folder.drive}{name}", "\\\\?\\{folder}\\{name}", "./{name}"])
def test_a_file_is_reached_by_any_form_of_its_path(run, folder, form):
    archive, output = (form.format(folder=folder, name=name) for name in ("connie.db", "nullified.json"))
    assert run("archive", "add", archive, "game.json").exit_code == 0
    assert run("convert", "CONNIE.DB", "-o", output).exit_code == 0
    assert sorted(os.listdir()) == ["connie-backups", "connie.db", "game.json", "nullified.json"]


def test_a_network_path_is_given_to_sqlite_with_no_authority(monkeypatch):
    monkeypatch.setattr(Path, "resolve", lambda path: path)
    assert file_uri(r"\\hall\club files\#1.db", "mode=rw") == "file:////hall/club%20files/%231.db?mode=rw"


def test_what_windows_hides_is_left_out_of_a_folder(run, folder):
    (recycled := folder / "$RECYCLE.BIN").mkdir()
    shutil.copy("game.json", recycled)
    (folder / "desktop.ini").write_text("[.ShellClassInfo]")
    hide(recycled)
    hide("desktop.ini")
    result = run("validate", ".", "--format", "json")
    assert ([row["source"] for row in result.rows()], result.stderr) == ([r".\game.json"], "")


def test_wildcards_name_the_sources_that_can_be_seen(run, folder):
    (rounds := folder / "[rounds]").mkdir()
    for name in ("b.json", "a.JSON", "~$a.json", "c.txt"):
        shutil.copy("game.json", rounds / name)
    rows = run("validate", r"[rounds]\*.json", "gam?.json", "--format", "json").rows()
    assert [row["source"] for row in rows] == [r"[rounds]\a.JSON", r"[rounds]\b.json", "game.json"]
    assert run("replay", "g*").exit_code == 0
    assert r"[rounds]\* matches 3 files, and this command takes one" in run("replay", r"[rounds]\*").stderr
    assert "Cannot read *.csv: there is no such file" in run("validate", "*.csv").stderr


def test_no_other_argument_is_expanded_but_for_the_home_folder(folder):
    (folder / "round1.json").write_text("before")
    variables = os.environ | {"USERPROFILE": str(folder), "cup": "something else"}
    assert command("convert", r"~\game.json", "-o", "round[1].json", env=variables).returncode == 0
    assert ((folder / "round1.json").read_text(), (folder / "round[1].json").exists()) == ("before", True)
    drawn = command("draw", 4, "--kind", "round-robin", "--event", "$cup 100%%", "-o", "draw.jsonl", env=variables)
    assert drawn.returncode == 0, drawn.stderr
    assert json.loads((folder / "draw.jsonl").read_text("utf-8").splitlines()[0])["event"] == "$cup 100%%"
