"""Every table by name."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ukarec.archive.selection import Selection
from ukarec.errors import UkarecError, listed, quoted
from ukarec.names import name_key
from ukarec.stats import play, players
from ukarec.stats.figures import Table
from ukarec.stats.luck import luck_and_skill
from ukarec.stats.standings import League, standings

_PLAIN: dict[str, Callable[[Selection], Table]] = {
    "player": players.by_player,
    "partnership": players.by_partnership,
    "head-to-head": players.head_to_head,
    "outcome": play.outcomes,
    "dealer": play.dealer,
}
VIEWS = (*_PLAIN, "standings", "pair-standings", *play.BREAKDOWNS, "luck")


def table(
    selection: Selection, by: str, league: League | None = None, on_game: Callable[[int], None] = lambda done: None
) -> Table:
    """One of VIEWS. `league` is for standings. `on_game` is told how many games the slow `luck` has been through."""
    if by in _PLAIN:
        return _PLAIN[by](selection)
    if by in play.BREAKDOWNS:
        return play.breakdown(selection, by)
    if by in ("standings", "pair-standings"):
        return standings(selection, league or League(), pairs=by == "pair-standings")
    if by == "luck":
        return luck_and_skill(selection, on_game)
    raise UkarecError(f"There is no table by {quoted(by)}. Choose {listed(VIEWS, 'or')}.")


class Matrix(NamedTuple):
    """`cells[one, other]` is a row of the table. It is absent for two who never met so."""

    names: list[str]
    cells: dict[tuple[str, str], dict[str, Any]]


def matrix(found: Table) -> Matrix:
    """The `partnership` table, both ways round, or the `head-to-head` table, from the first name's side."""
    cells = {}
    for row in found.rows:
        if "partner" in row:
            cells[row["player"], row["partner"]] = cells[row["partner"], row["player"]] = row
        else:
            cells[row["player"], row["opponent"]] = row
    return Matrix(sorted({name for two in cells for name in two}, key=name_key), cells)
