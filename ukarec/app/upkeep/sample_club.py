"""The made-up club that people look round: the sample season, and a pairs tournament at its semi-finals."""

import os
import tempfile
from datetime import date
from pathlib import Path
from random import Random

from ukarec.app.club.settings import read_club_text
from ukarec.app.drawing import calling, organising
from ukarec.app.drawing.entrants import read_entrants
from ukarec.app.drawing.paper import PaperGame, enter_game
from ukarec.app.drawing.progress import Progress
from ukarec.app.games.changes import changing
from ukarec.app.importing.adding import import_games
from ukarec.app.reading.batch import Batch
from ukarec.app.reading.sources import Input
from ukarec.archive.club_text import set_club_text
from ukarec.archive.connection import Archive
from ukarec.archive.disk import replace_file
from ukarec.formats.entry import ReadOptions

_PAIRS = "Aroha & Ben\nHēmi & Mere\nTāne & Ruth\nWiremu & Sione\nMārama & Colin\nNgaire & Pānia"
_PLAN = organising.EventPlan(
    kind="round-robin",
    date=date(2026, 5, 1),
    event="Sample pairs (made up)",
    minutes=25,
    sections=2,
    through=2,
    plate=True,
    third=True,
)
_SECTION_ROUNDS = 3


def _made_up_card(chance: Random) -> PaperGame:
    first, second = chance.sample([chance.choice([10, 10, 11, 12]), chance.randrange(2, 10)], 2)
    return PaperGame(first=first, second=second, loners={chance.choice("NS" if first > second else "EW"): 1})


def _add_event(archive: Archive) -> None:
    chance, event = Random(2026), organising.set_up(archive, _PLAN)
    event = organising.check_in(archive, event, (), read_entrants(_PAIRS, event.ranks, 2), None).competition
    for number in range(1, _SECTION_ROUNDS + 2):
        progress = Progress(archive, event := calling.call_next_round(archive, event))
        for match in progress.of_round(number)[: None if number <= _SECTION_ROUNDS else 1]:
            enter_game(progress, match, 1, _made_up_card(chance))


def make_sample_club(path: Path, samples: Path) -> None:
    """`samples` is the folder of that name. The file appears only once it is whole."""
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        made = os.path.join(scratch, path.name)
        with changing(made, may_create=True) as archive:
            set_club_text(archive, read_club_text(str(samples / "club.toml")))
        season = samples / "season.jsonl.gz"
        import_games(made, Batch([Input(season.name, data=season.read_bytes())], ReadOptions()))
        with changing(made) as archive:
            _add_event(archive)
        replace_file(made, path)
