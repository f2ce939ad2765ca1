import pytest

from tests.formats.sheets.test_layouts import LAYOUTS
from ukarec.app.reading.preview import preview
from ukarec.app.reading.sources import Input
from ukarec.formats.entry import ReadOptions
from ukarec.formats.sheets.mapping.meanings import MEANINGS

SHEET = "Night of 6 March 2026\nPair 1,Pair 2,Score,Raffle\nAnn & Bob,Cy & Di,10-7,ham\nEd & Flo,Bye,10-0,\n"


def seen(text, **options):
    return preview(Input("night.csv", data=text.encode()), ReadOptions(**options))


def test_columns_cells_and_findings():
    shown = seen(SHEET)
    (table,) = shown.tables
    assert [column.meaning for column in table.columns] == ["pair 1", "pair 2", "score", "?"]
    assert (table.rows[0].cells[2], table.rows[0].places[2]) == ("10-7", "C3")
    assert ([one.cell for one in shown.assumed], [one.cell for one in shown.left_out]) == (["A1"], ["D2"])
    assert (shown.counts, shown.problems) == ({"game": 1, "bye": 1}, [])


def test_blank_and_repeated_headings_are_changed_by_their_keys():
    text = "Who,Who,,\nAnn & Bob,Cy & Di,10,7\n"
    refused = seen(text)
    keys = [column.key for column in refused.tables[0].columns]
    assert refused.suggested == dict(zip(keys, ["pair 1", "pair 2", "score 1", "score 2"], strict=True))
    swapped = dict(zip(keys, ["pair 1", "pair 2", "score 2", "score 1"], strict=True))
    assert seen(text, columns=swapped).games[0].replay.score == {"NS": 7, "EW": 10}


@pytest.mark.parametrize("meaning", MEANINGS)
def test_every_meaning_can_be_given(meaning):
    assert seen(SHEET, columns={"Raffle": meaning}).tables


@pytest.mark.parametrize("name", ["a row per pair", "a column per game", "a grid with partners", "the losers' score"])
def test_giving_a_column_the_meaning_that_is_shown_changes_nothing(name):
    text = LAYOUTS[name][0]
    before = seen(text)
    for column in before.tables[0].columns if len(before.tables) == 1 else ():
        after = seen(text, columns={column.key: column.meaning})
        assert [one.entry.game for one in after.games] == [one.entry.game for one in before.games], column


def test_the_command(run, tmp_path, samples):
    (path := tmp_path / "night.csv").write_text(SHEET)
    text, (data,) = run("preview", path), run("preview", path, "--format", "json").rows()
    assert text.exit_code == 0
    assert "Raffle  Not explained" in text.stdout
    assert "1. 2026-03-06: Ann & Bob 10, Cy & Di 7" in text.stdout
    assert (data["games"][0]["date"], data["tables"][0]["columns"][0]["meaning"]) == ("2026-03-06", "pair 1")
    assert "a text log, with" in run("preview", samples / "club-night.log").stdout
    path.write_text("a,b,c\n1,2,3\n")
    assert run("preview", path).exit_code == 1
