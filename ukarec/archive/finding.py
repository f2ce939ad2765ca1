"""Find the few stored games that a newcomer must be compared with."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import cached_property, lru_cache
from itertools import islice

from ukarec.archive import filings, lookup_keys, revisions
from ukarec.archive.connection import Archive
from ukarec.archive.likeness import Likeness
from ukarec.archive.line_ups import may_be_one_name
from ukarec.archive.members import Member
from ukarec.archive.outlines import Outline
from ukarec.archive.people import People, people_in
from ukarec.archive.revisions import Revision
from ukarec.model.names import name_key
from ukarec.replayer.game import Replay

#: A bound on the work for one lookup, which only a heap of games with the same players and night reaches.
_MOST_CANDIDATES = 24
#: Comparing each new name with many members is too slow for a crowd.
_MOST_MEMBERS_COMPARED = 500

#: A query for some games, and its parameters.
_Lookup = tuple[str, tuple[object, ...]]


def _days_around(day: str) -> list[str]:
    number = date.fromisoformat(day).toordinal()
    return [date.fromordinal(near).isoformat() for near in (number, number - 1, number + 1) if 0 < near < 3_652_060]


@lru_cache(maxsize=4096)
def _likeness_group(name: str) -> tuple[str, str]:
    """A slip is looked for only among names with the same initial and the same digits."""
    return name[:1], "".join(filter(str.isdigit, name))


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
        self.people = people or people_in(archive)
        self.met: set[int] = set()
        self._found = lru_cache(4096)(self._look_up)
        self._members_like = lru_cache(4096)(self._find_members_like)
        self._outlines = lru_cache(256)(self._outline)

    def among(self, games: set[int]) -> "Finder":
        """One that looks only among these, and passes over whatever this one has met."""
        finder = Finder(self.archive, self.last if games - self.met else 0, games.__contains__, self.people)
        finder.met = self.met
        return finder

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

    def is_withdrawn(self, game: int) -> bool:
        return not self.archive.value("SELECT 1 FROM game WHERE game = ?", game)

    def has_other_players(self, game: int, new: Outline) -> bool:
        """Whether most of their names differ. It saves replaying each table of a duplicate match for each other."""
        query = "SELECT spelling, name FROM seat JOIN spelling USING (spelling) WHERE game = ?"
        known, theirs = self.people.by_spelling, set()
        for spelling, name in self.archive.execute(query, (game,)):
            theirs.add(name_key(known[spelling].label if spelling in known else name))
        ours = set(new.line_up.players.values())
        return min(len(ours - theirs), len(theirs - ours)) > len(new.game.players) / 2

    def with_keys(self, keys: Iterable[int]) -> list[int]:
        """The latest games with any of these lookup keys, even if they are met or after `last`."""
        query = "SELECT game FROM clue WHERE clue = ? ORDER BY game DESC LIMIT ?"
        rows = (row for key in keys for row in self.archive.execute(query, (key, _MOST_CANDIDATES)))
        return list(dict.fromkeys(game for (game,) in rows))

    def _look_up(self, lookup: _Lookup) -> deque[int]:
        found = {game for (game,) in self.archive.execute(*lookup) if game <= self.last and self._may_be(game)}
        return deque(sorted(found))

    def _unmet(self, lookups: Iterable[_Lookup]) -> list[int]:
        """The first few of each lookup's games that have not been met."""
        if not self.last:
            return []
        found: list[int] = []
        for games in map(self._found, lookups):
            while games and games[0] in self.met:
                games.popleft()
            found += islice((game for game in games if game not in self.met), _MOST_CANDIDATES)
        return list(dict.fromkeys(found))

    def by_keys(self, keys: Iterable[int]) -> list[int]:
        """Withdrawn games and earlier revisions have lookup keys too."""
        return self._unmet(("SELECT game FROM clue WHERE clue = ?", (key,)) for key in keys)

    @cached_property
    def _members_by_group(self) -> dict[tuple[str, str], list[Member]]:
        groups = defaultdict(list)
        for member in self.people.members:
            groups[_likeness_group(name_key(member.name))].append(member)
        return groups

    def _find_members_like(self, name: str) -> list[Member]:
        members = self._members_by_group.get(_likeness_group(name), [])
        named = ((one, name_key(one.name)) for one in members if len(members) <= _MOST_MEMBERS_COMPARED)
        return [one for one, theirs in named if theirs != name and may_be_one_name(name, theirs)]

    def _entrants(self, new: Outline) -> Iterator[tuple[str, tuple[object, ...], int | None]]:
        """For each of its members and teams: a query for their games with its parameters, and their points.

        Games with cards are told apart by them, so they seek only games with none.
        """
        start = "SELECT game FROM seat JOIN game USING (game) WHERE " + ("NOT has_cards AND " if new.cards else "")
        for side in new.game.rules.sides:
            members = [new.members[seat] for seat in side if seat in new.members]
            members += [member for name in sorted(new.line_up.names_on(side)) for member in self._members_like(name)]
            for spellings in filter(None, (self.people.spellings_of([member]) for member in members)):
                yield f"{start}spelling IN ({', '.join(map(str, spellings))})", (), new.points.get(side)
            if team := new.line_up.teams.get(side):
                yield f"{start}team_key = ?", (team,), new.points.get(side)

    def _lookups_near(self, new: Outline) -> Iterator[_Lookup]:
        for query, values, points in self._entrants(new):
            if new.day:
                yield f"{query} AND record_day = ? AND points_for IS ?", (*values, new.day, points)
                yield from ((f"{query} AND record_day = ?", (*values, day)) for day in _days_around(new.day))
                yield f"{query} AND record_day IS NULL AND points_for IS ?", (*values, points)
            else:
                yield f"{query} AND points_for IS ?", (*values, points)
            yield f"{query} AND record_day IS NULL AND points_for IS NULL", values
        if new.day and new.game.kind == "bye":
            yield "SELECT game FROM game WHERE day = ? AND record_kind = 'bye'", (new.day,)
        elif new.day and new.points and len(new.members) < len(new.game.players):
            # One record may name only the teams, and the other only the players.
            query = "SELECT game FROM game JOIN seat USING (game) WHERE day = ? AND +points_for = ? AND has_cards <= ?"
            yield query, (new.day, min(new.points.values()), not new.cards)

    def near(self, new: Outline) -> list[int]:
        """The games with its cards or id, and those of its players on about its night."""
        if not self.last:
            return []
        return [*self.by_keys([*new.cards, *lookup_keys.id_keys(new.game)]), *self._unmet(self._lookups_near(new))]

    def of_its_players(self, new: Outline) -> list[int]:
        """Games of any night with one of its players, those with the same points first."""
        if not self.last:
            return []
        entrants = list(self._entrants(new))
        with_points = [(f"{query} AND points_for IS ?", (*values, points)) for query, values, points in entrants]
        return self._unmet([*with_points, *((query, values) for query, values, _ in entrants)])

    def beside(self, games: Iterable[int], new: Outline) -> list[Likeness]:
        """The newcomer beside each of these games' current records. No table's game is a copy of another table's."""
        histories = filter(None, map(self.history, dict.fromkeys(games)))
        others = (one for one in histories if not (new.revision.is_from_a_table and one[0].is_from_a_table))
        return list(filter(None, (self.compare(revisions.current_of(history), new) for history in others)))

    def counting(self, games: Iterable[int], new: Outline) -> list[Likeness]:
        """As `beside`, without the games that are withdrawn."""
        return self.beside((game for game in games if not self.is_withdrawn(game)), new)

    def lookalikes(self, new: Outline) -> list[Likeness]:
        return closest([two for two in self.counting(self.near(new), new) if two.reason])


