"""Handing a run's elements to the server's thread in bundles.

Streamlit wakes that thread for each of a page's hundred or so elements. The two threads then pass the interpreter back
and forth, which costs about as much as the page itself.
"""

from collections import deque
from functools import partial
from typing import Any

from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunnerEvent

LONGEST_WAIT = 0.1
"""Seconds. The end of a run, and a change of the URL, go at once."""

_MAY_WAIT = (ScriptRunnerEvent.SCRIPT_STARTED, ScriptRunnerEvent.ENQUEUE_FORWARD_MSG)


def install() -> None:
    # No public call does this. Every browser test goes through it.
    session_class: Any = AppSession
    session_class._on_scriptrunner_event = _on_event


def _on_event(session: Any, sender: Any, event: ScriptRunnerEvent, **details: Any) -> None:
    waiting = vars(session).setdefault("bundle", deque())
    waiting.append(partial(session._handle_scriptrunner_event_on_event_loop, sender, event, **details))
    message = details.get("forward_msg")
    if event not in _MAY_WAIT or (message is not None and message.HasField("page_info_changed")):
        session._call_soon_on_event_loop(partial(_hand_over, waiting))
    elif len(waiting) == 1:
        session._call_soon_on_event_loop(partial(session._event_loop.call_later, LONGEST_WAIT, _hand_over, waiting))


def _hand_over(waiting: deque[Any]) -> None:
    while waiting:
        waiting.popleft()()
