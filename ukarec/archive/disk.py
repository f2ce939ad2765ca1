"""Get what was written onto the drive itself, and say why a file was refused."""

import errno
import os
import sys
import time
from contextlib import suppress

from ukarec.archive.windows import is_open_elsewhere
from ukarec.model.errors import UkarecError

_FULL_ERRNOS = frozenset({errno.ENOSPC, errno.EDQUOT, errno.EFBIG})
# ERROR_HANDLE_DISK_FULL, ERROR_DISK_FULL, ERROR_FILE_TOO_LARGE and ERROR_DISK_QUOTA_EXCEEDED.
_FULL_WINDOWS_CODES = frozenset({39, 112, 223, 1295})
_SECONDS_TO_WAIT_FOR_A_SCANNER = 2


class DiskFull(UkarecError):
    """Something could not be written for lack of room. `what` is like "Cannot write club.db"."""

    def __init__(self, what: str) -> None:
        super().__init__(f"{what}: the disk is full. Nothing that was saved before is harmed. Make room and try again.")
        self.what = what

    def __reduce__(self) -> tuple[type["DiskFull"], tuple[str]]:
        # A worker process sends its errors back pickled, and the message must not be worded twice.
        return DiskFull, (self.what,)


def is_disk_full(error: OSError) -> bool:
    """Whether the error means that there is no room: on the disk, in the user's quota, or for a file so large."""
    # tempfile tries to write in every folder that it knows, and then reports that it found none.
    if error.errno == errno.ENOENT and str(error.strerror).startswith("No usable temporary directory"):
        return True
    return error.errno in _FULL_ERRNOS or getattr(error, "winerror", None) in _FULL_WINDOWS_CODES


def cause_and_remedy(error: OSError, path: str | os.PathLike[str], remedy: str = "Check its permissions.") -> str:
    """Why a file was refused, to follow a colon. `remedy` is for when no better one is known."""
    if isinstance(error, PermissionError) and is_open_elsewhere(path):
        return "it is open in another program. Close it there and try again."
    return f"{error.strerror or error}. {remedy}".rstrip()


def replace_file(new: str | os.PathLike[str], target: str | os.PathLike[str]) -> None:
    """On Windows a virus scanner or a sync program opens each new file for a moment, which stops it being moved."""
    give_up = time.monotonic() + _SECONDS_TO_WAIT_FOR_A_SCANNER
    while True:
        try:
            return os.replace(new, target)
        except PermissionError:
            if sys.platform != "win32" or time.monotonic() > give_up:
                raise
        time.sleep(0.05)


def sync_file(descriptor: int) -> None:
    """Return once an open file's contents would survive a loss of power."""
    if sys.platform == "darwin":
        import fcntl

        # There fsync leaves the data in the drive's own cache. Some file systems, such as shares, have only fsync.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(path: str | os.PathLike[str]) -> None:
    """Make a folder's new and renamed files survive a loss of power, where the system can. Windows cannot."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)
