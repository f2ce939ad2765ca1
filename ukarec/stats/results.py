"""Games in the order played, and what depends on that order: ratings and streaks."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, permutations, product
from math import fsum
from operator import itemgetter
from typing import NamedTuple

from ukarec.analysis.summary import DRAW, LOSS, WIN, result_against
from ukarec.archive.derived import PLAY_ORDER
from ukarec.archive.listing import result_column
from ukarec.archive.selection import Selection
from ukarec.stats.entrants import PLAYERS, Entrant, Entrants, seating_in

FIRST_RATING = 1500.0
_K = 32
_WORTH = {WIN: 2, DRAW: 1, LOSS: 0}


class Side(NamedTuple):
    """`entrants` is the side's players, its pairs or its team. None stands for one that is not named."""

    entrants: list[Entrant | None]
    result: str | None
    points_for: int | None


class Played(NamedTuple):
    game: int
    date: str | None
    night: str
    kind: str
    sides: list[Side]

    @property
    def is_rated(self) -> bool:
        """A player's own card has a result, but no opponents to weigh it by."""
        return self.kind == "game" and self.sides[0].result is not None

    @property
    def was_lost_by_all(self) -> bool:
        return all(side.result == LOSS for side in self.sides)

    def encounters(self) -> Iterator[tuple[Entrant, Entrant, Side, Side]]:
        """Each entrant with each rival, and their sides. The first side's result is against that rival alone."""
        third_side_won = not self.was_lost_by_all
        for own, other in permutations(self.sides, 2):
            against = Side(own.entrants, result_against(own.result, other.result, third_side_won), own.points_for)
            for one, rival in product(own.entrants, other.entrants):
                if one and rival:
                    yield one, rival, against, other


def results(
    selection: Selection, entrants: Entrants, called_on_time: bool = False, where: str = "1"
) -> Iterator[Played]:
    """Each game's sides and results in the order played."""
    rows = selection.archive.execute(
        f"""SELECT {entrants.seating_columns}, game, date, night, record_kind,
            {result_column(called_on_time)}, points_for
        FROM game CROSS JOIN seat USING (game) WHERE {selection.chosen} AND {where} AND seat = substr(side, 1, 1)
        ORDER BY {PLAY_ORDER}, seat"""
    )
    entrants_in = cache(lambda seating: entrants.of_side(seating_in(selection, seating)))
    for (game, date, night, kind), group in groupby(rows, itemgetter(7, 8, 9, 10)):
        yield Played(game, date, night, kind, [Side(entrants_in(row[:7]), *row[11:]) for row in group])


@dataclass(slots=True)
class RunningForm:
    rating: float = FIRST_RATING
    rated_games: int = 0
    #: The sum, over those games, of the opponents' rating beforehand.
    opposition: float = 0.0
    #: Wins in a row to date, or minus the losses.
    streak: int = 0
    best_streak: int = 0
    worst_streak: int = 0

    def record(self, result: str, change: float, opposition: float) -> None:
        self.rating += change
        self.rated_games += 1
        self.opposition += opposition
        if result == WIN:
            self.streak = max(self.streak, 0) + 1
            self.best_streak = max(self.best_streak, self.streak)
        elif result == LOSS:
            self.streak = min(self.streak, 0) - 1
            self.worst_streak = max(self.worst_streak, -self.streak)
        else:
            self.streak = 0


class Ratings(dict[Entrant, RunningForm]):
    """Elo. A side is as strong as the mean of its players, and each of them moves by the same amount."""

    def __missing__(self, entrant: Entrant) -> RunningForm:
        return self.setdefault(entrant, RunningForm())

    def enter(self, played: Played) -> None:
        sides = played.sides
        if not played.is_rated:
            return
        forms = [[self[entrant] if entrant else RunningForm() for entrant in side.entrants] for side in sides]
        before = [fsum([form.rating for form in members]) / len(members) for members in forms]
        worth = [_WORTH[side.result or DRAW] for side in sides]
        others, was_lost_by_all = len(sides) - 1, played.was_lost_by_all
        for place, side in enumerate(sides):
            own, surprise = before[place], 0.0
            for other, rating in enumerate(before):
                # A game that every side forfeited tells nothing of their strength.
                if other != place and not was_lost_by_all:
                    earned = 0.5 if worth[place] == worth[other] else worth[place] > worth[other]
                    surprise += earned - 1 / (1 + 10 ** ((rating - own) / 400))
            for form in forms[place]:
                form.record(side.result or DRAW, _K * surprise / others, (fsum(before) - own) / others)


class RatingPoint(NamedTuple):
    """A rating after a game. `order` counts the finished games of the selection from 1."""

    order: int
    game: int
    date: str | None
    rating: float


def rating_history(
    selection: Selection, most_points: int = 500, called_on_time: bool = False
) -> dict[str, list[RatingPoint]]:
    """Each player's rating after each finished game, thinned evenly where there are more than `most_points`."""
    ratings, order = Ratings(), 0
    history: dict[str, list[RatingPoint]] = {}
    latest: dict[str, RatingPoint] = {}
    strides: dict[str, int] = {}
    for played in results(selection, PLAYERS, called_on_time):
        if not played.is_rated:
            continue
        ratings.enter(played)
        order += 1
        for entrant in (entrant for side in played.sides for entrant in side.entrants if entrant):
            name, form = entrant[0], ratings[entrant]
            latest[name] = RatingPoint(order, played.game, played.date, form.rating)
            points = history.setdefault(name, [])
            if (form.rated_games - 1) % strides.setdefault(name, 1) == 0:
                points.append(latest[name])
            if len(points) > most_points:
                points[:], strides[name] = points[::2], strides[name] * 2
    return {
        name: points if points[-1] is latest[name] else [*points, latest[name]]
        for name, points in history.items()
        if selection.is_in_focus(name)
    }
