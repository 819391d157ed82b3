"""A small bounded cache, for results that should live and die with their owner."""

from collections.abc import Callable, Hashable
from typing import Any


class Memo:
    def __init__(self, size: int) -> None:
        self.size = size
        self._values: dict[Hashable, Any] = {}

    def __call__[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """The value kept under `key`, computed if there is none. The least recently used value makes room."""
        try:
            value = self._values.pop(key)
        except KeyError:
            value = compute()
        self._values[key] = value
        for stale in list(self._values)[: -self.size]:
            self._values.pop(stale, None)
        return value

    def __contains__(self, key: Hashable) -> bool:
        return key in self._values

    def peek(self, key: Hashable) -> Any:
        """The value kept under `key`, or None. Looking counts as a use."""
        return self(key, lambda: None) if key in self else None
