"""All that an archive keeps besides its games and doubts: the latest decision on each subject, and when it was made.

Whatever is kept here is sealed and backed up, and when a backup is restored the later of two decisions stands.
"""

import json
import secrets
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from ukarec.archive.connection import OTHER_SEAL, RESULTS_SEAL, Archive, Damaged, after
from ukarec.archive.revisions import digest_of, storable


class Kind(StrEnum):
    """Each comment gives the subject, and then the value."""

    #: Nothing; the club's settings as TOML text.
    SETTINGS = "settings"
    #: A member's key; the `members.Member`.
    MEMBER = "member"
    #: A `members.spelling_key`; the spelling, and the key of the member whom it stands for.
    SPELLING = "spelling"
    #: An event's key; the `events.Event`.
    EVENT = "event"
    #: A game's number; its `filings.Filing`.
    FILING = "filing"
    #: Two names' keys on two lines; true if they look alike but are two people.
    TOLD_APART = "told apart"
    #: A game's `histories.identity_of`; the number that it had when it was removed.
    REMOVED = "removed"
    #: A source's key; the `sources.StoredSource`.
    SOURCE = "source"
    #: The digest of what was imported; the `sources.Import`.
    IMPORT = "import"
    #: A digest of a sheet's headings; how such sheets are read, and the name of the last.
    MAPPING = "mapping"
    #: Nothing; sentences on how the standings differ from an earlier release's, until the secretary has read them.
    UPGRADE_NOTES = "upgrade notes"
    #: Its token; the `competitions.Competition`.
    COMPETITION = "competition"
    #: A night's number; the night.
    NIGHT = "night"
    #: `night/table/number` of a game at a table; its scorecard, and the short form of that.
    CARD = "card"
    GLANCE = "glance"
    #: `night/table`; true while it wants the referee.
    CALL = "call"
    #: The id of an entry from a phone; what it said.
    ENTRY = "entry"


_OF_RESULTS = (Kind.SETTINGS, Kind.MEMBER, Kind.SPELLING, Kind.EVENT, Kind.FILING, Kind.COMPETITION)
#: The date of what ukarec only proposed, so that in a restore whatever a person decided is later.
PROPOSED = "1999-01-01T00:00:00.000000Z"


class DatedDecision(NamedTuple):
    kind: str
    subject: str
    #: A `connection.time_text`.
    decided: str
    #: The `archive_id` of the archive in which it was made. Empty for a proposal, or from an earlier version.
    made_in: str
    #: The value as JSON. A decision that undoes another has the value None.
    text: str

    @property
    def value(self) -> Any:
        return json.loads(self.text)

    @property
    def digest(self) -> str:
        return digest_of(*map(str, self))

    @property
    def seal(self) -> str:
        return RESULTS_SEAL if self.kind in _OF_RESULTS else OTHER_SEAL


def text_of(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def archive_id(archive: Archive) -> str:
    """Made when first needed, so only for a writer."""
    if (known := archive.setting("id")) is None:
        archive.set("id", known := secrets.token_hex(6))
    return str(known)


def _where(archive: Archive, condition: str, *parameters: object) -> Iterator[DatedDecision]:
    query = f"SELECT * FROM decision WHERE {condition} ORDER BY kind, subject"
    return map(DatedDecision._make, archive.execute(query, parameters))


def every(archive: Archive) -> Iterator[DatedDecision]:
    return _where(archive, "1")


def of_kind(archive: Archive, kind: Kind) -> list[DatedDecision]:
    """Those that were undone too."""
    return list(_where(archive, "kind = ?", kind))


def in_force(archive: Archive, kind: Kind, prefix: str = "") -> list[DatedDecision]:
    """Those not undone whose subjects start with `prefix`, such as `3/7/`, the earliest decided first."""
    found = _where(archive, "kind = ? AND subject GLOB ? AND text != 'null'", kind, f"{prefix}*")
    return sorted(found, key=lambda decision: decision.decided)


def find(archive: Archive, kind: str, subject: str = "") -> DatedDecision | None:
    return next(_where(archive, "kind = ? AND subject = ?", kind, storable(subject)), None)


def value_of(archive: Archive, kind: Kind, subject: str = "") -> Any:
    """None if nothing was decided, or it was undone."""
    decision = find(archive, kind, subject)
    try:
        return decision.value if decision else None
    except ValueError:
        raise Damaged(archive.name, f"its {kind} cannot be read") from None


def seal_of(decisions: Iterable[DatedDecision]) -> int:
    return sum(int(decision.digest, 16) for decision in decisions)


def _replace(archive: Archive, old: DatedDecision | None, decision: DatedDecision) -> None:
    archive.execute("INSERT OR REPLACE INTO decision VALUES (?, ?, ?, ?, ?)", decision)
    archive.reseal(seal_of([decision]) - seal_of([old] if old else []), decision.seal)


def store(archive: Archive, decision: DatedDecision) -> None:
    """In place of any other on its subject."""
    _replace(archive, find(archive, decision.kind, decision.subject), decision)


def decide(archive: Archive, kind: Kind, subject: str, value: object) -> None:
    """None undoes the decision on this subject."""
    old = find(archive, kind, subject)
    decided = after(old.decided, archive.now) if old else archive.now
    made_in = "" if archive.backdated_to else archive_id(archive)
    _replace(archive, old, DatedDecision(kind, storable(subject), decided, made_in, text_of(value)))


def propose(archive: Archive, kind: Kind, subject: str, value: object) -> None:
    """Store what nobody decided. Any decision that this adds to keeps its date."""
    old = find(archive, kind, subject)
    dated = old or DatedDecision(kind, storable(subject), PROPOSED, "", "")
    _replace(archive, old, dated._replace(text=text_of(value)))


def adopt(archive: Archive, decision: DatedDecision) -> None:
    """Take in another archive's decision, unless this one has a later one. Their values break a tie."""
    ours = find(archive, decision.kind, decision.subject)
    if ours is None or (ours.decided, ours.text) < (decision.decided, decision.text):
        _replace(archive, ours, decision)
