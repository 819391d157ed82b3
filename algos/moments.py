"""Each class's count, mean and spread in each column, from one pass over the rows."""

from typing import NamedTuple

import numpy as np

from algos.arrays import Floats, Ints
from algos.work import kernel


class Moments(NamedTuple):
    """Three (classes, columns) arrays. Blanks are not counted; with nothing counted, the rest is 0."""

    counts: Floats
    means: Floats
    squares: Floats
    """Σ (x − mean)². Exactly 0 where the values are all the same."""

    def merged(self) -> Moments:
        """The same for all classes together: three (columns,) arrays."""
        counts = self.counts.sum(axis=0)
        # Measuring from one class's mean keeps a constant column exactly constant.
        origin = self.means[self.counts.argmax(axis=0), np.arange(len(counts))]
        means = origin + (self.counts * (self.means - origin)).sum(axis=0) / np.maximum(counts, 1)
        return Moments(counts, means, (self.squares + self.counts * (self.means - means) ** 2).sum(axis=0))


def cancelled(values: Floats, sizes: Floats | float, tolerance: float = 1e-13) -> Floats:
    """Terms of these sizes that should cancel leave 1e-17, where working by hand gives 0. This makes it 0."""
    return np.where(np.abs(values) < tolerance * sizes, 0.0, values)


def class_moments(X: Floats, y: Ints, n_classes: int) -> Moments:
    counts, origins, sums, squares = np.zeros((4, n_classes, X.shape[1]))
    _accumulate(np.ascontiguousarray(X), y.astype(np.int64, copy=False), counts, origins, sums, squares)
    shifts = sums / np.maximum(counts, 1)
    return Moments(counts, cancelled(origins + shifts, np.abs(origins)), np.maximum(squares - sums * shifts, 0))


@kernel()
def _accumulate(X: Floats, y: Ints, counts: Floats, origins: Floats, sums: Floats, squares: Floats) -> None:
    # Values are measured from the class's first, so that Σx² − (Σx)²/n loses nothing on data far from zero.
    for i in range(X.shape[0]):
        k = y[i]
        for j in range(X.shape[1]):
            # Choosing between values, not between branches, lets the processor take several columns at once.
            is_known = not np.isnan(X[i, j])
            origin = X[i, j] if is_known & (counts[k, j] == 0) else origins[k, j]
            offset = X[i, j] - origin if is_known else 0.0
            origins[k, j] = origin
            counts[k, j] += is_known
            sums[k, j] += offset
            squares[k, j] += offset * offset
