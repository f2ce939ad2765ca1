"""The built program starts here. With arguments it is the `ukarec` command, and with none it opens the club."""

import ctypes
import multiprocessing
import os
import sys
from pathlib import Path

#: Where PyInstaller put the program's parts, or else the checkout.
PARTS = Path(getattr(sys, "_MEIPASS", Path(__file__).resolve().parent.parent))
_CONSOLE_OF_THE_PARENT = -1


def keep_libraries_from_other_programs() -> None:
    """A browser that this starts would otherwise load the libraries that are bundled here, and may fail on them."""
    if sys.platform == "win32":
        os.add_dll_directory(str(PARTS))
        ctypes.windll.kernel32.SetDllDirectoryW(None)
    elif sys.platform == "linux":
        del os.environ["LD_LIBRARY_PATH"]
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = original
        # A worker then sets the path up again for itself.
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def open_missing_streams() -> None:
    """A Windows program with no console has only the streams that were redirected. The rest go to its parent's."""
    missing = [name for name in ("stdin", "stdout", "stderr") if getattr(sys, name) is None]
    has_console = sys.platform == "win32" and missing and ctypes.windll.kernel32.AttachConsole(_CONSOLE_OF_THE_PARENT)
    for name in missing:
        device, mode = ("CONIN$", "r") if name == "stdin" else ("CONOUT$", "w")
        setattr(sys, name, open(device if has_console else os.devnull, mode, encoding="utf-8"))  # noqa: SIM115


def main() -> None:
    multiprocessing.freeze_support()
    if getattr(sys, "frozen", False):
        keep_libraries_from_other_programs()
    from ukarec.web.desktop.places import Places

    # PyInstaller gives matplotlib a new folder each time, in which it would list every font on the computer again.
    os.environ["MPLCONFIGDIR"] = str(Places.of_this_user().font_cache)
    if sys.argv[1:]:
        from ukarec.cli import run

        open_missing_streams()
        run()
    from ukarec.web.desktop import start

    sys.exit(start(PARTS))


if __name__ == "__main__":
    main()
