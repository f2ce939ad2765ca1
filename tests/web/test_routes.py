"""Every route in the URL map, by every method, with every kind of key."""

import io
import re

import pytest

from tests.support.night import Evening
from ukarec.app.games.changes import changing
from ukarec.archive import database, keys
from ukarec.archive.club_text import set_club_text
from ukarec.archive.keys import Role

SHEET = "Date,Pair 1,Pair 2,Score\n13 March 2026,Aroha & Hēmi,Ben & Mere,10-7\n"
NAMES = re.compile("Aroha|Hēmi|Mere|Kōwhai")
#: The paths that each role besides the secretary may open. They are written out here, and not read from the views, so
#: that opening a page to another role takes a change in two places.
OWN_PATHS = {
    Role.WATCHER: "/|/hall",
    Role.TABLE: "/|/hall|/table|/night/1/table/1(?!.*dispute).*",
    Role.REFEREE: "/|/hall|/referee.*|/night/1/table/1.*",
}
SCOPES = {Role.TABLE: "night/1/table/1"}


@pytest.fixture
def served(tmp_path):
    """A club with a game, in the middle of a night."""
    served = Evening(tmp_path / "club.db")
    served.add(SHEET)
    served.seat()
    served.enter("add", maker="N", alone="yes", went="alone5")
    with changing(served.path) as archive:
        set_club_text(archive, 'name = "Kōwhai Club"')
    return served


def routes(served):
    """Each method and path, with 1 for every number in it. The one that ends the secretary's key comes last."""
    waiting = served.client.post(served.secretary + "/add", data={"file": (io.BytesIO(SHEET.encode()), "friday.csv")})
    values = {"upload": waiting.location.rpartition("/")[2]}
    rules = [rule for rule in served.app.url_map.iter_rules() if not rule.rule.startswith("/static/")]
    assert len(rules) > 25
    found = [
        (method, rule.build(dict.fromkeys(rule.arguments, 1) | values, append_unknown=False)[1])
        for rule in rules
        for method in sorted(rule.methods - {"HEAD"})
    ]
    return sorted(found, key=lambda route: (route[0], route[1] == "/links/secretary"))


def answers(served, root, wanted):
    for method, path in wanted:
        with served.client.open(root + path, method=method, query_string={"name": "Aroha"}) as answer:
            yield f"{method} {path}", answer.status_code, answer.data.decode(errors="replace")


def assert_refused(served, root, wanted):
    before = database.stamp(served.path)
    for route, status, text in answers(served, root, wanted):
        assert status in (403, 429) and not NAMES.search(text), route
    assert database.stamp(served.path) == before


@pytest.mark.parametrize("root", ["", "/k/me", "/k/" + "0" * 32, "/k/%00'--"])
def test_without_a_key_there_are_no_names(served, root):
    assert_refused(served, root, routes(served))


@pytest.mark.parametrize("role", Role)
def test_a_revoked_key_opens_nothing(served, role):
    wanted, root = routes(served), served.root(role, SCOPES.get(role, ""))
    with database.writing(served.path) as archive:
        keys.revoke(archive, keys.find(archive, root.removeprefix("/k/")))
    assert_refused(served, root, wanted)


@pytest.mark.parametrize("role", [Role.REFEREE, Role.TABLE, Role.WATCHER])
def test_a_key_opens_only_its_own_pages(served, role):
    everything, root = routes(served), served.root(role, SCOPES.get(role, ""))
    own = [route for route in everything if re.fullmatch(OWN_PATHS[role], route[1])]
    assert_refused(served, root, [route for route in everything if route not in own])
    before, secret = database.stamp(served.path), served.secretary.removeprefix("/k/")
    for route, status, text in answers(served, root, own):
        assert status < 500 and status != 403 and secret not in text, route
    assert role is not Role.WATCHER or database.stamp(served.path) == before


def test_the_secretary_opens_every_page_and_an_empty_form_breaks_none(served):
    for route, status, _ in answers(served, served.secretary, routes(served)):
        assert status < 500 and (status != 403 or route == "GET /table"), route


def test_a_tables_key_opens_no_other_table(served):
    others = [route for route in routes(served) if route[1].startswith("/night/1/table/1")]
    assert others
    assert_refused(served, served.tables[2], others)
