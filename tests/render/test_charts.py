import gzip
import runpy
import subprocess
import sys
from itertools import combinations

import matplotlib
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text

import ukarec
from tests.support.chart_games import NAMES, ODD_NAMES, record, result, saved, summary, texts_in
from ukarec.app.reading.batch import Batch
from ukarec.app.standings.season import Season
from ukarec.app.standings.selecting import selected
from ukarec.archive.selection import Filters
from ukarec.cli.commands.chart import KINDS
from ukarec.formats.entry import ReadOptions
from ukarec.render import charts
from ukarec.render.charts.lettering import drawable, fonts_for
from ukarec.render.charts.partnerships import band_of
from ukarec.render.charts.score import EUCHRE, LONER, MARCH, RULING, marks_of, totals_of
from ukarec.stats import League
from ukarec.stats.figures import rate

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

EVENTFUL = [summary("N", 5), summary("E", 2), summary("W", 5, alone=True), summary("S", 1, alone=True), summary("N", 3)]


def replayed(*hands, **more):
    return ukarec.replay(ukarec.Game.model_validate(record(*hands, **more)))


@pytest.fixture
def draw(run, tmp_path):
    """Chart these records as an SVG. The result also has `texts`, and `words` for text that may be wrapped."""

    def draw_them(records, *options):
        output = tmp_path / "chart.svg"
        done = run("chart", saved(tmp_path, *records), "-o", output, *options)
        done.texts = texts_in(output.read_bytes()) if output.exists() else []
        done.words = " ".join(done.texts)
        return done

    return draw_them


@pytest.fixture
def lettering(monkeypatch):
    """For each figure saved, its bounds and those of every piece of text that it shows."""
    figures, save, draw_text = [], Figure.savefig, Text.draw

    def note_text(text, renderer):
        if text.get_visible() and text.get_text():
            figures[-1][1][text] = text.get_window_extent(renderer).padded(-1.5)
        draw_text(text, renderer)

    def note_figure(figure, *arguments, **options):
        figures.append((figure.bbox.frozen(), {}))
        save(figure, *arguments, **options)

    monkeypatch.setattr(Text, "draw", note_text)
    monkeypatch.setattr(Figure, "savefig", note_figure)
    return figures


def test_marks_go_to_the_side_that_did_the_thing():
    assert [mark for hand in replayed(*EVENTFUL).hands for mark in marks_of(hand)] == [
        (MARCH, 1, "NS"), (EUCHRE, 2, "NS"), (MARCH, 3, "EW"), (LONER, 3, "EW"), (EUCHRE, 4, "EW"), (LONER, 4, "NS"),
    ]  # fmt: skip


def test_a_march_that_a_ruling_took_away_is_neither_a_march_nor_a_euchre():
    (hand,) = replayed(summary("N", 5, ruling={"points": {"NS": 0, "EW": 2}})).hands
    assert list(marks_of(hand)) == [(RULING, 1, "EW")]


def test_both_defenders_of_three_players_are_marked_for_a_euchre():
    (hand,) = replayed(summary("N", 1), names=NAMES[:3], rules="cutthroat").hands
    assert list(marks_of(hand)) == [(EUCHRE, 1, "E"), (EUCHRE, 1, "S")]


def test_the_score_is_unknown_from_a_gap_until_the_table_writes_it():
    hands = summary("N", 3), {"gap": True}, summary("E", 5), summary("N", 3, score_after={"NS": 6, "EW": 5})
    totals = totals_of(replayed(*hands, start_score={"NS": 2, "EW": 1}))
    assert [(*total.score.values(), total.exact) for total in totals] == [
        (2, 1, True), (3, 1, True), (3, 1, False), (3, 3, False), (6, 5, True),
    ]  # fmt: skip


def test_the_running_score_names_the_sides_the_marks_and_the_result(draw):
    done = draw([record(*EVENTFUL, event="Friday", date="2026-03-06")])
    assert done.exit_code == 0
    assert {"Nia & Sam v Eru & Wiki", "Friday · 6 Mar 2026 · euchre", MARCH, EUCHRE, LONER} <= set(done.texts)
    assert "Nia & Sam 5, Eru & Wiki 6 (unfinished)." in done.texts


@pytest.mark.parametrize(
    ("game", "says"),
    [
        (record(summary("N", 5), names=NAMES[:2], rules="two-handed"), "Nia 2, Eru 0"),
        (record(summary("N", 1), names=NAMES[:3], rules="cutthroat"), "Nia 0, Eru 2, Sam 2"),
        (record(summary("N", 3), {"gap": True}), "Points not known"),
        (record(summary("N", 3, points={"NS": 2, "EW": 0})), "error in hand 1"),
        (result(NAMES, 10, 7), "Only the final score is recorded"),
    ],
)
def test_a_running_score_at_any_detail(draw, game, says):
    assert says in draw([game]).words


