"""Who won each final."""

from collections import Counter, defaultdict
from typing import NamedTuple

from ukarec.analysis.summary import WIN
from ukarec.archive.derived import IS_FINAL
from ukarec.archive.selection import Selection
from ukarec.stats.entrants import Entrant, Entrants
from ukarec.stats.results import results


class Champion(NamedTuple):
    """The entrants on the side that won a final, or none if no one side did; and its event and night."""

    entrants: tuple[Entrant, ...]
    event: str | None
    night: str

    @property
    def name(self) -> str:
        return " & ".join(dict.fromkeys(name for entrant in self.entrants for name in entrant))


def champions(selection: Selection, entrants: Entrants, called_on_time: bool) -> list[Champion]:
    """The winner of each final, earliest first. A final of several games goes to the side that won most of them."""
    query = f"SELECT game, event, night FROM game WHERE {IS_FINAL}"
    occasions = {game: (event, night) for game, event, night in selection.archive.execute(query)}
    wins: dict[tuple[str | None, str], Counter[tuple[Entrant, ...]]] = defaultdict(Counter)
    for played in results(selection, entrants, called_on_time, IS_FINAL) if occasions else ():
        for side in played.sides:
            wins[occasions[played.game]][tuple(sorted(filter(None, side.entrants)))] += side.result == WIN
    found = []
    for occasion, won in wins.items():
        (winner, most), *others = won.most_common()
        # Several tables playing "the final" are only the last round of a night.
        is_clear = len(others) in (1, 2) and most > others[0][1]
        found.append(Champion(winner if is_clear else (), *occasion))
    return found
