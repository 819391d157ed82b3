"""Working that is painted ahead of the page, as pictures are: some text, a listing, and more text.

Streamlit's own Markdown would wait for the whole page to be rendered. See `express`.
"""

from pathlib import Path

import streamlit as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from algolens.ui import link
from algolens.ui.component import Component
from algolens.ui.express import send_ahead
from algolens.ui.listing import Table

_SCRIPTS = Path(st.__file__).parent / "static/static/js"
KATEX = next((f"static/js/{path.name}" for path in _SCRIPTS.glob("rehype-katex.*.js")), None)
"""The script that sets Streamlit's own formulas. Should a release move it, a sheet is drawn the slow way."""

# Only what working is written in: no HTML, links or images.
_markdown = MarkdownIt("zero").enable(["heading", "emphasis", "backticks", "newline"]).use(dollarmath_plugin)
_sheet = Component("sheet", styles=["table", "sheet"], helpers=["express", "table"])


def sheet(name: str, above: str, table: Table | None = None, below: str = "") -> None:
    """`above` and `below` are Markdown."""
    if KATEX is None:
        st.markdown(above)
        if table:
            table.show()
        st.markdown(below)
        return
    data = {"above": _markdown.render(above), "table": table and table.data(), "below": _markdown.render(below)}
    key = f"sheet-{link.page()}-{name}"
    _sheet(key, send_ahead(key, data | {"katex": KATEX}), table.on_event if table else None)
