"""xlsx files, and the blank sheets that ukarec writes."""

import io
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook, load_workbook

from tests.support.sheet_reading import checked, notes, only, points_by_pair, slips, told
from ukarec.model.rules import Rules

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
    assert (len(results), slips(*results), notes(*results)) == (
        2,
        ["not_read warning Raffle!A1", "malformed error April!E2"],
        [],
    )


def test_a_formula_is_read_by_its_saved_value():
    data = workbook(Scores=[HEAD, [*ROW[:4], "=3+4"]])
    assert "saved without its value" in only(data).findings[0].message
    assert only(rewritten(data, b"</f><v />", b"</f><v>7</v>")).replay.score == {"NS": 10, "EW": 7}


@pytest.mark.parametrize("error", [b"#SPILL!", b"#CALC!", b"#BLOCKED!"])
def test_one_of_excels_newer_errors_spoils_only_its_own_game(error):
    data = workbook(Scores=[HEAD, [*ROW[:4], "#N/A"], ROW])
    assert slips(*checked(rewritten(data, b"#N/A", error))) == ["malformed error E2"]


def test_a_score_that_became_a_date():
    data = workbook(Scores=[["Pair 1", "Pair 2", "Score"], [*ROW[1:3], datetime(2026, 10, 7)]])
    assert "a score such as 10-7" in only(data).findings[0].message


def test_a_wrong_stated_size_is_ignored():
    assert only(rewritten(workbook(Scores=[HEAD, ROW]), b'ref="A1:E2"', b'ref="A1:XFD1048576"')).valid


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (b"<row>" + b"<c/>" * 20_000 + b"</row>", "16,384 columns"),
        (b'<row r="999999999999"><c><v>1</v></c></row>', "cells, counting empty ones"),
        (b"".join(b'<row r="%d"><c r="XFD%d"><v>1</v></c></row>' % (n, n) for n in range(3, 999)), "cells, counting"),
        (b"<row", "damaged"),
    ],
    ids=["width", "rows", "columns", "damage"],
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
    rules = Rules.of("euchre", deals=1)
    for result in (only(text, rules), only(path.read_bytes(), rules)):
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


def changed(change, **sheets):
    book = load_workbook(io.BytesIO(workbook(**sheets)))
    change(book)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_hidden_worksheet_is_named_and_read_only_if_it_is_chosen():
    data = changed(
        lambda book: setattr(book["Draft"], "sheet_state", "hidden"), Scores=[HEAD, ROW], Draft=[HEAD, [*ROW[:4], 2]]
    )
    assert (only(data).replay.score["EW"], notes(only(data))) == (7, ["not_read Draft!A1"])
    assert only(data, sheets=("draft",)).replay.score["EW"] == 2
    assert 'Choose from "Scores" or "Draft"' in only(data, sheets=("Daft",)).findings[0].message


def test_a_merged_cell_holds_for_its_rows_wherever_the_table_starts():
    rows = [[None, None], *([None, None, *row] for row in (HEAD, ROW, [None, None, "Ed & Flo", 10, "x"]))]
    first, second = checked(changed(lambda book: book.active.merge_cells("D3:D4"), Scores=rows))
    assert (first.valid, slips(second)) == (True, ["malformed error G4"])
    rows[-1][-1] = 2.0000000000000004
    second = checked(changed(lambda book: book.active.merge_cells("D3:D4"), Scores=rows))[1]
    assert told(second) == "2026-03-04: Ann & Bob 10*, Ed & Flo 2"


def test_a_worksheet_s_name_dates_it_and_a_copy_of_a_game_is_reported():
    results = checked(workbook(All=[HEAD, ROW], **{"4 March 2026": [HEAD[1:], ROW[1:]]}))
    assert [result.entry.game.date for result in results] == ["2026-03-04"] * 2
    assert slips(*results) == ["possible_duplicate warning 4 March 2026!A2"]


@pytest.mark.parametrize(
    ("other", "saved", "found"),
    [(10, b"7", []), (10, b"0", ["malformed error E2"]), ("=5+5", b"0", ["malformed warning E2"])],
)
def test_a_formula_s_zero_may_be_a_placeholder_in_a_workbook_marked_for_calculation(other, saved, found):
    data = rewritten(workbook(Scores=[HEAD, [*ROW[:3], other, "=3+4"]]), b"4</f><v />", b"4</f><v>%s</v>" % saved)
    data = rewritten(data, b"5</f><v />", b"5</f><v>10</v>") if other != 10 else data
    assert slips(only(data)) == found


def test_a_formula_s_error_is_not_a_blank_and_unused_template_rows_are_no_games():
    data = workbook(Scores=[HEAD, [*ROW[:4], "#REF!"], [None, " & ", " & ", "=H3", 0]])
    assert slips(only(data)) == ["malformed error E2"]


def open_document(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        packed.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        packed.writestr("META-INF/manifest.xml", "<manifest/>")
        packed.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">{rows}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return file.getvalue()


def test_an_open_document_with_merged_and_repeated_cells():
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'

    def row(*cells, times=1):
        return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'

    rows = row(*map(cell, ["Team 1", "Team 2", "Score"]))
    rows += row(cell("Aces", 'table:number-rows-spanned="2"'), cell("Owls"), cell("10-7"))
    rows += row("<table:covered-table-cell/>", cell("Keas"), cell("3-10"))
    padding = row('<table:table-cell table:number-columns-repeated="16384"/>', times=1_000_000)
    assert list(map(told, checked(open_document(rows + padding)))) == ["Aces 10*, Owls 7", "Aces 3, Keas 10*"]
    filled = row(cell("x", 'table:number-columns-repeated="90"'), times=1_000_000)
    assert "past the limit" in only(open_document(rows + filled)).findings[0].message


def test_empty_rows_count_for_nothing():
    assert only(",".join(HEAD[1:]) + "\nAnn & Bob,Cy & Di,10,7\n" + ",,,\n" * 400_000).valid


@pytest.mark.parametrize(
    "name", ["night.xls", "night.ods", "strict.xlsx", "x000d.xlsx", "float-formula.xlsx", "formulas.xlsx"]
)
def test_other_programs_workbooks(shared, name):
    results = checked((shared / "faults" / "sheets" / name).read_bytes())
    assert results[0].replay.score == {"NS": 10, "EW": 7}
    assert set(slips(*results)) <= {"not_read warning Roster!A1"}


@pytest.mark.parametrize(
    ("layout", "row"),
    [("game", ",1,1,Ann,Cy,Eve,Bob,Di,Flo,1,0"), ("hand", ",1,Ann,Bob,Cy,Di,Eve,Flo,1,Ann,Cy,S,,3,1,0")],
)
def test_a_blank_sheet_for_six_is_read(run, layout, row):
    result = only(
        run("sheet", "--layout", layout, "--rules", "six-handed").stdout + row, "six-handed", called_on_time=True
    )
    assert (points_by_pair(result), slips(result)) == ({"Ann & Cy & Eve": 1, "Bob & Di & Flo": 0}, [])


def test_a_blank_sheet_is_not_written_under_another_format_s_name(run, tmp_path):
    assert run("sheet", "-o", tmp_path / "scores.json").exit_code == 2
