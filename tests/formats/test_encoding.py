"""Text comes back as it was written, in every encoding that ukarec reads."""

import gzip
import io
import json

import pytest

from tests.support.worked import record
from ukarec.formats.source import Source

ENCODINGS = ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
TEXTS = [
    "Zoë,Ann\n",
    "target = 11\n",
    "Pair 1,Pair 2,Score\nJosé & Zoë,Cy & Di,10–7",
    "Players: Hēmi, Tūī, 李明, Māia\n",
    "Players: Ann, Bob, Cy, Di\nHand 1, dealer Ann\nJ♥ 10♠ ♦♣ ♥♥♥ “!!” …\n",
    '{"notes": "<meta charset=cp1252> Hēmi"}',
    "Notes: " * 18 + "a" + "😀 b😀😀\n",
    "plain\n" * 20_000 + "Zoë\n",
    "Notes: " * 19 + "ē♥😀" * 30_000,
]


def texts_of(data):
    return {Source("", io.BytesIO(data)).text(), Source("", io.BytesIO(gzip.compress(data))).stream().read()}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_survives(encoding):
    held = [text for text in TEXTS if text.encode(encoding, "replace").decode(encoding) == text]
    assert [text[:40] for text in held if texts_of(text.encode(encoding)) != {text}] == []


def test_lines_added_in_another_encoding_keep_their_letters():
    assert texts_of("Hēmi\n".encode() + "Zoë’s\n".encode("cp1252") + b"\x81") == {"Hēmi\nZoë’s\n\x81"}


@pytest.mark.parametrize(
    "text", ["Pair 1,Pair 2,Score\nAnn & Bob\0,Cy & Di,10-7\n", '{"id": "Hēmi"}\n' * 9 + "\0" * 500]
)
def test_zero_bytes_left_by_a_crash_do_not_change_the_encoding(text):
    assert texts_of(text.encode()) == {text}


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_strict_insists_on_utf8(run, tmp_path, encoding):
    path = tmp_path / "game.json"
    path.write_text(json.dumps(record(event="Café"), ensure_ascii=False), encoding)
    assert run("validate", path).exit_code == 0
    strict = run("validate", path, "--strict")
    assert (strict.exit_code, "as UTF-8" in strict.stdout) == ((0, False) if "8" in encoding else (1, True))


@pytest.mark.parametrize("before", [1, 900])
def test_strict_names_the_first_line_that_is_not_utf8_and_checks_those_before_it(run, tmp_path, before):
    path, line = tmp_path / "games.jsonl", json.dumps(record(event="Café"), ensure_ascii=False) + "\n"
    path.write_bytes(line.encode() * before + line.encode("cp1252"))
    *good, bad = run("validate", path, "--strict", "--format", "json").rows()
    assert [game["valid"] for game in good] == [True] * before
    assert [(finding["code"], finding["line"]) for finding in bad["findings"]] == [("malformed", before + 1)]
