"""ukarec: an open record format for Uka and euchre, and the tools that check it.

The names in `__all__` are the public API, described in docs/api.md. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ukarec.api import dumps, loads, read, scan, write
    from ukarec.auditor.report import audit
    from ukarec.errors import UkarecError
    from ukarec.findings import Finding
    from ukarec.formats.entry import Entry
    from ukarec.hindsight import solve
    from ukarec.record import Game, Hand, Line, Note, Player, Result, Ruling, Summary
    from ukarec.replayer.game import Replay, replay
    from ukarec.replayer.hand import HandReplay
    from ukarec.replayer.steps import Step
    from ukarec.rules import Rules
    from ukarec.simulator.games import simulate

__version__ = "1.0.0"
__all__ = [
    "Entry",
    "Finding",
    "Game",
    "Hand",
    "HandReplay",
    "Line",
    "Note",
    "Player",
    "Replay",
    "Result",
    "Rules",
    "Ruling",
    "Step",
    "Summary",
    "UkarecError",
    "audit",
    "dumps",
    "loads",
    "read",
    "replay",
    "scan",
    "simulate",
    "solve",
    "write",
]

# Imported on first use, so that the command starts quickly.
_HOMES = {
    "api": "dumps loads read scan write",
    "auditor.report": "audit",
    "errors": "UkarecError",
    "findings": "Finding",
    "formats.entry": "Entry",
    "hindsight": "solve",
    "record": "Game Hand Line Note Player Result Ruling Summary",
    "replayer.game": "Replay replay",
    "replayer.hand": "HandReplay",
    "replayer.steps": "Step",
    "rules": "Rules",
    "simulator.games": "simulate",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f"ukarec.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'ukarec' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
