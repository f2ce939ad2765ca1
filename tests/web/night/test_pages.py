"""What the night's pages tell the players and the referee."""

import re

import pytest

from tests.support.night import Evening, words_of
from tests.support.web import Served
from ukarec.app.club.members import count_as
from ukarec.app.games.changes import changing
from ukarec.archive.club_text import set_club_text

GAME = "/night/1/table/1/game/1"


def page(evening, address=GAME):
    return words_of(evening.client.get(evening.referee + address, follow_redirects=True))


def test_a_ruling_says_what_it_gave_and_a_blank_side_gets_nothing(evening):
    evening.seat()
    evening.enter("add", maker="N", went="5")
    assert evening.attempt("rule", by=evening.referee, hand=1).json["field"] == "points_NS"
    evening.enter("rule", by=evening.referee, hand=1, points_EW=2, reason="Renege")
    assert "The referee has ruled on hand 1: 2 to Ben & Mere." in page(evening)
    evening.enter("add", maker="N", went="3")
    assert "has ruled" not in page(evening)
    assert "Aroha : march Ruling 2 to Ben & Mere Renege 0–2" in page(evening)


def test_the_audit_shows_every_card_tapped_though_one_is_there_twice(evening):
    piles = {"N": "KS 7S 7D 8C 9H", "E": "AS QS AD AC JH", "S": "9S 8S KD KC AH", "W": "TS AS QD QC KH"}
    asked = {"step": "audit", "dealer": "N", "maker": "E", "trump": "H"} | {f"pile_{s}": p for s, p in piles.items()}
    text = evening.client.get(f"{evening.referee}/referee/hand", query_string=asked).text
    rows = re.findall('<th scope="row">.*?</tr>', text, re.DOTALL)
    shown = [re.findall('aria-label="([^"]*)"', row) for row in rows]
    assert [len(cards) for cards in shown] == [5] * 4
    assert shown[3][1] == "ace of spades, recorded, fault"


def test_a_call_from_a_game_with_no_hands_takes_the_referee_to_its_score(evening):
    evening.seat()
    evening.enter("end", score_NS=10, score_EW=3, ending="played")
    evening.enter("call")
    assert "Correct the final score Correct the seats Cancel the call" in page(evening, f"{GAME}/dispute")


def test_a_game_of_so_many_deals_counts_them_and_can_be_drawn(tmp_path):
    served = Served(tmp_path / "club.db")
    with changing(served.path) as archive:
        set_club_text(archive, 'rules = { preset = "uka", deals = 2 }')
    evening = Evening(served.path)
    evening.seat()
    evening.enter("add", maker="N", went="3")
    assert "hand 2 of 2" in page(evening)
    evening.enter("add", went="misdeal")
    assert "hand 3 of 3" in page(evening)
    evening.enter("add", maker="E", went="3")
    assert "Game 1 is drawn" in page(evening)


def test_the_roster_marks_who_is_playing_and_drops_a_spelling_that_was_joined(evening):
    evening.seat()
    with changing(evening.path) as archive:
        count_as(archive, "Tui", "Tūī Rata")
    assert "Mere (playing at table 1) Tūī Rata Wiremu Name" in page(evening, "/night/1/table/2")
    assert "playing at" not in page(evening, f"{GAME}/seats")


@pytest.mark.parametrize(("name", "reason"), [("?", "not a name"), ("Bye", "a bye"), ("Tom (guest)", "a guest")])
def test_the_list_of_new_members_takes_only_members(evening, name, reason):
    refused = evening.client.post(
        f"{evening.secretary}/night/1/tables", data={"tables": 2, "newcomers": f"Kiri\r\n\r\n{name}"}
    )
    assert refused.status_code == 422 and f"{name}</textarea>" in refused.text
    assert reason in re.search('id="newcomers-problem">(.*?)<', refused.text)[1]
    assert "Kiri" not in page(evening, "/night/1/table/1")


@pytest.mark.parametrize("choice", [" new", " guest"])
@pytest.mark.parametrize(("name", "reason"), [("?", "not a name"), ("Bye", "not a player"), (" ", "Type this")])
def test_a_seat_is_not_given_to_a_bye_or_to_nobody(evening, choice, name, reason):
    refusal = evening.attempt("start", game=1, player_N=choice, name_N=name).json
    assert refusal["field"] == "name_N" and reason in refusal["error"]


def test_a_new_member_marked_as_a_guest_is_a_guest_and_is_told_from_the_member_on_every_page(evening):
    seats = {"player_N": "Ben", "player_E": "Aroha", "player_S": " new", "player_W": "Mere"}
    card = evening.enter("start", game=1, name_S="Ben (guest)", **seats)
    assert (card.game.players["S"].name, card.game.players["S"].guest) == ("Ben", True)
    assert card.glance().members == ["Ben", "Aroha", "Mere"]
    for address in ("/night", "/referee", "/hall", GAME, f"{GAME}/score"):
        assert "Ben & Ben (guest)" in words_of(evening.client.get(evening.secretary + address)), address
