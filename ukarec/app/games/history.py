"""A game's revisions, as what happened to it."""

from collections.abc import Iterator
from typing import NamedTuple

from ukarec.app.games.differences import Difference, differences
from ukarec.app.standings.scope import moment_text
from ukarec.archive import revisions
from ukarec.archive.revisions import COPY, MERGED, REVISION, WITHDRAWN, Revision
from ukarec.model.record import Game


class Happening(NamedTuple):
    #: The revision's number.
    number: int
    what: str
    #: By this computer's clock.
    when: str
    source: str
    #: From the record that was current until then.
    differences: list[Difference]
    is_current: bool
    can_be_restored: bool


def happenings(history: list[Revision]) -> Iterator[Happening]:
    """Oldest first."""
    current, counts = revisions.current_of(history), not revisions.withdrawal_of(history)
    earlier: list[Game] = []
    now, was_out = current.read(), False
    for revision in history:
        is_record, before = revision.kind in (REVISION, COPY), earlier[-1] if earlier else None
        record = revision.read() if is_record else now
        what = {
            WITHDRAWN: "Withdrawn",
            MERGED: f"Found to be the same as game {revision.source_game}",
            COPY: "Another record of it, kept aside",
        }.get(revision.kind) or ("Added" if not before else "Restored" if was_out or record in earlier else "Corrected")
        yield Happening(
            revision.number,
            what,
            moment_text(revision.added),
            revision.source if is_record else "",
            differences(before, record) if before and is_record else [],
            counts and revision is current,
            is_record and record != now,
        )
        was_out = not is_record or (was_out and revision.kind == COPY)
        if revision.kind == REVISION:
            earlier.append(record)
