"""The public Python API."""

import dataclasses
import json
import subprocess
import sys

import pytest

import ukarec
from tests.support.worked import DEAL, FOUR_TRICKS, LONE, NAMES, ORDERED, TRICKS, dealt, moves, record, replayed, seen


def last_step(hand, **rules):
    return replayed(hand, rules={"preset": "euchre", **rules}).hands[0].steps()[-1]


def test_every_public_name_is_there_and_documented():
    assert [name for name in ukarec.__all__ if not getattr(ukarec, name).__doc__] == []
    with pytest.raises(AttributeError):
        _ = ukarec.nothing


@pytest.mark.parametrize("name", ["game.json", "game.jsonl.gz"])
def test_build_write_read_and_replay_a_game(tmp_path, name):
    hand = ukarec.Hand(dealer="N", turn_up="9h", moves=moves(FOUR_TRICKS), summary=ukarec.Summary(tricks=4))
    game = ukarec.Game(rules="uka", players=NAMES | {"N": ukarec.Player(name="Nina", id="7")}, hands=[hand])
    ukarec.write(game, tmp_path / name)
    assert list(ukarec.read(tmp_path / name)) == [game]
    replay = ukarec.replay(game)
    assert (replay.valid, replay.score, replay.hands[0].trick_winners) == (True, {"NS": 1, "EW": 0}, list("ENNSN"))
    assert [step.text for step in replay.steps()] == [None, *hand.moves]


def test_read_raises_at_an_unreadable_game_and_scan_goes_on(tmp_path):
    path, line = tmp_path / "games.jsonl", json.dumps(record(dealt("E order")))
    path.write_text(f"{line}\n{line[:50]}\n{line}\n")
    assert [entry.game is not None for entry in ukarec.scan(path)] == [True, False, True]
    with pytest.raises(ukarec.UkarecError, match=r"games\.jsonl, line 2: Not valid JSON"):
        list(ukarec.read(path))


def test_write_needs_to_know_the_format(tmp_path):
    with pytest.raises(ukarec.UkarecError, match="format="):
        ukarec.write([], tmp_path / "games.xyz")
    assert list(tmp_path.iterdir()) == []


def test_steps_are_snapshots():
    first, *_, last = replayed(dealt(FOUR_TRICKS)).steps()
    assert (len(first.cards["N"]), len(last.cards["N"])) == (5, 0)
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.move = 1


def test_an_unseen_discard_leaves_the_dealers_cards_in_doubt():
    step = last_step(dealt(f"E pass, S order, {TRICKS[0]}"))
    assert {held.card: held.status for held in step.cards["N"]} == {
        "9H": "recorded", "JH": "maybe", "AH": "maybe", "KH": "maybe", "9C": "maybe",
    }  # fmt: skip


def test_legal_moves_with_unknown_cards_are_those_not_ruled_out():
    legal = last_step(seen(f"{ORDERED}, E AS")).legal_moves()
    assert len(legal) == 24 - len(["9H", "9C", "AS"])
    assert {"S play 9H", "S play 9C", "S play AS"}.isdisjoint(legal)


def test_legal_moves_use_what_later_cards_show():
    steps = replayed(seen(FOUR_TRICKS)).hands[0].steps()
    assert sorted(steps[5].legal_moves()) == ["W play JS", "W play QS"]
    assert steps[-1].legal_moves() == []


def test_legal_moves_offer_the_house_rules():
    legal = set(last_step(dealt(LONE), partners_best=True, defend_alone="vs_loner").legal_moves())
    assert legal == {
        "E defend alone", "W defend alone",
        *(f"S give {card}" for card in DEAL["S"]), *(f"E play {card}" for card in DEAL["E"]),
    }  # fmt: skip


def test_a_game_changed_after_it_was_built_is_tidied_or_refused(tmp_path):
    game = ukarec.Game(rules="euchre", players=NAMES, hands=[ukarec.Hand()])
    hand = game.hands[0]
    hand.dealer, hand.turn_up, hand.points = "north", "10h", {"ns": 1}
    assert json.loads(ukarec.dumps(game))["hands"] == [{"dealer": "N", "turn_up": "TH", "points": {"NS": 1}}]
    assert repr(ukarec.replay(game)) == "<Replay hands=1 score={'NS': 1, 'EW': 0} valid=True finished=False>"
    hand.moves.append("E shuffle")
    with pytest.raises(ValueError, match='"E shuffle" is not a move') as refusal:
        ukarec.write(game, tmp_path / "game.ndjson")
    assert "N pass" not in str(refusal.value)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("function", [ukarec.replay, ukarec.dumps])
def test_plain_data_in_place_of_a_game_is_explained(function):
    with pytest.raises(TypeError, match=r"Expected a ukarec\.Game, not dict"):
        function(record(dealt("E order")))


def test_extra_refuses_keys_that_json_would_change():
    with pytest.raises(ValueError, match="key that is not text"):
        ukarec.Hand(extra={"weights": {1: 0.5, "1": 0.7}})


def test_importing_the_package_loads_no_renderer_and_a_step_still_draws_itself():
    code = """
import sys, ukarec
assert not {"pydantic", "jinja2", "ukarec.render", "ukarec.replayer.steps"} & set(sys.modules)
[game] = ukarec.simulate("euchre")
step = next(ukarec.replay(game).steps())
assert "ukarec.render" not in sys.modules
print("<svg" in step._repr_html_())
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "True\n"
