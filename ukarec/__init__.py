"""ukarec: an open record format for Uka and euchre, and the tools that check it.

The names in `__all__` are the public API, described in docs/reference/api.md. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ukarec.model.version import __version__ as __version__
from ukarec.replayer import drawing as _drawing

if TYPE_CHECKING:
    from ukarec.analysis.audit.report import audit
    from ukarec.analysis.hindsight import solve
    from ukarec.analysis.review.decisions import Decision, Review
    from ukarec.app.games.bots import sensible_move
    from ukarec.app.judging.reviewing import review
    from ukarec.app.reading.public import dumps, loads, read, scan, write
    from ukarec.app.standings.public import Rows, facts, statistics
    from ukarec.formats.entry import Entry
    from ukarec.model.errors import UkarecError
    from ukarec.model.findings import Finding
    from ukarec.model.record import (
        Adjustment,
        Game,
        Hand,
        Inspection,
        Line,
        Note,
        Player,
        Result,
        Ruling,
        Summary,
        Team,
    )
    from ukarec.model.rules import Rules
    from ukarec.render.public import chart, replay_html
    from ukarec.replayer.editor import GameEditor
    from ukarec.replayer.game import Replay, replay
    from ukarec.replayer.hand import HandReplay
    from ukarec.replayer.seat_view import SeatView
    from ukarec.replayer.steps import Step
    from ukarec.simulator.games import simulate

__all__ = [
    "Adjustment",
    "Decision",
    "Entry",
    "Finding",
    "Game",
    "GameEditor",
    "Hand",
    "HandReplay",
    "Inspection",
    "Line",
    "Note",
    "Player",
    "Replay",
    "Result",
    "Review",
    "Rows",
    "Rules",
    "Ruling",
    "SeatView",
    "Step",
    "Summary",
    "Team",
    "UkarecError",
    "audit",
    "chart",
    "dumps",
    "facts",
    "loads",
    "read",
    "replay",
    "replay_html",
    "review",
    "scan",
    "sensible_move",
    "simulate",
    "solve",
    "statistics",
    "write",
]

# Imported on first use, so that the command starts quickly.
_HOMES = {
    "app.judging.reviewing": "review",
    "analysis.review.decisions": "Decision Review",
    "app.reading.public": "dumps loads read scan write",
    "analysis.audit.report": "audit",
    "app.standings.public": "Rows facts statistics",
    "render.public": "chart replay_html",
    "model.errors": "UkarecError",
    "model.findings": "Finding",
    "formats.entry": "Entry",
    "analysis.hindsight": "solve",
    "model.record": "Adjustment Game Hand Inspection Line Note Player Result Ruling Summary Team",
    "replayer.game": "Replay replay",
    "replayer.hand": "HandReplay",
    "replayer.editor": "GameEditor",
    "replayer.seat_view": "SeatView",
    "app.games.bots": "sensible_move",
    "replayer.steps": "Step",
    "model.rules": "Rules",
    "simulator.games": "simulate",
}


def _draw_step(hand: "HandReplay", move: int) -> str:
    from ukarec.render.notebook import step_html

    return step_html(hand, move)


_drawing.step_drawer = _draw_step

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"ukarec.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'ukarec' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
