"""`statistics`, `facts`, `chart` and `replay_html` give what the commands give."""

import io
import json
import subprocess
import sys
from datetime import date

import pytest
from matplotlib.image import imread

import ukarec
from ukarec import UkarecError
from ukarec.app.standings.keywords import FilterKeywords, RankingKeywords
from ukarec.cli import main
from ukarec.stats import VIEWS

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(scope="module")
def games():
    made = ukarec.simulate("uka", 6, names=["Ann", "Bob", "Cy", "Di", "Hēmi"])
    return [game.model_copy(update={"date": f"2026-03-0{1 + number % 3}"}) for number, game in enumerate(made)]


@pytest.fixture
def path(games, tmp_path):
    ukarec.write(games, tmp_path / "games.jsonl")
    return tmp_path / "games.jsonl"


def printed(run, *arguments):
    return [json.loads(line) for line in run(*map(str, arguments), "--format", "json").stdout.splitlines()]


@pytest.mark.parametrize("by", [view for view in VIEWS if view not in ("skill", "luck")])
def test_statistics_are_the_commands_rows(by, run, games, path, capsys):
    assert (
        ukarec.statistics(path, by) == ukarec.statistics(iter(games), by=by) == printed(run, "stats", path, "--by", by)
    )
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("by", ["skill", "luck"])
def test_the_tables_that_solve_are_the_commands_too(by, run, path):
    rows = ukarec.statistics(path, by, game=1)
    assert rows
    assert rows == printed(run, "stats", path, "--by", by, "--game", 1)


@pytest.mark.parametrize("per", ["game", "player", "hand", "seat", "bid"])
def test_facts_are_the_commands_rows(per, run, games, path):
    assert ukarec.facts(str(path), per) == ukarec.facts(games, per=per) == printed(run, "facts", path, "--per", per)


@pytest.mark.parametrize(
    ("keywords", "flags"),
    [
        ({"player": "hēmi", "outcome": ["march"]}, "--player hēmi --outcome march"),
        ({"player": ["Ann"], "opponent": "Bob"}, "--player Ann --opponent Bob"),
        ({"since": date(2026, 3, 2), "until": "2 March 2026"}, "--since 2026-03-02 --until 2026-03-02"),
        ({"match_points": (3, 1, 0), "best": 1, "season": 2026}, "--match-points 3,1,0 --best 1 --season 2026"),
        ({"rank_by": "average", "min_games": 5}, "--rank-by average --min-games 5"),
        ({"rule": {"target": 99}, "force_rules": True}, "--rule target=99 --force-rules"),
    ],
)
def test_a_keyword_does_what_its_option_does(keywords, flags, run, path):
    rows = ukarec.statistics(path, "standings", **keywords)
    assert rows == printed(run, "stats", path, "--by", "standings", *flags.split())
    assert rows != ukarec.statistics(path, "standings")


@pytest.mark.parametrize(("command", "keywords"), [("stats", RankingKeywords), ("facts", FilterKeywords)])
def test_every_option_of_the_command_is_a_keyword(command, keywords):
    options = [option for option in main.get_command(None, command).params if option.param_type_name == "option"]
    names = {next(name for name in option.opts if name.startswith("--"))[2:].replace("-", "_") for option in options}
    assert names - {"by", "format", "output", "per" if command == "facts" else ""} == set(keywords.__annotations__)


def test_an_archive_brings_its_clubs_settings(run, path, tmp_path):
    (tmp_path / "club.toml").write_text("[ranking]\nmatch_points = [7, 1, 0]\n")
    run("archive", "club", str(tmp_path / "club.db"), str(tmp_path / "club.toml"))
    run("archive", "add", str(tmp_path / "club.db"), str(path))
    rows = ukarec.statistics(tmp_path / "club.db", "standings")
    assert rows == ukarec.statistics(path, "standings", club=tmp_path / "club.toml")
    assert [row["match_points"] for row in rows] == [7 * row["wins"] for row in rows]


def test_a_game_met_twice_counts_once_and_the_notes_say_so(games, path):
    rows = ukarec.statistics([path, games[0]])
    assert rows == ukarec.statistics(games)
    assert any("counted once: 1 game" in note for note in rows.notes)


