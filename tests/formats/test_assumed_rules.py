"""Assumed rules never overturn a written score."""

import json
from itertools import accumulate

import pytest

import ukarec
from tests.support.sheet_reading import checked, only
from tests.support.unnamed_rules import MADE_BY_EW, MARCH, OVERTURNED, SOUND, sheet
from ukarec.model.errors import Suggestion


def record(hands=OVERTURNED, written="points", **more):
    totals = accumulate(((ns, ew) for *_, ns, ew in hands), lambda a, b: (a[0] + b[0], a[1] + b[1]))
    made = []
    for (caller, tricks, *points), total in zip(hands, totals, strict=True):
        scores = {"points": points, "score_after": total}
        hand = {"summary": {"maker": {"Ana": "N", "Bo": "E"}[caller], "tricks": tricks}}
        made.append(hand | ({written: dict(zip(("NS", "EW"), scores[written], strict=True))} if written else {}))
    players = {"N": "Ana", "E": "Bo", "S": "Cy", "W": "Di"}
    return {"rules": ukarec.Rules.of("euchre"), "players": players, "hands": made, **more}


def log(data):
    """The record as a text log with no Rules line."""
    lines = ukarec.dumps(ukarec.Game(**data), "log").splitlines(keepends=True)
    return "".join(line for line in lines if not line.startswith("Rules"))


def question(text):
    result = only(text, None)
    [error] = [finding for finding in result.findings if finding.severity == "error"]
    assert (result.replay, error.code) == (None, "rules_needed")
    return error


def codes(result):
    return {finding.code for finding in result.findings if finding.severity == "error"}


@pytest.mark.parametrize(
    ("text", "assumed"),
    [
        (sheet(OVERTURNED), "make it Ana & Cy 12, Bo & Di 10"),
        (log(record()), "make it Ana & Cy 12, Bo & Di 10"),
        (log(record(written="score_after")), "make it Ana & Cy 12, Bo & Di 10"),
        (
            log(record(written=None, final_score={"NS": 8, "EW": 10})),
            "end the game after hand 4 at Ana & Cy 12, Bo & Di 0",
        ),
    ],
    ids=["sheet", "points", "running", "final"],
)
def test_another_winner_is_asked_about_and_the_answer_gives_the_written_result(text, assumed):
    error = question(text)
    assert "Ana & Cy 8, Bo & Di 10, won by Bo & Di" in error.message and f"{assumed}, won by Ana & Cy" in error.message
    assert error.suggestion == Suggestion("rules", ("euchre",))
    answered = only(text, "euchre")
    assert (answered.valid, answered.replay.winner, answered.replay.score) == (True, "EW", {"NS": 8, "EW": 10})
    assert only(text, "uka").replay.winner == "NS"


def test_rules_that_the_source_states_are_not_questioned():
    assert only("Rules: uka\n" + log(record()), None).replay.winner == "NS"


def test_a_winner_that_only_the_assumed_rules_give_is_asked_about():
    error = question(sheet([MARCH] * 4))
    assert (
        "Ana & Cy 8, Bo & Di 0, with no winner" in error.message and "Ana & Cy 12, Bo & Di 0, won by" in error.message
    )
    assert error.suggestion.values == ("euchre", "british")


def test_a_written_winner_is_asked_about_even_if_no_preset_fits():
    error = question(sheet([("Ana", 3, 2, 0)] * 5))
    assert "Ana & Cy 5, Bo & Di 0, with no winner" in error.message and "No preset fits" in error.message
    assert error.suggestion == Suggestion("rules")


def test_a_game_that_went_on_to_eleven_is_not_ended_at_ten():
    error = question(sheet([MADE_BY_EW] * 9 + SOUND + [MADE_BY_EW] * 2))
    assert "end the game after hand 19 at Ana & Cy 10, Bo & Di 9, won by Ana & Cy" in error.message
    assert error.suggestion.values == ("british",)


def test_other_points_for_the_same_winner_are_asked_about_only_if_a_preset_fits():
    assert question(sheet([MARCH] + [MADE_BY_EW] * 10)).suggestion.values == ("euchre",)
    slip = only(sheet([("Ana", 3, 2, 0)] + [MADE_BY_EW] * 10), None)
    assert (codes(slip), slip.replay.winner) == ({"wrong_points"}, "EW")


