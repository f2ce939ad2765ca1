"""The match points that records take from an entrant, or give them."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from ukarec.archive.derived import IS_ADJUSTED, PLAY_ORDER
from ukarec.archive.selection import Selection
from ukarec.model.errors import counted
from ukarec.stats.entrants import Entrant, Entrants, seating_in

_MOST_TOLD = 30


class Adjusted(NamedTuple):
    entrant: Entrant
    points: int
    reason: str
    day: str | None

    @property
    def sentence(self) -> str:
        change = f"{'loses' if self.points < 0 else 'gains'} {counted(abs(self.points), 'point')}"
        why = ", ".join(filter(None, [self.reason, self.day]))
        return f"{' & '.join(self.entrant)} {change}" + (f" ({why})." if why else ".")


def adjustments(selection: Selection, entrants: Entrants) -> Iterator[Adjusted]:
    rows = selection.archive.execute(
        f"""SELECT {entrants.seating_columns}, side, day, adjustments
        FROM game INDEXED BY adjusted CROSS JOIN seat USING (game)
        WHERE {IS_ADJUSTED} AND {selection.kept} AND seat = substr(side, 1, 1) ORDER BY {PLAY_ORDER}"""
    )
    for *seating, own_side, day, written in rows:
        for side, points, reason in json.loads(written):
            whose = entrants.of_side(seating_in(selection, seating)) if side == own_side else []
            yield from (Adjusted(entrant, points, reason, day) for entrant in whose if entrant)


def adjustment_sentences(adjusted: list[Adjusted]) -> list[str]:
    earlier = len(adjusted[:-_MOST_TOLD])
    return [one.sentence for one in adjusted[earlier:]] + [f"And {earlier:,} before those."] * bool(earlier)
