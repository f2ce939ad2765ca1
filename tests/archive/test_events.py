"""Events are proposed when games are imported, can be corrected, and say whom they rank."""

import pytest

from tests.support.night import Evening, words_of
from ukarec.app.club.settings import club_of
from ukarec.app.standings.club_tables import ClubTables, entrant_name
from ukarec.archive.selection import Selection, opened

ONE, TWO, THREE = "Ann & Bob,Cy & Di", "Ann & Cy,Bob & Di", "Ann & Di,Bob & Cy"
FIXED = [f"2026-03-{day},{n},{ONE},10-{n + day % 3}" for day in (13, 20) for n in (1, 2, 3)]
PROGRESSIVE = [f"2026-03-27,{n},{pairs},10-{n}" for n, pairs in enumerate((ONE, TWO, THREE), 1)]


@pytest.fixture
def sheet(add, tmp_path):
    def add_rows(*rows, heading="Date,Round", name="sheet.csv"):
        (tmp_path / name).write_text("\n".join([f"{heading},Pair 1,Pair 2,Score", *rows]), "utf-8")
        return add(tmp_path / name, "--rules", "euchre")

    return add_rows


@pytest.fixture
def events(run, club):
    """The earliest first."""

    def listed(*keys):
        assert run("archive", "verify", club).exit_code == 0
        rows = run("archive", "events", club, "--format", "json").rows()[::-1]
        return [tuple(row[key] for key in keys) for row in rows]

    return listed


def points(run, club, *options):
    rows = run("stats", club, "--by", "standings", "--format", "json", *options).rows()
    return {row["player"]: row["match_points"] for row in rows}


def test_a_night_runs_until_five_in_the_morning(sheet, events, run, club):
    times = ["03-13 22:40", "03-14 00:10", "03-14 04:59", "03-14 05:00", "03-20 00:00"]
    sheet(*(f"2026-{time},{ONE},10-{n}" for n, time in enumerate(times)), heading="Timestamp")
    assert events("day", "games") == [("2026-03-13", [1, 2, 3]), ("2026-03-14", [4]), ("2026-03-20", [5])]
    assert points(run, club, "--until", "2026-03-13")["Ann"] == points(run, club, "--best", 1)["Ann"] == 6


@pytest.mark.parametrize(
    "times",
    [
        ["2026-03-13T19:30-05:00", "2026-03-13T21:00-05:00", "2026-03-14T01:15Z"],
        ["2026-03-14T06:30Z", "2026-03-13T23:00-08:00", "2026-03-13T19:30-08:00"],
        ["2026-03-13T02:00Z", "2026-03-13T21:00+13:00", "2026-03-13T19:30+13:00"],
    ],
)
def test_times_in_several_zones_are_one_night_in_the_order_played(sheet, events, run, club, times):
    sheet(
        *(f"{time},{ONE},{score}" for time, score in zip(times, ("10-4", "6-10", "10-5"), strict=True)), heading="Date"
    )
    assert events("day", "games") == [("2026-03-13", [1, 2, 3])]
    assert run("stats", club, "--format", "json").rows()[0]["streak"] == -1


def test_two_names_on_one_date_are_two_nights_and_no_name_joins_the_only_one(sheet, events, run, club):
    sheet(
        f"2026-03-13,Cup,{ONE},10-1", f"2026-03-13,Drive,{TWO},10-2", f"2026-03-20,Cup,{ONE},10-3", heading="Date,Event"
    )
    sheet("2026-03-20,Ed & Flo,Gus & Hal,10-4", heading="Date", name="more.csv")
    assert events("name", "games") == [("Cup", [1]), ("Drive", [2]), ("Cup", [3, 4])]
    [row, *_] = run("stats", club, "--by", "nights", "--format", "json").rows()
    assert [key for key in row if key.startswith("2026")] == ["2026-03-13 Cup", "2026-03-13 Drive", "2026-03-20"]


def test_an_event_is_corrected_without_changing_a_record(sheet, events, run, club, tmp_path):
    sheet(*FIXED)
    records = run("archive", "export", club).stdout
    run("archive", "event", club, 1, "--name", "Opening night", "--day", "12 March 2026", "--playoff", 3)
    run("archive", "assign", club, 6, "--new-event", "Late game")
    expected = [
        ("2026-03-12", "Opening night", [1, 2, 3]),
        ("2026-03-20", "", [4, 5]),
        ("2026-03-20", "Late game", [6]),
    ]
    assert (events("day", "name", "games"), points(run, club, "--event", "opening")["Ann"]) == (expected, 4)
    run("archive", "verify", club, "--rebuild")
    run("archive", "add", tmp_path / "copy.db", club)
    assert events("day", "name", "games") == expected
    assert run("archive", "events", tmp_path / "copy.db").stdout == run("archive", "events", club).stdout
    run("archive", "event", club, 3, "--into", 2)
    assert (events("games"), run("archive", "export", club).stdout) == ([([1, 2, 3],), ([4, 5, 6],)], records)


