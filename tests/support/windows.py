"""What only Windows does to files."""

import ctypes
import stat
import sys
from contextlib import contextmanager

import pytest

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
_READ_AND_WRITE, _SHARE_READING, _OPEN_EXISTING = 0xC0000000, 1, 3


@contextmanager
def open_in_another_program(path, lets_others_read=True):
    """Excel lets others read. Some backup programs do not."""
    kernel, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
    kernel.CreateFileW.restype = handle
    access, sharing = ctypes.c_ulong(_READ_AND_WRITE), _SHARE_READING * lets_others_read
    file = handle(kernel.CreateFileW(str(path), access, sharing, None, _OPEN_EXISTING, 0, None))
    assert file.value != handle(-1).value
    try:
        yield
    finally:
        kernel.CloseHandle(file)


def hide(path):
    assert ctypes.WinDLL("kernel32").SetFileAttributesW(str(path), stat.FILE_ATTRIBUTE_HIDDEN)
