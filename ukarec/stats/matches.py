"""Matches: all the games between two sides on one night."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator

from ukarec.analysis.summary import DRAW, LOSS, WIN
from ukarec.stats.results import Played, Side

_Sides = frozenset[object]


def _who(side: Side) -> _Sides:
    return frozenset(side.entrants)


def _result(own: _Sides, games: list[Played]) -> str | None:
    """By games won. One that every side forfeited decides nothing, unless all of them were."""
    contested = [played for played in games if not played.was_lost_by_all] or games
    endings = Counter(side.result for played in contested for side in played.sides if _who(side) == own)
    if endings[WIN] == endings[LOSS]:
        return DRAW if endings[WIN] or endings[DRAW] else None
    return WIN if endings[WIN] > endings[LOSS] else LOSS


def as_matches(
    games: Iterable[Played], occasion: Callable[[Played], Hashable] = lambda played: played.night
) -> Iterator[Played]:
    """Each match as its first game, with the match's results. A game against nobody known is a match by itself."""
    matches: dict[Hashable, list[Played]] = defaultdict(list)
    for played in games:
        sides = frozenset(map(_who, played.sides))
        is_known = len(sides) == len(played.sides) and all(any(side.entrants) for side in played.sides)
        matches[(occasion(played), sides) if is_known else played.game].append(played)
    for first, *later in matches.values():
        sides_now = [side._replace(result=_result(_who(side), [first, *later])) for side in first.sides if later]
        yield first._replace(sides=sides_now or first.sides)
