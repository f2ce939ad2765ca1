"""Add games to an archive, from files, uploads, backups and other archives."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import groupby
from typing import NamedTuple

from ukarec.analysis.validation import Validation
from ukarec.app.club.sheet_mappings import remember_mapping
from ukarec.app.files import refuse_overwriting
from ukarec.app.games.changes import changing
from ukarec.app.importing.doubts import ImportQuestion, question_about
from ukarec.app.night.running import follow_restored_nights, running_night
from ukarec.app.notices import Notice, ignore
from ukarec.app.reading.batch import Batch
from ukarec.app.reading.sources import Input, open_source
from ukarec.archive import database, holding, revisions, sources
from ukarec.archive.adding import Adder, Outcome
from ukarec.archive.backup import unpacked
from ukarec.archive.backup_folder import Occasion
from ukarec.archive.connection import Archive
from ukarec.archive.header import main_file_of
from ukarec.archive.holding import Answer
from ukarec.archive.importing import Importer
from ukarec.archive.members import LAST_MEMBER
from ukarec.archive.people import People
from ukarec.archive.restoring import UNDO_NOTHING, Restored, Restorer, Undo, Undoing
from ukarec.archive.restoring_members import adopt_members
from ukarec.archive.sources import is_a_file
from ukarec.archive.upgrading import finish_upgrade
from ukarec.archive.windows import refuse_unfit_name
from ukarec.model.errors import Suggestion, UkarecError, counted, listed, quoted

_MOST_LISTED = 10
#: More input than this, which may be gzipped, is added to a working copy of the archive and not held in memory.
_LARGE_BYTES = 200_000
_CHANGED_SINCE = {
    Undo.WITHDRAWALS: "games withdrawn",
    Undo.CORRECTIONS: "games changed",
    Undo.NAMES: "joined names",
    Undo.SETTINGS: "the club's settings",
}


class Imported(NamedTuple):
    #: How many games met each action of `archive.adding`, such as ADDED.
    tally: Counter[str]
    unreadable: int
    #: Pairs of an odd spelling and the name it may stand for, of which at least one is new.
    likely_aliases: list[tuple[str, str]]
    #: One for each source that has games held, or lacks some of an earlier one's.
    questions: list[ImportQuestion]
    #: By kind, the byes and fixtures that were added, which are not in `tally`.
    unplayed: Counter[str]


class Loaded(NamedTuple):
    #: By the name of each backup or archive.
    restored: dict[str, Restored]
    questions: list[ImportQuestion]
    remarks: list[Notice]


def import_games(
    path: str,
    batch: Batch,
    on_outcome: Callable[[Outcome], None] = ignore,
    replace: bool = False,
    dry_run: bool = False,
    answer: Answer | None = None,
    totals: bool = True,
    asks_first: bool = False,
) -> Imported:
    """Add all of a batch's games to an archive, or none if anything is raised. The archive is made if need be.

    With `replace`, the games from each source become what it now says, and a backup undoes what was changed since.
    `answer` settles whatever would be held. A `dry_run` tells all and changes nothing. With `asks_first`, for a
    front end that asks before saving, what a source lacks includes whole nights that it used to have.
    """
    refuse_unfit_name(path)
    refuse_overwriting(path, [given.path for given in batch.inputs if given.data is None and not given.in_folder])
    batch.inputs = [given for given in batch.inputs if not _is_part_of(path, given)]
    if replace:
        _check_replaceable(batch)
    with receiving(path, batch, replace or answer is Answer.REPLACES, dry_run, totals) as archive:
        adder, last_member = Adder(archive, on_outcome), archive.number(LAST_MEMBER)
        loaded = load(adder, batch, Undoing(list(Undo) if replace else ()), replace, answer, asks_first)
        remembered = [
            name
            for name, mapping in batch.mappings.items()
            if batch.options.remembers and remember_mapping(archive, mapping, name)
        ]
        has_new_members = archive.number(LAST_MEMBER) > last_member
        likely = list(People(archive).likely_aliases(last_member)) if has_new_members else []
    for notice in [*remarks_on(adder), *loaded.remarks, *_remarks_on_backups(loaded.restored, replace)]:
        batch.notify(notice)
    if remembered and not dry_run:
        batch.notify(
            Notice(
                "How it was read is remembered for sheets with the same headings. Earlier ones stay as they are.",
                Suggestion("mappings"),
            )
        )
    return Imported(adder.tally, batch.unreadable, likely, loaded.questions, adder.unplayed)


def receiving(
    path: str, batch: Batch, replaces: bool, dry_run: bool, totals: bool = True
) -> AbstractContextManager[Archive]:
    """The archive to which a batch is to be added, or for a dry run one that keeps no change."""
    is_a_restore = any(given.is_archive_or_backup and not given.in_folder for given in batch.inputs)
    has_a_pipe = not all(is_a_file(given.path, given.data) for given in batch.inputs)
    is_large = has_a_pipe or sum(given.size for given in batch.inputs) > _LARGE_BYTES
    if dry_run:
        return database.trying(path, is_large or is_a_restore) if os.path.exists(path) else database.temporary()
    backup = Occasion.RESTORE if is_a_restore else Occasion.REPLACEMENT if replaces else None
    return changing(path, batch.notify, may_create=True, totals=totals or is_large, is_large=is_large, backup=backup)


def _check_replaceable(batch: Batch) -> None:
    if batch.options.pick is not None:
        raise UkarecError("Replacing follows the whole of a file, so it cannot be of one game. Pick none.")
    for given in batch.inputs:
        if not is_a_file(given.path, given.data) and not given.is_backup:
            raise UkarecError("Nothing shows which games came from a pipe, so none can be replaced. Name the file.")


def _some_of(games: list[int]) -> str:
    return listed(games if len(games) <= _MOST_LISTED else [*games[:_MOST_LISTED], "more"])


def remarks_on(adder: Adder) -> Iterator[Notice]:
    if adder.unplayed:
        kinds = listed(counted(count, kind) for kind, count in adder.unplayed.items())
        yield Notice(f"Kept, but not counted as games: {kinds}.")
    yield from (Notice(found.remark) for found in adder.keeper.namesakes)


def _remarks_on_backups(restored: dict[str, Restored], were_undone: bool) -> Iterator[Notice]:
    for name, one in restored.items():
        yield from (Notice(f"{name}: {remark}") for remark in one.remarks)
        if one.taken:
            yield Notice(f"Changed by what {name} has: {listed(_CHANGED_SINCE[kind] for kind in one.taken)}.")
        parts = []
        for kind in one.overruled:
            games = [changed.game for changed in one.games.get(kind, ())]
            parts.append(f"{_CHANGED_SINCE[kind]} ({_some_of(games)})" if games else _CHANGED_SINCE[kind])
        if parts and were_undone:
            yield Notice(f"Put back as in {name}: {listed(parts)}.")
        elif parts:
            yield Notice(f"Not as in {name}, and left so: {listed(parts)}.", Suggestion("go_back"))


class ListedSource(NamedTuple):
    source: str
    #: The games that it has now.
    games: list[int]
    #: When each different content of it was imported.
    imports: list[str]
    #: Tells it from another of the same name.
    key: str


def list_sources(archive: Archive) -> list[ListedSource]:
    times = defaultdict(list)
    for imported in sources.imports(archive):
        times[imported.source].append(imported.added)
    found = []
    for one in sources.every(archive):
        games = revisions.not_withdrawn(archive, revisions.standing_for(archive, one.games))
        found.append(ListedSource(one.name, games, times[one.key], one.key))
    return found


def source_named(archive: Archive, name: str) -> str:
    """The key of the one source with this key, path or file name."""
    known, keys = sources.every(archive), (name, sources.key_of(name, None))
    found = [one for one in known if one.key in keys]
    found = found or [one for one in known if name in (one.name, one.short_name)]
    if not found:
        raise UkarecError(f"{archive.name} has no source {quoted(name)}. `ukarec archive sources` lists them.")
    if len(found) > 1:
        choices = listed(f"{one.key} ({one.name})" for one in found[:_MOST_LISTED])
        raise UkarecError(f"Several sources are called {quoted(name)}. Give the key of one: {choices}.")
    return found[0].key


def _is_part_of(archive: str, given: Input) -> bool:
    """Closing any handle on a database drops this process's locks on it, so a folder's scan must not open it."""
    return given.data is None and main_file_of(given.path) == os.path.realpath(archive)


def load(
    adder: Adder,
    batch: Batch,
    undo: Undoing = UNDO_NOTHING,
    replace: bool = False,
    answer: Answer | None = None,
    asks_first: bool = False,
) -> Loaded:
    """Add a batch's games. Backups and archives among them are restored first, unless only some of one is wanted."""
    is_as_stored = batch.options.pick is None and not batch.options.force_rules
    stored = [given for given in batch.inputs if given.is_archive_or_backup]
    loaded = Loaded({}, [], [])
    for given in stored:
        if given.in_folder:
            what = "an archive" if given.is_archive else "a backup"
            batch.notice_skip(given.path, f"{what} is read only when it is named")
        elif is_as_stored:
            loaded.restored[given.path] = _restore(adder, given, undo)
        else:
            if given.is_archive:
                with database.snapshot(given.path, given.data) as other:
                    finish_upgrade(other)
                    adopt_members(adder.archive, other)
            continue
        batch.inputs.remove(given)
    if batch.inputs or all(given.in_folder for given in stored):
        adder.is_answered = answer is not None
        for importer in _import_each_source(adder, batch, replace):
            _follow_up(adder, importer, answer, loaded, asks_first)
    adder.finish()
    return loaded


