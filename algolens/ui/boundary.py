"""The boundary plot with its controls: which features it spans, and what the pointer does."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from algolens.experiment.fit import Fit
from algolens.experiment.plane import Plane, features_by_promise
from algolens.experiment.problem import Problem
from algolens.experiment.regions import Regions
from algolens.figures.boundary import Overlay, boundary_figure, ghost, points_figure
from algolens.figures.canvas import Figure
from algolens.figures.numbers import cell
from algolens.figures.points import Points, pointer
from algolens.figures.summary import plane_caption
from algolens.ui import controls, link, pointer_tools
from algolens.ui.plot import plot
from algolens.ui.question import set_features
from algolens.ui.row import Row, selected_row
from algolens.ui.waiting import kept

if TYPE_CHECKING:
    from algolens.ui.page import ModelPage

HEIGHT = 430


def boundary(
    page: ModelPage[Any],
    overlay: Callable[[Plane, Points], Overlay] | None = None,
    *,
    fit: Fit[Any] | None = None,
    on_pick: Callable[[Row], None] | None = None,
    name: str = "Decision boundary",
    height: int = HEIGHT,
    tools: bool = True,
) -> None:
    """The page's boundary plot. A click selects a row, or makes one up at that spot, and then calls `on_pick`.

    `fit` is another state of the page's fit (see `Fit.showing`). Only one plot on screen may have the `tools`.
    """
    problem, shown = page.problem, fit or page.fit
    plane = current_plane(problem)
    points = Points.on(problem, plane)
    kept(shown.memo, ("drawn", plane.key), lambda: Regions.of(shown, plane).edges, "Drawing the regions")
    drawing = boundary_figure(shown, plane, overlay(plane, points) if overlay else None)
    if page.before_edit:
        drawing["data"].insert(0, ghost(Regions.of(page.before_edit, plane)))
    drawing["data"].append(pointer(*_place(page.row, plane, points), points.size))
    note = "The dotted line is the boundary before the last edit. " if page.before_edit else ""
    _canvas(problem, plane, drawing, name, height, on_pick, tools, note)


def bare_canvas(problem: Problem) -> None:
    """The rows without a model, so that they can be edited until there is one."""
    plane = current_plane(problem)
    _canvas(problem, plane, points_figure(problem, plane), "Decision boundary", HEIGHT, None, True)


def current_plane(problem: Problem) -> Plane:
    ranked = features_by_promise(problem)
    by_token = {problem.dataset.token(name): name for name in ranked}
    x = link.read("x", by_token.__getitem__, ranked[0])
    others = {token: name for token, name in by_token.items() if name != x}
    y = link.read("y", others.__getitem__, next(iter(others.values()), None))
    through_row = controls.read_flag("through") and len(problem.y) > 0
    return Plane.through(problem, x, y, selected_row(problem).frame if through_row else None)


def axes_menu(problem: Problem, plane: Plane) -> None:
    """Which features the picture spans and where the others are held."""
    if plane.y is None:
        return
    menu = st.popover("Axes", key="axes", on_change="rerun", type="tertiary")
    if not menu.open:
        return
    dataset, spanned = problem.dataset, [plane.x.feature, plane.y.feature]
    with menu:
        controls.pick("x", "Across", problem.features, spanned[0], token=dataset.token)
        others = [name for name in problem.features if name != spanned[0]]
        controls.pick("y", "Up", others, spanned[1], token=dataset.token)
        if plane.held:
            about = "The other features are held at the selected row's values, not at their median or commonest value."
            controls.toggle("through", "Slice through the selected row", help=about)
            held = {"Held": list(plane.held), "At": [cell(value) for value in plane.held.values()]}
            st.dataframe(held, hide_index=True, height=min(36 * len(plane.held) + 38, 220))


def _canvas(
    problem: Problem,
    plane: Plane,
    drawing: Figure,
    name: str,
    height: int,
    on_pick: Callable[[Row], None] | None,
    tools: bool,
    note: str = "",
) -> None:
    tool, on_event = pointer_tools.behaviour(problem, plane, on_pick, editable=tools)
    plot(drawing, name, height, tool=tool, on_event=on_event)
    if tools:
        with st.container(horizontal=True, vertical_alignment="center", key="canvas-tools"):
            pointer_tools.toolbar(problem, plane)
            axes_menu(problem, plane)
    if caption := note + plane_caption(problem, plane):
        with st.container(horizontal=True, wrap=False):
            st.caption(caption)
            if tools and plane.held:
                spanned = [axis.feature for axis in plane.axes]
                st.button(
                    "Train on just these two", "just-two", type="tertiary", on_click=_keep_only, args=(problem, spanned)
                )


def _keep_only(problem: Problem, spanned: list[str]) -> None:
    set_features(problem.dataset, spanned)
    for side, feature in zip("xy", spanned, strict=True):
        link.put(side, problem.dataset.token(feature))


def _place(row: Row, plane: Plane, points: Points) -> tuple[float, float]:
    if row.position is not None:
        return points.x[row.position], points.y[row.position]
    x, *y = (axis.place(row.frame[axis.feature])[0] for axis in plane.axes)
    return x, y[0] if y else np.nan


def plotted_columns(page: ModelPage[Any]) -> list[int]:
    """The model's columns for the features on the picture's axes, whose weights a working follows."""
    columns = [page.fit.inputs.columns_of(axis.feature) for axis in current_plane(page.problem).axes]
    return [int(each[0]) for each in columns if len(each)] or [0]
