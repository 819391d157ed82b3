"""Logistic regression's pictures: the loss curve, the path over the contours, and the sigmoid."""

from typing import Any

import contourpy
import numpy as np

from algolens.figures import escape
from algolens.figures.boundary import path
from algolens.figures.canvas import Figure, Trace, axis, dots, figure, line
from algolens.figures.linear import strip
from algolens.figures.numbers import significant
from algolens.figures.palette import ACCENT, INK, MUTED, PAPER, faded
from algos.arrays import Floats
from algos.logistic.model import Odds, sigmoid
from algos.logistic.run import Path, Surface

LEVELS = 12


def loss_curve(run: Path, step: int, loss: float) -> Figure:
    # A long run does nearly all its work at the start, which only a log scale leaves visible.
    powers = {"type": "log", "dtick": 1, "exponentformat": "SI"}
    x = powers if run.steps[-1] > 500 else {}
    span = np.ptp(np.log10(np.nan_to_num(run.losses, nan=1.0).clip(1e-300)))
    # The strip is low: it has room for three or four labels.
    y = powers | {"dtick": int(span // 3) + 1, "exponentformat": "power"} if span > 2.5 else {"rangemode": "tozero"}
    curve = line(run.steps, run.losses, name="loss", hovertemplate="Step %{x:,}: %{y:.5g}<extra></extra>")
    return strip([curve, _here(step, loss)], "step", "loss", x, y)


def contour_lines(surface: Surface) -> Figure:
    """Levels are spaced so that the rings of a round bowl would be evenly apart."""
    low, high = surface.losses.min(), surface.losses.max()
    generator = contourpy.contour_generator(surface.x, surface.y, surface.losses, line_type="ChunkCombinedNan")
    traces, labels = [], []
    for rank, level in enumerate(low + (high - low) * (np.arange(1, LEVELS) / LEVELS) ** 2):
        points: Any = generator.lines(level)[0][0]
        if points is not None:
            traces.append(path(points, faded(MUTED, 0.75), width=1))
            x, y = points[np.count_nonzero(~np.isnan(points[:, 0])) // 3]
            if rank % 2 and not np.isnan(x):
                style = {"showarrow": False, "bgcolor": PAPER, "font": {"size": 13, "color": MUTED}}
                labels.append({"x": x, "y": y, "text": significant(level, 3), **style})
    ranges = {
        f"{side}axis": {"range": [values[0], values[-1]], "showgrid": False, "constrain": "domain"}
        for side, values in (("x", surface.x), ("y", surface.y))
    }
    return figure(traces, annotations=labels, **ranges)


def descent_path(contours: Figure, run: Path, route: Floats, step: int, here: Floats, titles: list[str]) -> Figure:
    """`route` holds the two weights at each of the run's steps. Equal scales keep a gradient square to its contour."""
    so_far = np.vstack([route[run.steps < step], here])
    walked = {**path(so_far, ACCENT, width=2.5), "mode": "lines+markers", "marker": {"size": 6}}
    start = dots([0], [0], {"size": 11, "color": PAPER, "line": {"color": INK, "width": 2}}, name="start")
    traces = [*contours["data"], path(route, MUTED, width=1.5, dash="dot"), walked, start, _here(*here, name="now")]
    layout, (across, up) = contours["layout"], (escape.plotly(title) for title in titles)
    axes = {"xaxis": axis(across, **layout["xaxis"]), "yaxis": axis(up, scaleanchor="x", **layout["yaxis"])}
    return {"data": traces, "layout": layout | axes}


def sigmoid_curve(odds: Odds, threshold: float, name: str, colour: str) -> Figure:
    z, p = odds.score.total, odds.probability
    reach = max(6.0, 1.15 * abs(z))
    scores = np.union1d(np.linspace(-reach, reach, 81), np.linspace(-6, 6, 81))
    traces = [
        line(scores, sigmoid(scores), colour, width=3),
        line([-reach, reach], [threshold] * 2, MUTED, width=1, dash="dash", name=f"threshold {significant(threshold)}"),
        line([z, z, -reach], [0, p, p], ACCENT, width=1.5, dash="dot"),
        _here(z, p),
    ]
    up = axis(f"probability of {escape.plotly(escape.shorten(name, 16))}", range=[-0.04, 1.04])
    return figure(traces, xaxis=axis("score z", range=[-reach, reach]), yaxis=up)


def _here(x: float, y: float, **options: Any) -> Trace:
    return dots([x], [y], {"size": 13, "color": ACCENT, "line": {"color": PAPER, "width": 2}}, **options)
