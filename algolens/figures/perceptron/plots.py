"""The perceptron's pictures: the moving line with its arrow, mistakes by epoch, and the proofs."""

import numpy as np

from algolens.experiment.fit import Fit
from algolens.experiment.plane import Plane
from algolens.figures.boundary import Overlay, path
from algolens.figures.canvas import Figure, Trace, dots, labels, line
from algolens.figures.linear import positions_of_run, strip, zero_line
from algolens.figures.palette import ACCENT, INK, MUTED, PAPER, ClassLook
from algolens.figures.points import Points
from algos import Perceptron
from algos.arrays import Floats, Ints
from algos.perceptron.run import Update
from algos.perceptron.separation import Overlap, Separable

ARROW = 0.25
"""Its length, as a share of the picture's shorter side. It shows the direction of w, not its size."""
OUT_OF_VIEW = "The new line is out of view"
MOST_BARS = 60
MOST_POINTS = 500


def update_overlay(fit: Fit[Perceptron], at: int, update: Update | None, plane: Plane, points: Points) -> Overlay:
    if update is None:
        # Its entry keeps the legend, and so the picture, the same size as at every later step.
        return Overlay([path(np.empty((0, 2)), MUTED, dash="dot", name="before")], square=True)
    before = np.append(update.primal.weights, update.primal.bias)
    row = positions_of_run(fit, at)[update.row]
    after = zero_line(fit, plane, update.after, ACCENT, width=3)
    traces = [
        zero_line(fit, plane, before, MUTED, dash="dot", name="before"),
        after,
        points.rings([row], size=points.size + 12),
    ]
    # The empty second line lifts the words clear of the ring.
    name = labels(points.x[[row]], points.y[[row]], [f"row {fit.problem.row_numbers[row]}<br> "], 15, INK, "top center")
    return Overlay([*traces, *_arrow(fit, plane, update.after, np.isfinite(after["x"]).any()), name], square=True)


def _arrow(fit: Fit[Perceptron], plane: Plane, weights: Floats, shows_line: bool) -> list[Trace]:
    """w, square to its line in the model's own units, from the part of the line nearest the middle."""
    steps = fit.inputs.preprocessor
    if plane.y is None or plane.x.levels or plane.y.levels or steps is None:
        return []
    columns = [fit.inputs.columns_of(axis.feature)[0] for axis in plane.axes]
    w, spreads = weights[columns], steps.spreads[columns]
    if not w.any():
        return []
    low, high = np.array([[axis.low, axis.high] for axis in plane.axes]).T
    middle = plane.grid(fit.inputs, 1).points()
    score = fit.model.with_weights(weights[None]).decide(middle)[0, 0]
    along = w / np.hypot(*w) * spreads
    reach = ARROW * ((high - low) / spreads).min() * along
    foot = (low + high) / 2 - score / np.hypot(*w) * along
    tail = np.clip(foot, low - np.minimum(1.3 * reach, 0), high - np.maximum(1.3 * reach, 0))
    head = {"symbol": "arrow", "angleref": "previous", "size": [0, 15], "color": ACCENT, "opacity": 1}
    shaft = path(np.array([tail, tail + reach]), ACCENT, width=2.5) | {"mode": "lines+markers", "marker": head}
    x, y = tail + 1.15 * reach
    absence = labels(
        [(low[0] + high[0]) / 2], [high[1]], ["" if shows_line else OUT_OF_VIEW], 14, ACCENT, "bottom center"
    )
    return [shaft, labels([x], [y], ["w"], 20, ACCENT), absence]


def mistakes_chart(mistakes: Ints, epoch: int) -> Figure:
    epochs = np.arange(1, len(mistakes) + 1)
    hover = "Epoch %{x:,}: %{y:,}<extra></extra>"
    if len(mistakes) <= MOST_BARS:
        colours = np.where(epochs == epoch, ACCENT, MUTED).tolist()
        traces = [{"type": "bar", "x": epochs, "y": mistakes, "marker": {"color": colours}, "hovertemplate": hover}]
    else:
        every = 1 + (len(mistakes) - 1) // MOST_POINTS
        traces = [line(epochs[::every], mistakes[::every], MUTED, width=1.5, name="mistakes", hovertemplate=hover)]
        if 1 <= epoch <= len(mistakes):
            traces.append(dots([epoch], [mistakes[epoch - 1]], {"size": 12, "color": ACCENT}))
    across, up = ({"dtick": 1} if top <= 8 else {} for top in (len(mistakes), 2 * mistakes.max()))
    return strip(traces, "epoch", "mistakes", across, {"rangemode": "tozero", **up})


def proof_overlay(fit: Fit[Perceptron], at: int, found: Separable | Overlap, plane: Plane, points: Points) -> Overlay:
    if isinstance(found, Separable):
        widest = zero_line(fit, plane, found.weights, ACCENT, width=3, dash="dash", name="w*, b*")
        return Overlay([widest], square=True)
    rows = positions_of_run(fit, at)[found.rows]
    x, y = (np.average(along[rows], weights=found.shares) for along in (points.x, points.y))
    colours = ClassLook.of(fit.problem).colours
    spokes = [line([x, points.x[i]], [y, points.y[i]], colours[fit.problem.y[i]], width=3) for i in rows]
    star = dots([x], [y], {"symbol": "star", "size": 20, "color": INK, "line": {"color": PAPER, "width": 1}}, name="m")
    return Overlay([*spokes, points.rings(rows), star], square=True)
