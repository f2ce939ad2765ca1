"""Find a person's clubs on their computer, and a place for a new one."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from ukarec.app.club.settings import club_of
from ukarec.app.files import atomic_write
from ukarec.app.reading.sources import Input, is_hidden
from ukarec.app.upkeep.backups import restore_backup
from ukarec.archive import backup_folder, database
from ukarec.archive.connection import Damaged
from ukarec.archive.header import backups_folder_of
from ukarec.model.errors import UkarecError

_MOST_REMEMBERED = 10


class ClubFile(NamedTuple):
    path: Path
    #: Empty if it has none yet, or cannot be read.
    name: str
    is_damaged: bool = False


class FolderContents(NamedTuple):
    folders: list[Path]
    clubs: list[Path]


def remembered_clubs(memory: Path) -> list[Path]:
    """The clubs that were opened, the latest first. The list is only a convenience, so a spoilt one is empty."""
    with suppress(OSError, ValueError):
        return [Path(text) for text in TypeAdapter(list[str]).validate_python(json.loads(memory.read_bytes()))]
    return []


def remember_club(memory: Path, club: Path) -> None:
    latest = list(dict.fromkeys([club, *remembered_clubs(memory)]))[:_MOST_REMEMBERED]
    with atomic_write(memory) as file:
        file.write(json.dumps(list(map(str, latest))).encode())


def _folder_trouble(error: OSError | ValueError) -> str:
    return getattr(error, "strerror", None) or "that is no name for one"


def contents_of_folder(folder: Path) -> FolderContents:
    """What can be chosen in a folder. A club is known here by its name alone, so that no file is opened."""
    try:
        paths = sorted(
            (path for path in folder.iterdir() if not is_hidden(str(path))), key=lambda path: path.name.lower()
        )
    except (OSError, ValueError) as error:
        raise UkarecError(f"Cannot look in the folder {folder}: {_folder_trouble(error)}.") from error
    clubs = [path for path in paths if path.suffix.lower() == ".db" and os.path.isfile(path)]
    backups = {backups_folder_of(str(club)).name for club in clubs}
    return FolderContents([path for path in paths if os.path.isdir(path) and path.name not in backups], clubs)


def _look_at(path: Path) -> ClubFile:
    try:
        with database.reading(str(path)) as archive:
            return ClubFile(path, club_of(archive).name or "")
    except (UkarecError, OSError) as error:
        return ClubFile(path, "", isinstance(error, Damaged))


def known_clubs(remembered: Iterable[Path], folder: Path) -> list[ClubFile]:
    """The remembered clubs that are still there, and then any others in `folder`."""
    paths = [path for path in remembered if os.path.isfile(path)]
    with suppress(UkarecError):
        paths += [Path(os.path.realpath(path)) for path in contents_of_folder(folder).clubs]
    return [_look_at(path) for path in dict.fromkeys(paths)]


def place_for_new_club(folder: Path, stem: str = "club") -> Path:
    """A name in `folder`, which is made if need be, that no club has and under which none has left backups."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise UkarecError(f"Cannot make the folder {folder}: {_folder_trouble(error)}.") from error
    names = (folder / (f"{stem}.db" if number == 1 else f"{stem} {number}.db") for number in count(1))
    return next(
        path for path in names if not os.path.lexists(path) and not os.path.exists(backups_folder_of(str(path)))
    )


def latest_readable_backup(club: Path) -> backup_folder.Backup | None:
    if not os.path.isdir(backups_folder_of(str(club))):
        return None
    return next((one for one in backup_folder.backups_of(str(club)) if backup_folder.contents_of(one)), None)


def restore_beside(lost: Path) -> Path:
    """Make a new club from the latest readable backup of one that is damaged or gone, in the same folder."""
    if (backup := latest_readable_backup(lost)) is None:
        raise UkarecError(f"No backup in {backups_folder_of(str(lost))} can be read. Look for another copy.")
    restored = place_for_new_club(lost.parent, f"{lost.stem} restored")
    restore_backup(str(restored), Input(str(backup.path)))
    return restored
