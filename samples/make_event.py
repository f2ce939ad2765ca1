"""Add a made-up pairs tournament to an archive: its sections are played, and its semi-finals are under way.

Run `python samples/make_event.py ARCHIVE`.
"""

import sys
from datetime import date
from random import Random

from ukarec.app.drawing import calling, organising
from ukarec.app.drawing.entrants import read_entrants
from ukarec.app.drawing.paper import PaperGame, enter_game
from ukarec.app.drawing.progress import Progress
from ukarec.app.games.changes import changing
from ukarec.archive.connection import Archive

PAIRS = "Aroha & Ben\nHēmi & Mere\nTāne & Ruth\nWiremu & Sione\nMārama & Colin\nNgaire & Pānia"
PLAN = organising.EventPlan(
    kind="round-robin",
    date=date(2026, 5, 1),
    event="Sample pairs (made up)",
    minutes=25,
    sections=2,
    through=2,
    plate=True,
    third=True,
)
SECTION_ROUNDS = 3


def made_up_card(chance: Random) -> PaperGame:
    first, second = chance.sample([chance.choice([10, 10, 11, 12]), chance.randrange(2, 10)], 2)
    return PaperGame(first=first, second=second, loners={chance.choice("NS" if first > second else "EW"): 1})


def add_event(archive: Archive) -> None:
    chance, event = Random(2026), organising.set_up(archive, PLAN)
    event = organising.check_in(archive, event, (), read_entrants(PAIRS, event.ranks, 2), None).competition
    for number in range(1, SECTION_ROUNDS + 2):
        progress = Progress(archive, event := calling.call_next_round(archive, event))
        for match in progress.of_round(number)[: None if number <= SECTION_ROUNDS else 1]:
            enter_game(progress, match, 1, made_up_card(chance))


if __name__ == "__main__":
    with changing(sys.argv[1]) as opened:
        add_event(opened)
