"""Sheets that invite a wrong reading, which must be read rightly or reported."""

import io
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.styles import Font

from tests.support.sheet_reading import checked, notes, only, slips, told

HEAD = "Pair 1,Pair 2,Score 1,Score 2"
PAIRS = "Ann & Bob,Cy & Di"
WON = "Ann & Bob 10*, Cy & Di 7"


def read(text):
    return checked(text.replace("|", "\n"))


def workbook(rows, merged=(), change=None):
    book = Workbook()
    for row in rows:
        book.active.append(row.split(",") if isinstance(row, str) else row)
    for cells in merged:
        book.active.merge_cells(cells)
    if change:
        change(book.active)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("Matchup,Score|Ants at Bees,7-10|Cats at Home v Dogs,10-2", ["Ants 7, Bees 10*", "Cats at Home 10*, Dogs 2"]),
        ("Team 1,Result,Team 2|Ants,lost to,Bees", ["reported: Ants, Bees*"]),
        ("Team 1,Result,Team 2,Score|Ants,def.,Bees,10-7", ["Ants 10*, Bees 7"]),
        ("Team 1,Team 2,Score,Result|Ants,Bees,10-0,def", ["forfeit: Ants 10*, Bees 0"]),
        (f"Timestamp,{HEAD}|2026/03/13 7:41:02 PM GMT+13,{PAIRS},10,7", [f"2026-03-13T19:41:02: {WON}"]),
        (f"Timestamp,Date played,{HEAD}|3/15/2026 9:00,3/13/2026,{PAIRS},10,7", [f"2026-03-13: {WON}"]),
        (f"Timestamp,Date played,{HEAD}|3/13/2026 21:00,3/13/2026,{PAIRS},10,7", [f"2026-03-13T21:00: {WON}"]),
        (f"Start time,{HEAD}|3/13/26 21:00,{PAIRS},10,7", [f"2026-03-13T21:00: {WON}"]),
        (f"{HEAD}|13 March 2026|{PAIRS},10,7|Week 2|{PAIRS},10,7", [f"2026-03-13: {WON}", f"Week 2: {WON}"]),
        (f"{HEAD}|13 March 2026|Week 2|{PAIRS},10,7", [f"2026-03-13 Week 2: {WON}"]),
        (f"{HEAD}|Semis|{PAIRS},10,7|Consolation|{PAIRS},10,7", [f"round Semis: {WON}", f"round Consolation: {WON}"]),
        (f"{HEAD}|{PAIRS},10,7|Ed & Spare,Sit out,5,", [WON, "bye: Ed & (Spare) 5"]),
        (
            "Round,Team #,Players,Opp #,For,Against|1,1,Ann & Bob,2,10,7|1,2,Cy & Di,1,7,10",
            ["round 1: 1=Ann & Bob 10*, 2=Cy & Di 7"],
        ),
    ],
)
def test_read_rightly(text, games):
    results = read(text)
    assert (list(map(told, results)), slips(*results)) == (games, [])


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("Team 1,Result,Team 2,Score|Ants,thrashed by,Bees,10-7", "malformed warning B2"),
        ("Team 1,Team 2,Score|Ants (10),Bees (7),", "rows_disagree warning C2"),
        ("Round,Team 1,Team 2,Score|1,#1 Ants,Bees,10-7|2,Ants,Cats,10-3", "doubtful_name warning B2"),
        ("Team 1,Team 2,Score|Ann,Cy,10-7|Bob,Di,|Ed,Gus,3-10|Flo,Hal,", "rows_disagree warning A3"),
        ("Tier,Team 1,Team 2,Score|A,1,2,10-7|B,1,2,3-10", "not_read warning A1"),
        (f"Day,Month,{HEAD}|13,3,{PAIRS},10,7", "not_read warning B1"),
        (f"{HEAD}|13 March 2026|{PAIRS},10,7|20 Mrach 2026|{PAIRS},3,10", "not_read warning A4"),
        (
            f"Timestamp,Round,{HEAD}|3/13/2026 21:00,1,{PAIRS},10,7|3/13/2026 21:02,1,{PAIRS},7,10",
            "possible_duplicate warning 3",
        ),
    ],
)
def test_reported(text, slip):
    assert slips(*read(text)) == [slip]


def test_standings_are_not_offered_a_mapping():
    (finding,) = checked("Team,P,W,L,Pts\nShip,5,4,1,8\nStar,5,1,4,2")[0].findings
    assert finding.suggestion is None and "standings" in finding.message


def test_a_grid_with_two_rows_of_headings_keeps_each_games_loners():
    results = read(",Game 1,,Game 2,|Name,Points,Loners,Points,Loners|Ann,10,1,7,2")
    assert [(one.entry.game.game_number, one.entry.game.loners) for one in results] == [(1, {"N": 1}), (2, {"N": 2})]


def test_partners_under_one_merged_score_are_one_side():
    result = only(workbook([HEAD, "Ann,Cy,10,7", "Bob,Di"], ["C2:C3", "D2:D3"]))
    assert (told(result), notes(result)) == (WON, ["assumed A2"])


