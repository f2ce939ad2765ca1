"""Take in a backup or another archive. Where the two differ the later decision stands, unless it is to be undone."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from ukarec.analysis.validation import check
from ukarec.archive import decisions, doubts, histories, restoring_nights, revisions
from ukarec.archive.adding import HELD, Adder, Outcome
from ukarec.archive.club_text import club_text, set_club_text
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import DatedDecision, Kind
from ukarec.archive.finding import Finder
from ukarec.archive.holding import hold_lookalikes
from ukarec.archive.lookup_keys import record_key
from ukarec.archive.members import Members
from ukarec.archive.outlines import Outline
from ukarec.archive.restoring_members import adopt_events, adopt_members, put_back_members
from ukarec.archive.revising import ADDED, KEPT_ASIDE, KNOWN, REVISED, WITHDRAWN, action_for
from ukarec.archive.revisions import COPY, MERGED, REVISION, Revision
from ukarec.archive.upgrading import finish_upgrade, upgrade_notes
from ukarec.model.errors import listed
from ukarec.replayer.game import Replay

_NO_GAMES = (
    "This backup holds no finished games. If it is a copy of a file that an earlier release had open, they may be in "
    "the file ending in -wal beside the original. Open the original with this release, and take a backup there."
)


class Undo(StrEnum):
    """The kinds of change made since a backup that a restore can undo."""

    WITHDRAWALS = "withdrawals"
    CORRECTIONS = "corrections"
    NAMES = "names"
    SETTINGS = "settings"


class Undoing(NamedTuple):
    kinds: Collection[Undo] = ()
    #: The games to leave as they are all the same.
    spared: Collection[int] = ()


UNDO_NOTHING = Undoing()


class ChangedGame(NamedTuple):
    """A game that was changed after the backup. A record is None where the game does not count."""

    game: int
    here: Revision | None
    in_backup: Revision | None


@dataclass
class Restored:
    """What came of a restore, besides the outcome for each game."""

    #: What the user should know, in sentences.
    remarks: list[str] = field(default_factory=list)
    #: NAMES and SETTINGS, if the backup's later decisions changed those that were here.
    taken: list[Undo] = field(default_factory=list)
    #: These three are what the backup says, where a later decision says otherwise.
    games: dict[Undo, list[ChangedGame]] = field(default_factory=lambda: defaultdict(list))
    aliases: dict[str, str] | None = None
    settings: str | None = None

    @property
    def overruled(self) -> list[Undo]:
        others = {Undo.NAMES: self.aliases, Undo.SETTINGS: self.settings}
        return [kind for kind in Undo if self.games.get(kind) or others.get(kind) is not None]


def _counting(history: list[Revision]) -> Revision | None:
    return None if not history or revisions.withdrawal_of(history) else revisions.current_of(history)


def _record(revision: Revision | None) -> str | None:
    return revision.record if revision else None


def _removals(archive: Archive) -> dict[str, DatedDecision]:
    return {decision.subject: decision for decision in decisions.in_force(archive, Kind.REMOVED)}


def _identities(archive: Archive) -> dict[int, str]:
    return {first.game: histories.identity_of(first) for first, _ in revisions.stored(archive, "number = 1")}


def _twins(ours: dict[int, str], theirs: dict[int, str]) -> dict[int, int]:
    """By its number there, each game that both archives have from one and the same adding of it."""
    twins = {game: game for game, identity in theirs.items() if ours.get(game) == identity}
    unpaired = defaultdict(list)
    for game in sorted(ours.keys() - twins.keys(), reverse=True):
        unpaired[ours[game]].append(game)
    for game, identity in theirs.items():
        if game not in twins and unpaired.get(identity):
            twins[game] = unpaired[identity].pop()
    return twins


class Restorer:
    """Restores one backup. Into a new archive it does so exactly; elsewhere a game whose number is taken gets another.

    It erases nothing: a game that was removed in the backup is only withdrawn here.
    """

    def __init__(self, adder: Adder, backup: Archive, undo: Undoing) -> None:
        self._adder, self._keeper, self._archive = adder, adder.keeper, adder.archive
        self._backup, self._undo = backup, undo
        self._restored = Restored()
        finish_upgrade(backup)
        #: The games that the backup brings and that may be held, each with whether it was here before, but withdrawn.
        self._brought: dict[int, bool] = {}
        self._removed_here = _removals(self._archive)
        #: By its number in the backup, each game's number here.
        self._numbers: dict[int, int] = {}

    def restore(self) -> Restored:
        archive, backup = self._archive, self._backup
        ours = _identities(archive)
        twins = _twins(ours, _identities(backup)) if ours else {}
        our_aliases, our_settings = Members(archive).aliases(), club_text(archive)
        adopt_members(archive, backup)
        adopt_events(archive, backup)
        self._keeper.events.forget()
        self._keeper.is_restoring = True
        self._adopt_settings()
        finder = Finder(archive, self._keeper.last_game)
        finder.met.update(twins.values())
        self._withdraw_the_removed({game: ours[game] for game in ours.keys() - finder.met}, finder)
        self._number_games(twins, finder)
        self._adopt_filings()
        for history in revisions.all_histories(backup):
            self._restore_game(history, finder)
        self._undo_merges_in_a_circle()
        for row in doubts.rows(backup):
            if row.game in self._numbers and row.other in self._numbers:
                doubts.adopt(archive, self._numbers[row.game], self._numbers[row.other], row.reason, row.state)
        self._restore_nights()
        if ours and our_aliases != Members(archive).aliases():
            self._restored.taken.append(Undo.NAMES)
        if our_settings not in (None, club_text(archive)):
            self._restored.taken.append(Undo.SETTINGS)
        self._overrule_names_and_settings(are_one_club=bool(twins))
        if not self._numbers:
            self._restored.remarks.append(_NO_GAMES)
        if twins or not finder.last:
            self._keeper.skip_to(backup.number("last_game"))
        self._keeper.reconsider(ours.keys() if our_aliases != Members(archive).aliases() else ())
        # What the backup proposed of its own events stands, unless they have gained games here.
        self._keeper.finish(proposes_for_events=bool(ours))
        self._keeper.is_restoring = False
        self._hold_lookalikes(ours.keys() - finder.met)
        self._restored.remarks += upgrade_notes(backup)
        return self._restored

    def _adopt_filings(self) -> None:
        for theirs in decisions.of_kind(self._backup, Kind.FILING):
            if game := self._numbers.get(int(theirs.subject)):
                before = decisions.find(self._archive, Kind.FILING, str(game))
                decisions.adopt(self._archive, theirs._replace(subject=str(game)))
                if before != decisions.find(self._archive, Kind.FILING, str(game)):
                    self._keeper.derive_again(game)

    def _hold_lookalikes(self, only_here: set[int]) -> None:
        """Each archive may have been given its own record of one game."""
        if only_here:
            hold_lookalikes(self._adder, self._brought, only_here.__contains__)
        held = {row.other: row for row in doubts.unsettled(self._archive)}
        for game, is_back in self._brought.items():
            checked, row = self._keeper.checked(revisions.current_in(self._archive, game)), held.get(game)
            outcome = Outcome(HELD, game, checked, row.game, row.reason) if row else Outcome(ADDED, game, checked)
            self._adder.done(outcome._replace(is_restored=True, is_back=is_back))

    def _adopt_settings(self) -> None:
        archive = self._archive
        ours, theirs = decisions.find(archive, Kind.SETTINGS), decisions.find(self._backup, Kind.SETTINGS)
        if theirs is None:
            return
        # Settings made in a club with no games were only a way to get started.
        if ours and ours.made_in == archive.setting("id") != theirs.made_in and not self._keeper.last_game:
            decisions.store(archive, theirs)
        decisions.adopt(archive, theirs)

    def _restore_nights(self) -> None:
        if games := restoring_nights.adopt_decisions(self._keeper, self._backup, self._number_here):
            self._restored.remarks.append(
                "The club and the backup each scored the same tables in their own way. Whatever was still in play on "
                f"one and gave way to the other is kept among the withdrawn games, as No. {listed(games)}."
            )

    def _overrule_names_and_settings(self, are_one_club: bool) -> None:
        """Note where later decisions stand, or undo them. Another club's backup says nothing of what it lacks."""
        archive, restored = self._archive, self._restored
        ours, theirs = Members(archive).aliases(), Members(self._backup).aliases()
        if (aliases := theirs if are_one_club else ours | theirs) != ours:
            restored.aliases = aliases
            if Undo.NAMES in self._undo.kinds:
                put_back_members(archive, self._backup, only_its_own=not are_one_club)
        if (text := club_text(self._backup)) != club_text(archive) and (text or are_one_club):
            restored.settings = text or ""
            if Undo.SETTINGS in self._undo.kinds:
                set_club_text(archive, text)

    def _withdraw_the_removed(self, only_here: dict[int, str], finder: Finder) -> None:
        removed_there = _removals(self._backup)
        for game, identity in sorted(only_here.items()):
            if removal := removed_there.get(identity):
                finder.met.add(game)
                before = finder.history(game)
                after = self._keeper.rewrite(game, before, histories.with_removal(before, removal.decided))
                if after != before:
                    self._report(before, after, finder)

    def _removal_of(self, history: list[Revision]) -> DatedDecision | None:
        return self._removed_here.get(histories.identity_of(history[0])) if self._removed_here else None

    def _is_wanted_back(self, removal: DatedDecision) -> bool:
        """Whoever removed a game here, and then restores a backup that has it, can only want it back."""
        return removal.made_in == self._archive.setting("id") or Undo.WITHDRAWALS in self._undo.kinds

    def _number_games(self, twins: dict[int, int], finder: Finder) -> None:
        last = finder.last
        for history in revisions.all_histories(self._backup):
            theirs, removal = history[0].game, self._removal_of(history)
            game = twins.get(theirs)
            if game is None and finder.last and (removal is None or self._is_wanted_back(removal)):
                game = _added_separately(finder, history)
            if game is None and removal and removal.value == theirs <= finder.last:
                game = None if revisions.has_game(self._archive, theirs) else theirs
            if game is None:
                game = last = max(theirs, last + 1)
            if game <= finder.last:
                finder.met.add(game)
            self._numbers[theirs] = game

    def _number_here(self, theirs: int) -> int:
        """A game that the backup no longer has keeps its number if that names no other game here, or else gets 0."""
        if theirs in self._numbers:
            return self._numbers[theirs]
        history = revisions.history(self._archive, theirs)
        is_another = history and not decisions.find(self._backup, Kind.REMOVED, histories.identity_of(history[0]))
        return 0 if is_another else theirs

    def _restore_game(self, history: list[Revision], finder: Finder) -> None:
        game = self._numbers[history[0].game]
        theirs = [
            one._replace(source_game=self._number_here(one.source_game)) if one.kind == MERGED else one
            for one in history
        ]
        before = finder.history(game) if game <= finder.last else []
        removal = None if before else self._removal_of(theirs)
        if before:
            joined = _joined(finder, before, theirs)
        else:
            joined = histories.with_removal(theirs, removal.decided) if removal else theirs
        after = self._keeper.rewrite(game, before, joined)
        if _record(_counting(after)) != _record(_counting(theirs)):
            is_wanted_back = removal is not None and self._is_wanted_back(removal)
            after = self._overrule(after, theirs, is_wanted_back)
        self._report(before, after, finder)

    def _overrule(self, history: list[Revision], theirs: list[Revision], is_wanted_back: bool) -> list[Revision]:
        """Note that a later change stands, or undo it. Returns the game's history."""
        game, wanted, ending = history[0].game, _counting(theirs), revisions.withdrawal_of(history)
        kind = Undo.WITHDRAWALS if ending and ending.kind != MERGED else Undo.CORRECTIONS
        # The first record of a game that was added to each archive separately is no decision of anyone's.
        if wanted and not ending and wanted.number == 1 and histories.missing_from(history[:1], [wanted]):
            return history
        if not is_wanted_back:
            self._restored.games[kind].append(ChangedGame(game, _counting(history), wanted))
        if is_wanted_back or (kind in self._undo.kinds and game not in self._undo.spared):
            self._keeper.follow(history, wanted or revisions.withdrawal_of(theirs) or theirs[-1])
        return revisions.history(self._archive, game)

    def _report(self, before: list[Revision], after: list[Revision], finder: Finder) -> None:
        game, was, now = after[0].game, _counting(before), _counting(after)
        if was is None and now is None and not before:
            return
        if was is None and now and (finder.last or doubts.is_in_doubt(self._backup, game)):
            self._brought[game] = bool(before)
            return
        checked = self._keeper.checked(now or revisions.current_of(after))
        if was is None and now:
            outcome = Outcome(ADDED, game, checked)
        elif was and _record(was) != _record(now):
            outcome = Outcome(REVISED if now else WITHDRAWN, game, checked, before=check(was.entry()))
        else:
            outcome = Outcome(
                KEPT_ASIDE if len(after) > len(before) and after[-1].kind == COPY else KNOWN, game, checked
            )
        self._adder.done(outcome._replace(is_restored=True))

    def _undo_merges_in_a_circle(self) -> None:
        """If each archive merged one of two games into the other, neither would count. The earlier merge gives way."""
        ended = {history[0].game: history for history in revisions.withdrawn_histories(self._archive)}
        endings = filter(None, map(revisions.withdrawal_of, ended.values()))
        merged_into: dict[int, int] = {}
        for ending in sorted((one for one in endings if one.kind == MERGED), key=histories.time_order, reverse=True):
            kept = ending.source_game
            while kept in merged_into:
                kept = merged_into[kept]
            if kept == ending.game:
                self._keeper.follow(ended[kept], revisions.current_of(ended[kept]))
            else:
                merged_into[ending.game] = ending.source_game


