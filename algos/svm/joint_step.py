"""A step that moves all the free rows, those with 0 < α < C, at once.

Pairs find out quickly which rows are support vectors, then creep towards their exact α. But free rows lie exactly on
the margin, and that is a linear system in their changes d:

    K d + b = pull,   Σ d = 0

Solving it ends the creeping. It also crosses the long flat valleys that a large C or unscaled features make, and
runs off to infinity at once when a hard margin has no solution.
"""

import math

import numpy as np

from algos.arrays import Floats, Ints
from algos.vectors import add, dot
from algos.work import kernel as compiled

RIDGE = 1e-13
"""Added to the diagonal, in proportion, because K is singular when there are more free rows than dimensions."""


@compiled()
def joint_cost(n_free: int, n_rows: int) -> float:
    """The time that a joint step takes, in units in which a pair step takes `n_rows`."""
    return n_free**3 / 16 + 4 * n_free**2 + n_free * n_rows / 2


@compiled()
def moved(beta: float, change: float, low: float, high: float) -> float:
    """β + change, exactly on a bound if only rounding keeps it off: α = 1e-17 would count as a support vector."""
    reach = beta + change * (1 + 1e-9)
    return high if change > 0 and reach >= high else low if change < 0 and reach <= low else beta + change


@compiled()
def joint_step(gram: Floats, free: Ints, low: Floats, high: Floats, beta: Floats, pull: Floats) -> float:
    """Head for the system's solution. A row that meets a bound stays there, and the rest go on. Returns D's gain."""
    m = len(free)
    K, start, slope, moving = np.empty((m, m)), np.empty(m), np.empty(m), np.empty(m)
    for a in range(m):
        start[a], slope[a], moving[a] = beta[free[a]], pull[free[a]], 1.0
        for b in range(m):
            K[a, b] = gram[free[a], free[b]]
    factor, definite = _cholesky(K)
    gain, bent = 0.0, np.empty(m)
    while definite and dot(moving, moving) > 1:
        direction = _direction(factor, slope, moving)
        for a in range(m):
            bent[a] = dot(K[a], direction)
        rise, curvature = dot(slope, direction), dot(bent, direction)
        length = rise / curvature if curvature > 1e-3 * rise else 1e3
        if not rise > 0:
            break
        for a, t in enumerate(free):
            if direction[a]:
                length = min(length, ((high[t] if direction[a] > 0 else low[t]) - beta[t]) / direction[a])
        gain += length * (rise - length * curvature / 2)
        add(slope, -length, bent)
        blocked = False
        for a, t in enumerate(free):
            beta[t] = moved(beta[t], length * direction[a], low[t], high[t])
            if moving[a] and not low[t] < beta[t] < high[t]:
                moving[a], blocked = 0.0, True
                _strike_out(factor, a)
        if not blocked:
            break
    for a, t in enumerate(free):
        add(pull, start[a] - beta[t], gram[t])
    return gain


@compiled()
def _direction(factor: Floats, slope: Floats, moving: Floats) -> Floats:
    """d = K⁻¹ (pull - b), with the b that makes it sum to zero. `moving` is 1 for the rows that take part, else 0."""
    n_moving = dot(moving, moving)
    mean_slope = dot(slope, moving) / n_moving
    direction, per_bias = np.empty(len(slope)), np.empty(len(slope))
    for a in range(len(slope)):
        direction[a], per_bias[a] = (slope[a] - mean_slope) * moving[a], moving[a]
    solve_factored(factor, direction)
    solve_factored(factor, per_bias)
    add(direction, -dot(direction, moving) / dot(per_bias, moving), per_bias)
    add(direction, -dot(direction, moving) / n_moving, moving)  # what rounding left of the sum
    return direction


@compiled()
def _cholesky(K: Floats) -> tuple[Floats, bool]:
    """Upper triangular R with RᵀR = K + c, and whether there is one: a sigmoid kernel may have none.

    While Σ d = 0, a constant c changes nothing, but it mends a K that is singular only where d never goes.
    """
    m = len(K)
    constant = 0.0
    for a in range(m):
        constant += abs(K[a, a]) / m
    R = np.zeros((m, m))
    for a in range(m):
        row = R[a, a:]
        for b in range(len(row)):
            row[b] = K[a, a + b] + constant
        row[0] *= 1 + RIDGE
        for above in range(a):
            add(row, -R[above, a], R[above, a:])
        if not row[0] > 0:
            return R, False
        scale = 1 / math.sqrt(row[0])
        for b in range(len(row)):
            row[b] *= scale
    return R, True


@compiled()
def solve_factored(R: Floats, x: Floats) -> None:
    """x ← (RᵀR)⁻¹ x."""
    for a in range(len(x)):
        x[a] /= R[a, a]
        add(x[a + 1 :], -x[a], R[a, a + 1 :])
    for a in range(len(x) - 1, -1, -1):
        x[a] = (x[a] - dot(R[a, a + 1 :], x[a + 1 :])) / R[a, a]


@compiled()
def _strike_out(R: Floats, gone: int) -> None:
    """Make R the factor of the system without one row, by rotating that row into those below it."""
    for a in range(gone + 1, len(R)):
        kept, lost = R[a, a:], R[gone, a:]
        length = math.sqrt(kept[0] ** 2 + lost[0] ** 2)
        cos, sin = kept[0] / length, lost[0] / length
        for b in range(len(kept)):
            kept[b], lost[b] = cos * kept[b] + sin * lost[b], cos * lost[b] - sin * kept[b]
    for a in range(len(R)):
        R[a, gone] = R[gone, a] = 0.0
    R[gone, gone] = 1.0
