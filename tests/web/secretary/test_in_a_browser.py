"""Each of the secretary's jobs, done by the words on the page. All names are made up."""

import re

import pytest
from openpyxl import load_workbook

from tests.support.browser import PHONE
from tests.support.web import Served
from ukarec.app.club.settings import read_club
from ukarec.app.importing.doubts import list_doubts

SHEET = """Date,Round,Pair 1,Pair 2,Score
13 March 2026,1,Aroha & Hēmi,Ben & Mere,10-7
13 March 2026,2,Aroha & Ben,Hēmi & Mere,6-11
13 March 2026,3,Aroha & Mere,Hēmi & Ben,10-2
"""
ODD_SHEET = "Date,Rōpū tahi,Rōpū rua,Hua\n{day} March 2026,Aroha & Hēmi,Ben & Mere,10-7\n"


def press(page, name):
    """Press a link or a button that leads to a page, and wait for that page."""
    with page.expect_navigation():
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def words(page):
    return " ".join(page.locator("main").inner_text().split())


def scores(served):
    return [tuple(game.final_score.values()) for game in served.games()]


def drop(page, text, name="friday.csv"):
    press(page, "Add results")
    with page.expect_navigation():
        page.get_by_label("Drop a file").set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        )


def type_game(page, row, *values):
    labels = [f"side {side}, {part}" for side in (1, 2) for part in ("player 1", "player 2", "score")]
    for label, value in zip(labels, values, strict=True):
        page.get_by_label(f"Game {row}, {label}").fill(value)


def problem_beside(page, label):
    return page.locator(f"[id='{page.get_by_label(label).get_attribute('aria-describedby')}']").inner_text()


def test_the_first_run_asks_for_name_rules_and_ranking(visit, tmp_path):
    served = Served(tmp_path / "new.db")
    page = visit(served)
    page.get_by_label("Club name").fill("Tūī <b>Club</b>")
    page.get_by_label("British euchre").check()
    page.get_by_label("Points to win").fill("lots")
    page.get_by_role("radio", name="Points scored").check()
    press(page, "Save and start")
    assert "lots" in problem_beside(page, "Points to win")
    assert page.get_by_label("Club name").input_value() == "Tūī <b>Club</b>"
    page.get_by_label("Points to win").fill("15")
    press(page, "Save and start")
    club = read_club(served.path)
    assert (club.rules.preset, club.rules.target, club.league.match_points) == ("british", 15, None)
    assert "Tūī <b>Club</b>" in page.locator("header").inner_text() and "No games yet" in words(page)


def test_a_file_dragged_onto_the_page_is_saved_only_when_confirmed(visit, served):
    page = visit(served, "/add")
    drag = """text => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "friday.csv"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true}));
    }"""
    with page.expect_navigation():
        page.evaluate(drag, SHEET)
    page.reload()
    assert "3 games to add" in words(page) and served.games() == []
    press(page, "Confirm and save")
    page.reload()
    page.go_back()
    press(page, "Confirm and save")
    assert scores(served) == [(10, 7), (6, 11), (10, 2)]


def test_a_slip_is_marked_in_its_cell(visit, served):
    page = visit(served)
    drop(page, SHEET.replace("6-11", "six-ish"))
    marked = page.locator(".sheet td.bad")
    assert marked.count() == 1 and marked.inner_text().startswith("six-ish") and marked.locator(".slip").inner_text()


def test_a_columns_meaning_is_changed_from_a_list_and_remembered(visit, served):
    page = visit(served)
    drop(page, ODD_SHEET.format(day=13))
    for heading, meaning in (("Rōpū tahi", "pair 1"), ("Rōpū rua", "pair 2"), ("Hua", "score")):
        page.get_by_label(heading).select_option(meaning)
    press(page, "Read it again")
    press(page, "Confirm and save")
    drop(page, ODD_SHEET.format(day=20), "next.csv")
    press(page, "Confirm and save")
    assert [game.date for game in served.games()] == ["2026-03-13", "2026-03-20"]


