"""Work that may take a while: keep its result, show its progress, and drop it when a newer click arrives."""

import time
from collections.abc import Callable, Hashable

import streamlit as st

from algolens.experiment import warm_up
from algolens.experiment.memo import Memo
from algos.work import listening

QUIET_SECONDS = 0.3
UPDATE_SECONDS = 0.1


def visitor_memo(name: str, size: int) -> Memo:
    """A cache that no other visitor can reach, and that goes when this one leaves."""
    memo = st.session_state.setdefault(f"memo {name}", Memo(size))
    memo.size = size
    return memo


def kept[Value](memo: Memo, key: Hashable, compute: Callable[[], Value], doing: str = "Working") -> Value:
    """`memo(key, compute)`, with a progress bar if it takes long. `compute` reports through algos.work."""
    if key in memo:
        # The slot is there on every run, so that what follows it keeps its place and is not redrawn.
        st.empty()
        return memo(key, compute)
    # A run's messages are held back at first, and the style sheet delays the bar too, so quick work shows none.
    words = warm_up.COMPILING if warm_up.running() else f"{doing}…"
    slot, next_update = st.progress(0.0, words), time.monotonic() + QUIET_SECONDS

    def show(share_done: float) -> None:
        nonlocal next_update
        if time.monotonic() >= next_update:
            # Streamlit stops a stale run at its next call, which is this one.
            slot.progress(min(max(share_done, 0.0), 1.0), words)
            next_update = time.monotonic() + UPDATE_SECONDS

    try:
        with listening(show):
            return memo(key, compute)
    finally:
        slot.empty()
