"""Matches, sections, deductions, placings and side prizes."""

import pytest

import ukarec
from ukarec.archive.selection import Selection, opened
from ukarec.formats.writing import FORMATS
from ukarec.stats import League
from ukarec.stats.contests import contest_of
from ukarec.stats.prizes import side_prizes

LEAGUE = """Date,Home,Away,Game 1,Game 2,Game 3,Penalty
2026-09-01,Owls,Hares,10-9,10-9,0-10,
2026-09-08,Hares,Owls,9-10,9-10,10-0,{}
2026-09-15,Hares,Owls,10-0,10-0,10-0,
"""
SECTIONS = """Date,Event,Section,Round,Team 1,Team 2,Score
2026-03-14,Cup,A,1,Owls,Hares,10-2
2026-03-14,Cup,A,2,Owls,Kiwis,10-2
2026-03-14,Cup,A,3,Hares,Kiwis,10-2
2026-03-14,Cup,B,1,Stag,Duke,10-9
2026-03-14,Cup,B,2,Stag,Crown,10-9
2026-03-14,Cup,B,3,Duke,Crown,10-9
"""
KNOCK_OUT = """Date,Event,Round,Team 1,Team 2,Score
2026-03-14,Cup,Semi-final,Owls,Duke,3-10
2026-03-14,Cup,Semi-final,Stag,Hares,3-10
2026-03-14,Cup,Plate final,Kiwis,Crown,0-10
"""


@pytest.fixture
def sheet(tmp_path):
    def write(text, name="sheet.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_by_matches_the_team_with_fewer_games_can_lead(sheet):
    path = sheet(LEAGUE.format(""))
    assert ukarec.statistics(path, by="team-standings")[0]["team"] == "Hares"
    rows = ukarec.statistics(path, by="team-standings", per="match")
    assert columns(rows, "team", "matches", "wins", "losses", "games", "games_won", "match_points") == [
        ("Owls", 3, 2, 1, 9, 4, 4),
        ("Hares", 3, 1, 2, 9, 5, 2),
    ]
    assert ukarec.statistics(path, by="nights", per="match", table="teams")[0]["2026-09-08"] == 2


def test_teams_level_on_matches_go_by_games_before_points(sheet):
    text = "Date,Home,Away,Game 1,Game 2,Game 3\n2026-09-01,Owls,Hares,10-0,10-0,9-10\n"
    text += "2026-09-01,Stag,Duke,10-9,10-9,10-9\n"
    assert columns(ukarec.statistics(sheet(text), by="team-standings", per="match"), "team")[:2] == [
        ("Stag",),
        ("Owls",),
    ]


@pytest.mark.parametrize(
    ("typed", "points", "said"),
    [
        ("Owls -1", 3, "Owls loses 1 point (Penalty, 2026-09-08)."),
        ("owls: 3 points (late card)", 1, "late card"),
        ("Owls loses 2 pts late card; Hares −1", 2, "Hares loses 1 point"),
        ("Owls +1 hosting", 5, "Owls gains 1 point (hosting"),
    ],
)
def test_a_deduction_is_made_once_whichever_nights_count_and_its_reason_is_shown(sheet, typed, points, said):
    for best in (None, 2):
        rows = ukarec.statistics(sheet(LEAGUE.format(typed)), by="team-standings", per="match", best=best)
        assert {row["team"]: row["match_points"] for row in rows}["Owls"] == points
        assert any(said in note for note in rows.notes)


@pytest.mark.parametrize("typed", ["Kiwis -1", "Owls -0.5", "late card"])
def test_a_deduction_that_cannot_be_read_is_reported_and_costs_no_game(run, sheet, typed):
    result = run("validate", sheet(LEAGUE.format(typed)))
    assert "is not a deduction" in result.stdout and result.exit_code == 0


@pytest.mark.parametrize("kind", sorted(set(FORMATS) - {"egn"}))
def test_sections_and_deductions_come_back_from_each_format(tmp_path, kind):
    adjustments = [{"side": "EW", "points": -2, "reason": 'late; "no" card # 1'}, {"side": "NS", "points": 1}]
    about = {"section": "A", "teams": {"NS": {"name": "1"}, "EW": {"name": "2"}}, "adjustments": adjustments}
    game = ukarec.Game(rules="uka", players=dict.fromkeys("NESW"), final_score={"NS": 10, "EW": 2}, **about)
    ukarec.write([game], tmp_path / f"game.{kind}")
    (back,) = ukarec.read(tmp_path / f"game.{kind}")
    assert (back.section, back.teams, back.adjustments) == (game.section, game.teams, game.adjustments)


def test_each_section_has_a_table_unless_somebody_plays_in_two(run, sheet):
    rows = ukarec.statistics([sheet(SECTIONS), sheet(KNOCK_OUT, "ko.csv")], by="team-standings")
    assert columns(rows, "section", "rank") == [(section, rank) for section in "AB" for rank in (1, 2, 3)]
    assert "Standings of teams, Section B" in run("stats", sheet(SECTIONS), "--by", "team-standings").stdout
    assert run("report", sheet(SECTIONS), "-o", "-").stdout.count('<h3 class="on-screen">Section') == 2
    rows = ukarec.statistics(sheet(SECTIONS + "2026-03-21,Cup,B,1,Owls,Stag,10-2\n"), by="team-standings")
    assert "section" not in rows[0] and [row["rank"] for row in rows] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("more", "places"),
    [
        ("", {"Duke": 1, "Hares": 1, "Owls": 3, "Stag": 3}),
        ("2026-03-14,Cup,Final,Duke,Hares,4-10\n", {"Hares": 1, "Duke": 2, "Owls": 3, "Stag": 3}),
        (
            "2026-03-14,Cup,Final,Duke,Hares,4-10\n2026-03-14,Cup,3rd place,Owls,Stag,4-10\n",
            {"Hares": 1, "Duke": 2, "Stag": 3, "Owls": 4},
        ),
    ],
)
def test_the_knock_out_decides_before_the_table_and_its_losers_share(sheet, more, places):
    rows = ukarec.statistics([sheet(SECTIONS), sheet(KNOCK_OUT + more, "ko.csv")], by="placings")
    assert dict(columns(rows, "entrant", "place")) == places | {"Crown": 5, "Kiwis": 6}
    assert {row["event"] for row in rows} == {"Cup"}


