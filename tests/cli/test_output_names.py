"""An output's name chooses its format, or is refused."""

import gzip
import json

import pytest

import ukarec


@pytest.mark.parametrize(
    "line",
    [
        "convert uka-game.json -o out.xlsx",
        "convert uka-game.json -o out.pdf.gz",
        "simulate -o out.parquet",
        "schema -o out.csv",
    ],
)
def test_the_name_of_another_format_is_refused(run, samples, tmp_path, monkeypatch, line):
    monkeypatch.chdir(tmp_path)
    result = run(*(samples / word if (samples / word).exists() else word for word in line.split()))
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "End the name in" in result.stderr


def test_simulated_games_take_the_format_of_the_name(run, tmp_path):
    run("simulate", "-n", 2, "-o", tmp_path / "games.json")
    assert json.loads((tmp_path / "games.json").read_text()) == [game.to_dict() for game in ukarec.simulate(games=2)]


def test_a_format_that_is_asked_for_beats_the_name_with_a_warning(run, samples, tmp_path):
    result = run("convert", samples / "uka-game.json", "--to", "log", "-o", tmp_path / "game.csv")
    assert (result.exit_code, "its name says otherwise" in result.stderr) == (0, True)


def test_any_output_named_gz_is_gzipped(run, tmp_path):
    run("schema", "-o", tmp_path / "schema.json.gz")
    assert gzip.decompress((tmp_path / "schema.json.gz").read_bytes()).decode() == run("schema").stdout
