# What PyInstaller puts in the program. `python -m desktop.build` runs it.
import sys
from pathlib import Path

from desktop.contents import HERE, LEFT_OUT, ROOT, data_files, is_needed, kernel_modules, own_modules
from desktop.icon import draw_icon
from desktop.licences import write_licences

found = Analysis(
    [str(HERE / "launcher.py")],
    pathex=[str(ROOT)],
    binaries=kernel_modules(),
    datas=data_files(),
    hiddenimports=own_modules(),
    excludes=LEFT_OUT,
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG", "PDF"]}},
)
binaries, datas = ([entry for entry in table if is_needed(entry[0])] for table in (found.binaries, found.datas))
write_licences(Path(workpath) / "LICENCES.txt", [source for _, source, _ in (*found.pure, *binaries)])

modules = PYZ(found.pure)
is_windows = sys.platform == "win32"
icon = str(draw_icon(Path(workpath) / "ukarec.ico")) if is_windows else None
programs = [EXE(modules, found.scripts, exclude_binaries=True, name="ukarec", console=not is_windows, icon=icon)]
if is_windows:
    # A shell does not wait for a program that has no console. The build renames this twin to ukarec.com.
    programs.append(EXE(modules, found.scripts, exclude_binaries=True, name="ukarec-console"))
COLLECT(*programs, binaries, datas, name="ukarec")
