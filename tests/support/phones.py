"""A real browser at a phone's size."""

import pytest

from tests.support.browser import AS_IOS_14, PHONE


class Phone:
    def __init__(self, page):
        self.page, self.taps = page, 0

    def tap(self, *selectors):
        for selector in selectors:
            self.taps += 1
            self.page.locator(selector).locator("visible=true").first.tap()

    def go(self, *selectors):
        """Tap what leads to another page, and wait for it: the old page may have the same buttons."""
        for selector in selectors:
            with self.page.expect_navigation():
                self.tap(selector)

    def after_a_breath(self, *selectors):
        """Sooner, it would be taken for a double tap."""
        self.page.wait_for_timeout(450)
        self.tap(*selectors)

    def hand(self, maker, went, *more):
        self.after_a_breath(f"[name=maker][value={maker}]", *more, f"[name=went][value='{went}']")

    def shows(self, text):
        self.page.get_by_text(text).locator("visible=true").first.wait_for()

    def score_is(self, *points):
        """Once all is saved."""
        self.shows_score(*points)
        self.page.locator(".unsent").first.wait_for(state="detached")

    def shows_score(self, *points):
        for place, value in enumerate(points):
            self.page.locator(f"#score .side-{place} dd:text-is('{value}')").wait_for()

    def piles(self, piles):
        self.tap(*(f".pack [value='{card}']" for pile in piles.values() for card in pile.split()))


@pytest.fixture
def browse(chromium):
    contexts, errors = [], []

    def open_it(address, scripts=True):
        size = {"width": PHONE[0], "height": PHONE[1]}
        contexts.append(chromium.new_context(viewport=size, has_touch=True, java_script_enabled=scripts))
        # As on plain HTTP across a network.
        contexts[-1].add_init_script("delete Crypto.prototype.randomUUID")
        contexts[-1].add_init_script(AS_IOS_14)
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda said: "Content Security" in said.text and errors.append(said.text))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        return Phone(page)

    yield open_it
    for context in contexts:
        context.close()
    assert not errors
