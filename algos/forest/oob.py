"""The out-of-bag (OOB) error: each training row is judged only by the trees that did not draw it.

An error is the share of rows that are wrong or, in a regression, the root mean squared error. Rows that every tree
drew have no OOB prediction, and are left out.
"""

import math
from dataclasses import dataclass

import numpy as np

from algos.arrays import Floats, Ints, Labels
from algos.errors import FitError
from algos.estimator import Classifier
from algos.forest.models import Forest
from algos.metrics import Confusion, Errors, Share, confusion, errors, root_mean_square


def rows_left_out(forest: Forest, tree: int) -> Ints:
    return np.flatnonzero(forest.in_bag(tree) == 0)


def require_oob_rows(forest: Forest) -> None:
    if not forest.bootstrap:
        raise FitError("With the bootstrap off every tree trains on every row, so no row is out of bag.")
    if not forest.oob_counts_.any():
        raise FitError("Every tree drew every row, so no row is out of bag. Add trees.")


def error_of(forest: Forest, actual: Labels, predicted: Labels) -> float:
    if not len(actual):
        return math.nan
    if isinstance(forest, Classifier):
        return np.count_nonzero(actual != predicted) / len(actual)
    return root_mean_square(actual - predicted)


def _decide(forest: Forest, means: Floats) -> Labels:
    return means.argmax(axis=1) if isinstance(forest, Classifier) else means[:, 0]


@dataclass(frozen=True, eq=False)
class Verdicts:
    """The whole forest's OOB predictions."""

    rows: Ints
    """The training rows that are out of bag for at least one tree."""
    means: Floats
    """Their shares of the OOB vote, or their (rows, 1) predictions."""
    actual: Labels
    predicted: Labels
    error: float
    n_never_out: int

    @property
    def wrong(self) -> Share:
        return Share(int(np.sum(self.actual != self.predicted)), len(self.rows))

    @property
    def hardest_first(self) -> Ints:
        """The training rows, from the closest vote or, in a regression, from the largest miss."""
        if self.means.shape[1] == 1:
            return self.rows[np.argsort(-np.abs(self.actual - self.predicted), kind="stable")]
        runner_up, winner = np.sort(self.means, axis=1)[:, -2:].T
        return self.rows[np.argsort(winner - runner_up, kind="stable")]

    @property
    def confusion(self) -> Confusion:
        return confusion(self.actual, self.predicted, self.means.shape[1])

    @property
    def class_errors(self) -> list[Share]:
        counts = self.confusion.counts
        return [Share(int(row.sum() - row[code]), int(row.sum())) for code, row in enumerate(counts)]

    @property
    def errors(self) -> Errors:
        """For a regression."""
        return errors(self.actual, self.predicted)


def oob_verdicts(forest: Forest) -> Verdicts:
    rows = np.flatnonzero(forest.oob_counts_)
    means, actual = forest.oob_outputs_[rows], forest.y_[rows]
    predicted = _decide(forest, means)
    return Verdicts(rows, means, actual, predicted, error_of(forest, actual, predicted), forest.n_never_oob_)
