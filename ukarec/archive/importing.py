"""Import one source, so that each game counts once and nothing that counts is changed without proof."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, tzinfo
from functools import cached_property
from pathlib import PureWindowsPath

from ukarec.analysis.validation import Validation
from ukarec.archive import filings, lookup_keys, revisions, sources
from ukarec.archive.adding import Adder, Outcome
from ukarec.archive.doubts import DoubtRow
from ukarec.archive.events import night_of
from ukarec.archive.finding import Finder, closest
from ukarec.archive.holding import HeldImport
from ukarec.archive.likeness import Likeness
from ukarec.archive.newcomers import Newcomer, Waiting
from ukarec.archive.outlines import Outline
from ukarec.archive.revising import KNOWN
from ukarec.archive.revisions import Revision
from ukarec.archive.sources import Import, StoredSource
from ukarec.formats.entry import ReadOptions

#: So many results do not come again in the same rows by chance.
_TELLING_ROWS = 4


class Importer:
    """Give it each of a source's games with `take`, then call `finish`.

    A game that is proven to be a stored one is merged at once. The rest wait until it is known which earlier sources
    this one overlaps, and are then added or held. With `replace`, the source's own games become what it now says.
    """

    def __init__(self, adder: Adder, name: str, data: bytes | None, options: ReadOptions, replace: bool) -> None:
        self._adder, self._archive, self._options, self.replaces = adder, adder.archive, options, replace
        self.name, self.origin = name, sources.origin_of(name, data)
        self._finder = Finder(self._archive, adder.keeper.last_game)
        self._earlier = sources.find(self._archive, self.origin.source)
        copied = sources.import_of(self._archive, self.origin.content)
        #: The sources that this is, or is a byte-for-byte copy of, and all the games that they list or gave.
        self._own_sources = {self.origin.source, *([copied.source] if copied else [])}
        self._own = {game for key in self._own_sources for game in self._games_of(key)}
        self._is_a_copy = copied is not None
        self._waiting = Waiting(self._newcomer)
        #: By row, the stored game that each became; that each has the players and score of; that each may copy.
        self._games: dict[int, int] = {}
        self._claims: dict[int, tuple[int, bool]] = {}
        self._twins: dict[int, int] = {}
        #: By source, how many rows match one of its games, and how many are its rows under another date.
        self._matching, self._redated = Counter[str](), Counter[str]()
        self._rows = self._unchanged = 0
        self._zone: tzinfo | None = None
        self._in_utc: list[int] = []
        #: The games that this source, or one that it overlaps, has on its nights and that it lacks.
        self.lacking: list[int] = []
        self.held = HeldImport(str(self.origin), name, [])
        #: The games that it had when last imported and has no longer, unless it is being used afresh.
        self.gone: list[int] = []

    def _games_of(self, key: str) -> set[int]:
        return {*sources.find(self._archive, key).games, *sources.games_from(self._archive, key)}

    def _newcomer(self, checked: Validation, revision: Revision) -> Newcomer:
        assert checked.replay
        outline = Outline(revision, checked.replay, self._finder.people)
        outline.has_default_rules = not revision.states_rules and self._options.rules is None
        outline.has_default_rules &= not self._options.force_rules
        return Newcomer(checked, outline)

    def take(self, checked: Validation) -> None:
        checked = self._without_doubt(checked)
        origin, finder = str(self.origin), self._finder
        new = self._newcomer(
            checked, revisions.unnumbered(checked, self._adder.keeper.now, origin, self._options.force_rules)
        )
        self._rows += 1
        self._note_zone(new)
        if not finder.last or not self._match_with_earlier(new):
            if self._waiting or (finder.last and not new.outline.cards):
                self._waiting.append(new)
            else:
                self._add(new, [])

    def _without_doubt(self, checked: Validation) -> Validation:
        """A reader's doubt becomes the archive's, unless the two rows have nothing to place them but their score."""
        entry, game = checked.entry, checked.entry.game
        raised = [one for one in entry.findings if one.code == "possible_duplicate"]
        if not (raised and game):
            return checked
        has_a_place = any(label is not None for label in (game.round, game.game_number, game.id))
        if not (has_a_place or raised[0].suggestion or "T" in (game.date or "")):
            return checked
        if twins := [int(one.about) for one in raised if one.about and one.about.isdigit()]:
            self._twins[entry.number] = min(twins)
        entry = replace(entry, findings=[one for one in entry.findings if one not in raised])
        return Validation(entry, checked.replay, [one for one in checked.findings if one.code != "possible_duplicate"])

    def _note_zone(self, new: Newcomer) -> None:
        if (date := new.outline.game.date) and (time := datetime.fromisoformat(date)).tzinfo:
            if time.utcoffset():
                self._zone = time.tzinfo
            else:
                self._in_utc.append(new.row)

    def _in_its_row(self, new: Newcomer) -> list[int]:
        """The game that this source last had there, unless another row has turned out to be it."""
        return [game for game in self._earlier.games[new.row - 1 : new.row] if game not in self._finder.met]

    def _stored_as_it_is(self, new: Newcomer) -> Iterator[tuple[list[Revision], bool]]:
        """Each game with a revision that is this very row, and whether that is beyond doubt."""
        revision, outline = new.revision, new.outline
        for game in [
            *self._in_its_row(new),
            *self._finder.by_keys(outline.cards or [lookup_keys.record_key(revision)]),
        ]:
            history = self._finder.history(game)
            for old in history:
                # The same bytes can be read under other rules or another order of dates.
                is_reread = (old.content, old.source_game) == (revision.content, new.row)
                is_reread &= old.source_text == revision.source_text and self._finder.compare(old, outline) is not None
                if is_reread or (old.record == revision.record and (outline.cards or game in self._own)):
                    yield history, bool(is_reread or outline.cards or outline.day or self._is_a_copy)

    def _match_with_earlier(self, new: Newcomer) -> bool:
        """Merge it if it is proven to be a game from before this import. Otherwise note what it is like."""
        finder = self._finder
        for history, is_sure in self._stored_as_it_is(new):
            self._unchanged += history[0].game in self._own
            self._meet(history)
            if is_sure:
                self._merge(new, history)
            else:
                self._claims[new.row] = history[0].game, True
            return is_sure
        alike = []
        for history in filter(
            None, map(finder.history, dict.fromkeys([*finder.near(new.outline), *self._in_its_row(new)]))
        ):
            two = finder.compare(revisions.current_of(history), new.outline)
            if two and two.is_one_game(is_same_source=history[0].game in self._own):
                self._unchanged += history[0].game in self._own
                self._meet(history)
                self._merge(new, history)
                return True
            if two and not revisions.withdrawal_of(history):
                alike.append(two)
        self._note_likeness(new, alike)
        if new.outline.cards and any(two.reason for two in alike) and not self._waiting:
            self._waiting.append(new)
            return True
        return False

    def _note_likeness(self, new: Newcomer, alike: list[Likeness]) -> None:
        finder = self._finder
        for two in closest([two for two in alike if two.reason or (two.may_be_edited and two.has_same_score)])[:1]:
            history = finder.history(game := two.old.revision.game)
            self._matching.update({old.file for old in history})
            # The surest pairs are made first, so that a row with a slip cannot take another row's game.
            if two.reason and two.is_same_kind and not two.differences:
                finder.met.add(game)
                self._claims[new.row] = game, False
        redated = finder.by_keys(lookup_keys.row_keys(new.outline.replay, new.row)) if not new.outline.cards else ()
        self._redated.update({old.file for game in redated for old in finder.history(game)})

    def _meet(self, history: list[Revision]) -> None:
        self._finder.met.add(history[0].game)
        self._matching.update({old.file for old in history})

    @cached_property
    def _overlapped(self) -> list[StoredSource]:
        """The sources that match half of this one, or half of which it matches; and any that it is but for its date."""
        found = []
        for key in self._matching.keys() | self._redated.keys():
            source = sources.find(self._archive, key)
            half = min(self._rows, len(source.games)) / 2
            least_redated = 1 if key in self._own_sources else _TELLING_ROWS
            if self._matching[key] >= half or (self._redated[key] > half and self._redated[key] >= least_redated):
                found.append(source)
        return found

    @cached_property
    def _of_overlapped(self) -> set[int]:
        return {game for source in self._overlapped for game in source.games}

    @cached_property
    def _replaced(self) -> set[int]:
        """The games that came from this file, under this path or under its name in another folder."""
        name = PureWindowsPath(self.name).name.casefold()
        moved = [source.key for source in self._overlapped if source.short_name.casefold() == name]
        games = (game for key in (self.origin.source, *moved) for game in sources.games_from(self._archive, key))
        return {game for game in games if game <= self._finder.last}

    def _settle(self, new: Newcomer) -> None:
        finder, outline = self._finder, new.outline
        claimed, is_identical = self._claims.get(new.row, (0, False))
        # An undated file that has lost most of its rows is being used afresh, and a result can come again by chance.
        if is_identical and (self.replaces or 2 * self._unchanged > len(self._earlier.games)):
            return self._merge(new, finder.history(claimed))
        alike = list(finder.counting([claimed], outline)) or closest(list(self._like(outline)))
        for two in (two for two in alike if two.is_same_kind):
            old = two.old.revision
            finder.met.add(old.game)
            is_corrected_in_place = two.is_same_place and self._unchanged and old.file == self.origin.source
            if is_corrected_in_place or (self.replaces and old.game in self._replaced):
                return self._merge(new, finder.history(old.game))
        reasons = [
            (two.old.revision.game, two.reason or ("edited" if two.is_about_one_night else "redated")) for two in alike
        ]
        return self._add(new, reasons if outline.game.kind != "fixture" else [])

    def _like(self, new: Outline) -> Iterator[Likeness]:
        """The games that it looks like, and those of this or an overlapped source that one slip would explain."""
        finder, related = self._finder, self._related
        for two in finder.counting(dict.fromkeys([*finder.near(new), *finder.of_its_players(new, related)]), new):
            game = two.old.revision.game
            is_of_this_night = game in related and two.is_about_one_night and not two.is_next_day
            is_related = game in self._of_overlapped or is_of_this_night or (self.replaces and game in self._replaced)
            if two.reason or (is_related and two.may_be_edited):
                yield two

    @cached_property
    def _related(self) -> set[int]:
        related = {*self._of_overlapped, *self._earlier.games, *(self._replaced if self.replaces else ())}
        return related - self._finder.met

    def _add(self, new: Newcomer, resembles: list[tuple[int, str]]) -> None:
        """Add it, unless its cards or id prove it to be an earlier game of this import."""
        finder, outline = self._finder, new.outline
        keys = [*outline.cards, *lookup_keys.id_keys(outline.game)]
        beside = (game for game in finder.with_keys(keys, 0, self._adder.keeper.last_game) if self._is_listed(game))
        for two in finder.counting(beside, outline):
            game = two.old.revision.game
            if two.is_one_game(is_same_import=True):
                self._games[new.row] = game
                return self._adder.merge(finder, new, finder.history(game))
            if two.reason == "cards" and not resembles:
                resembles = [(game, two.reason)]
        if not resembles and (twin := self._games.get(self._twins.get(new.row, 0))):
            resembles = [(twin, "result")]
        self._games[new.row] = game = self._adder.add(new, resembles)
        self.held.doubts.extend(DoubtRow(other, game, reason) for other, reason in resembles)
        return None

    def _is_listed(self, game: int) -> bool:
        return game > self._finder.last or game in self._finder.met

    def _merge(self, new: Newcomer, history: list[Revision]) -> None:
        self._games[new.row] = game = history[0].game
        follow = self.replaces and game in self._own
        kept = revisions.merged_into(self._archive, history)
        if kept and not (follow and revisions.withdrawal_of(kept)):
            # The secretary has said that they are one game, and which record stands.
            self._finder.met.add(kept[0].game)
            self._games[new.row] = kept[0].game
            self._adder.done(Outcome(KNOWN, kept[0].game, new.checked))
        else:
            self._adder.merge(self._finder, new, history, follow)

    def finish(self, is_whole: bool) -> None:
        """Unless all of the source was read, nothing is taken to be gone from it."""
        if self.replaces:
            self._own |= self._replaced
        for new in self._waiting.drain():
            self._settle(new)
        self._file_by_local_time()
        archive, met = self._archive, self._finder.met
        listed = [game for _, game in sorted(self._games.items())]
        if not is_whole:
            listed += [game for game in self._earlier.games if game not in met]
        elif self.replaces:
            for game in revisions.not_withdrawn(archive, self._replaced - met):
                self._adder.withdraw(game, self.name)
        if is_whole:
            self.lacking = sources.lacking(archive, self._of_overlapped, met.union(listed))
            self.gone = revisions.not_withdrawn(archive, set(self._earlier.games) - met) if self._unchanged else []
        sources.store(archive, StoredSource(self.origin.source, self.name, list(dict.fromkeys(listed))))
        if is_whole:
            sources.note_import(archive, self.origin.content, Import(self.origin.source, archive.now, self._rows))
        self._adder.finish()

    def _file_by_local_time(self) -> None:
        """A time in UTC is of the night that it was in the zone of the source's other times."""
        keeper = self._adder.keeper
        for game in (self._games[row] for row in self._in_utc if self._zone):
            record = revisions.current_in(self._archive, game).read()
            if game > self._finder.last and (day := night_of(record.date, self._zone)) != night_of(record.date):
                event = keeper.events.proposed_for(day, record.event or "")
                keeper.refile(game, filings.of(self._archive, game)._replace(event=event.key))
