"""Getting back from a mistake with a backup that nobody asked for. All names are made up."""

import re
import shutil

import pytest

from tests.conftest import ROOT
from tests.support.browser import DESKTOP, PHONE
from tests.support.night import words_of
from tests.support.web import Served, form_fields
from tests.web.secretary.test_forms import get, post, save_settings, upload
from tests.web.secretary.test_in_a_browser import SHEET, drop, press, scores, words
from ukarec.app.club.members import add_alias, list_aliases
from ukarec.app.club.settings import read_club
from ukarec.app.games.changes import changing, withdraw_games
from ukarec.app.games.editing import correct_game, current_game
from ukarec.archive import backup_folder
from ukarec.archive.backup_folder import Occasion

NEXT_WEEK = "Date,Round,Pair 1,Pair 2,Score\n20 March 2026,1,Tui & Sue,Tama & Wiremu,10-4\n"


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_a_night_withdrawn_by_mistake_comes_back(visit, served, size):
    page = visit(served, size=size)
    drop(page, SHEET + NEXT_WEEK.partition("\n")[2])
    press(page, "Confirm and save")
    drop(page, NEXT_WEEK)
    page.get_by_label("Withdraw what it lacks").check()
    press(page, "Confirm and save")
    assert scores(served) == [(10, 4)]

    press(page, "Backups")
    listed = page.get_by_role("listitem").filter(has_text="before replacing")
    assert "4 games, up to 20 Mar 2026" in listed.inner_text()
    with page.expect_navigation():
        listed.get_by_role("link", name="Restore").click()
    assert "Bring back 3 withdrawn games" in words(page) and "Hēmi & Ben" in words(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= size[0] and scores(served) == [(10, 4)]
    press(page, "Confirm and restore")
    assert "3 games brought back" in words(page) and scores(served) == [(10, 7), (6, 11), (10, 2), (10, 4)]


def confirm(served, page, **changes):
    fields = {name: value for name, value in (form_fields(page.text) | changes).items() if value}
    return post(served, page.request.path.removeprefix(served.secretary), fields)


@pytest.fixture
def backup(served):
    """A backup, since which a game is withdrawn, another corrected, two names joined and the club renamed."""
    served.add(SHEET)
    made = backup_folder.back_up(served.path, Occasion.ROUTINE)
    withdraw_games(served.path, [1])
    with changing(served.path) as archive:
        correct_game(archive, 2, current_game(archive, 2).model_copy(update={"final_score": {"NS": 1, "EW": 11}}))
    add_alias(served.path, "Ben", "Benjamin")
    save_settings(served, {"name": "Tōtara Club"})
    return made.path


def later_changes(served):
    return {
        "withdrawals": (10, 7) not in scores(served),
        "corrections": (1, 11) in scores(served),
        "names": bool(list_aliases(served.path)),
        "settings": read_club(served.path).name == "Tōtara Club",
    }


@pytest.mark.parametrize("kind", ["withdrawals", "corrections", "names", "settings"])
def test_only_what_is_ticked_is_undone(served, backup, kind):
    page = get(served, f"/backups/{backup.name}")
    assert all(shown in words_of(page) for shown in ("1–11 → 6–11", "no longer count as Benjamin", "→ “Kōwhai Club”"))
    confirm(served, page, **{"withdrawals": "", kind: "yes"})
    assert [name for name, stands in later_changes(served).items() if not stands] == [kind]


def test_an_uploaded_backup_undoes_nothing_unasked(served, backup):
    answer = confirm(served, upload(served, backup.read_bytes(), backup.name))
    assert "No result has changed" in answer.text and all(later_changes(served).values())


def test_what_was_not_shown_is_not_undone(served, backup):
    page = get(served, f"/backups/{backup.name}")
    withdraw_games(served.path, [3])
    again = confirm(served, page)
    assert (again.status_code, len(served.games()), "Bring back 2 withdrawn games" in again.text) == (422, 1, True)
    confirm(served, again)
    assert len(served.games()) == 3


def test_one_game_can_be_left_withdrawn(served, backup):
    withdraw_games(served.path, [3])
    confirm(served, get(served, f"/backups/{backup.name}"), **{"leave-3": "yes"})
    assert scores(served) == [(10, 7), (1, 11)]


def test_a_damaged_backup_is_listed_as_such_and_restores_nothing(served, backup):
    backup.write_bytes(backup.read_bytes()[:9000])
    assert "cannot be read" in get(served, "/backups").text
    page = get(served, f"/backups/{backup.name}")
    assert (page.status_code, "is damaged" in page.text, "Confirm" in page.text) == (422, True, False)
    assert get(served, "/backups/club.db").status_code == 404


@pytest.mark.parametrize("name", ["version-1/club.db", "version-1/backup.jsonl", "version-2/club.db"])
def test_a_new_computer_takes_an_earlier_releases_file(tmp_path, name):
    stored, served = ROOT / "tests" / "fixtures" / name, Served(tmp_path / "new.db")
    page = upload(served, stored.read_bytes(), stored.name)
    assert re.search(r"\d games to add", page.text) and served.games() == []
    confirm(served, page)
    assert served.games() == Served(shutil.copy(stored.with_name("club.db"), tmp_path)).games()


def test_the_answers_at_welcome_give_way_to_a_backups_settings(served, backup, tmp_path):
    new = Served(tmp_path / "new.db")
    post(new, "/welcome", form_fields(get(new, "/welcome").text) | {"name": "Anything", "counted": "score"})
    page = upload(new, backup.read_bytes(), backup.name)
    assert "“Anything” → “Kōwhai Club”" in words_of(page)
    confirm(new, page)
    assert read_club(new.path) == read_club(str(backup))
