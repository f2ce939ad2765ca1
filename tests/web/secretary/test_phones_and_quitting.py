"""The buttons that let phones join and stop the server."""

import pytest

from tests.support.night import Evening, words_of
from tests.support.secretary import get, post, submit
from tests.support.web import Served
from ukarec.web import addresses
from ukarec.web.addresses import Reach

WIFI, CABLE, PHONE = "192.168.1.20", "10.0.0.5", "192.168.1.77"


@pytest.fixture
def networks(monkeypatch):
    monkeypatch.setattr(addresses, "network_addresses", lambda: tuple(found))
    found = [WIFI, CABLE]
    return found


@pytest.fixture
def evening(tmp_path, networks):
    return Evening(tmp_path / "club.db")


def visit(evening, sender, address=WIFI):
    with evening.client.get(
        "/static/hello.html", headers={"Host": address}, environ_base={"REMOTE_ADDR": sender}
    ) as page:
        return page.status_code


@pytest.mark.parametrize("path", ["/home", "/phones", "/links", "/night/1", "/night/1/codes"])
def test_the_button_is_wherever_phones_are_wanted_and_leads_back_there(evening, path):
    post(evening, "/welcome", {"name": "Kōwhai Club"})
    assert visit(evening, PHONE) == 400
    page = submit(evening, get(evening, path), "Let phones join")
    assert page.request.path == evening.secretary + path and "Let phones join" not in page.text
    assert visit(evening, PHONE) == 200 and f"http://{WIFI}/k/" in get(evening, "/night/1/codes").text


@pytest.mark.parametrize("came_from", ["https://other.example", "//other.example", "/a\r\nb", ""])
def test_the_button_never_leads_off_the_site(evening, came_from):
    answer = evening.client.post(evening.secretary + "/phones/share", data={"wanted": "yes", "from": came_from})
    assert answer.location.startswith(evening.secretary + "/")


def test_only_another_device_counts_as_a_phone_that_got_through(evening):
    assert "None has got through yet" in words_of(post(evening, "/phones/share", {"wanted": "yes"}))
    visit(evening, WIFI)
    assert "no other device has yet" in words_of(get(evening, "/phones"))
    visit(evening, PHONE)
    visit(evening, "192.168.1.78")
    for path in ("/phones", "/night/1/codes"):
        words = words_of(get(evening, path))
        assert "A phone has got through" in words and f"from {PHONE}" in words


@pytest.mark.parametrize("path", ["/phones", "/night/1/codes"])
def test_an_open_page_hears_of_the_first_phone(evening, path):
    post(evening, "/phones/share", {"wanted": "yes"})
    seen = {"X-Stamp": get(evening, path).text.split('data-stamp="')[1].partition('"')[0]}
    assert evening.client.get(evening.secretary + path, headers=seen).status_code == 204
    visit(evening, PHONE)
    assert evening.client.get(evening.secretary + path, headers=seen).status_code == 200


def test_a_chosen_address_holds_while_the_computer_has_it(evening, networks):
    page = post(evening, "/phones/share", {"wanted": "yes"})
    visit(evening, PHONE)
    assert "None has got through yet" in words_of(submit(evening, page, "Use this address"))
    assert f"http://{CABLE}/k/" in get(evening, "/night/1/codes").text
    networks.remove(CABLE)
    assert f"http://{WIFI}/k/" in get(evening, "/night/1/codes").text
    assert post(evening, "/phones/address", {"address": "other.example"}).status_code == 409
    networks.clear()
    assert "on no network" in words_of(get(evening, "/phones"))


def test_behind_a_proxy_neither_button_works(tmp_path):
    served = Served(tmp_path / "club.db", Reach(public="https://scores.example"))
    assert "Let phones join" not in get(served, "/phones").text
    assert [post(served, path, {"wanted": "yes"}).status_code for path in ("/phones/share", "/quit")] == [409, 409]
    assert not served.server.reach.shared and not served.server.is_stopped


def test_quitting_warns_of_a_table_that_began_after_the_page_was_opened(evening):
    page = get(evening, "/quit")
    assert "has not been ended" in page.text
    evening.seat()
    page = submit(evening, page, "Quit")
    assert "1 table is still playing" in words_of(page) and not evening.server.is_stopped
    assert "ukarec has stopped" in submit(evening, page, "Quit anyway").text and evening.server.is_stopped


def test_a_table_that_has_finished_is_no_reason_to_stay(evening):
    evening.seat()
    evening.win()
    post(evening, "/quit", {})
    assert evening.server.is_stopped
