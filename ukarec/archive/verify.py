"""Find whatever in an archive is not as it was stored."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from pydantic import ValidationError

from ukarec.archive import derived, people, revisions
from ukarec.archive.clues import clues_of
from ukarec.archive.database import Archive
from ukarec.archive.revisions import Revision
from ukarec.checked import check

REBUILD = "`ukarec archive verify --rebuild` mends this."
RESTORE = "Restore the archive from a backup."


class Problem(NamedTuple):
    game: int | None
    message: str


def _is_unaltered(revision: Revision, digest: str) -> bool:
    try:
        return revision.digest == digest and bool(revision.read())
    except ValidationError:
        return False


def _derived_rows_agree(deriver: derived.Deriver, history: list[Revision]) -> bool:
    current = revisions.current_of(history)
    checked = check(current.entry())
    assert checked.replay
    clues = set(clues_of(checked.replay).stored)
    query = f"SELECT count(*) FROM clue WHERE game = ? AND clue IN ({', '.join(map(str, clues))})"
    made, stored = deriver.rows(current.game, checked), deriver.stored(current.game)
    return list(map(set, made)) == list(map(set, stored)) and deriver.archive.value(query, current.game) == len(clues)


def problems(archive: Archive, on_game: Callable[[int], None]) -> Iterator[Problem]:
    """Rows derived by another release are not compared, since they are never used."""
    for (report,) in archive.execute("PRAGMA integrity_check(5)").fetchall():
        if report != "ok":
            yield Problem(None, f"The file is damaged: {' '.join(report.split())}. {RESTORE}")
    deriver = derived.Deriver(archive, frozen=True) if derived.is_current(archive) else None
    seal, explained = people.alias_seal(people.aliases_of(archive)), False
    for game, group in groupby(revisions.stored(archive), lambda row: row[0].game):
        rows = list(group)
        history = [revision for revision, _ in rows]
        seal += sum(int(revision.digest, 16) for revision in history)
        faults = [
            f"Revision {revision.number} of game {game} has been altered or damaged: its record or its source is not "
            f"as it was stored. {RESTORE}"
            for revision, digest in rows
            if not _is_unaltered(revision, digest)
        ]
        if [revision.number for revision in history] != list(range(1, len(history) + 1)):
            faults.append(f"Game {game} has lost a revision. {RESTORE}")
        explained = explained or bool(faults)
        if deriver and not faults and not _derived_rows_agree(deriver, history):
            faults.append(f"The facts kept for game {game} are not what its record gives. {REBUILD}")
        yield from (Problem(game, fault) for fault in faults)
        on_game(game)
    sealed = archive.seal_is(seal)
    for game in derived.without_a_record(archive) if deriver else ():
        explained = True
        yield Problem(game, f"There are facts for game {game}, but no record. {REBUILD if sealed else RESTORE}")
    if not sealed and not explained:
        yield Problem(None, f"A game, revision or alias was added, changed or deleted by another program. {RESTORE}")
