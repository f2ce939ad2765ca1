"""What the program needs that PyInstaller cannot find by following imports, and what it finds and is not needed."""

import re
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from ukarec.engine import kernel

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PACKAGE, KERNEL = ROOT / "ukarec", Path(kernel.__file__).parent
#: Libraries import these only for work that ukarec never asks of them.
LEFT_OUT = [
    "PIL._avif", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk", "PIL._webp", "PIL.AvifImagePlugin",
    "Cython", "doctest", "pkg_resources", "pyarrow", "pydoc_data", "pytest", "setuptools", "tkinter",
]  # fmt: skip
# It only eases typing in `ukarec record`, and its licence, the GPL, would bind the whole program.
LEFT_OUT += ["readline"]
# Windows 10 has its own C library.
_NOT_NEEDED = re.compile(r"mpl-data/(sample_data|images)/|^api-ms-win-|^ucrtbase")


def own_modules() -> list[str]:
    """All of them, since commands and readers are imported by name."""
    paths = (path.relative_to(ROOT).with_suffix("") for path in PACKAGE.rglob("*.py"))
    return sorted(".".join(path.parts).removesuffix(".__init__") for path in paths)


def _in_place(paths: list[Path]) -> list[tuple[str, str]]:
    return [(str(path), str(path.parent.relative_to(ROOT))) for path in paths]


def kernel_modules() -> list[tuple[str, str]]:
    if not kernel.IS_COMPILED:
        raise SystemExit(f"The program needs the compiled solver, but this has the {kernel.DESCRIPTION}.")
    return _in_place([Path(kernel.build_folder(), name + EXTENSION_SUFFIXES[0]) for name in kernel.typed_modules()])


def data_files() -> list[tuple[str, str]]:
    files = [path for path in PACKAGE.rglob("*") if path.is_file() and not {"__pycache__", "_compiled"} & {*path.parts}]
    # The kernel finds its compiled modules by a checksum of their sources.
    data = [path for path in files if path.suffix != ".py" or path.parent == KERNEL]
    return _in_place([*data, ROOT / "samples" / "club.toml", ROOT / "samples" / "season.jsonl.gz"])


def is_needed(name_in_program: str) -> bool:
    return not _NOT_NEEDED.search(Path(name_in_program).as_posix())
