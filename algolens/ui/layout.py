"""The parts that pages are laid out with."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import cache
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

import streamlit as st

from algolens.data.table import DataError
from algolens.experiment.catalogue import PAGES
from algolens.figures import escape
from algolens.figures.working import Working, paragraphs
from algolens.paths import APP_ROOT
from algolens.ui import link
from algolens.ui.component import STATIC
from algolens.ui.controls import bind
from algos import FitError

_REVEAL = (STATIC / "reveal.js").read_text("utf-8")


def show_working(*steps: Working) -> None:
    # One element for all: each costs the browser time.
    st.markdown(paragraphs(*steps))


def picture_and_working(share: float = 0.56) -> list[Any]:
    """The two columns of a first screen, or of a tab."""
    return st.columns([share, 1 - share], gap="medium")


def lazy_tabs(views: Mapping[str, Callable[[], None]], name: str = "tab") -> None:
    """Tabs of which only the open one is computed. The link remembers which."""
    by_token = {"-".join(label.lower().split()): label for label in views}
    tokens = {label: token for token, label in by_token.items()}
    chosen = link.read(name, by_token.__getitem__, next(iter(views)))
    binding = bind(name, chosen, lambda label: link.put(name, tokens[label]), tuple(views))
    for label, tab in zip(views, st.tabs(list(views), **binding), strict=True):
        if label == chosen:
            with tab, plain_errors():
                views[label]()


def lower_tabs(views: Mapping[str, Callable[[], None]]) -> None:
    """The lazy tabs under a first screen. Choosing one, by a click or a link, brings it into view."""
    with st.container(key="lower-tabs"):
        lazy_tabs(views)
    seen = st.session_state.setdefault("revealed tabs", {})
    before, seen[link.page()] = seen.get(link.page()), link.get("tab")
    if link.get("tab") and (link.just_opened() or link.get("tab") != before):
        reveal(".st-key-lower-tabs")


def reveal(selector: str, block: Literal["start", "center"] = "start") -> None:
    """Scroll to a part of the page, if it would otherwise open below the fold."""
    # The time makes each script a new one, which the browser then runs.
    st.html(f"<script>{_REVEAL}({selector!r}, {block!r}) // {time.monotonic()}</script>", unsafe_allow_javascript=True)


def folded(label: str, draw: Callable[[], None], key: str | None = None) -> None:
    """An expander whose content is computed only while it is open."""
    expander = st.expander(label, key=f"folded-{key or label}", on_change="rerun")
    if expander.open:
        with expander:
            draw()


def live(draw: Callable[[], bool | None]) -> None:
    """A part of the page that reruns alone when its own controls change.

    `draw` returns True in the middle of a movement, which keeps each frame out of the browser's history.
    """

    @st.fragment
    def part() -> None:
        if link.shared_choice_changed():
            st.rerun()
        moving = False
        with plain_errors():
            moving = bool(draw())
        if not moving:
            link.publish()

    part()


@contextmanager
def plain_errors() -> Iterator[None]:
    """Show why there is no answer in place of whatever could not be drawn."""
    try:
        yield
    except (DataError, FitError) as error:
        show_error(error)
    except Exception as error:
        if st.get_option("client.showErrorDetails") == "full":
            raise
        # An unforeseen error's message can quote the user's cells, which must not reach the log.
        raise RuntimeError(type(error).__name__).with_traceback(error.__traceback__) from None


def show_error(error: Exception) -> None:
    st.warning(escape.markdown(error), icon=":material/info:")


def page_at(path: str) -> Any:
    """The Streamlit page at a path; the home page's is empty."""
    # Making one looks its script up on disk. Each run needs its own, since Streamlit marks the one that may run.
    return copy(_page_at(path))


@cache
def _page_at(path: str) -> Any:
    script = APP_ROOT / "pages" / f"{path or 'home'}.py"
    return st.Page(script, title=PAGES[path], url_path=path or None, default=not path)


def link_to(address: str, label: str, **options: Any) -> None:
    """A link such as "tree?data=iris&max_depth=2" that keeps the visitor's upload and edits in memory."""
    parts = urlsplit(address)
    query = dict(parse_qsl(parts.query))
    if query:
        # Following an example should neither end a presentation nor lose the pinned models.
        query = {name: text for name in ("present", "pins") if (text := link.get(name))} | query
    st.page_link(page_at(parts.path), label=label, query_params=query, **options)


def heading(title: str, tries: Mapping[str, str] | None = None) -> None:
    """A page's title, and beside it links within the page: a few words on a phenomenon, and the query that shows it."""
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(title, anchor=False, width="content")
        if tries:
            with st.container(horizontal=True, vertical_alignment="center", key="tries", width="content"):
                st.caption("Try this", width="content")
                for words, query in tries.items():
                    link_to(f"{link.page()}?{query}", words)
