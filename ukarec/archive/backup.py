"""The full export: JSON Lines with all that an archive holds but its keys, from which it can be restored."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import groupby
from typing import Any, NamedTuple, get_type_hints

from pydantic import TypeAdapter, ValidationError

from ukarec.archive import database, decisions, doubts, revisions
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import DatedDecision, Kind
from ukarec.archive.doubts import DoubtRow
from ukarec.archive.layout import BACKUP_KEY, VERSION
from ukarec.archive.migration import migrate_backup
from ukarec.archive.revisions import REVISION, Revision
from ukarec.archive.selection import Selection
from ukarec.formats.source import Source
from ukarec.model import limits
from ukarec.model.errors import UkarecError

# A line holds a record and its source, escaped.
_LONGEST_LINE = 2 * limits.WHOLE_FILE_BYTES
_REVISION_TYPES, _DECISION_TYPES = get_type_hints(Revision), get_type_hints(DatedDecision)


def _line(value: dict[str, Any]) -> str:
    return json.dumps(value, separators=(",", ":")) + "\n"


def _decisions_about(selection: Selection) -> Iterator[DatedDecision]:
    """For a backup of only some games: no club night, and no member or event that neither they nor a decision names."""
    archive = selection.archive
    games = {str(game) for (game,) in archive.execute(f"SELECT game FROM game WHERE {selection.stored}")}
    about = {Kind.SETTINGS, Kind.TOLD_APART, Kind.MEMBER, Kind.SPELLING, Kind.EVENT}
    found = [
        one
        for one in decisions.every(archive)
        if one.kind in about or (one.kind == Kind.FILING and one.subject in games)
    ]
    named = "".join(one.text for one in found if one.decided != decisions.PROPOSED)
    return (one for one in found if one.decided != decisions.PROPOSED or decisions.text_of(one.subject) in named)


def backup_lines(selection: Selection) -> Iterator[str]:
    archive, count = selection.archive, 0
    inside = f"{selection.stored} AND other IN (SELECT game FROM revision WHERE {selection.stored})"
    kept = list(decisions.every(archive) if selection.is_everything else _decisions_about(selection))
    head: dict[str, Any] = {BACKUP_KEY: VERSION, "last_game": archive.number("last_game"), "decisions": len(kept)}
    head["doubts"] = list(doubts.rows(archive, inside))
    yield _line(head | {"digest": revisions.digest_of(_line(head))})
    for decision in kept:
        yield _line(decision._asdict() | {"digest": decision.digest})
    for revision in revisions.intact(archive, selection.stored):
        count += 1
        yield _line(revision._asdict() | {"digest": revision.digest})
    yield _line({"revisions": count})


class Head(NamedTuple):
    """A backup's first line. Versions 1 and 2 have `aliases` and `club` in it, in place of lines of decisions."""

    last_game: int
    version: int
    doubts: tuple[DoubtRow, ...] = ()
    decisions: int = 0
    aliases: dict[str, str] = {}  # noqa: RUF012 - never changed
    club: str | None = None


class BackupReader:
    """Reads the `head` and the `decisions` at once, and then the games one by one.

    Whatever is not as it was exported is refused.
    """

    def __init__(self, source: Source) -> None:
        self._name, self._stream, self._number = source.name, source.stream(), 0
        self.head = self._head(self.next() or {})
        self.decisions = [self._decision(self.next() or {}) for _ in range(self.head.decisions)]

    def _head(self, value: dict[str, Any]) -> Head:
        version, digest = value.get(BACKUP_KEY), value.pop("digest", None)
        if isinstance(version, int) and version > VERSION:
            raise UkarecError(
                f"{self._name} is a version {version} backup, but this ukarec reads up to version {VERSION}. "
                "Upgrade ukarec."
            )
        if version == 1 or digest == revisions.digest_of(_line(value)):
            with suppress(ValidationError):
                fields = {key: value[key] for key in Head._fields if key in value}
                head = TypeAdapter(Head).validate_python(fields | {"version": version})
                numbers = [head.last_game, *(game for row in head.doubts for game in row[:2])]
                if all(0 <= number < 1 << 62 for number in numbers):
                    return head
        raise self.refusal("has a damaged first line")

    def _decision(self, value: dict[str, Any]) -> DatedDecision:
        digest = value.pop("digest", None)
        if {key: type(item) for key, item in value.items()} == _DECISION_TYPES:
            with suppress(ValueError):
                if (decision := DatedDecision(**value)).digest == digest and Kind(decision.kind):
                    return decision
        raise self.refusal("has lost a line, or has one that is not as it was exported")

    def histories(self) -> Iterator[list[Revision]]:
        return (list(history) for _, history in groupby(self.revisions(), lambda revision: revision.game))

    def refusal(self, why: str) -> UkarecError:
        return UkarecError(f"{self._name}:{self._number}: The backup {why}. Nothing was restored. Use another copy.")

    def next(self) -> dict[str, Any] | None:
        while line := self._stream.readline(_LONGEST_LINE):
            self._number += 1
            if line.strip():
                with suppress(ValueError, RecursionError):
                    if isinstance(value := json.loads(line), dict):
                        return value
                raise self.refusal("has a line that is damaged or cut short")
        return None

    def revisions(self) -> Iterator[Revision]:
        count, last = 0, (0, 0)
        while (value := self.next()) != {"revisions": count}:
            if value is None or "revisions" in value:
                raise self.refusal("is cut short or has lost lines")
            revision = self._revision(value)
            if revision[:2] <= last or (revision.game != last[0] and revision.kind != REVISION):
                raise self.refusal("has lines out of order")
            count, last = count + 1, revision[:2]
            yield revision
        if self.next() is not None:
            raise self.refusal("goes on after its end, as if two were joined")

    def _revision(self, value: dict[str, Any]) -> Revision:
        digest = value.pop("digest", None)
        if {key: type(item) for key, item in value.items()} == _REVISION_TYPES:
            with suppress(ValidationError, UnicodeError):
                if (revision := Revision(**value)).digest == digest and revision.read():
                    return revision
        raise self.refusal("has a game that is not as it was exported")


@contextmanager
def unpacked(source: Source) -> Iterator[Archive]:
    """A backup as a temporary archive to restore from, with no derived rows."""
    reader = BackupReader(source)
    head = reader.head
    with database.temporary() as archive:
        for revision in reader.revisions():
            revisions.store(archive, revision)
        for decision in reader.decisions:
            decisions.store(archive, decision)
        for row in head.doubts:
            doubts.record(archive, *row)
        archive.set("last_game", head.last_game)
        if head.version < VERSION:
            migrate_backup(archive, head.version, head.aliases, head.club)
        yield archive


def club_text_in(path: str) -> str | None:
    """The club's settings in a backup file."""
    with open(path, "rb") as file:
        reader = BackupReader(Source(path, file))
    return next((one.value for one in reader.decisions if one.kind == Kind.SETTINGS), reader.head.club)
