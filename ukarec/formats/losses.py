"""Keep count of what an export cannot hold."""

from collections import Counter
from collections.abc import Callable, Iterable

from ukarec.model.errors import counted


class Losses:
    """Each kind of loss is reported once, however many games have it."""

    def __init__(self, target: str) -> None:
        self._target = target
        self._games = 0
        self._kinds: Counter[str] = Counter()

    def add_game(self, kinds: Iterable[str]) -> None:
        self._games += 1
        self._kinds.update(set(kinds))

    def report(self, warn: Callable[[str], None]) -> None:
        for kind, count in sorted(self._kinds.items()):
            share = f" ({count:,} of {counted(self._games, 'game')})" if self._games > 1 else ""
            warn(f"{self._target} cannot hold {kind}{share}.")
