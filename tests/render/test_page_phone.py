"""The replay page on a phone, and as a file that is mailed round."""

import pytest

import ukarec
from tests.support.page_games import BIDS, DEAL, NAMES, RENEGE, data_in, game, hand, plays, replay_html
from ukarec.analysis.validation import check
from ukarec.formats.entry import Entry
from ukarec.render.page import embedded_replayer, replay_link

pytest_plugins = ["tests.support.browser"]

LONG = dict(
    zip("NESW", ["Margaret Thompson", "Margaret Thomson", "Margaret Te Whaiti", "Hinewairangimarie"], strict=True)
)
_UNCOVERED = """element => {
  const box = element.getBoundingClientRect();
  const isOnTop = y => document.elementFromPoint(box.left + box.width / 2, y)?.closest(".uk-felt");
  return [box.top + 3, box.bottom - 3].every(isOnTop);
}"""
_ON_VIEW = (
    "element => { const box = element.getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight; }"
)


@pytest.mark.parametrize("size", [(390, 720), (375, 550), (720, 390), (667, 320)], ids=str)
def test_the_four_hands_fit_and_trump_stays_on_view(open_page, size):
    notes = [{"move": 5, "text": "A long comment. " * 80}]
    page = open_page(replay_html(game(hand(deal=DEAL, notes=notes), players=LONG)), "#hand=1&move=5", size=size)
    cards = page.locator(".uk-fan .uk-card").all()
    assert len(cards) == 20 and all(card.evaluate(_UNCOVERED) for card in cards)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.locator(".uk-comment").evaluate("comment => comment.scrollIntoView({block: 'end'})")
    assert page.locator("#uk-trump").evaluate(_ON_VIEW)


@pytest.mark.parametrize("size", [(390, 720), (720, 390), (720, 320)], ids=str)
def test_a_link_to_a_finding_shows_it_with_all_four_hands_and_the_buttons(open_page, size):
    page = open_page(replay_html(game(hand(RENEGE, deal=DEAL), players=LONG)), "#hand=1&move=finding", size=size)
    assert page.locator(".uk-finding").first.evaluate(_ON_VIEW)
    assert [plate.evaluate(_UNCOVERED) for plate in page.locator(".uk-plate").all()] == [True] * 4
    assert page.locator('[data-do="forward"]').evaluate(_UNCOVERED.replace(".uk-felt", ".uk-controls"))


def test_long_names_stay_distinct_and_none_is_clipped(open_page):
    page = open_page(replay_html(game(hand(), players=LONG)), "#hand=1&move=9", size=(390, 720))
    names = page.locator(".uk-plate b, .uk-name, .uk-tricks th, .uk-facts dd > *")
    assert len(set(page.locator(".uk-plate b").all_inner_texts())) == 4
    assert not any(name.evaluate("one => one.scrollWidth > one.clientWidth + 1") for name in names.all())


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ("2 11", "Hand 2, move 11"),
        ("move 3 of hand 2", "Hand 2, move 3"),
        ("Hand 2, result", "Hand 2, result"),
        ("Hand 2, trick 2", "Hand 2, move 10"),
    ],
)
def test_a_hand_and_move_can_be_quoted_and_typed_in(open_page, typed, place):
    page = open_page(replay_html(game(hand(), hand(RENEGE))))
    assert page.input_value("#uk-place") == "Hand 1, move 0"
    page.fill("#uk-place", typed)
    page.press("#uk-place", "Enter")
    assert (page.input_value("#uk-place"), page.is_visible("#uk-missing")) == (place, False)
    page.evaluate("() => { navigator.clipboard.writeText = async text => { window.copied = text; }; }")
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("copied") == place


@pytest.mark.parametrize(("link", "words"), [("#hand=99", "no hand 99"), ("#hand=1&move=99", "no move 99")])
def test_a_place_that_is_not_there_is_said_to_be_missing(open_page, link, words):
    assert words in open_page(replay_html(game(hand())), link).inner_text("#uk-missing")


