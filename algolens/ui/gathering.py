"""Middleware that sends a run's messages together, once its picture has gone ahead. See `express`."""

import asyncio
import time
from contextlib import suppress

from google.protobuf.message import DecodeError
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketDisconnect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from algolens.ui.turns import Queue, Turn

MORE_TO_COME = "algolens: more to come"
"""In a component's data: this run is one frame of a movement, which the page's text may skip."""

# How long messages wait, in seconds.
FOR_THE_RUN = 0.3
FOR_THE_PICTURE = 0.015
FOR_THE_NEXT_FRAME = 0.5
AT_MOST = 1.0

_PARTS_OF_A_FRAME = ("new_session", "session_status_changed", "delta", "ref_hash", "script_finished")


def gathering(app: ASGIApp) -> ASGIApp:
    queue = Queue()

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and scope["path"].endswith("_stcore/stream"):
            gatherer = Gatherer(receive, send, Turn(queue))
            receive, send = gatherer.receive, gatherer.send
        await app(scope, receive, send)

    return serve


class Gatherer:
    """Stands between Streamlit and one browser."""

    def __init__(self, receive: Receive, send: Send, turn: Turn) -> None:
        self._receive, self._send, self._turn = receive, send, turn
        self._held: list[Message] = []
        self._this_run: set[int] = set()
        self._last_frame: set[int] = set()
        """The identities of the held messages that the next frame makes needless."""
        self._is_frame = False
        self._deadline = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._releasing: asyncio.Task[None] | None = None
        self._in_turn = asyncio.Lock()

    async def receive(self) -> Message:
        message = await self._receive()
        with suppress(DecodeError):
            if BackMsg.FromString(message.get("bytes") or b"").HasField("rerun_script"):
                await self._turn.take()
                if not self._timer:
                    self._deadline = time.monotonic() + AT_MOST
                self._hold_for(FOR_THE_RUN)
        return message

    async def send(self, message: Message) -> None:
        self._held.append(message)
        if not self._timer or not (content := message.get("bytes")):
            await self._release()
            return
        parsed = ForwardMsg.FromString(content)
        if parsed.WhichOneof("type") in _PARTS_OF_A_FRAME:
            self._this_run.add(id(message))
        self._is_frame |= MORE_TO_COME.encode() in content
        if parsed.HasField("script_finished"):
            await self._end_run(parsed.script_finished)

    async def _end_run(self, how: int) -> None:
        # A run of the whole page is never skipped, even in the middle of a movement.
        is_frame = self._is_frame and how == ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY
        if is_frame:
            self._held = [message for message in self._held if id(message) not in self._last_frame]
        self._last_frame, self._this_run, self._is_frame = self._this_run if is_frame else set(), set(), False
        is_followed = is_frame or how == ForwardMsg.FINISHED_EARLY_FOR_RERUN
        if not is_followed and self._turn.is_wanted:
            self._deadline = 0.0  # Sending is slow while another's script runs, so it belongs in this turn.
        self._hold_for(FOR_THE_NEXT_FRAME if is_followed else FOR_THE_PICTURE)
        # Rendering the text would stall the picture, so a movement's own text waits until it ends.
        if time.monotonic() > self._deadline and len(self._held) > len(self._last_frame):
            self._deadline = time.monotonic() + AT_MOST
            await self._release()
        if how != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            self._turn.end()

    def _hold_for(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._time_up)

    def _time_up(self) -> None:
        self._timer, self._releasing = None, asyncio.create_task(self._release_unless_gone())

    async def _release_unless_gone(self) -> None:
        with suppress(OSError, RuntimeError, WebSocketDisconnect):
            await self._release()

    async def _release(self) -> None:
        async with self._in_turn:
            messages, self._held, self._this_run, self._last_frame = self._held, [], set(), set()
            for message in messages:
                await self._send(message)
