"""Check that a file opens as a club, and if not, say why in words that suit someone with no terminal."""

import os
from pathlib import Path

from ukarec.app.upkeep.club_files import latest_readable_backup
from ukarec.archive.connection import Damaged
from ukarec.archive.header import backups_folder_of, is_database
from ukarec.model.errors import UkarecError
from ukarec.web.server import secretary_address


class ClubLost(UkarecError):
    """A club whose file is damaged or gone. `backup` is the one that a restore would use, if any."""

    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path, self.backup = path, latest_readable_backup(path)


def checked_address(path: Path, is_new: bool) -> str:
    """The secretary's address in the club."""
    if not is_new and not os.path.isfile(path):
        remedy = "If it was renamed or moved, open it below, or look for it. If its drive is out, put that back."
        raise ClubLost(f"There is no club at {path}. {remedy}", path)
    if not is_new and not is_database(path) and not os.path.isdir(backups_folder_of(str(path))):
        raise UkarecError(
            f"{path} is not a club's file, or cannot be read. It was not changed. "
            "If it is a score sheet or a backup, start a club and add it there."
        )
    try:
        return secretary_address(str(path), may_create=is_new)
    except Damaged as error:
        raise ClubLost(f"{path} is damaged, and was left as it is. Open another copy, or a backup.", path) from error
    except OSError as error:
        raise UkarecError(f"Cannot open {path}: {error.strerror}. Check that you may change it.") from error
