"""Print the CPU seconds to find the value of each full deal in a file, and the values.

The first argument is the folder that holds the package to use, and the second the module of its solver.
"""

import json
import sys
from importlib import import_module
from time import process_time


def main(folder: str, module: str, path: str) -> None:
    sys.path.insert(0, folder)
    ukarec, solver = import_module("ukarec"), import_module(module).Solver
    deals = []
    for hand in (hand for game in ukarec.read(path) for hand in ukarec.replay(game).hands):
        play = getattr(hand, "walk", hand).play  # The release keeps it in a walk.
        if play and not hand.alone:
            hands = [sum(card.bit for card in play.cards if card.seat == seat) for seat in range(4)]
            deals.append((play.seating, hands))
    start = process_time()
    values = [solver(seating).value(hands, seating.first_leader) for seating, hands in deals]
    print(json.dumps([process_time() - start, values]))


if __name__ == "__main__":
    main(*sys.argv[1:])
