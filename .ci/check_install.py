"""Install in each way that a user might, with and without compiling, and use each from outside the checkout."""

import os
import shutil
import subprocess
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PIP = ["-m", "pip", "--quiet", "--disable-pip-version-check"]
SOLVER = "from ukarec.engine.kernel import DESCRIPTION, search; print(DESCRIPTION, search.__file__.endswith('.py'))"
COMPILED, NOT_COMPILED = "compiled solver False", "plain Python solver: it was not compiled at install True"
SHIPPED = """
from importlib.resources import files
from ukarec.model.schema import schema_text
assert 'site-packages' in str(files('ukarec')), files('ukarec')
assert files('ukarec').joinpath('py.typed').is_file()
assert files('ukarec').joinpath('ukarec.schema.json').read_text('utf-8') == schema_text()
"""


class Environment:
    """A clean virtual environment, with two sample games beside it."""

    def __init__(self, folder: Path) -> None:
        venv.create(folder / "env", with_pip=True)
        self.folder, self.programs = folder, folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        for sample in ("uka-game.json", "euchre-game.json"):
            shutil.copy(ROOT / "samples" / sample, folder)

    def run(self, program: str, *arguments: str | Path, **environment: str) -> str:
        command = [self.programs / program, *arguments]
        return subprocess.run(
            command, cwd=self.folder, env=os.environ | environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    def replace(self, *requirement: str | Path, **environment: str) -> None:
        # pip would otherwise reuse a wheel that it built under other settings.
        options = "--no-deps", "--force-reinstall", "--no-cache-dir"
        self.run("python", *PIP, "install", *options, *requirement, **environment)

    def check(self, how: str, solver: str) -> str:
        """Returns a review, which must be the same however the package was installed."""
        assert (found := self.run("python", "-c", SOLVER).strip()).startswith(solver), f"{how}: {found}"
        version, description = self.run("ukarec", "--version").splitlines()
        assert version.startswith("ukarec, version ") and found.startswith(description)
        review = self.run("ukarec", "review", "uka-game.json", "--samples", "4", "--format", "json")
        print(f"Installed and ran from {how}: {description}.", flush=True)
        return review

    def check_what_is_shipped(self) -> None:
        self.run("python", "-c", SHIPPED)
        assert "_UKAREC_COMPLETE" in self.run("ukarec", _UKAREC_COMPLETE="bash_source")
        assert ": valid" in self.run("ukarec", "validate", "uka-game.json")
        assert ": valid" in self.run("ukarec", "validate", "--strict", "euchre-game.json")
        self.run("ukarec", "replay", "uka-game.json", "--html", "replay.html")
        self.run("ukarec", "report", "uka-game.json", "euchre-game.json", "-o", "report.html")
        for page in ("replay.html", "report.html"):
            assert "Aroha" in (self.folder / page).read_text("utf-8")


def check_each_way(scratch: Path) -> None:
    builder, user = Environment(scratch / "builder"), Environment(scratch / "a user")
    builder.run("python", *PIP, "install", "build")
    # This makes the sdist, and then the wheel from the sdist.
    builder.run("python", "-m", "build", "--outdir", scratch, ROOT)
    [wheel], [sdist] = scratch.glob("*.whl"), scratch.glob("*.tar.gz")
    user.run("python", *PIP, "install", wheel)
    user.check_what_is_shipped()
    reviews = [user.check("a wheel", COMPILED)]
    user.replace(f"git+{ROOT.as_uri()}")
    user.check_what_is_shipped()
    reviews.append(user.check("a git URL", COMPILED))
    user.replace(sdist, UKAREC_PURE_PYTHON="1")
    reviews.append(user.check("an sdist, told not to compile", NOT_COMPILED))
    if os.name != "nt":
        builder.run("python", "-m", "build", "--wheel", "--outdir", scratch / "plain", ROOT, CC="no-such-compiler")
        for how, source in (("a wheel", *(scratch / "plain").glob("*.whl")), ("a git URL", f"git+{ROOT.as_uri()}")):
            user.replace(source, CC="no-such-compiler")
            reviews.append(user.check(f"{how}, with no compiler", NOT_COMPILED))
    shutil.unpack_archive(sdist, scratch / "source")
    [source] = (scratch / "source").iterdir()
    user.replace("--editable", source)
    reviews.append(user.check("an editable folder", COMPILED))
    with open(source / "ukarec" / "engine" / "kernel" / "search.py", "a", encoding="utf-8") as search:
        search.write("# An edit.\n")
    reviews.append(user.check("that folder after an edit", "plain Python solver: it was compiled from another source"))
    assert reviews[0] and len(set(reviews)) == 1, "The installs gave different reviews."


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check_each_way(Path(folder))
