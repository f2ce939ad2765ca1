"""What the server keeps in mind between requests, and can do without after a restart."""

import threading
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """The last few values put in. Any thread may use it."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, threading.Lock()
        self._values: dict[Hashable, T] = {}

    def get(self, name: Hashable) -> T | None:
        return self._values.get(name)

    def put(self, name: Hashable, value: T) -> T:
        """Returns the value kept, which is the earlier one if the name has one."""
        with self._lock:
            kept = self._values.setdefault(name, value)
            if len(self._values) > self._most:
                del self._values[next(iter(self._values))]
            return kept

    def forget(self, name: Hashable) -> None:
        with self._lock:
            self._values.pop(name, None)
