"""One fit, judged on its test rows or on its training rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from algolens.experiment.fit import Fit
from algos import metrics
from algos.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Scoring:
    fit: Fit[Any]
    on_test: bool

    @property
    def side(self) -> str:
        return "test" if self.on_test else "training"

    @property
    def rows(self) -> Ints:
        return self.fit.problem.test if self.on_test else self.fit.train

    @cached_property
    def actual(self) -> Any:
        return self.fit.problem.y[self.rows]

    @cached_property
    def predicted(self) -> Any:
        return self.fit.predicted[self.rows]

    @cached_property
    def confusion(self) -> metrics.Confusion:
        return metrics.confusion(self.actual, self.predicted, len(self.fit.problem.classes))

    @property
    def baseline(self) -> metrics.Baseline:
        return metrics.majority_baseline(self.fit.problem.strata[self.fit.train], self.actual)

    def rows_in(self, actual: int, predicted: int) -> Ints:
        """The rows behind one cell of the confusion matrix."""
        return self.rows[(self.actual == actual) & (self.predicted == predicted)]

    def scores_for(self, positive: int) -> Floats:
        return self.fit.outputs[self.rows, positive]

    def ranking(self, positive: int) -> metrics.Ranking:
        return metrics.ranking(self.actual == positive, self.scores_for(positive))

    def own_threshold(self, positive: int, ranking: metrics.Ranking) -> float:
        """A threshold that calls as many rows positive as the model does. With two classes they are the same rows."""
        called = np.sum(self.predicted == positive)
        position = int(np.sum(ranking.true_positives + ranking.false_positives <= called)) - 1
        usual = 0.5 if self.fit.gives_probabilities else 0.0
        return usual if ranking.position(usual) == position else ranking.threshold_at(position)

    @cached_property
    def errors(self) -> metrics.Errors:
        return metrics.errors(self.actual, self.predicted)

    @property
    def baseline_errors(self) -> metrics.Errors:
        """Those of always answering with the training rows' mean."""
        return metrics.errors(self.actual, np.full(len(self.rows), self.fit.problem.y[self.fit.train].mean()))


def usual_positive(strata: Ints) -> int:
    """The class to call positive at first: the rarest, which accuracy says least about. The last wins a tie."""
    sizes = np.bincount(strata)
    return len(sizes) - 1 - int(sizes[::-1].argmin())
