"""The full export: JSON Lines with every revision, source and alias, from which an archive is restored."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple, get_type_hints

from pydantic import TypeAdapter, ValidationError

from ukarec.archive import doubts, people, revisions
from ukarec.archive.club_text import club_text
from ukarec.archive.doubts import DoubtRow
from ukarec.archive.layout import BACKUP_KEY, VERSION
from ukarec.archive.revisions import REVISION, Revision
from ukarec.archive.selection import Selection
from ukarec.formats.source import Source
from ukarec.model import limits
from ukarec.model.errors import UkarecError

# A line holds a record and its source, escaped.
_LONGEST_LINE = 2 * limits.WHOLE_FILE_BYTES
_TYPES = get_type_hints(Revision)


def _line(value: dict[str, Any]) -> str:
    return json.dumps(value, separators=(",", ":")) + "\n"


def backup_lines(selection: Selection) -> Iterator[str]:
    archive, count = selection.archive, 0
    inside = f"{selection.kept} AND other IN (SELECT game FROM revision WHERE {selection.kept})"
    head = {BACKUP_KEY: VERSION, "last_game": archive.number("last_game"), "aliases": people.aliases_of(archive)}
    head |= {"club": club_text(archive), "doubts": list(doubts.rows(archive, inside))}
    yield _line(head | {"digest": revisions.digest_of(_line(head))})
    for revision in revisions.intact(archive, selection.kept):
        count += 1
        yield _line(revision._asdict() | {"digest": revision.digest})
    yield _line({"revisions": count})


class Head(NamedTuple):
    """All that a backup holds besides its games. Version 1 has no club or doubts."""

    last_game: int
    aliases: dict[str, str]
    club: str | None = None
    doubts: tuple[DoubtRow, ...] = ()
    is_version_1: bool = False


class BackupReader:
    """Reads the `head` at once, and then the games one by one. Whatever is not as it was exported is refused."""

    def __init__(self, source: Source) -> None:
        self._name, self._stream, self._number = source.name, source.stream(), 0
        self.head = self._head(self.next() or {})

    def _head(self, value: dict[str, Any]) -> Head:
        version, digest = value.get(BACKUP_KEY), value.pop("digest", None)
        if isinstance(version, int) and version > VERSION:
            raise UkarecError(
                f"{self._name} is a version {version} backup, but this ukarec reads up to version {VERSION}. "
                "Upgrade ukarec."
            )
        if version == 1 or digest == revisions.digest_of(_line(value)):
            with suppress(ValidationError):
                head = TypeAdapter(Head).validate_python({key: value[key] for key in Head._fields if key in value})
                numbers = [head.last_game, *(game for row in head.doubts for game in row[:2])]
                if all(0 <= number < 1 << 62 for number in numbers):
                    return head._replace(is_version_1=version == 1)
        raise self.refusal("has a damaged first line")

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
        if {key: type(item) for key, item in value.items()} == _TYPES:
            with suppress(ValidationError, UnicodeError):
                if (revision := Revision(**value)).digest == digest and revision.read():
                    return revision
        raise self.refusal("has a game that is not as it was exported")


def club_text_in(path: str) -> str | None:
    """The club's settings in a backup file."""
    with open(path, "rb") as file:
        return BackupReader(Source(path, file)).head.club
