"""Change the games that an archive holds. Each change is made whole or not at all."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from ukarec.app.games.browsing import game_number
from ukarec.app.games.editing import counting, keeping, withdraw_game
from ukarec.app.notices import Notice, Notify, ignore
from ukarec.archive import backup_folder, database
from ukarec.archive.backup_folder import Occasion
from ukarec.archive.connection import Archive
from ukarec.archive.doubts import DoubtRow
from ukarec.archive.selection import opened
from ukarec.archive.upgrading import upgrade_notes
from ukarec.model.errors import Suggestion, UkarecError, counted
from ukarec.stats.totals import keep_ready


def notify_of_held(pairs: list[DoubtRow], notify: Notify) -> None:
    if held := {row.other for row in pairs}:
        said = f"Now held as possible duplicates, and not counted: {counted(len(held), 'result')}."
        notify(Notice(said, Suggestion("list_doubts")))


def notify_of_upgrade(archive: Archive, notify: Notify) -> None:
    if notes := upgrade_notes(archive):
        said = f"{archive.name} is from an earlier release, which counted some things differently."
        notify(Notice(said, Suggestion("dismiss_upgrade")))
        for note in notes:
            notify(Notice(note))


def backup_trouble(path: str, interval: timedelta = backup_folder.ROUTINE_INTERVAL) -> str | None:
    """Make a routine backup if one is due. Returns why that failed, if it did."""
    try:
        backup_folder.back_up_if_due(path, interval)
    except UkarecError as error:
        return str(error)
    return None


def _back_up_first(path: str, occasion: Occasion, notify: Notify) -> None:
    """Before the lock is taken, so that no table waits for it. A new archive has nothing to lose."""
    if not os.path.exists(path) or not os.path.getsize(path):
        return
    backup_folder.refuse_to_change(path)
    with database.reading(path) as archive:
        if not any(archive.seals):
            return
    notify(Notice(f"Backed up first, to {backup_folder.back_up(path, occasion).path}."))


@contextmanager
def changing(
    path: str,
    notify: Notify = ignore,
    may_create: bool = False,
    totals: bool = True,
    patience: float = math.inf,
    is_large: bool = False,
    backup: Occasion | None = None,
) -> Iterator[Archive]:
    """The archive, locked for one change. Its facts are up to date afterwards.

    So are its stored totals, unless `totals` is false: that takes a pass over all the games, which is then left to
    whoever reads the standings. With `backup`, one is made first, or else nothing is changed.
    """
    if backup:
        _back_up_first(path, backup, notify)
    waiting = Notice(f"Waiting for another writer of {path}.")
    with database.writing(path, may_create, lambda: notify(waiting), patience, is_large) as archive:
        if archive.was_upgraded:
            notify_of_upgrade(archive, notify)
        yield archive
        if totals:
            keep_ready(archive)
    if trouble := backup_trouble(path):
        notify(Notice(f"The change is saved, but is not backed up. {trouble}"))


def remove_games(path: str, picks: Iterable[str], notify: Notify = ignore) -> list[int]:
    """Delete the games with these numbers or ids, and all their revisions. Returns their numbers."""
    with opened(path, briefly=True) as archive:
        games = sorted({game_number(archive, pick, notify) for pick in picks})
    with changing(path, notify, backup=Occasion.REMOVAL) as archive, keeping(archive) as keeper:
        keeper.remove(games)
    return games


def withdraw_games(path: str, games: Sequence[int], notify: Notify = ignore, patience: float = math.inf) -> None:
    with database.reading(path) as archive:
        for number in games:
            counting(archive, number)
    with changing(path, notify, patience=patience, backup=Occasion.WITHDRAWAL) as archive:
        for number in games:
            withdraw_game(archive, number)
