"""Bring an archive of an earlier version, or an empty database, to this one.

Version 2 added doubts, withdrawals and the club's settings. Version 3 stores members, events and sources, and keeps as
dated decisions all that had tables and settings of its own. `upgrading` does the part that needs the derived rows.
"""

import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

from ukarec.archive import decisions, derived
from ukarec.archive.connection import Archive, Damaged, time_text
from ukarec.archive.decisions import DatedDecision, Kind, text_of
from ukarec.archive.layout import APPLICATION_ID, TABLES, VERSION
from ukarec.archive.revisions import digest_of, storable
from ukarec.model.names import name_key

#: The setting that holds what `upgrading.finish_upgrade` has yet to do. No archive is saved with it.
UNFINISHED_UPGRADE = "unfinished upgrade"
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
_FORMER_TABLES = ("alias", "holding", "night", "night_game", "night_call", "night_entry")
_FORMER_SETTINGS = ("club", "told_apart", "totals", "totals checksum", "undoubted")

#: A decision's kind, subject and value.
_Undated = tuple[Kind, str, Any]


def _store(archive: Archive, undated: _Undated, time: datetime) -> None:
    kind, subject, value = undated
    decisions.store(archive, DatedDecision(kind, storable(subject), time_text(time), "", text_of(value)))


def _last_change(archive: Archive) -> datetime:
    last_added = archive.value("SELECT max(added) FROM revision")
    return datetime.fromisoformat(last_added) if last_added else _LONG_AGO


def _leave_to_finish(
    archive: Archive, time: datetime, aliases: dict[str, str], holdings: dict[str, list[int]], has_no_doubts: bool
) -> None:
    work = {"time": time_text(time), "aliases": aliases, "holdings": holdings, "needs_duplicate_search": has_no_doubts}
    archive.set(UNFINISHED_UPGRADE, work)
    derived.discard(archive)


def migrate_backup(backup: Archive, version: int, aliases: dict[str, str], club: str | None) -> None:
    """Take in what an earlier version's backup says of the club, as dating from the last change to its games."""
    time = _last_change(backup)
    if club is not None:
        _store(backup, (Kind.SETTINGS, "", club), time)
    _leave_to_finish(backup, time, aliases, {}, has_no_doubts=version == 1)


def _former_rows(archive: Archive, table: str) -> list[Any]:
    return archive.execute(f"SELECT * FROM {table}").fetchall() if archive.has_table(table) else []


def _of_nights(archive: Archive) -> Iterator[_Undated]:
    for number, date, event, rules, tables, newcomers, ended in _former_rows(archive, "night"):
        # Its true start is not known. This one keeps the order, and tells it from another archive's night.
        offset = timedelta(days=number, microseconds=int(digest_of(date, event)[:9], 16))
        night = {"started": time_text(_LONG_AGO + offset), "date": date, "event": event, "rules": json.loads(rules)}
        night |= {"tables": tables, "newcomers": json.loads(newcomers), "ended": bool(ended)}
        yield Kind.NIGHT, str(number), night
    for night, table, number, glance, card in _former_rows(archive, "night_game"):
        yield Kind.GLANCE, f"{night}/{table}/{number}", json.loads(glance)
        yield Kind.CARD, f"{night}/{table}/{number}", json.loads(card)
    for night, table in _former_rows(archive, "night_call"):
        yield Kind.CALL, f"{night}/{table}", True
    for identifier, _, content in _former_rows(archive, "night_entry"):
        yield Kind.ENTRY, identifier, content


def _move_to_decisions(archive: Archive, version: int) -> None:
    aliases, club = dict(_former_rows(archive, "alias")), archive.setting("club")
    found = [*_of_nights(archive), *([(Kind.SETTINGS, "", club)] if club is not None else [])]
    found += [
        (Kind.TOLD_APART, "\n".join(sorted(map(name_key, two))), True) for two in archive.setting("told_apart", [])
    ]
    holdings = {file: json.loads(games) for file, games in _former_rows(archive, "holding")}
    # A little later than in `migrate_backup`, since an archive is never older than its own backup.
    time = _last_change(archive) + timedelta(microseconds=10)
    for one in found:
        _store(archive, one, time)
    _leave_to_finish(archive, time, aliases, holdings, has_no_doubts=version == 1 or bool(archive.setting("undoubted")))
    # The seal is carried over rather than made afresh, so that earlier damage still shows.
    former_digests = [digest_of(*alias) for alias in aliases.items()]
    if club is not None:
        former_digests.append(digest_of("club", storable(club)))
    archive.reseal(-sum(int(digest, 16) for digest in former_digests))
    for table in _FORMER_TABLES:
        archive.execute(f"DROP TABLE IF EXISTS {table}")
    for setting in _FORMER_SETTINGS:
        archive.set(setting, None)


def migrate(archive: Archive) -> None:
    """Inside the caller's transaction."""
    if (version := archive.version) == VERSION:
        return
    archive.needs(TABLES)
    archive.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    archive.execute(f"PRAGMA user_version = {VERSION}")
    try:
        if version:
            _move_to_decisions(archive, version)
    except (ValueError, TypeError, AttributeError):
        raise Damaged(archive.name, "a setting, name or club night cannot be read") from None
