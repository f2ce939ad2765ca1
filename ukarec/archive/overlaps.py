"""Which earlier sources an import overlaps, so that a row with a slip in it can still be taken for one of theirs."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from ukarec.archive import revisions, sources
from ukarec.archive.connection import Archive
from ukarec.archive.likeness import Likeness
from ukarec.archive.sources import StoredSource

#: So many results do not come again in the same rows by chance.
_TELLING_ROWS = 4


class Overlaps:
    """Give it every row with `count_row` before asking it anything. `earlier` is the source as last imported."""

    def __init__(self, archive: Archive, earlier: StoredSource) -> None:
        self._archive, self._earlier, self._earlier_games = archive, earlier, set(earlier.games)
        self.rows = 0
        #: By source, how many rows look like one of its games; equal one; or are one of its rows under another date.
        self._alike, self._equal, self._redated = Counter[str](), Counter[str](), Counter[str]()

    def _sources_of(self, games: Iterable[int]) -> set[str]:
        games = set(games)
        keys = sources.keys_of(self._archive, games)
        return keys if games.isdisjoint(self._earlier_games) else keys | {self._earlier.key}

    def count_row(self, equal: Iterable[int] = (), alike: Iterable[int] = (), in_same_row: Iterable[int] = ()) -> None:
        """Count a row by the games that it equals, resembles, and has the names, score and row number of."""
        self.rows += 1
        with_equal = self._sources_of(equal)
        with_alike = self._sources_of(alike) | with_equal
        self._equal.update(with_equal)
        self._alike.update(with_alike)
        self._redated.update(self._sources_of(in_same_row) - with_alike)

    @cached_property
    def sources(self) -> list[StoredSource]:
        """Those with half of this import's games, those half of whose games it has, and those that it redates."""
        found = (sources.find(self._archive, key) for key in sorted(self._alike.keys() | self._redated.keys()))
        return [
            one for one in found if 2 * self._alike[one.key] >= min(self.rows, len(one.games)) or self._redates(one)
        ]

    def _redates(self, source: StoredSource) -> bool:
        rows = self._redated[source.key]
        return 2 * rows > len(source.games) and (rows >= _TELLING_ROWS or source.key == self._earlier.key)

    def _repeats(self, source: StoredSource) -> bool:
        return 2 * (self._alike[source.key] + self._redated[source.key]) > len(source.games)

    def _games_of(self, chosen: Iterable[StoredSource]) -> set[int]:
        return revisions.standing_for(self._archive, (game for source in chosen for game in source.games))

    @cached_property
    def _overlapped(self) -> dict[int, int]:
        """For each of those sources' games, how many rows equal a game of its source."""
        weakest_first = sorted(self.sources, key=lambda source: self._equal[source.key])
        return {game: self._equal[one.key] for one in weakest_first for game in self._games_of([one])}

    @cached_property
    def repeated(self) -> set[int]:
        """The games of the sources of which this import is a new version, as it has most of them."""
        return self._games_of(filter(self._repeats, self.sources))

    @cached_property
    def _of_redated_sources(self) -> set[int]:
        return self._games_of(filter(self._redates, self.sources))

    @cached_property
    def _own(self) -> set[int]:
        return self._games_of([self._earlier])

    @property
    def games(self) -> set[int]:
        return self._own | self._overlapped.keys()

    def strength(self, game: int) -> int:
        """How much this import has in common with the game's source, or -1 if they do not overlap."""
        return self._overlapped.get(game, -1)

    def may_be_edited(self, two: Likeness) -> bool:
        """Whether the newcomer may be the old game with a slip. The more two sources share, the more may differ."""
        game = two.old_game
        if game in self._of_redated_sources:
            is_near_enough = True
        elif two.may_be_one_night:
            is_its_own_round = game in self._own and not (two.days_apart or two.is_another_round)
            is_near_enough = game in self._overlapped or is_its_own_round
        else:
            is_near_enough = game in self.repeated and not two.slips
        return is_near_enough and two.may_be_edited
