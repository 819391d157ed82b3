"""What solving and printing share: the variant, and the layout of a problem and of its solution."""

from collections.abc import Callable

import streamlit as st

from algolens.experiment.practice.exercise import Exercise
from algolens.experiment.practice.kinds import KINDS, set_exercise
from algolens.experiment.problem import Problem
from algolens.figures.practice.kinds import solution_of, statement_of
from algolens.figures.working import paragraphs
from algolens.ui import controls, link
from algolens.ui.component import STATIC
from algolens.ui.plot import plot
from algolens.ui.waiting import kept, visitor_memo

VARIANTS = range(1, 1_000_000)
SOLUTION = "solution"
"""In the link: the kind of problem whose solution is on show."""
PICTURE_HEIGHT = 340

_STYLE = (STATIC / "practice.css").read_text("utf-8")


def add_style() -> None:
    st.html(f"<style>{_STYLE}</style>")


def token(kind: str) -> str:
    """How a link names a kind of problem. Its answers are kept under the same name."""
    return "-".join(kind.lower().split())


def choose_variant() -> int:
    variant = link.whole_number("variant", VARIANTS, VARIANTS[0])
    about = "The seed that draws the rows. The same data and the same variant always give the same problems."
    with st.sidebar, st.container(key="settings"):
        binding = controls.bind("variant", variant, go_to_variant)
        st.number_input("Variant", VARIANTS[0], VARIANTS[-1], variant, help=about, **binding)
    return variant


def go_to_variant(variant: int) -> None:
    """From a callback."""
    link.put("variant", str(variant))
    _forget_answers()


def follow_source(source: Problem) -> None:
    """Other data sets other problems, which the earlier answers do not belong to. A link brings its own."""
    if st.session_state.get("practice source", source.key) != source.key and not link.just_opened():
        _forget_answers()
    st.session_state["practice source"] = source.key


def _forget_answers() -> None:
    link.forget([SOLUTION, *map(token, KINDS)])


def exercise_for(source: Problem, kind: str, variant: int) -> Exercise:
    memo = visitor_memo("exercises", 2 * len(KINDS))
    return kept(memo, (source.key, kind, variant), lambda: set_exercise(source, kind, variant), "Drawing a problem")


def show_statement(exercise: Exercise, name: str, answers: Callable[[], object]) -> None:
    """The question and its givens, with `answers` beside them. `name` tells its picture from others on the page."""
    statement = statement_of(exercise)
    givens, beside = st.columns([0.63, 0.37], gap="medium")
    with givens:
        if statement.picture:
            st.markdown(statement.question)
            rows, picture = st.columns([0.42, 0.58])
            rows.markdown(statement.table)
            with picture:
                plot(statement.picture, f"{name}: the points", PICTURE_HEIGHT)
        else:
            st.markdown(paragraphs(statement.question, statement.table))
    with beside:
        answers()


def show_solution(exercise: Exercise, name: str) -> None:
    solution = solution_of(exercise)
    first, second = st.columns(2, gap="medium")
    with first:
        if solution.first:
            st.markdown(solution.first)
        if solution.picture:
            plot(solution.picture, f"{name}: the solution", PICTURE_HEIGHT)
    second.markdown(solution.second)
