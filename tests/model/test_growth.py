"""A rule added after the first release is written only by the records that use it."""

import json

import pytest

import ukarec
from tests.conftest import ROOT
from ukarec.model.rules import PRESETS, Rules


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_is_written_with_just_the_keys_of_the_first_release(preset):
    stored = ROOT / "tests" / "fixtures" / "version-1" / "records.jsonl"
    assert list(Rules.of(preset).to_dict()) == list(json.loads(stored.read_text("utf-8").splitlines()[0])["rules"])


@pytest.mark.parametrize("later", [{"go_alone": False}, {"joker_up": "spade"}])
def test_a_later_key_is_written_only_when_it_differs_from_its_default(later):
    plain, using = Rules.of("uka"), Rules.of("uka", **later)
    assert using.to_dict() == plain.to_dict() | later != plain.to_dict()
    assert Rules.of(**using.to_dict()) == using


def test_a_record_that_uses_nothing_new_is_written_as_the_first_release_wrote_it():
    stored = (ROOT / "tests" / "fixtures" / "version-1" / "records.jsonl").read_text("utf-8")
    assert ukarec.dumps(ukarec.loads(stored), "jsonl") == stored
