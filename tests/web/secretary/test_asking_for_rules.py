"""A file whose written score depends on the rules is saved only once they are chosen."""

import ukarec
from tests.support.browser import PHONE
from tests.support.unnamed_rules import OVERTURNED, SOUND, sheet
from tests.support.web import form_fields
from tests.web.secretary.test_in_a_browser import drop, press, words
from ukarec.app.games.changes import changing
from ukarec.archive.club_text import set_club_text


def clear_the_rules(served):
    with changing(served.path) as archive:
        set_club_text(archive, 'name = "Kōwhai Club"\n')


def test_choosing_the_rules_saves_the_written_result(visit, served):
    clear_the_rules(served)
    page = visit(served, size=PHONE)
    drop(page, sheet(OVERTURNED, SOUND))
    assert "Which rules were played?" in words(page) and "Confirm and save" not in words(page)
    press(page, "Euchre: as written")
    assert "Which rules were played?" not in words(page)
    press(page, "Confirm and save")
    assert [ukarec.replay(game).score for game in served.games()] == [{"NS": 8, "EW": 10}, {"NS": 10, "EW": 0}]


def test_a_page_drawn_while_the_club_had_rules_saves_nothing_without_them(served):
    address = served.client.post(f"{served.secretary}/add", data={"pasted": sheet(OVERTURNED, SOUND)}).location
    page = served.client.get(address).text
    assert "Confirm and save" in page
    clear_the_rules(served)
    answer = served.client.post(address, data=form_fields(page), follow_redirects=True)
    assert "Which rules were played?" in answer.text and served.games() == []
