"""The full export: JSON Lines with every revision, source and alias, from which an archive is restored."""

import io
import json
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any, get_type_hints

from pydantic import ValidationError

from ukarec import limits
from ukarec.archive import people, revisions
from ukarec.archive.adding import Adder
from ukarec.archive.database import VERSION
from ukarec.archive.revisions import REVISION, Revision
from ukarec.archive.selection import Selection
from ukarec.errors import UkarecError
from ukarec.formats.source import Source

_KEY = "ukarec_backup"
_HEAD_BYTES = 4096
# A line holds a record and its source, escaped.
_LONGEST_LINE = 2 * limits.WHOLE_FILE_BYTES
_TYPES = get_type_hints(Revision)


def _line(value: dict[str, Any]) -> str:
    return json.dumps(value, separators=(",", ":")) + "\n"


def backup_lines(selection: Selection) -> Iterator[str]:
    archive, count = selection.archive, 0
    aliases = people.aliases_of(archive)
    yield _line({_KEY: VERSION, "last_game": archive.setting("last_game", 0), "aliases": aliases})
    for revision in revisions.intact(archive, selection.chosen):
        count += 1
        yield _line(revision._asdict() | {"digest": revision.digest})
    yield _line({"revisions": count})


def _first_bytes(path: str) -> bytes:
    """Without using them up. A pipe other than standard input cannot be looked into."""
    if path != "-":
        if not os.path.isfile(path):
            return b""
        with open(path, "rb") as file:
            return file.read(_HEAD_BYTES)
    stream: Any = sys.stdin.buffer if sys.stdin else io.BytesIO()
    if hasattr(stream, "peek"):
        return bytes(stream.peek(_HEAD_BYTES))
    head = stream.read(_HEAD_BYTES)
    stream.seek(0)
    return bytes(head)


def is_backup(path: str) -> bool:
    with suppress(OSError, zlib.error):
        head = _first_bytes(path)
        if head.startswith(b"\x1f\x8b"):
            head = zlib.decompressobj(31).decompress(head, _HEAD_BYTES)
        # PowerShell saves what is redirected as UTF-16.
        return f'"{_KEY}"'.encode() in head[:100].replace(b"\0", b"")
    return False


class _Reader:
    def __init__(self, source: Source) -> None:
        self._name, self._stream, self._number = source.name, source.stream(), 0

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


def restore(adder: Adder, source: Source) -> None:
    """Into a new archive, exactly. Into one with games, those it lacks are added under new numbers."""
    reader, archive = _Reader(source), adder.archive
    head = reader.next() or {}
    version, last_game, aliases = head.get(_KEY), head.get("last_game"), head.get("aliases")
    if isinstance(version, int) and version > VERSION:
        raise UkarecError(
            f"{source.name} is a version {version} backup, but this ukarec reads up to version {VERSION}. "
            "Upgrade ukarec."
        )
    names = [*aliases.values()] if isinstance(aliases, dict) else [None]
    if not (isinstance(last_game, int) and 0 <= last_game < 1 << 62 and all(isinstance(name, str) for name in names)):
        raise reader.refusal("has a damaged first line")
    is_new = adder.last_game == 0
    adder.begin_source()
    for _, history in groupby(reader.revisions(), lambda revision: revision.game):
        adder.restore(list(history), keep_number=is_new)
    if is_new:
        adder.skip_to(last_game)
    people.adopt(archive, dict(aliases or {}))
