"""How each match of a draw stands, by the games that are stored at its place."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from itertools import count
from typing import NamedTuple

from ukarec.analysis.summary import LOSS, WIN
from ukarec.app.club.settings import club_of
from ukarec.app.drawing.records import round_label
from ukarec.archive.competitions import Competition
from ukarec.archive.connection import Archive
from ukarec.archive.places import PlacedGame, games_by_place
from ukarec.draws.rounds import DrawnRound, Pairing, tables_of
from ukarec.model.names import name_key


class GameNow(NamedTuple):
    """A stored game, with its sides in the order of the draw."""

    stored: PlacedGame
    #: Whether its record has them the other way round.
    is_turned: bool

    @property
    def scores(self) -> list[int | None]:
        return [side.points for side in self.stored.sides[:: -1 if self.is_turned else 1]]

    @property
    def winner(self) -> int | None:
        results = [side.result for side in self.stored.sides[:: -1 if self.is_turned else 1]]
        return results.index(WIN) if WIN in results else None

    @property
    def was_lost_by_both(self) -> bool:
        return all(side.result == LOSS for side in self.stored.sides)


class MatchNow(NamedTuple):
    round: int
    pairing: Pairing
    games_a_match: int
    #: By their numbers in the match, from 1.
    games: dict[int, GameNow]

    @property
    def _finished(self) -> list[GameNow]:
        return [game for game in self.games.values() if game.stored.is_finished]

    @property
    def wins(self) -> list[int]:
        return [sum(game.winner == side for game in self._finished) for side in (0, 1)]

    @property
    def was_lost_by_both(self) -> bool:
        return bool(self.games) and all(game.was_lost_by_both for game in self.games.values())

    @property
    def is_over(self) -> bool:
        """A knock-out's match stops once it is won, and goes on until it is."""
        left, lead = self.games_a_match - len(self._finished), abs(self.wins[0] - self.wins[1])
        return lead > max(left, 0) if self.pairing.stage and not self.was_lost_by_both else left <= 0

    @property
    def winner(self) -> int | None:
        first, second = self.wins
        return int(second > first) if self.is_over and first != second else None

    @property
    def next_game(self) -> int | None:
        """The number of the first game that has no result."""
        unfinished = (n for n in count(1) if n not in self.games or not self.games[n].stored.is_finished)
        return None if self.is_over else next(unfinished)

    @property
    def scores(self) -> list[int | None]:
        """The games won, or in a match of one game its points."""
        games = list(self.games.values())
        is_one_game = len(games) == self.games_a_match == 1
        return games[0].scores if is_one_game else [*self.wins] if games else [None, None]

    @property
    def result(self) -> str:
        """Such as `10–7`, with the draw's first side first. Empty if there is none."""
        if self.was_lost_by_both:
            return "both forfeit"
        if (
            self.games
            and all(game.stored.reason == "forfeit" for game in self.games.values())
            and self.winner is not None
        ):
            return f"walkover to {' & '.join(self.pairing.sides[self.winner])}"
        if None in self.scores:
            return "no score" if self.games else ""
        return "–".join(map(str, self.scores)) + ("" if self.is_over else " so far")


class Progress:
    """A competition's matches, or with `table` only that table's."""

    def __init__(self, archive: Archive, competition: Competition, table: int | None = None) -> None:
        self.archive, self.competition, self._table = archive, competition, table

    @cached_property
    def _stored(self) -> dict[tuple[str, str], list[PlacedGame]]:
        on_time = club_of(self.archive).league.called_on_time
        return games_by_place(self.archive, self.competition.token, on_time, self._table)

    def is_turned(self, pairing: Pairing, written: Sequence[Set[str]]) -> bool:
        """Whether a record has the draw's sides the other way round, by the `name_key`s on each of its own."""
        entered = self.competition.entered
        drawn = [
            {name_key(name) for label in side for name in (label, *(one.name for one in entered[label].players))}
            for side in pairing.sides
        ]
        straight, turned = (
            sum(len(names & side) for names, side in zip(order, written, strict=False))
            for order in (drawn, drawn[::-1])
        )
        return turned > straight

    def match(self, number: int, pairing: Pairing) -> MatchNow:
        games: dict[int, GameNow] = {}
        stored = self._stored.get((str(round_label(number, pairing)), str(pairing.table)), [])
        for game in sorted(stored, key=lambda one: not one.game_number):
            place = next(n for n in count(game.game_number or 1) if n not in games)
            games[place] = GameNow(game, self.is_turned(pairing, [side.names for side in game.sides]))
        return MatchNow(number, pairing, self.competition.games_a_match, dict(sorted(games.items())))

    def of_round(self, number: int) -> list[MatchNow]:
        return [self.match(number, pairing) for pairing in tables_of(self.competition.rounds[number - 1])]

    def up_to(self, last: int) -> Iterator[MatchNow]:
        return (match for number in range(1, last + 1) for match in self.of_round(number))

    def with_winners(self, number: int) -> DrawnRound:
        return tuple(
            pairing._replace(winner=self.match(number, pairing).winner) if pairing.table else pairing
            for pairing in self.competition.rounds[number - 1]
        )

    @property
    def rounds_begun(self) -> int:
        """A league's rounds are never called, so one has begun once it has a result or a postponement."""
        competition = self.competition
        if not competition.is_league:
            return competition.called
        played = [match.round for match in self.up_to(len(competition.rounds)) if match.games]
        return max([0, *played, *(int(place.partition("/")[0]) for place in competition.postponed)])
