"""The pages on the format, rules and findings keep up with the code."""

import re

import pytest

import ukarec
from tests.conftest import ROOT
from ukarec.formats.rules_file import read_rules
from ukarec.formats.source import Source
from ukarec.model.findings import CODES
from ukarec.model.rules import KEYS, PRESETS
from ukarec.model.schema import record_schema


def page(name):
    return (ROOT / "docs" / "reference" / f"{name}.md").read_text("utf-8")


def example(name, language):
    return re.search(f"```{language}\n(.*?)```", page(name), re.DOTALL)[1]


def record_keys():
    schema = record_schema()
    return {key for each in (schema, *schema["$defs"].values()) for key in each["properties"]}


@pytest.mark.parametrize(
    ("name", "words"), [("findings", CODES), ("rules", {*KEYS, *PRESETS}), ("format", record_keys())]
)
def test_every_name_is_documented(name, words):
    assert [word for word in words if not re.search(f'[`"]{word}[`"]', page(name))] == []


def test_the_example_record_is_valid():
    [game] = ukarec.loads(example("format", "json"))
    replay = ukarec.replay(game)
    assert (replay.findings, replay.score) == ([], {"NS": 1, "EW": 3})


def test_the_example_rules_file_is_read(tmp_path):
    (tmp_path / "club.toml").write_text(example("rules", "toml"), "utf-8")
    with (tmp_path / "club.toml").open("rb") as file:
        assert read_rules(Source("club.toml", file)) == ukarec.Rules.of("euchre", all_pass="stick", deals=12)