@pytest.mark.parametrize("size", [None, PHONE])
def test_a_misread_sheet_is_put_right_on_screen_and_next_weeks_needs_no_question(visit, served, size):
    page = visit(served, "", size) if size else visit(served)
    sheet = "Night,One,Two,Three,Four,Tally\n{} March 2026,Aroha,Ben,Hēmi,Mere,7-10\n"
    drop(page, sheet.format(13))
    assert "Row 2: did Hēmi & Mere beat Aroha & Ben, 10-7?" in words(page)
    assert page.get_by_role("button", name="Confirm and save").count() == 0
    press(page, "No: Ben & Mere beat Aroha & Hēmi")
    page.get_by_label("Tally").select_option("score reversed")
    press(page, "Read it again")
    assert page.locator("#outcome .won bdi").inner_text() == "Aroha & Hēmi"
    assert page.locator("#outcome tr.first bdi").all_inner_texts() == ["Aroha", "Hēmi"]
    press(page, "Confirm and save")
    drop(page, sheet.format(20), "next.csv")
    assert page.locator("#sheet-question").count() == 0
    press(page, "Confirm and save")
    assert [(game.side_label("NS"), game.final_score["NS"]) for game in served.games()] == [("Aroha & Hēmi", 10)] * 2


def test_a_meaning_changed_just_before_saving_is_shown_first(visit, served):
    page = visit(served)
    drop(page, SHEET)
    page.get_by_label("Round").select_option("table")
    press(page, "Confirm and save")
    assert "Not saved yet" in words(page) and served.games() == []
    press(page, "Confirm and save")
    assert [game.table for game in served.games()] == [1, 2, 3]


def test_a_corrected_sheet_shows_what_will_change(visit, served):
    page = visit(served)
    drop(page, SHEET)
    press(page, "Confirm and save")
    drop(page, "".join(SHEET.replace("10-7", "10-8").splitlines(keepends=True)[:3]))
    assert "1 game to correct" in words(page) and "10–7 → 10–8" in words(page)
    page.get_by_label("Withdraw what it lacks").check()
    assert "It lacks 1 result" in words(page) and scores(served) == [(10, 7), (6, 11), (10, 2)]
    press(page, "Confirm and save")
    assert scores(served) == [(10, 8), (6, 11)]


@pytest.mark.parametrize("settings", [{"size": PHONE}, {"java_script_enabled": False}], ids=["phone", "no scripts"])
def test_typed_results_keep_what_was_typed_and_are_saved_once(visit, served, settings):
    page = visit(served, **settings)
    press(page, "Type results")
    type_game(page, 1, "Aroha", "Hēmi", "10", "Ben", "Mere", "7")
    press(page, "More lines")
    type_game(page, 9, "Aroha", "Ben", "ten", "Hēmi", "Mere", "4")
    press(page, "Save results")
    assert '"ten" is not a score' in problem_beside(page, "Game 9, side 1, score") and served.games() == []
    page.get_by_label("Game 9, side 1, score").fill("10")
    press(page, "Save results")
    assert "Saved 2 results" in words(page)
    page.reload()
    assert scores(served) == [(10, 7), (10, 4)]


def test_typing_by_keyboard_then_a_double_click_and_back_double_nothing(visit, served):
    page = visit(served, "/add/type")
    page.get_by_label("Game 1, side 1, player 1").focus()
    for value in ("Aroha", "Hēmi", "10", "Ben", "Mere", "7"):
        page.keyboard.type(value)
        page.keyboard.press("Enter")
    assert served.games() == []
    with page.expect_navigation():
        page.get_by_role("button", name="Save results").dblclick()
    page.go_back()
    type_game(page, 1, "Aroha", "Hēmi", "10", "Ben", "Mere", "7")
    type_game(page, 2, "Aroha", "Ben", "10", "Hēmi", "Mere", "4")
    press(page, "Save results")
    assert scores(served) == [(10, 7), (10, 4)]


