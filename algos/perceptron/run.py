"""One perceptron's run on two classes, and the records that show its working."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from algos.arrays import Floats, Ints
from algos.linear import WeightedSum
from algos.perceptron import rule
from algos.perceptron.rule import Problem, State
from algos.perceptron.separation import Overlap, Separable, separation
from algos.replay import Ending, Replay

EPOCHS_SEARCHED_FOR_A_CYCLE = 200


@dataclass(frozen=True)
class Update:
    number: int
    epoch: int
    row: int
    """Among the run's own rows."""
    sign: float
    primal: WeightedSum
    """The row's w·x + b before the update."""
    score: float
    """The same, as the rule computed it."""
    after: Floats
    alphas_before: Floats
    alphas_after: Floats


@dataclass(frozen=True)
class Pocket:
    weights: Floats
    errors: int
    step: int
    """The update that produced them."""


@dataclass(frozen=True)
class Cycle:
    """The weights after two different epochs are the same, so the updates between them repeat for ever."""

    first_epoch: int
    again_epoch: int
    updates: int


@dataclass(frozen=True, eq=False)
class PerceptronRun:
    problem: Problem
    trace: Replay[State]

    def state_at(self, step: int) -> State:
        return self.trace.final if step >= self.trace.n_steps else self.trace.state_at(step)

    def weights_at(self, step: int) -> Floats:
        """The model's weights: the pocket's, if there is one."""
        state = self.state_at(step)
        return (state.pocket if self.problem.pocket_every else state.weights)[None]

    def alphas_at(self, step: int) -> Floats:
        return self._alphas(self.state_at(step))

    def alphas_from(self, step: int, rows: Ints) -> Floats:
        """(updates, the run's own rows): α after each of the updates that follow `step`, which fall on `rows`."""
        counts = np.cumsum(rows[:, None] == np.arange(len(self.problem.y)), axis=0)
        return self.problem.rate * (self.state_at(step).updates + counts).astype(np.float64)

    def _alphas(self, state: State) -> Floats:
        return self.problem.rate * state.updates.astype(np.float64)

    def pocket_at(self, step: int) -> Pocket:
        state = self.state_at(step)
        return Pocket(state.pocket, int(state.counters[rule.POCKET_ERRORS]), int(state.counters[rule.POCKET_STEP]))

    def errors(self, weights: Floats) -> int:
        return rule.count_errors(self.problem, weights, len(self.problem.y))

    @property
    def n_epochs(self) -> int:
        return int(self.trace.final.counters[rule.EPOCH])

    @property
    def mistakes(self) -> Ints:
        """In each epoch, as far as they are recorded."""
        return self.problem.mistakes[: self.n_epochs]

    def update(self, number: int) -> Update:
        step, problem = self.trace.step(number), self.problem
        row, before = int(step.logged[rule.LOG_ROW]), step.before.weights
        return Update(
            number=number,
            epoch=int(step.logged[rule.LOG_EPOCH]),
            row=row,
            sign=float(problem.y[row]),
            primal=WeightedSum(before[:-1], problem.X[problem.rows[row]], float(before[-1])),
            score=float(step.logged[rule.LOG_SCORE]),
            after=step.after.weights,
            alphas_before=self._alphas(step.before),
            alphas_after=self._alphas(step.after),
        )

    def gram(self, among: Ints, others: Ints) -> Floats:
        """Part of the Gram matrix of the run's own rows."""
        X, rows = self.problem.X, self.problem.rows
        return X[rows[among]] @ X[rows[others]].T

    @cached_property
    def separation(self) -> Separable | Overlap | None:
        return separation(self.problem.X[self.problem.rows], self.problem.y)

    @cached_property
    def cycle(self) -> Cycle | None:
        if self.problem.shuffle or self.trace.ending == Ending.CONVERGED:
            return None
        steps = np.append(0, self.mistakes[:EPOCHS_SEARCHED_FOR_A_CYCLE].cumsum())
        steps = steps[steps <= 100_000]
        seen: dict[bytes, int] = {}
        for epoch, state in enumerate(self.trace.states_at(steps)):
            first = seen.setdefault(state.weights.tobytes(), epoch)
            if first < epoch:
                return Cycle(first, epoch, int(steps[epoch] - steps[first]))
        return None
