"""The boundary plot: shaded regions, crisp edges and the rows on top."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from PIL import Image

from algolens.experiment.fit import Fit
from algolens.experiment.plane import CELLS, Axis, Plane
from algolens.experiment.problem import Problem
from algolens.experiment.regions import Regions
from algolens.figures import escape
from algolens.figures.canvas import Figure, Trace, axis, figure, line
from algolens.figures.palette import INK, MUTED, RAMP, RULE, ClassLook, faded, rgb
from algolens.figures.points import MOST_POINTS, Points, target_range, value_scale
from algos.arrays import Floats, Ints

FAINTEST, STRONGEST = 18, 66
"""Opacity out of 255 at an edge, and where the model is sure."""
MOST_CLASSES_ABOVE = 8


@dataclass
class Overlay:
    """What a page adds to the boundary plot, in the picture's coordinates."""

    traces: list[Trace] = field(default_factory=list)
    shapes: list[dict[str, Any]] = field(default_factory=list)
    square: bool = False
    """Draw the model's own units equally long on both axes, so that its right angles look right."""


def boundary_figure(
    fit: Fit[Any], plane: Plane, overlay: Overlay | None = None, cells: int = CELLS, most_points: int = MOST_POINTS
) -> Figure:
    problem, regions, overlay = fit.problem, Regions.of(fit, plane, cells), overlay or Overlay()
    drawing = points_figure(problem, plane, fit.predicted, most_points)
    layout = drawing["layout"]
    under = [path(regions.edges, width=1.6)] if plane.y else _curves(problem, regions, layout)
    drawing["data"] = [*under, *drawing["data"], *overlay.traces]
    if plane.y or not problem.is_regression:
        layout["images"] = [shading(problem, regions)]
    layout["shapes"] += overlay.shapes
    if overlay.square and plane.y and not plane.x.levels and not plane.y.levels:
        _equalise(layout, fit, plane.x, plane.y)
    return drawing


def points_figure(problem: Problem, plane: Plane, predicted: Any = None, most_points: int = MOST_POINTS) -> Figure:
    """The rows alone, on the plane's axes."""
    numeric = [(side, each) for side, each in zip("xy", plane.axes, strict=False) if not each.levels]
    hover = "".join(f"<br>{escape.plotly(each.feature)} = %{{{side}}}" for side, each in numeric)
    layout: dict[str, Any] = {
        "xaxis": feature_axis(plane.x),
        "yaxis": feature_axis(plane.y) if plane.y else _target_axis(problem),
        "shapes": [rule for side, each in zip("xy", plane.axes, strict=False) for rule in _band_rules(side, each)],
        # Zoom survives for as long as this stays the same.
        "uirevision": repr((problem.dataset.key, [each.feature for each in plane.axes])),
    }
    if predicted is None:
        # With no regions to fill it, the canvas needs a tint to be seen.
        layout["plot_bgcolor"] = faded(MUTED, 0.08)
    if problem.is_regression:
        layout["coloraxis"] = {**value_scale(problem), "showscale": plane.y is not None}
    if len(problem.classes) > MOST_CLASSES_ABOVE:
        layout |= {"legend": {"orientation": "v", "x": 1.01, "yanchor": "top", "tracegroupgap": 0}, "margin": {"t": 8}}
    return figure(replace(Points.on(problem, plane), most=most_points).traces(predicted, hover), **layout)


def thumbnail(drawing: Figure) -> Figure:
    """A boundary figure stripped to the picture, with smaller points, for showing many side by side."""
    layout = drawing["layout"]
    bare = {name: {**layout[name], "visible": False} for name in ("xaxis", "yaxis")}
    plain = {"showlegend": False, "margin": dict.fromkeys("lrtb", 1), "hovermode": False, "dragmode": False}
    scale = {"coloraxis": {**layout["coloraxis"], "showscale": False}} if "coloraxis" in layout else {}
    traces = [
        {**trace, "marker": {**trace["marker"], "size": trace["marker"]["size"] * 0.6}} if "marker" in trace else trace
        for trace in drawing["data"]
    ]
    return {"data": traces, "layout": {**layout, **bare, **plain, **scale}}


def path(points: Floats, colour: str = INK, **options: Any) -> Trace:
    """Lines as `regions.contour` gives them."""
    # A trace that is never empty can be redrawn by itself.
    x, y = (points if len(points) else np.full((1, 2), np.nan)).T.copy()
    return line(x, y, colour, **options)


def ghost(regions: Regions) -> Trace:
    """Where the boundary was before the last edit."""
    style: dict[str, Any] = {"width": 2, "dash": "dot"}
    if regions.plane.y is None and regions.outputs.ndim == 2:
        return line(regions.plane.x.centres(), regions.outputs[0], MUTED, **style)
    return path(regions.edges, MUTED, **style)


