"""Where the files of Windows differ. On any other system, nothing here finds anything."""

import os
import sys

_GENERIC_READ, _OPEN_EXISTING, _SHARING_VIOLATION = 0x80000000, 3, 32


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
