"""A sheet's mapping by command: asked, saved, remembered and forgotten. The names are made up."""

import shlex

import pytest

from tests.formats.sheets.test_workbooks import workbook
from ukarec.cli import asking

ODD = "Night,Away,Pegs,Home,Pegs\n{} March 2026,Al & Bo,4,Cat & Dee,10\n"


@pytest.fixture
def week(tmp_path):
    def save(day, text=ODD):
        (tmp_path / f"{day}.csv").write_text(text.format(day), "utf-8")
        return tmp_path / f"{day}.csv"

    return save


def winners(run, *arguments):
    rows = run("stats", *arguments, "--format", "json").rows()
    return {row["player"]: row["wins"] for row in rows if row["wins"]}


def test_a_script_gets_the_question_and_the_options_that_answer_it(run, week):
    result = run("validate", week(6), "--rules", "euchre", "--format", "json")
    (finding,) = result.rows()[0]["findings"]
    assert (result.exit_code, finding["code"]) == (1, "answer_needed")
    assert "Row 2: did Cat & Dee beat Al & Bo, 10-4?" in finding["message"]
    advice = shlex.split(finding["message"].partition(" Use ")[2].removesuffix("."))
    assert winners(run, week(6), "--rules", "euchre", *advice) == {"Cat": 1, "Dee": 1}
    (question,) = run("preview", week(6), "--format", "json").rows()[0]["questions"]
    other = [part for value in question["choices"][1]["values"] for part in ("--column", value)]
    assert winners(run, week(6), "--rules", "euchre", *other) == {"Al": 1, "Bo": 1}


def test_a_terminal_asks_once_for_sheets_alike_and_the_archive_remembers(run, week, tmp_path, monkeypatch):
    with monkeypatch.context() as terminal:
        terminal.setattr(asking, "is_interactive", lambda: True)
        result = run("archive", "add", tmp_path / "club.db", week(6), week(13), "--rules", "euchre", input="2\n")
    assert result.stderr.count("did Cat & Dee beat") == 1
    assert run("archive", "add", tmp_path / "club.db", week(20)).exit_code == 0
    assert winners(run, tmp_path / "club.db") == {"Al": 3, "Bo": 3}


def test_a_saved_mapping_is_used_amended_and_never_written_over_its_sheet(run, week, tmp_path):
    saved = tmp_path / "m.toml"
    assert run("preview", week(6), "--rules", "euchre", "--save-mapping", saved).exit_code == 0
    assert "# Guessed: Row 2" in saved.read_text("utf-8")
    assert winners(run, week(13), "--mapping", saved) == {"Cat": 1, "Dee": 1}
    swapped = ("--column", "column C=score 2", "--column", "column E=score 1")
    assert winners(run, week(13), "--mapping", saved, *swapped) == {"Al": 1, "Bo": 1}
    assert run("preview", week(6), "--save-mapping", week(6)).exit_code == 2
    assert run("convert", week(6), "--mapping", saved, "--to", "log", "-o", saved).exit_code == 2


def test_a_mapping_does_not_follow_columns_that_only_their_order_tells_apart(run, week, tmp_path):
    run("preview", week(6), "--rules", "euchre", "--save-mapping", saved := tmp_path / "m.toml")
    moved = week(13, "Night,Home,Pegs,Away,Pegs\n{} March 2026,Cat & Dee,10,Al & Bo,4\n")
    assert "answer_needed" in run("validate", moved, "--mapping", saved).stdout
    wider = week(20, "Raffle," + ODD.replace("\n", "\nham,", 1))
    assert winners(run, wider, "--mapping", saved) == {"Cat": 1, "Dee": 1}


def test_a_score_that_is_reversed_does_not_follow_sides_that_change_places(run, week, tmp_path):
    club, sheet = tmp_path / "club.db", "Date,Away,Home,Score\n{} March 2026,Al & Bo,Cat & Dee,10-7\n"
    run("archive", "add", club, week(6, sheet), "--column", "Score=score reversed", "--rules", "euchre")
    run(
        "archive",
        "add",
        club,
        week(13, "Date,Home,Away,Score\n{} March 2026,Cat & Dee,Al & Bo,10-5\n"),
        "--rules",
        "euchre",
    )
    assert winners(run, club) == {"Cat": 2, "Dee": 2}


def test_a_word_of_the_clubs_own_may_outnumber_the_scores(run, week):
    rows = "".join(
        f"{{}} March 2026,Al & Bo,{other},{score},Al\n"
        for other, score in (("Cy & Di", "10-7"), ("Ed & Flo", "WO"), ("Gus & Hal", "WO"))
    )
    sheet = week(6, "Date,Pair 1,Pair 2,Score,Winner\n" + rows.replace("{}", "{0}"))
    games = run("convert", sheet, "--to", "jsonl", "--rules", "euchre", "--word", "WO=walkover").rows()
    assert (games[0]["final_score"], games[1]["result"]) == ({"NS": 10, "EW": 7}, {"reason": "forfeit", "winner": "NS"})


def test_worksheets_and_rules_are_remembered_backed_up_and_forgotten(run, tmp_path):
    def book(day):
        rows = [["Date", "Pair 1", "Pair 2", "Score"], [f"2026-03-{day}", "Al & Bo", "Cat & Dee", "10-4"]]
        (path := tmp_path / f"{day}.xlsx").write_bytes(workbook(Games=rows, Draft=[rows[0], [*rows[1][:3], "2-10"]]))
        return path

    club, copy = tmp_path / "club.db", tmp_path / "copy.db"
    run("archive", "add", club, book(13), "--sheet", "Games", "--rules", "euchre")
    run("archive", "add", copy, "-", input=run("archive", "export", club, "--full").stdout)
    run("archive", "add", copy, book(20))
    assert winners(run, copy) == {"Al": 2, "Bo": 2}
    (row,) = run("archive", "mappings", copy, "--format", "json").rows()
    assert 'Draft = "ignore"' in run("archive", "mappings", copy, row["key"]).stdout
    run("archive", "mappings", copy, row["key"], "--forget")
    assert "with 2 games" in run("preview", book(27), "--club", copy).stdout


def test_headings_that_an_earlier_release_remembered_still_hold_until_a_mapping_replaces_them(run, week, tmp_path):
    (settings := tmp_path / "club.toml").write_text('[columns]\nTahi = "Pair 1"\nRua = "Pair 2"\nHua = "score"\n')
    club, text = tmp_path / "club.db", "Date,Tahi,Rua,Hua\n{} March 2026,Al & Bo,Cat & Dee,11-4\n"
    run("archive", "club", club, settings)
    run("archive", "add", club, week(6, text))
    run("archive", "add", club, week(13, text), "--column", "Hua=score reversed")
    run("archive", "add", club, week(20, text))
    assert winners(run, club) == {"Al": 1, "Bo": 1, "Cat": 2, "Dee": 2}
