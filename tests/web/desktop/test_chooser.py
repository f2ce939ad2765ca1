"""Starting, opening and changing clubs, with the program in this process."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from werkzeug.test import Client

from tests.support.night import Evening, words_of
from tests.support.web import NotListening
from ukarec.app.club.settings import read_club
from ukarec.web.addresses import Reach
from ukarec.web.desktop.places import Places
from ukarec.web.desktop.switchboard import Switchboard

TOKEN = "7" * 32


class Started:
    def __init__(self, places, samples):
        self.server = NotListening(Reach())
        self.switchboard = Switchboard(self.server, places, samples, TOKEN)
        self.switchboard.open_last()
        self.client = Client(self.switchboard)

    def ask(self, path, data=None, sender="127.0.0.1"):
        """A path with no key in it is the chooser's."""
        address = path if path.startswith("/k/") else self.switchboard.root + path
        while True:
            method, environment = "GET" if data is None else "POST", {"REMOTE_ADDR": sender}
            answer = self.client.open(address, method=method, data=data, environ_base=environment)
            if not answer.location:
                answer.address = address
                return answer
            address, data = answer.location, None

    def new_club(self, name, **fields):
        return self.ask(self.ask("/new", fields).address, {"name": name})


@pytest.fixture
def places(tmp_path):
    (tmp_path / "own").mkdir()
    return Places(tmp_path / "documents", tmp_path / "own", tmp_path / "program")


@pytest.fixture
def start(places, samples):
    programs = []

    def start_it():
        for program in programs:
            program.switchboard.close()
        programs.append(Started(places, samples))
        return programs[-1]

    yield start_it
    programs[-1].switchboard.close()


def test_the_first_page_has_three_choices_and_makes_nothing(start, places):
    words = words_of(start().ask("/"))
    assert all(
        choice in words for choice in ("Start a club", "Open a club", "Look round the sample", str(places.clubs))
    )
    assert not places.documents.exists()


def test_a_new_club_says_where_it_is_and_opens_at_the_next_start(start, places):
    assert str(places.clubs / "club.db") in words_of(start().new_club("Kōwhai <b>"))
    page = start().ask("/")
    assert page.address.endswith("/home") and "Kōwhai &lt;b&gt;" in page.text


def test_a_new_club_never_takes_the_name_of_another_or_of_a_lost_ones_backups(start, places):
    program = start()
    program.new_club("First")
    (places.clubs / "club 2-backups").mkdir()
    program.new_club("Second")
    assert {path.name: read_club(str(path)).name for path in places.clubs.glob("*.db")} == {
        "club.db": "First",
        "club 3.db": "Second",
    }
    assert re.search("Second.*First", words_of(program.ask("/clubs")))


def test_a_page_left_open_in_one_club_cannot_change_the_next(start, places):
    program = start()
    settings = program.new_club("First").address.partition("/home")[0] + "/settings"
    settings = program.ask(settings).address
    assert "/k/me-" in settings
    program.ask("/new", {})
    page = program.ask(settings, {"name": "Meant for the first"})
    assert page.status_code == 403 and "from another club" in page.text
    assert "club 2.db" in program.ask(re.search('href="([^"]+)">Go to the club', page.text)[1]).text
    assert not read_club(str(places.clubs / "club 2.db")).name


def test_the_sample_keeps_what_is_done_in_it_and_never_replaces_the_club(start):
    program = start()
    program.new_club("Ours")
    root = program.ask("/sample", {}).address.partition("/night")[0].partition("/draws")[0]
    program.ask(root + "/links", {"role": "referee", "label": "Tried in the sample"})
    program = start()
    assert "Ours" in words_of(program.ask("/"))
    assert "This is a sample" in words_of(program.ask("/sample", {}))
    assert "Tried in the sample" in words_of(program.ask(root + "/links"))


def test_a_club_that_has_gone_is_not_made_afresh(start, places):
    start().new_club("Ours")
    start().switchboard.close()
    (places.clubs / "club.db").rename(places.documents / "moved.db")
    program = start()
    words = words_of(program.ask("/"))
    assert (
        "There is no club at" in words
        and "Restore the latest backup" in words
        and not (places.clubs / "club.db").exists()
    )
    assert "moved.db" in words_of(program.ask("/folder"))
    assert "Ours" in words_of(program.ask("/open", {"path": f' "{places.documents / "moved.db"}" '}))


def test_a_club_whose_drive_is_put_back_opens_at_the_next_double_click(start, places):
    start().new_club("Ours")
    start().switchboard.close()
    away = places.clubs.rename(places.documents / "away")
    program = start()
    assert "There is no club at" in words_of(program.ask("/"))
    away.rename(places.clubs)
    assert program.ask("/").address.endswith("/home")


def test_a_fault_in_opening_the_last_club_leaves_the_others_on_offer(start, monkeypatch):
    start().new_club("Ours")
    monkeypatch.setattr("ukarec.web.desktop.switchboard.checked_address", lambda *_: 1 / 0)
    words = words_of(start().ask("/"))
    assert "through a fault in ukarec" in words and "Start a club" in words


def spoil(path):
    path.write_bytes(b"\0" * 5000)


