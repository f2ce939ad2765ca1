"""Every filled cell is used or named."""

import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.formats.sheets.test_hands import HANDS, SEATED
from tests.formats.sheets.test_layouts import LAYOUTS
from tests.formats.sheets.test_players import edited
from tests.support.sheet_reading import checked, notes, slips

SHEETS = [
    *(text for text, _ in LAYOUTS.values()),
    "A title\n" + SEATED + HANDS + "Total,,,,,,,,,,,3,4\nThanks",
    "Hand,Caller,Result,Points,Running score,Who paid\n1,S,made,1,1-0,Ann\n2,W,euchred,2,3-0,Cy",
    "Pair 1,Pair 2,Score,Raffle,,Player,Wins\nAnn & Bob,Cy & Di,10-7,ham,,Ann,1\n,,,,,Bob,1\nTotal,,10-7",
    edited(),
    "Pair 1,Pair 2,Score 1,Score 2\nAnn & Bob,Cy & Di,10,7\nEd & Flo,Bye,10,5",
    "Round,Name,For,Against\n1,Ann,10,7",
    "Round,Pair,For,Against\n1,Ann & Bob,10,7",
    "First name,Surname,6 Mar\nAnn,Lee,52\nAnn,Ray,",
]


def cells_of(text):
    """The filled cells. The heading of an empty column can become another heading and change nothing."""
    rows = list(csv.reader(io.StringIO(text)))
    filled = [(line, column) for line, row in enumerate(rows, 1) for column, cell in enumerate(row) if cell]
    columns = [column for _, column in filled]
    kept = [(line, column) for line, column in filled if line > 1 or columns.count(column) > 1]
    # A column that adds up the rounds is their total under any heading, and a cross table's corner may say anything.
    return [
        (text, line, column)
        for line, column in kept
        if line > 1 or (rows[0][column] not in ("Total", "No") and rows[0][column + 1 :][:1] != ["Aces"])
    ]


CELLS = [cell for text in SHEETS for cell in cells_of(text)]


def games(results):
    return [result.entry.game and result.entry.game.to_dict() for result in results]


def covers(finding, line, column):
    """Whether a finding is at the cell, names a range that holds it, or cites its line."""
    for left, top, right, bottom in re.findall(
        r"\b([A-Z])(\d+)(?::([A-Z])(\d+))?\b", f"{finding.cell} {finding.message}"
    ):
        if left <= chr(ord("A") + column) <= (right or left) and int(top) <= line <= int(bottom or top):
            return True
    return finding.line == line and finding.code not in ("assumed", "not_read")


def check_a_change(text, line, column, new):
    rows = list(csv.reader(io.StringIO(text)))
    rows[line - 1][column] = new
    csv.writer(changed := io.StringIO()).writerows(rows)
    before, after = checked(text), checked(changed.getvalue())
    findings = [finding for result in after for finding in result.findings]
    assert games(before) != games(after) or any(covers(one, line, column) for one in findings), changed.getvalue()


@pytest.mark.parametrize("new", ["Zeb", "77"])
def test_every_cell_changes_the_games_or_is_covered_by_a_finding(new):
    for text, line, column in CELLS:
        check_a_change(text, line, column, new)


@settings(max_examples=300)
@given(
    st.sampled_from(CELLS), st.integers(21, 99).map(str) | st.from_regex(r"Z[a-y]{3,6}( & Q[a-y]{3})?", fullmatch=True)
)
def test_whatever_it_is_changed_to(cell, new):
    check_a_change(*cell, new)


def test_a_column_gets_one_warning_however_long_it_is():
    results = checked("Pair 1,Pair 2,Score,Raffle\n" + "Ann & Bob,Cy & Di,10-7,ham\n" * 50)
    assert (notes(*results), slips(*results)) == ([], ["not_read warning D1"])
    assert "D1:D51" in results[0].findings[0].message


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        ("Pair 1,Pair 2,Score,Penalty\nAnn & Bob,Cy & Di,10-7,2", "D1"),
        ("Pair 1,Pair 2,Score\nAnn & Bob,Cy & Di,10-7,,Ed & Flo", "E2"),
        ("Ed & Flo,Gus & Hal,10-3\nPair 1,Pair 2,Score\nAnn & Bob,Cy & Di,10-7", "A1"),
        ("Pair 1,Pair 2,Score\nAnn & Bob,Cy & Di,10-7\nEd & Flo beat Gus & Hal 10-3", "A3"),
    ],
)
def test_what_nobody_explained_is_a_warning(text, slip):
    assert slips(*checked(text)) == [f"not_read warning {slip}"]
