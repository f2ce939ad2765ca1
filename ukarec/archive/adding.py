"""Add games to an archive, each only once, and remove them."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple

from ukarec.archive import derived, people, revisions
from ukarec.archive.clues import Clues, clues_of
from ukarec.archive.database import Archive
from ukarec.archive.likeness import Comparison, Verdict, is_an_export
from ukarec.archive.revisions import COPY, Revision
from ukarec.checked import Checked, check
from ukarec.formats.entry import ReadOptions
from ukarec.replayer.game import Replay

ADDED, REVISED, KEPT_ASIDE, KNOWN = "added", "revised", "kept_aside", "known"
# Bounds on the work for one game, which only a heap of games with the same players and no date or cards reaches.
_MOST_CANDIDATES = 24
_MOST_WAITING = 500


class Outcome(NamedTuple):
    """What became of a game. `resembles` is a game that it may be a copy of, when both were kept."""

    action: str
    game: int
    checked: Checked
    resembles: int | None = None
    #: It is known, but as a revision that a later one has replaced.
    outdated: bool = False


class _Newcomer(NamedTuple):
    checked: Checked
    replay: Replay
    revision: Revision
    clues: Clues


def _origin_of(path: str) -> str:
    """Short digests of where a file is and of what it holds. Nothing shows that a pipe has been read before."""
    if path == "-" or not os.path.isfile(path):
        return f"{os.urandom(6).hex()} {os.urandom(6).hex()}"
    with open(path, "rb") as file:
        # Its start and its size tell a file from another without reading a large one twice.
        content = sha256(file.read(1 << 20) + str(os.path.getsize(path)).encode()).hexdigest()
    return f"{revisions.digest_of(revisions.storable(os.path.realpath(path)))[:12]} {content[:12]}"


def _errors(replay: Replay) -> int:
    return sum(finding.severity == "error" for finding in replay.findings)


class Adder:
    """Give it each source's games with `add_source`, then call `finish`."""

    def __init__(self, archive: Archive, options: ReadOptions, report: Callable[[Outcome], None]) -> None:
        derived.bring_up_to_date(archive)
        self.archive, self.options, self._report = archive, options, report
        self.tally: Counter[str] = Counter()
        self._deriver = derived.Deriver(archive)
        self._now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        self.last_game: int = archive.setting("last_game", 0)
        self._seal, self._at_first = 0, self.last_game
        self.begin_source()

    def begin_source(self) -> None:
        #: Games above this number came from the source being read, and those `_met` were found in it again.
        self._before = self.last_game
        self._met: set[int] = set()
        self._met_up_to: dict[int, int] = {}
        self._waiting: list[_Newcomer] = []
        self._aliases = people.alias_keys(self.archive)

    def add_source(self, games: Iterable[Checked]) -> None:
        """Two rows of one source are two games unless their cards or ids say otherwise."""
        self.begin_source()
        source, origin = None, ""
        for checked in games:
            assert checked.replay
            if checked.entry.source != source:
                source, origin = checked.entry.source, _origin_of(checked.entry.source)
            revision = revisions.unnumbered(checked, self._now, origin, self.options.force_rules)
            self._take(_Newcomer(checked, checked.replay, revision, clues_of(checked.replay, self._aliases)))
            if len(self._waiting) > _MOST_WAITING:
                self._make_room()
        self._settle(self._waiting, whole_source=self.options.pick is None)

    def finish(self) -> None:
        if self.tally.keys() - {KNOWN}:
            self._deriver.finish()
            self.archive.set("last_game", self.last_game)
            self.archive.reseal(self._seal)

    def _with_clue(self, clue: int, after: int, up_to: int, most: int) -> list[int]:
        query = "SELECT game FROM clue WHERE clue = ? AND game > ? AND game <= ? LIMIT ?"
        return [game for (game,) in self.archive.execute(query, (clue, after, up_to, most))]

    def _unmet(self, clue: int) -> list[int]:
        """Earlier games with exactly this result that the source has not yet accounted for."""
        games = self._with_clue(clue, self._met_up_to.get(clue, 0), self._before, _MOST_CANDIDATES)
        while games and games[0] in self._met:
            self._met_up_to[clue] = games.pop(0)
        return [game for game in games if game not in self._met]

    def _closely_like(self, new: _Newcomer, up_to: int) -> list[int]:
        sure = Counter(game for clue in new.clues.sure for game in self._with_clue(clue, 0, up_to, _MOST_CANDIDATES))
        exact = [game for clue in new.clues.exact for game in self._unmet(clue)]
        return [game for game, _ in sure.most_common()] + exact

    def _loosely_like(self, new: _Newcomer) -> list[int]:
        found = [self._with_clue(clue, 0, self._before, _MOST_CANDIDATES + 1) for clue in new.clues.loose]
        return [game for games in found if len(games) <= _MOST_CANDIDATES for game in games if game not in self._met]

    @cached_property
    def _sheets(self) -> dict[str, list[tuple[int, int]]]:
        """For the path of each sheet added by an earlier command, its games' places in it and their numbers."""
        sheets = defaultdict(list)
        query = "SELECT origin, source_game, game FROM revision WHERE format = 'sheet' AND game <= ? ORDER BY added"
        for origin, place, game in self.archive.execute(query, (self._at_first,)):
            sheets[str(origin).partition(" ")[0]].append((place, game))
        return sheets

    def _earlier_rows(self, new: _Newcomer) -> list[tuple[int, int]]:
        return self._sheets.get(new.revision.origin.split()[0], []) if new.revision.format == "sheet" else []

    def _take(self, new: _Newcomer) -> None:
        clues = new.clues
        sought = clues.sure + clues.exact + clues.loose
        query = f"SELECT 1 FROM clue WHERE clue IN (?{', ?' * (len(sought) - 1)}) LIMIT 1"
        if not self._earlier_rows(new) and not self.archive.execute(query, sought).fetchone():
            return self._add(new)
        same, resembles = self._find(new, self._closely_like(new, self.last_game))
        if same:
            return self._merge(new, same)
        if self._earlier_rows(new) or self._loosely_like(new):
            # It may be an edited row, but the rows still to come have first claim on the games that they match.
            return self._waiting.append(new)
        self._add(new, resembles or self._twin(new))

    def _twin(self, new: _Newcomer) -> int | None:
        """A game of this source that nothing tells from the new one."""
        games = self._with_clue(new.clues.exact[0], self._before, self.last_game, 1) or self._with_clue(
            new.clues.exact[0], 0, self._before, 1
        )
        return self._find(new, games)[1]

    def _make_room(self) -> None:
        """Only the likeliest corrections go on waiting for the end of the source."""
        others: list[_Newcomer] = []
        waiting, self._waiting = self._waiting, []
        for new in waiting:
            stays = len(self._waiting) < _MOST_WAITING // 2 and self._loosely_like(new)
            (self._waiting if stays else others).append(new)
        self._settle(others, whole_source=False)

    def _settle(self, waiting: list[_Newcomer], whole_source: bool) -> None:
        came_again = whole_source and bool(self._met)
        # No clue survives a corrected date or name, so a row is also compared with those gone from its sheet.
        gone = [row for new in waiting[:1] for row in self._earlier_rows(new) if row[1] not in self._met]
        in_place = dict(gone)
        anywhere = [game for _, game in gone] if came_again and len(gone) <= _MOST_CANDIDATES else []
        for new in waiting:
            replaced = [in_place.get(new.revision.source_game), *anywhere]
            unmet = [game for game in replaced if game and game not in self._met]
            candidates = self._closely_like(new, self.last_game) + self._loosely_like(new) + unmet
            same, resembles = self._find(new, candidates, came_again)
            if same:
                self._merge(new, same)
            else:
                self._add(new, resembles or self._twin(new))

    def _compare(self, old: Revision, new: _Newcomer, by_old_rules: bool = False) -> tuple[Replay, Comparison]:
        before, after, entry = Replay(old.read()), new.replay, new.checked.entry
        rules = before.game.rules
        # Rules that were only assumed, or that a format could not express, are no evidence against the stored ones.
        assumed = not entry.states_rules and self.options.rules is None
        foreign = entry.format == "egn" != old.format and not self.options.force_rules
        if (
            (by_old_rules or assumed or foreign)
            and rules != after.game.rules
            and rules.players == after.game.rules.players
        ):
            after = Replay(after.game.model_copy(update={"rules": rules}))
        return before, Comparison(before, after, self._aliases)

    def _find(
        self, new: _Newcomer, candidates: list[int], came_again: bool = False
    ) -> tuple[list[Revision] | None, int | None]:
        """The history of the game that this is a copy of; or else a game that it might be a copy of."""
        resembles = None
        path, content = new.revision.origin.split()
        for game in dict.fromkeys(candidates):
            history = revisions.history(self.archive, game)
            side_by_side = game > self._before or game in self._met
            for old in reversed(history):
                if old.record == new.revision.record and new.clues.sure:
                    return history, None
                same_file = old.origin.startswith(path) or old.origin.endswith(content)
                verdict = self._compare(old, new, by_old_rules=True)[1].verdict(same_file, came_again, side_by_side)
                if verdict is Verdict.SAME:
                    return history, None
                if verdict is Verdict.DOUBTFUL:
                    resembles = resembles or game
        return None, resembles

    def _action_for(self, new: _Newcomer, history: list[Revision]) -> str:
        current = revisions.current_of(history)
        if any(old.record == new.revision.record for old in history):
            mends_a_slip = current.record == new.revision.record and self._mends_a_slip(new, current)
            return (
                REVISED
                if mends_a_slip and all(old.source_text != new.revision.source_text for old in history)
                else KNOWN
            )
        before, change = self._compare(current, new)
        for earlier in (self._compare(old, new)[1] for old in history if old is not current):
            if not (
                earlier.changes_the_game or earlier.changes_the_rules or earlier.changes_remarks or earlier.loses_play
            ):
                return KNOWN
        if new.revision.format != current.format and is_an_export(before.game, new.replay, new.revision.format):
            return KNOWN
        if change.changes_the_game:
            return KEPT_ASIDE if change.is_much_poorer else REVISED
        if change.loses_play:
            # Taking out a hand that was written twice is a correction too, but cutting a game short is not.
            if _errors(new.replay) < _errors(before) and new.replay.finished and not change.is_much_poorer:
                return REVISED
            return KEPT_ASIDE if change.changes_remarks else KNOWN
        if change.changes_the_rules:
            return REVISED
        if change.changes_remarks:
            return KEPT_ASIDE if change.loses_anything else REVISED
        retitled = change.changes_the_title and current.origin.split()[0] == new.revision.origin.split()[0]
        return REVISED if retitled else KNOWN

    @staticmethod
    def _mends_a_slip(new: _Newcomer, current: Revision) -> bool:
        """A sheet's row can be put right without changing the game that was read from it."""
        return new.revision.format == current.format and len(new.checked.entry.findings) < len(current.entry().findings)

    def _merge(self, new: _Newcomer, history: list[Revision]) -> None:
        game, action = history[0].game, self._action_for(new, history)
        self._met.add(game)
        revision = new.revision._replace(game=game, number=history[-1].number + 1)
        if action == REVISED:
            self._seal += revisions.store(self.archive, revision)
            self._deriver.drop(game)
            self._deriver.store(game, new.checked, new.clues.stored)
        elif action == KEPT_ASIDE:
            self._seal += revisions.store(self.archive, revision._replace(kind=COPY))
            self._deriver.store_clues(game, new.clues.stored)
        copies = [old for old in history if old.record == revision.record and old.kind != COPY]
        outdated = action == KNOWN and bool(copies) and revisions.current_of(history) not in copies
        self._done(Outcome(action, game, new.checked, outdated=outdated))

    def _add(self, new: _Newcomer, resembles: int | None = None) -> None:
        self.last_game += 1
        self._seal += revisions.store(self.archive, Revision(self.last_game, 1, *new.revision[2:]))
        self._deriver.store(self.last_game, new.checked, new.clues.stored)
        self._done(Outcome(ADDED, self.last_game, new.checked, resembles))

    def _done(self, outcome: Outcome) -> None:
        self.tally[outcome.action] += 1
        self._report(outcome)

    def restore(self, history: list[Revision], keep_number: bool) -> None:
        """Take in a game from a backup with its whole history, unless it is here already."""
        games = [check(revision.entry()) for revision in history]
        newcomers = [
            _Newcomer(checked, checked.replay, revision, clues_of(checked.replay, self._aliases))
            for checked, revision in zip(games, history, strict=True)
            if checked.replay
        ]
        current = newcomers[history.index(revisions.current_of(history))]
        for new in () if keep_number else newcomers:
            same, _ = self._find(new, self._closely_like(new, self._before))
            if same:
                for copy in newcomers:
                    self._merge(copy, revisions.history(self.archive, same[0].game))
                return
        self.last_game = history[0].game if keep_number else self.last_game + 1
        for new in newcomers:
            self._seal += revisions.store(self.archive, new.revision._replace(game=self.last_game))
            self._deriver.store_clues(self.last_game, new.clues.stored)
        self._deriver.store(self.last_game, current.checked, [])
        self._done(Outcome(ADDED, self.last_game, current.checked))

    def skip_to(self, number: int) -> None:
        """Never give out the numbers up to this one: they were of games since removed."""
        self.last_game = max(self.last_game, number)


def remove(archive: Archive, games: Iterable[int]) -> None:
    """Delete games with all their revisions. Their numbers are not used again."""
    deriver = derived.Deriver(archive)
    for game in games:
        for revision, digest in revisions.stored(archive, f"game = {game}"):
            # Removing a damaged game must work, whether its record or its digest was hit.
            archive.reseal(-int(digest if re.fullmatch("[0-9a-f]{64}", str(digest)) else revision.digest, 16))
        archive.execute("DELETE FROM revision WHERE game = ?", (game,))
        deriver.drop(game)
    archive.execute("DELETE FROM clue WHERE game NOT IN (SELECT game FROM game)")
    deriver.finish()
