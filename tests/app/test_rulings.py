"""Rulings, with no terminal."""

import pytest

import ukarec
from ukarec.app.judging.rulings import RulingRequest, rule


@pytest.fixture
def replay(samples):
    return ukarec.replay(next(ukarec.read(samples / "disputed.json")))


def test_a_ruling_is_added_to_a_copy_and_leaves_the_moves(replay):
    ruled = rule(replay, RulingRequest(1, "EW=2", by="Pat")).game.hands[0]
    assert (ruled.ruling.points, ruled.ruling.by) == ({"NS": 0, "EW": 2}, "Pat")
    assert ruled.model_copy(update={"ruling": None}) == replay.game.hands[0]


def test_a_ruling_is_replaced_only_on_request(replay):
    again = ukarec.replay(rule(replay, RulingRequest(1, "0-2")).game)
    with pytest.raises(ukarec.UkarecError) as refusal:
        rule(again, RulingRequest(1, "1-0"))
    assert refusal.value.suggestion.setting == "replace"
    assert rule(again, RulingRequest(1, "1-0", replacing=True)).game.hands[0].ruling.points == {"NS": 1, "EW": 0}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"hand": 0}, "no hand 0"),
        ({"moves": [0]}, "no move 0"),
        ({"points": "x"}, "not points"),
        ({"by": "x" * 9999}, "limit"),
    ],
)
def test_a_bad_request_is_refused_without_naming_a_flag(replay, change, cause):
    with pytest.raises(ukarec.UkarecError, match=cause) as refusal:
        rule(replay, RulingRequest(1, "0-2")._replace(**change))
    assert "--" not in str(refusal.value)
