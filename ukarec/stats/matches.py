"""Matches: all the games between two sides on one night."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache

from ukarec.analysis.summary import DRAW, LOSS, WIN
from ukarec.archive.selection import Selection
from ukarec.stats.results import Played, Side

_Sides = frozenset[object]


def _who(side: Side) -> _Sides:
    return frozenset(side.entrants)


def _result(own: _Sides, games: list[Played], due: int) -> str | None:
    """By games won, once no more of those `due` could change it. One that all forfeited counts only if each was."""
    contested = [played for played in games if not played.was_lost_by_all] or games
    endings = Counter(side.result for played in contested for side in played.sides if _who(side) == own)
    if abs(endings[WIN] - endings[LOSS]) <= due - len(games) > 0:
        return None
    if endings[WIN] == endings[LOSS]:
        return DRAW if endings[WIN] or endings[DRAW] else None
    return WIN if endings[WIN] > endings[LOSS] else LOSS


def as_matches(
    selection: Selection, games: Iterable[Played], occasion: Callable[[Played], Hashable] = lambda played: played.night
) -> Iterator[Played]:
    """Each match as its first game, with the match's results. A game against nobody known is a match by itself."""
    matches: dict[Hashable, list[Played]] = defaultdict(list)
    for played in games:
        sides = frozenset(map(_who, played.sides))
        is_known = len(sides) == len(played.sides) and all(any(side.entrants) for side in played.sides)
        matches[(occasion(played), sides) if is_known else played.game].append(played)
    drawn_by = cache(selection.competition_of)
    for match in matches.values():
        first = match[0]
        due = competition.games_a_match if (competition := drawn_by(first.night)) else 1
        if match[1:] or due > 1:
            first = first._replace(
                sides=[side._replace(result=_result(_who(side), match, due)) for side in first.sides]
            )
        yield first
