"""The command as a real process: pipes, signals, limits and odd surroundings."""

import gzip
import json
import os
import subprocess
import sys

import pytest

import ukarec
from tests.support.ctrl_c import interrupted
from ukarec.model import limits

UKAREC = [sys.executable, "-m", "ukarec"]
HEAD = '{"format":"ukarec","version":1,"rules":{"preset":"uka"},"players":{"N":"a","E":"b","S":"c","W":"d"},'


def command(*arguments, **keywords):
    return subprocess.run([*UKAREC, *map(str, arguments)], capture_output=True, timeout=120, **keywords)


@pytest.fixture(scope="module")
def many_games(tmp_path_factory):
    path = tmp_path_factory.mktemp("many") / "games.jsonl"
    path.write_text(ukarec.dumps(ukarec.simulate("uka", 4), "jsonl") * 1500, "utf-8")
    return path


@pytest.mark.parametrize("arguments", [["validate"], ["validate", "-j", "2"], ["convert", "--to", "jsonl"], ["replay"]])
def test_a_closed_pipe_ends_the_command_quietly(many_games, arguments):
    with subprocess.Popen([*UKAREC, *arguments, many_games], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_stops_without_a_traceback(many_games, jobs):
    # At the lowest supported versions of the libraries about one Ctrl-C in 25 is swallowed, and the run goes on.
    endings = (interrupted([*UKAREC, "validate", "-j", jobs, many_games]) for _ in range(3))
    assert next((ending for ending in endings if ending[1]), None) == (b"Stopped.\n", 130)


def test_an_interrupted_write_leaves_the_old_file_and_no_other(tmp_path):
    def games():
        yield from ukarec.simulate("uka")
        raise KeyboardInterrupt

    path = tmp_path / "games.jsonl"
    path.write_text("before")
    with pytest.raises(KeyboardInterrupt):
        ukarec.write(games(), path)
    assert [(found.name, found.read_text()) for found in tmp_path.iterdir()] == [("games.jsonl", "before")]


WRITERS = [
    (["convert", "-o"], "out.json"),
    (["replay", "--html"], "out.html"),
    (["audit", "--html"], "out.html"),
    (["chart", "-o"], "out.svg"),
    (["report", "-o"], "out.html"),
    (["facts", "-o"], "out.csv"),
]


@pytest.mark.parametrize(("arguments", "name"), WRITERS)
def test_an_unwritable_output_is_explained(run, samples, tmp_path, arguments, name):
    result = run(*arguments, tmp_path / "no such folder" / name, samples / "uka-game.json")
    assert result.exit_code == 2
    assert "Cannot write" in result.stderr


def test_the_top_of_a_drive_is_no_output_and_no_archive(run, samples):
    assert "Cannot write" in run("convert", samples / "uka-game.json", "-o", samples.anchor).stderr
    assert "is not a ukarec archive" in run("archive", "backups", samples.anchor).stderr


@pytest.mark.parametrize(("arguments", "name"), WRITERS)
def test_an_input_is_never_overwritten(run, samples, tmp_path, arguments, name):
    record = (samples / "uka-game.json").read_bytes()
    (tmp_path / name).write_bytes(record)
    result = run(*arguments, tmp_path / name, tmp_path / "." / name)
    assert (result.exit_code, (tmp_path / name).read_bytes()) == (2, record)


@pytest.mark.parametrize("arguments", [["convert", "uka-game.json"], ["facts", "uka-game.json"], ["simulate"]])
def test_the_rules_file_is_never_overwritten(run, samples, tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(samples)
    (rules := tmp_path / "rules.txt").write_text("preset = uka")
    result = run(*arguments, "--rules", rules, "-o", rules)
    assert (result.exit_code, "also an input" in result.stderr, rules.read_text()) == (2, True, "preset = uka")


def test_the_file_behind_standard_input_is_never_overwritten(samples, tmp_path):
    record = (samples / "uka-game.json").read_bytes()
    (path := tmp_path / "game.log").write_bytes(record)
    with path.open("rb") as file:
        result = command("convert", "-", "-o", path, stdin=file)
    assert (result.returncode, b"also an input" in result.stderr, path.read_bytes()) == (2, True, record)


def test_unrelated_files_in_a_folder_are_skipped_and_named(run, samples, tmp_path):
    unrelated = {
        "photo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        "minutes.txt": b"Minutes of the committee\nPresent: everyone\n",
        "budget.csv": b"Item,Cost\nTea,4\n",
        "package.json": b'{"name": "thing", "version": "1.0.0"}',
        "page.html": b"<!doctype html><title>x</title>",
    }
    for name, content in (unrelated | {"game.json": (samples / "uka-game.json").read_bytes()}).items():
        (tmp_path / name).write_bytes(content)
    result = run("validate", tmp_path, "--format", "json")
    assert (result.exit_code, len(result.rows())) == (0, 1)
    assert all(f"{name}: skipped" in result.stderr for name in unrelated)


@pytest.mark.parametrize("arguments", [["validate"], ["replay", "--analyse"], ["audit"], ["solve"], ["stats"]])
def test_control_characters_in_a_name_never_reach_the_terminal(run, samples, arguments):
    record = json.loads((samples / "disputed.json").read_text("utf-8"))
    record["players"] = {seat: f"{seat}\x1b]0;title\x07\x9b2J\u202e\x08" for seat in "NESW"}
    record["event"] = "one\rtwo\x1b[2J"
    result = run(*arguments, "-", input=json.dumps(record))
    assert "title" in result.stdout
    assert not set(result.stdout + result.stderr) & set("\x1b\x07\x9b\u202e\x08\r")


def test_an_ascii_locale_changes_no_data(samples):
    plain = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    source = samples / "uka-game.json"
    assert command("convert", source, env=plain).stdout == source.read_bytes()
    assert b"Hemi" in command("replay", source, env=plain).stdout


PAST_A_LIMIT = {
    "size": lambda: (HEAD + '"notes":"' + "x" * 5 * limits.RECORD_CHARACTERS + '"}').encode(),
    "nesting": lambda: (HEAD + '"extra":{"a":' + "[" * 200_000 + "]" * 200_000 + "}}").encode(),
    "hands": lambda: (HEAD + '"hands":[' + "{}," * 1_000_000 + "{}]}").encode(),
    "moves": lambda: (HEAD + '"hands":[{"moves":[' + '"E pass",' * 300_000 + '"E pass"]}]}').encode(),
    "text": lambda: (HEAD + '"notes":"' + "x" * (limits.TEXT_CHARACTERS + 1) + '"}').encode(),
    "gzip of spaces": lambda: gzip.compress(HEAD.encode()) + gzip.compress(b" " * 10_000_000) * 200,
    "gzip of blank lines": lambda: (
        gzip.compress(HEAD.encode() + b'"id":""}\n') + gzip.compress(b"\n" * 10_000_000) * 200
    ),
    "lines that are not games": lambda: HEAD.encode() + b'"id":""}\n' + b"x\n" * 2_000_000,
}


@pytest.mark.skipif(os.name != "posix", reason="needs Unix resource limits")
@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused_by_name_within_a_gigabyte(tmp_path, kind):
    import resource

    path = tmp_path / "big"
    path.write_bytes(PAST_A_LIMIT[kind]())
    result = command("validate", path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9)))
    assert result.returncode == 1
    assert b"ast the limit of" in result.stdout
    assert b"Traceback" not in result.stderr


def test_validate_imports_nothing_heavy(samples):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "ukarec", "validate", samples / "uka-game.json"], capture_output=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}
    assert "pydantic" in imported
    assert not imported & {"matplotlib", "jsonschema", "openpyxl", "jinja2", "sqlite3", "multiprocessing"}
