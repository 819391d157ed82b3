"""Solvers that use the loss's curvature to choose a direction, then halve the step until the loss falls.

Newton   w ← w − H⁻¹∇J, with the Hessian H worked out afresh at each step.
L-BFGS   The same, with H⁻¹ estimated from how the gradient changed over the last few steps.

Both take the same steps in any units, so they work in standardised ones, where the equations are well conditioned.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from algos.arrays import Floats
from algos.logistic.loss import Problem, is_flat
from algos.replay import Ending, Replay, run
from algos.vectors import add, dot
from algos.work import kernel

MOST_HALVINGS = 60
MOST_COLUMNS_TO_INVERT = 150


class State(NamedTuple):
    weights: Floats
    gradient: Floats
    loss: Floats
    moves: Floats
    turns: Floats
    """L-BFGS's memory: the latest changes in the weights and in the gradient, newest first."""


class LineSearch(ABC):
    """A step's log is its length (1 unless it was halved), the loss after it, and the new weights."""

    memory = 0

    def __init__(self, problem: Problem, tol: float) -> None:
        self.problem, self.tol = problem, tol
        self.penalties = np.append(problem.penalty / problem.spreads**2, 0)

    @abstractmethod
    def direction(self, state: State) -> Floats:
        """H⁻¹∇J."""

    def solve(self, most_steps: int) -> Replay[State]:
        weights = np.zeros(self.problem.shape)
        loss, gradient = self.problem.evaluate(weights)
        state = State(weights, gradient, np.array([loss]), *np.zeros((2, self.memory, weights.size)))
        cost = len(self.problem.y) * self.problem.row_cost * (1 if self.memory else weights.size / 8) + 100_000
        return run(self.advance, state, most_steps=most_steps, step_cost=cost, log_width=2 + weights.size)

    def advance(self, state: State, steps: int, log: Floats) -> tuple[int, int]:
        taken = 0
        while not (ending := self._ending(state)) and taken < steps:
            length, weights, loss, gradient = self._search(state, self.direction(state))
            if self.memory:
                _remember(state.moves, weights, state.weights)
                _remember(state.turns, gradient, state.gradient)
            state.weights[:], state.gradient[:], state.loss[0] = weights, gradient, loss
            if len(log):
                log[taken] = length, loss, *weights.flat
            taken += 1
        return taken, ending

    def _ending(self, state: State) -> Ending:
        if self.problem.penalty == 0 and state.loss[0] < 1e-6:
            return Ending.NO_OPTIMUM
        return Ending.CONVERGED if is_flat(self.problem, state.gradient, self.tol * state.loss[0]) else Ending.RUNNING

    def _search(self, state: State, direction: Floats) -> tuple[float, Floats, float, Floats]:
        # Armijo's rule, with room for rounding: next to the minimum the loss is flat to its last digits.
        promised = 1e-4 * np.vdot(direction, state.gradient)
        ceiling = state.loss[0] * (1 + 1e-12) + 1e-15 * len(self.problem.y)
        for halvings in range(MOST_HALVINGS):
            length = 0.5**halvings
            weights = state.weights - length * direction
            loss, gradient = self.problem.evaluate(weights)
            if loss <= ceiling - length * promised:
                break
        return length, weights, loss, gradient

    def _design(self, X: Floats) -> Floats:
        """Standardised rows, each followed by 1."""
        design = np.ones((len(X), X.shape[1] + 1))
        design[:, :-1] = (X - self.problem.means) / self.problem.spreads
        return design


class Newton(LineSearch):
    def direction(self, state: State) -> Floats:
        hessian = self.problem.hessian(state.weights, self._every_row, self.penalties)
        # A trace more on the diagonal picks one answer where there are many, as with two identical columns.
        hessian.flat[:: len(hessian) + 1] += 1e-11 * hessian.diagonal().max() + 1e-100
        slopes = _to_standard(state.gradient, self.problem.means, self.problem.spreads)
        step: np.ndarray = np.linalg.solve(hessian, slopes.ravel()).reshape(slopes.shape)
        if len(step) > 1:
            # Adding the same to every class changes no probability, so rounding alone would decide that part.
            step -= step.mean(axis=0)
        return _from_standard(step, self.problem.means, self.problem.spreads)

    @cached_property
    def _every_row(self) -> Floats:
        return self._design(self.problem.X)


