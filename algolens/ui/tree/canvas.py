"""The tree diagram, with selecting, folding, panning and zooming."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

import streamlit as st

from algolens.experiment.memo import Memo
from algolens.figures.tree.diagram import Diagram
from algolens.figures.tree.window import SMALL_TREE, neighbours, nodes_below, opening, window_of
from algolens.ui import link
from algolens.ui.component import Component, Event
from algolens.ui.express import send_ahead

HEIGHT = 500

_script = Component("tree", styles=["tree"], helpers=["express"])


@dataclass
class _Folds:
    """Which nodes of one tree are open."""

    tree: Hashable
    opened: set[int]
    answered: int = 0


def tree_canvas(
    diagram: Diagram,
    selected: int,
    on_select: Callable[[int], None],
    name: str,
    *,
    which: Hashable = None,
    path: Sequence[int] = (),
    unfold: bool = False,
    height: int = HEIGHT,
    small: int = SMALL_TREE,
) -> None:
    """`which` tells apart several trees of one fit. The nodes of `path` are opened and lit.

    `unfold` keeps the selected node open. A tree of up to `small` nodes opens whole.
    """
    fit, key = diagram.fit, f"tree-{link.page()}-{name}"
    tree, identity = fit.model.tree_, (fit.problem.key, fit.plan.key, which, tuple(path))
    folds = st.session_state.get(f"{key} folds") or _Folds(None, set())
    if folds.tree != identity:
        folds.tree, folds.opened = identity, opening(tree, [selected, *path], small) | set(path)
    st.session_state[f"{key} folds"] = folds
    # Once on show, the way to a node stays open: going back up must not fold it.
    folds.opened.update(tree.ancestry(selected)[: None if unfold else -1])
    window = window_of(tree, selected, folds.opened)

    def on_event(event: Event) -> None:
        kind, node, folds.answered = event["kind"], event["node"], event["number"]
        if node not in range(len(tree.live)) or not tree.live[node]:
            return
        if kind == "toggle" and node in window.children:
            folds.opened.discard(node)
        elif kind != "select":
            folds.opened.update(nodes_below(tree, node) if kind == "all" else [node])
        on_select(node)

    drawn, total = len(window.nodes), fit.model.n_nodes_
    data = {
        "selected": selected,
        "answered": folds.answered,
        "path": [int(node) for node in path],
        "neighbours": {str(node): moves for node, moves in neighbours(tree, window).items()},
        "toggle": None if unfold or tree.is_leaf[selected] else "Fold" if selected in window.children else "Open",
        "hidden": drawn < total,
        "note": f"{drawn} of {total:,} nodes" if drawn < total else "Click a node",
    }
    drawings = fit.memo("drawings", lambda: Memo(4))
    source = drawings((name, *window.nodes), lambda: diagram.source(window))
    with st.container(gap="xsmall", key=f"canvas-{name}"):
        st.graphviz_chart(source, width="stretch", height=height)
        _script(key, send_ahead(key, data | {"source": source}), on_event)
