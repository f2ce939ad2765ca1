import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from tests.support.required import do_without
from ukarec.cli import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

pytest_plugins = ["tests.support.club"]

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def shared():
    """Real games and reference cases, which are not ours to ship."""
    folder = ROOT.parent / "shared"
    if not all((folder / part).is_dir() for part in ("real", "cases", "faults")):
        do_without("the reference material in ../shared is not here")
    return folder


@pytest.fixture(scope="session")
def samples():
    return ROOT / "samples"


@pytest.fixture
def run():
    """Run the command in this process. The result has exit_code, stdout, stderr and, for JSON Lines output, rows()."""

    def invoke(*arguments, input=None):
        words = [os.fspath(word) if isinstance(word, Path) else str(word) for word in arguments]
        result = CliRunner().invoke(main, words, input=input, catch_exceptions=False)
        result.rows = lambda: [json.loads(line) for line in result.stdout.splitlines()]
        return result

    return invoke
