"""Long work: spreading it over the cores, reporting how far it has come, and abandoning it."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import Any

import numba

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

# Kernels are serial and release the GIL. Numba's own threading aborts when several threads call it at once.
_pool = ThreadPoolExecutor(CORES, thread_name_prefix="algos")
_listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)
_USUAL: dict[str, Any] = {"nogil": True, "cache": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": True}


def kernel[Function](**options: Any) -> Callable[[Function], Function]:
    """Compile a function with Numba, cached on disk and free of the GIL."""
    return numba.njit(**_USUAL | options)


def in_place[Function](**options: Any) -> Callable[[Function], Function]:
    """A kernel that makes no array. It is spared Numba's reference counts, which slow short loops."""
    return kernel(_nrt=False, **options)


@contextmanager
def listening(listener: Callable[[float], None] | None) -> Iterator[None]:
    """Call `listener` with the share done, between chunks of work. If it raises, the work is abandoned."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(share_done: float) -> None:
    if listener := _listener.get():
        listener(share_done)


def in_turn[Item, Result](function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Map over `items` in this thread. Whatever each call reports counts as its part of the whole."""
    outer = _listener.get()
    if outer is None:
        return [function(item) for item in items]
    results: list[Result] = []
    with listening(lambda share: outer((len(results) + share) / len(items))):
        for item in items:
            report(0)
            results.append(function(item))
    return results


def in_parallel[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Map over `items` on all cores, keeping their order.

    The caller works too, so a small job never waits for someone else's large one to leave the pool.
    Whatever each call reports counts as its part of the whole, and is where it stops if the work is abandoned.
    """
    waiting = list(enumerate(items))[::-1]
    if len(waiting) == 1:
        return [function(waiting[0][1])]
    results: list[Any] = [None] * len(waiting)
    shares, outer, abandoned = [0.0] * len(waiting), _listener.get(), Event()

    def work_through(check: Callable[[], None]) -> None:
        def listener(share: float) -> None:
            shares[position] = share
            check()

        while True:
            try:
                position, item = waiting.pop()
            except IndexError:
                return
            with listening(listener if outer else None):
                results[position] = function(item)
                report(1)

    def tell_caller() -> None:
        if outer:
            outer(sum(shares) / len(shares))

    def stop_if_abandoned() -> None:
        if abandoned.is_set():
            raise CancelledError

    helpers = [_pool.submit(work_through, stop_if_abandoned) for _ in range(min(CORES, len(waiting)) - 1)]
    try:
        work_through(tell_caller)
        started = [helper for helper in helpers if not helper.cancel()]
        while wait(started, timeout=0.1).not_done:
            tell_caller()
    finally:
        waiting.clear()
        abandoned.set()
    for helper in started:
        helper.result()
    return results
