import csv
import re

import pytest

from tests.stats.test_stats import DOCS, WORKED, has
from ukarec.analysis.facts.tables import TABLES


def test_rows_of_the_worked_game(run, save):
    source = save("a.json", WORKED)
    rows = {per: list(csv.DictReader(run("facts", source, "--per", per).stdout.splitlines())) for per in TABLES}
    assert {per: len(found) for per, found in rows.items()} == {
        "game": 1,
        "player": 4,
        "hand": 5,
        "seat": 20,
        "bid": 20,
    }
    has(rows["game"][0], south="Hēmi", north_points="10", winner="NS", date="")
    has(rows["hand"][1], maker_name="Aroha", maker_position="4", forced="true", outcome="euchred", east_points="2")
    has(rows["seat"][2], seat="S", role="partner", position="3", points="3", dealt="", tricks="")
    has(rows["bid"][14], hand="3", player="Mere", round="2", bid="call", trump="C", forced="false")


def test_the_duckdb_example_runs(run, save, season, tmp_path, monkeypatch):
    duckdb = pytest.importorskip("duckdb")
    page = (DOCS / "facts.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    run("archive", "add", "club.db", save("a.jsonl", *season))
    for command in re.findall(r"^ukarec (facts .*)$", page, re.MULTILINE):
        assert run(*command.split()).exit_code == 0
    found = duckdb.sql(re.search(r"```sql\n(.*?)```", page, re.DOTALL)[1]).fetchall()
    players = run("stats", "club.db", "--format", "json").rows()
    assert sorted(found) == [(row["player"], row["calls"], row["euchred"]) for row in players]
    assert [name for table in TABLES.values() for name in table.columns if f"`{name}`" not in page] == []


@pytest.mark.parametrize("per", TABLES)
def test_parquet_holds_what_csv_does(run, save, season, tmp_path, per):
    parquet = pytest.importorskip("pyarrow.parquet")
    source = save("a.jsonl", season[0], WORKED)
    run("facts", source, "--per", per, "-o", tmp_path / "f.parquet")

    def as_text(cell):
        return "" if cell is None else str(cell).lower() if isinstance(cell, bool) else str(cell)

    rows = [
        {key: as_text(cell) for key, cell in row.items()}
        for row in parquet.read_table(tmp_path / "f.parquet").to_pylist()
    ]
    assert rows == list(csv.DictReader(run("facts", source, "--per", per).stdout.splitlines()))
