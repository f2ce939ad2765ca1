"""List a club's backups, keep them coming, and restore one after finding what that would change."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, NamedTuple

from ukarec.analysis.validation import check
from ukarec.app.club.editing import SettingChange, changes_between, settings_in
from ukarec.app.games.changes import backup_trouble
from ukarec.app.games.differences import Difference, differences
from ukarec.app.games.lines import GameLine, line_of
from ukarec.app.importing.adding import load, receiving, remarks_on
from ukarec.app.importing.uploads import Plan
from ukarec.app.reading.batch import Batch
from ukarec.app.reading.sources import Input
from ukarec.app.standings.scope import day_text
from ukarec.archive import backup_folder, files, nights
from ukarec.archive.adding import Adder
from ukarec.archive.backup_folder import Backup, Contents
from ukarec.archive.club_text import club_text
from ukarec.archive.connection import Archive
from ukarec.archive.members import Members
from ukarec.archive.nights import ClubNight
from ukarec.archive.restoring import UNDO_NOTHING, ChangedGame, Undo, Undoing
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import counted

_MOST_SHOWN = 60
_SECONDS_BETWEEN_LOOKS, _SECONDS_AFTER_A_FAILURE = 5, 300


class ListedBackup(NamedTuple):
    backup: Backup
    #: None if it cannot be read.
    contents: Contents | None

    @property
    def holds(self) -> str:
        """Such as `72 games, up to 13 Mar 2026; 2 in play`."""
        if self.contents is None:
            return "cannot be read"
        games, last_day, in_play, withdrawn = self.contents
        parts = [counted(games, "game") + (f", up to {day_text(last_day)}" if last_day else "")]
        parts += [f"{count:,} {words}" for count, words in ((in_play, "in play"), (withdrawn, "withdrawn")) if count]
        return "; ".join(parts)

    def to_dict(self) -> dict[str, Any]:
        path, made, occasion = self.backup
        contents = self.contents._asdict() if self.contents else dict.fromkeys(Contents._fields)
        return {"file": str(path), "made": made.isoformat(timespec="seconds"), "occasion": occasion.value} | contents


def list_backups(path: str) -> list[ListedBackup]:
    """The newest first. The archive itself may be damaged or gone."""
    backups = backup_folder.backups_of(path)
    if not backups:
        files.check_header(path)
    return [ListedBackup(backup, backup_folder.contents_of(backup)) for backup in backups]


@contextmanager
def backing_up(path: str, on_trouble: Callable[[str], None]) -> Iterator[None]:
    """Make routine backups in a thread of their own while the block runs, and a last one when it ends."""
    stop = threading.Event()

    def keep_going() -> None:
        while not stop.is_set():
            if trouble := backup_trouble(path):
                on_trouble(trouble)
            stop.wait(_SECONDS_AFTER_A_FAILURE if trouble else _SECONDS_BETWEEN_LOOKS)

    thread = threading.Thread(target=keep_going, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        if trouble := backup_trouble(path, interval=timedelta(0)):
            on_trouble(trouble)


class GameToPutBack(NamedTuple):
    line: GameLine
    #: From the record that counts here to the backup's.
    differences: list[Difference]
    counts_here: bool
    counts_in_backup: bool


class SettingsDifference(NamedTuple):
    #: Empty if only the comments or the layout differ.
    changes: list[SettingChange]


@dataclass
class Restoration:
    """What a restore does, and then what it does besides if asked to undo each kind of later change."""

    games: Plan
    names: list[Difference]
    settings: SettingsDifference | None
    #: The nights that are new or further on, and how many more games are in play afterwards.
    nights: list[ClubNight]
    games_in_play: int

    undoable: list[Undo]
    #: By kind, how many games were changed later, and the first few of them.
    later_counts: dict[Undo, int]
    later_games: dict[Undo, list[GameToPutBack]]
    later_names: list[Difference]
    later_settings: SettingsDifference | None


class _ClubState(NamedTuple):
    aliases: dict[str, str]
    settings: str | None
    nights: list[ClubNight]
    games_in_play: int

    @classmethod
    def of(cls, archive: Archive) -> "_ClubState":
        club_nights = nights.latest(archive, None)
        return cls(Members(archive).aliases(), club_text(archive), club_nights, nights.games_in_play(archive))


def _name_changes(before: dict[str, str], after: dict[str, str] | None) -> list[Difference]:
    if after is None:
        return []
    changed = (spelling for spelling in sorted(before | after) if before.get(spelling) != after.get(spelling))
    return [Difference(spelling, before.get(spelling, ""), after.get(spelling, "")) for spelling in changed]


def _settings_change(before: str | None, after: str | None) -> SettingsDifference | None:
    if (before or "") == (after or ""):
        return None
    return SettingsDifference(changes_between(settings_in(before or ""), settings_in(after or "")))


def _to_put_back(changed: ChangedGame) -> GameToPutBack:
    game, here, in_backup = changed
    shown = here or in_backup
    assert shown
    found = differences(here.read(), in_backup.read()) if here and in_backup else []
    return GameToPutBack(line_of(check(shown.entry()), game), found, bool(here), bool(in_backup))


def restore_backup(path: str, given: Input, undo: Undoing = UNDO_NOTHING, dry_run: bool = False) -> Restoration:
    """Restore a backup or take in another archive; or with `dry_run`, only find what that would do."""
    plan, batch = Plan(), Batch([given], ReadOptions())
    with receiving(path, batch, replaces=False, dry_run=dry_run) as archive:
        before, adder = _ClubState.of(archive), Adder(archive, plan.note)
        later = load(adder, batch, undo).restored[given.path]
        after, plan.tally = _ClubState.of(archive), adder.tally
        plan.remarks += [notice.text for notice in remarks_on(adder)] + later.remarks
        # Still inside the change, so that settings which cannot be read are never stored.
        return Restoration(
            games=plan,
            names=_name_changes(before.aliases, after.aliases),
            settings=_settings_change(before.settings, after.settings),
            nights=[night for night in after.nights if night not in before.nights],
            games_in_play=max(0, after.games_in_play - before.games_in_play),
            undoable=later.overruled,
            later_counts={kind: len(games) for kind, games in later.games.items()},
            later_games={kind: list(map(_to_put_back, games[:_MOST_SHOWN])) for kind, games in later.games.items()},
            later_names=_name_changes(after.aliases, later.aliases),
            later_settings=_settings_change(after.settings, later.settings) if later.settings is not None else None,
        )
