"""Rosenblatt's rule. Visit the rows in turn; a row with y(w·x + b) ≤ 0 is a mistake, and causes an update.

    primal   w ← w + η y x     b ← b + η y
    dual     αᵢ ← αᵢ + η       b ← b + η y      with w·xᵢ read as Σⱼ αⱼ yⱼ Gⱼᵢ from the Gram matrix Gⱼᵢ = xⱼ·xᵢ

A step is one update. An epoch is one pass over the rows, and a pass without a mistake ends the run.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from algos.arrays import Floats, Ints
from algos.linear import shuffle
from algos.replay import Ending, Replay, run
from algos.vectors import dot
from algos.work import in_place, kernel

Place = int | np.uint64
"""An index. An unsigned one spares Numba the test for counting from the end."""

ROUNDING = 1e-13
"""A score this small beside its terms is zero, as it would be on paper: 0.1 + 0.2 − 0.3 is not, in binary."""
EPOCH, VISITED, MISTAKES, UPDATES, POCKET_ERRORS, POCKET_STEP = range(6)
LOG_ROW, LOG_EPOCH, LOG_SCORE, LOG_WEIGHTS = range(4)


class Problem(NamedTuple):
    X: Floats
    rows: Ints
    """The rows of X that take part."""
    y: Floats
    """+1 or −1 for each of them."""
    gram: Floats
    """Of all of X; empty in the primal form."""
    rate: float
    epochs: int
    shuffle: bool
    pocket_every: int
    """Updates between two tries for the pocket; 0 without one."""
    mistakes: Ints
    """Receives the count of each epoch that it has room for. A replay writes the same counts again."""
    most_noise: float = np.inf
    """A score further from zero than this is certainly not rounding."""


class State(NamedTuple):
    weights: Floats
    updates: Ints
    """How many each row has caused. αᵢ is η times that."""
    order: Ints
    pocket: Floats
    """The weights with the fewest errors so far."""
    counters: Ints
    random: Ints


def most_noise(X: Floats, rate: float, epochs: int) -> float:
    """By Novikoff's proof, k updates leave ‖(w, b)‖ ≤ η R √k, so a score's terms add up to at most η R² √k."""
    above_r_squared = 1 + dot(X.ravel(), X.ravel())
    return 2 * ROUNDING * rate * (1 + above_r_squared * math.sqrt(len(X) * epochs))


def learn(problem: Problem, seed: int) -> Replay[State]:
    n, d = len(problem.y), problem.X.shape[1]
    order, random, counters = np.arange(n), np.array([seed], np.int64), np.zeros(6, np.int64)
    if problem.shuffle:
        shuffle(order, random)
    counters[POCKET_ERRORS] = n
    state = State(np.zeros(d + 1), np.zeros(n, np.int32), order, np.zeros(d + 1), counters, random)
    cost = 8 * (n if len(problem.gram) else d) + (n * d / problem.pocket_every if problem.pocket_every else 0)
    # Late in a long run, mistakes can be whole epochs apart.
    cost += n * d * problem.epochs / 100_000
    most_steps = n * problem.epochs + 1
    return run(partial(advance, problem), state, most_steps=most_steps, step_cost=cost, log_width=LOG_WEIGHTS + d + 1)


@kernel()
def advance(problem: Problem, state: State, steps: int, log: Floats) -> tuple[int, int]:
    X, rows, y, gram = problem.X, problem.rows, problem.y, problem.gram
    weights, updates, order, counters = state.weights, state.updates, state.order, state.counters
    taken = 0
    while counters[EPOCH] < problem.epochs:
        for visited in range(counters[VISITED], len(y)):
            i = np.uint64(order[np.uint64(visited)])
            if len(gram):
                score, noise = _dual_score(gram, rows, y, updates, problem.rate, weights[-1], i)
            else:
                score, noise = _primal_score(problem, weights, np.uint64(rows[i]))
            if y[i] * score > noise:
                continue
            if taken == steps:
                counters[VISITED] = visited
                return taken, Ending.RUNNING.value
            # The dual form never reads w. It is kept there too, so that the line can be drawn.
            pull, row = problem.rate * y[i], np.uint64(rows[i])
            for j in range(X.shape[1]):
                weights[j] += pull * X[row, j]
            weights[-1] += pull
            updates[i] += 1
            counters[MISTAKES] += 1
            counters[UPDATES] += 1
            if problem.pocket_every and counters[UPDATES] % problem.pocket_every == 0:
                _try_for_pocket(problem, state)
            if len(log):
                score = score if abs(score) > noise else 0.0
                log[taken, LOG_ROW], log[taken, LOG_EPOCH], log[taken, LOG_SCORE] = i, counters[EPOCH] + 1, score
                for j in range(len(weights)):
                    log[taken, LOG_WEIGHTS + j] = weights[j]
            taken += 1
        if _end_epoch(problem, state):
            return taken, Ending.CONVERGED.value
    return taken, Ending.CAPPED.value


@kernel()
def _end_epoch(problem: Problem, state: State) -> bool:
    """Whether the epoch was free of mistakes."""
    counters = state.counters
    clean = counters[MISTAKES] == 0
    if counters[EPOCH] < len(problem.mistakes):
        problem.mistakes[counters[EPOCH]] = counters[MISTAKES]
    counters[EPOCH], counters[VISITED], counters[MISTAKES] = counters[EPOCH] + 1, 0, 0
    if problem.pocket_every > 1:
        _try_for_pocket(problem, state)
    if problem.shuffle:
        shuffle(state.order, state.random)
    return clean


@kernel()
def _try_for_pocket(problem: Problem, state: State) -> None:
    errors = count_errors(problem, state.weights, state.counters[POCKET_ERRORS])
    if errors < state.counters[POCKET_ERRORS]:
        state.counters[POCKET_ERRORS], state.counters[POCKET_STEP] = errors, state.counters[UPDATES]
        for j in range(len(state.weights)):
            state.pocket[j] = state.weights[j]


@kernel()
def count_errors(problem: Problem, weights: Floats, enough: int) -> int:
    """Rows that are not strictly on their own side. Counting stops at `enough`."""
    errors = 0
    for i in range(len(problem.y)):
        score, noise = _primal_score(problem, weights, problem.rows[i])
        errors += problem.y[i] * score <= noise
        if errors == enough:
            break
    return errors


@in_place(fastmath={"reassoc"}, forceinline=True)
def _primal_score(problem: Problem, weights: Floats, row: Place) -> tuple[float, float]:
    """The score, and how far from zero rounding alone could take it."""
    X, score, size = problem.X, weights[-1], abs(weights[-1]) + problem.rate
    for j in range(X.shape[1]):
        score += weights[j] * X[row, j]
    if abs(score) > problem.most_noise:
        return score, 0.0
    for j in range(X.shape[1]):
        size += abs(weights[j] * X[row, j])
    return score, ROUNDING * size


@kernel(fastmath={"reassoc"}, forceinline=True)
def _dual_score(
    gram: Floats, rows: Ints, y: Floats, updates: Ints, rate: float, bias: float, i: Place
) -> tuple[float, float]:
    score, size = bias, abs(bias) + rate
    for j in range(len(y)):
        term = rate * updates[j] * y[j] * gram[rows[i], rows[j]]
        score += term
        size += abs(term)
    return score, ROUNDING * size
