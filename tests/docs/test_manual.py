"""The manual's examples run, and it leaves nothing out."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import ukarec
from tests import command_reference
from tests.conftest import ROOT
from ukarec.model import limits

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WITH_EXAMPLES = [
    "README.md",
    "api.md",
    "audit.md",
    "write-a-program.md",
    "settle-a-dispute.md",
    "keep-a-season.md",
    "review-a-game.md",
]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def page(name):
    return next(path for path in PAGES if path.name == name).read_text("utf-8")


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_run(name, run, samples, tmp_path, monkeypatch):
    """A block with a file name after its language is saved under that name for the commands that follow."""
    shutil.copytree(samples, tmp_path / "samples")
    monkeypatch.chdir(tmp_path)
    variables, ran = {}, 0
    for language, file, text in BLOCK.findall(page(name)):
        if file:
            Path(file).write_text(text, "utf-8")
        elif language == "python":
            exec(text, variables)
            ran += 1
        for line in re.findall(r"^\$ ukarec (.*)", text, re.MULTILINE):
            command, _, saved = line.partition(" > ")
            result = run(*shlex.split(command))
            assert result.exit_code in (0, 1), f"{line}: {result.stderr}"
            assert "malformed" not in result.output and "Left out" not in result.stderr, f"{line}: {result.output}"
            if saved:
                Path(saved).write_text(result.stdout, "utf-8")
            ran += 1
    assert ran


def test_the_command_reference_is_current():
    assert page("commands.md") == command_reference.text(), "run `make generated`"


def test_every_public_name_is_documented():
    assert [name for name in ukarec.__all__ if not re.search(f"`{name}[`(]", page("api.md"))] == []


def test_every_documented_member_exists():
    replay = ukarec.replay(next(ukarec.simulate(fault="renege")))
    editor = ukarec.GameEditor(replay.game)
    objects = [replay, replay.hands[0], replay.hands[0].steps()[0], replay.findings[0], editor.view("N")]
    for one in objects:
        row = re.search(rf"^\| `{type(one).__name__}` \|(.*)", page("api.md"), re.MULTILINE)[1]
        assert [name for name in re.findall(r"`(\w+)", row) if not hasattr(one, name)] == []


def test_every_limit_is_documented():
    values = {name: value for name, value in vars(limits).items() if name.isupper() and name != "MEGABYTE"}
    numbers = [(name, one) for name, value in values.items() for one in (value if type(value) is tuple else [value])]
    assert [name for name, one in numbers if not re.search(rf"\b{one:,}\b(?!,\d)", page("limits.md"))] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_page_is_listed_and_its_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text("utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []
    assert path.parent == ROOT or path.relative_to(ROOT).as_posix() in page("README.md")


@pytest.mark.parametrize("path", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda path: path.name)
def test_every_link_to_a_heading_finds_it(path):
    def anchors(target):
        headings = re.findall("^#+ (.*)", (path.parent / (target or path.name)).read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", path.read_text("utf-8"))
    assert [(target, anchor) for target, anchor in links if anchor not in anchors(target)] == []
