"""The Export tab: a link, a script, predictions for a second file, and a report."""

import io
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from algolens.data.writing import to_csv
from algolens.experiment.scoring_file import score_file
from algolens.figures import escape
from algolens.figures.numbers import cell, counted
from algolens.figures.script import literal, script
from algolens.ui import link
from algolens.ui.component import Component
from algolens.ui.layout import plain_errors
from algolens.ui.page import ModelPage
from algolens.ui.report import save_button
from algolens.ui.source import current_upload

PREVIEW_ROWS = 200
MOST_FEATURES_REPORTED = 40
USUAL_SECTIONS = ("Try a row", "Scores")

_address = Component("address", styles=["address"])


def export(page: ModelPage[Any], sections: Mapping[str, Callable[[], None]]) -> None:
    """`sections` are the tabs that a report can include."""
    left, right = st.columns(2, gap="large")
    with left:
        _link(page)
        _script(page)
    with right:
        with plain_errors():
            _predictions(page)
        chosen = _report_choice(page, list(sections))
    with st.container(key="report-sections"):
        for name in chosen:
            st.header(name, anchor=False, divider="gray")
            with plain_errors():
                sections[name]()


def _link(page: ModelPage[Any]) -> None:
    st.markdown("## Link")
    _address("address", {"version": link.VERSION})
    if not page.problem.dataset.sample:
        st.caption("Your file and your edits are not in the link. It asks for the file, then applies these settings.")


def _script(page: ModelPage[Any]) -> None:
    upload = current_upload()
    source = script(page.fit, upload.options if upload else None)
    st.markdown("## Python script")
    st.code(source, "python", wrap_lines=True, height=330 if len(source) > 600 else "content")
    st.download_button(
        "Download the script",
        source,
        f"{link.page()}_model.py",
        "text/x-python",
        on_click="ignore",
        icon=":material/download:",
    )
    if upload:
        st.caption(f"Run it in the folder where your table is saved as {escape.markdown(upload.name)}.")


def _predictions(page: ModelPage[Any]) -> None:
    st.markdown("## Predictions for another file")
    file = st.file_uploader("A file with the same feature names", key="file to score")
    if file is None:
        return
    scored = page.kept(
        ("scored", file.file_id), lambda: score_file(page.fit, io.BytesIO(file.getvalue())), "Predicting"
    )
    st.dataframe(
        pd.concat([scored.predictions, scored.rows], axis=1).head(PREVIEW_ROWS),
        hide_index=True,
        height=215,
        placeholder="",
    )
    if scored.notes:
        st.text("\n".join(scored.notes))
    label = f"Download {counted(len(scored.rows), 'prediction')}"
    st.download_button(
        label,
        lambda: to_csv(pd.concat([scored.rows, scored.predictions], axis=1)),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
        icon=":material/download:",
    )


def _report_choice(page: ModelPage[Any], names: list[str]) -> list[str]:
    """The sections to draw now. They are drawn only from a click on the button until the browser has saved them."""
    st.markdown("## Report")
    usual = [name for name in names if name in USUAL_SECTIONS]
    chosen = st.pills(
        "The top of this page, and",
        names,
        selection_mode="multi",
        default=usual,
        key=f"report-{link.page()}",
        wrap=True,
    )
    asked = save_button("report", f"{link.page()}_report.html", _about(page))
    st.caption("One HTML file that opens offline. For a single figure, point at it and choose PNG or SVG.")
    return [name for name in names if name in chosen] if asked else []


def _about(page: ModelPage[Any]) -> str:
    """What the report's reader cannot see in its pictures, because widgets hold it."""
    problem, row = page.problem, page.row
    values = [f"{name} = {cell(value)}" for name, value in row.values.items()]
    more = f" and {len(values) - MOST_FEATURES_REPORTED:,} more" * (len(values) > MOST_FEATURES_REPORTED)
    return "\n".join(
        [
            f"Data: {problem.dataset.title}, with {problem.target} as the target.",
            f"Model: {literal(page.fit.plan.model)}.",
            f"The features, in {row.label}: {', '.join(values[:MOST_FEATURES_REPORTED])}{more}.",
        ]
    )
