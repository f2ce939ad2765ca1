import base64
import html
import json
import re

import pytest

from tests.support import page_games
from tests.support.browser import AS_IOS_14, PHONE
from tests.support.chart_games import NAMES, ODD_NAMES, record, result, saved, summary, texts_in
from ukarec.app.report import games
from ukarec.app.report.highlights import highlights
from ukarec.render import report
from ukarec.stats.figures import rate

pytest_plugins = ["tests.support.browser"]

NIGHT = [
    result(("Nia", "Eru", "Sam", "Wiki"), 10, 2, date="2026-03-06", round=1),
    result(("Nia", "Sam", "Eru", "Wiki"), 10, 9, date="2026-03-06", round=2),
    result(("Nia", "Sam", "Wiki", "Ana"), 10, 0, date="2026-03-06", round=3),
]


def played(moves=page_games.MOVES, names=NAMES, **more):
    return record(page_games.hand(moves), names=names, **more)


def words_in(page, section=None):
    if section:
        page = re.search(f'<section id="{section}">.*?</section>', page, re.S)[0]
    page = re.sub('<tr class="on-paper">.*?</tr>', "", page)
    page = re.sub("<(script|style).*?</\\1>", "", page, flags=re.S)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def sections_in(page):
    return re.findall('<section id="(\\w+)">', page)


def charts_in(page):
    return [texts_in(base64.b64decode(data)) for data in re.findall('src="data:image/svg\\+xml;base64,([^"]*)"', page)]


@pytest.fixture
def make(run, tmp_path):
    """Report on records, or on a file. The result also has `page`."""

    def make_it(source, *options):
        output = tmp_path / "report.html"
        done = run("report", saved(tmp_path, *source) if isinstance(source, list) else source, "-o", output, *options)
        done.page = output.read_text(encoding="utf-8") if output.exists() else None
        return done

    return make_it


@pytest.fixture
def no_charts(monkeypatch):
    """Drawing is most of a report's time."""
    monkeypatch.setattr(report, "KINDS", ())


def test_scores_alone_give_standings_and_only_the_charts_they_support(make):
    done = make(NIGHT, "--title", "Friday")
    assert done.exit_code == 0
    assert "Friday 3 games of euchre, 6 Mar 2026 · 5 players" in words_in(done.page)
    assert "1 Nia 6 3 3 0 30 11 +19 2 Wiki 2 3 1 2 21 20 +1 3 Sam 2 3 1 2 19 22 −3" in words_in(done.page, "standings")
    assert "Longest winning run Nia 3 games in a row" in words_in(done.page, "highlights")
    assert re.findall("<figure.*?<h3>(.*?)</h3>", done.page, re.S) == ["Rating over time", "Partnerships"]
    assert "Calls" not in words_in(done.page, "players")
    assert "With no hands recorded, so left out of the figures on hands: 3 games." in words_in(done.page, "notes")
    assert "uk-dialog" not in done.page.partition("</style>")[2]
    assert make(NIGHT, "--title", "Friday").page == done.page


def test_a_game_with_nothing_in_it_still_gets_a_page(make):
    page = make([record(names=[None] * 4)]).page
    assert sections_in(page) == ["disputes", "games", "notes"]
    assert "North & South – East & West – unfinished" in words_in(page, "games")


def test_fixed_pairs_are_ranked_as_pairs_by_the_chosen_points(make, no_charts):
    page = make([result(NAMES, 10, 2), result(NAMES, 9, 10)], "--match-points", "score").page
    assert "1 Nia & Sam 19 2 1 1 19 12 +7 2 Eru & Wiki 12" in words_in(page, "standings")


def test_filters_and_pooling_are_said_at_the_top(make, no_charts):
    top = words_in(make([*NIGHT, result(NAMES, 10, 5, rules="uka")], "--player", "Eru").page.partition("<h2>")[0])
    assert "3 games of euchre and uka" in top
    assert "Only games played by Eru." in top
    assert "their points are added together" in top


def test_disputes_rulings_and_unreadable_games_have_their_file_and_line(make, tmp_path, no_charts):
    ruled = record(summary("N", 3, ruling={"points": {"NS": 0, "EW": 2}, "by": "Ana", "reason": "Table talk."}))
    source = saved(tmp_path, NIGHT[0], played(page_games.RENEGE), ruled, record(summary("X", 3)))
    done = make(source)
    disputes = words_in(done.page, "disputes")
    assert done.exit_code == 1
    assert re.search("Could not be read.* games.jsonl, line 4 .*Sam played K♦.* games.jsonl, line 2 See it", disputes)
    assert "Hand 1: Ana gave 2 to Eru & Wiki. Table talk. games.jsonl, game 3" in disputes
    assert tmp_path.name not in done.page


