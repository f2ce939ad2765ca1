"""Where games came from: a file, a paste, a typed form or a night's tables, with each of its imports."""

import json
import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import PureWindowsPath
from typing import NamedTuple

from ukarec.archive import decisions, revisions
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import Kind
from ukarec.archive.lookup_keys import source_key
from ukarec.archive.revisions import Revision

_DIGEST_CHARACTERS = 12


class StoredSource(NamedTuple):
    key: str
    name: str
    #: The game that each row of its last import was stored as, which may since have been merged into another.
    games: list[int]

    @property
    def short_name(self) -> str:
        """Without its folders, which a page that is passed on should not show."""
        return PureWindowsPath(self.name).name


class Import(NamedTuple):
    source: str
    added: str
    records: int


class Origin(NamedTuple):
    """Digests of where a source is, and of what it held. A form or a table has no content but `-`."""

    source: str
    content: str = "-"

    def __str__(self) -> str:
        return " ".join(self)


def _short(digest: str) -> str:
    return digest[:_DIGEST_CHARACTERS]


def is_a_file(path: str, data: bytes | None) -> bool:
    """False for a pipe, which nothing shows to have been read before. An upload is known by its name."""
    return data is not None or (path != "-" and os.path.isfile(path))


def key_of(path: str, data: bytes | None) -> str:
    return _short(revisions.digest_of(revisions.storable(os.path.realpath(path) if data is None else path)))


def origin_of(path: str, data: bytes | None) -> Origin:
    if not is_a_file(path, data):
        return Origin(os.urandom(6).hex(), os.urandom(6).hex())
    digest, size = sha256(data or b""), len(data or b"")
    if data is None:
        with open(path, "rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
                size += len(block)
    digest.update(str(size).encode())
    return Origin(key_of(path, data), _short(digest.hexdigest()))


def typed_origin(archive: Archive, name: str, identity: str) -> Origin:
    """That of a night's tables or of one filling of a form, which `identity` tells from any other."""
    key = _short(revisions.digest_of("typed", identity))
    if not decisions.find(archive, Kind.SOURCE, key):
        decisions.propose(archive, Kind.SOURCE, key, {"name": name})
    return Origin(key)


def games_from(archive: Archive, key: str) -> list[int]:
    """The games with a revision from this source, withdrawn or not."""
    return [game for (game,) in archive.execute("SELECT game FROM clue WHERE clue = ?", (source_key(key),))]


def games_given_by(archive: Archive, keys: set[str]) -> set[int]:
    """As `games_from`, without the games that these sources only drew, or gave a poorer copy of."""

    def gave(revision: Revision, current: Revision) -> bool:
        is_its_record = revision.file in keys and revision.kind == revisions.REVISION
        return is_its_record and (revision is current or revision.read().kind != "fixture")

    histories = (revisions.history(archive, game) for key in keys for game in games_from(archive, key))
    return {one[0].game for one in histories if any(gave(old, revisions.current_of(one)) for old in one)}


def keys_of(archive: Archive, games: Iterable[int]) -> set[str]:
    """Of the sources that these games' revisions came from."""
    query = "SELECT origin FROM revision WHERE game = ?"
    return {str(origin).partition(" ")[0] for game in games for (origin,) in archive.execute(query, (game,))}


def find(archive: Archive, key: str) -> StoredSource:
    """If no list of its games is stored, those that came from it stand in."""
    stored = decisions.value_of(archive, Kind.SOURCE, key) or {}
    games = stored["games"] if "games" in stored else games_from(archive, key)
    return StoredSource(key, stored.get("name", "games typed in or scored at the tables"), games)


def store(archive: Archive, source: StoredSource) -> None:
    value = {"name": revisions.storable(source.name), "games": source.games}
    if value != decisions.value_of(archive, Kind.SOURCE, source.key):
        decisions.decide(archive, Kind.SOURCE, source.key, value)


def on_nights_of(archive: Archive, games: set[int], keys: set[str]) -> set[int]:
    """The games from these sources, but for fixtures, on any night on which they have one of `games`."""
    is_theirs = "EXISTS (SELECT 1 FROM json_each(:keys) CROSS JOIN clue WHERE clue = value AND clue.game = game.game)"
    query = f"""SELECT game FROM game WHERE record_kind != 'fixture' AND {is_theirs}
        AND night IN (SELECT night FROM game WHERE game IN (SELECT value FROM json_each(:games)) AND {is_theirs})"""
    lists = {"games": json.dumps(list(games)), "keys": json.dumps(list(map(source_key, keys)))}
    return {game for (game,) in archive.execute(query, lists)}


def every(archive: Archive) -> list[StoredSource]:
    return [find(archive, decision.subject) for decision in decisions.in_force(archive, Kind.SOURCE)]


def imports(archive: Archive) -> list[Import]:
    """The earliest first."""
    return [Import(*decision.value) for decision in decisions.in_force(archive, Kind.IMPORT)]


def import_of(archive: Archive, content: str) -> Import | None:
    """The first import of these very bytes."""
    stored = decisions.value_of(archive, Kind.IMPORT, content)
    return Import(*stored) if stored else None


def note_import(archive: Archive, content: str, imported: Import) -> None:
    if import_of(archive, content) is None:
        decisions.decide(archive, Kind.IMPORT, content, imported)
