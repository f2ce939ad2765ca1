from tests.support.chart_games import NAMES, result, saved
from ukarec.app.club.league import parse_league
from ukarec.app.reading.batch import Batch
from ukarec.app.standings import season
from ukarec.app.standings.selecting import selected
from ukarec.archive.selection import Filters
from ukarec.cli.suggestions import with_flags
from ukarec.formats.entry import ReadOptions


def test_a_note_names_a_command_only_in_the_front_ends_words(tmp_path, monkeypatch):
    monkeypatch.setattr(season, "MOST_PLAYERS", 3)
    note = "Only the 3 players with most games are drawn, of 4."
    with selected(Batch([saved(tmp_path, result(NAMES, 10, 7))], ReadOptions()), Filters()) as selection:
        plain, worded = season.Season(selection, parse_league()), season.Season(selection, parse_league(), with_flags)
        rows = plain.ratings()
        assert plain.busiest(rows) == (rows[:3], [note])
        assert worded.busiest(rows)[1] == [f"{note} `ukarec stats` lists them all."]
        assert worded.busiest(rows[:3]) == (rows[:3], [])
