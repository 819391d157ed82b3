"""The rows along their discriminants, in one, two or three dimensions, and the loadings that explain the axes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from algolens.experiment.plane import Axis, Plane
from algolens.experiment.problem import Problem
from algolens.experiment.regions import Regions
from algolens.figures import escape
from algolens.figures.boundary import MOST_CLASSES_ABOVE, path, shading
from algolens.figures.canvas import Figure, Trace, axis, dots, figure, line
from algolens.figures.histogram import histograms
from algolens.figures.numbers import percent, significant
from algolens.figures.palette import ACCENT, INK, MUTED, PAPER, ClassLook
from algolens.figures.points import Points, jitter, pointer, sampled_rows
from algolens.figures.walls import wall_traces
from algos import LDA
from algos.arrays import Floats, Ints
from algos.histogram import bin_edges, class_histograms
from algos.lda.projection import loading_lengths, loadings, region_scores, region_walls

CELLS = 120
SHAPE = 1.65
"""Width over height of the room that a plane has on the page."""
MOST_LOADINGS = 10
MOST_CLASSES_WALLED = 12
MARKERS_3D = {"triangle-up": "diamond", "diamond": "cross", "circle": "circle", "square": "square"}


@dataclass(frozen=True)
class Projection:
    """Where each of a problem's rows lies along some axes."""

    problem: Problem
    positions: Floats
    titles: Sequence[str]

    def span(self, index: int, also: Sequence[float] = ()) -> Axis:
        values = np.append(self.positions[sampled_rows(self.problem), index], also)
        low, high = float(values.min()), float(values.max())
        pad = 0.07 * (high - low) or 1.0
        return Axis(self.titles[index], low - pad, high + pad)


def titled(prefix: str, shares: Floats) -> list[str]:
    return [f"{prefix}{i} ({percent(share)})" for i, share in enumerate(shares, 1)]


def class_means(means: Floats) -> Trace:
    """`means` is (classes, 2)."""
    cross = {"symbol": "cross", "size": 14, "color": INK, "line": {"color": PAPER, "width": 1.2}}
    return dots(means[:, 0].copy(), means[:, 1].copy(), cross, name="mean", hoverinfo="skip")


def line_figure(
    view: Projection, train: Ints, predicted: Ints | None = None, threshold: float | None = None, row: float = np.nan
) -> Figure:
    """Histograms of the training rows along the first axis, over a strip of the rows themselves."""
    problem, values = view.problem, view.positions[:, 0]
    look, edges = ClassLook.of(problem), bin_edges(values[train])
    counts = class_histograms(values[train], problem.y[train], len(look.names), edges)
    bars = [{**bar, "showlegend": False, "yaxis": "y2"} for bar in histograms(look, edges, counts.astype(np.float64))]
    strip, tallest = Points(problem, values, jitter(problem, 1)), int(counts.max())
    marks = [] if threshold is None else [threshold]
    span = view.span(0, [edges[0], edges[-1], *marks, *([] if np.isnan(row) else [row])])
    return figure(
        [*strip.traces(predicted, "<br>%{x:.4~g}"), *bars, pointer(row, 0, strip.size)],
        xaxis=axis(span.feature, range=[span.low, span.high], showgrid=False),
        yaxis={"domain": [0, 0.24], "range": [-0.6, 0.6], "visible": False},
        yaxis2=axis("rows", domain=[0.26, 1], range=[0, tallest * 1.22], anchor="x", **_whole_ticks(tallest)),
        shapes=[
            {"type": "line", "x0": at, "x1": at, "yref": "paper", "y0": 0, "y1": 1, "line": _DASHED} for at in marks
        ],
        annotations=[_label(at, 1, f"threshold {significant(at)}", yref="paper", yanchor="top") for at in marks],
        **_common(look, span),
    )


def plane_figure(view: Projection, predicted: Ints | None = None, row: Sequence[float] = ()) -> Figure:
    """The first two axes, at equal scales so that distances are true."""
    points = Points(view.problem, view.positions[:, 0], view.positions[:, 1])
    spans = [view.span(index, row[index : index + 1]) for index in (0, 1)]
    width, height = (span.high - span.low for span in spans)
    # Beside an axis that separates perfectly, the other would be a sliver.
    equal = width < 8 * height
    if equal:
        spans = [_widened(spans[0], height * SHAPE), _widened(spans[1], width / SHAPE)]
    x, y = (axis(span.feature, range=[span.low, span.high], showgrid=False, constrain="domain") for span in spans)
    y |= {"scaleanchor": "x"} if equal else {}
    marked = [pointer(row[0], row[1], points.size)] if len(row) else []
    return figure([*points.traces(predicted), *marked], xaxis=x, yaxis=y, **_common(ClassLook.of(view.problem), spans))


