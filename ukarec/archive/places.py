"""The games that are stored at the places of a competition's draw."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ukarec.archive.connection import Archive
from ukarec.archive.decisions import Kind
from ukarec.archive.doubts import HELD
from ukarec.archive.listing import result_column
from ukarec.model.names import name_key

_NIGHTS = f"""SELECT CAST(json_extract(text, '$.number') AS TEXT) FROM decision
    WHERE kind = '{Kind.EVENT}' AND instr(text, :token) AND json_extract(text, '$.competition') = :token"""


class PlacedSide(NamedTuple):
    #: The `name_key` of its team and of each player, as written.
    names: frozenset[str]
    result: str | None
    points: int | None


class PlacedGame(NamedTuple):
    game: int
    night: str
    day: str | None
    game_number: int | None
    is_finished: bool
    reason: str | None
    #: In the rules' order.
    sides: list[PlacedSide]


def games_by_place(
    archive: Archive, token: str, called_on_time: bool, table: int | None = None
) -> dict[tuple[str, str], list[PlacedGame]]:
    """The games that count, by their round and table as text."""
    rows = archive.execute(
        f"""SELECT CAST(round AS TEXT), CAST(table_label AS TEXT), game, night, day, game_number, finished, reason,
            side, {result_column(called_on_time)}, points_for, team, coalesce(name, guest)
        FROM game INDEXED BY by_night CROSS JOIN seat USING (game) LEFT JOIN spelling USING (spelling)
        WHERE night IN ({_NIGHTS}) AND record_kind = 'game' AND (:table IS NULL OR table_label = :table)
            AND game NOT IN ({HELD}) ORDER BY game, instr('NS EW S 135 246', side)""",
        {"token": token, "table": table},
    )
    found = defaultdict(list)
    for (label, at, game, night, day, number, finished, reason), seats in groupby(rows, itemgetter(slice(8))):
        sides = [
            PlacedSide(frozenset(name_key(name) for seat in own for name in seat[11:] if name), result, points)
            for (_, result, points), own in groupby(seats, itemgetter(8, 9, 10))
        ]
        is_finished = bool(finished) or sides[0].result is not None
        found[label, at].append(PlacedGame(game, night, day, number, is_finished, reason, sides))
    return found


def byes_of(archive: Archive, token: str) -> dict[str, int]:
    """By its id, the number of each bye that the draw has given."""
    query = f"SELECT id, game FROM game WHERE night IN ({_NIGHTS}) AND record_kind = 'bye' AND instr(id, :token) = 1"
    return dict(archive.execute(query, {"token": token}))
