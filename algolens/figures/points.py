"""A problem's rows as markers: one colour and shape a class, test rows hollow, mistakes crossed."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from algolens.experiment.plane import Axis, Plane
from algolens.experiment.problem import Problem
from algolens.experiment.split import stratified_sample
from algolens.figures import escape
from algolens.figures.canvas import Trace, dots
from algolens.figures.palette import ACCENT, INK, MUTED, PAPER, WRONG, ClassLook, ramp_scale
from algos.arrays import Flags, Floats, Ints

MOST_POINTS = 2000
THUMBNAIL_POINTS = 500
"""The browser takes a quarter of a second over 2,000 points, which is too long for each of many pictures."""
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True, eq=False)
class Points:
    """Where each of a problem's rows lies in a picture. NaN means that it cannot be drawn."""

    problem: Problem
    x: Floats
    y: Floats
    most: int = MOST_POINTS

    @classmethod
    def on(cls, problem: Problem, plane: Plane) -> Points:
        return problem.memo(("points", plane.x, plane.y), lambda: cls(problem, *_positions(problem, plane)))

    @property
    def drawable(self) -> Flags:
        return ~np.isnan(self.x + self.y)

    @property
    def shown(self) -> Ints:
        """Positions of the rows that are drawn: all of them, or a sample that always includes added rows."""
        rows = sampled_rows(self.problem, self.most)
        return rows[~np.isnan(self.x[rows] + self.y[rows])]

    @property
    def size(self) -> float:
        count = min(len(self.x), MOST_POINTS)
        return 15 if count <= 30 else 10 if count <= 250 else 8 if count <= 800 else 5.5

    def traces(self, predicted: Any = None, hover: str = "") -> list[Trace]:
        """`predicted` holds every row's real prediction. `hover` is added to each label."""
        problem, shown = self.problem, self.shown
        traces = []
        for held_out in (False, True):
            rows = shown[problem.is_test[shown] == held_out]
            traces += (
                self._by_value(rows, held_out, hover)
                if problem.is_regression
                else self._by_class(rows, held_out, hover)
            )
        if len(problem.test):
            traces.append(
                dots(
                    [None],
                    [None],
                    {"symbol": "circle-open", "size": 10, "color": MUTED, "line": {"width": 2}},
                    name="test row",
                )
            )
        if predicted is not None and not problem.is_regression:
            wrong = shown[predicted[shown] != problem.y[shown]]
            cross = {
                "symbol": "x-thin",
                "size": self.size,
                "line": {"color": WRONG, "width": max(1.5, self.size / 5.5)},
            }
            traces.append(self._dots(wrong, cross, name="wrong", hoverinfo="skip"))
        return traces

    def rings(
        self, rows: Any, name: str | None = None, colour: str = INK, size: Any = None, symbol: str = "circle"
    ) -> Trace:
        """Rings around some rows. `size` is one diameter, or one for each row."""
        rows = np.asarray(rows, dtype=np.intp)
        sizes = np.broadcast_to(self.size + 9 if size is None else size, rows.shape)
        # In a sampled picture, a long list of rings keeps to the points that are there.
        keep = np.isin(rows, self.shown) | (len(rows) <= 50)
        marker = {
            "symbol": f"{symbol}-open",
            "size": sizes[keep] if keep.any() else [self.size + 9],
            "opacity": 1,
            "color": colour,
            "line": {"width": 1.6},
        }
        return self._dots(rows[keep], marker, hoverinfo="skip", **({"name": name} if name else {}))

    def _dots(self, rows: Ints, marker: dict[str, Any], **options: Any) -> Trace:
        # Plotly drops an empty trace from the legend, which would then shift the picture from one fit to the next.
        x, y = (self.x[rows], self.y[rows]) if len(rows) or "meta" in options else ([None], [None])
        return dots(x, y, marker, **options)

    def _rows(self, rows: Ints, marker: dict[str, Any], name: str, hover: str, **options: Any) -> Trace:
        # The plot component finds the row under the pointer through `meta` and `customdata`.
        label = f"Row %{{customdata}} · {hover}<extra></extra>"
        numbers = self.problem.row_numbers[rows]
        return self._dots(rows, marker, name=name, meta="rows", customdata=numbers, hovertemplate=label, **options)

    def _by_class(self, rows: Ints, held_out: bool, hover: str) -> list[Trace]:
        look = ClassLook.of(self.problem)
        traces = []
        for code, (name, colour, symbol) in enumerate(zip(look.names, look.colours, look.markers, strict=True)):
            fill, rim = (
                (PAPER, {"color": colour, "width": self.size / 5})
                if held_out
                else (colour, {"color": PAPER, "width": 0.7})
            )
            marker = {"symbol": symbol, "size": self.size - held_out, "color": fill, "line": rim}
            text = escape.plotly(escape.shorten(name))
            members = rows[self.problem.y[rows] == code]
            traces.append(
                self._rows(members, marker, text, text + hover, legendgroup=str(code), showlegend=not held_out)
            )
        return traces

    def _by_value(self, rows: Ints, held_out: bool, hover: str) -> list[Trace]:
        values = self.problem.y
        marker = {
            "symbol": "circle-open" if held_out else "circle",
            "size": self.size,
            "color": values[rows],
            "coloraxis": "coloraxis",
            "line": {"width": 2} if held_out else {"color": PAPER, "width": 0.7},
        }
        return [self._rows(rows, marker, "", "%{marker.color}" + hover, showlegend=False)]


