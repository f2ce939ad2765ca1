"""Nothing is lost or doubled, and nobody reaches another table."""

import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from tests.support.night import AS_OUTBOX, running, words_of
from ukarec.app.games import editing
from ukarec.app.games.changes import changing
from ukarec.app.night.hall import SharedWork
from ukarec.archive import database, nights
from ukarec.web.night import hall

MADE = {"maker": "N", "went": "3"}


def test_an_entry_sent_many_times_at_once_is_stored_once(evening):
    evening.seat()
    entry = evening.fields("add", **MADE)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: evening.send(entry).json, range(8)))
    assert (answers, len(evening.card().game.hands)) == ([{"saved": entry["id"]}] * 8, 1)
    assert evening.send(entry | {"went": "5"}).status_code == 409


def test_an_entry_that_an_earlier_version_stored_is_known_when_it_is_sent_again(evening):
    evening.seat()
    # Earlier versions read digits such as these, so a resend must be known before it is read.
    entry = {"id": "earlier-0001", "action": "add", "game": "１", "hand": "", "maker": "N", "went": "3"}
    stored = '[1, 1, {"action": "add", "game": "\\uff11", "hand": "", "id": "earlier-0001", "maker": "N", "went": "3"}]'
    with database.writing(evening.path) as archive:
        nights.keep_entry(archive, "earlier-0001", stored)
    assert (evening.send(entry).json, evening.card().game.hands) == ({"saved": "earlier-0001"}, [])


def test_a_refused_entry_does_not_use_up_its_id(evening):
    evening.seat()
    entry = evening.fields("end", score_NS="ten", score_EW=3, ending="played")
    assert [evening.send(one).status_code for one in (entry, entry | {"score_NS": 10})] == [422, 200]


def test_a_hand_entered_on_two_phones_counts_once_and_the_next_still_goes_in(evening):
    evening.seat()
    first, other = evening.fields("add", **MADE), evening.fields("add", maker="E", went="5")
    second = evening.fields("add", hand=2, **MADE)
    evening.enter("add", **MADE)
    evening.enter("dealer", dealer="W")
    assert [evening.send(entry).status_code for entry in (first, other, second)] == [200, 409, 200]
    assert evening.card().replay.score == {"NS": 2, "EW": 0}
    correction = evening.fields("correct", hand=1, maker="S", went="5")
    evening.enter("correct", hand=1, maker="E", went="0")
    assert "Hand 1 was changed on another phone" in evening.send(correction).json["error"]


def test_changes_to_different_hands_do_not_clash_but_a_confirmation_sees_them_all(evening):
    evening.seat()
    evening.enter("add", **MADE)
    next_hand = evening.fields("add", **MADE)
    evening.enter("correct", hand=1, maker="S", went="3")
    assert evening.send(next_hand).status_code == 200
    evening.enter("add", maker="N", went="3")
    for _ in range(2):
        evening.enter("add", maker="N", alone="yes", went="alone5")
    confirmation = evening.fields("confirm", seat="E")
    evening.enter("correct", hand=1, maker="S", went="5")
    assert evening.send(confirmation).status_code == 409


def test_the_table_sees_what_the_secretary_does_in_the_archive(evening):
    evening.seat()
    card, correction = evening.win(), evening.fields("correct", hand=1, **MADE)
    with changing(evening.path) as archive:
        editing.correct_game(archive, 1, card.game.model_copy(update={"notes": "Checked"}))
    assert evening.send(correction).status_code == 409
    assert evening.enter("correct", hand=1, maker="N", went="5").game.notes == "Checked"
    with changing(evening.path) as archive:
        editing.withdraw_game(archive, 1)
    assert "withdrawn" in evening.attempt("confirm", seat="E").json["error"]


def test_the_lists_of_tables_follow_the_secretarys_changes_in_the_archive(evening):
    def desk():
        return words_of(evening.client.get(f"{evening.secretary}/night"))

    evening.seat()
    evening.win()
    game = evening.enter("confirm", seat="E").game
    with changing(evening.path) as archive:
        editing.correct_game(archive, 1, game.model_copy(update={"hands": game.hands[:2]}))
    assert "Table 1 Playing Game 1 Aroha & Hēmi 8" in desk()
    assert evening.enter("add", maker="N", went="5").state == "finished"
    with changing(evening.path) as archive:
        editing.withdraw_game(archive, 1)
    assert "Table 1 Withdrawn" in desk()