def test_a_word_merged_over_two_fixtures_joins_no_teams():
    results = checked(workbook([HEAD, "Ants,Bees,Postponed", "Cats,Dogs"], ["C2:D3"]))
    assert list(map(told, results)) == ["fixture: Ants, Bees", "fixture: Cats, Dogs"]


@pytest.mark.parametrize(
    ("day", "found"), [(datetime(2026, 6, 3), ["rows_disagree warning A2"]), (datetime(2026, 2, 27), [])]
)
def test_dates_that_a_spreadsheet_may_have_swapped(day, found):
    rows = [f"Date,{HEAD}", [day, *PAIRS.split(","), 10, 7], f"13/03/2026,{PAIRS},10,2"]
    assert slips(*checked(workbook(rows))) == found


def test_marked_cells_in_xlsx():
    def change(sheet):
        sheet["A1"].font, sheet["B2"].font = Font(bold=True, strike=False), Font(strike=True)
        sheet.row_dimensions[3].hidden = True
        sheet["C3"].comment = Comment("Was it 8?", "Pat")

    results = checked(workbook([HEAD, f"{PAIRS},10,7", f"{PAIRS},10,2"], change=change))
    assert (slips(*results), sorted(notes(*results))) == (["rows_disagree warning B2"], ["assumed A3", "not_read C3"])


def test_marked_cells_in_ods():
    def row(text, keys="", cell_keys="", inside=""):
        cell = (
            f'<table:table-cell office:value-type="string" {cell_keys}>{inside}<text:p>{{}}</text:p></table:table-cell>'
        )
        return f"<table:table-row {keys}>{''.join(map(cell.format, text.split(',')))}</table:table-row>"

    content = (
        '<office:document-content><style:style style:name="ce1">'
        '<style:text-properties style:text-line-through-style="solid"/></style:style>'
        '<office:body><office:spreadsheet><table:table table:name="Scores">'
        + row(HEAD)
        + row("Ann/Bob,Cy/Di,10,7", cell_keys='table:style-name="ce1"')
        + row("Ann/Bob,Cy/Di,10,2", 'table:visibility="collapse"', inside="<office:annotation></office:annotation>")
        + "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
        packed.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        packed.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        packed.writestr("content.xml", content)
    results = checked(file.getvalue())
    assert (slips(*results), sorted(notes(*results))) == (["rows_disagree warning A2"], ["assumed A3", "not_read A3"])


@pytest.mark.parametrize("heading", ["Round {} ({}/3/2026)", "R{} - {} March 2026", "Round {} [2026-03-{}] score"])
def test_a_date_in_a_heading_dates_its_round(heading):
    results = read(f"Name,{heading.format(1, 13)},{heading.format(2, 20)}|Ann,10,7")
    assert list(map(told, results)) == ["tally 2026-03-13 round 1: Ann 10", "tally 2026-03-20 round 2: Ann 7"]


@pytest.mark.parametrize("name", ["Zed for Di", "Zed (for Di)", "Zed (sub for Di)", "Zed replacing Di"])
def test_a_stand_in_is_reported_once(name):
    results = read(f"{HEAD}|Ann & Bob,Cy & {name},10,7|Ann & Bob,Cy & {name},10,2")
    assert slips(*results) == ["doubtful_name warning B2"]
    assert "write Zed, or Zed (sub)" in results[0].findings[0].message


@pytest.mark.parametrize(
    ("text", "rounds"),
    [
        ("Date,Round,{0}|2026-03-13,3,{1},1|13/3/2026,,{1},2|2026-03-20,,{1},3|,,{1},4", [3, 3, None, None]),
        ("Date,Round,{0}|2026-03-13,3,{1},1|2026-03-20,ditto,{1},2", [3, 3]),
        ("{0}|13 March 2026|Round 3|{1},1|20 March 2026|{1},2", [3, None]),
        ("{0}|13 March 2026|{1},1|Round 3|20 March 2026|{1},2", [None, 3]),
        ("Date,{0}|Round 3|2026-03-13,{1},1|2026-03-14,{1},2", [3, 3]),
    ],
)
def test_a_new_date_ends_a_round_that_is_not_a_title_over_it(text, rounds):
    assert [one.entry.game.round for one in read(text.format(HEAD, f"{PAIRS},10"))] == rounds


def test_played_over_yes_and_no_is_not_the_date():
    results = read(f"Played?,Date,{HEAD}|yes,2026-03-13,{PAIRS},10,7|no,2026-03-20,{PAIRS},,")
    assert (told(results[0]), results[1].entry.game.kind) == (f"2026-03-13: {WON}", "fixture")
    assert slips(*results) == ["not_read warning A1"]
    played = only(f"Played?,{HEAD}\nyes,{PAIRS},10,7")
    assert slips(played) == ["not_read warning A1"]
    assert told(only(f"Played,{HEAD}\n2026-03-13,{PAIRS},10,7")) == f"2026-03-13: {WON}"
