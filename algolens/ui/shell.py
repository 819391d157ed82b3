"""What surrounds every page: the menu, the style sheet, the link and messages about it."""

from contextlib import suppress
from typing import Any

import streamlit as st

from algolens.experiment.catalogue import PAGES
from algolens.ui import controls, link
from algolens.ui.component import STATIC
from algolens.ui.layout import page_at, plain_errors
from algolens.ui.lessons import lesson_note
from algolens.ui.page import NothingToShow

SIDEBAR_WIDTH = 276

_STYLE, _PRESENTING = (" ".join((STATIC / name).read_text("utf-8").split()) for name in ("style.css", "presenting.css"))
_ICON = (STATIC / "icon.svg").read_text("utf-8")


def main() -> None:
    page = st.navigation([page_at(path) for path in PAGES], position="top")
    link.begin(page.url_path)
    presenting = controls.read_flag("present")
    sidebar: Any = "collapsed" if presenting else SIDEBAR_WIDTH
    st.set_page_config(f"{page.title} · Algolens", _ICON, layout="wide", initial_sidebar_state=sidebar)
    st.html(f"<style>{_STYLE}{_PRESENTING if presenting else ''}</style>")
    st.button(
        "Stop presenting" if presenting else "Present",
        key="present",
        type="tertiary",
        icon=":material/close_fullscreen:" if presenting else ":material/open_in_full:",
        on_click=link.put,
        args=("present", None if presenting else "true"),
    )
    messages = st.empty()
    with plain_errors(), suppress(NothingToShow):
        page.run()
    lesson_note()
    if link.complaints():
        messages.container(key="link-message").warning(" ".join(link.complaints()), icon=":material/link_off:")
    link.publish()
