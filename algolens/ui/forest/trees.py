"""Single trees: their boundaries beside the forest's, and any one of them opened in the tree viewer."""

from typing import Any

import streamlit as st

from algolens.experiment.fit import Fit
from algolens.experiment.plane import Plane
from algolens.figures.boundary import boundary_figure, thumbnail
from algolens.figures.canvas import Figure
from algolens.figures.forest.bags import randomness_sentence
from algolens.figures.points import THUMBNAIL_POINTS
from algolens.ui.boundary import current_plane
from algolens.ui.forest import selection
from algolens.ui.forest.selection import ForestPage
from algolens.ui.plot import plot
from algolens.ui.tree.viewer import tree_viewer

SIDE_BY_SIDE = 4
THUMBNAIL_HEIGHT, THUMBNAIL_CELLS = 150, 100


def trees_view(page: ForestPage) -> None:
    tree = selection.picked_tree(page) or 0
    _gallery(page, tree)
    fit = selection.tree_fit(page, tree)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        selection.tree_chooser(page)
        st.markdown(randomness_sentence(page.model, fit.model.tree_.summary(0), page.row.label))
    tree_viewer(fit, which=tree, row=page.encoded_row)


def _gallery(page: ForestPage, picked: int) -> None:
    forest, plane = page.model, current_plane(page.problem)
    trees = selection.block_around(picked, SIDE_BY_SIDE, forest.n_estimators)
    fits = [page.fit, *(page.fit.showing(forest.only(tree)) for tree in trees)]
    drawings = page.kept(("gallery", trees, plane.key), lambda: [_small(fit, plane) for fit in fits], "Drawing")
    columns = st.columns(SIDE_BY_SIDE + 1)
    with columns[0]:
        plot(drawings[0], "The whole forest", THUMBNAIL_HEIGHT, still=True)
        st.button("The forest", type="tertiary", width="stretch", disabled=True)
    for place, (tree, drawing) in enumerate(zip(trees, drawings[1:], strict=True), 1):
        with columns[place]:
            plot(drawing, f"Single tree {place}", THUMBNAIL_HEIGHT, still=True)
            kind: Any = "primary" if tree == picked else "secondary"
            st.button(f"Tree {tree + 1}", type=kind, width="stretch", on_click=selection.pick_tree, args=(tree + 1,))
    if len(page.problem.y) > THUMBNAIL_POINTS:
        st.caption(f"These draw a sample of about {THUMBNAIL_POINTS} rows.")


def _small(fit: Fit[Any], plane: Plane) -> Figure:
    return thumbnail(boundary_figure(fit, plane, cells=THUMBNAIL_CELLS, most_points=THUMBNAIL_POINTS))
