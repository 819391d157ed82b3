"""One solver's run on one problem, and the records that show its working."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from algos.arrays import Floats, Ints
from algos.logistic.descent import Plan, safe_rate
from algos.logistic.loss import Problem
from algos.logistic.newton import Newton
from algos.replay import Ending, Replay
from algos.work import in_turn

MOST_NEWTON_WEIGHTS = 1_000


@dataclass(frozen=True)
class Update:
    """One step: after = before − rate × direction. Arrays of weights are (vectors, d + 1)."""

    number: int
    epoch: int
    rows: Ints
    """The rows whose gradient was used."""
    probabilities: Floats
    targets: Floats
    errors: Floats
    """(rows, vectors) values of p, y and p − y."""
    from_penalty: Floats
    """The penalty's part of the gradient."""
    gradient: Floats
    direction: Floats
    """The gradient itself, or H⁻¹ times it."""
    rate: float
    before: Floats
    after: Floats
    loss_before: float
    loss_after: float

    def strongest(self, vector: int, count: int) -> Ints:
        """Places in `rows` of those that pull hardest, in the order they were used."""
        pulls = np.abs(self.errors[:, vector])
        return np.sort(np.argpartition(-pulls, count)[:count]) if count < len(pulls) else np.arange(len(pulls))


@dataclass(frozen=True)
class Loss:
    """J = −log-likelihood + penalty."""

    own_probabilities: Floats
    """P(yᵢ | xᵢ) for each row."""
    log_likelihood: float
    squared_norm: float
    penalty: float
    total: float

    @property
    def likelihood(self) -> float:
        return float(np.exp(self.log_likelihood))


@dataclass(frozen=True)
class Path:
    """A run at a few hundred of its steps."""

    steps: Ints
    weights: Floats
    losses: Floats


@dataclass(frozen=True)
class Surface:
    """The loss as two weights vary, with the others where the run left them."""

    x: Floats
    y: Floats
    losses: Floats


@dataclass(frozen=True, eq=False)
class LogisticRun:
    problem: Problem
    trace: Replay[Any]
    plan: Plan | None
    """For gradient descent."""
    separable: bool
    """Whether some weights can grow for ever while the loss only falls, so that no optimum exists."""

    def weights_at(self, step: int) -> Floats:
        return (self.trace.final if step >= self.trace.n_steps else self.trace.state_at(step)).weights

    @cached_property
    def safe_rate(self) -> float:
        return safe_rate(self.problem, self.plan.batch if self.plan else len(self.problem.y))

    @cached_property
    def rate_too_high(self) -> bool:
        """Whether the loss blew up, ended above where it began, or was still bouncing in the last tenth of the run."""
        if self.plan is None or self.trace.ending == Ending.CONVERGED or self.plan.rate <= self.safe_rate:
            return False
        final, start = self.trace.final, self.trace.checkpoints[0]
        bouncing = final.last_rise[0] >= max(1, 0.9 * final.position[0] - 1)
        return bool(bouncing or not final.loss[0] < start.loss[0])

    @property
    def ending(self) -> Ending:
        """Why the run ended, given what is known of the problem."""
        if self.rate_too_high:
            return Ending.DIVERGED
        return Ending.NO_OPTIMUM if self.separable else self.trace.ending

    def update(self, number: int) -> Update:
        step, problem = self.trace.step(number), self.problem
        before, after, rate = step.before.weights, step.after.weights, float(step.logged[0])
        epoch, rows = number, problem.rows
        if self.plan:
            done, used = step.before.position
            epoch, rows = int(done) + 1, step.before.order[used : used + self.plan.batch]
        errors, gradient = problem.errors(before, rows)
        from_penalty = before * (problem.penalty * len(rows) / len(problem.y))
        from_penalty[:, -1] = 0
        targets = problem.targets(rows)
        return Update(
            number=number,
            epoch=epoch,
            rows=rows,
            probabilities=errors + targets,
            targets=targets,
            errors=errors,
            from_penalty=from_penalty,
            gradient=gradient,
            direction=gradient if self.plan else (before - after) / rate,
            rate=rate,
            before=before,
            after=after,
            loss_before=problem.evaluate(before)[0],
            loss_after=problem.evaluate(after)[0],
        )

    def hessian(self, weights: Floats) -> Floats:
        """In the units of the columns as given."""
        X = self.problem.X
        penalties = np.append(np.full(X.shape[1], self.problem.penalty), 0)
        return self.problem.hessian(weights, np.column_stack([X, np.ones(len(X))]), penalties)

    def loss(self, weights: Floats) -> Loss:
        problem = self.problem
        errors, _ = problem.errors(weights, problem.rows)
        own = 1 - np.abs(errors[:, 0] if problem.n_vectors == 1 else errors[problem.rows, problem.y])
        total, squared_norm = problem.evaluate(weights)[0], float(np.sum(weights[:, :-1] ** 2))
        penalty = problem.penalty * squared_norm / 2
        return Loss(own, penalty - total, squared_norm, penalty, total)

    @cached_property
    def path(self) -> Path:
        steps = self.trace.spread(int(np.clip(1e9 / (len(self.problem.y) * self.problem.row_cost), 40, 300)))
        states = self.trace.states_at(steps)
        weights = np.array(in_turn(lambda _: next(states).weights, steps.tolist()))
        return Path(steps, weights, np.array([self.problem.evaluate(each)[0] for each in weights]))

    def surface(self, vector: int, across: int, up: int) -> Surface:
        """A rectangle that holds the whole path of two of one vector's weights."""
        path = self.path.weights[:, vector, [across, up]]
        centre, reach = (path.min(axis=0) + path.max(axis=0)) / 2, np.ptp(path, axis=0).max() or 1.0
        count = 41 if len(self.problem.y) * self.problem.row_cost < 300_000 else 17
        x, y = centre[:, None] + reach * np.outer([1.1, 0.85], np.linspace(-1, 1, count))
        weights = self.trace.final.weights.copy()

        def loss_at(first: float, second: float) -> float:
            weights[vector, across], weights[vector, up] = first, second
            return self.problem.evaluate(weights)[0]

        return Surface(x, y, np.array(in_turn(lambda second: [loss_at(first, second) for first in x], y.tolist())))


def has_no_optimum(problem: Problem, weights: Floats) -> bool:
    """Whether the likelihood has no maximum, as happens with no penalty when a boundary sets some class apart.

    Newton's steps shrink fast towards an optimum. Towards none, each keeps adding about 1 to some row's score.
    """
    if problem.penalty > 0:
        return False
    # A loss below ln 2 gives every row's own class more than a half: these weights already separate the classes.
    if problem.evaluate(weights)[0] < 0.69:
        return True
    if weights.size > MOST_NEWTON_WEIGHTS:
        return False
    trace = Newton(problem, 1e-8).solve(100)
    if trace.n_steps == 0:
        return False
    before = trace.state_at(trace.n_steps - 1).weights
    last = trace.final.weights - before
    moves = problem.X @ last[:, :-1].T + last[:, -1]
    if problem.n_vectors > 1:
        moves -= moves[problem.rows, problem.y, None]
    # A far outlier's score swings with the least change in the weights, but no longer bears on the loss.
    still_pulling = np.abs(problem.errors(before, problem.rows)[0]) > 1e-14
    return bool(np.any(still_pulling & (np.abs(moves) > 0.2)))
