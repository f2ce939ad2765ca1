"""Store what an import has found each newcomer to be, and tell of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ukarec.analysis.validation import Validation, check
from ukarec.archive import doubts, filings, revisions
from ukarec.archive.connection import Archive
from ukarec.archive.finding import Finder
from ukarec.archive.keeping import Keeper
from ukarec.archive.newcomers import Newcomer
from ukarec.archive.revising import ADDED, KEPT_ASIDE, KNOWN, REVISED, WITHDRAWN, action_for, action_to_follow
from ukarec.archive.revisions import COPY, Revision

HELD = "held"


class Outcome(NamedTuple):
    """What became of a game. One that is HELD `resembles` another, for a `reason` in `doubts.REASONS`."""

    action: str
    game: int
    checked: Validation
    resembles: int | None = None
    reason: str = ""
    #: It is known, but as a revision that a later one has replaced.
    outdated: bool = False
    #: The record that a revision replaces, or that was withdrawn.
    before: Validation | None = None
    #: It is known, but as a game that was withdrawn.
    stays_withdrawn: bool = False
    #: It is added by bringing back a game that was withdrawn.
    is_back: bool = False
    #: It is known, but was said to be a game from which it differs, and that record stands.
    is_overruled: bool = False
    #: It comes of restoring a backup, not of reading a source.
    is_restored: bool = False


class Adder:
    """Call `finish` after the last change. Byes and fixtures that are simply added are tallied apart."""

    def __init__(self, archive: Archive, report: Callable[[Outcome], None] = lambda outcome: None) -> None:
        self.archive, self.keeper, self._report = archive, Keeper(archive), report
        #: Whether what any held games are has been said already, so that they are told of only once that is done.
        self.is_answered = False
        self.tally: Counter[str] = Counter()
        #: By kind, the byes and fixtures that were added.
        self.unplayed: Counter[str] = Counter()

    def done(self, outcome: Outcome) -> None:
        """Count an outcome, and report it if it could change the standings."""
        game = outcome.checked.entry.game
        assert game
        if outcome.action == HELD and self.is_answered:
            return
        before = outcome.before and outcome.before.entry.game
        # A bye can be worth points, and a result that goes back to being a fixture leaves the standings.
        if game.was_played or (before and before.kind != "fixture") or outcome.action == HELD:
            self.tally[outcome.action] += 1
            self._report(outcome)
        elif outcome.action == ADDED:
            self.unplayed[game.kind] += 1
            if game.kind == "bye" and outcome.is_back:
                self._report(outcome)

    def add(self, new: Newcomer, resembles: Sequence[tuple[int, str]] = ()) -> int:
        """Store a new game, which is held if it `resembles` any: each is a number and a reason."""
        game = self.keeper.add(new.revision, new.checked)
        for other, reason in resembles:
            doubts.record(self.archive, other, game, reason)
        self.done(Outcome(HELD, game, new.checked, *resembles[0]) if resembles else Outcome(ADDED, game, new.checked))
        return game

    def merge(self, finder: Finder, new: Newcomer, history: list[Revision], follow: bool = False) -> None:
        """Take in a copy of a stored game. With `follow`, the game becomes what it says."""
        game, current = history[0].game, revisions.current_of(history)
        action = (action_to_follow if follow else action_for)(new.outline, history, finder)
        is_out = not follow and revisions.withdrawal_of(history) is not None
        if is_out and action == REVISED:
            action = KEPT_ASIDE
        before = check(current.entry()) if action == REVISED else None
        if before and (drawn := before.entry.game) and drawn.kind == "fixture":
            self.keeper.refile(game, filings.in_place_of(drawn, new.outline.game, filings.of(self.archive, game)))
        if action != KNOWN:
            self.keeper.follow(history, new.revision._replace(kind=COPY) if action == KEPT_ASIDE else new.revision)
        earlier = [old for old in history if old.record == new.revision.record and old.kind != COPY]
        outdated = action == KNOWN and bool(earlier) and current.record != new.revision.record
        self.done(Outcome(action, game, new.checked, None, "", outdated, before, is_out, is_back=action == ADDED))

    def withdraw(self, game: int, by: str) -> None:
        history = revisions.history(self.archive, game)
        self.keeper.withdraw(history, by)
        doubts.pass_on(self.archive, game)
        checked = check(revisions.current_of(history).entry())
        self.done(Outcome(WITHDRAWN, game, checked, before=checked))

    def finish(self) -> None:
        self.keeper.finish()
