"""The published schema, and that it and the models agree."""

import json
import os
import shutil
import subprocess
from copy import deepcopy
from pathlib import Path

import jsonschema
import pytest

import ukarec
from tests.conftest import ROOT
from tests.support.required import do_without
from tests.support.worked import dealt, record
from ukarec.model.schema import record_schema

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


AJV = """
const Ajv = require("ajv/dist/2020");
const [schema, records] = JSON.parse(require("fs").readFileSync(0, "utf8"));
const fits = new Ajv({strict: true}).compile(schema);
console.log(JSON.stringify(records.map(record => fits(record))));
"""
NEARLY_RIGHT = [
    changed(("hands", 0, "turn_up"), "KS\n"),
    changed(("hands", 0, "moves", 0), "E pass\n"),
    changed(("hands", 0, "moves", 0), "E claim \uff12"),
    changed(("date",), "2026-03-13\n"),
    changed(("date",), "\uff12\uff10\uff12\uff16-03-13"),
    changed(("hands", 0, "deal"), {"X": []}),
]


def test_a_last_newline_and_full_width_digits_do_not_fit(validator):
    assert [data for data in NEARLY_RIGHT if validator.is_valid(data)] == []


def test_ajv_compiles_the_schema_strictly_and_gives_the_same_verdicts(validator):
    folders = os.pathsep.join(os.environ.get(name, "") for name in ("UKAREC_AJV", "NODE_PATH"))
    if not shutil.which("node") or not any(Path(folder, "ajv").is_dir() for folder in folders.split(os.pathsep)):
        do_without("it needs node, and UKAREC_AJV set to a node_modules folder that holds ajv")
    records = [
        EVERYTHING,
        *NEARLY_RIGHT,
        *(changed(path, value) for path in paths(EVERYTHING) for value in (DROP, None)),
    ]
    given = json.dumps([record_schema(), records])
    done = subprocess.run(
        ["node", "-e", AJV],
        input=given,
        env=os.environ | {"NODE_PATH": folders},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [validator.is_valid(data) for data in records]
