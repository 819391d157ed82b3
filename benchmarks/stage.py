"""A dashboard server on loopback and a Chromium to drive it."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
STREAMLIT = [sys.executable, "-m", "streamlit", "run"]
IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
FAULTS = "[data-testid=stException], .katex-error"
PATIENCE_MS = 240_000
"""Long enough for a first start to compile every kernel on a busy machine."""


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


@contextmanager
def serve(
    command: Sequence[str] = (*STREAMLIT, "app.py"), cwd: Path = ROOT, env: Mapping[str, str] | None = None
) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = {
        "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
        "STREAMLIT_SERVER_PORT": str(port),
        "STREAMLIT_SERVER_HEADLESS": "true",
        "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
        "STREAMLIT_CLIENT_SHOW_ERROR_DETAILS": "full",
    }
    process = subprocess.Popen(
        command, cwd=cwd, env={**os.environ, **settings, **(env or {})}, stdout=subprocess.DEVNULL
    )
    try:
        while not _answers(port):
            if process.poll() is not None:
                raise RuntimeError("The server did not start.")
            time.sleep(0.05)
        yield Server(f"http://127.0.0.1:{port}/", process.pid)
    finally:
        process.kill()
        process.wait()


def _answers(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one on PATH, or else the one that Playwright installed."""
    found = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=quiet)


def open_page(
    browser: Browser, url: str, theme: Literal["light", "dark"] = "light", size: tuple[int, int] = (1366, 768)
) -> Page:
    """A new visitor, once the page has settled."""
    page = browser.new_page(viewport={"width": size[0], "height": size[1]}, color_scheme=theme, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE_MS)
    page.goto(url)
    page.wait_for_selector(f"[data-testid=stMain] h1, {FAULTS}")
    settle(page)
    return page


def settle(page: Page) -> None:
    """Wait until the script has run and every plot is drawn. A fault on the page is an error."""
    page.wait_for_timeout(300)
    page.wait_for_selector(IDLE)
    page.wait_for_function(
        """() => !document.querySelector('[data-testid=stMain] [data-testid=stSkeleton]') &&
        !document.querySelector('.algolens-sheet:not([data-drawn])') &&
        [...document.querySelectorAll('[data-testid=stMain] [class*=st-key-plot-]')]
            .every(plot => !plot.offsetParent || plot.querySelector('[data-drawn]'))"""
    )
    if faults := page.locator(FAULTS).all_inner_texts():
        raise RuntimeError(faults[0])


def spot(page: Page, name: str, x: float, y: float) -> tuple[float, float]:
    """Where on screen a point of the named plot lies."""
    plot = page.get_by_role("figure", name=name, exact=True).locator(".js-plotly-plot")
    plot.scroll_into_view_if_needed()
    left, top = plot.evaluate(
        """(plot, [x, y]) => {
            const { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
            return [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)];
        }""",
        [x, y],
    )
    return left, top
