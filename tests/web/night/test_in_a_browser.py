"""Each job of a club night, in a real browser at a phone's size."""

from unittest.mock import Mock
from urllib.parse import urlsplit

import pytest

from tests.support.browser import PHONE
from tests.support.night import NAMES, Evening, running
from tests.support.web import Served
from ukarec.app.games.browsing import stored_game
from ukarec.archive import database, keys
from ukarec.archive.disk import DiskFull
from ukarec.archive.keys import Role
from ukarec.web.site import Site

pytest_plugins = ["tests.support.browser", "tests.support.phones"]

PILES = {"N": "7S TS QS JS AH", "E": "9D JC 7D TH 8H", "S": "8D KS TD 7C TC", "W": "9H AS AC QC 9C"}
#: West does not follow the diamond led to the first trick, and later shows one.
RENEGE = PILES | {"W": "9H AS AC QD 9C"}


@pytest.fixture
def scan(evening, browse):
    with evening.listening() as origin:
        yield lambda root=evening.tables[1], **options: browse(f"{origin}{root}/", **options)


def test_the_secretary_starts_a_night_and_its_code_opens_the_table(tmp_path, browse):
    served = Served(tmp_path / "club.db")
    with served.listening() as origin:
        desk = browse(f"{origin}{served.secretary}/night")
        desk.page.fill("#tables", "lots")
        desk.go("text=Start the night")
        assert desk.page.input_value("#tables") == "lots"
        assert "whole number" in desk.page.inner_text("#tables-problem")
        desk.page.fill("#tables", "3")
        desk.go("text=Start the night", "text=Show or print the codes")
        desk.shows("Table 3")
        assert desk.page.locator("svg.qr:visible").count() == 4
        table = browse(desk.page.locator(".codes a").first.get_attribute("href"))
        table.shows("Name of player 1")
        desk.go("text=Back to the night", "text=End the night", "button:text('End the night')")
        desk.shows("The night has ended")
        table.page.reload()
        table.shows("This link has ended")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_whole_game_and_the_next(evening, scan, scripts):
    phone = scan(scripts=scripts)
    for seat, name in zip("NESW", (*NAMES[:3], "A guest…"), strict=True):
        phone.page.select_option(f"#player_{seat}", label=name)
    phone.tap("text=Start the game")
    phone.shows("Type this player's name.")
    phone.page.fill("#name_W", "Kiri <b>")
    phone.page.wait_for_timeout(450)
    phone.go("text=Start the game")
    phone.tap("[name=dealer][value=W]")
    phone.shows("Kiri <b> (guest) deals")
    phone.taps = 0
    phone.hand("S", "alone5", "[name=alone]", "[name=trump][value=H]")
    phone.score_is(4, 0)
    assert phone.taps == 4
    phone.shows("Aroha deals")
    for points in (7, 10):
        phone.hand("N", "5")
        phone.score_is(points, 0)
    phone.go("text=Correct hand 3")
    phone.tap("[name=maker][value=E]", "[name=went][value='3']")
    phone.go("text=Save the correction")
    phone.score_is(7, 1)
    phone.hand("N", "5")
    phone.score_is(10, 1)
    opponent = scan(scripts=scripts)
    opponent.tap("text=Ben confirms")
    opponent.shows("Only the secretary can change it now")
    if not scripts:
        phone.page.reload()
    phone.shows("Only the secretary can change it now")
    assert phone.page.get_by_text("Correct").count() == 0
    phone.go("text=Next game", "text=Start the game", "text=Enter a final score")
    phone.page.fill("#score_NS", "6")
    phone.page.fill("#score_EW", "11")
    phone.tap("text=Save the score")
    phone.shows("Game 2 to Ben & Kiri <b>")
    assert [(one.score, one.findings) for one in evening.stored()] == [
        ({"NS": 10, "EW": 1}, []),
        ({"NS": 6, "EW": 11}, []),
    ]


def test_entries_wait_out_a_dropped_connection_and_a_reload(evening, scan):
    evening.seat()
    phone = scan()
    phone.page.context.set_offline(True)
    phone.hand("N", "3")
    phone.hand("E", "5")
    phone.shows("No connection")
    assert phone.page.locator(".unsent").all_inner_texts() == [
        "Not sent yet. Hand 1: Aroha, Made it",
        "Not sent yet. Hand 2: Ben, March",
    ]
    phone.page.context.route(
        "**/*", lambda route: route.abort() if route.request.method == "POST" else route.continue_()
    )
    phone.page.context.set_offline(False)
    phone.page.reload()
    phone.hand("S", "3")
    # The first may have got through as the page closed, with its answer lost.
    assert phone.page.locator(".unsent").count() == 3
    phone.shows_score(2, 3)
    phone.page.context.unroute("**/*")
    phone.score_is(2, 3)
    assert (phone.page.locator(".unsent").count(), len(evening.card().game.hands)) == (0, 3)


