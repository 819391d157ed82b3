"""The forest's own idea of likeness: two rows' proximity is the share of trees that put them in the same leaf.

It takes a cell for every pair, so it is worked out among a limited number of rows.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algos.arrays import Floats, Ints
from algos.errors import FitError
from algos.forest.models import Forest
from algos.work import in_turn

MOST_ROWS = 1_000


@dataclass(frozen=True, eq=False)
class Outliers:
    """score = (raw − centre) / deviation, where a row is compared with its own class alone."""

    closeness: Floats
    """The sum of a row's squared proximities to its class, itself included."""
    raw: Floats
    """The number of rows, over the closeness."""
    centre: Floats
    """The median raw score of the row's class."""
    deviation: Floats
    """That class's mean absolute deviation from the median."""

    @property
    def scores(self) -> Floats:
        return (self.raw - self.centre) / np.where(self.deviation, self.deviation, np.inf)


@dataclass(frozen=True, eq=False)
class Proximity:
    forest: Forest
    leaves: Ints
    """(trees, rows)."""
    matrix: Floats
    """(rows, rows)."""

    def shared_leaves(self, row: Floats) -> Ints:
        """In how many trees any encoded row shares a leaf with each of these rows."""
        return np.sum(self.leaves == _leaves(self.forest, row[None].copy()), axis=0)

    @cached_property
    def _squared_distances(self) -> Floats:
        return (1 - self.matrix) ** 2

    @cached_property
    def _projection(self) -> Floats:
        """Classical scaling: centred squared distances are inner products, whose top eigenvectors are the axes."""
        squared = self._squared_distances
        values, vectors = np.linalg.eigh(_centred(squared, squared))
        axes = np.zeros((len(values), 2))
        for axis, (value, vector) in enumerate(zip(values[::-1][:2], vectors.T[::-1], strict=False)):
            if value > 1e-9:
                # An eigenvector's sign is arbitrary: put the first row on the low side, so that the map holds still.
                axes[:, axis] = vector / np.sqrt(value) * (-1 if vector[0] > 0 else 1)
        return axes

    def place(self, shared_leaves: Ints) -> Floats:
        """Where a row falls on the map. It need not be one of the rows that the map was made from."""
        squared = (1 - shared_leaves / len(self.leaves)) ** 2
        return _centred(squared, self._squared_distances) @ self._projection

    @cached_property
    def map(self) -> Floats:
        """(rows, 2) places whose distances come as close as they can to 1 − proximity."""
        return _centred(self._squared_distances, self._squared_distances) @ self._projection

    def outliers(self, classes: Ints) -> Outliers:
        closeness = np.sum(self.matrix**2, axis=1, where=classes == classes[:, None])
        raw = len(classes) / closeness
        centre, deviation = np.zeros((2, len(classes)))
        for code in np.unique(classes):
            members = classes == code
            centre[members] = np.median(raw[members])
            # Rounding leaves a trace of deviation among rows that are all alike.
            deviation[members] = np.mean(np.abs(raw - centre)[members]).round(12)
        return Outliers(closeness, raw, centre, deviation)


def proximity(forest: Forest, X: Floats) -> Proximity:
    """Among the encoded rows X."""
    if len(X) > MOST_ROWS:
        raise FitError(f"Proximity takes at most {MOST_ROWS:,} rows: pass a sample.")
    leaves = _leaves(forest, X)
    together = np.zeros((len(X), len(X)), dtype=np.uint16)
    in_turn(lambda ends: np.add(together, ends == ends[:, None], out=together), list(leaves))
    return Proximity(forest, leaves, together / len(leaves))


def _leaves(forest: Forest, X: Floats) -> Ints:
    return np.array([forest.leaves(tree, X) for tree in range(forest.n_estimators)])


def _centred(squared: Floats, among_mapped: Floats) -> Floats:
    """Inner products with the mapped rows, about their centre, from squared distances to them."""
    less_columns = squared - among_mapped.mean(axis=0)
    return -0.5 * (less_columns - less_columns.mean(axis=-1, keepdims=True))
