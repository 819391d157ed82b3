"""The out-of-bag error against the number of trees, its confusion matrix, and one row's OOB vote."""

import streamlit as st

from algolens.figures.forest import ballots, oob
from algolens.figures.numbers import counted, significant
from algolens.ui.forest import selection
from algolens.ui.forest.selection import ForestPage
from algolens.ui.layout import folded, picture_and_working, show_error
from algolens.ui.listing import listing
from algolens.ui.plot import plot
from algos import FitError
from algos.forest.curves import ErrorCurve, held_out_curve, oob_curve
from algos.forest.oob import Verdicts, require_oob_rows

MOST_TREES_NAMED = 8


def oob_view(page: ForestPage) -> None:
    problem, verdicts = page.problem, selection.verdicts(page)
    curves = page.kept("error curves", lambda: _curves(page), "Counting the votes tree by tree")
    picture, working = picture_and_working()
    if any(curves):
        with picture:
            plot(oob.curve_figure(problem, *curves), "Error against trees", 400)
            st.caption(oob.curve_caption(problem, *curves))
    with working:
        try:
            require_oob_rows(page.model)
        except FitError as error:
            show_error(error)
            return
        parts = [oob.error_working(problem, verdicts).markdown(), oob.never_out_sentence(verdicts)]
        is_crowded = len(problem.classes) > oob.MOST_CLASSES_PRINTED
        if problem.is_regression:
            parts.append(oob.explained_working(verdicts).markdown())
        st.markdown("\n\n".join(parts))
        if not (problem.is_regression or is_crowded):
            listing(oob.confusion_listing(problem, verdicts), "OOB confusion matrix")
        st.markdown(_one_row(page, verdicts))
    if is_crowded:
        folded("OOB confusion matrix", lambda: _every_class(page, verdicts))


def _every_class(page: ForestPage, verdicts: Verdicts) -> None:
    st.dataframe(oob.confusion_columns(page.problem, verdicts), hide_index=True)


def _curves(page: ForestPage) -> tuple[ErrorCurve | None, ErrorCurve | None]:
    forest, test = page.model, page.problem.test
    return (
        oob_curve(forest) if forest.oob_counts_.any() else None,
        held_out_curve(forest, page.fit.inputs.encoded[test], page.problem.y[test]) if len(test) else None,
    )


def _one_row(page: ForestPage, verdicts: Verdicts) -> str:
    """The selected row's OOB prediction or, if it has none, the most telling row's."""
    problem, row, why = page.problem, selection.training_row(page), "the selected row"
    if row is None or not page.model.oob_counts_[row]:
        row = page.fit.memo("hardest row", lambda: int(verdicts.hardest_first[0]))
        why = "the largest miss" if problem.is_regression else "the closest vote"
    poll, position = selection.training_poll(page, row).out_of_bag(), page.fit.train[row]
    title = f"Row {problem.row_numbers[position]}, {why}"
    working = ballots.tally_working(problem, poll, selection.votes_softly(page), title, r"t \in \text{oob}")
    named = ", ".join(map(str, poll.trees[:MOST_TREES_NAMED] + 1)) + ", …" * (len(poll.trees) > MOST_TREES_NAMED)
    actual = problem.y[position]
    if problem.is_regression:
        outcome = f"a miss of {significant(abs(actual - poll.means[0]))}"
    else:
        outcome = "so it counts as " + ("right" if poll.standings[0] == actual else "wrong")
    return (
        f"{working.markdown()}\n\n{counted(len(poll.trees), 'tree')} never drew it ({named}). "
        f"It is really {ballots.answer_text(problem, actual)}, {outcome}."
    )
