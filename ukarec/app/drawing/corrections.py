"""What a result that is corrected means for a round that was drawn on it."""

from typing import NamedTuple

from ukarec.app.drawing.calling import drawn_afresh
from ukarec.app.drawing.organising import keep
from ukarec.app.drawing.position import results_before
from ukarec.app.drawing.progress import Progress
from ukarec.app.drawing.records import round_title
from ukarec.archive.competitions import Competition, place_key
from ukarec.archive.connection import Archive
from ukarec.draws.rounds import Pairing, entrants_in
from ukarec.model.errors import UkarecError


class Correction(NamedTuple):
    round: str
    table: int
    before: str
    after: str


class Consequences(NamedTuple):
    """Of the results that have changed since the latest round was drawn on them."""

    corrections: list[Correction]
    #: The places that would be different.
    changes: list[Pairing]
    #: Why no draw can be made on the results as they are now, if none can.
    obstacle: str = ""


def consequences(progress: Progress) -> Consequences | None:
    competition = progress.competition
    corrections = [
        Correction(round_title(match.round, match.pairing.stage), match.pairing.table or 0, before, match.result)
        for match in progress.up_to(competition.called - 1 if competition.drawn_on else 0)
        if (before := competition.drawn_on.get(place_key(match.round, match.pairing.table), "")) != match.result
    ]
    if not corrections:
        return None
    drawn = competition.rounds[competition.called - 1]
    in_it = entrants_in(drawn)
    is_open_to_all = bool(drawn[0].stage)
    entrants = [one.label for one in competition.entrants if one.label in in_it or (is_open_to_all and one.is_present)]
    try:
        fresh = drawn_afresh(progress, entrants)
    except UkarecError as error:
        return Consequences(corrections, [], str(error))

    def who(pairing: Pairing) -> object:
        return (
            frozenset(map(frozenset, pairing.sides)),
            pairing.stage,
            pairing.table if competition.form.changes_partners else 0,
        )

    as_drawn = set(map(who, drawn))
    return Consequences(corrections, [pairing for pairing in fresh if who(pairing) not in as_drawn])


def keep_the_draw(archive: Archive, competition: Competition) -> Competition:
    """Let the latest round stand, whatever has been corrected."""
    results = results_before(Progress(archive, competition), competition.called) if competition.drawn_on else {}
    return keep(archive, competition.changed(drawn_on=results))
