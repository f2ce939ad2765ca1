"""Show and settle the pairs of games that may be one."""

from collections.abc import Iterable, Iterator
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from ukarec.app.games.changes import changing
from ukarec.app.games.differences import Difference, differences
from ukarec.app.games.editing import counting, keeping
from ukarec.app.games.lines import summary_of
from ukarec.app.notices import Notify, ignore
from ukarec.archive import doubts, revisions
from ukarec.archive.connection import Archive
from ukarec.archive.overlaps import FULLNESS
from ukarec.archive.revisions import Revision
from ukarec.archive.selection import Selection, opened
from ukarec.model.errors import UkarecError, counted
from ukarec.replayer.game import Replay

_MOST_NAMED = 3


class Doubt(NamedTuple):
    games: tuple[int, int]
    reason: str
    #: Each game in a line, and where it came from.
    summaries: tuple[str, str]
    sources: tuple[str, str]

    def to_dict(self) -> dict[str, Any]:
        return self._asdict()


def place_of(revision: Revision) -> str:
    return f"{revision.source}, game {revision.source_game}"


def _short_place(revision: Revision) -> str:
    """For pages that are passed on, which should not show a computer's folders."""
    return place_of(revision._replace(source=PureWindowsPath(revision.source).name))


def doubts_in(archive: Archive) -> Iterator[Doubt]:
    for row in doubts.unsettled(archive):
        one, other = revisions.current_in(archive, row.game), revisions.current_in(archive, row.other)
        summaries = summary_of(Replay(one.read())), summary_of(Replay(other.read()))
        yield Doubt((row.game, row.other), row.why, summaries, (place_of(one), place_of(other)))


def list_doubts(path: str) -> list[Doubt]:
    with opened(path) as archive:
        return list(doubts_in(archive))


def notes_on_doubts(selection: Selection) -> list[str]:
    """What to say under any figures for these games while some may be counted twice."""
    archive = selection.archive
    pairs = [row[:2] for row in doubts.unsettled(archive, selection.kept)]
    if not pairs:
        return []
    if archive.temporary:
        named = [
            " and ".join(_short_place(revisions.current_in(archive, game)) for game in pair)
            for pair in pairs[:_MOST_NAMED]
        ]
    else:
        named = [f"games {one} and {other}" for one, other in pairs[:_MOST_NAMED]]
    which = "; ".join(named + ["and more"] * (len(pairs) > _MOST_NAMED))
    return [f"In doubt as possible duplicates, and both counted: {counted(len(pairs), 'pair')} ({which})."]


def _two(archive: Archive, one: int, other: int) -> tuple[list[Revision], list[Revision]]:
    if one == other:
        raise UkarecError(f"Game {one} is named twice. Give the numbers of two games.")
    return counting(archive, one), counting(archive, other)


class Merger(NamedTuple):
    #: Each record in a line.
    stands: str
    leaves: str
    #: From the record that leaves to the one that stands.
    differences: list[Difference]


def merge_games(path: str, keep: int, other: int, notify: Notify = ignore) -> Merger:
    """Count two games as one, with the number and record of `keep`."""
    with changing(path, notify) as archive, keeping(archive) as keeper:
        histories = _two(archive, keep, other)
        stands, leaves = (revisions.current_of(history).read() for history in histories)
        if FULLNESS.get(stands.kind, -1) < FULLNESS.get(leaves.kind, -1):
            raise UkarecError(
                f"Game {keep} is only a {stands.kind}, and game {other} tells more. "
                f"Keep game {other}, or withdraw it if it is wrong."
            )
        keeper.withdraw(histories[1], "merged by hand", into=keep)
        doubts.pass_on(archive, other, keep)
        return Merger(summary_of(Replay(stands)), summary_of(Replay(leaves)), differences(leaves, stands))


def separate_pairs(path: str, pairs: Iterable[tuple[int, int]] | None, notify: Notify = ignore) -> int:
    """Settle that each pair is two games; or, for None, every pair in doubt. Returns how many there were."""
    with changing(path, notify) as archive:
        settled = [row[:2] for row in doubts.unsettled(archive)] if pairs is None else list(pairs)
        for one, other in settled:
            _two(archive, one, other)
            doubts.separate(archive, one, other)
    return len(settled)


def separate_games(path: str, one: int, other: int, notify: Notify = ignore) -> None:
    separate_pairs(path, [(one, other)], notify)