def test_games_that_are_left_out_are_a_warning(games, path):
    path.write_text(path.read_text("utf-8") + '{"format": "ukarec", "version": 1}\n', "utf-8")
    with pytest.warns(UserWarning, match="Left out 1 game that could not be read.*line 7") as caught:
        assert ukarec.statistics(path) == ukarec.statistics(games)
    assert caught[0].filename == __file__


def test_held_games_are_a_warning_until_they_are_answered(tmp_path):
    for name, score in (("one.csv", "10,7"), ("two.csv", "10,6")):
        (tmp_path / name).write_text(f"Date,Pair 1,Pair 2,Score 1,Score 2\n2026-03-13,Ann & Bob,Cy & Di,{score}\n")
    with pytest.warns(UserWarning, match='1 held game.*answer="corrects"'):
        assert ukarec.statistics(tmp_path)[0]["games"] == 1
    assert ukarec.statistics(tmp_path, answer="more")[0]["games"] == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda path: ukarec.statistics(path, "standing"), 'Did you mean "standings"'),
        (lambda path: ukarec.statistics(path, players="Ann"), 'Did you mean "player"'),
        (lambda path: ukarec.statistics(path, best=-1), "whole number"),
        (lambda path: ukarec.statistics(path, has_findings="no"), "True or False"),
        (lambda path: ukarec.statistics(path, player=[None]), "Give one text"),
        (lambda path: ukarec.statistics(path, since="03/04/2026"), 'date_order="dmy"'),
        (lambda path: ukarec.statistics(path, club="nowhere.toml"), "nowhere.toml: there is no such file"),
        (lambda path: ukarec.statistics(path.read_text("utf-8")), "ukarec.loads"),
        (lambda path: ukarec.statistics(path, rule={"targt": 5}), "target"),
        (lambda path: ukarec.statistics([]), "No games"),
        (lambda path: ukarec.statistics({"format": "ukarec"}), "not dict"),
        (lambda path: ukarec.facts(None), "not NoneType"),
        (lambda path: ukarec.facts(path, "trick"), "per cannot be"),
        (lambda path: ukarec.facts("nowhere.json"), "no such file"),
        (lambda path: ukarec.facts(__file__), "line 1"),
        (lambda path: ukarec.chart(path, "pie"), "kind cannot be"),
        (lambda path: ukarec.chart(path, "seat", chances=True), "running score"),
        (lambda path: ukarec.chart(path, "seat", player="Nobody"), "No game passes"),
        (lambda path: ukarec.replay_html(__file__), "line 1"),
        (lambda path: ukarec.replay_html(path, hand=99), "no hand 99"),
        (lambda path: ukarec.replay_html(path, hand="1"), "hand cannot be"),
        (lambda path: ukarec.replay_html(path, seat=5), "seat cannot be"),
        (lambda path: ukarec.replay_html(path, seat="N", analyse=True), "no hindsight"),
    ],
)
def test_bad_input_raises_our_error(call, message, path, capsys):
    with pytest.raises(UkarecError, match=message):
        call(path)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("kind", ["score", "standings", "partnerships"])
def test_a_chart_saves_as_the_commands_picture(kind, run, games, path, tmp_path):
    run("chart", str(path), "--kind", kind, "-o", str(tmp_path / "chart.png"))
    shown = ukarec.chart(games, kind)._repr_png_()
    assert (imread(io.BytesIO(shown)) == imread(tmp_path / "chart.png")).all()


@pytest.mark.parametrize(
    ("keywords", "flags"), [({}, ""), ({"hand": 2, "seat": "N"}, "--hand 2 --seat N"), ({"analyse": True}, "--analyse")]
)
def test_the_page_is_the_commands(keywords, flags, run, games, path, tmp_path):
    run("replay", str(path), "--html", str(tmp_path / "page.html"), *flags.split())
    page = (tmp_path / "page.html").read_text("utf-8")
    assert ukarec.replay_html(games[0], **keywords) == ukarec.replay_html(path, **keywords) == page


def test_nothing_heavy_is_loaded_before_it_is_needed():
    program = (
        "import sys, ukarec; assert 'pydantic' not in sys.modules;"
        "ukarec.GameEditor, ukarec.statistics, ukarec.chart;"
        "assert not {'matplotlib', 'flask', 'click', 'jinja2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
