"""What must hold of every game under every combination of rules. Each test takes a seed and nothing else."""

import json
from random import Random
from unittest import mock

import pytest

import ukarec
from tests.support.random_records import garbled, random_game, random_rules, with_things_hidden
from ukarec.analysis.validation import check
from ukarec.engine.play import Play
from ukarec.model.cards import MASK
from ukarec.render.replay_text import game_lines, step_lines
from ukarec.render.terminal import Style
from ukarec.replayer.other_rules import rules_that_fit
from ukarec.simulator.games import FAULTS


def seeds(count):
    return pytest.mark.parametrize("seed", range(count))


def replayed(record):
    return ukarec.replay(ukarec.Game.model_validate(record))


def story(replay, number=None):
    """Enough to reproduce a failure."""
    number = number or next((finding.hand for finding in replay.findings), None)
    record = replay.game.to_dict()
    shown = record["hands"][number - 1] if number else [hand.points for hand in replay.hands]
    return f"{[finding.message for finding in replay.findings]} {replay.game.rules} {json.dumps(shown)}"


def any_record(random):
    replay = ukarec.replay(random_game(random))
    return with_things_hidden(random, replay) if random.random() < 0.5 else replay.game.to_dict()


@seeds(20)
def test_a_simulated_game_is_valid_and_every_move_is_listed_as_legal(seed):
    game = random_game(Random(seed))
    replay = ukarec.replay(game)
    assert not replay.findings, story(replay)
    assert (replay.finished, replay.score) == (True, game.final_score)
    assert [hand.computed_points for hand in replay.hands] == [hand.points for hand in game.hands]
    for step, move in zip(replay.hands[0].steps(), game.hands[0].moves, strict=False):
        assert move in step.legal_moves(), f"{move} {story(replay, 1)}"


@seeds(40)
def test_hiding_or_cutting_anything_never_gives_a_finding_or_other_points(seed):
    random = Random(seed)
    whole = ukarec.replay(random_game(random))
    for _ in range(3):
        replay = replayed(with_things_hidden(random, whole))
        for hand, truth in zip(replay.hands, whole.hands, strict=False):
            if truth.record.moves and not is_told(hand, truth):
                break
            assert not hand.findings, story(replay, hand.number)
            assert hand.points in (None, truth.points), f"points {story(replay, hand.number)}"
        else:
            assert not replay.findings, story(replay)


def is_told(hand, truth):
    """False for a lone hand whose record counts its tricks without saying that it was one, and so means it was not."""
    untold = (truth.alone and not hand.auction.alone) or truth.lone_defender != hand.lone_defender
    return not (untold and hand.computed_points not in (None, truth.points))


@seeds(10)
def test_what_is_deduced_from_a_partial_record_is_true(seed):
    random = Random(seed)
    whole = ukarec.replay(random_game(random))
    replay = replayed(with_things_hidden(random, whole))
    for hand, truth in zip(replay.hands, whole.hands, strict=False):
        where = story(replay, hand.number)
        for fact in ("maker", "trump", "lone_defender", "maker_tricks"):
            assert getattr(hand, fact) in (None, getattr(truth, fact)), f"{fact} {where}"
        for winner, true_winner in zip(hand.trick_winners, truth.trick_winners, strict=False):
            assert winner in (None, true_winner), f"winner {where}"
        steps = hand.steps()
        for seat, cards in steps[0].cards.items() if steps and hand.auction.round else ():
            deduced = {held.card for held in cards if held.status == "deduced"}
            assert deduced <= set(truth.record.deal[seat]), f"deal {seat} {deduced} {where}"
        plays = [move for move in truth.record.moves if " play " in move]
        before_plays = [
            step for step, move in zip(steps, hand.record.moves, strict=False) if " play " in move and step.trick
        ]
        for step, move in zip(before_plays, plays[1:], strict=False):
            assert move in step.legal_moves(), f"legal {move} {where}"
            played = step.table[-1]
            assert any(MASK[played.card] & MASK[move[-2:]] for move in plays if move[0] == played.seat), where


@seeds(2 * len(FAULTS))
def test_a_planted_fault_is_the_only_finding_and_is_where_it_was_planted(seed):
    random, fault = Random(seed), FAULTS[seed % len(FAULTS)]
    needs = {
        "sitting_out": {"players": 4, "go_alone": True},
        "call_without_suit": {"call_needs": random.choice(["natural", "natural_or_left"])},
        "turned_down_suit": {"name_turned_down": False},
        "dealer_must_call": {"all_pass": random.choice(["stick", "pick_up", "name_or_pick_up"])},
        "turn_up_discarded": {"discard_turn_up": False},
        "redeal_required": {"no_face_redeal": "automatic"},
        "card_not_in_deck": {"joker": False},
    }
    rules = random_rules(random).changed(**needs.get(fault, {}))
    game = random_game(random, rules, fault=fault, onlooker=random.random() < 0.5)
    replay, planted = ukarec.replay(game), game.extra["simulated"]["planted"]
    found = [(finding.code, finding.hand, finding.move, finding.severity) for finding in replay.findings]
    expected = [(fault, planted.get("hand"), planted.get("move"), "error")]
    assert found == expected, f"{planted} {story(replay, planted.get('hand'))}"


@seeds(40)
def test_the_first_check_and_the_one_pass_play_agree_with_the_full_examination(seed):
    random = Random(seed)
    record = any_record(random)
    game = ukarec.Game.model_validate(garbled(random, record) if random.random() < 0.8 else record)
    quick = ukarec.replay(game)
    with (
        mock.patch("ukarec.replayer.hand.is_plainly_sound", return_value=False),
        mock.patch.object(Play, "play_in_order", return_value=None),
    ):
        slow = ukarec.replay(game)
    for fast, full in zip(quick.hands, slow.hands, strict=True):
        verdicts = [(hand.findings, hand.points, hand.trick_winners) for hand in (fast, full)]
        assert verdicts[0] == verdicts[1], f"{[f.message for f in fast.findings]} {story(slow, full.number)}"


@seeds(12)
def test_no_well_formed_record_makes_replay_or_its_views_raise(seed):
    random = Random(seed)
    game = ukarec.Game.model_validate(garbled(random, any_record(random)))
    checked = check(ukarec.Entry(game))
    replay = checked.replay
    assert len(replay.points) == len(game.hands)
    assert all(finding.message.endswith(".") and "{" not in finding.message for finding in checked.findings)
    assert "Rules:" in "\n".join(game_lines(checked, replay.hands, {}, Style()))
    for hand in replay.hands:
        assert hand.outcome in (None, "made", "march", "euchred", "thrown_in", "redeal", "misdeal")
        steps = hand.steps()
        for step in [*random.sample(steps, min(3, len(steps))), *steps[-1:]]:
            assert all(move[0] in game.rules.seats for move in step.legal_moves())
            assert json.loads(json.dumps(step.to_dict()))["move"] == step.move
            assert next(step_lines(hand, step, {}, Style())).startswith(f"Hand {hand.number}")
    for other in rules_that_fit(replay):
        assert ukarec.replay(game.model_copy(update={"rules": other.rules})).valid
    assert ukarec.loads(ukarec.dumps(game)) == [game]
