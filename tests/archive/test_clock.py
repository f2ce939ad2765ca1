"""A clock that ticks seldom, as that of Windows does, or that is wrong."""

from datetime import datetime

import pytest

from tests.support.club import game
from ukarec.app.standings.scope import moment_text
from ukarec.archive import backup_folder, connection, database
from ukarec.archive.backup_folder import Occasion


@pytest.fixture
def clock(monkeypatch):
    class Stopped(datetime):
        shows = datetime(2026, 3, 13, 19)

        @classmethod
        def now(cls, zone=None):
            return cls.shows.replace(tzinfo=zone)

    for module in (connection, backup_folder):
        monkeypatch.setattr(module, "datetime", Stopped)
    monkeypatch.setattr(connection, "_clock", connection._Clock())
    return Stopped


def test_changes_within_one_tick_keep_their_order_and_a_clock_may_be_put_back(clock):
    with database.temporary() as archive:
        first, second = archive.now, archive.now
        assert first < second < "2026-03-13T19:00:00.001"
        clock.shows = datetime(2025, 3, 13, 19)
        assert archive.now == "2025-03-13T19:00:00.000000Z"


def test_backups_within_one_tick_are_all_kept_in_order(clock, add, save, club):
    add(save("a.json", game(score=(10, 2))))
    made = [backup_folder.back_up(str(club), Occasion.REMOVAL) for _ in range(2)]
    assert backup_folder.backups_of(str(club))[:2] == made[::-1]


@pytest.mark.parametrize("year", [1969, 3005])
def test_a_time_from_a_wrong_clock_is_shown(year):
    assert f" Jun {year}, " in moment_text(f"{year}-06-15T12:00:00.000000Z")
