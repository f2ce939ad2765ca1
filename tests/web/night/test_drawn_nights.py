"""A night that is played to a draw: arrivals, byes, phones and paper, and changing a round."""

from collections import Counter

import pytest

import ukarec
from tests.support.draws import partners, sit_outs
from tests.support.events import PAIRS, PLAYERS, Organiser
from tests.support.night import words_of
from tests.support.web import Served, form_fields
from ukarec.app.club.members import count_as
from ukarec.archive import database
from ukarec.archive.keys import Role
from ukarec.archive.selection import Filters
from ukarec.stats import League


@pytest.fixture
def start(tmp_path):
    return lambda kind, entrants, **plan: Organiser(tmp_path / "club.db", kind, entrants, **plan)


def refusal(response):
    assert response.status_code in (409, 422)
    return words_of(response) if response.mimetype == "text/html" else response.json["error"]


def seats(drawn):
    return {name: pairing.table for pairing in drawn for name in pairing.entrants}


def test_a_latecomer_and_a_leaver_change_only_the_rounds_that_have_not_begun(start):
    night = start("rotation", PLAYERS[:12], rounds=6)
    night.play()
    night.do("call")
    before = night.event.rounds
    night.succeeds(night.check_in(leaving=["Ben"], typed="Mere", guests="Tom"))
    after = night.event.rounds
    assert after[:2] == before[:2] and len(after) == 6
    assert {frozenset(seats(drawn)) for drawn in after[2:]} == {frozenset({*PLAYERS[:13], "Tom (guest)"} - {"Ben"})}
    assert max(partners(*after).values()) == 1
    assert "Not in this round: Mere and Tom (guest)" in night.words()


def test_whoever_sits_out_gets_the_clubs_bye_and_loses_it_if_the_round_is_changed(start):
    night = start("progressive", PLAYERS[:5])
    (sitter,), player = sit_outs(night.round), night.tables[0].sides[0][0]
    assert [bye.player_name("N") for bye in night.records("bye")] == [sitter]
    night.do("swap", one=sitter, other=player)
    assert [bye.player_name("N") for bye in night.records("bye")] == [player]
    night.play()
    points = {row["player"]: row["match_points"] for row in ukarec.statistics(night.path, by="standings", bye="win")}
    assert points[player] == points[sitter] == 2
    night.do("call")
    night.do("undo")
    assert len(night.records("bye")) == len(night.records()) == 1


def test_a_phone_knows_its_players_says_where_they_go_and_moves_on(start):
    night = start("progressive", PLAYERS[:8], minutes=20)
    first = night.tables[0]
    assert " & ".join(first.sides[0]) in words_of(night.phone_page(1))
    night.win_by_phone(1, maker="E")
    assert "{} and {} table 2".format(*first.sides[1]) in words_of(night.phone_page(1))
    assert "has none yet for table 2" in refusal(night.attempt("call"))
    night.succeeds(night.send_cards({2: (10, 3)}))
    assert "The result is in: 10–3" in words_of(night.phone_page(2))
    night.do("call")
    assert [seats(night.round)[name] for name in first.entrants] == [1, 1, 2, 2]
    page = words_of(night.phone_page(1))
    assert "Round 2, table 1" in page and "The last game here, to confirm" in page
    assert all(name in page for name in night.tables[0].entrants)
    assert "data-ends" not in night.phone_page(1).text
    night.do("clock", running="yes")
    assert "data-ends" in night.phone_page(1).text
    assert [(game.round, game.table, game.event) for game in night.records()] == [(1, 1, "Friday"), (1, 2, "Friday")]


def test_a_phone_cannot_start_a_game_that_was_redrawn_or_typed_in(start):
    night = start("rotation", PLAYERS[:8])
    stale = [night.phone_page(table) for table in (1, 2)]
    night.do("swap", one=night.tables[0].entrants[0], other=night.tables[0].entrants[2])
    night.succeeds(night.send_cards({2: (10, 3)}))
    for table, page in enumerate(stale, 1):
        assert "The draw has changed" in refusal(night.tap(table, "start", page))
    assert len(night.records()) == 1


def test_a_card_typed_for_a_phone_that_died_ends_its_game_and_keeps_its_hands(start):
    night = start("rotation", PLAYERS[:4])
    night.tap(1, "start")
    night.tap(1, "add", maker="N", went="3")
    stale = night.phone_page(1)
    assert "still being scored at table 1" in refusal(night.attempt("call"))
    night.play()
    assert night.tap(1, "add", stale, maker="N", went="3").status_code == 409
    (game,) = night.records()
    assert game.final_score == {"NS": 10, "EW": 4} and game.hands[0].summary.maker == "N"