def _follow_up(adder: Adder, importer: Importer, answer: Answer | None, loaded: Loaded, asks_first: bool) -> None:
    """Settle what an import holds or lacks if there is an answer, and otherwise note what to ask."""
    archive, held = adder.archive, importer.held
    resembled = {row.game for row in held.doubts}
    gone = [game for game in importer.gone if game not in resembled]
    dropped, gone = (gone, []) if asks_first else ([], gone)
    is_in_question = bool(held.doubts or dropped) or importer.may_lack_games
    if is_in_question and answer:
        holding.settle(adder, held, answer, dropped)
    elif is_in_question and not archive.temporary and (dropped or not importer.is_settled):
        lacking = sorted({*holding.lacking_from(archive, held), *dropped})
        if held.doubts or lacking:
            loaded.questions.append(question_about(archive, importer.name, held.doubts, lacking))
    if gone := revisions.not_withdrawn(archive, gone):
        said = f"No longer in {importer.name}, but still counted: game{'s' if gone[1:] else ''} {_some_of(gone)}."
        kept = Notice(f"{said} Only what came from this file is withdrawn, not what another file gave.")
        loaded.remarks.append(kept if importer.replaces else Notice(said, Suggestion("follow")))


@contextmanager
def _as_archive(given: Input) -> Iterator[Archive]:
    if given.is_archive:
        with database.snapshot(given.path, given.data) as archive:
            yield archive
    else:
        with open_source(given.path, given.data) as source, unpacked(source) as archive:
            yield archive


def _restore(adder: Adder, given: Input, undo: Undoing) -> Restored:
    was_running = running_night(adder.archive)
    with _as_archive(given) as backup:
        restored = Restorer(adder, backup, undo).restore()
    follow_restored_nights(adder.archive, was_running)
    return restored


def _import_each_source(adder: Adder, batch: Batch, replace: bool) -> Iterator[Importer]:
    # By identity, since a file that is named twice running is two sources.
    partly_read: set[int] = set()

    def readable() -> Iterator[tuple[int, bytes | None, Validation]]:
        for checked in batch:
            batch.notice_unread(checked)
            assert batch.current
            if checked.replay:
                yield id(batch.current), batch.current.data, checked
            elif id(batch.current) not in partly_read:
                partly_read.add(id(batch.current))
                if replace:
                    batch.notify(Notice(f"Some of {checked.entry.source} cannot be read, so it withdraws nothing."))

    for (source, data), group in groupby(readable(), lambda one: one[:2]):
        importer = None
        for *_, checked in group:
            importer = importer or Importer(adder, checked.entry.source, data, batch.options, replace)
            importer.take(checked)
        assert importer
        importer.finish(is_whole=source not in partly_read and batch.options.pick is None)
        yield importer
