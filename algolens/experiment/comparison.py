"""Several models on the same folds: their scores, which gaps are real, and where they disagree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from algolens.experiment.fit import Plan
from algolens.experiment.folds import Failure, Folds, Validation, answered, cross_validate, top_scorer
from algolens.experiment.memo import Memo
from algolens.experiment.regions import Regions
from algos import metrics
from algos.arrays import Floats, Ints
from algos.significance import Gap, level_among, paired_gap


@dataclass(frozen=True, eq=False)
class Entrant:
    name: str
    plan: Plan
    validation: Validation
    outputs: Floats
    """What each of the folds' rows was given while it was held out."""
    predicted: Any
    gap: Gap
    """How much more it loses than the top scorer: in error rate, or in squared error."""
    is_worse: bool
    """False when the gap is within the noise."""


@dataclass(frozen=True, eq=False)
class Comparison:
    folds: Folds
    entrants: list[Entrant]
    best: Entrant
    failures: dict[str, str]
    """Why each of the other models has no score."""

    @property
    def level(self) -> float:
        return level_among(len(self.entrants))

    @property
    def ranked(self) -> list[Entrant]:
        sign = 1 if self.folds.problem.is_regression else -1
        return sorted(self.entrants, key=lambda each: (each is not self.best, sign * each.validation.mean))

    def ranking(self, entrant: Entrant, positive: int) -> metrics.Ranking:
        return metrics.ranking(self.folds.actual == positive, entrant.outputs[:, positive])

    def macro_f1(self, entrant: Entrant) -> float:
        confusion = metrics.confusion(self.folds.actual, entrant.predicted, len(self.folds.problem.classes))
        return confusion.macro_averages()[2]

    def errors(self, entrant: Entrant) -> metrics.Errors:
        return metrics.errors(self.folds.actual, entrant.predicted)

    @cached_property
    def disputed(self) -> Ints:
        """Positions among the folds' rows where the models' held-out answers differ, the most divisive first."""
        amounts = disagreement([entrant.predicted for entrant in self.entrants])
        return np.argsort(-amounts, kind="stable")[: np.count_nonzero(amounts)]


def compare(folds: Folds, plans: Mapping[str, Plan], memo: Memo | None = None) -> Comparison:
    names, results = list(plans), cross_validate(folds, list(plans.values()), memo, keep_outputs=True)
    scored, best = answered(results), top_scorer(folds, results)
    outputs = {at: result.outputs for at, result in scored.items() if result.outputs is not None}
    predicted = {at: each if folds.problem.is_regression else each.argmax(axis=1) for at, each in outputs.items()}
    losses = {at: _losses(folds, each, scored[best].mean) for at, each in predicted.items()}

    def entrant(at: int) -> Entrant:
        gap = paired_gap(losses[at] - losses[best], folds.fold_of_row)
        is_worse = gap.mean > 0 and gap.p < level_among(len(scored))
        return Entrant(names[at], plans[names[at]], scored[at], outputs[at], predicted[at], gap, is_worse)

    entrants = {at: entrant(at) for at in scored}
    failures = {name: result.reason for name, result in zip(names, results, strict=True) if isinstance(result, Failure)}
    return Comparison(folds, list(entrants.values()), entrants[best], failures)


def _losses(folds: Folds, predicted: Any, best_score: float) -> Floats:
    if not folds.problem.is_regression:
        return (folds.actual != predicted).astype(np.float64)
    # Errors whose squares would overflow are taken as multiples of the best RMSE, which leaves t as it is.
    return ((folds.actual - predicted) / (best_score if best_score > 1e100 else 1)) ** 2


def disagreement(answers: Sequence[Any]) -> Floats:
    """For class codes, how many models are outside the largest camp. For numbers, the highest less the lowest."""
    stacked = np.stack(answers)
    if stacked.dtype.kind == "f":
        return np.ptp(stacked, axis=0)
    largest_camp = np.max([np.sum(stacked == answer, axis=0) for answer in answers], axis=0)
    return (len(answers) - largest_camp).astype(np.float64)


def disputed_regions(regions: Sequence[Regions]) -> Floats:
    """(y, x) disagreement over one plane."""
    return disagreement([each.outputs if each.outputs.ndim == 2 else each.winner for each in regions])
