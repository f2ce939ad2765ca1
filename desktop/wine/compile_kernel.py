"""Compile the solver for the Windows Python in $WINE_HOME, with the cross compiler that is beside Wine."""

import os
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

import hatch_build

INSIDE = Path(__file__).resolve().with_name("inside")


def cross_compile(source: Path, python: Path) -> Path:
    [library] = python.glob("python3??.dll")
    module = source.with_suffix(f".cp{library.stem.removeprefix('python')}-win_amd64.pyd")
    options = ["-shared", "-static-libgcc", "-s", "-DMS_WIN64=", *hatch_build.FLAGS, f"-I{python / 'include'}"]
    subprocess.run([INSIDE, "x86_64-w64-mingw32-gcc", *options, source, library, "-o", module], check=True)
    return module


if __name__ == "__main__":
    windows_python = Path(os.environ["WINE_HOME"]) / "python"
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch, chdir(scratch):
        sources = [Path(scratch, module.sources[0]) for module in hatch_build.translate_to_c(Path(scratch))]
        hatch_build.place_in_checkout([cross_compile(source, windows_python) for source in sources])
