"""Models side by side: scores, curves, and where they disagree."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from algolens.experiment.comparison import Comparison, Entrant
from algolens.experiment.fit import Fit
from algolens.experiment.plane import Plane
from algolens.experiment.problem import Problem
from algolens.figures import escape
from algolens.figures.boundary import picture, points_figure
from algolens.figures.canvas import Figure, dots, figure, line
from algolens.figures.curves import Kind, curve, curves_figure
from algolens.figures.numbers import counted, fixed, significant, tex
from algolens.figures.palette import ACCENT, COLOURS, MUTED, rgb
from algolens.figures.points import MOST_POINTS, Points
from algolens.figures.scores import TINT
from algolens.figures.validation import Measure, folds_note
from algolens.figures.working import Working, factor, fraction
from algos.arrays import Floats, Ints

MOST_NAMED = 3
DASHES = ("solid", "dash", "dot", "dashdot")


def verdict(comparison: Comparison, entrant: Entrant) -> str:
    return "top score" if entrant is comparison.best else "worse" if entrant.is_worse else "within the noise"


def headline(comparison: Comparison) -> str:
    best, measure = comparison.best, Measure.of(comparison.folds.problem)
    score = f"{measure.in_a_sentence} {measure.text(best.validation.mean)} on held-out folds"
    score += f" (baseline {measure.text(comparison.folds.baseline)})"
    rivals = [each for each in comparison.entrants if each is not best]
    close, worse = [each for each in rivals if not each.is_worse], [each for each in rivals if each.is_worse]
    if not rivals:
        return f"**{best.name}** has {score}."
    tied = any(measure.text(each.validation.mean) == measure.text(best.validation.mean) for each in close)
    lead = f"**{best.name}** {'ties for the best score' if tied else 'scores best'}, with {score}"
    if not close:
        return f"{lead}, and its lead is more than noise."
    if not worse:
        return f"{lead}, but {'every' if len(close) > 1 else 'the'} difference is within the noise."
    gaps = {each.name: abs(each.validation.mean - best.validation.mean) for each in rivals}
    is_out_of_order = max(gaps[each.name] for each in close) > min(gaps[each.name] for each in worse)
    why = " A gap that is steady from fold to fold is surer than a larger, uneven one." if is_out_of_order else ""
    if len(close) <= min(len(worse), MOST_NAMED):
        return f"{lead}. {_subject(close)} within the noise of it; the rest score worse.{why}"
    return f"{lead}. {_subject(worse)} worse; the rest are within the noise of it.{why}"


def _subject(entrants: Sequence[Entrant]) -> str:
    *others, last = (each.name for each in entrants)
    if len(entrants) > MOST_NAMED:
        return f"{len(entrants)} models are"
    return f"{', '.join(others)} and {last} are" if others else f"{last} is"


def score_table(comparison: Comparison, test_scores: dict[str, float]) -> pd.DataFrame:
    measure = Measure.of(comparison.folds.problem)

    def row(each: Entrant) -> dict[str, str]:
        if measure.is_error:
            errors = comparison.errors(each)
            others = {"MAE": significant(errors.mae), "R²": fixed(errors.r_squared)}
        else:
            others = {"Mean F1": fixed(comparison.macro_f1(each))}
        return {
            "Model": each.name,
            f"{measure.name}, held out": measure.with_spread(each.validation),
            "Verdict": verdict(comparison, each),
            **others,
            "Training": measure.text(each.validation.training_mean),
            **({"Test": measure.text(test_scores[each.name])} if each.name in test_scores else {}),
            "Fit time": f"{significant(1000 * each.validation.seconds, 2)} ms",
        }

    return pd.DataFrame(map(row, comparison.ranked))


def spread_figure(comparison: Comparison) -> Figure:
    """Every fold's score as a small dot, and the mean as a large one."""
    measure, ranked = Measure.of(comparison.folds.problem), comparison.ranked
    edge = [-0.6, len(ranked) - 0.4]
    traces = [line([comparison.folds.baseline] * 2, edge, MUTED, dash="dot", name="baseline", hoverinfo="skip")]
    for place, each in enumerate(ranked):
        colour, scores = MUTED if each.is_worse else ACCENT, each.validation.scores
        offsets = np.linspace(-0.22, 0.22, len(scores))
        traces.append(dots(scores, place + offsets, {"color": colour, "size": 7, "opacity": 0.45}))
        traces.append(dots([each.validation.mean], [place], {"color": colour, "size": 16, "symbol": "diamond"}))
    names = {"tickvals": list(range(len(ranked))), "ticktext": [escape.shorten(each.name, 36) for each in ranked]}
    return figure(
        traces, xaxis=measure.axis(), yaxis={"range": edge[::-1], "showgrid": False, **names}, showlegend=True
    )


