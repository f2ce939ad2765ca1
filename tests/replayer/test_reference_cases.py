"""Games from a separate implementation, each with its right answer."""

import json

import pytest

import ukarec


@pytest.mark.parametrize("name", ["legal", "faults", "house-rules"])
def test_every_reference_game_gives_its_expected_result(run, shared, name):
    path = shared / "cases" / f"{name}.jsonl"
    expected = [json.loads(line)["extra"]["expect"] for line in path.read_text("utf-8").splitlines()]
    verdicts = run("validate", path, "--format", "json").rows()
    assert len(verdicts) == len(expected) > 0
    for verdict, expect in zip(verdicts, expected, strict=True):
        if first := expect.get("first_error"):
            error = next(finding for finding in verdict["findings"] if finding["severity"] == "error")
            verdict["first_error"] = {key: error.get(key) for key in first}
        assert {key: verdict[key] for key in expect} == expect, verdict


@pytest.mark.parametrize("name", ["legal", "house-rules"])
def test_legal_reference_games_keep_their_points_with_no_unseen_card_and_no_written_score(shared, name):
    for game in ukarec.read(shared / "cases" / f"{name}.jsonl"):
        game.final_score = None
        for hand in game.hands:
            hand.deal, hand.kitty, hand.points = {}, [], None
            hand.moves = [move for move in hand.moves if move.split()[1] not in ("discard", "give")]
        replay = ukarec.replay(game)
        assert (replay.findings, replay.points) == ([], game.extra["expect"]["points"])
