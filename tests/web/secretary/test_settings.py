"""The Settings page: a save changes only what was changed, and never undoes another."""

import io
import re
from html import unescape

import pytest

from tests.support.web import Served, form_fields
from ukarec.app.club.settings import read_club, read_club_text
from ukarec.app.games.changes import changing
from ukarec.archive.club_text import set_club_text
from ukarec.web.secretary import adding

TEXT = """# Agreed at the AGM.

name = "Club #1"
rules = "euchre"  # as voted

[ranking]
match-points = [3, 1, 0]  # since 2019
best = 5 # of nine

# One line each.
[seasons]
"St. Mary's" = { from = "3/14/2026" } # still running

[teams]
Owls = [ # the holders
    "Lee, Ann", # captain
    'Hēmi "H" Tait',
]
Larks = ["Bo\\u202e\\u0007"]

[columns]
"Who bid" = "caller"
"""


def write(served, text):
    with changing(served.path) as archive:
        set_club_text(archive, text)


def opened(served, path="/settings"):
    return form_fields(served.client.get(served.secretary + path).text)


def send(served, fields, path="/settings"):
    return served.client.post(served.secretary + path, data=fields)


def words(page):
    return " ".join(unescape(re.sub("<[^>]+>", "", page.text)).split())


def problems(page):
    return re.findall('id="([^"]+)-problem"', page.text)


@pytest.fixture
def club(served):
    write(served, TEXT)
    return served


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("typed", "old", "new"),
    [
        ({}, "", ""),
        ({"ranking.match_points": "3,1,0"}, "", ""),
        ({"name": "Kōwhai"}, '"Club #1"', '"Kōwhai"'),
        ({"date_order": "mdy"}, "voted\n", 'voted\ndate_order = "mdy"\n'),
        ({"rules.preset": "uka"}, '"euchre"', '"uka"'),
        ({"rules.deals": "12"}, '"euchre"', '{ preset = "euchre", deals = 12 }'),
        ({"counted": "score"}, "[3, 1, 0]", '"score"'),
        ({"ranking.match_points": "2 1 0"}, "[3, 1, 0]", "[2, 1, 0]"),
        ({"ranking.best": ""}, "best = 5", "# best = 5"),
        ({"ranking.min_games": "4"}, "nine\n", "nine\nmin_games = 4\n"),
        ({"season-1-until": "1 May 2026"}, '2026" }', '2026", until = 2026-05-01 }'),
        ({"season-2": "W", "season-2-from": "2027-01-01"}, "running\n", "running\nW = { from = 2027-01-01 }\n"),
        ({"season-1": "Autumn"}, '"St. Mary\'s"', "Autumn"),
        ({"team-1": "Fox & Hounds"}, "Owls", '"Fox & Hounds"'),
        ({"team-1-players": 'Lee, Ann\r\nHēmi "H" Tait\r\n#3'}, "Tait',\n", 'Tait\',\n    "#3",\n'),
        ({"team-1-players": 'Hēmi "H" Tait'}, '"Lee, Ann"', '# "Lee, Ann"'),
        ({"team-2-players": "Bo\ufffd\ufffd\r\nCy"}, '0007"]', '0007", "Cy"]'),
        ({"forget-1": "yes"}, '"Who bid" = "caller"\n', ""),
    ],
)
def test_a_save_changes_only_what_was_changed(served, typed, old, new, newline):
    write(served, TEXT.replace("\n", newline))
    assert send(served, opened(served) | typed).status_code == 303
    assert read_club_text(served.path) == TEXT.replace(old, new).replace("\n", newline)


def test_every_setting_comes_back_from_the_page_as_it_was(served):
    text = """name = "Kōwhai Club"
        date_order = "dmy"
        rules = { preset = "euchre", deals = 8, target = "none", joker = true, score = "-2,-2,-2,1,1,3", deck = 24 }
        [ranking]
        match_points = [3.1234567, 1, 0]
        bye = 7.5
        best = "all"
        tie_breaks = "wins loners opponents difference head-to-head"
        table = "teams"
        called_on_time = false
        rank_by = "average"
        min_games = 0
        forfeit = 0"""
    write(served, text)
    assert send(served, opened(served)).status_code == 303 and read_club_text(served.path) == text


def test_a_written_rule_outlasts_a_change_of_preset(served):
    write(served, 'name = "A"\n[rules]\npreset = "euchre"\ntarget = 10\n')
    send(served, opened(served) | {"rules.preset": "british"})
    assert str(read_club(served.path).rules) == "british with target=10"


def test_only_welcome_chooses_rules_unasked(served):
    write(served, 'name = "A"\n')
    send(served, opened(served) | {"name": "B"})
    assert read_club_text(served.path) == 'name = "B"\n'
    send(served, opened(served, "/welcome"), "/welcome")
    assert read_club_text(served.path) == 'name = "B"\n\n[rules]\npreset = "uka"\n'


def test_a_new_order_of_dates_does_not_move_a_season(served):
    write(served, 'name = "A"\ndate_order = "dmy"\nseasons.A = { from = "3/4/2026", until = "1 May 2026" }\n')
    send(served, opened(served) | {"date_order": "mdy"})
    assert '{ from = 2026-04-03, until = "1 May 2026" }' in read_club_text(served.path)