def test_an_archive_gives_the_same_page_as_its_files(make, run, tmp_path, no_charts):
    source, archive = saved(tmp_path, *NIGHT, played(page_games.RENEGE)), tmp_path / "club.db"
    run("archive", "add", archive, source)
    assert make(archive).page == make(source).page


def test_a_doubt_is_shown_until_it_is_settled_and_is_not_a_slip(make, run, tmp_path, no_charts):
    sheet, archive = tmp_path / "night.csv", tmp_path / "club.db"
    sheet.write_text("Date,Round,Pair 1,Pair 2,Score\n" + "2026-05-01,1,Ann & Bob,Cat & Dan,10-5\n" * 2)
    run("archive", "add", archive, sheet)
    for source in (sheet, archive):
        page = make(source).page
        assert "doubt Ann & Bob 10, Cat & Dan 5 1 May 2026 · round 1 · night.csv, game 2" in words_in(page, "disputes")
        assert "Disputes <b>1</b>" in page and "tag slip" not in page and "None was found" not in page
        assert "Held as possible duplicates" in words_in(make(source, "--short").page)
    run("archive", "separate", archive, 1, 2)
    assert "None was found" in words_in(make(archive).page, "disputes")


def test_cells_that_were_not_read_are_not_a_slip(make, tmp_path, no_charts):
    sheet = tmp_path / "night.csv"
    sheet.write_text("Pair 1,Pair 2,Score,Penalty points\nAnn & Bob,Cat & Dan,10-5,2\n")
    assert re.findall('class="tag (\\w+)"', make(sheet).page) == ["unread"]


def test_a_long_list_of_games_opens_on_the_latest_day_alone(make, monkeypatch, no_charts):
    season = [*NIGHT, result(NAMES, 10, 4, date="2026-03-13")]
    days = re.compile('class="card day"( open)?>\\s*<summary><h3>(\\d+)')
    assert days.findall(make(season).page) == [(" open", "13"), (" open", "6")]
    monkeypatch.setattr(games, "_MOST_UNFOLDED", 3)
    assert days.findall(make(season).page) == [(" open", "13"), ("", "6")]


def test_only_the_terminal_names_the_command_that_lists_errors(make, run, tmp_path, no_charts):
    source = saved(tmp_path, *NIGHT, played(page_games.RENEGE))
    notes = words_in(make(source).page, "notes")
    assert "despite errors: 1 game." in notes and "ukarec" not in notes
    assert "`ukarec validate`" in run("stats", source).stderr


def test_bounds_keep_disputed_games_then_the_latest_and_are_said(make, monkeypatch, no_charts):
    for bound, most in {"MOST_LISTED": 3, "MOST_REPLAYS": 2, "MOST_DISPUTED": 1}.items():
        monkeypatch.setattr(games, bound, most)
    moves = [page_games.RENEGE] * 2 + [page_games.MOVES] * 4
    page = make(
        [played(one, [f"{name} {day}" for name in NAMES], date=f"2026-03-0{day}") for day, one in enumerate(moves, 1)]
    ).page
    assert set(re.findall('href="#replay=(\\d+)', page)) == {"2", "6"}
    assert re.findall("(\\d) Mar 2026", words_in(page, "games")) == ["6", "5", "4"]
    assert "latest 3 of 6 games are listed" in words_in(page, "games")
    assert "no replay: 2 games" in words_in(page, "games")
    assert "Not shown: 1 game. ukarec validate lists them all." in words_in(page, "disputes")
    assert "6 games of euchre" in words_in(page)


def test_long_games_count_against_the_bound_on_hands(make, monkeypatch, no_charts):
    monkeypatch.setattr(games, "MOST_REPLAYED_HANDS", 1)
    page = make([played(), record(page_games.hand(), summary("E", 3), names=("Ana", "Bo", "Cy", "Di"))]).page
    assert set(re.findall('href="#replay=(\\d+)', page)) == {"1"}


def test_a_steady_caller_beats_a_lucky_one_and_a_tie_of_everyone_is_no_highlight():
    blank = dict.fromkeys(["best_streak", "defence_rate", "marches", "lone_marches"]) | {"points_for": 7}
    players = [blank | {"player": "Lucky", "success_rate": rate(5, 5)}, blank | {"player": "Steady"}]
    players[1]["success_rate"] = rate(45, 50)
    assert list(highlights([], players, [])) == [("Surest caller", "Steady", "Made 45 of 50 calls (90%)")]


def test_no_page_is_written_for_no_games_or_under_a_misleading_name(make, run, tmp_path):
    done = make(NIGHT, "--since", "2027-01-01")
    assert (done.exit_code, done.page) == (2, None)
    assert "No game passes the filters" in done.stderr
    assert "print it from a browser" in run("report", saved(tmp_path, *NIGHT), "-o", tmp_path / "report.pdf").stderr


