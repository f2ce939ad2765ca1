"""What a table can enter, and what the archive then holds."""

import pytest

from tests.support.night import Evening, words_of
from ukarec.app.night.outcomes import HandResult, as_chosen, lone_defences, outcomes, with_outcome
from ukarec.model.record import Game, Hand, Player, Summary
from ukarec.model.rules import PRESETS, Rules
from ukarec.replayer.game import Replay

ODD_RULES = [Rules.of("euchre", score=[-3, -2, -1, 0, 1, 1]), Rules.of("six-handed", defend_alone="vs_loner")]


@pytest.mark.parametrize("rules", [*map(Rules.of, PRESETS), *ODD_RULES], ids=str)
def test_every_button_scores_as_each_count_of_tricks_that_it_stands_for(rules):
    def played(hand):
        return Replay(Game(rules=rules, players=dict.fromkeys(rules.seats), hands=[hand]))

    maker = rules.seats[1]
    for alone in (False, True)[: 1 + (rules.players > 3)]:
        assert [tricks for one in outcomes(rules, alone) for tricks in one.tricks] == list(range(6))
        for one in (*outcomes(rules, alone), *lone_defences(rules, alone)[:1]):
            result = HandResult(maker=maker, alone=alone, went=one.key)
            entered = played(with_outcome(rules, Hand(), result))
            assert entered.findings == []
            for tricks in one.tricks:
                exact = Summary(maker=maker, alone=alone, tricks=tricks, lone_defender=one.lone_defender)
                assert entered.score == played(Hand(summary=exact)).score
            if one.value != 1:
                assert as_chosen(entered.hands[0]) == result


def test_tricks_that_were_not_asked_for_are_not_recorded(evening):
    evening.seat()
    hand = evening.enter("add", maker="E", went="3").game.hands[0]
    assert (hand.summary.tricks, hand.summary.trump, hand.points) == (None, None, {"NS": 0, "EW": 1})


@pytest.mark.parametrize("preset", PRESETS)
def test_a_game_under_any_preset_ends_as_a_valid_game_in_the_archive(tmp_path, preset):
    evening = Evening(tmp_path / "club.db", preset)
    card = evening.seat()
    seats = card.game.rules.seats
    while not card.replay.finished:
        assert evening.stored() == []
        assert evening.client.get(f"{evening.tables[1]}/night/1/table/1").status_code == 200
        card = evening.enter("add", maker=seats[0], went="5")
    [stored] = evening.stored()
    assert (stored.findings, stored.winner) == ([], card.game.rules.sides[0])
    assert [hand.dealer for hand in stored.hands] == [seats[n % len(seats)] for n in range(len(stored.hands))]
    assert (stored.game.date, stored.game.event, stored.game.table) == ("2026-03-13", "Friday", 1)


def test_the_deal_after_a_misdeal_and_after_a_removed_hand(evening):
    evening.seat()
    for fields in ({"went": "misdeal_again"}, {"went": "misdeal"}, *[{"maker": "N", "went": "3"}] * 2):
        card = evening.enter("add", **fields)
    assert [card.dealer_of(n) for n in range(1, 6)] == list("NNESW")
    card = evening.enter("remove", hand=3)
    assert ([card.dealer_of(n) for n in range(1, 5)], card.replay.findings) == (list("NNES"), [])


def test_correcting_the_last_hand_reopens_the_game_as_a_revision(evening):
    evening.seat()
    evening.win()
    card = evening.enter("correct", hand=3, maker="N", alone="yes", went="alone0")
    [stored] = evening.stored()
    assert (card.state, card.revision, stored.score) == ("playing", 2, {"NS": 8, "EW": 4})


@pytest.mark.parametrize(
    ("scores", "field", "words"),
    [
        (("10", "ten"), "score_EW", "whole number"),
        (("10", "10"), "score_NS", "both cannot"),
        (("7", "5"), "ending", "time"),
    ],
)
def test_a_final_score_that_cannot_be_is_refused_beside_its_field(evening, scores, field, words):
    evening.seat()
    refusal = evening.attempt("end", score_NS=scores[0], score_EW=scores[1], ending="played").json
    assert refusal["field"] == field
    assert words in refusal["error"]


def test_a_final_score_after_some_hands_leaves_a_gap_that_can_be_taken_back(evening):
    evening.seat()
    evening.enter("add", maker="N", went="5")
    evening.enter("end", score_NS=10, score_EW=6, ending="played")
    [stored] = evening.stored()
    assert (stored.valid, stored.score, stored.game.hands[-1].gap) == (True, {"NS": 10, "EW": 6}, True)
    assert evening.enter("reopen").replay.score == {"NS": 3, "EW": 0}


