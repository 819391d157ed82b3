"""Logistic regression: the log-odds of a class are w·x + b, with the weights that make the training rows likeliest."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from algos.arrays import Data, Floats, Ints, Labels
from algos.blas import one_blas_thread
from algos.errors import FitError
from algos.grid import Grid
from algos.linear import LinearClassifier, WeightedSum
from algos.logistic.descent import Plan, descend, safe_rate
from algos.logistic.loss import Problem
from algos.logistic.newton import LBFGS, Newton
from algos.logistic.polynomial import expand, monomials
from algos.logistic.run import MOST_NEWTON_WEIGHTS, LogisticRun, has_no_optimum
from algos.multiclass import SCHEMES, Machines, Task, fit_machines
from algos.probability import softmax
from algos.replay import Replay
from algos.settings import choice, seed, setting, switch

SOLVERS = {
    "gd": "batch gradient descent",
    "minibatch": "mini-batch gradient descent",
    "sgd": "stochastic gradient descent",
    "newton": "Newton's method",
    "lbfgs": "L-BFGS (fastest)",
}
STOCHASTIC = ("minibatch", "sgd")
DESCENTS = ("gd", *STOCHASTIC)
MOST_CELLS = 200_000_000


@dataclass(frozen=True)
class Odds:
    """One vector's view of one row. The score is the log-odds."""

    score: WeightedSum
    odds: float
    probability: float


@dataclass(frozen=True)
class Normalised:
    """How one row's scores z become probabilities: each share over their total."""

    scores: Floats
    shares: Floats
    """exp(z − shift) for softmax; the raw probabilities g(z) for one-vs-rest."""
    shift: float
    """Taken off scores that are too large to raise e to. It changes no probability."""
    total: float
    probabilities: Floats


