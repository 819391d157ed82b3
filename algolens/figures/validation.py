"""Cross-validated scores: fold by fold, against the number of rows, and against settings."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algolens.experiment.folds import Failure, Folds, Validation
from algolens.experiment.problem import Problem
from algolens.experiment.sweep import Sweep
from algolens.figures import escape
from algolens.figures.canvas import Figure, Trace, axis, dots, figure, line
from algolens.figures.numbers import fixed, percent, significant
from algolens.figures.palette import ACCENT, COLOURS, INK, MUTED, PAPER, faded
from algolens.figures.scores import TINT, cell_outline
from algolens.figures.working import Working, factor, joined

TRAINING = COLOURS[1]


@dataclass(frozen=True)
class Measure:
    """What a problem's models are scored by, and how it is printed."""

    is_error: bool

    @classmethod
    def of(cls, problem: Problem) -> Measure:
        return cls(problem.is_regression)

    @property
    def name(self) -> str:
        return "RMSE" if self.is_error else "Accuracy"

    @property
    def in_a_sentence(self) -> str:
        return "an RMSE of" if self.is_error else "an accuracy of"

    def text(self, score: float) -> str:
        return significant(score) if self.is_error else percent(score)

    def with_spread(self, result: Validation) -> str:
        return f"{self.text(result.mean)} ± {self.text(result.spread)}"

    def axis(self, **options: Any) -> dict[str, Any]:
        if self.is_error:
            return axis("RMSE (lower is better)", **options)
        return axis("Accuracy", tickformat=".1~%", **options)


def folds_note(folds: Folds, result: Validation | None = None) -> str:
    n, offered = len(folds.rows), len(folds.problem.train)
    rows = f"a sample of {n:,} of the {offered:,}" if n < offered else f"the {n:,}"
    kind = "" if folds.problem.is_regression else "stratified "
    is_capped = result is not None and result.n_training < len(folds.training(0))
    capped = f", each fit on a sample of {result.n_training:,}" if result and is_capped else ""
    return f"{folds.k} {kind}folds of {rows} training rows{capped}. ± is the standard deviation over the folds."


def folds_figure(folds: Folds, result: Validation) -> Figure:
    measure, numbers, ends = Measure.of(folds.problem), np.arange(folds.k) + 1, [0.5, folds.k + 0.5]
    traces = [
        _band(ends, [result, result], measure),
        line(ends, [result.mean] * 2, ACCENT, name="mean", hoverinfo="skip"),
        _baseline(ends, folds),
        _scores(numbers, result.training_scores, measure, "training", TRAINING, "diamond"),
        _scores(numbers, result.scores, measure, "held out", ACCENT, "circle"),
    ]
    return figure(traces, xaxis=axis("Fold", tickvals=numbers, range=ends, showgrid=False), yaxis=measure.axis())


def folds_working(folds: Folds, result: Validation) -> list[Working]:
    def printed(score: float) -> str:
        return factor(score) if folds.problem.is_regression else fixed(score)

    total = joined([printed(score) for score in result.scores], most=3)
    squares = joined([f"({printed(score)} - {printed(result.mean)})^2" for score in result.scores], most=1)
    return [
        Working("Mean", r"\bar s = \textstyle\sum s_i \,/\, k", rf"({total}) \,/\, {folds.k}", printed(result.mean)),
        Working(
            "Standard deviation",
            r"\sqrt{\textstyle\sum (s_i - \bar s)^2 \,/\, (k - 1)}",
            rf"\sqrt{{({squares}) \,/\, {folds.k - 1}}}",
            printed(result.spread),
        ),
    ]


def learning_figure(folds: Folds, curve: Sequence[Validation]) -> Figure:
    measure, sizes = Measure.of(folds.problem), [result.n_training for result in curve]
    across = axis("Rows learnt from", type="log", tickvals=sizes, tickformat=",")
    return figure(_two_curves(sizes, curve, measure), xaxis=across, yaxis=measure.axis())


def validation_curve(sweep: Sweep, labels: Sequence[str], in_use: int) -> Figure:
    """`labels` name the values of the one setting. A value's place on the axis is its cell."""
    measure, (dial,) = Measure.of(sweep.folds.problem), sweep.dials
    answered = sweep.answered
    places, results = list(answered), list(answered.values())
    traces = _two_curves(places, results, measure, joined_up=dial.setting.within is not None)
    best = {"symbol": "star", "size": 22, "color": ACCENT, "line": {"color": PAPER, "width": 1}}
    traces.append(dots([sweep.best], [answered[sweep.best].mean], best, name="best", hoverinfo="skip"))
    column = {"type": "rect", "x0": in_use - 0.3, "x1": in_use + 0.3, "yref": "paper", "y0": 0, "y1": 1}
    marks = [(in_use, "in use", 0), *((at, "no answer", 0.5) for at in range(len(labels)) if at not in answered)]
    return figure(
        traces,
        xaxis=_dial_axis(dial.setting.label, labels),
        yaxis=measure.axis(),
        shapes=[{**column, "layer": "below", "fillcolor": "rgba(140, 140, 160, 0.16)", "line": {"width": 0}}],
        annotations=[{"x": at, "yref": "paper", "y": y, "text": text, "showarrow": False} for at, text, y in marks],
    )