@pytest.mark.parametrize(
    ("sent", "field"),
    [
        ({"name": " "}, "name"),
        ({"ranking.best": "five"}, "ranking.best"),
        ({"ranking.match_points": "3"}, "ranking.match_points"),
        ({"bye": "set", "ranking.bye": ""}, "ranking.bye"),
        ({"rules.target": "ten"}, "rules.target"),
        ({"rules.target": "10", "rules.deals": "12"}, "rules.deals"),
        ({"rules.score": "1,2"}, "rules.score"),
        ({"season-2": "Winter", "season-2-from": "soon"}, "season-2"),
        ({"season-2": "Winter"}, "season-2-from"),
        ({"team-1": ""}, "team-1"),
        ({"team-3": "OWLS"}, "team-3"),
        ({"team-1-players": "\n".join(map(str, range(101)))}, "team-1"),
    ],
)
def test_a_bad_setting_is_refused_at_its_field(club, sent, field):
    page = send(club, opened(club) | {"forget-1": "yes"} | sent)
    assert page.status_code == 422 and problems(page)[:1] == [field] and "null" not in page.text
    assert read_club_text(club.path) == TEXT and form_fields(page.text)["forget-1"] == "yes"


def test_a_stale_save_is_refused_and_the_next_keeps_both_changes(club):
    typed = {"ranking.min_games": "4", "team-2": "Swifts", "season-2": "Winter", "season-2-from": "1 June 2026"}
    fields = opened(club) | typed | {"forget-1": "yes", "ranking.match_points": "3,1,0"}
    theirs = TEXT.replace("best = 5", "best = 6").replace("[3, 1", "[4, 1")
    theirs = theirs.replace("[teams]", "[teams]\nTui = []").replace("[columns]", '[columns]\nUs = "Pair 1"')
    write(club, theirs)
    page = send(club, fields)
    assert page.status_code == 409 and read_club_text(club.path) == theirs and problems(page) == []
    assert "Best nights that count: was “5”, now “6”." in words(page) and "Team “Tui”: added" in words(page)
    assert form_fields(page.text)["season-2-from"] == "1 June 2026"
    assert send(club, form_fields(page.text)).status_code == 303
    saved = read_club(club.path)
    assert (saved.league.best, saved.league.min_games, saved.league.match_points) == (6, 4, (4, 1, 0))
    assert [name for name, _ in saved.league.teams] == ["Tui", "Owls", "Swifts"]
    assert (saved.columns, list(saved.seasons)) == ({"Us": "Pair 1"}, ["St. Mary's", "Winter"])


@pytest.mark.parametrize(
    ("mine", "theirs", "marked"),
    [
        ({"ranking.best": "7"}, {"ranking.best": "6"}, "ranking.best"),
        ({"tie-break-1": "wins"}, {"tie-break-3": "loners"}, "tie-break-1"),
        ({"counted": "score"}, {"ranking.match_points": "5 1 0"}, "counted"),
        ({"team-2-players": "Cy"}, {"team-2-players": "Di"}, "team-2"),
        ({"team-2-players": "Cy"}, {"team-2": "", "team-2-players": ""}, "team-2"),
        ({"team-3": "Tui", "team-3-players": "Cy"}, {"team-3": "Tui"}, "team-3"),
    ],
)
def test_a_setting_changed_in_both_places_is_marked(club, mine, theirs, marked):
    fields = opened(club)
    send(club, fields | theirs)
    page = send(club, fields | mine)
    assert page.status_code == 409 and problems(page) == [marked] and "You changed this too" in words(page)
    assert form_fields(page.text).items() >= mine.items()
    assert send(club, form_fields(page.text)).status_code == 303 and opened(club).items() >= mine.items()


def test_a_double_click_and_a_new_comment_are_not_stale(club):
    fields = opened(club) | {"ranking.best": "7", "team-1": "Moreporks", "forget-1": "yes"}
    write(club, TEXT + "# Added meanwhile.\n")
    assert [send(club, fields).status_code for _ in range(2)] == [303, 303]
    assert read_club(club.path).league.best == 7 and "# Added meanwhile." in read_club_text(club.path)


@pytest.mark.parametrize("shown", ["", "[]", '{"name": 5}', '{"\\ud800": 1}', "[" * 5000], ids=range(5))
def test_a_form_that_does_not_say_what_it_showed_is_stale(club, shown):
    assert send(club, opened(club) | {"shown": shown, "name": "Other"}).status_code == 409
    assert read_club_text(club.path) == TEXT


def test_welcome_is_stale_once_settings_have_arrived(tmp_path):
    served = Served(tmp_path / "new.db")
    fields = opened(served, "/welcome") | {"name": "Mine"}
    write(served, TEXT)
    page = send(served, fields, "/welcome")
    assert page.status_code == 409 and problems(page) == ["name", "rules.preset"]
    assert read_club_text(served.path) == TEXT


def test_a_remembered_order_of_dates_joins_the_settings_as_they_are_then(club, monkeypatch):
    sheet = io.BytesIO(b"Date,Pair 1,Pair 2,Score\n3/4/2026,Ann & Bo,Cy & Di,10-7\n")
    address = send(club, {"file": (sheet, "friday.csv")}, "/add").location
    fields = form_fields(club.client.get(address, query_string={"date_order": "mdy"}).text) | {"date_order": "mdy"}
    theirs, add_file = TEXT.replace("best = 5", "best = 6"), adding.add_file

    def add_while_the_settings_change(*arguments, **options):
        write(club, theirs)
        return add_file(*arguments, **options)

    monkeypatch.setattr(adding, "add_file", add_while_the_settings_change)
    club.client.post(address, data=fields)
    assert (read_club(club.path).date_order, read_club(club.path).league.best) == ("mdy", 6)
