"""Games in the order played, and what depends on that order: ratings and streaks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from math import fsum
from operator import itemgetter
from typing import NamedTuple

from ukarec.analysis.facts.seats import DRAW, LOSS, WIN
from ukarec.archive.derived import PLAY_ORDER
from ukarec.archive.selection import Selection
from ukarec.stats.entrants import PLAYERS, Entrant, Entrants

FIRST_RATING = 1500.0
_K = 32
_WORTH = {WIN: 2, DRAW: 1, LOSS: 0}


class Side(NamedTuple):
    """`entrants` is the side's players, its pairs or its team. None stands for one that is not named."""

    entrants: list[Entrant | None]
    result: str | None
    points_for: int | None
    points_against: int | None


class Played(NamedTuple):
    game: int
    date: str | None
    sides: list[Side]


def results(
    selection: Selection, entrants: Entrants = PLAYERS, where: str = "1", on_time: bool = False
) -> Iterator[Played]:
    """Each game's sides and results in the order played. `on_time` gives a game that just stops to the side ahead."""
    names = {number: person.label for number, person in selection.people.by_spelling.items()}
    rows = selection.archive.execute(
        f"""SELECT game, date, length(side), spelling, partner, third, team,
            {"coalesce(result, on_time)" if on_time else "result"}, points_for, points_against
        FROM game JOIN seat USING (game) WHERE {selection.chosen} AND {where} AND seat = substr(side, 1, 1)
        ORDER BY {PLAY_ORDER}, seat"""
    )
    for (game, date), group in groupby(rows, itemgetter(0, 1)):
        sides = [Side(entrants.of_side(tuple(map(names.get, row[3 : 3 + row[2]])), row[6]), *row[7:]) for row in group]
        yield Played(game, date, sides)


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
        if sides[0].result is None:
            return
        forms = [[self[entrant] if entrant else RunningForm() for entrant in side.entrants] for side in sides]
        before = [fsum([form.rating for form in members]) / len(members) for members in forms]
        worth = [_WORTH[side.result or DRAW] for side in sides]
        others = len(sides) - 1
        for place, side in enumerate(sides):
            own, surprise = before[place], 0.0
            for other, rating in enumerate(before):
                if other != place:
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


def rating_history(selection: Selection, most_points: int = 500) -> dict[str, list[RatingPoint]]:
    """Each player's rating after each finished game, thinned evenly where there are more than `most_points`."""
    ratings, order = Ratings(), 0
    history: dict[str, list[RatingPoint]] = {}
    latest: dict[str, RatingPoint] = {}
    strides: dict[str, int] = {}
    for played in results(selection):
        if played.sides[0].result is None:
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
