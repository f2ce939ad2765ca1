"""The one question about an import, before it is saved and once it is held. All names are made up."""

import pytest

from tests.support.browser import PHONE
from tests.support.night import words_of
from tests.support.secretary import HEADINGS, counted_scores, get, post, radios, submit, upload
from tests.support.web import Served, form_fields
from ukarec.app.importing.doubts import answer_question
from ukarec.archive.holding import Answer

#: With no round, an equal row of another file is not proven to be the same game.
ROWS = [
    "13 March 2026,,Aroha & Hēmi,Ben & Mere,10-7\n",
    "13 March 2026,,Aroha & Ben,Hēmi & Mere,6-11\n",
    "13 March 2026,,Aroha & Mere,Hēmi & Ben,10-2\n",
]
FIRST = HEADINGS + "".join(ROWS)
#: One score differs, one is the same, and one game is left out.
SECOND = HEADINGS + ROWS[0].replace("10-7", "10-8") + ROWS[1]
AS_FIRST = [(10, 7), (6, 11), (10, 2)]
OUTCOMES = {
    "corrects": [(10, 8), (6, 11), (10, 2)],
    "replaces": [(10, 8), (6, 11)],
    "same": AS_FIRST,
    "more": [*AS_FIRST, (10, 8), (6, 11)],
}
BYE = "13 March 2026,1,Tui & Kiri,Bye,\n"


def save(served, page, answer=None):
    return submit(served, page, "Confirm and save", answer and {"answer": answer})


@pytest.fixture
def asked(served):
    served.add(FIRST, "friday.csv")
    return upload(served, SECOND, "friday v2.csv")


def test_the_changes_are_in_view_and_no_answer_is_chosen(served, asked):
    text = words_of(asked)
    assert text.index("1 differs") < text.index("1 is just the same") < text.index("It lacks 1 result")
    assert "10–7 → 10–8" in text and "No game will change" not in text and " checked" not in asked.text
    assert [one["answer"] for one in radios(asked).values()] == [*OUTCOMES, "later"]
    assert "/games/4" not in asked.text
    refused = save(served, asked)
    assert refused.status_code == 422 and "answer-problem" in refused.text and len(served.games()) == 3


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("corrects", ": 1 game corrected, 1 game already here."),
        ("replaces", ": 1 game corrected, 1 game withdrawn, 1 game already here."),
        ("same", ": 2 games already here."),
        ("more", ": 2 games added."),
    ],
)
def test_each_answer_is_saved_with_the_import(served, asked, answer, said):
    text = words_of(save(served, asked, answer))
    assert f"Saved friday v2.csv{said}" in text and "Held" not in text and counted_scores(served) == OUTCOMES[answer]


@pytest.mark.parametrize("answer", OUTCOMES)
def test_an_answer_given_later_does_the_same(served, asked, answer):
    listing = save(served, asked, "later")
    assert "not counted until you say what they are: 2 results." in listing.text and listing.text.count(">held<") == 2
    assert counted_scores(served) == AS_FIRST
    for path in ("/home", "/standings", "/games", "/games/4", "/games/1"):
        assert "and not counted" in get(served, path).text, path
    page = get(served, "/games/held")
    assert submit(served, page, "Save my answer").status_code == 422
    text = words_of(submit(served, page, "Save my answer", {"answer": answer}))
    assert "Settled friday v2.csv: " in text and "No game is held" in text
    assert counted_scores(served) == OUTCOMES[answer]


def test_an_answer_to_a_question_that_has_changed_is_refused(served, asked):
    post(served, "/games/3/withdraw", {})
    refused = save(served, asked, "corrects")
    assert refused.status_code == 422 and "have changed since" in refused.text and " checked" not in refused.text
    assert "It replaces friday.csv" not in radios(refused) and counted_scores(served) == AS_FIRST[:2]
    assert save(served, refused, "replaces").status_code == 422
    save(served, refused, "corrects")
    assert counted_scores(served) == [(10, 8), (6, 11)]


def test_a_question_that_has_arisen_is_asked_and_another_nights_game_is_no_matter(served):
    page = upload(served, SECOND, "friday v2.csv")
    served.add(FIRST, "friday.csv")
    page = save(served, page)
    assert page.status_code == 422 and counted_scores(served) == AS_FIRST
    served.add(HEADINGS + "20 March 2026,1,Tui & Kiri,Ruth & Sam,10-0\n", "next.csv")
    assert "1 game corrected" in save(served, page, "corrects").text


def test_a_held_import_that_has_changed_is_shown_again(served, asked):
    save(served, asked, "later")
    page = get(served, "/games/held")
    post(served, "/games/3/withdraw", {})
    refused = submit(served, page, "Save my answer", {"answer": "corrects"})
    assert "have changed since" in refused.text and counted_scores(served) == AS_FIRST[:2]