def test_a_game_called_on_time_goes_to_the_leader_after_a_correction_too(evening):
    evening.seat()
    evening.enter("add", maker="N", went="5")
    assert evening.enter("end", score_NS=3, score_EW=0, ending="time").replay.winner == "NS"
    evening.enter("correct", hand=1, maker="N", went="0")
    [stored] = evening.stored()
    assert (stored.winner, stored.findings) == ("EW", [])


SWAPPED = {"player_N": "Aroha", "player_E": "Hēmi", "player_S": "Ben", "player_W": "Tui"}


@pytest.mark.parametrize(
    ("follow", "makers", "score"),
    [("players", ["Ben", "Tui"], {"NS": 5, "EW": 0}), ("seats", ["Hēmi", "Tui"], {"NS": 2, "EW": 3})],
)
def test_wrong_seats_are_put_right(evening, follow, makers, score):
    evening.seat()
    evening.enter("add", maker="E", went="5")
    evening.enter("add", maker="W", went="0")
    card = evening.enter("seats", follow=follow, **SWAPPED)
    assert [card.game.player_name(hand.maker) for hand in card.replay.hands] == makers
    assert (card.replay.score, card.replay.findings) == (score, [])


def test_a_sides_score_cannot_follow_partners_who_part(evening):
    evening.seat()
    evening.enter("end", score_NS=10, score_EW=6, ending="played")
    assert evening.attempt("seats", follow="players", **SWAPPED).json["field"] == "follow"


def test_guests_and_new_members(evening):
    typed = {"player_N": " guest", "name_N": "Ben", "player_E": " new", "name_E": " ben ", "player_S": " new"}
    assert evening.attempt("start", game=1, name_S="Kiri", player_W="Ben", **typed).json["field"] == "player_W"
    players = evening.enter("start", game=1, name_S="Kiri", player_W="Mere", **typed).game.players
    assert list(players.values()) == [Player(name="Ben", guest=True), "Ben", "Kiri", "Mere"]
    assert "Kiri" in words_of(evening.client.get(f"{evening.tables[2]}/night/1/table/2/start"))


def test_after_an_opponent_confirms_only_the_secretary_changes_it_and_a_changed_result_is_unconfirmed(evening):
    evening.seat()
    evening.win()
    assert evening.attempt("confirm", seat="S").status_code == 422
    assert evening.enter("confirm", seat="E").confirmed_by == "Ben"
    change = {"hand": 1, "maker": "N", "went": "5"}
    for root in (evening.tables[1], evening.referee):
        assert "only the secretary" in evening.attempt("correct", by=root, **change).json["error"]
    assert evening.enter("dealer", by=evening.secretary, hand=1, dealer="E").state == "confirmed"
    card = evening.enter("correct", by=evening.secretary, **change)
    assert (card.state, evening.stored()[0].score) == ("finished", {"NS": 11, "EW": 0})


def test_an_illegal_bid_stands_and_one_that_cannot_be_followed_does_not(evening):
    evening.seat()
    evening.enter("turn_up", hand=1, card="JS")
    assert "before trump was made" in evening.attempt("move", hand=1, card="9D").json["error"]
    card = evening.enter("move", hand=1, move="order", seat="W", alone="yes")
    assert (card.game.hands[0].moves, [one.code for one in card.replay.findings]) == (
        ["W order alone"],
        ["out_of_turn"],
    )
    evening.enter("move", hand=1, verb="discard", card="QD")
    evening.enter("move", hand=1, card="9D")
    card = evening.enter("change_card", hand=1, place=2, card="9H")
    assert card.game.hands[0].moves[1:] == ["N discard QD", "S play 9H"]
    card = evening.enter("add", maker="W", alone="yes", went="alone5")
    assert (len(card.game.hands), len(card.game.hands[0].moves), card.replay.score) == (1, 3, {"NS": 0, "EW": 4})


def test_only_a_referee_rules_and_the_table_cannot_undo_it(evening):
    evening.seat()
    evening.enter("add", maker="N", went="5")
    ruling = {"hand": 1, "points_NS": 0, "points_EW": 2}
    assert evening.attempt("rule", **ruling).status_code == 409
    assert evening.enter("rule", by=evening.referee, **ruling).replay.score == {"NS": 0, "EW": 2}
    for hand in ("1", "01", " 1"):
        assert evening.attempt("remove", hand=hand).status_code == 409


def test_six_players_have_rulings_but_no_cards(tmp_path):
    evening = Evening(tmp_path / "club.db", "six-handed")
    evening.seat()
    assert "Six-handed" in evening.attempt("turn_up", hand=1, card="JS").json["error"]
    assert "Record the ruling" in evening.client.get(f"{evening.referee}/night/1/table/1/game/1/dispute").text
    card = evening.enter("rule", by=evening.referee, hand=1, points_135=0, points_246=2)
    assert (card.replay.score, card.dealer_of(2)) == ({"135": 0, "246": 2}, "2")
