"""Write fixtures as a score sheet with a row per game. Once its scores are filled in, it reads back as the games."""

from collections.abc import Iterator, Sequence

from ukarec.formats.spreadsheet_text import csv_field
from ukarec.model.record import Game

_SCORES = ("Score 1", "Score 2")


def _cells(game: Game) -> dict[str, object]:
    cells: dict[str, object] = {"Date": game.date, "Event": game.event, "Section": game.section}
    cells |= {"Round": game.round, "Table": game.table}
    for number, side in enumerate(game.rules.sides, 1):
        cells[f"Team name {number}"] = game.teams[side].label if game.teams and side in game.teams else None
        cells |= {f"Side {number} player {n}": game.read_player(seat).shown for n, seat in enumerate(side, 1)}
    if game.kind == "bye":
        cells["Team name 2" if game.teams else "Side 2 player 1"] = "Bye"
    return cells | dict.fromkeys(_SCORES) | {"Rules": str(game.rules)}


def fixture_csv(fixtures: Sequence[Game]) -> Iterator[str]:
    """Without the columns that say nothing, but for the scores."""
    rows = list(map(_cells, fixtures))
    used = {name for row in rows for name, cell in row.items() if cell}
    # The reader takes a column for one side only if the other side has it too.
    used |= {name.replace(f" {own}", f" {other}", 1) for name in used for own, other in ("12", "21")}
    headings = [name for name in rows[0] if name in used or name in _SCORES]
    # Without the byte-order mark Excel misreads macrons.
    yield "\ufeff" + ",".join(headings) + "\r\n"
    for row in rows:
        yield ",".join(csv_field(str(row[name] or "")) for name in headings) + "\r\n"
