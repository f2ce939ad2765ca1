"""Build the program in FOLDER/ukarec, and on Windows a zip of it too: `python -m desktop.build FOLDER`."""

import shutil
import sys
from pathlib import Path

import PyInstaller.__main__

from desktop.contents import HERE, ROOT
from ukarec import __version__
from ukarec.web.desktop import LIST_OF_PARTS

_MOST_BYTES_ZIPPED = 70_000_000


def list_parts(parts: Path) -> None:
    names = sorted(path.relative_to(parts).as_posix() for path in parts.rglob("*") if path.is_file())
    (parts / LIST_OF_PARTS).write_text("\n".join(names), "utf-8")


def build(folder: Path) -> Path:
    work, program = ROOT / "build" / sys.platform, folder / "ukarec"
    options = ["--noconfirm", "--log-level=WARN", f"--distpath={folder}", f"--workpath={work}"]
    PyInstaller.__main__.run([*options, str(HERE / "ukarec.spec")])
    list_parts(program / "_internal")
    shutil.copy(work / "ukarec" / "LICENCES.txt", program)
    shutil.copy(HERE / "READ ME.txt", program)
    return program


def pack_for_windows(program: Path) -> Path:
    # Typed with no ending, `ukarec` finds a .com before an .exe.
    (program / "twin.exe").rename(program / "ukarec.com")
    (program / "twin.pkg").unlink()
    name = program.with_name(f"ukarec-{__version__}-windows")
    packed = Path(shutil.make_archive(str(name), "zip", program.parent, program.name))
    if (size := packed.stat().st_size) > _MOST_BYTES_ZIPPED:
        raise SystemExit(f"{packed} is {size:,} bytes, and should be at most {_MOST_BYTES_ZIPPED:,}.")
    return packed


if __name__ == "__main__":
    built = build(Path(sys.argv[1]))
    print(f"Built {pack_for_windows(built) if sys.platform == 'win32' else built}")
