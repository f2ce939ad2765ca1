"""A night reaches the archive by two ways, or twice by one, and each of its games counts once."""

import pytest

from tests.support.season import Played, held, paper, score_at_tables, standings, true_standings
from ukarec.app.games.changes import changing
from ukarec.app.importing.doubts import questions_in
from ukarec.app.importing.uploads import add_file
from ukarec.app.night.disputes import HandRuling
from ukarec.app.night.entries import enter_loose_ruling
from ukarec.app.reading.sources import Input
from ukarec.archive import database
from ukarec.archive.holding import Answer
from ukarec.archive.selection import opened
from ukarec.formats.entry import ReadOptions
from ukarec.model.rules import Rules

DAY = "2026-03-13"
OWLS, HARES = ("Aroha Ngata", "Bruce Kerr"), ("Colin Watt", "Denise Fox")
STAGS, TUIS = ("Edith Moore", "Hemi Parata"), ("Irene Shaw", "Janet Cole")
#: The third round is the first again, and at one table it ends in the same score.
NIGHT = [
    Played(DAY, 1, 1, OWLS, HARES, (11, 7)),
    Played(DAY, 1, 2, STAGS, TUIS, (4, 10)),
    Played(DAY, 2, 1, OWLS, TUIS, (10, 2)),
    Played(DAY, 2, 2, HARES, STAGS, (9, 11)),
    Played(DAY, 3, 1, OWLS, HARES, (3, 10)),
    Played(DAY, 3, 2, STAGS, TUIS, (4, 10)),
]
BYE = Played(DAY, 1, 3, ("Kevin Doyle", "Lorna Hunt"))
TRUE = true_standings(NIGHT)
PAPERS = [
    "", "ids", "numbered", "rounds", "tables", "lettered", "capped", "morning", "undated", "titled", "swapped",
    "misspelt", "first-names", "initials", "rounds tables", "rounds tables numbered", "ids lettered capped",
    "morning capped swapped", "undated rounds titled", "morning first-names", "undated initials swapped",
    "ids rounds lettered capped morning titled swapped misspelt",
    "players rounds", "players rounds tables", "players rounds morning", "players rounds titled capped",
    "players rounds undated", "players rounds misspelt", "players rounds tables first-names morning",
]  # fmt: skip


@pytest.fixture
def put(run, club, tmp_path):
    """Save a sheet and add it."""

    def add(name, text, *options):
        (tmp_path / name).write_text(text, "utf-8")
        return run("archive", "add", club, tmp_path / name, *options)

    return add


def questions(club):
    with opened(str(club)) as archive:
        return list(questions_in(archive))


def numbers(listed):
    return [row["game"] for row in listed()]


@pytest.mark.parametrize("shapes", PAPERS)
def test_paper_after_the_tables_is_one_question(run, club, put, listed, shapes):
    score_at_tables(club, NIGHT, "Friday")
    said = put("paper.csv", text := paper(NIGHT, *shapes.split())).stderr
    assert standings(run, club) == TRUE
    assert [question.earlier_sources for question in questions(club)] == [["the tables"]]
    assert said.count("Is it the same games from another hand?") == 1
    assert "Held as possible duplicates" in run("stats", club, "--by", "standings").stderr
    run("archive", "merge", club, "--all")
    for name, again in (("paper.csv", text), ("copy.csv", text), ("paper.csv", text + "\n")):
        put(name, again)
        assert (standings(run, club), held(run, club), sorted(numbers(listed))) == (TRUE, [], [1, 2, 3, 4, 5, 6])


@pytest.mark.parametrize("shapes", ["", "rounds lettered", "numbered swapped", "undated", "titled", "players rounds"])
def test_the_tables_after_paper_are_one_question(run, club, put, shapes):
    put("paper.csv", paper(NIGHT, *shapes.split()))
    before = standings(run, club)
    score_at_tables(club, NIGHT, "Friday")
    assert (standings(run, club), [question.held for question in questions(club)]) == (before, [6])
    run("archive", "merge", club, "--all")
    assert (standings(run, club), held(run, club)) == (TRUE, [])


