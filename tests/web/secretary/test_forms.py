"""What a browser test would be slow to show: odd input, and forms sent as a plain client sends them."""

import io
import re
import threading
from datetime import date
from html import unescape

import pytest

import ukarec
from tests.support.secretary import get, post
from tests.support.web import Served, form_fields
from ukarec.app.club.members import list_aliases
from ukarec.app.club.settings import read_club
from ukarec.app.games.changes import changing
from ukarec.app.games.editing import store_game
from ukarec.app.judging.reviewing import review
from ukarec.model import limits
from ukarec.web.secretary import reviews

SHEET = "Date,Round,Pair 1,Pair 2,Score\n13 March 2026,1,Aroha & Hēmi,Ben & Mere,10-7\n"
MARKUP = "<i>x</i>\"'{{7*7}}/?#%"


def upload(served, content, name="friday.csv"):
    return post(served, "/add", {"file": (io.BytesIO(content), name)})


def hidden_fields(page):
    return {name: unescape(value) for name, value in re.findall('"hidden" name="([^"]+)" value="([^"]*)"', page.text)}


def confirm(served, page, **fields):
    return post(served, page.request.path.removeprefix(served.secretary), hidden_fields(page) | fields)


def save_settings(served, changes):
    return post(served, "/settings", form_fields(get(served, "/settings").text) | changes)


def test_names_stay_text_on_every_page(served):
    names = dict(zip(("player-N", "player-S", "player-E", "player-W"), (MARKUP, "Hēmi", "Ben", "Mere"), strict=True))
    typed = {f"game-1-{name}": text for name, text in (names | {"score-NS": "10", "score-EW": "7"}).items()}
    queried = post(served, "/add/type", typed := typed | {"event": MARKUP})
    saved = post(served, "/add/type", typed | {"accept": re.search('name="accept" value="(.+?)"', queried.text)[1]})
    pages = [queried, saved, upload(served, SHEET.encode(), "<i>x.csv")]
    pages += [get(served, path) for path in ("/home", "/standings", "/games/1", "/games/1/correct", "/players")]
    pages.append(served.client.get(unescape(re.search('href="([^"]+/player[?]name=%3C[^"]+)', pages[-1].text)[1])))
    for page in pages:
        assert page.status_code == 200 and "&lt;i&gt;x" in page.text and "<i>x" not in page.text, page.request.path


@pytest.mark.parametrize(
    "content", [b"", b"\0\xff" * 50, b"PK\x03\x04", b"Dear all,\nsee you Friday", b'{"ukarec_backup": 1}']
)
def test_a_file_with_no_games_gets_a_reason_and_no_way_to_save(served, content):
    page = upload(served, content)
    assert page.status_code == (422 if b"backup" in content else 200)
    assert 'role="alert"' in page.text and "Confirm and" not in page.text
    assert "Read it again" not in page.text


def test_rows_that_will_not_be_saved_are_named(served):
    page = upload(served, (SHEET + "13 March 2026,2,Aroha & Ben,Hēmi & Mere,1o-3\n").encode())
    assert re.findall("Cell (..)", page.text.partition("Games that cannot be saved")[2]) == ["E3"]
    assert "1 game added. 1 game could not be read" in confirm(served, page).text


def test_an_unclear_date_is_asked_about_once(served):
    page = upload(served, SHEET.replace("13 March 2026", "03/04/2026").encode())
    assert page.text.index("which day is") < page.text.index("How it is read")
    page = served.client.get(unescape(re.search('href="([^"]+)">4 March: month first', page.text)[1]))
    assert "which day is" not in page.text and '<option value="mdy" selected>' in page.text
    confirm(served, page, date_order="mdy", remember="yes")
    assert ([game.date for game in served.games()], read_club(served.path).date_order) == (["2026-03-04"], "mdy")


def test_a_team_that_looks_like_a_pair_is_pointed_to_the_settings(served):
    page = upload(served, SHEET.replace("Pair", "Team").replace("Ben & Mere", "Fox & Hounds").encode())
    assert "list it under Teams" in page.text and "list it under Teams" not in upload(served, SHEET.encode()).text
    save_settings(served, {"team-1": "Fox & Hounds"})
    confirm(served, page)
    assert served.games()[0].teams["EW"].name == "Fox & Hounds"


