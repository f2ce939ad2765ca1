"""Players' own cards are ranked and summed. The names are made up."""

import pytest

RESULTS = "Name,Game 1,Game 2,Game 3,Total\nAnn,W,L,W,4\nBob,W,W,D,5\nCy,L,L,D,1\nDi,L,W,L,2\n"
CLUBS = "Date,Name,Club,Score\n" + "".join(
    f"2026-03-12,{row}\n" for row in ("Ann,Hornby,21", "Bob,Oxford,17", "Cy,Hornby,21", "Di,Oxford,12")
)


@pytest.mark.parametrize("kind", ["csv", "jsonl", "log"])
def test_won_lost_and_drawn_earn_match_points_in_any_format(run, kind):
    text = run("convert", "-", "--to", kind, input=RESULTS).stdout
    rows = run("stats", "-", "--by", "standings", "--format", "json", input=text).rows()
    assert [(row["player"], row["wins"], row["draws"], row["losses"], row["match_points"]) for row in rows] == [
        ("Bob", 2, 1, 0, 5), ("Ann", 2, 0, 1, 4), ("Di", 1, 0, 2, 2), ("Cy", 0, 1, 2, 1)
    ]  # fmt: skip


def test_a_card_moves_no_rating_and_its_total_is_checked(run):
    assert {row["elo"] for row in run("stats", "-", "--format", "json", input=RESULTS).rows()} == {None}
    assert "This total is 3" in run("validate", "-", input=RESULTS.replace("L,W,L,2", "L,W,L,3")).stdout


def test_a_nights_totals_are_summed_by_club(run):
    rows = run("stats", "-", "--by", "team-standings", "--format", "json", input=CLUBS).rows()
    assert [(row["team"], row["match_points"]) for row in rows] == [("Hornby", 42), ("Oxford", 29)]
    assert "warning" not in run("validate", "-", input=CLUBS).stdout
