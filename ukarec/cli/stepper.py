"""`replay --step`: go through a game by key."""

import re
import sys
from collections.abc import Mapping, Sequence

import click

from ukarec.cli.console import clear_screen, out_style, say
from ukarec.model.errors import UkarecError
from ukarec.render.replay_text import LEGEND, Remarks, step_lines
from ukarec.render.terminal import is_terminal
from ukarec.replayer.hand import HandReplay

_HELP = "Right or space: forward. Left or b: back. Down or n, up or p: next or last hand. f: next finding. q: quit."
# Arrow keys as Unix terminals and the Windows console send them.
_FORWARD = (" ", "\r", "\n", "l", "\x1b[C", "\x1bOC", "\xe0M", "\x00M")
_BACK = ("b", "h", "\x7f", "\x08", "\x1b[D", "\x1bOD", "\xe0K", "\x00K")
_NEXT_HAND = ("n", "\x1b[B", "\x1bOB", "\xe0P", "\x00P")
_LAST_HAND = ("p", "\x1b[A", "\x1bOA", "\xe0H", "\x00H")


def _keys() -> list[str]:
    """The keys pressed. A held or pasted key can arrive several at a time."""
    try:
        return re.findall("\x1b[\\[O].|[\xe0\x00].|.", click.getchar(), re.DOTALL) or ["q"]
    except EOFError:
        return ["q"]
    except OSError:
        raise UkarecError("--step needs a keyboard. Run it in a terminal, or leave out --step.") from None


def _moved(key: str, at: int, last: int, deals: list[int], findings: list[int]) -> int:
    """The screen that a key leads to. `deals` and `findings` are the screens that show one."""
    if key in _FORWARD:
        return min(at + 1, last)
    if key in _BACK:
        return max(at - 1, 0)
    if key in _NEXT_HAND:
        return next((place for place in deals if place > at), last)
    if key in _LAST_HAND:
        return max((place for place in deals if place < at), default=0)
    if key == "f" and findings:
        return next((place for place in findings if place > at), findings[0])
    return at


def step_through(hands: Sequence[HandReplay], remarks: Mapping[int, Remarks]) -> None:
    if not is_terminal(sys.stdout):
        raise UkarecError("--step needs a terminal. Leave it out to print the whole game.")
    screens = [(hand, step) for hand in hands for step in hand.steps()]
    if not screens:
        raise UkarecError("The game has no hands to step through. Leave out --step to see its score.")
    deals = [place for place, (_, step) in enumerate(screens) if not step.move]
    findings = [place for place, (_, step) in enumerate(screens) if step.findings]
    at, style = 0, out_style()
    while True:
        hand, step = screens[at]
        clear_screen()
        say([*step_lines(hand, step, remarks.get(hand.number, {}), style), ""])
        say([style.line(LEGEND, dim=True), style.line(_HELP, dim=True)])
        sys.stdout.flush()
        for key in _keys():
            if key in ("q", "Q", "\x1b"):
                return
            at = _moved(key, at, len(screens) - 1, deals, findings)
