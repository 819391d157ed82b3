"""The linear SVM without the dual: sub-gradient descent on the hinge loss.

    J(w, b) = ½‖w‖² + C Σ max(0, 1 - y_t (w·x_t + b))

J has corners, but w - C Σ y_t x_t and -C Σ y_t, summed over the rows with y f(x) < 1, serve as its gradient. That does
not fade near the optimum, so the stride must: it falls as 1/t at first, and faster towards the end.
"""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from algos.arrays import Floats, Ints
from algos.grid import Grid
from algos.replay import Ending, Replay, run
from algos.svm.solution import Solution
from algos.vectors import add, dot
from algos.work import kernel as compiled

FIRST_STRIDE = 0.5
MOST_STEPS = 500_000
MOST_OPERATIONS = 4e9
CLOSE_ENOUGH = 1e-7
"""The run has converged once J is within this share of the dual's maximum, which no J can go below."""
LOG = ("objective", "violators", "rate")
"""Then the sub-gradient, with b's part last. All are from before the step."""


class DescentState(NamedTuple):
    weights: Floats
    """w, then b."""
    taken: Ints
    """Steps so far, as one entry."""


@dataclass(frozen=True)
class Line:
    w: Floats
    b: float

    @classmethod
    def of(cls, state: DescentState) -> Line:
        return cls(state.weights[:-1], float(state.weights[-1]))

    def decide_grid(self, grid: Grid) -> Floats:
        return grid.evaluate_additive(lambda X: X @ self.w + self.b)[..., 0]


@dataclass(frozen=True)
class DescentStep:
    number: int
    rows: Ints
    """The training rows with y f(x) < 1 before the step."""
    before: Line
    after: Line
    gradient: Line
    rate: float
    objective: float
    """After the step."""


@dataclass(frozen=True, eq=False)
class Descent:
    target: Solution
    """SMO's answer. It tells the descent when it has arrived, never where to go."""
    C: float
    signed: Floats
    """Column t is y_t (x_t, 1)."""
    run: Replay[DescentState]

    @classmethod
    def towards(cls, target: Solution) -> Descent:
        problem = target.problem
        # Any C above the largest α gives the hard margin's line.
        C = problem.C if np.inf > problem.C else 2 * float(target.alpha.max())
        signed = np.vstack([problem.points(problem.task.rows).T, np.ones(len(problem.signs))]) * problem.signs
        signed = np.ascontiguousarray(signed)
        # A step zigzags across the corners, and only about one part in C ‖x‖ of it is headway: allow time to match.
        zigzag = max(1.0, C * math.sqrt(np.vdot(signed, signed) / signed.shape[1]))
        steps = int(min(20_000 * zigzag, MOST_STEPS, max(1000, MOST_OPERATIONS / signed.size)))
        schedule = min(30 * zigzag, steps / 20), steps / 16
        advance = partial(_advance, signed, C, schedule, target.dual * (1 + CLOSE_ENOUGH))
        start = DescentState(np.zeros(len(signed)), np.zeros(1, np.int64))
        replay = run(advance, start, most_steps=steps, step_cost=signed.size + 1000, log_width=len(LOG) + len(signed))
        return cls(target, C, signed, replay)

    def objective(self, weights: Floats) -> float:
        return _objective(self.signed, self.C, weights, np.empty(self.signed.shape[1]))

    def explain_step(self, number: int) -> DescentStep:
        step, violated = self.run.step(number), np.empty(self.signed.shape[1])
        before, after = step.before.weights, step.after.weights
        _objective(self.signed, self.C, before, violated)
        rows, rate = self.target.problem.task.rows[violated > 0], float(step.logged[LOG.index("rate")])
        gradient = Line(step.logged[len(LOG) : -1], float(step.logged[-1]))
        return DescentStep(
            number, rows, Line.of(step.before), Line.of(step.after), gradient, rate, self.objective(after)
        )

    @cached_property
    def curve(self) -> tuple[Ints, Floats]:
        """J at a spread of steps."""
        steps = self.run.spread(300)
        return steps, np.array([self.objective(state.weights) for state in self.run.states_at(steps)])

    @property
    def largest_difference(self) -> float:
        """Between its final f(x) and SMO's, over the training rows."""
        return float(np.abs(self.run.final.weights @ self.signed - self.target.margins).max())


@compiled()
def _advance(
    signed: Floats, C: float, schedule: tuple[float, float], goal: float, state: DescentState, steps: int, log: Floats
) -> tuple[int, int]:
    weights, taken = state
    violated, gradient = np.empty(signed.shape[1]), np.empty(len(weights))
    objective = _objective(signed, C, weights, violated)
    for step in range(steps):
        for k in range(len(weights)):
            gradient[k] = (weights[k] if k < len(weights) - 1 else 0.0) - C * dot(signed[k], violated)
        steepness = math.sqrt(dot(gradient, gradient))
        stride = FIRST_STRIDE / (1 + taken[0] / schedule[0]) * math.exp(-taken[0] / schedule[1])
        rate = stride / steepness if steepness else 0.0
        add(weights, -rate, gradient)
        taken[0] += 1
        if len(log):
            log[step, 0], log[step, 1], log[step, 2] = objective, dot(violated, violated), rate
            add(log[step, 3:], 1.0, gradient)
        objective = _objective(signed, C, weights, violated)
        if objective <= goal:
            return step + 1, Ending.CONVERGED.value
    return steps, Ending.RUNNING.value


@compiled()
def _objective(signed: Floats, C: float, weights: Floats, violated: Floats) -> float:
    """J. Fills `violated` with 1 where y f(x) < 1, else 0."""
    shortfall = np.ones(len(violated))
    for k in range(len(weights)):
        add(shortfall, -weights[k], signed[k])
    for t in range(len(violated)):
        violated[t] = shortfall[t] > 0
    return dot(weights[:-1], weights[:-1]) / 2 + C * dot(shortfall, violated)
