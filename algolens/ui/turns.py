"""Visitors' runs take turns.

Python runs one thread at a time, so runs that overlap only slow each other, and switching between them wastes a
third of the time. In a queue, most are done sooner. A turn is short, so a long fit holds up nobody.
"""

import asyncio
from dataclasses import dataclass, field

LONGEST_TURN = 0.12
"""Seconds. A run that needs more carries on beside the next."""


@dataclass
class Queue:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    n_waiting: int = 0


class Turn:
    """One visitor's place in the queue."""

    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._limit: asyncio.TimerHandle | None = None

    @property
    def is_wanted(self) -> bool:
        return self._queue.n_waiting > 0

    async def take(self) -> None:
        """A visitor waits for their own last turn too: a player's next frame must not cut this one short."""
        self._queue.n_waiting += 1
        try:
            await self._queue.lock.acquire()
        finally:
            self._queue.n_waiting -= 1
        self._limit = asyncio.get_running_loop().call_later(LONGEST_TURN, self.end)

    def end(self) -> None:
        if self._limit:
            self._limit.cancel()
            self._limit = None
            self._queue.lock.release()
