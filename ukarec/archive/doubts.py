"""Pairs of games that may be one. The newcomer is held, and not counted, until someone says which they are."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ukarec.archive import revisions
from ukarec.archive.connection import Archive
from ukarec.model.findings import Finding

OPEN, SEPARATE = "open", "separate"
#: Each reason as it is stored, and in words.
REASONS = {
    "cards": "They have the same cards or hands, but not the same players or occasion.",
    "result": "They have the same players and score, and nothing says that they are two games.",
    "occasion": "They have the same id or place in the draw, but differ in score, names or event.",
    "edited": "Their two sources have much in common, so one may be a correction of the other.",
    "night": "They are of one night, with the same players or all but one.",
    "overlap": "One is a tally or a night's total, and the other gives a player's points for the same round or night.",
    "bye": "One is a bye, and the other has the same player at a table in that round.",
    "redated": "Their two nights have the same players and scores, and only the date differs.",
}
#: A query for the games that are held, in an archive that has its derived rows. Their columns have no type, so
#: without each `+` SQLite would scan them all for each doubt.
HELD = f"""SELECT other FROM doubt WHERE state = '{OPEN}' AND EXISTS (SELECT 1 FROM game WHERE game.game = +doubt.game)
    AND EXISTS (SELECT 1 FROM game WHERE game.game = +doubt.other)"""


class DoubtRow(NamedTuple):
    """While it is open and neither is withdrawn, `other` is held."""

    game: int
    other: int
    reason: str
    state: str = OPEN

    @property
    def why(self) -> str:
        return REASONS.get(self.reason, "")


def doubt_seal(rows: Iterable[DoubtRow]) -> int:
    return sum(int(revisions.digest_of("doubt", *map(str, row)), 16) for row in rows)


def rows(archive: Archive, where: str = "1", *parameters: object) -> Iterator[DoubtRow]:
    """Settled or not."""
    return map(DoubtRow._make, archive.execute(f"SELECT * FROM doubt WHERE {where} ORDER BY game, other", parameters))


def _is_current(column: str) -> str:
    latest = f"revision.game = doubt.{column} AND kind != '{revisions.COPY}' ORDER BY number DESC LIMIT 1"
    return f"(SELECT kind FROM revision WHERE {latest}) = '{revisions.REVISION}'"


def unsettled(archive: Archive, chosen: str = "1") -> Iterator[DoubtRow]:
    """The open doubts whose games are not withdrawn. `chosen` is an SQL condition on `game` that either must meet."""
    either = "1" if chosen == "1" else f"({chosen} OR other IN (SELECT game FROM game WHERE {chosen}))"
    return rows(archive, f"state = '{OPEN}' AND {either} AND {_is_current('game')} AND {_is_current('other')}")


def _delete(archive: Archive, where: str, *parameters: object) -> None:
    archive.reseal(-doubt_seal(rows(archive, where, *parameters)))
    archive.execute(f"DELETE FROM doubt WHERE {where}", parameters)


_PAIR = "(game = ?1 AND other = ?2) OR (game = ?2 AND other = ?1)"


def between(archive: Archive, one: int, other: int) -> DoubtRow | None:
    return next(rows(archive, _PAIR, one, other), None)


def is_in_doubt(archive: Archive, game: int) -> bool:
    return bool(archive.value(f"SELECT 1 FROM doubt WHERE other = ? AND state = '{OPEN}'", game))


def is_held(archive: Archive, game: int) -> bool:
    return bool(archive.value(f"{HELD} AND other = ?", game))


def holding_any_of(archive: Archive, games: Iterable[int], where: str = "1") -> list[DoubtRow]:
    """The doubts, settled or not, in which any of these games was the newcomer."""
    found = rows(archive, f"other IN (SELECT value FROM json_each(?)) AND {where}", json.dumps(list(games)))
    return sorted(found, key=lambda row: row.other)


def open_for(archive: Archive, games: Iterable[int]) -> list[DoubtRow]:
    """The doubts that hold any of these games."""
    return holding_any_of(archive, games, f"state = '{OPEN}' AND {_is_current('game')} AND {_is_current('other')}")


def about(archive: Archive, games: Iterable[int]) -> list[DoubtRow]:
    """The doubts, merged or open, that others are copies of these games."""
    return list(
        rows(archive, f"game IN (SELECT value FROM json_each(?)) AND state = '{OPEN}'", json.dumps(list(games)))
    )


def spoken_for(archive: Archive, games: Iterable[int]) -> set[int]:
    """The games that any of these are held as copies of, and that no other row of theirs can be a copy of."""
    is_a_tally = "SELECT 1 FROM game WHERE game = ? AND record_kind = 'tally'"
    found = open_for(archive, games)
    return {row.game for row in found if row.reason != "overlap" or archive.value(is_a_tally, row.game)}


def record(archive: Archive, game: int, held: int, reason: str, state: str = OPEN) -> bool:
    """Returns whether the pair is new. A pair that is on record stays as it is."""
    if game == held or between(archive, game, held):
        return False
    row = DoubtRow(game, held, reason, state)
    archive.execute("INSERT INTO doubt VALUES (?, ?, ?, ?)", row)
    archive.reseal(doubt_seal([row]))
    return True


def separate(archive: Archive, one: int, other: int) -> None:
    row = between(archive, one, other) or DoubtRow(min(one, other), max(one, other), "")
    _delete(archive, _PAIR, one, other)
    record(archive, row.game, row.other, row.reason, SEPARATE)


def reopen(archive: Archive, row: DoubtRow) -> None:
    _delete(archive, _PAIR, row.game, row.other)
    record(archive, row.game, row.other, row.reason)


def adopt(archive: Archive, one: int, other: int, reason: str, state: str) -> None:
    """Take in a backup's doubt. One that has been settled is never opened again."""
    if not record(archive, one, other, reason, state) and state == SEPARATE:
        separate(archive, one, other)


def pass_on(archive: Archive, leaving: int) -> None:
    """When a held game leaves, whatever was held as its copy is held as a copy of the game that it looked like."""
    for earlier in list(rows(archive, f"other = ? AND state = '{OPEN}'", leaving)):
        for later in list(rows(archive, f"game = ? AND state = '{OPEN}'", leaving)):
            record(archive, earlier.game, later.other, earlier.reason)


def forget(archive: Archive, game: int) -> None:
    pass_on(archive, game)
    _delete(archive, "game = ?1 OR other = ?1", game)


def finding_of(row: DoubtRow, other: str, is_the_held_one: bool = True) -> Finding:
    """The warning on one of the pair. `other` is what to call the other one."""
    held = f"{'This' if is_the_held_one else 'That'} one is held, and not counted."
    return Finding("possible_duplicate", "warning", f"This may be the same game as {other}. {row.why} {held}")
