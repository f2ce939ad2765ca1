"""Byes, teams, tallies and six-handed games, as `validate` words them."""

import pytest

import ukarec
from tests.conftest import ROOT

CASES = ROOT / "schema" / "conformance"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("teams", "Owls 10, Ari / Eru / Wiki 6"),
        ("winner-only", "Nina & Sam v Eru & Wiki (some points are not recorded; reported, won by Eru & Wiki)"),
        ("losers-score-only", "Nina & Sam, Eru & Wiki 7 ("),
        ("tally", "valid. Nina 10 (opponents not known)"),
    ],
)
def test_a_score_that_was_not_written_is_not_shown_as_nothing(run, name, words):
    assert words in run("validate", CASES / "club.jsonl", "--game", name).stdout


def test_byes_and_fixtures_are_kept_but_are_not_games(run):
    checked = run("validate", CASES / "club.jsonl", "--format", "json")
    assert {row["kind"] for row in checked.rows()} == {"game", "tally", "total"}
    assert "1 bye and 1 fixture" in checked.stderr
    assert {"bye", "fixture"} < {
        row.get("kind") for row in run("convert", CASES / "club.jsonl", "--to", "jsonl").rows()
    }


@pytest.mark.parametrize("name", ["six-handed-moves", "six-handed-kitty"])
def test_six_handed_card_play_is_refused_by_name(run, name):
    assert "Six-handed games are recorded by their results" in run("validate", CASES / f"malformed/{name}.json").stdout


def test_the_api_gives_byes_and_fixtures_only_when_asked():
    played, kept = ({game.kind for game in ukarec.read(CASES / "club.jsonl", unplayed=ask)} for ask in (False, True))
    assert kept - played == {"bye", "fixture"}
