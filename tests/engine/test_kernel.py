"""The kernel gives the same answers compiled or not, and a compiled module never stands in for an edited source."""

import os
import runpy
import shutil
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from random import Random

import pytest

from tests.support import brute_force
from tests.support.required import do_without
from ukarec import Rules
from ukarec.engine import kernel
from ukarec.engine.auction import assume_contract, open_auction
from ukarec.engine.play import seating_of
from ukarec.engine.solver import Solver
from ukarec.engine.table import table_for
from ukarec.model.cards import INDEX, mask_of

ANSWERS = """
import ukarec
from ukarec.engine.kernel import search, habits, trials
print({module.__file__.endswith(".py") for module in (search, habits, trials)})
for rules in ("uka", "british", "cutthroat", ukarec.Rules.of("euchre", no_trump=True, all_pass="stick")):
    [game] = ukarec.simulate(rules, players="random")
    print([ukarec.solve(hand) for hand in ukarec.replay(game).hands])
from ukarec.app.judging.reviewing import review
[game] = ukarec.simulate(ukarec.Rules.of("british", deck=32), onlooker=True)
print(review(game, hand=1, samples=8), review(game, hand=2, samples=8))
"""


def answers(pure):
    environment = os.environ | {kernel.PURE_PYTHON: pure}
    done = subprocess.run([sys.executable, "-c", ANSWERS], env=environment, check=True, capture_output=True, text=True)
    return done.stdout.splitlines()


def test_compiled_and_plain_give_the_same_answers():
    if not os.path.isdir(kernel.build_folder()):
        do_without("the solver is not compiled")
    compiled, plain = answers(""), answers("1")
    assert (compiled[0], plain[0]) == ("{False}", "{True}")
    assert compiled[1:] == plain[1:]


@pytest.mark.parametrize("edited", ["search.py", "search.pxd", "trials.py"])
def test_an_edit_sets_the_compiled_modules_aside(tmp_path, monkeypatch, edited):
    monkeypatch.delenv(kernel.PURE_PYTHON, raising=False)
    copy = shutil.copytree(Path(kernel.__file__).parent, tmp_path / "kernel", ignore=shutil.ignore_patterns("_c*"))

    def loaded():
        return runpy.run_path(str(copy / "__init__.py"), {"__path__": []})

    assert loaded()["DESCRIPTION"] == "plain Python solver: it was not compiled at install"
    (built := Path(loaded()["build_folder"]())).mkdir(parents=True)
    for name in kernel.typed_modules():
        (built / (name + EXTENSION_SUFFIXES[0])).touch()
    assert (loaded()["DESCRIPTION"], loaded()["__path__"]) == ("compiled solver", [str(built)])
    with open(copy / edited, "a", encoding="utf-8") as source:
        source.write("# edited\n")
    assert "compiled from another source" in loaded()["DESCRIPTION"]
    assert loaded()["__path__"] == []


def test_without_its_sources_the_kernel_does_not_claim_to_be_compiled(tmp_path, monkeypatch):
    monkeypatch.delenv(kernel.PURE_PYTHON, raising=False)
    copy = shutil.copy(kernel.__file__, tmp_path)
    assert runpy.run_path(copy, {"__path__": []})["DESCRIPTION"].startswith("plain Python solver")


@pytest.mark.parametrize("seed", range(30))
def test_a_card_played_before_its_turn_stands(seed):
    cards = Random(seed).sample(brute_force.deck(), 12)
    north, east, south, west = (cards[start : start + 3] for start in range(0, 12, 3))
    trick = [(0, north.pop()), (2, south.pop())]

    def after(easts, wests):
        rest = {0: north, 1: [c for c in east if c != easts], 2: south, 3: [c for c in west if c != wests]}
        return brute_force.minimax(rest, 0, [*trick, (1, easts), (3, wests)], "H", (1, 3))

    best = max(after(e, w) for e in brute_force.legal(east, trick, "H") for w in brute_force.legal(west, trick, "H"))
    solver = Solver(seating_of(assume_contract(open_auction(table_for(Rules.of("euchre")), 3, None), "H", 1)))
    position = list(map(mask_of, (north, east, south, west))), 0, [(seat, INDEX[card]) for seat, card in trick]
    assert solver.turn(*position) == 1
    assert solver.value(*position) == best == max(solver.card_values(*position).values())
