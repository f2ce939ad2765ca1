"""Importing, browsing and changing an archive, with no terminal."""

import gzip
import json

import pytest

from tests.support.club import game
from ukarec.app.club.members import add_alias, list_aliases, remove_alias
from ukarec.app.games.browsing import export_lines, stored_game, stored_games
from ukarec.app.games.changes import remove_games
from ukarec.app.importing.adding import import_games
from ukarec.app.reading.batch import Batch
from ukarec.app.reading.sources import Input
from ukarec.app.upkeep.verifying import verify_archive
from ukarec.archive.adding import ADDED, KNOWN
from ukarec.archive.selection import Filters
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import UkarecError

GAMES = [game(score=(11, 3), id="a"), game("Aroha,Benn,Sue,Tama", (2, 11), id="b")]
NIGHT = "".join(json.dumps(one) + "\n" for one in GAMES).encode()


def upload(name, data, **keywords):
    return Batch([Input(str(name), data=data)], ReadOptions(), **keywords)


@pytest.fixture
def path(club):
    assert import_games(str(club), upload("night.jsonl", NIGHT)).tally == {ADDED: 2}
    return str(club)


def test_an_upload_is_read_from_memory_whatever_its_name(path, tmp_path):
    for name in (path, tmp_path, "-"):
        assert import_games(path, upload(name, gzip.compress(NIGHT))).tally == {KNOWN: 2}


def test_notices_come_as_data_and_nothing_is_printed(path, samples, capsys):
    notices = []
    import_games(path, upload("sheet.csv", (samples / "score-sheet.csv").read_bytes(), notify=notices.append))
    assert notices[0].suggestion.setting == "rules"
    assert import_games(path, upload("cut.jsonl", NIGHT[:-30], notify=notices.append)).unreadable == 1
    source, finding = notices[-1].origin
    assert (source, finding.line, capsys.readouterr()) == ("cut.jsonl", 2, ("", ""))


def test_an_uploaded_backup_is_restored(path, tmp_path):
    with stored_games(path, Filters()) as selection:
        backup = "".join(export_lines(selection, full=True)).encode()
    copy = str(tmp_path / "copy.db")
    import_games(copy, upload("backup.jsonl", backup))
    assert (verify_archive(copy), stored_game(copy, "a").history) == ((2, []), stored_game(path, "a").history)


def test_games_are_removed_all_or_none(path):
    with pytest.raises(UkarecError, match="no game 9"):
        remove_games(path, ["a", "9"])
    assert (remove_games(path, ["a", "1"]), verify_archive(path)) == ([1], (1, []))


def test_an_alias_is_added_and_once_removed_is_suggested(path):
    assert add_alias(path, "Benn", "Ben") == "Ben"
    assert list_aliases(path) == [("Benn", "Ben", False)]
    remove_alias(path, "Benn")
    assert [alias.suggested for alias in list_aliases(path)] == [True]
    with pytest.raises(UkarecError, match="two people"):
        add_alias(path, "Sue", "Tama")
