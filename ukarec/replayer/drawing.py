"""Where a renderer plugs in to draw steps. The replayer knows of none, and works without one."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ukarec.replayer.hand import HandReplay

#: Gives HTML for the table after a move of a hand. The top of the package sets it.
step_drawer: "Callable[[HandReplay, int], str] | None" = None
