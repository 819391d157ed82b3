"""Two answers to "which features matter?".

Impurity importance adds up how much each feature's splits purified the training rows. A feature with many values can
always purify them a little, so it scores even if it is noise. Permutation importance shuffles the feature among a
tree's out-of-bag rows, and sees how much worse the tree then does on them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algos.arrays import Floats, Ints, Labels
from algos.estimator import Classifier
from algos.forest.models import Forest
from algos.forest.oob import require_oob_rows, rows_left_out
from algos.metrics import root_mean_square
from algos.work import in_parallel

MOST_ROWS_A_TREE = 5_000


@dataclass(frozen=True, eq=False)
class Importance:
    by_tree: Floats
    """(trees, features)."""

    @cached_property
    def mean(self) -> Floats:
        return self.by_tree.mean(axis=0)

    @cached_property
    def spread(self) -> Floats:
        """The standard deviation from tree to tree; NaN with one tree."""
        n_trees = len(self.by_tree)
        correction = np.sqrt(n_trees / (n_trees - 1)) if n_trees > 1 else np.nan
        return correction * np.array([root_mean_square(column) for column in (self.by_tree - self.mean).T])

    @property
    def total(self) -> float:
        return float(self.mean.sum())

    @property
    def ranking(self) -> Ints:
        """The features, most important first."""
        return np.argsort(-self.mean, kind="stable")

    def as_shares(self) -> Importance:
        return Importance(self.by_tree / (self.total or 1.0))


@dataclass(frozen=True, eq=False)
class Permutation(Importance):
    """The rise in a tree's error rate, or in its mean squared error. Trees without an OOB row are left out."""

    before: Floats
    """Each tree's error before any shuffle."""
    is_sampled: bool
    """Whether some tree was tried on a sample of its OOB rows."""

    @property
    def mean_before(self) -> float:
        return float(self.before.mean())

    @property
    def mean_after(self) -> Floats:
        return self.mean_before + self.mean


def impurity_importance(forest: Forest) -> Importance:
    """The decrease in impurity for each row drawn."""
    return Importance(forest.tree_importances_)


def permutation_importance(forest: Forest, most_rows: int = MOST_ROWS_A_TREE) -> Permutation:
    require_oob_rows(forest)

    def try_tree(tree: int) -> tuple[int, float, Floats]:
        random = np.random.default_rng([forest.random_state, tree])
        left_out = rows_left_out(forest, tree)
        rises = np.zeros(forest.n_features_in_)
        if not len(left_out):
            return 0, 0.0, rises
        rows = random.permutation(left_out)[:most_rows]
        X, y = forest.X_[rows], forest.y_[rows]
        before = _loss(forest, y, forest.ballots(tree, X))
        # Shuffling a feature that the tree never asks about changes nothing.
        tests = forest.members_[tree].tests
        for column in np.unique(tests["feature"][tests["n_children"] > 0]):
            original = X[:, column].copy()
            X[:, column] = random.permutation(original)
            rises[column] = _loss(forest, y, forest.ballots(tree, X)) - before
            X[:, column] = original
        return len(left_out), before, rises

    n_left_out, before, rises = map(np.array, zip(*in_parallel(try_tree, range(forest.n_estimators)), strict=True))
    return Permutation(rises[n_left_out > 0], before[n_left_out > 0], bool(n_left_out.max() > most_rows))


def _loss(forest: Forest, actual: Labels, predicted: Labels) -> float:
    misses = actual != predicted if isinstance(forest, Classifier) else np.square(actual - predicted)
    return float(misses.sum() / len(actual))
