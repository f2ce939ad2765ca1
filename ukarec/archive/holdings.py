"""Which games each file held when it was last added. If this is lost, the games that came from the file stand in."""

import json
from contextlib import suppress

from ukarec.archive.database import Archive
from ukarec.archive.lookup_keys import file_key

TABLES = {"holding": "(file TEXT PRIMARY KEY, games TEXT NOT NULL)"}


def games_from(archive: Archive, file: str) -> list[int]:
    """The games with a revision from this file, withdrawn or not."""
    return [game for (game,) in archive.execute("SELECT game FROM clue WHERE clue = ?", (file_key(file),))]


def held_by(archive: Archive, file: str) -> list[int]:
    """In the file's own order."""
    with suppress(ValueError, TypeError):
        return [int(game) for game in json.loads(archive.value("SELECT games FROM holding WHERE file = ?", file))]
    return games_from(archive, file)


def remember(archive: Archive, file: str, games: list[int]) -> None:
    archive.execute("INSERT OR REPLACE INTO holding VALUES (?, ?)", (file, json.dumps(games, separators=(",", ":"))))
