"""Gather the licence of everything that is bundled. The Windows build stops at a file whose licence cannot be found."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from desktop.contents import ROOT

_LICENCE = re.compile(r"(?i)licen[cs]e|copying|notice")
_PYTHON = Path(sys.base_prefix)
#: Its starter and its hooks are in the program, though no import leads to them.
_ALWAYS = "pyinstaller"
_SQLITE_TERMS = "blessing"


class Component(NamedTuple):
    title: str
    licences: tuple[str, ...]


def _texts(paths: Iterable[Path]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(path.read_text("utf-8", errors="replace") for path in paths if path.is_file()))


def _key(path: str | Path) -> str:
    return os.path.normcase(os.path.realpath(path))


def _of_wheel(wheel: metadata.Distribution) -> Component:
    named = (file for file in wheel.files or () if _LICENCE.search(file.as_posix()))
    paths = (Path(str(file.locate())) for file in named if file.suffix not in (".py", ".pyc", ".pyi"))
    return Component(f"{wheel.name} {wheel.version}", _texts(paths))


def _owners() -> Iterator[tuple[str, Component]]:
    """The files of each conda package and each wheel."""
    for record in _PYTHON.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        texts = _texts(Path(package["extracted_package_dir"], "info", "licenses").rglob("*"))
        if package.get("license") == _SQLITE_TERMS:
            texts = ("It is in the public domain.",)
        component = Component(f"{package['name']} {package['version']}", texts)
        yield from ((_key(_PYTHON / file), component) for file in package["files"])
    for wheel in metadata.distributions():
        component = _of_wheel(wheel)
        yield from ((_key(str(file.locate())), component) for file in wheel.files or ())


def _of_python() -> Component:
    texts = (text for folder in (_PYTHON, Path(sysconfig.get_path("stdlib"))) for text in folder.glob("LICENSE*.txt"))
    return Component(f"Python {sysconfig.get_python_version()}", _texts(texts))


def _of_system(path: str) -> Component:
    """A library of the system's, whose licence is known only where the system is Debian's kind."""
    if shutil.which("dpkg"):
        found = subprocess.run(["dpkg", "--search", f"*/{os.path.basename(path)}"], capture_output=True, text=True)
        if package := found.stdout.partition(":")[0]:
            return Component(package, _texts([Path("/usr/share/doc", package, "copyright")]))
    return Component(path, ())


def _components(sources: Iterable[str]) -> Iterator[Component]:
    owners, python = dict(_owners()), _of_python()
    yield from (python, _of_wheel(metadata.distribution(_ALWAYS)))
    for source in map(_key, filter(os.path.isfile, sources)):
        if Path(source).is_relative_to(_key(ROOT / "ukarec")):
            continue
        if source in owners:
            yield owners[source]
        elif not Path(source).is_relative_to(_key(_PYTHON)):
            yield _of_system(source)


def write_licences(target: Path, sources: Iterable[str]) -> None:
    components = sorted(set(_components(sources)), key=lambda component: component.title.lower())
    lacking = [one.title for one in components if not one.licences]
    if lacking and sys.platform == "win32":
        raise SystemExit(f"No licence was found for {', '.join(lacking)}.")
    parts = ["ukarec carries the following, each under its own licence.", "\n".join(one.title for one in components)]
    for title, licences in components:
        parts += [f"{'=' * 80}\n{title}\n{'=' * 80}", *(licences or ["Its licence was not found."])]
    target.write_text("\n\n".join(parts), "utf-8")
