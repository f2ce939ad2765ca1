"""Limits on how often requests may come."""

import threading
import time
from collections.abc import Callable, Hashable

_MOST_CALLERS = 10_000


class RateLimit:
    """Each caller may make a `burst` of requests at once, and regains `per_second` of them."""

    def __init__(self, burst: int, per_second: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._burst, self._per_second, self._clock = burst, per_second, clock
        self._left: dict[Hashable, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def allows(self, caller: Hashable) -> bool:
        with self._lock:
            now = self._clock()
            left, then = self._left.pop(caller, (self._burst, now))
            left = min(self._burst, left + (now - then) * self._per_second)
            self._left[caller] = (left - 1 if left >= 1 else left, now)
            if len(self._left) > _MOST_CALLERS:
                del self._left[next(iter(self._left))]
            return left >= 1