def test_tally_cards_that_come_in_one_by_one_are_each_held(run, club, put):
    score_at_tables(club, NIGHT)
    lines = paper(NIGHT, "players", "rounds").splitlines()
    for count in (4, 7, 10, len(lines)):
        put("cards.csv", "\n".join(lines[:count]))
        assert standings(run, club) == TRUE
        if count > 4:
            run("archive", "merge", club, "--all")


@pytest.mark.parametrize("shapes", [["undated", "ids"], ["ids"]])
def test_a_correction_with_no_date_or_title_leaves_each_game_in_its_night(run, club, put, shapes):
    score_at_tables(club, [NIGHT[0]._replace(score=(10, 1)), *NIGHT[1:]], "Friday")
    score_at_tables(club, [evening := NIGHT[2]._replace(score=(0, 10))], "Evening")
    put("paper.csv", paper(NIGHT, *shapes), "--answer", "corrects")
    assert standings(run, club, "--since", DAY) == true_standings([*NIGHT, evening])
    events = run("archive", "events", club, "--format", "json").rows()
    assert {event["name"]: len(event["games"]) for event in events} == {"Friday": 6, "Evening": 1}
    put("later.csv", paper([NIGHT[0]._replace(day="2026-03-20")]))
    assert held(run, club) == []


def test_a_game_that_only_the_paper_has_counts_at_once(run, club, put):
    score_at_tables(club, NIGHT[2:])
    put("paper.csv", paper(NIGHT))
    assert (standings(run, club), len(held(run, club))) == (TRUE, 4)


def test_a_rematch_that_the_paper_lacks_counts_at_once(run, club, put):
    put("paper.csv", paper(NIGHT[:4]))
    score_at_tables(club, NIGHT)
    assert (standings(run, club), len(held(run, club))) == (TRUE, 4)


@pytest.mark.parametrize(("name", "options"), [("results.csv", []), ("draw.csv", []), ("draw.csv", ["--replace"])])
def test_a_draw_then_a_phone_then_the_result_sheet(run, club, put, name, options):
    put("draw.csv", paper([one._replace(score=None) for one in NIGHT], "rounds", "tables"))
    score_at_tables(club, NIGHT[:1])
    put(name, paper(NIGHT, "rounds", "tables"), *options)
    assert (standings(run, club), held(run, club)) == (TRUE, [])
    assert [record.get("kind", "game") for record in run("archive", "export", club).rows()] == ["game"] * 6


def test_a_copy_of_a_played_game_does_not_fill_its_rematchs_fixture(run, club, put):
    put("draw.csv", paper([one._replace(score=None) for one in NIGHT], "rounds", "tables"))
    score_at_tables(club, NIGHT[:1])
    put("so far.csv", paper(NIGHT[:1]))
    assert (standings(run, club), held(run, club)) == (true_standings(NIGHT[:1]), [7])


def test_replacing_a_draw_withdraws_no_game_that_was_played_from_it(run, club, put):
    put("draw.csv", paper([one._replace(score=None) for one in NIGHT], "rounds"))
    score_at_tables(club, NIGHT[:2])
    put("draw.csv", paper([one._replace(score=None, day="2026-03-20") for one in NIGHT], "rounds"), "--replace")
    assert standings(run, club) == true_standings(NIGHT[:2])


def test_a_result_is_never_held_for_a_fixture(run, club, put):
    put("draw.csv", paper([one._replace(score=None) for one in NIGHT], "rounds"))
    played = [NIGHT[0]._replace(home=("Aroha Ngata", "Lorna Hunt")), *NIGHT[1:]]
    put("draw.csv", paper(played, "rounds"))
    assert (standings(run, club), held(run, club)) == (true_standings(played), [])


