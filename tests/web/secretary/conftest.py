from contextlib import ExitStack

import pytest

from tests.support.browser import AS_IOS_14, DESKTOP, chromium  # noqa: F401
from tests.support.web import SAMPLE_SEASON, Served
from ukarec.app.games.changes import changing
from ukarec.archive.club_text import set_club_text


@pytest.fixture
def served(tmp_path):
    """A club that is set up, and has no games."""
    served = Served(tmp_path / "club.db")
    with changing(served.path) as archive:
        set_club_text(archive, 'name = "Kōwhai Club"\nrules = "uka"\n')
    return served


@pytest.fixture
def season(served):
    served.add(SAMPLE_SEASON)
    return served


@pytest.fixture
def visit(chromium):  # noqa: F811
    """Open the secretary's link in a browser. The test fails on any error in its console."""
    problems = []

    def note(message):
        if message.type == "error" and "status of 4" not in message.text:
            problems.append(message.text)

    with ExitStack() as stack:

        def visit_it(served, path="/", size=DESKTOP, **settings):
            origin = stack.enter_context(served.listening())
            context = chromium.new_context(viewport={"width": size[0], "height": size[1]}, **settings)
            context.add_init_script(AS_IOS_14)
            page = stack.enter_context(context).new_page()
            page.set_default_timeout(30_000)
            page.on("console", note)
            page.on("pageerror", lambda error: problems.append(str(error)))
            page.on("request", lambda sent: sent.url.startswith((origin, "data:")) or problems.append(sent.url))
            page.goto(origin + served.secretary + path)
            return page

        yield visit_it
    assert not problems, problems
