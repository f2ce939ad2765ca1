"""The work of an import grows only as its size does. It is counted in SQLite's steps, since clocks are noisy."""

import random
from datetime import date, timedelta

import pytest

from tests.support.season import Played, paper
from ukarec.archive.connection import Archive

NAMES = ["Ann", "Bob", "Cyd", "Dot", "Eve", "Fay", "Gus", "Hal"]
_STEPS_A_CALL = 100


def season(games, year):
    chance = random.Random(year)
    for number in range(games):
        day, people = date(year, 1, 1) + timedelta(weeks=number // 4), tuple(chance.sample(NAMES, 4))
        yield Played(str(day), 1, 1, people[:2], people[2:], (10, chance.randrange(10)))


def bare(run, folder, games):
    for name, year, shapes in (("a", 1980, []), ("b", 2000, []), ("copy", 1980, ["swapped"])):
        (folder / f"{name}.csv").write_text(paper(list(season(games, year)), *shapes), "utf-8")
    yield from (("add", folder / f"{name}.csv") for name in ("a", "a", "b", "copy"))
    yield "merge", "--all"
    (folder / "a.csv").write_text(paper(list(season(games, 2020))), "utf-8")
    yield "add", folder / "a.csv", "--replace"


def with_cards(run, folder, games):
    for seed in (1, 2):
        run("simulate", "-n", games, "--seed", seed, "--names", ",".join(NAMES[:4]), "-o", folder / f"{seed}.jsonl")
    yield from (("add", folder / f"{seed}.jsonl") for seed in (1, 1, 2))


def a_file_each(run, folder, games):
    for copy, shapes in (("a", []), ("b", ["swapped"])):
        (folder / copy).mkdir()
        for number, one in enumerate(season(games, 1980)):
            (folder / copy / f"{number:04}.csv").write_text(paper([one], *shapes), "utf-8")
        yield "add", folder / copy
    yield "merge", "--all"


@pytest.mark.parametrize("commands", [bare, with_cards, a_file_each])
def test_four_times_the_games_take_about_four_times_the_work(run, tmp_path, monkeypatch, commands):
    steps, open_archive = [], Archive.__init__

    def count():
        steps[-1] += _STEPS_A_CALL

    def open_counted(archive, connection, *arguments, **options):
        connection.set_progress_handler(count, _STEPS_A_CALL)
        open_archive(archive, connection, *arguments, **options)

    monkeypatch.setattr(Archive, "__init__", open_counted)
    for games in (50, 200):
        (folder := tmp_path / str(games)).mkdir()
        for command, *words in commands(run, folder, games):
            steps.append(0)
            assert run("archive", command, folder / "club.db", *words).exit_code == 0
    half = len(steps) // 2
    assert max(large / small for small, large in zip(steps[:half], steps[half:], strict=True)) < 6, steps