def test_it_says_which_of_several_games_it_drew(draw):
    games = [result(NAMES, 10, 1), result(("Ana", *NAMES[1:]), 10, 2), result(("Ana", *NAMES[1:]), 10, 3)]
    assert "This is game 1" in draw(games).stderr
    assert "Ana & Sam 10, Eru & Wiki 3." in draw(games, "--game", 3).texts
    filtered = draw(games, "--player", "ana")
    assert "2 games pass the filters. This is game 2" in filtered.stderr
    assert "Ana & Sam 10, Eru & Wiki 2." in filtered.texts


@pytest.mark.parametrize("kind", KINDS)
def test_a_chart_that_the_records_cannot_support_says_why(draw, kind):
    done = draw([record()], "--kind", kind)
    assert (done.exit_code, done.texts) == (2, [])
    assert ("no score to draw" if kind == "score" else " need") in done.stderr


def test_every_kind_is_offered():
    assert set(KINDS) == {"score", *charts.KINDS}


def test_a_filter_is_written_on_the_chart_and_one_that_passes_nothing_is_explained(draw):
    games = [result(NAMES, 10, 1, date="2026-03-06"), result(NAMES, 2, 10, date="2026-04-06")]
    missed = draw(games, "--kind", "standings", "--player", "Wikki")
    assert (missed.exit_code, missed.texts) == (2, [])
    assert 'Did you mean "Wiki"?' in missed.stderr
    done = draw(games, "--kind", "standings", "--since", "2026-04-01")
    assert "1 game of euchre, 6 Apr 2026. Only games from 1 Apr 2026." in done.texts
    assert {"1. Eru & Wiki", "2. Nia & Sam", "1–0", "0–1"} <= set(done.texts)


def test_pooled_points_are_said_on_the_chart_and_the_terminal(draw):
    done = draw([record(summary("N", 5)), record(summary("N", 5), rules="uka")], "--kind", "points")
    assert "2.50 (2)" in done.texts
    assert "pooled over 2 different score tables" in done.words
    assert "pooled over 2 different score tables" in done.stderr


def test_rates_come_with_their_sample_sizes(draw):
    hands = [summary("N", tricks, dealer=dealer) for tricks, dealer in zip((3, 2, 5, 4, 1), "NESWN", strict=True)]
    assert {"40% of 5", "20% of 5"} <= set(draw([record(*hands)], "--kind", "outcomes").texts)
    assert {"Dealer", "50% of 2"} <= set(draw([record(*hands)], "--kind", "seat").texts)
    calling = draw([record(*hands)], "--kind", "calling")
    assert {"Nia", "100% of 5", "60% of 5", "Hands called"} <= set(calling.texts)
    assert "not drawn: 3" in calling.words


def test_only_a_clear_record_gets_a_strong_colour():
    assert [band_of(rate(*won)) for won in [(0, 6), (0, 1), (2, 4), (1, 1), (9, 10)]] == [
        "Clearly under half", "Under half", "Won half", "Over half", "Clearly over half",
    ]  # fmt: skip


@pytest.mark.parametrize("kind", ["score", "standings", "rating", "points", "calling", "partnerships"])
def test_names_are_drawn_as_typed(draw, kind):
    hands = [summary(seat, 5, alone=True) for seat in "NESW"] + [summary("N", 5)]
    done = draw([record(*hands, names=ODD_NAMES)], "--kind", kind)
    assert "$x^2$ \\frac{" in done.words
    assert "_Mārama" in done.words
    assert "\x1b" not in done.words + done.stderr
    assert "W" * 100 not in done.words


def test_long_names_that_differ_at_the_end_stay_different():
    assert [drawable(f"{'Long name ' * 9}{end}", 16) for end in ("Jr", "Sr")] == [
        "Long name …me Jr",
        "Long name …me Sr",
    ]


def test_a_character_that_no_font_has_is_told_of_once(run, tmp_path):
    assert fonts_for(["Mārama ♠"]) == (["DejaVu Sans"], "")
    source = saved(tmp_path, record(*EVENTFUL, names=("A\U0010fffd", *NAMES[1:])))
    done = run("chart", source, "-o", tmp_path / "chart.pdf")
    assert (done.exit_code, done.stderr.count("No font here has")) == (0, 1)


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")])
def test_the_same_games_give_the_same_bytes_whatever_the_clock_and_settings(run, tmp_path, monkeypatch, ending, start):
    source, output = saved(tmp_path, record(*EVENTFUL)), tmp_path / f"chart.{ending}"
    run("chart", source, "-o", output)
    first = output.read_bytes()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "savefig.dpi": 20}):
        run("chart", source, "-o", output)
        assert matplotlib.rcParams["font.size"] == 30
    assert first.startswith(start)
    assert output.read_bytes() == first


def test_an_output_must_be_a_picture_and_not_an_input(run, tmp_path):
    source = saved(tmp_path, record(*EVENTFUL), name="games.svg")
    before = source.read_bytes()
    assert ".png, .svg or .pdf" in run("chart", source, "-o", tmp_path / "chart.jpg").stderr
    assert "never overwritten" in run("chart", source, "-o", source).stderr
    assert source.read_bytes() == before


