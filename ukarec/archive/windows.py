"""Where the files of Windows differ. On any other system, nothing here finds anything."""

import os
import re
import stat
import sys
from contextlib import suppress

from ukarec.model.errors import UkarecError, quoted

_GENERIC_READ, _OPEN_EXISTING, _SHARING_VIOLATION = 0x80000000, 3, 32
_FORBIDDEN = r'[<>:"|?*\x00-\x1f]'
_DEVICE = r"(?i)(CON|CONIN\$|CONOUT\$|PRN|AUX|NUL|(COM|LPT)[1-9¹²³]) *(\.|$)"


def is_open_elsewhere(path: str | os.PathLike[str]) -> bool:
    """Windows refuses a file that another program has open as it does one that is forbidden. This tells which."""
    if sys.platform == "win32":
        import ctypes
        from ctypes.wintypes import DWORD, HANDLE

        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateFileW.restype = HANDLE
        unshared = HANDLE(kernel.CreateFileW(os.fspath(path), DWORD(_GENERIC_READ), 0, None, _OPEN_EXISTING, 0, None))
        if unshared.value == HANDLE(-1).value:
            return ctypes.get_last_error() == _SHARING_VIOLATION
        kernel.CloseHandle(unshared)
    return False


def is_marked_hidden(path: str) -> bool:
    """As the recycle bin is, and `System Volume Information` on every memory stick."""
    if sys.platform == "win32":
        with suppress(OSError):
            return bool(os.lstat(path).st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN)
    return False


def refuse_unfit_name(path: str | os.PathLike[str]) -> None:
    """Windows would put `at 7:30.db` in a hidden part of a file `at 7`, and `nul.json` nowhere, without a word."""
    if sys.platform != "win32":
        return
    name = re.split(r"^[A-Za-z]:|[\\/]", os.fspath(path))[-1]
    if forbidden := re.search(_FORBIDDEN, name):
        why = f"allows no {quoted(forbidden[0])} in a file's name"
    elif name.strip(".") and name.endswith((".", " ")):
        why = "allows no dot or space at the end of a file's name"
    # Windows 11 allows some of these.
    elif (device := re.match(_DEVICE, name)) and not os.path.isfile(path):
        why = f"keeps the name {device[1].upper()} for a device"
    else:
        return
    raise UkarecError(f"Cannot write {path}: Windows {why}. Choose another name.")
