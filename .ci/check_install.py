"""Install from a wheel and from a git URL into clean environments, and use each from outside the checkout."""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
SHIPPED = """
from importlib.resources import files
from ukarec.schema import schema_text
assert 'site-packages' in str(files('ukarec')), files('ukarec')
assert files('ukarec').joinpath('py.typed').is_file()
assert files('ukarec').joinpath('ukarec.schema.json').read_text('utf-8') == schema_text()
"""


def check(requirement: str, folder: Path) -> None:
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    for sample in ("uka-game.json", "euchre-game.json"):
        shutil.copy(ROOT / "samples" / sample, folder)

    def run(program: str, *arguments: str, **environment: str) -> str:
        command = [str(programs / program), *arguments]
        return subprocess.run(
            command, cwd=folder, env=os.environ | environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    run("python", *PIP, "install", requirement)
    run("python", "-c", SHIPPED)
    assert run("ukarec", "--version").startswith("ukarec, version ")
    assert "_UKAREC_COMPLETE" in run("ukarec", _UKAREC_COMPLETE="bash_source")
    assert ": valid" in run("ukarec", "validate", "uka-game.json")
    assert ": valid" in run("ukarec", "validate", "--strict", "euchre-game.json")
    run("ukarec", "replay", "uka-game.json", "--html", "replay.html")
    run("ukarec", "report", "uka-game.json", "euchre-game.json", "-o", "report.html")
    for page in ("replay.html", "report.html"):
        assert "Aroha" in (folder / page).read_text("utf-8")
    print(f"Installed and ran from {folder.name}.")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([sys.executable, *PIP, "wheel", "--no-deps", "-w", scratch, str(ROOT)], check=True)
        [wheel] = Path(scratch).glob("*.whl")
        check(str(wheel), Path(scratch) / "a wheel")
        check(f"git+{ROOT.as_uri()}", Path(scratch) / "a git URL")


if __name__ == "__main__":
    main()
