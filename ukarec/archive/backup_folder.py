"""The backups that ukarec makes by itself: copies of an archive without its keys, in a folder beside it."""

import re
import shutil
import time
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from ukarec.archive import derived, files, keys, nights, revisions
from ukarec.archive.connection import Archive, explained, file_uri
from ukarec.archive.disk import DiskFull, is_disk_full, replace_file, sync_file, sync_folder
from ukarec.archive.header import BACKUP_NAME, backups_folder_of, is_automatic_backup
from ukarec.archive.layout import VERSION
from ukarec.archive.migration import migrate
from ukarec.model.errors import UkarecError

#: How many of the newest are kept, and how many days' first.
NEWEST_KEPT = DAYS_KEPT = 30
ROUTINE_INTERVAL = timedelta(hours=1)
_TIME_IN_NAME = "%Y-%m-%d_%H-%M-%S.%f"
_ABANDONED_AFTER_SECONDS = 24 * 3600


class Occasion(StrEnum):
    """Why a backup was made, as its file's name says it."""

    ROUTINE = "routine"
    NIGHT_END = "end-of-night"
    REMOVAL = "before-removing"
    WITHDRAWAL = "before-withdrawing"
    REPLACEMENT = "before-replacing"
    SETTINGS = "before-new-settings"
    RESTORE = "before-restoring"
    UPGRADE = "before-upgrading"

    @property
    def words(self) -> str:
        return self.value.replace("-", " ")


class Backup(NamedTuple):
    path: Path
    #: By this computer's clock.
    made: datetime
    occasion: Occasion

    @property
    def day(self) -> str:
        return self.made.date().isoformat()


class Contents(NamedTuple):
    games: int
    #: The day of the latest game.
    last_day: str | None
    games_in_play: int
    withdrawn: int


def backups_of(path: str) -> list[Backup]:
    """The newest first. Any other file in the folder is left alone."""
    found = []
    for file in backups_folder_of(path).glob("*.db"):
        if match := re.fullmatch(BACKUP_NAME, file.name):
            with suppress(ValueError):
                found.append(Backup(file, datetime.strptime(match[1], _TIME_IN_NAME), Occasion(match[2])))
    return sorted(found, key=lambda backup: backup.made, reverse=True)


def refuse_to_change(path: str) -> None:
    if is_automatic_backup(path):
        raise UkarecError(f"{path} is a backup, which is never changed. Restore it, or copy it to another folder.")


def _contents(archive: Archive) -> Contents:
    if derived.is_current(archive):
        games = archive.value(f"SELECT count(*) FROM game WHERE NOT {derived.UNPLAYED}")
    else:
        games = revisions.game_count(archive)
    # Every release has derived each game's date.
    last_day = archive.value("SELECT substr(max(date), 1, 10) FROM game") if games else None
    withdrawn = archive.value(f"SELECT count(*) FROM ({revisions.WITHDRAWN_GAMES})")
    return Contents(games, last_day, nights.games_in_play(archive), withdrawn)


def contents_of(backup: Backup) -> Contents | None:
    """None if it cannot be read."""
    with suppress(UkarecError, OSError, ValueError):
        with files.locked_for_reading(str(backup.path)) as archive:
            if archive.version == VERSION:
                return _contents(archive)
        with files.copied(str(backup.path)) as copy:
            migrate(copy)
            return _contents(copy)
    return None


def _write(copy: Archive, target: Path) -> None:
    """It has its name only once it is whole and on the disk, and is never more open to others than the archive."""
    part = target.with_name(f".{target.name}.part")
    try:
        part.touch(0o600)
        keys.delete_all(copy)
        with explained(str(target)):
            # This leaves out the freed pages too, where the keys were.
            copy.execute("VACUUM INTO ?", (file_uri(part, "mode=rw"),))
        with part.open("rb+") as file:
            sync_file(file.fileno())
        with suppress(OSError):  # A memory stick has no permissions.
            shutil.copymode(copy.name, part)
        replace_file(part, target)
        sync_folder(target.parent)
    finally:
        with suppress(OSError):
            part.unlink()


def _unused_time(path: str) -> datetime:
    """Within one tick of the clock, 16 ms on Windows, a backup would otherwise replace the one before it."""
    made, used = datetime.now(), {backup.made for backup in backups_of(path)}
    while made in used:
        made += timedelta(microseconds=1)
    return made


def back_up(path: str, occasion: Occasion) -> Backup:
    """Make a backup now, and thin the older ones."""
    folder = backups_folder_of(path)
    failure = f"Cannot make a backup in {folder}"
    if occasion.startswith("before"):
        failure = f"Nothing was changed, as a backup must be made first. {failure}"
    try:
        folder.mkdir(exist_ok=True)
        with files.copied(path) as copy:
            made = _unused_time(path)
            backup = Backup(folder / f"{made:{_TIME_IN_NAME}}_{occasion}.db", made, occasion)
            _write(copy, backup.path)
    except DiskFull as error:
        raise DiskFull(failure) from error
    except OSError as error:
        if is_disk_full(error):
            raise DiskFull(failure) from error
        if isinstance(error, FileExistsError):
            raise UkarecError(f"{failure}: a file has that name. Rename the file.") from error
        raise UkarecError(f"{failure}: {error.strerror}. It must be a folder that you may write in.") from error
    except UkarecError as error:
        raise UkarecError(f"{failure}. {error}") from error
    _thin(path, backup)
    return backup


def _first_of_each(backups: Iterable[Backup], period: Callable[[datetime], Hashable]) -> list[Backup]:
    """Given the newest first, and returned so."""
    return list({period(backup.made): backup for backup in backups}.values())


def worth_keeping(backups: list[Backup]) -> set[Backup]:
    """Of backups listed newest first. They are counted, not aged, so that a long break or a wrong clock is safe."""
    daily = _first_of_each(backups, datetime.date)[:DAYS_KEPT]
    monthly = _first_of_each(backups, lambda made: (made.year, made.month))
    return {*backups[:NEWEST_KEPT], *daily, *monthly}


def _thin(path: str, just_made: Backup) -> None:
    backups = backups_of(path)
    for backup in set(backups) - worth_keeping(backups) - {just_made}:
        with suppress(OSError):
            backup.path.unlink()
    for part in backups_folder_of(path).glob(".*.db.part*"):
        with suppress(OSError):
            if time.time() - part.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                part.unlink()


def _holds_the_same(path: str, backup: Backup | None) -> bool:
    """With no backup, whether the archive holds nothing yet."""
    with files.locked_for_reading(path) as archive:
        seals = archive.seals
    if backup is None:
        return not any(seals)
    with suppress(UkarecError, OSError), files.locked_for_reading(str(backup.path)) as kept:
        return kept.seals == seals
    return False


def back_up_if_due(path: str, interval: timedelta = ROUTINE_INTERVAL) -> Backup | None:
    """Make a routine backup if the archive has changed since the last, unless that is today's and within `interval`."""
    now = datetime.now()
    # One from the future was made under a wrong clock, and must not put off all others until then.
    last = next((backup for backup in backups_of(path) if backup.made <= now), None)
    if last and last.made.date() == now.date() and now - last.made < interval:
        return None
    return None if _holds_the_same(path, last) else back_up(path, Occasion.ROUTINE)
