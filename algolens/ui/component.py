"""Script components. JavaScript only draws and reports what the pointer and the keys did."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

STATIC = Path(__file__).parent / "static"

type Event = dict[str, Any]


class Component:
    """A script in static/ that sends its recent events, numbered, as the state `events`.

    Streamlit drops a one-off trigger when a newer click overtakes it; a numbered list loses nothing.
    """

    def __init__(self, name: str, styles: Sequence[str] = (), helpers: Sequence[str] = ()) -> None:
        """`styles` names its style sheets, and `helpers` the other scripts that it calls."""
        css = "".join((STATIC / f"{part}.css").read_text("utf-8") for part in styles) or None
        script = "".join((STATIC / f"{part}.js").read_text("utf-8") for part in ("events", *helpers, name))
        self._mount = st.components.v2.component(f"algolens_{name}", js=script, css=css, isolate_styles=False)

    def __call__(
        self, key: str, data: dict[str, Any], on_event: Callable[[Event], None] | None = None, height: int | None = None
    ) -> None:
        """With a `height`, its room is kept while the script loads, so the page does not jump."""

        def deliver() -> None:
            handled = st.session_state.setdefault("handled events", {})
            for event in st.session_state[key]["events"] or []:
                if on_event and event["number"] > handled.get(key, 0):
                    handled[key] = event["number"]
                    on_event(event)

        self._mount(key=key, data=data, on_events_change=deliver, height=height or "content")
