import json
from statistics import fmean

import pytest

import ukarec
from tests.support.worked import FOUR_TRICKS, NAMES, dealt, record, seen
from ukarec.app.judging import reviewing
from ukarec.archive import reviews
from ukarec.archive.selection import Selection, opened
from ukarec.stats.skill import skill

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
EUCHRE = {"preset": "euchre"}
GAMES = [
    record(dealt(FOUR_TRICKS), rules=EUCHRE, id="played"),
    record(seen("E pass", deal={"E": ["JH", "JD", "AH", "KH", "QH"]}), rules=EUCHRE, id="timid"),
    record(final_score={"NS": 10, "EW": 3}, id="a result", players=NAMES | {"N": {"name": "Gus", "guest": True}}),
]


@pytest.fixture
def source(tmp_path):
    (tmp_path / "games.json").write_text(json.dumps(GAMES))
    return tmp_path / "games.json"


def test_the_table_has_each_players_losses_and_points_less_luck(run, source):
    result = run("stats", source, "--by", "skill", "--format", "json")
    rows = {row["player"]: row for row in result.rows()}
    played, timid, _ = map(reviewing.review, ukarec.read(source))
    losses = [one.loss for one in (*played.decisions, *timid.decisions) if one.played == "E pass"]
    assert set(rows) == set(NAMES.values())
    assert (rows["Eru"]["bidding_error"], rows["Eru"]["bidding_error_n"]) == (pytest.approx(fmean(losses), abs=1e-4), 2)
    assert rows["Eru"]["bidding_error_low"] == 0 < rows["Eru"]["bidding_error_high"]
    assert rows["Wiki"]["bidding_error"] is None
    assert (rows["Nina"]["net_points"], rows["Eru"]["net_points"]) == (1, -1)
    assert rows["Nina"]["luck"] == played.luck[1]["NS"] == -rows["Eru"]["luck"]
    assert rows["Nina"]["luck_adjusted"] == pytest.approx(1 - played.luck[1]["NS"])
    assert "Left out, as no cards were recorded: 1 game." in result.stderr


def test_an_archive_keeps_the_reviews_for_the_next_table(run, source, tmp_path, monkeypatch):
    run("archive", "add", club := tmp_path / "club.db", source)
    with opened(str(club)) as archive:
        assert not reviews.any_kept(archive)
        assert "Left out, as not yet reviewed: 2 games." in skill(Selection(archive)).notes
    first = run("stats", club, "--by", "skill", "--format", "json")
    assert first.exit_code == 0
    assert first.stdout == run("stats", source, "--by", "skill", "--format", "json").stdout
    monkeypatch.setattr(reviewing, "review_hand", lambda *_, **__: pytest.fail("It was reviewed again."))
    assert run("stats", club, "--by", "skill", "--format", "json").stdout == first.stdout
    with opened(str(club)) as archive:
        assert reviews.any_kept(archive)
        table = skill(Selection(archive))
    assert [table.flat(row) for row in table.rows] == first.rows()


@pytest.mark.parametrize("table", ["luck", "skill"])
def test_a_guest_has_no_row_and_changes_nothing_else(run, table):
    member, guest = (
        run("stats", "-", "--by", table, "--format", "json", input=json.dumps(GAMES[0] | {"players": NAMES | north}))
        for north in ({}, {"N": {"name": "Nina", "guest": True}})
    )
    assert guest.rows() == [row for row in member.rows() if row["player"] != "Nina"] != member.rows()
    assert set(guest.stderr.splitlines()) ^ set(member.stderr.splitlines()) == {
        "Taken by a guest, who is not ranked: 1 seat."
    }