def test_leaving_typed_results_unsaved_is_asked_about_and_saving_is_not(visit, served):
    page, asked = visit(served, "/add/type"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    type_game(page, 1, "Aroha", "Hēmi", "10", "Ben", "Mere", "7")
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Standings").click(no_wait_after=True)
    press(page, "Save results")
    assert asked == ["beforeunload"] and scores(served) == [(10, 7)]


def test_an_unlikely_result_is_saved_as_typed_once_it_is_checked(visit, served):
    served.add(SHEET)
    page = visit(served, "/add/type")
    type_game(page, 1, "Aroha", "Hemi", "9", "Ben", "Mere", "7")
    press(page, "Save results")
    assert "Did you mean Hēmi?" in words(page) and "Nobody has reached 10" in words(page) and len(served.games()) == 3
    page.get_by_label("I have checked").check()
    press(page, "Save results")
    assert "New players: Hemi" in words(page) and scores(served)[3] == (9, 7)


def test_a_game_is_corrected_withdrawn_and_restored_with_its_history(visit, served):
    served.add(SHEET)
    page = visit(served, "/games/1")
    press(page, "Correct")
    page.get_by_label("Side 2, score").fill("8")
    press(page, "Save the correction")
    assert "10–7 → 10–8" in words(page) and scores(served)[0] == (10, 8)
    press(page, "Restore this version")
    assert scores(served)[0] == (10, 7)
    press(page, re.compile("^Withdraw$"))
    assert len(served.games()) == 2
    press(page, "Games")
    press(page, "Withdrawn games")
    press(page, "Aroha & Hēmi")
    press(page, "Restore this game")
    assert scores(served) == [(10, 7), (6, 11), (10, 2)]


def test_a_correction_to_a_game_changed_meanwhile_is_refused(visit, served):
    served.add(SHEET)
    page = visit(served, "/games/1/correct")
    served.add(SHEET.replace("10-7", "10-5"))
    page.get_by_label("Event").fill("Pairs")
    press(page, "Save the correction")
    assert "changed elsewhere" in words(page) and page.get_by_label("Event").input_value() == "Pairs"
    assert scores(served)[0] == (10, 5)


@pytest.mark.parametrize(("verdict", "left"), [("One game: keep No. 2", [(10, 3)]), ("Two games", [(10, 7), (10, 3)])])
def test_a_doubt_is_settled_from_the_first_page(visit, served, verdict, left):
    first = "".join(SHEET.splitlines(keepends=True)[:2])
    served.add(first, "ours.csv")
    served.add(first.replace("10-7", "10-3"), "theirs.csv")
    page = visit(served)
    press(page, "1 result held")
    page.get_by_text("Settle only this pair").click()
    press(page, verdict)
    assert "No game is held" in words(page) and list_doubts(served.path) == [] and scores(served) == left


def test_players_are_joined_renamed_and_parted(visit, served):
    served.add(SHEET + "20 March 2026,1,Aroha & Hemi,Benny & Mere,10-1\n")
    page = visit(served)
    press(page, "2 names that may be misspelt")
    press(page, "Two people")
    press(page, "Join as Hēmi")
    assert "The same person?" not in words(page) and "Hēmi also Hemi 4 games" in words(page)
    press(page, "Mere")
    page.get_by_label("Their right name").fill("Aroha")
    press(page, "Rename or join")
    assert "two people" in problem_beside(page, "Their right name")
    page.get_by_label("Their right name").fill("Mere Tait")
    press(page, "Rename or join")
    assert page.locator("h1").inner_text() == "Mere Tait"
    press(page, "Players")
    press(page, "Part them")
    assert "Hemi 1 game" in words(page)


def test_standings_lead_to_a_player_and_follow_the_filters(visit, served):
    served.add(SHEET)
    page = visit(served, "/standings", PHONE)
    # Aroha, Hēmi and Mere each won twice, and Mere's difference is the best: -3, +5 and +8.
    assert page.locator("tbody tr").first.inner_text().split()[:3] == ["1", "Mere", "4"]
    page.get_by_text("Choose games").click()
    page.get_by_label("Round").fill("2")
    page.get_by_label("From").fill("someday")
    press(page, "Show")
    assert "someday" in problem_beside(page, "From") and "1 game of uka" in words(page)
    press(page, "Mere")
    assert "2 of 3 Games won" in words(page)


def test_a_disputed_game_opens_in_the_replayer_and_the_audit(visit, season):
    page = visit(season)
    press(page, "with an error")
    page.locator("a.game:has(.bad)").last.click()
    press(page, "See it played")
    page.locator(".uk-card.uk-fault").first.wait_for()
    press(page, "Back to game")
    press(page, "Audit")
    assert "renege" in words(page).lower()


def test_the_downloads_hold_the_season_and_a_backup_restores_it(visit, season, tmp_path):
    page, saved = visit(season, "/downloads"), {}
    for name in ("Download the report", "Download the spreadsheet", "Download a backup"):
        with page.expect_download(timeout=180_000) as download:
            page.get_by_role("link", name=name).click(no_wait_after=True)
        saved[name] = tmp_path / download.value.suggested_filename
        download.value.save_as(saved[name])
    report, spreadsheet, backup = saved.values()
    assert "Kōwhai Club" in report.read_text(encoding="utf-8")
    assert "Hēmi" in {cell for row in load_workbook(spreadsheet).worksheets[0].values for cell in row}
    assert season.secretary.removeprefix("/k/") not in backup.read_text(encoding="utf-8")

    fresh = Served(tmp_path / "fresh.db")
    page = visit(fresh)
    press(page, "Restore a backup")
    page.get_by_label("Backup file").set_input_files(backup)
    press(page, "Check the backup")
    assert "72 games to add" in words(page) and fresh.games() == []
    press(page, "Confirm and restore")
    assert fresh.games() == season.games() and read_club(fresh.path) == read_club(season.path)


def test_settings_change_the_standings(visit, served):
    served.add(SHEET)
    page = visit(served, "/settings")
    page.get_by_label("Points for a win, a draw").fill("5, 1, 0")
    page.get_by_text("Seasons", exact=True).click()
    page.get_by_label("Season 1").fill("Autumn")
    page.get_by_label("First day").fill("1 March 2026")
    press(page, "Save settings")
    press(page, "Standings")
    assert "Standings: Autumn" in words(page) and page.locator("tbody td").first.inner_text() == "10"


def test_links_are_made_and_revoked_and_the_secretarys_is_replaced(visit, served):
    page = visit(served, "/links")
    page.get_by_label("Their name").fill("Ruth")
    press(page, "Make the link")
    link = page.get_by_label("Address of the link").input_value()
    assert page.locator("svg.qr").count() == 1 and page.request.get(link).status == 200
    press(page, "Revoke")
    assert page.request.get(link).status == 403
    press(page, "Replace my link")
    press(page, "Settings")
    assert (
        page.locator("h1").inner_text() == "Settings" and served.client.get(served.secretary + "/").status_code == 403
    )


PAGES = (
    "/home /add /add/type /standings /standings?by=nights /games /games/2 /games/2/correct /games/2/text /games/held "
    "/games/events /games/events/1 /games/sources /players/add /players /player?name=Aroha /downloads /links /settings"
)
FAULTS_OF_A_PAGE = """() => [
    ...(document.documentElement.scrollWidth > innerWidth ? ["wider than the screen"] : []),
    ...[...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
        .filter(field => !field.labels.length && !field.ariaLabel).map(field => `${field.name} has no label`),
]"""


def test_every_page_fits_a_phone_with_large_text_and_labels_its_fields(visit, season):
    season.add(SHEET.replace("Ben", "Bartholomew" * 6))
    season.add(SHEET.replace("Ben", "Bartholomew" * 6).replace("10-7", "10-8"), "Bartholomew" * 6 + ".csv")
    page = visit(season, size=PHONE)
    root, faults = page.url.removesuffix("/home"), {}
    for path in PAGES.split():
        assert page.goto(root + path).status == 200
        page.evaluate("document.documentElement.style.fontSize = '150%'")
        faults[path] = page.evaluate(FAULTS_OF_A_PAGE)
    assert {path: found for path, found in faults.items() if found} == {}


@pytest.mark.parametrize("by", ["player", "nights"])
def test_paper_has_every_column_of_a_wide_table(season, visit, by):
    rows = "".join(f"2026-05-{day:02},Aroha & Hēmi,Ben & Mere,10-7\n" for day in range(1, 25))
    season.add("Date,Pair 1,Pair 2,Score\n" + rows)
    page = visit(season, f"/standings?by={by}", size=(688, 1000))
    headings = page.locator("thead th.number:visible")
    on_screen = headings.all_inner_texts()
    page.emulate_media(media="print")
    assert headings.all_inner_texts() == on_screen and len(on_screen) > 24
    assert page.evaluate("document.documentElement.scrollWidth") <= 688