CORRECTIONS = {
    "a score": [NIGHT[0]._replace(score=(7, 10)), *NIGHT[1:], BYE],
    "a bye": [*NIGHT, BYE._replace(home=("Moana Reid", "Nigel Tate"))],
    "a date": [NIGHT[0]._replace(day="2026-02-13"), *NIGHT[1:], BYE],
    "every date": [one._replace(day="2026-02-13") for one in (*NIGHT, BYE)],
}


@pytest.mark.parametrize("shapes", [[], ["rounds"]])
@pytest.mark.parametrize("slip", CORRECTIONS)
def test_a_second_version_under_another_name_is_asked_about(run, club, put, slip, shapes):
    put("friday.csv", paper([*NIGHT, BYE], *shapes))
    put("friday v2.csv", paper(CORRECTIONS[slip], *shapes))
    (question,) = questions(club)
    assert standings(run, club) == true_standings([*NIGHT, BYE])
    assert question.earlier_sources == ["friday.csv"]
    assert sum(not pair.agrees for pair in question.pairs) == (7 if slip == "every date" else 1)
    run("archive", "answer", club, "corrects", question.number)
    put("friday.csv", paper([*NIGHT, BYE], *shapes))
    assert (standings(run, club), held(run, club)) == (true_standings(CORRECTIONS[slip]), [])
    days = sorted(record["date"] for record in run("archive", "export", club).rows())
    assert days == sorted(one.day for one in CORRECTIONS[slip])


def test_a_second_paste_is_asked_about_before_it_is_saved(run, club):
    def paste(name, results, dry_run=False, answer=None):
        return add_file(str(club), Input(name, data=paper(results).encode()), ReadOptions(), dry_run, answer)

    with database.writing(str(club), may_create=True):
        pass
    paste("first paste", [*NIGHT, BYE])
    assert paste("second paste", [*NIGHT, BYE]).question is None
    question = paste("third paste", CORRECTIONS["a bye"], dry_run=True).question
    assert (question.held, question.agreeing, held(run, club)) == (7, 6, [])
    assert "Moana Reid" in question.pairs[0].held.text
    paste("third paste", CORRECTIONS["a bye"], answer=Answer.CORRECTS)
    assert standings(run, club) == true_standings(CORRECTIONS["a bye"])


@pytest.mark.parametrize("shapes", [[], ["rounds"]])
def test_a_row_that_a_second_version_lacks_is_named_and_goes_only_if_it_replaces(run, club, put, shapes):
    put("friday.csv", paper(NIGHT, *shapes))
    said = put("friday v2.csv", text := paper(NIGHT[1:], *shapes)).stderr
    assert ("Not in this: game 1," in said, standings(run, club)) == (True, TRUE)
    if held(run, club):
        run("archive", "answer", club, "replaces", "--all")
    else:
        put("friday v2.csv", text, "--answer", "replaces")
    assert standings(run, club) == true_standings(NIGHT[1:])


def test_an_answer_withdraws_nothing_once_the_file_has_been_used_again(run, club, put):
    put("friday.csv", paper(NIGHT, "rounds"))
    put("latest.csv", paper(CORRECTIONS["a score"][:6], "rounds"))
    put("latest.csv", paper([later := NIGHT[2]._replace(day="2026-03-20", score=(10, 9))], "rounds"))
    run("archive", "answer", club, "replaces", "--all")
    assert standings(run, club) == true_standings([*CORRECTIONS["a score"][:6], later])


@pytest.mark.parametrize("shapes", [[], ["rounds", "tables"]])
@pytest.mark.parametrize("answer", ["more", "corrects", "same"])
def test_a_one_row_file_used_again_for_the_rematch_is_asked_about(run, club, put, shapes, answer):
    first, second = NIGHT[0], NIGHT[0]._replace(score=(5, 10))
    put("final.csv", paper([first], *shapes))
    put("final.csv", paper([second], *shapes))
    assert (standings(run, club), held(run, club)) == (true_standings([first]), [2])
    run("archive", "answer", club, answer, 2)
    counted = {"more": [first, second], "corrects": [second], "same": [first]}[answer]
    for one in (second, first):
        put("final.csv", paper([one], *shapes))
        assert (standings(run, club), held(run, club)) == (true_standings(counted), [])


