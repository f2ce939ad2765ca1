"""The published schema, and that it and the models agree."""

import json
from copy import deepcopy

import jsonschema
import pytest

import ukarec
from tests.conftest import ROOT
from tests.core.worked import dealt, record
from ukarec.schema import record_schema

SCORE = {"NS": 1, "EW": 0}
HAND = dealt(
    "E pass",
    deal={"N": ["JH"]},
    kitty=["?C"],
    summary={"maker": "S", "trump": "H", "alone": False, "lone_defender": "E", "tricks": 4, "trick_winners": ["E"]},
    points=SCORE,
    score_after=SCORE,
    ruling={"points": SCORE, "by": "Ref", "reason": "Why", "moves": [1]},
    notes=[{"move": 1, "text": "Hm", "grade": "?!"}],
    lines=[{"move": 1, "moves": ["E order"], "notes": [{"text": "Bold"}]}],
    extra={},
)
EVERYTHING = record(
    HAND,
    {"gap": True},
    {"summary": {"outcome": "misdeal"}},
    rules={"preset": "uka", "joker": True, "deck": 28, "target": 11, "score": [-2, -2, -2, 1, 1, 2]},
    players={"N": {"name": "Nina", "id": "7"}, "E": "Eru", "S": None, "W": "Wiki"},
    id="a",
    event="b",
    venue="c",
    date="2026-03-13T19:30",
    round=1,
    table="A",
    notes="d",
    seats_known=False,
    start_score=SCORE,
    final_score=SCORE,
    result={"reason": "time", "winner": "NS"},
    extra={"any": [None, {"thing": 1.5}]},
)
DROP = object()


def paths(value, path=()):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, inner in members:
        yield (*path, key)
        yield from paths(inner, (*path, key))


def changed(path, value):
    whole = inner = json.loads(json.dumps(EVERYTHING))
    for key in path[:-1]:
        inner = inner[key]
    if value is DROP:
        del inner[path[-1]]
    else:
        inner[path[-1]] = deepcopy(value)
    return whole


def is_read(data):
    try:
        ukarec.loads(json.dumps(data))
    except ukarec.UkarecError:
        return False
    return True


@pytest.fixture(scope="module")
def validator():
    return jsonschema.Draft202012Validator(record_schema())


def test_the_published_file_is_what_the_models_generate(run):
    published = (ROOT / "schema" / "ukarec.schema.json").read_text("utf-8")
    assert run("schema").stdout == published, "Run: ukarec schema -o schema/ukarec.schema.json"
    jsonschema.Draft202012Validator.check_schema(json.loads(published))


def test_every_key_is_described():
    schema = record_schema()
    objects = [schema, schema["properties"]["rules"], *schema["$defs"].values()]
    assert [key for each in objects for key, shape in each["properties"].items() if not shape.get("description")] == []


def test_a_record_with_every_key_fits_before_and_after_a_round_trip(validator):
    [game] = ukarec.loads(json.dumps(EVERYTHING))
    validator.validate(EVERYTHING)
    validator.validate(game.to_dict())
    assert ukarec.loads(ukarec.dumps(game)) == [game]


@pytest.mark.parametrize("value", [DROP, None, -1, "zz", {"zz": 1}], ids=range(5))
def test_schema_and_models_give_the_same_verdict_on_any_one_change(validator, value):
    records = {path: changed(path, value) for path in paths(EVERYTHING)}
    assert [path for path, data in records.items() if validator.is_valid(data) != is_read(data)] == []


def test_strict_refuses_a_spelling_that_the_reader_takes(run):
    text = json.dumps(changed(("hands", 0, "turn_up"), "9h"))
    assert "JSON Schema" not in run("validate", "-", input=text).stdout
    assert '"9h" is not as the JSON Schema has it' in run("validate", "-", "--strict", input=text).stdout