def space_figure(view: Projection, model: LDA) -> Figure:
    """The first three discriminants, with walls between the regions."""
    problem, look, rows = view.problem, ClassLook.of(view.problem), sampled_rows(view.problem)
    traces = [
        {
            "type": "scatter3d",
            "mode": "markers",
            **dict(zip("xyz", view.positions[rows[problem.y[rows] == code], :3].T.copy(), strict=True)),
            "marker": {"size": 4, "color": colour, "symbol": MARKERS_3D.get(symbol, "circle")},
            "name": escape.plotly(escape.shorten(name)),
            "hoverinfo": "name",
        }
        for code, (name, colour, symbol) in enumerate(zip(look.names, look.colours, look.markers, strict=True))
    ]
    if len(look.names) <= MOST_CLASSES_WALLED:
        low, high = np.array([(span.low, span.high) for span in map(view.span, range(3))]).T
        traces += wall_traces(region_walls(model, low, high), 0.1)
    ticks: dict[str, Any] = {"tickfont": {"size": 12}, "nticks": 5, "showgrid": False}
    scene = {f"{side}axis": axis(title, **ticks) for side, title in zip("xyz", view.titles, strict=False)}
    camera = {"eye": {"x": 1.45, "y": -1.45, "z": 0.6}, "center": {"z": -0.15}}
    return figure(
        traces,
        scene={**scene, "aspectmode": "cube", "camera": camera},
        **_common(look, view.titles) | {"margin": {"l": 0, "r": 0, "t": 30, "b": 0}},
    )


def with_regions(drawing: Figure, model: LDA, problem: Problem) -> Figure:
    """Shade a line or plane figure of the discriminants by the class that wins there, and mark the centres."""
    layout = drawing["layout"]
    x, y = (Axis("", *layout[name]["range"]) for name in ("xaxis", "yaxis"))
    plane = Plane(x, None if "yaxis2" in layout else y, {})
    positions = np.stack(np.meshgrid(*(each.centres(CELLS) for each in plane.axes)), axis=-1)
    regions = Regions(plane, region_scores(model, positions).reshape(-1, CELLS, len(model.classes_)), True)
    traces = [path(regions.edges, width=1.6), *drawing["data"]]
    if plane.y:
        traces.append(class_means(model.project(model.means_, 2)))
    return {"data": traces, "layout": {**layout, "images": [shading(problem, regions)]}}


def compact(drawing: Figure) -> Figure:
    """For a small picture beside one that already has the legend."""
    traces = [
        {**trace, "marker": {**trace["marker"], "size": trace["marker"]["size"] * 0.75}} if "marker" in trace else trace
        for trace in drawing["data"]
    ]
    return {"data": traces, "layout": {**drawing["layout"], "showlegend": False, "margin": {"t": 6}}}


def distance_lines(look: ClassLook, position: Floats, centres: Floats) -> list[Trace]:
    """From a row to each class's centre, in the plane of the first two discriminants."""
    return [
        line([position[0], centre[0]], [position[1], centre[1]], colour, dash="dot")
        for centre, colour in zip(centres[:MOST_CLASSES_ABOVE], look.colours, strict=False)
    ]


def loadings_figure(model: LDA, count: int) -> Figure:
    """The features that count most, with a panel of bars for each of the first `count` discriminants."""
    features = np.argsort(-loading_lengths(model), kind="stable")[:MOST_LOADINGS]
    values, lanes = loadings(model)[features, :count], np.arange(len(features))
    traces, layout = [], {}
    for i, bars in enumerate(values.T.copy()):
        suffix = str(i + 1) if i else ""
        style = {
            "type": "bar",
            "orientation": "h",
            "marker": {"color": ACCENT},
            "hovertemplate": "%{x:.4~g}<extra></extra>",
        }
        traces.append({**style, "x": bars, "y": lanes, "xaxis": f"x{suffix}"})
        room = [i / count + 0.03, (i + 1) / count - 0.03]
        layout[f"xaxis{suffix}"] = axis(
            f"LD{i + 1}", domain=room, zeroline=True, zerolinecolor=MUTED, nticks=4, tickangle=0
        )
    names = [escape.plotly(escape.shorten(model.schema_.names[j], 22)) for j in features]
    ticks = {"tickvals": lanes, "ticktext": names, "tickfont": {"color": INK}, "showgrid": False}
    return figure(
        traces,
        yaxis={**ticks, "range": [len(features) - 0.5, -0.5]},
        showlegend=False,
        margin={"t": 6},
        uirevision=repr((names, count)),
        **layout,
    )


_DASHED = {"color": INK, "width": 2, "dash": "dash"}


def _label(x: float, y: float, text: str, **options: Any) -> dict[str, Any]:
    return {"x": x, "y": y, "text": text, "showarrow": False, "bgcolor": PAPER, **options}


def _widened(span: Axis, least: float) -> Axis:
    more = max(least - (span.high - span.low), 0) / 2
    return Axis(span.feature, span.low - more, span.high + more)


def _whole_ticks(highest: int) -> dict[str, Any]:
    return {"dtick": 1} if highest < 4 else {"nticks": 4}


def _common(look: ClassLook, extent: object) -> dict[str, Any]:
    # Zoom is kept only while the axes mean the same.
    return {"showlegend": len(look.names) <= MOST_CLASSES_ABOVE, "uirevision": repr(extent)}
