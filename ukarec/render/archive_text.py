"""An archive's games and revisions as lines of text."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ukarec.archive.revisions import COPY, Revision, current_of
from ukarec.checked import Checked
from ukarec.errors import counted
from ukarec.render.findings_text import verdict_lines
from ukarec.render.tables_text import grid_lines
from ukarec.render.terminal import Style
from ukarec.stats import Column

_ROWS_AT_A_TIME = 1000
_GAMES = [
    Column("game", "Game", "count"),
    Column("date", "Date", "text"),
    Column("event", "Event", "text"),
    Column("result", "Result", "text"),
    Column("remarks", "Remarks", "text"),
]
_REVISIONS = [
    Column("revision", "Revision", "count"),
    Column("state", "State", "text"),
    Column("added", "Added (UTC)", "text"),
    Column("source", "From", "text"),
]


def _row(game: dict[str, Any]) -> dict[str, Any]:
    players, score = game["players"], game["score"]
    sides = ("NS", "EW") if len(players) == 4 else tuple(players)
    names = {side: " & ".join(players[seat] or "?" for seat in side) for side in sides}
    event = game["event"] or ""
    remarks = {
        "has errors": not game["valid"],
        counted(game["findings"], "finding"): game["valid"] and game["findings"],
        "unfinished": not game["finished"],
        f"revised {counted(game['revisions'] - 1, 'time')}": game["revisions"] > 1,
    }
    return {
        "game": game["game"],
        "date": (game["date"] or "")[:10],
        "event": event if len(event) <= 24 else event[:21] + "...",
        "result": ", ".join(f"{names[side]} {score[side]}" if score else names[side] for side in sides),
        "remarks": ", ".join(text for text, applies in remarks.items() if applies),
    }


def list_lines(games: Iterator[dict[str, Any]], style: Style) -> Iterator[str]:
    while rows := list(map(_row, islice(games, _ROWS_AT_A_TIME))):
        yield from grid_lines([column for column in _GAMES if any(row[column.name] for row in rows)], rows, style)


def history_rows(history: list[Revision]) -> list[dict[str, Any]]:
    current = current_of(history)
    return [
        {
            "revision": one.number,
            "state": "current" if one is current else "kept aside" if one.kind == COPY else "replaced",
            **{key: getattr(one, key) for key in ("added", "source", "source_game", "format")},
        }
        for one in history
    ]


def game_lines(checked: Checked, history: list[Revision], style: Style) -> Iterator[str]:
    yield from verdict_lines(checked, (), style)
    game = checked.entry.game
    assert game
    about = {key: getattr(game, key) for key in ("id", "event", "venue", "date", "round", "table", "rules", "notes")}
    yield ""
    for key, value in (about | {"hands": len(game.hands)}).items():
        if value is not None:
            yield style.line(f"{key.title() + ':':7}{value}")
    yield ""
    rows = [
        row | {"added": row["added"][:16].replace("T", " "), "source": f"{row['source']}, game {row['source_game']}"}
        for row in history_rows(history)
    ]
    yield from grid_lines(_REVISIONS, rows, style)
