"""A ruling stands, whoever sends what and in whatever order, and every view has one score."""

import re
from random import Random

import pytest

from tests.support.night import NAMES, words_of
from ukarec.analysis.audit.report import audit
from ukarec.app.games import editing
from ukarec.app.games.changes import changing
from ukarec.app.night.offline import scoring_data
from ukarec.app.night.scorecard import glances_of
from ukarec.archive import database, nights
from ukarec.archive.keys import Role

MADE, LONER = {"maker": "N", "went": "3"}, {"maker": "N", "alone": "yes", "went": "alone5"}
SWAPPED = {"player_N": "Ben", "player_E": "Aroha", "player_S": "Mere", "player_W": "Hēmi"}


def rule(evening, hand, ours, theirs):
    return evening.enter("rule", by=evening.referee, hand=hand, points_NS=ours, points_EW=theirs)


def scores_in_every_view(evening):
    card = evening.card()
    page = evening.client.get(f"{evening.tables[1]}/night/1/table/1").text
    views = {
        "card": card.replay.score,
        "page": dict(zip(("NS", "EW"), map(int, re.findall("<dd>(\\d+)</dd>", page)), strict=True)),
    }
    totals = audit(card.replay).totals
    views["audit"] = totals.get("ruled", totals["computed"]).score or card.replay.score
    with database.reading(evening.path) as archive:
        [glance] = glances_of(archive, 1)
    views["list"] = dict(zip(("NS", "EW"), glance.score, strict=True))
    if data := scoring_data(card, Role.TABLE):
        views["phone"] = dict(zip(("NS", "EW"), data["positions"][-1]["score"], strict=True))
    return views | {f"archive {at}": replay.score for at, replay in enumerate(evening.stored())}


def one_score(evening):
    views = scores_in_every_view(evening)
    assert all(score == views["card"] for score in views.values()), views
    return tuple(views["card"].values())


@pytest.mark.parametrize("change", ["ruling", "correction"])
def test_a_game_that_now_ends_at_an_earlier_hand_has_one_score(evening, change):
    evening.seat()
    theirs = LONER | {"maker": "E"}
    for hand in (LONER, theirs, theirs, MADE | {"maker": "E"}, MADE | {"went": "5"}):
        evening.enter("add", **hand)
    rule(evening, 4, 0, 3) if change == "ruling" else evening.enter("correct", hand=4, maker="E", went="5")
    assert (one_score(evening), len(evening.card().game.hands)) == ((4, 11), 5)
    assert "Not counted: the game was over" in words_of(evening.client.get(f"{evening.tables[1]}/night/1/table/1"))
    evening.enter("correct", by=evening.secretary, hand=1, **MADE)
    assert one_score(evening) == (1, 11)


@pytest.mark.parametrize(
    ("action", "fields"),
    [
        ("end", {"score_NS": 10, "score_EW": 0, "ending": "played"}),
        ("seats", SWAPPED | {"follow": "seats"}),
        ("seats", SWAPPED | {"follow": "players"}),
        ("correct", {"hand": 4, **MADE}),
        ("correct", {"hand": 3, **LONER}),
        ("add", {"hand": 4, **MADE}),
        ("remove", {"hand": 4}),
        ("dealer", {"hand": 4, "dealer": "S"}),
        ("turn_up", {"hand": 4, "card": "JS"}),
        ("unrule", {"hand": 4}),
        ("cancel", {}),
    ],
)
def test_a_table_cannot_undo_a_ruling_by_any_road(evening, action, fields):
    evening.seat()
    for hand in (LONER, LONER, MADE):
        evening.enter("add", **hand)
    before = rule(evening, 4, 0, 4)
    assert evening.attempt(action, **fields).status_code in (409, 422)
    assert evening.card().game == before.game


def test_the_hands_after_a_ruled_one_still_arrive_from_a_phone_that_was_offline(evening):
    evening.seat()
    late = [evening.fields("add", hand=hand, **LONER) for hand in (1, 2)]
    rule(evening, 1, 0, 2)
    assert [evening.send(entry).status_code for entry in late] == [409, 200]
    assert one_score(evening) == (4, 2)


def test_a_final_score_below_the_score_now_is_refused(evening):
    evening.seat()
    for maker in "NE":
        evening.enter("add", **LONER | {"maker": maker})
    refusal = evening.attempt("end", score_NS=3, score_EW=10, ending="played").json
    assert (refusal["field"], "Aroha & Hēmi have 4 already" in refusal["error"]) == ("score_NS", True)


def test_a_ruling_counts_in_a_final_score_that_was_typed_over_other_hands(evening):
    evening.seat()
    evening.enter("add", maker="N", went="5")
    evening.enter("end", score_NS=10, score_EW=6, ending="played")
    assert (rule(evening, 1, 0, 2).state, one_score(evening)) == ("playing", (7, 8))
    evening.enter("add", maker="E", went="5")
    assert (evening.card().state, one_score(evening)) == ("finished", (7, 11))


def test_a_table_cannot_type_its_old_final_score_over_a_ruling(evening):
    evening.seat()
    evening.enter("add", maker="N", went="5")
    typed = {"score_NS": 11, "score_EW": 9, "ending": "played"}
    evening.enter("end", **typed)
    assert rule(evening, 1, 0, 2).replay.winner == "EW"
    assert [evening.attempt(action, **typed).status_code for action in ("end", "reopen")] == [409, 409]
    assert one_score(evening) == (8, 11)


