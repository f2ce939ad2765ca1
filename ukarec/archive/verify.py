"""Find whatever in an archive is not as it was stored."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from pydantic import ValidationError

from ukarec.analysis.validation import check
from ukarec.archive import derived, revisions, wholeness
from ukarec.archive.connection import Archive
from ukarec.archive.lookup_keys import card_keys, stored_keys
from ukarec.archive.revisions import Revision

REBUILD = "`ukarec archive verify --rebuild` mends this."
RESTORE = "Restore the archive from a backup."


class Damage(NamedTuple):
    game: int | None
    message: str


def _is_unaltered(revision: Revision, digest: str) -> bool:
    try:
        return revision.digest == digest and bool(revision.read())
    except ValidationError:
        return False


def _derived_rows_agree(deriver: derived.Deriver, history: list[Revision]) -> bool:
    current = revisions.current_of(history)
    if revisions.withdrawal_of(history):
        return not any(deriver.stored(current.game))
    checked = check(current.entry())
    assert checked.replay
    cards = card_keys(checked.replay.game)
    keys = set(stored_keys(current, checked.replay, cards))
    query = f"SELECT count(*) FROM clue WHERE game = ? AND clue IN ({', '.join(map(str, keys))})"
    made, stored = deriver.rows(current, checked, bool(cards)), deriver.stored(current.game)
    return list(map(set, made)) == list(map(set, stored)) and deriver.archive.value(query, current.game) == len(keys)


def _faults_of_revisions(game: int, rows: list[tuple[Revision, str]]) -> Iterator[str]:
    for revision, digest in rows:
        if not _is_unaltered(revision, digest):
            yield (
                f"Revision {revision.number} of game {game} has been altered or damaged: its record or its source is "
                f"not as it was stored. {RESTORE}"
            )
    if [revision.number for revision, _ in rows] != list(range(1, len(rows) + 1)):
        yield f"Game {game} has lost a revision. {RESTORE}"


def problems(archive: Archive, on_game: Callable[[int], None]) -> Iterator[Damage]:
    """All the damage found. Rows derived by another release are not compared, since they are never used."""
    for fault in wholeness.structural_faults(archive):
        yield Damage(None, f"The file is damaged: {fault}. {RESTORE}")
    deriver = derived.Deriver(archive, frozen=True) if derived.is_current(archive) else None
    explained = False
    for game, group in groupby(revisions.stored(archive), lambda row: row[0].game):
        rows = list(group)
        history = [revision for revision, _ in rows]
        faults = list(_faults_of_revisions(game, rows))
        if deriver and not faults and not _derived_rows_agree(deriver, history):
            faults.append(f"The facts kept for game {game} are not what its record gives. {REBUILD}")
        yield from (Damage(game, fault) for fault in faults)
        explained = explained or bool(faults)
        on_game(game)
    sealed = wholeness.seals_agree(archive)
    for game in derived.without_a_record(archive) if deriver else ():
        explained = True
        yield Damage(game, f"There are facts for game {game}, but no record. {REBUILD if sealed else RESTORE}")
    if not sealed:
        cause = "The file was copied while it was being written, or another program changed it."
        yield Damage(None, f"A game, name, doubt, setting or club night is missing or altered. {cause} {RESTORE}")
    elif deriver and not explained and not derived.is_complete(archive):
        yield Damage(None, f"Some of the facts kept for the games are missing. {REBUILD}")
