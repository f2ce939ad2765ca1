"""Print the CPU seconds that one kind of work takes on the games in a file, with reading left out.

The arguments are the folder that holds the package to use, the work, and the file.
"""

import sys
from importlib import import_module
from time import process_time
from types import ModuleType
from typing import Any


def check(ukarec: ModuleType, games: list[Any]) -> None:
    assert all(ukarec.replay(game).valid for game in games)


def step(ukarec: ModuleType, games: list[Any]) -> None:
    for game in games:
        for one in ukarec.replay(game).steps():
            one.to_dict()


def push(ukarec: ModuleType, games: list[Any]) -> None:
    for game in games:
        editor = ukarec.GameEditor(game.model_copy(update={"hands": [], "final_score": None}))
        for hand in game.hands:
            editor.start_hand(hand.model_copy(update={"moves": [], "points": None}))
            for move in hand.moves:
                editor.push(move)
        assert editor.score == game.final_score


def main(folder: str, work: str, path: str) -> None:
    sys.path.insert(0, folder)
    ukarec = import_module("ukarec")
    games = list(ukarec.read(path))
    # The first pass loads modules and fills tables, which a long run does only once.
    for _ in range(2):
        start = process_time()
        {"check": check, "step": step, "push": push}[work](ukarec, games)
    print(process_time() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
