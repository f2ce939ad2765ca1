"""The build hook that compiles ukarec/engine/kernel. Where that cannot be done, the same sources run as they are.

`python hatch_build.py` compiles in a checkout, as an editable install does.
"""

import os
import re
import runpy
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
PACKAGE = "ukarec.engine.kernel"
SOURCES = ROOT.joinpath(*PACKAGE.split("."))
# The C types come from the .pxd files and from inference, and the annotations are for mypy.
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "auto_pickle": False,
}
# A fused multiply and add rounds otherwise than Python does, and the answers must be the same.
FLAGS = [] if os.name == "nt" else ["-O2", "-g0", "-ffp-contract=off"]


def kernel() -> dict:
    """The names in the kernel's `__init__`, which knows where compiled modules belong."""
    return runpy.run_path(str(SOURCES / "__init__.py"), {"__path__": []})


def translate_to_c(scratch: Path) -> list:
    """The kernel's modules as setuptools extensions, whose C files are named relative to `scratch`."""
    from Cython.Build import cythonize
    from setuptools import Extension

    # Short relative paths, for the compilers that limit their length.
    shutil.copytree(SOURCES, scratch / SOURCES.relative_to(ROOT), ignore=shutil.ignore_patterns("_compiled"))
    for package in list(SOURCES.relative_to(ROOT).parents)[:-1]:
        (scratch / package / "__init__.py").touch()
    for source in (scratch / SOURCES.relative_to(ROOT)).glob("*.py"):
        # Each .pxd imports the same names as C, and Cython will not have a name twice.
        source.write_text(re.sub(rf"(?m)^from {PACKAGE}\.\w+ import .*", "", source.read_text("utf-8")), "utf-8")
    modules = [
        Extension(f"{PACKAGE}.{name}", [str(SOURCES.relative_to(ROOT) / f"{name}.py")], extra_compile_args=FLAGS)
        for name in kernel()["typed_modules"]()
    ]
    with chdir(scratch):
        return cythonize(modules, compiler_directives=DIRECTIVES, quiet=True)


def compile_kernel(scratch: Path) -> list[Path]:
    from setuptools import Distribution

    with chdir(scratch):
        command = Distribution({"ext_modules": translate_to_c(scratch)}).get_command_obj("build_ext")
        command.parallel = True
        command.ensure_finalized()
        command.run()
    return [scratch / output for output in command.get_outputs()]


def place_in_checkout(modules: list[Path]) -> None:
    folder = Path(kernel()["build_folder"]())
    for stale in set(folder.parent.glob("*")) - {folder}:
        shutil.rmtree(stale, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    for module in modules:
        # Writing into a module that a running program has loaded would crash it.
        (folder / module.name).unlink(missing_ok=True)
        shutil.copy(module, folder)


class CompileKernel(BuildHookInterface):
    def initialize(self, version: str, build_data: dict) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        if os.environ.get(kernel()["PURE_PYTHON"]):
            return
        from Cython.Compiler.Errors import CompileError
        from setuptools.errors import BaseError, CCompilerError

        try:
            modules = compile_kernel(Path(self.scratch.name))
        except (BaseError, CCompilerError, CompileError, OSError) as error:
            self.app.display_warning(f"The solver could not be compiled, and will run as plain Python: {error}")
            return
        if version == "editable":
            place_in_checkout(modules)
            return
        folder = Path(kernel()["build_folder"]()).relative_to(ROOT)
        build_data["force_include"] |= {str(module): (folder / module.name).as_posix() for module in modules}
        build_data |= {"pure_python": False, "infer_tag": True}

    def finalize(self, version: str, build_data: dict, artifact_path: str) -> None:
        self.scratch.cleanup()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        place_in_checkout(compile_kernel(Path(scratch)))
