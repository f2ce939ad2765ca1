from statistics import correlation, fmean

import pytest

import ukarec
from tests.support.worked import NAMES, dealt
from ukarec import Rules
from ukarec.analysis.review.chances import Chances, Outcomes, chances_under, game_chances, simulated_outcomes
from ukarec.analysis.review.luck import luck_of
from ukarec.analysis.review.model import net_points
from ukarec.engine.table import table_for


def chances(scored, thrown_in=0, **rules):
    return Chances(table_for(Rules.of("euchre", **rules)), Outcomes(scored, thrown_in, "made-up hands"))


def test_chances_worked_on_paper():
    two = chances({1: 3, -1: 1}, target=2)
    assert two.of_dealers(1, 1) == 0.75
    assert two.of_dealers(1, 0) == 0.75 + 0.25 * 0.25
    assert two.of_dealers(0, 1) == 0.75 * 0.25
    assert two.of_dealers(0, 0) == 0.75 * (1 - 0.1875) + 0.25 * (1 - 0.8125)


def test_a_hand_thrown_in_passes_the_deal_only_if_the_rules_say_so():
    # The dealers win half the hands and lose none: w = 1/2 + (1 - w)/2.
    assert chances({1: 1}, 1, target=1).of_dealers(0, 0) == pytest.approx(2 / 3)
    assert chances({1: 1}, 1, target=1, all_pass="redeal_same").of_dealers(0, 0) == 1


def test_in_a_game_of_so_many_deals_a_draw_is_half_a_win():
    last = chances({1: 3, -1: 1}, deals=4)
    assert last.of_dealers(5, 6, hands_played=3) == 0.75 / 2
    assert last.of_dealers(9, 2, hands_played=3) == 1


@pytest.mark.parametrize("preset", ["uka", "euchre", "british", "two-handed"])
def test_a_point_always_helps(preset):
    win = {(chance.dealers, chance.others): chance.win for chance in chances_under(Rules.of(preset)).every_score()}
    assert len(win) == Rules.of(preset).target ** 2
    assert all(0 < win[ours, theirs] < win.get((ours + 1, theirs), 1) for ours, theirs in win)
    assert all(win[ours, theirs] > win.get((ours, theirs + 1), 0) for ours, theirs in win)


@pytest.mark.parametrize("rules", [Rules.of(target=100), Rules.of(deals=50)])
def test_the_longest_games_allowed_have_chances(rules):
    assert chances_under(rules).of_dealers(0, 0) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("rules", "why"),
    [
        (Rules.of("cutthroat"), "more than two sides"),
        (Rules.of("six-handed"), "six-handed"),
        (Rules.of(target=None), "never ends"),
        (Rules.of(target=101), "limit"),
        (Rules.of(score=[0] * 6), "scores nothing"),
    ],
)
def test_rules_with_no_chances_are_named(rules, why):
    with pytest.raises(ukarec.UkarecError, match=why):
        chances_under(rules)


def test_the_source_names_the_rules_that_it_leaves_out():
    assert "no use of farmer" in chances_under(Rules.of("euchre", farmer="mixed")).source


def test_a_games_chances_follow_the_score_to_the_result():
    replay = ukarec.replay(next(ukarec.simulate("uka")))
    found = game_chances(replay).before_hands
    assert len(found) == len(replay.hands) + 1
    assert found[-1][replay.winner] == 1
    for hand, chance in zip(replay.hands, found, strict=False):
        score, side = replay.score_before(hand.number), replay.game.rules.side_of(hand.dealer)
        expected = chances_under(replay.game.rules).of_dealers(score[side], sum(score.values()) - score[side])
        assert (chance[side], sum(chance.values())) == pytest.approx((expected, 1))


def test_chances_are_unknown_after_a_gap_and_even_with_no_dealer():
    hands = [{"points": {"NS": 1, "EW": 0}}, {"gap": True}, {"points": {"NS": 1, "EW": 0}}]
    found = game_chances(ukarec.replay(ukarec.Game(rules="uka", players=NAMES, hands=hands))).before_hands
    assert found[0] == pytest.approx({"NS": 0.5, "EW": 0.5})
    assert found[1]["NS"] > 0.5 and found[2:] == [None, None]


def test_the_luck_of_a_sure_four_points_is_four_less_the_mean():
    deal = {
        "N": ["JH", "JD", "AH", "KH", "9C"], "E": ["9S", "TS", "9D", "TD", "TC"],
        "S": ["QS", "KS", "QD", "KD", "QC"], "W": ["JS", "AS", "JC", "AD", "KC"],
    }  # fmt: skip
    game = ukarec.Game(rules="euchre", players=NAMES, hands=[dealt("", deal=deal, turn_up="QH")])
    luck = luck_of(ukarec.replay(game).hands[0], 1)
    assert luck["NS"] == -luck["EW"] == pytest.approx(4 - simulated_outcomes(game.rules).mean, abs=0.1)


@pytest.mark.parametrize("onlooker", [False, True])
def test_luck_explains_much_of_the_result_and_averages_nothing(onlooker):
    hands = [hand for game in ukarec.simulate("euchre", 8, onlooker=onlooker) for hand in ukarec.replay(game).hands]
    luck = [luck_of(hand, 1)["NS"] for hand in hands]
    assert correlation(luck, [net_points(hand.counted, 0) for hand in hands]) > 0.6
    assert abs(fmean(luck)) < 0.4
