"""The audit sheet in a real browser."""

import pytest

from tests.support.browser import LINES_OF_FIRST_WORD, PHONE
from tests.support.page_games import RENEGE, audit_html, game, hand

pytest_plugins = ["tests.support.browser"]

LONG_NAMES = {"N": "Margaret Thompson-Whitaker", "E": "Margaret Thomson", "S": "Margarethe", "W": "Te Rangihīroa" * 2}


@pytest.mark.parametrize("media", ["screen", "print"])
def test_a_long_surname_is_not_broken(open_page, media):
    players = LONG_NAMES | {"N": "Featherstonehaugh"}
    page = open_page(audit_html(game(hand(RENEGE), players=players)), size=PHONE, scripts=False)
    page.emulate_media(media=media)
    assert page.locator(".piles").get_by_text(players["N"]).evaluate(LINES_OF_FIRST_WORD) == 1


@pytest.mark.parametrize("media", ["screen", "print"])
def test_long_names_are_shown_whole(open_page, media):
    page = open_page(audit_html(game(hand(RENEGE)).model_copy(update={"players": LONG_NAMES})), scripts=False)
    page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
    page.emulate_media(media=media)
    names = page.locator('.piles [scope="row"] span')
    assert names.all_inner_texts() == list(LONG_NAMES.values())
    assert names.evaluate_all("spans => spans.filter(span => span.scrollWidth > span.clientWidth).length") == 0
    assert media == "print" or page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