def test_a_cancelled_game_cannot_come_back_once_its_place_has_a_result(start):
    night = start("rotation", PLAYERS[:4])
    night.tap(1, "start")
    night.tap(1, "cancel")
    cancelled = night.phone_page(1)
    night.play()
    assert "no longer the one" in refusal(night.tap(1, "resume", cancelled))


def test_a_bad_card_saves_nothing_and_a_short_score_needs_a_clock(start):
    night = start("rotation", PLAYERS[:8])
    for bad, why in (((10, "x"), "is not a score"), ((10, ""), "with 0 for none"), ((7, 5), "does not end a game")):
        assert why in refusal(night.send_cards({1: (10, 4), 2: bad}))
    assert not night.records()
    night.succeeds(night.send_cards({2: (7, 5)}, **{"t2-ending": "time", "t2-loners-E": "2"}))
    (game,) = night.records()
    assert (game.result.reason, game.result.winner, game.loners) == ("time", "NS", {"E": 2})


def test_a_card_typed_twice_is_stored_once_and_a_different_one_is_refused(start):
    night = start("rotation", PLAYERS[:4], minutes=15)
    fields = form_fields(night.page("/round/1").text)
    for again, status in (("7", 303), ("7", 303), ("8", 422)):
        sent = fields | {"once": "", "t1-first": again, "t1-second": "5"}
        assert night.client.post(f"{night.desk}/round/1", data=sent).status_code == status
    assert [game.result.winner for game in night.records()] == ["NS"]


def test_a_round_that_has_begun_is_not_undone_and_is_redrawn_around_its_games(start):
    night = start("progressive", PLAYERS[:12])
    night.succeeds(night.send_cards({2: (10, 3)}))
    played, idle = night.tables[1], night.tables[0].entrants[0]
    assert "Play has begun at table 2" in refusal(night.attempt("undo"))
    assert "Play has begun at table 2" in refusal(night.attempt("swap", one=idle, other=played.entrants[0]))
    night.succeeds(night.check_in(typed="\n".join(PLAYERS[12:])))
    night.do("redraw")
    assert night.tables[1] == played and len(night.records()) == 1
    assert Counter(seats(night.round).values()) == {1: 4, 2: 4, 3: 4, 4: 4} and set(seats(night.round)) == set(PLAYERS)
    assert night.phone_page(4).status_code == 200


@pytest.mark.parametrize("choice", ["redraw", "keep"])
def test_a_correction_after_the_next_draw_says_what_it_affects_and_the_organiser_chooses(start, choice):
    night = start("knock-out", PAIRS)
    night.play()
    night.do("call")
    night.succeeds(night.send_cards({2: (10, 2)}))
    night.match(1, 1, g1_first=4, g1_second=10)
    words = night.words()
    assert "Quarter-final, table 1: 10–4 is now 4–10" in words and f"it would have: {PAIRS[7]} v {PAIRS[3]}" in words
    night.do(choice)
    assert "A result has changed" not in night.words()
    semi_finalist = PAIRS[7] if choice == "redraw" else PAIRS[0]
    night.succeeds(night.send_cards({1: (10, 2)}))
    night.do("call")
    night.play()
    assert [night.places[name] for name in (semi_finalist, PAIRS[1], PAIRS[2], PAIRS[3])] == [1, 2, 3, 3]


def test_a_knock_out_is_not_redrawn_over_a_game_that_the_old_winner_has_played(start):
    night = start("knock-out", PAIRS[:4])
    night.play()
    night.do("call")
    night.play()
    night.match(1, 1, g1_first=4, g1_second=10)
    assert "which a new draw would change" in refusal(night.attempt("redraw"))
    assert len(night.records()) == 3


def test_a_swiss_is_redrawn_around_its_games_however_few_are_left(start):
    night = start("swiss", PAIRS[:6], rounds=5)
    night.succeeds(night.send_cards({1: (10, 3), 3: (10, 3)}))
    before = night.tables
    night.succeeds(night.check_in(typed="\n".join(PAIRS[6:])))
    night.do("redraw")
    assert night.tables[::2] == before[::2] and set(seats(night.round)) == set(PAIRS)


