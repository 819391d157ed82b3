"""A problem and a model's settings in; the fitted result that a whole page describes out."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from algolens.data.table import DataError
from algolens.experiment.catalogue import Entry
from algolens.experiment.inputs import Inputs, Needs
from algolens.experiment.memo import Memo
from algolens.experiment.problem import Problem
from algos.arrays import Floats, Ints
from algos.grid import Grid
from algos.metrics import root_mean_square
from algos.work import in_turn

ROWS_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Plan:
    """A model that is not fitted yet, and can be fitted to any problem or any of its rows."""

    entry: Entry
    model: Any
    """An unfitted estimator."""
    scale: bool = True

    @cached_property
    def key(self) -> Hashable:
        return repr(self.model), self.needs

    @property
    def needs(self) -> Needs:
        return Needs(not self.model.takes_any_table, self.scale and self.entry.scales, self.entry.most_rows)

    def with_settings(self, **settings: Any) -> Plan:
        return replace(self, model=replace(self.model, **settings))

    def fit(self, problem: Problem, rows: Ints | None = None) -> Fit[Any]:
        """Fit to the training rows, or to `rows`. Preprocessing is learnt on those rows alone."""
        if not problem.is_regression and len(problem.classes) < 2:
            raise DataError(
                "There is only one class. Add points of another class, or choose another target."
                if len(problem.classes)
                else "There are no rows yet. Click in the plot to add points of at least two classes."
            )
        if not len(problem.train):
            raise DataError("There are no training rows. Add some points.")
        if rows is None:
            inputs = problem.memo(self.needs, lambda: Inputs.learn(problem, self.needs, problem.train))
        else:
            inputs = Inputs.learn(problem, self.needs, rows)
        return self.fit_inputs(problem, inputs)

    def fit_inputs(self, problem: Problem, inputs: Inputs) -> Fit[Any]:
        return Fit(problem, self, inputs, replace(self.model).fit(inputs.X_train, problem.labels[inputs.train]))


@dataclass(frozen=True, eq=False)
class Fit[Model]:
    problem: Problem
    plan: Plan
    inputs: Inputs
    model: Model
    memo: Memo = field(default_factory=lambda: Memo(24), repr=False, init=False)
    """For whatever is worked out from this fit."""

    def showing(self, model: Any) -> Fit[Any]:
        """The same experiment seen through another state of its model: an earlier step, or one tree of a forest.

        `model` needs `score_encoded`, `score_grid` and `scores_are_probabilities`, or for a regression
        `predict_encoded` and `predict_grid`.
        """
        return replace(self, model=model)

    @property
    def train(self) -> Ints:
        """The model's row i is the problem's row train[i]."""
        return self.inputs.train

    @property
    def gives_probabilities(self) -> bool:
        model: Any = self.model
        return not self.problem.is_regression and model.scores_are_probabilities

    def outputs_encoded(self, X: Floats) -> Floats:
        """(rows, classes) scores in the order of the problem's classes; in a regression, (rows,) predictions."""
        model: Any = self.model
        output = model.predict_encoded if self.problem.is_regression else model.score_encoded
        outputs = np.concatenate(in_turn(output, np.array_split(X, 1 + len(X) // ROWS_AT_ONCE)))
        if self.problem.is_regression or outputs.shape[1] == len(self.problem.classes):
            return outputs
        # A fold can lack a rare class, which then can never win.
        padded = np.full((len(X), len(self.problem.classes)), 0.0 if self.gives_probabilities else -np.inf)
        padded[:, np.unique(self.problem.y[self.train])] = outputs
        return padded

    def outputs_for(self, rows: pd.DataFrame) -> Floats:
        """The same, for any rows in the file's terms."""
        return self.outputs_encoded(self.inputs.encode(rows))

    def outputs_on(self, grid: Grid) -> Floats:
        model: Any = self.model
        return model.predict_grid(grid) if self.problem.is_regression else model.score_grid(grid)

    def decide(self, outputs: Floats) -> Any:
        """Predictions, comparable with the problem's `y`."""
        return outputs if self.problem.is_regression else outputs.argmax(axis=-1)

    @cached_property
    def outputs(self) -> Floats:
        """For every row of the problem."""
        return self.outputs_encoded(self.inputs.encoded)

    @cached_property
    def predicted(self) -> Any:
        return self.decide(self.outputs)

    def score(self, rows: Ints) -> float:
        """Accuracy on these rows; in a regression, the root mean squared error."""
        actual, predicted = self.problem.y[rows], self.predicted[rows]
        if self.problem.is_regression:
            return root_mean_square(actual - predicted)
        return float(np.mean(actual == predicted))

    @property
    def notes(self) -> list[str]:
        """What was done to the data."""
        n_train, n_test = len(self.problem.train), len(self.problem.test)
        split = f"{n_train:,} training and {n_test:,} test rows" if n_test else f"all {n_train:,} rows train"
        return [split, *self.problem.notes, *self.inputs.notes]
