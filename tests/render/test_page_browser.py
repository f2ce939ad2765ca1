"""The pages in a real browser."""

import re

import pytest

import ukarec
from tests.support.browser import PHONE
from tests.support.page_games import BIDS, MOVES, NAMES, RENEGE, audit_html, data_in, game, hand, plays, replay_html
from ukarec.analysis.validation import check
from ukarec.formats.entry import Entry
from ukarec.render.markup import content_policy
from ukarec.render.page import embedded_replayer, replay_link

pytest_plugins = ["tests.support.browser"]

_STEP_TO_THE_END = """() => {
  const forward = document.querySelector('[data-do="forward"]');
  const caption = () => document.getElementById("uk-caption").textContent;
  // Browsers complain of hundreds of address changes in a moment, which no reader could make.
  history.replaceState = () => {};
  document.activeElement.blur();
  const captions = [caption()];
  while (forward.getAttribute("aria-disabled") === "false") captions.push((forward.click(), caption()));
  return captions;
}"""
TWO_HANDS = game(hand(), hand(RENEGE))


def caption(page):
    return page.inner_text("#uk-caption")


def score(page):
    return page.locator(".uk-points").all_inner_texts()


def cards(page, where):
    return [card.get_attribute("data-card") for card in page.locator(f"{where} .uk-card").all()]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def printed_pages(page, paper):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_real_game_steps_to_its_final_score(open_page, run, shared, tmp_path):
    run("replay", shared / "real/egn/final-annotated.egn", "--html", tmp_path / "final.html")
    page = open_page(tmp_path / "final.html")
    assert score(page) == ["0", "0"]
    assert sum(" dealt." in said for said in page.evaluate(_STEP_TO_THE_END)) == 13
    assert score(page) == ["8", "10"]


@pytest.mark.parametrize("preset", ["british", "two-handed", "cutthroat"])
def test_every_table_size_steps_to_its_final_score(open_page, preset):
    [record] = ukarec.simulate(ukarec.Rules.of(preset, target=4))
    page = open_page(replay_html(record))
    assert page.locator(".uk-seat").count() == record.rules.players
    assert len(page.evaluate(_STEP_TO_THE_END)) == sum(len(one.moves) + 2 for one in record.hands)
    assert score(page) == [str(points) for points in record.final_score.values()]


def test_a_patchy_record_steps_to_its_end(open_page):
    patchy = game({"gap": True}, {}, hand([*BIDS, *plays("E?C S?? WJ? N9C EKC EKC")]), {"points": {"NS": 2}})
    page = open_page(replay_html(patchy))
    assert page.evaluate(_STEP_TO_THE_END)[-1] == "The tricks were not recorded: 2 to Nia & Sam."
    assert score(page) == ["?", "?"]
    assert score(open_page(replay_html(game(final_score={"NS": 10, "EW": 7})))) == ["10", "7"]


def test_keys_step_and_the_score_waits_for_the_result(open_page):
    page = open_page(replay_html(TWO_HANDS))
    assert page.inner_text("#uk-hands").split() == ["1", "Nia", "2", "Nia", "!"]
    press(page, *["ArrowRight"] * 8, "ArrowLeft")
    assert (caption(page), cards(page, ".uk-centre")) == ("Sam played 10♣.", ["AC", "TC"])
    assert page.locator(".uk-facts dd").all_text_contents() == ["1", "Nia", "Qtaken", "hearts", "Nia"]
    press(page, "End", "ArrowLeft")
    assert page.locator(".uk-won").evaluate("card => getComputedStyle(card, '::after').content") == '"WON"'
    assert score(page) == ["0", "0"]
    press(page, "ArrowRight")
    assert score(page) == ["1", "0"]
    press(page, "PageDown")
    assert page.url.endswith("#hand=2&move=0")
    press(page, "PageUp")
    assert page.url.endswith("#hand=1&move=0")


def test_a_disputed_game_jumps_to_its_finding_and_the_link_leads_back(open_page, run, samples, tmp_path):
    run("replay", samples / "disputed.json", "--html", tmp_path / "disputed.html")
    page = open_page(tmp_path / "disputed.html")
    page.get_by_role("button", name="Hand 4,").click()
    page.get_by_role("button", name="Next finding").click()
    assert page.url.endswith("#hand=1&move=14")
    page.reload()
    assert "while holding J♠" in page.inner_text("#uk-asides")
    assert page.get_attribute(".uk-centre .uk-fault", "aria-label") == "10 of diamonds, recorded, fault"
    assert page.get_attribute('[data-seat="E"] .uk-proof', "data-card") == "JS"
    assert "won the game" in (page.evaluate(_STEP_TO_THE_END) and page.inner_text("#uk-asides"))


def test_a_damaged_link_opens_the_nearest_step(open_page):
    page = open_page(replay_html(TWO_HANDS), "#hand=9&line=constructor&move=-4.5x")
    assert caption(page).startswith("Nia dealt")


def test_autoplay_can_be_paused_and_stops_at_a_finding(open_page):
    page = open_page(replay_html(game(hand(RENEGE))), "#hand=1&move=2")
    page.clock.install(time=0)
    page.clock.pause_at(60)
    press(page, "Space")
    page.clock.run_for(2_500)
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(5_000)
    assert caption(page) == "Nia discarded 9♠."
    page.get_by_role("button", name="Play", exact=True).click()
    page.clock.run_for(60_000)
    assert caption(page) == "Sam played K♦."


