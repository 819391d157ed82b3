"""The visitor's choices, kept as text and mirrored in the URL so that any screen can be shared.

Choices about the data follow the visitor from page to page. All others belong to the page that made them.
docs/links.md describes the format.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from algolens.data.samples import SAMPLES
from algolens.figures import escape

VERSION = "1"
UPLOAD = "upload"
"""The value of `data` that stands for the visitor's own file."""

ABOUT_THE_TABLE = frozenset(
    ["target", "features", "cut", "test", "seed", "scale", "x", "y", "through", "row", "typed", "edits"]
)
SHARED = ABOUT_THE_TABLE | {"data", "read", "size", "noise", "data_seed", "pins", "present"}
HOLDS_CELLS = frozenset(["typed", "edits"])
"""Never written to the URL for the visitor's own file."""
ABOUT_THE_FIT = ("node", "step")
"""A place within one fit, which means nothing in the next."""

ECHO_SECONDS = 1.0


@dataclass
class _Link:
    page: str = ""
    shared: dict[str, str] = field(default_factory=dict)
    by_page: dict[str, dict[str, str]] = field(default_factory=dict)
    about_upload: dict[str, str] = field(default_factory=dict)
    """The choices last made about the visitor's own file, which wait for them while they look at a sample."""
    opening_data: str | None = None
    """The page's own example, on show because the visitor has chosen no data yet."""
    published: tuple[str, dict[str, str]] | None = None
    in_browser: dict[str, str] = field(default_factory=dict)
    replaced: deque[tuple[dict[str, str], float]] = field(default_factory=lambda: deque(maxlen=8))
    """Queries that the browser showed until lately, and when each was replaced."""
    changed: set[str] = field(default_factory=set)
    """Names set since the URL was last brought up to date."""
    just_opened: bool = False
    complaints: list[str] = field(default_factory=list)


# A run reads the link some fifty times, and the session's state is slow to ask. A thread serves only one visitor.
_of_this_thread: ContextVar[_Link | None] = ContextVar("link", default=None)


def _link() -> _Link:
    return _of_this_thread.get() or st.session_state.setdefault("link", _Link())


def _store(name: str) -> dict[str, str]:
    link = _link()
    return link.shared if name in SHARED else link.by_page.setdefault(link.page, {})


def begin(page: str) -> None:
    """Start a run: take in the URL if the visitor followed a link or went back."""
    link, arriving = st.session_state.setdefault("link", _Link()), st.query_params.to_dict()
    _of_this_thread.set(link)
    # A quick second click still carries the URL from before the first, and must not undo it.
    echoes = [query for query, at in link.replaced if link.changed or time.monotonic() - at < ECHO_SECONDS]
    is_known = page == link.page and arriving in [link.in_browser, *echoes]
    link.page, link.opening_data, link.changed, link.complaints = page, None, set(), []
    link.just_opened = bool(arriving) and not is_known
    if not is_known:
        link.in_browser = dict(arriving)
    if link.just_opened:
        _adopt(link, arriving)


def _adopt(link: _Link, arriving: dict[str, str]) -> None:
    if arriving.pop("v", VERSION) != VERSION:
        link.complaints.append("This link comes from a newer Algolens, so parts of it may not apply.")
    if arriving.get("data", UPLOAD) not in (*SAMPLES, UPLOAD):
        link.complaints.append(f"There is no sample called {escape.name(arriving['data'])}.")
        arriving = {name: text for name, text in arriving.items() if name not in SHARED}
    if "data" in arriving:
        # The URL never held these for the visitor's own file, so going back must not wipe them.
        kept = HOLDS_CELLS if arriving["data"] == UPLOAD else ()
        link.shared = {name: text for name, text in link.about_upload.items() if name in kept}
    link.shared |= {name: text for name, text in arriving.items() if name in SHARED}
    link.by_page[link.page] = {name: text for name, text in arriving.items() if name not in SHARED}


def _parameters() -> dict[str, str]:
    """This screen as a link's query."""
    link = _link()
    data = link.shared.get("data", link.opening_data)
    shared = {name: text for name, text in link.shared.items() if data != UPLOAD or name not in HOLDS_CELLS}
    chosen = {**({"data": data} if data else {}), **shared, **link.by_page.get(link.page, {})}
    return {**chosen, "v": VERSION} if chosen else {}


def publish() -> None:
    """Bring the URL up to date."""
    link, wanted = _link(), _parameters()
    link.changed = set()
    if wanted.get("data") == UPLOAD:
        link.about_upload = {name: text for name, text in link.shared.items() if name in ABOUT_THE_TABLE}
    is_news = link.just_opened or (link.page, wanted) != link.published
    link.published = link.page, wanted
    # Each write adds to the browser's history, so rewriting a URL that the user went back to would trap them.
    if is_news and wanted not in (link.in_browser, {"v": VERSION, **link.in_browser}):
        link.replaced.append((link.in_browser, time.monotonic()))
        link.in_browser = wanted
        st.query_params.from_dict(wanted)


def text_of(value: Any) -> str:
    """How a link writes a value."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def get(name: str) -> str | None:
    return _store(name).get(name)


def read[Value](name: str, parse: Callable[[str], Value], default: Value) -> Value:
    """A choice, or `default`. If `parse` raises ValueError or LookupError, the choice is dropped with a message."""
    text = get(name)
    if text is None:
        return default
    try:
        return parse(text)
    except ValueError, LookupError:
        del _store(name)[name]
        if _link().just_opened:
            shown = escape.name(f"{name}={text}", 48)
            _link().complaints.append(f"The link's {shown} cannot be used here, so it is left out.")
        return default


def whole_number(name: str, allowed: range, default: int) -> int:
    return read(name, lambda text: allowed[allowed.index(int(text))], default)


def put(name: str, text: str | None) -> None:
    """Record a choice; None returns it to its default. Call it from a callback, so the whole run sees it."""
    link = _link()
    link.changed.add(name)
    if name in ABOUT_THE_TABLE and link.opening_data:
        # Working on a page's example makes it the visitor's data.
        link.shared.setdefault("data", link.opening_data)
    if text is None:
        _store(name).pop(name, None)
    else:
        _store(name)[name] = text


def forget(names: Iterable[str]) -> None:
    for name in names:
        _store(name).pop(name, None)


def forget_pages(keep: Callable[[str], bool]) -> None:
    """Drop every page's choices, except those whose name is to be kept."""
    link = _link()
    link.by_page = {page: {k: v for k, v in chosen.items() if keep(k)} for page, chosen in link.by_page.items()}


def return_to_upload() -> None:
    link = _link()
    link.shared |= link.about_upload


def open_on(sample: str) -> str:
    """The chosen data, or this example if there is none yet."""
    _link().opening_data = sample
    return get("data") or sample


def page() -> str:
    return _link().page


def shared_choice_changed() -> bool:
    return bool(_link().changed & SHARED)


def complaints() -> list[str]:
    return _link().complaints


def tidy(name: str, text: str) -> None:
    """Respell a choice that is already made."""
    if name in _store(name):
        _store(name)[name] = text


def describe(name: str, text: str | None) -> None:
    """Write into the link a state that is kept elsewhere."""
    forget([name])
    if text:
        _store(name)[name] = text


def check_again() -> None:
    """The file that a link was waiting for has come: report whatever in the link does not fit it."""
    _link().just_opened = True


def just_opened() -> bool:
    return _link().just_opened