def test_a_tables_key_opens_only_that_table_and_ends_with_the_night(evening):
    evening.seat()
    evening.seat(2)
    evening.enter("add", **MADE)
    assert evening.attempt("add", by=evening.tables[2], **MADE).status_code == 403
    for page in ("", "/start", "/game/1", "/game/1/seats", "/game/1/score", "/game/1/hand/1", "/game/1/hand/1/cards"):
        assert evening.client.get(f"{evening.tables[2]}/night/1/table/1{page}").status_code == 403
    for _ in range(2):
        evening.client.post(f"{evening.secretary}/night/1/end")
    assert [evening.attempt("add", by=root, **MADE).status_code for root in (None, evening.referee)] == [403, 403]
    assert [(one.finished, one.score) for one in evening.stored()] == [(False, {"NS": 1, "EW": 0})]
    assert evening.client.get(f"{evening.watcher}/hall").status_code == 200
    evening.client.post(f"{evening.secretary}/night", data={"date": "2026-03-20", "tables": 1})
    assert evening.client.get(f"{evening.watcher}/hall").status_code == 403


def test_muddled_entries_never_break_a_page(evening):
    evening.seat()
    chance, seats = random.Random(4), ["N", "E", "S", "W", "", "1"]
    values = dict.fromkeys(("maker", "dealer", "seat"), seats) | {
        "hand": [1, 1, 1, 2, 2, 0, "x", 10**30],
        "went": ["0", "3", "alone5", "misdeal", ""],
        "card": ["9D", "JS", "AH", "??", "JK", "", ""],
        "move": ["pass", "order", "call H", "claim 2", "misdeal", "swap ?? ?? ??", "", "defend alone"],
        "trump": ["H", "NT", ""],
        "place": [0, 1, 2],
        "pile_E": ["", "", "9D", "zz"],
        "held_E": ["", "", "", "9H"],
        "ending": ["played", "time"],
        **{f"{name}_{side}": [0, 2, 10] for name in ("score", "points") for side in ("NS", "EW")},
    }
    actions = [
        "add",
        "correct",
        "remove",
        "restore",
        "dealer",
        "unrule",
        "turn_up",
        "take_back",
        "change_card",
        "rule",
        "end",
        "reopen",
    ]
    pages = ["", "/score", "/seats", "/hand/1", "/hand/2", "/hand/1/cards", "/hand/2/cards", "/dispute?step=audit"]
    saved = 0
    for _ in range(200):
        fields = {name: chance.choice(options) for name, options in values.items()}
        status = evening.attempt(chance.choice([*actions, "move", "move"]), by=evening.referee, **fields).status_code
        assert status in (200, 409, 422)
        saved += status == 200
        page = f"{evening.referee}/night/1/table/1/game/1{chance.choice(pages)}"
        assert evening.client.get(page).status_code < 500, page
    assert saved > 30


def test_a_killed_server_loses_nothing_and_the_command_line_works_meanwhile(evening):
    def send(origin, entry):
        address = f"{origin}{evening.tables[1]}/night/1/table/1"
        with urlopen(Request(address, urlencode(entry).encode(), AS_OUTBOX), timeout=30) as answer:
            assert json.load(answer) == {"saved": entry["id"]}

    def ukarec(*arguments):
        return subprocess.run([sys.executable, "-m", "ukarec", *arguments], capture_output=True, check=True).stdout

    evening.seat()
    loner = {"maker": "N", "alone": "yes", "went": "alone5"}
    with running(evening.path) as origin:
        send(origin, first := evening.fields("add", **loner))
    with running(evening.path) as origin:
        send(origin, first)
        send(origin, evening.fields("add", **loner))
        ukarec("archive", "alias", evening.path, "Hemi", "Hēmi")
        send(origin, evening.fields("add", **loner))
        checked = json.loads(ukarec("validate", evening.path, "--format", "json"))
    assert (checked["valid"], checked["finished"], checked["score"]) == (True, True, {"NS": 12, "EW": 0})
    ukarec("archive", "verify", evening.path)


def test_standings_are_worked_out_once_for_all_watchers_and_never_by_a_save(evening, monkeypatch):
    days, real = [], hall.hall_standings
    monkeypatch.setattr(hall, "hall_standings", lambda archive, day, kind: days.append(day) or real(archive, day, kind))
    evening.seat()
    evening.win()
    evening.seat(2, names=evening.names[2:])
    assert days == []
    pages = [evening.client.get(f"{evening.watcher}/hall") for _ in range(20)]
    assert days == ["1"]
    assert "won 1 of 1, +12" in words_of(pages[-1])
    assert "Still playing: 1 table Table 2 Hēmi & Tui 0" in words_of(pages[-1])
    stamp = pages[-1].text.partition('data-stamp="')[2].partition('"')[0]
    assert evening.client.get(f"{evening.watcher}/hall", headers={"X-Stamp": stamp}).status_code == 204


def test_shared_work_is_done_again_only_after_a_change_and_a_rest():
    now, results = [0], iter("abc")
    shared = SharedWork(lambda: now[0])

    def at(seconds, stamp):
        now[0] = seconds
        return shared.get(lambda: stamp, lambda: next(results))

    assert [at(0, 1), at(0.5, 2), at(100, 1), at(200, 2)] == list("aaab")
