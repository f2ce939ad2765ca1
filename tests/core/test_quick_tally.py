"""`validate` vouches for a plainly sound game without replaying it. It must never differ from the full replay."""

import json
import re
from random import Random
from unittest import mock

import pytest

import ukarec
from ukarec import Rules
from ukarec.formats.usual import read_usual
from ukarec.replayer.screen import tally_if_plainly_sound

RULE_SETS = [
    Rules.of("uka"),
    Rules.of("euchre", all_pass="redeal_same", deals=3),
    Rules.of("british", target=3, loner_lead="left_of_loner"),
    Rules.of("euchre", target=3, partners_best=True, farmer="mixed", no_face_redeal="on_claim"),
    Rules.of("euchre", target=3, call_needs="natural", dealer_exempt=False, score=[-2, -2, 0, 1, 1, 2]),
]


def slipped(text, random):
    """The record with one word changed for another of its kind, or one key repeated, or one value made odd."""
    kind = random.choice(
        [r"\b[789TJQKA][CDHS]\b", r"\b[NESW]\b", r"(?<=:)\d+", r'"[NESW] [a-z]+[^"]*",', r'"\w+":[^,{\[}]+,']
    )
    matches = list(re.finditer(kind, text))
    one, other = random.choice(matches), random.choice(matches)[0]
    new = random.choice([other, other, other, "", one[0] * 2, *(["1.0", "true"] if other.isdigit() else [])])
    return text[: one.start()] + new + text[one.end() :]


@pytest.mark.parametrize("rules", RULE_SETS, ids=str)
@pytest.mark.parametrize("onlooker", [False, True])
def test_the_quick_tally_gives_what_the_full_replay_gives(run, tmp_path, rules, onlooker):
    random, path = Random(1), tmp_path / "games.jsonl"
    games = ukarec.dumps(ukarec.simulate(rules, 8, players="random", onlooker=onlooker), "jsonl").splitlines()
    lines = [*games, *(slipped(random.choice(games), random) for _ in range(80))]
    path.write_text("\n".join(lines), "utf-8")
    vouched = [line for line in lines if (usual := read_usual(line)) and tally_if_plainly_sound(*usual)]
    with mock.patch("ukarec.replayer.other_rules.rules_that_fit", return_value=[]):
        quick = run("validate", path, "--format", "json").stdout
        with mock.patch("ukarec.cli.verdicts.read_usual", return_value=None):
            full = run("validate", path, "--format", "json").stdout
    assert quick == full
    assert vouched
    assert not all(json.loads(line)["valid"] for line in full.splitlines())
