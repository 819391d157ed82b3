"""A machine's run, step by step: by SMO, or by sub-gradient descent on the hinge loss."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from algolens.figures.boundary import Overlay
from algolens.figures.svm import charts, overlays, tables
from algolens.figures.svm import steps as written
from algolens.ui import controls, link
from algolens.ui.boundary import boundary
from algolens.ui.layout import folded, picture_and_working, show_working
from algolens.ui.page import apply_settings
from algolens.ui.player import player
from algolens.ui.plot import plot
from algolens.ui.step_table import step_table
from algolens.ui.svm.focus import Focus
from algos.svm.subgradient import Descent, Line

METHODS = {"smo": "SMO on the dual", "hinge": "Descent on the hinge loss"}


def steps(focus: Focus) -> None:
    method = controls.pick(
        "method",
        "Method",
        list(METHODS),
        "smo",
        text=METHODS.__getitem__,
        kind="buttons",
        then=lambda: link.forget(link.ABOUT_THE_FIT),
        label_visibility="collapsed",
    )
    if method == "smo":
        _smo(focus)
    elif focus.page.model.kernel == "linear":
        _descent(focus)
    else:
        st.markdown("This method moves w itself, so it needs the linear kernel.")
        st.button("Use the linear kernel", on_click=apply_settings, kwargs={"kernel": "linear"})


def _smo(focus: Focus) -> None:
    fit, machine = focus.page.fit, focus.machine

    def draw(number: int) -> None:
        picture, working = picture_and_working(0.52)
        if number:
            step = machine.explain_step(number)
            now, overlay = step.after, partial(overlays.smo_step, fit, step=step)
            working.markdown(written.smo_step(step, focus.row_numbers(step.rows)))
        else:
            now = machine.solution_at(0)
            overlay = partial(overlays.one_machine, fit, solution=now)
            working.markdown(written.smo_start(machine))
        with picture:
            _picture(focus, now, overlay)

    _play(focus, draw, machine.run.n_steps, "smo")
    focus.caption(written.smo_ending(machine))
    folded("Table of steps", lambda: step_table(machine.run.n_steps, partial(tables.smo_steps, fit, machine)))


def _descent(focus: Focus) -> None:
    fit, target = focus.page.fit, focus.machine.solution
    descent = focus.page.kept(("descent", focus.at), lambda: Descent.towards(target), "Descending")

    def draw(number: int) -> None:
        picture, working = picture_and_working(0.52)
        with working:
            if number:
                step = descent.explain_step(number)
                now, pushing = step.after, step.rows
                show_working(*written.descent_step(step, descent.C))
            else:
                now, pushing = Line.of(descent.run.state_at(0)), np.zeros(0, int)
                st.markdown("It starts from w = 0 and b = 0. The broad grey line is SMO's answer.")
        with picture:
            _picture(focus, now, partial(overlays.descent_step, fit, now=now, rows=pushing, target=target))

    _play(focus, draw, descent.run.n_steps, "hinge")
    steps, objective = focus.page.kept(("hinge curve", focus.at), lambda: descent.curve, "Replaying the run")
    picture, comparison = picture_and_working(0.52)
    with picture:
        plot(charts.hinge_curve(steps, objective, target.dual), "Hinge objective", 260)
    with comparison:
        st.markdown(f"{written.descent_ending(descent)}\n\n{tables.two_lines(descent)}")
        stand_in = "Any C above the largest α gives the hard margin's line, so twice that is used."
        focus.caption(stand_in if descent.C != target.problem.C else "")
    folded("Table of steps", lambda: step_table(descent.run.n_steps, partial(tables.descent_steps, fit, descent)))


def _play(focus: Focus, draw: Callable[[int], None], last: int, method: str) -> None:
    player(draw, last, (focus.page.problem.key, focus.page.fit.plan.key, focus.at, method))


def _picture(focus: Focus, now: Any, overlay: Callable[..., Overlay]) -> None:
    """The model with this machine as it is `now`, and any others finished."""
    shown = focus.page.fit.showing(focus.page.model.scorer_.replacing(focus.at, now))
    boundary(focus.page, overlay, fit=shown, name="Boundary at this step", tools=False)
