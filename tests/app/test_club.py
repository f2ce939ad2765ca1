"""A club's settings: read, refused by name, and used by every command."""

import json
import re

import pytest

from tests.conftest import ROOT
from tests.support.leagues import SEASON, TWO
from ukarec.app.club.schema import SettingError
from ukarec.app.club.settings import Club, Days, parse_club, read_settings
from ukarec.app.games.changes import changing
from ukarec.archive.club_text import set_club_text
from ukarec.archive.selection import Filters
from ukarec.model.errors import UkarecError
from ukarec.model.rules import Rules
from ukarec.stats import League

TEXT = """name = "Kōwhai Club"
date_order = "mdy"

[rules]
preset = "euchre"
target = 11

[ranking]
match-points = "score"
tie_breaks = []
bye = "written"
best = 2

[seasons]
"Early March" = { from = 2026-03-01, until = 2026-03-13 }
Later = { from = "3/14/2026" }

[teams]
"Fox & Hounds" = []

[columns]
Us = "Pair 1"
Them = "Pair 2"
"""
CLUB = Club(
    "Kōwhai Club",
    Rules.of("euchre", target=11),
    League(None, (), "written", 2, teams=(("Fox & Hounds", ()),)),
    {"Early March": Days("2026-03-01", TWO), "Later": Days("2026-03-14", None)},
    {"Us": "Pair 1", "Them": "Pair 2"},
    "mdy",
)
SHEET = "Date,Us,Them,Score\n3/4/2026,Ann & Bob,Cy & Di,11-10\n"


@pytest.fixture
def settings(tmp_path):
    (path := tmp_path / "club.toml").write_text(TEXT, "utf-8")
    return path


@pytest.fixture
def sheet(tmp_path):
    (path := tmp_path / "night.csv").write_text(SHEET)
    return path


def test_settings_are_read():
    assert parse_club(TEXT) == CLUB and parse_club("") == Club()


def test_values_may_be_text_or_blank_and_keys_in_any_case():
    text = """name = " "
        teams = ""
        Rules = { Preset = "Euchre", deals = "12", joker = "no", JOKER = "yes", target = "", unknown = "" }
        seasons.Spring = { from = 2026-09-01T19:30:00, until = "", note = "" }
        [ranking]
        "Match points" = "3,1,0"
        best = ""
        min-games = "4"
        called_on_time = "on"
        table = "Teams"
    """
    league = League((3, 1, 0), min_games=4, called_on_time=True, table="teams")
    seasons = {"Spring": Days("2026-09-01", None)}
    assert parse_club(text) == Club(None, Rules.of("euchre", deals=12, joker=True), league, seasons)


@pytest.mark.parametrize(
    ("text", "key", "says"),
    [
        ('nmae = "x"', "nmae", 'Did you mean "name"'),
        ("name = 5", "name", "text in quotes"),
        ("best = 5", "best", "belongs under [ranking]"),
        ('[ranking]\nname = "x"', "ranking.name", "belongs at the top"),
        ("ranking = 5", "ranking", "is a section"),
        ("[ranking]\nbest = 0", "ranking.best", "whole number"),
        ("[ranking]\nbest = true", "ranking.best", "whole number"),
        ("[ranking]\nmin_games = 1\nmin-games = 2", "ranking.min-games", "set twice"),
        ('[ranking]\nbye = "writen"', "ranking.bye", 'Did you mean "written"'),
        ("[ranking]\nbye = nan", "ranking.bye", "a number of points"),
        ("[ranking]\nmatch_points = [2, 0]", "ranking.match_points", "a win, a draw and a loss"),
        ('[ranking]\ntie_breaks = ["luck"]', "ranking.tie_breaks", "not a tie-break"),
        ('[rules]\npreset = "uka"\nbest = 5', "rules.best", "belongs under"),
        ('rules = "bridge"', "rules.preset", "not a preset"),
        ('[rules]\npreset = "uka"\ndeck = 25', "rules.deck", "cannot be 25"),
        ("[rules]\ntarget = 5", "rules", 'need a "preset"'),
        ("[seasons]\nA = { from = 2026-05-01, until = 2026-04-01 }", "seasons.A", "Swap them"),
        ("[seasons]\nA = { start = 2026-05-01 }", "seasons.A", "Write it like"),
        ('[seasons]\nA = { from = "3/4/2026" }', "seasons.A", "3/4/2026"),
        ('[teams]\nOwls = "Ann, Bob"', "teams.Owls", '["Ann", "Bob"]'),
        ("[teams]\nOwls = []\nowls = []", "teams.owls", "twice"),
        ("[columns]\nUs = 1", "columns.Us", "text in quotes"),
        ('[columns]\nUs = "calller"', "columns.Us", 'Did you mean "caller"'),
        ('date_order = "ymd"', "date_order", "dmy or mdy"),
    ],
)
def test_a_bad_setting_is_refused_by_name(text, key, says):
    with pytest.raises(SettingError) as refused:
        parse_club(text, "club.toml")
    assert refused.value.key == key and says in refused.value.reason
    assert str(refused.value).startswith(f"club.toml: {key}: ")