class LBFGS(LineSearch):
    memory = 12

    def direction(self, state: State) -> Floats:
        return _two_loops(self.problem, self._first_guess, state.gradient, state.moves, state.turns)

    @cached_property
    def _first_guess(self) -> Floats:
        """A rough H⁻¹ from a sample of rows, or nothing where that would cost more than it saves."""
        n, d = self.problem.X.shape
        if d > MOST_COLUMNS_TO_INVERT:
            return np.empty((0, 0))
        sample = self._design(self.problem.X[:: 1 + min(n // (1500 + 20 * d), 15)])
        hessian = sample.T @ sample * (n / len(sample) / 4)
        # p(1 − p) ends far below 1/4, the more so with many classes, which makes the penalty count for more.
        penalties = 2 * max(2, self.problem.n_vectors) ** 2 * self.penalties
        # The floor stands in for whatever the sample missed.
        return np.linalg.inv(hessian + np.diag(penalties + n * (1e-9 if len(sample) == n else 1e-4)))


@kernel()
def _two_loops(problem: Problem, first_guess: Floats, gradient: Floats, moves: Floats, turns: Floats) -> Floats:
    """Nocedal's recursion: H⁻¹∇J, for the H nearest to the first guess that explains the remembered steps."""
    rest, shares, known = gradient.copy().ravel(), np.zeros(len(moves)), 0
    while known < len(moves) and dot(moves[known], turns[known]) > 0:
        shares[known] = dot(moves[known], rest) / dot(moves[known], turns[known])
        add(rest, -shares[known], turns[known])
        known += 1
    scale = dot(moves[0], turns[0]) / dot(turns[0], _guess(problem, first_guess, turns[0])) if known else 1.0
    direction = np.zeros(len(rest))
    add(direction, scale, _guess(problem, first_guess, rest))
    for m in range(known - 1, -1, -1):
        add(direction, shares[m] - dot(turns[m], direction) / dot(moves[m], turns[m]), moves[m])
    return direction.reshape(gradient.shape)


@kernel()
def _guess(problem: Problem, first_guess: Floats, vector: Floats) -> Floats:
    """The first guess at H⁻¹, times a vector. With no guess, standardised columns are taken as uncorrelated."""
    slopes = _to_standard(vector.reshape((problem.n_vectors, -1)), problem.means, problem.spreads)
    step = slopes.copy()
    for k in range(len(step)):
        for j in range(step.shape[1]):
            step[k, j] = dot(first_guess[j], slopes[k]) if len(first_guess) else slopes[k, j] * 4 / len(problem.y)
    return _from_standard(step, problem.means, problem.spreads).ravel()


@kernel()
def _to_standard(gradient: Floats, means: Floats, spreads: Floats) -> Floats:
    """The gradient with respect to the weights of standardised columns."""
    slopes = gradient.copy()
    for k in range(len(slopes)):
        for j in range(len(means)):
            slopes[k, j] = (gradient[k, j] - means[j] * gradient[k, -1]) / spreads[j]
    return slopes


@kernel()
def _from_standard(step: Floats, means: Floats, spreads: Floats) -> Floats:
    """A step in the weights of standardised columns, as a step in the weights of the columns as given."""
    given = step.copy()
    for k in range(len(step)):
        for j in range(len(means)):
            given[k, j] /= spreads[j]
            given[k, -1] -= means[j] * given[k, j]
    return given


@kernel()
def _remember(memory: Floats, new: Floats, old: Floats) -> None:
    for m in range(len(memory) - 1, 0, -1):
        for j in range(new.size):
            memory[m, j] = memory[m - 1, j]
    for j in range(new.size):
        memory[0, j] = new.flat[j] - old.flat[j]
