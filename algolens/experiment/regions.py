"""What a fitted model answers all over a plane: the winning class, how clearly it wins, and the edges."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import contourpy
import numpy as np

from algolens.experiment.fit import Fit
from algolens.experiment.plane import CELLS, Axis, Plane
from algos.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Regions:
    plane: Plane
    outputs: Floats
    """(y, x, classes) scores, or (y, x) predictions in a regression."""
    are_probabilities: bool

    @classmethod
    def of(cls, fit: Fit[Any], plane: Plane, cells: int = CELLS) -> Regions:
        return fit.memo(
            ("regions", plane.key, cells),
            lambda: cls(plane, fit.outputs_on(plane.grid(fit.inputs, cells)), fit.gives_probabilities),
        )

    @cached_property
    def _ranking(self) -> tuple[Ints, Floats]:
        # Whole layers at a time: NumPy is slow along a short last axis.
        first, *others = np.moveaxis(self.outputs, -1, 0)
        winner, best, second = np.zeros(first.shape, np.uint8), first.copy(), np.full(first.shape, -np.inf)
        for code, layer in enumerate(others, 1):
            np.putmask(winner, layer > best, code)
            np.maximum(second, np.minimum(best, layer), out=second)
            np.maximum(best, layer, out=best)
        return winner, np.nan_to_num(best - second, copy=False)

    @property
    def winner(self) -> Ints:
        return self._ranking[0]

    @property
    def lead(self) -> Floats:
        """The winner's score less the runner-up's."""
        return self._ranking[1]

    @property
    def confidence(self) -> Floats:
        """From 0 at an edge to 1. Signed scores have no natural top, so they are taken against the plane's own."""
        if self.are_probabilities:
            return self.lead
        return np.minimum(self.lead / (np.quantile(self.lead[::4, ::4], 0.75) or 1.0), 1.0)

    @cached_property
    def edges(self) -> Floats:
        """(points, 2) lines between the regions, with a row of NaN between lines."""
        if self.plane.y is None or self.outputs.ndim == 2:
            return np.zeros((0, 2))
        # Where scores move in steps, as a tree's do, interpolating them would only put kinks in straight edges.
        in_steps = self._moves_in_steps
        lead = np.ones_like(self.lead) if in_steps else self.lead + 1e-12
        present = np.flatnonzero(np.bincount(self.winner.ravel()))
        heights = [np.where(self.winner == code, lead, -lead) for code in present[:-1]]
        if heights and not in_steps and self._jumps_at_edges:
            heights = [_blurred_signs(each) for each in heights]
        return np.concatenate([np.zeros((0, 2)), *(contour(self.plane, each, 0) for each in heights)])

    @property
    def _jumps_at_edges(self) -> bool:
        """As one-vs-one votes do. A curved edge would then come out as a staircase."""
        across, down = self.winner[:, 1:] != self.winner[:, :-1], self.winner[1:] != self.winner[:-1]
        confidence = self.confidence
        at_edges = np.append(confidence[:, 1:][across], confidence[1:][down])
        return not any(axis.levels for axis in self.plane.axes) and bool(np.median(at_edges) > 0.3)

    @property
    def _moves_in_steps(self) -> bool:
        flat = [
            (lead[:-2] == lead[1:-1])[winner[1:-1] != winner[2:]]
            for lead, winner in [(self.lead, self.winner), (self.lead.T, self.winner.T)]
        ]
        return bool(sum(map(np.sum, flat)) > 0.7 * sum(map(len, flat)))


def _blurred_signs(leads: Floats) -> np.ndarray:
    # The sums stay within ±3⁶, and small whole numbers are several times quicker to add.
    heights = np.sign(leads).astype(np.int16)
    for _ in range(6):
        padded = np.concatenate([heights[:1], heights, heights[-1:]])
        heights = (padded[:-2] + padded[1:-1] + padded[2:]).T
    return heights


def contour(plane: Plane, heights: Floats, level: float) -> Floats:
    """(points, 2) lines where (y, x) `heights` cross `level`, with a row of NaN after each line."""
    if plane.y is None:
        return np.zeros((0, 2))
    (x, columns), (y, rows) = _contour_positions(plane.x, heights.shape[1]), _contour_positions(plane.y, len(heights))
    lines: Any = contourpy.contour_generator(x, y, heights[rows][:, columns], line_type="ChunkCombinedNan").lines(level)
    return np.zeros((0, 2)) if lines[0][0] is None else np.vstack([lines[0][0], [np.nan, np.nan]])


def _contour_positions(axis: Axis, cells: int) -> tuple[Floats, Any]:
    """Positions along an axis and the cell that each reads. A band is read at both rims, so edges follow them."""
    if axis.levels is None:
        return axis.centres(cells), slice(None)
    return np.add.outer(axis.centres(), [-0.4999, 0.4999]).ravel(), np.repeat(np.arange(cells), 2)
