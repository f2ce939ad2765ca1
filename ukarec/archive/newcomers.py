"""A game on its way into an archive, and a queue of them that does not grow in memory."""

import json
import os
import tempfile
from collections.abc import Iterator
from hashlib import sha256
from typing import IO, NamedTuple

from ukarec.analysis.validation import Validation, check
from ukarec.archive import revisions
from ukarec.archive.lookup_keys import LookupKeys, lookup_keys_of
from ukarec.archive.people import AliasKeys
from ukarec.archive.revisions import Revision
from ukarec.replayer.game import Replay

_MOST_IN_MEMORY = 500
# Its start and its size tell a file from another without reading a large one twice.
_DIGESTED_BYTES = 1 << 20


class Newcomer(NamedTuple):
    checked: Validation
    replay: Replay
    revision: Revision
    keys: LookupKeys

    @staticmethod
    def of(checked: Validation, revision: Revision, aliases: AliasKeys) -> "Newcomer":
        assert checked.replay
        return Newcomer(checked, checked.replay, revision, lookup_keys_of(checked.replay, aliases))


def is_a_file(path: str, data: bytes | None) -> bool:
    """False for a pipe, which nothing shows to have been read before. An upload is known by its name."""
    return data is not None or (path != "-" and os.path.isfile(path))


def file_digest(path: str, data: bytes | None) -> str:
    return revisions.digest_of(revisions.storable(os.path.realpath(path) if data is None else path))[:12]


def origin_of(path: str, data: bytes | None) -> str:
    """Short digests of where a file is and of what it holds."""
    if not is_a_file(path, data):
        return f"{os.urandom(6).hex()} {os.urandom(6).hex()}"
    if data is not None:
        start, size = data[:_DIGESTED_BYTES], len(data)
    else:
        with open(path, "rb") as file:
            start, size = file.read(_DIGESTED_BYTES), os.path.getsize(path)
    return f"{file_digest(path, data)} {sha256(start + str(size).encode()).hexdigest()[:12]}"


class Waiting:
    """Newcomers in order. Past the first few hundred they wait in a temporary file, and are replayed again."""

    def __init__(self, aliases: AliasKeys) -> None:
        self._aliases, self._count = aliases, 0
        self._first: list[Newcomer] = []
        self._rest: IO[str] | None = None

    def __len__(self) -> int:
        return self._count

    def append(self, new: Newcomer) -> None:
        self._count += 1
        if len(self._first) < _MOST_IN_MEMORY:
            return self._first.append(new)
        self._rest = self._rest or tempfile.TemporaryFile("w+", encoding="ascii")  # noqa: SIM115 - closed by `drain`
        self._rest.write(json.dumps([new.checked.entry.states_rules, *new.revision]) + "\n")

    def drain(self) -> Iterator[Newcomer]:
        yield from self._first
        if self._rest:
            with self._rest as file:
                file.seek(0)
                for states_rules, *fields in map(json.loads, file):
                    entry = (revision := Revision(*fields)).entry()
                    entry.states_rules = states_rules
                    yield Newcomer.of(check(entry), revision, self._aliases)
