"""The report as a member reads it: on a phone, and pinned to the wall."""

import re
from random import Random

import pytest

from tests.render.test_report import NIGHT, make, no_charts, played, sections_in, words_in
from tests.support.browser import LINES_OF_FIRST_WORD
from tests.support.chart_games import record, result, saved

__all__ = ["make", "no_charts"]
pytest_plugins = ["tests.support.browser"]
pytestmark = pytest.mark.usefixtures("no_charts")

SEASON = [*NIGHT, result(("Ana", "Nia", "Eru", "Sam"), 10, 4, date="2026-03-13", round=1)]
PHONE = (390, 720)
_ON_TOP = """cell => {
  const box = cell.getBoundingClientRect();
  const isOwn = x => cell.contains(document.elementFromPoint(x, box.top + box.height / 2));
  return box.right <= innerWidth && isOwn(box.left + 2) && isOwn(box.right - 2);
}"""


def forty_players():
    random = Random(1)
    names = [f"Margaret {number} Thompson-Whakarewarewa"[: random.choice([12, 20, 40])] for number in range(40)]
    for day in range(6, 28, 7):
        for round_number in (1, 2, 3):
            random.shuffle(names)
            for at in range(0, 40, 4):
                yield result(names[at : at + 4], 10, random.randrange(10), date=f"2026-03-{day:02}", round=round_number)


def test_it_opens_on_the_latest_night_and_then_the_season(make):
    page = make(SEASON, "--best", 1).page
    assert sections_in(page)[:3] == ["night", "standings", "nights"]
    assert words_in(page, "night").startswith("Latest night: 13 Mar 2026 # Player")
    assert "1 Ana 2 1 1 0 10 4 +6 1 Eru 2" in words_in(page, "night") and "Wiki" not in words_in(page, "night")
    assert re.search('Nia</bdi></div></th><td data-value="6">6</td><td[^>]*>6</td><td[^>]*><s [^>]*>0</s>', page)
    assert "best night counts" in words_in(page, "standings")


def test_a_club_with_seasons_gets_its_name_and_its_latest_season(make, tmp_path):
    seasons = (
        "[seasons]\nSummer = {from = 2026-01-01, until = 2026-03-09}\nAutumn = {from = 2026-03-10, until = 2026-06-01}"
    )
    (tmp_path / "club.toml").write_text(f'name = "Hall Club"\n{seasons}')
    top = words_in(make(SEASON, "--club", tmp_path / "club.toml").page.partition("<h2>")[0])
    assert "Hall Club 1 game of euchre" in top and 'the season "Autumn"' in top


def test_sections_can_be_left_out(make):
    page = make(SEASON, "--without", "games", "--without", "night", "--without", "players").page
    assert sections_in(page) == ["standings", "nights", "highlights", "members", "disputes", "notes"]


def test_a_member_opens_their_own_results_with_no_script(make, open_page):
    page = open_page(make(SEASON).page, scripts=False, size=PHONE)
    page.locator(".member summary", has_text="Nia").click()
    card = " ".join(page.locator(".member[open]").text_content().split())
    assert "Place1 of 5" in card and "Won3 of 4" in card and "W W W L" in card
    assert re.search("Best partners.*Wiki won 1 of 1.*Opponents met most.*Lost 4–10 with Sam v Ana & Eru", card)


def test_a_bye_is_not_a_slip_and_an_interval_has_its_sign(make):
    bye = record(names=("Tui", None, "Ari", None), kind="bye", partial_score={"NS": 10}, date="2026-03-06")
    page = make([*NIGHT, bye]).page
    assert "None was found" in words_in(page, "disputes") and "10 with Ari (bye)" in words_in(page, "members")
    assert "100% 44–100% of 3" in words_in(page, "players")


def test_reviewed_games_give_each_member_their_skill(make):
    assert "Skill apart from luck" not in words_in(make([played()]).page)
    assert "Points lost a decision: card play" in words_in(make([played()], "--skill").page, "members")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_short_form_for_forty_players_prints_on_at_most_two_sheets(make, open_page, paper):
    page = open_page(make(list(forty_players()), "--short").page)
    assert page.locator("#standings tbody tr").count() == 40
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) <= 2