def test_entries_wait_out_a_full_disk(evening, scan, monkeypatch):
    evening.seat()
    phone = scan()
    with monkeypatch.context() as patch:
        patch.setattr(Site, "writing", Mock(side_effect=DiskFull("Cannot write club.db")))
        phone.hand("N", "3")
        phone.hand("E", "5")
        phone.shows("The laptop's disk is full: tell the secretary. Carry on: 2 kept to send.")
        assert (phone.page.locator(".unsent").count(), evening.card().game.hands) == (2, [])
    phone.score_is(1, 3)
    assert (phone.page.inner_text("#sending").strip(), len(evening.card().game.hands)) == ("", 2)


def test_a_lost_answer_a_double_tap_and_back_double_nothing(evening, scan):
    evening.seat()
    phone = scan()
    phone.page.route("**/table/1", lambda route: (route.fetch(), route.abort()), times=1)
    phone.hand("N", "3")
    phone.score_is(1, 0)
    phone.tap("[name=maker][value=E]")
    phone.page.dblclick("[name=went][value='5']")
    phone.score_is(1, 3)
    phone.go("text=Correct hand 1")
    phone.tap("[name=went][value='0']")
    phone.go("text=Save the correction")
    phone.score_is(0, 5)
    phone.page.go_back()
    phone.score_is(0, 5)
    phone.hand("N", "3")
    phone.score_is(1, 5)
    assert (len(evening.card().game.hands), phone.page.locator("#outbox li").count()) == (3, 0)


def test_a_killed_server_starts_again_and_the_same_page_carries_on(evening, browse):
    evening.seat()
    with running(evening.path) as origin:
        phone = browse(f"{origin}{evening.tables[1]}/")
        phone.hand("N", "5")
        phone.score_is(3, 0)
    phone.hand("E", "3")
    phone.shows("No connection")
    assert phone.page.locator(".unsent").all_inner_texts() == ["Not sent yet. Hand 2: Ben, Made it"]
    with running(evening.path, urlsplit(origin).port):
        phone.score_is(3, 1)
        phone.page.reload()
        phone.score_is(3, 1)
    assert (len(evening.card().game.hands), phone.page.locator("#outbox li").count()) == (2, 0)


def test_waiting_entries_leave_the_buttons_in_reach(evening, scan):
    evening.seat()
    phone = scan()
    phone.page.context.set_offline(True)
    for maker in "NESWN":
        phone.hand(maker, "3")
    phone.shows("5 kept to send")
    phone.page.evaluate("scrollTo(0, 0)")
    button = phone.page.locator("[name=went][value='3']").bounding_box()
    assert button["y"] + button["height"] / 2 < phone.page.locator("#sending").bounding_box()["y"]


def test_news_from_another_phone_loses_no_press_and_no_choice(evening, scan):
    evening.seat()
    evening.enter("add", maker="N", went="3")
    phone = scan()
    phone.tap("[name=maker][value=E]", "text=Not played")
    evening.enter("correct", hand=1, maker="N", went="5")
    phone.score_is(3, 0)
    assert phone.page.get_by_text("Misdeal: deal again").is_visible()
    phone.page.hover("[name=went][value='5']")
    evening.enter("call")
    # The answer is ready at once, so that it comes during the press however slow the machine is.
    phone.page.evaluate("""async () => {
        const news = await (await fetch(location.href)).text(), real = fetch;
        const answerOnce = async () => ((window.fetch = real), { status: 200, text: async () => news });
        addEventListener("mousedown", () => ((window.fetch = answerOnce), live.refresh(true)), { once: true });
    }""")
    phone.page.click("[name=went][value='5']", delay=50)
    phone.score_is(3, 3)


def test_a_phone_that_scanned_early_follows_the_one_that_starts_the_game(evening, scan):
    phone = scan()
    phone.shows("Who is playing game 1?")
    evening.seat()
    phone.shows("Aroha deals")
    assert phone.page.url.endswith("/table/1")


