"""What a test does when something outside the project is missing."""

import os

import pytest


def do_without(why):
    """Skip the test, except with CI set, where a missing program or reference case must not pass unnoticed."""
    if os.environ.get("CI", "").lower() not in ("", "false", "0"):
        pytest.fail(f"This test is required in CI, but {why}", pytrace=False)
    pytest.skip(why)
