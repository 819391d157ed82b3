"""The panes beside the diagram: a node's working, every step of one split, the other splits, and the rows."""

from typing import Any

import streamlit as st

from algolens.experiment.fit import Fit
from algolens.figures.numbers import counted
from algolens.figures.tree import tables, words, working
from algolens.figures.tree.charts import threshold_figure
from algolens.figures.tree.measures import MEASURES
from algolens.figures.tree.pruning import comparison_at, cut_workings
from algolens.figures.working import Working, paragraphs
from algolens.ui import controls
from algolens.ui.listing import Table, listing
from algolens.ui.plot import plot
from algolens.ui.sheet import sheet
from algolens.ui.tree.selection import OpenSplit
from algos.tree.records import Explanation

MOST_ROWS = 1000


def node_working(fit: Fit[Any], found: Explanation, opened: OpenSplit | None) -> None:
    """The first screen's share: the impurity, the features ranked, and the open one's gain."""
    cut = comparison_at(fit.model.pruning_, found.node)
    steps = cut_workings(fit, cut) if cut and cut.outcome != "kept" else []
    if found.rows.weight:
        steps.append(working.impurity_working(MEASURES[found.criterion], found.rows))
    above = paragraphs(f"{words.node_heading(fit, found)}. {words.node_remarks(fit, found)}", *steps)
    if opened is None:
        sheet("node", above)
        return
    split = opened.split
    height = 210 if len(found.candidates) <= 6 else 188
    ranking = Table(tables.ranking(found), "Features ranked", split.column, opened.open_feature, height)
    steps = [working.gain_working(found, split)] if split.branches else []
    steps += working.ratio_working(split) if found.ranked_by == "gain_ratio" else []
    sheet("node", above, ranking, paragraphs(words.rejection(found, split), *steps))


def every_step(fit: Fit[Any], found: Explanation, opened: OpenSplit | None) -> None:
    steps = [working.impurity_working(MEASURES[found.criterion], found.rows, "The node")] if found.rows.weight else []
    if fit.problem.is_regression and found.rows.weight:
        rows, weights = fit.model.rows_at(found.node)
        steps = [*working.mean_and_squares(found.rows, fit.problem.y[fit.train[rows]], weights), *steps]
    if opened is None:
        _write(words.node_remarks(fit, found), *steps)
        return
    split = opened.split
    feature_menu(opened)
    if split.branches:
        listing(tables.branches(fit, found, split), "Branches", height=260)
        steps += [*working.branch_workings(found, split), *working.split_workings(found, split)]
        steps += working.average_working(found)
    _write(f"{words.rejection(found, split)} {words.threshold_remark(split)}", *steps)


def other_splits(fit: Fit[Any], found: Explanation, opened: OpenSplit | None) -> None:
    """Every threshold or subset of the open feature. A click opens it in the other panes."""
    if opened is None:
        st.markdown(words.node_remarks(fit, found))
        return
    split = opened.split
    picking: dict[str, Any] = {"picked": opened.open_position, "on_pick": opened.open_at}
    feature_menu(opened)
    if opened.scan:
        threshold_chart(opened, 240)
        listing(tables.thresholds(found, split, opened.scan), "Thresholds", height=178, **picking)
    elif opened.subsets:
        listing(tables.subsets(found, opened.subsets), "Subsets", height=260, **picking)
    elif split.branches and (fit.model.training_.plan.multiway or fit.model.schema_.levels[split.column] is None):
        st.markdown(f"{words.name(split.feature)} splits in one way only.")
    elif split.branches:
        order = "mean" if fit.problem.is_regression else "class shares"
        st.markdown(
            f"{words.name(split.feature)} has too many levels to try every subset. "
            f"They were put in order of their {order}, and this is the best place to cut."
        )
    if split.branches:
        listing(tables.branches(fit, found, split), "Branches", height=260)
    _write(words.rejection(found, split), *([working.gain_working(found, split)] if split.branches else []))


def node_rows(fit: Fit[Any], found: Explanation) -> None:
    problem, (rows, weights) = fit.problem, fit.model.rows_at(found.node)
    positions = fit.train[rows[:MOST_ROWS]]
    frame = problem.frame.iloc[positions][[problem.target, *problem.features]]
    frame = frame.set_axis(problem.row_numbers[positions]).rename_axis("Row")
    if (weights != 1).any():
        frame.insert(0, "(weight)", weights[:MOST_ROWS], allow_duplicates=True)
    first = f" The first {counted(MOST_ROWS, 'row')} are listed." if len(rows) > MOST_ROWS else ""
    st.markdown(f"{words.node_heading(fit, found)}.{first}")
    st.dataframe(frame, height=min(38 + 35 * len(frame), 420), placeholder="")


def feature_menu(opened: OpenSplit) -> None:
    names = {split.column: split.feature for split in opened.found.candidates}
    binding = controls.bind("feature", opened.usual.column, opened.open_feature, tuple(names))
    at = list(names).index(opened.usual.column)
    st.selectbox("Split on", list(names), at, format_func=names.__getitem__, label_visibility="collapsed", **binding)


def threshold_chart(opened: OpenSplit, height: int) -> None:
    if opened.scan:
        drawing = threshold_figure(opened.fit, opened.split, opened.scan)
        plot(
            drawing,
            "Gain at every threshold",
            height,
            tool="pick",
            on_event=lambda event: opened.open_at(opened.nearest(event["x"])),
        )


def _write(sentence: str, *steps: Working) -> None:
    st.markdown(paragraphs(sentence, *steps))
