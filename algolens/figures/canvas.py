"""The house style for Plotly figures. They are plain dicts: building graph objects costs more than the fit."""

from typing import Any

import numpy as np
import orjson

from algolens.figures.palette import INK, MUTED, PAPER, RULE

type Figure = dict[str, Any]
type Trace = dict[str, Any]

_AXIS = {
    "gridcolor": RULE,
    "linecolor": MUTED,
    "zeroline": False,
    "automargin": True,
    "ticklabelstandoff": 4,
    "tickfont": {"size": 14, "color": MUTED},
    "title": {"font": {"size": 16}, "standoff": 8},
}
_STYLE = {
    "font": {"family": "'Source Sans', sans-serif", "size": 15, "color": INK},
    "paper_bgcolor": "rgba(0,0,0,0)",
    "plot_bgcolor": "rgba(0,0,0,0)",
    "margin": {"l": 56, "r": 12, "t": 34, "b": 48},
    # Left of 0, a legend may use the margin's width too, and more often fits on one line.
    "legend": {"orientation": "h", "x": -0.04, "y": 1, "yanchor": "bottom", "font": {"size": 14}},
    "hovermode": "closest",
    "hoverlabel": {"bgcolor": PAPER, "bordercolor": RULE, "font": {"size": 14, "color": INK}},
    "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": MUTED, "activecolor": INK, "orientation": "v"},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
    "scene": {f"{name}axis": {"gridcolor": RULE, "color": MUTED} for name in "xyz"},
}


def figure(traces: list[Trace], **layout: Any) -> Figure:
    return {"data": traces, "layout": {"template": {"layout": _STYLE}, **layout}}


def axis(title: str, **options: Any) -> dict[str, Any]:
    """`title` must already be escaped."""
    return {"title": {"text": title}, **options}


def line(x: Any, y: Any, colour: str = INK, *, width: float = 2, dash: str = "solid", **options: Any) -> Trace:
    """A line. Without a `name` it stays out of the legend and has no hover label."""
    quiet = {} if "name" in options else {"showlegend": False, "hoverinfo": "skip"}
    style = {"color": colour, "width": width, "dash": dash}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": style, **quiet, **options}


def dots(x: Any, y: Any, marker: dict[str, Any], **options: Any) -> Trace:
    """Markers. Without a `name` they stay out of the legend and have no hover label."""
    quiet = {} if "name" in options else {"showlegend": False, "hoverinfo": "skip"}
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, **quiet, **options}


def labels(x: Any, y: Any, texts: list[str], size: float, colour: str = INK, position: str = "middle center") -> Trace:
    """Words that move with a solver's steps. Unlike annotations, they are redrawn without the rest of the figure."""
    font = {"size": size, "color": colour, "weight": 600, "shadow": "auto"}
    return dots(x, y, {}, text=texts, textfont=font, textposition=position) | {"mode": "text"}


def to_json(drawing: Figure) -> str:
    """NumPy arrays and NaN (a gap in a line) are fine anywhere in a figure."""
    return orjson.dumps(
        drawing, default=lambda value: np.asarray(value).tolist(), option=orjson.OPT_SERIALIZE_NUMPY
    ).decode()
