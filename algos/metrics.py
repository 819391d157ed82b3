"""Scores that keep the counts and sums they came from. Classes are codes 0 .. K-1.

    precision = TP / (TP + FP)      recall = TP / (TP + FN)      F1 = 2 TP / (2 TP + FP + FN)
    RMSE = sqrt(Σ (y − ŷ)² / n)     MAE = Σ |y − ŷ| / n          R² = 1 − Σ (y − ŷ)² / Σ (y − ȳ)²

A score whose denominator is zero has no value, and is NaN.
"""

import math
from dataclasses import dataclass

import numpy as np

from algos.arrays import Flags, Floats, Ints


@dataclass(frozen=True)
class Share:
    """So many out of so many."""

    part: int
    whole: int

    @property
    def value(self) -> float:
        return self.part / self.whole if self.whole else math.nan


@dataclass(frozen=True)
class Outcomes:
    """The four ways a row can go when one class is called positive and all the others negative."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @property
    def precision(self) -> Share:
        return Share(self.true_positives, self.true_positives + self.false_positives)

    @property
    def recall(self) -> Share:
        return Share(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def f1(self) -> Share:
        return Share(2 * self.true_positives, 2 * self.true_positives + self.false_positives + self.false_negatives)

    @property
    def false_positive_rate(self) -> Share:
        return Share(self.false_positives, self.false_positives + self.true_negatives)


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Ints
    """(actual class, predicted class)."""

    @property
    def accuracy(self) -> Share:
        return Share(int(self.counts.trace()), int(self.counts.sum()))

    @property
    def present(self) -> Ints:
        """The classes that some row has or is given."""
        return np.flatnonzero(self.counts.sum(axis=0) + self.counts.sum(axis=1))

    def outcomes(self, positive: int) -> Outcomes:
        hits = int(self.counts[positive, positive])
        false_alarms = int(self.counts[:, positive].sum()) - hits
        misses = int(self.counts[positive].sum()) - hits
        return Outcomes(hits, false_alarms, misses, int(self.counts.sum()) - hits - false_alarms - misses)

    def macro_averages(self) -> tuple[float, float, float]:
        """Precision, recall and F1, each averaged over the classes present. A score without a value counts as 0."""
        per_class = [(o.precision.value, o.recall.value, o.f1.value) for o in map(self.outcomes, self.present)]
        precision, recall, f1 = np.nan_to_num(per_class).mean(axis=0).tolist()
        return precision, recall, f1


def confusion(actual: Ints, predicted: Ints, n_classes: int) -> Confusion:
    cells = np.bincount(actual.astype(np.int64) * n_classes + predicted, minlength=n_classes**2)
    return Confusion(cells.reshape(n_classes, n_classes))


@dataclass(frozen=True)
class Baseline:
    """What always answering with the commonest training class would score."""

    majority: int
    accuracy: Share


def majority_baseline(training: Ints, actual: Ints) -> Baseline:
    majority = int(np.bincount(training).argmax())
    return Baseline(majority, Share(int(np.sum(actual == majority)), len(actual)))


@dataclass(frozen=True, eq=False)
class Ranking:
    """What happens as the threshold falls: a row is called positive when its score is at least the threshold.

    The first threshold is infinite, so the curves start where no row is called positive.
    """

    thresholds: Floats
    true_positives: Ints
    false_positives: Ints

    @property
    def positives(self) -> int:
        return int(self.true_positives[-1])

    @property
    def negatives(self) -> int:
        return int(self.false_positives[-1])

    @property
    def has_both_sides(self) -> bool:
        """Without a positive and a negative row there are no curves."""
        return self.positives > 0 and self.negatives > 0

    @property
    def recall(self) -> Floats:
        """Also called the true positive rate."""
        return self.true_positives / self.positives

    @property
    def false_positive_rate(self) -> Floats:
        return self.false_positives / self.negatives

    @property
    def precision(self) -> Floats:
        """By convention it starts at 1."""
        called = self.true_positives + self.false_positives
        return np.append(1.0, self.true_positives[1:] / called[1:])

    @property
    def pairs_in_order(self) -> int:
        """Pairs of a positive and a negative row in which the positive scores higher."""
        return int(np.diff(self.false_positives) @ self.true_positives[:-1])

    @property
    def pairs_tied(self) -> int:
        return int(np.diff(self.false_positives) @ np.diff(self.true_positives))

    @property
    def auc(self) -> float:
        """The area under the ROC curve, which is the share of pairs in order, with a tie counting half."""
        return Share(2 * self.pairs_in_order + self.pairs_tied, 2 * self.positives * self.negatives).value

    @property
    def average_precision(self) -> float:
        """The area under the precision-recall curve, taken in steps."""
        return float(np.diff(self.recall) @ self.precision[1:]) if self.positives else math.nan

    def position(self, threshold: float) -> int:
        """The point of the curves that a threshold gives."""
        return int(np.sum(self.thresholds[1:] >= threshold))

    def threshold_at(self, position: int) -> float:
        """A threshold that gives a point of the curves: the roundest number in the gap between two rows' scores."""
        scores = self.thresholds[1:]
        high = float(scores[position - 1]) if position else float(scores[0] + abs(scores[0]) / 100 + 0.01)
        low = float(scores[position]) if position < len(scores) else high - 0.01
        roundings = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(1, 17))
        return next((number for number in roundings if low < number <= high), high)

    def outcomes(self, position: int) -> Outcomes:
        hits, false_alarms = int(self.true_positives[position]), int(self.false_positives[position])
        return Outcomes(hits, false_alarms, self.positives - hits, self.negatives - false_alarms)


def ranking(is_positive: Flags, scores: Floats) -> Ranking:
    order = np.argsort(-scores)
    falling = scores[order]
    # Rows with equal scores cross the threshold together.
    last_of_each_score = np.flatnonzero(np.append(falling[1:] != falling[:-1], True))
    hits = np.cumsum(is_positive[order])[last_of_each_score]
    false_alarms = last_of_each_score + 1 - hits
    return Ranking(np.append(np.inf, falling[last_of_each_score]), np.append(0, hits), np.append(0, false_alarms))


@dataclass(frozen=True, eq=False)
class Errors:
    """How far numeric predictions fall from the truth."""

    residuals: Floats
    """Actual minus predicted."""
    deviations: Floats
    """Actual minus the mean of the actual values."""

    @property
    def rmse(self) -> float:
        return root_mean_square(self.residuals)

    @property
    def mae(self) -> float:
        return float(np.mean(np.abs(self.residuals)))

    @property
    def r_squared(self) -> float:
        spread = root_mean_square(self.deviations)
        return 1 - (self.rmse / spread) * (self.rmse / spread) if spread else math.nan

    @property
    def squared_error(self) -> float:
        return _sum_of_squares(self.residuals)

    @property
    def squared_deviation(self) -> float:
        return _sum_of_squares(self.deviations)


def errors(actual: Floats, predicted: Floats | float) -> Errors:
    # Measured from the first value, a constant target deviates by exactly zero, whatever its mean rounds to.
    shifted = actual - actual[0]
    return Errors(actual - predicted, shifted - shifted.mean())


def root_mean_square(values: Floats) -> float:
    # Dividing by the largest first keeps the squares of huge values finite.
    largest = float(np.max(np.abs(values)))
    return largest * math.sqrt(np.mean((values / largest) ** 2)) if largest else 0.0


def _sum_of_squares(values: Floats) -> float:
    with np.errstate(over="ignore"):
        return float(values @ values)
