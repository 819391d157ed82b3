"""Gradient descent: w ← w − a · ∇J, with ∇J summed over all rows, a mini-batch of them, or one.

An epoch is one pass over the rows. The loss is judged on all of them at the end of each.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from algos.arrays import Floats, Ints
from algos.linear import shuffle
from algos.logistic.loss import Problem, is_flat, loss_and_gradient
from algos.replay import Ending, Replay, run
from algos.work import kernel

BLOWN_UP = 1e12
"""A loss this many times the number of rows is not coming back."""
FEW_CELLS = 200_000


class Plan(NamedTuple):
    rate: float
    batch: int
    shrink: bool
    """Whether epoch t uses rate / t."""
    shuffle: bool
    tol: float


class State(NamedTuple):
    weights: Floats
    gradient: Floats
    """Of all rows at the end of the last epoch, as is the loss."""
    loss: Floats
    order: Ints
    position: Ints
    """Epochs finished, then rows used in this one."""
    last_rise: Ints
    """The latest epoch that ended with a clearly higher loss than it began with; 0 if none did."""
    random: Ints


def descend(problem: Problem, plan: Plan, epochs: int, seed: int) -> Replay[State]:
    """A step's log is its rate, the loss at the end of the latest epoch, and the new weights."""
    weights, n = np.zeros(problem.shape), len(problem.y)
    if plan.batch == n and not plan.shuffle and problem.X.size <= FEW_CELLS:
        problem = problem.with_columns()
    loss, gradient = problem.evaluate(weights)
    order, random = np.arange(n), np.array([seed], np.int64)
    if plan.shuffle:
        shuffle(order, random)
    state = State(weights, gradient, np.array([loss]), order, np.zeros(2, np.int64), np.zeros(1, np.int64), random)
    return run(
        partial(advance, problem, plan),
        state,
        most_steps=epochs * math.ceil(n / plan.batch),
        step_cost=(0.3 if len(problem.columns) else 4) * (plan.batch + 16) * problem.row_cost,
        log_width=2 + weights.size,
    )


@kernel()
def advance(problem: Problem, plan: Plan, state: State, steps: int, log: Floats) -> tuple[int, int]:
    n, weights = len(problem.y), state.weights.ravel()
    gradient = state.gradient if plan.batch == n else np.empty_like(state.gradient)
    for taken in range(steps + 1):
        epoch, used = state.position[0], state.position[1]
        if used == 0:
            if not state.loss[0] < BLOWN_UP * n:
                return taken, Ending.DIVERGED.value
            if is_flat(problem, state.gradient, plan.tol * state.loss[0]):
                return taken, Ending.CONVERGED.value
        if taken == steps:
            break
        if plan.batch < n:
            loss_and_gradient(problem, state.weights, state.order[used : used + plan.batch], gradient, np.empty((0, 0)))
        rate = plan.rate / (epoch + 1) if plan.shrink else plan.rate
        for j in range(len(weights)):
            weights[j] -= rate * gradient.flat[j]
        state.position[1] += plan.batch
        if state.position[1] >= n:
            _end_epoch(problem, plan, state)
        if len(log):
            log[taken, 0], log[taken, 1] = rate, state.loss[0]
            for j in range(len(weights)):
                log[taken, 2 + j] = weights[j]
    return steps, Ending.RUNNING.value


@kernel()
def _end_epoch(problem: Problem, plan: Plan, state: State) -> None:
    loss = loss_and_gradient(problem, state.weights, problem.rows, state.gradient, np.empty((0, 0)))
    state.position[0], state.position[1] = state.position[0] + 1, 0
    # With a sound rate the whole batch never climbs. Smaller batches jitter by nature.
    if loss > state.loss[0] * (1 + 1e-7 if plan.batch == len(problem.y) else 1.25):
        state.last_rise[0] = state.position[0]
    state.loss[0] = loss
    if plan.shuffle:
        shuffle(state.order, state.random)


def safe_rate(problem: Problem, batch: int) -> float:
    """A round number near 1 / L, where L bounds the curvature of a batch's loss. Any rate below 2 / L descends."""
    X, n = problem.X, len(problem.y)
    steepest_sigmoid = 1 / 4 if problem.n_vectors == 1 else 1 / 2
    curvature = (steepest_sigmoid * _largest_eigenvalue(X) + problem.penalty) * batch / n
    if batch < n:
        # One row can be far steeper than its share of the whole.
        curvature += 2 * steepest_sigmoid * (np.vdot(X, X) / n + 1)
    power = math.floor(math.log10(1.5 / curvature))
    return max(rate for digit in range(1, 10) if (rate := float(f"{digit}e{power}")) <= 1.5001 / curvature)


def _largest_eigenvalue(X: Floats) -> float:
    """Of Σ xxᵀ, each x followed by 1, by power iteration."""
    vector = np.random.default_rng(0).normal(size=X.shape[1] + 1)
    for _ in range(12):
        vector /= np.abs(vector).max()
        scores = X @ vector[:-1] + vector[-1]
        value = scores @ scores / (vector @ vector)
        vector = np.append(scores @ X, scores.sum())
    return float(value)
