"""How a forest's error falls as its trees vote one after another."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from algos.arrays import Flags, Floats, Ints, Labels
from algos.estimator import Classifier
from algos.forest.models import Forest
from algos.forest.oob import error_of
from algos.work import in_place, in_turn


@dataclass(frozen=True, eq=False)
class ErrorCurve:
    """Errors of the first 1, 2, 3 ... trees. NaN where no row could be judged yet."""

    overall: Floats
    by_class: Floats
    """(trees, classes); no columns in a regression."""
    alone: Floats
    """Each tree's own error, on the rows that it was asked about."""

    @property
    def average_tree(self) -> float:
        known = self.alone[~np.isnan(self.alone)]
        return float(known.mean()) if len(known) else math.nan


def oob_curve(forest: Forest) -> ErrorCurve:
    return _curve(forest, forest.X_, forest.y_, lambda tree: forest.in_bag(tree) == 0)


def held_out_curve(forest: Forest, X: Floats, y: Labels) -> ErrorCurve:
    """The same on encoded rows that no tree has seen, so that every tree votes on all of them."""
    everyone = np.ones(len(y), np.bool_)
    return _curve(forest, X, y, lambda tree: everyone)


def _curve(forest: Forest, X: Floats, y: Labels, asked_by: Callable[[int], Flags]) -> ErrorCurve:
    n_classes, n_trees = len(forest.classes_) if isinstance(forest, Classifier) else 0, forest.n_estimators
    actual, totals, n_votes = y.astype(np.float64), np.zeros((len(y), n_classes or 1)), np.zeros(len(y), np.int64)
    row_losses = np.zeros(len(y))
    losses, sizes = np.zeros((2, n_trees, n_classes or 1))
    own_losses, n_asked = np.zeros((2, n_trees))

    def add(tree: int) -> None:
        rows = asked_by(tree).nonzero()[0]
        outputs, n_asked[tree] = forest.outputs(tree, X.take(rows, axis=0)), len(rows)
        own_losses[tree] = _vote(outputs, rows, actual, totals, n_votes, row_losses)
        _sum_by_class(row_losses, n_votes, actual, losses[tree], sizes[tree])

    in_turn(add, range(n_trees))
    with np.errstate(invalid="ignore"):
        overall, alone = losses.sum(axis=1) / sizes.sum(axis=1), own_losses / n_asked
        by_class = (losses / sizes)[:, :n_classes]
    if n_classes:
        return ErrorCurve(overall, by_class, alone)
    overall, judged = np.sqrt(overall), n_votes > 0
    # Summed as the scores are, the last point is the forest's score to the last bit.
    overall[-1] = error_of(forest, y[judged], totals[judged, 0] / n_votes[judged])
    return ErrorCurve(overall, by_class, np.sqrt(alone))


@in_place(nogil=False)
def _vote(outputs: Floats, rows: Ints, actual: Floats, totals: Floats, n_votes: Ints, row_losses: Floats) -> float:
    """Add one tree's outputs to these rows' totals, and judge them anew. Returns the tree's own loss on them."""
    own_loss = 0.0
    for at, row in enumerate(rows):
        for k in range(totals.shape[1]):
            totals[row, k] += outputs[at, k]
        n_votes[row] += 1
        row_losses[row] = _loss(totals[row], n_votes[row], actual[row])
        own_loss += _loss(outputs[at], 1, actual[row])
    return own_loss


@in_place(forceinline=True)
def _loss(totals: Floats, n_votes: int, actual: float) -> float:
    """1 if the wrong class leads, and otherwise 0; in a regression, the squared error."""
    if len(totals) == 1:
        return (totals[0] / n_votes - actual) ** 2
    leader = 0
    for k in range(1, len(totals)):
        if totals[k] / n_votes > totals[leader] / n_votes:
            leader = k
    return 1.0 if leader != actual else 0.0


@in_place(nogil=False)
def _sum_by_class(row_losses: Floats, n_votes: Ints, actual: Floats, losses: Floats, sizes: Floats) -> None:
    """Over the rows that have had a vote. A regression's rows are all of one class."""
    for row in range(len(actual)):
        own = int(actual[row]) if len(losses) > 1 else 0
        losses[own] += row_losses[row]
        sizes[own] += n_votes[row] > 0