def test_paper_says_which_days_are_left_out(make, open_page):
    page = open_page(make(list(forty_players())).page)
    page.emulate_media(media="print")
    days = page.locator(".day summary:visible")
    said = days.evaluate_all("days => days.map(day => getComputedStyle(day, '::after').content)")
    assert ["Left out" in words for words in said] == [False, True, True, True]


def test_a_long_surname_is_not_broken_on_a_phone(make, open_page):
    page = open_page(make([result(("Featherstonehaughs", "Nia", "Eru", "Sam"), 10, 4)]).page, size=(360, 720))
    assert page.locator("#standings").get_by_text("Featherstonehaughs").evaluate(LINES_OF_FIRST_WORD) == 1


def test_a_wide_table_shows_whole_columns_and_keeps_its_headings(make, open_page):
    page = open_page(make(list(forty_players())).page, size=PHONE)
    table, seen = page.locator("#standings table"), []
    more = page.locator("#standings").get_by_role("button", name="More columns")
    while True:
        table.locator("tbody tr").nth(25).evaluate("row => row.scrollIntoView({block: 'center'})")
        headings = table.locator("thead th:visible")
        cells = [*headings.all(), *table.locator("tbody tr").nth(25).locator(":scope > :visible").all()]
        assert all(cell.evaluate(_ON_TOP) for cell in cells)
        seen += headings.all_inner_texts()[2:]
        if more.get_attribute("aria-disabled") == "true":
            break
        more.click()
    assert seen == table.locator("thead th").all_text_contents()[2:]
    table.get_by_role("button", name="Player").click()
    assert table.locator("[aria-sort]").inner_text() == "Player"


def test_an_archive_that_keeps_reviews_shows_skill_unasked(make, run, tmp_path):
    archive = tmp_path / "club.db"
    run("archive", "add", archive, saved(tmp_path, played()))
    run("review", archive)
    assert "Skill apart from luck" in words_in(make(archive).page, "members")


def test_a_second_name_tapped_opens_in_view(make, open_page):
    page = open_page(make(list(forty_players()), "--without", "charts").page, size=PHONE)
    names = page.locator(".member summary")
    names.nth(0).click()
    names.nth(30).click()
    page.wait_for_function("() => document.querySelectorAll('.member[open]').length === 1")
    assert 0 <= names.nth(30).bounding_box()["y"] < PHONE[1] / 2


def test_paper_has_every_night_in_the_order_sorted(make, open_page):
    days = [f"2026-03-{day:02}" for day in range(1, 31)]
    games = [result(("Nia", "Eru", "Sam", "Wiki"), 10, 4, date=day) for day in days]
    page = open_page(make(games, "--table", "players", "--without", "charts").page)
    page.locator("#nights").get_by_role("button", name="Player").click()
    page.set_viewport_size({"width": 688, "height": 1000})
    page.emulate_media(media="print")
    parts = page.locator("#nights table:visible").all()
    headings = [heading for part in parts for heading in part.locator("thead th").all_inner_texts()[2:]]
    assert headings == ["Match points", *(f"{day} Mar 2026" for day in range(1, 31))]
    assert all(part.locator("tbody th").all_inner_texts() == ["Eru", "Nia", "Sam", "Wiki"] for part in parts)
    assert page.evaluate("document.documentElement.scrollWidth") <= 688


def test_the_short_form_has_byes_and_a_title_that_each_sheet_repeats(make, open_page):
    bye = record(names=("Nia", None, None, None), kind="bye", date="2026-03-06")
    page = open_page(make([*NIGHT, bye], "--short", "--title", "Kōwhai Club").page)
    page.emulate_media(media="print")
    head = page.locator("#standings thead").inner_text()
    assert "Standings Kōwhai Club" in head and "Byes" in head