def test_pasted_rows_are_read_like_a_file(served):
    confirm(served, post(served, "/add", {"pasted": SHEET.replace(",", "\t")}))
    assert served.games()[0].final_score == {"NS": 10, "EW": 7}


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "multipart/form-data"])
def test_pasted_rows_are_held_to_the_limit_of_a_form(served, kind):
    data = {"pasted": "x" * (limits.WEB_FORM_BYTES + 1)}
    assert served.client.post(served.secretary + "/add", data=data, content_type=kind).status_code == 413


def test_a_typed_bye_can_be_found_and_a_game_typed_twice_is_queried(served):
    served.add(SHEET)
    again = {"round": "1", "player-N": "Aroha", "player-S": "Hēmi", "player-E": "Ben", "player-W": "Mere"}
    typed = {f"game-1-{name}": text for name, text in (again | {"score-NS": "10", "score-EW": "7"}).items()}
    bye = {"date": "2026-03-13", "game-2-player-N": "Ruth", "game-2-ended": "bye"}
    assert post(served, "/add/type", typed | bye).text.count("This may be game 1") == 1 == len(served.games())
    page = post(served, "/add/type", bye)
    assert "Ruth" in page.text and ">bye<" in page.text


def typed_line(row, **changes):
    names = {"player-N": "Aroha", "player-S": "Hēmi", "player-E": "Ben", "player-W": "Mere"}
    fields = names | {"score-NS": "10", "score-EW": "7"} | {key.replace("_", "-"): one for key, one in changes.items()}
    return {f"game-{row}-{name}": text for name, text in fields.items()}


@pytest.mark.parametrize(
    ("typed", "caution"),
    [
        (typed_line(1) | typed_line(3), "Game 1 above has the same players and result"),
        (typed_line(1, score_NS="6", ended="forfeit NS"), "gives the game to Aroha &amp; Hēmi, behind by 6 to 7"),
        (typed_line(1) | typed_line(2, score_EW="3") | {"date": f"{date.today().year + 36}-03-13"}, "in the future"),
    ],
)
def test_an_unlikely_result_is_saved_only_once_it_is_checked(served, typed, caution):
    queried = post(served, "/add/type", typed)
    assert queried.text.count(caution) == 1 and served.games() == []
    post(served, "/add/type", typed | {"accept": re.search('name="accept" value="(.+?)"', queried.text)[1]})
    assert len(served.games()) == sum(name.endswith("player-N") for name in typed)


def test_a_rematch_and_a_forfeit_to_the_leader_are_saved_at_once(served):
    typed = typed_line(1, round="1") | typed_line(2, round="2") | typed_line(3, score_NS="8", ended="forfeit NS")
    assert "Saved 3 results." in post(served, "/add/type", typed | {"date": date.today().isoformat()}).text


def test_every_problem_of_a_typed_form_is_shown_at_once(served):
    page = post(served, "/add/type", typed_line(1, score_NS="ten", player_W="") | {"date": "soon"})
    problems = dict(re.findall('id="([^"]+)-problem">(.*?)<', page.text))
    assert list(problems) == ["date", "game-1-score-NS", "game-1-player-W"]
    assert unescape(problems["game-1-score-NS"]) == '"ten" is not a score. Type a whole number, such as 7.'


def test_a_league_of_teams_can_type_its_results(served):
    save_settings(served, {"team-1": "Owls", "team-2": "Larks"})
    typed = {"player-N": "Owls", "score-NS": "10", "player-E": "Larks", "score-EW": "7"}
    page = post(served, "/add/type", {f"game-1-{name}": text for name, text in typed.items()})
    assert "Saved 1 result." in page.text and "New players" not in page.text
    assert re.findall("<bdi>(.*?)</bdi>", get(served, "/standings").text) == ["Owls", "Larks"]


