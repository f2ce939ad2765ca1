"""An archive's games and revisions as lines of text."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ukarec.analysis.validation import Validation
from ukarec.archive.listing import ListedRecord
from ukarec.archive.revisions import COPY, MERGED, WITHDRAWN, Revision, current_of, withdrawal_of
from ukarec.model.errors import counted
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


def _row(game: ListedRecord) -> dict[str, Any]:
    event = game.summary.event or ""
    remarks = {
        "held": game.held,
        "has errors": game.errors,
        counted(game.findings, "finding"): game.findings and not game.errors,
        f"revised {counted(game.revisions - 1, 'time')}": game.revisions > 1,
    }
    return {
        "game": game.number,
        "date": (game.summary.date or "")[:10],
        "event": event if len(event) <= 24 else event[:21] + "...",
        "result": game.summary.result_text,
        "remarks": ", ".join(text for text, applies in remarks.items() if applies),
    }


def list_lines(games: Iterator[ListedRecord], style: Style) -> Iterator[str]:
    while rows := list(map(_row, islice(games, _ROWS_AT_A_TIME))):
        yield from grid_lines([column for column in _GAMES if any(row[column.name] for row in rows)], rows, style)


def _state(revision: Revision, current: Revision | None) -> str:
    states = {COPY: "kept aside", WITHDRAWN: "withdrawn", MERGED: f"merged into game {revision.source_game}"}
    return "current" if revision is current else states.get(revision.kind, "replaced")


def history_rows(history: list[Revision]) -> list[dict[str, Any]]:
    current = None if withdrawal_of(history) else current_of(history)
    return [
        {
            "revision": one.number,
            "state": _state(one, current),
            **{key: getattr(one, key) for key in ("added", "source", "source_game", "format")},
        }
        for one in history
    ]


def game_lines(checked: Validation, history: list[Revision], style: Style) -> Iterator[str]:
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
        row
        | {"added": one.added[:16].replace("T", " ")}
        | {"source": one.source if one.kind in (WITHDRAWN, MERGED) else f"{one.source}, game {one.source_game}"}
        for one, row in zip(history, history_rows(history), strict=True)
    ]
    yield from grid_lines(_REVISIONS, rows, style)