def test_comments_and_lines_can_be_found_without_stepping_onto_them(open_page):
    second = hand(notes=[{"move": 7, "text": "Timid."}], lines=[{"move": 10, "moves": plays("ETD")}])
    page = open_page(replay_html(game(hand(), second)))
    assert page.get_by_role("button", name="has comments").count() == 1
    page.get_by_role("button", name="Next comment").click()
    assert "Timid." in page.inner_text("#uk-asides")
    page.get_by_role("button", name="Move 10 · Another line").click()
    assert page.get_by_role("button", name="Step through it").is_visible()


def test_a_lone_defender_is_labelled(open_page):
    page = open_page(replay_html(game(hand([*BIDS, "E defend alone"]), rules="british")), "#hand=1&move=6")
    assert "defends alone" in page.inner_text('[data-seat="E"] .uk-plate')


def test_six_players_are_listed_with_no_cards(open_page):
    record = game(
        {"summary": {"maker": "3", "tricks": 5}}, rules="six-handed", players=dict(zip("123456", "ABCDEF", strict=True))
    )
    page = open_page(replay_html(record), "#hand=1&move=end", size=(390, 720))
    assert (page.locator(".uk-seat").count(), page.locator("#uk-felt .uk-card").count()) == (6, 0)
    assert page.locator(".uk-points").all_inner_texts() == ["2", "0"]


@pytest.mark.parametrize("way", ["Back", "Close"])
def test_leaving_a_replay_returns_to_the_same_place_with_no_dead_back_press(open_page, way):
    replayer = embedded_replayer({"7": check(Entry(game(hand(), hand(RENEGE), seats_known=False)))})
    page = open_page(
        f'<!doctype html><meta charset="utf-8"><style>{replayer.style} a {{ display: block; margin: 150vh 0 }}</style>'
        f'<a href="#games" id="games">Games</a><a href="{replay_link("7", 2, "finding")}">See it played</a>'
        f"{replayer.html}<script>{replayer.script}</script>",
        size=(390, 720),
    )
    page.get_by_role("link", name="Games").click()
    link = page.get_by_role("link", name="See it played")
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    for _ in range(2):
        link.click()
        page.wait_for_selector(".uk-centre .uk-fault")
        assert page.locator(".uk-finding").first.evaluate(_ON_VIEW)
        page.go_back() if way == "Back" else page.get_by_role("button", name="Close").click()
        page.wait_for_function("location.hash === '#games' && !document.getElementById('uk-dialog').open")
        page.wait_for_function(f"scrollY === {place}")
    page.go_back()
    assert page.url.endswith(".html")


def test_one_players_page_leaves_out_what_a_referee_found_in_the_other_hands():
    held = {"N": ["JH"], "W": ["KS"]}
    pages = [replay_html(game(hand(BIDS, inspection={"held": cards})), "N") for cards in (held, {"N": ["JH"]})]
    assert data_in(pages[0]) == data_in(pages[1])


def test_a_game_of_endless_retractions_is_refused_by_the_limit(run, tmp_path):
    endless = game(*[hand([*BIDS, *["E play ??", "E retract ??"] * 90])] * 10, players=NAMES)
    ukarec.write(endless, tmp_path / "endless.json")
    result = run("replay", tmp_path / "endless.json", "--html", tmp_path / "page.html")
    assert (result.exit_code, "A page is limited to" in result.stderr) == (2, True)


def test_a_reviewed_page_opens_on_the_review_and_shows_the_chances(open_page, run, samples, tmp_path):
    run("replay", samples / "uka-game.json", "--hand", 2, "--review", "--chances", "--html", tmp_path / "page.html")
    page = open_page(tmp_path / "page.html", size=(390, 720))
    assert page.locator(".uk-review h2").first.evaluate(_ON_VIEW)
    page.locator(".uk-review a").first.evaluate("link => link.click()")
    page.wait_for_url("**#hand=2*")
    chances = [int(text.split("%")[0].split()[-1]) for text in page.locator(".uk-taken").all_inner_texts()]
    assert sum(chances) == 100 and page.locator("#uk-felt").evaluate(_ON_VIEW)