@pytest.mark.parametrize("shapes", [[], ["rounds", "tables"], ["ids"]])
def test_next_weeks_sheet_under_the_same_name_is_not_held(run, club, put, shapes):
    later = [one._replace(day="2026-03-20", score=(10, points)) for points, one in enumerate(NIGHT)]
    assert later[2].score == NIGHT[2].score
    put("friday.csv", paper([*NIGHT, BYE], *shapes))
    put("friday.csv", paper(later := [*later, BYE._replace(day="2026-03-20")], *shapes))
    assert (standings(run, club), held(run, club)) == (true_standings([*NIGHT, BYE, *later]), [])


@pytest.mark.parametrize("second_name", ["first.csv", "second.csv"])
def test_a_night_split_over_two_files_is_not_held(run, club, put, second_name):
    put("first.csv", paper([*NIGHT[:2], BYE], "rounds"))
    assert "Not in this" not in put(second_name, paper([*NIGHT[2:], BYE._replace(round=2)], "rounds")).stderr
    assert (standings(run, club), held(run, club)) == (true_standings([*NIGHT, BYE, BYE]), [])


@pytest.mark.parametrize(("shapes", "games"), [([], 2), (["rounds"], 1)])
def test_two_equal_rows_are_two_games_unless_they_have_one_place(run, club, put, tmp_path, shapes, games):
    put("twice.csv", paper(NIGHT[:1] * 2, *shapes))
    assert standings(run, club) == standings(run, tmp_path / "twice.csv") == true_standings(NIGHT[:1] * games)
    assert len(held(run, club)) == 2 - games


def test_a_time_in_utc_is_of_its_local_night(run, club, put):
    times = ("2026-03-13T19:00:00-08:00", "2026-03-14T06:30:00Z")
    put("zones.csv", paper([one._replace(day=time) for one, time in zip(NIGHT, times, strict=False)]))
    assert [event["day"] for event in run("archive", "events", club, "--format", "json").rows()] == [DAY]


def test_two_nights_at_the_tables_on_one_date_both_count(run, club):
    score_at_tables(club, NIGHT)
    score_at_tables(club, NIGHT)
    assert (standings(run, club), held(run, club)) == (true_standings(NIGHT * 2), [])
    assert [len(event["games"]) for event in run("archive", "events", club, "--format", "json").rows()] == [6, 6]


@pytest.mark.parametrize("names", [[], ["--names", "Ann,Bob,Cyd,Dot"]])
@pytest.mark.parametrize("other", [["--rules", "euchre"], ["--rule", "target=11"], ["--players", "random"]])
def test_two_simulations_with_one_seed_all_count(run, tmp_path, names, other):
    files = [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    for file, options in zip(files, ([], other), strict=True):
        run("simulate", "-n", 6, "--seed", 3, *names, *options, "-o", file)
    hands = [run("stats", file, "--by", "rules", "--format", "json").rows()[0]["hands"] for file in files]
    for order in (files, files[::-1]):
        ran = run("stats", *order, "--by", "rules", "--format", "json")
        assert sum(row["hands"] for row in ran.rows()) == sum(hands)
        assert "Held" not in ran.stderr and "counted once" not in ran.stderr


def test_a_ruling_from_nothing_is_no_game_and_no_night(run, club, listed):
    score_at_tables(club, NIGHT)
    with changing(str(club)) as archive:
        for entry in ("first-entry", "second-entry"):
            enter_loose_ruling(archive, Rules.of(), "2026-03-14", entry, HandRuling(points={"NS": 2}))
    assert (standings(run, club), held(run, club), len(listed())) == (TRUE, [], 6)
    assert [event["day"] for event in run("archive", "events", club, "--format", "json").rows()] == [DAY]
