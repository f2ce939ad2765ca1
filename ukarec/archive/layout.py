"""The tables that hold what an archive must never lose, and the steps from each version to the next."""

APPLICATION_ID = int.from_bytes(b"UkaR")
BACKUP_KEY = "ukarec_backup"

#: The tables that each version added. A step only adds, so an older archive is read as it is, with the rest empty.
TABLES_SINCE = {
    1: {
        "setting": "(name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "revision": """(
            game INTEGER NOT NULL, number INTEGER NOT NULL, kind TEXT NOT NULL, added TEXT NOT NULL,
            source TEXT NOT NULL, source_game INTEGER NOT NULL, format TEXT NOT NULL, origin TEXT NOT NULL,
            findings TEXT NOT NULL, record TEXT NOT NULL, source_text TEXT NOT NULL, digest TEXT NOT NULL,
            PRIMARY KEY (game, number))""",
        "alias": "(spelling TEXT PRIMARY KEY, name TEXT NOT NULL)",
    },
    # Version 2 also has revisions that withdraw a game, and the club's settings under the seal.
    2: {
        "doubt": """(
            game INTEGER NOT NULL, other INTEGER NOT NULL, reason TEXT NOT NULL, state TEXT NOT NULL,
            PRIMARY KEY (game, other)) WITHOUT ROWID""",
    },
}
VERSION = max(TABLES_SINCE)


def tables_after(version: int) -> dict[str, str]:
    """The tables that an archive of this version lacks."""
    return {name: sql for since, tables in TABLES_SINCE.items() if since > version for name, sql in tables.items()}


def starts_a_backup(head: bytes) -> bool:
    # PowerShell saves what is redirected as UTF-16.
    return f'"{BACKUP_KEY}"'.encode() in head[:100].replace(b"\0", b"")