def picture(plane: Plane, indices: Ints, colours: Sequence[Sequence[int]]) -> dict[str, Any]:
    """A layout image over the plane: (y, x) indices into at most 256 RGBA colours. Far quicker than a heat map."""
    # A band is one cell; widen it so the browser's smoothing does not blur it into its neighbour.
    down, across = (1 if size >= 50 else CELLS * 2 // size for size in indices.shape)
    image = Image.fromarray(np.repeat(np.repeat(indices[::-1].astype(np.uint8), down, axis=0), across, axis=1))
    image.putpalette(np.asarray(colours, dtype=np.uint8).tobytes(), "RGBA")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    height = (
        {"yref": "y", "y": plane.y.high, "sizey": plane.y.high - plane.y.low}
        if plane.y
        else {"yref": "paper", "y": 1, "sizey": 1}
    )
    width = {"xref": "x", "x": plane.x.low, "sizex": plane.x.high - plane.x.low}
    source = "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
    return {"source": source, "sizing": "stretch", "layer": "below", **width, **height}


def shading(problem: Problem, regions: Regions) -> dict[str, Any]:
    if problem.is_regression:
        low, high = target_range(problem)
        stops, steps = np.linspace(0, 255, len(RAMP)), np.arange(256)
        channels = [np.interp(steps, stops, channel) for channel in zip(*map(rgb, RAMP), strict=True)]
        indices = np.clip((regions.outputs - low) / (high - low), 0, 1) * 255
        return picture(
            regions.plane, indices.astype(np.uint8), np.column_stack([*channels, np.full(256, 125)]).tolist()
        )
    shades = min(24, 256 // len(problem.classes))
    opacities = np.linspace(FAINTEST, STRONGEST, shades).astype(int)
    colours = [(*rgb(colour), opacity) for colour in ClassLook.of(problem).colours for opacity in opacities]
    shade = (regions.confidence * (shades - 1) + 0.5).astype(np.uint8)
    return picture(regions.plane, regions.winner * np.uint8(shades) + shade, colours)


def _curves(problem: Problem, regions: Regions, layout: dict[str, Any]) -> list[Trace]:
    """With one feature: the prediction itself, or each class's score above a lane of points for each class."""
    x, outputs = regions.plane.x.centres(regions.outputs.shape[1]), regions.outputs[0]
    if regions.plane.x.levels:
        x, outputs = np.add.outer(x, [-0.5, 0.5]).ravel(), np.repeat(outputs, 2, axis=0)
    if problem.is_regression:
        return [line(x, outputs, width=3, name="prediction")]
    layout["yaxis"]["domain"] = [0, 0.36]
    layout["yaxis2"] = axis("probability" if regions.are_probabilities else "score", domain=[0.42, 1], anchor="x")
    colours = ClassLook.of(problem).colours
    return [line(x, outputs[:, code], colour, width=3, yaxis="y2") for code, colour in enumerate(colours)]


def feature_axis(each: Axis) -> dict[str, Any]:
    ticks = _named_ticks(each.levels) if each.levels else {}
    title = escape.plotly(escape.shorten(each.feature, 48))
    return axis(title, range=[each.low, each.high], showgrid=False, constrain="domain", **ticks)


def _target_axis(problem: Problem) -> dict[str, Any]:
    if problem.is_regression:
        return axis(escape.plotly(problem.target))
    return {"range": [-0.6, len(problem.classes) - 0.4], "showgrid": False, **_named_ticks(problem.class_names)}


def _named_ticks(names: Sequence[str]) -> dict[str, Any]:
    return {"tickvals": list(range(len(names))), "ticktext": [escape.plotly(escape.shorten(n, 16)) for n in names]}


def _band_rules(side: str, each: Axis) -> list[dict[str, Any]]:
    other = "y" if side == "x" else "x"
    span = {"type": "line", "layer": "below", "line": {"color": RULE, "width": 1}, f"{other}ref": "paper"}
    rims = np.arange(1, len(each.levels or ())) - 0.5
    return [{**span, f"{side}0": rim, f"{side}1": rim, f"{other}0": 0, f"{other}1": 1} for rim in rims]


def _equalise(layout: dict[str, Any], fit: Fit[Any], x: Axis, y: Axis) -> None:
    preprocessor = fit.inputs.preprocessor
    spreads = [preprocessor.spreads[fit.inputs.columns_of(each.feature)[0]] if preprocessor else 1 for each in (x, y)]
    shape = ((y.high - y.low) / spreads[1]) / ((x.high - x.low) / spreads[0])
    # Unscaled features of very different sizes would leave only a sliver to look at.
    if 0.25 < shape < 4 and abs(np.log10(spreads[0]) - np.log10(spreads[1])) < 300:
        layout["yaxis"] |= {"scaleanchor": "x", "scaleratio": spreads[0] / spreads[1]}