def test_a_score_that_cannot_be_is_kept_with_a_message_beside_it(evening, scan):
    evening.seat()
    phone = scan()
    phone.go("text=Enter a final score")
    phone.page.fill("#score_NS", "100")
    phone.page.fill("#score_EW", "4")
    phone.tap("text=Save the score")
    assert "Aroha & Hēmi 100, Ben & Mere 4, but the game ends at 10" in phone.page.inner_text(
        ".field:has(#score_NS) .problem"
    )
    assert [phone.page.input_value(f"#score_{side}") for side in ("NS", "EW")] == ["100", "4"]


def test_no_page_spills_sideways_with_text_twice_the_size(evening, scan):
    evening.seat()
    evening.enter("add", maker="N", went="3")
    evening.enter("turn_up", hand=2, card="JS")
    phone = scan(evening.referee)
    root = phone.page.url.removesuffix("/referee")
    piles = "&".join(f"pile_{seat}={pile}" for seat, pile in RENEGE.items())
    audit = f"/dispute?held_N=KH&step=audit&dealer=N&maker=S&trump=S&{piles}"
    of_the_game = ("", "/seats", "/score", "/hand/1", "/hand/2/cards", "/dispute", "/hand/1/dispute", f"/hand/1{audit}")
    for page in ("/referee", "/hall", *(f"/night/1/table/1/game/1{page}" for page in of_the_game)):
        assert phone.page.goto(root + page).ok
        phone.page.evaluate("document.documentElement.style.fontSize = '200%'")
        assert phone.page.evaluate("document.documentElement.scrollWidth") <= PHONE[0], page


def test_a_whole_game_with_the_network_cut(evening, scan):
    evening.seat(dealer=False)
    phone = scan()
    phone.page.context.set_offline(True)
    phone.tap("[name=dealer][value=W]")
    phone.hand("N", "5")
    phone.shows_score(3, 0)
    phone.shows("Aroha deals")
    phone.hand("E", "alone0", "[name=alone]")
    phone.shows_score(7, 0)
    phone.after_a_breath("text=Take back hand 2")
    phone.shows_score(3, 0)
    phone.tap("text=Correct the seats")
    phone.shows("that page cannot open")
    phone.tap("text=Not played", "text=Misdeal: deal again")
    phone.shows("hand 3")
    phone.hand("E", "3")
    phone.shows("Ben deals")
    for score in (6, 9, 12):
        phone.hand("S", "5")
        phone.shows_score(score, 1)
    phone.shows("The game is over")
    phone.after_a_breath("text=Take back hand 6")
    phone.shows_score(9, 1)
    phone.tap("button:text('Undo')")
    phone.shows_score(12, 1)
    evening.enter("dealer", dealer="S")
    assert evening.card().game.hands == []
    phone.page.context.set_offline(False)
    phone.tap("text=Ben confirms")
    phone.shows("Only the secretary can change it now")
    [stored] = evening.stored()
    assert (stored.score, stored.findings, "".join(hand.dealer for hand in stored.hands)) == (
        {"NS": 12, "EW": 1},
        [],
        "WNNESW",
    )
    assert phone.page.locator("#outbox li").count() == 0


def test_a_reload_with_no_connection_is_asked_about(evening, scan):
    evening.seat()
    phone = scan()
    phone.page.context.set_offline(True)
    phone.hand("N", "3")
    phone.shows("No connection")
    assert phone.page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def test_a_refused_hand_is_offered_again_by_its_players_name(evening, scan):
    evening.seat()
    phone = scan()
    phone.page.context.set_offline(True)
    phone.hand("N", "3")
    evening.enter("seats", player_N="Ben", player_E="Aroha", player_S="Mere", player_W="Hēmi")
    evening.enter("add", maker="S", went="5")
    phone.page.context.set_offline(False)
    phone.score_is(3, 0)
    assert "changed on another phone" in phone.page.inner_text(".refused")
    phone.tap("text=enter it as hand 2")
    phone.score_is(3, 1)
    phone.page.locator("#outbox li").wait_for(state="detached")
    assert evening.card().game.player_name(evening.card().replay.hands[1].maker) == "Aroha"


def test_what_follows_a_refused_hand_waits_so_that_none_is_doubled(evening, scan):
    evening.seat()
    phone = scan()
    phone.page.context.set_offline(True)
    for maker, went in (("E", "5"), ("S", "3")):
        phone.tap(f"[name=maker][value={maker}]", f"[name=went][value='{went}']")
    phone.shows_score(1, 3)
    evening.enter("add", maker="S", went="3")
    phone.page.context.set_offline(False)
    phone.shows_score(1, 0)
    assert len(evening.card().game.hands) == 1
    phone.tap("text=enter it as hand 2")
    phone.shows("Hand 2 was entered on another phone first")
    phone.tap("text=Already counted")
    phone.score_is(1, 3)
    assert evening.card().replay.score == {"NS": 1, "EW": 3}


