"""A kernel K(x, z) is the dot product of x and z in some richer space, found without going there.

linear   x·z
poly     (γ x·z + r)^degree
rbf      exp(-γ ‖x - z‖²)
sigmoid  tanh(γ x·z + r), which is not always a dot product
"""

import math
from typing import NamedTuple

import numpy as np

from algos.arrays import Floats
from algos.decay import decay
from algos.work import in_place
from algos.work import kernel as compiled

KERNELS = {"rbf": "RBF", "linear": "linear", "poly": "polynomial", "sigmoid": "sigmoid"}
RBF, LINEAR, POLY, SIGMOID = range(4)

Four = tuple[float, float, float, float]

EXPONENTIAL = -1
"""exp(-γ x·z). It is no choice of the user's: `sums` builds the RBF kernel from it."""
FUSED = {"contract"}
"""Lets a multiplication and an addition share one instruction. It reorders nothing."""


class Kernel(NamedTuple):
    kind: int
    gamma: float
    degree: int
    coef0: float

    def between(self, A: Floats, B: Floats) -> Floats:
        """K(a, b) for each row a of A and each row b of B."""
        values, columns = np.empty((len(A), len(B))), np.ascontiguousarray(B.T)
        for a, row in zip(np.ascontiguousarray(A), values, strict=True):
            kernel_row(self, a, columns, row)
        return values

    def diagonal(self, X: Floats) -> Floats:
        """K(x, x) for each row."""
        values = np.zeros(len(X)) if self.kind == RBF else np.einsum("ij,ij->i", X, X)
        shape(self, values)
        return values


@in_place(fastmath=FUSED)
def kernel_row(kernel: Kernel, x: Floats, columns: Floats, out: Floats) -> None:
    """out[t] = K(x, z_t). The points z are the columns of `columns`, so that each loop runs along memory."""
    # Naming the case gives each one a compiled loop of its own.
    if kernel.kind == RBF:
        _sum_terms(True, False, x, x, columns, out, out)
    else:
        _sum_terms(False, False, x, x, columns, out, out)
    shape(kernel, out)


@in_place(fastmath=FUSED)
def kernel_rows(kernel: Kernel, x: Floats, other: Floats, columns: Floats, out: Floats, other_out: Floats) -> None:
    """The same for two points. Fetching `columns` is the slow part, and this does it once for both."""
    if kernel.kind == RBF:
        _sum_terms(True, True, x, other, columns, out, other_out)
    else:
        _sum_terms(False, True, x, other, columns, out, other_out)
    shape(kernel, out)
    shape(kernel, other_out)


@compiled(inline="always")
def _sum_terms(
    by_distance: bool, both: bool, x: Floats, other: Floats, columns: Floats, out: Floats, other_out: Floats
) -> None:
    """Squared distances or dot products. Taking four features a pass, `out` is read and written a quarter as often."""
    for t in range(len(out)):
        out[t] = other_out[t] = 0.0
    for k in range(0, len(x) - 3, 4):
        own, others = (x[k], x[k + 1], x[k + 2], x[k + 3]), (other[k], other[k + 1], other[k + 2], other[k + 3])
        for t in range(len(out)):
            z = columns[k, t], columns[k + 1, t], columns[k + 2, t], columns[k + 3, t]
            out[t] = _plus_four(out[t], by_distance, own, z)
            if both:
                other_out[t] = _plus_four(other_out[t], by_distance, others, z)
    for k in range(len(x) - len(x) % 4, len(x)):
        a, b = x[k], other[k]
        for t in range(len(out)):
            out[t] += _term(by_distance, a, columns[k, t])
            if both:
                other_out[t] += _term(by_distance, b, columns[k, t])


@compiled(fastmath=FUSED)
def _plus_four(total: float, by_distance: bool, x: Four, z: Four) -> float:
    total = total + _term(by_distance, x[0], z[0]) + _term(by_distance, x[1], z[1])
    return total + _term(by_distance, x[2], z[2]) + _term(by_distance, x[3], z[3])


@compiled(fastmath=FUSED)
def _term(by_distance: bool, a: float, b: float) -> float:
    return (a - b) * (a - b) if by_distance else a * b


@in_place(fastmath=FUSED)
def shape(kernel: Kernel, values: Floats) -> None:
    """Turn squared distances (RBF) or dot products (the others) into kernel values, in place."""
    kind, gamma, degree, coef0 = kernel
    if kind in (RBF, EXPONENTIAL):
        for t in range(len(values)):
            values[t] = decay(gamma * values[t])
    elif kind == POLY:
        for t in range(len(values)):
            values[t] = _power(gamma * values[t] + coef0, degree)
    elif kind == SIGMOID:
        for t in range(len(values)):
            inner = gamma * values[t] + coef0
            decayed = decay(2 * abs(inner))
            values[t] = math.copysign((1 - decayed) / (1 + decayed), inner)


@compiled()
def _power(x: float, degree: int) -> float:
    """x^degree for a degree below 16, from its binary digits. With no loop, it runs on several values at once."""
    x2 = x * x
    x4 = x2 * x2
    low = (x if degree & 1 else 1.0) * (x2 if degree & 2 else 1.0)
    return low * (x4 if degree & 4 else 1.0) * (x4 * x4 if degree & 8 else 1.0)