def closest(alike: list[Likeness], strength: Callable[[int], int] = lambda game: 0) -> list[Likeness]:
    """The closest of the newcomer's own kind; or else, for a game, the closest tally or total of each player.

    `strength` is as in `Overlaps`. With no dates to go by, a game from a source with none may be alike by chance.
    """

    def rank(two: Likeness) -> tuple[object, ...]:
        is_by_chance = two.days_apart is None and strength(two.old_game) < 0
        return is_by_chance, two.distance[0], -strength(two.old_game), two.distance, two.old_game

    ranked = sorted(alike, key=rank)
    if of_its_kind := [two for two in ranked if two.is_same_kind]:
        return of_its_kind[:1]
    if not ranked or ranked[0].new.game.kind != "game":
        return ranked[:1]
    by_player: dict[frozenset[str], Likeness] = {}
    for two in ranked:
        by_player.setdefault(frozenset(two.old.line_up.players.values()), two)
    return list(by_player.values())


def fixture_among(alike: list[Likeness]) -> Likeness | None:
    """The fixture that a game fills, unless its result seems to be in already: the same players may be drawn twice."""
    if any(two.reason and two.has_same_score for two in alike):
        return None
    fixtures = [two for two in alike if two.fills_a_fixture]
    return min(fixtures, key=lambda two: (two.distance, two.old_game), default=None)
