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

parts = (PYZ(found.pure), found.scripts)
if sys.platform == "win32":
    # A shell does not wait for a program that has no console, so that has a twin, which the build renames ukarec.com.
    # The two then share one ukarec.pkg of Python code.
    shared = {"exclude_binaries": True, "append_pkg": False}
    icon = str(draw_icon(Path(workpath) / "ukarec.ico"))
    programs = [EXE(*parts, name="ukarec", console=False, icon=icon, **shared), EXE(*parts, name="twin", **shared)]
else:
    programs = [EXE(*parts, name="ukarec", exclude_binaries=True)]
COLLECT(*programs, binaries, datas, name="ukarec")
