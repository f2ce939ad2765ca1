"""The side prizes of an event. Those who are level share one."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ukarec.analysis.facts.rounds import is_a_plate_final
from ukarec.analysis.summary import WIN
from ukarec.model.errors import counted
from ukarec.stats.contests import Contest
from ukarec.stats.entrants import PLAYERS, Entrant, in_name_order
from ukarec.stats.placings import play_offs
from ukarec.stats.results import results
from ukarec.stats.sums import result_sums, summed


class Prize(NamedTuple):
    title: str
    winners: list[str]
    #: What won it, such as `3 loners`.
    deed: str


def _names(entrants: list[Entrant]) -> list[str]:
    return [" & ".join(entrant) for entrant in sorted(entrants, key=in_name_order)]


def _for_most(title: str, counts: Mapping[Entrant, int], deed: Callable[[int], str]) -> Iterator[Prize]:
    """There is none if nobody did it, or everybody did as well."""
    most = max(counts.values(), default=0)
    best = [entrant for entrant, count in counts.items() if count == most]
    if most > 0 and len(best) < len(counts):
        yield Prize(title, _names(best), deed(most))


def side_prizes(contest: Contest) -> Iterator[Prize]:
    games, on_time = contest.selection, contest.league.called_on_time
    plates = [one for one in play_offs(contest) if one.result == WIN and is_a_plate_final(one.stage)]
    for stage in dict.fromkeys(one.stage for one in plates):
        yield Prize(stage, _names([one.entrant for one in plates if one.stage == stage]), "Won")
    loners = {entrant: n["loners_made"] for (entrant, _), n in summed(games, PLAYERS, result_sums(on_time)).items()}
    yield from _for_most("Most loners", loners, lambda count: f"{counted(count, 'loner')} made")
    high: dict[Entrant, int] = defaultdict(int)
    margins: dict[Entrant, int] = defaultdict(int)
    for played in results(games, contest.entrants, on_time, "record_kind != 'total'"):
        scores = [side.points_for for side in played.sides if side.points_for is not None]
        for side in played.sides:
            for entrant in filter(None, side.entrants):
                high[entrant] = max(high[entrant], side.points_for or 0)
                is_a_win = side.result == WIN and len(scores) == len(played.sides)
                margins[entrant] = max(margins[entrant], (side.points_for or 0) - sorted(scores)[-2] if is_a_win else 0)
    yield from _for_most("High game", high, lambda points: counted(points, "point"))
    yield from _for_most("Biggest win", margins, lambda points: f"By {counted(points, 'point')}")