def make_newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(("change", "said"), [(spoil, "is damaged"), (make_newer, "Upgrade ukarec")])
def test_a_club_that_cannot_be_opened_is_explained_and_left_alone(start, places, change, said):
    start().new_club("Ours")
    start().switchboard.close()
    change(club := places.clubs / "club.db")
    before = club.read_bytes()
    assert said in words_of(start().ask("/")) and club.read_bytes() == before


def test_one_press_restores_a_damaged_club_beside_it(start, places):
    start().new_club("Ours")
    start().switchboard.close()
    spoil(club := places.clubs / "club.db")
    (places.clubs / "club-backups" / "2999-01-01_00-00-00.000000_routine.db").write_text("Also spoilt.")
    offer = words_of(start().ask("/"))
    assert "Restore the latest backup" in offer and "2999" not in offer
    assert "Ours" in words_of(start().ask("/restore", {"path": str(club)})) and not any(club.read_bytes())
    assert "club restored.db" in words_of(start().ask("/"))
    listed = words_of(start().ask("/clubs"))
    assert "club (damaged)" in listed and listed.count("(damaged)") == 1
    assert "No backup in" in words_of(start().ask("/restore", {"path": "never.db"}))


def test_a_renamed_club_is_listed_and_no_other_is_urged_in_its_place(start, places):
    start().new_club("Theirs")
    start().new_club("Ours")
    start().switchboard.close()
    (places.clubs / "club 2.db").rename(places.clubs / "ours.db")
    page = start().ask("/")
    assert "renamed or moved" in words_of(page) and "ours.db" in words_of(page) and "primary" not in page.text


def test_no_club_is_kept_in_the_programs_own_folder(start, places):
    page = start().ask("/new", {"folder": str(places.program / "clubs")})
    assert "an upgrade would take it away" in words_of(page) and not places.program.exists()
    assert not places._replace(program=places.documents).is_in_program(places.clubs)


@pytest.mark.parametrize("content", [b"", b"Pair 1,Pair 2,Score\n"])
def test_a_file_that_is_no_club_is_refused_and_the_open_one_stays(start, places, content):
    program = start()
    program.new_club("Ours")
    (other := places.documents / "scores.db").write_bytes(content)
    page = program.ask("/open", {"path": str(other)})
    assert page.status_code == 422 and "is not a club's file" in words_of(page) and other.read_bytes() == content
    assert "Ours" in words_of(program.ask("/"))


@pytest.mark.parametrize("version", ["version-1", "version-2"])
def test_an_earlier_releases_club_opens(start, places, version):
    stored = next((Path(__file__).parents[2] / "fixtures" / version).glob("*.db"))
    (copy := places.own / "old.db").write_bytes(stored.read_bytes())
    assert "Latest games" in words_of(start().ask("/open", {"path": str(copy)}))


@pytest.mark.parametrize("typed", ["no/such/place", "x" * 300, "a\0b", "~nobody-at-all", "<script>"])
def test_any_typed_place_gets_a_message(start, typed):
    program = start()
    for page in (
        program.ask("/open", {"path": typed}),
        program.client.get(f"/k/{TOKEN}/folder", query_string={"at": typed}, environ_base={"REMOTE_ADDR": "127.0.0.1"}),
    ):
        assert page.status_code in (400, 422) and "<script>" not in page.text


def test_a_folder_that_cannot_be_made_is_a_message(start, places):
    places.documents.write_text("A file, where a folder should be.")
    page = start().ask("/new", {})
    assert page.status_code == 422 and "Cannot make the folder" in page.text and "Keep it somewhere else" in page.text


@pytest.mark.parametrize("memory", [b"", b"[1]", b"{}", b"\xff"])
def test_a_spoilt_list_of_clubs_still_offers_those_in_the_documents(start, places, memory):
    start().new_club("Ours")
    places.remembered.write_bytes(memory)
    assert "Ours" in words_of(start().ask("/"))


@pytest.mark.parametrize("has_a_club", [False, True])
def test_the_chooser_needs_its_key_and_this_computer(start, places, has_a_club):
    program = start()
    if has_a_club:
        program.new_club("Ours")
    before = program.switchboard.open_path
    for path, data in (("/", None), ("/clubs", None), ("/folder", None), ("/new", {}), ("/sample", {}), ("/quit", {})):
        for page in (program.ask(path, data, sender="192.168.1.9"), program.ask(f"/k/{'8' * 32}{path}", data)):
            assert page.status_code in (403, 429) and not re.search(f"Ours|documents|{'7' * 32}/clubs", page.text)
    from_elsewhere = {"headers": {"Origin": "https://other.example"}, "environ_base": {"REMOTE_ADDR": "127.0.0.1"}}
    assert program.client.post(f"/k/{TOKEN}/new", **from_elsewhere).status_code == 403
    assert program.switchboard.open_path == before and not program.server.is_stopped


def test_the_choosers_key_is_shown_only_on_this_computer(start):
    program = start()
    home = program.new_club("Ours").address
    assert TOKEN in program.ask(home).text and TOKEN not in program.ask(home, sender="192.168.1.9").text


def test_tables_that_are_playing_are_warned_of_and_stop_the_chooser_quitting(start, places):
    Evening(club := places.own / "club.db").seat()
    program = start()
    program.ask("/open", {"path": str(club)})
    assert "1 table is still playing" in words_of(program.ask("/clubs"))
    assert program.ask("/quit", {}).status_code == 422 and not program.server.is_stopped
