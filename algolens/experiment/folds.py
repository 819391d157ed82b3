"""Stratified k-fold cross-validation on the training rows. The test rows take no part in it."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from algolens.data.table import DataError
from algolens.experiment.fit import Plan
from algolens.experiment.inputs import Inputs, Needs
from algolens.experiment.memo import Memo
from algolens.experiment.problem import Problem
from algolens.experiment.split import stratified_sample
from algos import FitError, metrics
from algos.arrays import Floats, Ints
from algos.significance import standard_deviation
from algos.work import in_turn, listening

CURVE_POINTS = 7


@dataclass(frozen=True, eq=False)
class Folds:
    problem: Problem
    rows: Ints
    """The problem's rows that take part."""
    fold_of_row: Ints
    k: int
    most_training: int | None = None
    """Train on no more than this many of the rows outside a fold."""

    @classmethod
    def deal(cls, problem: Problem, k: int, most_rows: int | None = None) -> Folds:
        """Shuffle, sort by class and deal like cards, so every fold gets its share of every class."""
        seed, train = problem.question.seed, problem.train
        rows = train[stratified_sample(problem.strata[train], most_rows or len(train), seed)]
        strata = problem.strata[rows]
        if np.sum(np.bincount(strata) >= 2) < (1 if problem.is_regression else 2):
            needed = "two training rows" if problem.is_regression else "two classes with two training rows each"
            raise DataError(f"Cross-validation needs at least {needed}.")
        # A stream of its own, unrelated to the one that chose the test rows.
        shuffled = np.random.RandomState([seed, 1]).permutation(len(rows))
        place_in_deck = np.argsort(shuffled[np.argsort(strata[shuffled], kind="stable")])
        k = min(k, len(rows))
        return cls(problem, rows, place_in_deck % k, k)

    @property
    def key(self) -> Hashable:
        return self.problem.key, len(self.rows), self.k, self.most_training

    @property
    def actual(self) -> Any:
        return self.problem.y[self.rows]

    def held_out(self, fold: int) -> Ints:
        return self.rows[self.fold_of_row == fold]

    def training(self, fold: int) -> Ints:
        rows = self.rows[self.fold_of_row != fold]
        size = self.most_training or len(rows)
        # Each fold draws its own sample, so that one lucky draw cannot lift them all.
        return rows[stratified_sample(self.problem.strata[rows], size, self.problem.question.seed ^ fold)]

    @cached_property
    def baseline(self) -> float:
        """The mean score of always answering with the training rows' commonest class, or with their mean."""
        y = self.problem.y

        def score(fold: int) -> float:
            training, actual = y[self.training(fold)], y[self.held_out(fold)]
            if self.problem.is_regression:
                return metrics.errors(actual, training.mean()).rmse
            return metrics.majority_baseline(training, actual).accuracy.value

        return float(np.mean([score(fold) for fold in range(self.k)]))


@dataclass(frozen=True)
class _Trial:
    """One model on one fold."""

    score: float
    training_score: float
    n_training: int
    seconds: float
    outputs: Floats | None


@dataclass(frozen=True, eq=False)
class Validation:
    """One model on every fold. A score is an accuracy; in a regression, an RMSE."""

    scores: Floats
    training_scores: Floats
    n_training: int
    """Rows in a typical fit."""
    seconds: float
    """The median time of a fit, without preprocessing."""
    outputs: Floats | None
    """What each row was given while it was held out, if that was asked for."""

    @property
    def mean(self) -> float:
        return float(self.scores.mean())

    @property
    def spread(self) -> float:
        return standard_deviation(self.scores)

    @property
    def training_mean(self) -> float:
        return float(self.training_scores.mean())


@dataclass(frozen=True)
class Failure:
    """A model that has no answer on some fold. Scoring it on the others alone would flatter it."""

    reason: str


def cross_validate(
    folds: Folds, plans: Sequence[Plan], memo: Memo | None = None, keep_outputs: bool = False
) -> list[Validation | Failure]:
    """Each plan on the same folds. Plans whose result is in `memo` are not run again."""
    memo = memo or Memo(len(plans))
    results = {plan.key: memo.peek((folds.key, plan.key, keep_outputs)) for plan in plans}
    new = {plan.key: plan for plan in plans if results[plan.key] is None}
    by_fold = in_turn(lambda fold: _try_fold(folds, fold, list(new.values()), keep_outputs), range(folds.k))
    results |= {key: _gather(folds, trials) for key, *trials in zip(new, *by_fold, strict=True)}
    return [memo((folds.key, plan.key, keep_outputs), partial(results.__getitem__, plan.key)) for plan in plans]


