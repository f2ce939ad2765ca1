"""Club nights, the games at their tables, and the entries that phones have sent."""

import json
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ukarec.archive.database import Archive
from ukarec.model.rules import Rules, parse_rules

_TABLES = {
    "night": """(night INTEGER PRIMARY KEY, date TEXT NOT NULL, event TEXT NOT NULL, rules TEXT NOT NULL,
        tables INTEGER NOT NULL, newcomers TEXT NOT NULL, ended INTEGER NOT NULL)""",
    "night_game": """(night INTEGER, place INTEGER, number INTEGER, glance TEXT NOT NULL, card TEXT NOT NULL,
        PRIMARY KEY (night, place, number))""",
    "night_call": "(night INTEGER, place INTEGER, UNIQUE (night, place))",
    "night_entry": "(id TEXT PRIMARY KEY, received TEXT NOT NULL, content TEXT NOT NULL)",
}


class ClubNight(NamedTuple):
    number: int
    date: str
    event: str
    rules: Rules
    tables: int
    #: Names that the secretary added to the roster, who may have no game yet.
    newcomers: list[str]
    ended: bool = False


def _nights(archive: Archive, where: str, *parameters: int) -> list[ClubNight]:
    archive.needs(_TABLES)
    return [
        ClubNight(number, date, event, parse_rules(json.loads(rules)), tables, json.loads(names), bool(ended))
        for number, date, event, rules, tables, names, ended in archive.execute(
            f"SELECT * FROM night WHERE {where}", parameters
        )
    ]


def numbered(archive: Archive, number: int) -> ClubNight | None:
    return next(iter(_nights(archive, "night = ?", number)), None) if number < 1 << 62 else None


def latest(archive: Archive, most: int = 1) -> list[ClubNight]:
    return _nights(archive, "1 ORDER BY night DESC LIMIT ?", most)


def keep(archive: Archive, night: ClubNight) -> None:
    archive.needs(_TABLES)
    row = (*night[:3], json.dumps(night.rules.to_dict()), night.tables, json.dumps(night.newcomers), night.ended)
    archive.execute("INSERT OR REPLACE INTO night VALUES (?, ?, ?, ?, ?, ?, ?)", row)


# What follows is for a night that has been found, so the tables are there.


def games_at(archive: Archive, night: int, table: int) -> int:
    return int(archive.value("SELECT count(*) FROM night_game WHERE night = ? AND place = ?", night, table))


def card_data(archive: Archive, night: int, table: int, number: int) -> dict[str, Any]:
    query = "SELECT card FROM night_game WHERE night = ? AND place = ? AND number = ?"
    return dict(json.loads(archive.value(query, night, table, number)))


def keep_card(archive: Archive, night: int, table: int, number: int, glance: object, card: object) -> None:
    row = (night, table, number, json.dumps(glance), json.dumps(card))
    archive.execute("INSERT OR REPLACE INTO night_game VALUES (?, ?, ?, ?, ?)", row)


def glances(archive: Archive, night: int) -> list[tuple[dict[str, Any], int]]:
    """The short form of each of a night's games, by table and then in the order played, and its count of revisions."""
    query = """SELECT glance, (SELECT count(*) FROM revision WHERE game = json_extract(glance, '$.stored_as'))
        FROM night_game WHERE night = ? ORDER BY place, number"""
    return [(json.loads(glance), revisions) for glance, revisions in archive.execute(query, (night,))]


def calls(archive: Archive, night: int) -> list[int]:
    """The tables that want the referee, the longest waiting first."""
    return [row[0] for row in archive.execute("SELECT place FROM night_call WHERE night = ? ORDER BY rowid", (night,))]


def set_call(archive: Archive, night: int, table: int, calling: bool) -> None:
    add, drop = "INSERT OR IGNORE INTO night_call VALUES (?, ?)", "DELETE FROM night_call WHERE night = ? AND place = ?"
    archive.execute(add if calling else drop, (night, table))


def entry_content(archive: Archive, identifier: str) -> str | None:
    archive.needs(_TABLES)
    content: str | None = archive.value("SELECT content FROM night_entry WHERE id = ?", identifier)
    return content


def keep_entry(archive: Archive, identifier: str, content: str) -> None:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    archive.execute("INSERT INTO night_entry VALUES (?, ?, ?)", (identifier, now, content))