def test_a_score_typed_over_a_walkover_takes_its_place_and_never_goes_with_a_new_one(start):
    night = start("round-robin", PAIRS[:2])
    assert "A walkover has no score" in refusal(night.send_cards({1: (10, 4)}, **{"t1-ending": "second"}))
    night.match(1, 1, action="walkover", ending="second")
    night.match(1, 1, g1_first=10, g1_second=4)
    (game,) = night.records()
    assert (game.final_score, game.result) == ({"NS": 10, "EW": 4}, None)


def test_the_places_are_as_played_when_a_semi_final_is_corrected_after_the_final(start):
    night = start("knock-out", PAIRS[:4], third="yes")
    night.play()
    night.do("call")
    night.play(lambda table: (4, 10) if table.stage == "Third place" else (10, 4))
    night.match(1, 1, g1_first=4, g1_second=10)
    assert [night.places[pair] for pair in PAIRS[:4]] == [1, 2, 3, 4]


def test_third_place_goes_to_the_one_who_stayed(start):
    night = start("knock-out", PAIRS[:4], third="yes")
    night.succeeds(night.check_in(leaving=[PAIRS[0]]))
    assert "Draw the next round" in night.words()
    assert "No result yet for 2 tables" in words_of(night.client.get(f"{night.secretary}/night/1/end"))
    night.match(1, 1, action="walkover", ending="second")
    night.succeeds(night.send_cards({2: (10, 3)}))
    night.do("call")
    night.play()
    assert [night.places[pair] for pair in PAIRS[:4]] == [4, 2, 3, 1]


def test_the_latest_night_is_the_later_of_two_on_one_day(start):
    first = start("rotation", PLAYERS[:4], event="Afternoon")
    first.play()
    first.do("call")
    first.play()
    first.client.post(f"{first.secretary}/night/1/end")
    start("rotation", PLAYERS[4:8], event="Evening").play()
    with first.app.extensions["ukarec"].tables.of(Filters(), League()) as tables:
        assert tables.latest_night().name == "13 Mar 2026 Evening"


def test_a_swiss_says_when_a_correction_changes_no_table(start):
    night = start("swiss", PAIRS[:4], rounds=3)
    night.play()
    night.do("call")
    night.match(1, 1, g1_first=11)
    assert "That would not change this round" in night.words()


def test_a_swiss_ranks_a_pair_of_guests_and_a_pair_with_a_substitute(start):
    guests = "Tom (guest) & Una (guest)"
    night = start("swiss", [guests, *PAIRS[:3]], rounds=2)
    night.match(1, 1, g1_first=10, g1_second=0)
    night.match(1, 2, g1_first=10, g1_second=5, g1_player_S=" guest")
    night.do("call")
    assert night.tables[0].entrants == [guests, PAIRS[0]]
    night.play()
    assert night.places == {guests: 1, PAIRS[2]: 2, PAIRS[0]: 3, PAIRS[1]: 4}


def test_a_tie_across_the_cut_is_put_to_the_organiser(start):
    night = start("sections", PAIRS[:3], sections=1)
    beats = {(PAIRS[0], PAIRS[1]), (PAIRS[1], PAIRS[2]), (PAIRS[2], PAIRS[0])}
    for number in range(3):
        night.do("call") if number else None
        night.play(lambda table: (10, 4) if tuple(table.entrants) in beats else (4, 10))
    assert "level after every tie-break" in words_of(night.attempt("call"))
    assert "level after every tie-break" in words_of(night.attempt("call", through=PAIRS[:1], places=2))
    night.do("call", through=PAIRS[1:3], places=2)
    assert (night.round[0].stage, night.round[0].entrants) == ("Final", PAIRS[1:3])


def test_a_knock_out_match_goes_on_until_it_is_won_and_survives_forfeits_and_leavers(start):
    night = start("knock-out", PAIRS[:6], games=3, minutes=20)
    night.match(1, 1, g1_first=10, g1_second=4, g2_first=5, g2_second=5, g3_first=4, g3_second=10)
    night.match(1, 2, action="walkover", ending="neither")
    assert "none yet for table 1" in refusal(night.attempt("call"))
    night.win_by_phone(1, maker="E")
    night.do("call")
    assert [table.entrants for table in night.tables] == [[PAIRS[0], PAIRS[4]]] and list(sit_outs(night.round)) == [
        PAIRS[1]
    ]
    night.match(2, 1, g1_first=10, g1_second=4, g2_first=10, g2_second=4)
    night.do("call")
    night.match(3, 1, action="walkover", ending="second")
    assert [night.places[name] for name in (PAIRS[1], PAIRS[0], PAIRS[4], PAIRS[3])] == [1, 2, 3, 4]