def answered(results: Sequence[Validation | Failure]) -> dict[int, Validation]:
    """The results that are not failures, by position. If there are none, the reason is raised."""
    reasons = [result.reason for result in results if isinstance(result, Failure)]
    if len(reasons) == len(results):
        raise FitError(f"One of the folds has no answer. {reasons[-1]}")
    return {position: result for position, result in enumerate(results) if isinstance(result, Validation)}


def top_scorer(folds: Folds, results: Sequence[Validation | Failure]) -> int:
    """The position of the highest accuracy or lowest error. The first wins a tie."""
    sign = 1 if folds.problem.is_regression else -1
    # Equal scores summed in another order can differ in the last digit.
    losses = {position: sign * float(f"{result.mean:.12g}") for position, result in answered(results).items()}
    return min(losses, key=losses.__getitem__)


def validate(folds: Folds, plan: Plan) -> Validation:
    return answered(cross_validate(folds, [plan]))[0]


def learning_curve(folds: Folds, plan: Plan) -> list[Validation]:
    """The same held-out folds, with ever more of the other rows to learn from. Sizes with no answer are left out."""
    most = min(len(folds.training(folds.k - 1)), plan.needs.most_rows or len(folds.rows))
    fewest = min(max(2 * len(folds.problem.classes), 4, most // 100), most)
    sizes = np.unique(np.geomspace(fewest, most, CURVE_POINTS).round().astype(int))[:-1].tolist()
    smaller = [replace(folds, most_training=size) for size in sizes]
    results = in_turn(lambda each: cross_validate(each, [plan])[0], [*smaller, folds])
    return list({result.n_training: result for result in answered(results).values()}.values())


def _try_fold(folds: Folds, fold: int, plans: list[Plan], keep_outputs: bool) -> list[_Trial | Failure]:
    problem, training, held_out = folds.problem, folds.training(fold), folds.held_out(fold)
    held_out_rows = problem.X.iloc[held_out]

    @cache
    def prepared(needs: Needs) -> tuple[Inputs, Floats, Floats]:
        """Learnt on this fold's training rows alone, and shared by the models that need the same."""
        inputs = Inputs.learn(problem, needs, training)
        return inputs, inputs.encode_training(), inputs.encode(held_out_rows)

    def attempt(plan: Plan) -> _Trial | Failure:
        try:
            inputs, X_train, X_held_out = prepared(plan.needs.on(len(training)))
            start = time.perf_counter()
            fit = plan.fit_inputs(problem, inputs)
            seconds = time.perf_counter() - start
        except (FitError, DataError) as error:
            return Failure(str(error))
        # Scoring is the short part, and its own reports would send the progress bar backwards.
        with listening(None):
            outputs, on_training = fit.outputs_encoded(X_held_out), fit.outputs_encoded(X_train)
        score = _score(problem, held_out, fit.decide(outputs))
        training_score = _score(problem, inputs.train, fit.decide(on_training))
        return _Trial(score, training_score, len(inputs.train), seconds, outputs if keep_outputs else None)

    return in_turn(attempt, plans)


def _score(problem: Problem, rows: Ints, predicted: Any) -> float:
    actual: Any = problem.y[rows]
    return metrics.errors(actual, predicted).rmse if problem.is_regression else float(np.mean(actual == predicted))


def _gather(folds: Folds, attempts: Sequence[_Trial | Failure]) -> Validation | Failure:
    if failures := [attempt for attempt in attempts if isinstance(attempt, Failure)]:
        return failures[0]
    trials = [attempt for attempt in attempts if isinstance(attempt, _Trial)]
    kept = [trial.outputs for trial in trials if trial.outputs is not None]
    in_row_order = np.argsort(np.argsort(folds.fold_of_row, kind="stable"))
    return Validation(
        scores=np.array([trial.score for trial in trials]),
        training_scores=np.array([trial.training_score for trial in trials]),
        n_training=round(np.mean([trial.n_training for trial in trials])),
        seconds=float(np.median([trial.seconds for trial in trials])),
        outputs=np.concatenate(kept)[in_row_order] if kept else None,
    )
