"""A progress bar that appears only on a terminal, and only once the work turns out to be long."""

import sys
import time
from contextlib import ExitStack
from types import TracebackType
from typing import Any, Self

import click

_PATIENCE_SECONDS = 1.0
_STEPS = 1000


class Progress:
    def __init__(self, label: str, total: int, wanted: bool = True) -> None:
        self._label, self._total = label, total
        self._show_after = time.monotonic() + _PATIENCE_SECONDS if wanted and total and sys.stderr.isatty() else None
        self._stack = ExitStack()
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._bar and error is None:
            self.reach(self._total)
        self._stack.close()

    def reach(self, done: int) -> None:
        if self._show_after is None or time.monotonic() < self._show_after:
            return
        if self._bar is None:
            self._bar = self._stack.enter_context(click.progressbar(length=_STEPS, label=self._label, file=sys.stderr))
        if (ahead := min(done, self._total) * _STEPS // self._total - self._bar.pos) > 0:
            self._bar.update(ahead)