def test_a_name_twice_too_few_and_a_doubtful_name_are_each_asked_about(start):
    night = start("round-robin", [])
    assert '"Ben" is entered twice' in refusal(night.check_in(typed="Aroha & Ben\nBen & Colin"))
    assert "is not 2 names" in refusal(night.check_in(typed="Aroha"))
    assert "needs at least 2 entrants, and has 1" in refusal(night.check_in(typed=PAIRS[3], then="draw"))
    night.succeeds(night.check_in(typed=PAIRS[3]))
    asked = night.check_in(leaving=[PAIRS[3]], typed="Hemi & Tui")
    assert "Who is “Hemi”?" in refusal(asked)
    field = asked.text.partition('type="radio" name="')[2].partition('"')[0]
    night.succeeds(night.check_in(leaving=[PAIRS[3]], typed="Hemi & Tui", **{field: "member Hēmi"}))
    assert night.event.present == ["Hēmi & Tui"]


def test_a_member_who_is_renamed_in_mid_event_keeps_their_place(start):
    night = start("swiss", PAIRS[:4], rounds=2)
    night.play()
    with database.writing(night.path) as archive:
        count_as(archive, "Aroha", "Aroha Tait")
    night.do("call")
    night.play()
    assert night.places[PAIRS[0]] == 1 and len(night.places) == 4


def test_a_second_press_from_an_old_page_calls_no_second_round(start):
    night = start("rotation", PLAYERS[:8])
    seen = form_fields(night.page().text)["seen"]
    night.do("call")
    assert "the draw has changed" in refusal(night.attempt("call", seen=seen))
    assert night.event.called == 2 and "still to be typed for round 1" in night.words()


def test_a_tables_key_reaches_only_its_own_games(start):
    night = start("progressive", PLAYERS[:8])
    key = night.root(Role.TABLE, "night/1/table/1")
    desk = night.desk.replace(night.secretary, key)
    for address in (
        desk,
        f"{desk}/entrants",
        f"{desk}/round/1",
        f"{desk}/round/1/table/2",
        f"{key}/night/1/table/2/start",
    ):
        assert [night.client.open(address, method=way).status_code for way in ("GET", "POST")] == [403, 403]
    assert night.client.get(f"{desk}/prizes").status_code == 403


def test_an_ended_night_takes_cards_but_no_more_rounds(start):
    night = start("rotation", PLAYERS[:4])
    seen = form_fields(night.page().text)["seen"]
    night.client.post(f"{night.secretary}/night/1/end")
    assert "has ended" in refusal(night.client.post(night.desk, data={"action": "call", "seen": seen}))
    night.play()
    assert sorted(night.places.values()) == [1, 1, 3, 3]


def test_a_backup_carries_the_draw_to_another_archive_with_other_games(start, tmp_path, run):
    night = start("swiss", PAIRS[:5], rounds=3)
    night.play()
    run("archive", "export", night.path, "--full", "-o", tmp_path / "backup.jsonl")
    other = Served(tmp_path / "other.db")
    other.add("Date,Pair 1,Pair 2,Score\n2026-01-02,Tui & Una,Val & Wai,10-3\n")
    run("archive", "add", other.path, tmp_path / "backup.jsonl")
    night.desk = night.desk.replace(night.secretary, other.secretary)
    night.path, night.client = other.path, other.client
    night.do("call")
    night.play()
    assert len(night.places) == 5 and len(night.records("bye")) == 2


@pytest.mark.parametrize("kind", ["progressive", "rotation", "round-robin", "swiss", "knock-out", "sections", "league"])
def test_every_page_keeps_a_name_as_text(start, kind):
    names = [f"<i>{name}" for name in PLAYERS[:12]]
    is_alone = kind in ("progressive", "rotation")
    night = start(kind, names if is_alone else map(" & ".join, zip(names[::2], names[1::2], strict=True)), event="<i>")
    night.match(1, 1, g1_first=10, g1_second=4)
    papers = [f"/print/{name}" for name in ("draw", "tally-cards", "match-cards", "bracket")]
    pages = [night.page(address) for address in ("", "/entrants", "/round/1", "/round/1/table/1", "/prizes", *papers)]
    pages += [night.client.get(f"{night.secretary}/{name}") for name in ("hall", "night?other=1", "events/1/prizes")]
    for page in pages:
        assert page.status_code == 200 and "<i>" not in page.text
