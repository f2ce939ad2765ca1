"""Print the median milliseconds to solve a full four-handed deal, through the public `solve`."""

from statistics import median
from time import perf_counter

import ukarec


def median_milliseconds(preset: str) -> float:
    times = []
    for game in ukarec.simulate(preset, 50):
        for hand in ukarec.replay(game).hands:
            if not hand.unplayed and not hand.alone:
                start = perf_counter()
                solution = ukarec.solve(hand)
                times.append(perf_counter() - start)
                assert solution.maker_tricks is not None
    return median(times) * 1000


if __name__ == "__main__":
    print(max(map(median_milliseconds, ("euchre", "uka"))))