def _outline(finder: Finder, revision: Revision) -> Outline:
    return Outline(revision, Replay(revision.read()), finder.people)


def _added_separately(finder: Finder, history: list[Revision]) -> int | None:
    """The game here that is proven to be this one, though each archive was given it on its own."""
    for revision in (one for one in history if one.kind in (REVISION, COPY)):
        new = _outline(finder, revision)
        for game in dict.fromkeys([*finder.by_keys([record_key(revision)]), *finder.near(new)]):
            for old in (old for old in finder.history(game) if old.source != restoring_nights.SET_ASIDE):
                is_a_copy = old.record == revision.record and old.content == revision.content != "-"
                if is_a_copy or old[3:] == revision[3:] or ((two := finder.compare(old, new)) and two.is_one_game()):
                    return game
    return None


def _joined(finder: Finder, ours: list[Revision], theirs: list[Revision]) -> list[Revision]:
    """If each archive was given the game on its own, the later first record is judged as any second copy is."""
    first, second = sorted((ours, theirs), key=lambda history: histories.time_order(history[0]))
    if histories.missing_from(first, second[:1]):
        copy, *rest = second
        until_then = [one for one in first if histories.time_order(one) < histories.time_order(copy)]
        action = action_for(_outline(finder, copy), until_then, finder)
        if action == KNOWN:
            second = rest
        elif action == KEPT_ASIDE or revisions.withdrawal_of(until_then):
            second = [copy._replace(kind=COPY), *rest]
    return histories.joined(first, second)
