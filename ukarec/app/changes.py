"""Change the games that an archive holds. Each change is made whole or not at all."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ukarec.app.browsing import game_number
from ukarec.app.editing import keeping
from ukarec.app.notices import Notice, Notify, ignore
from ukarec.archive import database, derived
from ukarec.archive.database import Archive
from ukarec.archive.rechecking import doubt_version_1
from ukarec.model.errors import Suggestion, counted
from ukarec.stats.totals import keep_ready


def notify_of_doubts(pairs: list[tuple[int, int]], notify: Notify) -> None:
    if pairs:
        said = f"Newly in doubt as possible duplicates, and both counted: {counted(len(pairs), 'pair')}."
        notify(Notice(said, Suggestion("list_doubts")))


@contextmanager
def changing(
    path: str, notify: Notify = ignore, may_create: bool = False, totals: bool = True, patience: float = math.inf
) -> Iterator[Archive]:
    """The archive, locked for one change. Its facts are up to date afterwards.

    So are its stored totals, unless `totals` is false: that takes a pass over all the games, which is then left to
    whoever reads the standings.
    """
    waiting = Notice(f"Waiting for another writer of {path}.")
    with database.writing(path, may_create, lambda: notify(waiting), patience) as archive:
        derived.bring_up_to_date(archive)
        notify_of_doubts(doubt_version_1(archive), notify)
        yield archive
        if totals:
            keep_ready(archive)


def remove_games(path: str, picks: Iterable[str], notify: Notify = ignore) -> list[int]:
    """Delete the games with these numbers or ids, and all their revisions. Returns their numbers."""
    with changing(path, notify) as archive:
        games = sorted({game_number(archive, pick, notify) for pick in picks})
        with keeping(archive) as keeper:
            keeper.remove(games)
    return games