def test_a_table_cannot_shut_the_referee_out_by_confirming(evening):
    evening.seat()
    evening.win()
    evening.enter("call")
    assert "Wait for the ruling" in evening.attempt("confirm", seat="E").json["error"]
    rule(evening, 3, 4, 0)
    assert evening.enter("confirm", seat="E").state == "confirmed"


def test_a_referee_can_take_a_ruling_back_but_not_confirm(evening):
    evening.seat()
    evening.win()
    rule(evening, 3, 0, 2)
    assert evening.enter("unrule", by=evening.referee, hand=3).replay.score == {"NS": 12, "EW": 0}
    assert "Only a player confirms" in evening.attempt("confirm", by=evening.referee, seat="E").json["error"]
    assert "Ben confirms" not in words_of(evening.client.get(f"{evening.referee}/night/1/table/1"))


def test_a_result_changed_in_the_archive_loses_its_confirmation(evening):
    evening.seat()
    evening.win()
    game = evening.enter("confirm", seat="E").game
    for changes, state in (({"notes": "Checked"}, "confirmed"), ({"start_score": {"NS": 0, "EW": 3}}, "finished")):
        with changing(evening.path) as archive:
            editing.correct_game(archive, 1, game.model_copy(update=changes))
        assert evening.card().state == state


def test_a_game_started_by_mistake_is_cancelled_and_counts_nowhere(evening):
    evening.seat()
    late = evening.fields("add", hand=1, **MADE)
    evening.enter("add", **LONER)
    assert evening.enter("cancel").state == "cancelled"
    assert evening.enter("resume").replay.score == {"NS": 4, "EW": 0}
    evening.enter("cancel")
    assert "Table 1 No game yet" in words_of(evening.client.get(f"{evening.secretary}/night"))
    with database.reading(evening.path) as archive:
        assert nights.games_in_play(archive) == 0
    assert evening.seat(names=NAMES[2:]).game.game_number == 1
    assert evening.send(late).status_code == 409
    evening.enter("add", **MADE)
    evening.enter("cancel")
    evening.client.post(f"{evening.secretary}/night/1/end")
    assert evening.stored() == []


@pytest.mark.parametrize("hand", [1, 2, 3])
def test_a_removal_is_undone_whole(evening, hand):
    evening.seat()
    for fields in (MADE, {"went": "misdeal_again"}, LONER):
        before = evening.enter("add", **fields)
    evening.enter("remove", hand=hand)
    after = evening.enter("restore")
    assert (after.game, after.dealer_of(4)) == (before.game, before.dealer_of(4))
    assert evening.attempt("restore").status_code == 409


def random_entry(evening, random):
    """An entry from a phone that is up to date now, and whose it is."""
    card, pick = evening.card(), random.choice
    hand, result = random.randint(1, card.hand_in_play), {"maker": pick("NESW"), "went": pick(["0", "3", "5"])}
    of_anyone = [
        *[("add", result)] * 6,
        ("add", {"went": "misdeal"}),
        *[("correct", {"hand": hand, **result})] * 2,
        ("correct", {"hand": hand, **LONER}),
        ("remove", {"hand": hand}),
        ("restore", {}),
        ("dealer", {"hand": hand, "dealer": pick("NESW")}),
        ("end", {"score_NS": pick([10, 11]), "score_EW": random.randrange(10), "ending": "played"}),
        ("end", {"ending": "time"}),
        *[("reopen", {})] * 2,
        (
            "seats",
            dict(zip(SWAPPED, random.sample(NAMES[:4], 4), strict=True)) | {"follow": pick(["players", "seats"])},
        ),
        ("confirm", {"seat": pick("NESW")}),
    ]
    ruling = "rule", {"hand": hand, "points_NS": pick([0, 0, 2]), "points_EW": pick([0, 2, 4])}
    who = pick(["table"] * 5 + ["referee"] * 2 + ["secretary"])
    action, fields = ruling if who != "table" and random.random() < 0.5 else pick(of_anyone)
    return who, evening.fields(action, **fields)


def awards(card):
    """Each ruling that counts, as points to people."""
    hands = card.game.hands[: card.replay.ended_at]
    rulings = (hand.ruling.points.items() for hand in hands if hand.ruling)
    return [{frozenset(card.game.players[seat] for seat in side): won for side, won in points} for points in rulings]


@pytest.mark.parametrize("seed", range(6))
def test_in_any_order_late_and_repeated_a_ruling_stands_and_all_views_agree(evening, seed):
    random, roots = (
        Random(seed),
        {"table": evening.tables[1], "referee": evening.referee, "secretary": evening.secretary},
    )
    evening.seat()
    made, sent, taken = [], set(), set()
    for _ in range(70):
        made.append(random_entry(evening, random))
        who, entry = made[-1] if random.random() < 0.7 else random.choice(made[-8:])
        before = evening.card()
        status = evening.send(entry, by=roots[who]).status_code
        after = evening.card()
        assert status in (200, 409, 422)
        if status != 200 or entry["id"] in sent:
            assert after == before
            continue
        sent.add(entry["id"])
        taken.add((who, entry["action"]))
        if who == "table":
            # A ruling that an earlier ending had shut out may come back in.
            assert awards(after)[: len(awards(before))] == awards(before), entry
        if entry["action"] == "rule":
            assert after.replay.points[entry["hand"] - 1] == {"NS": entry["points_NS"], "EW": entry["points_EW"]}
        if after.confirmed_by and entry["action"] != "confirm":
            assert (who, after.result) == ("secretary", before.result)
        one_score(evening)
    assert ("table", "add") in taken and taken & {("referee", "rule"), ("secretary", "rule")}
    assert ("referee", "confirm") not in taken