def value_scale(problem: Problem) -> dict[str, Any]:
    """The `coloraxis` of a regression's pictures."""
    low, high = target_range(problem)
    bar = {
        "title": {"text": escape.plotly(escape.shorten(problem.target)), "side": "right"},
        "thickness": 12,
        "outlinewidth": 0,
    }
    return {"colorscale": ramp_scale(), "cmin": low, "cmax": high, "colorbar": bar}


def target_range(problem: Problem) -> tuple[float, float]:
    low, high = (float(problem.y.min()), float(problem.y.max())) if len(problem.y) else (0.0, 1.0)
    return low, high if high > low else low + 1


def pointer(x: float, y: float, size: float) -> Trace:
    """The mark of the selected row."""
    return dots([x], [y], {"symbol": "circle-open", "size": size + 15, "color": ACCENT, "line": {"width": 3}})


def sampled_rows(problem: Problem, most: int = MOST_POINTS) -> Ints:
    def pick() -> Ints:
        added = np.flatnonzero(problem.frame.index >= len(problem.dataset.table.frame))
        return np.union1d(stratified_sample(problem.strata, most, 0), added)

    return problem.memo(("sampled rows", most), pick)


def _positions(problem: Problem, plane: Plane) -> tuple[Floats, Floats]:
    x = plane.x.place(problem.frame[plane.x.feature])
    if plane.y is None:
        y = problem.y.astype(np.float64)
        if not problem.is_regression:
            y = y + jitter(problem, 1)
        return x + (jitter(problem, 0) if plane.x.levels else 0), y
    y = plane.y.place(problem.frame[plane.y.feature])
    if plane.x.levels and plane.y.levels:
        return _sunflowers(problem, x, y, plane.y)
    return x + (jitter(problem, 0) if plane.x.levels else 0), y + (jitter(problem, 1) if plane.y.levels else 0)


def jitter(problem: Problem, direction: int) -> Floats:
    """An even scatter within a band that depends on the row's number alone, so points hold still under edits."""
    return (problem.row_numbers * (0.7548776662, 0.5698402910)[direction] % 1 - 0.5) * 0.7


def _sunflowers(problem: Problem, x: Floats, y: Floats, up: Axis) -> tuple[Floats, Floats]:
    """Rows that share a cell are laid out like sunflower seeds, class by class, so they can be counted."""
    rows = sampled_rows(problem)
    cells = np.nan_to_num(x[rows] * len(up.levels or ()) + y[rows], nan=-1)
    order = np.lexsort((problem.y[rows], cells))
    rows, cells = rows[order], cells[order]
    first, last = np.searchsorted(cells, cells), np.searchsorted(cells, cells, side="right")
    rank = np.arange(len(rows)) - first
    radius = 0.42 * np.sqrt((rank + 0.5) / max(14, (last - first).max(initial=0))) * (last - first > 1)
    x, y = x.copy(), y.copy()
    x[rows] += radius * np.cos(rank * GOLDEN_ANGLE)
    y[rows] += radius * np.sin(rank * GOLDEN_ANGLE)
    return x, y
