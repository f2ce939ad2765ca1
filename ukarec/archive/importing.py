"""Import one source, so that each game counts once and nothing that counts is changed without proof."""

from functools import cached_property
from itertools import chain
from pathlib import PureWindowsPath

from ukarec.analysis.validation import Validation
from ukarec.archive import doubts, lookup_keys, revisions, sources
from ukarec.archive.adding import Adder, Outcome
from ukarec.archive.doubts import DoubtRow
from ukarec.archive.finding import Finder, closest, fixture_among
from ukarec.archive.holding import HeldImport
from ukarec.archive.likeness import Likeness
from ukarec.archive.newcomers import Newcomer, Waiting, take_over_doubt
from ukarec.archive.outlines import Outline
from ukarec.archive.overlaps import Overlaps
from ukarec.archive.revising import KNOWN
from ukarec.archive.revisions import Revision
from ukarec.archive.sources import Import, StoredSource
from ukarec.archive.time_zones import SourceZone
from ukarec.formats.entry import ReadOptions


class Importer:
    """Give it each of a source's games with `take`, then call `finish`.

    A row that is proven to be a stored game is merged at once. The rest wait until it is known which earlier sources
    this one overlaps. Each is then paired with a game that it equals, or else with the closest that is left, and held;
    or it is added. With `replace`, the source's own games become what it now says.
    """

    def __init__(self, adder: Adder, name: str, data: bytes | None, options: ReadOptions, replace: bool) -> None:
        self._adder, self._archive, self._options, self.replaces = adder, adder.archive, options, replace
        self.name, self._origin = name, sources.origin_of(name, data)
        self._finder = Finder(self._archive, adder.keeper.last_game)
        self._earlier = sources.find(self._archive, self._origin.source)
        self._overlaps = Overlaps(self._archive, self._earlier)
        copied = sources.import_of(self._archive, self._origin.content)
        #: Whether these very bytes have been imported before.
        self._is_a_copy = copied is not None
        own_sources = {self._origin.source, copied.source if copied else self._origin.source}
        #: The games that those sources last listed; and these with all that they have ever given.
        self._listed = {game for key in own_sources for game in sources.find(self._archive, key).games}
        self._own = self._listed.union(*(sources.games_from(self._archive, key) for key in own_sources))
        self._has_unchanged_rows = False
        self._waiting = Waiting(self._newcomer)
        #: By row: the game that it is stored as.
        self._stored_as: dict[int, int] = {}
        #: By row: a game with the very same record, which is proof only if most of that game's source has come again.
        self._identical: dict[int, int] = {}
        #: By row: the games with its players, round and score, the closest first, and whether each has its date.
        self._equals: dict[int, list[tuple[int, bool]]] = {}
        #: By row: the games of its night with its players and score, but of another round.
        self._renumbered: dict[int, list[tuple[int, bool]]] = {}
        #: By row: an earlier row of which the reader says that it may be a copy.
        self._copy_of_row: dict[int, int] = {}
        self._zone = SourceZone()
        self.held = HeldImport(str(self._origin), name, [])
        #: The games that it had when last imported and has no longer, unless it is being used afresh.
        self.gone: list[int] = []

    def take(self, checked: Validation) -> None:
        checked, copied_row = take_over_doubt(checked)
        if copied_row:
            self._copy_of_row[checked.entry.number] = copied_row
        now = self._adder.keeper.now
        new = self._newcomer(checked, revisions.unnumbered(checked, now, str(self._origin), self._options.force_rules))
        self._zone.note(new.row, new.outline.game.date)
        if self._finder.last and self._take_if_identical(new):
            return
        alike = self._finder.beside([*self._finder.near(new.outline), *self._last_in_row(new)], new.outline)
        for two in alike:
            if two.is_one_game(is_same_source=two.old_game in self._own) and not two.fills_a_fixture:
                self._meet(new, two.old_game)
                self._merge(new, two.old_game)
                return
        alike = [two for two in alike if not self._finder.is_withdrawn(two.old_game)]
        self._note_resemblances(new, alike)
        # Cards tell a new game from any other at once. Games are numbered in the order of their rows.
        if self._waiting or alike or (self._finder.last and not new.outline.cards):
            self._waiting.append(new)
        else:
            self._add(new, [])

    def finish(self, is_whole: bool) -> None:
        """Unless all of the source was read, nothing is taken to be gone from it."""
        archive, met = self._archive, self._finder.met
        met.update(doubts.spoken_for(archive, self._stored_as.values()) - self._replaced)
        paired = self._pair_equals()
        for new in self._waiting.drain():
            self._settle(new, paired.get(new.row))
        self._zone.refile(self._adder.keeper, self._stored_as, self._finder.last)
        listed = [game for _, game in sorted(self._stored_as.items())]
        missing = [game for game in self._earlier.games if game not in met]
        if is_whole:
            self._account_for(missing)
            imported = Import(self._origin.source, archive.now, self._overlaps.rows)
            sources.note_import(archive, self._origin.content, imported)
        sources.store(archive, StoredSource(self._origin.source, self.name, listed if is_whole else listed + missing))
        self._adder.finish()

    @property
    def may_lack_games(self) -> bool:
        """Whether it is worth asking what an earlier source has that this one has not."""
        return self._overlaps.rows > 1 and bool(self._overlaps.sources)

    @property
    def is_settled(self) -> bool:
        """Whether there is nothing to ask of it, since it replaces its own games or has been imported before."""
        return not self.held.doubts and (self.replaces or self._is_a_copy)

    def _newcomer(self, checked: Validation, revision: Revision) -> Newcomer:
        assert checked.replay
        outline, options = Outline(revision, checked.replay, self._finder.people), self._options
        outline.has_default_rules = not (revision.states_rules or options.rules or options.force_rules)
        return Newcomer(checked, outline)

    # While the rows are read

    def _last_in_row(self, new: Newcomer) -> list[int]:
        """The game that this source last had in that row, unless another row has turned out to be it."""
        return [game for game in self._earlier.games[new.row - 1 : new.row] if game not in self._finder.met]

    def _take_if_identical(self, new: Newcomer) -> bool:
        """Whether it is a stored record itself: read from the same bytes, with cards, or given by this source."""
        finder, outline, revision = self._finder, new.outline, new.revision
        by_keys = finder.by_keys(outline.cards or [lookup_keys.record_key(revision)])
        for game in [*self._last_in_row(new), *sorted(by_keys, key=lambda game: game not in self._listed)]:
            history = finder.history(game)
            # The same bytes can be read under other rules or another order of dates.
            is_reread = any(_is_same_text(old, revision) and finder.compare(old, outline) for old in history)
            if not is_reread and all(old.record != revision.record for old in history):
                continue
            kept = revisions.merged_into(self._archive, history)
            if kept and kept[0].game in finder.met and not (is_reread or game in self._listed):
                continue
            if game in self._own or is_reread or outline.cards:
                self._meet(new, game)
                if outline.day or is_reread or outline.cards or self._is_a_copy:
                    self._merge(new, game)
                else:  # An undated file may be in use afresh, and a result can come again by chance.
                    self._identical[new.row] = game
                    self._waiting.append(new)
                return True
            if revisions.withdrawal_of(history) and not kept:
                self._identical.setdefault(new.row, game)
        return False

    def _meet(self, new: Newcomer, game: int) -> None:
        """Note that a row is this stored game, so that no other row can be."""
        games = {game, *revisions.standing_for(self._archive, [game])}
        # The game that a tally was merged into still has its other players' tallies to come.
        self._finder.met |= {game} if new.outline.game.kind in ("tally", "total") else games
        self._overlaps.count_row(equal=games)
        self._has_unchanged_rows |= game in self._own

    def _note_resemblances(self, new: Newcomer, alike: list[Likeness]) -> None:
        if renumbered := [(two.old_game, False) for two in alike if two.is_renumbered]:
            self._renumbered[new.row] = renumbered
        alike = sorted((two for two in alike if two.suggests_an_overlap), key=lambda two: two.distance)
        equals = [(two.old_game, two.days_apart == 0) for two in alike if two.is_same_kind and not two.slips]
        if equals:
            self._equals[new.row] = equals
        row_keys = [] if new.outline.cards else lookup_keys.row_keys(new.outline.replay, new.row)
        self._overlaps.count_row(dict(equals), (two.old_game for two in alike), self._finder.by_keys(row_keys))

    # When all have been read

    def _pair_equals(self) -> dict[int, int]:
        """Rows are first paired with equal games, then with renumbered ones, so that no slip takes another's game."""
        met, strength, paired = self._finder.met, self._overlaps.strength, {}
        for row, equals in chain(self._equals.items(), self._renumbered.items()):
            free = [game for game, is_same_day in equals if game not in met and (is_same_day or strength(game) >= 0)]
            if free and row not in paired:
                paired[row] = max(free, key=strength)
                met.add(paired[row])
        return paired

    def _settle(self, new: Newcomer, equal: int | None) -> None:
        finder, outline = self._finder, new.outline
        if identical := self._identical.get(new.row):
            (standing,) = revisions.standing_for(self._archive, [identical])
            if standing in self._overlaps.repeated or identical in self._replaced:
                return self._merge(new, identical)
            equal = equal or standing
        alike = finder.counting([equal] if equal else [], outline) or self._resembling(new)
        if fixture := fixture_among(alike):
            finder.met.add(fixture.old_game)
            return self._merge(new, fixture.old_game)
        # Nothing is held for or as a fixture, which is in no standings.
        alike = [two for two in alike if "fixture" not in two.kinds or two.old_game in self._replaced]
        alike = closest(alike, self._overlaps.strength)
        finder.met.update(two.old_game for two in alike if two.is_exclusive)
        if alike and alike[0].is_same_kind:
            game = alike[0].old_game
            if game in self._replaced or self._is_corrected_in_place(alike[0]):
                return self._merge(new, game, game in self._replaced)
        return self._add(new, [(two.old_game, _reason_for(two)) for two in alike])

    def _resembling(self, new: Newcomer) -> list[Likeness]:
        finder, outline, found = self._finder, new.outline, []
        games = [*finder.near(outline), *self._last_in_row(new)]
        if self._overlaps.sources or not outline.day:
            games += self._left_over.of_its_players(outline)
        for two in finder.counting(games, outline):
            is_replaced = two.old_game in self._replaced and (two.may_be_one_night or not two.slips)
            is_edited = self._overlaps.may_be_edited(two) or (is_replaced and two.may_be_edited)
            if two.reason or two.fills_a_fixture or is_edited:
                found.append(two)
        return found

    @cached_property
    def _left_over(self) -> Finder:
        """For the games of this source, and of those that it overlaps, that no row has been paired with."""
        return self._finder.among(self._overlaps.games)

    def _is_corrected_in_place(self, two: Likeness) -> bool:
        return self._has_unchanged_rows and two.is_same_place and two.old.revision.file == self._origin.source

    @cached_property
    def _replaced(self) -> set[int]:
        """With `replace`, the games from this file, under this path or under its name in another folder."""
        if not self.replaces:
            return set()
        name = PureWindowsPath(self.name).name.casefold()
        moved = [source.key for source in self._overlaps.sources if source.short_name.casefold() == name]
        games = sources.games_given_by(self._archive, {self._origin.source, *moved})
        return {game for game in games if game <= self._finder.last}

    def _account_for(self, missing: list[int]) -> None:
        archive, met = self._archive, self._finder.met
        for game in revisions.not_withdrawn(archive, self._replaced - met):
            self._adder.withdraw(game, self.name)
        if self._has_unchanged_rows:
            gone = revisions.not_withdrawn(archive, revisions.standing_for(archive, missing) - met)
            self.gone = [game for game in gone if not doubts.is_held(archive, game)]

    # Storing

    def _add(self, new: Newcomer, resembles: list[tuple[int, str]]) -> None:
        """Add it, unless its cards or id prove it to be an earlier game of this import."""
        finder, outline = self._finder, new.outline
        keyed = finder.with_keys([*outline.cards, *lookup_keys.id_keys(outline.game)])
        listed = (game for game in keyed if game > finder.last or game in finder.met)
        for two in finder.counting((game for game in listed if not finder.has_other_players(game, outline)), outline):
            if two.is_one_game(is_same_import=True):
                self._stored_as[new.row] = two.old_game
                return self._adder.merge(finder, new, finder.history(two.old_game))
            if two.reason == "cards" and not resembles:
                resembles = [(two.old_game, two.reason)]
        if not resembles and (copied := self._stored_as.get(self._copy_of_row.get(new.row, 0))):
            resembles = [(game, "result") for game in revisions.standing_for(self._archive, [copied])]
        self._stored_as[new.row] = game = self._adder.add(new, resembles)
        self.held.doubts.extend(DoubtRow(other, game, reason) for other, reason in resembles)
        return None

    def _merge(self, new: Newcomer, game: int, is_replaced: bool = False) -> None:
        self._stored_as[new.row], history = game, self._finder.history(game)
        ending = revisions.withdrawal_of(history)
        # A game that went only because this file lacked it comes back with its row.
        is_put_back = bool(ending and (ending.kind, ending.source) == (revisions.WITHDRAWN, self.name))
        follows = is_replaced or is_put_back or (self.replaces and game in self._own)
        kept = revisions.merged_into(self._archive, history)
        if kept and any(old.record == new.revision.record for old in kept):
            history = kept
        elif kept and not (follows and revisions.withdrawal_of(kept)):
            # The secretary has said that they are one game, and which record stands.
            two = self._finder.compare(revisions.current_of(kept), new.outline)
            is_overruled = bool(two and two.is_same_kind and two.slips)
            return self._adder.done(Outcome(KNOWN, kept[0].game, new.checked, is_overruled=is_overruled))
        return self._adder.merge(self._finder, new, history, follows)


def _is_same_text(old: Revision, new: Revision) -> bool:
    return (old.content, old.source_game, old.source_text) == (new.content, new.source_game, new.source_text)


def _reason_for(two: Likeness) -> str:
    if not two.is_same_kind:
        return two.reason or "overlap"
    return two.reason or ("edited" if two.may_be_one_night else "redated")
