"""The out-of-bag error: its curve, its confusion matrix and its working."""

import math
from typing import Any

import numpy as np

from algolens.experiment.problem import Problem
from algolens.figures import escape
from algolens.figures.canvas import Figure, Trace, axis, figure, line
from algolens.figures.forest.ballots import tree_ticks
from algolens.figures.listing import Line, Listing
from algolens.figures.numbers import counted, fixed, percent, significant, tex
from algolens.figures.palette import ACCENT, INK, MUTED, ClassLook
from algolens.figures.working import Working, factor, fraction, joined
from algos.arrays import Floats
from algos.forest.curves import ErrorCurve
from algos.forest.oob import Verdicts

MOST_CLASS_CURVES = 5
MOST_CLASSES_PRINTED = 5


def error_text(problem: Problem, error: float) -> str:
    return significant(error) if problem.is_regression else percent(error)


def error_axis(problem: Problem, title: str = "", **options: Any) -> dict[str, Any]:
    if problem.is_regression:
        return axis(f"{title} RMSE".strip(), hoverformat=".4~g", **options)
    return axis(f"{title} error".strip(), tickformat=".1~%", hoverformat=".1%", **options)


def curve_figure(problem: Problem, oob: ErrorCurve | None, test: ErrorCurve | None) -> Figure:
    """At least one of the curves is given."""
    main = oob or test
    assert main is not None
    n_trees, look = len(main.overall), ClassLook.of(problem)

    def curve(errors: Floats, name: str, colour: str, **options: Any) -> Trace:
        trace = line(np.arange(1, n_trees + 1), errors.copy(), colour, name=name, **options)
        return trace | ({"mode": "lines+markers"} if n_trees <= 10 else {})

    # Of many classes, those with the highest error.
    worst = np.argsort(-np.nan_to_num(main.by_class[-1]), kind="stable")[:MOST_CLASS_CURVES]
    names = [escape.plotly(escape.shorten(name, 16)) for name in look.names]
    traces = [curve(main.by_class[:, k], names[k], look.colours[k], width=1.5, legendrank=9) for k in sorted(worst)]
    level = np.full(n_trees, main.average_tree)
    traces.append(curve(level, "single tree", MUTED, dash="dot", legendrank=3) | {"mode": "lines"})
    if test:
        traces.append(curve(test.overall, "test", ACCENT, width=2.5, dash="dash", legendrank=2))
    if oob:
        traces.append(curve(oob.overall, "out of bag", INK, width=3.5, legendrank=1))
    return figure(
        traces,
        xaxis=axis("Trees", **tree_ticks(n_trees)),
        yaxis=error_axis(problem, rangemode="normal" if problem.is_regression else "tozero"),
        hovermode="x unified",
        uirevision=repr((problem.dataset.key, problem.target, n_trees)),
    )


def curve_caption(problem: Problem, oob: ErrorCurve | None, test: ErrorCurve | None) -> str:
    main, rows = (oob, "its own out-of-bag rows") if oob else (test, "the test rows")
    assert main is not None
    caption = f"A single tree averages {error_text(problem, main.average_tree)} on {rows}."
    if problem.is_regression:
        return caption
    which = f"the {MOST_CLASS_CURVES} hardest classes" if len(problem.classes) > MOST_CLASS_CURVES else "each class"
    return f"{caption} Thin lines: the {'OOB' if oob else 'test'} error of {which}."


def error_working(problem: Problem, verdicts: Verdicts) -> Working:
    if not problem.is_regression:
        wrong = verdicts.wrong
        result = rf"{fraction(wrong.part, wrong.whole)} = {tex(percent(verdicts.error))}"
        formula = r"\text{rows wrong} \,/\, \text{rows judged}"
        return Working("OOB error: each row is judged by the trees that never drew it", f"{formula} = {result}")
    errors, n_rows = verdicts.errors, len(verdicts.rows)
    squares = joined([f"{factor(miss)}^2" for miss in errors.residuals[:2]], total=n_rows)
    return Working(
        "OOB RMSE: each row is predicted by the trees that never drew it",
        r"\sqrt{\operatorname{mean}\,(y - \hat y_{\text{oob}})^2}",
        rf"\sqrt{{({squares}) \,/\, {n_rows}}}",
        tex(significant(verdicts.error)),
    )


def explained_working(verdicts: Verdicts) -> Working:
    errors = verdicts.errors
    return Working(
        "Share of the variance explained",
        r"R^2 = 1 - \textstyle\sum (y - \hat y_{\text{oob}})^2 \,/\, \sum (y - \bar y)^2",
        rf"1 - {factor(errors.squared_error, 6)} \,/\, {factor(errors.squared_deviation, 6)}",
        tex(fixed(errors.r_squared)),
    )


def never_out_sentence(verdicts: Verdicts) -> str:
    if not verdicts.n_never_out:
        return ""
    return f"Left out: {counted(verdicts.n_never_out, 'row')} that every tree drew, so that none can judge."


def confusion_listing(problem: Problem, verdicts: Verdicts) -> Listing:
    """For a few classes."""
    names = [escape.shorten(name, 12) for name in problem.class_names]
    counts, errors = verdicts.confusion.counts, _class_errors(verdicts)
    lines = [Line([names[actual], *(f"{n:,}" for n in row), errors[actual]]) for actual, row in enumerate(counts)]
    return Listing(["Actual ↓ vote →", *names, "Error"], lines)


def confusion_columns(problem: Problem, verdicts: Verdicts) -> dict[str, Any]:
    """The same for any number of classes, as the columns of a table."""
    votes = {
        f"Voted {name}": column for name, column in zip(problem.class_names, verdicts.confusion.counts.T, strict=True)
    }
    return {"Actual": problem.class_names, "Error": _class_errors(verdicts), **votes}


def _class_errors(verdicts: Verdicts) -> list[str]:
    return [percent(share.value) for share in verdicts.class_errors]


def headline(problem: Problem, n_trees: int, max_features: int, verdicts: Verdicts, bootstrap: bool) -> str:
    n_features = len(problem.features)
    tried = f"{max_features:,} of {n_features:,} features" if max_features < n_features else "every feature"
    grown = f"{counted(n_trees, 'tree')}, trying {tried} at each split"
    if math.isnan(verdicts.error):
        cause = "every tree drew every row" if bootstrap else "the bootstrap is off, so every tree saw every row"
        return f"{grown}. There is no out-of-bag error: {cause}."
    n_judged = len(verdicts.rows)
    if problem.is_regression:
        return f"{grown}: the out-of-bag RMSE is **{significant(verdicts.error)}**, over {counted(n_judged, 'row')}."
    wrong = f"{verdicts.wrong.part:,} of {counted(n_judged, 'row')}"
    return f"{grown}: the out-of-bag error is **{percent(verdicts.error)}**, or {wrong}."