def test_the_real_club_night(make, shared, no_charts):
    folder = shared / "real" / "club"
    page = make(folder / "club-night.csv", "--rules", "euchre", "--rule", "deals=12", "--match-points", "score").page
    standings = dict(re.findall('<bdi>(\\w+)</bdi></div></th><td data-value="(\\d+)"', page)[:24])
    totals = json.loads((folder / "points-for.json").read_text(encoding="utf-8"))
    assert standings == {name: str(points) for name, points in totals.items()}
    assert "club-night.csv, line 129, cell B129" in words_in(page, "disputes")


def test_tables_sort_by_keyboard_with_the_unknown_last(make, open_page, no_charts):
    page = open_page(make([*NIGHT, record(summary("N", 3), summary("E", 5))]).page)
    table = page.get_by_role("region", name="Results and points")

    def after_pressing(heading, key):
        table.get_by_role("button", name=heading).press(key)
        return table.locator("[aria-sort]").get_attribute("aria-sort"), table.locator("tbody th").all_inner_texts()

    assert after_pressing("For", "Enter") == ("descending", ["Nia", "Wiki", "Sam", "Eru", "Ana"])
    assert after_pressing("Points a hand", "Space") == ("descending", ["Eru", "Wiki", "Nia", "Sam", "Ana"])
    assert after_pressing("Points a hand", "Space") == ("ascending", ["Nia", "Sam", "Eru", "Wiki", "Ana"])
    assert after_pressing("Player", "Enter") == ("ascending", ["Ana", "Eru", "Nia", "Sam", "Wiki"])


def test_a_dispute_opens_the_replay_at_its_card(make, open_page, no_charts):
    page = open_page(make([*NIGHT, played(page_games.RENEGE)]).page)
    page.get_by_role("link", name="See it played").first.click()
    dialog = page.get_by_role("dialog")
    dialog.wait_for()
    assert "Nia & Sam v Eru & Wiki" in dialog.inner_text()
    assert page.url.endswith("#replay=4&hand=1&move=11")
    page.keyboard.press("Escape")
    dialog.wait_for(state="hidden")


def test_an_old_iphone_turns_columns_and_opens_and_closes_a_replay(make, open_page, no_charts):
    page = open_page(make([*NIGHT, played(page_games.RENEGE)]).page, size=PHONE, first_script=AS_IOS_14)
    assert page.locator(".parts:visible").count() and page.locator("#uk-dialog").is_hidden()
    page.get_by_role("link", name="See it played").first.click()
    page.locator("#uk-felt").wait_for()
    assert page.input_value("#uk-place") == "Hand 1, move 11"
    page.get_by_role("button", name="Close").click()
    page.wait_for_url(lambda address: "#replay" not in address)
    assert page.locator("#uk-dialog").is_hidden()


def test_odd_names_stay_text_and_fit_a_phone_and_paper(make, open_page):
    hands = [summary(seat, 5, alone=True) for seat in "NESW"] + [summary("N", 5, points={"NS": 3, "EW": 0})]
    text = make([record(*hands, names=ODD_NAMES, event="</title><img src=x onerror=alert(1)>")]).page
    assert any("_Mārama" in chart for chart in charts_in(text))
    page = open_page(text, size=PHONE)
    assert page.title() == "</title><img src=x onerror=alert(1)>"
    assert "<script>alert(1)</script>" in page.locator("#standings").inner_text()
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 4
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
    page.set_viewport_size({"width": 688, "height": 1000})
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 688
    assert not page.get_by_role("navigation").is_visible()


def test_the_page_reads_without_scripts(make, open_page, no_charts):
    page = open_page(make(NIGHT).page, scripts=False)
    assert page.locator("#standings tbody th").all_inner_texts()[0] == "Nia"
    assert not page.locator(".sort-hint").is_visible()


def test_tall_charts_print_legibly_with_every_player_once(make, open_page):
    names = [f"Margaret Whakarewarewa-{letter * 3}" for letter in "abcdefghijklmnopqrstuvwx"]
    made = make([result(names[at : at + 4], 10, 4) for at in range(0, 24, 4)], "--without", "games")
    parts = [texts for texts in charts_in(made.page) if "1500" in texts]
    assert len(parts) > 1 and sorted(text for texts in parts for text in texts if text in names) == names
    page = open_page(made.page)
    page.emulate_media(media="print")
    scale = "one => Math.min(one.width / one.naturalWidth, one.height / one.naturalHeight)"
    assert all(10 * image.evaluate(scale) >= 8 for image in page.locator("figure img").all())