@pytest.mark.parametrize(
    ("text", "says"),
    [("\nname = Friday", "line 2"), ("a = " + "[" * 5000, "not TOML"), ("#" * 100_001, "past the limit")],
    ids=["bare", "deep", "long"],
)
def test_text_that_is_not_settings(text, says):
    with pytest.raises(UkarecError, match=f"club.toml: .*{says}"):
        parse_club(text, "club.toml")


def test_seasons():
    assert [CLUB.season_of(day) for day in ("2026-02-28", f"{TWO}T20:00", "2030-01-01")] == [
        None,
        "Early March",
        "Later",
    ]
    chosen = CLUB.filters(Filters(season="early  march", since="3/5/2026", until="2026-12-01"))
    assert chosen == Filters(season="Early March", since="2026-03-05", until=TWO)
    with pytest.raises(UkarecError, match='Did you mean "Later"'):
        CLUB.filters(Filters(season="Latter"))


def test_an_archive_uses_its_settings_for_every_command(run, sheet, club, save):
    with changing(str(club), may_create=True) as archive:
        set_club_text(archive, TEXT)
    added = run("archive", "add", club, sheet)
    assert added.exit_code == 0 and "uka" not in added.stderr
    stored = json.loads(run("archive", "export", club).stdout)
    assert (stored["date"], stored["rules"]["preset"], stored["rules"]["target"]) == ("2026-03-04", "euchre", 11)
    assert json.loads(run("rules", club, "--format", "json").stdout)["target"] == 11
    run("archive", "add", club, save("season.jsonl", *SEASON))
    shown = run("stats", club, "--by", "standings", "--format", "json")
    assert [(row["player"], row["match_points"]) for row in shown.rows()[:2]] == [("Ann", 21), ("Bob", 21)]
    assert "states its own rules" not in shown.stderr
    assert len(run("archive", "list", club, "--season", "later", "--format", "json").rows()) == 1


def test_an_option_beats_a_setting(run, settings, sheet, save):
    def read(*options):
        return json.loads(run("convert", sheet, "--to", "jsonl", "--club", settings, *options).stdout)

    assert read("--rule", "joker=true")["rules"] == Rules.of("euchre", target=11, joker=True).to_dict()
    assert read("--rules", "british")["rules"] == Rules.of("british").to_dict()
    assert read("--date-order", "dmy")["date"] == "2026-04-03"
    assert read("--column", "us=Pair 2", "--column", "Them=Pair 1")["players"]["N"] == "Cy"
    season = ("stats", save("season.jsonl", *SEASON), "--by", "standings", "--format", "json", "--club", settings)
    assert run(*season).rows()[0]["match_points"] == 20
    assert run(*season, "--best", "all").rows()[0]["match_points"] == 27
    assert run(*season, "--match-points", "3,1,0").rows()[0]["match_points"] == 6
    forced = run("convert", season[1], "--to", "jsonl", "--club", settings, "--force-rules").rows()
    assert forced[0]["rules"]["target"] == 11


def test_a_settings_file_is_never_overwritten_or_taken_for_rules(run, settings, sheet):
    assert run("stats", sheet, "--club", settings, "--format", "csv", "-o", settings).exit_code == 2
    assert settings.read_text("utf-8") == TEXT
    assert "Use --club." in run("stats", sheet, "--rules", settings).stderr


def test_the_manuals_example_sets_everything():
    text = re.search("```toml\n(.*?)```", (ROOT / "docs" / "reference" / "club.md").read_text("utf-8"), re.DOTALL)[1]
    assert len(read_settings(text)) == 7


def test_the_real_night_with_a_bye_in_place_of_a_game(run, shared, tmp_path):
    """Zara has 68. Priya's 66 become 68 when her third round, of 8, is a bye worth 10."""
    (settings := tmp_path / "club.toml").write_text(
        '[rules]\npreset = "euchre"\ndeals = 12\n[ranking]\nmatch_points = "score"\nbye = 10\ntie_breaks = "none"\n'
    )
    games = run("convert", shared / "real/club/club-night.csv", "--club", settings, "--to", "jsonl").rows()
    (hers,) = [one for one in games if one["round"] == 3 and "Priya" in one["players"].values()]
    hers["players"] = {seat: name.replace("Priya", "Stand-in") for seat, name in hers["players"].items()}
    bye = {key: hers[key] for key in ("format", "version", "rules", "round")}
    bye |= {"kind": "bye", "players": {"N": "Priya", "E": None, "S": None, "W": None}}
    (night := tmp_path / "night.json").write_text(json.dumps([*games, bye]))
    rows = run("stats", night, "--club", settings, "--by", "standings", "--format", "json").rows()
    assert [(row["rank"], row["player"], row["match_points"]) for row in rows[:3]] == [
        (1, "Priya", 68),
        (1, "Zara", 68),
        (3, "Bronwyn", 65),
    ]