def test_a_line_is_entered_stepped_through_linked_to_and_left(open_page):
    record = game(hand(lines=[{"move": 10, "moves": plays("ETD SAD")}], notes=[{"move": 10, "text": "Bold."}]))
    page = open_page(replay_html(record), "#hand=1&move=10")
    assert "Bold." in page.inner_text("#uk-asides")
    page.get_by_role("button", name="Step through it").press("Enter")
    press(page, "ArrowRight", "ArrowRight")
    page.reload()
    assert cards(page, ".uk-centre") == ["TD", "AD"] and page.is_visible("#uk-line-bar")
    press(page, "Escape")
    assert cards(page, ".uk-centre") == ["KC"] and not page.is_visible("#uk-line-bar")


@pytest.mark.parametrize("html", [replay_html, audit_html])
def test_hostile_and_long_text_stays_text_and_fits_a_phone(open_page, html):
    text = "</script><b>x<!--<img src=x onerror=alert(1)>"
    ruling = {"points": {"EW": 2}, "by": text, "reason": text}
    players = NAMES | {"S": text, "W": "W" * 200}
    record = game(hand(RENEGE, notes=[{"move": 11, "text": text}], ruling=ruling), players=players, event=text)
    page = open_page(html(record), "#hand=1&move=11", size=PHONE)
    assert caption(page) == f"{text} played K♦."
    assert text in page.title() and text in page.inner_text(".uk-comment")
    assert page.locator("img").count() == 0
    assert fits_the_screen(page)


def test_the_table_and_its_buttons_fit_a_phone_together(open_page):
    page = open_page(replay_html(game(hand())), "#hand=1&move=4", size=PHONE)
    felt, forward = page.locator("#uk-felt").bounding_box(), page.locator('[data-do="forward"]').bounding_box()
    assert felt["y"] + felt["height"] <= forward["y"] <= PHONE[1] - forward["height"]
    assert min(forward["width"], forward["height"]) >= 44


def test_a_comment_below_a_phones_screen_is_announced(open_page):
    page = open_page(replay_html(game(hand(notes=[{"move": 1, "text": "Timid."}]))), size=(360, 600))
    assert not page.is_visible('[data-do="read"]')
    press(page, "ArrowRight")
    page.click('[data-do="read"]')
    comment = page.locator(".uk-comment").bounding_box()
    assert comment["y"] + comment["height"] <= 600


def test_a_packed_game_is_unpacked(open_page):
    html = replay_html(game(hand(notes=[{"move": 1, "text": "Āe. " * 2_400}] * 12)))
    assert "Āe" not in html and "Āe" in str(data_in(html))
    page = open_page(html, "#hand=1&move=1")
    page.wait_for_selector(".uk-comment")
    assert page.inner_text(".uk-comment p").startswith("Āe. Āe.")


def test_another_page_can_open_any_of_its_games(open_page):
    games = {"a&b": TWO_HANDS, "2": game(hand(), players=NAMES | {"N": "Noa"})}
    replayer = embedded_replayer({key: check(Entry(record)) for key, record in games.items()})
    policy = content_policy([replayer.style], [replayer.script])
    page = open_page(
        f'<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="{policy}">'
        f'<style>{replayer.style}</style><a href="{replay_link("a&b", 2, 11)}">One</a> '
        f'<a href="{replay_link("2")}">Two</a>{replayer.html}<script>{replayer.script}</script>'
    )
    assert not page.is_visible("#uk-replayer")
    for link, said in (("One", "Sam played K♦."), ("Two", "Noa dealt."), ("Two", "Noa dealt.")):
        page.get_by_role("link", name=link).click()
        page.wait_for_selector("#uk-felt")
        assert caption(page).startswith(said)
        page.get_by_role("button", name="Close").click()
        page.wait_for_url(re.compile(r"\.html$"))


def test_the_audit_opens_on_the_findings_and_links_to_the_step(open_page, run, samples, tmp_path):
    run("audit", samples / "disputed.json", "--html", tmp_path / "audit.html")
    page = open_page(tmp_path / "audit.html", size=PHONE)
    findings = page.locator(".findings li")
    assert "Check Aroha's 8♣" in findings.first.inner_text()
    assert findings.filter(has_text="Ben played 10♦").bounding_box()["y"] < PHONE[1] / 2
    page.get_by_role("link", name="Show in the replay").first.click()
    page.wait_for_selector(".uk-centre .uk-fault")
    press(page, "ArrowRight")
    assert caption(page) == "Hēmi played J♥. Mere won trick 2."


def test_the_audit_reads_and_prints_on_one_sheet_with_no_script(open_page):
    page = open_page(audit_html(game(hand(RENEGE))), scripts=False)
    assert page.get_attribute(".sheet .uk-fault", "aria-label").startswith("king of diamonds")
    assert page.get_attribute(".sheet .uk-proof", "aria-label").startswith("queen of clubs")
    assert "the penalty is 2 to Eru & Wiki" in page.inner_text(".sheet")
    assert not page.is_visible(".replay h2")
    assert (printed_pages(page, "A4"), printed_pages(page, "Letter")) == (1, 1)


def test_each_disputed_hand_prints_on_a_sheet_of_its_own_however_much_there_is_to_say(open_page):
    chaos = BIDS + plays("EAC SAD WAS N9C  EKC SKD WKS NQH  NJH ETD SJS W9D  NAH ETS SQC WJC  NKH E9H STC WJD")
    unseen = BIDS[:4] + [f"{text[:-2]}??" for text in MOVES[5:]]
    page = open_page(audit_html(game(hand(RENEGE), hand(chaos), hand(unseen))), scripts=False)
    assert page.locator(".sheet").count() == 3
    assert printed_pages(page, "Letter") == 3
