import json
import re
import sqlite3
from contextlib import closing

import pytest

import ukarec
from tests.support.worked import FOUR_TRICKS, NAMES, dealt, seen
from ukarec.app.judging import reviewing

PERFECT = ["JH", "JD", "AH", "KH", "QH"]
PASSED = seen("E pass", deal={"E": PERFECT})


def record(*hands, players=NAMES, **keys):
    return json.dumps({"format": "ukarec", "version": 1, "rules": "euchre", "players": players, "hands": hands, **keys})


def test_json_has_a_line_for_each_decision(run):
    result = run("review", "-", "--samples", 5, "--format", "json", input=record(dealt(FOUR_TRICKS)))
    assert result.exit_code == 0
    for row in result.rows():
        options = {option["move"]: option for option in row["options"]}
        assert (row["game"], row["hand"], row["seat"]) == (1, 1, row["played"][0])
        assert row["played"] == dealt(FOUR_TRICKS)["moves"][row["move"] - 1]
        assert options[row["best"]]["points"] == max(option["points"] for option in options.values())
        assert row["loss"] == pytest.approx(options[row["best"]]["points"] - options[row["played"]]["points"])
        assert row["grade"] in ("good", "inaccuracy", "mistake", "blunder", "unclear")
        assert all(list(option) == ["move", "points", "error", "win"] for option in options.values())
    assert [row["move"] for row in result.rows()][:4] == [1, 2, 3, 4]


def test_text_gives_the_verdict_in_words_and_says_what_it_skipped(run):
    result = run("review", "-", "--samples", 20, input=record(PASSED))
    assert "Hand 1, bidding: Eru (move 1), blunder" in result.stdout
    assert re.search(r"Ordering alone was worth about \d\.\d points more than passing\.", result.stdout)
    assert "Skipped 1 move in hand 1: South is next, but the record does not show all the cards" in result.stderr


def test_it_says_what_to_do_now(run):
    result = run("review", "-", "--samples", 20, "--seat", "eru", input=record(seen("", deal={"E": PERFECT})))
    assert "Ordering alone is worth about 2.0 points more than ordering." in result.stdout


def test_the_page_opens_on_the_costliest_decision_and_keeps_names_as_text(run, tmp_path):
    players = NAMES | {"E": "<script>Eru"}
    run("review", "-", "--samples", 20, "--html", tmp_path / "r.html", input=record(PASSED, players=players))
    page = (tmp_path / "r.html").read_text("utf-8")
    opening = page.partition('<section class="uk-review">')[2].partition("<details>")[0]
    assert "more than passing" in opening and opening.count("<rect") == 3
    assert "<script>Eru" not in page and "&lt;script&gt;Eru" in opening and 'href="#hand=1&amp;move=0"' in opening


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--samples", 1], "Choose from 2 to 20000"),
        (["--samples", 10**9], "Choose from 2 to 20000"),
        (["--hand", 2], "There is no hand 2"),
        (["--seat", "Zed"], "does not name one player"),
    ],
)
def test_bad_options_are_refused(run, options, message):
    result = run("review", "-", *options, input=record(PASSED))
    assert result.exit_code == 2 and message in result.stderr


def test_a_players_review_passes_over_games_without_them(run):
    games = "\n".join([record(PASSED, players=NAMES | {"E": "Tui"}), record(PASSED)])
    result = run("review", "-", "--samples", 2, "--seat", "Eru", "--format", "json", input=games)
    assert (result.exit_code, [row["game"] for row in result.rows()]) == (0, [2])
    assert "Left out 1 game in which" in result.stderr


def test_a_game_with_no_hands_says_so(run, tmp_path):
    result = run("review", "-", "--html", tmp_path / "page.html", input=record(final_score={"NS": 10, "EW": 4}))
    assert result.exit_code == 0 and "no hand was recorded" in result.stderr


def test_games_with_no_cards_share_one_line(run):
    games = [record(final_score={"NS": 10, "EW": 4}), record(PASSED), record({"points": {"NS": 1}})]
    result = run("review", "-", "--samples", 5, input="\n".join(games))
    assert set(re.findall("Game .", result.stdout + result.stderr)) == {"Game 2"}
    assert result.stderr.count("Nothing to review in 2 games, as no cards or bids were recorded.") == 1


def test_chances_gives_a_line_for_each_score_and_its_source(run):
    result = run("chances", "--rules", "euchre", "--rule", "target=5", "--format", "json")
    assert [(row["dealers"], row["others"]) for row in result.rows()] == [(a, b) for a in range(5) for b in range(5)]
    assert 0.55 < result.rows()[-1]["win"] < 0.75
    assert "12,000 simulated hands" in result.stderr and "euchre with games to 5" in result.stderr
    assert len(run("chances").stdout.splitlines()) == 12


@pytest.fixture
def archive(run, tmp_path):
    (tmp_path / "game.json").write_text(record(PASSED, id="one"))
    run("archive", "add", tmp_path / "club.db", tmp_path / "game.json")
    return tmp_path / "club.db"


def test_an_archive_keeps_a_review_once_made(run, archive, monkeypatch):
    first = run("review", archive, "--format", "json")
    monkeypatch.setattr(reviewing, "review_hand", lambda *_, **__: pytest.fail("It was reviewed again."))
    again = run("review", archive, "--format", "json")
    assert first.rows() and (again.stdout, again.stderr) == (first.stdout, first.stderr)
    assert run("review", archive, "--seat", "E", "--format", "json").stdout == first.stdout
    assert run("archive", "verify", archive).exit_code == 0


def test_a_kept_review_serves_only_the_same_play_and_settings(run, archive):
    usual = run("review", archive, "--format", "json").stdout
    assert run("review", archive, "--seed", 2, "--format", "json").stdout != usual
    assert run("review", archive, "--format", "json").stdout == usual
    [corrected] = ukarec.loads(record(seen("E order", deal={"E": PERFECT}), id="one"))
    assert reviewing.review_if_kept(str(archive), ukarec.replay(corrected)) is None


@pytest.mark.parametrize("command", [("review",), ("stats", "--by", "skill")])
def test_an_archive_that_another_program_is_writing_is_still_reviewed(run, archive, tmp_path, monkeypatch, command):
    monkeypatch.setattr(reviewing, "_SECONDS_TO_WAIT_TO_KEEP", 0)
    with closing(sqlite3.connect(archive)) as connection:
        connection.execute("VACUUM INTO ?", (str(copy := tmp_path / "copy.db"),))
    with closing(sqlite3.connect(copy)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        result = run(*command, copy, "--format", "json")
    assert (result.exit_code, result.stdout) == (0, run(*command, archive, "--format", "json").stdout)
    assert f"The review is not kept. {copy} is in use." in result.stderr


def test_a_damaged_review_is_made_again(run, archive):
    usual = run("review", archive, "--format", "json").stdout
    with closing(sqlite3.connect(archive)) as connection, connection:
        assert connection.execute("UPDATE review SET decisions = x'00'").rowcount == 1
    assert run("review", archive, "--format", "json").stdout == usual
