"""Headings that are names: a cross table, players across the top, or two pairs over their scores."""

import re

from ukarec.formats.sheets.proposer.columns import (
    COUNT,
    EMPTY,
    NAMES,
    PAIRS,
    SCORES,
    VERDICT,
    SeenColumn,
    having,
    kind_of,
)
from ukarec.formats.sheets.proposer.vocabulary import FIGURES, WHO, Wording
from ukarec.formats.sheets.reader.cells import plain
from ukarec.model.rules import Rules

_OF_RESULTS = (COUNT, SCORES, VERDICT, EMPTY)
_FEWEST_TEAMS, _FEWEST_PLAYERS = 3, 4


def label_names_across(columns: list[SeenColumn], rules: Rules) -> None:
    untold = [column for column in columns if not column.is_told]
    names = [one for one in untold if not one.role and re.fullmatch(r"\D+", one.title) and one.kind in _OF_RESULTS]
    pairs = [one for one in names if kind_of(one.title) == PAIRS and one.kind == COUNT]
    corner = next((column for column in columns if column.kind in NAMES and column.role in ("", *WHO)), None)
    if corner and _label_a_cross_table(corner, untold):
        return
    if len(pairs) == len(rules.sides) and not having(columns, *WHO):
        for side, column in enumerate(pairs, 1):
            column.take(Wording("score", str(side), labels=(("side", column.title),)))
    elif len(names) >= _FEWEST_PLAYERS and not corner and not having(columns, *WHO, *set(FIGURES) - {"total"}):
        is_usual = having(columns, "date", "event", "week", "round", "game") and all(
            one.title[0].isalpha() for one in names
        )
        for column in names:
            column.take(Wording("score", labels=(("name", column.title),)))
            column.is_guessed = not is_usual
    elif corner and not corner.title and not corner.is_told and not having(columns, *WHO):
        # A grid's corner is often left blank.
        corner.role = "name" if len([one for one in having(columns, *FIGURES) if one.labels or one.number]) > 1 else ""


def _label_a_cross_table(corner: SeenColumn, columns: list[SeenColumn]) -> bool:
    """The same names across as down; or as many columns as names, where nobody meets themselves."""
    results = [one for one in columns if one.at > corner.at and one.kind in _OF_RESULTS]
    rows = [index for index, name in enumerate(corner.cells) if name]
    down = {plain(corner.cells[index]): index for index in rows}
    across = {one: down[plain(one.title)] for one in results if plain(one.title) in down}
    is_by_name = len(across) >= _FEWEST_TEAMS
    across = across if is_by_name else dict(zip((one for one in results if not one.labels), rows, strict=False))
    has_no_own_games = all(kind_of(one.cells[at] or "x") not in (COUNT, SCORES) for one, at in across.items())
    is_square = len(across) == len(rows) > _FEWEST_TEAMS and all(len(one.filled) > 1 for one in list(across)[1:-1])
    if not has_no_own_games or not (is_by_name or is_square):
        return False
    if not corner.is_told:
        corner.take(Wording("pair"))
    for column, index in across.items():
        column.take(Wording("score", labels=(("opponents", corner.cells[index]),)))
        column.is_guessed = not is_by_name
    return True
