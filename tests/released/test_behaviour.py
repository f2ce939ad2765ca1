"""What commit 5d967f1 did with its samples, and the names it offered. A later release may only add to them."""

import gzip
import json

import pytest

from tests.conftest import ROOT
from tests.released import capture

FOLDER = ROOT / "tests" / "fixtures" / "release-5d967f1"
RELEASED = json.loads(gzip.decompress((FOLDER / "behaviour.json.gz").read_bytes()))

#: Keys that hold a sentence for people or a time of day, neither of which is promised.
FREE_TO_CHANGE = {"message", "conclusion", "rule", "remedy", "remarks", "added"}
#: Notes on how a source was read, which the release did not give.
LATER_NOTES = {"assumed", "not_read"}


def without_later_notes(items):
    return [
        item
        for item in items
        if not (isinstance(item, dict) and item.get("code") in LATER_NOTES and item.get("severity") == "note")
    ]


def breaks(old, new, place=""):
    """Each place where `new` lacks or changes something of `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{place}.{key} is gone"
            elif key == "explanations" and value:
                # Further slips may be offered after those that the release found.
                yield from breaks(value, new[key][: len(value)], f"{place}.{key}")
            elif not (key in FREE_TO_CHANGE and (type(value), bool(value)) == (type(new[key]), bool(new[key]))):
                yield from breaks(value, new[key], f"{place}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new := without_later_notes(new)):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from breaks(*pair, f"{place}[{index}]")
    elif new != (pytest.approx(old) if isinstance(old, float) else old):
        yield f"{place}: {old!r:.200} became {new!r:.200}"


def test_the_comparison_allows_additions_and_nothing_else():
    old = {"score": [1, 2], "message": "Old words.", "valid": True}
    assert not list(breaks(old, old | {"message": "New words.", "more": 1}))
    assert len(list(breaks(old, {"score": [1, 2, 3], "valid": False}))) == 3


@pytest.mark.parametrize("name", RELEASED["scenarios"])
def test_commands_keep_their_exit_codes_and_output(name):
    released = RELEASED["scenarios"][name]
    today = capture.run_scenario([result["command"] for result in released], FOLDER / "samples")
    assert [line for old, new in zip(released, today, strict=True) for line in breaks(old, new, old["command"])] == []


def test_every_released_command_was_captured():
    commands = [result["command"] for results in RELEASED["scenarios"].values() for result in results]
    names = [name.removeprefix("ukarec ") for name in RELEASED["flags"] if name != "ukarec"]
    assert [name for name in names if not any(command.startswith(name) for command in commands)] == []


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_command_keeps_its_arguments_and_options(command):
    old, new = RELEASED["flags"][command], capture.flags()[command]
    assert new["arguments"] == old["arguments"]
    for spelling, was in old["options"].items():
        now = new["options"][spelling]
        assert now["takes_a_value"] == was["takes_a_value"], spelling
        assert now["required"] <= was["required"] and now["repeatable"] >= was["repeatable"], spelling
        assert not now["choices"] or set(now["choices"]) >= set(was["choices"]) > set(), spelling
    assert not [name for name, option in new["options"].items() if option["required"] and name not in old["options"]]


def test_the_api_keeps_its_names_and_parameters():
    today = capture.api()
    for name, parameters in RELEASED["api"].items():
        assert today[name][: len(parameters)] == parameters, name
        assert all(default != "<class 'inspect._empty'>" for _, _, default in today[name][len(parameters) :]), name


def test_the_api_keeps_its_results():
    today = json.loads(json.dumps(capture.api_results(FOLDER / "samples")))
    assert list(breaks(RELEASED["api_results"], today)) == []
