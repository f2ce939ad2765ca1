"""The keys that open the web app. They are not records: no backup holds them, and the seal does not cover them."""

import re
import secrets
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    # The log needs TOKEN, even to say that SQLite could not be loaded.
    from ukarec.archive.connection import Archive

_TOKEN_BYTES = 16
#: What any key's token looks like.
TOKEN = re.compile(f"[0-9a-f]{{{2 * _TOKEN_BYTES}}}")
_TABLES = {
    "access_key": """(number INTEGER PRIMARY KEY, token TEXT NOT NULL UNIQUE, role TEXT NOT NULL, scope TEXT NOT NULL,
        label TEXT NOT NULL, issued TEXT NOT NULL, revoked INTEGER NOT NULL DEFAULT 0)"""
}


class Role(StrEnum):
    SECRETARY = "secretary"
    REFEREE = "referee"
    TABLE = "table"
    WATCHER = "watcher"


class AccessKey(NamedTuple):
    #: Names the key without giving it away.
    number: int
    token: str
    role: Role
    #: What the key is limited to, as parts joined by slashes, such as `night/3/table/7`. Empty for the whole club.
    scope: str
    label: str
    issued: str
    revoked: bool


def _keys(archive: "Archive", where: str, *parameters: Any) -> list[AccessKey]:
    archive.needs(_TABLES)
    rows = archive.execute(
        f"SELECT {', '.join(AccessKey._fields)} FROM access_key WHERE {where} ORDER BY 1", parameters
    )
    return [AccessKey(row[0], row[1], Role(row[2]), row[3], row[4], row[5], bool(row[6])) for row in rows]


def find(archive: "Archive", token: str) -> AccessKey | None:
    """The key with this token, revoked or not."""
    return next(iter(_keys(archive, "token = ?", token)), None) if TOKEN.fullmatch(token) else None


def in_force(archive: "Archive", within: str = "") -> list[AccessKey]:
    """The keys not revoked, oldest first: all of them, or those whose scope is `within` or lies under it."""
    keys = _keys(archive, "NOT revoked")
    return [key for key in keys if not within or f"{key.scope}/".startswith(f"{within}/")]


def issue(archive: "Archive", role: Role, scope: str = "", label: str = "") -> AccessKey:
    archive.needs(_TABLES)
    token, now = secrets.token_hex(_TOKEN_BYTES), datetime.now().isoformat(timespec="seconds")
    archive.execute(
        "INSERT INTO access_key (token, role, scope, label, issued) VALUES (?, ?, ?, ?, ?)",
        (token, role.value, scope, label, now),
    )
    return _keys(archive, "token = ?", token)[0]


def ensure(archive: "Archive", role: Role, scope: str = "", label: str = "") -> AccessKey:
    """The oldest key in force with this role and scope, issued now if there is none."""
    found = _keys(archive, "NOT revoked AND role = ? AND scope = ?", role.value, scope)
    return found[0] if found else issue(archive, role, scope, label)


def delete_all(archive: "Archive") -> None:
    archive.execute("DROP TABLE IF EXISTS access_key")


def revoke(archive: "Archive", *keys: AccessKey) -> None:
    for key in keys:
        archive.execute("UPDATE access_key SET revoked = 1 WHERE number = ?", (key.number,))