@pytest.mark.parametrize("lacked", [ROWS[2], ROWS[2].replace("13 March", "20 March")], ids=["game", "night"])
@pytest.mark.parametrize(("answer", "left"), [("keep", 3), ("replaces", 2)])
def test_a_sheet_that_only_lacks_games_keeps_or_withdraws_them(served, lacked, answer, left):
    save(served, upload(served, HEADINGS + ROWS[0] + ROWS[1] + lacked))
    page = upload(served, HEADINGS + ROWS[0] + ROWS[1])
    assert list(radios(page)) == ["Keep what it lacks", "Withdraw what it lacks"]
    save(served, page, answer)
    assert counted_scores(served) == AS_FIRST[:left]
    assert "No game will change" in upload(served, HEADINGS + ROWS[0] + ROWS[1]).text


def test_a_file_name_used_again_for_another_night_is_not_asked_about(served):
    save(served, upload(served, FIRST))
    page = upload(served, HEADINGS + "20 March 2026,1,Aroha & Hēmi,Ben & Mere,4-10\n")
    assert radios(page) == {} and "1 game added" in save(served, page).text


def test_a_new_bye_is_a_change_and_a_corrected_one_is_asked_about(served):
    save(served, upload(served, FIRST))
    page = upload(served, FIRST + BYE)
    assert "1 bye to add" in page.text and "No game will change" not in page.text
    assert "1 bye added, 3 games already here" in save(served, page).text
    page = post(served, "/add", {"pasted": FIRST + BYE.replace("Kiri", "Ruth")})
    assert "Tui & Kiri" in words_of(page).partition("1 differs")[2].partition("Tui & Ruth")[0]
    assert "1 bye corrected" in save(served, page, "corrects").text
    assert [game.players["S"] for game in served.games() if game.kind == "bye"] == ["Ruth"]


@pytest.mark.parametrize(
    ("button", "left"),
    [
        ("One game: keep No. 1", AS_FIRST),
        ("One game: keep No. 4", [*AS_FIRST[1:], (10, 8)]),
        ("Two games: count both", [*AS_FIRST, (10, 8)]),
    ],
)
def test_one_pair_is_settled_by_itself(served, asked, button, left):
    save(served, asked, "later")
    page, stale = get(served, "/games/held"), get(served, "/games/4")
    assert "This game is held, and not counted" in stale.text
    assert "1 result in friday v2.csv" in submit(served, page, button).text and counted_scores(served) == left
    assert "settled already" in submit(served, stale, "One game: keep No. 4").text and counted_scores(served) == left


def test_bringing_back_a_game_says_if_that_holds_one(served):
    served.add(HEADINGS + ROWS[0], "ours.csv")
    post(served, "/games/1/withdraw", {})
    served.add(HEADINGS + ROWS[0].replace("10-7", "10-3"), "theirs.csv")
    assert "Game 1 is restored. Held, and not counted" in post(served, "/games/1/restore", {}).text
    assert "now counted: 1 result" in post(served, "/games/1/withdraw", {}).text


def test_joining_names_says_if_that_holds_a_game(served):
    served.add(HEADINGS + ROWS[0], "ours.csv")
    served.add(HEADINGS + "13 March 2026,,Tui & Kiri,Sam & Mere,10-7\n", "theirs.csv")
    assert "Held" not in post(served, "/player", {"name": "Tui", "right": "Aroha"}).text
    assert counted_scores(served) == [(10, 7), (10, 7)]
    assert "as one player. Held, and not counted" in post(served, "/player", {"name": "Sam", "right": "Ben"}).text
    assert counted_scores(served) == [(10, 7)]


def test_a_restore_says_if_it_holds_a_game(served, tmp_path):
    other = Served(tmp_path / "other.db")
    other.add(HEADINGS + ROWS[0].replace("10-7", "10-3"), "theirs.csv")
    served.add(HEADINGS + ROWS[0], "ours.csv")
    with get(other, "/downloads/backup") as backup:
        page = upload(served, backup.text, "backup.jsonl")
    assert "1 game to hold" in page.text
    assert "not counted until you say what they are: 1 result" in submit(served, page, "Confirm and restore").text


def test_the_question_is_answered_on_a_phone(served, visit):
    served.add(FIRST, "friday.csv")
    page = visit(served, "/add", PHONE)
    with page.expect_navigation():
        page.get_by_label("Drop a file").set_input_files(
            {"name": "v2.csv", "mimeType": "text/csv", "buffer": SECOND.encode()}
        )
    page.get_by_role("button", name="Confirm and save").click()
    page.get_by_text("answer the question below first").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_label("It replaces friday.csv").check()
    page.get_by_role("button", name="Confirm and save").click()
    page.get_by_text("1 game withdrawn").wait_for()
    assert counted_scores(served) == OUTCOMES["replaces"]


def test_an_answer_is_taken_back_from_the_list_of_sources(served):
    served.add(HEADINGS + ROWS[0], "ours.csv")
    served.add(HEADINGS + ROWS[0].replace("10-7", "10-3"), "theirs.csv")
    answer_question(served.path, Answer.CORRECTS)
    assert counted_scores(served) == [(10, 3)]
    with get(served, "/games/sources") as page:
        post(served, "/games/held/again", form_fields(page.text))
    assert counted_scores(served) == [(10, 7)]