def test_a_hand_is_sent_by_itself_once_its_club_is_open_again(evening, scan):
    evening.seat()
    phone = scan()
    phone.page.route("**/*", lambda route: route.fulfill(status=403, json={"error": "Another club is open."}))
    phone.hand("N", "5")
    phone.shows("or its club is not open")
    phone.page.unroute("**/*")
    phone.score_is(3, 0)
    assert len(evening.card().replay.hands) == 1


def test_unsent_hands_go_under_a_new_code_and_stay_with_their_own_night(evening, scan):
    def code_of(night):
        return phone.page.url.partition("/k/")[0] + evening.root(Role.TABLE, f"night/{night}/table/1") + "/"

    def enter_a_hand_and_then(change):
        phone.page.route("**/*", lambda route: route.abort())
        phone.hand("N", "5")
        change()
        phone.page.unroute("**/*")
        phone.shows("Scan the new one")

    def revoke():
        with database.writing(evening.path) as archive:
            keys.revoke(archive, *keys.in_force(archive, "night/1/table/1"))

    evening.seat()
    phone = scan()
    enter_a_hand_and_then(revoke)
    phone.page.goto(code_of(1))
    phone.page.locator(".hands li").wait_for()
    enter_a_hand_and_then(lambda: evening.client.post(f"{evening.secretary}/night/1/end"))
    phone.page.reload()
    phone.shows("Kept on this phone, and not saved: 1")
    evening.client.post(f"{evening.secretary}/night", data={"date": "2026-03-20", "tables": 1})
    phone.page.goto(code_of(2))
    phone.tap("text=Kept on this phone, and not saved: 1")
    phone.shows("game 1. Hand 2: Aroha, March")
    assert (phone.page.locator("#outbox li").count(), len(evening.card().game.hands)) == (0, 1)


def test_a_removal_has_an_undo_and_a_mistaken_game_is_cancelled(evening, scan):
    evening.seat()
    for maker in "NE":
        evening.enter("add", maker=maker, went="5")
    phone = scan()
    phone.go("text=Correct hand 1", "text=Remove this hand")
    phone.score_is(0, 3)
    phone.tap("button:text('Undo')")
    phone.page.locator(".hands li").nth(1).wait_for()
    phone.score_is(3, 3)
    phone.tap("text=This game was started by mistake", "text=Cancel the game")
    phone.shows("This game was cancelled")
    phone.go("text=Start a game")
    phone.shows("Who is playing game 1?")


def test_three_quick_taps_on_pass_are_three_passes(evening, scan):
    evening.seat()
    evening.enter("turn_up", hand=1, card="JS")
    phone = scan()
    phone.go("text=Go on with the cards")
    phone.page.click("[name=move][value=pass]", click_count=3)
    phone.shows("Aroha to bid")
    assert evening.card().game.hands[0].moves == ["E pass", "S pass", "W pass"]


@pytest.mark.parametrize("scripts", [True, False])
def test_a_hand_by_keyboard_where_enter_on_a_choice_sends_nothing(evening, scan, scripts):
    evening.seat()
    phone = scan(scripts=scripts)
    phone.page.focus("[name=maker][value=N]")
    for key in ("ArrowDown", "Enter", "Tab", "Space", "Tab", "Tab", "Tab", "Enter"):
        phone.page.keyboard.press(key)
    phone.score_is(4, 0)
    assert [(hand.maker, hand.alone) for hand in evening.card().replay.hands] == [("S", True)]
    assert phone.page.locator("#live :focus").count() == scripts


def test_wrong_seats(evening, scan):
    evening.seat()
    evening.enter("add", maker="N", went="5")
    phone = scan()
    phone.go("text=Correct the seats")
    phone.page.select_option("#player_N", "Ben")
    phone.page.select_option("#player_E", "Aroha")
    phone.tap("text=Save the seats")
    phone.score_is(0, 3)
    phone.shows("Aroha & Mere")


def test_every_card_with_a_renege_flagged_and_standing(evening, scan):
    evening.seat()
    phone = scan()
    phone.go("text=Record every card")
    phone.tap(".pack [value=JS]")
    phone.shows("Ben to bid")
    phone.after_a_breath("[name=move][value=pass]")
    phone.shows("Hēmi to bid")
    phone.tap("[name=move][value=order]")
    phone.shows("Ben to play")
    phone.piles({"": "9D 8D 9H 7S TS JC KS AS 7D TD AC QS JS TH 7C QD AH 8H TC 9C"})
    phone.score_is(1, 0)
    assert "Mere played 9♥ on a diamond lead" in phone.page.inner_text(".finding >> nth=0")
    assert len(evening.card().game.hands[0].moves) == 22
    phone.tap("text=Next hand")
    phone.shows("Tap the turn-up")


