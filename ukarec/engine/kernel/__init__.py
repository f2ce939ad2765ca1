"""The inner loops of the solver and the review: plain Python, which the build compiles where it can.

Each `.pxd` file gives Cython the C types for the module of the same name. The compiled modules lie in a folder named
for a checksum of these sources, so after an edit they are passed over, and the edited source is what runs.
"""

import os
from importlib.machinery import EXTENSION_SUFFIXES
from zlib import crc32

#: When set, the build compiles nothing, and whatever was compiled before is not used.
PURE_PYTHON = "UKAREC_PURE_PYTHON"
_HERE = os.path.dirname(__file__)
BUILDS = os.path.join(_HERE, "_compiled")


def typed_modules() -> list[str]:
    return sorted(name.removesuffix(".pxd") for name in os.listdir(_HERE) if name.endswith(".pxd"))


def build_folder() -> str:
    """Where the modules compiled from today's sources belong."""
    checksum = 0
    for name in typed_modules():
        for ending in (".py", ".pxd"):
            with open(os.path.join(_HERE, name + ending), "rb") as source:
                checksum = crc32(source.read(), checksum)
    return os.path.join(BUILDS, f"{checksum:08x}")


def _why_not_compiled(folder: str) -> str | None:
    if os.environ.get(PURE_PYTHON):
        return f"{PURE_PYTHON} is set"
    modules = [os.path.join(folder, name + EXTENSION_SUFFIXES[0]) for name in typed_modules()]
    if modules and all(map(os.path.exists, modules)):
        return None
    if os.path.isdir(BUILDS):
        return "it was compiled from another source or for another Python, so install again"
    return "it was not compiled at install"


_folder = build_folder()
_why_not = _why_not_compiled(_folder)
IS_COMPILED = _why_not is None
#: For `ukarec --version`.
DESCRIPTION = "compiled solver" if IS_COMPILED else f"plain Python solver: {_why_not}"
if IS_COMPILED:
    __path__.insert(0, _folder)
