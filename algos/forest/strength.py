"""Why a forest works (Breiman, 2001): its trees are strong, and they make different mistakes.

A row's margin is its own class's share of the vote, less the largest share of any other class. The strength s is the
mean margin, and ρ the mean correlation between two trees' raw margins (1 for a right ballot, −1 for the rival class,
otherwise 0). Then

    forest's error ≤ ρ (1 − s²) / s²,  where  ρ = var(margin) / (mean over trees of sd(raw margin))²

In a regression, ρ is the mean correlation between two trees' residuals, and forest's MSE ≤ ρ × mean tree's MSE.
Everything is estimated out of bag.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from algos.arrays import Data, Floats, Ints, Labels
from algos.estimator import Classifier
from algos.forest.curves import oob_curve
from algos.forest.models import Forest
from algos.forest.oob import oob_verdicts, require_oob_rows, rows_left_out
from algos.metrics import root_mean_square
from algos.work import in_turn

MOST_FEATURE_COUNTS = 8


@dataclass(frozen=True, eq=False)
class VoteStrength:
    rows: Ints
    """The training rows that are out of bag for at least one tree."""
    margins: Floats
    tree_deviation: float
    """The mean over trees of the raw margin's standard deviation."""

    @property
    def strength(self) -> float:
        return float(self.margins.mean())

    @property
    def variance(self) -> float:
        return float(self.margins.var())

    @property
    def correlation(self) -> float:
        """NaN if no tree's raw margin varies, as when no tree is ever wrong."""
        return self.variance / self.tree_deviation**2 if self.tree_deviation else math.nan

    @property
    def bound(self) -> float:
        """On the error rate. There is none unless the strength is positive."""
        return self.correlation * (1 - self.strength**2) / self.strength**2 if self.strength > 0 else math.nan


@dataclass(frozen=True, eq=False)
class MeanStrength:
    tree_errors: Floats
    """The RMSE of each tree that has OOB rows."""
    forest_error: float

    @property
    def tree_error(self) -> float:
        return float(self.tree_errors.mean())

    @property
    def tree_root_mean_square(self) -> float:
        """The root of the trees' mean MSE."""
        return root_mean_square(self.tree_errors)

    @property
    def correlation(self) -> float:
        return (self.forest_error / self.tree_error) ** 2 if self.tree_error else math.nan

    @property
    def bound(self) -> float:
        """On the RMSE."""
        return math.sqrt(self.correlation) * self.tree_root_mean_square


def strength(forest: Forest) -> VoteStrength | MeanStrength:
    require_oob_rows(forest)
    if isinstance(forest, Classifier):
        return _vote_strength(forest, len(forest.classes_))
    alone = oob_curve(forest).alone
    return MeanStrength(alone[~np.isnan(alone)], oob_verdicts(forest).error)


def _vote_strength(forest: Forest, n_classes: int) -> VoteStrength:
    """The theory is about ballots, so they are counted even if the forest averages probabilities."""
    y, everyone = forest.y_.astype(np.int64), np.arange(len(forest.y_))
    votes = np.zeros((len(y), n_classes))

    def count(tree: int) -> Labels:
        rows = rows_left_out(forest, tree)
        ballots = forest.ballots(tree, forest.X_[rows]).astype(np.min_scalar_type(n_classes))
        votes[rows, ballots] += 1
        return ballots

    ballots_by_tree = in_turn(count, range(forest.n_estimators))
    own = votes[everyone, y]
    votes[everyone, y] = -1
    rival = votes.argmax(axis=1)
    deviations = []
    for tree, ballots in enumerate(ballots_by_tree):
        if len(ballots):
            rows = rows_left_out(forest, tree)
            deviations.append(np.std((ballots == y[rows]).astype(np.float64) - (ballots == rival[rows])))
    judged = np.flatnonzero(forest.oob_counts_)
    margins = (own - votes[everyone, rival])[judged] / forest.oob_counts_[judged]
    return VoteStrength(judged, margins, float(np.mean(deviations)))


@dataclass(frozen=True, eq=False)
class Trial:
    """A forest grown with so many features per split."""

    max_features: int
    error: float
    why: VoteStrength | MeanStrength


def feature_counts(n_features: int, current: int) -> list[int]:
    """From one feature to all of them: every count if there are few, else ever larger steps."""
    counts = np.geomspace(1, n_features, MOST_FEATURE_COUNTS - 1).round()
    few = n_features <= MOST_FEATURE_COUNTS
    return list(range(1, n_features + 1)) if few else sorted({current, *map(int, counts)})


def vary_features(forest: Forest, X: Data, y: Data, counts: Sequence[int]) -> list[Trial]:
    """Regrow the forest for each count. The seed is the same, so the trees draw the same rows every time."""

    def grow(count: int) -> Trial:
        regrown: Any = replace(forest, max_features=count)
        regrown.fit(X, y)
        return Trial(count, oob_verdicts(regrown).error, strength(regrown))

    return in_turn(grow, counts)
