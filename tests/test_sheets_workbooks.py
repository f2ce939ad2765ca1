"""xlsx files, and the blank sheets that ukarec writes."""

import io
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook, load_workbook

from tests.sheet_reading import checked, only, points_by_pair, slips
from ukarec import limits

HEAD = ["Date", "Pair 1", "Pair 2", "Score 1", "Score 2"]
ROW = [datetime(2026, 3, 4), "Ann & Bob", "Cy & Di", 10.0, 7]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if len(rows[0]) == 1:
            sheet.merge_cells("A1:E1")
    book.save(file := io.BytesIO())
    return file.getvalue()


def rewritten(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as before, zipfile.ZipFile(file := io.BytesIO(), "w", 8) as after:
        assert old in before.read("xl/worksheets/sheet1.xml")
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new) if "sheet1" in name else before.read(name))
    return file.getvalue()


def test_a_title_a_date_cell_and_a_total_with_no_value():
    result = only(workbook(Scores=[["Friday"], [], HEAD, ROW, ["Total", None, None, "=SUM(D4:D4)", "=SUM(E4:E4)"]]))
    assert (points_by_pair(result), slips(result)) == ({"Ann & Bob": 10, "Cy & Di": 7}, [])
    assert (result.entry.game.date, result.entry.line) == ("2026-03-04", 4)


def test_every_worksheet_is_read_and_named_in_findings():
    results = checked(workbook(March=[HEAD, ROW], Raffle=[["Prize", "Won"]], April=[HEAD, [*ROW[:4], "x"]]))
    assert (len(results), slips(*results)) == (2, ["not_a_game note March!A2", "malformed error April!E2"])


def test_a_formula_is_read_by_its_saved_value():
    data = workbook(Scores=[HEAD, [*ROW[:4], "=3+4"]])
    assert "saved without its value" in only(data).findings[0].message
    assert only(rewritten(data, b"</f>", b"</f><v>7</v>")).replay.score == {"NS": 10, "EW": 7}


def test_a_score_that_became_a_date():
    data = workbook(Scores=[["Pair 1", "Pair 2", "Score"], [*ROW[1:3], datetime(2026, 10, 7)]])
    assert "a score such as 10-7" in only(data).findings[0].message


def test_a_wrong_stated_size_is_ignored():
    assert only(rewritten(workbook(Scores=[HEAD, ROW]), b'ref="A1:E2"', b'ref="A1:XFD1048576"')).valid


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (b" " * limits.XLSX_UNPACKED_BYTES, "unpacks past the limit"),
        (b'<row r="999999999999"><c><v>1</v></c></row>', "cells, counting empty ones"),
        (b"".join(b'<row r="%d"><c r="XFD%d"><v>1</v></c></row>' % (n, n) for n in range(3, 999)), "cells, counting"),
        (b"<row", "damaged"),
    ],
    ids=["size", "rows", "columns", "damage"],
)
def test_outsize_and_damaged_workbooks_are_refused(new, words):
    data = rewritten(workbook(Scores=[HEAD, ROW]), b"</sheetData>", new + b"</sheetData>")
    assert words in only(data).findings[0].message


FILLED_IN = {
    "game": [["2026-03-13", 1, 1, "Ann", "Bob", "Cy", "Di", 1, 0]],
    "hand": [["2026-03-13", 1, "Ann", "Cy", "Bob", "Di", 1, "Ann", "Bob", "S", "", 3, 1, 0]],
    "player": [
        ["2026-03-13", 1, *names.split(), points, mark, points]
        for names, points, mark in [
            ("Ann Bob Cy Di", 1, "v"),
            ("Bob Ann Cy Di", 1, ""),
            ("Cy Di Ann Bob", 0, ""),
            ("Di Cy Ann Bob", 0, ""),
        ]
    ],
}


@pytest.mark.parametrize("layout", FILLED_IN)
def test_a_blank_sheet_filled_in_is_read(run, tmp_path, layout):
    options, path = ("sheet", "--layout", layout, "--rule", "deals=1"), tmp_path / "blank.xlsx"
    text = run(*options).stdout + "\n".join(",".join(map(str, row)) for row in FILLED_IN[layout])
    assert run(*options, "-o", path).exit_code == 0
    assert "holds no games" in only(path.read_bytes()).findings[0].message
    book = load_workbook(path)
    for row in FILLED_IN[layout]:
        book.active.append(row)
    book.save(path)
    for result in (only(text), only(path.read_bytes())):
        assert (points_by_pair(result), slips(result)) == ({"Ann & Bob": 1, "Cy & Di": 0}, [])


def test_a_blank_sheet_never_replaces_a_filled_one(run, tmp_path):
    (path := tmp_path / "scores.csv").write_text("precious")
    assert (run("sheet", "-o", path).exit_code, path.read_text()) == (2, "precious")


def test_an_unrelated_workbook_is_skipped_in_a_folder_and_refused_by_name(run, tmp_path):
    (tmp_path / "raffle.xlsx").write_bytes(workbook(Raffle=[["Prize", "Cost"], ["Ham", 20]]))
    (tmp_path / "scores.xlsx").write_bytes(workbook(Scores=[HEAD, ROW]))
    result = run("validate", tmp_path, "--format", "json")
    assert (result.exit_code, len(result.rows())) == (0, 1)
    assert "raffle.xlsx: skipped" in result.stderr
    assert run("validate", tmp_path / "raffle.xlsx").exit_code == 1
