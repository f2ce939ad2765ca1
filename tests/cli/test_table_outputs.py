"""The files that stats and facts write."""

import csv
import io
import json

import openpyxl
import pytest

from tests.support.leagues import ONE, SEASON, TWO, alone, played
from ukarec.render.tables_text import csv_lines

ODD = played("=1+1 007", "x;=1+1 #N/A", (10, 4), None, event="=SUM(A1)\x1b[2J\uffff")


@pytest.mark.parametrize(("command", "column"), [("stats", "player"), ("facts", "maker")])
def test_an_outputs_name_chooses_its_format(run, save, season, tmp_path, command, column):
    source = save("games.jsonl", season[0])
    for name in ("x.csv", "x.JSON", "x.xlsx"):
        assert run(command, source, "-o", tmp_path / name).exit_code == 0
    rows = [json.loads(line)[column] for line in (tmp_path / "x.JSON").read_text().splitlines()]
    assert rows == [row[column] for row in csv.DictReader(io.StringIO((tmp_path / "x.csv").read_text("utf-8-sig")))]
    headings, *cells = openpyxl.load_workbook(tmp_path / "x.xlsx").active.values
    assert [row[[one.lower() for one in headings].index(column)] for row in cells[: len(rows)]] == rows
    refused = run(command, source, "-o", tmp_path / "x.pdf")
    assert refused.exit_code == 2 and ".xlsx" in refused.stderr and not (tmp_path / "x.pdf").exists()
    assert "needs a file" in run(command, source, "--format", "xlsx").stderr


def test_a_workbook_keeps_names_as_text_and_strikes_out_dropped_nights(run, save, tmp_path):
    run("stats", save("a.jsonl", ODD, *SEASON), "--by", "nights", "--best", "2", "-o", path := tmp_path / "x.xlsx")
    sheet = openpyxl.load_workbook(path).active
    rows = {row[1].value: row for row in sheet.iter_rows()}
    assert {rows[name][1].data_type for name in ("=1+1", "007", "#N/A")} | {sheet["C1"].data_type} == {"s"}
    assert [(cell.value, bool(cell.font.strike)) for cell in rows["Ann"][3:6]] == [(2, False), (0, True), (2, False)]
    assert any("the best 2 nights count." in str(cell.value) for cell in sheet["A"])


def test_more_rows_than_a_worksheet_holds_are_refused(run, save, tmp_path, monkeypatch):
    monkeypatch.setattr("ukarec.render.workbook._MOST_ROWS", 3)
    refused = run("facts", save("a.jsonl", *SEASON), "--per", "game", "-o", tmp_path / "x.xlsx")
    assert refused.exit_code == 2 and "Write CSV" in refused.stderr and not (tmp_path / "x.xlsx").exists()


def test_csv_is_safe_in_a_spreadsheet_and_on_a_terminal(run, save):
    text = run("stats", save("a.jsonl", ODD), "--by", "nights", "--format", "csv").stdout
    assert ",'=SUM(A1)" in text and ",'=1+1," in text and ',"x;=1+1",' in text
    row = ['a\x1b[2J"', None, True, -1]
    assert list(csv_lines(["x"], [row], False, on_terminal=True))[1] == '"a\\x1b[2J""",,true,-1\r\n'


def test_a_text_table_says_how_it_was_counted(run, save):
    shown = run("stats", save("a.jsonl", ODD, *SEASON), "--by", "nights", "--best", "2", "--match-points", "score")
    assert "[3]" in shown.stdout and "\x1b" not in shown.stdout
    assert "the best 2 nights count." in " ".join(shown.stdout.split())
    assert "Ranked by" not in shown.stderr
    assert "67% (21-94%) of 3" in " ".join(run("stats", save("b.jsonl", *SEASON)).stdout.split())


def test_facts_of_guests_teams_tallies_and_six_players(run, save):
    six = played("- -", "- -", date=TWO, rules="six-handed") | {
        "players": dict(zip("123456", "ABCDEF", strict=True)),
        "hands": [{"dealer": "6", "summary": {"maker": "5", "trump": "H", "tricks": 5, "alone": False}}],
    }
    games = [
        played("Ann ?", "- -", (10, 4), teams={"EW": {"name": "Owls"}}, game_number=2),
        alone("tally", "Bob -", 7, loners={"N": 1}),
        six,
        alone("bye", "Cy Di", 10),
    ]
    source = save("a.jsonl", *games)

    def facts(per, names):
        rows = run("facts", source, "--per", per, "--format", "json").rows()
        return [tuple(row[name] for name in names.split()) for row in rows]

    assert facts("game", "date kind game_number south north_points east_points") == [
        (ONE, "game", 2, None, 10, 4),
        (ONE, "tally", None, None, 7, None),
        (TWO, "game", None, None, None, None),
    ]
    players = facts("player", "player guest team result points_for tallied_loners")
    assert players[1:3] == [(None, "Ann", None, "win", 10, None), (None, None, "Owls", "loss", 4, None)]
    assert players[4:6] == [("Bob", None, None, None, 7, 1), ("A", None, None, None, 2, None)] and len(players) == 11
    assert facts("hand", "maker_name maker_position outcome maker_points") == [("E", 5, "march", 2)]
    assert facts("seat", "role")[::2] == [("partner",), ("partner",), ("maker",)]
    assert run("stats", source, "--by", "seat", "--format", "json").rows()[0]["seat"] == "right of dealer"