@pytest.mark.parametrize(
    "words",
    [("event", 9, "--name", "X"), ("event", 1), ("event", 1, "--playoff", "Final"), ("assign", 9, "--event", 1)],
)
def test_a_correction_that_cannot_be_made_is_refused(sheet, run, club, words):
    sheet(*FIXED)
    before = run("archive", "export", club, "--full").stdout
    assert run("archive", words[0], club, *words[1:]).exit_code == 2
    assert run("archive", "export", club, "--full").stdout == before


def test_play_offs_are_proposed_by_name_until_someone_says(sheet, events, run, club):
    last_round = [f"2026-03-20,Final,{pairs},10-4" for pairs in (ONE, "Ed & Flo,Gus & Hal")]
    sheet(f"2026-03-13,1,{ONE},10-1", f"2026-03-13,Semi-final,{ONE},10-2", f"2026-03-13,Final,{ONE},10-3", *last_round)
    assert (events("playoffs"), points(run, club)["Ann"]) == ([(["Semi-final", "Final"],), ([],)], 4)
    run("archive", "event", club, 1, "--no-playoffs")
    sheet("2026-03-13,2,Ed & Flo,Gus & Hal,10-5", name="late.csv")
    assert (events("playoffs"), points(run, club)["Ann"]) == ([([],), ([],)], 8)


def test_a_progressive_night_in_a_club_of_pairs_ranks_players_and_credits_no_pair(sheet, events, run, club):
    sheet(*FIXED, *PROGRESSIVE)
    assert events("ranks") == [("pairs",), ("pairs",), ("players",)]
    with opened(str(club)) as archive:
        tables = ClubTables(lambda: Selection(archive), club_of(archive).league)
        season, night = tables.standings, tables.latest_night().standings
    assert [(entrant_name(row), row["games"]) for row in season.rows] == [("Ann & Bob", 6), ("Cy & Di", 6)]
    assert season.left_out == [
        "Left out of this table: 3 games of a night that ranks players (2026-03-27). See the players' table."
    ]
    assert [(entrant_name(row), row["wins"]) for row in night.rows][:2] == [("Ann", 3), ("Bob", 1)]
    assert [row["games"] for row in run("stats", club, "--by", "team-standings", "--format", "json").rows()] == [6, 6]


def test_a_substitute_or_a_squad_that_rotates_keeps_its_night_in_the_teams_table(sheet, run, club, tmp_path):
    (tmp_path / "club.toml").write_text('[teams]\nOwls = ["Ann", "Bob", "Ed"]\nKea = ["Cy", "Di", "Flo"]', "utf-8")
    run("archive", "club", club, tmp_path / "club.toml")
    rotating = [ONE, "Ann & Ed,Cy & Flo", "Bob & Ed,Di & Flo"]
    sheet(*FIXED, *(f"2026-03-27,{n},{pairs},10-{n}" for n, pairs in enumerate(rotating, 1)))
    assert [row["games"] for row in run("stats", club, "--by", "team-standings", "--format", "json").rows()] == [9, 9]


def test_a_side_split_between_squads_counts_for_the_team_that_is_named(sheet, run, club, tmp_path):
    squads = '[teams]\nOwls = ["Ann", "Bob"]\nKea = ["Cy", "Di"]\nWeka = ["Ed", "Flo"]'
    (tmp_path / "club.toml").write_text(squads, "utf-8")
    run("archive", "club", club, tmp_path / "club.toml")
    sheet(FIXED[0], "2026-03-27,1,Ann & Ed,Cy & Di,10-2")
    assert "Owls or Weka?" in run("stats", club, "--by", "team-standings").stderr
    run("archive", "assign", club, 2, "--team", "NS=Owls")
    told = run("stats", club, "--by", "team-standings", "--format", "json")
    assert ([(row["team"], row["wins"]) for row in told.rows()], "?" in told.stderr) == (
        [("Owls", 2), ("Kea", 0)],
        False,
    )


def test_two_nights_at_the_tables_on_one_date_have_their_own_standings(club, events):
    first = Evening(club)
    first.seat(), first.win()
    first.client.post(f"{first.secretary}/night/1/end")
    again = {"date": "2026-03-13", "event": "Friday", "tables": 1, "rules": ""}
    assert first.client.post(f"{first.secretary}/night", data=again).status_code == 303
    assert "will appear when the first game ends" in words_of(first.client.get(f"{first.secretary}/hall"))
