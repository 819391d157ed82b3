"""What the web server adds to Streamlit: Plotly's script, a content policy, and the start-up work."""

import asyncio
import gc
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from typing import Any

import pyarrow
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.runtime import Runtime
from threadpoolctl import threadpool_limits

from algolens.experiment import warm_up
from algolens.ui import bundling, express
from algolens.ui.gathering import gathering

SWEEP_SECONDS = 5

# Whatever a cell might smuggle into a page, the browser asks no other host for anything.
POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'self'; base-uri 'self'"


async def _plotly_script(request: Request) -> FileResponse:
    script = files("plotly") / "package_data" / "plotly.min.js"
    return FileResponse(str(script), headers={"Cache-Control": "public, max-age=31536000, immutable"})


def _with_policy(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = POLICY
            await send(message)

        await app(scope, receive, send_with_policy)

    return serve


def _without_delay(app: ASGIApp) -> ASGIApp:
    """Streamlit's socket keeps Nagle's rule, which holds back all but the first few of a run's messages for 40 ms."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        # ASGI offers no socket, but Uvicorn's `receive` belongs to an object that has one.
        if transport := getattr(getattr(receive, "__self__", None), "transport", None):
            with suppress(OSError):
                transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        await app(scope, receive, send)

    return serve


@asynccontextmanager
async def lifespan(app: Any) -> AsyncIterator[None]:
    # Otherwise an upload of over 1 MB passes through a temporary file. 0 means that it stays in memory.
    MultiPartParser.spool_max_size = 0
    # BLAS's threads spin while they wait for each other, which is ruinous once other visitors keep the cores busy.
    threadpool_limits(1, "blas")
    # What is imported by now lives as long as the server, and need not be searched for garbage again.
    gc.freeze()
    # Rarer collections shorten compiling, which makes a great many small objects.
    gc.set_threshold(20_000)
    bundling.install()
    # A kernel's thread needs the interpreter back for a moment between chunks, and should not wait long for it.
    sys.setswitchinterval(0.002)
    warm_up.start()
    sweeping = asyncio.create_task(_release_departed_visitors())
    yield
    sweeping.cancel()


async def _release_departed_visitors() -> None:
    """Streamlit drops expired sessions only when another one ends, and an idle Python collects no garbage."""
    # No public call does this. A test of the released memory notices if these names change.
    runtime: Any = Runtime.instance()
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        departed = [stored.session for _, stored in runtime._session_mgr._session_storage._cache.expire()]
        for session in departed:
            session.shutdown()
            session.session_state.clear()
        if departed:
            gc.collect()
            # Freed memory stays with the process until its allocators are asked to give it back.
            for pool in (pyarrow.default_memory_pool(), pyarrow.system_memory_pool()):
                pool.release_unused()


ROUTES = [
    Route("/{sub_path:path}library/plotly.min.js", _plotly_script),
    WebSocketRoute("/{sub_path:path}express/{token}", express.serve_lane),
]
MIDDLEWARE = [Middleware(_without_delay), Middleware(_with_policy), Middleware(gathering)]
