"""Worksheets and their answer keys. The browser saves what is drawn here, as it does for a model page's report."""

from functools import partial

import streamlit as st

from algolens.experiment.practice.kinds import KINDS
from algolens.experiment.problem import Problem
from algolens.figures.practice.text import RULED_LINE, answer_lines, name
from algolens.figures.working import paragraphs
from algolens.ui import controls, link
from algolens.ui.component import STATIC
from algolens.ui.layout import plain_errors
from algolens.ui.practice.common import VARIANTS, exercise_for, show_solution, show_statement, token
from algolens.ui.report import save_button

COPIES = range(1, 11)

_ON_PAPER = (STATIC / "worksheet.css").read_text("utf-8")


def worksheet(source: Problem, first: int) -> None:
    kinds = _choose_kinds()
    if not kinds:
        st.info("Choose at least one kind of problem.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom", key="sheet-buttons"):
        about = "Each variant has other numbers and starts a new page, so neighbours cannot copy."
        copies = controls.whole_number("copies", "Variants in the file", COPIES, 1, help=about, width=170)
        variants = VARIANTS[first - 1 :][:copies]
        numbers = f"{first}" if len(variants) == 1 else f"{first}-{variants[-1]}"
        footer = f"Made with Algolens. Data: {source.dataset.title}. Target: {source.target}."
        wants_sheet = save_button("worksheet", f"worksheet_{numbers}.html", footer, _ON_PAPER)
        wants_key = save_button("answer key", f"answer_key_{numbers}.html", footer, _ON_PAPER)
    st.caption("Each is one HTML file that opens offline and prints. The key has the answers and the full working.")
    with st.container(key="practice", border=True), st.container(key="report-sections"):
        for variant in variants if wants_sheet or wants_key else [first]:
            _sheet(source, kinds, variant, is_key=wants_key)


def _choose_kinds() -> list[str]:
    by_token = {token(kind): kind for kind in KINDS}
    chosen = link.read("kinds", lambda text: {by_token[each] for each in text.split(",") if each}, set(KINDS))
    kinds = [kind for kind in KINDS if kind in chosen]
    binding = controls.bind("kinds", kinds, lambda picked: link.put("kinds", ",".join(map(token, picked))))
    st.pills("Problems", list(KINDS), selection_mode="multi", default=kinds, wrap=True, **binding)
    return kinds


def _sheet(source: Problem, kinds: list[str], variant: int, is_key: bool) -> None:
    st.header(f"{'Answer key' if is_key else 'Worksheet'}, variant {variant}", anchor=False)
    data = f"The rows are drawn from {name(source.dataset.title)}."
    st.markdown(data if is_key else paragraphs(f"Name: {RULED_LINE * 3}", f"{data} Give fractions or three decimals."))
    for place, kind in enumerate(kinds, 1):
        st.subheader(f"{place}. {kind}", anchor=False)
        with plain_errors():
            exercise, label = exercise_for(source, kind, variant), f"{kind}, variant {variant}"
            show_statement(exercise, label, partial(st.markdown, answer_lines(exercise.blanks, filled=is_key)))
            if is_key:
                show_solution(exercise, label)
