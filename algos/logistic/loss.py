"""The loss of logistic regression and its derivatives. Logarithms are natural.

    J(w, b) = −Σᵢ ln P(yᵢ | xᵢ) + ‖w‖² / 2C          ∇J = Σᵢ (pᵢ − yᵢ) xᵢ + w / C

Two classes have one vector of weights: p = g(w·x + b), where g(z) = 1 / (1 + e⁻ᶻ) and y is 0 or 1.
Softmax has a vector for each class: pₖ = exp(zₖ) / Σ exp(z), and yₖ is 1 for the row's own class.
The bias is a weight on a constant 1, and is not penalised.
"""

import math
from typing import NamedTuple

import numpy as np

from algos.arrays import Floats, Ints
from algos.decay import decay
from algos.moments import class_moments
from algos.vectors import lined_up
from algos.work import in_parallel, in_place, kernel, listening

# Sums may be taken in any order, which lets the compiler use vector instructions.
ANY_ORDER = {"reassoc", "contract"}
BLOCK = 64
"""Rows handled together: few enough to be still in the processor's cache when the gradient needs them again."""
WORTH_SHARING = 2_500_000
"""Multiplications in one pass over the rows."""
NO_ERRORS = NO_COLUMNS = np.empty((0, 0))


class Problem(NamedTuple):
    X: Floats
    y: Ints
    rows: Ints
    """0, 1, ..., n − 1."""
    n_vectors: int
    penalty: float
    """1 / C."""
    means: Floats
    spreads: Floats
    """Of each column. Progress is judged as if the columns were standardised, whatever the file's units."""
    columns: Floats = NO_COLUMNS
    """X transposed, and a row of 1s; or empty. With few features, a pass is several times quicker along columns."""

    @classmethod
    def of(cls, X: Floats, y: Ints, n_vectors: int, C: float) -> Problem:
        _, means, squares = class_moments(X, np.zeros(len(y), np.int64), 1)
        spreads = np.sqrt((squares[0] + 4 / C) / len(y))
        spreads[spreads == 0] = 1
        return cls(X, y.astype(np.int64, copy=False), np.arange(len(y)), n_vectors, 1 / float(C), means[0], spreads)

    def with_columns(self) -> Problem:
        """For a run that passes over all the rows, in order, many times. Zeros fill up the last block."""
        columns = lined_up(self.shape[1], math.ceil(len(self.y) / BLOCK) * BLOCK)
        columns[:] = 0.0
        columns[:-1, : len(self.y)], columns[-1, : len(self.y)] = self.X.T, 1.0
        return self._replace(columns=columns)

    @property
    def shape(self) -> tuple[int, int]:
        """Of the weights."""
        return self.n_vectors, self.X.shape[1] + 1

    @property
    def row_cost(self) -> int:
        """Roughly, the multiplications that one row's gradient takes."""
        return self.n_vectors * (self.X.shape[1] + 30)

    def evaluate(self, weights: Floats) -> tuple[float, Floats]:
        """J and ∇J. Both are sums over the rows, so the cores can share a large table."""

        def of_rows(rows: Ints) -> tuple[float, Floats]:
            gradient = np.empty(self.shape)
            return loss_and_gradient(self, weights, rows, gradient, NO_ERRORS), gradient

        n_parts = 2 * min(len(self.y) * self.row_cost // WORTH_SHARING, 4)
        if not n_parts:
            return of_rows(self.rows)
        with listening(None):
            losses, gradients = zip(*in_parallel(of_rows, np.array_split(self.rows, n_parts)), strict=True)
        return sum(losses), np.sum(gradients, axis=0)

    def errors(self, weights: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """p − y for each of `rows` and each vector, and the gradient that those rows give."""
        errors, gradient = np.empty((len(rows), self.n_vectors)), np.empty(self.shape)
        loss_and_gradient(self, weights, rows, gradient, errors)
        return errors, gradient

    def targets(self, rows: Ints) -> Floats:
        """y for each of `rows` and each vector."""
        return (self.y[rows, None] == (np.arange(self.n_vectors) if self.n_vectors > 1 else 1)).astype(np.float64)

    def hessian(self, weights: Floats, design: Floats, penalties: Floats) -> Floats:
        """Σᵢ pᵢ(1 − pᵢ) xᵢxᵢᵀ, plus `penalties` down the diagonal. Softmax has a block for each pair of classes.

        `design` holds each row's x, in the units wanted, followed by 1.
        """
        p, width = self.errors(weights, self.rows)[0] + self.targets(self.rows), design.shape[1]
        weighted = (p[:, :, None] * design[:, None, :]).reshape(len(design), -1)
        if self.n_vectors == 1:
            return weighted.T @ (design - weighted) + np.diag(penalties)
        hessian = -(weighted.T @ weighted)
        for k, block in enumerate(np.split(weighted.T @ design, self.n_vectors)):
            hessian[k * width : (k + 1) * width, k * width : (k + 1) * width] += block + np.diag(penalties)
        return hessian


@in_place()
def is_flat(problem: Problem, gradient: Floats, limit: float) -> bool:
    """Whether no slope of the loss exceeds `limit`, were the columns standardised."""
    for k in range(len(gradient)):
        if not abs(gradient[k, -1]) <= limit:
            return False
        for j in range(len(problem.means)):
            if not abs(gradient[k, j] - problem.means[j] * gradient[k, -1]) <= limit * problem.spreads[j]:
                return False
    return True


@kernel(fastmath=ANY_ORDER)
def loss_and_gradient(problem: Problem, weights: Floats, rows: Ints, gradient: Floats, errors: Floats) -> float:
    """The loss of `rows`, which bear their share of the penalty. Fills in `gradient`, and `errors` if it has room."""
    X, y = problem.X, problem.y
    penalty, loss = problem.penalty * len(rows) / len(y), 0.0
    for k in range(len(weights)):
        for j in range(X.shape[1]):
            loss += penalty * weights[k, j] ** 2 / 2
            gradient[k, j] = penalty * weights[k, j]
        gradient[k, -1] = 0.0
    block, largest, totals = np.empty((len(weights), BLOCK)), np.empty(BLOCK), np.empty(BLOCK)
    by_column = len(problem.columns) > 0 and len(rows) == len(y)
    for start in range(0, len(rows), BLOCK):
        some = rows[start : start + BLOCK]
        if by_column:
            _write_scores_by_column(problem.columns, start, weights, block)
        else:
            _write_scores(X, some, weights, block)
        loss += (
            _sigmoid_errors(y, some, block) if len(weights) == 1 else _softmax_errors(y, some, block, largest, totals)
        )
        if by_column:
            _add_to_gradient_by_column(problem.columns, start, block, gradient)
        else:
            _add_to_gradient(X, some, block, gradient)
        for at in range(len(some) if len(errors) else 0):
            for k in range(len(weights)):
                errors[start + at, k] = block[k, at]
    return loss


@in_place(fastmath=ANY_ORDER)
def _write_scores(X: Floats, rows: Ints, weights: Floats, block: Floats) -> None:
    """z = w·x + b."""
    for at in range(0, len(rows), 4):
        p, q, r, s = _four(rows, at)
        for k in range(len(weights)):
            zp = zq = zr = zs = weights[k, -1]
            for j in range(X.shape[1]):
                w = weights[k, j]
                zp, zq, zr, zs = zp + w * X[p, j], zq + w * X[q, j], zr + w * X[r, j], zs + w * X[s, j]
            block[k, at], block[k, at + 1], block[k, at + 2], block[k, at + 3] = zp, zq, zr, zs


@in_place(fastmath=ANY_ORDER)
def _sigmoid_errors(y: Ints, rows: Ints, block: Floats) -> float:
    """Turn scores into p − y, and return −Σ ln P(y | x). A product of the terms needs only one logarithm."""
    shortfall, product = 0.0, 1.0
    for at in range(len(rows)):
        block[0, at] *= 2 * y[rows[at]] - 1
    for at in range(len(rows)):
        margin = block[0, at]
        e = decay(abs(margin))
        block[0, at] = (e if margin > 0 else 1.0) / (1 + e)
        shortfall += (abs(margin) - margin) / 2
        product *= 1 + e
    for at in range(len(rows)):
        block[0, at] *= 1 - 2 * y[rows[at]]
    return shortfall + math.log(product)


@in_place(fastmath=ANY_ORDER)
def _softmax_errors(y: Ints, rows: Ints, block: Floats, largest: Floats, totals: Floats) -> float:
    """The same for softmax. Taking off a row's largest score keeps exp from overflowing."""
    shortfall, product = 0.0, 1.0
    for at in range(len(rows)):
        largest[at], totals[at] = -np.inf, 0.0
    for k in range(len(block)):
        for at in range(len(rows)):
            largest[at] = max(largest[at], block[k, at])
    for at in range(len(rows)):
        shortfall += largest[at] - block[y[rows[at]], at]
    for k in range(len(block)):
        for at in range(len(rows)):
            block[k, at] = decay(largest[at] - block[k, at])
            totals[at] += block[k, at]
    for k in range(len(block)):
        for at in range(len(rows)):
            block[k, at] /= totals[at]
    for at in range(len(rows)):
        block[y[rows[at]], at] -= 1
        product *= totals[at]
    return shortfall + math.log(product)


@in_place(fastmath=ANY_ORDER)
def _add_to_gradient(X: Floats, rows: Ints, errors: Floats, gradient: Floats) -> None:
    """∇J += (p − y) x."""
    for at in range(0, len(rows), 4):
        p, q, r, s = _four(rows, at)
        left = len(rows) - at
        for k in range(len(gradient)):
            ep, eq = errors[k, at], errors[k, at + 1] if left > 1 else 0.0
            er, es = errors[k, at + 2] if left > 2 else 0.0, errors[k, at + 3] if left > 3 else 0.0
            for j in range(X.shape[1]):
                gradient[k, j] += ep * X[p, j] + eq * X[q, j] + er * X[r, j] + es * X[s, j]
            gradient[k, -1] += ep + eq + er + es


@in_place(fastmath=ANY_ORDER)
def _write_scores_by_column(columns: Floats, start: int, weights: Floats, block: Floats) -> None:
    for k in range(len(weights)):
        for at in range(BLOCK):
            block[k, at] = 0.0
        for j in range(len(columns)):
            column, weight = columns[j, start:], weights[k, j]
            for at in range(BLOCK):
                block[k, at] += weight * column[at]


@in_place(fastmath=ANY_ORDER)
def _add_to_gradient_by_column(columns: Floats, start: int, errors: Floats, gradient: Floats) -> None:
    for k in range(len(gradient)):
        for j in range(len(columns)):
            column, total = columns[j, start:], 0.0
            for at in range(BLOCK):
                total += errors[k, at] * column[at]
            gradient[k, j] += total


@in_place(fastmath=ANY_ORDER)
def _four(rows: Ints, at: int) -> tuple[int, int, int, int]:
    """Four rows at a time share each weight that is fetched. Past the end, the last row stands in."""
    last = len(rows) - 1
    return rows[at], rows[min(at + 1, last)], rows[min(at + 2, last)], rows[min(at + 3, last)]
