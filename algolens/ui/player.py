"""The one step player: play, pause, back, forward, scrub, speed and keys."""

import sys
from collections.abc import Callable, Hashable

import streamlit as st

from algolens.ui import link
from algolens.ui.component import Component, Event
from algolens.ui.express import send_ahead
from algolens.ui.gathering import MORE_TO_COME
from algolens.ui.layout import live

_player = Component("player", helpers=["express"])


def player(
    draw: Callable[[int], None], last: int, run: Hashable, *, unit: str = "Step", first: int = 0, name: str = "step"
) -> None:
    """The controls, and below them `draw(step)`. Only this part of the page reruns on a step.

    It opens on the last step, the fitted model. `run` tells one run from another, so playing stops at a new fit.
    """
    key = f"player-{link.page()}-{name}"
    progress = st.session_state.setdefault(f"{key} progress", {"answered": 0, "passing": False, "hurried": False})

    def on_event(event: Event) -> None:
        progress.update(answered=event["number"], passing=event["passing"], hurried=event["hurried"])
        link.put(name, None if event["step"] == last else str(event["step"]))

    def frame() -> bool:
        # A link made before the solver got quicker may name a step past the end.
        step = min(link.whole_number(name, range(first, sys.maxsize), last), last)
        shown = {"step": step, "first": first, "last": last, "unit": unit, "run": str(hash((run, last)))}
        shown |= {"answered": progress["answered"], "pace": MORE_TO_COME if progress["hurried"] else None}
        # Told first, the browser can ask for the next step while this one is being worked out.
        shown, controls = send_ahead(key, shown), st.container()
        draw(step)
        with controls:
            _player(key, shown, on_event)
        return progress["passing"]

    live(frame)