def test_side_prizes_are_shared_and_the_report_carries_them(run, sheet, tmp_path):
    club = tmp_path / "club.db"
    run("archive", "add", club, sheet(SECTIONS), sheet(KNOCK_OUT.replace("0-10", "0-12"), "ko.csv"))
    with opened(str(club)) as archive:
        prizes = list(side_prizes(contest_of(Selection(archive), League(), "1", "teams")))
    assert prizes == [
        ("Plate final", ["Crown"], "Won"),
        ("High game", ["Crown"], "12 points"),
        ("Biggest win", ["Crown"], "By 12 points"),
    ]
    assert "Semi-final: lost" in run("report", club, "-o", "-").stdout
    assert "Prize lists" not in run("report", club, "--player", "Owls", "-o", "-").stdout


def test_the_faults_that_clubs_reported_are_right(shared):
    folder, british = shared / "faults" / "season", {"rules": "british", "rule": "target=21", "by": "team-standings"}
    rows = ukarec.statistics(folder / "league-mini.csv", per="match", **british)
    assert columns(rows, "team", "wins") == [("Stag", 2), ("Duke", 1)]
    rows = ukarec.statistics(folder / "penalty.csv", **british)
    assert rows[0]["match_points"] == 1 and any("Stag loses 1 point (Penalty" in note for note in rows.notes)
    both = [folder / "sections.csv", folder / "ko.csv"]
    assert [row["section"] for row in ukarec.statistics(both, by="pair-standings") if row["rank"] == 1] == list("ABCD")
    assert columns(ukarec.statistics(both, by="placings"), "place", "entrant")[1] == (2, "Kath & Len")