@pytest.mark.parametrize("name", ["?", "Guest", "Ben (guest)", "bye"])
def test_a_player_is_not_renamed_to_what_means_no_member(served, name):
    served.add(SHEET)
    page = post(served, "/player", {"name": "Ben", "right": name})
    assert page.status_code == 422 and "right-problem" in page.text and list_aliases(served.path) == []


def test_a_games_page_uses_a_joined_name_and_says_how_it_was_written(served):
    served.add(SHEET)
    post(served, "/player", {"name": "Ben", "right": "Ben Tait"})
    page = get(served, "/games/1").text
    assert "Ben Tait &amp; Mere" in page and "“Ben” in this record counts as Ben Tait." in page


def test_the_first_page_lists_only_what_can_be_put_right(season):
    # Of the sample's three games with a finding, one was settled by a ruling.
    assert "2 games with an error" in get(season, "/home").text
    numbers = re.findall('/games/([0-9]+)" class="game"', get(season, "/games?having=errors").text)
    for number in numbers:
        post(season, f"/games/{number}/withdraw", {})
    season.add(SHEET.replace("March", "June") + "20 June 2026,1,Aroha & Hemi,Ben & Mere,10-1\n")
    assert len(numbers) == 2 and "1 name that may be misspelt" in get(season, "/home").text
    post(season, "/player", {"name": "Hemi", "right": "Hēmi"})
    assert "To look at" not in get(season, "/home").text


def test_the_filters_in_force_are_shown_in_words(served):
    served.add(SHEET)
    page = get(served, "/games?round=1&opponent=Ben&having=no-slips&night=2026-03-13").text
    shown = re.findall('"badge good">([^<]+)', page)
    assert shown == ["13 Mar 2026", "Against Ben", "Round 1", "No slip or dispute"]


def test_a_game_is_corrected_as_text(served):
    with changing(served.path) as archive:
        store_game(archive, ukarec.Game(rules="uka", players=dict.fromkeys("NESW"), event="Pairs"))
    page = get(served, "/games/1/text")
    text = unescape(re.search("<textarea[^>]*>(.*)</textarea>", page.text, re.DOTALL)[1])
    refused = confirm(served, page, record="what?")
    assert refused.status_code == 422 and "record-problem" in refused.text and "what?</textarea>" in refused.text
    confirm(served, page, record=text.replace("Pairs", "Singles"))
    assert served.games()[0].event == "Singles"


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("/games/99", "no game 99"),
        ("/games/99/audit", "no game 99"),
        ("/games/" + "9" * 30, "no game 99"),
        ("/player?name=Nobody", "No player has that name"),
        ("/add/gone", "Add it again"),
        ("/elsewhere", "no such page"),
    ],
)
def test_what_is_not_there_is_not_found(served, path, said):
    page = get(served, path)
    assert page.status_code == 404 and said in page.text


def test_a_slow_review_waits_in_the_background_and_then_opens_on_the_costliest(served, visit, monkeypatch):
    (game,) = ukarec.simulate("euchre", seed=3, players="random")
    with changing(served.path) as archive:
        store_game(archive, game.model_copy(update={"hands": game.hands[:2], "final_score": None}))
    may_finish, started = threading.Event(), []

    def held_back(path, replay, on_progress):
        started.append(path)
        may_finish.wait(60)
        return review(replay, samples=30)

    monkeypatch.setattr(reviews, "kept_review", held_back)
    page = visit(served, "/games/1")
    page.get_by_role("link", name="Review the decisions").click()
    page.get_by_role("progressbar").wait_for()
    may_finish.set()
    assert page.locator(".uk-review h2").inner_text() == "The costliest decisions" and len(started) == 1


def test_a_file_may_be_larger_than_a_form_and_a_club_with_no_games_takes_a_backups_settings(served, tmp_path):
    other = Served(tmp_path / "other.db")
    other.add(SHEET)
    post(other, "/settings", {"name": "Other Club", "rules.preset": "euchre"})
    with get(other, "/downloads/backup") as backup:
        confirm(served, upload(served, backup.data + b" " * 2 * limits.WEB_FORM_BYTES, "backup.jsonl"))
    assert served.games() == other.games() != [] and read_club(served.path).name == "Other Club"