def test_the_referee_rules_on_a_tables_hand_in_about_thirty_taps(evening, scan):
    evening.seat()
    table = scan()
    table.tap("text=Call the referee")
    table.shows("The referee has been called")
    phone = scan(evening.referee)
    phone.go("text=Calling you")
    phone.tap("[name=maker][value=S]", "[name=trump][value=S]")
    phone.piles(RENEGE | {"W": ""})
    phone.page.reload()
    phone.piles({"W": RENEGE["W"]})
    phone.go("text=Read the audit")
    phone.shows("Mere played 9♥ on a diamond lead")
    phone.page.go_back()
    assert phone.page.locator(".slot .uk-card").count() == 20
    phone.page.go_forward()
    phone.tap("text=Record the ruling")
    table.score_is(2, 0)
    for one in (table, phone):
        one.shows("The referee has ruled on hand 1: 2 to Aroha & Hēmi.")
    assert phone.taps == 25
    assert table.page.get_by_text("The referee has been called").count() == 0
    [hand] = evening.card().replay.hands
    assert {(finding.code, finding.severity) for finding in hand.findings} == {("renege", "note")}


def test_the_referee_from_nothing_with_a_slip(evening, scan):
    phone = scan(evening.referee)
    phone.go("text=A hand from nothing")
    phone.tap("[name=dealer][value=N]", "[name=maker][value=S]", "[name=trump][value=S]")
    phone.piles(RENEGE)
    phone.go("text=Read the audit", "#check-first a:text-is('Q♣')")
    phone.shows("No infraction is proven")
    phone.tap("text=Record the ruling")
    phone.shows("The ruling is recorded")
    stored = stored_game(evening.path, "1").checked.replay
    assert evening.stored() == []
    assert (phone.taps, stored.score, "W play QC" in stored.game.hands[0].moves) == (27, {"NS": 1, "EW": 0}, True)


def test_a_dispute_in_mid_hand(evening, scan):
    evening.seat()
    evening.enter("add", maker="E", went="3")
    evening.enter("call")
    phone = scan(evening.referee)
    phone.go("text=Calling you", "text=Not scored yet")
    phone.tap("[name=dealer][value=W]", "[name=maker][value=N]", "[name=trump][value=H]")
    for name, pile in zip(NAMES, ("AS JH AH", "7S 7H 9H", "8S 8H 7C", "9S 8D 8C"), strict=False):
        phone.tap(f"[aria-label='{name}, card 1: empty']")
        phone.piles({name: pile})
    phone.tap("button:text('Still in hand')", "[aria-label='Mere, card 1: empty']")
    phone.piles({"W": "JD KC"})
    phone.go("text=Tables", "text=Calling you", "text=Not scored yet")
    phone.page.wait_for_url("**held_W=JD*")
    phone.go("text=Read the audit")
    phone.shows("Mere played 8♦ on a heart lead")
    phone.shows("This rests on the leads being by Aroha, Aroha, Aroha")
    phone.go("text=Record the ruling")
    phone.score_is(2, 1)
    assert {(one.code, one.seat) for one in evening.card().replay.hands[1].findings if one.trick} == {("renege", "W")}


def test_a_dispute_in_a_lone_hand_against_a_lone_defender(tmp_path, browse):
    evening = Evening(tmp_path / "club.db", "british")
    evening.seat()
    evening.enter("add", maker="N", trump="H", alone="yes", went="alone0E")
    with evening.listening() as origin:
        phone = browse(f"{origin}{evening.referee}/")
        phone.go("text=Table 1", "text=alone: euchred")
        phone.piles({"N": "9S 9C 9D JH AH", "E": "AS AC AD 9H TH"})
        phone.go("text=Read the audit")
        phone.shows("No infraction is proven. Aroha went alone and took 2 tricks against Ben alone, which scores 4 to")
        phone.go("text=Record the ruling")
        phone.score_is(0, 4)
    assert (len(evening.card().game.hands[0].moves), evening.card().replay.findings) == (10, [])


def test_the_halls_screen_follows_the_tables(evening, scan):
    evening.seat()
    screen = scan(evening.watcher)
    screen.shows("Still playing: 1 table")
    evening.win()
    screen.shows("won 1 of 1")
    screen.shows("No table is playing")