@pytest.mark.parametrize("kind", ["standings", "rating", "calling"])
def test_sixty_players_are_lettered_with_nothing_overlapping_or_cut_off(run, tmp_path, lettering, kind):
    names = [f"Player Number {number}" for number in range(64)]
    hands = [summary(seat, 5, alone=True) for seat in "NESW"] + [summary("N", 5)]
    source = saved(tmp_path, *(record(*hands, names=names[start : start + 4]) for start in range(0, 64, 4)))
    if kind == "standings":
        source = saved(tmp_path, *(result(names[start : start + 4], 10, 3) for start in range(61)))
    done = run("chart", source, "--kind", kind, "-o", tmp_path / "chart.png")
    ((page, texts),) = lettering
    assert "of 64" in done.stderr
    assert sum("Player" in text.get_text() for text in texts) == 60
    assert all(page.contains(*corner) for box in texts.values() for corner in box.get_points())
    assert [(a.get_text(), b.get_text()) for a, b in combinations(texts, 2) if texts[a].overlaps(texts[b])] == []


def test_help_does_not_load_matplotlib():
    code = "import sys, ukarec.cli.commands.chart, ukarec.cli.commands.report; print('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "False"


def test_the_sample_season_is_what_its_script_makes(samples):
    made = ukarec.dumps(runpy.run_path(str(samples / "make_season.py"))["season"](), "jsonl")
    kept = gzip.decompress((samples / "season.jsonl.gz").read_bytes()).decode()
    assert made.splitlines() == kept.splitlines(), "run python samples/make_season.py"


def test_success_by_trumps_held_counts_only_the_hands_with_cards(draw):
    (game,) = ukarec.simulate("uka")
    done = draw([game.to_dict(), record(summary("N", 3), rules="uka")], "--kind", "trumps")
    assert sum(int(text.split()[-1]) for text in done.texts if "% of " in text and "calls" not in text) == len(
        game.hands
    )
    assert "does not tell the maker's cards: 1 hand" in done.words


def test_the_running_score_can_show_the_chances_and_says_where_they_come_from(draw):
    done = draw([record(*EVENTFUL)], "--chances")
    assert "Chance to win" in done.texts and "simulated" in done.stderr
    assert (
        "No chances are shown"
        in draw([record(summary("N", 1), names=NAMES[:3], rules="cutthroat")], "--chances").stderr
    )


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "score"])
def test_a_chart_in_a_page_is_legible_on_a_phone_and_its_names_are_distinct(tmp_path, lettering, kind):
    names = [f"Margaret{first} {last}" for first in ("", "he") for last in ("Thompson-Whakarewarewa", *"ABCDE")]
    ukarec.write(ukarec.simulate(ukarec.Rules.of(target=4), 12, names=names), source := tmp_path / "games.jsonl")
    with selected(Batch([str(source)], ReadOptions()), Filters()) as selection:
        chart = charts.chart_of(kind, Season(selection, League()))
    drawn = charts.picture(chart.narrow or chart, "png", in_page=True)
    ((page, texts),) = lettering
    # A report on a screen 360 pixels wide leaves 336 for a chart.
    assert min(text.get_size() for text in texts) * 336 / (drawn.width * 72) >= 12
    assert all(page.contains(*corner) for box in texts.values() for corner in box.get_points())
    assert [(a.get_text(), b.get_text()) for a, b in combinations(texts, 2) if texts[a].overlaps(texts[b])] == []
    labels = [text.get_text() for text in texts if text.get_text().lstrip("0123456789. ").startswith("M")]
    assert len(labels) == len(set(labels))


@pytest.mark.parametrize("in_page", [True, False])
@pytest.mark.parametrize("kind", ["rating", "partnerships"])
def test_long_similar_names_get_room_and_are_not_cut(tmp_path, lettering, kind, in_page):
    surnames = ["Featherstonehaugh-Smith", "Featherstonehaugh-Smyth", "van der Westhuizen", "van der Westhuysen"]
    names = [f"{first} {last}" for first in ("Margaret", "Margaretha", "Margarethe") for last in surnames]
    source = saved(
        tmp_path, *(result(names[4 * at : 4 * at + 4], 10, at, date="2026-03-06", round=at + 1) for at in range(3))
    )
    with selected(Batch([str(source)], ReadOptions()), Filters()) as selection:
        chart = charts.chart_of(kind, Season(selection, League()))
    charts.picture(chart.narrow or chart if in_page else chart, "png", in_page=in_page)
    ((_, texts),) = lettering
    assert [name for name in names if not any(name in text.get_text() for text in texts)] == []
    assert [(a.get_text(), b.get_text()) for a, b in combinations(texts, 2) if texts[a].overlaps(texts[b])] == []
