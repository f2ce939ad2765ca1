"""Tell a table's layout from its fields, or what it lacks to have one."""

import re
from collections.abc import Collection

from ukarec.formats.sheets.header import (
    NAME_FIELD,
    OF_A_HAND,
    OPPONENTS,
    PER_GAME,
    PER_HAND,
    PER_PAIR,
    PER_PLAYER,
    SCORE_KINDS,
    SQUADS,
    Header,
)
from ukarec.model.cards import SEAT_NAMES
from ukarec.model.rules import Rules


def _is_of_hands(header: Header) -> bool:
    columns = header.columns.keys()
    kinds = list(filter(header.has_scores, SCORE_KINDS))
    signs = len(columns & {"hand", "game", *OF_A_HAND}) + bool(kinds) + bool(set(kinds) - columns)
    has_result = (kinds or columns & {"tricks", "tricks 1"}) and columns & {"hand", "caller"}
    return bool(columns & {"hand", *OF_A_HAND} and (signs >= 3 or (signs == 2 and has_result)))


def _lists_squads(header: Header) -> bool:
    names = {name for name in header.columns if name != "notes"}
    teams = {name for name in names if name in ("team", "pair") or header.words(header.columns[name]) == "team"}
    return (
        bool(teams) and len(names) > 1 and all(re.fullmatch(r"name|partner|player \d", name) for name in names - teams)
    )


def _nearest_layout(header: Header, rules: Rules, known: Collection[str]) -> tuple[str, list[str]]:
    """The layout, and the usual headings that it lacks."""
    columns = header.columns.keys()
    if _is_of_hands(header):
        return PER_HAND, []
    if header.has_names_across or _lists_squads(header):
        return PER_PLAYER if header.has_names_across else SQUADS, []
    if columns & {"name", "pair", "partner", *OPPONENTS} and not columns & {"pair 1", "seat N", "player 3"}:
        return _side_lacks(header, known)
    return PER_GAME, _game_lacks(header, rules)


def choose_layout(header: Header, rules: Rules, known: Collection[str]) -> None:
    columns = header.columns
    layout, lacks = _nearest_layout(header, rules, known)
    names = sum(1 + header.holds_pairs(column) for name, column in columns.items() if NAME_FIELD.fullmatch(name))
    two_scores = layout == PER_GAME and any(header.has_scores(kind) and kind not in columns for kind in SCORE_KINDS)
    header.missing = lacks
    if not lacks:
        header.layout = layout
        for group in header.groups.values() if layout == PER_GAME else ():
            # Such a column is of another table, like standings kept beside the games.
            group.pop("name", None)
    elif len(columns.keys() & OF_A_HAND) >= 2:
        header.lacks = ["points"]
    elif names >= 3 or header.told or (names and len(header.hand_numbers) >= 3) or two_scores:
        header.lacks = lacks


def _side_lacks(header: Header, known: Collection[str]) -> tuple[str, list[str]]:
    columns = header.columns.keys()
    lacks = [] if columns & {"name", "pair"} else ["name"]
    if "name" in columns and columns & OPPONENTS and not columns & {"partner", "team"}:
        lacks.append("partner")
    if not (columns & {*OPPONENTS, "date", "event", "round", "table", "game"} or known or "" not in header.groups):
        lacks += ["opponent 1", "opponent 2"] if "partner" in columns else ["round"]
    if not columns & {"total", "hand 1 score"} and not (
        "outcome" in columns and columns & {"table", "game", *OPPONENTS}
    ):
        lacks.append("total")
    return PER_PLAYER if "name" in columns else PER_PAIR, lacks


def _game_lacks(header: Header, rules: Rules) -> list[str]:
    columns = header.columns
    if any(re.match(r"seat \w$", name) for name in columns):
        seats = rules.seats if "seat 1" in columns or rules.players < 6 else "NESW"
        lacks = [SEAT_NAMES[seat] for seat in seats if f"seat {seat}" not in columns]
    elif any(name.startswith("player") for name in columns):
        lacks = [f"player {n}" for n in range(1, min(rules.players, 4) + 1) if f"player {n}" not in columns]
    else:
        lacks = [f"pair {side}" for side in "12" if not columns.keys() & {f"pair {side}", f"team {side}"}]
    if any(map(header.has_scores, SCORE_KINDS)) or "won by" in columns or header.has_winners:
        return lacks
    kind = next((kind for kind in SCORE_KINDS if columns.keys() & {f"{kind} 1", f"{kind} 2"}), "score")
    return lacks + [f"{kind} {side}" for side in "12" if f"{kind} {side}" not in columns]
