"""Checking gives the same verdicts however the games arrive, and in however many processes."""

import gzip
import json
from concurrent import futures

import pytest

import ukarec
from tests.support.worked import record
from ukarec.app.reading import checking
from ukarec.app.reading.sources import Input
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import Suggestion

SOUND = ukarec.dumps(ukarec.simulate("uka", 3), "jsonl")
FAULTY = json.dumps(
    record({"dealer": "N", "turn_up": "9H", "moves": ["S pass"]}, players={key: {"name": "A"} for key in "NESW"})
)
# Two records on one line throw out any numbering by lines.
LINES = f"{SOUND}{FAULTY}{FAULTY}\n{SOUND[:70]}\n" * 4


@pytest.fixture
def pools(monkeypatch):
    """The size of each pool that is started, on a machine of two cores where a little input is large."""
    started, real = [], futures.ProcessPoolExecutor
    monkeypatch.setattr(futures, "ProcessPoolExecutor", lambda jobs, **rest: started.append(jobs) or real(jobs, **rest))
    monkeypatch.setattr(checking, "usable_cores", lambda: 2)
    monkeypatch.setattr(checking, "_CHUNK_CHARACTERS", 2_000)
    monkeypatch.setattr(checking, "_CHUNKS_WORTH_A_POOL", 4)
    return started


def verdicts(data, jobs=None):
    return list(checking.check_input(Input("games", data=data), ReadOptions(), jobs))


@pytest.mark.parametrize("data", [LINES.encode(), gzip.compress(LINES.encode())[:-6]], ids=["plain", "damaged gzip"])
def test_large_input_uses_all_cores_unless_told_otherwise(pools, data):
    alone = verdicts(data, jobs=1)
    assert pools == []
    assert verdicts(data) == alone
    assert pools == [2]
    assert [verdict.number for verdict in alone[:24]] == list(range(1, 25))
    assert [not verdict.outcome.errors for verdict in alone[:6]] == [True] * 3 + [False] * 3


def test_a_pipe_uses_all_cores_too(pools, run):
    assert run("validate", "-", input=LINES).stderr == "24 games: 12 valid, 12 with errors.\n"
    assert pools == [2]


def test_small_input_starts_no_pool(pools):
    assert len(verdicts(SOUND.encode(), jobs=2)) == 3
    assert pools == []


def test_a_suggested_setting_is_data_that_the_command_line_words(run):
    [finding] = verdicts(b"Nothing like a game")[0].outcome.findings
    assert finding.suggestion == Suggestion("column")
    assert "--" not in finding.message
    [row] = run("validate", "-", "--format", "json", input="Nothing like a game").rows()
    assert "--column" in row["findings"][0]["message"]