@dataclass(kw_only=True, eq=False)
class LogisticRegression(LinearClassifier):
    solver: str = choice(
        "lbfgs",
        SOLVERS,
        label="Solver",
        help="All head for the same weights: watch how many steps each needs, and how straight its path is.",
        main=True,
    )
    C: float = setting(
        1.0,
        label="C (less L2 penalty)",
        help="A small C shrinks the weights and softens the probabilities; with no penalty they can grow without end.",
        offered=(0.001, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0, 1000.0, math.inf),
        names={math.inf: "no penalty"},
        within=(1e-9, 1e12),
        main=True,
    )
    learning_rate: float | None = setting(
        None,
        label="Learning rate",
        help="Too low and the loss crawls; too high and it bounces or blows up.",
        offered=(None, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0),
        names={None: "automatic"},
        within=(1e-15, 1e3),
        applies=lambda model: model.solver in DESCENTS,
        main=True,
    )
    degree: int = setting(
        1,
        label="Polynomial degree",
        help="Products of the features let the boundary curve; watch the test score as it begins to overfit.",
        offered=range(1, 9),
        within=(1, 8),
    )
    multi_class: str = choice(
        "softmax",
        {"softmax": "softmax", **SCHEMES},
        label="More than two classes",
        help="Softmax fits all classes together; the others combine two-class models, which can disagree.",
    )
    threshold: float = setting(
        0.5,
        label="Decision threshold",
        help="The later of two classes is predicted above this probability: the boundary slides, the weights stay.",
        offered=tuple(round(0.05 * k, 2) for k in range(1, 20)),
        within=(1e-6, 1 - 1e-6),
    )
    batch_size: int = setting(
        16,
        label="Rows in a mini-batch",
        help="Larger batches take fewer, smoother steps in each epoch.",
        offered=(2, 4, 8, 16, 32, 64, 128, 256),
        within=(1, 1_000_000),
        applies=lambda model: model.solver == "minibatch",
    )
    shrink: bool = switch(
        True,
        label="Shrink the rate",
        help="Epoch t uses the rate divided by t; with a constant rate the weights never stop jittering.",
        applies=lambda model: model.solver in STOCHASTIC,
    )
    shuffle: bool = switch(
        True,
        label="Shuffle each epoch",
        help="Turn it off to follow the rows in the file's order; rows sorted by class then drag the line to and fro.",
        applies=lambda model: model.solver in STOCHASTIC,
    )
    max_iter: int | None = setting(
        None,
        label="Most epochs",
        help="The run stops after this many passes over the rows, converged or not.",
        offered=(None, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 10_000, 100_000),
        names={None: "automatic"},
        within=(1, 1_000_000),
    )
    tol: float | None = setting(
        None,
        label="Tolerance",
        help="The run has converged once every slope of the loss is below this share of the loss.",
        offered=(None, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8),
        names={None: "automatic"},
        within=(1e-12, 1.0),
    )
    random_state: int = seed(
        help="Another seed takes the rows in another order.",
        applies=lambda model: model.solver in STOCHASTIC and model.shuffle,
    )

    @one_blas_thread
    def _fit(self, X: Floats, y: Ints) -> None:
        self.monomials_ = monomials(X.shape, self.degree)
        X, n_classes = self.terms(X), len(self.classes_)
        self.machines_: Machines[LogisticRun] | None = None
        """None for softmax, which is one run with a vector for each class."""
        if n_classes > 2 and self.multi_class == "softmax":
            self.runs_: list[LogisticRun] = [self._run(Problem.of(X, y, n_classes, self.C), 1)]
        else:
            if self.multi_class == "ovo" and X.size * (n_classes - 1) > MOST_CELLS:
                raise FitError("One-vs-one on this many classes and rows needs too much memory: use softmax.")

            def fit_one(task: Task) -> LogisticRun:
                problem = Problem.of(task.take(X), task.take(y) == task.positive, 1, self.C)
                return self._run(problem, 1 if n_classes == 2 else n_classes * len(y) / len(problem.y))

            self.machines_ = fit_machines(fit_one, y, n_classes, self.multi_class, cost=10 * X.size)
            self.runs_ = self.machines_.fits
        self._adopt(np.concatenate([run.trace.final.weights for run in self.runs_]))

    def _run(self, problem: Problem, n_runs: float) -> LogisticRun:
        """`n_runs` is about how many such runs share the time that automatic settings allow."""
        n, plan = len(problem.y), None
        trace: Replay[Any]
        # Small tables, which get checked by hand, are solved to more digits.
        tol = self.tol or min(max(1e-7, 1e-10 * problem.X.size * problem.n_vectors), 1e-5)
        if self.solver in DESCENTS:
            batch = min(n, {"gd": n, "minibatch": self.batch_size, "sgd": 1}[self.solver])
            rate = float(self.learning_rate or safe_rate(problem, batch))
            plan = Plan(rate, int(batch), bool(self.shrink and batch < n), bool(self.shuffle and batch < n), float(tol))
            affordable = 3e9 / (n_runs * n * problem.row_cost)
            epochs = np.clip(affordable, 300, 50_000) if batch == n else np.clip(affordable / 20, 10, 100)
            trace = descend(problem, plan, self.max_iter or int(epochs), self.random_state)
        elif self.solver == "lbfgs":
            trace = LBFGS(problem, tol).solve(self.max_iter or 5_000)
        elif math.prod(problem.shape) > MOST_NEWTON_WEIGHTS or n * math.prod(problem.shape) > MOST_CELLS / 4:
            raise FitError(f"{math.prod(problem.shape):,} weights on {n:,} rows are too many for Newton: use L-BFGS.")
        else:
            trace = Newton(problem, tol).solve(self.max_iter or 100)
        return LogisticRun(problem, trace, plan, has_no_optimum(problem, trace.final.weights))

    @property
    def scheme(self) -> str:
        """One of "binary", "softmax", "ovr" and "ovo"."""
        return self.machines_.scheme if self.machines_ else "softmax"

    @property
    def cut(self) -> float:
        """The score at which the probability reaches the threshold."""
        return math.log(self.threshold / (1 - self.threshold)) if self.scheme == "binary" else 0.0

    @property
    def scores_are_probabilities(self) -> bool:
        # With another threshold the likelier class need not win, so the scores are distances from the cut.
        return self.scheme != "ovo" and self.cut == 0

    def rival(self, vector: int) -> int:
        """The class, or REST, against which a vector's odds are stated."""
        return self.machines_.tasks[vector].negative if self.machines_ else int(vector == 0)

    def odds_ratios(self, vector: int = 0, change: Floats | float = 1.0) -> Floats:
        """What adding `change` to each term multiplies the odds against the rival by."""
        weights = self.coef_[vector] - (0 if self.machines_ else self.coef_[self.rival(vector)])
        with np.errstate(over="ignore"):
            return np.exp(weights * change)

    def terms(self, X: Floats) -> Floats:
        return X if self.degree == 1 else expand(X, self.monomials_)

    def decide_grid(self, grid: Grid) -> Floats:
        return super().decide_grid(grid) if self.degree == 1 else grid.evaluate(self.decide)

    def combine(self, decisions: Floats) -> Floats:
        if self.machines_ is None or self.scores_are_probabilities:
            return self._probabilities(decisions)
        return self.machines_.scores(decisions - self.cut)

    def predict(self, X: Data) -> Labels:
        if self.multi_class == "ovo":
            return super().predict(X)
        # The highest score has the highest probability, so none needs working out.
        scores = self.decide(self.encode(X))
        return self.classes_.take(scores[:, 0] > self.cut if self.scheme == "binary" else scores.argmax(axis=1))

    def _probabilities(self, decisions: Floats) -> Floats:
        if self.scheme == "binary":
            return softmax(np.concatenate([np.zeros_like(decisions), decisions], axis=-1))
        if self.scheme == "softmax":
            return softmax(decisions)
        probabilities = softmax(_log_sigmoid(decisions))
        # Two sigmoids can both round to 1. The last digit keeps the higher score ahead.
        return np.where(
            decisions == decisions.max(axis=-1, keepdims=True), np.nextafter(probabilities, 1), probabilities
        )

    def predict_proba(self, X: Data) -> Floats:
        rows = self.encode(X)
        if self.scheme == "ovo":
            raise FitError("One-vs-one gives votes, not probabilities: use decision_function.")
        return self._probabilities(self.decide(rows))

    def decision_function(self, X: Data) -> Floats:
        rows = self.encode(X)
        if self.scheme == "ovo":
            return self.score_encoded(rows)
        return self.decide(rows)[:, 0] if self.scheme == "binary" else self.decide(rows)

    def odds(self, row: Floats, vector: int) -> Odds:
        score = self.weighted_sum(row, vector)
        with np.errstate(over="ignore"):
            return Odds(score, float(np.exp(score.total)), float(sigmoid(np.array(score.total))))

    def normalised(self, row: Floats) -> Normalised:
        """For softmax and one-vs-rest."""
        scores = self.decide(row[None])[0]
        shift = float(scores.max()) if self.scheme == "softmax" and scores.max() > 20 else 0.0
        shares = np.exp(scores - shift) if self.scheme == "softmax" else sigmoid(scores)
        return Normalised(scores, shares, shift, float(shares.sum()), self._probabilities(scores))


def sigmoid(scores: Floats) -> Floats:
    """g(z) = 1 / (1 + e⁻ᶻ)."""
    return np.exp(_log_sigmoid(scores))


def _log_sigmoid(scores: Floats) -> Floats:
    return np.minimum(scores, 0) - np.log1p(np.exp(-np.abs(scores)))