def heat_map(sweep: Sweep, labels: Sequence[Sequence[str]], in_use: int) -> Figure:
    """The first setting runs across and the second up."""
    measure, answered, height = Measure.of(sweep.folds.problem), sweep.answered, len(labels[1])
    cells = range(len(sweep.cells))

    def laid_out(values: Sequence[Any]) -> Any:
        return np.array(values, dtype=object).reshape(-1, height).T.tolist()

    # Colour goes by rank: a few hopeless cells would otherwise flatten all the differences among the good ones.
    ranked = sorted(
        {measure.text(each.mean): each.mean for each in answered.values()}.values(), reverse=measure.is_error
    )
    ranks = {measure.text(mean): rank for rank, mean in enumerate(ranked, 1)}
    texts = [measure.text(answered[cell].mean) if cell in answered else "no answer" for cell in cells]
    trace = {
        "type": "heatmap",
        "z": laid_out([ranks.get(text, 0) ** 2 for text in texts]),
        "zmin": 0,
        "zmax": len(ranks) ** 2,
        "colorscale": [[0, faded(TINT, 0.04)], [1, faded(TINT, 0.62)]],
        "showscale": False,
        "text": laid_out([f"<b>★ {text}</b>" if cell == sweep.best else text for cell, text in enumerate(texts)]),
        "texttemplate": "%{text}",
        "textfont": {"size": 15, "color": INK},
        "hovertext": laid_out([_details(result, measure) for result in sweep.results]),
        "hovertemplate": "%{hovertext}<extra></extra>",
        "xgap": 3,
        "ygap": 3,
    }
    across, up = (_dial_axis(dial.setting.label, names) for dial, names in zip(sweep.dials, labels, strict=True))
    return figure(
        [trace], xaxis=across, yaxis=up, shapes=[cell_outline(*divmod(in_use, height))], margin={"t": 8, "r": 32}
    )


def _details(result: Validation | Failure, measure: Measure) -> str:
    if isinstance(result, Failure):
        return escape.plotly(escape.shorten(result.reason, 110))
    return f"held out {measure.with_spread(result)}<br>training {measure.text(result.training_mean)}"


def _dial_axis(title: str, labels: Sequence[str]) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(labels))), "ticktext": [escape.plotly(label) for label in labels]}
    return axis(escape.plotly(title), range=[-0.5, len(labels) - 0.5], showgrid=False, ticks="", **ticks)


def _two_curves(
    x: Sequence[int], results: Sequence[Validation], measure: Measure, joined_up: bool = True
) -> list[Trace]:
    training = _scores(x, [result.training_mean for result in results], measure, "training", TRAINING, "diamond")
    held_out = _scores(x, [result.mean for result in results], measure, "held out", ACCENT, "circle")
    held_out["hovertext"] = [measure.with_spread(result) for result in results]
    if not joined_up:
        spreads = {"array": [result.spread for result in results], "color": ACCENT}
        return [training, held_out | {"error_y": spreads}]
    curves = [trace | {"mode": "lines+markers", "line": {"width": 3}} for trace in (training, held_out)]
    return [_band(x, results, measure), *curves]


def _scores(x: Any, scores: Any, measure: Measure, name: str, colour: str, symbol: str) -> Trace:
    texts = [measure.text(score) for score in scores]
    marker = {"color": colour, "size": 12, "symbol": symbol}
    return dots(x, scores, marker, name=name, hovertext=texts, hovertemplate=f"{name} %{{hovertext}}<extra></extra>")


def _band(x: Sequence[float], results: Sequence[Validation], measure: Measure) -> Trace:
    """One standard deviation either side of the mean, as far as a score can go."""
    rim = [*(each.mean + each.spread for each in results), *(each.mean - each.spread for each in results[::-1])]
    heights = np.clip(rim, 0, None if measure.is_error else 1)
    return line([*x, *x[::-1]], heights, width=0, fill="toself", fillcolor=faded(TINT, 0.18))


def _baseline(x: Sequence[float], folds: Folds) -> Trace:
    return line(x, [folds.baseline] * len(x), MUTED, dash="dot", name="baseline", hoverinfo="skip")