def test_a_row_per_player_is_asked_about():
    points = {"Ana": [0] * 9 + [1] * 10 + [0] * 2, "Bo": [1] * 9 + [0] * 10 + [1] * 2}
    rows = [("Ana", "Cy", "Ana"), ("Cy", "Ana", "Ana"), ("Bo", "Di", "Bo"), ("Di", "Bo", "Bo")]
    text = "Round,Table,Name,Partner," + ",".join(f"Hand {number}" for number in range(1, 22)) + "\n"
    text += "".join(f"1,1,{name},{partner},{','.join(map(str, points[side]))}\n" for name, partner, side in rows)
    assert question(text).suggestion.values == ("british",)


def test_a_lone_point_written_without_its_side_stays_with_the_maker():
    text = "North,East,South,West,Hand,Caller,Alone,Tricks,Points\nAna,Bo,Cy,Di,1,Ana,yes,4,1\n"
    assert "Ana & Cy 1, Bo & Di 0" in question(text).message
    assert only(text, "euchre").replay.score == {"NS": 1, "EW": 0}


def test_a_ruling_may_overturn_a_written_score():
    data = record(SOUND, final_score={"NS": 10, "EW": 0})
    data["hands"][-1]["ruling"] = {"points": {"NS": 0, "EW": 2}}
    result = only(log(data), None)
    assert (result.valid, result.replay.score) == (True, {"NS": 9, "EW": 2})


def test_an_excerpt_with_a_slip_keeps_its_finding():
    data = record([("Ana", 3, 2, 0)])
    data["hands"][0]["score_after"] = {"NS": 6, "EW": 7}
    assert codes(only(log(data), None)) == {"wrong_points"}


def test_the_other_games_of_a_file_are_read():
    assert [result.valid for result in checked(sheet(SOUND, OVERTURNED, SOUND), None)] == [True, False, True]


@pytest.fixture
def night(tmp_path):
    path = tmp_path / "night.csv"
    path.write_text(sheet(OVERTURNED, SOUND))
    return path


@pytest.mark.parametrize("command", ["validate", "stats", "convert", "facts", "preview", "report"])
def test_a_command_asks_once(run, night, command):
    result = run(command, night, *(["-o", night.with_suffix(".html")] if command == "report" else []))
    assert (result.exit_code, result.output.count("Use --rules euchre.")) == (1, 1)


def test_only_the_sound_game_is_converted(run, night):
    assert [len(game["hands"]) for game in run("convert", night, "--to", "jsonl").rows()] == [10]


def test_an_archive_takes_the_game_once_the_rules_are_named(run, night, tmp_path):
    archive = tmp_path / "club.db"
    assert "Use --rules euchre." in run("archive", "add", archive, night).output
    assert [ukarec.replay(game).winner for game in ukarec.read(archive)] == ["NS"]
    run("archive", "add", archive, night, "--rules", "euchre")
    assert [ukarec.replay(game).winner for game in ukarec.read(archive)] == ["NS", "EW"]


def test_a_game_stored_under_named_rules_stays_readable(run, night, tmp_path):
    run("archive", "add", tmp_path / "club.db", night, "--rules", "uka")
    assert [row["winner"] for row in run("validate", tmp_path / "club.db", "--format", "json").rows()] == ["NS", "NS"]


def test_the_python_api_asks(night):
    assert [entry.game is None for entry in ukarec.scan(night)] == [True, False]
    with pytest.raises(ukarec.UkarecError, match="What is written fits euchre"):
        list(ukarec.read(night))
    assert len(list(ukarec.read(night, rules="euchre"))) == 2


def test_a_json_record_is_never_read_by_assumed_rules():
    data = ukarec.Game(**record()).to_dict()
    del data["rules"]
    result = only(json.dumps(data), None)
    assert (result.replay, codes(result)) == (None, {"malformed"})


@pytest.mark.parametrize("command", ["audit", "replay"])
def test_a_referee_is_shown_a_wrong_points_line(run, command):
    result = run(command, "-", input=log(record([MARCH])))
    assert "table wrote 2 to Ana & Cy" in result.stdout and "Say which rules" not in result.output


def test_a_ruling_does_not_write_assumed_rules_into_its_copy(run):
    result = run("ruling", "-", "--hand", 1, "--points", "2-0", input=log(record()))
    assert (result.exit_code, result.stdout) == (2, "") and "Use --rules euchre." in result.stderr
