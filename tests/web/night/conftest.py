import pytest

from tests.support.night import Evening


@pytest.fixture
def evening(tmp_path):
    return Evening(tmp_path / "club.db")
