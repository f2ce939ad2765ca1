"""No writer replaces an archive or an input."""

import pytest

import ukarec
from tests.support.club import game


def test_write_refuses_an_archive(save, add, club):
    add(source := save("games.jsonl", game(score=(11, 3))))
    before = club.read_bytes()
    with pytest.raises(ukarec.UkarecError, match="is an archive"):
        ukarec.write(ukarec.read(source), club, "json")
    assert club.read_bytes() == before


@pytest.mark.parametrize("named", ["games.jsonl", "."])
def test_write_refuses_the_file_that_its_games_are_being_read_from(save, tmp_path, named):
    path = save("games.jsonl", game(score=(11, 3)), game(score=(2, 11)))
    before = path.read_bytes()
    with pytest.raises(ukarec.UkarecError, match="also an input"):
        ukarec.write((one for one in ukarec.read(tmp_path / named) if one.id), path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
    assert len(list(ukarec.read(path))) == 2


def test_games_that_have_been_read_may_be_written_back(save):
    path = save("games.jsonl", game(score=(11, 3)), game(score=(2, 11)))
    ukarec.write(list(ukarec.read(path))[::-1], path)
    assert [one.final_score["NS"] for one in ukarec.read(path)] == [2, 11]
