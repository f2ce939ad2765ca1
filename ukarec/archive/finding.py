"""Find the few stored games that a newcomer must be compared with."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import lru_cache
from itertools import chain, islice

from ukarec.archive import filings, lookup_keys, revisions
from ukarec.archive.connection import Archive
from ukarec.archive.likeness import Likeness
from ukarec.archive.outlines import Outline
from ukarec.archive.people import People
from ukarec.archive.revisions import Revision
from ukarec.replayer.game import Replay

#: A bound on the work for one lookup, which only a heap of games with the same players and night reaches.
_MOST_CANDIDATES = 24

#: A query for some games, and its parameters.
_Lookup = tuple[str, tuple[object, ...]]


def _days_around(day: str) -> list[str]:
    number = date.fromisoformat(day).toordinal()
    return [date.fromordinal(near).isoformat() for near in (number, number - 1, number + 1) if 0 < near < 3_652_060]


class Finder:
    """Looks among the games numbered up to `last` that pass `may_be`. A game that has been `met` is passed over."""

    def __init__(
        self,
        archive: Archive,
        last: int,
        may_be: Callable[[int], bool] = lambda game: True,
        people: People | None = None,
    ) -> None:
        self.archive, self.last, self._may_be = archive, last, may_be
        self.people = people or People(archive)
        self.met: set[int] = set()
        self._found: dict[_Lookup, deque[int]] = {}
        self._outlines = lru_cache(256)(self._outline)

    def _outline(self, revision: Revision) -> Outline:
        return Outline(revision, Replay(revision.read()), self.people, filings.of(self.archive, revision.game))

    def outline_of(self, game: int) -> Outline:
        return self._outlines(revisions.current_in(self.archive, game))

    def compare(self, old: Revision, new: Outline) -> Likeness | None:
        """None if they are not for the same number of players."""
        stored = self._outlines(old)
        return Likeness(stored, new) if stored.game.rules.sides == new.game.rules.sides else None

    def history(self, game: int) -> list[Revision]:
        return revisions.history(self.archive, game)

    def with_keys(self, keys: Iterable[int], after: int, up_to: int) -> list[int]:
        """The latest games with any of these lookup keys, met or not."""
        query = "SELECT game FROM clue WHERE clue = ? AND game > ? AND game <= ? ORDER BY game DESC LIMIT ?"
        rows = (row for key in keys for row in self.archive.execute(query, (key, after, up_to, _MOST_CANDIDATES)))
        return list(dict.fromkeys(game for (game,) in rows))

    def _unmet(self, lookups: Iterable[_Lookup]) -> Iterator[int]:
        return _once_each(game for lookup in lookups if self.last for game in self._first_unmet(lookup))

    def _first_unmet(self, lookup: _Lookup) -> list[int]:
        if (games := self._found.get(lookup)) is None:
            found = {game for (game,) in self.archive.execute(*lookup) if game <= self.last and self._may_be(game)}
            games = deque(sorted(found))
            # A short list is as quickly found again, and keeping them all would make memory grow with the source.
            if len(games) > _MOST_CANDIDATES:
                self._found[lookup] = games
        while games and games[0] in self.met:
            games.popleft()
        return list(islice((game for game in games if game not in self.met), _MOST_CANDIDATES))

    def by_keys(self, keys: Iterable[int]) -> Iterator[int]:
        """Withdrawn games and earlier revisions have lookup keys too."""
        return self._unmet(("SELECT game FROM clue WHERE clue = ?", (key,)) for key in keys)

    def _entrants(self, new: Outline) -> Iterator[tuple[str, tuple[object, ...], int | None]]:
        """For each of its members and teams: a condition on `seat` with its parameters, and their points."""
        for side in new.game.rules.sides:
            members = (new.members[seat] for seat in side if seat in new.members)
            for spellings in filter(None, (self.people.spellings_of([member]) for member in members)):
                yield f"spelling IN ({', '.join(map(str, spellings))})", (), new.points.get(side)
            if team := new.line_up.teams.get(side):
                yield "team_key = ?", (team,), new.points.get(side)

    def _lookups(self, new: Outline) -> Iterator[_Lookup]:
        """The likeliest first. Games with cards are told apart by them, so they seek only games with none."""
        start = "SELECT game FROM seat JOIN game USING (game) WHERE " + ("NOT has_cards AND " if new.cards else "")
        entrants, days = list(self._entrants(new)), _days_around(new.day) if new.day else []
        for who, values, points in entrants:
            if points is not None and days:
                yield f"{start}{who} AND record_day = ? AND points_for = ?", (*values, new.day, points)
            undated = "AND record_day IS NULL" if days else ""
            yield f"{start}{who} {undated} AND points_for IS ?", (*values, points)
        for who, values, _ in entrants:
            yield from ((f"{start}{who} AND record_day = ?", (*values, day)) for day in days)
            yield f"{start}{who} AND record_day IS NULL AND points_for IS NULL", values
        if days and new.points and len(new.members) < len(new.game.players):
            yield f"{start}day = ? AND +points_for = ?", (new.day, min(new.points.values()))

    def near(self, new: Outline) -> Iterator[int]:
        """The games with its cards or id, and those of its players on about its night."""
        by_keys = self.by_keys([*new.cards, *lookup_keys.id_keys(new.game)])
        return _once_each(chain(by_keys, self._unmet(self._lookups(new))))

    def of_its_players(self, new: Outline, among: set[int]) -> list[int]:
        """Some of `among` with one of its players, on any night: those with the same points first."""
        found: dict[int, None] = {}
        for same_points in (True, False):
            for who, values, points in self._entrants(new) if among else ():
                condition = "points_for IS ?" if same_points else "record_day IS ?"
                last = points if same_points else new.day or None
                rows = self.archive.execute(f"SELECT game FROM seat WHERE {who} AND {condition}", (*values, last))
                unmet = (game for (game,) in rows if game in among and game not in self.met)
                found |= dict.fromkeys(islice(unmet, _MOST_CANDIDATES))
        return list(found)

    def counting(self, games: Iterable[int], new: Outline) -> Iterator[Likeness]:
        """The newcomer beside the current record of each of these games that is not withdrawn."""
        for history in filter(None, map(self.history, games)):
            is_at_tables = new.revision.is_from_a_table and history[0].is_from_a_table
            if not revisions.withdrawal_of(history) and not is_at_tables:
                yield from filter(None, [self.compare(revisions.current_of(history), new)])

    def lookalikes(self, new: Outline) -> list[Likeness]:
        return closest([two for two in self.counting(self.near(new), new) if two.reason])


def closest(alike: list[Likeness]) -> list[Likeness]:
    """The closest of the newcomer's own kind; or else all, as a game can overlap each of its players' tallies."""
    of_its_kind = [two for two in alike if two.is_same_kind]
    if of_its_kind:
        return [min(of_its_kind, key=lambda two: (two.differences, two.is_next_day, two.names.differing))]
    return alike[:1] if alike and alike[0].new.game.kind != "game" else alike


def _once_each(games: Iterable[int]) -> Iterator[int]:
    seen = set()
    for game in games:
        if game not in seen:
            seen.add(game)
            yield game