def gap_working(comparison: Comparison, entrant: Entrant) -> list[Working]:
    gap, level = entrant.gap, tex(significant(comparison.level, 3))
    loss = "squared error" if comparison.folds.problem.is_regression else "error rate"
    k, chance = gap.folds, tex(significant(gap.p, 3)) if gap.p >= 1e-6 else None
    p = f"p = {chance}" if chance else "p < 10^{-6}"
    widening = rf"\sqrt{{{fraction(1, k)} + {fraction(1, k - 1)}}}"
    outcome = rf"< {level} \text{{: worse}}" if entrant.is_worse else r"\text{: within the noise}"
    return [
        Working(
            f"Standard error of the gap in {loss}",
            r"\mathrm{SE} = \max\left(s \sqrt{\tfrac{1}{k} + \tfrac{1}{k - 1}},\ \mathrm{SE}_\text{rows}\right)",
            rf"\max\left({factor(gap.spread)} {widening},\ {factor(gap.row_error)}\right)",
            factor(gap.error),
        ),
        Working(
            "Corrected t-test",
            r"t = \text{mean gap} \,/\, \mathrm{SE}",
            rf"{factor(gap.mean)} \,/\, {factor(gap.error)}" if gap.error else "",
            tex(fixed(gap.t, 2)),
        ),
        Working("", f"{p} {outcome}"),
    ]


def overlaid_curves(comparison: Comparison, positive: int, kind: Kind) -> Figure:
    traces = []
    for each, colour, dash in zip(comparison.entrants, cycle(COLOURS), cycle(DASHES)):
        ranking = comparison.ranking(each, positive)
        name = f"{fixed(ranking.auc if kind == 'roc' else ranking.average_precision)}  {each.name}"
        traces.append(curve(ranking, kind, colour, dash=dash, name=name, hovertemplate=f"{name}<extra></extra>"))
    title = {"text": "AUC" if kind == "roc" else "Average precision"}
    legend = {"orientation": "v", "x": 1.02, "y": 1, "yanchor": "top", "title": title}
    drawing = curves_figure(traces, ranking, kind, legend=legend, margin={"t": 8})
    drawing["layout"]["xaxis"]["domain"] = [0, 0.9]
    return drawing


def gallery_key(problem: Problem, plane: Plane) -> str:
    """What the small pictures leave out: their axes."""
    across, *up = (escape.name(each.feature) for each in plane.axes)
    axes = f"{across} across, {up[0]} up." if up else f"{across} across."
    return axes if problem.is_regression else f"{axes} Crosses are mistakes."


def table_note(comparison: Comparison, fits: Mapping[str, Fit[Any]]) -> str:
    """What each column rests on, and what was done to the data for each model."""
    by_treatment: dict[str, list[str]] = {}
    for name, fit in fits.items():
        by_treatment.setdefault(", ".join(fit.inputs.notes), []).append(name)
    treatments = [f"{', '.join(names)}: {notes}." for notes, names in by_treatment.items() if notes]
    n_test = len(comparison.folds.problem.test)
    test = [f"Test is the pictured model's score on {counted(n_test, 'other row')}."] if n_test else []
    steady = "A verdict weighs how steady the gap is from fold to fold, as well as its size."
    return " ".join([folds_note(comparison.folds), steady, "Fit time is for one fold.", *test, *treatments])


def disagreement_figure(
    problem: Problem, plane: Plane, amounts: Floats, ringed: Ints | None = None, most_points: int = MOST_POINTS
) -> Figure:
    """The plane, shaded where the models disagree."""
    drawing = points_figure(problem, plane, most_points=most_points)
    if ringed is not None:
        drawing["data"].append(Points.on(problem, plane).rings(ringed, "disputed"))
    shades = np.ceil(amounts / (amounts.max() or 1) * 60).astype(np.uint8)
    drawing["layout"]["images"] = [picture(plane, shades, [(*rgb(TINT), 2 * shade) for shade in range(61)])]
    return drawing


def disputed_table(comparison: Comparison, most: int) -> pd.DataFrame:
    """Each model's held-out answer for the rows that divide them most."""
    problem, places = comparison.folds.problem, comparison.disputed[:most]
    actual = comparison.folds.actual[places]

    def printed(answers: Floats) -> list[str]:
        if problem.is_regression:
            return [significant(answer) for answer in answers]
        return [
            ("" if code == right else "✗ ") + problem.class_names[code]
            for code, right in zip(answers, actual, strict=True)
        ]

    answers = {each.name: printed(each.predicted[places]) for each in comparison.entrants}
    return pd.DataFrame(
        {"Row": problem.row_numbers[comparison.folds.rows[places]], "Actual": printed(actual), **answers}
    )
