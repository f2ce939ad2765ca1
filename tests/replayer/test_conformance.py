"""The suite in schema/conformance, and that it leaves no code or rule key out."""

import json

import jsonschema
import pytest

import ukarec
from tests.conftest import ROOT
from ukarec.analysis.validation import check
from ukarec.model.findings import BOOKKEEPING, IMPOSSIBILITIES, INFRACTIONS
from ukarec.model.rules import KEYS, PRESETS
from ukarec.model.schema import record_schema

FOLDER = ROOT / "schema" / "conformance"
RECORDS = [json.loads(line) for path in sorted(FOLDER.glob("*.jsonl")) for line in path.read_text("utf-8").splitlines()]
CASES = {record["id"]: record for record in RECORDS}
MALFORMED = sorted((FOLDER / "malformed").iterdir())


@pytest.mark.parametrize("name", CASES)
def test_case_gives_what_it_expects(name):
    expect = CASES[name]["extra"]["expect"]
    verdict = check(ukarec.Entry(ukarec.Game.model_validate(CASES[name]))).to_dict()
    messages = [finding["message"] for finding in verdict["findings"]]
    verdict["findings"] = [
        {key: finding[key] for key in ("code", "severity", "hand", "move") if key in finding}
        for finding in verdict["findings"]
    ]
    assert {key: verdict[key] for key in expect} == expect, messages


def test_every_case_fits_the_schema():
    validator = jsonschema.Draft202012Validator(record_schema())
    assert [name for name, record in CASES.items() if not validator.is_valid(record)] == []


@pytest.mark.parametrize("path", MALFORMED, ids=lambda path: path.stem)
def test_malformed_file_gets_no_verdict_on_its_play(run, path):
    [verdict] = run("validate", path, "--format", "json").rows()
    assert [finding["code"] for finding in verdict["findings"]] == ["malformed"]
    assert (verdict["valid"], verdict["score"]) == (False, None)


def test_ids_are_unique():
    assert len(CASES) == len(RECORDS)


def test_every_code_of_replay_has_a_case():
    covered = {finding["code"] for record in RECORDS for finding in record["extra"]["expect"]["findings"]}
    assert covered == {*IMPOSSIBILITIES, *INFRACTIONS, *BOOKKEEPING}


def test_every_preset_has_a_case():
    assert {record["rules"]["preset"] for record in RECORDS} == set(PRESETS)


@pytest.mark.parametrize("key", KEYS)
def test_every_rule_key_has_hands_whose_verdict_it_alone_changes(key):
    names = [name for name, record in CASES.items() if record["extra"].get("rule") == key and name.endswith("-with")]
    assert names
    for name in names:
        changed, plain = CASES[name], CASES[name + "out"]
        assert changed["hands"] == plain["hands"]
        assert ukarec.Rules.of(**changed["rules"]) == ukarec.Rules.of(**plain["rules"]).changed(
            **{key: changed["rules"][key]}
        )
        assert changed["extra"]["expect"] != plain["extra"]["expect"]
